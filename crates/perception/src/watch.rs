//! What sight keeps for one listener and one target.

use crate::Pose;
use crate::actor::Handle;
use crate::view::PointsInCone;
use glam::Vec3;
use smallvec::SmallVec;

/// Sorted by target.
pub(crate) type Watches<Id> = SmallVec<[Watch<Id>; 4]>;

/// The result of a pair's latest rays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Line {
    #[default]
    Untested,
    Blocked,
    Clear,
}

/// What sight remembers of a pair between updates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    pub seen: bool,
    pub line: Line,
    /// Updates since it last had its rays.
    pub waited: u32,
    pub awareness: f32,
    /// Where a ray last reached the target.
    pub anchor: Vec3,
}

impl Progress {
    /// Whether the pair was tracked at the latest check: it then had a ray, waited for one, or
    /// stayed seen without.
    pub fn is_tracked(&self) -> bool {
        self.seen || self.line != Line::Untested || self.waited > 0
    }
}

/// Where a target was seen, and from where.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    pub pose: Pose,
    pub eye: Vec3,
}

/// A target that is tracked, or whose awareness meter is still draining.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch<Id> {
    pub target: Id,
    pub handle: Handle,
    pub progress: Progress,
    /// Planned afresh at each check. With no points, it is seen only by `auto_success_range`.
    pub tracked: Option<PointsInCone>,
    /// Its [rank](crate::budget::rank) at this check, if it is tracked.
    pub rank: u32,
    /// The latest sighting. Writing it to the stimulus on every update would miss the cache, so
    /// that is done only when the stimulus is read or the watch ends.
    pub sighting: Option<Sighting>,
}

impl<Id> Watch<Id> {
    pub fn new(target: Id, handle: Handle, progress: Progress) -> Self {
        Self {
            target,
            handle,
            progress,
            tracked: None,
            rank: 0,
            sighting: None,
        }
    }
}

pub(crate) fn position<Id: Ord + Copy>(watches: &[Watch<Id>], target: Id) -> Result<usize, usize> {
    watches.binary_search_by_key(&target, |watch| watch.target)
}
