//! Serves the agents that want a search, longest wait first, until the step's budget is spent.

use super::following::{self, RouteAge};
use super::footing::project;
use super::{bypass, survey};
use crate::agent::{Agent, MoveState, Route, Turn};
use crate::context::Context;
use crate::index::Index;
use crate::neighbors::Surroundings;
use crate::peer::Peer;
use crate::report::PendingEvents;
use crate::state::State;
use crate::traversal::QueueCosts;
use crate::{QueueCost, RouteEnd, Routing, Surface, Waypoint, parallel};

/// The first batch of a step. Later ones are sized by what the earlier ones cost.
const MIN_BATCH: usize = 2;
const MAX_BATCH: usize = 256;
/// Charged for every search, whatever the surface says, since none is free.
const BASE_WORK: u32 = 16;
/// Charged for each agent that found its way plain in this step and needed no search, so that an
/// order to everyone does not pay for both at once.
const PLAIN_WAY_WORK: u64 = 6;
/// Seconds before an agent looks for a bypass again, and as many more for each `WORK_PER_PAUSE`
/// that the search cost.
const BYPASS_PAUSE: f32 = 1.0;
const WORK_PER_PAUSE: f32 = 3000.0;

#[derive(Debug, Default)]
pub(crate) struct Planner {
    queue: Vec<(u64, u32)>,
    jobs: Vec<Job>,
    pub costs: QueueCosts,
}

#[derive(Debug, Default)]
struct Job {
    index: u32,
    found: bool,
    work: u32,
    route: Route,
    turns: Vec<Waypoint>,
    costs: Vec<QueueCost>,
}

impl Planner {
    pub fn serve<S: Surface + ?Sized>(
        &mut self,
        waiting: impl Iterator<Item = (u64, u32)>,
        newcomers: u32,
        state: &mut State,
        peers: &mut [Peer],
        index: &Index,
        context: &Context<'_, S>,
    ) {
        let settings = context.settings;
        let budget = u64::from(settings.route_budget)
            + (settings.route_budget_per_agent * state.len() as f32) as u64;
        let budget = budget.saturating_sub(u64::from(newcomers) * PLAIN_WAY_WORK);

        self.queue.clear();
        self.queue.extend(waiting);
        let most =
            (budget / u64::from(BASE_WORK)).min(crate::MAX_AGENTS as u64) as usize + MIN_BATCH;
        if most < self.queue.len() {
            self.queue.select_nth_unstable(most);
            self.queue.truncate(most);
        }
        self.queue.sort_unstable();
        let (mut served, mut spent, mut size) = (0, 0, MIN_BATCH);
        while served < self.queue.len() && (served == 0 || spent < budget) {
            let batch = &self.queue[served..self.queue.len().min(served + size)];
            if self.jobs.len() < batch.len() {
                self.jobs.resize_with(batch.len(), Job::default);
            }
            let jobs = &mut self.jobs[..batch.len()];
            for (job, &(_, index)) in jobs.iter_mut().zip(batch) {
                job.index = index;
                if let Some((_, agent)) = state.at(index) {
                    self.costs.list(agent, &mut job.costs);
                }
            }
            let surroundings = Surroundings { peers, index };
            parallel::for_each(jobs, |job| job.run(state, surroundings, context));
            for job in jobs {
                spent += u64::from(job.work);
                if let Some(agent) = &mut state.slots[job.index as usize].agent {
                    let context = &context.with_stride(state.schedules[job.index as usize].stride);
                    job.deliver(agent, context);
                    peers[job.index as usize] = Peer::of(agent, job.index, context.dt);
                }
            }
            served += batch.len();
            let affordable = budget.saturating_sub(spent) / (spent / served as u64).max(1);
            size = ((affordable / 2).min(MAX_BATCH as u64) as usize)
                .min(4 * size)
                .max(MIN_BATCH);
        }
    }
}

impl Job {
    fn run<S: Surface + ?Sized>(
        &mut self,
        state: &State,
        surroundings: Surroundings<'_>,
        context: &Context<'_, S>,
    ) {
        (self.found, self.work) = (false, BASE_WORK);
        let Some((_, agent)) = state.at(self.index) else {
            return;
        };
        let Some(journey) = &agent.journey else {
            return;
        };
        self.found = if journey.search.is_some_and(|search| search.bypass) {
            let own = &surroundings.peers[self.index as usize];
            bypass::find(
                agent,
                own,
                surroundings,
                context.surface,
                &mut self.route,
                &mut self.work,
            )
            .is_some()
        } else {
            self.search(agent, context).is_some()
        };
        if self.found {
            self.route.measure();
            let places =
                survey::find_narrows(&mut self.route, &agent.settings, agent.spot, context);
            self.work = self.work.saturating_add(places);
        }
    }

