//! Saves and restores a scheduler, even in the middle of a query.

mod lasting;

use std::sync::Arc;

pub use lasting::LastingState;

use super::{Job, Scheduler, Sharing, Ticket};
use crate::{Claim, Host, Query, RestoreError, Runner, run::Progress};

/// The version of [`SchedulerState`]'s serialised form. Store it beside the state.
pub const STATE_VERSION: u32 = 1;

/// The saved state of a [`Scheduler`]. Queries are stored by name and fingerprint.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SchedulerState<Id> {
    budget: u32,
    sharing: Sharing,
    next_ticket: Ticket,
    turn: Ticket,
    runs: Vec<SavedRun<Id>>,
    aborted: Vec<(Ticket, Option<Id>)>,
    claims: Vec<Claim<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedRun<Id> {
    ticket: Ticket,
    query: String,
    fingerprint: u64,
    progress: Progress<Id>,
}

impl<Id: Copy> SchedulerState<Id> {
    /// Aborts the saved runs of each query for which `keep`, given its name and fingerprint, is
    /// false. Returns their tickets. Use it to open a save after a query has changed.
    pub fn retain_queries(&mut self, mut keep: impl FnMut(&str, u64) -> bool) -> Vec<Ticket> {
        let dropped = self
            .runs
            .extract_if(.., |run| !keep(&run.query, run.fingerprint));
        let before = self.aborted.len();
        self.aborted
            .extend(dropped.map(|run| (run.ticket, run.progress.inputs.querier.actor)));
        self.aborted[before..]
            .iter()
            .map(|&(ticket, _)| ticket)
            .collect()
    }

    fn tickets_are_valid(&self) -> bool {
        let running = self.runs.iter().map(|run| run.ticket);
        let mut all: Vec<_> = running
            .clone()
            .chain(self.aborted.iter().map(|it| it.0))
            .collect();
        all.sort_unstable();
        // No game comes near 2^63 requests, and staying below that keeps the counter from
        // overflowing.
        all.extend([self.next_ticket, Ticket(1 << 63)]);
        running.is_sorted() && all.is_sorted_by(|a, b| a < b)
    }
}

impl<H: Host> Scheduler<H> {
    /// Its state, as plain data.
    pub fn save(&self) -> SchedulerState<H::Id> {
        let runs = self.jobs.iter().map(|job| SavedRun {
            ticket: job.ticket,
            query: job.query.name().to_owned(),
            fingerprint: job.query.fingerprint(),
            progress: job.runner.progress.clone(),
        });
        SchedulerState {
            budget: self.budget,
            sharing: self.sharing,
            next_ticket: self.next_ticket,
            turn: self.turn,
            runs: runs.collect(),
            aborted: self.aborted.clone(),
            claims: self.claims.iter().copied().collect(),
        }
    }

    /// Restores a scheduler that continues exactly as the saved one would. `find` looks up a query
    /// by name.
    ///
    /// # Errors
    /// If a running query is missing or has changed, or the state is damaged.
    pub fn restore(
        state: SchedulerState<H::Id>,
        mut find: impl FnMut(&str) -> Option<Arc<Query<H>>>,
    ) -> Result<Self, RestoreError> {
        let damaged = |what| RestoreError::Damaged { what };
        if !state.tickets_are_valid() {
            return Err(damaged("its tickets are out of order"));
        }
        if !state.claims.is_sorted_by(|a, b| a.owner < b.owner) {
            return Err(damaged("its claims are out of order"));
        }
        let SchedulerState {
            budget,
            sharing,
            next_ticket,
            turn,
            runs,
            aborted,
            claims,
        } = state;
        let mut scheduler = Self {
            budget,
            sharing,
            next_ticket,
            turn,
            aborted,
            ..Self::new()
        };
        for claim in claims {
            (scheduler
                .claims
                .claim(claim.owner, claim.position, claim.radius))
            .map_err(|_| damaged("a claim is not a sphere"))?;
        }
        for SavedRun {
            ticket,
            query: name,
            fingerprint,
            progress,
        } in runs
        {
            let Some(query) = find(&name) else {
                return Err(RestoreError::UnknownQuery { name });
            };
            if query.fingerprint() != fingerprint {
                return Err(RestoreError::ChangedQuery { name });
            }
            if !progress.is_valid_for(&query) {
                return Err(damaged("a run does not fit its query"));
            }
            scheduler.jobs.push(Job {
                ticket,
                query,
                runner: Runner::resume(progress),
                grant: 0,
            });
        }
        Ok(scheduler)
    }
}
