//! Generated buildings, with a place to hide in each room.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use skirmish::glam::{Vec3, vec3};
use skirmish::navmesh::Level;

/// Rooms along each side of a building, and the metres along each side of a room.
const ROOMS: u32 = 5;
const ROOM: f32 = 7.0;

pub fn building(seed: u64) -> Level {
    let random = &mut Pcg32::new(seed, 1);
    furnish(rooms(random), random)
}

/// The middle of a random room.
pub fn any_room(random: &mut Pcg32) -> Vec3 {
    middle(random.next_u32() % (ROOMS * ROOMS))
}

/// A block on the ground between two corners in X and Z.
fn block([x, z]: [f32; 2], [to_x, to_z]: [f32; 2], height: f32) -> Level {
    Level::cuboid(vec3(x, -0.2, z), vec3(to_x, height, to_z))
}

fn fraction(random: &mut Pcg32) -> f32 {
    (random.next_u32() >> 8) as f32 / (1 << 24) as f32
}

/// Each inner wall has a door somewhere along it, but for some in the rows after the first.
fn rooms(random: &mut Pcg32) -> Level {
    let mut level = Level::floor([0.0; 2].into(), [ROOMS as f32 * ROOM; 2].into(), 0.0);
    let walls = (1..ROOMS).flat_map(|line| (0..ROOMS).map(move |room| (line, room)));
    for ((line, room), is_along_z) in walls.flat_map(|wall| [(wall, true), (wall, false)]) {
        let (across, start) = (line as f32 * ROOM, room as f32 * ROOM);
        let door = start + 0.5 + fraction(random) * (ROOM - 2.6);
        let is_shut = is_along_z && room > 0 && fraction(random) < 0.3;
        let width = if is_shut { 0.0 } else { 1.6 };
        for (from, to) in [(start, door), (door + width, start + ROOM)] {
            level = level.and(match is_along_z {
                true => block([across - 0.15, from], [across + 0.15, to], 3.0),
                false => block([from, across - 0.15], [to, across + 0.15], 3.0),
            });
        }
    }
    level
}

/// The middle of a room.
fn middle(room: u32) -> Vec3 {
    vec3(
        (room % ROOMS) as f32 + 0.5,
        0.0,
        (room / ROOMS) as f32 + 0.5,
    ) * ROOM
}

/// In the middle of each room stands a stall to hide in, which is open on one side.
fn furnish(mut level: Level, random: &mut Pcg32) -> Level {
    for Vec3 { x, z, .. } in (0..ROOMS * ROOMS).map(middle) {
        let (near, far, open) = (1.1, 1.3, random.next_u32() % 4);
        let sides = [
            ([x - far, z - far], [x + far, z - near]),
            ([x - far, z + near], [x + far, z + far]),
            ([x - far, z - far], [x - near, z + far]),
            ([x + near, z - far], [x + far, z + far]),
        ];
        for ((from, to), _) in sides.into_iter().zip(0..).filter(|it| it.1 != open) {
            level = level.and(block(from, to, 2.0));
        }
    }
    level
}
