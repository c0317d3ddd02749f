//! Where a listener believes a target to be, whether it sees, remembers or only suspects it.

use crate::actor::{Actors, Handle};
use crate::{ActorId, Pose, Sense, sorted};
use glam::Vec3;

/// The latest that a listener has learned of a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "last_known_position", alias = "belief")]
pub struct LastKnown {
    /// Where it was.
    pub position: Vec3,
    /// How it was moving, if `sense` is sight; otherwise zero.
    pub velocity: Vec3,
    /// The way that it looked when it was last seen, or else -Z.
    pub forward: Vec3,
    /// The sense that gave `position`.
    pub sense: Sense,
    /// Seconds since any sense told of it; 0 while it is seen.
    pub age: f32,
}

/// A target whose awareness meter is at or above `suspect_at`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suspicion<Id> {
    /// Who was glimpsed.
    pub target: Id,
    /// The meter, up to 1 for a target that is seen.
    pub level: f32,
    /// Where the latest glimpse was.
    pub location: Vec3,
}

/// A target's pose, as a listener knew it at some time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LastPlace<Id> {
    pub target: Id,
    pub handle: Handle,
    pub pose: Pose,
    pub sense: Sense,
    pub time: f64,
}

/// What a listener knows without a stimulus: where it glimpsed a target, or last knew one that it
/// has forgotten. Sorted by target. Removed actors are dropped only when the list would grow.
#[derive(Clone, Debug)]
pub(crate) struct LastPlaces<Id>(pub Vec<LastPlace<Id>>);

impl<Id> Default for LastPlaces<Id> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Id: ActorId> LastPlaces<Id> {
    fn position(&self, target: Id) -> Result<usize, usize> {
        sorted::search(&self.0, target, |place| place.target)
    }

    pub fn of(&self, target: Id, actors: &Actors<Id>) -> Option<LastPlace<Id>> {
        let place = self.0[self.position(target).ok()?];
        actors.still_exists(place.handle).then_some(place)
    }

    /// Keeps a place, unless its actor is gone or a later place is known.
    pub fn keep(&mut self, place: LastPlace<Id>, actors: &Actors<Id>) {
        let is_outdated = self
            .of(place.target, actors)
            .is_some_and(|kept| kept.time > place.time);
        if is_outdated || !actors.still_exists(place.handle) {
            return;
        }
        if let Ok(index) = self.position(place.target) {
            self.0[index] = place;
            return;
        }
        if self.0.len() == self.0.capacity() {
            self.0.retain(|kept| actors.still_exists(kept.handle));
        }
        let index = self.0.partition_point(|kept| kept.target < place.target);
        self.0.insert(index, place);
    }
}
