//! Where everyone stood as the step began.

use glam::Vec3;

use super::{ActorId, Actors, Column, Place};
use crate::motion_warp::Pose;

/// A copy that stays put while actors move in parallel, small enough to stay in the cache. With
/// each pose is whether the actor is omniscient.
#[derive(Default)]
pub(crate) struct Poses(Column<ActorId, (Pose, bool)>);

impl Poses {
    pub fn copy_from(&mut self, actors: &Actors) {
        self.0.clear();
        for (id, actor) in actors.iter() {
            self.0.set(id, (actor.pose, actor.is_omniscient));
        }
    }

    pub fn of(&self, id: ActorId) -> Option<Pose> {
        self.0.get(id).map(|(pose, _)| *pose)
    }

    pub fn is_omniscient(&self, id: ActorId) -> bool {
        self.0.get(id).is_some_and(|(_, it)| *it)
    }

    pub fn locate(&self, place: Place) -> Option<Vec3> {
        match place {
            Place::Point(point) => Some(point),
            Place::Actor(id) => Some(self.of(id)?.position),
        }
    }
}
