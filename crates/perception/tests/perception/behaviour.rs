//! Awareness, level of detail, removal, explanations and bad input.

use crate::scene::{Brief::*, *};
use glam::{Vec3, vec3};
use skirmish_perception::*;

fn wary() -> Scene {
    let awareness = AwarenessSettings::default()
        .near_seconds(1.0)
        .far_seconds(3.0)
        .drain_seconds(2.0)
        .suspect_at(0.5);
    Scene::new(seeing(sight().awareness(awareness)))
}

#[test]
fn awareness_raises_suspected_then_gained_and_drains() {
    let mut scene = wary();
    assert_eq!(scene.put(FOE, ahead(5.0)).step(), []);
    assert_eq!(scene.world.awareness(ME, FOE), 0.25);
    assert_eq!(scene.world.explain(ME, FOE), Verdict::Noticing);
    assert_eq!(scene.steps(2), [Suspected(FOE)]);
    assert_eq!(scene.step(), [Gained(FOE)]);
    assert_eq!(scene.put(FOE, ahead(50.0)).steps(2), [Lost(FOE)]);
    assert_eq!(scene.world.awareness(ME, FOE), 0.75);
    assert_eq!(
        scene.put(FOE, ahead(5.0)).step(),
        [Gained(FOE)],
        "a meter still high refills fast"
    );
}

#[test]
fn awareness_is_slower_far_away_and_in_the_dark() {
    let steps_to_gain = |distance, visibility| {
        let mut scene = wary();
        scene
            .put(FOE, ahead(distance))
            .world
            .set_visibility(FOE, visibility)
            .unwrap();
        (1..50).find(|_| scene.step().contains(&Gained(FOE)))
    };
    assert_eq!(steps_to_gain(0.0, 1.0), Some(2));
    assert_eq!(steps_to_gain(5.0, 1.0), Some(4));
    assert_eq!(steps_to_gain(5.0, 0.5), Some(8));
    assert_eq!(steps_to_gain(5.0, 0.0), None);
}

#[test]
fn a_sight_interval_staggers_rays_and_delays_nothing_else() {
    let hearing = Some(HearingSettings::default().max_age(1.0));
    let settings = seeing(sight()).hearing(hearing);
    let mut scene = Scene::new(deaf_and_blind());
    for id in 10..18 {
        scene.listener(id, 1, Vec3::ZERO, settings.clone());
        scene.world.set_sight_interval(id, 4).unwrap();
    }
    scene
        .put(FOE, ahead(5.0))
        .put(2, ahead(-5.0))
        .noise(Noise::by(2));
    for [reported, expired] in [[8, 0], [0, 0], [0, 8], [0, 0]] {
        let events = scene.step();
        let count = |wanted| events.iter().filter(|&&event| event == wanted).count();
        assert_eq!(
            [Gained(FOE), Reported(2), Expired(2)].map(count),
            [2, reported, expired]
        );
        assert_eq!(scene.stats.rays, 2);
    }
}

#[test]
fn awareness_fills_at_the_same_pace_under_a_sight_interval() {
    let mut scene = wary();
    scene.world.set_sight_interval(ME, 2).unwrap();
    assert_eq!(scene.put(FOE, ahead(5.0)).steps(3), [Suspected(FOE)]);
    assert_eq!(scene.step(), [Gained(FOE)]);
}

#[test]
fn max_tracked_keeps_seen_targets_then_the_nearest() {
    let limited = |count| seeing(sight().max_tracked(count));
    let mut scene = Scene::new(limited(2));
    assert_eq!(
        scene
            .put(1, ahead(9.0))
            .put(2, ahead(7.0))
            .put(3, ahead(8.0))
            .step(),
        [Gained(2), Gained(3)]
    );
    assert_eq!(scene.put(1, ahead(1.0)).step(), []);
    assert_eq!(scene.world.explain(ME, 1), Verdict::Untracked);
    assert_eq!(scene.put(2, ahead(20.0)).step(), [Gained(1), Lost(2)]);
    scene.configure(ME, limited(1));
    assert_eq!(scene.step(), [Lost(3)]);
}

