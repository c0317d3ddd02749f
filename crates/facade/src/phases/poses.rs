//! Where everyone stood as the step began.

use glam::Vec3;

use crate::geometry::ActorId;
use crate::motion_warp::Pose;
use crate::state::Place;

/// It stays put while actors move in parallel, and is small enough to stay in the cache.
#[derive(Default)]
pub(crate) struct Poses {
    by_slot: Vec<Option<(ActorId, Pose)>>,
}

impl Poses {
    pub fn clear(&mut self) {
        self.by_slot.clear();
    }

    /// Actors are added in order of id.
    pub fn push(&mut self, id: ActorId, pose: Pose) {
        self.by_slot.resize(id.slot as usize, None);
        self.by_slot.push(Some((id, pose)));
    }

    pub fn of(&self, id: ActorId) -> Option<Pose> {
        let (held, pose) = (*self.by_slot.get(id.slot as usize)?)?;
        (held == id).then_some(pose)
    }

    pub fn locate(&self, place: Place) -> Option<Vec3> {
        match place {
            Place::Point(point) => Some(point),
            Place::Actor(id) => Some(self.of(id)?.position),
        }
    }
}
