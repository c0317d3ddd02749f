//! The lasting form, which every later release must read: one section for each feature.
//!
//! It is written as MessagePack with the names of its fields, and it knows definitions by name. A
//! reader skips fields that it does not know. To keep earlier saves opening:
//!
//! - give a new field `#[serde(default)]`, or make it an `Option`;
//! - rename a field or a variant only with `#[serde(alias)]`, and never change what one means;
//! - hold no struct that a simulation runs on, but for those whose names are promised already: ids,
//!   events, plain public values such as `Place`, and what data files spell, such as `Settings`.

pub(super) mod actors;
pub(super) mod animation;
pub(super) mod brains;
pub(super) mod clock;
pub(super) mod combat;
pub(super) mod movement;
pub(super) mod queries;
pub(super) mod senses;
pub(super) mod terrain;
pub(super) mod tokens;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::migration::Losses;
use super::{Manifest, Saved, SnapshotError, damaged};
use crate::crowd::Crowd;
use crate::defs::{Catalog, Game};
use crate::geometry::ActorId;
use crate::nodes::{Definitions, Minds};
use crate::perception::Perception;
use crate::phases::{roster, settle};
use crate::state::slots::{SlotId, Slots};
use crate::state::{Abilities, Actor, Bodies, Hold, Outcome, Stores, Terrain, Ticket};

#[derive(Serialize, Deserialize)]
pub(crate) struct Lasting {
    pub(super) clock: clock::Section,
    pub(super) terrain: terrain::Section,
    pub(super) actors: actors::Section,
    pub(super) senses: senses::Section,
    pub(super) movement: movement::Section,
    pub(super) animation: animation::Section,
    pub(super) combat: combat::Section,
    pub(super) queries: queries::Section,
    pub(super) tokens: tokens::Section,
    pub(super) brains: brains::Section,
}

impl Lasting {
    pub fn of<G: Game>(
        definitions: &Definitions<G>,
        stores: &Stores,
        minds: &Minds<G>,
    ) -> Result<Self, SnapshotError> {
        Ok(Self {
            clock: clock::Section::of(stores),
            terrain: terrain::Section::of(definitions, stores),
            actors: actors::Section::of(definitions, stores),
            senses: senses::Section::of(stores),
            movement: movement::Section::of(definitions, stores),
            animation: animation::Section::of(definitions, stores),
            combat: combat::Section::of(definitions, stores),
            queries: queries::Section::of(definitions, stores, minds),
            tokens: tokens::Section::of(stores),
            brains: brains::Section::of(definitions, stores, minds)?,
        })
    }

    /// Makes it live on the `present` ground, keeping by name whatever fits the definitions.
    ///
    /// `exact` is the same snapshot's exact form, if this build wrote it, with the manifest of
    /// `definitions`. Their fingerprints tell just which definitions have changed.
    pub fn restore<G: Game>(
        self,
        definitions: &Definitions<G>,
        present: &Terrain,
        exact: Option<(&Saved, &Manifest)>,
    ) -> Result<(Stores, Minds<G>, Losses), SnapshotError> {
        let mut minds = Minds::default();
        let mut target = Target::new(definitions, present, exact);
        self.clock.restore(&mut target)?;
        self.terrain.restore(&mut target)?;
        let removed = self.actors.restore(&mut target)?;
        self.movement.restore(&mut target)?;
        self.combat.restore(&mut target)?;
        self.animation.restore(&mut target)?;
        self.tokens.restore(&mut target)?;
        let restarted = self.brains.restore(&mut target, definitions, &mut minds)?;
        self.queries.restore(&mut target, definitions, &mut minds)?;
        self.senses.restore(&mut target, &minds)?;
        target.finish(&mut minds, &removed, &restarted);
        Ok((target.stores, minds, target.losses))
    }
}

/// A request that has not been released, in the section of the feature that serves it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Held<T> {
    pub actor: ActorId,
    pub ticket: Ticket,
    pub what: T,
}

