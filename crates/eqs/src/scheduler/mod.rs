//! Time-slices many runs within one budget.

mod state;

use std::{sync::Arc, vec::Drain};

pub use state::{LastingState, STATE_VERSION, SchedulerState};

use crate::{
    ActorId, Claims, Error, Host, Outcome, Plain, Query, Request, Runner, Status, macros::choice,
    run::RunContext,
};

/// The default number of units that an update may spend.
pub const DEFAULT_BUDGET: u32 = 256;

/// Only this many of the oldest runs are active. A started run holds all its items, so without a
/// limit a whole army asking at once would use too much memory.
const MAX_ACTIVE_RUNS: usize = 256;

/// The most items that the active runs may hold, so fewer are active if their queries are large.
const MAX_ACTIVE_ITEMS: u32 = MAX_ACTIVE_RUNS as u32 * crate::DEFAULT_MAX_ITEMS;

/// Below this many units in a round, waking other threads costs more than it saves.
#[cfg(feature = "rayon")]
const MIN_PARALLEL_UNITS: u64 = 512;

/// Identifies one run. Tickets increase in the order of request, and are never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ticket(u64);

choice! {
    /// How runs share the budget.
    Sharing {
        /// Round-robin: they take turns, of one generator or one test each.
        Turns,
        /// Each finishes before the next starts, in the order of request.
        OneAtATime,
    }
}

/// A run that has ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finished<Id> {
    /// What [`Scheduler::submit`] returned.
    pub ticket: Ticket,
    /// The querier.
    pub querier: Option<Id>,
    /// The result.
    pub outcome: Outcome<Id>,
}

struct Job<H: Host> {
    ticket: Ticket,
    query: Arc<Query<H>>,
    runner: Runner<H::Id>,
    /// The units granted for this round.
    grant: u64,
}

impl<H: Host> Job<H> {
    fn querier(&self) -> Option<H::Id> {
        self.runner.progress.inputs.querier.actor
    }

    fn spend_grant(&mut self, world: &H::World<'_>, claims: &Claims<H::Id>) {
        let units = std::mem::take(&mut self.grant);
        if units > 0 {
            self.runner.work(
                &RunContext {
                    query: &self.query,
                    world,
                    claims,
                },
                units,
            );
        }
    }
}

/// Runs queries a little at a time, and owns the claims.
///
/// The budget counts work and not time, so every machine gives the same results on the same
/// update. Each ticket is reported by exactly one update.
#[doc(alias("EnvQueryManager", "time_slicing"))]
pub struct Scheduler<H: Host = Plain> {
    budget: u32,
    sharing: Sharing,
    next_ticket: Ticket,
    /// The next turn goes to the first job from this ticket on.
    turn: Ticket,
    /// Sorted by ticket.
    jobs: Vec<Job<H>>,
    aborted: Vec<(Ticket, Option<H::Id>)>,
    claims: Claims<H::Id>,
    idle_runners: Vec<Runner<H::Id>>,
    finished: Vec<Finished<H::Id>>,
}

impl<H: Host> Default for Scheduler<H> {
    fn default() -> Self {
        Self {
            budget: DEFAULT_BUDGET,
            sharing: Sharing::Turns,
            next_ticket: Ticket(0),
            turn: Ticket(0),
            jobs: Vec::new(),
            aborted: Vec::new(),
            claims: Claims::new(),
            idle_runners: Vec::new(),
            finished: Vec::new(),
        }
    }
}

impl<H: Host> Clone for Scheduler<H> {
    fn clone(&self) -> Self {
        let job = |job: &Job<H>| Job {
            query: job.query.clone(),
            runner: job.runner.clone(),
            ..*job
        };
        Self {
            jobs: self.jobs.iter().map(job).collect(),
            aborted: self.aborted.clone(),
            claims: self.claims.clone(),
            idle_runners: Vec::new(),
            finished: Vec::new(),
            ..*self
        }
    }
}

impl<H: Host> std::fmt::Debug for Scheduler<H> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter.debug_struct("Scheduler"))
            .field("budget", &self.budget)
            .field("running", &self.jobs.len())
            .finish_non_exhaustive()
    }
}

impl<H: Host> Scheduler<H> {
    /// A scheduler whose runs take turns at [`DEFAULT_BUDGET`] units an update.
    pub fn new() -> Self {
        Self::default()
    }

    /// The units that an update may spend: one for each generator run and each item tested.
    pub fn budget(&self) -> u32 {
        self.budget
    }

