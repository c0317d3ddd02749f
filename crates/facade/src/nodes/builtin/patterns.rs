//! The shapes that several nodes share.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::explain;
use crate::blackboard::{Key, KeyKind};
use crate::bt_core::{Memory, Outcome, Service, Status, Task};
use crate::nodes::{AnyService, Call, Mind, Node, Think, TreeBuilder};
use crate::{Fault, Game, Move, MoveOutcome, Ticket};

/// `Kind(field: value)`, with the fields that are not at their defaults. A field added in a later
/// release then changes no description, and so no fingerprint of a saved tree.
pub(super) fn describe<T: Serialize + Default>(kind: &str, def: &T) -> String {
    let fields = |def: &T| {
        let one_field_a_line = ron::ser::PrettyConfig::new()
            .extensions(ron::extensions::Extensions::IMPLICIT_SOME)
            .depth_limit(1)
            .indentor("")
            .new_line("\n");
        ron::ser::to_string_pretty(def, one_field_a_line).unwrap_or_default()
    };
    let (given, defaults) = (fields(def), fields(&T::default()));
    let changed = given
        .lines()
        .filter(|line| defaults.lines().all(|usual| usual != *line));
    let changed: Vec<_> = changed
        .map(|line| line.trim_end_matches(',').replace('"', ""))
        .collect();
    format!("{kind}({})", changed.join(", "))
}

/// The key that an optional `field` names.
pub(super) fn optional_key<T: KeyKind, G: Game>(
    tree: &TreeBuilder<'_, G>,
    field: &'static str,
    name: &Option<String>,
) -> Result<Option<Key<T>>, Fault> {
    let key = |name| tree.key(name).map_err(Fault::in_field(field));
    name.as_deref().map(key).transpose()
}

/// How far the request of `ticket` has come.
pub(super) fn progress<G: Game>(call: &mut Call<'_, '_, G>, ticket: Option<Ticket>) -> Status {
    let outcome = ticket.and_then(|ticket| call.outcome(ticket));
    if let Some(outcome) = outcome {
        call.explain(|_| explain::outcome(outcome).into());
    }
    outcome.map_or(Status::InProgress, |outcome| outcome.is_success().into())
}

pub(super) fn release<G: Game>(call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>) {
    if let Some(ticket) = ticket.take() {
        call.release(ticket);
    }
}

/// A task that makes one request and ends as that does. `start` may end it at once instead.
pub(super) fn requesting<G: Game>(
    description: String,
    start: impl Fn(&mut Call<'_, '_, G>) -> Result<Ticket, Status> + Send + Sync + 'static,
) -> Node<G> {
    watching(description, start, |call, ticket| {
        progress(call, Some(ticket))
    })
}

/// A task that holds one ticket for as long as `check` says that it is in progress.
pub(super) fn watching<G: Game>(
    description: String,
    start: impl Fn(&mut Call<'_, '_, G>) -> Result<Ticket, Status> + Send + Sync + 'static,
    check: impl Fn(&mut Call<'_, '_, G>, Ticket) -> Status + Send + Sync + 'static,
) -> Node<G> {
    Node::task(TicketTask {
        description,
        start,
        check,
    })
}

struct TicketTask<Start, Check> {
    description: String,
    start: Start,
    check: Check,
}

impl<G: Game, Start, Check> Task<Mind<G>> for TicketTask<Start, Check>
where
    Start: Fn(&mut Call<'_, '_, G>) -> Result<Ticket, Status> + Send + Sync + 'static,
    Check: Fn(&mut Call<'_, '_, G>, Ticket) -> Status + Send + Sync + 'static,
{
    type Memory = Option<Ticket>;

    fn describe(&self) -> String {
        self.description.clone()
    }

    fn execute(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>) -> Status {
        let started = (self.start)(call);
        *ticket = started.ok();
        started.err().unwrap_or(Status::InProgress)
    }

    fn ticks(&self) -> bool {
        true
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>, _: f32) -> Status {
        ticket.map_or(Status::Failed, |ticket| (self.check)(call, ticket))
    }

    fn finished(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>, _: Outcome) {
        release(call, ticket);
    }
}