/// The holds for which `save` gives something.
fn held<T>(stores: &Stores, save: impl Fn(&Actor, &Hold) -> Option<T>) -> Vec<Held<T>> {
    let mut all = Vec::new();
    for (actor, owner) in stores.actors.iter() {
        for &(ticket, ref hold) in owner.holds.iter() {
            all.extend(save(owner, hold).map(|what| Held {
                actor,
                ticket,
                what,
            }));
        }
    }
    all
}

/// What a store needs besides its entries, to hand out the same ids as it would have.
#[derive(Serialize, Deserialize)]
pub(crate) struct FreeIds {
    pub slots: Vec<u32>,
    pub issued: u32,
}

impl FreeIds {
    fn of<Id: SlotId, T>(store: &Slots<Id, T>) -> Self {
        let (slots, issued) = store.free_list();
        Self {
            slots: slots.into(),
            issued,
        }
    }

    fn with<Id: SlotId, T>(self, entries: Vec<(Id, T)>) -> Result<Slots<Id, T>, SnapshotError> {
        Slots::from_parts(entries, self.slots, self.issued)
            .ok_or_else(|| damaged("its ids contradict each other"))
    }
}

/// The simulation that the sections fill in.
struct Target<'a> {
    catalog: &'a Catalog,
    exact: Option<(&'a Saved, &'a Manifest)>,
    stores: Stores,
    disabled: BTreeSet<ActorId>,
    losses: Losses,
}

impl<'a> Target<'a> {
    fn new(
        catalog: &'a Catalog,
        present: &Terrain,
        exact: Option<(&'a Saved, &'a Manifest)>,
    ) -> Self {
        let stores = Stores {
            clock: Default::default(),
            settings: Default::default(),
            terrain: present.clone(),
            actors: Default::default(),
            bodies: Bodies {
                crowd: Crowd::default(),
            },
            perception: Perception::new(),
            abilities: Abilities::new(catalog.abilities().clone()),
            tokens: Default::default(),
            projectiles: Default::default(),
            journal: Default::default(),
        };
        Self {
            catalog,
            exact,
            stores,
            disabled: BTreeSet::new(),
            losses: Losses::default(),
        }
    }

    /// Whether a definition is known to have changed. Another release's fingerprints cannot tell.
    fn has_changed(&self, kind: &str, name: &str) -> bool {
        self.exact.is_some_and(|(old, new)| {
            old.manifest.fingerprint(kind, name) != new.fingerprint(kind, name)
        })
    }

    fn actor(&mut self, id: ActorId) -> Result<&mut Actor, SnapshotError> {
        let actor = self.stores.actors.get_mut(id);
        actor.ok_or_else(|| damaged("it names an actor that it does not hold"))
    }

    fn hold<T>(&mut self, held: &Held<T>, hold: Hold) -> Result<(), SnapshotError> {
        // A brain's tickets rise, and the game's focus, which gives way to a brain's, has the lowest.
        self.actor(held.actor)?.holds.edit(|holds| {
            let place = holds.partition_point(|(ticket, _)| *ticket < held.ticket);
            holds.insert(place, (held.ticket, hold));
        });
        Ok(())
    }

    /// Undoes what belonged to the `removed` actors and to the `restarted` actors' former brains,
    /// and carries out what follows from the ability system's losses.
    fn finish<G: Game>(
        &mut self,
        minds: &mut Minds<G>,
        removed: &[ActorId],
        restarted: &[ActorId],
    ) {
        let (catalog, stores) = (self.catalog, &mut self.stores);
        for &id in restarted {
            roster::release_brain(catalog, stores, minds, id);
        }
        for &id in removed {
            roster::remove(catalog, stores, minds, id);
        }
        settle::run(catalog, stores, minds);
        let everyone: Vec<_> = stores.actors.iter().map(|(id, _)| id).collect();
        for id in everyone {
            // A run whose ability is gone ends without a word.
            let is_over = |hold: &Hold| matches!(hold, Hold::Ability(run) if !stores.abilities.is_running(id, *run));
            if let Some(actor) = stores.actors.get_mut(id) {
                while let Some(ticket) = actor.holds.ticket_where(is_over) {
                    actor.conclude(ticket, Outcome::Interrupted);
                }
            }
            if !self.disabled.contains(&id) {
                settle::update_life(catalog, stores, minds, id);
            }
        }
        settle::run(catalog, stores, minds);
    }
}
