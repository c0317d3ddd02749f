//! A formation of one, which keeps out of its leader's way and line of fire.

use glam::{Vec2, Vec3};

use crate::error::{Error, check_point, check_range};
use crate::member::Member;
use crate::plane::{compass, direction, distance_to_segment, flat_distance, right_of};
use crate::setters::setters;
use crate::world::{Ground, is_straight_walk};

/// What it costs to stand right in the leader's way, and in its line of fire, in clearances of
/// distance from the usual place. Either outweighs any distance that one choice can gain.
const WAY_COST: f32 = 400.0;
const FIRE_COST: f32 = 40.0;

/// How many directions are tried for a step aside.
const DIRECTIONS: usize = 16;

/// In clearances: where a step straight out of the line of fire ends.
const JUST_CLEAR: f32 = 1.02;

/// Where a companion stands. It keeps no state, so one serves any number of companions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Companion {
    /// Its usual place, in metres to the side of the leader and behind: each within 1,000. It takes
    /// whichever side it is on. Default (1.2, 1.5).
    pub offset: Vec2,
    /// How far it keeps its center from the leader's way and line of fire, in metres: 0.01 to
    /// 1,000. Make it more than their two radii. Default 1.
    pub clearance: f32,
    /// How many metres of the leader's way it keeps clear: 0 to 1,000. Default 4.
    pub lookahead: f32,
}

impl Default for Companion {
    fn default() -> Self {
        Self {
            offset: Vec2::new(1.2, 1.5),
            clearance: 1.0,
            lookahead: 4.0,
        }
    }
}

impl Companion {
    setters! { offset: Vec2, clearance: f32, lookahead: f32 }

    /// Where the companion at `position` should go now. Ask on every tick.
    ///
    /// The leader aims along its facing. `route` holds the points that it is about to walk to: its
    /// path, or for a player where it will be in a second or two. It is empty if the leader stands.
    /// Where there is no room to pass, the companion backs away until there is.
    ///
    /// # Errors
    /// If the settings or a point are not valid.
    pub fn goal<Id>(
        &self,
        position: Vec3,
        leader: &Member<Id>,
        route: &[Vec3],
        ground: &(impl Ground + ?Sized),
    ) -> Result<Vec3, Error> {
        self.validate()?;
        check_point("position", position)?;
        route
            .iter()
            .try_for_each(|&point| check_point("route", point).map(drop))?;
        let locate = |point| ground.locate(point, 2.0 * self.clearance);
        // One of them is in the air, and the companion waits for it to land.
        let (Some(here), Some(lead)) = (locate(position), locate(leader.position)) else {
            return Ok(position);
        };
        let intrusion = |point: Vec3| {
            let depth = |distance: f32| (1.0 - distance / self.clearance).max(0.0);
            let in_way = depth(distance_to_route(point, lead, route, self.lookahead));
            let offset = point - lead;
            let is_ahead = offset.dot(leader.facing) > 0.0;
            let in_fire = if is_ahead {
                depth(offset.dot(right_of(leader.facing)).abs())
            } else {
                0.0
            };
            (WAY_COST * in_way + FIRE_COST * in_fire) * self.clearance
        };
        let is_near = here.distance(lead) <= self.offset.length() + self.clearance;
        if route.is_empty()
            && is_near
            && intrusion(here) == 0.0
            && is_straight_walk(ground, here, lead)
        {
            return Ok(here);
        }

        let heading = route.iter().find_map(|&point| direction(point - lead));
        let home = self.home(here, lead, heading.unwrap_or(leader.facing), ground);
        let is_in_sight = is_straight_walk(ground, here, home);
        let is_on_route = distance_to_route(here, lead, route, f32::INFINITY) < self.clearance;
        // Once it is clear, it lets the leader come by, and does not walk back at it.
        let is_being_passed = heading.is_some_and(|heading| (here - lead).dot(heading) > 0.0)
            && here.distance(lead) <= self.lookahead + self.clearance;
        if is_being_passed && !is_on_route && intrusion(here) == 0.0 {
            return Ok(here);
        }
        if !is_in_sight && !is_on_route && intrusion(home) <= intrusion(here) {
            return Ok(home);
        }
        let strides = [
            self.clearance / 2.0,
            self.clearance * 1.5,
            self.clearance + self.lookahead,
        ];
        // In a corridor only a step along it gets far, and a leader who turns about faces a wall.
        let away = direction(here - lead).unwrap_or(leader.facing);
        let steps = compass(heading.unwrap_or(leader.facing), DIRECTIONS)
            .chain([away])
            .flat_map(|way| strides.map(|stride| ground.cast(here, here + way * stride)));
        let right = right_of(leader.facing);
        let sidesteps = [-1.0, 1.0].map(|side| {
            let across = side * JUST_CLEAR * self.clearance - (here - lead).dot(right);
            ground.cast(here, here + right * across)
        });
        // The leader's own way is walkable, however it bends.
        let ahead = point_along(lead, route, self.lookahead + self.clearance)
            .and_then(locate)
            .filter(|_| is_on_route);
        // It does not squeeze past the leader, though it may always move away.
        let nearest = (0.99 * flat_distance(here, lead)).min(0.9 * self.clearance);
        let places = [here]
            .into_iter()
            .chain(is_in_sight.then_some(home))
            .chain(sidesteps)
            .chain(ahead)
            .chain(steps);
        // In the way, the nearest way out counts for more than getting home.
        let urgency = if intrusion(here) > 0.0 { 3.0 } else { 0.0 };
        let cost =
            |place: Vec3| intrusion(place) + place.distance(home) + urgency * place.distance(here);
        let costs = places
            .filter(|&place| distance_to_segment(lead, here, place) >= nearest)
            .map(|place| (cost(place), place));
        Ok(costs
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(here, |best| best.1))
    }

    /// Back first and then sideways, so that a corridor puts it straight behind.
    fn home(&self, here: Vec3, lead: Vec3, heading: Vec3, ground: &(impl Ground + ?Sized)) -> Vec3 {
        let behind = ground.cast(lead, lead - heading * self.offset.y);
        let right = right_of(heading);
        ground.cast(
            behind,
            behind + right * self.offset.x.copysign((here - lead).dot(right)),
        )
    }

    fn validate(&self) -> Result<(), Error> {
        check_range("offset.x", self.offset.x, -1000.0, 1000.0)?;
        check_range("offset.y", self.offset.y, -1000.0, 1000.0)?;
        check_range("clearance", self.clearance, 0.01, 1000.0)?;
        check_range("lookahead", self.lookahead, 0.0, 1000.0)
    }
}

/// The distance from a point to the first `length` metres of a route.
fn distance_to_route(point: Vec3, mut start: Vec3, route: &[Vec3], mut length: f32) -> f32 {
    let mut least = flat_distance(point, start);
    for &corner in route {
        let end = start.move_towards(corner, length);
        least = least.min(distance_to_segment(point, start, end));
        length -= start.distance(corner);
        if length <= 0.0 {
            break;
        }
        start = corner;
    }
    least
}

/// The point `length` metres along a route, if it is that long.
fn point_along(mut start: Vec3, route: &[Vec3], mut length: f32) -> Option<Vec3> {
    for &corner in route {
        if length <= start.distance(corner) {
            return Some(start.move_towards(corner, length));
        }
        length -= start.distance(corner);
        start = corner;
    }
    None
}
