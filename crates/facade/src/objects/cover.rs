//! Claiming a place in cover, settling into it, and peeking from it.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::cover_cache::{Revisions, Square, square_of, squares_between};
use super::{CoverFinder, ObjectState, ObjectSystem};
use crate::base::{ActorId, Holds, Ticket};
use crate::movement::Pin;
use crate::smart_objects::{Cover, Peek, Stance};

/// How fast a body settles into cover and steps out of it, as a fraction of its top speed.
const SHUFFLE_SPEED: f32 = 0.75;

/// In radii: how near a standing body must be to settle in, which takes in a peek's step aside,
/// and how near to count as having done so.
const SETTLE_RANGE: f32 = 3.0;
const SETTLED: f32 = 0.5;

/// Every how many steps a claim is compared with the level, in which its wall may have gone.
const CHECK_INTERVAL: u64 = 8;

/// The place in cover that an actor has claimed.
// Saves hold the fields by these names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeldCover {
    /// The place.
    pub cover: Cover,
    /// Whether the actor has settled into it, and has not walked off since.
    pub is_in: bool,
    /// How it is peeking, if it is.
    pub peek: Option<Peek>,
}

impl HeldCover {
    /// Where its feet belong now, and in which stance.
    pub fn posture(&self) -> (Vec3, Stance) {
        let hidden = (self.cover.pose.position, self.cover.stance());
        (self.peek).map_or(hidden, |peek| self.cover.peek_position(peek))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct CoverClaims {
    /// The latest of an actor is in force. The others stay reserved.
    pub held: Holds<HeldCover>,
    pub peeks: Holds<Peek>,
    /// The same claims by place, each with its body's radius.
    by_square: BTreeMap<Square, Vec<(ActorId, Ticket, Vec3, f32)>>,
    /// The revisions of the level with which each claim was last compared. To compare it with the
    /// same ones again would change nothing, so these are not saved.
    compared: Holds<Revisions>,
}

impl CoverClaims {
    pub fn insert(&mut self, id: ActorId, ticket: Ticket, held: HeldCover) {
        let (position, radius) = (held.cover.pose.position, held.cover.body.radius);
        let square = self.by_square.entry(square_of(position)).or_default();
        square.push((id, ticket, position, radius));
        self.held.set(id, ticket, held);
        self.compared.take(id, ticket);
    }

    pub fn release(&mut self, id: ActorId, ticket: Ticket) {
        self.peeks.take(id, ticket);
        self.compared.take(id, ticket);
        if let Some(held) = self.held.take(id, ticket) {
            let key = square_of(held.cover.pose.position);
            let square = self.by_square.entry(key).or_default();
            square.retain(|claim| (claim.0, claim.1) != (id, ticket));
            if square.is_empty() {
                self.by_square.remove(&key);
            }
        }
    }
}

impl ObjectState {
    pub fn cover_of(&self, id: ActorId) -> Option<HeldCover> {
        Some(self.cover.held.of(id).last()?.1)
    }

    /// Whether nobody else has claimed cover so near that one of them could not peek.
    pub fn is_cover_free(&self, id: ActorId, cover: &Cover) -> bool {
        let (position, radius) = (cover.pose.position, cover.body.radius);
        // The other body may be the wider one.
        let reach = 8.0 * radius;
        let squares = squares_between(position - reach, position + reach);
        let mut claims = squares
            .flat_map(|it| self.cover.by_square.get(&it))
            .flatten();
        claims.all(|&(holder, _, place, theirs)| {
            holder == id || place.distance(position) >= 2.0 * (radius + theirs)
        })
    }
}

impl ObjectSystem<'_> {
    pub(super) fn claim_cover(&mut self, id: ActorId, ticket: Ticket, cover: Cover) {
        if self.actors[id].is_alive() && self.state.is_cover_free(id, &cover) {
            let (is_in, peek) = (false, None);
            (self.state.cover).insert(id, ticket, HeldCover { cover, is_in, peek });
        } else {
            self.actors[id].refuse(ticket);
        }
    }

    pub(super) fn step_cover(&mut self, tick: u64, dt: f32) {
        let held = self.state.cover.held.iter();
        let held: Vec<_> = held.map(|(id, ticket, it)| (id, ticket, *it)).collect();
        for (id, ticket, mut held) in held {
            let is_due = (tick + u64::from(id.number())).is_multiple_of(CHECK_INTERVAL);
            if is_due && !self.still_stands(id, ticket, &mut held.cover) {
                self.interrupt(id, ticket);
                continue;
            }
            self.settle(id, ticket, &mut held, dt);
            self.state.cover.held.set(id, ticket, held);
        }
    }

    /// Whether the level still has a claimed place, whose height and peeks it brings up to date.
    fn still_stands(&mut self, id: ActorId, ticket: Ticket, cover: &mut Cover) -> bool {
        let kind = &self.kinds[self.actors[id].kind];
        let finder = CoverFinder::new(&self.state.cover_cache, self.terrain, kind);
        let compared = &mut self.state.cover.compared;
        if compared.of(id).contains(&(ticket, finder.revisions())) {
            return true;
        }
        compared.set(id, ticket, finder.revisions());
        let present = finder.at(cover.pose.position);
        present.is_some_and(|present| {
            (cover.height, cover.peeks) = (present.height, present.peeks);
            true
        })
    }

    fn settle(&mut self, id: ActorId, ticket: Ticket, held: &mut HeldCover, dt: f32) {
        let (actor, mover, claims) = (&self.actors[id], &mut self.movers[id], &self.state.cover);
        let Cover { pose, body, .. } = held.cover;
        let way = pose.position - actor.pose.position;
        let radii = way.with_y(0.0).length() / body.radius;
        let settles = radii <= SETTLE_RANGE
            && way.y.abs() <= body.height / 2.0
            && (claims.held.of(id).last()).is_some_and(|latest| latest.0 == ticket)
            && mover.walk.is_none()
            && mover.knock_back.is_none();
        held.is_in = settles && (held.is_in || radii <= SETTLED);
        let wanted = claims.peeks.of(id).last().map(|(_, peek)| *peek);
        let is_possible = |peek: &Peek| held.cover.peeks.iter().any(|it| it == *peek);
        held.peek = wanted.filter(|peek| held.is_in && is_possible(peek));
        if settles {
            let step = SHUFFLE_SPEED * self.kinds[actor.kind].def.speed * dt;
            let way = (held.posture().0 - actor.pose.position).with_y(0.0);
            mover.pin = Some(Pin::on_surface(way.clamp_length_max(step)));
        }
    }
}
