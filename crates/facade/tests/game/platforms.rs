//! Moving ground: riding, stops and calls.

use skirmish::glam::{Vec2, Vec3, vec3};
use skirmish::load::{Loader, MemoryFiles};
use skirmish::motion_warp::{Pose, rotate, wrap};
use skirmish::navmesh::Level;
use skirmish::scenario::Scenario;
use skirmish::{
    ActorId, Channels, Event, EventKind, Ground, Move, Platform, PlatformId, PlatformRoute,
    PlatformWaypoint, Probe, Service, Settings, Sim, Spawn,
};

use crate::links::watch;
use crate::stage::{DT, load, play};

const CAST: &str = r#"(
    include: ["actors/guardian.ron", "actors/hero.ron"],
    meshes: {"All": (agent_radius: 0.4, agent_height: 1.8)},
    archetypes: {"Goer": (speed: 4), "Pushed": (body: Steered)},
)"#;

fn sim_on(level: Level) -> Sim {
    let definitions = load(CAST).unwrap();
    let ground = Ground::bake(&definitions, level).unwrap();
    Sim::new(&definitions, &ground, Settings::default()).unwrap()
}

/// A tower 5 m high with a lift against its south face, which stands on the plain floor. All of it
/// is turned by `yaw`.
fn tower(yaw: f32, service: Service) -> (Sim, PlatformId) {
    let floor = Level::floor(Vec2::splat(-12.0), Vec2::splat(12.0), 0.0);
    let level = floor.and(Level::cuboid(vec3(-8.0, -0.2, -12.0), vec3(8.0, 5.0, -1.6)));
    let mut sim = sim_on(level.map_vertices(|point| rotate(point, yaw)));
    let stop = |y| PlatformWaypoint::stop_at(Vec3::Y * y).yaw_degrees(yaw.to_degrees());
    let mut route = PlatformRoute::new([stop(0.0), stop(5.0)]);
    route.service = service;
    let lift = sim
        .add_platform(Platform::slab(Vec2::splat(3.0), route))
        .unwrap();
    sim.finish_changes();
    (sim, lift)
}

fn send(sim: &mut Sim, from: Vec3, to: Vec3) -> (ActorId, Vec3) {
    let id = sim.spawn(Spawn::new("Goer", from)).unwrap();
    sim.order_move(id, Move::to(to)).unwrap();
    (id, to)
}

fn boardings(events: &[Event]) -> usize {
    let is_boarding = |event: &&Event| matches!(event.kind, EventKind::Boarded { .. });
    events.iter().filter(is_boarding).count()
}

/// Fails if anyone is in the shaft, and not on the lift.
fn assert_nobody_falls(sim: &Sim, lift: PlatformId) {
    let pose = sim.world().platform(lift).unwrap().pose();
    for actor in sim.world().actors() {
        let local = rotate(actor.position() - pose.position, -pose.yaw);
        let is_in_shaft = local.x.abs().max(local.z.abs()) < 1.5;
        assert!(
            !is_in_shaft || local.y.abs() < 0.2,
            "{} at {local}",
            actor.id()
        );
    }
}

#[test]
fn p3_a_crowd_takes_a_lift_both_ways_in_loads_that_fit() {
    for yaw in [0.0, 0.6, 4.0] {
        let (mut sim, lift) = tower(yaw, Service::OnCall);
        let mut everyone = Vec::new();
        for index in 0..7 {
            let x = 1.5 * (index - 3) as f32;
            let [low, high] = [vec3(x, 0.0, 8.0), vec3(x, 5.0, -9.0)].map(|it| rotate(it, yaw));
            everyone.push(send(&mut sim, low, high));
            everyone.extend((index < 3).then(|| send(&mut sim, high, low)));
        }
        let mut fullest = 0;
        let events = watch(&mut sim, 60.0, |sim| {
            assert_nobody_falls(sim, lift);
            fullest = fullest.max(
                sim.world()
                    .actors()
                    .filter(|it| it.platform().is_some())
                    .count(),
            );
        });
        assert_eq!(boardings(&events), 10);
        assert!((3..=5).contains(&fullest), "{fullest}");
        for (id, goal) in everyone {
            assert!(
                sim.actor(id).unwrap().position().distance(goal) < 0.9,
                "{id}, turned by {yaw}"
            );
        }
    }
}

