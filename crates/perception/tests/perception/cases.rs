//! Small scenes with answers worked out on paper.

use crate::scene::{Brief::*, *};
use glam::{Vec3, vec3};
use skirmish_perception::{Attitude::*, *};
use std::sync::Mutex;

fn is_seen_at(sight: SightSettings, position: Vec3) -> bool {
    Scene::new(seeing(sight)).put(FOE, position).step() == [Gained(FOE)]
}

#[test]
fn case_01_attitudes_follow_teams_and_overrides() {
    let mut scene = Scene::new(deaf_and_blind());
    for (id, team) in [(1, 0), (2, 1), (3, 2), (4, NO_TEAM)] {
        scene.world.add(id, team, Pose::default()).unwrap();
    }
    let attitudes = |world: &Perception<u32>| [1, 2, 3, 4].map(|other| world.attitude(ME, other));
    assert_eq!(
        attitudes(&scene.world),
        [Hostile, Friendly, Hostile, Neutral]
    );

    let mut by_function = scene.world.clone();
    by_function
        .set_attitude_function(|_, mine, theirs| if theirs < mine { Hostile } else { Friendly });
    assert_eq!(
        attitudes(&by_function),
        [Hostile, Friendly, Friendly, Neutral]
    );

    let lower = Some(Attitudes::new(AttitudeRule::LowerHostile));
    scene.configure(ME, deaf_and_blind().attitudes(lower));
    assert_eq!(
        attitudes(&scene.world),
        [Hostile, Friendly, Friendly, Neutral]
    );
    assert!(
        scene.world.is_hostile(3, ME),
        "the override is the listener's alone"
    );
}

#[test]
fn case_02_a_seen_target_is_kept_out_to_the_lose_radius() {
    let mut scene = Scene::new(seeing(sight()));
    assert_eq!(scene.put(FOE, ahead(11.0)).step(), []);
    assert_eq!(scene.put(FOE, ahead(10.0)).step(), [Gained(FOE)]);
    assert_eq!(scene.put(FOE, ahead(12.0)).step(), []);
    assert_eq!(scene.put(FOE, ahead(12.5)).step(), [Lost(FOE)]);
    let lost = scene.announced();
    assert_eq!(
        (lost.location, lost.sensed, lost.strength),
        (ahead(12.0), false, 0.0)
    );
    assert_eq!(scene.put(FOE, ahead(11.0)).step(), []);
}

#[test]
fn case_03_a_lose_radius_of_zero_does_not_flicker() {
    let all_round = sight()
        .radius(50.0)
        .lose_radius(0.0)
        .half_angle_degrees(360.0);
    let mut scene = Scene::new(seeing(all_round));
    assert_eq!(
        scene.put(FOE, vec3(0.0, 0.0, 30.0)).steps(100),
        [Gained(FOE)]
    );
    assert_eq!(scene.put(FOE, vec3(0.0, 0.0, 50.5)).steps(100), [Lost(FOE)]);
}

#[test]
fn case_04_the_cone_is_three_dimensional() {
    assert!(is_seen_at(sight(), vec3(4.9, 0.0, -5.0)));
    assert!(
        is_seen_at(sight(), vec3(5.0, 0.0, -5.0)),
        "the edge is inside"
    );
    assert!(!is_seen_at(sight(), vec3(5.1, 0.0, -5.0)));
    assert!(!is_seen_at(sight(), vec3(0.0, 6.0, -5.0)));
}

#[test]
fn case_05_back_offset_and_near_clip() {
    let sight = sight().back_offset(2.0).near_clip(1.0);
    let places = [
        Vec3::X,
        Vec3::X * 3.0,
        ahead(-1.5),
        ahead(10.0),
        ahead(10.1),
    ];
    assert_eq!(
        places.map(|place| is_seen_at(sight, place)),
        [true, false, false, true, false]
    );
}

