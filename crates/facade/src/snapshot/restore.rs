//! Makes a saved simulation live again, keeping by name whatever still fits the definitions.
//! Under unchanged definitions and ground that is everything, bit for bit.

use std::fmt;

use super::manifest::{Fate, List, Manifest};
use super::saved::{Saved, SavedController};
use super::{SnapshotError, damaged};
use crate::blackboard::{Blackboard, ClassId, SavedKeys, SyncedKeys, TagId, Value};
use crate::bt_core::{Brain, Stop};
use crate::defs::{FilterId, Game};
use crate::eqs::Scheduler;
use crate::gas_lite::MontageOutcome;
use crate::geometry::ActorId;
use crate::motion_warp::{Player, PlayerState};
use crate::nodes::{Controller, Definitions, Minds};
use crate::perception::Perception;
use crate::phases::stage::Stage;
use crate::phases::{legs, roster, settle};
use crate::state::{Abilities, Actor, ControllerId, Hold, Outcome, Projectiles, Stores, Terrain};

/// Something that did not carry over to changed definitions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// Whose it was.
    pub actor: Option<ActorId>,
    /// What it was, and what became of it.
    pub what: String,
}

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.actor {
            Some(actor) => write!(formatter, "actor {actor}: {}", self.what),
            None => formatter.write_str(&self.what),
        }
    }
}

/// What a change of definitions cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Migration {
    /// Everything that was dropped or started afresh.
    pub losses: Vec<Loss>,
}

struct Restorer<'a, G: Game> {
    definitions: &'a Definitions<G>,
    old: &'a Manifest,
    new: &'a Manifest,
    migration: Migration,
    // What has to be put right once all the stores are back.
    outcasts: Vec<ActorId>,
    reshaped: Vec<ActorId>,
    interrupted: Vec<ActorId>,
    restarted: Vec<ControllerId>,
    orphans: Vec<ActorId>,
}

/// `present` is the ground to restore onto. Where it is not the saved one and need not be, it
/// gets the saved fixtures.
pub(crate) fn restore<G: Game>(
    definitions: &Definitions<G>,
    manifest: &Manifest,
    saved: Saved,
    present: &Terrain,
    needs_same_ground: bool,
) -> Result<(Stores, Minds<G>, Migration), SnapshotError> {
    let mut restorer = Restorer {
        definitions,
        old: &saved.manifest.clone(),
        new: manifest,
        migration: Migration::default(),
        outcasts: Vec::new(),
        reshaped: Vec::new(),
        interrupted: Vec::new(),
        restarted: Vec::new(),
        orphans: Vec::new(),
    };
    let (terrain, is_other_ground) = match present.restored(&saved.terrain) {
        Ok(terrain) => (terrain, false),
        Err(cause) if needs_same_ground => return Err(SnapshotError::Ground(cause)),
        Err(cause) => {
            let (terrain, refused) = present.refitted(&saved.terrain);
            restorer.lose(None, format!("every route is planned again, since {cause}"));
            for error in refused {
                restorer.lose(None, format!("a fixture was dropped: {error}"));
            }
            (terrain, true)
        }
    };
    let mut minds = restorer.minds(&saved)?;
    let mut stores = restorer.stores(&saved, terrain)?;
    if is_other_ground || restorer.old.filters != restorer.new.filters {
        restorer.reshaped = stores.actors.iter().map(|(id, _)| id).collect();
    }
    if *restorer.old != *restorer.new || is_other_ground || !restorer.migration.losses.is_empty() {
        restorer.put_right(&saved, &mut stores, &mut minds)?;
    }
    Ok((stores, minds, restorer.migration))
}

fn name_at(list: &List, index: u32) -> &str {
    list.get(index as usize).map_or("", |(name, _)| name)
}

