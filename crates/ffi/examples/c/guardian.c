// Plays the guardian fight with a save in the middle, and then adds a herald whose task is in C.
// Run it with the path of herald.ron.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "skirmish.h"

enum { TICK_RATE = 30, MOST_EVENTS = 1024, MOST_ACTORS = 16 };

static const float DT = 1.0f / TICK_RATE;

static void check(SkirmishStatus status) {
    if (status != SKIRMISH_STATUS_OK) {
        fprintf(stderr, "%s\n", skirmish_last_error());
        exit(EXIT_FAILURE);
    }
}

static uint32_t number_of(SkirmishSim sim, SkirmishActorId actor) {
    SkirmishActorState state;
    check(skirmish_sim_actor(sim, actor, &state, sizeof state));
    return state.number;
}

static void handle(SkirmishSim sim, const SkirmishSimEvent *event) {
    if (event->kind == SKIRMISH_EVENT_KIND_HIT) {
        printf("%4.1f s  %" PRIu32 " hits %" PRIu32 " for %.0f\n", event->time,
               number_of(sim, event->actor), number_of(sim, event->target), event->amount);
    } else if (event->kind == SKIRMISH_EVENT_KIND_TASK_STARTED &&
               strcmp(event->name, "Announce") == 0) {
        SkirmishKeyValue foe, words;
        bool was_running;
        check(skirmish_sim_task_argument(sim, event->ticket, "foe", &foe));
        check(skirmish_sim_task_argument(sim, event->ticket, "words", &words));
        printf("the herald tells %" PRIu32 ": %s\n", number_of(sim, foe.actor), words.text);
        // A longer task keeps the ticket, and finishes in a later tick.
        check(skirmish_sim_finish_task(sim, event->ticket, true, &was_running));
    } else if (event->kind == SKIRMISH_EVENT_KIND_BRANCH && strcmp(event->name, "Announced") == 0) {
        puts("the herald's tree goes on");
    }
}

static void play(SkirmishSim sim, int seconds) {
    static SkirmishSimEvent events[MOST_EVENTS];
    SkirmishActorPose poses[MOST_ACTORS];
    for (int tick = 0; tick < seconds * TICK_RATE; tick++) {
        size_t count;
        check(skirmish_sim_step(sim, DT));
        check(skirmish_sim_events(sim, events, MOST_EVENTS, sizeof *events, &count));
        for (size_t i = 0; i < count; i++) {
            handle(sim, &events[i]);
        }
        // A game would now draw each actor at its pose.
        check(skirmish_sim_poses(sim, poses, MOST_ACTORS, &count));
    }
}

static void copy_through_a_save(SkirmishSim from, SkirmishSim to) {
    size_t length;
    check(skirmish_sim_save(from, NULL, 0, &length));
    uint8_t *bytes = (uint8_t *)malloc(length);
    check(skirmish_sim_save(from, bytes, length, &length));
    check(skirmish_sim_restore(to, bytes, length));
    free(bytes);
}

// The herald's file includes the built-in ones, so it must be among them.
static void add_file(SkirmishFiles files, const char *name, const char *path) {
    uint8_t bytes[4096];
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    check(skirmish_files_add(files, name, bytes, fread(bytes, 1, sizeof bytes, file)));
    fclose(file);
}

static void add_herald(SkirmishSim sim, SkirmishFiles files) {
    SkirmishDefinitions definitions;
    SkirmishActorId herald;
    SkirmishVec3 position = {3, 0, 3};
    uint32_t losses;
    check(skirmish_definitions_load("herald.ron", files, &definitions));
    check(skirmish_sim_reload(sim, definitions, &losses));
    check(skirmish_sim_spawn(sim, "Herald", position, NULL, &herald));
    check(skirmish_destroy(definitions));
}

int main(int argc, char **argv) {
    SkirmishFiles files;
    SkirmishScenario scenario;
    SkirmishSim first, second;
    uint64_t digest;

    check(skirmish_files_builtin(&files));
    add_file(files, "herald.ron", argc > 1 ? argv[1] : "herald.ron");
    check(skirmish_scenario_load("guardian.ron", files, &scenario));
    check(skirmish_scenario_start(scenario, &first));
    check(skirmish_scenario_start(scenario, &second));

    play(first, 10);
    copy_through_a_save(first, second);
    play(second, 10);
    // The same as that of `skirmish run guardian --seconds 20`.
    check(skirmish_sim_digest(second, &digest));
    printf("digest %016" PRIx64 "\n", digest);

    add_herald(first, files);
    play(first, 1);

    check(skirmish_destroy(first));
    check(skirmish_destroy(second));
    check(skirmish_destroy(scenario));
    check(skirmish_destroy(files));
    return EXIT_SUCCESS;
}
