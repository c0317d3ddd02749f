//! A scheduler's saved form for save games, which survives later releases and changes to its
//! queries and level.

use std::sync::Arc;

use glam::Vec3;

use super::{SavedRun, SchedulerState};
use crate::{
    ActorId, Category, Claim, Host, Item, Query, Request, RestoreError, RunMode, Runner, Scheduler,
    Sharing, Ticket, Value,
};

/// A scheduler's state for save games. Write it in a format that names its fields, such as
/// MessagePack, and every later release can read it. It holds each run's request, but not its
/// progress.
#[doc(alias = "SaveGame")]
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LastingState<Id> {
    budget: u32,
    sharing: Sharing,
    next_ticket: Ticket,
    runs: Vec<Run<Id>>,
    aborted: Vec<(Ticket, Option<Id>)>,
    claims: Vec<SavedClaim<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Run<Id> {
    ticket: Ticket,
    query: String,
    querier: Member<Id>,
    contexts: Vec<(String, Vec<Member<Id>>)>,
    /// The parameters that differ from their defaults.
    params: Vec<(String, Value)>,
    mode: RunMode,
    random_key: u64,
    claim_radius: Option<f32>,
    explain: bool,
}

/// An item without its hint, which means nothing on another mesh.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Member<Id> {
    position: Vec3,
    facing: Vec3,
    actor: Option<Id>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedClaim<Id> {
    owner: Id,
    position: Vec3,
    radius: f32,
}

impl<Id: ActorId> Member<Id> {
    fn of(item: &Item<Id>) -> Self {
        Self {
            position: item.position,
            facing: item.facing,
            actor: item.actor,
        }
    }

    fn restore(&self) -> Item<Id> {
        Item {
            actor: self.actor,
            ..Item::point(self.position).facing(self.facing)
        }
    }
}

impl<Id: ActorId> Run<Id> {
    fn of<H: Host>(run: &SavedRun<Id>, query: Option<&Query<H>>) -> Self {
        let inputs = &run.progress.inputs;
        let names = |category| query.map_or(&[][..], |query| query.names(category)).iter();
        let contexts = names(Category::Context)
            .enumerate()
            .filter_map(|(index, name)| {
                Some((
                    name.clone(),
                    inputs.context(index)?.iter().map(Member::of).collect(),
                ))
            });
        let defaults = query.map_or(&[][..], Query::param_defaults);
        let params = names(Category::Param).zip(inputs.params.iter().zip(defaults));
        let params = params.filter(|(_, (value, default))| value != default);
        Self {
            ticket: run.ticket,
            query: run.query.clone(),
            querier: Member::of(&inputs.querier),
            contexts: contexts.collect(),
            params: params
                .map(|(name, (value, _))| (name.clone(), *value))
                .collect(),
            mode: inputs.mode,
            random_key: inputs.random_key,
            claim_radius: inputs.claim_radius,
            explain: inputs.explain,
        }
    }

    /// Restarts the run, unless the query now needs something that the request lacks.
    fn restart<H: Host>(&self, query: &Query<H>) -> Option<SavedRun<Id>> {
        let mut request = Request::new(self.querier.restore())
            .mode(self.mode)
            .random_key(self.random_key);
        for (name, members) in &self.contexts {
            if query.names(Category::Context).contains(name) {
                request = request.context(name.as_str(), members.iter().map(Member::restore));
            }
        }
        for (name, value) in &self.params {
            if query.names(Category::Param).contains(name) {
                request = request.param(name.as_str(), *value);
            }
        }
        if let Some(radius) = self.claim_radius {
            request = request.claim(radius);
        }
        if self.explain {
            request = request.explain();
        }
        let mut runner = Runner::new();
        runner.start(query, &request).ok()?;
        Some(SavedRun {
            ticket: self.ticket,
            query: self.query.clone(),
            fingerprint: query.fingerprint(),
            progress: runner.progress,
        })
    }
}

impl<Id: ActorId> SchedulerState<Id> {
    /// Converts to the form for save games. `find` looks up a query by name, for the names of its
    /// contexts and parameters.
    pub fn to_lasting<H: Host>(
        &self,
        mut find: impl FnMut(&str) -> Option<Arc<Query<H>>>,
    ) -> LastingState<Id> {
        let runs = self
            .runs
            .iter()
            .map(|run| Run::of(run, find(&run.query).as_deref()));
        let claims = self.claims.iter().map(|claim| SavedClaim {
            owner: claim.owner,
            position: claim.position,
            radius: claim.radius,
        });
        LastingState {
            budget: self.budget,
            sharing: self.sharing,
            next_ticket: self.next_ticket,
            runs: runs.collect(),
            aborted: self.aborted.clone(),
            claims: claims.collect(),
        }
    }
}

impl<H: Host> Scheduler<H> {
    /// Starts each saved run again under its old ticket, with the query that `find` gives for its
    /// name. A run whose query is gone, or needs another context, is aborted, and that query's name
    /// is returned.
    ///
    /// # Errors
    /// If the state is damaged.
    pub fn restore_lasting(
        saved: &LastingState<H::Id>,
        mut find: impl FnMut(&str) -> Option<Arc<Query<H>>>,
    ) -> Result<(Self, Vec<String>), RestoreError> {
        let claims = saved.claims.iter().map(|claim| Claim {
            owner: claim.owner,
            position: claim.position,
            radius: claim.radius,
        });
        let mut state = SchedulerState {
            budget: saved.budget,
            sharing: saved.sharing,
            next_ticket: saved.next_ticket,
            turn: Ticket::default(),
            runs: Vec::new(),
            aborted: saved.aborted.clone(),
            claims: claims.collect(),
        };
        let mut aborted = Vec::new();
        for run in &saved.runs {
            if let Some(restarted) = find(&run.query).and_then(|query| run.restart(&query)) {
                state.runs.push(restarted);
            } else {
                state.aborted.push((run.ticket, run.querier.actor));
                aborted.push(run.query.clone());
            }
        }
        Ok((Self::restore(state, find)?, aborted))
    }
}