#[test]
fn p3_a_lift_that_the_game_moves_is_called_and_waited_for() {
    let (mut sim, lift) = tower(0.0, Service::Game);
    let (id, goal) = send(&mut sim, vec3(0.0, 5.0, -9.0), vec3(0.0, 0.0, 8.0));
    watch(&mut sim, 8.0, |sim| assert_nobody_falls(sim, lift));
    assert!(sim.actor(id).unwrap().position().z < -3.0);
    let mut height = 0.0;
    for _ in 0..450 {
        let call = sim.world().platform(lift).unwrap().calls().next();
        let wanted = call.map_or(height, |call| 5.0 * f32::from(call.stop));
        height += (wanted - height).clamp(-0.1, 0.1);
        sim.move_platform(lift, Pose::new(Vec3::Y * height, 0.0))
            .unwrap();
        play(&mut sim, DT);
        assert_nobody_falls(&sim, lift);
    }
    assert!(sim.actor(id).unwrap().position().distance(goal) < 0.6);
}

#[test]
fn a_ride_goes_on_from_a_lasting_save_at_any_moment() {
    let (mut sim, lift) = tower(0.0, Service::OnCall);
    let (id, goal) = send(&mut sim, vec3(0.0, 0.0, 6.0), vec3(0.0, 5.0, -9.0));
    let changed = load(&CAST.replace("speed: 4", "speed: 4.1")).unwrap();
    let original = sim.definitions().clone();
    // A change of definitions makes a reload take the lasting form.
    for leg in 0..36 {
        watch(&mut sim, 0.37, |sim| assert_nobody_falls(sim, lift));
        let migration = sim.reload([&changed, &original][leg % 2]).unwrap();
        assert_eq!(migration.losses, []);
    }
    assert!(sim.actor(id).unwrap().position().distance(goal) < 0.6);
}

/// A ship with a cabin, that circles far from the only land.
fn ship() -> (Sim, PlatformId) {
    let mut sim = sim_on(Level::floor(Vec2::splat(200.0), Vec2::splat(205.0), 0.0));
    let hull = Level::cuboid(vec3(-8.0, -1.0, -12.0), vec3(8.0, 0.0, 12.0));
    let cabin = Level::cuboid(vec3(-2.0, -0.5, 6.0), vec3(2.0, 3.0, 8.0));
    let corner = |x, y, z, yaw| PlatformWaypoint::through(vec3(x, y, z)).yaw_degrees(yaw);
    let mut route = PlatformRoute::new([
        corner(0.0, 0.0, 0.0, 0.0),
        corner(0.0, 2.0, -40.0, 120.0),
        corner(-40.0, 0.0, -20.0, 240.0),
    ]);
    (route.service, route.speed) = (Service::Loop, 9.0);
    let ship = sim
        .add_platform(Platform::new(hull.and(cabin), route))
        .unwrap();
    (sim, ship)
}

fn aboard(sim: &Sim, ship: PlatformId, id: ActorId) -> Pose {
    let (ship, own) = (
        sim.world().platform(ship).unwrap().pose(),
        sim.actor(id).unwrap().pose(),
    );
    Pose::new(
        rotate(own.position - ship.position, -ship.yaw),
        wrap(own.yaw - ship.yaw),
    )
}

#[test]
fn p2_riders_are_carried_and_turned_and_walk_round_each_other_and_the_cabin() {
    let (mut sim, ship) = ship();
    let idler = sim
        .spawn(Spawn::new("Goer", vec3(6.0, 0.0, -10.0)))
        .unwrap();
    let (bow, stern) = (vec3(0.0, 0.0, -10.0), vec3(0.0, 0.0, 10.0));
    let walkers = [send(&mut sim, bow, stern), send(&mut sim, stern, bow)];
    let events = watch(&mut sim, 20.0, |sim| {
        let pose = aboard(sim, ship, idler);
        assert!(pose.position.distance(vec3(6.0, 0.0, -10.0)) < 0.1 && pose.yaw.abs() < 0.01);
        assert!(sim.actor(idler).unwrap().velocity().with_y(0.0).length() < 0.01);
    });
    assert!(
        !events
            .iter()
            .any(|it| matches!(it.kind, EventKind::Warning { .. }))
    );
    for (id, goal) in walkers {
        assert!(aboard(&sim, ship, id).position.distance(goal) < 0.6);
    }
    let pose = sim.world().platform(ship).unwrap().pose();
    let is_blocked = |x| {
        let [from, to] = [5.0, 9.0].map(|z| pose.transform_point(vec3(x, 1.0, z)));
        (sim.world().geometry()).is_blocked(from, to, Probe::new(Channels::SIGHT, &[]))
    };
    assert!(is_blocked(0.0) && !is_blocked(3.0));
}

