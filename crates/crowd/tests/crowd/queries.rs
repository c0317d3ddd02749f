use glam::Vec3;
use parry3d::math::Pose;
use parry3d::shape::{Capsule, Cuboid};
use proptest::array::uniform3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skirmish_crowd::OpenGround;

use crate::scene::{Scene, at};

#[test]
fn c4_an_arrow_meets_bodies_in_order_and_flies_over_heads() {
    let mut scene = Scene::on(OpenGround);
    let (far, near) = (scene.idler(at(8.0, 0.0)), scene.idler(at(4.0, 0.0)));
    scene.idler(at(6.0, 1.0));
    let mut hits = Vec::new();
    scene
        .crowd
        .sweep_sphere(Vec3::Y, Vec3::new(10.0, 1.0, 0.0), 0.1, &mut hits);
    assert_eq!(
        hits.iter().map(|hit| hit.agent).collect::<Vec<_>>(),
        [near, far]
    );
    assert!((hits[0].fraction - 0.34).abs() < 0.001);
    assert!(
        hits[0].point.distance(Vec3::new(3.5, 1.0, 0.0)) < 0.01
            && hits[0].normal.distance(Vec3::NEG_X) < 0.01
    );
    scene
        .crowd
        .sweep_sphere(Vec3::Y * 2.2, Vec3::new(10.0, 2.2, 0.0), 0.1, &mut hits);
    assert!(hits.is_empty());
}

#[test]
fn a_shot_that_starts_inside_a_body_meets_it_at_once() {
    let mut scene = Scene::on(OpenGround);
    let shooter = scene.idler(at(2.0, 0.0));
    let (muzzle, mut hits) = (Vec3::new(2.0, 1.0, 0.3), Vec::new());
    (scene.crowd).sweep_sphere(muzzle, muzzle + Vec3::X * 9.0, 0.1, &mut hits);
    assert_eq!(
        (hits.len(), hits[0].agent, hits[0].fraction),
        (1, shooter, 0.0)
    );
    assert!(hits[0].point.distance(Vec3::new(2.0, 1.0, 0.5)) < 0.01);
    assert!(hits[0].normal.distance(Vec3::Z) < 0.01);
}

#[test]
fn c4_overlaps_follow_the_rounded_ends_of_a_capsule() {
    let mut scene = Scene::on(OpenGround);
    let id = scene.idler(Vec3::ZERO);
    let mut found = Vec::new();
    scene
        .crowd
        .overlap_sphere(Vec3::new(0.55, 1.0, 0.0), 0.1, &mut found);
    assert_eq!(found, [id]);
    scene
        .crowd
        .overlap_sphere(Vec3::new(0.55, 1.95, 0.0), 0.1, &mut found);
    assert_eq!(found, []);
    scene.crowd.overlap_capsule(
        Vec3::new(-9.0, 1.0, 0.5),
        Vec3::new(1.0, 1.0, 0.5),
        0.1,
        &mut found,
    );
    assert_eq!(found, [id]);
    scene.crowd.overlap(
        &Pose::from_translation(Vec3::new(5.0, 1.0, 0.0)),
        &Cuboid::new(Vec3::new(4.6, 0.1, 0.1)),
        &mut found,
    );
    assert_eq!(found, [id]);
    scene
        .crowd
        .overlap_capsule(Vec3::ZERO, Vec3::ZERO.with_y(f32::NAN), 1.0, &mut found);
    assert_eq!(found, []);
    scene.crowd.overlap_sphere(Vec3::NAN, 1.0, &mut found);
    assert_eq!(found, []);
}

#[test]
fn touching_pairs_are_listed_once_and_not_across_floors() {
    let mut scene = Scene::on(OpenGround);
    let ids = [Vec3::ZERO, at(1.02, 0.0), at(2.2, 0.0), Vec3::Y * 3.0]
        .map(|position| scene.idler(position));
    let (mut pairs, mut found) = (Vec::new(), Vec::new());
    scene.crowd.touching_pairs(0.05, &mut pairs);
    assert_eq!(pairs, [(ids[0], ids[1])]);
    scene.crowd.touching(ids[1], 0.2, &mut found);
    assert_eq!(found, [ids[0], ids[2]]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_capsule_overlaps_what_the_general_test_finds(
        start in uniform3(-1.5..2.5_f32),
        way in prop_oneof![uniform3(-3.0..3.0_f32), Just([0.0; 3]), Just([0.0, 1.0, 0.0])],
        radius in 0.02..0.6_f32,
    ) {
        let mut scene = Scene::on(OpenGround);
        scene.idler(Vec3::ZERO);
        let (start, way, mut found) = (Vec3::from(start), Vec3::from(way), Vec::new());
        let [thinner, thicker] = [-0.01, 0.01].map(|margin| {
            let shape = Capsule::new(Vec3::ZERO, way, radius + margin);
            scene.crowd.overlap(&Pose::from_translation(start), &shape, &mut found);
            found.len()
        });
        scene.crowd.overlap_capsule(start, start + way, radius, &mut found);
        prop_assert!((thinner..=thicker).contains(&found.len()));
    }
}
