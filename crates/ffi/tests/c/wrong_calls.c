// Makes every call with random arguments, of which some are wrong, and leaves calls out at random.
// A wrong call must fail and leave the simulation as it was, and no call may panic or
// start a thread.
// The arguments are a seed and a number of rounds.

#include <sys/stat.h>

#include "arguments.h"

static struct {
    const char *call;
    int successes, refusals;
} tallies[1024];

static uint64_t digest;
static bool is_half_stepped, has_served;

static SkirmishSim pristine;
static SkirmishGround chunk_ground;
static uint8_t saved[1 << 16], mesh_file[1 << 16];
static size_t saved_length, mesh_length;

static SkirmishSurfaceDef surface;
static const SkirmishVec3 FLOOR[] = {{0, 0, 0}, {0, 0, 8}, {8, 0, 8}, {8, 0, 0}};
static const uint32_t INDICES[] = {0, 1, 2, 0, 2, 3};
static const uint8_t OBJ[] = {"v 0 0 0\nv 0 0 1\nv 1 0 1\nf 1 2 3\n#"};

static bool begin_call(void) {
    is_wrong = false;
    capacity = below(4) == 0 ? 1 : 1500;
    return below(5) != 0;
}

// On Linux, this folder has two links and one for each thread.
static bool has_other_threads(void) {
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink > 3;
}

static bool end_call(SkirmishStatus status, const char *call, int line) {
    uint64_t before = digest;
    bool succeeded = status == SKIRMISH_STATUS_OK;
    require(status != SKIRMISH_STATUS_PANIC, call, "a panic", line);
    require(!is_wrong || !succeeded, call, "a wrong call succeeded", line);
    require(succeeded || *skirmish_last_error() != 0, call, "no message", line);
    require(has_served || !has_other_threads(), call, "a thread was started", line);
    digest = digest_of(handles[SIM]);
    require(!is_wrong || digest == before, call, "a wrong call changed the simulation", line);
    REQUIRE(line < (int)LENGTH(tallies));
    tallies[line].call = call;
    tallies[line].successes += succeeded;
    tallies[line].refusals += is_wrong;
    if (made_handle != 0) {
        require(succeeded, call, "a failed call made a handle", line);
        OK(skirmish_destroy(made_handle));
        made_handle = 0;
    }
    while (block_count > 0) {
        free(blocks[--block_count]);
    }
    return succeeded;
}

#define SUCCEEDS(call) (begin_call() && end_call(call, #call, __LINE__))
#define TRY(call) (void)SUCCEEDS(call)

static SkirmishSim sim_in_turn(bool needs_half_step) {
    is_wrong |= is_half_stepped != needs_half_step;
    return sim();
}

static uint64_t bad_handle(void) {
    is_wrong = true;
    return flag() ? destroyed_handle : bad_id();
}

static void step(void) {
    TRY(skirmish_sim_step(sim_in_turn(false), number(DT)));
    is_half_stepped |= SUCCEEDS(skirmish_sim_begin_step(sim_in_turn(false), number(DT)));
    is_half_stepped &= !SUCCEEDS(skirmish_sim_finish_step(sim_in_turn(true)));
}

static void load(void) {
    TRY(skirmish_set_threads(goes_wrong() ? UINT32_MAX : 1));
    TRY(skirmish_files_create(MADE));
    TRY(skirmish_files_builtin(MADE));
    TRY(skirmish_files_add(handle(FILES), text("other.obj"), ITEMS(uint8_t, OBJ)));
    TRY(skirmish_definitions_load(name("workshop.ron"), handle_or_none(FILES), MADE));
    TRY(skirmish_definitions_warnings(handle(DEFINITIONS), BYTES(char)));
    TRY(skirmish_definitions_area(handle(DEFINITIONS), name("Mud"), OUT(uint8_t)));
    TRY(skirmish_definitions_channel(handle(DEFINITIONS), name("Camera"), OUT(SkirmishChannels)));
    TRY(skirmish_scenario_load(name("workshop.ron"), handle_or_none(FILES), MADE));
    TRY(skirmish_scenario_warnings(handle(SCENARIO), BYTES(char)));
    TRY(skirmish_scenario_set_seed(handle(SCENARIO), random_bits()));
    TRY(skirmish_scenario_set_enemies(handle(SCENARIO), goes_wrong() ? UINT32_MAX : below(3)));
    TRY(skirmish_scenario_start(handle(SCENARIO), MADE));
}

