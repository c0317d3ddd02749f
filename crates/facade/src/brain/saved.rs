//! Controllers, with their blackboards and their places in their trees.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Brains, Definitions, Game, LastAbort, Mind, PendingCommands, Record, Renumbering,
    SavedCommands, renumber,
};
use crate::base::{
    ActorId, ChangeCounts, ControllerId, FreeIds, Held, Losses, Outcome, SnapshotError, damaged,
    saved_actor,
};
use crate::blackboard::{Blackboard, Dropped, SavedKeys, SyncedKeys};
use crate::bt_core::{Brain, LastingBrain, NamedTrees, Outline, Stop, TreeMigration};
use crate::world::Stores;

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub trees: BTreeMap<String, Outline>,
    /// The names behind the values of `Class` keys.
    pub archetypes: Vec<String>,
    /// The names behind the values of `Tag` keys.
    pub tags: Vec<String>,
    /// How many brains have been started.
    pub started: u64,
    pub controllers: Vec<Controller>,
    pub free_ids: FreeIds,
    pub synced: SavedKeys<ActorId>,
    /// How requests ended that the brains have yet to release.
    pub outcomes: Vec<Held<Outcome>>,
    /// The game's, in a step that is half taken.
    #[serde(default)]
    pub commands: SavedCommands,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Controller {
    pub id: ControllerId,
    pub archetype: String,
    pub actor: Option<ActorId>,
    pub tickets: u64,
    pub waited: f32,
    pub thought: u64,
    pub seen: ChangeCounts,
    pub waypoints: u32,
    pub last_abort: Option<LastAbort>,
    pub keys: SavedKeys<ActorId>,
    pub brain: Option<LastingBrain>,
    /// In place of `brain`, from a version 1 snapshot whose tree has changed.
    #[serde(skip)]
    pub lost_brain: Option<LostBrain>,
}

#[derive(Clone, Copy)]
pub(crate) struct LostBrain {
    pub is_paused: bool,
    pub is_stopped: bool,
}

pub(crate) fn named_trees<G: Game>(definitions: &Definitions<G>) -> NamedTrees<Mind<G>> {
    let trees = definitions.behaviors.trees.iter().cloned();
    definitions.trees.names().zip(trees).collect()
}

impl Section {
    pub fn of<G: Game>(
        definitions: &Definitions<G>,
        stores: &Stores,
        brains: &Brains<G>,
    ) -> Result<Self, SnapshotError> {
        let trees = named_trees(definitions);
        let controllers = brains.controllers.iter().map(|(id, controller)| {
            let record = &controller.record;
            let brain = controller
                .brain
                .as_ref()
                .map(|brain| brain.save_lasting(&trees));
            Ok(Controller {
                id,
                archetype: definitions.kinds.name(record.kind).to_string(),
                actor: record.actor,
                tickets: record.tickets,
                waited: record.waited,
                thought: record.thought,
                seen: record.seen,
                waypoints: record.waypoints,
                last_abort: record.last_abort.clone(),
                keys: controller.board.save(),
                brain: brain
                    .transpose()
                    .map_err(|error| SnapshotError::Memory(error.to_string()))?,
                lost_brain: None,
            })
        });
        let outcomes = stores.actors.iter().flat_map(|(id, actor)| {
            (actor.outcomes.iter()).map(move |&(ticket, outcome)| Held::new(id, ticket, outcome))
        });
        Ok(Self {
            trees: trees.outlines(),
            archetypes: definitions.kinds.names().map(String::from).collect(),
            tags: definitions
                .tags
                .iter()
                .map(|(_, name)| name.to_string())
                .collect(),
            started: stores.clock.brains,
            controllers: controllers.collect::<Result<_, SnapshotError>>()?,
            free_ids: FreeIds::of(&brains.controllers),
            synced: brains.synced.save(),
            outcomes: outcomes.collect(),
            commands: brains.commands.save(),
        })
    }

    /// Returns the actors whose brains did not carry over, and whose requests must be undone.
    pub fn restore<G: Game>(
        self,
        definitions: &Definitions<G>,
        stores: &mut Stores,
        brains: &mut Brains<G>,
        losses: &mut Losses,
    ) -> Result<Vec<ActorId>, SnapshotError> {
        // Restored controllers have seen no removals, so each looks through its keys once.
        (stores.clock.brains, stores.clock.removals) = (self.started, 1);
        for held in &self.outcomes {
            (held.reopen(&mut stores.actors)?.outcomes).push((held.ticket, held.what));
        }
        let (trees, renames) = (
            named_trees(definitions),
            Vec::from_iter(definitions.renames.all()),
        );
        let tag = |name: &String| Some(definitions.library.tag(name)?.index() as u32);
        let mut reader = Reader {
            definitions,
            trees: TreeMigration::with_renames(&trees, &self.trees, &renames),
            archetypes: Renumbering::new(&self.archetypes, |name| definitions.kinds.index(name)),
            tags: Renumbering::new(&self.tags, tag),
            restarted: Vec::new(),
            stores,
            losses,
        };
        let schemas: Vec<_> = definitions
            .schemas
            .iter()
            .map(|(_, schema)| schema.clone())
            .collect();
        let keys = reader.keys(None, &self.synced);
        let (synced, dropped) = SyncedKeys::migrate(&schemas, &keys).map_err(damaged)?;
        report_dropped(reader.losses, None, "synced key", &dropped);
        brains.synced = synced;
        brains.commands = PendingCommands::restore(&self.commands);
        let saved = self.controllers.into_iter().map(|saved| (saved.id, saved));
        let saved = self.free_ids.with(saved.collect())?;
        brains.controllers = saved.try_filter_map(|_, saved| reader.controller(saved))?;
        Ok(reader.restarted)
    }
}

