//! Settings, shapes, doors and links in a file.

use glam::Vec2;

use crate::bake::BakeSettings;
use crate::bytes::{Reader, Writer};
use crate::flags::Flags;
use crate::jump::JumpLimits;
use crate::link::{Link, LinkKind};
use crate::reach::Reach;
use crate::tile_cache::{Door, DoorState, Shape};

pub(super) fn write_settings(writer: &mut Writer, settings: &BakeSettings) {
    let BakeSettings {
        agent_radius,
        agent_height,
        max_climb,
        max_slope_degrees,
        cell_size,
        cell_height,
        tile_size,
        bounds,
        smallest_island,
        jumps,
    } = *settings;
    for value in [agent_radius, agent_height, max_climb, max_slope_degrees] {
        writer.float(value);
    }
    for size in [cell_size, cell_height, tile_size, smallest_island] {
        writer.option(size, Writer::float);
    }
    writer.option(bounds, |writer, corners| {
        corners.into_iter().for_each(|corner| writer.point(corner))
    });
    writer.option(jumps, |writer, JumpLimits { distance, up, down }| {
        [distance, up, down]
            .into_iter()
            .for_each(|it| writer.float(it))
    });
}

pub(super) fn read_settings(reader: &mut Reader, version: u32) -> Option<BakeSettings> {
    Some(BakeSettings {
        agent_radius: reader.float()?,
        agent_height: reader.float()?,
        max_climb: reader.float()?,
        max_slope_degrees: reader.float()?,
        cell_size: reader.option(Reader::float)?,
        cell_height: reader.option(Reader::float)?,
        tile_size: reader.option(Reader::float)?,
        smallest_island: reader.option(Reader::float)?,
        bounds: reader.option(|reader| Some([reader.point()?, reader.point()?]))?,
        jumps: match version {
            ..3 => None,
            _ => {
                reader.option(|it| Some(JumpLimits::new(it.float()?, it.float()?, it.float()?)))?
            }
        },
    })
}

pub(super) fn write_shape(writer: &mut Writer, shape: &Shape) {
    match *shape {
        Shape::Box {
            centre,
            half_extents,
            yaw_degrees,
        } => {
            writer.byte(0);
            writer.point(centre);
            writer.point(half_extents);
            writer.float(yaw_degrees);
        }
        Shape::Cylinder {
            base,
            radius,
            height,
        } => {
            writer.byte(1);
            writer.point(base);
            writer.float(radius);
            writer.float(height);
        }
        Shape::Prism {
            ref points,
            bottom,
            top,
        } => {
            writer.byte(2);
            writer.list(points, |writer, point| {
                writer.float(point.x);
                writer.float(point.y);
            });
            writer.float(bottom);
            writer.float(top);
        }
    }
}

pub(super) fn read_shape(reader: &mut Reader) -> Option<Shape> {
    Some(match reader.byte()? {
        0 => Shape::Box {
            centre: reader.point()?,
            half_extents: reader.point()?,
            yaw_degrees: reader.float()?,
        },
        1 => Shape::cylinder(reader.point()?, reader.float()?, reader.float()?),
        2 => Shape::prism(
            reader.list(|reader| Some(Vec2::new(reader.float()?, reader.float()?)))?,
            reader.float()?,
            reader.float()?,
        ),
        _ => return None,
    })
}

const DOOR_STATES: [DoorState; 3] = [DoorState::Open, DoorState::Shut, DoorState::Locked];

pub(super) fn write_door(writer: &mut Writer, Door { shape, state, key }: &Door) {
    write_shape(writer, shape);
    writer.byte(*state as u8);
    writer.option(*key, Writer::long);
}

pub(super) fn read_door(reader: &mut Reader) -> Option<Door> {
    Some(Door {
        shape: read_shape(reader)?,
        state: *DOOR_STATES.get(usize::from(reader.byte()?))?,
        key: reader.option(Reader::long)?,
    })
}

/// The numbers of the game's own kinds of link start here, leaving room for more built-in ones.
const FIRST_CUSTOM_KIND: u32 = 64;

pub(super) fn write_link(writer: &mut Writer, link: &Link) {
    let Link {
        start,
        end,
        two_way,
        cost,
        flags,
        kind,
        reach,
        enabled,
        capacity,
    } = *link;
    writer.point(start);
    writer.point(end);
    writer.byte(two_way.into());
    // The capacity's bit shares a byte, so that a link without one is as in version 1.
    writer.byte(u8::from(enabled) | u8::from(capacity.is_some()) << 1);
    capacity
        .into_iter()
        .for_each(|capacity| writer.unsigned(capacity.into()));
    writer.option(cost, Writer::float);
    writer.unsigned(flags.bits());
    writer.float(reach.horizontal);
    writer.float(reach.vertical);
    writer.unsigned(match kind {
        LinkKind::Jump => 0,
        LinkKind::Drop => 1,
        LinkKind::Ladder => 2,
        LinkKind::Door => 3,
        LinkKind::Vault => 4,
        LinkKind::Climb => 5,
        LinkKind::Platform => 6,
        LinkKind::Custom(kind) => FIRST_CUSTOM_KIND + u32::from(kind),
    });
}

pub(super) fn read_link(reader: &mut Reader) -> Option<Link> {
    let (start, end, two_way, bits) = (
        reader.point()?,
        reader.point()?,
        reader.byte()? != 0,
        reader.byte()?,
    );
    Some(Link {
        start,
        end,
        two_way,
        enabled: bits & 1 != 0,
        capacity: match bits & 2 {
            0 => None,
            _ => Some(reader.unsigned()?.try_into().ok()?),
        },
        cost: reader.option(Reader::float)?,
        flags: Flags::from_bits_retain(reader.unsigned()?),
        reach: Reach::new(reader.float()?, reader.float()?),
        kind: match reader.unsigned()? {
            0 => LinkKind::Jump,
            1 => LinkKind::Drop,
            2 => LinkKind::Ladder,
            3 => LinkKind::Door,
            4 => LinkKind::Vault,
            5 => LinkKind::Climb,
            6 => LinkKind::Platform,
            custom => LinkKind::Custom(custom.checked_sub(FIRST_CUSTOM_KIND)?.try_into().ok()?),
        },
    })
}