static void bake(void) {
    SkirmishNavmesh meshes[] = {handles[NAVMESH]};
    TRY(skirmish_ground_bake(handle(DEFINITIONS), handle(SCENERY), MADE));
    TRY(skirmish_ground_bake_chunk(handle(DEFINITIONS), handle(SCENERY), vector(0, -2, 0),
                                   vector(8, 4, 8), MADE));
    TRY(skirmish_ground_empty(handle(DEFINITIONS), MADE));
    TRY(skirmish_ground_from_navmeshes(handle(DEFINITIONS), ITEMS(SkirmishNavmesh, meshes),
                                       handle(SCENERY), MADE));
    TRY(skirmish_ground_navmesh_count(handle(GROUND), OUT(uint32_t)));
    TRY(skirmish_ground_copy_navmesh(handle(GROUND), choice(1), MADE));
}

static void add_scenery(void) {
    TRY(skirmish_default_surface_def(SIZED(SkirmishSurfaceDef)));
    TRY(skirmish_scenery_create(MADE));
    TRY(skirmish_scenery_add_triangles(handle(SCENERY), ITEMS(SkirmishVec3, FLOOR), INDICES,
                                       goes_wrong() ? 4 : 6, DEF(SkirmishSurfaceDef, surface)));
    TRY(skirmish_scenery_add_box(handle(SCENERY), point(), vector(0, 1, 0),
                                 DEF(SkirmishSurfaceDef, surface)));
    TRY(skirmish_scenery_add_file(handle(SCENERY), name("levels/arena.obj"),
                                  CHOICE(SkirmishUpAxis, 2), number(0.1f), handle_or_none(FILES),
                                  NULL));
    TRY(skirmish_scenery_warnings(handle(SCENERY), BYTES(char)));
}

static void use_navmesh(void) {
    uint64_t obstacle = 0, link = 0;
    SkirmishBakeDef baking;
    SkirmishLinkDef linking;
    OK(skirmish_default_bake_def(&baking, sizeof baking));
    OK(skirmish_default_link_def(&linking, sizeof linking));
    TRY(skirmish_default_bake_def(SIZED(SkirmishBakeDef)));
    TRY(skirmish_default_link_def(SIZED(SkirmishLinkDef)));
    TRY(skirmish_navmesh_bake(handle(SCENERY), DEF(SkirmishBakeDef, baking), MADE));
    TRY(skirmish_navmesh_load(mesh_file, length(mesh_length), MADE));
    TRY(skirmish_navmesh_add_obstacle(handle(NAVMESH), shape(), into(&obstacle)));
    TRY(skirmish_navmesh_move_obstacle(handle(NAVMESH), id(obstacle), shape()));
    TRY(skirmish_navmesh_add_link(handle(NAVMESH), point(), point(), DEF(SkirmishLinkDef, linking),
                                  into(&link)));
    TRY(skirmish_navmesh_update(handle(NAVMESH), below(3), OUT(uint32_t)));
    TRY(skirmish_navmesh_save(handle(NAVMESH), BYTES(uint8_t)));
    TRY(skirmish_navmesh_nearest(handle(NAVMESH), point(), number(2), OUT(bool),
                                 OUT(SkirmishVec3)));
    TRY(skirmish_navmesh_find_path(handle(NAVMESH), point(), point(), OUT(SkirmishPathEnd),
                                   SIZED_LIST(SkirmishCorner)));
    TRY(skirmish_navmesh_raycast(handle(NAVMESH), point(), point(), OUT(bool), OUT(SkirmishVec3)));
    TRY(skirmish_navmesh_draw(handle(NAVMESH), LIST(SkirmishDebugLine)));
    TRY(skirmish_navmesh_remove_obstacle(handle(NAVMESH), id(obstacle)));
    TRY(skirmish_navmesh_remove_link(handle(NAVMESH), id(link)));
}

