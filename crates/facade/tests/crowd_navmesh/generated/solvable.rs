//! Who can reach their goal, worked out from the floor plan alone, without a navmesh or a crowd.
//!
//! No body is immovable, no two goals overlap, and every room has space for all who could come to
//! it to stand clear of the ways through. So agents can go one at a time, and an agent can arrive
//! exactly if a chain of passages is wide enough for it.

use skirmish::glam::Vec2;

use super::building::Building;

/// A place, and the room that it is in or whose dead end it is in.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub point: Vec2,
    pub room: usize,
}

pub fn fits(radius: f32, width: f32) -> bool {
    let (fits, is_shut) = (width >= 2.25 * radius, width <= 1.8 * radius);
    assert!(
        fits || is_shut,
        "a radius of {radius} m in {width} m may go either way"
    );
    fits
}

/// The length of the shortest walk by the middles of the passages, if there is one.
pub fn distance(building: &Building, radius: f32, from: Place, to: Place) -> Option<f32> {
    search(building, radius, from, to, 0)
}

/// `visited` has a bit for each room.
fn search(building: &Building, radius: f32, from: Place, to: Place, visited: u32) -> Option<f32> {
    if from.room == to.room {
        return Some(from.point.distance(to.point));
    }
    let visited = visited | 1 << from.room;
    let passages = building
        .passages
        .iter()
        .filter(|passage| fits(radius, passage.width));
    let lengths = passages.filter_map(|passage| {
        let near = passage.rooms.iter().position(|&room| room == from.room)?;
        let (point, room) = (passage.ends[1 - near], passage.rooms[1 - near]);
        if visited & 1 << room != 0 {
            return None;
        }
        let rest = search(building, radius, Place { point, room }, to, visited)?;
        Some(from.point.distance(passage.ends[near]) + passage.ends[near].distance(point) + rest)
    });
    lengths.reduce(f32::min)
}
