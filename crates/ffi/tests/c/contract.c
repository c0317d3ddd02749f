// The rules of the README that hold for every call: statuses, buffers, growth and threads.

#include <math.h>
#include <pthread.h>

#include "common.h"

static SkirmishScenario scenario;

// A worker, and a player in its sight.
static SkirmishSim start(SkirmishActorId *player) {
    SkirmishSim sim;
    OK(skirmish_scenario_start(scenario, &sim));
    OK(skirmish_sim_spawn(sim, "Player", at(1, 0, 1), NULL, player));
    return sim;
}

static bool says(const char *words) { return strstr(skirmish_last_error(), words) != NULL; }

static void each_fault_has_its_status(SkirmishSim sim, SkirmishActorId player) {
    SkirmishActorId actor;
    SkirmishDefinitions definitions;
    const uint8_t junk[] = "junk";
    GIVES(BAD_POINTER, skirmish_sim_spawn(sim, "Player", at(0, 0, 0), NULL, NULL));
    GIVES(BAD_TEXT, skirmish_sim_spawn(sim, "\xff", at(0, 0, 0), NULL, &actor));
    GIVES(INVALID, skirmish_sim_spawn(sim, "Playr", at(0, 0, 0), NULL, &actor));
    REQUIRE(says("`Player`"));
    GIVES(INVALID, skirmish_sim_step(sim, NAN));
    GIVES(STALE, skirmish_sim_step(scenario, DT));
    REQUIRE(says("another kind"));
    GIVES(OUT_OF_ORDER, skirmish_sim_finish_step(sim));
    GIVES(REFUSED, skirmish_sim_try_activate(sim, player, "Slash", 0));
    GIVES(BAD_FILE, skirmish_definitions_load("missing.ron", 0, &definitions));
    GIVES(BAD_SAVE, skirmish_sim_restore(sim, junk, sizeof junk));
    OK(skirmish_sim_despawn(sim, player));
    GIVES(STALE, skirmish_sim_despawn(sim, player));
}

static void a_short_buffer_loses_nothing(SkirmishSim sim, SkirmishActorId player) {
    SkirmishSimEvent one[1], all[32];
    size_t counted, needed, given;
    OK(skirmish_sim_step(sim, DT));
    OK(skirmish_sim_events(sim, NULL, 0, sizeof *one, &counted));
    GIVES(SHORT_BUFFER, skirmish_sim_events(sim, one, 1, sizeof *one, &needed));
    OK(skirmish_sim_events(sim, all, LENGTH(all), sizeof *all, &given));
    REQUIRE(counted > 1 && needed == counted && given == counted);
    REQUIRE(all[1].kind == SKIRMISH_EVENT_KIND_SPAWNED && all[1].actor == player);
    REQUIRE(strcmp(all[1].name, "Player") == 0);
}

static void a_bad_pose_does_not_spoil_the_others(SkirmishSim sim, SkirmishActorId player) {
    SkirmishActorPose poses[2] = {{player, {NAN, 0, 0}, 0, {0, 0, 0}},
                                  {player, {2, 0, 3}, 1, {0, 0, 0}}};
    SkirmishActorState state;
    GIVES(INVALID, skirmish_sim_set_poses(sim, poses, 2));
    REQUIRE(says("poses[0]"));
    OK(skirmish_sim_actor(sim, player, &state, sizeof state));
    REQUIRE(state.position.z == 3 && state.yaw == 1);
}

// A program from before the last fields were added has structs that end sooner.
static void an_earlier_header_still_works(SkirmishSim sim, SkirmishActorId player) {
    struct {
        uint32_t size;
        float yaw;
    } def;
    struct {
        SkirmishActorId actor;
        SkirmishControllerId controller;
    } states[3];
    SkirmishActorId actor;
    SkirmishActorState state;
    size_t count;
    OK(skirmish_default_spawn_def((SkirmishSpawnDef *)(void *)&def, sizeof def));
    def.yaw = 1;
    OK(skirmish_sim_spawn(sim, "Walker", at(2, 0, 0), (SkirmishSpawnDef *)(void *)&def, &actor));
    OK(skirmish_sim_actor(sim, actor, &state, sizeof state));
    REQUIRE(state.yaw == 1 && state.team == 1);
    OK(skirmish_sim_actors(sim, (SkirmishActorState *)(void *)states, 3, sizeof *states, &count));
    REQUIRE(count == 3 && states[1].actor == player && states[2].actor == actor);
    GIVES(INVALID, skirmish_sim_actor(sim, actor, &state, sizeof state + 8));
    REQUIRE(says("later release"));
}

