//! Keeps the simulation's level pieces in sync with the entities.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use skirmish::{Game, Piece, Sim, SimError};

use super::Layout;
use crate::messages::Problems;

/// The state of that sync for one simulation.
#[derive(Default)]
pub(crate) struct LevelSync {
    /// Pieces that were rejected. They are retried when they change.
    refused: BTreeMap<Entity, Piece>,
    is_rebuilding: bool,
}

impl LevelSync {
    /// Adds, removes and updates pieces to match `layout`.
    ///
    /// # Errors
    /// If the pieces are a whole new level, and it has no walkable ground.
    pub fn update<G: Game>(
        &mut self,
        sim: &mut Sim<G>,
        layout: &Layout,
        problems: &mut Problems,
    ) -> Result<(), SimError> {
        let is_wanted = |key: &u64| {
            Entity::try_from_bits(*key).is_some_and(|entity| layout.pieces.contains_key(&entity))
        };
        let keys = || sim.pieces().map(|(key, _)| key);
        let is_new_level = !keys().any(|key| is_wanted(&key));
        let gone: Vec<_> = keys().filter(|key| !is_wanted(key)).collect();
        for key in gone {
            self.is_rebuilding |= sim.remove_piece(key);
        }
        (self.refused).retain(|entity, _| layout.pieces.contains_key(entity));
        for (&entity, piece) in &layout.pieces {
            let (key, Some(piece)) = (entity.to_bits(), piece) else {
                continue;
            };
            if sim.piece(key) == Some(piece) || self.refused.get(&entity) == Some(piece) {
                continue;
            }
            match problems.report_once(entity, sim.set_piece(key, piece.clone())) {
                Some(()) => self.is_rebuilding = true,
                None => drop(self.refused.insert(entity, piece.clone())),
            }
        }
        // With no old ground to walk on meanwhile, spreading the bake over steps gains nothing.
        if is_new_level && sim.pieces().next().is_some() {
            sim.finish_changes();
            sim.check_pieces()?;
        }
        Ok(())
    }

    /// Whether changes have taken effect since the last call.
    pub fn take_finished<G: Game>(&mut self, sim: &Sim<G>) -> bool {
        sim.are_pieces_baked() && std::mem::take(&mut self.is_rebuilding)
    }
}
