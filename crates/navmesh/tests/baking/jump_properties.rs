//! Generated links on generated levels, against parry's capsules.

use glam::{Quat, Vec3, vec3};
use parry3d::math::Pose;
use parry3d::query::intersection_test;
use parry3d::shape::{Capsule, Triangle};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skirmish_navmesh::{BakeSettings, Filter, JumpLimits, Level, NavMesh};

use crate::scenes::*;

fn config(cases: u32) -> ProptestConfig {
    let usual = ProptestConfig::default();
    ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(cases, |_| usual.cases),
        rng_seed: RngSeed::Fixed(19),
        failure_persistence: None,
        ..usual
    }
}

fn turned(degrees: f32, offset: Vec3) -> impl Fn(Vec3) -> Vec3 + Copy {
    move |point| Quat::from_rotation_y(degrees.to_radians()) * point + offset
}

fn point(reach: f32, heights: std::ops::Range<f32>) -> impl Strategy<Value = Vec3> {
    (-reach..reach, heights, -reach..reach).prop_map(Vec3::from)
}

/// A platform, a wall, a pole or a beam overhead, turned at random and sometimes tilted.
fn block() -> impl Strategy<Value = Level> {
    let size = prop_oneof![
        4 => (2.0..7.0_f32, 0.2..4.0_f32, 2.0..7.0_f32),
        2 => (0.05..0.6_f32, 0.5..2.5_f32, 3.0..9.0_f32),
        1 => (0.02..0.3_f32, 3.0..8.0_f32, 0.02..0.3_f32),
        1 => (0.05..0.4_f32, 0.05..0.4_f32, 4.0..12.0_f32),
    ];
    let tilt = prop_oneof![3 => Just(0.0), 1 => -0.4..0.4_f32];
    let base = prop_oneof![2 => point(8.0, -0.01..0.0), 1 => point(8.0, 0.0..5.0)];
    (size, base, 0.0..360.0_f32, tilt).prop_map(|(size, base, degrees, tilt)| {
        let half = Vec3::from(size) * vec3(0.5, 1.0, 0.5);
        Level::cuboid((-half).with_y(0.0), half)
            .map_vertices(|vertex| turned(degrees, base)(Quat::from_rotation_x(tilt) * vertex))
    })
}

