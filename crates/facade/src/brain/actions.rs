//! What a node can ask for.

use std::sync::Arc;

use glam::Vec3;

use super::{Game, Request, Think, item_known_to, item_of};
use crate::adapters::eqs_blackboard::QueryKeys;
use crate::animation::{AnimationRequest, MontageHandle, PlayRequest, Requester, SoundHandle};
use crate::base::{ActorId, Arguments, Outcome, Place, Ticket};
use crate::blackboard::{KeyId, Value};
use crate::combat::CombatRequest;
use crate::declared::DeclaredTask;
use crate::eqs::RunMode;
use crate::gas_lite::{self, Pick, Tag};
use crate::motion_warp::TargetId;
use crate::movement::{Focus, Move, MovementRequest};
use crate::perception::{Broadcast, Noise};
use crate::queries::{Delivery, QueryRequest, TargetRules};
use crate::senses::{Belief, SenseRequest};
use crate::tokens::TokenPool;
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

impl BoundQuery {
    /// Picks the winner in this way, whatever the query says.
    pub fn mode(mut self, mode: impl Into<Option<RunMode>>) -> Self {
        self.mode = mode.into();
        self
    }

    /// Claims the winner with this radius as it is picked.
    pub fn claim(mut self, radius: impl Into<Option<f32>>) -> Self {
        self.claim = radius.into();
        self
    }

    /// Writes the winner to a key.
    pub fn writing_to(mut self, key: PlaceKey) -> Self {
        self.delivery.into = Some(key.0.index() as u8);
        self
    }

    /// Sets whether that key is cleared if no item passes.
    pub fn clear_on_fail(mut self, clears: bool) -> Self {
        self.delivery.clear_on_fail = clears;
        self
    }

    /// Has a query of actors pick the best one that these rules admit when it ends. No key is
    /// written.
    pub fn picking_target(mut self, rules: TargetRules) -> Self {
        self.delivery.target_rules = Some(rules);
        self.mode(RunMode::All)
    }
}

impl<'a, G: Game> Think<'a, G> {
    /// The point or actor in a key, unless the key is unset.
    #[inline]
    pub fn place(&self, key: PlaceKey) -> Option<Place> {
        match *self.board.value(key) {
            Value::Vector(point) => Some(Place::Point(point)),
            Value::Object(actor) => Some(Place::Actor(actor)),
            _ => None,
        }
    }

    /// Where the point in a key is, or where this actor [believes](Self::belief) the actor in it
    /// to be.
    #[inline(always)]
    pub fn position(&self, key: PlaceKey) -> Option<Vec3> {
        self.me.locate(self.place(key)?)
    }

    /// What this actor believes of the actor in a key.
    pub fn belief(&self, key: impl Into<KeyId>) -> Option<Belief> {
        self.me.belief(self.actor(key)?.id())
    }

    /// The actor in a key, as it truly is.
    #[inline]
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
    pub(super) fn begin(&mut self, request: impl FnOnce(Ticket) -> Request) -> Ticket {
        let ticket = self.renewed.take().unwrap_or_else(|| {
            let ticket = Ticket::next_of_brain(&mut self.record.tickets);
            self.send(Request::Open(ticket));
            ticket
        });
        self.send(request(ticket));
        ticket
    }

    /// Changes a [focus](Self::focus), a [claim](Self::claim) or a [warp target](Self::warp_target):
    /// `request` makes another of the same kind, which takes over the ticket. It keeps its place
    /// among the others of its kind, so one that was made later still wins.
    pub fn renew(&mut self, ticket: Ticket, request: impl FnOnce(&mut Self)) {
        self.renewed = Some(ticket);
        request(self);
        self.renewed = None;
    }

