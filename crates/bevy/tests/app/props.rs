//! Entities that are doors, platforms and smart objects.

use bevy::prelude::*;
use skirmish::{EventKind, Platform, PlatformRoute, PlatformWaypoint, Service, glam};
use skirmish_bevy::Problem;
use skirmish_bevy::prelude::*;

use crate::stage::{Stage, assert_near, floor};

#[test]
fn a_door_is_opened_by_an_agent_and_shut_by_the_game() {
    let mut stage = Stage::new();
    for z in [-7.0, 7.0] {
        let wall = Obstacle::cuboid(Vec3::new(0.2, 3.0, 11.0));
        stage.spawn((wall, Transform::from_xyz(0.0, 1.5, z)));
    }
    let door = Door::new(Vec3::new(0.2, 3.0, 3.0), DoorState::Shut);
    let door = stage.spawn((door, Transform::from_xyz(0.0, 1.5, 0.0)));
    let walker = stage.actor("Walker", -4.0, 0.0);
    stage.rebuild();
    assert!(stage.blocks_sight(0.0, 0.0));

    stage.send(walker, 4.0, 0.0);
    stage.play(8.0);
    assert_near(stage.feet(walker), Vec3::X * 4.0, 0.6);
    assert_eq!(
        stage.world().get::<Door>(door).unwrap().state,
        DoorState::Open
    );
    assert!(!stage.blocks_sight(0.0, 0.0));

    stage.world_mut().get_mut::<Door>(door).unwrap().state = DoorState::Shut;
    stage.play(0.2);
    assert!(stage.blocks_sight(0.0, 0.0));
    stage.world_mut().despawn(door);
    stage.play(0.2);
    assert!(!stage.blocks_sight(0.0, 0.0));
    assert_eq!(stage.heard::<Problem>(), []);
}

/// A deck beside the floor, and someone on it.
fn ferry(stage: &mut Stage, service: Service) -> (Entity, Entity) {
    let ends = [0.0, 40.0].map(|z| PlatformWaypoint::through(glam::vec3(30.0, 0.0, z)));
    let mut route = PlatformRoute::new(ends);
    route.service = service;
    let deck = MovingPlatform(Platform::slab(glam::Vec2::splat(6.0), route));
    let deck = stage.spawn((deck, Transform::from_xyz(30.0, 0.0, 0.0)));
    stage.update();
    let rider = stage.actor("Walker", 31.0, 0.0);
    stage.update();
    (deck, rider)
}

#[test]
fn a_platform_moves_its_entity_and_its_rider() {
    let mut stage = Stage::new();
    let (deck, rider) = ferry(&mut stage, Service::Loop);
    stage.play(5.0);
    assert!(stage.position(deck).z > 5.0);
    assert_near(stage.position(rider), stage.position(deck) + Vec3::X, 0.3);
    assert_eq!(stage.heard::<Problem>(), []);
}

#[test]
fn a_platform_that_the_game_moves_carries_its_rider() {
    let mut stage = Stage::new();
    let (deck, rider) = ferry(&mut stage, Service::Game);
    for _ in 0..40 {
        stage.transform(deck).translation.z += 0.1;
        stage.update();
    }
    assert_near(stage.feet(rider), Vec3::new(31.0, 0.0, 4.0), 0.2);
    assert_eq!(stage.heard::<Problem>(), []);
}

#[test]
fn an_agent_uses_a_smart_object_that_follows_its_entity() {
    let stage = Stage::bare();
    stage.save(
        "park.ron",
        r#"(
            tags: ["Rest"],
            objects: {"Bench": (tags: ["Rest"], behavior: Wait(60), slots: [(position: (0, 0, 0))])},
            archetypes: {"Idler": (tree: "Idler")},
            trees: {"Idler": (top: Sequence(children: [UseSlot(tags: ["Rest"])]))},
        )"#,
    );
    let mut stage = stage.loading("park.ron");
    stage.spawn(floor());
    let bench = stage.spawn((
        SmartObject::new("Bench"),
        Transform::from_xyz(3.0, 0.0, 2.0),
    ));
    let idler = stage.actor("Idler", 0.0, 0.0);
    stage.until(|stage| {
        let mut heard = stage.heard::<ActorMessage>().iter();
        heard.any(|message| matches!(message.kind, EventKind::Used { .. }))
    });
    assert_near(stage.feet(idler), Vec3::new(3.0, 0.0, 2.0), 0.1);

    stage.transform(bench).translation.x += 1.0;
    stage.play(0.2);
    assert_near(stage.feet(idler), Vec3::new(4.0, 0.0, 2.0), 0.1);
    stage.world_mut().despawn(bench);
    stage.play(0.2);
    assert_eq!(stage.sim().world().objects().count(), 0);
}
