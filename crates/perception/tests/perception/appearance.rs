//! Crouching, light and camouflage.

use crate::scene::{Brief::*, *};
use glam::{Vec3, vec3};
use proptest::prelude::*;
use skirmish_perception::*;

/// A wall 0.8 m high, just in front of the target.
fn low_wall(ray: &Ray<u32>) -> bool {
    ray.to.y > 0.8
}

#[test]
fn crouching_hides_behind_a_low_wall() {
    let mut scene = Scene::new(seeing(sight()));
    scene
        .put(FOE, ahead(5.0))
        .world
        .set_source(FOE, &Source::default())
        .unwrap();
    assert_eq!(scene.step_with(&low_wall), [Gained(FOE)]);
    scene.world.set_crouched(FOE, true).unwrap();
    assert_eq!(scene.step_with(&low_wall), [Lost(FOE)]);

    let tall_hat = SourceSettings::default().crouched_points(vec![Vec3::Y * 0.5, Vec3::Y]);
    scene
        .world
        .set_source(FOE, &Source::new(tall_hat).unwrap())
        .unwrap();
    assert_eq!(scene.step_with(&low_wall), [Gained(FOE)]);
}

#[test]
fn crouching_lowers_the_eye() {
    let settings = seeing(sight()).eye_offset(vec3(0.0, 2.0, -0.5));
    let mut scene = Scene::new(settings.clone());
    scene.world.set_crouched(ME, true).unwrap();
    assert_eq!(scene.world.cone(ME).unwrap().eye, vec3(0.0, 1.2, -0.5));
    scene.configure(ME, settings.crouched_eye_offset(Vec3::Y));
    assert_eq!(scene.world.cone(ME).unwrap().eye, Vec3::Y);
}

#[test]
fn bad_light_camouflage_and_crouched_points_are_refused() {
    let mut world = Scene::new(seeing(sight())).world;
    assert!(world.set_light(ME, -1.0).is_err());
    let error = world.set_camouflage(ME, 1.5).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`camouflage` is 1.5, but must be from 0 to 1"
    );
    assert_eq!(world.visibility(ME), Some(1.0));
    assert!(Source::new(SourceSettings::default().crouched_points(vec![])).is_err());
    assert!(Senses::new(seeing(sight()).crouched_eye_offset(Vec3::NAN)).is_err());
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn light_and_camouflage_scale_the_meter(light in 0.0..2.0_f32, camouflage in 0.0..=1.0_f32, own in 0.0..2.0_f32) {
        let meter = AwarenessSettings::default().near_seconds(5.0).far_seconds(5.0);
        let mut scene = Scene::new(seeing(sight().awareness(meter)));
        let world = &mut scene.put(FOE, ahead(5.0)).world;
        world.set_light(FOE, light).unwrap();
        world.set_camouflage(FOE, camouflage).unwrap();
        world.set_visibility(FOE, own).unwrap();
        scene.step();
        let expected = 0.1 * light * (1.0 - camouflage) * own;
        prop_assert!((scene.world.awareness(ME, FOE) - expected).abs() < 1e-6);
    }
}