    /// Sets the budget of later updates. At 0, runs wait.
    pub fn set_budget(&mut self, budget: u32) {
        self.budget = budget;
    }

    /// How runs share the budget.
    pub fn sharing(&self) -> Sharing {
        self.sharing
    }

    /// Sets how runs share the budget.
    pub fn set_sharing(&mut self, sharing: Sharing) {
        self.sharing = sharing;
    }

    /// Everyone's claims.
    pub fn claims(&self) -> &Claims<H::Id> {
        &self.claims
    }

    /// For making, moving and releasing claims.
    pub fn claims_mut(&mut self) -> &mut Claims<H::Id> {
        &mut self.claims
    }

    /// Frees the buffers that are kept for later runs, as after a burst of them.
    pub fn shrink_to_fit(&mut self) {
        self.jobs.shrink_to_fit();
        self.aborted.shrink_to_fit();
        (self.idle_runners, self.finished) = (Vec::new(), Vec::new());
    }

    /// The runs that have not ended, in the order of request.
    pub fn running(&self) -> impl ExactSizeIterator<Item = Ticket> {
        self.jobs.iter().map(|job| job.ticket)
    }

    /// Whether a run has yet to end.
    pub fn is_running(&self, ticket: Ticket) -> bool {
        self.jobs
            .binary_search_by_key(&ticket, |job| job.ticket)
            .is_ok()
    }

    /// Starts a run. Its contexts and parameters are frozen now.
    ///
    /// # Errors
    /// If the request names an unknown context or parameter, leaves out a context, or has a
    /// value that the query cannot use.
    pub fn submit(
        &mut self,
        query: &Arc<Query<H>>,
        request: &Request<H::Id>,
    ) -> Result<Ticket, Error> {
        let mut runner = self.idle_runners.pop().unwrap_or_default();
        if let Err(error) = runner.start(query, request) {
            self.idle_runners.push(runner);
            return Err(error);
        }
        let ticket = self.next_ticket;
        self.next_ticket.0 += 1;
        self.jobs.push(Job {
            ticket,
            query: query.clone(),
            runner,
            grant: 0,
        });
        Ok(ticket)
    }

    /// Has the runs that are under way for these queriers end with a [report](Outcome::report), and
    /// returns their tickets and queries. Unlike [`Request::explain`], this leaves no mark on a
    /// [saved](Self::save) state, so a debugger can call it before each update.
    pub fn watch(&mut self, is_watched: impl Fn(H::Id) -> bool) -> Vec<(Ticket, Arc<Query<H>>)> {
        let jobs = self.jobs.iter_mut();
        let jobs = jobs.filter(|job| job.querier().is_some_and(&is_watched));
        jobs.map(|job| {
            job.runner.watched.get_or_insert_default();
            (job.ticket, job.query.clone())
        })
        .collect()
    }

    /// Runs a query to the end, outside the budget, and makes its claim.
    pub fn run_now(
        &mut self,
        query: &Query<H>,
        world: &H::World<'_>,
        request: &Request<H::Id>,
    ) -> Outcome<H::Id> {
        let mut runner = self.idle_runners.pop().unwrap_or_default();
        let outcome = runner.run(query, world, request, &self.claims);
        claim_result(&mut self.claims, &runner, &outcome);
        self.idle_runners.push(runner);
        outcome
    }

    /// Ends a run; the next update reports it as aborted. False if it had already ended.
    pub fn abort(&mut self, ticket: Ticket) -> bool {
        self.abort_where(|job| job.ticket == ticket) > 0
    }

    /// Aborts every run of a query, as when it is replaced, and returns how many there were.
    pub fn abort_query(&mut self, query: &Query<H>) -> usize {
        self.abort_where(|job| std::ptr::eq(&*job.query, query))
    }

    /// Aborts every run of an actor and releases its claim.
    pub fn remove_querier(&mut self, querier: H::Id) {
        self.abort_where(|job| job.querier() == Some(querier));
        self.claims.release(querier);
    }

    fn abort_where(&mut self, mut chosen: impl FnMut(&Job<H>) -> bool) -> usize {
        let before = self.aborted.len();
        for job in self.jobs.extract_if(.., |job| chosen(job)) {
            self.aborted.push((job.ticket, job.querier()));
            self.idle_runners.push(job.runner);
        }
        self.aborted.len() - before
    }

