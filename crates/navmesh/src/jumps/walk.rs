//! Whether there is a short walk between two places.
//!
//! The search for paths would do, but it needs a numbering of the whole mesh, and follows links.

use glam::Vec3;

use crate::ids::{Location, PolygonIndex};
use crate::mesh::{Edge, Tiles};

struct Step {
    polygon: PolygonIndex,
    position: Vec3,
    walked: f32,
    /// With the straight line to the goal.
    estimate: f32,
}

/// A* over so few polygons that lists are quicker than a heap and a set.
#[derive(Default)]
pub(super) struct Walker {
    open: Vec<Step>,
    closed: Vec<PolygonIndex>,
}

impl Walker {
    /// The length of a walk of at most `limit` metres. It may be a little over the shortest.
    pub fn walk(&mut self, tiles: &Tiles, [from, to]: [Location; 2], limit: f32) -> Option<f32> {
        let goal = to.position;
        let mut step = Step {
            polygon: from.polygon.index,
            position: from.position,
            walked: 0.0,
            estimate: from.position.distance(goal),
        };
        if step.estimate > limit {
            return None;
        }
        self.open.clear();
        self.closed.clear();
        while step.polygon != to.polygon.index {
            self.closed.push(step.polygon);
            self.open.retain(|other| other.polygon != step.polygon);
            for edge in tiles.edges(step.polygon) {
                if !edge.beyond.exists() || self.closed.contains(&edge.beyond) {
                    continue;
                }
                let position = best_crossing(edge, step.position, goal);
                let walked = step.walked + step.position.distance(position);
                let estimate = walked + position.distance(goal);
                if estimate <= limit {
                    self.open.push(Step {
                        polygon: edge.beyond,
                        position,
                        walked,
                        estimate,
                    });
                }
            }
            let steps = self.open.iter().enumerate();
            let (best, _) = steps.min_by(|a, b| a.1.estimate.total_cmp(&b.1.estimate))?;
            step = self.open.swap_remove(best);
        }
        Some(step.estimate)
    }
}

/// The point of an edge that makes the sum of the distances to two points least.
fn best_crossing(edge: &Edge, from: Vec3, to: Vec3) -> Vec3 {
    let span = edge.end - edge.start;
    let [(along, off), (other_along, other_off)] = [from, to].map(|point| {
        let offset = point - edge.start;
        let along = offset.dot(span) / span.length_squared().max(f32::MIN_POSITIVE);
        (along, (offset - span * along).length())
    });
    let fraction = along + (other_along - along) * (off / (off + other_off).max(f32::MIN_POSITIVE));
    edge.start + span * fraction.clamp(0.0, 1.0)
}