static void use_crowd(void) {
    uint64_t agent;
    SkirmishAgentDef body;
    OK(skirmish_default_agent_def(&body, sizeof body));
    OK(skirmish_crowd_add(handles[CROWD], at(1, 0, 1), NULL, &agent));
    TRY(skirmish_default_agent_def(SIZED(SkirmishAgentDef)));
    TRY(skirmish_crowd_create(handle_or_none(NAVMESH), MADE));
    TRY(skirmish_crowd_add(handle(CROWD), point(), DEF(SkirmishAgentDef, body), into(&agent)));
    TRY(skirmish_crowd_move_to(handle(CROWD), id(agent), point(), number(0.1f)));
    TRY(skirmish_crowd_update_goal(handle(CROWD), id(agent), point()));
    TRY(skirmish_crowd_set_max_speed(handle(CROWD), id(agent), number(2)));
    TRY(skirmish_crowd_teleport(handle(CROWD), id(agent), point()));
    TRY(skirmish_crowd_set_poses(handle(CROWD), agent_pose(agent), 1));
    TRY(skirmish_crowd_step(handle(CROWD), number(DT)));
    TRY(skirmish_crowd_agents(handle(CROWD), SIZED_LIST(SkirmishAgentState)));
    TRY(skirmish_crowd_events(handle(CROWD), SIZED_LIST(SkirmishAgentEvent)));
    TRY(skirmish_crowd_stop(handle(CROWD), id(agent)));
    TRY(skirmish_crowd_remove(handle(CROWD), id(agent)));
}

static void configure(void) {
    const SkirmishDetailBand bands[] = {{20, 2}};
    SkirmishSimDef settings;
    OK(skirmish_default_sim_def(&settings, sizeof settings));
    TRY(skirmish_default_sim_def(SIZED(SkirmishSimDef)));
    TRY(skirmish_sim_create(handle(DEFINITIONS), handle(GROUND), DEF(SkirmishSimDef, settings),
                            MADE));
    TRY(skirmish_sim_settings(sim(), SIZED(SkirmishSimDef)));
    TRY(skirmish_sim_set_settings(sim(), DEF(SkirmishSimDef, settings)));
    TRY(skirmish_sim_set_detail(sim(), ITEMS(SkirmishDetailBand, bands)));
    TRY(skirmish_sim_set_viewpoints(sim(), points(), 2));
    TRY(skirmish_sim_set_physics(sim(), NULL, NULL, NULL));
}

static void use_nodes(void) {
    SkirmishRunningTask tasks[3] = {{0, 0, 0, NULL}};
    size_t count;
    TRY(skirmish_sim_set_key(sim(), actor(), name("Mood"), text_value("Angry")));
    TRY(skirmish_sim_key(sim(), actor(), name("Mood"), OUT(SkirmishKeyValue)));
    TRY(skirmish_sim_set_condition(sim(), actor_or_none(), name("Carries"), true, argument(), 1));
    OK(skirmish_sim_running_tasks(handles[SIM], tasks, LENGTH(tasks), sizeof *tasks, &count));
    TRY(skirmish_sim_running_tasks(sim(), SIZED_LIST(SkirmishRunningTask)));
    TRY(skirmish_sim_task_argument(sim(), id(tasks->ticket), name("tool"), OUT(SkirmishKeyValue)));
    TRY(skirmish_sim_finish_task(sim(), flag() ? bad_id() : tasks->ticket, flag(), OUT(bool)));
}

