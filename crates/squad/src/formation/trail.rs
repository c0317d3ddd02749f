//! The way that the leader came, with the room on each side of it.
//!
//! Slots hang from the trail and not from the leader's pose. So a formation bends round corners,
//! knows of a door before the followers reach it, and stays put when the leader looks about.

use std::collections::VecDeque;

use glam::Vec3;

use crate::plane::{direction, flat_distance, right_of};
use crate::world::{Ground, is_unobstructed};

/// Points in each spacing. A wall, widened by a body's radius on each side, is thicker than a step.
const STEPS: usize = 8;

/// A leader that moves this many spacings in one update has teleported.
const TELEPORT: f32 = 5.0;

/// The cosine of the turn, 120°, beyond which the leader is going back the way that it came.
const REVERSAL: f32 = -0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct TrailPoint {
    pub position: Vec3,
    pub forward: Vec3,
    /// The metres to a wall or drop on the left and on the right, where that is within the width.
    pub room: [Option<f32>; 2],
}

/// How much trail a formation needs, in metres.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub spacing: f32,
    pub length: f32,
    /// To each side.
    pub width: f32,
}

impl Extent {
    pub fn step(self) -> f32 {
        self.spacing / STEPS as f32
    }
}

impl TrailPoint {
    fn new(position: Vec3, forward: Vec3, extent: Extent, ground: &(impl Ground + ?Sized)) -> Self {
        let room = [-1.0, 1.0].map(|side| {
            let to = position + right_of(forward) * (side * extent.width);
            let end = ground.cast(position, to);
            (!is_unobstructed(end, to)).then(|| flat_distance(position, end))
        });
        Self {
            position,
            forward,
            room,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    /// Newest first.
    pub points: VecDeque<TrailPoint>,
}

impl Trail {
    /// Brings the trail up to a leader who is at the walkable point `position`.
    pub fn follow(
        &mut self,
        position: Vec3,
        facing: Vec3,
        extent: Extent,
        ground: &(impl Ground + ?Sized),
    ) {
        while let Some(newest) = self.points.front() {
            let distance = position.distance(newest.position);
            let Some(way) =
                direction(position - newest.position).filter(|_| distance >= extent.step())
            else {
                break;
            };
            if distance > TELEPORT * extent.spacing {
                self.points.clear();
            } else if way.dot(newest.forward) > REVERSAL {
                // A spacing's worth of trail smooths over the leader's sidesteps.
                let steps_back = (STEPS as f32 - distance / extent.step()) as usize;
                let earlier = self.points[steps_back.min(self.points.len() - 1)].position;
                let forward = direction(position - earlier).unwrap_or(way);
                self.points
                    .push_front(TrailPoint::new(position, forward, extent, ground));
            } else if way.dot(facing) > 0.0 {
                // It has turned about, and the formation turns with it.
                self.points.clear();
            } else {
                // It is backing up, or being pushed.
                self.points.pop_front();
            }
        }
        if self.points.is_empty() {
            self.points
                .push_front(TrailPoint::new(position, facing, extent, ground));
        }
        self.fit(extent, ground);
    }

    /// Cuts off what is too old, or makes up what is missing by going straight back.
    fn fit(&mut self, extent: Extent, ground: &(impl Ground + ?Sized)) {
        let (mut length, mut count) = (0.0, 1);
        while length < extent.length {
            let TrailPoint {
                position, forward, ..
            } = self.points[count - 1];
            if count == self.points.len() {
                let end = ground.cast(position, position - forward * extent.step());
                if flat_distance(position, end) < extent.step() / 2.0 {
                    break;
                }
                self.points
                    .push_back(TrailPoint::new(end, forward, extent, ground));
            }
            length += position.distance(self.points[count].position);
            count += 1;
        }
        self.points.truncate(count);
    }
}
