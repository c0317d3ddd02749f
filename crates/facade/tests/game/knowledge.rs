//! Agents act on what they know.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skirmish::blackboard::Value;
use skirmish::glam::Vec3;
use skirmish::motion_warp::Pose;
use skirmish::perception::Noise;
use skirmish::{ActorId, Channels, EventKind, Move, MoveOutcome, Sim, Spawn};

use crate::props::{at, enters, key, position, put, wall, yard};
use crate::stage::{DT, branches, on_floor, play, spawn};

const EYES: &str = "sight: (radius: 8, lose_radius: 8, half_angle_degrees: 180, max_age: 30)";

/// A yard with a `Guard` archetype, whose tree is a selector with the fields `top`.
fn guarded(fields: &str, top: &str, more: &str) -> Sim {
    yard(&format!(
        r#"archetypes: {{"Guard": (team: 1, speed: 3, tree: "Guard", {fields})}},
        trees: {{"Guard": (schema: "Keys", top: Selector({top}))}}, {more}"#
    ))
}

/// A guard that walks up to its target once, and stays in `Found` or in `Lost`.
fn chaser(fields: &str, radius: f32) -> Sim {
    let top = format!(
        r#"services: [SelectTarget(into: "Target")],
        children: [
            Selector(when: [Blackboard(key: "Target", aborts: Both)], children: [
                Sequence(children: [MoveTo(goal: "Target", radius: {radius}), Idle(name: "Found")]),
                Idle(name: "Lost"),
            ]),
            Idle(),
        ]"#
    );
    guarded(fields, &top, "")
}

/// The runner goes round the end of a wall and on to a far corner. Returns the guard's branches,
/// how near it came to that corner, and how far it ended from where it lost sight.
fn chase_round_a_wall(fields: &str) -> (String, f32, f32) {
    let mut sim = chaser(&format!("senses: ({EYES}), {fields}"), 1.0);
    wall(&mut sim, 0.0, 9.0, Channels::all());
    let guard = spawn(&mut sim, "Guard", 2.0, 5.0);
    let (runner, hideout) = (spawn(&mut sim, "Dummy", 8.0, 3.0), at(-10.0, -12.0));
    let mut run = Move::to(hideout);
    run.speed = Some(9.0);
    sim.order_move(runner, run).unwrap();
    let (mut events, mut nearest, mut last_seen) = (Vec::new(), f32::MAX, Vec3::ZERO);
    for _ in 0..480 {
        let before = position(&sim, runner);
        events.extend(sim.step(DT, &()).unwrap().events);
        if sim.world().perception().sees(guard, runner) {
            last_seen = before;
        }
        nearest = nearest.min(position(&sim, guard).distance(hideout));
    }
    let short_by = position(&sim, guard).distance(last_seen);
    (branches(&events, guard).join(" "), nearest, short_by)
}

#[test]
fn a_guard_goes_to_where_it_last_saw_the_runner() {
    let (story, nearest, short_by) = chase_round_a_wall("");
    assert_eq!(story, "Lost");
    assert!(nearest > 10.0 && short_by < 1.2, "{nearest} {short_by}");
}

#[test]
fn an_omniscient_guard_finds_the_hiding_place() {
    let (story, nearest, _) = chase_round_a_wall("omniscient: true");
    assert_eq!(story, "Found");
    assert!(nearest < 2.5, "{nearest}");
}

#[test]
fn a_move_to_within_bowshot_goes_on_until_the_target_is_in_sight_again() {
    let mut sim = chaser(&format!("senses: ({EYES})"), 4.0);
    let guard = spawn(&mut sim, "Guard", -10.0, 0.0);
    let runner = spawn(&mut sim, "Puppet", -3.0, 0.0);
    play(&mut sim, 0.1);
    // It comes into sight only 3 m short of where it was last seen, and is then 8 m away.
    put(&mut sim, runner, 2.0, 0.0);
    assert_eq!(enters(&mut sim, guard, 5.0), "Found");
    let distance = position(&sim, guard).distance(at(2.0, 0.0));
    assert!((4.0..4.9).contains(&distance), "{distance}");
}

#[test]
fn one_that_hunts_by_ear_finds_only_whoever_stands_still() {
    for (moves_on, ending) in [(false, "Found"), (true, "Lost")] {
        let mut sim = chaser("senses: (hearing: ())", 1.0);
        let guard = spawn(&mut sim, "Guard", 0.0, 0.0);
        let prey = spawn(&mut sim, "Puppet", 6.0, 0.0);
        sim.make_noise(Noise::by(prey)).unwrap();
        if moves_on {
            put(&mut sim, prey, 6.0, 3.0);
        }
        assert_eq!(enters(&mut sim, guard, 4.0), ending);
    }
}