typedef struct {
    SkirmishSim sim;
    pthread_t caller;
    int calls, calls_elsewhere;
} Physics;

static bool cast(void *context, const SkirmishProbe *probe, const SkirmishActorId *ignored,
                 size_t ignored_count, float *fraction) {
    Physics *physics = (Physics *)context;
    REQUIRE(probe->channels == SKIRMISH_CHANNELS_SIGHT && ignored_count == 2 && ignored[1] != 0);
    GIVES(BUSY, skirmish_sim_step(physics->sim, DT));
    physics->calls++;
    physics->calls_elsewhere += !pthread_equal(pthread_self(), physics->caller);
    *fraction = 0.5f;
    return true;
}

static bool overlap(void *context, const SkirmishProbe *probe, const SkirmishActorId *ignored,
                    size_t ignored_count) {
    (void)context, (void)probe, (void)ignored, (void)ignored_count;
    return false;
}

static void callbacks_stay_on_the_calling_thread_by_default(SkirmishSim sim,
                                                            SkirmishActorId player) {
    Physics physics = {sim, pthread_self(), 0, 0};
    (void)player;
    OK(skirmish_sim_set_physics(sim, cast, overlap, &physics));
    OK(skirmish_sim_step(sim, DT));
    REQUIRE(physics.calls > 0 && physics.calls_elsewhere == 0);
    OK(skirmish_set_threads(2));
    OK(skirmish_sim_step(sim, DT));
    OK(skirmish_set_threads(1));
    REQUIRE(physics.calls_elsewhere > 0);
}

static void *play(void *sim) {
    for (int tick = 0; tick < 30; tick++) {
        OK(skirmish_sim_step(*(SkirmishSim *)sim, DT));
    }
    return NULL;
}

static void any_thread_gives_the_same_digest(SkirmishSim sim, SkirmishActorId player) {
    SkirmishSim beside, on_workers;
    pthread_t thread;
    (void)player;
    OK(skirmish_sim_clone(sim, &beside));
    OK(skirmish_sim_clone(sim, &on_workers));
    REQUIRE(pthread_create(&thread, NULL, play, &beside) == 0);
    play(&sim);
    REQUIRE(pthread_join(thread, NULL) == 0);
    OK(skirmish_set_threads(3));
    play(&on_workers);
    OK(skirmish_set_threads(1));
    REQUIRE(digest_of(beside) == digest_of(sim) && digest_of(on_workers) == digest_of(sim));
    OK(skirmish_destroy(beside));
    OK(skirmish_destroy(on_workers));
}

int main(void) {
    void (*const tests[])(SkirmishSim, SkirmishActorId) = {
        each_fault_has_its_status,
        a_short_buffer_loses_nothing,
        a_bad_pose_does_not_spoil_the_others,
        an_earlier_header_still_works,
        callbacks_stay_on_the_calling_thread_by_default,
        any_thread_gives_the_same_digest,
    };
    SkirmishFiles files = workshop_files();
    OK(skirmish_scenario_load("workshop.ron", files, &scenario));
    OK(skirmish_destroy(files));
    for (size_t i = 0; i < LENGTH(tests); i++) {
        SkirmishActorId player;
        SkirmishSim sim = start(&player);
        tests[i](sim, player);
        OK(skirmish_destroy(sim));
        GIVES(STALE, skirmish_sim_step(sim, DT));
    }
    OK(skirmish_destroy(scenario));
    printf("%zu tests of the contract passed\n", LENGTH(tests));
    return EXIT_SUCCESS;
}
