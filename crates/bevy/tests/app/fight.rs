//! A hero among guardians.

use bevy::prelude::*;
use skirmish_bevy::Problem;
use skirmish_bevy::prelude::*;

use crate::stage::{Stage, assert_near, floor};

/// Everyone is spawned before the files have loaded, as a game's `Startup` does.
fn fight(hero: &str) -> (Stage, Entity, [Entity; 3]) {
    let mut stage = Stage::without_level();
    stage.spawn(floor());
    let hero = stage.actor(hero, 0.0, 0.0);
    let places = [(8.0, 0.0), (-6.0, 6.0), (0.0, -9.0)];
    let guardians = places.map(|(x, z)| stage.actor("Guardian", x, z));
    stage.start();
    (stage, hero, guardians)
}

fn swinging(stage: &Stage, guardians: &[Entity]) -> Option<Entity> {
    guardians.iter().copied().find(|guardian| {
        let actor = stage.skirmish().actor(*guardian);
        actor.is_some_and(|actor| actor.live_weapons().next().is_some())
    })
}

#[test]
fn hits_arrive_as_messages_and_add_up_to_the_health_lost() {
    let (mut stage, hero, guardians) = fight("Hero");
    stage.play(20.0);
    let hits = stage.heard::<Hit>();
    let (taken, dealt): (Vec<&Hit>, Vec<&Hit>) = hits.iter().partition(|hit| hit.victim == hero);
    assert!(!taken.is_empty() && !dealt.is_empty());
    assert!(taken.iter().all(|hit| guardians.contains(&hit.attacker)));
    assert!(dealt.iter().all(|hit| hit.attacker == hero));
    let lost = 400.0 - stage.state(hero).unwrap().health.unwrap();
    assert!((taken.iter().map(|hit| hit.damage).sum::<f32>() - lost).abs() < 0.01);
    assert_eq!(hits.len() as u64, stage.sim().world().totals().hits);
    assert_eq!(stage.heard::<Problem>(), []);
}

#[test]
fn a_message_names_the_entity_that_was_sensed() {
    let (mut stage, hero, guardians) = fight("Player");
    stage.play(1.0);
    for guardian in guardians {
        let mut messages = stage.heard::<ActorMessage>().iter();
        let sensed = messages.find(|message| {
            message.entity == guardian && matches!(message.kind, EventKind::Sensed { .. })
        });
        assert_eq!(sensed.unwrap().target, Some(hero));
    }
}

#[test]
fn the_fight_goes_on_after_an_attacker_is_despawned_in_mid_swing() {
    let (mut stage, _, guardians) = fight("Player");
    stage.until(|stage| swinging(stage, &guardians).is_some());
    let attacker = swinging(&stage, &guardians).unwrap();
    let (id, earlier) = (stage.id(attacker), stage.heard::<Hit>().len());
    stage.world_mut().despawn(attacker);
    stage.until(|stage| stage.heard::<Hit>().len() >= earlier + 2);
    assert!(stage.sim().actor(id).is_none() && stage.skirmish().entity(id).is_none());
    let later = &stage.heard::<Hit>()[earlier..];
    assert!(later.iter().all(|hit| hit.attacker != attacker));
    let mut messages = stage.heard::<ActorMessage>().iter();
    let last = messages.rfind(|message| message.entity == attacker);
    assert_eq!(last.unwrap().kind, EventKind::Removed);
    assert_eq!(stage.heard::<Problem>(), []);
}

#[test]
fn guardians_halt_when_their_victim_is_despawned_between_the_halves_of_a_step() {
    let (mut stage, hero, guardians) = fight("Player");
    stage.until(|stage| swinging(stage, &guardians).is_some());
    let despawn = move |mut commands: Commands| commands.entity(hero).despawn();
    stage.add_systems(
        FixedUpdate,
        despawn.run_if(run_once).in_set(SkirmishSystems::Move),
    );
    stage.play(3.0);
    assert_eq!(stage.sim().world().actors().count(), 3);
    for guardian in guardians {
        assert_near(stage.state(guardian).unwrap().velocity, Vec3::ZERO, 0.01);
    }
    assert_eq!(stage.heard::<Problem>(), []);
}

#[test]
fn a_death_is_told_once_and_the_entity_stays() {
    let (mut stage, hero, _) = fight("Player");
    let id = stage.id(hero);
    stage.sim_mut().add_tag(id, "Shared.Status.Dead").unwrap();
    stage.play(1.0);
    let dead: Vec<_> = stage
        .heard::<Died>()
        .iter()
        .map(|died| died.entity)
        .collect();
    assert_eq!(dead, [hero]);
    assert!(!stage.state(hero).unwrap().is_alive);
}

