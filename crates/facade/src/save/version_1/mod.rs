//! Reads the snapshots of release 0.1.0 into the lasting form.
//!
//! Version 1 has no names for areas, channels, the contexts of queries or the nodes of trees. They
//! are taken from today's definitions, and a brain is read only through a tree with the fingerprint
//! that it was saved with. No other fingerprint is looked at, since defaults change between releases.

mod layout;

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::layout::{Actor, Fixture, Hold, List, Saved, Slots};
use crate::animation::saved as animation;
use crate::base::saved::{actors, clock};
use crate::base::{ActorId, FreeIds, Held, SnapshotError, damaged};
use crate::brain::saved as brains;
use crate::brain::{Definitions, Game};
use crate::bt_core::{Brain, LastingBrain, Outline};
use crate::catalog::Catalog;
use crate::combat::loadout;
use crate::combat::saved as combat;
use crate::eqs;
use crate::gas_lite::NameKind;
use crate::movement::saved as movement;
use crate::queries::saved as queries;
use crate::save::Lasting;
use crate::senses::saved as senses;
use crate::terrain::saved as terrain;
use crate::tokens::saved as tokens;

type Result<T> = std::result::Result<T, SnapshotError>;

/// `bytes` follow the checksum.
pub(super) fn read<G: Game>(bytes: &[u8], definitions: &Definitions<G>) -> Result<Lasting> {
    let saved = Saved::read(bytes)?;
    let (trees, named) = (
        &definitions.behaviors.trees,
        brains::named_trees(definitions),
    );
    let brain = |controller: &layout::Controller| {
        let archetype = name(&saved.manifest.archetypes, controller.kind).ok()?;
        let archetype = definitions.renames.archetype(&archetype);
        let tree = definitions.kinds[definitions.kinds.index(archetype)?].tree?;
        let brain = Brain::restore(&trees[tree as usize], trees, controller.brain.as_ref()?);
        brain.ok()?.save_lasting(&named).ok()
    };
    let brains = saved.brains(named.outlines(), &brain)?;
    let scheduler = saved
        .queries
        .to_lasting(|name| definitions.query(name).ok().cloned());
    saved.with(definitions, brains, scheduler)
}

/// Converts a frozen type to today's by the names of its fields, just as a lasting save is read. A
/// field that is added to today's then needs no change here.
fn by_name<T: DeserializeOwned>(frozen: &impl Serialize) -> Result<T> {
    let bytes = rmp_serde::to_vec_named(frozen).map_err(damaged)?;
    super::reader::from_slice(&bytes).map_err(damaged)
}

fn name(list: &List, index: impl Into<u32>) -> Result<String> {
    let entry = list.get(index.into() as usize);
    entry
        .map(|(name, _)| name.clone())
        .ok_or_else(|| damaged("an index has no name"))
}

impl<Id: Copy, T> Slots<Id, T> {
    fn convert<U>(&self, mut convert: impl FnMut(Id, &T) -> Result<U>) -> Result<Vec<U>> {
        let entries = self.entries.iter().flatten();
        entries.map(|(id, value)| convert(*id, value)).collect()
    }

    fn free_ids(&self) -> FreeIds {
        FreeIds {
            slots: self.free.clone(),
            issued: self.issued,
        }
    }
}

impl Saved {
    fn read(bytes: &[u8]) -> Result<Self> {
        let (crates, state): (Vec<(&str, u32)>, _) =
            postcard::take_from_bytes(bytes).map_err(damaged)?;
        if crates.iter().any(|(_, version)| *version != 1) {
            return Err(damaged("it holds a crate's state that no release wrote"));
        }
        postcard::from_bytes(state).map_err(damaged)
    }

    /// The whole, given the two parts that need the game's own types.
    fn with(
        &self,
        catalog: &Catalog,
        brains: brains::Section,
        scheduler: eqs::LastingState<ActorId>,
    ) -> Result<Lasting> {
        Ok(Lasting {
            clock: self.clock()?,
            terrain: self.terrain(catalog)?,
            actors: self.actors()?,
            senses: senses::Section {
                perception: self.perception.clone().into(),
                touching: self
                    .actors
                    .convert(|id, (actor, _)| Ok((id, actor.touching.clone())))?,
                visibility: Default::default(),
            },
            movement: self.movement()?,
            animation: self.animation()?,
            combat: self.combat(catalog)?,
            queries: self.queries(scheduler)?,
            tokens: self.tokens()?,
            objects: Default::default(),
            squads: Default::default(),
            declared: Default::default(),
            doors: Default::default(),
            traversal: Default::default(),
            brains,
        })
    }

    fn held<T>(
        &self,
        convert: impl Fn(&Actor, &Hold) -> Result<Option<T>>,
    ) -> Result<Vec<Held<T>>> {
        let mut all = Vec::new();
        for &(actor, (ref owner, _)) in self.actors.entries.iter().flatten() {
            for &(ticket, ref hold) in &owner.holds {
                all.extend(convert(owner, hold)?.map(|what| Held {
                    actor,
                    ticket,
                    what,
                }));
            }
        }
        Ok(all)
    }