/// A service that holds a ticket for whatever is `wanted`, and asks anew only when that changes.
pub(super) fn holding<G: Game, Value: Copy + PartialEq + Send + Sync + 'static>(
    description: String,
    wanted: impl Fn(&Call<'_, '_, G>) -> Option<Value> + Send + Sync + 'static,
    hold: impl Fn(&mut Think<'_, G>, Value) -> Ticket + Send + Sync + 'static,
) -> AnyService<G>
where
    Option<(Value, Ticket)>: Memory,
{
    AnyService::new(TicketService {
        description,
        wanted,
        hold,
    })
    .interval(0.0)
}

struct TicketService<Wanted, Hold> {
    description: String,
    wanted: Wanted,
    hold: Hold,
}

impl<G: Game, Value: Copy + PartialEq, Wanted, Hold> Service<Mind<G>>
    for TicketService<Wanted, Hold>
where
    Option<(Value, Ticket)>: Memory,
    Wanted: Fn(&Call<'_, '_, G>) -> Option<Value> + Send + Sync + 'static,
    Hold: Fn(&mut Think<'_, G>, Value) -> Ticket + Send + Sync + 'static,
{
    type Memory = Option<(Value, Ticket)>;

    fn describe(&self) -> String {
        self.description.clone()
    }

    // A later activation does not tick at once unless the interval is 0.
    fn activate(&self, call: &mut Call<'_, '_, G>, held: &mut Self::Memory) {
        self.tick(call, held, 0.0);
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, held: &mut Self::Memory, _: f32) {
        let wanted = (self.wanted)(call).filter(|_| call.is_active());
        match (wanted, *held) {
            (None, _) => self.deactivate(call, held),
            (Some(value), None) => *held = Some((value, (self.hold)(call, value))),
            (Some(value), Some((former, ticket))) if value != former => {
                call.renew(ticket, |think| _ = (self.hold)(think, value));
                *held = Some((value, ticket));
            }
            _ => {}
        }
    }

    fn deactivate(&self, call: &mut Call<'_, '_, G>, held: &mut Self::Memory) {
        release(call, &mut held.take().map(|(_, ticket)| ticket));
    }
}

/// A walk after a point that keeps changing, which stops on arrival and starts again as needed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Pursuit {
    walk: Option<Ticket>,
    /// The brain time before which it does not start again.
    retry_at: f64,
    /// Whether it gives way to every other walker.
    pub yields: bool,
}

impl Pursuit {
    /// In radii: how near it walks, and how far off the point must be before it sets off again.
    const ARRIVAL: f32 = 0.15;
    const DEPARTURE: f32 = 0.4;
    /// Seconds before it tries again for a point that it could not get to.
    const RETRY: f64 = 0.5;

    /// Says whether it is walking.
    pub fn head_for<G: Game>(
        &mut self,
        call: &mut Call<'_, '_, G>,
        goal: Vec3,
        speed: Option<f32>,
    ) -> bool {
        if let Some(ticket) = self.walk {
            let Some(outcome) = call.outcome(ticket) else {
                call.adjust_move(ticket, goal, speed);
                return true;
            };
            if outcome != crate::Outcome::Moved(MoveOutcome::Arrived) {
                self.retry_at = call.now() + Self::RETRY;
            }
            self.stop(call);
        }
        let (mut walk, radius) = (Move::to(goal), call.me.radius());
        (walk.agent_radius, walk.speed, walk.yields) = (false, speed, self.yields);
        let is_there = call.me.has_reached(&walk.within(Self::DEPARTURE * radius));
        if !is_there && call.now() >= self.retry_at {
            self.walk = Some(call.move_to(walk.within(Self::ARRIVAL * radius)));
        }
        self.walk.is_some()
    }

    pub fn stop<G: Game>(&mut self, call: &mut Call<'_, '_, G>) {
        release(call, &mut self.walk);
    }
}
