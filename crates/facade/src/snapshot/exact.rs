//! Makes the exact form live again, bit for bit. The definitions must be the same, in any order.

use super::keys::{Renumbering, renumber};
use super::manifest::Manifest;
use super::saved::{Saved, SavedController};
use super::{SnapshotError, damaged};
use crate::blackboard::{Blackboard, SavedKeys, SyncedKeys};
use crate::bt_core::Brain;
use crate::defs::{Catalog, Game};
use crate::eqs::Scheduler;
use crate::geometry::ActorId;
use crate::motion_warp::{Player, PlayerState};
use crate::nodes::{Controller, Definitions, Minds};
use crate::perception::Perception;
use crate::state::{Abilities, Actor, Hold, Projectiles, Stores, Terrain};

struct Indices {
    archetypes: Renumbering,
    montages: Renumbering,
    tags: Renumbering,
}

impl Indices {
    fn new(old: &Manifest, catalog: &Catalog) -> Self {
        let tag = |name: &str| Some(catalog.library.tag(name)?.index() as u32);
        Self {
            archetypes: Renumbering::new(&old.archetypes, |(name, _)| catalog.kinds.index(name)),
            montages: Renumbering::new(&old.montages, |(name, _)| catalog.montages.index(name)),
            tags: Renumbering::new(&old.tags, |(name, _)| tag(name)),
        }
    }

    fn keys(&self, saved: &SavedKeys<ActorId>) -> SavedKeys<ActorId> {
        renumber(saved, &self.archetypes, &self.tags).0
    }
}

fn named(index: Option<u32>) -> Result<u32, SnapshotError> {
    index.ok_or_else(|| damaged("an index has no name"))
}

impl Saved {
    /// `manifest` is that of `definitions`, and `present` the ground to restore onto.
    pub fn restore<G: Game>(
        &self,
        definitions: &Definitions<G>,
        manifest: &Manifest,
        present: &Terrain,
    ) -> Result<(Stores, Minds<G>), SnapshotError> {
        self.manifest.require_same(manifest)?;
        let terrain = present
            .restored(&self.terrain)
            .map_err(SnapshotError::Ground)?;
        let indices = Indices::new(&self.manifest, definitions);
        let minds = self.minds(definitions, &indices)?;
        Ok((self.stores(definitions, &indices, terrain)?, minds))
    }

    fn stores(
        &self,
        catalog: &Catalog,
        indices: &Indices,
        terrain: Terrain,
    ) -> Result<Stores, SnapshotError> {
        let library = catalog.abilities();
        self.settings.check().map_err(damaged)?;
        let flying = self.projectiles.flying.iter().map(|(projectile, spec)| {
            Ok((*projectile, library.restore_spec(spec).map_err(damaged)?))
        });
        Ok(Stores {
            clock: self.clock.clone(),
            settings: self.settings.clone(),
            terrain,
            actors: self.actors.try_filter_map(|_, (saved, player)| {
                actor(catalog, indices, saved, player).map(Some)
            })?,
            bodies: self.bodies.clone(),
            perception: Perception::restore(self.perception.clone()).map_err(damaged)?,
            abilities: Abilities::restore(library.clone(), &self.abilities).map_err(damaged)?,
            tokens: self.tokens.clone(),
            projectiles: Projectiles {
                launched: self.projectiles.launched,
                flying: flying.collect::<Result<_, SnapshotError>>()?,
            },
            journal: self.journal.clone(),
        })
    }

    fn minds<G: Game>(
        &self,
        definitions: &Definitions<G>,
        indices: &Indices,
    ) -> Result<Minds<G>, SnapshotError> {
        let schemas = definitions.schemas.iter().map(|(_, schema)| schema.clone());
        let synced = SyncedKeys::restore(&schemas.collect::<Vec<_>>(), &indices.keys(&self.synced));
        let query = |name: &str| definitions.query(name).ok().cloned();
        Ok(Minds {
            controllers: self
                .controllers
                .try_filter_map(|_, saved| controller(definitions, indices, saved).map(Some))?,
            queries: Scheduler::restore(self.queries.clone(), query).map_err(damaged)?,
            synced: synced.map_err(damaged)?,
            ..Minds::default()
        })
    }
}

fn actor(
    catalog: &Catalog,
    indices: &Indices,
    saved: &Actor,
    player: &PlayerState<ActorId>,
) -> Result<Actor, SnapshotError> {
    let mut actor = saved.clone();
    actor.kind = named(indices.archetypes.get(saved.kind))?;
    actor.holds.edit(|holds| {
        for (_, hold) in holds {
            if let Hold::Strafe { tag } = hold {
                *tag = tag.and_then(|tag| indices.tags.get(tag));
            }
        }
    });
    let mut timeline = None;
    if let Some(performance) = &mut actor.performance {
        performance.montage = named(indices.montages.get(performance.montage))?;
        timeline = Some(&catalog.montages[performance.montage].timeline);
    }
    actor.player = Player::restore(player.clone(), timeline).map_err(damaged)?;
    Ok(actor)
}

fn controller<G: Game>(
    definitions: &Definitions<G>,
    indices: &Indices,
    saved: &SavedController,
) -> Result<Controller<G>, SnapshotError> {
    let mut record = saved.record.clone();
    record.kind = named(indices.archetypes.get(record.kind))?;
    let (kind, trees) = (
        &definitions.kinds[record.kind],
        &definitions.behaviors.trees,
    );
    let brain = kind.tree.zip(saved.brain.as_ref());
    let brain = brain.map(|(tree, brain)| Brain::restore(&trees[tree as usize], trees, brain));
    let misfit = |error| damaged(format!("it does not fit the game's own nodes ({error})"));
    Ok(Controller {
        record,
        brain: brain.transpose().map_err(misfit)?,
        board: Blackboard::restore(&kind.schema, &indices.keys(&saved.board)).map_err(damaged)?,
    })
}