#[test]
fn the_game_hears_that_its_move_lost_the_goal() {
    let mut sim = guarded(&format!("senses: ({EYES})"), "children: [Idle()]", "");
    let guard = spawn(&mut sim, "Guard", -10.0, 0.0);
    let runner = spawn(&mut sim, "Puppet", -5.0, 0.0);
    play(&mut sim, 0.1);
    put(&mut sim, runner, 12.0, 0.0);
    sim.order_move(guard, Move::to(runner)).unwrap();
    let ended = (play(&mut sim, 3.0).iter()).find_map(|event| match event.kind {
        EventKind::MoveEnded { outcome, .. } => Some(outcome),
        _ => None,
    });
    assert_eq!(ended, Some(MoveOutcome::GoalLost));
}

#[test]
fn friends_and_strangers_are_known_truly_and_the_forgotten_stay_put() {
    let senses = "senses: (sight: (radius: 8, half_angle_degrees: 180, max_age: 0.5,
        detects: (enemies: true, friendlies: true)))";
    let mut sim = guarded(senses, "children: [Idle()]", "");
    let guard = spawn(&mut sim, "Guard", 0.0, 0.0);
    let friend = spawn(&mut sim, "Fighter", 3.0, 0.0);
    let enemy = spawn(&mut sim, "Puppet", -3.0, 0.0);
    let stranger = spawn(&mut sim, "Puppet", 0.0, 12.0);
    play(&mut sim, 0.1);
    for (actor, x) in [(friend, 13.0), (enemy, -13.0), (stranger, 5.0)] {
        put(&mut sim, actor, x, 12.0);
    }
    play(&mut sim, 2.0);
    assert_eq!(sim.world().perception().known(guard, None).count(), 0);

    let mut reopened = sim.clone();
    let patched = guarded(&format!("{senses}, priority: 1"), "children: [Idle()]", "");
    reopened.reload(patched.definitions()).unwrap();
    for sim in [&sim, &reopened] {
        let belief = |other| sim.actor(guard).unwrap().belief(other).unwrap();
        assert_eq!(belief(friend).position, position(sim, friend));
        assert_eq!(belief(stranger).position, at(5.0, 12.0));
        assert_eq!(belief(stranger).age, f32::INFINITY);
        let enemy = belief(enemy);
        assert_eq!((enemy.position, enemy.is_exact), (at(-3.0, 0.0), false));
        assert!((enemy.age - 2.0).abs() < 0.1, "{enemy:?}");
    }
}

#[test]
fn a_tree_asks_whether_a_target_is_sensed_and_for_how_long_it_has_not_been() {
    let top = r#"
        services: [
            SelectTarget(into: "Target"),
            LastKnown(target: "Target", into: "Spot", age_into: "Number"),
        ],
        children: [
            Idle(name: "Now", when: [IsSensed(target: "Target", aborts: Both)]),
            Idle(name: "Lately", when: [IsSensed(target: "Target", within: 1, aborts: Both)]),
            Idle(name: "Not"),
        ]"#;
    let mut sim = guarded(&format!("senses: ({EYES})"), top, "");
    let guard = spawn(&mut sim, "Guard", 0.0, 0.0);
    let runner = spawn(&mut sim, "Puppet", 5.0, 0.0);
    assert_eq!(enters(&mut sim, guard, 0.5), "Now");
    put(&mut sim, runner, 12.0, 0.0);
    assert_eq!(enters(&mut sim, guard, 0.9), "Lately");
    assert_eq!(enters(&mut sim, guard, 0.6), "Not");
    assert_eq!(key(&sim, guard, "Spot"), Value::Vector(at(5.0, 0.0)));
    assert!(matches!(key(&sim, guard, "Number"), Value::Float(age) if (age - 1.5).abs() < 0.05));
    put(&mut sim, runner, 5.0, 0.0);
    assert_eq!(enters(&mut sim, guard, 0.1), "Now");
}

