//! Sound goes through walls and round them.

use skirmish::glam::Vec3;
use skirmish::navmesh::{DoorState, Shape};
use skirmish::perception::{Noise, Sense};
use skirmish::{ActorId, Channels, Door, EventKind, Fixture, Sim};

use crate::props::{at, put, wall, yard};
use crate::stage::{DT, play, spawn};

/// A listener at z = 4, and someone to hear at z = -4.
fn listening(hearing: &str) -> (Sim, ActorId, ActorId) {
    let mut sim = yard(&format!(
        r#"archetypes: {{"Ear": (team: 1, senses: (hearing: ({hearing})))}}"#
    ));
    let ear = spawn(&mut sim, "Ear", 0.0, 4.0);
    let thief = spawn(&mut sim, "Puppet", 0.0, -4.0);
    (sim, ear, thief)
}

/// Where a noise seems to come from, if it is heard.
fn heard(sim: &mut Sim, thief: ActorId, loudness: f32) -> Option<Vec3> {
    sim.make_noise(Noise::by(thief).loudness(loudness)).unwrap();
    play(sim, DT).iter().find_map(|event| match event.kind {
        EventKind::Sensed { location, .. } => Some(location),
        _ => None,
    })
}

#[test]
fn each_wall_lets_a_quarter_through_however_it_is_turned() {
    let (mut sim, ear, thief) = listening("range: 200, occlusion: (around_corners: false)");
    for (z, yaw_degrees, strength) in [(2.0, 0.0, 0.25), (-1.0, 40.0, 0.0625)] {
        let shape = Shape::Box {
            centre: Vec3::new(0.0, 1.5, z),
            half_extents: Vec3::new(2.0, 1.7, 0.2),
            yaw_degrees,
        };
        sim.add_fixture(Fixture::Obstacle(shape, Channels::all()))
            .unwrap();
        assert_eq!(heard(&mut sim, thief, 1.0), Some(at(0.0, -4.0)));
        let noise = (sim.world().perception()).stimulus(ear, thief, Sense::Hearing);
        assert_eq!(noise.unwrap().strength, strength);
    }
}

#[test]
fn a_noise_comes_round_the_corner_until_the_door_shuts() {
    let (mut sim, ear, thief) = listening("range: 20, occlusion: ()");
    // The only way round is by the east end, and is about 15 m long.
    let shape = Shape::cuboid(Vec3::new(-16.0, -0.2, -0.1), Vec3::new(5.5, 3.0, 0.1));
    sim.add_fixture(Fixture::Obstacle(shape, Channels::all()))
        .unwrap();
    sim.finish_changes();
    let corner = heard(&mut sim, thief, 1.0).unwrap();
    assert!(corner.distance(at(5.9, 0.0)) < 1.0, "{corner}");
    assert_eq!(heard(&mut sim, thief, 0.6), None);

    // From that corner, the noise is in the open.
    let mut nearer = sim.clone();
    put(&mut nearer, ear, 6.5, -0.5);
    assert_eq!(heard(&mut nearer, thief, 1.0), Some(at(0.0, -4.0)));

    wall(&mut sim, 0.0, 16.0, Channels::all());
    assert_eq!(heard(&mut sim, thief, 1.0), None);
    assert_eq!(heard(&mut sim, thief, 2.0), Some(at(0.0, -4.0)));
}

#[test]
fn a_hedge_muffles_nothing_and_nor_do_walls_by_default() {
    let hedge = Channels::SIGHT | Channels::BODY;
    for (hearing, blocks) in [
        ("range: 9, occlusion: ()", hedge),
        ("range: 9", Channels::all()),
    ] {
        let (mut sim, _, thief) = listening(hearing);
        wall(&mut sim, 0.0, 16.0, blocks);
        assert_eq!(heard(&mut sim, thief, 1.0), Some(at(0.0, -4.0)));
    }
}

#[test]
fn a_door_lets_a_noise_round_the_corner_only_while_it_is_open() {
    let (mut sim, _, thief) = listening("range: 20, occlusion: ()");
    let part = |from, to| Shape::cuboid(Vec3::new(from, -0.2, -0.1), Vec3::new(to, 3.0, 0.1));
    for shape in [part(-16.0, 4.0), part(6.0, 16.0)] {
        sim.add_fixture(Fixture::Obstacle(shape, Channels::all()))
            .unwrap();
    }
    let door = Door::new(part(4.0, 6.0), DoorState::Shut);
    let door = sim.add_fixture(Fixture::Door(door)).unwrap();
    sim.finish_changes();
    assert_eq!(heard(&mut sim, thief, 1.0), None);
    sim.set_door(door, DoorState::Open).unwrap();
    let corner = heard(&mut sim, thief, 1.0).unwrap();
    assert!(corner.distance(at(4.4, 0.0)) < 1.0, "{corner}");
}