#[test]
fn switching_sight_off_loses_targets_at_once_and_keeps_memory() {
    let mut scene = Scene::new(seeing(sight().enabled(false)));
    scene.world.set_sight_interval(ME, 100).unwrap();
    assert_eq!(scene.put(FOE, ahead(5.0)).step(), []);
    scene.world.enable(ME, Sense::Sight).unwrap();
    assert_eq!(scene.step(), [Gained(FOE)]);
    scene.world.disable(ME, Sense::Sight).unwrap();
    assert_eq!(scene.step(), [Lost(FOE)]);
    assert!(scene.world.hostiles(ME).eq([FOE]));
    assert_eq!(scene.world.currently_perceived(ME, None).count(), 0);
}

#[test]
fn changes_of_team_and_attitude_count_from_the_next_update() {
    let mut scene = Scene::new(seeing(sight()));
    scene.put(FOE, ahead(5.0)).step();
    scene.world.set_team(FOE, 1).unwrap();
    assert_eq!(scene.step(), [Lost(FOE)]);
    scene
        .world
        .set_personal_attitude(ME, FOE, Some(Attitude::Hostile))
        .unwrap();
    assert_eq!(scene.step(), [Gained(FOE)]);
    scene.world.set_personal_attitude(ME, FOE, None).unwrap();
    scene.world.set_team(FOE, 2).unwrap();
    scene
        .world
        .set_attitudes(Attitudes::default().mutual(2, 1, Attitude::Neutral));
    assert_eq!(scene.step(), [Lost(FOE)]);
}

#[test]
fn forgetting_and_removing_raise_lost_then_forgotten() {
    let mut scene = Scene::new(seeing(sight()));
    scene.put(1, ahead(5.0)).put(2, ahead(6.0)).step();
    scene.world.forget(ME, 1).unwrap();
    assert!(scene.world.known(ME, None).eq([2]));
    assert_eq!(scene.step(), [Lost(1), Forgotten(1), Gained(1)]);

    assert!(scene.world.remove(1) && !scene.world.remove(1) && scene.world.remove_source(2));
    assert_eq!(
        (scene.world.memory(ME).count(), scene.world.sees(ME, 1)),
        (0, false)
    );
    scene.put(3, ahead(50.0));
    assert_eq!(scene.step(), [Lost(1), Forgotten(1), Lost(2), Forgotten(2)]);
}

#[test]
fn a_listener_removed_with_reports_pending_ends_cleanly() {
    let settings = seeing(sight()).damage(ReportSettings::default());
    let mut scene = Scene::new(settings.clone());
    scene.put(FOE, ahead(5.0)).step();
    scene
        .world
        .report_damage(Damage::new(ME, FOE, 1.0))
        .unwrap();
    scene.world.remove(ME);
    scene.listener(9, 1, ahead(20.0), settings);
    assert_eq!(scene.step(), []);
    assert_eq!(scene.world.attitude(ME, FOE), Attitude::Neutral);
}

#[test]
fn events_come_by_listener_then_sight_then_reports_then_a_summary() {
    let settings = seeing(sight()).touch(TouchSettings::default());
    let mut scene = Scene::new(deaf_and_blind());
    scene.listener(9, 1, Vec3::ZERO, settings.clone());
    scene.listener(8, 1, Vec3::ZERO, settings);
    scene.put(3, ahead(2.0)).put(2, ahead(3.0));
    for other in [3, ME, 2] {
        scene.world.report_touch(8, other, Vec3::ZERO).unwrap();
    }
    assert_eq!(
        scene.step(),
        [
            Gained(2),
            Gained(3),
            Reported(3),
            Reported(2),
            Gained(2),
            Gained(3)
        ]
    );
    assert!(
        matches!(&scene.events[4], Event::Updated { listener: 8, targets } if **targets == [2, 3])
    );
}

