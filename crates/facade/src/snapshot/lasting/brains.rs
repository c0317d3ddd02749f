//! Controllers, with their blackboards and their places in their trees.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::actors::ChangeCounts;
use super::{FreeIds, Held, Target, held};
use crate::blackboard::{Blackboard, Dropped, SavedKeys, SyncedKeys};
use crate::bt_core::{Brain, LastingBrain, NamedTrees, Outline, Stop};
use crate::defs::Game;
use crate::geometry::ActorId;
use crate::nodes::{self, Definitions, LastAbort, Mind, Minds, Record};
use crate::phases::roster;
use crate::snapshot::keys::{Renumbering, renumber};
use crate::snapshot::{SnapshotError, damaged};
use crate::state::{ControllerId, Hold, Outcome, Stores};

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
    pub last_abort: Option<Abort>,
    pub keys: SavedKeys<ActorId>,
    pub brain: Option<LastingBrain>,
    /// In place of `brain`, from a version 1 snapshot whose tree has changed.
    #[serde(skip)]
    pub lost_brain: Option<LostBrain>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Abort {
    t: f64,
    node: Arc<str>,
    decorator: Arc<str>,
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
    pub(super) fn of<G: Game>(
        definitions: &Definitions<G>,
        stores: &Stores,
        minds: &Minds<G>,
    ) -> Result<Self, SnapshotError> {
        let trees = named_trees(definitions);
        let controllers = minds.controllers.iter().map(|(id, controller)| {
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
                seen: ChangeCounts::of(record.seen),
                waypoints: record.waypoints,
                last_abort: record
                    .last_abort
                    .clone()
                    .map(|LastAbort { t, node, decorator }| Abort { t, node, decorator }),
                keys: controller.board.save(),
                brain: brain
                    .transpose()
                    .map_err(|error| SnapshotError::Memory(error.to_string()))?,
                lost_brain: None,
            })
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
            free_ids: FreeIds::of(&minds.controllers),
            synced: minds.synced.save(),
            outcomes: held(stores, |_, hold| match hold {
                Hold::Done(outcome) => Some(*outcome),
                _ => None,
            }),
        })
    }

    /// Returns the actors whose brains did not carry over, and whose requests must be undone.
    pub(super) fn restore<G: Game>(
        mut self,
        target: &mut Target<'_>,
        definitions: &Definitions<G>,
        minds: &mut Minds<G>,
    ) -> Result<Vec<ActorId>, SnapshotError> {
        // Restored controllers have seen no removals, so each looks through its keys once.
        (target.stores.clock.brains, target.stores.clock.removals) = (self.started, 1);
        for held in &self.outcomes {
            target.hold(held, Hold::Done(held.what))?;
        }
        self.trees
            .retain(|name, _| !target.has_changed("tree", name));
        let tag = |name: &String| Some(definitions.library.tag(name)?.index() as u32);
        let mut reader = Reader {
            definitions,
            trees: named_trees(definitions),
            outlines: self.trees,
            archetypes: Renumbering::new(&self.archetypes, |name| definitions.kinds.index(name)),
            tags: Renumbering::new(&self.tags, tag),
            restarted: Vec::new(),
        };
        let schemas: Vec<_> = definitions
            .schemas
            .iter()
            .map(|(_, schema)| schema.clone())
            .collect();
        let keys = reader.keys(target, None, &self.synced);
        let (synced, dropped) = SyncedKeys::migrate(&schemas, &keys).map_err(damaged)?;
        report_dropped(target, None, "synced key", &dropped);
        minds.synced = synced;
        let saved = self.controllers.into_iter().map(|saved| (saved.id, saved));
        let saved = self.free_ids.with(saved.collect())?;
        minds.controllers = saved.try_filter_map(|_, saved| reader.controller(target, saved))?;
        Ok(reader.restarted)
    }
}

fn report_dropped(
    target: &mut Target<'_>,
    owner: Option<ActorId>,
    kind: &str,
    dropped: &[Dropped],
) {
    for Dropped { key, reason, .. } in dropped {
        let what = format!("the {kind} `{key}` was dropped: {reason}");
        target.losses.add(owner, (kind, key), what);
    }
}