impl<G: Game> Restorer<'_, G> {
    fn lose(&mut self, actor: Option<ActorId>, what: String) {
        self.migration.losses.push(Loss { actor, what });
    }

    fn archetype(&self, index: u32) -> Fate {
        Fate::of(index as usize, &self.old.archetypes, &self.new.archetypes)
    }

    fn tag(&self, index: u32) -> Option<u32> {
        Fate::of(index as usize, &self.old.tags, &self.new.tags).index()
    }

    fn stores(&mut self, saved: &Saved, terrain: Terrain) -> Result<Stores, SnapshotError> {
        let library = self.definitions.abilities();
        saved.settings.check().map_err(damaged)?;
        let (abilities, dropped) =
            Abilities::restore_migrating(library.clone(), &saved.abilities).map_err(damaged)?;
        for item in dropped {
            let fate = if item.run.is_some() {
                "was cancelled"
            } else {
                "was dropped"
            };
            self.lose(
                Some(item.actor),
                format!("the {} `{}` {fate}", item.kind, item.name),
            );
        }
        let flying = saved
            .projectiles
            .flying
            .iter()
            .filter_map(|(projectile, spec)| {
                let lost = |error| {
                    self.lose(
                        Some(projectile.owner),
                        format!("a projectile was dropped: {error}"),
                    )
                };
                Some((*projectile, library.restore_spec(spec).map_err(lost).ok()?))
            });
        Ok(Stores {
            projectiles: Projectiles {
                launched: saved.projectiles.launched,
                flying: flying.collect(),
            },
            clock: saved.clock.clone(),
            settings: saved.settings.clone(),
            actors: saved
                .actors
                .try_filter_map(|id, (actor, player)| self.actor(id, actor, player).map(Some))?,
            bodies: saved.bodies.clone(),
            perception: Perception::restore(saved.perception.clone()).map_err(damaged)?,
            tokens: saved.tokens.clone(),
            journal: saved.journal.clone(),
            terrain,
            abilities,
        })
    }

    fn actor(
        &mut self,
        id: ActorId,
        saved: &Actor,
        player: &PlayerState<ActorId>,
    ) -> Result<Actor, SnapshotError> {
        let (mut actor, mut player) = (saved.clone(), player.clone());
        match self.archetype(saved.kind) {
            Fate::Same(kind) => actor.kind = kind,
            Fate::Changed(kind) => {
                actor.kind = kind;
                self.reshaped.push(id);
            }
            Fate::Gone => {
                let name = name_at(&self.old.archetypes, saved.kind);
                self.lose(
                    Some(id),
                    format!("it was removed, since the archetype `{name}` is gone"),
                );
                self.outcasts.push(id);
                actor.kind = 0;
            }
        }
        if self.definitions.kinds.get(actor.kind).is_none() {
            return Err(SnapshotError::Changed {
                kind: "archetype".into(),
                name: name_at(&self.old.archetypes, saved.kind).into(),
            });
        }
        actor.holds.edit(|holds| {
            for (_, hold) in holds {
                match hold {
                    Hold::Strafe { tag } => *tag = tag.and_then(|tag| self.tag(tag)),
                    Hold::Move(walk) => {
                        let renumber = |filter: FilterId| {
                            Fate::of(filter.0.into(), &self.old.filters, &self.new.filters).index()
                        };
                        walk.filter = walk
                            .filter
                            .and_then(renumber)
                            .map(|index| FilterId(index as u16));
                    }
                    _ => {}
                }
            }
        });
        let mut timeline = None;
        if let Some(performance) = &mut actor.performance {
            if let Fate::Same(index) = Fate::of(
                performance.montage as usize,
                &self.old.montages,
                &self.new.montages,
            ) {
                performance.montage = index;
                timeline = Some(&self.definitions.montages[index].timeline);
            } else {
                let name = name_at(&self.old.montages, performance.montage);
                self.lose(Some(id), format!("the montage `{name}` was interrupted"));
                self.interrupted.push(id);
                performance.open.clear();
                player = player.without_montage();
            }
        }
        actor.player = Player::restore(player, timeline).map_err(damaged)?;
        Ok(actor)
    }

    fn keys(&mut self, owner: Option<ActorId>, saved: &SavedKeys<ActorId>) -> SavedKeys<ActorId> {
        let mut keys = saved.clone();
        for entry in keys.values_mut() {
            let renumbered = match entry.value {
                Value::Class(ClassId(index)) => {
                    self.archetype(index).index().map(ClassId).map(Value::Class)
                }
                Value::Tag(TagId(index)) => self.tag(index).map(TagId).map(Value::Tag),
                _ => continue,
            };
            entry.value = renumbered.unwrap_or_else(|| {
                self.lose(
                    owner,
                    format!(
                        "the key `{}` was cleared, since what it named is gone",
                        entry.key
                    ),
                );
                Value::Unset
            });
        }
        keys
    }

    fn minds(&mut self, saved: &Saved) -> Result<Minds<G>, SnapshotError> {
        let definitions = self.definitions;
        let schemas: Vec<_> = definitions
            .schemas
            .iter()
            .map(|(_, schema)| schema.clone())
            .collect();
        let (synced, dropped) =
            SyncedKeys::migrate(&schemas, &self.keys(None, &saved.synced)).map_err(damaged)?;
        for item in dropped {
            self.lose(
                None,
                format!("the synced key `{}` was dropped: {}", item.key, item.reason),
            );
        }
        let mut queries = saved.queries.clone();
        queries.retain_queries(|name, print| {
            let is_same = definitions
                .query(name)
                .is_ok_and(|query| query.fingerprint() == print);
            if !is_same {
                self.lose(None, format!("a run of the query `{name}` was aborted"));
            }
            is_same
        });
        Ok(Minds {
            controllers: saved
                .controllers
                .try_filter_map(|id, controller| self.controller(id, controller))?,
            queries: Scheduler::restore(queries, |name| definitions.query(name).ok().cloned())
                .map_err(damaged)?,
            synced,
            ..Minds::default()
        })
    }

    fn controller(
        &mut self,
        id: ControllerId,
        saved: &SavedController,
    ) -> Result<Option<Controller<G>>, SnapshotError> {
        let (mut record, owner) = (saved.record.clone(), saved.record.actor);
        let fate = self.archetype(record.kind);
        let Some(index) = fate.index() else {
            let name = name_at(&self.old.archetypes, record.kind);
            self.lose(
                owner,
                format!("a controller was removed, since the archetype `{name}` is gone"),
            );
            self.orphans.extend(owner);
            return Ok(None);
        };
        record.kind = index;
        let (kind, trees) = (
            &self.definitions.kinds[index],
            &self.definitions.behaviors.trees,
        );
        let (board, dropped) =
            Blackboard::migrate(&kind.schema, &self.keys(owner, &saved.board)).map_err(damaged)?;
        for item in dropped {
            self.lose(
                owner,
                format!("the key `{}` was dropped: {}", item.key, item.reason),
            );
        }
        // A brain's requests know keys by index, so it goes on only with the schema that it had.
        let print = |schemas: &List, name: &str| {
            schemas
                .iter()
                .find(|(held, _)| held == name)
                .map(|(_, print)| *print)
        };
        let has_same_keys =
            print(&self.old.schemas, &saved.schema) == print(&self.new.schemas, kind.schema.name());
        let tree = kind
            .tree
            .filter(|_| owner.is_some())
            .map(|tree| &trees[tree as usize]);
        let brain = tree.zip(saved.brain.as_ref()).filter(|_| has_same_keys);
        let brain = brain.and_then(|(tree, brain)| Brain::restore(tree, trees, brain).ok());
        if brain.is_none() && (tree.is_some() || saved.brain.is_some()) {
            self.lose(owner, "its tree was started afresh".into());
            self.restarted.push(id);
        }
        self.reshaped
            .extend(owner.filter(|_| fate != Fate::Same(index)));
        Ok(Some(Controller {
            record,
            brain,
            board,
        }))
    }

    fn put_right(
        &mut self,
        saved: &Saved,
        stores: &mut Stores,
        minds: &mut Minds<G>,
    ) -> Result<(), SnapshotError> {
        let (catalog, behaviors) = (&*self.definitions.catalog, &*self.definitions.behaviors);
        stores.perception.set_attitudes(catalog.attitudes.clone());
        for &id in &self.interrupted {
            Stage::new(catalog, stores).end(id, MontageOutcome::Interrupted);
        }
        for &id in &self.orphans {
            roster::dispossess(catalog, stores, minds, id);
        }
        for &id in &self.outcasts {
            roster::remove(catalog, stores, minds, id);
        }
        for &id in &self.restarted {
            let (Some(before), Some(controller)) =
                (saved.controllers.get(id), minds.controllers.get_mut(id))
            else {
                continue;
            };
            controller.brain =
                roster::new_brain(catalog, behaviors, stores, controller.record.kind);
            match &mut controller.brain {
                Some(brain) if before.is_stopped => brain.stop(Stop::Forced),
                Some(brain) if before.is_paused => brain.pause(),
                _ => {}
            }
            if let Some(actor) = controller.record.actor {
                roster::release_brain(catalog, stores, minds, actor);
            }
        }
        self.reshaped.sort_unstable();
        self.reshaped.dedup();
        for &id in &self.reshaped {
            if let Some(actor) = stores.actors.get_mut(id)
                && let Some(agent) = actor.agent
            {
                actor.height = catalog.kinds[actor.kind].def.height;
                stores.bodies.crowd.remove(agent);
                roster::enter(catalog, stores, minds, id).map_err(damaged)?;
                legs::refit(catalog, stores, id);
                legs::set_off(catalog, stores, id);
            }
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
            settle::update_life(catalog, stores, minds, id);
        }
        settle::run(catalog, stores, minds);
        Ok(())
    }
}
