//! Passes walkers who are slower by nature, on whichever side has room.

use glam::Vec2;

use crate::agent::NearWalls;
use crate::neighbors::Neighbor;
use crate::peer::{Flags, Peer};
use crate::plane::right_of;

/// One whose top speed is under this fraction of an agent's speed is worth passing.
const SLOWER: f32 = 0.9;
/// Headings with at least this cosine go the same way.
const SAME_WAY: f32 = 0.7;
/// It passes at this many summed radii.
const BERTH: f32 = 1.2;
/// How much the side that it is already moving to counts, against the shorter way round.
const COMMITMENT: f32 = 0.3;

/// Whether an agent at `speed` would keep catching up with another.
#[inline]
pub(super) fn is_slower(other: &Peer, own: &Peer, speed: f32) -> bool {
    other.max_speed < SLOWER * speed
        && other.is(Flags::WALKING)
        && other.aim.dot(own.aim) >= SAME_WAY
}

pub(super) struct Overtaking<'a> {
    pub own: &'a Peer,
    pub speed: f32,
    /// How far it goes before it next turns or stops.
    pub room: f32,
    pub neighbors: &'a [Neighbor<'a>],
    pub walls: &'a NearWalls,
}

impl Overtaking<'_> {
    /// The direction that takes it past `leader` and all who walk abreast of that one. `sides` has
    /// 1 if it may go to the right, and -1 if to the left.
    pub fn direction(&self, leader: &Neighbor<'_>, sides: &[f32]) -> Option<Vec2> {
        let (heading, speed) = (self.own.aim, self.speed);
        let to_gain = leader.offset.dot(heading) + leader.radii;
        if to_gain * speed > self.room * (speed - leader.peer.max_speed) {
            return None;
        }
        let drift = right_of(heading) * self.own.velocity.dot(right_of(heading)) / speed;
        let merit = |way: Vec2| way.dot(heading + drift * COMMITMENT);
        let ways = sides.iter().filter_map(|&side| self.way_round(side));
        let way = ways.reduce(|best, way| if merit(way) > merit(best) { way } else { best })?;
        // That is the way as the leader sees it, so the leader's pace is added to it.
        let pace = leader.peer.velocity.dot(heading).clamp(0.0, SLOWER * speed);
        let along = pace * way.dot(heading);
        let relative = (speed * speed - pace * pace + along * along).sqrt() - along;
        (heading * pace + way * relative).try_normalize()
    }

    /// Turns to one side, from tangent to tangent, until no slower walker is in line.
    fn way_round(&self, side: f32) -> Option<Vec2> {
        let (own, right) = (self.own, right_of(self.own.aim));
        let mut way = own.aim;
        for _ in 0..=self.neighbors.len() {
            let in_line = |neighbor: &&Neighbor<'_>| {
                is_slower(neighbor.peer, own, self.speed)
                    && neighbor.offset.dot(way) > 0.01 * neighbor.radii
                    && neighbor.offset.perp_dot(way).abs() < 0.99 * BERTH * neighbor.radii
            };
            let Some(next) = self.neighbors.iter().find(in_line) else {
                return Some(way);
            };
            let berth = (BERTH * next.radii).min(next.distance);
            let leg = (next.distance * next.distance - berth * berth).sqrt();
            way = (next.offset * leg + right_of(next.offset) * berth * side).try_normalize()?;
            let abreast = next.offset + right * next.radii * side;
            let is_walled = [abreast, right * abreast.dot(right)]
                .into_iter()
                .any(|offset| self.walls.cross(own.position, own.position + offset, 0.0));
            if is_walled || way.dot(own.aim) < -SAME_WAY {
                return None;
            }
        }
        None
    }
}
