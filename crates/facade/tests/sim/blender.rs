//! A level and a rig that Blender exported with its default settings.

use skirmish::glam::{Vec3, vec3};
use skirmish::load::{Loader, MemoryFiles};
use skirmish::motion_warp::look_at_yaw;
use skirmish::navmesh::{Filter, Reach};
use skirmish::scenario::{Run, Scenario};
use skirmish::{ActorId, Event, EventKind, Move, Sim, Spawn};

use crate::stage::play;

/// The scenario, with some of its text replaced.
fn scenario(edits: &[(&str, &str)]) -> Scenario {
    let mut text = include_str!("blender/scenario.ron").to_owned();
    for (from, to) in edits {
        assert!(text.contains(from), "{from}");
        text = text.replace(from, to);
    }
    let mut files = MemoryFiles::default();
    files.insert("scenario.ron", text.into_bytes());
    files.insert("knight.glb", &include_bytes!("blender/knight.glb")[..]);
    files.insert("level.glb", &include_bytes!("blender/level.glb")[..]);
    files.insert("level.obj", &include_bytes!("blender/level.obj")[..]);
    Scenario::load(&Loader::new(), &files, "scenario.ron").unwrap()
}

fn position(sim: &Sim, id: ActorId) -> Vec3 {
    sim.actor(id).unwrap().position()
}

fn victims(events: &[Event]) -> Vec<ActorId> {
    let victim = |event: &Event| match event.kind {
        EventKind::Hit { target, .. } => Some(target),
        _ => None,
    };
    events.iter().filter_map(victim).collect()
}