#[test]
fn noises_are_filtered_by_affiliation_and_tag() {
    let mut scene = Scene::new(hearing(HearingSettings::default().tags(["Gunshot"])));
    assert_eq!(scene.world.explain_noise(ME), None);
    scene.put(FOE, ahead(5.0));
    for (noise, verdict) in [
        (Noise::by(ME), Verdict::Itself),
        (Noise::at(Vec3::X), Verdict::Affiliation),
        (Noise::by(FOE).tag("Step"), Verdict::Tag),
        (Noise::by(FOE).tag("Gunshot").max_range(4.0), Verdict::Range),
    ] {
        assert_eq!(scene.noise(noise).step(), []);
        assert_eq!(scene.world.explain_noise(ME), Some(verdict));
    }
    assert_eq!(
        scene.noise(Noise::by(FOE).tag("Gunshot")).step(),
        [Reported(FOE)]
    );
    assert_eq!(
        scene.world.latest(ME, Sense::Hearing).unwrap().1.tag,
        Tag::new("Gunshot")
    );
}

#[test]
fn a_noise_by_nobody_is_heard_and_not_remembered() {
    let mut scene = Scene::new(hearing(
        HearingSettings::default().detects(Affiliation::ALL),
    ));
    assert_eq!(scene.noise(Noise::at(Vec3::X)).step(), [Anonymous]);
    assert_eq!(scene.world.memory(ME).count(), 0);
}

#[test]
fn without_forget_stale_an_expired_target_stays_known() {
    let brief = hearing(HearingSettings::default().max_age(1.0));
    let mut scene = Scene::new(brief.forget_stale(false));
    assert_eq!(
        scene.put(FOE, ahead(5.0)).noise(Noise::by(FOE)).steps(9),
        [Reported(FOE), Expired(FOE)]
    );
    assert!(scene.world.known(ME, Some(Sense::Hearing)).eq([FOE]));
    assert_eq!(scene.world.currently_perceived(ME, None).count(), 0);
}

#[test]
fn offsets_turn_with_their_actor() {
    let mut scene = Scene::new(seeing(sight()).eye_offset(vec3(1.0, 2.0, -3.0)));
    scene
        .world
        .set_pose(ME, Pose::new(Vec3::ZERO, -90_f32.to_radians()))
        .unwrap();
    let cone = scene.world.cone(ME).unwrap();
    assert!(
        cone.eye.abs_diff_eq(vec3(3.0, 2.0, 1.0), 1e-5) && cone.forward.abs_diff_eq(Vec3::X, 1e-5)
    );
}

#[test]
fn explain_names_the_first_failing_check() {
    let mut scene = Scene::new(seeing(sight().near_clip(1.0)));
    assert_eq!(scene.world.explain(ME, FOE), Verdict::Unregistered);
    for (place, verdict) in [
        (ahead(11.0), Verdict::Range),
        (ahead(0.5), Verdict::NearClip),
        (ahead(-5.0), Verdict::Angle),
        (ahead(5.0), Verdict::Waiting),
    ] {
        assert_eq!(scene.put(FOE, place).world.explain(ME, FOE), verdict);
    }
    scene.step_with(&blocked);
    assert_eq!(scene.world.explain(ME, FOE), Verdict::Occluded);
    scene.step();
    assert_eq!(scene.world.explain(ME, FOE), Verdict::Sensed);
    scene.world.set_team(FOE, NO_TEAM).unwrap();
    assert_eq!(scene.world.explain(ME, FOE), Verdict::Affiliation);
    scene.world.disable(ME, Sense::Sight).unwrap();
    assert_eq!(scene.world.explain(ME, FOE), Verdict::Disabled);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let error = Senses::new(seeing(sight().radius(-1.0))).unwrap_err();
    assert!(error.to_string().starts_with("`sight.radius` is -1"));
    assert!(Senses::new(seeing(sight().max_age(f32::NAN))).is_err());
    assert!(Senses::new(seeing(sight().max_tracked(0))).is_err());
    assert_eq!(
        Source::new(SourceSettings::default().points(vec![])).unwrap_err(),
        SettingsError::PointCount(0)
    );

    let mut world = Scene::new(seeing(sight())).world;
    let before = world.save();
    assert_eq!(
        world.add(ME, 1, Pose::default()),
        Err(Error::DuplicateActor(ME))
    );
    assert_eq!(
        world.set_pose(ME, Pose::at(Vec3::NAN)),
        Err(Error::InvalidPose(ME))
    );
    assert_eq!(
        world.set_pose(ME, Pose::looking(Vec3::X, Vec3::ZERO)),
        Err(Error::InvalidPose(ME))
    );
    assert_eq!(
        world.report_noise(Noise::by(7)),
        Err(Error::UnknownActor(7))
    );
    assert_eq!(
        world.enable(ME, Sense::Touch),
        Err(Error::MissingSense(ME, Sense::Touch))
    );
    let negative = Error::InvalidNumber {
        field: "loudness",
        value: -1.0,
    };
    assert_eq!(
        world.report_noise(Noise::by(ME).loudness(-1.0)),
        Err(negative)
    );
    assert!(
        world
            .update(f32::INFINITY, &OpenGround, &mut Vec::new())
            .is_err()
    );
    assert_eq!(world.save(), before);
}

