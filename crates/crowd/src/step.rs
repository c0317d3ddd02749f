//! One step, as a list of phases. Those that visit every agent run in parallel.

use crate::agent::{Agent, Footing, MoveState};
use crate::avoidance::Observed;
use crate::contacts;
use crate::context::Context;
use crate::index::Index;
use crate::motion::Motion;
use crate::movement::{self, Workspace, propose};
use crate::navigation::{self, Planner, RightOfWay, RouteAge};
use crate::neighbors::Surroundings;
use crate::parallel::{BATCH, for_each_batch};
use crate::peer::{Flags, Peer};
use crate::plane::flat;
use crate::schedule::{Schedule, Sleep};
use crate::state::{Slot, State};
use crate::traversal::{self, Queues};
use crate::{AgentId, Event, Surface};

/// Shorter steps than this cannot be told from rounding.
const MIN_STEP_SECONDS: f32 = 1.0e-5;
/// A longer step, as after a pause in a debugger, is taken as this long.
const MAX_STEP_SECONDS: f32 = 1.0;

/// Memory that is reused from step to step. Only the peers of those who are asleep are read again,
/// and they are made afresh if they are missing.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    peers: Vec<Peer>,
    motions: Vec<Motion>,
    batches: Vec<Batch>,
    /// The indices of some agents, gathered from the batches.
    gathered: Vec<u32>,
    /// The agents that are near a link or on one, and the platform of each rider.
    near_links: Vec<u32>,
    riders: Vec<u32>,
    queues: Queues,
    planner: Planner,
    solver: contacts::Solver,
    pub events: Vec<Event>,
}

/// What one batch of agents produces.
#[derive(Debug, Default)]
struct Batch {
    /// The tick since which an agent has wanted a search, and its index.
    waiting: Vec<(u64, u32)>,
    /// How many agents set off without a search.
    newcomers: u32,
    /// The agents that have just been put on the surface.
    placed: Vec<u32>,
    near_links: Vec<u32>,
    riders: Vec<u32>,
    retreating: Vec<u32>,
    workspace: Workspace,
    events: Vec<Event>,
    furthest_squared: f32,
}

impl Batch {
    /// Brings an agent up to date with its ground and its route, and notes what it needs.
    #[inline]
    fn choose_heading<S: Surface + ?Sized>(
        &mut self,
        agent: &mut Agent,
        index: u32,
        schedule: &mut Schedule,
        context: &Context<'_, S>,
    ) -> Peer {
        if context.surface.has_platforms() {
            traversal::carry(agent, context.surface);
            traversal::measure_ground_velocity(agent, context.dt);
            self.riders.extend(agent.platform());
        } else if agent.ride.take().is_some() && agent.is_on_surface() {
            agent.reset_footing();
        }
        let was_new = agent.state() == Some(MoveState::New);
        let was_unknown = matches!(agent.footing, Footing::Unknown);
        let own_context = context.with_stride(schedule.stride);
        navigation::update(agent, index, RouteAge::Old, &own_context);
        let is_near_link = traversal::is_near_link(agent);
        if is_near_link {
            self.near_links.push(index);
        }
        // Links, drives and the like are timed by the step, so the time that it missed is lost.
        if is_near_link || !agent.can_be_deferred() {
            schedule.stride.seconds = context.dt;
        }
        if was_unknown && agent.is_on_surface() {
            self.placed.push(index);
        }
        if agent.retreat.is_some() {
            self.retreating.push(index);
        }
        self.newcomers += u32::from(was_new && agent.is_walking());
        self.waiting
            .extend(navigation::waiting_since(agent).map(|tick| (tick, index)));
        Peer::of(agent, index, schedule.stride.seconds)
    }

    /// Moves an agent, and takes its events.
    #[inline]
    fn commit<S: Surface + ?Sized>(
        &mut self,
        agent: &mut Agent,
        id: AgentId,
        motion: &Motion,
        context: &Context<'_, S>,
    ) {
        if !agent.is_sidelined() {
            movement::commit(agent, motion, context);
            let drift = flat(agent.position - motion.start.position).length_squared();
            self.furthest_squared = self.furthest_squared.max(drift);
        }
        if context.surface.has_platforms() {
            traversal::anchor(agent, context.surface);
        }
        if !agent.pending.is_empty() {
            let kinds = std::mem::take(&mut agent.pending).kinds(agent.footing.crossing());
            self.events
                .extend(kinds.map(|kind| Event { agent: id, kind }));
        }
    }
}

