//! Braking, overtaking and taking turns.

use skirmish::crowd::{EventKind, Status};
use skirmish::glam::{Vec2, Vec3, vec3};
use skirmish::navmesh::Level;

use crate::walk::{Walk, floor, wall};

fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

/// A corridor along z = 10, from x = 10 to `end`.
fn corridor(width: f32, end: f32) -> Level {
    floor()
        .and(Level::cuboid(
            at(10.0, 0.0),
            vec3(end, 3.0, 10.0 - width / 2.0),
        ))
        .and(Level::cuboid(
            at(10.0, 10.0 + width / 2.0),
            vec3(end, 3.0, 20.0),
        ))
}

#[test]
fn c9_a_higher_top_speed_makes_a_slalom_no_slower_and_little_longer() {
    let baffle = |place: u8| {
        let (x, z) = (4.0 + 4.0 * f32::from(place), 3.0 * f32::from(place % 2));
        Level::cuboid(at(x, z), vec3(x + 0.4, 3.0, z + 7.0))
    };
    let hall = Level::floor(Vec2::ZERO, Vec2::new(29.0, 10.0), 0.0);
    let level = (0..6).map(baffle).fold(hall, Level::and);
    let walks = [1.5, 3.5, 7.0, 20.0].map(|speed| {
        let mut walk = Walk::on(&level);
        walk.settings.max_speed = speed;
        let id = walk.send(at(1.5, 1.5), at(27.5, 8.0));
        let track = walk.run(id, 40.0);
        let length: f32 = track.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        (
            length,
            track
                .iter()
                .position(|point| point.distance(at(27.5, 8.0)) < 0.5)
                .unwrap(),
        )
    });
    assert!(
        walks.iter().all(|walk| walk.0 < 1.15 * walks[0].0),
        "{walks:?}"
    );
    assert!(
        walks.is_sorted_by(|slower, faster| faster.1 <= slower.1),
        "{walks:?}"
    );
}

#[test]
fn c9_a_runner_passes_in_a_wide_corridor_and_follows_in_a_narrow_one() {
    for (width, passes) in [(3.2, true), (1.4, false)] {
        let mut walk = Walk::on(&corridor(width, 30.0));
        walk.settings.max_speed = 1.0;
        let walker = walk.send(at(14.0, 10.0), at(29.0, 10.0));
        walk.settings.max_speed = 6.0;
        let runner = walk.send(at(10.0, 10.0), at(27.0, 10.0));
        walk.run(runner, 6.0);
        assert_eq!(walk.position(runner).x > walk.position(walker).x, passes);
        assert!(
            walk.position(walker).x < 20.1,
            "the walker was pushed along"
        );
    }
}

#[test]
fn c10_two_change_places_in_a_dead_end() {
    let level = corridor(1.4, 21.0).and(Level::cuboid(at(20.0, 0.0), vec3(21.0, 3.0, 20.0)));
    // The one inside is leaving, going to a place nearer the mouth, or staying half way in.
    for (start, goal) in [(19.0, 3.0), (19.0, 13.0), (15.0, 15.0)] {
        for rate in [5.0, 30.0, 240.0] {
            let mut walk = Walk::on(&level);
            walk.dt = 1.0 / rate;
            let inside = walk.send(at(start, 10.0), at(goal, 10.0));
            let entering = walk.send(at(8.5, 10.0), at(19.0, 10.0));
            walk.run(inside, 15.0);
            assert_eq!(
                walk.statuses(),
                [Status::Arrived; 2],
                "{start} to {goal} at {rate} Hz"
            );
            assert!((walk.position(inside).x - goal).abs() < 0.6);
            assert!((walk.position(entering).x - 19.0).abs() < 0.6);
            assert!(!walk.events.contains(&EventKind::Blocked));
        }
    }
}

#[test]
fn c10_idlers_leave_a_corridor_once_and_come_back_in_order() {
    for has_request in [true, false] {
        let mut walk = Walk::on(&corridor(1.4, 20.0));
        let idlers = [13.0, 15.0, 17.0].map(|x| (walk.send(at(x, 10.0), at(x, 10.0)), x));
        if !has_request {
            idlers
                .iter()
                .for_each(|idler| walk.crowd.stop(idler.0).unwrap());
        }
        let walker = walk.send(at(5.0, 10.0), at(25.0, 10.0));
        let walked = walk.distances(16.0);
        assert_eq!(walk.status(walker), Status::Arrived);
        for (idler, x) in idlers {
            assert!(walk.position(idler).distance(at(x, 10.0)) < 0.6);
            assert!(walked[idler.index()] < 2.0 * (20.0 - x) + 8.0, "{walked:?}");
        }
    }
}

#[test]
fn c10_two_whose_goals_overlap_in_single_file_come_to_rest() {
    let mut walk = Walk::on(&corridor(1.0, 20.0));
    for apart in [0.5, 0.62, 0.7, 0.78] {
        walk.crowd = Default::default();
        let goals = [at(15.0, 10.0), at(15.0 + apart, 10.0)];
        let ids = [(11.0, goals[0]), (19.0, goals[1])].map(|(x, to)| walk.send(at(x, 10.0), to));
        walk.distances(12.0);
        assert_eq!(walk.distances(4.0), [0.0; 2], "{apart} m apart");
        for (id, goal) in ids.into_iter().zip(goals) {
            assert!(walk.position(id).distance(goal) < 0.6);
        }
    }
}

#[test]
fn c12_ten_each_way_get_through_a_door_at_low_rates() {
    let mut walk = Walk::on(&floor().and(wall(0.0, 9.1)).and(wall(10.9, 20.0)));
    for (rate, start) in [5.0, 10.0]
        .into_iter()
        .flat_map(|rate| (0..10).map(move |start| (rate, start)))
    {
        (walk.crowd, walk.dt) = (Default::default(), 1.0 / rate);
        for place in 0..20_u16 {
            let jitter = f32::from((place * 7 + start * 13) * (start + 3) % 17) / 100.0;
            let x = (5.0 + 1.5 * f32::from(place % 10 / 5)) * if place < 10 { 1.0 } else { -1.0 };
            let z = 7.0 + 1.5 * f32::from(place % 5);
            walk.send(at(15.0 - x + jitter, z - jitter), at(15.0 + 1.6 * x, z));
        }
        walk.distances(45.0);
        assert_eq!(
            walk.statuses(),
            [Status::Arrived; 20],
            "start {start} at {rate} Hz"
        );
    }
}
