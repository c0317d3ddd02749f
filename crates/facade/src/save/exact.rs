//! The exact form: a whole simulation as plain data, laid out as this build keeps it. It is made
//! live again bit for bit, under the same definitions in any order.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Manifest;
use crate::animation::{Animator, Animators, Playback};
use crate::base::{
    Abilities, ActorId, Actors, Bodies, Clock, ControllerId, EventQueue, Settings, Slots,
    SnapshotError, damaged,
};
use crate::blackboard::{Blackboard, SavedKeys, SyncedKeys};
use crate::brain::{
    Brains, Controller, Definitions, Game, PendingCommands, Record, Renumbering, SavedCommands,
    renumber,
};
use crate::bt_core::{Brain, SavedBrain};
use crate::catalog::Catalog;
use crate::combat::ExactCombat;
use crate::declared::DeclaredState;
use crate::doors::Doors;
use crate::eqs::{Scheduler, SchedulerState};
use crate::gas_lite::SavedState;
use crate::motion_warp::{Player, PlayerState};
use crate::movement::Movers;
use crate::perception::{Perception, PerceptionState};
use crate::queries::QueryState;
use crate::senses::{SenseState, Visibility};
use crate::terrain::{SavedTerrain, Terrain};
use crate::tokens::Tokens;
use crate::traversal::TraversalState;
use crate::world::Stores;
use crate::{objects, squads};

#[derive(Serialize, Deserialize)]
pub(crate) struct Exact {
    pub manifest: Arc<Manifest>,
    clock: Clock,
    settings: Settings,
    events: EventQueue,
    actors: Actors,
    bodies: Bodies,
    pub(super) abilities: SavedState<ActorId>,
    pub terrain: SavedTerrain,
    senses: (
        PerceptionState<ActorId>,
        BTreeMap<ActorId, Vec<ActorId>>,
        Visibility,
    ),
    movers: Movers,
    combat: ExactCombat,
    animators: Vec<(ActorId, Animator, PlayerState<ActorId>)>,
    traversal: TraversalState,
    queries: QueryState,
    tokens: Tokens,
    objects: objects::saved::Section,
    squads: squads::saved::Section,
    declared: DeclaredState,
    doors: Doors,
    controllers: Slots<ControllerId, (Record, Option<SavedBrain>, SavedKeys<ActorId>)>,
    synced: SavedKeys<ActorId>,
    scheduler: SchedulerState<ActorId>,
    commands: SavedCommands,
}

/// Today's index for each that the snapshot holds.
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
            montages: Renumbering::new(&old.montages, |(name, _)| {
                catalog.animation.montages.index(name)
            }),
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

impl Exact {
    pub fn of<G: Game>(
        manifest: &Arc<Manifest>,
        catalog: &Catalog,
        stores: &Stores,
        brains: &Brains<G>,
    ) -> Result<Self, SnapshotError> {
        let animator = |(id, it): (_, &Animator)| (id, it.clone(), it.player.save());
        let controller = |_, controller: &Controller<G>| {
            let brain = controller.brain.as_ref().map(Brain::save).transpose();
            let brain = brain.map_err(|error| SnapshotError::Memory(error.to_string()))?;
            Ok(Some((
                controller.record.clone(),
                brain,
                controller.board.save(),
            )))
        };
        Ok(Self {
            manifest: manifest.clone(),
            clock: stores.clock.clone(),
            settings: stores.settings.clone(),
            events: stores.events.clone(),
            actors: stores.actors.clone(),
            bodies: stores.bodies.clone(),
            abilities: stores.abilities.save(),
            terrain: stores.terrain.save(),
            senses: (
                stores.senses.perception.save(),
                stores.senses.touching.clone(),
                stores.senses.visibility.clone(),
            ),
            movers: stores.movers.clone(),
            combat: ExactCombat::of(&stores.combat, &catalog.library),
            animators: stores.animators.iter().map(animator).collect(),
            traversal: stores.traversal.clone(),
            queries: stores.queries.clone(),
            tokens: stores.tokens.clone(),
            objects: objects::saved::Section::of(&stores.objects, &catalog.objects),
            squads: squads::saved::Section::of(&stores.squads, &catalog.squads),
            declared: stores.declared.clone(),
            doors: stores.doors.clone(),
            controllers: brains.controllers.try_filter_map(controller)?,
            synced: brains.synced.save(),
            scheduler: brains.queries.save(),
            commands: brains.commands.save(),
        })
    }