    fn clock(&self) -> Result<clock::Section> {
        let clock = &self.clock;
        Ok(clock::Section {
            tick: clock.tick,
            time: self.now,
            dt: clock.dt,
            half_step: clock.half_step.clone(),
            game_tickets: clock.tickets,
            hits: clock.hits,
            deaths: clock.deaths,
            history: clock.history,
            settings: by_name(&self.settings)?,
            events: by_name(&self.events)?,
        })
    }

    fn terrain(&self, catalog: &Catalog) -> Result<terrain::Section> {
        let fixtures = self.terrain.fixtures.convert(|id, (fixture, _)| {
            let fixture = match fixture {
                Fixture::Obstacle(shape, blocks) => terrain::Fixture::Obstacle {
                    shape: by_name(shape)?,
                    blocks: *blocks,
                },
                Fixture::Volume(shape, area) => terrain::Fixture::Volume {
                    shape: by_name(shape)?,
                    area: *area,
                },
                Fixture::Link(link) => terrain::Fixture::Link(by_name(link)?),
                Fixture::Scenery(faces) => terrain::Fixture::Scenery(faces.clone()),
            };
            Ok((id, fixture))
        });
        Ok(terrain::Section {
            names: terrain::Names::of(&catalog.terrain),
            chunks: self.terrain.chunks.len() as u64,
            fixtures: fixtures?,
            free_ids: self.terrain.fixtures.free_ids(),
            platforms: Default::default(),
        })
    }

    fn actors(&self) -> Result<actors::Section> {
        let actors = self.actors.convert(|id, (actor, _)| {
            Ok(actors::Actor {
                id,
                archetype: name(&self.manifest.archetypes, actor.kind)?,
                team: actor.team,
                has_default_team: false,
                needed_no_controller: false,
                alive: actor.agent.is_some(),
                disabled: false,
                pose: by_name(&actor.pose)?,
                velocity: actor.velocity,
                acceleration: actor.acceleration,
                changes: by_name(&actor.news)?,
                think_interval: actor.interval,
                viewer_distance: actor.viewer_distance,
                patrol: actor.patrol.clone(),
            })
        });
        Ok(actors::Section {
            actors: actors?,
            free_ids: self.actors.free_ids(),
        })
    }

    fn movement(&self) -> Result<movement::Section> {
        let movers = self.actors.convert(|id, (actor, _)| {
            let agent = actor.agent.and_then(|agent| self.crowd.agent(agent));
            Ok(movement::Mover {
                actor: id,
                wanted: by_name(&actor.wanted)?,
                knock_back: by_name(&actor.knock_back)?,
                agent: agent.map(movement::Agent::of),
            })
        });
        Ok(movement::Section {
            movers: movers?,
            moves: self.held(|_, hold| {
                let Hold::Move(walk) = hold else {
                    return Ok(None);
                };
                let filter = walk.filter.map(|index| name(&self.manifest.filters, index));
                Ok(Some(movement::Move {
                    filter: filter.transpose()?,
                    ..by_name(walk)?
                }))
            })?,
            focuses: self.held(|_, hold| match hold {
                Hold::Focus(focus) => by_name(focus).map(Some),
                _ => Ok(None),
            })?,
            strafes: self.held(|_, hold| match hold {
                Hold::Strafe(tag) => Ok(Some(
                    tag.map(|tag| name(&self.manifest.tags, tag)).transpose()?,
                )),
                _ => Ok(None),
            })?,
            ..movement::Section::default()
        })
    }

    fn animation(&self) -> Result<animation::Section> {
        let montage = |performance: &layout::Performance| -> Result<_> {
            Ok(animation::Montage {
                name: name(&self.manifest.montages, performance.montage)?,
                requester: by_name(&performance.asker)?,
                level: performance.level,
                looping: performance.looping,
                open: by_name(&performance.open)?,
                passed: by_name(&performance.passed)?,
                from: by_name(&performance.from)?,
            })
        };
        Ok(animation::Section {
            animators: self.actors.convert(|id, (actor, player)| {
                Ok(animation::Animator {
                    actor: id,
                    player: player.clone().into(),
                    montage: actor.performance.as_ref().map(montage).transpose()?,
                })
            })?,
            montages: self.held(|_, hold| Ok(matches!(hold, Hold::Montage).then_some(())))?,
            warp_places: Vec::new(),
            warp_targets: self.held(|_, hold| match hold {
                Hold::WarpTarget(name) => Ok(Some(*name)),
                _ => Ok(None),
            })?,
        })
    }

    fn combat(&self, catalog: &Catalog) -> Result<combat::Section> {
        let projectiles = self
            .projectiles
            .iter()
            .map(|(shot, spec)| Ok((by_name(shot)?, Some(spec.clone()))));
        Ok(combat::Section {
            abilities: self.abilities.clone().into(),
            runs: self.held(|_, hold| match hold {
                Hold::Ability(run) => Ok(Some(*run)),
                _ => Ok(None),
            })?,
            fighters: self.actors.convert(|id, (actor, _)| {
                Ok(combat::Fighter {
                    actor: id,
                    weapon: actor.weapon,
                    damage_taken: actor.damage_taken.clone(),
                    last_hit: None,
                    aim: None,
                    scattered: 0,
                    summoned: Vec::new(),
                })
            })?,
            launched: self.launched,
            projectiles: projectiles.collect::<Result<_>>()?,
            blasts: Vec::new(),
            summons: Vec::new(),
            loadouts: self.loadouts(catalog)?,
        })
    }

