//! Last known positions and suspicion.

use crate::scene::{Brief::*, *};
use glam::{Vec3, vec3};
use proptest::{collection::vec, prelude::*};
use skirmish_perception::*;

fn running(scene: &mut Scene, position: Vec3) -> &mut Scene {
    let pose = Pose::looking(position, Vec3::X).with_velocity(Vec3::X * 3.0);
    scene.put(FOE, position).world.set_pose(FOE, pose).unwrap();
    scene
}

fn last_known(scene: &Scene) -> (Vec3, Vec3, Vec3, f32) {
    let known = scene.world.last_known(ME, FOE).unwrap();
    (known.position, known.velocity, known.forward, known.age)
}

fn wary() -> SightSettings {
    let meter = AwarenessSettings::default()
        .near_seconds(4.0)
        .far_seconds(4.0);
    sight().awareness(meter.drain_seconds(4.0).suspect_at(0.25))
}

#[test]
fn a_lost_target_keeps_its_position_and_velocity_when_it_is_forgotten() {
    let mut scene = Scene::new(seeing(sight().max_age(1.0)));
    scene.put(FOE, ahead(50.0)).step();
    assert_eq!(scene.world.last_known(ME, FOE), None);
    scene.put(FOE, ahead(4.0)).step();
    running(&mut scene, ahead(5.0)).step();
    let seen = |age| (ahead(5.0), Vec3::X * 3.0, Vec3::X, age);
    assert_eq!(last_known(&scene), seen(0.0));
    assert_eq!(scene.put(FOE, ahead(50.0)).steps(2), [Lost(FOE)]);
    assert_eq!(last_known(&scene), seen(0.5));
    assert_eq!(scene.steps(3), [Expired(FOE), Forgotten(FOE)]);
    assert_eq!(last_known(&scene), seen(2.0));
}

#[test]
fn a_target_that_is_made_forgotten_or_invisible_stays_where_it_was() {
    let endings: [fn(&mut Perception<u32>); 2] = [
        |world| world.forget_all(ME).unwrap(),
        |world| assert!(world.remove_source(FOE)),
    ];
    for end in endings {
        let mut scene = Scene::new(seeing(sight()));
        scene.put(FOE, ahead(4.0)).step();
        scene.put(FOE, ahead(5.0)).step();
        end(&mut scene.put(FOE, ahead(50.0)).world);
        assert_eq!(last_known(&scene).0, ahead(5.0));
        scene.step();
        assert_eq!(
            (last_known(&scene).0, last_known(&scene).3),
            (ahead(5.0), 0.5)
        );
    }
}

#[test]
fn an_actor_that_reuses_an_id_is_not_known() {
    let mut scene = Scene::new(seeing(sight()));
    scene.put(FOE, ahead(5.0)).step();
    scene.world.forget(ME, FOE).unwrap();
    scene.world.remove(FOE);
    assert_eq!(scene.put(FOE, ahead(50.0)).world.last_known(ME, FOE), None);
}

#[test]
fn a_noise_moves_the_last_known_position_and_tells_no_velocity() {
    let mut scene = Scene::new(seeing(sight()).hearing(HearingSettings::default()));
    running(&mut scene, ahead(5.0)).step();
    running(&mut scene, ahead(-20.0))
        .noise(Noise::by(FOE))
        .steps(2);
    assert_eq!(last_known(&scene), (ahead(-20.0), Vec3::ZERO, Vec3::X, 0.5));
}

#[test]
fn a_reported_prediction_is_a_stimulus_but_no_knowledge() {
    let mut scene = Scene::new(deaf_and_blind().prediction(ReportSettings::default()));
    scene
        .put(FOE, ahead(50.0))
        .world
        .report_prediction(ME, FOE, Vec3::X)
        .unwrap();
    assert_eq!(scene.step(), [Reported(FOE)]);
    assert_eq!(scene.announced().location, Vec3::X);
    assert_eq!(scene.world.last_known(ME, FOE), None);
}

#[test]
fn suspicion_lasts_while_the_meter_is_above_its_threshold() {
    let mut scene = Scene::new(seeing(wary()));
    let suspicion = |scene: &Scene| {
        scene
            .world
            .suspicion(ME)
            .map(|it| (it.target, it.level, it.location))
    };
    scene.put(FOE, ahead(4.0)).step();
    assert_eq!(
        (suspicion(&scene), scene.world.last_known(ME, FOE)),
        (None, None)
    );
    assert_eq!(
        scene.put(FOE, ahead(5.0)).put(2, ahead(6.0)).steps(2),
        [Suspected(FOE), Suspected(2)]
    );
    assert_eq!(suspicion(&scene), Some((FOE, 0.375, ahead(5.0))));

    scene.put(FOE, ahead(50.0)).put(2, ahead(50.0)).step();
    assert_eq!(suspicion(&scene), Some((FOE, 0.25, ahead(5.0))));
    scene.steps(4);
    assert_eq!(suspicion(&scene), None);
    assert_eq!(last_known(&scene).0, ahead(5.0));
    assert_eq!(scene.world.known(ME, None).count(), 0);
}

#[test]
fn a_glimpse_does_not_follow_a_target_into_the_dark() {
    let mut scene = Scene::new(seeing(wary()));
    scene.put(FOE, ahead(5.0)).steps(4);
    scene
        .put(FOE, ahead(7.0))
        .world
        .set_light(FOE, 0.0)
        .unwrap();
    scene.step();
    assert_eq!(scene.world.suspicion(ME).unwrap().location, ahead(5.0));
    assert_eq!(last_known(&scene).0, ahead(5.0));
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn nothing_known_depends_on_where_a_hidden_target_goes(
        watched in 2..12_usize,
        way in vec((-30.0..30.0_f32, -30.0..30.0_f32, -3.0..3.0_f32), 12),
    ) {
        let story = |way: &[(f32, f32, f32)]| {
            let mut scene = Scene::new(seeing(wary().max_age(2.0)));
            running(&mut scene, ahead(5.0)).steps(watched);
            let steps = way.iter().map(|&(x, z, yaw)| {
                let pose = Pose::new(vec3(x, 0.0, z), yaw).with_velocity(vec3(z, 0.0, x));
                scene.world.set_pose(FOE, pose).unwrap();
                scene.step_with(&blocked);
                (scene.events.clone(), scene.world.last_known(ME, FOE).unwrap(), scene.world.suspicion(ME))
            });
            steps.collect::<Vec<_>>()
        };
        prop_assert_eq!(story(&way), story(&[(0.0, 99.0, 0.0); 12]));
    }
}
