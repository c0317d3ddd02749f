// Random arguments. Each is now and then wrong, and then sets `is_wrong`.
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include <math.h>

#include "common.h"

enum { FILES, DEFINITIONS, SCENARIO, SCENERY, GROUND, SIM, NAVMESH, CROWD, RECORDER, KINDS };

static uint64_t random_state;
static bool is_wrong;
static uint64_t handles[KINDS], destroyed_handle, made_handle;
static SkirmishActorId actors[3], removed_actor;

// Each block is exactly as large as the call is told, so that the sanitizer sees any overrun.
static void *blocks[16];
static size_t block_count, capacity;

static uint64_t random_bits(void) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return random_state ^ random_state >> 29;
}

static unsigned below(unsigned limit) { return (unsigned)(random_bits() >> 33) % limit; }

static bool goes_wrong(void) {
    bool wrong = below(12) == 0;
    is_wrong |= wrong;
    return wrong;
}

static bool flag(void) { return below(2) == 0; }

static uint64_t bad_id(void) { return flag() ? 0 : random_bits() | 1u << 30; }

static uint64_t handle(unsigned kind) {
    uint64_t wrong[] = {bad_id(), destroyed_handle, handles[(kind + 1 + below(KINDS - 1)) % KINDS]};
    return goes_wrong() ? wrong[below(3)] : handles[kind];
}

static uint64_t handle_or_none(unsigned kind) {
    return goes_wrong() ? destroyed_handle : handles[kind];
}

static SkirmishSim sim(void) { return handle(SIM); }

static uint64_t id(uint64_t good) { return goes_wrong() ? bad_id() : good; }

static SkirmishActorId actor_or_none(void) {
    return goes_wrong() ? removed_actor : flag() ? 0 : actors[below(3)];
}

static SkirmishActorId actor(void) { return goes_wrong() ? removed_actor : id(actors[below(3)]); }

// A finite number that is far out of range may be refused or not, but must do no harm.
static float number(float usual) {
    const float wrong[] = {NAN, INFINITY, -INFINITY}, odd[] = {0, -1, 1e-30f, 3e38f, -3e38f};
    return goes_wrong() ? wrong[below(3)] : below(16) == 0 ? odd[below(5)] : usual;
}

static SkirmishVec3 vector(float x, float y, float z) {
    return flag() ? at(number(x), y, z) : flag() ? at(x, number(y), z) : at(x, y, number(z));
}

static SkirmishVec3 point(void) { return vector(1 + (float)below(6), 0, 1 + (float)below(6)); }

static const char *text(const char *good) {
    return goes_wrong() ? flag() ? NULL : "\xc3\x28" : good;
}

static const char *name(const char *good) { return goes_wrong() ? "No such name" : text(good); }

static const char *name_or_null(const char *good) {
    return goes_wrong() ? "\xff" : flag() ? NULL : good;
}

static uint32_t choice(unsigned count) { return goes_wrong() ? count + below(1000) : below(count); }
#define CHOICE(type, count) ((type)choice(count))

static void *block(size_t size) {
    REQUIRE(block_count < LENGTH(blocks));
    return blocks[block_count++] = malloc(size);
}

static void *room(size_t size) { return goes_wrong() ? NULL : block(size); }

static size_t size_of(size_t size) { return goes_wrong() ? flag() ? 0 : size + 8 : size; }

static uint64_t *into(uint64_t *kept) { return goes_wrong() ? NULL : kept; }

static void *copy_of(const void *bytes, size_t size) { return memcpy(block(size), bytes, size); }

static void *items(const void *bytes, size_t size) {
    return goes_wrong() ? NULL : copy_of(bytes, size);
}

#define OUT(type) ((type *)room(sizeof(type)))
#define SIZED(type) OUT(type), size_of(sizeof(type))
#define MADE into(&made_handle)
#define LIST(type) (type *)room(capacity * sizeof(type)), capacity, OUT(size_t)
#define SIZED_LIST(type)                                                                           \
    (type *)room(capacity * sizeof(type)), capacity, size_of(sizeof(type)), OUT(size_t)
#define BYTES(type) (type *)room(capacity *capacity), capacity *capacity, OUT(size_t)
#define ITEMS(type, array) (type *)items(array, sizeof(array)), LENGTH(array)

static void *def(const void *defaults, size_t size) {
    uint32_t *copy = (uint32_t *)copy_of(defaults, size);
    if (flag()) {
        return NULL;
    }
    *copy = (uint32_t)size_of(size);
    return copy;
}
#define DEF(type, defaults) ((type *)def(&(defaults), sizeof(type)))

static const SkirmishVec3 *points(void) {
    SkirmishVec3 both[] = {point(), point()};
    return (SkirmishVec3 *)items(both, sizeof both);
}

static const float *number_or_null(float usual) {
    if (flag()) {
        return NULL;
    }
    usual = number(usual);
    return (float *)copy_of(&usual, sizeof usual);
}

static SkirmishShape shape(void) {
    SkirmishShape made = {CHOICE(SkirmishShapeKind, 2), point(), vector(0.5f, 1, 0.5f), number(1)};
    return made;
}

static SkirmishPlace place(void) {
    SkirmishPlace made = {actor_or_none(), point()};
    return made;
}

static const SkirmishPlace *place_or_null(void) {
    if (flag()) {
        return NULL;
    }
    SkirmishPlace made = place();
    return (SkirmishPlace *)copy_of(&made, sizeof made);
}

static SkirmishKeyValue text_value(const char *good) {
    SkirmishKeyValue value = {SKIRMISH_VALUE_KIND_TEXT, 0, 0, text(good), 0, {0, 0, 0}, false};
    if (goes_wrong()) {
        value.kind = flag() ? SKIRMISH_VALUE_KIND_FLAG : (SkirmishValueKind)99;
    }
    return value;
}

static const SkirmishKeyArgument *argument(void) {
    SkirmishKeyArgument made = {name("item"), text_value("Saw")};
    return (SkirmishKeyArgument *)items(&made, sizeof made);
}

static const SkirmishActorPose *actor_pose(void) {
    SkirmishActorPose made = {actor(), point(), number(1), vector(0, 0, 1)};
    return (SkirmishActorPose *)items(&made, sizeof made);
}

static const SkirmishAgentPose *agent_pose(SkirmishAgentId agent) {
    SkirmishAgentPose made = {id(agent), point(), vector(0, 0, 1)};
    return (SkirmishAgentPose *)items(&made, sizeof made);
}

// Any start of a whole file is damaged.
static size_t length(size_t whole) { return goes_wrong() ? below((unsigned)whole) : whole; }

#endif
