// What the tests share.
#ifndef COMMON_H
#define COMMON_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "skirmish.h"

#define REQUIRE(condition) require(condition, #condition, __FILE__, __LINE__)
#define GIVES(status, call) REQUIRE((call) == SKIRMISH_STATUS_##status)
#define OK(call) GIVES(OK, call)
#define LENGTH(array) (sizeof(array) / sizeof *(array))

static const float DT = 1.0f / 30;

static void require(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nlast error: %s\n", file, line, what, skirmish_last_error());
        exit(EXIT_FAILURE);
    }
}

static SkirmishVec3 at(float x, float y, float z) {
    SkirmishVec3 point = {x, y, z};
    return point;
}

// The built-in files, with the workshop among them.
static SkirmishFiles workshop_files(void) {
    static uint8_t bytes[8192];
    SkirmishFiles files;
    FILE *file = fopen("workshop.ron", "rb");
    REQUIRE(file != NULL);
    OK(skirmish_files_builtin(&files));
    OK(skirmish_files_add(files, "workshop.ron", bytes, fread(bytes, 1, sizeof bytes, file)));
    fclose(file);
    return files;
}

static uint64_t digest_of(SkirmishSim sim) {
    uint64_t digest;
    OK(skirmish_sim_digest(sim, &digest));
    return digest;
}

#endif
