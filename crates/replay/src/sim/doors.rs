//! The overlay of the doors.

use skirmish::navmesh::DoorState;
use skirmish::{Door, World, show_number};

use crate::{Color, Mark, Obstacle, Overlay, Shape};

const OPEN: Color = Color([0x6e, 0xe7, 0xa0]);
const LOCKED: Color = Color([0xff, 0x6b, 0x6b]);

/// Each door's outline, in the colour of its state.
pub(crate) fn marks(world: World<'_>) -> impl Iterator<Item = Mark> {
    world.fixtures().filter_map(move |(id, _)| {
        let door = world.door(id)?;
        let outline = Shape::Polygon(Obstacle::from(&door.shape).outline);
        let mark = Mark::new(Overlay::Doors, outline).labeled(describe(door));
        Some(match door.state {
            DoorState::Open => mark.colored(OPEN),
            DoorState::Locked => mark.colored(LOCKED),
            _ => mark,
        })
    })
}

fn describe(door: &Door) -> String {
    let state = match (door.state, &door.key) {
        (DoorState::Locked, Some(key)) => format!("locked, and the key {key} opens it"),
        (DoorState::Locked, None) => "locked, and no key opens it".to_owned(),
        (state, _) => format!("{state:?}").to_lowercase(),
    };
    let delay = door.shuts_after.map(show_number);
    let delay = delay.map(|seconds| format!("; it shuts {seconds} s after it is opened"));
    format!("Door: {state}{}", delay.unwrap_or_default())
}