    /// Spends the budget, and returns the runs that ended, in the order of request. They pick
    /// and claim in that order too, so each sees the claims of those before it.
    pub fn update(&mut self, world: &H::World<'_>) -> Drain<'_, Finished<H::Id>> {
        self.update_with(world, |jobs, claims, _| {
            jobs.iter_mut()
                .for_each(|job| job.spend_grant(world, claims));
        })
    }

    /// [`Scheduler::update`] on the current rayon pool, with exactly the same results. Runs are
    /// parallel only with [`Sharing::Turns`].
    #[cfg(feature = "rayon")]
    pub fn update_parallel<'w>(&mut self, world: &H::World<'w>) -> Drain<'_, Finished<H::Id>>
    where
        H::World<'w>: Sync,
    {
        use rayon::prelude::*;
        self.update_with(world, |jobs, claims, weight| {
            let spend = |job: &mut Job<H>| job.spend_grant(world, claims);
            if weight < MIN_PARALLEL_UNITS || rayon::current_num_threads() == 1 {
                jobs.iter_mut().for_each(spend);
            } else {
                jobs.par_iter_mut().for_each(spend);
            }
        })
    }

    fn update_with(
        &mut self,
        world: &H::World<'_>,
        spend_grants: impl Fn(&mut [Job<H>], &Claims<H::Id>, u64),
    ) -> Drain<'_, Finished<H::Id>> {
        let mut budget = u64::from(self.budget);
        while self.sharing == Sharing::Turns {
            match self.grant_round(&mut budget) {
                0 => break,
                weight => spend_grants(&mut self.jobs, &self.claims, weight),
            }
        }
        self.finish_runs(world, budget);
        self.finished
            .extend(self.aborted.drain(..).map(|(ticket, querier)| Finished {
                ticket,
                querier,
                outcome: Outcome::empty(Status::Aborted),
            }));
        self.finished
            .sort_unstable_by_key(|finished| finished.ticket);
        self.finished.drain(..)
    }

    /// Grants each job its next turn while the budget lasts, and returns an estimate of the work.
    /// The cost of a turn is known beforehand, so the jobs can then work in any order.
    fn grant_round(&mut self, budget: &mut u64) -> u64 {
        /// A generator is one unit, but makes and projects dozens of items.
        const MIN_WEIGHT: u64 = 16;
        let mut items = 0;
        let fits = |job: &&Job<H>| {
            items += job.query.max_items;
            items <= MAX_ACTIVE_ITEMS
        };
        let admitted = self
            .jobs
            .iter()
            .take(MAX_ACTIVE_RUNS)
            .take_while(fits)
            .count();
        let jobs = &mut self.jobs[..admitted];
        let first = jobs.partition_point(|job| job.ticket < self.turn);
        let (earlier, later) = jobs.split_at_mut(first);
        let mut weight = 0;
        for job in later.iter_mut().chain(earlier) {
            let cost = job.runner.turn_cost();
            job.grant = cost.min(*budget);
            if job.grant > 0 {
                *budget -= job.grant;
                weight += job.grant.max(MIN_WEIGHT);
                // A turn that the budget cuts short continues in the next update.
                self.turn = Ticket(job.ticket.0 + u64::from(job.grant == cost));
            }
        }
        weight
    }

    /// Finishes, in the order of request, the runs that fit in the rest of the budget.
    fn finish_runs(&mut self, world: &H::World<'_>, mut budget: u64) {
        let (claims, finished) = (&mut self.claims, &mut self.finished);
        let ended = self.jobs.extract_if(.., |job| {
            let context = RunContext {
                query: &job.query,
                world,
                claims,
            };
            let Some(outcome) = job.runner.drive(&context, &mut budget) else {
                return false;
            };
            claim_result(claims, &job.runner, &outcome);
            finished.push(Finished {
                ticket: job.ticket,
                querier: job.querier(),
                outcome,
            });
            true
        });
        self.idle_runners.extend(ended.map(|job| job.runner));
        self.idle_runners.truncate(MAX_ACTIVE_RUNS);
    }
}

fn claim_result<Id: ActorId>(claims: &mut Claims<Id>, runner: &Runner<Id>, outcome: &Outcome<Id>) {
    let inputs = &runner.progress.inputs;
    if let (Some(owner), Some(position), Some(radius)) = (
        inputs.querier.actor,
        outcome.position(),
        inputs.claim_radius,
    ) {
        let made = claims.claim(owner, position, radius);
        debug_assert!(made.is_ok(), "a run admits only finite items and radii");
    }
}
