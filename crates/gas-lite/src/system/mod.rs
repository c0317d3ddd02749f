//! The state of every actor, and the calls that change it.
//!
//! A public call does its own work at once, then drains a queue of whatever that work caused
//! (triggers, waits, effects that switch). Actors are addressed by slot inside a call,
//! which is sound because none can be removed until it returns.

mod activation;
mod active;
mod apply;
mod attributes;
mod clock;
mod grants;
mod library;
mod loadout;
mod pool;
mod rebuild;
mod reuse;
mod script;
mod signals;
mod sounds;
pub(crate) mod state;
mod tasks;
mod view;

pub use apply::Applied;
pub use library::{
    Library,
    calculation::{Calculation, Changes},
    registry::{CustomAbility, Executed, Registry},
};
pub use loadout::Loadout;
pub use state::Grant;
pub use view::{ActiveEffect, ActorView, Breakdown, Contribution, TagSource};

use crate::{sound::GroupState, time::Nanos, *};
use attributes::Cause;
use rustc_hash::FxHashMap;
use signals::Signal;
use state::Actor;
use std::sync::Arc;

/// An index into the system's actors, valid for one call.
pub(crate) type Slot = usize;

/// The tags, attributes, effects and abilities of all actors.
///
/// Read an actor through [`actor`](Self::actor), and take what happened from [`drain`](Self::drain).
#[derive(Clone, Debug)]
#[doc(alias = "AbilitySystemComponent", alias = "ASC")]
pub struct System<Id> {
    pub(crate) library: Arc<Library<Id>>,
    /// In no meaningful order.
    pub(crate) actors: Vec<Actor<Id>>,
    /// Never iterated.
    pub(crate) slots: FxHashMap<Id, Slot>,
    /// How many actors have been added since the system was made or restored.
    actors_added: u64,
    pub(crate) now: Nanos,
    pub(crate) next_serial: u64,
    pub(crate) random: u64,
    pub(crate) reports_tag_counts: bool,
    pub(crate) sounds: Vec<GroupState<Id>>,
    pub(crate) outputs: Vec<Output<Id>>,
    timers: clock::Timers<Id>,
    spare_effects: pool::Pool<state::Active<Id>>,
    spare_runs: pool::Pool<state::Running<Id>>,
    queue: signals::Queue<Id>,
    /// The effect that is changing attributes right now.
    cause: Cause<Id>,
}

impl<Id: ActorId> System<Id> {
    /// A system with no actors, at time 0.
    pub fn new(library: Arc<Library<Id>>) -> Self {
        Self {
            sounds: vec![GroupState::default(); library.sound_groups.len()],
            library,
            actors: Vec::new(),
            slots: FxHashMap::default(),
            actors_added: 0,
            now: 0,
            next_serial: 1,
            random: 0,
            reports_tag_counts: false,
            outputs: Vec::new(),
            timers: clock::Timers::default(),
            spare_effects: pool::Pool::default(),
            spare_runs: pool::Pool::default(),
            queue: signals::Queue::default(),
            cause: None,
        }
    }

    /// Seeds the rolls for effects with a chance.
    pub fn with_seed(self, seed: u64) -> Self {
        Self {
            random: seed,
            ..self
        }
    }

    /// Also reports every change of a tag's count, not only of its presence.
    pub fn with_tag_counts(self) -> Self {
        Self {
            reports_tag_counts: true,
            ..self
        }
    }

    /// The definitions in use.
    pub fn library(&self) -> &Arc<Library<Id>> {
        &self.library
    }

    /// What has happened since the last drain, in order.
    pub fn outputs(&self) -> &[Output<Id>] {
        &self.outputs
    }

