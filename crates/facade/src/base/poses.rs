//! Where everyone stood as the step began.

use glam::Vec3;

use super::{Actor, ActorId, Actors, Column, Place};
use crate::perception::Pose;

/// A copy that stays put while actors move in parallel, small enough to stay in the cache. With
/// each pose is the yaw that it was made from.
#[derive(Default)]
pub(crate) struct Poses(Column<ActorId, (Pose, f32)>);

impl Poses {
    /// `visit` gets each actor too, with the output of its batch, which saves a pass over them all.
    pub fn copy_from<Output: Default + Send>(
        &mut self,
        actors: &mut Actors,
        outputs: &mut Vec<Output>,
        visit: impl Fn(ActorId, &mut Actor, &mut Output) + Sync,
    ) {
        (self.0).mirror(actors, outputs, |id, actor, before, output| {
            visit(id, actor, output);
            let (position, yaw) = (actor.pose.position, actor.pose.yaw);
            let pose = match before {
                // One that has not turned needs no trigonometry.
                Some((pose, was)) if was.to_bits() == yaw.to_bits() => {
                    pose.with_position(position).with_velocity(actor.velocity)
                }
                _ => actor.perceived_pose(),
            };
            (pose, yaw)
        });
    }

    #[inline]
    pub fn of(&self, id: ActorId) -> Option<Pose> {
        self.0.get(id).map(|(pose, _)| *pose)
    }

    #[inline]
    pub fn locate(&self, place: Place) -> Option<Vec3> {
        match place {
            Place::Point(point) => Some(point),
            Place::Actor(id) => Some(self.of(id)?.position()),
        }
    }
}