#[test]
fn two_apps_play_the_same_fight() {
    let digests = [0, 1].map(|_| {
        let (mut stage, ..) = fight("Hero");
        stage.play(5.0);
        stage.sim().digest().unwrap()
    });
    assert_eq!(digests[0], digests[1]);
}

#[test]
fn an_unknown_archetype_is_reported_once_and_can_be_put_right() {
    let mut stage = Stage::new();
    let entity = stage.actor("Gaurdian", 0.0, 0.0);
    stage.play(0.5);
    let [problem] = stage.heard::<Problem>() else {
        panic!("{:?}", stage.heard::<Problem>());
    };
    assert_eq!(problem.entity, Some(entity));
    assert!(problem.text.contains("`Guardian`"), "{}", problem.text);
    assert_eq!(stage.state(entity), None);
    let mended = Actor::new("Guardian").team(7);
    stage.world_mut().entity_mut(entity).insert(mended);
    stage.update();
    assert_eq!(stage.skirmish().actor(entity).unwrap().team(), 7);
}

#[test]
fn replacing_or_removing_the_component_does_the_same_to_the_actor() {
    let mut stage = Stage::new();
    let entity = stage.actor("Walker", 0.0, 0.0);
    stage.update();
    let guardian = Actor::new("Guardian");
    stage.world_mut().entity_mut(entity).insert(guardian);
    stage.update();
    let actors = stage.sim().world().actors();
    let actors: Vec<_> = actors.map(|one| (one.id(), one.archetype_name())).collect();
    assert_eq!(actors, [(stage.id(entity), "Guardian")]);
    stage.world_mut().entity_mut(entity).remove::<Actor>();
    stage.update();
    assert_eq!(stage.sim().world().actors().count(), 0);
    assert_eq!(stage.state(entity), None);
}

#[test]
fn new_entities_take_over_the_actors_of_a_restored_save() {
    let (mut stage, hero, guardians) = fight("Hero");
    stage.play(3.0);
    let save = stage.sim().save().unwrap();
    let old: Vec<_> = guardians.into_iter().chain([hero]).collect();
    let ids: Vec<_> = old.iter().map(|entity| stage.id(*entity)).collect();
    stage.play(2.0);
    let (digest, place) = (stage.sim().digest(), stage.position(hero));
    for entity in old {
        stage.world_mut().despawn(entity);
    }
    stage.sim_mut().restore(&save).unwrap();
    let new: Vec<_> = ids
        .iter()
        .map(|id| stage.spawn(Actor::existing(*id)))
        .collect();
    stage.play(2.0);
    assert_eq!(
        (stage.sim().digest(), stage.position(new[3])),
        (digest, place)
    );
    assert_eq!(stage.skirmish().entity(ids[3]), Some(new[3]));
}

#[test]
fn a_timestep_that_is_too_long_is_reported_once() {
    let mut stage = Stage::new();
    let seconds = std::time::Duration::from_secs(2);
    let world = stage.world_mut();
    world.resource_mut::<Time<Virtual>>().set_max_delta(seconds);
    world.resource_mut::<Time<Fixed>>().set_timestep(seconds);
    stage.play(0.2);
    let texts: Vec<_> = stage
        .heard::<Problem>()
        .iter()
        .map(|one| &one.text)
        .collect();
    assert!(
        matches!(texts[..], [text] if text.contains("`dt`")),
        "{texts:?}"
    );
}

#[test]
fn a_summoned_actor_gets_an_entity_that_can_remove_it() {
    let stage = Stage::bare();
    stage.create(
        "witch.ron",
        r#"(
            archetypes: {"Witch": (sets: ["Witch"]), "Wolf": ()},
            sets: {"Witch": (abilities: ["Call"])},
            abilities: {"Call": (activate_on_grant: true, steps: [Summon(archetype: "Wolf")])},
        )"#,
    );
    let mut stage = stage.loading("witch.ron");
    stage.spawn(floor());
    let witch = stage.actor("Witch", 3.0, 0.0);
    stage.start();
    stage.play(0.2);
    let mut messages = stage.heard::<ActorMessage>().iter();
    let wolf = messages.find_map(|message| message.target).unwrap();
    assert_near(stage.position(wolf), stage.feet(wolf), 0.01);
    assert_near(stage.position(wolf), stage.position(witch), 2.0);
    stage.world_mut().despawn(wolf);
    stage.play(0.2);
    assert_eq!(stage.sim().world().actors().count(), 1);
}
