//! Sound through walls and round them.

use crate::scene::{Brief::*, *};
use glam::Vec3;
use proptest::prelude::*;
use skirmish_perception::*;

const CORNER: Vec3 = Vec3::X;

/// So many walls, and a way round of this length.
struct Level(u32, Option<f32>);

impl Acoustics<u32> for Level {
    fn walls(&self, _: &SoundRay<u32>) -> u32 {
        self.0
    }

    fn path(&self, _: &SoundRay<u32>) -> Option<SoundPath> {
        self.1.map(|length| SoundPath::new(length, Some(CORNER)))
    }
}

fn ears() -> HearingSettings {
    HearingSettings::default()
        .range(20.0)
        .occlusion(OcclusionSettings::default())
}

/// The strength and the place of a noise that is made `distance` ahead.
fn heard(ears: HearingSettings, distance: f32, level: &Level) -> Option<(f32, Vec3)> {
    let mut scene = Scene::new(hearing(ears));
    let world = &mut scene.put(FOE, ahead(distance)).noise(Noise::by(FOE)).world;
    world
        .update_with(0.1, &OpenGround, level, &mut Vec::new())
        .unwrap();
    let heard = world.stimulus(ME, FOE, Sense::Hearing);
    let verdict = if heard.is_some() {
        Verdict::Sensed
    } else {
        Verdict::Occluded
    };
    assert_eq!(world.explain_noise_with(ME, level), Some(verdict));
    heard.map(|it| (it.strength, it.location))
}

#[test]
fn each_wall_lets_a_quarter_through() {
    assert_eq!(
        heard(ears(), 5.0, &Level(1, None)),
        Some((0.25, ahead(5.0)))
    );
    assert_eq!(heard(ears(), 5.1, &Level(1, None)), None);
    assert_eq!(
        heard(ears(), 1.0, &Level(2, None)),
        Some((0.0625, ahead(1.0)))
    );
    assert_eq!(
        heard(ears().occlusion(None), 19.0, &Level(9, None)),
        Some((1.0, ahead(19.0)))
    );
}

#[test]
fn a_noise_comes_round_a_wall_from_the_last_corner() {
    assert_eq!(
        heard(ears().falloff(true), 8.0, &Level(1, Some(15.0))),
        Some((0.25, CORNER))
    );
    assert_eq!(heard(ears(), 8.0, &Level(1, Some(21.0))), None);
    assert_eq!(
        heard(ears(), 8.0, &Level(0, Some(15.0))),
        Some((1.0, ahead(8.0)))
    );
    let through_only = ears().occlusion(OcclusionSettings::default().around_corners(false));
    assert_eq!(heard(through_only, 8.0, &Level(1, Some(15.0))), None);
}

#[test]
fn without_acoustics_what_blocks_sight_is_one_wall() {
    let mut scene = Scene::new(hearing(ears()));
    assert_eq!(
        scene
            .put(FOE, ahead(6.0))
            .noise(Noise::by(FOE))
            .step_with(&blocked),
        []
    );
    assert_eq!(
        scene
            .noise(Noise::by(FOE).loudness(2.0))
            .step_with(&blocked),
        [Reported(FOE)]
    );
    assert_eq!(scene.announced().strength, 0.5);
}

#[test]
fn a_wall_cannot_make_a_noise_louder() {
    let louder = ears().occlusion(OcclusionSettings::default().through_walls(2.0));
    let error = Senses::new(hearing(louder)).unwrap_err().to_string();
    assert!(
        error.starts_with("`hearing.occlusion.through_walls` is 2"),
        "{error}"
    );
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn a_noise_arrives_by_the_way_that_carries_further(
        distance in 0.1..20.0_f32,
        walls in 0..4_u32,
        detour in proptest::option::of(1.0..4.0_f32),
        through_walls in prop_oneof![Just(0.0), 0.0..1.0_f32],
    ) {
        let ears = ears().occlusion(OcclusionSettings::default().through_walls(through_walls));
        let path = detour.map(|detour| distance * detour);
        let through = distance / (0..walls).map(|_| through_walls).product::<f32>();
        let around = path.filter(|_| walls > 0).unwrap_or(f32::INFINITY);
        let expected = (through.min(around) <= 20.0).then_some(if around < through { CORNER } else { ahead(distance) });
        prop_assert_eq!(heard(ears, distance, &Level(walls, path)).map(|it| it.1), expected);
    }
}