    /// `manifest` is that of `definitions`, and `present` the ground to restore onto.
    pub fn restore<G: Game>(
        &self,
        definitions: &Definitions<G>,
        manifest: &Manifest,
        present: &Terrain,
    ) -> Result<(Stores, Brains<G>), SnapshotError> {
        self.manifest.require_same(manifest)?;
        let terrain = present
            .restored(&self.terrain)
            .map_err(SnapshotError::Ground)?;
        let indices = Indices::new(&self.manifest, definitions);
        let brains = self.brains(definitions, &indices)?;
        Ok((self.stores(definitions, &indices, terrain)?, brains))
    }

    fn stores(
        &self,
        catalog: &Catalog,
        indices: &Indices,
        terrain: Terrain,
    ) -> Result<Stores, SnapshotError> {
        let library = catalog.abilities();
        self.settings.check().map_err(damaged)?;
        let (mut actors, mut movers) = (self.actors.clone(), self.movers.clone());
        for (_, actor) in actors.iter_mut() {
            actor.kind = named(indices.archetypes.get(actor.kind))?;
        }
        let all_movers = movers.without_activating().iter_mut();
        for (_, tag) in all_movers.flat_map(|(_, mover)| &mut mover.strafes) {
            *tag = tag.and_then(|tag| indices.tags.get(tag));
        }
        let mut animators = Animators::default();
        for (id, saved, player) in &self.animators {
            animators.set(*id, animator(catalog, indices, saved.clone(), player)?);
        }
        Ok(Stores {
            clock: self.clock.clone(),
            settings: self.settings.clone(),
            events: self.events.clone(),
            actors,
            bodies: self.bodies.clone(),
            abilities: Abilities::restore(library.clone(), &self.abilities).map_err(damaged)?,
            terrain,
            senses: SenseState {
                perception: Perception::restore(self.senses.0.clone()).map_err(damaged)?,
                touching: self.senses.1.clone(),
                visibility: self.senses.2.clone(),
            },
            movers,
            combat: self.combat.restore(library)?,
            animators,
            spare_playbacks: Default::default(),
            traversal: self.traversal.clone(),
            queries: self.queries.clone(),
            tokens: self.tokens.clone(),
            objects: self.objects.restore_exact(&catalog.objects)?,
            squads: self.squads.restore_exact(&catalog.squads)?,
            declared: self.declared.clone(),
            doors: self.doors.clone(),
            nearby: Vec::new(),
        })
    }

    fn brains<G: Game>(
        &self,
        definitions: &Definitions<G>,
        indices: &Indices,
    ) -> Result<Brains<G>, SnapshotError> {
        let schemas = definitions.schemas.iter().map(|(_, schema)| schema.clone());
        let synced = SyncedKeys::restore(&schemas.collect::<Vec<_>>(), &indices.keys(&self.synced));
        let query = |name: &str| definitions.query(name).ok().cloned();
        Ok(Brains {
            controllers: self
                .controllers
                .try_filter_map(|_, saved| controller(definitions, indices, saved).map(Some))?,
            queries: Scheduler::restore(self.scheduler.clone(), query).map_err(damaged)?,
            synced: synced.map_err(damaged)?,
            commands: PendingCommands::restore(&self.commands),
        })
    }
}

fn animator(
    catalog: &Catalog,
    indices: &Indices,
    mut animator: Animator,
    player: &PlayerState<ActorId>,
) -> Result<Animator, SnapshotError> {
    let mut timeline = None;
    if let Some(Playback { request, .. }) = &mut animator.playback {
        request.montage = named(indices.montages.get(request.montage))?;
        timeline = Some(&catalog.animation.montages[request.montage].timeline);
    }
    animator.player = Player::restore(player.clone(), timeline).map_err(damaged)?;
    Ok(animator)
}

fn controller<G: Game>(
    definitions: &Definitions<G>,
    indices: &Indices,
    (record, brain, keys): &(Record, Option<SavedBrain>, SavedKeys<ActorId>),
) -> Result<Controller<G>, SnapshotError> {
    let mut record = record.clone();
    record.kind = named(indices.archetypes.get(record.kind))?;
    let (kind, trees) = (
        &definitions.kinds[record.kind],
        &definitions.behaviors.trees,
    );
    let brain = kind.tree.zip(brain.as_ref());
    let brain = brain.map(|(tree, brain)| Brain::restore(&trees[tree as usize], trees, brain));
    let misfit = |error| damaged(format!("it does not fit the game's own nodes ({error})"));
    Ok(Controller {
        record,
        brain: brain.transpose().map_err(misfit)?,
        board: Blackboard::restore(&kind.schema, &indices.keys(keys)).map_err(damaged)?,
        journal: None,
    })
}
