//! A companion in the open and in corridors.

use skirmish_squad::glam::{Vec3, ivec2, vec3};
use skirmish_squad::*;

use crate::level::Level;
use crate::member;

/// Walks a leader along a route at 2 m/s, through anything. Returns how near it came to its
/// companion, who walks at 3, and where that ended.
fn escort(level: &Level, mut route: Vec<Vec3>, mut companion: Vec3) -> (f32, Vec3) {
    let mut leader = Member::new(0, route[0], route[1] - route[0]).unwrap();
    let mut nearest = f32::MAX;
    for _ in 0..600 {
        route.retain(|point| point.distance(leader.position()) > 0.01);
        let goal = Companion::default()
            .goal(companion, &leader, &route, level)
            .unwrap();
        companion = level.walk(companion, goal, 0.15);
        leader = route
            .first()
            .map_or(leader, |&point| level.step(leader, point, 0.1));
        nearest = nearest.min(companion.distance(leader.position()));
    }
    (nearest, companion)
}

#[test]
fn in_a_bent_corridor_it_backs_out_ahead_of_its_leader_and_then_falls_in_behind() {
    for (degrees, ahead) in [(0.0, 1.2), (37.0, 3.0), (200.0, 8.0), (301.0, -2.0)] {
        let level = Level::new(ivec2(30, 21), degrees, |tile| {
            tile.x >= 10 || (tile.x == 0 && tile.y >= 5) || tile.y == 5
        });
        let route = [(0.5, 16.0), (0.5, 5.5), (22.0, 5.5)].map(|(x, z)| level.world(x, z));
        let (nearest, end) = escort(&level, route.to_vec(), level.world(0.5, 16.0 - ahead));
        assert!(nearest >= 0.8, "{degrees}°: {nearest}");
        assert!(
            end.distance(route[2]) < 3.0 && level.local(end).x < 22.0,
            "{degrees}°: {end}"
        );
    }
}

#[test]
fn it_leaves_the_line_of_fire_and_otherwise_stands_still() {
    let goal = |position| {
        Companion::default()
            .goal(position, &member(0, 0.0, 0.0), &[], &OpenGround)
            .unwrap()
    };
    let beside = vec3(1.5, 0.0, -1.0);
    assert_eq!(goal(beside), beside);
    let mut position = vec3(0.0, 0.0, -2.0);
    for _ in 0..10 {
        position = position.move_towards(goal(position), 0.15);
    }
    assert!(
        position.x.abs() >= 1.0 && goal(position) == position,
        "{position}"
    );
    assert_eq!(goal(vec3(-9.0, 0.0, 20.0)), vec3(-1.2, 0.0, 1.5));
}
