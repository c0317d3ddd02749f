//! Choosing cover, hiding in it, peeking from it and being flanked.

use skirmish::blackboard::Value;
use skirmish::glam::{Vec3, vec3};
use skirmish::navmesh::{Level, Shape};
use skirmish::smart_objects::{CoverHeight, Peek};
use skirmish::{ActorId, Channels, Fixture, Ground, Sim};

use crate::scene::{Scene, block, floor};
use crate::stage::branches;

fn file(tests: &str) -> String {
    format!(
        r#"(
        archetypes: {{
            "Soldier": (team: 0, tree: "Soldier", omniscient: true, senses: (sight: (radius: 40, half_angle_degrees: 180))),
            "Enemy": (team: 1),
        }},
        schemas: {{"Keys": (keys: [(name: "Foe", kind: Object), (name: "Spot", kind: Vector), (name: "Fire", kind: Bool)])}},
        trees: {{"Soldier": (schema: "Keys", top: Selector(
            services: [SelectTarget(into: "Foe"), HoldCover(at: "Spot")],
            children: [
                Selector(when: [InCover(aborts: Both), IsFlanked(inverse: true, aborts: Self)], children: [
                    Idle(name: "Peek", when: [Blackboard(key: "Fire", aborts: Both)], services: [Peek(target: "Foe")]),
                    Idle(name: "Hide"),
                ]),
                Sequence(name: "Run", when: [Blackboard(key: "Foe")], children: [
                    RunEQSQuery(query: "Cover", into: "Spot"),
                    MoveTo(goal: "Spot", observe: true),
                    Wait(seconds: 0.5),
                ]),
                Wait(seconds: 0.1),
            ],
        ))}},
        queries: {{"Cover": (options: [(generator: CoverSpots, tests: [Hidden(purpose: Filter), {tests}])])}},
    )"#
    )
}

const NEAREST: &str = r#"CanFireAt(target: "Foe", purpose: Filter), Distance(factor: -1)"#;

/// A wall of this height from x = -3 to 3, with an enemy far off in front.
fn wall(height: f32, degrees: f32) -> (Scene, ActorId, ActorId) {
    let level = floor(16.0).and(block([-3.0, -0.3], [3.0, 0.3], height));
    let mut scene = Scene::new(&file(NEAREST), level, degrees);
    let ids = (
        scene.spawn("Soldier", 6.0, 3.0),
        scene.spawn("Enemy", 3.0, -14.0),
    );
    (scene, ids.0, ids.1)
}

fn sees(scene: &Scene, one: ActorId, other: ActorId) -> bool {
    scene.sim.world().perception().sees(one, other)
}

#[test]
fn a_soldier_crouches_or_stands_as_the_wall_needs_and_peeks_and_ducks() {
    for (height, peek, degrees) in [(1.1, Peek::Over, 0.0), (2.5, Peek::Right, 52.0)] {
        let (mut scene, soldier, enemy) = wall(height, degrees);
        scene.play(3.0);
        for is_firing in [false, true, false] {
            let fire = Value::Bool(is_firing);
            scene.sim.set_key(soldier, "Fire", fire).unwrap();
            scene.play(0.7);
            let actor = scene.sim.actor(soldier).unwrap();
            let held = actor.cover().unwrap();
            assert!(held.is_in && actor.position().distance(held.posture().0) < 0.1);
            assert_eq!(held.peek, is_firing.then_some(peek));
            assert_eq!(actor.is_crouched(), peek == Peek::Over && !is_firing);
            assert_eq!(sees(&scene, soldier, enemy), is_firing, "{height}");
        }
    }
}

#[test]
fn a_soldier_that_is_flanked_goes_to_the_other_side() {
    let (mut scene, soldier, enemy) = wall(1.1, 15.0);
    assert_eq!(branches(&scene.play(3.0), soldier), ["Run", "Hide"]);
    assert!(scene.place_of(soldier).z > 0.0);
    scene.put(enemy, -2.0, 12.0);
    assert_eq!(branches(&scene.play(4.0), soldier), ["Run", "Hide"]);
    assert!(scene.place_of(soldier).z < 0.0);
}

