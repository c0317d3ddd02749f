//! What brains ask for while they think, to be carried out afterwards in order of actor.

use std::sync::Arc;

use glam::Vec3;

use crate::eqs;
use crate::gas_lite::{self, Pick, Tag};
use crate::geometry::ActorId;
use crate::motion_warp::TargetId;
use crate::perception::{Broadcast, Noise};
use crate::state::{Delivery, EventKind, Focus, Move, Place, Pool, Ticket};

#[derive(Clone, Debug)]
pub(crate) enum Command {
    Request(Ticket, Request),
    /// Ends a request, undoes what it holds and forgets its outcome.
    Release(Ticket),
    /// Gives a move that is under way another goal.
    Redirect(Ticket, Place),
    AskForToken {
        pool: Pool,
        count: u32,
    },
    /// A montage that nobody waits for.
    Montage {
        montage: u32,
        looping: bool,
    },
    Sound(u32),
    Noise(Noise<ActorId>),
    Tell(Broadcast<ActorId>),
    Predict {
        target: ActorId,
        seconds: f32,
    },
    Send {
        to: ActorId,
        event: Box<gas_lite::Event<ActorId>>,
    },
    Report(EventKind),
}

/// A command that lasts, and so has a ticket.
#[derive(Clone, Debug)]
pub(crate) enum Request {
    Move(Move),
    Query(Box<QueryOrder>),
    Ability {
        tags: Arc<[Tag]>,
        pick: Pick,
        random: u32,
        target: Option<ActorId>,
    },
    Montage {
        montage: u32,
        looping: bool,
    },
    Focus(Focus),
    Strafe {
        tag: Option<Tag>,
    },
    Claim {
        spot: Vec3,
        radius: f32,
    },
    WarpTarget(TargetId, Place),
    Token(Pool, Arc<str>),
}

#[derive(Clone, Debug)]
pub(crate) struct QueryOrder {
    /// Index into the queries.
    pub query: u32,
    pub request: eqs::Request<ActorId>,
    pub delivery: Delivery,
}