/// The triangle that a capsule with its feet at a point touches, if any.
fn touched(
    triangles: &[[Vec3; 3]],
    feet: Vec3,
    radius: f32,
    heights: [f32; 2],
) -> Option<[Vec3; 3]> {
    let body = Capsule::new(
        Vec3::Y * (heights[0] + radius),
        Vec3::Y * (heights[1] - radius),
        radius,
    );
    let (low, high) = (Vec3::splat(-radius), Vec3::splat(radius).with_y(heights[1]));
    triangles.iter().copied().find(|corners| {
        let [a, b, c] = corners.map(|corner| corner - feet);
        a.min(b).min(c).cmple(high).all()
            && a.max(b).max(c).cmpge(low).all()
            && intersection_test(
                &Pose::IDENTITY,
                &body,
                &Pose::IDENTITY,
                &Triangle::new(a, b, c),
            )
            .unwrap()
            .intersecting
    })
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn every_arc_is_clear_of_the_triangles(blocks in vec(block(), 8..16), radius in 0.25..0.6_f32) {
        let level = blocks.into_iter().fold(yard(9.0), Level::and);
        let settings = BakeSettings::for_agent(radius, 1.8).with_jumps(JumpLimits::new(3.0, 1.5, 4.0));
        let (mesh, triangles) = (NavMesh::bake(&level, &settings).unwrap(), corners(&level));
        prop_assume!(mesh.links().count() > 0);
        for status in mesh.links() {
            let wide = status.generated.unwrap();
            let places = (wide.starts[0].distance(wide.starts[1]) / 0.3).ceil().max(1.0);
            for place in 0..=places as u32 {
                let [start, end] = wide.crossing_at(place as f32 / places);
                prop_assert!(stands(&mesh, start) && stands(&mesh, end));
                // On a slope or beside a step, a capsule that stands on the mesh is in the ground.
                let is_even = |at: Vec3| {
                    let sides = [wide.starts, wide.ends].concat().into_iter().chain([at]);
                    sides.into_iter().all(|it| touched(&triangles, it, radius + 0.02, [0.01, 1.8]).is_none())
                };
                let sole = if is_even(start) && is_even(end) { 0.012 } else { 0.41 };
                let [there, back] = [(start, end), (end, start)].map(|(a, b)| status.trajectory(a, b).unwrap());
                prop_assert!((there.apex - back.apex).abs() < 1e-3);
                for step in 0..=48 {
                    let feet = there.point_at(step as f32 / 48.0);
                    let hit = touched(&triangles, feet, radius, [sole, 1.8]);
                    prop_assert!(hit.is_none(), "{hit:?} at {feet} of {status:?}");
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn every_gap_ledge_and_low_wall_gets_a_link_at_any_rotation(
        (gap, wall) in prop_oneof![
            2 => (Just(0.0), Just(0.0)),
            4 => (0.5..2.8_f32, Just(0.0)),
            1 => (Just(0.0), 0.5..0.95_f32),
        ],
        rise in prop_oneof![1 => Just(0.0), 2 => -3.9..0.95_f32],
        (width, radius) in (3.2..8.0_f32, 0.25..0.55_f32),
        (degrees, offset) in (0.0..360.0_f32, point(30.0, -5.0..5.0)),
        far_away in prop_oneof![4 => Just(0.0), 1 => Just(5000.0_f32)],
        is_floating in any::<bool>(),
    ) {
        let rise = if wall > 0.0 { rise.min(0.0) } else { rise };
        let block = |from: f32, to: f32, top: f32| {
            let bottom = if is_floating { top - 0.2 } else { -6.0 };
            Level::cuboid(vec3(from, bottom, 0.0), vec3(to, top, width))
        };
        let mut level = block(-4.0, 0.0, 0.0).and(block(gap, gap + 4.0, rise));
        if wall > 0.0 {
            level = level.and(Level::cuboid(vec3(-0.25, 0.0, 0.0), vec3(0.0, wall, width)));
        }
        let place = turned(degrees, offset + vec3(far_away, 0.0, -far_away));
        let settings = BakeSettings::for_agent(radius, 1.8).with_jumps(JumpLimits::default());
        let mesh = NavMesh::bake(&level.map_vertices(place), &settings).unwrap();
        let [near, far] = [vec3(-2.0, 0.0, width / 2.0), vec3(gap + 2.0, rise, width / 2.0)].map(place);
        let leads = |from, to| mesh.find_path(from, to, &Filter::new()).complete().is_some();
        prop_assert!(leads(near, far), "no way there");
        let up = wall - rise;
        prop_assert!(up > 0.95 || leads(far, near), "no way back");
        prop_assert!(up < 1.05 || !leads(far, near), "a way back");
    }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn a_corner_gets_a_link_to_a_corner_or_an_edge_that_faces_it(
        (gap, bearing) in (0.6..2.4_f32, 0.0..90.0_f32),
        (twist, rise) in (-30.0..30.0_f32, prop_oneof![Just(0.0), -3.9..0.9_f32]),
        (degrees, offset) in (0.0..360.0_f32, point(30.0, -5.0..5.0)),
    ) {
        let corner = turned(-bearing, Vec3::ZERO)(Vec3::X * gap);
        let far = turned(twist, corner);
        let level = Level::cuboid(vec3(-4.0, -6.0, -4.0), Vec3::ZERO)
            .and(Level::cuboid(Vec3::Y * -6.0, vec3(4.0, rise, 4.0)).map_vertices(far));
        let place = turned(degrees, offset);
        let mesh = NavMesh::bake(&level.map_vertices(place), &crate::jumps::jumping()).unwrap();
        let [from, to] = [vec3(-2.0, 0.0, -2.0), far(vec3(2.0, rise, 2.0))].map(place);
        let leads = |from, to| mesh.find_path(from, to, &Filter::new()).complete().is_some();
        prop_assert!(leads(from, to), "no way there");
        prop_assert!(rise < -0.9 || leads(to, from), "no way back");
    }
}
