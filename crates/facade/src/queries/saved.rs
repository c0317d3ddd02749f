//! Environment queries, which start again from what they were asked, and claims on spots.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Delivery, QueryState, QuerySystem};
use crate::base::{Actor, ActorId, Held, Holds, Losses, SnapshotError, Table, damaged};
use crate::blackboard::Schema;
use crate::eqs::{self, Host, LastingState, Query, Scheduler};
use crate::perception::Sense;

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub scheduler: LastingState<ActorId>,
    pub runs: Vec<Held<Run>>,
    /// Each with its spot and radius.
    pub claims: Vec<Held<Option<(Vec3, f32)>>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    pub run: eqs::Ticket,
    /// The name of the key that takes the result.
    pub into: Option<String>,
    pub clear_on_fail: bool,
    pub contest: Option<TargetRules>,
}

/// The rules of a query that picks a target.
#[derive(Serialize, Deserialize)]
pub(crate) struct TargetRules {
    sense: Option<Sense>,
    remembered: bool,
    incumbent: Option<ActorId>,
    margin: f32,
}

impl Run {
    fn of(run: eqs::Ticket, delivery: &Delivery, schema: Option<&Schema>) -> Self {
        let into = delivery
            .into
            .and_then(|index| schema?.keys().get(usize::from(index)));
        Self {
            run,
            into: into.map(|key| key.name().into()),
            clear_on_fail: delivery.clear_on_fail,
            contest: delivery.target_rules.map(|rules| TargetRules {
                sense: rules.sense,
                remembered: rules.remembered,
                incumbent: rules.current,
                margin: rules.margin,
            }),
        }
    }

    fn restore(&self, schema: Option<&Schema>) -> (eqs::Ticket, Delivery) {
        let into = self.into.as_ref().and_then(|name| schema?.find(name).ok());
        let delivery = Delivery {
            into: into.map(|key| key.id().index() as u8),
            clear_on_fail: self.clear_on_fail,
            target_rules: self.contest.as_ref().map(|rules| super::TargetRules {
                sense: rules.sense,
                remembered: rules.remembered,
                current: rules.incumbent,
                margin: rules.margin,
            }),
        };
        (self.run, delivery)
    }
}

impl Section {
    /// `schema` gives that of an actor's blackboard.
    pub fn of<'a>(
        state: &QueryState,
        scheduler: LastingState<ActorId>,
        schema: impl Fn(ActorId) -> Option<&'a Schema>,
    ) -> Self {
        Self {
            scheduler,
            runs: (state.runs).save(|id, (run, delivery)| Run::of(*run, delivery, schema(id))),
            claims: state.claims.save(|_, spot| *spot),
        }
    }

    /// After the brains, whose keys take the results.
    pub fn restore<'a, H: Host<Id = ActorId>>(
        self,
        system: QuerySystem<'_>,
        queries: &Table<Arc<Query<H>>>,
        schema: impl Fn(&Actor) -> Option<&'a Schema>,
        losses: &mut Losses,
    ) -> Result<Scheduler<H>, SnapshotError> {
        let query = |name: &str| queries.index(name).map(|index| queries[index].clone());
        let (scheduler, aborted) =
            Scheduler::restore_lasting(&self.scheduler, query).map_err(damaged)?;
        for name in aborted {
            let what = format!("a run of the query `{name}` was aborted");
            losses.add(None, ("query", &name), what);
        }
        let run = |actor: &Actor, run: &Run| run.restore(schema(actor));
        system.state.runs = Holds::restore(&self.runs, system.actors, run)?;
        system.state.claims = Holds::restore(&self.claims, system.actors, |_, spot| *spot)?;
        Ok(scheduler)
    }
}
