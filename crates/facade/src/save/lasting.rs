//! The lasting form, which every later release must read: one section for each feature.
//!
//! It is written as MessagePack with the names of its fields, and it knows definitions by name. A
//! reader skips fields that it does not know. To keep earlier saves opening:
//!
//! - give a new field `#[serde(default)]`, or make it an `Option`;
//! - rename a field or a variant only with `#[serde(alias)]`, and never change what one means;
//! - hold no struct that a simulation runs on, but for those whose names are promised already: ids,
//!   events, plain public values such as `Place`, and what data files spell, such as `Settings`.

use serde::{Deserialize, Serialize};

use super::{Exact, Manifest};
use crate::base::{ActorId, Losses, SnapshotError, damaged};
use crate::brain::{AnyControllers, Brains, Definitions, Game};
use crate::terrain::Terrain;
use crate::world::{ActorView, Stores, World};
use crate::{
    animation, base, brain, combat, declared, doors, movement, objects, queries, senses, squads,
    terrain, tokens, traversal,
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Lasting {
    pub(super) clock: base::saved::clock::Section,
    pub(super) terrain: terrain::saved::Section,
    pub(super) actors: base::saved::actors::Section,
    pub(super) senses: senses::saved::Section,
    pub(super) movement: movement::saved::Section,
    pub(super) animation: animation::saved::Section,
    pub(super) combat: combat::saved::Section,
    pub(super) queries: queries::saved::Section,
    pub(super) tokens: tokens::saved::Section,
    #[serde(default)]
    pub(super) objects: objects::saved::Section,
    #[serde(default)]
    pub(super) squads: squads::saved::Section,
    #[serde(default)]
    pub(super) declared: declared::saved::Section,
    #[serde(default)]
    pub(super) doors: doors::saved::Section,
    #[serde(default)]
    pub(super) traversal: traversal::saved::Section,
    pub(super) brains: brain::saved::Section,
}

/// A simulation that has been read, and what is left to do to it.
pub(crate) struct Restored<G: Game> {
    pub stores: Stores,
    pub brains: Brains<G>,
    pub losses: Losses,
    /// The actors whose archetypes are gone.
    pub to_remove: Vec<ActorId>,
    /// The actors whose brains did not carry over, and whose requests must be undone.
    pub restarted: Vec<ActorId>,
    /// The actors whose archetypes have come to need a controller.
    pub to_possess: Vec<ActorId>,
    pub disabled: Vec<ActorId>,
}

impl Lasting {
    pub fn of<G: Game>(
        definitions: &Definitions<G>,
        stores: &Stores,
        brains: &Brains<G>,
    ) -> Result<Self, SnapshotError> {
        let (catalog, actors) = (&*definitions.catalog, &stores.actors);
        let world = World::new(catalog, stores, None);
        let is_enabled = |id| world.actor(id).is_some_and(ActorView::is_enabled);
        let query = |name: &str| definitions.query(name).ok().cloned();
        let schema = |id| brains.schema_of(&actors[id]);
        let (terrain, tags) = (&catalog.terrain, &catalog.tags);
        Ok(Self {
            clock: base::saved::clock::Section::of(&stores.clock, &stores.settings, &stores.events),
            terrain: terrain::saved::Section::of(terrain, &stores.terrain),
            actors: base::saved::actors::Section::of(&catalog.kinds, actors, is_enabled),
            senses: senses::saved::Section::of(&stores.senses),
            movement: movement::saved::Section::of(
                &stores.movers,
                actors,
                &stores.bodies,
                terrain,
                tags,
            ),
            animation: animation::saved::Section::of(&stores.animators, &catalog.animation),
            combat: combat::saved::Section::of(
                &stores.combat,
                &stores.abilities,
                &catalog.library,
                combat::saved::Loadouts::of(&catalog.library, &catalog.kinds, actors),
            ),
            queries: queries::saved::Section::of(
                &stores.queries,
                brains.queries.save().to_lasting(query),
                schema,
            ),
            tokens: tokens::saved::Section::of(&stores.tokens),
            objects: objects::saved::Section::of(&stores.objects, &catalog.objects),
            squads: squads::saved::Section::of(&stores.squads, &catalog.squads),
            declared: declared::saved::Section::of(&stores.declared),
            doors: doors::saved::Section::of(&stores.doors),
            traversal: traversal::saved::Section::of(&stores.traversal),
            brains: brain::saved::Section::of(definitions, stores, brains)?,
        })
    }

    /// Makes it live on the `present` ground, keeping by name whatever fits the definitions.
    ///
    /// `exact` is the same snapshot's exact form, if this build wrote it, with the manifest of
    /// `definitions`. Their fingerprints tell just which definitions have changed.
    pub fn restore<G: Game>(
        mut self,
        definitions: &Definitions<G>,
        present: &Terrain,
        exact: Option<(&Exact, &Manifest)>,
    ) -> Result<Restored<G>, SnapshotError> {
        let (catalog, mut losses, mut brains) =
            (&*definitions.catalog, Losses::default(), Brains::default());
        let has_renames = self.rename_archetypes(catalog) | self.rename_attributes(catalog);
        self.rename_keys(catalog);
        // A new name changes the fingerprint of every ability and montage that mentions it. Those
        // are then compared by their steps and windows, as for a save of another build.
        let trusts_fingerprints = !has_renames;
        let has_changed = &|kind: &str, name: &str| {
            exact.is_some_and(|(old, new)| {
                old.manifest.fingerprint(kind, name) != new.fingerprint(kind, name)
            })
        };
        let exact = exact.map(|(exact, _)| exact);
        // On the very ground that it was saved on, no tile needs to be built again.
        let same_terrain = exact
            .filter(|_| !has_changed("setting", "areas") && !has_changed("setting", "channels"));
        let terrain = match same_terrain.and_then(|exact| present.restored(&exact.terrain).ok()) {
            Some(terrain) => terrain,
            None => (self.terrain).restore(&catalog.terrain, present, &mut losses)?,
        };
        let (clock, events, settings) = self.clock.restore()?;
        let mut stores = Stores::new(catalog, terrain, settings).map_err(damaged)?;
        (stores.clock, stores.events) = (clock, events);
        let everyone: Vec<_> = self
            .actors
            .actors
            .iter()
            .map(|it| (it.id, it.disabled))
            .collect();
        let (actors, bodies) = (&mut stores.actors, &mut stores.bodies);
        let to_possess = self.actors.to_possess(&catalog.kinds);
        let to_remove = (self.actors).restore(&catalog.kinds, actors, bodies, &mut losses)?;
        everyone.iter().for_each(|(id, _)| stores.add_columns(*id));

        (self.movement).restore(stores.movement(catalog), &mut losses)?;
        let abilities = exact
            .filter(|_| trusts_fingerprints)
            .map(|it| &it.abilities);
        let loadouts = std::mem::take(&mut self.combat.loadouts);
        let combat = stores.combat(catalog, None);
        (self.combat).restore(combat, &catalog.library, abilities, &mut losses)?;
        let cast = (&catalog.kinds, &mut stores.actors);
        loadouts.restore(&mut stores.abilities, cast, &to_remove, &mut losses)?;
        let has_changed = &|kind: &str, name: &str| {
            (trusts_fingerprints || kind != "montage") && has_changed(kind, name)
        };
        (self.animation).restore(stores.animation(catalog), has_changed, &mut losses)?;
        stores.traversal = self.traversal.restore();
        stores.tokens = self.tokens.restore(&mut stores.actors)?;
        (self.objects).restore(stores.objects(catalog), &mut losses)?;
        (self.squads).restore(stores.squads(catalog, None), &mut losses)?;
        stores.declared = self.declared.restore(&mut stores.actors)?;
        stores.doors = self.doors.restore();
        let restarted =
            (self.brains).restore(definitions, &mut stores, &mut brains, &mut losses)?;
        let (queries, schema) = (&definitions.behaviors.queries, |it: &_| {
            brains.schema_of(it)
        });
        brains.queries = (self.queries).restore(stores.queries(), queries, schema, &mut losses)?;
        let controller_kind = |actor: &_| brains.controllers.kind_of(actor);
        (self.senses).restore(stores.senses(catalog, None), controller_kind)?;

        let disabled = everyone.iter().filter_map(|&(id, it)| it.then_some(id));
        Ok(Restored {
            stores,
            brains,
            losses,
            to_remove,
            restarted,
            to_possess,
            disabled: disabled.collect(),
        })
    }
}