/// A knight with no tree, alone in the west yard and facing -Z.
fn idle_knight(edits: &[(&str, &str)]) -> (Sim, ActorId) {
    let edits = [edits, &[(r#"tree: "Knight", "#, "")]].concat();
    let Run { mut sim, .. } = scenario(&edits).start().unwrap();
    let knight = sim.spawn(Spawn::new("Knight", HOME)).unwrap();
    (sim, knight)
}

const HOME: Vec3 = vec3(-5.0, 0.0, 5.0);

/// For each point, the heights in decimetres at which there is ground over it.
fn floors(scenario: &Scenario, points: &[(f32, f32)]) -> Vec<Vec<i32>> {
    let ground = skirmish::Ground::bake(scenario.definitions(), scenario.scenery().into_owned());
    let ground = ground.unwrap();
    let mesh = &ground.meshes()[0];
    let over = |&(x, z): &(f32, f32)| {
        let has_ground = |decimetres: &i32| {
            let point = vec3(x, *decimetres as f32 / 10.0, z);
            mesh.nearest(point, Reach::new(0.15, 0.15), &Filter::default())
                .is_some()
        };
        [0, 5, 10, 30].into_iter().filter(has_ground).collect()
    };
    points.iter().map(over).collect()
}

#[test]
fn the_level_has_ground_where_its_author_sees_it() {
    let (bridge, mirrored_yard, ramp, platform) =
        ((0.0, 0.0), (8.0, 0.0), (7.0, -5.0), (11.0, -5.0));
    let (keep, linked_pillar, crate_instance) = ((-10.0, 5.0), (6.0, 4.0), (11.0, 4.0));
    let points = [
        bridge,
        mirrored_yard,
        ramp,
        platform,
        keep,
        linked_pillar,
        crate_instance,
    ];
    let expected: [&[i32]; 7] = [&[0], &[0], &[5], &[10], &[30], &[], &[]];
    assert_eq!(floors(&scenario(&[]), &points), expected);

    // OBJ has no two-sided faces, so the two flipped objects are no ground.
    let expected: [&[i32]; 7] = [&[], &[0], &[5], &[], &[30], &[], &[]];
    assert_eq!(
        floors(&scenario(&[("level.glb", "level.obj")]), &points),
        expected
    );
}

#[test]
fn the_knight_crosses_the_bridge_and_cuts_the_dummy_down() {
    let Run { mut sim, .. } = scenario(&[]).start().unwrap();
    let events = play(&mut sim, 20.0);
    let died = events.iter().find(|event| event.kind == EventKind::Died);
    assert_eq!(victims(&events), [died.unwrap().actor; 10]);
    let swings = events
        .iter()
        .filter(|event| matches!(event.kind, EventKind::Montage { .. }));
    assert_eq!(swings.count(), 10, "none misses");
}

#[test]
fn the_swing_sweeps_from_right_to_ahead_and_leaves_the_actor_where_it_is() {
    let (mut sim, knight) = idle_knight(&[]);
    let [ahead, right, _left, _too_far] =
        [(0.0, -1.9), (2.0, 0.0), (-1.5, 0.5), (1.9, -1.9)].map(|(x, z)| {
            sim.spawn(Spawn::new("Dummy", HOME + vec3(x, 0.0, z)))
                .unwrap()
        });
    sim.activate(knight, "Swing").unwrap();
    assert_eq!(victims(&play(&mut sim, 0.6)), [right, ahead]);
    assert!(position(&sim, knight).distance(HOME) < 0.01);
    assert_eq!(sim.actor(knight).unwrap().pose().yaw, 0.0);
}

#[test]
fn an_actor_may_walk_during_a_clip_that_plays_in_place_unless_it_has_a_root_key() {
    let held = (
        r#"name: "Swing"),
            windows"#,
        r#"name: "Swing"), root: [(time: 0)], windows"#,
    );
    for (edits, walks) in [(&[][..], true), (&[held], false)] {
        let (mut sim, knight) = idle_knight(edits);
        sim.activate(knight, "Swing").unwrap();
        sim.order_move(knight, Move::to(HOME + Vec3::NEG_Z * 5.0))
            .unwrap();
        play(&mut sim, 0.8);
        assert_eq!(position(&sim, knight).distance(HOME) > 1.0, walks);
    }
}

#[test]
fn the_lunge_goes_two_metres_ahead_unless_root_keys_are_typed() {
    let typed = (
        r#"name: "Lunge"),
            warps"#,
        r#"name: "Lunge"), root: [(time: 0.5, position: (0, 0, -3))], warps"#,
    );
    for (edits, distance) in [(&[][..], 2.0), (&[typed], 3.0)] {
        let (mut sim, knight) = idle_knight(edits);
        sim.activate(knight, "Lunge").unwrap();
        play(&mut sim, 1.2);
        assert!(position(&sim, knight).distance(HOME + Vec3::NEG_Z * distance) < 0.01);
    }
}

#[test]
fn a_typed_montage_lasts_until_its_last_root_key() {
    let clip = r#"clip: (rig: "Knight", name: "Swing"),
            windows: [(start: 0.25, end: 0.6, payload: Weapon(grip: Bone("Sword")))],"#;
    let (mut sim, knight) = idle_knight(&[(clip, "root: [(time: 1.5, position: (0, 0, -3))]")]);
    sim.activate(knight, "Swing").unwrap();
    play(&mut sim, 1.7);
    assert!(position(&sim, knight).distance(HOME + Vec3::NEG_Z * 3.0) < 0.01);
}

#[test]
fn a_warp_with_no_aim_faces_its_victim() {
    let Run { mut sim, .. } = scenario(&[]).start().unwrap();
    let (knight, dummy) = loop {
        let events = play(&mut sim, 0.1);
        assert!(sim.world().time() < 20.0);
        if let Some(&dummy) = victims(&events).first() {
            let hit = events
                .iter()
                .find(|event| matches!(event.kind, EventKind::Hit { .. }));
            break (hit.unwrap().actor, dummy);
        }
    };
    play(&mut sim, 0.2);
    let wanted = look_at_yaw(position(&sim, knight), position(&sim, dummy)).unwrap();
    assert!((sim.actor(knight).unwrap().pose().yaw - wanted).abs() < 0.01);
}