    fn search<S: Surface + ?Sized>(
        &mut self,
        agent: &Agent,
        context: &Context<'_, S>,
    ) -> Option<()> {
        let (surface, layer, request) = (
            context.surface,
            agent.settings.layer,
            agent.journey.as_ref()?.request,
        );
        let goal = project(layer, request.goal, context);
        // With the goal's ground unloaded, any spot that stands for it is a stopgap.
        let loaded = goal.is_some_and(|goal| goal.reaches(request.goal))
            || surface.is_loaded(layer, request.goal);
        let nearest_loaded = || {
            let range = agent.spot.position.distance(request.goal);
            let nearest = surface.locate(layer, request.goal, range);
            nearest.unwrap_or_else(|| surface.cast(layer, agent.spot, request.goal))
        };
        let goal = goal.or_else(|| (!loaded).then(nearest_loaded))?;
        self.turns.clear();
        let (ends, turns) = ([agent.spot, goal], &mut self.turns);
        let search = surface.route_with_queues(layer, ends, &self.costs, turns);
        self.work = self.work.saturating_add(search.work);
        let (end, partial) = match search.end {
            RouteEnd::Goal => (goal, !loaded),
            RouteEnd::Partial(end) => (end, true),
            RouteEnd::Unreachable => return None,
        };
        self.route.reset(agent.spot.position, end);
        self.route.partial = partial;
        self.route
            .turns
            .extend(self.turns.iter().copied().map(Turn::new));
        survey::ease_corners(&mut self.route, layer, surface);
        (!partial || request.routing == Routing::AllowPartial).then_some(())
    }

    fn deliver<S: Surface + ?Sized>(&mut self, agent: &mut Agent, context: &Context<'_, S>) {
        let Some(journey) = &mut agent.journey else {
            return;
        };
        let bypass = journey.search.take().is_some_and(|search| search.bypass);
        if bypass {
            journey.no_way_round = !self.found && self.work > BASE_WORK;
            let pause = BYPASS_PAUSE * (1.0 + self.work as f32 / WORK_PER_PAUSE);
            journey.next_bypass = context
                .tick
                .saturating_add((pause / context.step_seconds) as u64);
        }
        if self.found {
            let same_end = self.route.partial == journey.route.partial
                && self.route.end.reaches(journey.route.end.position);
            let (layer, surface) = (agent.settings.layer, context.surface);
            // These routes are searched for again on a mere doubt, and kept if they still hold.
            let confirmed = same_end
                && !bypass
                && !matches!(journey.state, MoveState::Waiting | MoveState::NoRoute)
                && (journey.route.partial || journey.route.links_ahead().next().is_some())
                && self.route.links_ahead().eq(journey.route.links_ahead())
                && survey::is_walkable(&journey.route, layer, agent.spot, surface);
            if confirmed {
                (journey.unchecked, journey.planned_goal) = (false, journey.request.goal);
            } else {
                // A search that ends where the agent has stopped is not reported.
                journey.reported &= same_end;
                let is_new_plan = journey.planned && !journey.reported;
                agent.pending.set(PendingEvents::REPLANNED, is_new_plan);
                std::mem::swap(&mut journey.route, &mut self.route);
                journey.start_walking();
            }
        } else if !bypass {
            agent
                .pending
                .set(PendingEvents::NO_ROUTE, journey.state != MoveState::NoRoute);
            (journey.state, journey.planned_goal) = (MoveState::NoRoute, journey.request.goal);
        }
        // A bypass keeps the rest of the old route.
        let age = if bypass {
            RouteAge::Old
        } else {
            RouteAge::Fresh
        };
        following::update(agent, self.index, age, context);
    }
}

/// The tick since which an agent has wanted a search, if it can be given one now.
#[inline]
pub(crate) fn waiting_since(agent: &Agent) -> Option<u64> {
    let search = agent.journey.as_ref()?.search?;
    (agent.is_on_surface() && agent.retreat.is_none()).then_some(search.since)
}
