//! The two ways for a crowd to seem fast: letting bodies overlap, and leaving routes unplanned.

use std::fmt;

use glam::{Vec3, Vec3Swizzles};

/// Overlap that nobody would see, and that so needs no peer to excuse it.
const UNSEEN_OVERLAP: f32 = 0.05;
/// Agents plan again now and then, so a few always wait for a tick. This is 5% of a row's agents.
const SHORT_BACKLOG: usize = 50;

/// An upright capsule, by its feet.
#[derive(Clone, Copy)]
pub struct Body {
    pub position: Vec3,
    pub radius: f32,
    pub height: f32,
}

/// The state of a crowd after a tick, or the worst of many.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Crowding {
    /// The deepest overlap of two bodies, as a fraction of their radii together.
    pub overlap: f32,
    /// How many agents wait for a route.
    pub backlog: usize,
}

impl Crowding {
    pub fn of(bodies: impl IntoIterator<Item = Body>, backlog: usize) -> Self {
        let mut bodies: Vec<Body> = bodies.into_iter().collect();
        bodies.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
        let widest = bodies.iter().map(|body| body.radius).fold(0.0, f32::max);
        let mut overlap = 0.0_f32;
        for (index, body) in bodies.iter().enumerate() {
            let in_reach =
                |other: &&Body| other.position.x - body.position.x < body.radius + widest;
            for other in bodies[index + 1..].iter().take_while(in_reach) {
                let offset = other.position - body.position;
                if -other.height < offset.y && offset.y < body.height {
                    overlap =
                        overlap.max(1.0 - offset.xz().length() / (body.radius + other.radius));
                }
            }
        }
        Self { overlap, backlog }
    }

    pub fn worst(self, other: Self) -> Self {
        Self {
            overlap: self.overlap.max(other.overlap),
            backlog: self.backlog.max(other.backlog),
        }
    }

    pub fn is_no_worse_than(self, peer: Self) -> bool {
        self.overlap <= peer.overlap.max(UNSEEN_OVERLAP)
            && self.backlog <= peer.backlog.max(SHORT_BACKLOG)
    }
}

impl fmt::Display for Crowding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{:.0}% overlap and {} waiting for a route",
            100.0 * self.overlap,
            self.backlog
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overlap(bodies: &[([f32; 3], f32)]) -> f32 {
        let bodies = bodies.iter().map(|&(position, radius)| Body {
            position: position.into(),
            radius,
            height: 2.0,
        });
        Crowding::of(bodies, 0).overlap
    }

    #[test]
    fn overlap_is_the_deepest_of_any_pair_on_one_floor() {
        let (small, between) = (([0.0, 0.0, 0.0], 0.5), ([1.2, 0.0, 9.0], 0.5));
        assert_eq!(overlap(&[([1.5, 0.0, 0.0], 1.5), small, between]), 0.25);
        assert_eq!(overlap(&[small, between]), 0.0);
        assert_eq!(overlap(&[small, ([0.0, 3.0, 0.0], 0.5)]), 0.0);
    }
}