/// A guard that uses its target in every way there is, just after it has seen it.
fn busy_guard(fields: &str) -> (Sim, ActorId, ActorId) {
    let top = r#"
        services: [
            DistanceTo(target: "Target", into: "Number"),
            UpdateWarpTarget(warp: "Foe", target: "Target"),
        ],
        children: [Sequence(children: [
            RunEQSQuery(query: "Foes", into: "Target"),
            Wait(name: "Ahead", when: [ForceSuccess, ConeCheck(observed: "Target")], seconds: 0.05),
            Wait(name: "Faced", when: [ForceSuccess, ConeCheck(observed: "SelfActor", origin: "Target")], seconds: 0.05),
            Wait(name: "Open", when: [ForceSuccess, DoesPathExist(to: "Target", by: Raycast)], seconds: 0.05),
            RequestPrediction(target: "Target", into: "Aim"),
            RunEQSQuery(query: "Round", into: "Spot"),
            RunEQSQuery(when: [ForceSuccess], query: "Bodies", into: "Aim"),
            RunEQSQuery(query: "Perceived", into: "Aim"),
            RotateToFaceBBEntry(target: "Target"),
            PlayAnimation(montage: "Lunge"),
            MoveTo(when: [ForceSuccess], goal: "Target", strafe: true),
            Wait(name: "There", when: [ForceSuccess, IsAtLocation(key: "Target")], seconds: 0.05),
            MoveTo(goal: "Spot", services: [OrientToTarget(target: "Target")]),
        ])]"#;
    let more = r#"
        queries: {
            "Foes": (options: [(generator: ActorsOfKind(kind: "Hostile", radius: 20))]),
            "Perceived": (options: [(generator: PerceivedActors())]),
            "Round": (options: [(
                generator: Circle(around: "Target", radius: 2, count: 6),
                tests: [Distance()],
            )]),
            "Bodies": (options: [(
                generator: Circle(radius: 20, count: 24, projection: None),
                tests: [Overlap(shape: Sphere(radius: 4), offset: (0, 4.5, 0), channel: "Body", purpose: Filter)],
            )]),
        },
        montages: {"Lunge": (
            length: 0.4,
            root: [(time: 0, position: (0, 0, 0)), (time: 0.4, position: (0, 0, -1))],
            warps: [(start: 0, end: 0.4, target: "Foe", translation: Off)],
        )}"#;
    let fields = format!("senses: ({EYES}, prediction: ()), {fields}");
    let mut sim = guarded(&fields, top, more);
    wall(&mut sim, 6.0, 9.0, Channels::all());
    let guard = spawn(&mut sim, "Guard", -12.0, 0.0);
    let runner = spawn(&mut sim, "Puppet", -9.0, 2.0);
    play(&mut sim, 0.1);
    (sim, guard, runner)
}

/// All that the guard does while the runner goes from one place to the next.
fn conduct((sim, guard, runner): &(Sim, ActorId, ActorId), places: &[(f32, f32, f32)]) -> String {
    let (mut sim, mut log) = (sim.clone(), String::new());
    for tick in 0..150 {
        let (x, z, yaw) = places[tick / 5 % places.len()];
        sim.set_pose(*runner, Pose::new(at(x, z), yaw), at(yaw, z / 10.0))
            .unwrap();
        let events = sim.step(DT, &()).unwrap().events;
        let keys = ["Target", "Spot", "Aim", "Number"].map(|name| key(&sim, *guard, name));
        let pose = sim.actor(*guard).unwrap().pose();
        log += &format!("{pose:?} {keys:?} {events:?}\n");
    }
    log
}

static BUSY: LazyLock<(Sim, ActorId, ActorId)> = LazyLock::new(|| busy_guard(""));
static USUAL: LazyLock<String> = LazyLock::new(|| conduct(&BUSY, &[(14.0, 0.0, 0.0)]));

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_depends_on_where_a_lost_target_went(
        places in prop::collection::vec((3f32..14.0, -14f32..14.0, -3f32..3.0), 1..30),
    ) {
        let log = conduct(&BUSY, &places);
        let difference = log.lines().zip(USUAL.lines()).find(|(one, other)| one != other);
        prop_assert_eq!(difference, None);
    }
}

#[test]
fn the_busy_guard_gets_through_its_tree_and_would_show_a_leak() {
    assert!(USUAL.matches("Lunge").count() >= 2 && !USUAL.contains("Warning"));
    let cheat = busy_guard("omniscient: true");
    assert!(conduct(&cheat, &[(14.0, 0.0, 0.0)]) != conduct(&cheat, &[(14.0, 1.0, 0.0)]));
}

#[test]
fn the_guard_of_the_tutorial_can_be_escaped() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/first-enemy.md");
    let page = std::fs::read_to_string(page).unwrap();
    let sample = page.split("```ron").nth(1).unwrap();
    let mut sim = on_floor(sample.split("```").next().unwrap());
    wall(&mut sim, -3.0, 7.0, Channels::all());
    let route = [at(0.0, 0.0), at(2.0, 0.0)];
    let guard = Spawn::new("Guard", Vec3::ZERO).yaw(-1.5).patrol(route);
    let (guard, player) = (
        sim.spawn(guard).unwrap(),
        spawn(&mut sim, "Player", 8.0, 0.0),
    );
    let (mut events, hideout) = (Vec::new(), at(-6.0, -12.0));
    // The player runs round the end of the wall, and on to a hiding place.
    for corner in [at(8.0, -4.0), at(4.0, -4.0), hideout] {
        while position(&sim, player) != corner {
            let next = position(&sim, player).move_towards(corner, 7.0 * DT);
            put(&mut sim, player, next.x, next.z);
            events.extend(play(&mut sim, DT));
        }
    }
    events.extend(play(&mut sim, 10.0));
    let mut story = branches(&events, guard);
    story.dedup();
    assert!(story.ends_with(&["Chase", "Search", "Patrol"]), "{story:?}");
    assert!(position(&sim, guard).distance(hideout) > 10.0);
}
