//! What a node can ask for.

use std::sync::Arc;

use glam::Vec3;

use super::{Think, item_of};
use crate::adapters::eqs_blackboard::QueryKeys;
use crate::blackboard::{KeyId, Value};
use crate::commands::{Command, QueryOrder, Request};
use crate::defs::Game;
use crate::eqs::{self, RunMode};
use crate::gas_lite::{self, Pick, Tag};
use crate::geometry::ActorId;
use crate::motion_warp::TargetId;
use crate::perception::{Broadcast, Noise};
use crate::state::{ActorView, Delivery, Focus, Move, Outcome, Place, Ticket};

/// A key that holds a point or an actor. Get one from [`TreeBuilder::place`](super::TreeBuilder::place).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlaceKey(pub(super) KeyId);

impl From<PlaceKey> for KeyId {
    fn from(key: PlaceKey) -> Self {
        key.0
    }
}

/// An environment query tied to a tree's keys. Get one from
/// [`TreeBuilder::query`](super::TreeBuilder::query).
#[derive(Clone, Debug)]
pub struct BoundQuery {
    pub(super) query: u32,
    pub(super) keys: QueryKeys,
    pub(super) mode: Option<RunMode>,
    pub(super) claim: Option<f32>,
    pub(super) delivery: Delivery,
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
        self.orders.of_game.push((self.me.id(), command));
    }

    pub(super) fn request(&mut self, request: Request) -> Ticket {
        let ticket = Ticket::next_of_brain(&mut self.record.tickets);
        self.order(Command::Request(ticket, request));
        ticket
    }

    /// How a request ended, if it has. The answer is kept until the ticket is released.
    pub fn outcome(&self, ticket: Ticket) -> Option<Outcome> {
        self.me.actor.holds.outcome(ticket)
    }

    /// Ends a request if it is still going, undoes what it holds, and forgets its outcome. Every
    /// ticket must be released once, as a task finishes or a service deactivates.
    pub fn release(&mut self, ticket: Ticket) {
        self.order(Command::Release(ticket));
    }

    /// Walks somewhere, in place of any other move.
    pub fn move_to(&mut self, walk: Move) -> Ticket {
        self.request(Request::Move(walk))
    }

    /// Gives a move that is under way another goal.
    pub fn redirect(&mut self, ticket: Ticket, goal: Place) {
        self.order(Command::Redirect(ticket, goal));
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
        let (query, delivery) = (query.query, query.delivery);
        self.request(Request::Query(Box::new(QueryOrder {
            query,
            request,
            delivery,
        })))
    }

    /// Starts an ability that has all of `tags`. Releasing the ticket cancels it.
    pub fn activate(&mut self, tags: Arc<[Tag]>, pick: Pick, random: u32) -> Ticket {
        self.request(Request::Ability {
            tags,
            pick,
            random,
            target: None,
        })
    }

    /// As [`activate`](Self::activate), on a target that the ability's steps see as `EventTarget`.
    pub fn activate_on(
        &mut self,
        tags: Arc<[Tag]>,
        pick: Pick,
        random: u32,
        target: ActorId,
    ) -> Ticket {
        self.request(Request::Ability {
            tags,
            pick,
            random,
            target: Some(target),
        })
    }

    /// Turns towards a place until released, at this interpolation speed or the archetype's.
    /// Of several, the latest wins.
    pub fn focus(&mut self, place: Place, speed: Option<f32>) -> Ticket {
        self.request(Request::Focus(Focus { place, speed }))
    }

    /// Strafes until released: no turning towards movement, the archetype's strafing speed,
    /// and a loose tag if one is given.
    pub fn strafe(&mut self, tag: Option<Tag>) -> Ticket {
        self.request(Request::Strafe { tag })
    }

    /// Claims a spot until released, in place of the actor's other claim.
    pub fn claim(&mut self, spot: Vec3, radius: f32) -> Ticket {
        self.request(Request::Claim { spot, radius })
    }

    /// Keeps a warp target on a place until released.
    pub fn warp_target(&mut self, name: TargetId, place: Place) -> Ticket {
        self.request(Request::WarpTarget(name, place))
    }

    /// Makes a noise, which listeners hear in the next step.
    pub fn make_noise(&mut self, noise: Noise<ActorId>) {
        self.order(Command::Noise(noise));
    }

    /// Tells teammates of an enemy, in the next step.
    pub fn tell_team(&mut self, news: Broadcast<ActorId>) {
        self.order(Command::Tell(news));
    }

    /// Sends an actor a gameplay event.
    pub fn send_event(&mut self, to: ActorId, event: gas_lite::Event<ActorId>) {
        self.order(Command::Send {
            to,
            event: Box::new(event),
        });
    }
}
