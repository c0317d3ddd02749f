//! What a node can ask for.

use std::sync::Arc;

use glam::Vec3;

use super::{Game, Request, Think, item_of};
use crate::adapters::eqs_blackboard::QueryKeys;
use crate::animation::AnimationRequest;
use crate::base::{ActorId, Outcome, Place, Ticket};
use crate::blackboard::{KeyId, Value};
use crate::combat::CombatRequest;
use crate::eqs::{self, RunMode};
use crate::gas_lite::{self, Pick, Tag};
use crate::motion_warp::TargetId;
use crate::movement::{Focus, Move, MovementRequest};
use crate::perception::{Broadcast, Noise};
use crate::queries::{Delivery, QueryRequest};
use crate::senses::SenseRequest;
use crate::world::ActorView;

/// A key that holds a point or an actor. Get one from [`TreeBuilder::place`](crate::nodes::TreeBuilder::place).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlaceKey(pub(super) KeyId);

impl From<PlaceKey> for KeyId {
    fn from(key: PlaceKey) -> Self {
        key.0
    }
}

/// An environment query tied to a tree's keys. Get one from
/// [`TreeBuilder::query`](crate::nodes::TreeBuilder::query).
#[derive(Clone, Debug)]
pub struct BoundQuery {
    pub(crate) query: u32,
    pub(crate) keys: QueryKeys,
    pub(crate) mode: Option<RunMode>,
    pub(crate) claim: Option<f32>,
    pub(crate) delivery: Delivery,
}

impl<'a, G: Game> Think<'a, G> {
    /// The point or actor in a key, unless the key is unset.
    pub fn place(&self, key: PlaceKey) -> Option<Place> {
        match *self.board.value(key) {
            Value::Vector(point) => Some(Place::Point(point)),
            Value::Object(actor) => Some(Place::Actor(actor)),
            _ => None,
        }
    }

    /// Where the point or actor in a key is.
    pub fn position(&self, key: PlaceKey) -> Option<Vec3> {
        self.world.locate(self.place(key)?)
    }

    /// The actor in a key.
    pub fn actor(&self, key: impl Into<KeyId>) -> Option<ActorView<'a>> {
        match *self.board.value(key) {
            Value::Object(actor) => self.world.actor(actor),
            _ => None,
        }
    }

    /// Hands the game a command of its own, with this step's report.
    pub fn command(&mut self, command: G::Command) {
        self.batch.of_game.push((self.me.id(), command));
    }

    /// Sends a request that lasts, and returns its ticket.
    pub(crate) fn begin(&mut self, request: impl FnOnce(Ticket) -> Request) -> Ticket {
        let ticket = Ticket::next_of_brain(&mut self.record.tickets);
        self.send(Request::Open(ticket));
        self.send(request(ticket));
        ticket
    }

    /// How a request ended, if it has. The answer is kept until the ticket is released.
    pub fn outcome(&self, ticket: Ticket) -> Option<Outcome> {
        let mut outcomes = self.me.actor.outcomes.iter();
        outcomes.find_map(|(ended, outcome)| (*ended == ticket).then_some(*outcome))
    }

    /// Ends a request if it is still going, undoes what it holds, and forgets its outcome. Every
    /// ticket must be released once, as a task finishes or a service deactivates.
    pub fn release(&mut self, ticket: Ticket) {
        self.send(Request::Release(ticket));
    }

    /// Walks somewhere, in place of any other move.
    pub fn move_to(&mut self, walk: Move) -> Ticket {
        self.begin(|ticket| Request::Movement(MovementRequest::Move(ticket, walk)))
    }

    /// Gives a move that is under way another goal.
    pub fn redirect(&mut self, ticket: Ticket, goal: Place) {
        self.send(Request::Movement(MovementRequest::Redirect(ticket, goal)));
    }

    /// Starts an environment query. Draw `random` from the brain's own stream.
    pub fn run_query(&mut self, query: &BoundQuery, random: u32) -> Ticket {
        let request = eqs::Request::new(item_of(self.me)).random_key(random.into());
        let mut request = query
            .keys
            .fill(request, self.board, |id| self.world.actor(id).map(item_of));
        if let Some(mode) = query.mode {
            request = request.mode(mode);
        }
        if let Some(radius) = query.claim {
            request = request.claim(radius);
        }
        let details = Box::new((request, query.delivery));
        self.begin(|ticket| Request::Queries(QueryRequest::Run(ticket, query.query, details)))
    }

    /// Starts an ability that has all of `tags`. Releasing the ticket cancels it.
    pub fn activate(&mut self, tags: Arc<[Tag]>, pick: Pick, random: u32) -> Ticket {
        self.start_ability(tags, pick, random, None)
    }

    /// As [`activate`](Self::activate), on a target that the ability's steps see as `EventTarget`.
    pub fn activate_on(
        &mut self,
        tags: Arc<[Tag]>,
        pick: Pick,
        random: u32,
        target: ActorId,
    ) -> Ticket {
        self.start_ability(tags, pick, random, Some(target))
    }

    fn start_ability(
        &mut self,
        tags: Arc<[Tag]>,
        pick: Pick,
        random: u32,
        target: Option<ActorId>,
    ) -> Ticket {
        self.begin(|ticket| {
            Request::Combat(CombatRequest::Activate {
                ticket,
                tags,
                pick,
                random,
                target,
            })
        })
    }

    /// Turns towards a place until released, at this interpolation speed or the archetype's.
    /// Of several, the latest wins.
    pub fn focus(&mut self, place: Place, speed: Option<f32>) -> Ticket {
        let focus = Focus { place, speed };
        self.begin(|ticket| Request::Movement(MovementRequest::Focus(ticket, focus)))
    }

    /// Strafes until released: no turning towards movement, the archetype's strafing speed,
    /// and a loose tag if one is given.
    pub fn strafe(&mut self, tag: Option<Tag>) -> Ticket {
        self.begin(|ticket| Request::Movement(MovementRequest::Strafe(ticket, tag)))
    }

    /// Claims a spot until released, in place of the actor's other claim.
    pub fn claim(&mut self, spot: Vec3, radius: f32) -> Ticket {
        self.begin(|ticket| {
            Request::Queries(QueryRequest::Claim {
                ticket,
                spot,
                radius,
            })
        })
    }

    /// Keeps a warp target on a place until released.
    pub fn warp_target(&mut self, name: TargetId, place: Place) -> Ticket {
        self.begin(|ticket| Request::Animation(AnimationRequest::WarpTarget(ticket, name, place)))
    }

    /// Makes a noise, which listeners hear in the next step.
    pub fn make_noise(&mut self, noise: Noise<ActorId>) {
        self.send(Request::Senses(SenseRequest::Noise(noise)));
    }

    /// Tells teammates of an enemy, in the next step.
    pub fn tell_team(&mut self, news: Broadcast<ActorId>) {
        self.send(Request::Senses(SenseRequest::Tell(news)));
    }

    /// Sends an actor a gameplay event.
    pub fn send_event(&mut self, to: ActorId, event: gas_lite::Event<ActorId>) {
        self.send(Request::Combat(CombatRequest::Send(to, Box::new(event))));
    }
}
