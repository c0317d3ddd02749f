//! Combat's state, and what it borrows to act.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Aiming, CombatRules, PlacedCharge, Shot};
use crate::base::{
    Abilities, ActorId, Actors, Bodies, Column, EventQueue, Holds, Kind, Place, Table,
};
use crate::gas_lite::{RunId, Summon, Tag};
use crate::movement::Movers;
use crate::perception::{Attitudes, Perception};
use crate::terrain::Geometry;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fighter {
    /// The weapon's hilt and tip in the world, where the game supplies them.
    pub weapon: Option<[Vec3; 2]>,
    /// The health that each attacker has taken from it.
    pub damage_taken: Vec<(ActorId, f32)>,
    /// Who last took health from it and when, unless it has since lost some to nobody.
    pub last_hit: Option<(ActorId, f64)>,
    /// What it last took aim at.
    pub aim: Option<Place>,
    /// How many of its shots have been scattered, which is its place in its random stream.
    pub scattered: u64,
    /// Those whom it has summoned. Some may have died or gone.
    pub summoned: Vec<ActorId>,
}

// The lasting form holds it by the names of its fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PendingSummon {
    pub summoner: ActorId,
    pub def: Summon,
    /// Where `def.near` was.
    pub place: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CombatState {
    /// The abilities that brains wait for.
    pub runs: Holds<RunId>,
    pub fighters: Column<ActorId, Fighter>,
    pub launched: u32,
    pub shots: Vec<Shot>,
    pub charges: Vec<PlacedCharge>,
    pub summons: Vec<PendingSummon>,
}

pub(crate) struct CombatSystem<'a> {
    pub rules: &'a CombatRules,
    pub seed: u64,
    pub kinds: &'a Table<Kind>,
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
    pub nearby: &'a mut Vec<ActorId>,
}

impl CombatSystem<'_> {
    /// Advances timed effects, blasts and projectiles.
    pub fn step(&mut self, dt: f32) {
        // It can only be refused for an endless chain, which the outputs report.
        let _ = self.abilities.update(dt);
        self.count_down_blasts(dt);
        self.fly_projectiles(dt);
    }

    pub(super) fn aiming(&self) -> Aiming<'_> {
        Aiming {
            kinds: self.kinds,
            geometry: self.geometry,
            bodies: self.bodies,
            actors: self.actors,
            perception: self.perception,
        }
    }
}
