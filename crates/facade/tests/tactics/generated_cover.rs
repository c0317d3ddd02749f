//! Cover on generated levels, against rays that share no code with those that found it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skirmish::glam::{DVec3, Vec3};
use skirmish::smart_objects::CoverHeight;

use crate::scene::{Scene, block, floor};

/// By the signed volumes that the segment makes with the triangle's sides.
fn crosses(from: Vec3, to: Vec3, corners: [Vec3; 3]) -> bool {
    let ([a, b, c], [from, to]) = (corners.map(Vec3::as_dvec3), [from, to].map(Vec3::as_dvec3));
    let volume = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| (b - a).cross(c - a).dot(d - a);
    let sides = [(a, b), (b, c), (c, a)].map(|(one, other)| volume(from, to, one, other));
    volume(a, b, c, from) * volume(a, b, c, to) < 0.0
        && (sides.iter().all(|it| *it >= 0.0) || sides.iter().all(|it| *it <= 0.0))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn each_place_hides_its_body_and_a_long_wall_has_no_wide_gap(
        blocks in prop::collection::vec((-9.0..5_f32, -9.0..0_f32, 0.2..5_f32, 0.2..4_f32, 0.2..3_f32), 1..9),
        (radius, height, degrees) in (0.25..0.6_f32, 1.5..2.2_f32, 0.0..360_f32),
    ) {
        let blocks = blocks.iter().map(|&(x, z, wide, deep, high)| block([x, z], [x + wide, z + deep], high));
        let level = blocks.fold(floor(12.0).and(block([-6.0, 8.0], [6.0, 8.3], 1.02)), |all, one| all.and(one));
        let text = format!(r#"(archetypes: {{"Body": (radius: {radius}, height: {height})}})"#);
        let mut scene = Scene::new(&text, level, degrees);
        let body = scene.spawn("Body", 0.0, 10.5);
        let (world, actor) = (scene.sim.world(), scene.sim.actor(body).unwrap());
        let faces: Vec<_> = world.scenery().flat_map(|it| it.faces()).map(|face| face.0).collect();
        let found = actor.cover_near(Vec3::ZERO, 30.0);
        for cover in &found {
            let top = if cover.height == CoverHeight::Low { 1.0 } else { height };
            for (up, side) in [0.33, 0.71, 0.98].into_iter().flat_map(|up| [-0.9, 0.1, 0.9].map(|side| (up, side))) {
                let from = cover.pose.transform_point(Vec3::new(side * radius, up * top, 0.0));
                let to = from + cover.pose.forward() * 3.0 * radius;
                prop_assert!(faces.iter().any(|face| crosses(from, to, *face)), "{cover:?}");
            }
        }
        for x in -10..=10 {
            let point = scene.at(x as f32 / 2.0, 8.3 + radius);
            prop_assert!(found.iter().any(|it| it.pose.position.distance(point) <= 1.05), "{x}");
        }
    }
}
