//! Claiming a slot, warping onto it, staying there and leaving it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{ObjectState, ObjectSystem};
use crate::base::{ActorId, Body, EventKind, Ticket};
use crate::motion_warp::{look_at_yaw, wrap};
use crate::movement::Pin;
use crate::smart_objects::{Claim, EndedClaim, Pose, SlotId, User};

/// How fast a body goes between a slot and its entrance, in metres a second.
const WARP_SPEED: f32 = 2.0;

/// Even a body that stands on its slot takes this many seconds to turn to it.
const MIN_WARP_SECONDS: f32 = 0.4;

/// A body within this many metres is on its slot.
const TOLERANCE: f32 = 0.005;

/// For how many more seconds a warp goes on if something is in the way.
const PATIENCE: f32 = 1.5;

/// How many metres further from its slot than the entrance a body may be, besides its own width.
/// Beyond that one of them has been teleported, or the actor never went there.
const MAX_DRIFT: f32 = 3.0;

// Saves hold these three types by their names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Stage {
    Claimed,
    Entering {
        seconds_left: f32,
    },
    Using,
    /// Its behavior has walked off the slot, and keeps the claim.
    Away,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct SlotUse {
    pub claim: Claim,
    pub stage: Stage,
    /// Where it stood before it entered, in the slot's space.
    pub came_from: Vec3,
    /// The same in the world, which is still known once the object is gone.
    pub way_out: Vec3,
}

/// A body on its way from a slot back to the ground.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Exit {
    velocity: Vec3,
    seconds_left: f32,
}

pub(crate) fn yaw_of(pose: Pose) -> f32 {
    look_at_yaw(Vec3::ZERO, pose.forward()).unwrap_or_default()
}

impl ObjectState {
    /// The slot of an actor's latest claim.
    pub fn slot_of(&self, id: ActorId) -> Option<SlotId> {
        Some(self.uses.of(id).last()?.1.claim.slot())
    }
}