#[test]
fn case_06_a_second_sample_point_shows_over_a_wall() {
    let over_wall = |ray: &Ray<u32>| ray.from.lerp(ray.to, -8.0 / ray.to.z).y > 1.2;
    let eyes = seeing(sight().radius(20.0));
    let mut scene = Scene::new(eyes.eye_offset(Vec3::Y * 1.6));
    scene
        .put(FOE, ahead(10.0))
        .world
        .set_source(FOE, &Source::default())
        .unwrap();
    assert_eq!(scene.step_with(&over_wall), []);
    scene
        .world
        .set_source(FOE, &source(&[Vec3::Y * 0.9, Vec3::Y * 1.7, Vec3::Y * 1.8]))
        .unwrap();
    assert_eq!(scene.step_with(&over_wall), [Gained(FOE)]);
    assert_eq!(scene.stats.rays, 2);
}

#[test]
fn case_07_auto_success_holds_near_the_last_real_sighting() {
    let mut scene = Scene::new(seeing(sight().auto_success_range(2.0)));
    assert_eq!(scene.put(FOE, ahead(5.0)).step(), [Gained(FOE)]);
    assert_eq!(scene.put(FOE, vec3(1.5, 0.0, -5.0)).step_with(&blocked), []);
    assert_eq!(
        scene.put(FOE, vec3(2.5, 0.0, -5.0)).step_with(&blocked),
        [Lost(FOE)]
    );
    assert_eq!(scene.announced().location, vec3(1.5, 0.0, -5.0));
    assert_eq!(scene.put(FOE, vec3(1.5, 0.0, -5.0)).step_with(&blocked), []);
    assert!(!scene.world.sees(ME, FOE));
}

#[test]
fn case_08_loudness_scales_both_ranges() {
    let strength = |falloff, loudness, max_range, distance| {
        let mut scene = Scene::new(hearing(
            HearingSettings::default().range(20.0).falloff(falloff),
        ));
        scene
            .put(FOE, ahead(distance))
            .noise(Noise::by(FOE).loudness(loudness).max_range(max_range))
            .step();
        scene
            .world
            .stimulus(ME, FOE, Sense::Hearing)
            .map(|heard| heard.strength)
    };
    assert_eq!(strength(false, 0.5, 0.0, 10.0), Some(0.5));
    assert_eq!(strength(false, 0.5, 0.0, 10.1), None);
    assert_eq!(strength(false, 2.0, 0.0, 40.0), Some(2.0));
    assert_eq!(strength(false, 2.0, 8.0, 16.0), Some(2.0));
    assert_eq!(strength(false, 2.0, 8.0, 17.0), None);
    assert_eq!(strength(false, 2.0, 0.0, 10.0), Some(2.0));
    assert_eq!(strength(true, 2.0, 0.0, 10.0), Some(1.5));
    assert_eq!(strength(false, 0.0, 0.0, 0.0), None);
}

#[test]
fn case_09_sight_ages_from_the_loss() {
    let lose_at_ten = |max_age| {
        let mut scene = Scene::new(seeing(sight().max_age(max_age)));
        assert_eq!(scene.put(FOE, ahead(5.0)).steps(19), [Gained(FOE)]);
        assert_eq!(scene.put(FOE, ahead(50.0)).step(), [Lost(FOE)]);
        scene
    };
    let mut fading = lose_at_ten(2.0);
    assert_eq!(fading.steps(3), []);
    assert_eq!(
        fading.world.stimulus(ME, FOE, Sense::Sight).unwrap().age,
        1.5
    );
    assert_eq!(fading.step(), [Expired(FOE), Forgotten(FOE)]);
    assert_eq!(fading.world.known(ME, None).count(), 0);

    let mut lasting = lose_at_ten(0.0);
    assert_eq!(lasting.steps(1980), []);
    assert!(lasting.world.known(ME, None).eq([FOE]));
}

