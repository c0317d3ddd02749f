//! Environment queries, which start again from what they were asked, and claims on spots.

use serde::{Deserialize, Serialize};

use super::{Held, Target, held};
use crate::blackboard::Schema;
use crate::defs::Game;
use crate::eqs::{self, LastingState, Scheduler};
use crate::geometry::ActorId;
use crate::nodes::{Definitions, Minds};
use crate::perception::Sense;
use crate::snapshot::{SnapshotError, damaged};
use crate::state::{self, Actor, Delivery, Hold, Stores};

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub scheduler: LastingState<ActorId>,
    pub runs: Vec<Held<Run>>,
    pub claims: Vec<Held<()>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    pub run: eqs::Ticket,
    /// The name of the key that takes the result.
    pub into: Option<String>,
    pub clear_on_fail: bool,
    pub contest: Option<Contest>,
}

/// The rules of a query that picks a target.
#[derive(Serialize, Deserialize)]
pub(crate) struct Contest {
    sense: Option<Sense>,
    remembered: bool,
    incumbent: Option<ActorId>,
    margin: f32,
}

fn schema<'a, G: Game>(minds: &'a Minds<G>, actor: &Actor) -> Option<&'a Schema> {
    Some(minds.controllers.get(actor.controller?)?.board.schema())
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
            contest: delivery.contest.map(|contest| Contest {
                sense: contest.sense,
                remembered: contest.remembered,
                incumbent: contest.incumbent,
                margin: contest.margin,
            }),
        }
    }

    fn restore(&self, schema: Option<&Schema>) -> Hold {
        let into = self.into.as_ref().and_then(|name| schema?.find(name).ok());
        let delivery = Delivery {
            into: into.map(|key| key.id().index() as u8),
            clear_on_fail: self.clear_on_fail,
            contest: self.contest.as_ref().map(|contest| state::Contest {
                sense: contest.sense,
                remembered: contest.remembered,
                incumbent: contest.incumbent,
                margin: contest.margin,
            }),
        };
        Hold::Query(self.run, delivery)
    }
}

impl Section {
    pub(super) fn of<G: Game>(
        definitions: &Definitions<G>,
        stores: &Stores,
        minds: &Minds<G>,
    ) -> Self {
        Self {
            scheduler: minds
                .queries
                .save()
                .to_lasting(|name| definitions.query(name).ok().cloned()),
            runs: held(stores, |actor, hold| match hold {
                Hold::Query(run, delivery) => Some(Run::of(*run, delivery, schema(minds, actor))),
                _ => None,
            }),
            claims: held(stores, |_, hold| matches!(hold, Hold::Claim).then_some(())),
        }
    }

    /// After the brains, whose keys take the results.
    pub(super) fn restore<G: Game>(
        self,
        target: &mut Target<'_>,
        definitions: &Definitions<G>,
        minds: &mut Minds<G>,
    ) -> Result<(), SnapshotError> {
        let query = |name: &str| definitions.query(name).ok().cloned();
        let (scheduler, aborted) =
            Scheduler::restore_lasting(&self.scheduler, query).map_err(damaged)?;
        minds.queries = scheduler;
        for name in aborted {
            let what = format!("a run of the query `{name}` was aborted");
            target.losses.add(None, ("query", &name), what);
        }
        for held in &self.runs {
            let hold = held.what.restore(schema(minds, target.actor(held.actor)?));
            target.hold(held, hold)?;
        }
        self.claims
            .iter()
            .try_for_each(|held| target.hold(held, Hold::Claim))
    }
}
