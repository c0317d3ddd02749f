//! Finding, entering, using and leaving slots.

use skirmish::blackboard::Value;
use skirmish::glam::Vec3;
use skirmish::motion_warp::{Pose, wrap};
use skirmish::smart_objects::{ObjectId, SlotState};
use skirmish::{ActorId, EventKind, Move};

use crate::scene::{Scene, block, floor, uses};
use crate::stage::{DT, branches, load, refusal};

fn file(objects: &str, archetype: &str) -> String {
    format!(
        r#"(
        tags: ["Rest.Sit", "Work", "Tired"],
        objects: {{{objects}}},
        montages: {{"Wave": (length: 1, root: [(time: 1, position: (0, 0, -2))])}},
        abilities: {{"Nap": (tags: ["Rest"], steps: [PlayMontage(name: "Wave")])}},
        sets: {{"Naps": (abilities: ["Nap"])}},
        schemas: {{"Keys": (keys: [(name: "Stop", kind: Bool), (name: "Spot", kind: Vector)])}},
        trees: {{
            "Chat": (top: Sequence(children: [Wait(name: "Chat", seconds: 1)])),
            "Stroll": (schema: "Keys", top: Sequence(children: [MoveTo(goal: "Spot")])),
            "Folk": (schema: "Keys", top: Selector(children: [
                Idle(name: "Stopped", when: [Blackboard(key: "Stop", aborts: Both)]),
                Sequence(children: [UseSlot(tags: ["Rest"]), Idle(name: "Done")]),
                Idle(name: "Failed"),
            ])),
        }},
        archetypes: {{
            "Folk": (tree: "Folk", sets: ["Naps"], {archetype}),
            "Elder": (extends: "Folk"),
            "Walker": (priority: 9),
        }},
    )"#
    )
}

const BENCH: &str = r#""Bench": (tags: ["Rest.Sit"], behavior: Wait(4),
    slots: [(position: (0, 0.1, 0), yaw_degrees: 30, entrance: (0, 0, -1.5))])"#;

/// A bench at the origin that cannot be walked on, and an actor behind it.
fn bench(archetype: &str, degrees: f32) -> (Scene, ObjectId, ActorId) {
    let level = floor(9.0).and(block([-1.0, -0.4], [1.0, 0.1], 0.9));
    let mut scene = Scene::new(&file(BENCH, archetype), level, degrees);
    let bench = scene.sim.add_object("Bench", scene.pose(0.0, 0.0)).unwrap();
    let folk = scene.spawn("Folk", 0.5, 4.0);
    (scene, bench, folk)
}

fn play_until_used(scene: &mut Scene) {
    let is_used = (0..600).any(|_| !uses(&scene.play(DT)).is_empty());
    assert!(is_used);
}

#[track_caller]
fn assert_seated(scene: &Scene, actor: ActorId) {
    let actor = scene.sim.actor(actor).unwrap();
    let (pose, slot) = (actor.pose(), actor.slot().unwrap());
    assert_eq!(slot.state(), SlotState::Occupied(actor.id()));
    assert!(
        pose.position.distance(slot.pose().position) < 0.02,
        "{pose:?}"
    );
    assert!(wrap(pose.yaw - slot.pose().yaw).abs() < 2_f32.to_radians());
}

#[test]
fn any_body_walks_round_warps_onto_the_seat_and_leaves_by_the_front() {
    let bodies = [
        "",
        "radius: 0.2, height: 1, speed: 9",
        "radius: 0.8, speed: 1.5",
    ];
    for (archetype, degrees) in bodies.into_iter().zip([0.0, 37.0, 200.0]) {
        let (mut scene, bench, folk) = bench(archetype, degrees);
        play_until_used(&mut scene);
        scene.watch(3.5, |scene| assert_seated(scene, folk));
        assert_eq!(branches(&scene.play(2.5), folk), ["Done"]);
        assert!(scene.place_of(folk).z < -0.55, "{}", scene.place_of(folk));
        let slot = scene.sim.world().slot(bench.slot(0)).unwrap();
        assert_eq!(slot.state(), SlotState::Free);
    }
}

#[test]
fn an_occupant_is_not_pushed_and_rides_with_its_object() {
    let well = r#""Well": (tags: ["Rest"], behavior: Wait(30))"#;
    let mut scene = Scene::new(&file(well, ""), floor(9.0), 0.0);
    let well = scene.sim.add_object("Well", Pose::default()).unwrap();
    let (folk, walker) = (
        scene.spawn("Folk", 2.0, 2.0),
        scene.spawn("Walker", 0.0, 4.0),
    );
    play_until_used(&mut scene);
    let through = Move::to(Vec3::NEG_Z * 0.3);
    scene.sim.order_move(walker, through).unwrap();
    scene.watch(3.0, |scene| assert_seated(scene, folk));
    scene.sim.despawn(walker);
    for step in 1..40 {
        let pose = Pose::new(Vec3::X * 0.1 * step as f32, 0.05 * step as f32);
        scene.sim.move_object(well, pose).unwrap();
        scene.watch(DT, |scene| assert_seated(scene, folk));
    }
}

