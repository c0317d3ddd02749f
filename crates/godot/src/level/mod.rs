//! Keeps the simulation's pieces in step with the scene.

pub mod shapes;
mod source;

use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;

pub use self::source::IGNORED;
use self::source::{Filter, Source};
use crate::dynamic::is_present;
use crate::report::Cause;
use crate::session::Sim;

/// How many nodes are looked at in a step, in turn, for one that has moved or been disabled.
const CHECKS_PER_STEP: usize = 256;

/// What the navmeshes are baked from.
#[derive(Clone, Copy, Default, PartialEq, GodotConvert, Var, Export)]
#[godot(via = i64)]
pub enum BakeFrom {
    #[default]
    Automatic,
    Collision,
    Meshes,
    Both,
}

#[derive(Default)]
pub struct Level {
    /// By the key of the piece, which is the node's id.
    sources: BTreeMap<u64, Source>,
    /// The keys to look at in the next step, whatever their turn.
    urgent: BTreeSet<u64>,
    next_turn: u64,
    /// What `Automatic` came to. It holds for as long as the level has a piece.
    falls_back_to_meshes: bool,
}

impl Level {
    /// Reads a node afresh, if it is part of the level. `bodies` are those of the agents.
    pub fn add(&mut self, node: &Gd<Node>, bodies: &BTreeSet<InstanceId>) {
        let key = key_of(node.instance_id());
        let is_changed = match Source::of(node, bodies) {
            Some(source) => {
                self.sources.insert(key, source);
                true
            }
            None => self.sources.remove(&key).is_some(),
        };
        if is_changed {
            self.urgent.insert(key);
        }
    }

    /// Has the next update look at a node that has left the tree.
    pub fn check(&mut self, node: InstanceId) {
        let key = key_of(node);
        if self.sources.contains_key(&key) {
            self.urgent.insert(key);
        }
    }

    /// Has the next update look at every node.
    pub fn check_all(&mut self) {
        self.urgent.extend(self.sources.keys());
    }

    /// Returns whether the pieces are a whole new level, with none kept from before.
    pub fn update(&mut self, sim: &mut Sim, from: BakeFrom, layers: u32) -> bool {
        let mut keys = std::mem::take(&mut self.urgent);
        let in_turn = (self.sources.range(self.next_turn..)).chain(&self.sources);
        for (&key, _) in in_turn.take(CHECKS_PER_STEP.min(self.sources.len())) {
            keys.insert(key);
            self.next_turn = key + 1;
        }
        self.remove_gone(sim, &keys);
        let was_empty = sim.pieces().next().is_none();
        if was_empty {
            let collides = |it: &Source| is_present(&it.node) && it.collides(layers);
            self.falls_back_to_meshes = !self.sources.values().any(collides);
        }
        let (layers, meshes) = match from {
            BakeFrom::Automatic => (layers, self.falls_back_to_meshes),
            BakeFrom::Collision => (layers, false),
            BakeFrom::Meshes => (0, true),
            BakeFrom::Both => (layers, true),
        };
        for key in keys {
            if let Some(source) = self.sources.get_mut(&key) {
                let placed = place(sim, key, source, Filter { layers, meshes });
                source.errors.check(&source.node, placed);
            }
        }
        was_empty && sim.pieces().next().is_some()
    }

    fn remove_gone(&mut self, sim: &mut Sim, keys: &BTreeSet<u64>) {
        let is_gone = |key: &u64| self.sources.get(key).is_none_or(|it| !is_present(&it.node));
        for key in keys.iter().copied().filter(is_gone).collect::<Vec<_>>() {
            self.sources.remove(&key);
            sim.remove_piece(key);
        }
    }
}

fn key_of(node: InstanceId) -> u64 {
    node.to_i64().cast_unsigned()
}

fn place(sim: &mut Sim, key: u64, source: &mut Source, filter: Filter) -> Result<(), Cause> {
    match source.piece(filter, sim.definitions())? {
        Some(piece) => sim.set_piece(key, piece)?,
        None => drop(sim.remove_piece(key)),
    }
    Ok(())
}