struct Reader<'a, G: Game> {
    definitions: &'a Definitions<G>,
    trees: NamedTrees<Mind<G>>,
    /// Those of the saved trees, less any that are known to have changed.
    outlines: BTreeMap<String, Outline>,
    archetypes: Renumbering,
    tags: Renumbering,
    restarted: Vec<ActorId>,
}

impl<G: Game> Reader<'_, G> {
    fn keys(
        &self,
        target: &mut Target<'_>,
        owner: Option<ActorId>,
        saved: &SavedKeys<ActorId>,
    ) -> SavedKeys<ActorId> {
        let (keys, cleared) = renumber(saved, &self.archetypes, &self.tags);
        for key in cleared {
            let what = format!("the key `{key}` was cleared, since what it named is gone");
            target.losses.add(owner, ("key", &key), what);
        }
        keys
    }

    fn controller(
        &mut self,
        target: &mut Target<'_>,
        saved: &Controller,
    ) -> Result<Option<nodes::Controller<G>>, SnapshotError> {
        let (owner, name) = (saved.actor, &saved.archetype);
        let Some(kind) = self.definitions.kinds.index(name) else {
            let what = format!("a controller was removed, since the archetype `{name}` is gone");
            target.losses.add(owner, ("archetype", name), what);
            self.restarted.extend(owner);
            return Ok(None);
        };
        if let Some(actor) = owner
            && target.actor(actor)?.controller.replace(saved.id).is_some()
        {
            return Err(damaged("two controllers possess one actor"));
        }
        let losses_before = target.losses.migration.losses.len();
        let keys = self.keys(target, owner, &saved.keys);
        let schema = &self.definitions.kinds[kind].schema;
        let (board, dropped) = Blackboard::migrate(schema, &keys).map_err(damaged)?;
        report_dropped(target, owner, "key", &dropped);
        // A tree may have entered its branch on the strength of a key that it has now lost.
        let has_its_keys = target.losses.migration.losses.len() == losses_before;
        let brain = owner.and_then(|actor| {
            let resumed = saved
                .brain
                .as_ref()
                .filter(|_| has_its_keys)
                .and_then(|brain| self.resume(kind, brain));
            resumed.or_else(|| self.restart(target, actor, kind, saved))
        });
        let record = Record {
            kind,
            actor: owner,
            tickets: saved.tickets,
            waited: saved.waited,
            thought: saved.thought,
            seen: saved.seen.restore(),
            removals: 0,
            waypoints: saved.waypoints,
            last_abort: saved.last_abort.as_ref().map(|abort| LastAbort {
                t: abort.t,
                node: abort.node.clone(),
                decorator: abort.decorator.clone(),
            }),
        };
        Ok(Some(nodes::Controller {
            record,
            brain,
            board,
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

    fn resume(&self, kind: u32, saved: &LastingBrain) -> Option<Brain<Mind<G>>> {
        let tree = self
            .definitions
            .trees
            .name(self.definitions.kinds[kind].tree?);
        let fits = **tree == *saved.tree() && saved.subtrees().all(|name| self.can_run(kind, name));
        fits.then(|| Brain::restore_lasting(saved, &self.trees, &self.outlines).ok())?
    }

    /// A brain at its start, if the archetype has a tree, with what the game had set on the old one.
    fn restart(
        &mut self,
        target: &mut Target<'_>,
        actor: ActorId,
        kind: u32,
        saved: &Controller,
    ) -> Option<Brain<Mind<G>>> {
        let definitions = self.definitions;
        let mut brain = roster::new_brain(
            definitions,
            &definitions.behaviors,
            &mut target.stores,
            kind,
        );
        if brain.is_some() || saved.brain.is_some() || saved.lost_brain.is_some() {
            let tree = definitions.kinds[kind]
                .tree
                .map(|tree| &**definitions.trees.name(tree));
            let cause = tree.map_or(("archetype", &*saved.archetype), |tree| ("tree", tree));
            target
                .losses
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
                    target.losses.add(Some(actor), ("tree", &name), what);
                }
            }
            (brain, None, Some(old)) if old.is_stopped => brain.stop(Stop::Forced),
            (brain, None, Some(old)) if old.is_paused => brain.pause(),
            _ => {}
        }
        brain
    }
}