    /// Takes what has happened, in order.
    pub fn drain(&mut self) -> std::vec::Drain<'_, Output<Id>> {
        self.outputs.drain(..)
    }

    /// As [`drain`](Self::drain), but onto the end of a list, which leaves the system free to be
    /// called while they are read. With an empty list, nothing is copied.
    pub fn drain_into(&mut self, outputs: &mut Vec<Output<Id>>) {
        if outputs.is_empty() && !self.outputs.is_empty() {
            std::mem::swap(outputs, &mut self.outputs);
        } else {
            outputs.append(&mut self.outputs);
        }
    }

    /// Frees the buffer that is kept for later outputs, as after a burst of them.
    pub fn shrink_to_fit(&mut self) {
        self.outputs.shrink_to_fit();
    }

    /// Adds an actor with every attribute at its default. It may take the id of one that was
    /// removed: the effects, specs and targets left from that one then refer to nobody.
    ///
    /// # Errors
    /// The id is in use.
    pub fn add_actor(&mut self, id: Id) -> Result<(), Refusal> {
        if self.slots.contains_key(&id) {
            return Err(Refusal::DuplicateActor);
        }
        self.slots.insert(id, self.actors.len());
        self.actors_added += 1;
        self.actors.push(Actor {
            number: self.actors_added,
            ids_checked_at: self.actors_added,
            ..Actor::new(id, self.library.default_values.clone())
        });
        Ok(())
    }

    /// Removes an actor. Its abilities are cancelled and its effects removed, with the usual
    /// outputs. Effects that it put on others stay, with its last values.
    ///
    /// # Errors
    /// The actor is unknown, or this is inside a hook or custom ability.
    pub fn remove_actor(&mut self, id: Id) -> Result<(), Refusal> {
        let slot = self.slot(id)?;
        self.require_idle()?;
        self.then_drain_queue(|system| {
            system.freeze_dependents(slot);
            system.actors[slot].grants.clear();
            system.cancel_where(slot, |_, _| true);
            system.remove_effects_where(slot, |_, _| true);
        });
        // Whatever reacted to the above may have put new links on the actor.
        self.freeze_dependents(slot);
        self.unlink_actor(slot);
        self.slots.remove(&id);
        let gone = self.actors.swap_remove(slot);
        if let Some(moved) = self.actors.get(slot) {
            self.slots.insert(moved.id, slot);
        }
        self.then_drain_queue(|system| {
            for (task, owner) in gone.listeners {
                system.drop_wait(owner, task);
            }
        });
        Ok(())
    }

    /// Every actor's id, ascending.
    pub fn actor_ids(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.actors.iter().map(|actor| actor.id).collect();
        ids.sort_unstable();
        ids
    }

    /// Adds one to a loose tag's count.
    ///
    /// # Errors
    /// The actor or tag is unknown.
    #[doc(alias = "AddLooseGameplayTag")]
    pub fn add_tag(&mut self, actor: Id, tag: Tag) -> Result<(), Refusal> {
        let slot = self.slot(actor)?;
        self.check_tag(tag)?;
        self.then_drain_queue(|system| system.add_loose(slot, tag));
        Ok(())
    }

    /// Adds a loose tag unless it is held loosely already, so that a toggle is safe to repeat.
    ///
    /// # Errors
    /// The actor or tag is unknown.
    pub fn add_tag_if_missing(&mut self, actor: Id, tag: Tag) -> Result<(), Refusal> {
        if self.has_loose_tag(self.slot(actor)?, tag) {
            Ok(())
        } else {
            self.add_tag(actor, tag)
        }
    }

    /// Takes one from a loose tag's count, and returns whether there was one. Counts from effects
    /// and abilities are not touched.
    pub fn remove_tag(&mut self, actor: Id, tag: Tag) -> bool {
        let Ok(slot) = self.slot(actor) else {
            return false;
        };
        let loose = &mut self.actors[slot].loose;
        let Ok(index) = loose.binary_search_by_key(&tag, |entry| entry.0) else {
            return false;
        };
        loose[index].1 -= 1;
        if loose[index].1 == 0 {
            loose.remove(index);
        }
        self.then_drain_queue(|system| system.count_tags(slot, &[tag], -1));
        true
    }

    /// Sends a cue directly. It changes nothing but the outputs.
    pub fn send_cue(&mut self, target: Id, cue: Cue<Id>) {
        self.outputs.push(Output {
            actor: target,
            kind: OutputKind::Cue(cue),
        });
    }

    pub(crate) fn slot(&self, id: Id) -> Result<Slot, Refusal> {
        self.slots.get(&id).copied().ok_or(Refusal::UnknownActor)
    }

    fn check_tag(&self, tag: Tag) -> Result<(), Refusal> {
        self.library
            .tags()
            .names
            .get(tag.index())
            .map(|_| ())
            .ok_or(Refusal::UnknownHandle)
    }

    fn serial(&mut self) -> u64 {
        self.next_serial += 1;
        self.next_serial - 1
    }

    pub(crate) fn emit(&mut self, slot: Slot, kind: OutputKind<Id>) {
        self.outputs.push(Output {
            actor: self.actors[slot].id,
            kind,
        });
    }

    fn has_loose_tag(&self, slot: Slot, tag: Tag) -> bool {
        self.actors[slot].loose.iter().any(|entry| entry.0 == tag)
    }

    fn add_loose(&mut self, slot: Slot, tag: Tag) {
        let loose = &mut self.actors[slot].loose;
        match loose.binary_search_by_key(&tag, |entry| entry.0) {
            Ok(index) => loose[index].1 = loose[index].1.saturating_add(1),
            Err(index) => loose.insert(index, (tag, 1)),
        }
        self.count_tags(slot, &[tag], 1);
    }

    /// Adds or takes one from each tag and its ancestors.
    fn count_tags(&mut self, slot: Slot, tags: &[Tag], by: i32) {
        for &held in tags {
            let mut next = Some(held);
            while let Some(tag) = next {
                let count = self.actors[slot].tags.change(tag, held, by);
                if self.reports_tag_counts {
                    self.emit(slot, OutputKind::TagCountChanged { tag, count });
                }
                let present = by > 0;
                if count == u32::from(present) {
                    self.emit(slot, OutputKind::TagChanged { tag, present });
                    self.raise(slot, Signal::Tag(tag, present));
                }
                next = self.library.tags().parent(tag);
            }
        }
    }
}