/// A crowd, borrowed for a step.
pub(crate) struct Step<'a> {
    pub state: &'a mut State,
    pub index: &'a mut Index,
    pub scratch: &'a mut Scratch,
    pub watched: &'a [u32],
}

impl Step<'_> {
    pub fn run<S: Surface + ?Sized>(mut self, surface: &S, dt: f32) {
        self.scratch.events.clear();
        if dt >= MIN_STEP_SECONDS {
            let dt = dt.min(MAX_STEP_SECONDS);
            let settings = self.state.settings;
            let mut context = Context::new(surface, &settings, dt, self.state.tick);
            context.watched = self.watched;
            self.scratch.fit(self.state.slots.len());
            self.choose_headings(&context);
            self.index.rebuild_from_peers(&self.scratch.peers);
            self.spread_piles(&context);
            self.serve_routes(&context);
            self.cross_links(&context);
            self.steer(&context);
            self.take_turns(&context);
            self.resolve_contacts(&context);
            self.commit(&context);
            self.state.tick = self.state.tick.wrapping_add(1);
        }
    }

    fn choose_headings<S: Surface + ?Sized>(&mut self, context: &Context<'_, S>) {
        let Scratch { peers, batches, .. } = &mut *self.scratch;
        for_each_batch(
            (&mut self.state.slots, &mut self.state.schedules, peers),
            batches,
            |first, slots, schedules, peers, batch| {
                batch.waiting.clear();
                batch.placed.clear();
                batch.near_links.clear();
                batch.riders.clear();
                batch.retreating.clear();
                batch.newcomers = 0;
                for (index, slot, schedule, peer) in members(first, slots, schedules, peers) {
                    if !schedule.is_due(index, context.tick, context.avoidance_period) {
                        schedule.skip(context.dt);
                        if !peer.is(Flags::ASLEEP)
                            && let Some(agent) = &slot.agent
                        {
                            *peer = Peer::asleep(agent, index, context.dt);
                        }
                    } else if let Some(agent) = &mut slot.agent {
                        schedule.join(context.dt);
                        *peer = batch.choose_heading(agent, index, schedule, context);
                    } else {
                        *peer = Peer::default();
                    }
                }
            },
        );
    }

    fn spread_piles<S: Surface + ?Sized>(&mut self, context: &Context<'_, S>) {
        let Scratch {
            peers,
            batches,
            gathered,
            ..
        } = &mut *self.scratch;
        gathered.clear();
        gathered.extend(batches.iter().flat_map(|batch| &batch.placed));
        let surroundings = Surroundings {
            peers,
            index: self.index,
        };
        let moved = navigation::spread_piles(gathered, self.state, surroundings, context.surface);
        if moved.is_empty() {
            return;
        }
        for (id, agent) in moved.into_iter().filter_map(|index| self.state.at(index)) {
            let stride = self.state.schedules[id.index()].stride;
            peers[id.index()] = Peer::of(agent, id.index, stride.seconds);
        }
        self.index.rebuild_from_peers(peers);
    }

    fn cross_links<S: Surface + ?Sized>(&mut self, context: &Context<'_, S>) {
        let Scratch {
            peers,
            batches,
            gathered,
            near_links,
            riders,
            queues,
            ..
        } = &mut *self.scratch;
        if near_links.is_empty() {
            return;
        }
        riders.clear();
        riders.extend(batches.iter().flat_map(|batch| &batch.riders));
        riders.sort_unstable();
        let (state, index) = (&mut *self.state, &*self.index);
        queues.run(near_links, riders, state, peers, index, context);
        for &agent in &*near_links {
            traversal::advance_link(agent, state, peers, index, context);
            traversal::clear_landing(agent, state, peers, index, gathered, context);
        }
    }

    fn take_turns<S: Surface + ?Sized>(&mut self, context: &Context<'_, S>) {
        let Scratch {
            peers,
            batches,
            gathered,
            ..
        } = &mut *self.scratch;
        gathered.clear();
        gathered.extend(batches.iter().flat_map(|batch| &batch.retreating));
        let right_of_way = RightOfWay {
            state: self.state,
            surroundings: Surroundings {
                peers,
                index: self.index,
            },
            retreating: gathered,
            context,
        };
        right_of_way.run(
            batches
                .iter()
                .flat_map(|batch| batch.workspace.conflicts.iter().copied()),
        );
    }

    fn serve_routes<S: Surface + ?Sized>(&mut self, context: &Context<'_, S>) {
        let Scratch {
            peers,
            batches,
            planner,
            near_links,
            ..
        } = &mut *self.scratch;
        near_links.clear();
        near_links.extend(batches.iter().flat_map(|batch| &batch.near_links));
        planner.costs.measure(near_links, self.state);
        let waiting = batches
            .iter()
            .flat_map(|batch| batch.waiting.iter().copied());
        let newcomers = batches.iter().map(|batch| batch.newcomers).sum();
        planner.serve(waiting, newcomers, self.state, peers, self.index, context);
    }

    fn steer<S: Surface + ?Sized>(&mut self, context: &Context<'_, S>) {
        let Scratch {
            peers,
            motions,
            batches,
            ..
        } = &mut *self.scratch;
        let surroundings = Surroundings {
            peers,
            index: self.index,
        };
        for_each_batch(
            (&mut self.state.slots, &mut self.state.schedules, motions),
            batches,
            |first, slots, schedules, motions, Batch { workspace, .. }| {
                workspace.touches.clear(slots.len());
                workspace.conflicts.clear();
                workspace.observed.clear();
                for (index, slot, schedule, motion) in members(first, slots, schedules, motions) {
                    if !schedule.is_left_out()
                        && let Some(agent) = slot.agent.as_mut().filter(|it| !it.is_sidelined())
                    {
                        let context = &context.with_stride(schedule.stride);
                        *motion = propose(agent, index, schedule, surroundings, workspace, context);
                    }
                }
            },
        );
    }

    fn resolve_contacts<S: Surface + ?Sized>(&mut self, context: &Context<'_, S>) {
        let Scratch {
            peers,
            motions,
            batches,
            solver,
            ..
        } = &mut *self.scratch;
        let touches = batches.iter().map(|batch| &batch.workspace.touches);
        for &sleeper in touches.clone().flat_map(|touches| &touches.sleepers) {
            motions[sleeper as usize] = Motion::pinned_at(peers[sleeper as usize].position);
        }
        let pairs = touches.map(|touches| touches.pairs.as_slice());
        solver.solve(pairs, motions, context.surface);
    }

    fn commit<S: Surface + ?Sized>(&mut self, context: &Context<'_, S>) {
        let Scratch {
            motions,
            batches,
            events,
            ..
        } = &mut *self.scratch;
        for_each_batch(
            (&mut self.state.slots, &mut self.state.schedules, motions),
            batches,
            |first, slots, schedules, motions, batch| {
                batch.events.clear();
                batch.furthest_squared = 0.0;
                for (index, slot, schedule, motion) in members(first, slots, schedules, motions) {
                    if !schedule.is_left_out()
                        && let Some(agent) = &mut slot.agent
                    {
                        let generation = slot.generation;
                        let context = &context.with_stride(schedule.stride);
                        batch.commit(agent, AgentId { index, generation }, motion, context);
                        schedule.sleep = movement::choose_sleep(agent, motion, schedule);
                    }
                }
            },
        );
        for batch in batches {
            events.extend_from_slice(&batch.events);
            self.index.slack = self.index.slack.max(batch.furthest_squared.sqrt());
            for &woken in &batch.workspace.touches.woken {
                self.state.schedules[woken as usize].sleep = Sleep::Awake;
            }
        }
    }
}

impl Scratch {
    /// How a watched agent chose its velocity in the last step.
    pub fn observed(&self, index: u32) -> Option<&Observed> {
        let mut all = self.batches.iter().flat_map(|it| &it.workspace.observed);
        all.find_map(|(agent, observed)| (*agent == index).then_some(observed))
    }

    fn fit(&mut self, slots: usize) {
        self.peers.resize(slots, Peer::default());
        self.motions.resize(slots, Motion::default());
        self.batches
            .resize_with(slots.div_ceil(BATCH), Batch::default);
    }
}

/// The slots of a batch, each with its index, its schedule and its entry in another list.
#[inline]
fn members<'a, T>(
    first: u32,
    slots: &'a mut [Slot],
    schedules: &'a mut [Schedule],
    others: &'a mut [T],
) -> impl Iterator<Item = (u32, &'a mut Slot, &'a mut Schedule, &'a mut T)> {
    let entries = slots.iter_mut().zip(schedules).zip(others).enumerate();
    entries.map(move |(place, ((slot, schedule), other))| {
        (first + place as u32, slot, schedule, other)
    })
}