    /// How a request ended, if it has. The answer is kept until the ticket is released.
    pub fn outcome(&self, ticket: Ticket) -> Option<Outcome> {
        self.me.actor.outcome(ticket)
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

    /// Gives a move that is under way a point as its goal, and a top speed or the archetype's.
    /// Unlike [`redirect`](Self::redirect) it keeps the route if it can, so it suits every think.
    pub fn adjust_move(&mut self, ticket: Ticket, goal: Vec3, speed: Option<f32>) {
        let walk = self.me.move_of(ticket);
        if walk.is_none_or(|walk| (walk.goal, walk.speed) != (goal.into(), speed)) {
            self.send(Request::Movement(MovementRequest::Adjust(
                ticket, goal, speed,
            )));
        }
    }

    /// Starts an environment query. Draw `random` from the brain's own stream.
    pub fn run_query(&mut self, query: &BoundQuery, random: u32) -> Ticket {
        let mut details = self.batch.spare_queries.pop().unwrap_or_default();
        let request = std::mem::take(&mut details.0).reuse(item_of(self.me));
        let request = request.random_key(random.into());
        let mut request = query
            .keys
            .fill(request, self.board, |id| item_known_to(self.me, id));
        if let Some(mode) = query.mode {
            request = request.mode(mode);
        }
        if let Some(radius) = query.claim {
            request = request.claim(radius);
        }
        *details = (request, query.delivery);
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

    /// Takes aim at a place, without turning. From now on its attacks go there whenever it has no
    /// focus and their ability has no target.
    pub fn aim_at(&mut self, place: Place) {
        self.send(Request::Combat(CombatRequest::Aim(place)));
    }

    /// Strafes until released: no turning towards movement, the archetype's strafing speed,
    /// and a loose tag if one is given.
    pub fn strafe(&mut self, tag: Option<Tag>) -> Ticket {
        self.begin(|ticket| Request::Movement(MovementRequest::Strafe(ticket, tag)))
    }

    /// [Crouches](crate::CrouchSettings) until released.
    pub fn crouch(&mut self) -> Ticket {
        self.begin(|ticket| Request::Movement(MovementRequest::Crouch(ticket)))
    }

    /// Claims a spot until released. Of several, the latest is in force.
    pub fn claim(&mut self, spot: Vec3, radius: f32) -> Ticket {
        self.begin(|ticket| {
            Request::Queries(QueryRequest::Claim {
                ticket,
                spot,
                radius,
            })
        })
    }

    /// Keeps a warp target on a place until released. Of several with one name, the latest wins.
    pub fn warp_target(&mut self, name: TargetId, place: Place) -> Ticket {
        self.begin(|ticket| Request::Animation(AnimationRequest::WarpTarget(ticket, name, place)))
    }

    /// Plays a montage in place of any other, once or until released. Releasing the ticket stops it.
    pub fn play_montage(&mut self, montage: MontageHandle, looping: bool) -> Ticket {
        self.begin(|ticket| play(montage, Requester::Ticket(ticket), looping))
    }

    /// As [`play_montage`](Self::play_montage), with no ticket: only another montage stops it.
    pub fn start_montage(&mut self, montage: MontageHandle, looping: bool) {
        self.send(play(montage, Requester::Nobody, looping));
    }

    /// Asks the game to play a sound at the actor, if the sound's group has room.
    pub fn play_sound(&mut self, sound: SoundHandle) {
        self.send(Request::Animation(AnimationRequest::Sound(sound.0)));
    }

    /// Waits for one of a target's tokens. Ask on every think to keep the place in the queue, and
    /// [take](Self::take_token) it on the think on which the actor [has](ActorView::has_token) it.
    pub fn ask_for_token(&mut self, pool: &TokenPool, target: ActorId) {
        self.send(Request::Tokens(pool.ask(target)));
    }

    /// Holds a token that has been granted, until released. If none has been, the request fails.
    pub fn take_token(&mut self, pool: &TokenPool, target: ActorId) -> Ticket {
        self.begin(|ticket| Request::Tokens(pool.take(ticket, target)))
    }

    /// Hands a declared task to the game. Releasing the ticket before the game has
    /// [finished](crate::Sim::finish_task) the task aborts it.
    pub fn start_task(&mut self, task: &DeclaredTask, arguments: Arguments) -> Ticket {
        self.begin(|ticket| Request::Declared(task.start(ticket, arguments)))
    }

    /// The index of the next point of the patrol, in a round of `length` points.
    pub fn advance_patrol(&mut self, length: usize) -> usize {
        let next = self.record.waypoints as usize % length.max(1);
        self.record.waypoints = next as u32 + 1;
        next
    }

    /// Asks the prediction sense where a target will be, by what this actor believes of it. The
    /// answer is a stimulus of the next step.
    pub fn request_prediction(&mut self, target: ActorId, seconds: f32) {
        self.send(Request::Senses(SenseRequest::Predict { target, seconds }));
    }

    /// Makes a noise, which listeners hear in the next step.
    pub fn make_noise(&mut self, noise: Noise<ActorId>) {
        self.send(Request::Senses(SenseRequest::Noise(noise)));
    }

    /// Tells teammates of an enemy, in the next step.
    pub fn tell_team(&mut self, broadcast: Broadcast<ActorId>) {
        self.send(Request::Senses(SenseRequest::Tell(broadcast)));
    }

    /// Sends an actor a gameplay event.
    pub fn send_event(&mut self, to: ActorId, event: gas_lite::Event<ActorId>) {
        self.send(Request::Combat(CombatRequest::Send(to, Box::new(event))));
    }
}

fn play(montage: MontageHandle, requester: Requester, looping: bool) -> Request {
    let request = PlayRequest::new(montage.0, requester, looping);
    Request::Animation(AnimationRequest::Play(request))
}
