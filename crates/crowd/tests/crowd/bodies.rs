use glam::Vec3;
use skirmish_crowd::{Control, Drive, EventKind, OpenGround, Status};

use crate::scene::{DT, Scene, at};
use crate::yard::Yard;

const ROOM: Yard = Yard(&["........", "........", "........", "........"]);

#[test]
fn a_driven_agent_slides_along_a_wall_and_then_goes_on_with_its_request() {
    let mut scene = Scene::on(ROOM);
    let walker = scene.walker(at(1.0, 3.0), at(1.0, 0.5));
    for _ in 0..10 {
        scene
            .crowd
            .drive(walker, Drive::OnSurface(at(0.4, 0.4)))
            .unwrap();
        scene.step();
    }
    assert!(scene.position(walker).distance(at(5.0, 4.0)) < 0.03);
    assert_eq!(scene.status(walker), Status::Driven);
    scene.run(3.0);
    scene.assert_all_arrived();
}

#[test]
fn a_lunge_of_any_length_stops_at_a_body_and_does_not_shove_it() {
    for length in [0.1, 1.0, 30.0] {
        let mut scene = Scene::on(OpenGround);
        let (attacker, victim) = (scene.idler(Vec3::ZERO), scene.idler(at(3.0, 0.0)));
        scene.crowd.hold(victim).unwrap();
        for _ in 0..30 {
            scene
                .crowd
                .drive(attacker, Drive::OnSurface(at(length, 0.0)))
                .unwrap();
            scene.step();
        }
        assert!(
            scene.position(attacker).distance(at(2.0, 0.0)) < 0.01,
            "{length}: {}",
            scene.position(attacker)
        );
        assert_eq!(scene.position(victim), at(3.0, 0.0));
    }
}

#[test]
fn two_lunges_at_each_other_do_not_overlap() {
    for length in [0.2, 0.7, 1.5, 4.0] {
        let mut scene = Scene::on(OpenGround);
        let (left, right) = (scene.idler(Vec3::ZERO), scene.idler(at(3.3, 0.0)));
        for _ in 0..20 {
            scene
                .crowd
                .drive(left, Drive::OnSurface(at(length, 0.0)))
                .unwrap();
            scene
                .crowd
                .drive(right, Drive::OnSurface(at(-length, 0.0)))
                .unwrap();
            scene.step();
            assert!(
                scene.position(left).x + 0.96 < scene.position(right).x,
                "{length}"
            );
        }
    }
}

#[test]
fn c7_a_body_knocked_off_the_surface_walks_back_and_plans_again() {
    let mut scene = Scene::on(ROOM);
    let walker = scene.walker(at(1.0, 3.0), at(7.0, 1.0));
    scene.step();
    scene
        .crowd
        .drive(walker, Drive::Free(Vec3::new(0.0, -1.0, 4.0)))
        .unwrap();
    scene.run(0.2);
    assert_eq!(scene.status(walker), Status::OffSurface);
    scene.run(5.0);
    assert_eq!(
        scene.events_of(walker),
        [EventKind::Replanned, EventKind::Arrived]
    );
    assert_eq!(scene.position(walker).y, 0.0);
}

#[test]
fn an_agent_that_holds_its_ground_is_not_moved_until_released() {
    let mut scene = Scene::on(Yard(&["............"]));
    let guard = scene.idler(at(5.0, 0.5));
    scene.crowd.hold(guard).unwrap();
    let walker = scene.walker(at(1.0, 0.5), at(8.0, 0.5));
    scene.run(6.0);
    assert_eq!(
        (scene.position(guard), scene.status(guard)),
        (at(5.0, 0.5), Status::Holding)
    );
    assert_eq!(scene.status(walker), Status::Blocked);
    scene.crowd.release(guard).unwrap();
    scene.run(6.0);
    scene.assert_all_arrived();
}

#[test]
fn c1_agents_make_way_for_a_body_that_the_game_moves() {
    let mut scene = Scene::on(OpenGround);
    let player = scene.statue(Vec3::ZERO);
    for place in 0..4 {
        scene.idler(at(3.0 + 1.5 * place as f32, 0.1));
    }
    for tick in 0..120 {
        let position = at(3.0 * DT * tick as f32, 0.0);
        scene
            .crowd
            .set_pose(player, position, at(3.0, 0.0))
            .unwrap();
        scene.step();
        assert_eq!(scene.position(player), position);
    }
    assert!(scene.deepest_overlap < 0.04);
}

#[test]
fn a_steered_body_moves_only_when_the_game_applies_its_wanted_velocity() {
    let mut scene = Scene::on(ROOM);
    scene.settings.control = Control::Steered;
    let ids = [
        scene.walker(at(1.0, 2.0), at(7.0, 2.0)),
        scene.walker(at(7.0, 2.0), at(1.0, 2.0)),
    ];
    scene.step();
    assert_eq!(scene.position(ids[0]), at(1.0, 2.0));
    for _ in 0..120 {
        for id in ids {
            let wanted = scene.crowd.agent(id).unwrap().wanted_velocity();
            scene
                .crowd
                .set_pose(id, scene.position(id) + wanted * DT, wanted)
                .unwrap();
        }
        scene.step();
    }
    scene.assert_all_arrived();
    scene
        .crowd
        .drive(ids[0], Drive::OnSurface(at(0.0, 0.2)))
        .unwrap();
    scene.step();
    assert!(
        scene
            .crowd
            .agent(ids[0])
            .unwrap()
            .wanted_velocity()
            .abs_diff_eq(at(0.0, 6.0), 0.01)
    );
}

#[test]
fn a_teleported_agent_is_found_at_once_and_keeps_its_request() {
    let mut scene = Scene::on(OpenGround);
    let walker = scene.walker(Vec3::ZERO, at(100.0, 0.0));
    scene.run(1.0);
    scene.crowd.teleport(walker, at(100.0, 5.0)).unwrap();
    let mut found = Vec::new();
    scene.crowd.within_radius(at(100.0, 5.0), 0.1, &mut found);
    assert_eq!(found, [walker]);
    scene.run(3.0);
    scene.assert_all_arrived();
}
