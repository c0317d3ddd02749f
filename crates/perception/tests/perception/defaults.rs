//! What the shortest settings do.

use crate::scene::{Brief::*, *};
use glam::vec3;
use skirmish_perception::*;

/// Checks that a target is kept out to `distance`, and no further.
#[track_caller]
fn check_lost_at(sight: SightSettings, distance: f32) {
    let mut scene = Scene::new(seeing(sight));
    assert_eq!(scene.put(FOE, ahead(1.0)).step(), [Gained(FOE)]);
    assert_eq!(scene.put(FOE, ahead(distance - 0.01)).step(), []);
    assert_eq!(scene.put(FOE, ahead(distance + 0.01)).step(), [Lost(FOE)]);
}

fn assigned(mut sight: SightSettings, radius: f32, lose_radius: Option<f32>) -> SightSettings {
    sight.radius = radius;
    sight.lose_radius = lose_radius.unwrap_or(sight.lose_radius);
    sight
}

#[test]
fn lose_radius_follows_radius() {
    let sight = SightSettings::default();
    check_lost_at(sight, 35.0);
    check_lost_at(sight.radius(5.0), 5.833);
    check_lost_at(sight.radius(5.0).radius(60.0), 70.0);
    check_lost_at(assigned(sight, 6.0, None), 7.0);
    check_lost_at(assigned(sight.radius(60.0), 6.0, None), 7.0);
    assert_eq!(sight.radius(6.0).lose_radius, 7.0);
}

#[test]
fn a_lose_radius_that_is_given_stays() {
    let sight = SightSettings::default();
    check_lost_at(sight.lose_radius(35.0).radius(6.0), 35.0);
    check_lost_at(sight.radius(6.0).lose_radius(7.0).radius(3.0), 7.0);
    check_lost_at(assigned(sight, 6.0, Some(35.0)), 35.0);
    check_lost_at(assigned(sight, 6.0, Some(9.0)).radius(3.0), 9.0);
}

#[cfg(feature = "serde")]
#[test]
fn lose_radius_follows_radius_in_files_and_saves() {
    let read = |text| ron::from_str::<SightSettings>(text).unwrap();
    check_lost_at(read("(radius: 6)"), 7.0);
    check_lost_at(read("(lose_radius: 35, radius: 6)"), 35.0);
    let sight = assigned(SightSettings::default(), 6.0, None);
    let saved = postcard::from_bytes(&postcard::to_stdvec(&sight).unwrap()).unwrap();
    assert_eq!(sight, saved);
    check_lost_at(saved, 7.0);
}

#[test]
fn a_default_fill_time_never_makes_a_far_target_the_quicker_to_notice() {
    let meter = |awareness: AwarenessSettings, distance| {
        let mut scene = Scene::new(seeing(sight().awareness(awareness)));
        scene.put(FOE, ahead(distance));
        scene
            .world
            .update(0.1, &OpenGround, &mut Vec::new())
            .unwrap();
        scene.world.awareness(ME, FOE)
    };
    let awareness = AwarenessSettings::default();
    for distance in [1.0, 9.0] {
        assert_eq!(meter(awareness.near_seconds(8.0), distance), 0.1 / 8.0);
        assert_eq!(meter(awareness.far_seconds(0.25), distance), 0.1 / 0.25);
    }
}

#[test]
fn looking_at_a_place_works_away_from_the_origin() {
    let (post, place) = (vec3(40.0, 3.0, -20.0), vec3(35.0, 3.0, -20.0));
    let mut scene = Scene::new(seeing(sight()));
    scene
        .world
        .set_pose(ME, Pose::looking_at(post, place))
        .unwrap();
    assert_eq!(scene.put(FOE, place).step(), [Gained(FOE)]);
    assert_eq!(Pose::looking_at(post, post), Pose::at(post));
}