static void move_actors(void) {
    uint64_t spawned = 0;
    SkirmishSpawnDef spawn;
    SkirmishMoveDef walk;
    OK(skirmish_default_spawn_def(&spawn, sizeof spawn));
    OK(skirmish_default_move_def(&walk, sizeof walk));
    TRY(skirmish_default_spawn_def(SIZED(SkirmishSpawnDef)));
    TRY(skirmish_default_move_def(SIZED(SkirmishMoveDef)));
    TRY(skirmish_sim_spawn(sim(), name("Guardian"), point(), DEF(SkirmishSpawnDef, spawn),
                           into(&spawned)));
    TRY(skirmish_sim_set_poses(sim(), actor_pose(), 1));
    TRY(skirmish_sim_set_pose(sim(), actor(), point(), number(1), vector(1, 0, 0)));
    TRY(skirmish_sim_teleport(sim(), actor(), point(), number(1)));
    TRY(skirmish_sim_set_enabled(sim(), actor(), below(4) != 0));
    TRY(skirmish_sim_set_team(sim(), actor(), (uint8_t)below(256)));
    TRY(skirmish_sim_set_patrol(sim(), actor(), points(), 2));
    TRY(skirmish_sim_order_move(sim(), actor(), place(), DEF(SkirmishMoveDef, walk),
                                OUT(SkirmishTicketId)));
    TRY(skirmish_sim_stop_move(sim(), actor()));
    TRY(skirmish_sim_set_focus(sim(), actor(), place_or_null()));
    TRY(skirmish_sim_set_crouched(sim(), actor(), flag()));
    TRY(skirmish_sim_knock_back(sim(), actor(), point(), number(0.2f)));
    TRY(skirmish_sim_throw(sim(), actor(), point(), number(0.2f)));
    TRY(skirmish_sim_finish_link(sim(), actor()));
    step();
    TRY(skirmish_sim_despawn(sim(), id(spawned)));
}

static void control(void) {
    uint64_t controller = 0;
    TRY(skirmish_sim_set_brain_paused(sim(), actor(), flag()));
    TRY(skirmish_sim_restart_brain(sim(), actor()));
    TRY(skirmish_sim_set_subtree(sim(), actor(), text("Leisure"), name_or_null("Nap")));
    TRY(skirmish_sim_add_controller(sim(), name("Worker"), into(&controller)));
    TRY(skirmish_sim_possess(sim(), id(controller), actor()));
    TRY(skirmish_sim_release(sim(), actor(), OUT(SkirmishControllerId)));
    TRY(skirmish_sim_remove_controller(sim(), id(controller)));
}

static void fight(void) {
    const SkirmishWeaponPose weapon = {{1, 1, 1}, {1, 1, 2}};
    TRY(skirmish_sim_try_activate(sim(), actor(), name("Slash"), actor_or_none()));
    TRY(skirmish_sim_cancel_abilities(sim(), actor(), name_or_null("Enemy.Ability.Melee")));
    TRY(skirmish_sim_try_apply_effect(sim(), actor(), name("Shaken"), number(1), actor_or_none(),
                                      name_or_null("Rest"), number(5)));
    TRY(skirmish_sim_remove_effects(sim(), actor(), name("Enemy.Status.UnderAttack")));
    TRY(skirmish_sim_send_event(sim(), actor(), name("Shared.Event.Hurt"), number(1),
                                actor_or_none(), actor_or_none()));
    TRY(skirmish_sim_add_tag(sim(), actor(), name("Rest")));
    TRY(skirmish_sim_remove_tag(sim(), actor(), name("Rest"), OUT(bool)));
    TRY(skirmish_sim_set_attribute(sim(), actor(), name("Health"), number(50)));
    TRY(skirmish_sim_set_weapon(sim(), actor(), flag() ? &weapon : NULL));
    TRY(skirmish_sim_report_hit(sim(), actor(), actor(), OUT(bool)));
    TRY(skirmish_sim_play_montage(sim(), actor(), name("Smash"), name_or_null("End")));
    TRY(skirmish_sim_set_warp_target(sim(), actor(), name("Target"), place_or_null()));
    TRY(skirmish_sim_stop_montage(sim(), actor()));
}

static void sense(void) {
    uint64_t volume = 0, clue = 0;
    TRY(skirmish_sim_make_noise(sim(), point(), number(1), actor_or_none(), name_or_null("Step")));
    TRY(skirmish_sim_tell_team(sim(), actor(), actor(), point(), number(10)));
    TRY(skirmish_sim_set_sense_enabled(sim(), actor(), CHOICE(SkirmishSense, 6), flag()));
    TRY(skirmish_sim_set_attitude(sim(), actor(), actor(), CHOICE(SkirmishAttitude, 4)));
    TRY(skirmish_sim_forget(sim(), actor(), actor_or_none()));
    TRY(skirmish_sim_set_light(sim(), actor(), number_or_null(0.5f)));
    TRY(skirmish_sim_set_camouflage(sim(), actor(), number_or_null(0.5f)));
    TRY(skirmish_sim_add_visibility_volume(sim(), shape(), flag(), number_or_null(0.5f),
                                           number_or_null(0.5f), into(&volume)));
    TRY(skirmish_sim_add_noticeable(sim(), place(), text("Clue"), into(&clue)));
    step();
    TRY(skirmish_sim_remove_visibility_volume(sim(), id(volume)));
    TRY(skirmish_sim_remove_noticeable(sim(), id(clue)));
}

