//! Brings down the body of an actor that is killed or disabled on a link.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::TraversalState;
use crate::base::{ActorId, Actors};
use crate::crowd::AgentView;

/// In m/s².
const GRAVITY: f32 = 9.81;
/// A body that was hardly moving still gets to where it falls at this many m/s.
const MIN_SPEED: f32 = 2.0;

// Lasting saves hold the fields by these names.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Fall {
    /// Where it was put last.
    position: Vec3,
    end: Vec3,
    seconds_left: f32,
}

impl TraversalState {
    /// Before the actor's agent is removed.
    pub fn let_fall(&mut self, id: ActorId, agent: AgentView<'_>) {
        let (position, Some(end)) = (agent.position(), agent.fall_point()) else {
            return;
        };
        let speed = agent.velocity().xz().length().max(MIN_SPEED);
        let to_drop = (2.0 * (position.y - end.y).abs() / GRAVITY).sqrt();
        let seconds_left = to_drop.max(position.xz().distance(end.xz()) / speed);
        self.falls.insert(
            id,
            Fall {
                position,
                end,
                seconds_left,
            },
        );
    }

    pub(super) fn advance_falls(&mut self, actors: &mut Actors, dt: f32) {
        self.falls.retain(|&id, fall| {
            // The game may have revived it, or put it elsewhere.
            let actor = actors.get_mut(id).filter(|it| !it.is_alive());
            let Some(actor) = actor.filter(|it| it.pose.position == fall.position) else {
                return false;
            };
            // The parabola that gets there in the time that is left.
            let step = dt.min(fall.seconds_left);
            let left = fall.seconds_left - step;
            fall.position = match left > 0.0 {
                true => {
                    fall.position.lerp(fall.end, step / fall.seconds_left)
                        + Vec3::Y * (GRAVITY * step * left / 2.0)
                }
                false => fall.end,
            };
            (actor.pose.position, fall.seconds_left) = (fall.position, left);
            left > 0.0
        });
    }
}