    /// Version 1 holds only the fingerprints of the sets. Where one has changed, its actors are
    /// granted the abilities that they lack, and nothing else can be told.
    fn loadouts(&self, catalog: &Catalog) -> Result<combat::Loadouts> {
        let (library, mut groups) = (catalog.abilities(), BTreeMap::<_, Vec<_>>::new());
        for (id, (actor, _)) in self.actors.entries.iter().flatten() {
            let archetype = name(&self.manifest.archetypes, actor.kind)?;
            groups.entry(archetype).or_default().push(*id);
        }
        let sets = (self.manifest.others.iter()).filter(|(kind, _)| kind == "start-up set");
        let is_unchanged = |set: &String| {
            let mut saved = sets.clone().flat_map(|(_, list)| list);
            saved.any(|(name, print)| {
                name == set && library.is_unchanged(NameKind::Set, set, *print)
            })
        };
        let loadouts = groups.into_iter().filter_map(|(name, ids)| {
            let kind = &catalog.kinds[catalog.kinds.index(catalog.renames.archetype(&name))?];
            let mut former = loadout(library, ids[0], kind);
            former.abilities.clear();
            (!kind.def.sets.iter().all(is_unchanged)).then_some((former, ids))
        });
        Ok(combat::Loadouts(loadouts.collect()))
    }

    fn queries(&self, scheduler: eqs::LastingState<ActorId>) -> Result<queries::Section> {
        let controllers = self.controllers.entries.iter().flatten();
        let boards: BTreeMap<_, _> = controllers.map(|(id, saved)| (*id, &saved.board)).collect();
        let runs = self.held(|actor, hold| {
            let Hold::Query(run, delivery) = hold else {
                return Ok(None);
            };
            let key = |index: u8| {
                boards
                    .get(&actor.controller?)?
                    .values()
                    .get(usize::from(index))
            };
            Ok(Some(queries::Run {
                run: *run,
                into: delivery
                    .into
                    .and_then(key)
                    .map(|entry| entry.key.to_string()),
                clear_on_fail: delivery.clear_on_fail,
                contest: by_name(&delivery.contest)?,
            }))
        });
        Ok(queries::Section {
            scheduler,
            runs: runs?,
            claims: self.held(|_, hold| Ok(matches!(hold, Hold::Claim).then_some(None)))?,
        })
    }

    fn tokens(&self) -> Result<tokens::Section> {
        let claims = self.tokens.iter().map(|claim| {
            Ok(tokens::Claim {
                target: claim.pool.target,
                pool: claim.pool.name,
                actor: claim.actor,
                count: claim.count,
                since: claim.since,
                asked: claim.asked,
                standing: by_name(&claim.standing)?,
            })
        });
        Ok(tokens::Section {
            claims: claims.collect::<Result<_>>()?,
            held: self.held(|_, hold| match hold {
                Hold::Token(pool, name) => Ok(Some(tokens::Token {
                    target: pool.target,
                    pool: name.clone(),
                })),
                _ => Ok(None),
            })?,
        })
    }

    fn brains(
        &self,
        trees: BTreeMap<String, Outline>,
        brain: &dyn Fn(&layout::Controller) -> Option<LastingBrain>,
    ) -> Result<brains::Section> {
        let controllers = self.controllers.convert(|id, saved| {
            let (brain, is_paused, is_stopped) = (brain(saved), saved.is_paused, saved.is_stopped);
            let is_lost = saved.brain.is_some() && brain.is_none();
            Ok(brains::Controller {
                id,
                archetype: name(&self.manifest.archetypes, saved.kind)?,
                actor: saved.actor,
                tickets: saved.tickets,
                waited: saved.waited,
                thought: saved.thought,
                seen: by_name(&saved.seen)?,
                waypoints: saved.waypoints,
                last_abort: by_name(&saved.last_abort)?,
                keys: saved.board.clone(),
                brain,
                lost_brain: is_lost.then_some(brains::LostBrain {
                    is_paused,
                    is_stopped,
                }),
            })
        });
        let names = |list: &List| list.iter().map(|(name, _)| name.clone()).collect();
        Ok(brains::Section {
            trees,
            archetypes: names(&self.manifest.archetypes),
            tags: names(&self.manifest.tags),
            started: self.clock.brains,
            controllers: controllers?,
            free_ids: self.controllers.free_ids(),
            synced: self.synced.clone(),
            commands: Vec::new(),
            outcomes: self.held(|_, hold| match hold {
                Hold::Done(outcome) => by_name(outcome).map(Some),
                _ => Ok(None),
            })?,
        })
    }
}