#[test]
fn an_actor_flung_far_away_spoils_nothing() {
    let mut scene = Scene::new(seeing(sight()).hearing(HearingSettings::default()));
    scene.listener(50, 1, Vec3::MAX, seeing(sight()));
    for id in 2..40 {
        scene.put(id, Vec3::MIN / id as f32);
    }
    scene
        .put(FOE, ahead(5.0))
        .noise(Noise::by(FOE).loudness(f32::MAX));
    assert_eq!(scene.step(), [Gained(FOE), Reported(FOE)]);
}

#[test]
fn a_removed_actor_cannot_be_posed_in_its_old_turn() {
    let mut scene = Scene::new(seeing(sight()));
    assert!(scene.put(FOE, ahead(5.0)).world.remove(FOE));
    scene.world.set_pose(ME, Pose::default()).unwrap();
    assert_eq!(
        scene.world.set_pose(FOE, Pose::default()),
        Err(Error::UnknownActor(FOE))
    );
}

#[test]
fn sight_ends_at_the_latest_place_however_it_ends() {
    let endings: [fn(&mut Scene); 4] = [
        |scene| _ = scene.put(FOE, ahead(50.0)),
        |scene| assert!(scene.world.remove(FOE)),
        |scene| scene.world.forget(ME, FOE).unwrap(),
        |scene| scene.world.disable(ME, Sense::Sight).unwrap(),
    ];
    for end in endings {
        let mut scene = Scene::new(seeing(sight()));
        scene.put(FOE, ahead(5.0)).step();
        scene.put(FOE, ahead(7.0)).step();
        assert_eq!(scene.world.last_known_location(ME, FOE), Some(ahead(7.0)));
        end(&mut scene);
        assert_eq!(scene.step()[0], Lost(FOE));
        assert_eq!(scene.announced().location, ahead(7.0));
    }
}

#[test]
fn giving_back_memory_loses_no_report() {
    let mut scene = Scene::new(hearing(HearingSettings::default()));
    scene.put(FOE, ahead(5.0)).noise(Noise::by(FOE));
    scene.world.shrink_to_fit();
    assert_eq!(scene.step(), [Reported(FOE)]);
}

#[test]
fn posing_everyone_skips_and_names_an_invalid_pose() {
    let mut world = Perception::new();
    for id in 0..3_000_u32 {
        world.add(id, 0, Pose::default()).unwrap();
    }
    let posed = world.set_poses(|id| match id {
        5 => None,
        7 | 2_500 => Some(Pose::at(Vec3::INFINITY)),
        _ => Some(Pose::at(Vec3::X * id as f32)),
    });
    assert!(matches!(posed, Err(Error::InvalidPose(7))));
    let places = [5, 6, 7, 2_500, 2_999].map(|id| world.pose(id).unwrap().position().x);
    assert_eq!(places, [0.0, 6.0, 0.0, 0.0, 2_999.0]);
}
