//! Formations in the open, at doors and in generated buildings.

use proptest::prelude::*;
use rand_pcg::Pcg32;
use skirmish_squad::glam::{Vec2, Vec3, Vec3Swizzles, ivec2, vec2};
use skirmish_squad::*;

use crate::level::{Level, below};
use crate::member;

const DT: f32 = 0.1;

fn formation(shape: Shape) -> Formation<u32> {
    Formation::new(FormationSettings::new(shape)).unwrap()
}

fn shape() -> impl Strategy<Value = Shape> {
    prop::sample::select(vec![Shape::Line, Shape::Column, Shape::Wedge, Shape::Ring])
}

fn assert_slots(orders: &Orders<u32>, local: impl Fn(Vec3) -> Vec2, expected: &[Vec2]) {
    let slots: Vec<_> = orders
        .followers
        .iter()
        .map(|order| local(order.position))
        .collect();
    assert_eq!(slots.len(), expected.len());
    for place in expected {
        assert!(
            slots.iter().any(|slot| slot.distance(*place) < 0.1),
            "{place} is not in {slots:?}"
        );
    }
}

/// The least distance between two slots, or a slot and the leader.
fn least_gap(orders: &Orders<u32>, leader: Vec3) -> f32 {
    let places: Vec<_> = orders
        .followers
        .iter()
        .map(|order| order.position)
        .chain([leader])
        .collect();
    let pairs = (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs
        .map(|(a, b)| places[a].distance(places[b]))
        .fold(f32::MAX, f32::min)
}

/// One tick, in which the leader walks at 2 m/s and the followers at 3.
fn march(
    formation: &mut Formation<u32>,
    members: &mut [Member<u32>],
    goal: Vec3,
    level: &Level,
) -> Orders<u32> {
    members[0] = level.step(members[0], goal, 2.0 * DT);
    let orders = formation.update(DT, members, level).unwrap();
    for (member, order) in members[1..].iter_mut().zip(&orders.followers) {
        *member = level.step(*member, order.position, 3.0 * DT);
    }
    orders
}

#[test]
fn each_shape_has_its_slots_on_open_ground() {
    let members: Vec<_> = (0..5).map(|id| member(id, 0.0, id as f32)).collect();
    let r = 2_f32.sqrt();
    for (shape, expected) in [
        (
            Shape::Line,
            [(2.0, 0.0), (-2.0, 0.0), (4.0, 0.0), (-4.0, 0.0)],
        ),
        (
            Shape::Column,
            [(0.0, 2.0), (0.0, 4.0), (0.0, 6.0), (0.0, 8.0)],
        ),
        (
            Shape::Wedge,
            [(r, r), (-r, r), (2.0 * r, 2.0 * r), (-2.0 * r, 2.0 * r)],
        ),
        (
            Shape::Ring,
            [(0.0, 2.0), (2.0, 0.0), (0.0, -2.0), (-2.0, 0.0)],
        ),
        (
            Shape::Offsets(vec![vec2(3.0, -5.0), vec2(-1.0, 1.0)]),
            [(3.0, -5.0), (-1.0, 1.0), (0.0, 3.0), (0.0, 5.0)],
        ),
    ] {
        let orders = formation(shape).update(DT, &members, &OpenGround).unwrap();
        assert_slots(&orders, |point| point.xz(), &expected.map(Vec2::from));
    }
}

#[test]
fn a_wedge_narrows_for_a_door_and_forms_again_at_any_angle() {
    for degrees in [0.0, 23.0, 135.0] {
        let level = Level::new(ivec2(21, 44), degrees, |tile| {
            !(20..22).contains(&tile.y) || tile.x == 10
        });
        let start = |id| {
            Member::new(
                id,
                level.world(10.5, 32.0 + id as f32),
                level.world(0.0, -1.0),
            )
        };
        let mut members: Vec<_> = (0..6).map(|id| start(id).unwrap()).collect();
        let (mut wedge, goal) = (formation(Shape::Wedge), level.world(10.5, 8.0));
        let mut previous: Option<Orders<u32>> = None;
        for tick in 0..160 {
            let orders = march(&mut wedge, &mut members, goal, &level);
            assert!(least_gap(&orders, members[0].position()) >= 1.19);
            // Each slot goes through the door, and none jumps the wall, though one may turn a corner.
            for (old, new) in previous
                .iter()
                .flat_map(|old| old.followers.iter().zip(&orders.followers))
            {
                let [from, to] = [old, new].map(|order| level.local(order.position));
                let corners = [level.world(from.x, to.y), level.world(to.x, from.y)];
                let is_joined = |corner| {
                    level.is_clear(old.position, corner) && level.is_clear(corner, new.position)
                };
                assert!(
                    corners.into_iter().any(is_joined),
                    "{degrees}°, tick {tick}: {old:?} {new:?}"
                );
            }
            previous = Some(orders);
        }
        let r = 2_f32.sqrt();
        let expected = [
            (r, r),
            (-r, r),
            (2.0 * r, 2.0 * r),
            (-2.0 * r, 2.0 * r),
            (3.0 * r, 3.0 * r),
        ];
        let orders = previous.unwrap();
        assert_slots(
            &orders,
            |point| level.local(point - goal),
            &expected.map(Vec2::from),
        );
        assert!(
            members[1..]
                .iter()
                .zip(&orders.followers)
                .all(|(member, order)| member.position().distance(order.position) < 0.05)
        );
    }
}

#[test]
fn the_leader_slows_then_waits_and_at_last_leaves_a_straggler_behind() {
    let mut column = formation(Shape::Column);
    let mut with_follower_at = |z: f32, dt: f32| {
        let orders = column
            .update(dt, &[member(0, 0.0, 0.0), member(1, 0.0, z)], &OpenGround)
            .unwrap();
        (orders.leader_pace, orders.followers[0].is_left_behind)
    };
    assert_eq!(with_follower_at(3.0, 1.0), (1.0, false));
    assert_eq!(with_follower_at(5.0, 60.0), (0.5, false));
    assert_eq!(with_follower_at(9.0, 9.0), (0.0, false));
    assert_eq!(with_follower_at(9.0, 2.0), (1.0, true));
    assert_eq!(with_follower_at(3.0, 1.0), (1.0, false));
    assert_eq!(with_follower_at(9.0, 1.0), (0.0, false));
}

#[test]
fn it_turns_with_a_leader_who_turns_back_but_not_with_one_who_looks_about_or_is_pushed() {
    let mut column = formation(Shape::Column);
    let mut slot = |leader: u32, z: f32, facing: Vec3| {
        let leader = Member::new(leader, Vec3::Z * z, facing).unwrap();
        let orders = column
            .update(DT, &[leader, member(1, 1.0, 0.0)], &OpenGround)
            .unwrap();
        (orders.followers[0].position - leader.position()).round()
    };
    assert_eq!(slot(0, 0.0, Vec3::NEG_Z), Vec3::Z * 2.0);
    assert_eq!(slot(0, 0.0, Vec3::X), Vec3::Z * 2.0);
    assert_eq!(slot(0, 0.5, Vec3::NEG_Z), Vec3::Z * 2.0);
    assert_eq!(slot(0, 1.0, Vec3::Z), Vec3::Z * -2.0);
    assert_eq!(slot(0, 500.0, Vec3::X), Vec3::X * -2.0, "a teleport");
    assert_eq!(slot(7, 502.0, Vec3::NEG_X), Vec3::X * 2.0, "a new leader");
}

#[test]
fn a_leader_with_its_back_to_a_wall_still_has_a_slot_for_everyone() {
    let level = Level::new(ivec2(1, 20), 0.0, |_| true);
    let members: Vec<_> = (0..5).map(|id| member(id, 0.5, 19.9 - id as f32)).collect();
    let orders = formation(Shape::Wedge)
        .update(DT, &members, &level)
        .unwrap();
    assert!(least_gap(&orders, members[0].position()) >= 1.19);
}

proptest! {
    #![proptest_config(crate::config(48))]

    #[test]
    fn the_ways_to_the_slots_do_not_cross_whatever_the_order_of_the_followers(
        shape in shape(),
        places in prop::collection::vec((-15.0..15_f32, -15.0..15_f32), 2..12),
    ) {
        let mut members: Vec<_> = places.iter().zip(0..).map(|(&(x, z), id)| member(id, x, z)).collect();
        let orders = formation(shape.clone()).update(DT, &members, &OpenGround).unwrap();
        let ways: Vec<_> = orders.followers.iter().map(|order| [members[order.member as usize].position().xz(), order.position.xz()]).collect();
        for (&[a, b], &[c, d]) in ways.iter().flat_map(|first| ways.iter().map(move |second| (first, second))) {
            // Ways that cross at so fine an angle that an end lies on the other are one lane.
            let sides = |[from, to]: [Vec2; 2], ends: [Vec2; 2]| ends.map(|end| (to - from).normalize().perp_dot(end - from));
            let crosses = [sides([a, b], [c, d]), sides([c, d], [a, b])].iter().all(|[p, q]| p * q < 0.0 && p.abs().min(q.abs()) > 0.11);
            prop_assert!(!crosses);
        }
        members[1..].reverse();
        prop_assert_eq!(formation(shape).update(DT, &members, &OpenGround).unwrap(), orders);
    }

    #[test]
    fn in_a_building_slots_are_walkable_and_apart_and_everyone_arrives(shape in shape(), seed: u64) {
        let mut random = Pcg32::new(seed, 0);
        let level = Level::rooms(&mut random);
        let start = level.world(17.5, 17.5);
        let goals = level.around(start, 20..=30);
        let goal = goals[below(&mut random, goals.len())];
        let mut members: Vec<_> = (0..6).map(|id| member(id, start.x, start.z)).collect();
        let mut formation = formation(shape);
        for tick in 0..220 {
            let orders = march(&mut formation, &mut members, goal, &level);
            prop_assert!(orders.followers.iter().all(|order| level.is_walkable(order.position)));
            prop_assert!(least_gap(&orders, members[0].position()) >= 1.19, "tick {tick}");
            if tick == 219 {
                let mut pairs = members[1..].iter().zip(&orders.followers);
                prop_assert!(pairs.all(|(member, order)| member.position().distance(order.position) < 0.05));
            }
        }
    }
}
