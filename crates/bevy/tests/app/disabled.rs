//! Entities that are disabled, and enabled again.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use skirmish_bevy::prelude::*;
use skirmish_bevy::{Problem, Reloaded};

use crate::stage::{EXTRAS, Stage, assert_near, floor};

#[derive(Component)]
struct Pooled;

fn health(stage: &Stage, entity: Entity) -> f32 {
    stage.skirmish().actor(entity).unwrap().health().unwrap()
}

#[test]
fn a_disabled_player_is_left_alone_and_comes_back_as_hurt_as_it_left() {
    let mut stage = Stage::new();
    let player = stage.actor("Player", 0.0, 0.0);
    stage.actor("Guardian", 3.0, 0.0);
    stage.until(|stage| !stage.heard::<Hit>().is_empty());
    let (id, hurt) = (stage.id(player), health(&stage, player));
    assert!(hurt < 400.0);
    stage.world_mut().entity_mut(player).insert(Disabled);
    stage.play(8.0);
    stage.world_mut().entity_mut(player).remove::<Disabled>();
    stage.update();
    assert_eq!((stage.id(player), health(&stage, player)), (id, hurt));
    assert_eq!(stage.heard::<Died>(), []);
    stage.until(|stage| health(stage, player) < hurt);
    assert_eq!(stage.heard::<Problem>(), []);
}

#[test]
fn an_attacker_that_is_disabled_in_mid_swing_does_nothing_until_it_is_back() {
    let mut stage = Stage::new();
    stage.actor("Player", 0.0, 0.0);
    let guardian = stage.actor("Guardian", 3.0, 0.0);
    let is_swinging = |stage: &Stage| stage.skirmish().actor(guardian)?.wind_up();
    stage.until(|stage| is_swinging(stage).is_some());
    stage.world_mut().entity_mut(guardian).insert(Disabled);
    stage.update();
    let (told, feet) = (stage.heard::<ActorMessage>().len(), stage.feet(guardian));
    stage.play(5.0);
    let later = &stage.heard::<ActorMessage>()[told..];
    assert!(later.iter().all(|one| one.entity != guardian), "{later:?}");
    assert_eq!(
        (stage.heard::<Hit>(), stage.feet(guardian)),
        (&[][..], feet)
    );
    stage.world_mut().entity_mut(guardian).remove::<Disabled>();
    stage.until(|stage| !stage.heard::<Hit>().is_empty());
}

#[test]
fn a_walker_that_the_games_own_component_disables_is_in_nobodys_way_and_walks_on() {
    let mut stage = Stage::bare();
    stage.world_mut().register_disabling_component::<Pooled>();
    let mut stage = stage.loading("cast.ron");
    stage.spawn(floor());
    stage.start();
    let [pooled, other] = [0.0, -4.0].map(|x| stage.actor("Walker", x, 0.0));
    stage.send(pooled, 0.0, 6.0);
    stage.world_mut().entity_mut(pooled).insert(Pooled);
    stage.send(other, 4.0, 0.0);
    for _ in 0..150 {
        stage.update();
        assert!(stage.position(other).z.abs() < 0.01);
    }
    stage.world_mut().entity_mut(pooled).remove::<Pooled>();
    stage.play(4.0);
    assert_near(stage.position(pooled), Vec3::Z * 6.0, 0.7);
}

#[test]
fn a_disabled_actor_stays_so_through_a_reload_and_leaves_with_its_entity() {
    let mut stage = Stage::new();
    let player = stage.actor("Player", 0.0, 0.0);
    stage.update();
    stage.world_mut().entity_mut(player).insert(Disabled);
    stage.update();
    stage.save("extras.ron", &EXTRAS.replace("speed: 2", "speed: 3"));
    stage.until(|stage| !stage.heard::<Reloaded>().is_empty());
    assert!(!stage.skirmish().actor(player).unwrap().is_enabled());
    let mut messages = stage.heard::<ActorMessage>().iter();
    assert!(messages.all(|message| message.kind != EventKind::Revived));
    stage.world_mut().despawn(player);
    stage.update();
    assert_eq!(stage.sim().world().actors().count(), 0);
}

#[test]
fn an_actor_below_a_disabled_parent_plays_on() {
    let mut stage = Stage::new();
    let parent = stage.spawn((Transform::from_xyz(3.0, 0.0, 0.0), Disabled));
    let player = stage.spawn((Actor::new("Player"), ChildOf(parent)));
    stage.update();
    assert_eq!(stage.feet(player), Vec3::X * 3.0);
}
