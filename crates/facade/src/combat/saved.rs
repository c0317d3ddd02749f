//! Tags, attributes, effects, abilities, weapons, projectiles, blasts and summons.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::saved_shots::{
    SavedBlast, SavedShot, Unrestored, restore_shot, save_blasts, save_shots, specs_mut,
};
use super::{CombatState, CombatSystem, PendingSummon, loadout};
use crate::base::{
    Abilities, ActorId, Actors, Column, Held, Holds, Kind, Losses, Place, SnapshotError, Table,
    damaged, saved_actor,
};
use crate::gas_lite::{DropReason, Dropped, LastingState, Library, Loadout, RunId, SavedState};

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
    #[serde(default)]
    pub loadouts: Loadouts,
}

/// What each archetype gave its actors, and who those are.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Loadouts(pub Vec<(Loadout, Vec<ActorId>)>);

impl Loadouts {
    pub fn of(library: &Arc<Library<ActorId>>, kinds: &Table<Kind>, actors: &Actors) -> Self {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (id, actor) in actors.iter() {
            groups.entry(actor.kind).or_default().push(id);
        }
        let group = |(kind, ids): (u32, Vec<_>)| (loadout(library, ids[0], &kinds[kind]), ids);
        Self(groups.into_iter().map(group).collect())
    }

    /// Grants and withdraws whatever a patch has changed. `removed` are about to be removed.
    pub fn restore(
        self,
        abilities: &mut Abilities,
        (kinds, actors): (&Table<Kind>, &mut Actors),
        removed: &[ActorId],
        losses: &mut Losses,
    ) -> Result<(), SnapshotError> {
        for (old, ids) in self.0 {
            let Some(&first) = ids.first().filter(|id| !removed.contains(id)) else {
                continue;
            };
            let kind = &kinds[saved_actor(actors, first)?.kind];
            let new = loadout(abilities.library(), first, kind);
            for id in ids.into_iter().filter(|_| new != old) {
                let withdrawn = abilities.change_loadout(id, &old, &new);
                report_dropped(withdrawn.map_err(damaged)?, losses);
            }
        }
        Ok(())
    }
}

fn report_dropped(dropped: Vec<Dropped<ActorId>>, losses: &mut Losses) {
    for item in dropped {
        let (kind, name) = (item.kind.to_string(), &item.name);
        let fate = match (item.run, item.reason) {
            (Some(_), _) => "cancelled",
            (None, DropReason::Withdrawn) => "withdrawn",
            (None, _) => "dropped",
        };
        let what = format!("the {kind} `{name}` was {fate}");
        losses.add(Some(item.actor), (&kind, name), what);
    }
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
    pub fn of(
        state: &CombatState,
        abilities: &Abilities,
        library: &Library<ActorId>,
        loadouts: Loadouts,
    ) -> Self {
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
            loadouts,
        }
    }

    /// Follows a renamed attribute, and returns whether the save has it.
    pub fn rename_attribute(&mut self, former: &str, current: &str) -> bool {
        if !self.abilities.rename_attribute(former, current) {
            return false;
        }
        for spec in specs_mut(&mut self.projectiles, &mut self.blasts) {
            spec.rename_attribute(former, current);
        }
        for (loadout, _) in &mut self.loadouts.0 {
            let base = loadout.bases.remove(former);
            loadout
                .bases
                .extend(base.map(|base| (current.into(), base)));
        }
        true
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
        report_dropped(dropped, losses);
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