fn report_dropped(losses: &mut Losses, owner: Option<ActorId>, kind: &str, dropped: &[Dropped]) {
    for Dropped { key, reason, .. } in dropped {
        let what = format!("the {kind} `{key}` was dropped: {reason}");
        losses.add(owner, (kind, key), what);
    }
}

struct Reader<'a, G: Game> {
    definitions: &'a Definitions<G>,
    trees: TreeMigration<'a, Mind<G>>,
    archetypes: Renumbering,
    tags: Renumbering,
    restarted: Vec<ActorId>,
    stores: &'a mut Stores,
    losses: &'a mut Losses,
}

impl<G: Game> Reader<'_, G> {
    fn keys(&mut self, owner: Option<ActorId>, saved: &SavedKeys<ActorId>) -> SavedKeys<ActorId> {
        let (keys, cleared) = renumber(saved, &self.archetypes, &self.tags);
        for key in cleared {
            let what = format!("the key `{key}` was cleared, since what it named is gone");
            self.losses.add(owner, ("key", &key), what);
        }
        keys
    }

    fn controller(
        &mut self,
        saved: &Controller,
    ) -> Result<Option<super::Controller<G>>, SnapshotError> {
        let (owner, name) = (saved.actor, &saved.archetype);
        let Some(kind) = self.definitions.kinds.index(name) else {
            let what = format!("a controller was removed, since the archetype `{name}` is gone");
            self.losses.add(owner, ("archetype", name), what);
            self.restarted.extend(owner);
            return Ok(None);
        };
        if let Some(actor) = owner
            && saved_actor(&mut self.stores.actors, actor)?
                .controller
                .replace(saved.id)
                .is_some()
        {
            return Err(damaged("two controllers possess one actor"));
        }
        let losses_before = self.losses.migration.losses.len();
        let keys = self.keys(owner, &saved.keys);
        let is_any_cleared = self.losses.migration.losses.len() > losses_before;
        let schema = &self.definitions.kinds[kind].schema;
        let (board, dropped) = Blackboard::migrate(schema, &keys).map_err(damaged)?;
        report_dropped(self.losses, owner, "key", &dropped);
        // A tree may have entered its branch on the strength of a value that is now lost. That does
        // not matter if the key was removed and no other has taken its place.
        let is_replaced =
            !dropped.is_empty() && keys.values().len() - dropped.len() < schema.keys().len();
        let resumable = saved
            .brain
            .as_ref()
            .filter(|_| !is_any_cleared && !is_replaced);
        let resumed =
            (owner.zip(resumable)).and_then(|(actor, brain)| self.resume(actor, kind, brain));
        let restarts = owner.is_some() && resumed.is_none();
        let brain = resumed.or_else(|| self.restart(owner?, kind, saved));
        let record = Record {
            kind,
            actor: owner,
            tickets: saved.tickets,
            waited: saved.waited,
            thought: saved.thought,
            seen: saved.seen,
            removals: 0,
            // A tree that starts again asks anew for the waypoint that it was walking to.
            waypoints: saved.waypoints.saturating_sub(restarts.into()),
            last_abort: saved.last_abort.clone(),
        };
        Ok(Some(super::Controller {
            record,
            brain,
            board,
            journal: None,
        }))
    }

    /// Whether the archetype's blackboard has the keys that the tree of this name needs.
    fn can_run(&self, kind: u32, tree: &str) -> bool {
        let (catalog, schema) = (self.definitions, &self.definitions.kinds[kind].schema);
        catalog
            .trees
            .index(tree)
            .is_some_and(|tree| catalog.fits(schema, &catalog.trees[tree]))
    }

    fn resume(
        &mut self,
        actor: ActorId,
        kind: u32,
        saved: &LastingBrain,
    ) -> Option<Brain<Mind<G>>> {
        let tree = self
            .definitions
            .trees
            .name(self.definitions.kinds[kind].tree?);
        let fits = **tree == *saved.tree() && saved.subtrees().all(|name| self.can_run(kind, name));
        let (brain, restarted) =
            fits.then(|| Brain::restore_lasting(saved, &self.trees).ok())??;
        for task in restarted {
            let what = format!("its task `{task}` has changed, and was started again");
            self.losses.add(Some(actor), ("tree", saved.tree()), what);
        }
        Some(brain)
    }

    /// A brain at its start, if the archetype has a tree, with what the game had set on the old one.
    fn restart(&mut self, actor: ActorId, kind: u32, saved: &Controller) -> Option<Brain<Mind<G>>> {
        let definitions = self.definitions;
        let mut brain = definitions.new_brain(kind, self.stores);
        if brain.is_some() || saved.brain.is_some() || saved.lost_brain.is_some() {
            let tree = definitions.kinds[kind]
                .tree
                .map(|tree| &**definitions.trees.name(tree));
            let cause = tree.map_or(("archetype", &*saved.archetype), |tree| ("tree", tree));
            self.losses
                .add(Some(actor), cause, "its tree was started afresh".into());
            self.restarted.push(actor);
        }
        match (brain.as_mut()?, &saved.brain, saved.lost_brain) {
            (brain, Some(old), _) => {
                let usable = old.subtrees().filter(|name| self.can_run(kind, name));
                let usable =
                    usable.filter_map(|name| Some((name, definitions.tree(name).ok()?.clone())));
                for name in brain.inherit(old, &usable.collect()) {
                    let what = format!("the subtree `{name}` was taken out of its slot");
                    self.losses.add(Some(actor), ("tree", &name), what);
                }
            }
            (brain, None, Some(old)) if old.is_stopped => brain.stop(Stop::Forced),
            (brain, None, Some(old)) if old.is_paused => brain.pause(),
            _ => {}
        }
        brain
    }
}