static void change_level(void) {
    uint64_t obstacle = 0, link = 0, door = 0, chunk = 0;
    SkirmishDoorDef hinges;
    OK(skirmish_default_door_def(&hinges, sizeof hinges));
    TRY(skirmish_default_door_def(SIZED(SkirmishDoorDef)));
    TRY(skirmish_sim_add_obstacle(sim(), shape(), (uint32_t)random_bits(), into(&obstacle)));
    TRY(skirmish_sim_add_volume(sim(), shape(), (uint8_t)below(256), OUT(SkirmishFixtureId)));
    TRY(skirmish_sim_add_link(sim(), point(), point(), NULL, into(&link)));
    TRY(skirmish_sim_add_scenery(sim(), handle(SCENERY), OUT(SkirmishFixtureId)));
    TRY(skirmish_sim_add_door(sim(), shape(), DEF(SkirmishDoorDef, hinges), NULL,
                              name_or_null("Sit"), into(&door)));
    TRY(skirmish_sim_set_door(sim(), id(door), CHOICE(SkirmishDoorState, 3), OUT(bool)));
    TRY(skirmish_sim_door(sim(), id(door), OUT(SkirmishDoorState)));
    TRY(skirmish_sim_set_link_enabled(sim(), id(link), flag()));
    TRY(skirmish_sim_move_fixture(sim(), id(obstacle), shape()));
    TRY(skirmish_sim_set_piece(sim(), 2, FLOOR, goes_wrong() ? 3 : 4, ITEMS(uint32_t, INDICES),
                               DEF(SkirmishSurfaceDef, surface)));
    TRY(skirmish_sim_load_chunk(sim(), id(chunk_ground), into(&chunk)));
    TRY(skirmish_sim_finish_changes(sim()));
    TRY(skirmish_sim_check_pieces(sim()));
    step();
    TRY(skirmish_sim_remove_fixture(sim(), id(obstacle)));
    TRY(skirmish_sim_remove_piece(sim(), id(2)));
    TRY(skirmish_sim_unload_chunk(sim(), id(chunk)));
}

static void use_platforms_and_tactics(void) {
    const SkirmishPlatformWaypoint stops[] = {{{0, 0, -8}, 0, false}, {{0, 4, -8}, 0, false}};
    uint64_t platform = 0, bench = 0, squad = 0;
    SkirmishPlatformDef lift;
    OK(skirmish_default_platform_def(&lift, sizeof lift));
    lift.service = SKIRMISH_PLATFORM_SERVICE_GAME;
    TRY(skirmish_default_platform_def(SIZED(SkirmishPlatformDef)));
    TRY(skirmish_sim_add_platform(sim(), handle(SCENERY), ITEMS(SkirmishPlatformWaypoint, stops),
                                  &lift, into(&platform)));
    TRY(skirmish_sim_move_platform(sim(), id(platform), point(), number(1)));
    TRY(skirmish_sim_add_object(sim(), name("Bench"), point(), number(1), into(&bench)));
    TRY(skirmish_sim_move_object(sim(), id(bench), point(), number(1)));
    TRY(skirmish_sim_set_object_enabled(sim(), id(bench), flag()));
    TRY(skirmish_sim_add_squad(sim(), name("Party"), actor(), into(&squad)));
    TRY(skirmish_sim_join_squad(sim(), actor(), id(squad)));
    TRY(skirmish_sim_promote(sim(), actor()));
    TRY(skirmish_sim_squad_members(sim(), id(squad), LIST(SkirmishActorId)));
    TRY(skirmish_sim_platforms(sim(), SIZED_LIST(SkirmishPlatformState)));
    TRY(skirmish_sim_slots(sim(), SIZED_LIST(SkirmishObjectSlot)));
    step();
    TRY(skirmish_sim_leave_squad(sim(), actor()));
    TRY(skirmish_sim_remove_object(sim(), id(bench)));
    TRY(skirmish_sim_remove_platform(sim(), id(platform)));
}

