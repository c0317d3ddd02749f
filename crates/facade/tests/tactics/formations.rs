//! Squads on the march, and companions.

use skirmish::blackboard::Value;
use skirmish::glam::{Vec2, Vec3, Vec3Swizzles};
use skirmish::motion_warp::Pose;
use skirmish::{ActorId, Move};

use crate::scene::{Scene, block, floor};
use crate::stage::DT;

const FILE: &str = r#"(
    archetypes: {
        "Soldier": (tree: "March"),
        "Runner": (extends: "Soldier", speed: 6, radius: 0.3),
        "Hero": (),
        "Player": (body: External),
        "Dog": (tree: "Heel", speed: 4.5),
    },
    squads: {"Patrol": (members: ["Soldier"])},
    schemas: {"Keys": (keys: [(name: "Goal", kind: Vector), (name: "Leader", kind: Object)])},
    trees: {
        "March": (schema: "Keys", top: Sequence(children: [MoveInFormation(goal: "Goal"), Idle(name: "Done")])),
        "Heel": (schema: "Keys", top: Sequence(children: [Accompany(leader: "Leader")])),
    },
)"#;

fn march(scene: &mut Scene, archetype: &str, z: f32, goal: f32) -> [ActorId; 6] {
    [0.0, 1.0, -1.0, 2.0, -2.0, 3.0].map(|x: f32| {
        let id = scene.spawn(archetype, x, z + x.abs());
        scene.set_point(id, "Goal", 0.0, goal);
        id
    })
}

/// How far the worst place of a wedge behind the first member is from the nearest follower.
fn wedge_error(scene: &Scene, members: &[ActorId]) -> f32 {
    let offset = |id: &ActorId| (scene.place_of(*id) - scene.place_of(members[0])).xz();
    let places = [1.0, -1.0, 2.0, -2.0, 3.0].map(|it: f32| Vec2::new(it, it.abs()) * 2_f32.sqrt());
    let errors = places[..members.len() - 1].iter().map(|place| {
        let distances = members[1..].iter().map(|id| offset(id).distance(*place));
        distances.fold(f32::MAX, f32::min)
    });
    errors.fold(0.0, f32::max)
}

#[test]
fn a_wedge_of_six_passes_a_narrow_door_and_forms_again_on_the_march() {
    for (archetype, degrees) in [("Soldier", 0.0), ("Soldier", 33.0), ("Runner", 118.0)] {
        let level = (floor(32.0).and(block([-32.0, 3.8], [-0.6, 4.2], 3.0))).and(block(
            [0.6, 3.8],
            [32.0, 4.2],
            3.0,
        ));
        let mut scene = Scene::new(FILE, level, degrees);
        let members = march(&mut scene, archetype, 18.0, -29.0);
        let (mut before, mut after) = (f32::MAX, 0.0_f32);
        let events = scene.watch(24.0, |scene| {
            let (z, error) = (scene.place_of(members[0]).z, wedge_error(scene, &members));
            before = if z > 5.0 { before.min(error) } else { before };
            after = if z < -24.0 { after.max(error) } else { after };
        });
        let case = format!("{archetype} at {degrees}°: {before} m, then {after} m");
        assert!(before < 0.1 && after < 0.5, "{case}");
        assert!(
            scene.place_of(members[0]).z < -28.0 && wedge_error(&scene, &members) < 0.3,
            "{case}"
        );
        assert!(
            members
                .iter()
                .all(|id| crate::stage::branches(&events, *id) == ["Done"])
        );
    }
}

#[test]
fn the_leader_waits_for_a_straggler_and_is_replaced_when_it_is_gone() {
    let mut scene = Scene::new(FILE, floor(24.0), 70.0);
    let members = march(&mut scene, "Soldier", 0.0, -20.0);
    scene.put(members[5], 0.0, 22.0);
    scene.play(3.0);
    assert!(scene.place_of(members[0]).z > -1.0);
    scene.play(5.0);
    assert!(scene.place_of(members[0]).z < -3.0);
    scene.sim.despawn(members[0]);
    scene.play(12.0);
    assert!(scene.place_of(members[1]).distance(Vec3::Z * -20.0) < 1.0);
    assert!(wedge_error(&scene, &members[1..]) < 1.0);
}

/// A corridor too narrow to pass in, from z = -6 to 6, with a companion in it ahead of its leader.
fn corridor(leader: &str, degrees: f32) -> (Scene, ActorId, ActorId) {
    let level = (floor(14.0).and(block([-14.0, -6.0], [-0.7, 6.0], 3.0))).and(block(
        [0.7, -6.0],
        [14.0, 6.0],
        3.0,
    ));
    let mut scene = Scene::new(FILE, level, degrees);
    let (leader, dog) = (scene.spawn(leader, 0.0, 5.0), scene.spawn("Dog", 0.0, 3.0));
    scene
        .sim
        .set_key(dog, "Leader", Value::Object(leader))
        .unwrap();
    (scene, leader, dog)
}

#[test]
fn a_companion_in_a_corridor_never_blocks_its_leader_either_way() {
    for (degrees, pause) in [(0.0, 1.5), (41.0, 1.5), (10.0, 0.0)] {
        let walk = |has_dog: bool| {
            let (mut scene, hero, dog) = corridor("Hero", degrees);
            if !has_dog {
                scene.sim.despawn(dog);
            }
            // The last two turn back inside the corridor, with the companion behind.
            let times = [-10.0, 3.0, -4.0, 10.0].map(|z| {
                scene
                    .sim
                    .order_move(hero, Move::to(scene.at(0.0, z)))
                    .unwrap();
                let is_there = |_: &u32| {
                    scene.play(DT);
                    scene.sim.actor(hero).unwrap().current_move().is_none()
                };
                let ticks = (0..600).find(is_there).unwrap();
                scene.play(pause);
                ticks as f32 * DT
            });
            scene.play(3.0);
            assert!(!has_dog || scene.place_of(dog).distance(scene.place_of(hero)) < 3.0);
            times
        };
        for (with, alone) in walk(true).into_iter().zip(walk(false)) {
            assert!(
                with <= alone + 0.5,
                "{degrees}°: {with} s against {alone} s"
            );
        }
    }
}

#[test]
fn a_companion_keeps_ahead_of_a_player_and_then_out_of_its_line_of_fire() {
    let (mut scene, player, dog) = corridor("Player", 0.0);
    let mut z = 5.0_f32;
    scene.watch(8.0, |scene| {
        let velocity = Vec3::NEG_Z * if z > -11.0 { 3.0 } else { 0.0 };
        z += velocity.z * DT;
        let pose = Pose::new(Vec3::Z * z, 0.0);
        scene.sim.set_pose(player, pose, velocity).unwrap();
        assert!(scene.place_of(dog).distance(pose.position) > 0.85, "at {z}");
    });
    let offset = scene.place_of(dog) - scene.place_of(player);
    assert!(
        offset.length() < 3.0 && (offset.z > 0.0 || offset.x.abs() > 0.8),
        "{offset}"
    );
}