impl ObjectSystem<'_> {
    pub(super) fn claim_slot(&mut self, id: ActorId, ticket: Ticket, slots: &[SlotId]) {
        let (actor, objects) = (&mut self.actors[id], &mut self.state.objects);
        let mut slots = slots.iter().filter(|_| actor.is_alive());
        let Some(claim) = slots.find_map(|slot| objects.claim(User::new(id), *slot).ok()) else {
            return actor.refuse(ticket);
        };
        let held = SlotUse {
            claim,
            stage: Stage::Claimed,
            came_from: Vec3::ZERO,
            way_out: actor.pose.position,
        };
        self.state.uses.set(id, ticket, held);
    }

    pub(super) fn start_entering(&mut self, id: ActorId) {
        let latest = self.state.uses.of(id).last();
        let Some(&(ticket, mut held)) = latest.filter(|(_, it)| it.stage == Stage::Claimed) else {
            return;
        };
        let Some(slot) = self.state.objects.claimed(held.claim) else {
            return;
        };
        let (pose, feet) = (slot.pose(), self.actors[id].pose.position);
        let offset = feet - pose.position;
        let seconds_left = (offset.length() / WARP_SPEED).max(MIN_WARP_SECONDS);
        held.stage = Stage::Entering { seconds_left };
        held.came_from = Vec3::new(
            offset.dot(pose.right()),
            offset.y,
            -offset.dot(pose.forward()),
        );
        held.way_out = feet;
        self.state.uses.set(id, ticket, held);
    }

    pub(super) fn leave_slot(&mut self, id: ActorId, ticket: Ticket) {
        let Some(held) = self.state.uses.take(id, ticket) else {
            return;
        };
        self.state.objects.release(held.claim);
        if matches!(held.stage, Stage::Entering { .. } | Stage::Using) {
            self.start_exit(id, &held);
        }
        if matches!(held.stage, Stage::Using | Stage::Away) {
            let slot = held.claim.slot();
            self.events.record(id, EventKind::Vacated { slot });
        }
    }

    /// The crowd would put it on the nearest ground, which may be behind the bench.
    fn start_exit(&mut self, id: ActorId, held: &SlotUse) {
        let way = held.way_out - self.actors[id].pose.position;
        let (distance, at_most) = (way.length(), held.came_from.length() + MAX_DRIFT);
        if distance > TOLERANCE && distance < at_most {
            let exit = Exit {
                velocity: way * (WARP_SPEED / distance),
                seconds_left: distance / WARP_SPEED,
            };
            self.state.exits.insert(id, exit);
        }
    }

    /// Tells the users of claims that a change to an object has ended.
    pub fn end_claims(&mut self, ended: &[EndedClaim<ActorId>]) {
        for &EndedClaim { claim, user, .. } in ended {
            let mut uses = self.state.uses.of(user).iter();
            if let Some(&(ticket, _)) = uses.find(|(_, held)| held.claim == claim) {
                self.interrupt(user, ticket);
            }
        }
    }

    pub(super) fn step_exits(&mut self, dt: f32) {
        self.state.exits.retain(|&id, exit| {
            let is_alive = self.actors.get(id).is_some_and(|actor| actor.is_alive());
            let Some(mover) = self.movers.get_mut(id).filter(|_| is_alive) else {
                return false;
            };
            let translation = exit.velocity * exit.seconds_left.min(dt);
            mover.pin = Some(Pin::free(translation, None));
            exit.seconds_left -= dt;
            exit.seconds_left > 0.0
        });
    }

    pub(super) fn step_slots(&mut self, dt: f32) {
        let uses = self.state.uses.iter();
        let placed =
            uses.filter(|(.., it)| matches!(it.stage, Stage::Entering { .. } | Stage::Using));
        let placed: Vec<_> = placed.map(|(id, ticket, it)| (id, ticket, *it)).collect();
        for (id, ticket, held) in placed {
            match self.place(id, ticket, held, dt) {
                Some(held) => self.state.uses.set(id, ticket, held),
                None => self.interrupt(id, ticket),
            }
        }
    }

    /// Pins a body for this step. `None` if it cannot be on its slot.
    fn place(
        &mut self,
        id: ActorId,
        ticket: Ticket,
        mut held: SlotUse,
        dt: f32,
    ) -> Option<SlotUse> {
        let slot = self.state.objects.claimed(held.claim)?;
        let (goal, kind) = (slot.pose(), *slot.behavior());
        let (actor, mover) = (&self.actors[id], &self.movers[id]);
        let def = &self.kinds[actor.kind].def;
        let (way, turn) = (
            goal.position - actor.pose.position,
            wrap(yaw_of(goal) - actor.pose.yaw),
        );
        let at_most = slot.entrance().distance(goal.position) + MAX_DRIFT + 2.0 * def.radius;
        if way.length() > at_most || mover.knock_back.is_some() {
            return None;
        }
        held.way_out = goal.transform_point(held.came_from);
        let mut fraction = 1.0;
        if let Stage::Entering { seconds_left } = &mut held.stage {
            // On a cart, it is one step's motion behind when the next step begins.
            let is_there =
                way.length() <= TOLERANCE || way.abs_diff_eq(actor.velocity * dt, TOLERANCE);
            let is_late = *seconds_left < -PATIENCE;
            // A game's physics may keep a body out of the bench, which must not keep it standing.
            if *seconds_left <= 0.0 && (is_there || is_late && def.body != Body::Simulated) {
                held.stage = Stage::Using;
                self.state.objects.occupy(held.claim);
                let (name, slot) = (self.defs.name(kind).clone(), held.claim.slot());
                self.events.record(id, EventKind::Used { name, slot });
            } else if is_late || mover.walk.is_some() {
                return None;
            } else {
                fraction = dt / seconds_left.max(dt);
                *seconds_left -= dt;
            }
        } else if mover.walk.is_some() {
            self.start_exit(id, &held);
            held.stage = Stage::Away;
            return Some(held);
        }
        // The behavior may turn the actor, as a turret's does. An outer branch's focus may not.
        let is_aiming =
            (mover.focuses.last()).is_some_and(|(it, _)| !it.is_of_game() && *it > ticket);
        let yaw = (!is_aiming).then(|| wrap(actor.pose.yaw + turn * fraction));
        self.movers[id].pin = Some(Pin::free(way * fraction, yaw));
        self.state.exits.remove(&id);
        Some(held)
    }
}
