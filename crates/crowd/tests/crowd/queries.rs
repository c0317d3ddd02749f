use glam::Vec3;
use parry3d::math::Pose;
use parry3d::shape::Cuboid;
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