#[test]
fn p2_a_body_that_the_game_moves_is_carried_by_the_game() {
    let (mut sim, ship) = ship();
    let id = sim
        .spawn(Spawn::new("Pushed", vec3(0.0, 0.0, -10.0)))
        .unwrap();
    sim.order_move(id, Move::to(vec3(0.0, 0.0, 10.0))).unwrap();
    for _ in 0..450 {
        sim.begin_step(DT, &()).unwrap();
        let actor = sim.actor(id).unwrap();
        let velocity = actor.wanted().velocity + actor.platform_velocity();
        let pose = Pose::new(actor.position() + velocity * DT, actor.pose().yaw);
        sim.set_pose(id, pose, velocity).unwrap();
        sim.finish_step(&()).unwrap();
    }
    let end = aboard(&sim, ship, id).position;
    assert!(end.distance(vec3(0.0, 0.0, 10.0)) < 0.9, "{end}");
}

#[test]
fn p2_a_fight_goes_on_aboard_and_the_dead_stay_there() {
    let (mut sim, ship) = ship();
    let hero = sim.spawn(Spawn::new("Hero", Vec3::ZERO)).unwrap();
    for x in [-5.0, 0.0, 5.0] {
        sim.spawn(Spawn::new("Guardian", vec3(x, 0.0, -9.0)))
            .unwrap();
    }
    let mut strafed = 0.0;
    for _ in 0..600 {
        play(&mut sim, DT);
        let strafers = sim
            .world()
            .actors()
            .filter(|it| it.tags().any(|tag| tag.ends_with("Strafing")));
        strafed += strafers.map(|it| it.velocity().length() * DT).sum::<f32>();
    }
    assert!(
        sim.world().totals().hits >= 3 && strafed > 10.0,
        "{strafed}"
    );
    sim.add_tag(hero, "Shared.Status.Dead").unwrap();
    play(&mut sim, 1.0);
    let fell = aboard(&sim, ship, hero).position;
    play(&mut sim, 3.0);
    assert!(aboard(&sim, ship, hero).position.distance(fell) < 0.01);
}

/// What `check` says of a scenario with one platform, on a floor that ends at x = 5.
fn mistakes(platform: &str) -> String {
    let mut files = MemoryFiles::default();
    files.insert(
        "floor.obj",
        &b"v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nf 1 2 3 4\n"[..],
    );
    let text =
        format!(r#"(scenario: (level: File(path: "floor.obj"), platforms: [({platform})]))"#);
    files.insert("test.ron", text.into_bytes());
    match Scenario::<()>::load(&Loader::new(), &files, "test.ron") {
        Ok(scenario) => {
            let ground = Ground::bake(scenario.definitions(), scenario.scenery().into_owned());
            let mistakes = scenario.misplaced(&ground.unwrap());
            mistakes.iter().map(ToString::to_string).collect()
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn an_impossible_platform_is_a_mistake_that_says_why() {
    let stop = |x| format!("size: (3, 3), waypoints: [(position: ({x}, 0, 0))]");
    assert_eq!(mistakes(&stop(6.5)), "");
    assert_eq!(mistakes(&stop(6.9)), "");
    for (platform, expected) in [
        (&*stop(8.0), "the stop at (8, 0, 0) touches no ground"),
        (
            "size: (3, 3), waypoints: [(position: (6.5, 2, 0))]",
            "touches no ground",
        ),
        ("size: (3, 3)", "at least one of `waypoints`"),
        ("waypoints: [()]", "either a `size`"),
        (
            "size: (0.3, 0.3), waypoints: [()]",
            "cannot bake the platform",
        ),
        ("size: (3, -3), waypoints: [()]", "`size` is -3"),
        ("size: (3, 3), speed: 0, waypoints: [()]", "`speed` is 0"),
        (
            "size: (3, 3), capacity: 0, waypoints: [()]",
            "`capacity` is 0",
        ),
        (
            "size: (3, 3), waypoints: [(), (stop: false)]",
            "needs two stops",
        ),
    ] {
        let said = mistakes(platform);
        assert!(said.contains(expected), "{platform}: {said}");
    }
}