static void read_all(void) {
    TRY(skirmish_sim_clock(sim(), OUT(uint64_t), OUT(double)));
    TRY(skirmish_sim_poses(sim(), LIST(SkirmishActorPose)));
    TRY(skirmish_sim_actor(sim(), actor(), SIZED(SkirmishActorState)));
    TRY(skirmish_sim_actors(sim(), SIZED_LIST(SkirmishActorState)));
    TRY(skirmish_sim_actors_near(sim(), point(), number(5), LIST(SkirmishActorId)));
    TRY(skirmish_sim_events(sim(), SIZED_LIST(SkirmishSimEvent)));
    TRY(skirmish_sim_event_text(sim(), goes_wrong() ? UINT32_MAX : 0, BYTES(char)));
    TRY(skirmish_sim_route(sim(), actor(), LIST(SkirmishVec3)));
    TRY(skirmish_sim_has_tag(sim(), actor(), name("Rest"), OUT(bool)));
    TRY(skirmish_sim_attribute(sim(), actor(), name("Health"), OUT(float)));
    TRY(skirmish_sim_projectiles(sim(), SIZED_LIST(SkirmishProjectileState)));
    TRY(skirmish_sim_locomotion(sim(), actor(), SIZED(SkirmishLocomotion)));
    TRY(skirmish_sim_animation_layers(sim(), actor(), SIZED_LIST(SkirmishAnimationLayer)));
    TRY(skirmish_sim_belief(sim(), actor(), actor(), SIZED(SkirmishBelief)));
    TRY(skirmish_sim_fixtures(sim(), SIZED_LIST(SkirmishFixtureState)));
}

static void debug(void) {
    TRY(skirmish_sim_draw(sim(), (uint32_t)random_bits(), actor_or_none(),
                          LIST(SkirmishDebugLine)));
    TRY(skirmish_sim_draw_navmeshes(sim(), LIST(SkirmishDebugLine)));
    TRY(skirmish_recorder_create(text("Title"), number(10), MADE));
    TRY(skirmish_recorder_record(handle(RECORDER), sim()));
    TRY(skirmish_recorder_set_navmesh(handle(RECORDER), handle(NAVMESH)));
    TRY(skirmish_recorder_record_crowd(handle(RECORDER), handle(CROWD)));
    TRY(skirmish_recorder_to_html(handle(RECORDER), BYTES(char)));
}

static void save(void) {
    TRY(skirmish_sim_save(sim(), BYTES(uint8_t)));
    TRY(skirmish_sim_save_exact(sim(), BYTES(uint8_t)));
    TRY(skirmish_sim_digest(sim(), OUT(uint64_t)));
    TRY(skirmish_sim_clone(sim(), MADE));
    TRY(skirmish_sim_reload(sim(), handle(DEFINITIONS), OUT(uint32_t)));
    TRY(skirmish_sim_losses(sim(), BYTES(char)));
    TRY(skirmish_sim_restore_migrating(sim(), saved, length(saved_length), OUT(uint32_t)));
    TRY(skirmish_sim_copy_from(sim(), id(pristine)));
    TRY(skirmish_sim_restore(sim(), saved, length(saved_length)));
    TRY(skirmish_destroy(bad_handle()));
}

// Last of all, since a server has threads.
static void serve(int rounds) {
    SkirmishLive live;
    has_served = true;
    OK(skirmish_live_start("Server", 0, &live));
    digest = digest_of(handles[SIM] = pristine);
    for (int round = 0; round < rounds; round++) {
        TRY(skirmish_live_start(text("Another"), 0, MADE));
        TRY(skirmish_live_url(id(live), BYTES(char)));
        TRY(skirmish_live_should_step(id(live), OUT(bool)));
        TRY(skirmish_live_record(id(live), sim()));
        TRY(skirmish_live_button(id(live), text("Reset"), OUT(bool)));
    }
    OK(skirmish_destroy(live));
}

