//! Tags, attributes, effects, abilities, weapons and projectiles.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{CombatState, CombatSystem};
use crate::base::{Abilities, ActorId, Held, Holds, Losses, SnapshotError, damaged, saved_actor};
use crate::gas_lite::{LastingState, Library, RestoreError, RunId, SavedSpec, SavedState};

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub abilities: LastingState<ActorId>,
    pub runs: Vec<Held<RunId>>,
    pub fighters: Vec<Fighter>,
    pub launched: u32,
    pub projectiles: Vec<(Projectile, SavedSpec<ActorId>)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Fighter {
    pub actor: ActorId,
    /// The hilt and the tip, where the game supplies them.
    pub weapon: Option<[Vec3; 2]>,
    pub damage_taken: Vec<(ActorId, f32)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Projectile {
    number: u32,
    owner: ActorId,
    position: Vec3,
    velocity: Vec3,
    radius: f32,
    seconds_left: f32,
    team: u8,
    gravity: f32,
    blockable: bool,
}

impl Projectile {
    fn of(shot: &super::Projectile) -> Self {
        Self {
            number: shot.number,
            owner: shot.owner,
            position: shot.position,
            velocity: shot.velocity,
            radius: shot.radius,
            seconds_left: shot.seconds_left,
            team: shot.team,
            gravity: shot.gravity,
            blockable: shot.blockable,
        }
    }

    fn restore(&self) -> super::Projectile {
        super::Projectile {
            number: self.number,
            owner: self.owner,
            position: self.position,
            velocity: self.velocity,
            radius: self.radius,
            seconds_left: self.seconds_left,
            team: self.team,
            gravity: self.gravity,
            blockable: self.blockable,
        }
    }
}

impl Section {
    pub fn of(state: &CombatState, abilities: &Abilities, library: &Library<ActorId>) -> Self {
        let fighters = state.fighters.iter().map(|(actor, fighter)| Fighter {
            actor,
            weapon: fighter.weapon,
            damage_taken: fighter.damage_taken.clone(),
        });
        let projectile = |(shot, spec): &(_, _)| (Projectile::of(shot), library.save_spec(spec));
        Self {
            abilities: abilities.save().into(),
            runs: state.runs.save(|_, run| *run),
            fighters: fighters.collect(),
            launched: state.launched,
            projectiles: state.projectiles.iter().map(projectile).collect(),
        }
    }

    /// `exact` is the same state in the exact form, if this build wrote it.
    pub fn restore(
        self,
        system: CombatSystem<'_>,
        library: &Arc<Library<ActorId>>,
        exact: Option<&SavedState<ActorId>>,
        losses: &mut Losses,
    ) -> Result<(), SnapshotError> {
        let restored = match exact {
            // Its fingerprints show changes that the lasting form has to guess at.
            Some(exact) => Abilities::restore_migrating(library.clone(), exact),
            None => Abilities::restore_lasting(library.clone(), self.abilities),
        };
        let (abilities, dropped) = restored.map_err(damaged)?;
        *system.abilities = abilities;
        for item in dropped {
            let (kind, name) = (item.kind.to_string(), &item.name);
            let fate = if item.run.is_some() {
                "cancelled"
            } else {
                "dropped"
            };
            let what = format!("the {kind} `{name}` was {fate}");
            losses.add(Some(item.actor), (&kind, name), what);
        }
        let state = system.state;
        state.runs = Holds::restore(&self.runs, system.actors, |_, run| *run)?;
        for saved in self.fighters {
            saved_actor(system.actors, saved.actor)?;
            let fighter = state.fighters.entry(saved.actor);
            (fighter.weapon, fighter.damage_taken) = (saved.weapon, saved.damage_taken);
        }
        state.launched = self.launched;
        for (shot, spec) in &self.projectiles {
            match library.restore_spec(spec) {
                Ok(spec) => state.projectiles.push((shot.restore(), spec)),
                Err(RestoreError::Changed { name, .. }) => {
                    let what =
                        format!("a projectile was dropped, since the effect `{name}` is gone");
                    losses.add(Some(shot.owner), ("effect", &name), what);
                }
                Err(error) => return Err(damaged(error)),
            }
        }
        Ok(())
    }
}