#[test]
fn those_who_pick_the_same_cover_end_apart() {
    let (mut scene, first, _) = wall(1.1, 0.0);
    let all = [
        first,
        scene.spawn("Soldier", 7.0, 3.0),
        scene.spawn("Soldier", 8.0, 3.0),
    ];
    scene.play(6.0);
    for (index, one) in all.into_iter().enumerate() {
        assert!(scene.sim.actor(one).unwrap().cover().unwrap().is_in);
        let distance = |other: &ActorId| scene.place_of(one).distance(scene.place_of(*other));
        assert!(all[..index].iter().all(|other| distance(other) > 1.5));
    }
}

#[test]
fn the_least_exposed_route_wins_over_the_shortest() {
    // The near crate lies across open ground, and the far one in the shadow of a long wall.
    let level = (floor(20.0).and(block([-12.0, -2.3], [0.0, -2.0], 1.5)))
        .and(block([4.0, -2.3], [7.0, -2.0], 2.5))
        .and(block([-14.0, -2.3], [-12.0, -2.0], 2.5));
    let far = "Distance(purpose: Filter, filter: Minimum(5))";
    let pick = |test: &str| {
        let mut scene = Scene::new(&file(&format!("{far}, {test}")), level.clone(), 0.0);
        let soldier = scene.spawn("Soldier", 0.5, 0.0);
        scene.spawn("Enemy", 2.0, -18.0);
        scene.play(0.4);
        scene
            .sim
            .actor(soldier)
            .unwrap()
            .cover()
            .unwrap()
            .cover
            .pose
            .position
            .x
    };
    assert!(pick("RouteExposure(factor: 1)") * pick("RouteExposure(factor: -1)") < 0.0);
}

#[test]
fn cover_comes_and_goes_with_an_obstacle_and_so_does_its_claim() {
    let mut scene = Scene::new(&file(NEAREST), floor(20.0), 0.0);
    let (soldier, _) = (
        scene.spawn("Soldier", 12.0, 3.0),
        scene.spawn("Enemy", 16.0, -14.0),
    );
    let cover = |sim: &Sim| sim.actor(soldier).unwrap().cover_near(Vec3::ZERO, 1e6);
    assert_eq!(cover(&scene.sim), []);
    // It lies across the border of two squares.
    let shape = Shape::Box {
        centre: vec3(16.0, 0.5, 0.0),
        half_extents: vec3(2.0, 0.7, 0.4),
        yaw_degrees: 10.0,
    };
    let fixture = Fixture::Obstacle(shape, Channels::all());
    let crates = scene.sim.add_fixture(fixture).unwrap();
    scene.play(3.0);
    let found = cover(&scene.sim);
    assert!(found.len() >= 6 && found.iter().all(|it| it.height == CoverHeight::Low));
    assert!(scene.sim.actor(soldier).unwrap().is_crouched());
    let saved = scene.sim.save_exact().unwrap();

    scene.sim.remove_fixture(crates);
    scene.play(1.0);
    let actor = scene.sim.actor(soldier).unwrap();
    assert!(actor.cover().is_none() && !actor.is_crouched() && cover(&scene.sim).is_empty());
    scene.sim.restore(&saved).unwrap();
    assert_eq!(cover(&scene.sim), found);
}

#[test]
fn cover_comes_and_goes_with_a_chunk() {
    let mut scene = Scene::new(&file(NEAREST), floor(8.0), 0.0);
    let soldier = scene.spawn("Soldier", 0.0, 0.0);
    let level = Level::floor([100.0, 0.0].into(), [110.0, 10.0].into(), 0.0);
    let level = level.and(block([103.0, 4.0], [107.0, 5.0], 2.5));
    let chunk = Ground::bake(scene.sim.definitions(), level).unwrap();
    let count = |scene: &mut Scene| {
        scene.play(0.1);
        let actor = scene.sim.actor(soldier).unwrap();
        actor.cover_near(vec3(105.0, 0.0, 5.0), 10.0).len()
    };
    assert_eq!(count(&mut scene), 0);
    let id = scene.sim.load_chunk(&chunk).unwrap();
    assert!(count(&mut scene) >= 6);
    scene.sim.unload_chunk(id);
    assert_eq!(count(&mut scene), 0);
}
