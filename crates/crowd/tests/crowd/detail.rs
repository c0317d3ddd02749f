//! Agents that steps leave out: those at rest, and those with an interval.

use std::num::NonZeroU8;

use glam::Vec3;
use skirmish_crowd::{AgentId, Crowd, CrowdError, CrowdSettings, OpenGround, Status};

use crate::scene::{DT, Scene, at, on_ring};

const EIGHT: NonZeroU8 = NonZeroU8::new(8).unwrap();

/// In how many of some steps an agent takes part.
fn steps_taken(scene: &mut Scene<OpenGround>, id: AgentId, steps: usize) -> usize {
    let mut takes_step = || {
        scene.step();
        scene.crowd.pace(id).unwrap().steps > 0
    };
    (0..steps).filter(|_| takes_step()).count()
}

#[test]
fn an_agent_at_rest_is_left_out_until_it_gets_an_order() {
    let mut scene = Scene::on(OpenGround);
    let idler = scene.idler(Vec3::ZERO);
    scene.step();
    assert_eq!(steps_taken(&mut scene, idler, 40), 10);
    scene.crowd.move_to(idler, at(20.0, 0.0)).unwrap();
    assert_eq!(steps_taken(&mut scene, idler, 40), 40);
}

#[test]
fn with_no_time_between_choices_nobody_is_left_out() {
    let mut scene = Scene::on(OpenGround);
    let mut settings = CrowdSettings::default();
    settings.avoidance_seconds = 0.0;
    scene.crowd.set_settings(settings).unwrap();
    let idler = scene.idler(Vec3::ZERO);
    assert_eq!(steps_taken(&mut scene, idler, 40), 40);
    settings.avoidance_seconds = 0.2;
    assert!(Crowd::new(settings).is_err());
}

#[test]
fn the_player_wakes_an_agent_before_touching_it_whatever_its_turn() {
    for delay in 0..8 {
        let mut scene = Scene::on(OpenGround);
        let (idler, player) = (scene.idler(Vec3::ZERO), scene.statue(at(-3.0, 0.0)));
        scene.crowd.set_interval(idler, EIGHT).unwrap();
        (0..=delay).for_each(|_| scene.step());
        for tick in 0..60 {
            let position = at(-3.0 + 3.0 * DT * tick as f32, 0.1);
            let crowd = &mut scene.crowd;
            crowd.set_pose(player, position, at(3.0, 0.0)).unwrap();
            scene.step();
        }
        assert!(scene.deepest_overlap < 0.04, "{}", scene.deepest_overlap);
    }
}

#[test]
fn an_agent_with_an_interval_goes_as_far_in_fewer_steps() {
    for (interval, steps) in [(8, 15), (255, 7)] {
        let mut scene = Scene::on(OpenGround);
        let [near, far] = [0.0, 50.0].map(|z| scene.walker(at(0.0, z), at(30.0, z)));
        let interval = NonZeroU8::new(interval).unwrap();
        scene.crowd.set_interval(far, interval).unwrap();
        scene.step();
        assert_eq!(steps_taken(&mut scene, far, 120), steps);
        assert!((scene.position(near).x - scene.position(far).x).abs() < 2.0);
        scene.run(7.0);
        scene.assert_all_arrived();
    }
}

fn ring_of_mixed_intervals() -> Scene<OpenGround> {
    let mut scene = Scene::on(OpenGround);
    scene.idler(at(1.0, 1.0));
    for place in 0..24_u8 {
        let start = on_ring(12.0, f32::from(place) / 24.0);
        let id = scene.walker(start, -start);
        let interval = NonZeroU8::new([1, 3, 8, 8][usize::from(place % 4)]).unwrap();
        scene.crowd.set_interval(id, interval).unwrap();
    }
    scene
}

#[test]
fn agents_of_mixed_intervals_cross_a_circle_without_overlap() {
    let mut scene = ring_of_mixed_intervals();
    scene.run(25.0);
    scene.assert_all_arrived();
}

#[cfg(feature = "serde")]
#[test]
fn a_crowd_saved_while_some_are_left_out_goes_on_bit_for_bit() {
    use crate::properties::bits;

    let mut scene = ring_of_mixed_intervals();
    let mut copy = scene.crowd.clone();
    for _ in 0..450 {
        scene.step();
        copy.step(&OpenGround, DT);
        copy = postcard::from_bytes(&postcard::to_stdvec(&copy).unwrap()).unwrap();
        assert_eq!(bits(&copy), bits(&scene.crowd));
    }
}

#[test]
fn an_interval_ends_with_its_agent() {
    let mut scene = Scene::on(OpenGround);
    let old = scene.idler(Vec3::ZERO);
    scene.crowd.set_interval(old, EIGHT).unwrap();
    scene.crowd.remove(old);
    let new = scene.idler(Vec3::ZERO);
    assert_eq!(scene.crowd.pace(old), None);
    let refusal = scene.crowd.set_interval(old, EIGHT);
    assert_eq!(refusal, Err(CrowdError::StaleAgent(old)));
    assert_eq!(scene.crowd.pace(new).unwrap().interval, NonZeroU8::MIN);
    assert_eq!(scene.status(new), Status::Idle);
}
