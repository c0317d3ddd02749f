//! The walls near an agent, remembered until it has walked some way.

use arrayvec::ArrayVec;
use glam::Vec2;

use super::{HalfPlane, HalfPlanes};
use crate::plane::{flat, right_of, to_segment};
use crate::{AgentSettings, Spot, Surface};

/// The most walls that an agent steers by. The surface stops it at any others.
pub(super) const MAX_WALLS: usize = 8;
/// How far ahead walls are avoided, in seconds.
const HORIZON: f32 = 0.25;
/// Walls are gathered this many metres beyond the horizon, so that they last a while.
const SPARE_RANGE: f32 = 2.0;
/// However cluttered the place, they are not gathered again within this many metres.
const MIN_VALID_RANGE: f32 = 0.1;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct NearWalls {
    center: Vec2,
    /// How far from `center` the list is good for.
    valid_range: f32,
    /// Nearest to `center` first.
    segments: ArrayVec<[Vec2; 2], MAX_WALLS>,
}

impl NearWalls {
    #[inline]
    pub fn forget(&mut self) {
        self.valid_range = 0.0;
        self.segments.clear();
    }

    pub fn refresh<S: Surface + ?Sized>(
        &mut self,
        spot: Spot,
        settings: &AgentSettings,
        surface: &S,
    ) {
        let center = flat(spot.position);
        if center.distance_squared(self.center) < self.valid_range * self.valid_range {
            return;
        }
        let needed = settings.max_speed * HORIZON;
        let mut range = needed + SPARE_RANGE;
        let mut distances = ArrayVec::<f32, MAX_WALLS>::new();
        self.segments.clear();
        surface.walls(settings.layer, spot, range, &mut |wall| {
            let segment = [flat(wall.start), flat(wall.end)];
            let distance = to_segment(center, segment[0], segment[1]).length();
            if distance >= range || segment[0] == segment[1] {
                return;
            }
            if let Some(&furthest) = distances.last().filter(|_| distances.is_full()) {
                range = distance.max(furthest);
                if distance >= furthest {
                    return;
                }
                distances.pop();
                self.segments.pop();
            }
            let place = distances.partition_point(|&nearer| nearer <= distance);
            distances.insert(place, distance);
            self.segments.insert(place, segment);
        });
        self.center = center;
        self.valid_range = (range - needed).max(MIN_VALID_RANGE);
    }

    /// Adds a limit for each wall that is alongside, or that `preferred` leads into. Limits from
    /// the ends of other walls would slow an agent at every corner that it means to pass.
    pub(super) fn constrain(&self, position: Vec2, preferred: Vec2, planes: &mut HalfPlanes) {
        /// An agent this far behind a wall is on it, but for rounding.
        const ON_WALL: f32 = 0.01;
        for &[start, end] in &self.segments {
            let length = start.distance(end);
            let direction = (end - start) / length;
            let normal = -right_of(direction);
            let (along, distance) = (
                (position - start).dot(direction),
                (position - start).dot(normal),
            );
            let approach = -preferred.dot(normal);
            let leads_in = approach * HORIZON > distance.max(0.0)
                && (0.0..=length)
                    .contains(&(along + preferred.dot(direction) * distance / approach));
            if distance > -ON_WALL && ((0.0..=length).contains(&along) || leads_in) {
                planes.push(HalfPlane {
                    normal,
                    offset: -distance.max(0.0) / HORIZON,
                });
            }
        }
    }
}
