//! Files and saves.

use crate::scene::{Brief::*, *};
use glam::Vec3;
use skirmish_perception::*;

const VERSION_1: &[u8] = include_bytes!("state-v1.bin");
const VERSION_1_NAMED: &str = include_str!("state-v1.ron");
const VERSION_3: &[u8] = include_bytes!("state-v3.bin");

fn busy_scene() -> Scene {
    let report = Some(ReportSettings::default().max_age(1.0));
    let (hearing, touch) = (
        Some(HearingSettings::default()),
        Some(TouchSettings::default()),
    );
    let sight = sight().awareness(AwarenessSettings::default());
    let mut scene = Scene::new(
        seeing(sight)
            .hearing(hearing)
            .touch(touch)
            .damage(report)
            .prediction(report),
    );
    scene.put(1, ahead(2.0)).put(2, ahead(3.0)).steps(4);
    let world = &mut scene.noise(Noise::by(1).tag("Step")).world;
    world
        .set_personal_attitude(ME, 1, Some(Attitude::Hostile))
        .unwrap();
    world.report_damage(Damage::new(ME, 1, 5.0)).unwrap();
    world.report_touch(ME, 1, Vec3::ONE).unwrap();
    world
        .broadcast(Broadcast::new(ME, 1, Vec3::ONE, 5.0))
        .unwrap();
    world.request_prediction(ME, 1, 1.0).unwrap();
    world.remove(2);
    scene
}

#[test]
fn a_version_1_save_opens_and_goes_on() {
    let mut scene = busy_scene();
    let opened = Perception::restore(postcard::from_bytes(VERSION_1).unwrap()).unwrap();
    assert!(opened.memory(ME).eq(scene.world.memory(ME)));
    assert_eq!(
        opened.senses(ME).unwrap().settings(),
        scene.world.senses(ME).unwrap().settings()
    );
    assert_eq!(opened.last_known(ME, 1), scene.world.last_known(ME, 1));
    assert_eq!(opened.suspicion(ME), scene.world.suspicion(ME));
    scene.world = opened;
    assert_eq!(
        scene.step(),
        [
            Lost(2),
            Forgotten(2),
            Reported(1),
            Reported(1),
            Reported(1),
            Reported(1)
        ]
    );
}

#[test]
fn a_version_1_save_opens_from_a_format_with_names() {
    let named: PerceptionState<u32> = ron::from_str(VERSION_1_NAMED).unwrap();
    assert_eq!(named, postcard::from_bytes(VERSION_1).unwrap());
}

#[test]
fn version_2_asks_for_its_attitude_function_and_a_later_one_is_named() {
    let as_version = |version| VERSION_1_NAMED.replace("version:1", &format!("version:{version}"));
    let mut world = Perception::<u32>::restore(ron::from_str(&as_version(2)).unwrap()).unwrap();
    let refusal = world.update(0.1, &OpenGround, &mut Vec::new());
    assert_eq!(refusal.err(), Some(Error::MissingAttitudeFunction));
    let refusal = ron::from_str::<PerceptionState<u32>>(&as_version(9)).unwrap_err();
    assert!(refusal.to_string().contains("has version 9"), "{refusal}");
}

/// One with everything that version 3 added.
fn stealthy_scene() -> Scene {
    let mut scene = busy_scene();
    let settings = scene.world.senses(ME).unwrap().settings().clone();
    let ears = HearingSettings::default().occlusion(OcclusionSettings::default());
    scene.configure(ME, settings.hearing(ears).notices(["Body"]));
    let world = &mut scene.put(3, ahead(4.0)).world;
    world.add_noticeable(Noticeable::on(3, "Body")).unwrap();
    world.set_light(3, 0.5).unwrap();
    world.set_camouflage(3, 0.25).unwrap();
    world.set_crouched(1, true).unwrap();
    scene.step();
    scene.world.forget(ME, 1).unwrap();
    scene.world.report_prediction(ME, 3, Vec3::X).unwrap();
    scene
}

#[test]
fn a_version_3_save_opens_whole() {
    let state = stealthy_scene().world.save();
    assert_eq!(state, postcard::from_bytes(VERSION_3).unwrap());
    assert_eq!(
        state,
        ron::from_str(&ron::to_string(&state).unwrap()).unwrap()
    );
}

#[test]
fn a_damaged_save_is_refused_or_runs() {
    [VERSION_1, VERSION_3].into_iter().for_each(check_damaged);
}

fn check_damaged(whole: &[u8]) {
    let mut refused = 0;
    for (index, flip) in
        (0..whole.len()).flat_map(|index| [1, 2, 0x40, 0xff].map(|flip| (index, flip)))
    {
        let mut bytes = whole.to_vec();
        bytes[index] ^= flip;
        match postcard::from_bytes(&bytes).map(Perception::<u32>::restore) {
            Ok(Ok(mut world)) => {
                // The damage may say that there was an attitude function.
                world.set_attitudes(Attitudes::default());
                for _ in 0..4 {
                    world.update(0.5, &OpenGround, &mut Vec::new()).unwrap();
                }
            }
            Ok(Err(_)) => refused += 1,
            Err(_) => {}
        }
    }
    assert!(refused > 50);
}

#[test]
fn settings_read_from_ron_and_refuse_unknown_fields() {
    let text = "#![enable(implicit_some)] (sight: (radius: 50, max_tracked: 4, detects: (neutrals: true)), damage: (), dominant: Sight)";
    let settings: ListenerSettings = ron::from_str(text).unwrap();
    let sight = settings.sight.unwrap();
    assert_eq!(
        (sight.radius, sight.lose_radius, sight.max_tracked),
        (50.0, 50.0 * 7.0 / 6.0, Some(4))
    );
    assert!(sight.detects.enemies && sight.detects.neutrals && settings.damage.is_some());
    assert!(ron::from_str::<ListenerSettings>(&text.replace("radius", "radios")).is_err());
}

fn at_peace() -> Perception<u32> {
    let mut world = Perception::new();
    world.add(0, 0, Pose::default()).unwrap();
    world.add(1, 1, Pose::default()).unwrap();
    world.set_attitude_function(|_, _, _| Attitude::Friendly);
    world
}

#[test]
fn a_restore_in_place_keeps_the_attitude_function() {
    let mut world = at_peace();
    world.restore_in_place(world.save()).unwrap();
    assert_eq!(world.attitude(0, 1), Attitude::Friendly);
    world.update(0.1, &OpenGround, &mut Vec::new()).unwrap();
}

#[test]
fn a_restored_world_asks_for_its_attitude_function() {
    let once = Perception::restore(at_peace().save()).unwrap();
    let mut world = Perception::restore(once.save()).unwrap();
    let refusal = world.update(0.1, &OpenGround, &mut Vec::new());
    assert_eq!(refusal.err(), Some(Error::MissingAttitudeFunction));
    world.set_attitude_function(|_, _, _| Attitude::Friendly);
    world.update(0.1, &OpenGround, &mut Vec::new()).unwrap();
}

#[test]
fn a_lasting_state_gives_a_new_world_its_memories_and_waiting_reports() {
    let (mut scene, mut fresh) = (stealthy_scene(), busy_scene());
    fresh
        .put(3, ahead(4.0))
        .configure(ME, scene.world.senses(ME).unwrap().settings().clone());
    fresh.steps(3);
    fresh
        .world
        .restore_lasting(&scene.world.save().into())
        .unwrap();
    assert_eq!(fresh.world.save(), scene.world.save());
    assert_eq!(fresh.step(), scene.step());
}
