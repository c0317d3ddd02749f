//! Combat's state, and what it borrows to act.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{CombatRules, Projectile};
use crate::base::{Abilities, ActorId, Actors, Bodies, Column, EventQueue, Holds};
use crate::gas_lite::{RunId, SavedSpec, Spec, Tag};
use crate::movement::Movers;
use crate::perception::{Attitudes, Perception};
use crate::terrain::Geometry;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fighter {
    /// The weapon's hilt and tip in the world, where the game supplies them.
    pub weapon: Option<[Vec3; 2]>,
    /// The health that each attacker has taken from it.
    pub damage_taken: Vec<(ActorId, f32)>,
}

/// `S` is a live spec, or a saved one in the exact form.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CombatState<S = Spec<ActorId>> {
    /// The abilities that brains wait for.
    pub runs: Holds<RunId>,
    pub fighters: Column<ActorId, Fighter>,
    pub launched: u32,
    /// Each with the effect that it carries.
    pub projectiles: Vec<(Projectile, S)>,
}

pub(crate) type ExactCombat = CombatState<SavedSpec<ActorId>>;

impl<S> CombatState<S> {
    pub fn new() -> Self {
        Self {
            runs: Holds::default(),
            fighters: Column::default(),
            launched: 0,
            projectiles: Vec::new(),
        }
    }

    /// The same with each spec converted, to save or restore it.
    pub fn convert<T, E>(&self, spec: impl Fn(&S) -> Result<T, E>) -> Result<CombatState<T>, E> {
        let projectiles = (self.projectiles.iter()).map(|(shot, old)| Ok((*shot, spec(old)?)));
        Ok(CombatState {
            runs: self.runs.clone(),
            fighters: self.fighters.clone(),
            launched: self.launched,
            projectiles: projectiles.collect::<Result<_, E>>()?,
        })
    }
}

pub(crate) struct CombatSystem<'a> {
    pub rules: &'a CombatRules,
    pub attitudes: &'a Attitudes,
    pub ability_names: &'a [Arc<str>],
    pub tags: &'a [(Tag, Arc<str>)],
    pub geometry: &'a dyn Geometry,
    pub bodies: &'a Bodies,
    pub actors: &'a mut Actors,
    pub perception: &'a mut Perception<ActorId>,
    pub movers: &'a mut Movers,
    pub abilities: &'a mut Abilities,
    pub state: &'a mut CombatState,
    pub events: &'a mut EventQueue,
    /// Reused for the actors near a weapon or a blast.
    pub nearby: Vec<ActorId>,
}

impl CombatSystem<'_> {
    /// Advances timed effects and projectiles.
    pub fn step(&mut self, dt: f32) {
        // It can only be refused for an endless chain, which the outputs report.
        let _ = self.abilities.update(dt);
        self.fly_projectiles(dt);
    }
}
