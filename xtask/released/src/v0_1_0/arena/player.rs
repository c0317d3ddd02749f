//! The hero: a body that the game moves, with abilities that the keys start.

use bevy::prelude::*;
use skirmish_bevy::prelude::*;
use skirmish_bevy::skirmish::motion_warp::Target;
use skirmish_bevy::skirmish::navmesh::Reach;
use skirmish_bevy::skirmish::{ActorView, World};

const ABILITIES: [(KeyCode, &str); 3] = [
    (KeyCode::KeyJ, "Sword"),
    (KeyCode::KeyK, "Block"),
    (KeyCode::KeyL, "Sidestep"),
];

const DIRECTIONS: [([KeyCode; 2], Vec3); 4] = [
    ([KeyCode::KeyW, KeyCode::ArrowUp], Vec3::NEG_Z),
    ([KeyCode::KeyA, KeyCode::ArrowLeft], Vec3::NEG_X),
    ([KeyCode::KeyS, KeyCode::ArrowDown], Vec3::Z),
    ([KeyCode::KeyD, KeyCode::ArrowRight], Vec3::X),
];

/// The hero faces and lunges at the nearest guardian within this many metres.
const LOCK_ON: f32 = 4.0;
const TURN_SPEED: f32 = 14.0;

#[derive(Component)]
pub struct Player;

pub fn plugin(app: &mut App) {
    // In `Update`, since a fixed step can miss the one frame in which a key goes down.
    app.add_systems(Update, use_abilities)
        .add_systems(FixedUpdate, walk.in_set(SkirmishSystems::Move));
}

fn use_abilities(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<&ActorState, With<Player>>,
    mut skirmish: ResMut<Skirmish>,
) -> Result {
    let chosen = ABILITIES.iter().find(|(key, _)| keys.just_pressed(*key));
    let (Some((_, ability)), Some(sim)) = (chosen, skirmish.sim_mut()) else {
        return Ok(());
    };
    let Some(hero) = sim.actor(player.id).filter(|hero| !is_busy(*hero)) else {
        return Ok(());
    };
    let foe = foe(sim.world(), hero).map(ActorView::position);
    match sim.activate(player.id, ability) {
        Ok(_) => {
            if let Some(foe) = foe {
                let montages = sim.player_mut(player.id)?;
                montages.set_target_until_end("Target", Target::Location(foe))?;
            }
        }
        Err(refusal) => debug!("{refusal}"),
    }
    Ok(())
}

/// A small character controller. A game with physics would hand `velocity` to that instead.
fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    skirmish: Res<Skirmish>,
    player: Single<(Entity, &ActorState, &mut Transform), With<Player>>,
) {
    let (entity, state, mut transform) = player.into_inner();
    let (Some(sim), Some(hero)) = (skirmish.sim(), skirmish.actor(entity)) else {
        return;
    };
    let mut velocity = Vec3::ZERO;
    if state.is_driven {
        (velocity, transform.rotation) = (state.wanted_velocity, state.wanted_rotation);
    } else if state.is_alive {
        if !is_busy(hero) {
            let held = DIRECTIONS.iter().filter(|(own, _)| keys.any_pressed(*own));
            let way: Vec3 = held.map(|(_, direction)| direction).sum();
            velocity = way.normalize_or_zero() * hero.archetype().speed;
        }
        let to_foe = foe(sim.world(), hero).map(|foe| (foe.position() - hero.position()).to_bevy());
        if let Ok(facing) = Dir3::new(to_foe.unwrap_or(velocity).with_y(0.0)) {
            let goal = Transform::IDENTITY.looking_to(facing, Vec3::Y).rotation;
            transform
                .rotation
                .smooth_nudge(&goal, TURN_SPEED, time.delta_secs());
        }
    }
    let goal = transform.translation + velocity * time.delta_secs();
    let goal = clear_of_others(sim.world(), hero, goal).to_skirmish();
    let (mesh, filter) = (hero.mesh(), hero.filter(None));
    let start = mesh.nearest(
        transform.translation.to_skirmish(),
        Reach::default(),
        filter,
    );
    if let Some(end) = start.and_then(|start| mesh.slide(start, goal, filter)) {
        transform.translation = end.position.to_bevy();
    }
}

fn is_busy(hero: ActorView<'_>) -> bool {
    hero.animation().montage.is_some()
}

fn others<'a>(world: World<'a>, hero: ActorView<'a>) -> impl Iterator<Item = ActorView<'a>> {
    let actors = world.actors();
    actors.filter(move |other| other.is_alive() && other.id() != hero.id())
}

fn foe<'a>(world: World<'a>, hero: ActorView<'a>) -> Option<ActorView<'a>> {
    let distance = |other: &ActorView<'_>| other.position().distance(hero.position());
    let near = others(world, hero).filter(|other| distance(other) < LOCK_ON);
    near.min_by(|one, other| distance(one).total_cmp(&distance(other)))
}

fn clear_of_others(world: World<'_>, hero: ActorView<'_>, goal: Vec3) -> Vec3 {
    others(world, hero).fold(goal, |goal, other| {
        let away = goal - other.position().to_bevy();
        let overlap = hero.radius() + other.radius() - away.length();
        goal + away.with_y(0.0).normalize_or_zero() * overlap.max(0.0)
    })
}