#[test]
fn a_claim_ends_with_its_branch_its_object_or_its_holder() {
    type End = fn(&mut Scene, ObjectId, ActorId);
    let ends: [(End, &[&str]); 5] = [
        (
            |it, _, folk| it.sim.set_key(folk, "Stop", Value::Bool(true)).unwrap(),
            &["Stopped"],
        ),
        (
            |it, bench, _| it.sim.set_object_enabled(bench, false).unwrap(),
            &["Failed"],
        ),
        (
            |it, bench, _| assert!(it.sim.remove_object(bench)),
            &["Failed"],
        ),
        (|it, _, folk| it.sim.set_enabled(folk, false).unwrap(), &[]),
        (|it, _, folk| it.put(folk, 7.0, -7.0), &["Failed"]),
    ];
    let (mut seated, bench, folk) = bench("", 20.0);
    play_until_used(&mut seated);
    for (index, (end, expected)) in ends.into_iter().enumerate() {
        let mut scene = Scene {
            sim: seated.sim.clone(),
            ..seated
        };
        end(&mut scene, bench, folk);
        let events = scene.play(1.5);
        assert_eq!(branches(&events, folk), expected, "{index}");
        let is_vacated = |kind| matches!(kind, &EventKind::Vacated { .. });
        assert_eq!(events.iter().filter(|it| is_vacated(&it.kind)).count(), 1);
        assert!(
            scene
                .sim
                .world()
                .slots()
                .all(|it| it.state() == SlotState::Free)
        );
        assert!(
            expected.is_empty() || scene.place_of(folk).z < -0.75,
            "{index}"
        );
    }
}

#[test]
fn those_who_choose_in_one_step_get_different_slots_that_admit_them() {
    let objects = r#"
        "Stool": (tags: ["Rest"]),
        "Throne": (tags: ["Rest"], users: (archetypes: ["Elder"])),
        "Bed": (tags: ["Rest"], users: (all: ["Tired"])),
        "Anvil": (tags: ["Work"])"#;
    let mut scene = Scene::new(&file(objects, ""), floor(9.0), 0.0);
    let names = ["Bed", "Anvil", "Throne", "Stool", "Stool"];
    for (name, x) in names.into_iter().zip([0.0, 1.5, 3.0, 4.5, 6.0]) {
        scene.sim.add_object(name, scene.pose(x, 0.0)).unwrap();
    }
    let folk = [0.0, -1.0, -2.0].map(|x| scene.spawn("Folk", x, 3.0));
    let elder = scene.spawn("Elder", 3.0, -3.0);
    let events = scene.play(5.0);
    let mut used = uses(&events);
    used.sort();
    assert_eq!(
        used,
        [(folk[0], "Stool"), (folk[1], "Stool"), (elder, "Throne")]
    );
    assert_eq!(branches(&events, folk[2]), ["Failed"]);
}

#[test]
fn the_object_says_how_it_is_used() {
    for (behavior, expected) in [
        (r#"Montage("Wave")"#, "Wave Done"),
        (r#"Ability("Rest")"#, "Nap Wave Done"),
        (r#"Tree("Chat")"#, "Chat Done"),
        (r#"Tree("Stroll")"#, "Done"),
    ] {
        let objects = format!(r#"{BENCH}, "Spot": (tags: ["Rest"], behavior: {behavior})"#);
        let mut scene = Scene::new(&file(&objects, ""), floor(9.0), 0.0);
        scene.sim.add_object("Spot", Pose::default()).unwrap();
        let folk = scene.spawn("Folk", 1.0, 0.0);
        scene.set_point(folk, "Spot", -5.0, 0.0);
        let events = scene.play(4.5);
        let names = events.iter().filter_map(|event| match &event.kind {
            EventKind::Montage { name, .. }
            | EventKind::Ability { name, .. }
            | EventKind::Branch { name, .. } => Some(&**name),
            _ => None,
        });
        assert_eq!(names.collect::<Vec<_>>().join(" "), expected);
        // Root motion does not take it off the slot, and a move does.
        let place = scene.place_of(folk);
        assert_eq!(place.length() > 4.0, behavior.contains("Stroll"), "{place}");
        assert!(place.z.abs() < 0.1);
    }
}

#[test]
fn a_patch_reaches_the_objects_that_are_placed() {
    let (mut scene, bench, folk) = bench("", 0.0);
    play_until_used(&mut scene);
    let reload = |scene: &mut Scene, objects: &str| {
        let migration = scene.sim.reload(&load(&file(objects, "")).unwrap());
        migration.unwrap().losses
    };
    let moved = format!(
        r#""Anvil": (), {}"#,
        BENCH.replace("(0, 0.1, 0)", "(0.3, 0.1, 0)")
    );
    assert_eq!(reload(&mut scene, &moved), []);
    scene.play(0.2);
    assert_seated(&scene, folk);
    assert!((scene.place_of(folk).x - 0.3).abs() < 0.02);
    assert_eq!(scene.sim.world().object(bench).unwrap().name, "Bench");

    let losses = reload(&mut scene, r#""Anvil": ()"#);
    assert!(losses.iter().any(|it| it.what.contains("`Bench` is gone")));
    assert_eq!(branches(&scene.play(1.5), folk), ["Failed"]);
    assert!(scene.place_of(folk).z < -0.75);
}

#[test]
fn mistakes_in_an_object_are_named() {
    for (object, words) in [
        (r#"tags: ["Rset"]"#, "Rest"),
        (r#"behavior: Montage("Wav")"#, "Wave"),
        (r#"slots: [(behavior: Tree("Chta"))]"#, "Chat"),
        (r#"users: (archetypes: ["Eldr"])"#, "Elder"),
        ("behavior: Wait(-1)", "must be from 0"),
        ("slots: [(entrance: (0, NaN, 0))]", "entrance"),
        (r#"tags: ["Rest"], behavior: Tree("Folk")"#, "run itself"),
    ] {
        let message = refusal(&file(&format!(r#""Thing": ({object})"#), ""));
        assert!(message.contains(words), "{message}");
    }
}
