//! Fits a shape to the ground: a slot moves in towards the trail, then back along it.

use glam::{Vec2, Vec3};

use super::trail::{Extent, Trail, TrailPoint};
use crate::plane::{compass, direction, right_of};
use crate::world::Ground;

/// The least distance between slots, in spacings.
const MIN_GAP: f32 = 0.6;

/// The metres that a slot moves sideways for each metre along the trail, before a narrow place and
/// after it. Followers can walk into a funnel of 45°, and should spread out again promptly.
const NARROWING: f32 = 1.0;
const WIDENING: f32 = 3.0;

/// How many directions are tried for a slot off the trail.
const DIRECTIONS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub position: Vec3,
    pub forward: Vec3,
}

/// Enough trail for every follower to fall into single file behind the shape.
pub(super) fn extent_of(offsets: &[Vec2], spacing: f32) -> Extent {
    let size = offsets.iter().fold(Vec2::ZERO, |size, offset| {
        size.max(offset.with_x(offset.x.abs()))
    });
    Extent {
        spacing,
        length: size.y + (offsets.len() + 1) as f32 * spacing,
        width: size.x,
    }
}

pub(super) struct Placer<'a, G: ?Sized> {
    /// From the leader back, each with its distance from the leader along the trail.
    points: Vec<(f32, TrailPoint)>,
    extent: Extent,
    ground: &'a G,
}

impl<'a, G: Ground + ?Sized> Placer<'a, G> {
    /// The trail must not be empty, and `leader` must be walkable.
    pub fn new(trail: &Trail, leader: Vec3, extent: Extent, ground: &'a G) -> Self {
        let mut points = vec![(
            0.0,
            TrailPoint {
                position: leader,
                ..trail.points[0]
            },
        )];
        for &point in &trail.points {
            let (back, last) = points[points.len() - 1];
            points.push((back + last.position.distance(point.position), point));
        }
        Self {
            points,
            extent,
            ground,
        }
    }

    /// A slot for each offset. They keep their distance if the ground has room for that.
    pub fn place(&self, offsets: &[Vec2]) -> Vec<Slot> {
        let TrailPoint {
            position, forward, ..
        } = self.points[0].1;
        let (leader, gap) = (Slot { position, forward }, MIN_GAP * self.extent.spacing);
        let mut slots = vec![leader];
        for &offset in offsets {
            let mut best = (0.0, leader);
            for candidate in self.along_trail(offset).chain(self.beside(&slots)) {
                let distances = slots
                    .iter()
                    .map(|slot| slot.position.distance(candidate.position));
                let distance = distances.fold(gap, f32::min);
                if distance > best.0 {
                    best = (distance, candidate);
                }
                if distance >= gap {
                    break;
                }
            }
            slots.push(best.1);
        }
        slots.split_off(1)
    }

    /// The slot at an offset, and then those further and further back.
    fn along_trail(&self, offset: Vec2) -> impl Iterator<Item = Slot> {
        let length = self.points[self.points.len() - 1].0;
        let backs =
            (0..).map(move |index| offset.y.min(length) + index as f32 * self.extent.step());
        backs
            .take_while(move |&back| back <= length)
            .filter_map(move |back| {
                let Slot { position, forward } = self.on_trail(back)?;
                let to = position + right_of(forward) * self.narrowed(offset.x, back);
                Some(Slot {
                    position: self.ground.cast(position, to),
                    forward,
                })
            })
    }

    /// Places beside those that are taken, for when the trail is too short, as behind a leader who
    /// starts with its back to a wall.
    fn beside(&self, taken: &[Slot]) -> impl Iterator<Item = Slot> {
        taken.iter().flat_map(move |&slot| {
            compass(-slot.forward, DIRECTIONS).map(move |way| {
                let to = slot.position + way * self.extent.spacing;
                Slot {
                    position: self.ground.cast(slot.position, to),
                    ..slot
                }
            })
        })
    }

    fn on_trail(&self, back: f32) -> Option<Slot> {
        let after = self.points.partition_point(|point| point.0 < back);
        if after == 0 {
            let TrailPoint {
                position, forward, ..
            } = self.points[0].1;
            return Some(Slot {
                position: self.ground.cast(position, position - forward * back),
                forward,
            });
        }
        let ((near, newer), (far, older)) = (self.points[after - 1], self.points[after]);
        let fraction = (back - near) / (far - near);
        // The line between two points may cut a corner, and the ground may have changed since.
        let position = self.ground.locate(
            newer.position.lerp(older.position, fraction),
            self.extent.step(),
        )?;
        let forward =
            direction(newer.forward.lerp(older.forward, fraction)).unwrap_or(newer.forward);
        Some(Slot { position, forward })
    }

    /// How far to the right a slot can be, given the room at nearby points of the trail.
    fn narrowed(&self, right: f32, back: f32) -> f32 {
        let first = self
            .points
            .partition_point(|point| point.0 < back - right.abs() / NARROWING);
        let near = self.points[first..]
            .iter()
            .take_while(|point| point.0 <= back + right.abs() / WIDENING);
        let limits = near.filter_map(|(at, point)| {
            let taper = ((back - at) * NARROWING).max((at - back) * WIDENING);
            Some(point.room[usize::from(right > 0.0)]? + taper)
        });
        limits.fold(right.abs(), f32::min).copysign(right)
    }
}