// Three workers at their tasks on a floor of one piece, and a chunk that fits beside it.
static void set_up(void) {
    SkirmishScenery beside;
    handles[FILES] = workshop_files();
    OK(skirmish_default_surface_def(&surface, sizeof surface));
    OK(skirmish_definitions_load("workshop.ron", handles[FILES], &handles[DEFINITIONS]));
    OK(skirmish_scenario_load("workshop.ron", handles[FILES], &handles[SCENARIO]));
    OK(skirmish_ground_empty(handles[DEFINITIONS], &handles[GROUND]));
    OK(skirmish_sim_create(handles[DEFINITIONS], handles[GROUND], NULL, &pristine));
    OK(skirmish_sim_set_piece(pristine, 1, FLOOR, 4, INDICES, 6, NULL));
    OK(skirmish_sim_finish_changes(pristine));
    for (size_t i = 0; i < LENGTH(actors); i++) {
        OK(skirmish_sim_spawn(pristine, "Worker", at(2 + 2 * (float)i, 0, 2), NULL, &actors[i]));
    }
    OK(skirmish_sim_spawn(pristine, "Worker", at(4, 0, 4), NULL, &removed_actor));
    OK(skirmish_sim_despawn(pristine, removed_actor));
    OK(skirmish_sim_set_condition(pristine, 0, "Carries", true, NULL, 0));
    OK(skirmish_sim_step(pristine, DT));
    OK(skirmish_sim_save(pristine, saved, sizeof saved, &saved_length));

    OK(skirmish_scenery_create(&beside));
    OK(skirmish_scenery_add_box(beside, at(23, -1, -1), at(33, 0, 9), NULL));
    OK(skirmish_ground_bake_chunk(handles[DEFINITIONS], beside, at(24, -2, 0), at(32, 4, 8),
                                  &chunk_ground));
    OK(skirmish_destroy(destroyed_handle = beside));
}

static void play_round(void) {
    OK(skirmish_scenery_create(&handles[SCENERY]));
    OK(skirmish_scenery_add_triangles(handles[SCENERY], FLOOR, 4, INDICES, 6, NULL));
    OK(skirmish_navmesh_bake(handles[SCENERY], NULL, &handles[NAVMESH]));
    OK(skirmish_navmesh_save(handles[NAVMESH], mesh_file, sizeof mesh_file, &mesh_length));
    OK(skirmish_crowd_create(handles[NAVMESH], &handles[CROWD]));
    OK(skirmish_recorder_create("Round", 0, &handles[RECORDER]));
    OK(skirmish_sim_clone(pristine, &handles[SIM]));
    digest = digest_of(handles[SIM]);
    is_half_stepped = false;

    void (*const parts[])(void) = {load,      bake,      use_navmesh,  use_crowd,
                                   configure, use_nodes, fight,        move_actors,
                                   sense,     control,   change_level, use_platforms_and_tactics,
                                   read_all,  debug,     add_scenery};
    size_t first = below(LENGTH(parts));
    for (size_t i = 0; i < LENGTH(parts); i++) {
        parts[(first + i) % LENGTH(parts)]();
    }
    save();

    const int own[] = {SCENERY, NAVMESH, CROWD, RECORDER, SIM};
    for (size_t i = 0; i < LENGTH(own); i++) {
        OK(skirmish_destroy(handles[own[i]]));
    }
}

int main(int argc, char **argv) {
    int rounds = argc > 2 ? atoi(argv[2]) : 80, successes = 0, refusals = 0;
    random_state = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    set_up();
    for (int round = 0; round < rounds; round++) {
        play_round();
    }
    serve(20);
    for (int line = 0; line < (int)LENGTH(tallies); line++) {
        const char *call = tallies[line].call;
        if (call != NULL) {
            // Nobody here is on a link, and no handle is there to spare.
            bool can_succeed = !strstr(call, "finish_link") && !strstr(call, "destroy");
            require(tallies[line].successes > 0 || !can_succeed, call, "it never succeeded", line);
            successes += tallies[line].successes;
            refusals += tallies[line].refusals;
        }
    }
    printf("%d wrong calls were refused, and %d right ones succeeded\n", refusals, successes);
    return EXIT_SUCCESS;
}
