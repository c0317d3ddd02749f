use glam::Vec3;
use skirmish_crowd::{Crowd, CrowdSettings, EventKind, MoveRequest, OpenGround, Routing, Status};

use crate::scene::{DT, Scene, at};
use crate::yard::Yard;

const SPLIT: Yard = Yard(&["....#....", "....#....", "....#...."]);
const BEND: Yard = Yard(&[
    "....#....",
    "....#....",
    "....#....",
    "....#....",
    ".........",
]);

#[test]
fn an_agent_speeds_up_and_slows_down_within_its_limits_and_arrives_once() {
    let mut scene = Scene::on(OpenGround);
    let walker = scene.walker(Vec3::ZERO, at(30.0, 0.0));
    let mut fastest = 0.0_f32;
    for _ in 0..330 {
        let before = scene.speed(walker);
        scene.step();
        assert!((scene.speed(walker) - before).abs() <= 8.01 * DT);
        fastest = fastest.max(scene.speed(walker));
    }
    assert!((fastest - 3.5).abs() < 0.01);
    assert!(scene.position(walker).distance(at(30.0, 0.0)) <= 0.1);
    assert_eq!(
        (scene.events_of(walker), scene.speed(walker)),
        (vec![EventKind::Arrived], 0.0)
    );
}

#[test]
fn an_agent_stops_just_inside_its_acceptance_radius() {
    let mut scene = Scene::on(OpenGround);
    let walker = scene.walker(Vec3::ZERO, MoveRequest::to(at(10.0, 0.0)).within(4.0));
    scene.run(4.0);
    assert!(
        (6.0..6.15).contains(&scene.position(walker).x),
        "{}",
        scene.position(walker)
    );
}

#[test]
fn a_goal_behind_a_wall_is_not_reached_by_being_near_it() {
    let mut scene = Scene::on(BEND);
    let walker = scene.walker(at(3.5, 0.5), MoveRequest::to(at(5.5, 0.5)).within(2.5));
    scene.run(5.0);
    assert!(scene.position(walker).x >= 5.0);
    scene.assert_all_arrived();
}

#[test]
fn each_kind_of_routing_meets_an_unreachable_goal_in_its_own_way() {
    for (routing, x, status, event) in [
        (
            Routing::AllowPartial,
            3.5,
            Status::PartialRouteEnded,
            EventKind::PartialRouteEnded,
        ),
        (Routing::Complete, 0.5, Status::NoRoute, EventKind::NoRoute),
        (Routing::Straight, 4.0, Status::Blocked, EventKind::Blocked),
    ] {
        let mut scene = Scene::on(SPLIT);
        let walker = scene.walker(at(0.5, 1.5), MoveRequest::to(at(8.5, 1.5)).routing(routing));
        scene.run(8.0);
        assert_eq!(
            (scene.status(walker), scene.events_of(walker)),
            (status, vec![event])
        );
        assert!((scene.position(walker).x - x).abs() < 0.11, "{routing:?}");
    }
}

#[test]
fn c7_a_goal_off_the_surface_is_projected_onto_it() {
    let mut scene = Scene::on(BEND);
    let walker = scene.walker(at(0.5, 0.5), at(14.0, 2.5));
    scene.run(8.0);
    scene.assert_all_arrived();
    assert!(scene.position(walker).distance(at(9.0, 2.5)) < 0.11);
}

#[test]
fn c8_a_moving_goal_is_followed_round_a_wall_and_caught() {
    let mut scene = Scene::on(BEND);
    let mut goal = at(3.0, 2.5);
    let walker = scene.walker(at(0.5, 0.5), MoveRequest::to(goal).within(0.5));
    for turn in [at(3.0, 4.5), at(6.0, 4.5), at(6.0, 0.5)] {
        while goal != turn {
            goal = goal.move_towards(turn, 3.0 * DT);
            scene.crowd.update_goal(walker, goal).unwrap();
            scene.step();
        }
    }
    scene.run(2.0);
    assert!(scene.position(walker).distance(goal) <= 0.6);
    let searches = scene
        .events_of(walker)
        .iter()
        .filter(|&&kind| kind == EventKind::Replanned)
        .count();
    assert!(searches <= 2, "{searches}");
}

#[test]
fn c8_a_slower_goal_is_caught_while_it_runs() {
    let mut scene = Scene::on(OpenGround);
    let walker = scene.walker(Vec3::ZERO, MoveRequest::to(at(3.0, 0.0)).within(1.0));
    for tick in 0..200 {
        scene
            .crowd
            .update_goal(walker, at(3.0 + 3.0 * DT * tick as f32, 0.0))
            .unwrap();
        scene.step();
    }
    assert!(scene.events_of(walker).contains(&EventKind::Arrived));
}

#[test]
fn c8_routes_are_served_within_the_budget_longest_wait_first() {
    let mut settings = CrowdSettings::default();
    (settings.route_budget, settings.route_budget_per_agent) = (100, 0.0);
    let mut scene = Scene {
        crowd: Crowd::new(settings).unwrap(),
        ..Scene::on(OpenGround)
    };
    let ids: Vec<_> = (0..40)
        .map(|row| scene.walker(at(0.0, 2.0 * row as f32), at(20.0, 2.0 * row as f32)))
        .collect();
    scene.step();
    let served = ids
        .iter()
        .take_while(|&&id| scene.status(id) == Status::Moving)
        .count();
    assert!((2..10).contains(&served), "{served}");
    assert!(
        ids[served..]
            .iter()
            .all(|&id| scene.status(id) == Status::WaitingForRoute)
    );
    for _ in 0..20 {
        scene.crowd.move_to(ids[0], at(50.0, 0.0)).unwrap();
        scene.step();
    }
    assert!(
        ids[1..]
            .iter()
            .all(|&id| scene.status(id) == Status::Moving)
    );
}

#[test]
fn stopping_and_a_new_top_speed_take_effect() {
    let mut scene = Scene::on(OpenGround);
    let walker = scene.walker(Vec3::ZERO, at(50.0, 0.0));
    scene.run(1.0);
    scene.crowd.set_max_speed(walker, 1.0).unwrap();
    scene.run(1.0);
    assert!((scene.speed(walker) - 1.0).abs() < 0.01);
    assert_eq!(
        scene
            .crowd
            .agent(walker)
            .unwrap()
            .route()
            .last()
            .unwrap()
            .position,
        at(50.0, 0.0)
    );
    scene.crowd.stop(walker).unwrap();
    scene.run(0.5);
    assert_eq!(
        (
            scene.status(walker),
            scene.speed(walker),
            scene.events.len()
        ),
        (Status::Idle, 0.0, 0)
    );
}

#[test]
fn an_agent_that_was_jostled_from_its_goal_walks_back_without_a_second_report() {
    let mut scene = Scene::on(OpenGround);
    let walker = scene.walker(Vec3::ZERO, at(1.0, 0.0));
    scene.run(2.0);
    scene
        .crowd
        .set_pose(walker, at(3.0, 0.0), Vec3::ZERO)
        .unwrap();
    scene.run(2.0);
    assert!(scene.position(walker).distance(at(1.0, 0.0)) <= 0.1);
    assert_eq!(scene.events_of(walker), [EventKind::Arrived]);
}