#[test]
fn case_10_the_dominant_sense_places_a_target_while_active() {
    let (hearing, dominant) = (Some(HearingSettings::default()), Some(Sense::Sight));
    let mut scene = Scene::new(seeing(sight()).hearing(hearing).dominant(dominant));
    scene.put(FOE, ahead(5.0)).step();
    assert_eq!(
        scene.noise(Noise::by_at(FOE, Vec3::X * 3.0)).step(),
        [Reported(FOE)]
    );
    assert_eq!(scene.world.last_known_location(ME, FOE), Some(ahead(5.0)));
    assert_eq!(scene.put(FOE, ahead(50.0)).steps(2), [Lost(FOE)]);
    scene.noise(Noise::by_at(FOE, Vec3::X * 4.0)).step();
    assert_eq!(
        scene.world.last_known_location(ME, FOE),
        Some(Vec3::X * 4.0)
    );
}

#[test]
fn case_11_damage_and_prediction_reach_one_listener_at_any_distance() {
    let on = Some(ReportSettings::default());
    let settings = deaf_and_blind().damage(on).prediction(on);
    let mut scene = Scene::new(settings.clone());
    scene.listener(5, 1, ahead(-100.0), settings);
    scene
        .world
        .report_damage(Damage::new(ME, 5, 25.0).hit_location(Vec3::Y))
        .unwrap();
    assert_eq!(scene.step(), [Reported(5)]);
    let hit = scene.announced();
    assert_eq!(
        (hit.strength, hit.location, hit.receiver_location),
        (25.0, ahead(-100.0), Vec3::Y)
    );

    scene
        .world
        .add(FOE, 2, Pose::at(Vec3::X * 2.0).with_velocity(ahead(4.0)))
        .unwrap();
    scene.world.request_prediction(ME, FOE, 1.5).unwrap();
    assert_eq!(scene.step(), [Reported(FOE)]);
    assert_eq!(scene.announced().location, vec3(2.0, 0.0, -6.0));
    assert_eq!(scene.world.last_known_location(ME, FOE), None);
}

#[test]
fn case_12_a_broadcast_reaches_teammates_in_range_with_its_age() {
    let team = Some(ReportSettings::default().max_age(3.0));
    let settings = deaf_and_blind().team(team);
    let mut scene = Scene::new(settings.clone());
    for (id, team, distance) in [(2, 1, 15.0), (3, 1, 16.0), (4, 2, 5.0)] {
        scene.listener(id, team, ahead(distance), settings.clone());
    }
    let word = Broadcast::new(ME, FOE, ahead(40.0), 15.0);
    scene
        .put(FOE, ahead(40.0))
        .world
        .broadcast(word.age(1.0))
        .unwrap();
    assert_eq!(scene.step(), [Reported(FOE)]);
    assert_eq!(
        (scene.events[0].listener(), scene.announced().age),
        (2, 1.0)
    );
    assert_eq!(scene.steps(3), []);
    assert_eq!(scene.step(), [Expired(FOE), Forgotten(FOE)]);

    scene.world.broadcast(word.age(3.0)).unwrap();
    assert_eq!(scene.step(), [], "stale news is dropped");
}

#[test]
fn case_13_rays_go_to_near_targets_and_long_waits() {
    let mut scene = Scene::new(seeing(sight().lose_radius(10.0)));
    scene.world.set_ray_budget(RayBudget::Max(2));
    for distance in [2, 4, 6, 8, 10] {
        scene.put(distance, ahead(distance as f32));
    }
    // Within an update, rays come in no promised order.
    for expected in [[2, 4], [2, 6], [2, 4], [2, 8], [6, 10]] {
        let checked = Mutex::new(std::collections::BTreeSet::new());
        scene.step_with(&|ray: &Ray<u32>| checked.lock().unwrap().insert(ray.target));
        assert_eq!(checked.into_inner().unwrap(), expected.into());
        assert_eq!((scene.stats.rays, scene.stats.waiting), (2, 3));
    }
}
