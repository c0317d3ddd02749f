//! The walls near an agent, remembered until it has walked some way.

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::plane::{flat, right_of, to_segment};
use crate::{AgentSettings, Spot, Surface};

/// The most walls that an agent steers by. The surface stops it at any others.
pub(crate) const MAX_WALLS: usize = 8;
/// How far ahead walls are avoided, in seconds.
pub(crate) const WALL_HORIZON: f32 = 0.25;
/// Walls are gathered this many metres beyond the horizon, so that they last a while.
const SPARE_RANGE: f32 = 2.0;
/// An agent this far behind a wall is on it, but for rounding.
pub(crate) const ON_WALL: f32 = 0.01;
/// However cluttered the place, they are not gathered again within this many metres.
const MIN_VALID_RANGE: f32 = 0.1;

#[derive(Clone, Debug, Default)]
pub(crate) struct NearWalls {
    pub center: Vec2,
    /// How far from `center` the list is good for.
    pub valid_range: f32,
    /// Nearest to `center` first.
    pub segments: ArrayVec<[Vec2; 2], MAX_WALLS>,
}

impl NearWalls {
    #[inline]
    pub fn forget(&mut self) {
        self.valid_range = 0.0;
        self.segments.clear();
    }

    /// Has the list gathered afresh by the next `refresh`, and keeps it until then.
    #[inline]
    pub fn expire(&mut self) {
        self.valid_range = 0.0;
    }

    pub fn any_within(&self, point: Vec2, range: f32) -> bool {
        let offset = |&[start, end]: &[Vec2; 2]| to_segment(point, start, end);
        self.segments
            .iter()
            .any(|segment| offset(segment).length_squared() < range * range)
    }

    /// Whether a straight move goes through a wall from its walkable side, by more than `depth`.
    pub fn cross(&self, from: Vec2, to: Vec2, depth: f32) -> bool {
        self.segments.iter().any(|&[start, end]| {
            let length = start.distance(end);
            let direction = (end - start) / length;
            let [before, after] =
                [from, to].map(|point| depth - (point - start).dot(right_of(direction)));
            before > -ON_WALL && after < 0.0 && after < before && {
                let along = (from.lerp(to, before / (before - after)) - start).dot(direction);
                (-depth..=length + depth).contains(&along)
            }
        })
    }

    #[inline]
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
        self.gather(spot, settings, surface);
    }

    fn gather<S: Surface + ?Sized>(&mut self, spot: Spot, settings: &AgentSettings, surface: &S) {
        let (center, needed) = (flat(spot.position), settings.max_speed * WALL_HORIZON);
        let mut range = needed + SPARE_RANGE.max(3.0 * settings.radius);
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
}
