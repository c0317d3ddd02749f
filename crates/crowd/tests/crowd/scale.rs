//! The same behaviour at any size, speed, rate and number.

use glam::Vec3;
use skirmish_crowd::{AgentSettings, EventKind, OpenGround, Status};

use crate::scene::{DT, METHODS, Scene, at};

#[test]
fn c9_runners_pass_a_rank_of_walkers_who_are_nearer_the_goal() {
    for method in METHODS {
        let mut scene = Scene::on(OpenGround);
        let mut rank = |x: f32, speed| {
            scene.settings = AgentSettings::new(0.4, 1.8, speed);
            scene.settings.avoidance = method;
            [-1.5, -0.5, 0.5, 1.5].map(|z| scene.walker(at(x, z), at(60.0, 0.0)))
        };
        let (_, runners) = (rank(8.0, 1.2), rank(0.0, 6.0));
        scene.run(13.0);
        for runner in runners {
            assert!(scene.position(runner).x > 57.0, "{method:?}");
        }
        assert!(scene.deepest_overlap < 0.04);
    }
}

#[test]
fn c11_an_idle_agent_steps_aside_and_returns_unannounced() {
    let mut scene = Scene::on(OpenGround);
    let idler = scene.idler(Vec3::ZERO);
    for z in [0.0, 0.3, -0.3] {
        scene.walker(at(-5.0 - 8.0 * z * z, 3.0 * z), at(9.0, -6.0 * z));
    }
    assert!(scene.swerve_of(idler, 9.0) > 0.3);
    assert!(scene.position(idler).length() < 0.55);
    let view = scene.crowd.agent(idler).unwrap();
    assert_eq!((view.status(), view.request()), (Status::Idle, None));
    assert_eq!(scene.events_of(idler), []);
}

#[test]
fn c11_the_player_does_not_push_an_agent_that_holds_its_ground() {
    let mut scene = Scene::on(OpenGround);
    let (guard, player) = (scene.idler(Vec3::ZERO), scene.statue(at(-2.0, 0.0)));
    scene.crowd.hold(guard).unwrap();
    for tick in 0..60 {
        let position = at(-2.0 + 2.0 * DT * tick as f32, 0.1);
        scene
            .crowd
            .set_pose(player, position, at(2.0, 0.0))
            .unwrap();
        scene.step();
    }
    assert_eq!(scene.position(guard), Vec3::ZERO);
}

#[test]
fn c12_opposed_agents_pass_at_any_size_speed_and_rate() {
    for (radius, speed) in [
        (0.1, 1.0),
        (0.1, 20.0),
        (0.5, 20.0),
        (3.6, 3.5),
        (10.0, 3.5),
        (10.0, 20.0),
    ] {
        for rate in [5.0, 30.0, 240.0] {
            let mut scene = Scene::on(OpenGround);
            (scene.settings, scene.dt) = (AgentSettings::new(radius, 2.0, speed), 1.0 / rate);
            let end = at(4.0 * radius + 3.0 * speed, 0.0);
            let ids = [scene.walker(-end, end), scene.walker(end, -end)];
            let swerve = scene.swerve_of(ids[0], 1.3 * (2.0 * end.x / speed + speed / 8.0) + 1.0);
            let case = format!("{radius} m, {speed} m/s, {rate} Hz");
            assert!(
                swerve > radius / 2.0,
                "{case}: they went through each other"
            );
            assert_eq!(
                ids.map(|id| scene.status(id)),
                [Status::Arrived; 2],
                "{case}"
            );
            assert!(scene.deepest_overlap < 0.04, "{case}");
        }
    }
}

#[test]
fn c12_a_giant_is_the_nearest_neighbor_by_its_surface() {
    let mut scene = Scene::on(OpenGround);
    let walker = scene.walker(Vec3::ZERO, at(0.0, 50.0));
    for place in 0..12 {
        scene.idler(at(
            -2.0 - 1.1 * (place / 4) as f32,
            1.1 * (place % 4) as f32,
        ));
    }
    let giant = scene
        .crowd
        .add(at(11.0, 0.0), AgentSettings::obstacle(10.0, 30.0));
    scene.step();
    assert_eq!(
        scene.crowd.explain(walker, DT).unwrap().neighbors[0],
        giant.unwrap()
    );
}

#[cfg(feature = "serde")]
#[test]
fn a_crowd_saved_while_two_change_places_goes_on_bit_for_bit() {
    let dead_end = crate::yard::Yard(&["....#######", "...........", "....#######"]);
    let mut scene = Scene::on(dead_end);
    scene.settings.radius = 0.6;
    let idler = scene.idler(at(7.0, 1.5));
    scene.walker(at(1.0, 1.5), at(10.5, 1.5));
    let mut copy = scene.crowd.clone();
    for _ in 0..450 {
        scene.step();
        copy.step(&scene.surface, DT);
        copy = postcard::from_bytes(&postcard::to_stdvec(&copy).unwrap()).unwrap();
        assert_eq!(
            crate::properties::bits(&copy),
            crate::properties::bits(&scene.crowd)
        );
    }
    scene.assert_all_arrived();
    assert!(scene.position(idler).distance(at(7.0, 1.5)) < 0.55);
}

#[test]
fn c15_a_thousand_put_on_one_spot_are_apart_after_one_step() {
    for scatter in [0.0, 0.4] {
        let mut scene = Scene::on(OpenGround);
        for place in 0..1000 {
            let offset = at(
                (place % 7) as f32 / 3.0 - 1.0,
                (place % 5) as f32 / 2.0 - 1.0,
            );
            scene.walker(offset * scatter, at(100.0, 0.0));
        }
        scene.step();
        assert!(scene.deepest_overlap < 0.04, "{}", scene.deepest_overlap);
        // Side by side, they fill a circle of about 19 m.
        assert!(
            scene
                .crowd
                .agents()
                .all(|agent| agent.position().length() < 22.0)
        );
        assert!(
            scene
                .events
                .iter()
                .all(|event| event.1 != EventKind::Replanned)
        );
    }
}
