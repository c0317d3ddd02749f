//! Tags, attributes, effects, abilities, weapons, projectiles, blasts and summons.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::saved_shots::{
    SavedBlast, SavedShot, Unrestored, restore_shot, save_blasts, save_shots,
};
use super::{CombatState, CombatSystem, PendingSummon};
use crate::base::{
    Abilities, ActorId, Column, Held, Holds, Losses, Place, SnapshotError, damaged, saved_actor,
};
use crate::gas_lite::{LastingState, Library, RunId, SavedState};

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub abilities: LastingState<ActorId>,
    pub runs: Vec<Held<RunId>>,
    pub fighters: Vec<Fighter>,
    pub launched: u32,
    pub projectiles: Vec<SavedShot>,
    #[serde(default)]
    pub blasts: Vec<SavedBlast>,
    #[serde(default)]
    pub summons: Vec<PendingSummon>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Fighter {
    pub actor: ActorId,
    /// The hilt and the tip, where the game supplies them.
    pub weapon: Option<[Vec3; 2]>,
    pub damage_taken: Vec<(ActorId, f32)>,
    #[serde(default)]
    pub last_hit: Option<(ActorId, f64)>,
    #[serde(default)]
    pub aim: Option<Place>,
    #[serde(default)]
    pub scattered: u64,
    #[serde(default)]
    pub summoned: Vec<ActorId>,
}

/// The exact form. What carries an effect is kept as in the lasting one, which loses no bit of it.
#[derive(Serialize, Deserialize)]
pub(crate) struct ExactCombat {
    runs: Holds<RunId>,
    fighters: Column<ActorId, super::system::Fighter>,
    launched: u32,
    projectiles: Vec<SavedShot>,
    blasts: Vec<SavedBlast>,
    summons: Vec<PendingSummon>,
}

impl ExactCombat {
    pub fn of(state: &CombatState, library: &Library<ActorId>) -> Self {
        Self {
            runs: state.runs.clone(),
            fighters: state.fighters.clone(),
            launched: state.launched,
            projectiles: save_shots(&state.shots, library),
            blasts: save_blasts(&state.charges, library),
            summons: state.summons.clone(),
        }
    }

    pub fn restore(&self, library: &Library<ActorId>) -> Result<CombatState, SnapshotError> {
        let shots = (self.projectiles.iter()).map(|saved| restore_shot(saved, library));
        let charges = self.blasts.iter().map(|saved| saved.restore(library));
        Ok(CombatState {
            runs: self.runs.clone(),
            fighters: self.fighters.clone(),
            launched: self.launched,
            shots: shots.collect::<Result<_, _>>().map_err(damaged)?,
            charges: charges.collect::<Result<_, _>>().map_err(damaged)?,
            summons: self.summons.clone(),
        })
    }
}

/// What was restored, or else nothing and a loss if a definition that it needs is gone.
fn unless_lost<T>(
    restored: Result<T, Unrestored>,
    (owner, what): (ActorId, &str),
    losses: &mut Losses,
) -> Result<Option<T>, SnapshotError> {
    match restored {
        Ok(value) => Ok(Some(value)),
        Err(Unrestored::Gone(kind, name)) => {
            let what = format!("{what} was dropped, since the {kind} `{name}` is gone");
            losses.add(Some(owner), (kind, &name), what);
            Ok(None)
        }
        Err(error) => Err(damaged(error)),
    }
}

impl Section {
    pub fn of(state: &CombatState, abilities: &Abilities, library: &Library<ActorId>) -> Self {
        let fighters = state.fighters.iter().map(|(actor, fighter)| Fighter {
            actor,
            weapon: fighter.weapon,
            damage_taken: fighter.damage_taken.clone(),
            last_hit: fighter.last_hit,
            aim: fighter.aim,
            scattered: fighter.scattered,
            summoned: fighter.summoned.clone(),
        });
        Self {
            abilities: abilities.save().into(),
            runs: state.runs.save(|_, run| *run),
            fighters: fighters.collect(),
            launched: state.launched,
            projectiles: save_shots(&state.shots, library),
            blasts: save_blasts(&state.charges, library),
            summons: state.summons.clone(),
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
            (fighter.last_hit, fighter.scattered) = (saved.last_hit, saved.scattered);
            (fighter.aim, fighter.summoned) = (saved.aim, saved.summoned);
        }
        state.launched = self.launched;
        for saved in &self.projectiles {
            let (shot, what) = (
                restore_shot(saved, library),
                (saved.0.owner, "a projectile"),
            );
            state.shots.extend(unless_lost(shot, what, losses)?);
        }
        for saved in &self.blasts {
            let (charge, what) = (saved.restore(library), (saved.owner(), "a blast"));
            state.charges.extend(unless_lost(charge, what, losses)?);
        }
        for saved in self.summons {
            let (name, what) = (saved.def.archetype.clone(), (saved.summoner, "a summons"));
            let summon = system.kinds.index(&name).map(|_| saved);
            let summon = summon.ok_or(Unrestored::Gone("archetype", name));
            state.summons.extend(unless_lost(summon, what, losses)?);
        }
        Ok(())
    }
}
