//! Compressed heightfields, kept after the bake so that obstacles can carve a tile without its
//! level.
//!
//! Columns are run-length encoded and heights are stored as differences, so flat ground takes a few
//! bytes a tile and terrain about four a cell. Any corner shifts follow the columns. `.nav` files
//! hold the same bytes.

use std::sync::Arc;

use glam::{IVec2, UVec2};

use super::heightfield::{Floor, FloorState, Heightfield, Shift};
use super::plan::{MAX_HEIGHT, Plan, vertical};
use crate::bytes::{Reader, Writer};
use crate::tile::Area;

/// The polygon stages look one cell past the tile.
const MARGIN: i32 = 1;
const FLOOR_STATES: [FloorState; 4] = [
    FloorState::Open,
    FloorState::Blocked,
    FloorState::OutOfBounds,
    FloorState::Dropped,
];
const HAS_AREA: u8 = 4;
const HAS_CEILING: u8 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PackedHeightfield(Arc<[u8]>);

impl PackedHeightfield {
    #[inline(never)]
    pub fn new(field: &Heightfield, plan: &Plan) -> Self {
        let mut writer = Writer(Vec::with_capacity(5 * field.floors.len()));
        let mut last_height = 0;
        let cells = field.inner.grown(MARGIN);
        let (mut run, mut length) = (&field.floors[field.floors_at(cells.min)], 0);
        for z in cells.min.y..=cells.max.y {
            let columns =
                field.column_at(cells.min.with_y(z))..=field.column_at(cells.max.with_y(z)) + 1;
            for ends in field.starts[columns].windows(2) {
                let floors = &field.floors[ends[0] as usize..ends[1] as usize];
                let is_same = match (floors, run) {
                    ([floor], [other]) => floor == other,
                    _ => floors == run,
                };
                if !is_same {
                    write_run(&mut writer, run, length, &mut last_height, plan);
                    (run, length) = (floors, 0);
                }
                length += 1;
            }
        }
        write_run(&mut writer, run, length, &mut last_height, plan);
        for shift in &field.shifts {
            write_shift(&mut writer, shift, field.inner.min, &mut last_height);
        }
        Self(writer.0.into())
    }

    /// `None` unless the bytes are a valid heightfield for this plan.
    pub fn from_bytes(bytes: &[u8], plan: &Plan) -> Option<Self> {
        read_runs(bytes, IVec2::ZERO, plan, |_, _| {}).map(|_| Self(bytes.into()))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn unpack(&self, tile: IVec2, plan: &Plan) -> Heightfield {
        let mut field = Heightfield::new(tile, MARGIN, plan);
        let read = read_runs(&self.0, field.inner.min, plan, |floors, length| {
            for _ in 0..length {
                floors.iter().for_each(|&floor| field.floors.push(floor));
                field.end_column();
            }
        });
        field.shifts = read.expect("packed ground is made here, or checked when it is read");
        field.connect_neighbors(plan);
        field
    }
}

/// Writes so many equal columns.
#[inline(always)]
fn write_run(
    writer: &mut Writer,
    floors: &[Floor],
    length: u32,
    last_height: &mut i32,
    plan: &Plan,
) {
    match (length, floors.len()) {
        // Terrain has a run in nearly every cell, and writing two bytes at once is faster.
        (..0x80, count @ ..0x80) => writer.0.extend([length as u8, count as u8]),
        (_, count) => [length, count as u32]
            .into_iter()
            .for_each(|it| writer.unsigned(it)),
    }
    for floor in floors {
        let has_area = floor.area != Area::default();
        let has_ceiling = floor.headroom < plan.height + plan.climb;
        writer.byte(
            floor.state as u8
                | (u8::from(has_area) * HAS_AREA)
                | (u8::from(has_ceiling) * HAS_CEILING),
        );
        writer.signed(floor.height - std::mem::replace(last_height, floor.height));
        if has_area {
            writer.byte(floor.area.0);
        }
        if has_ceiling {
            writer.signed(floor.headroom);
        }
    }
}

/// Visits each run of equal columns, as their floors and their number, and returns the shifts.
fn read_runs(
    bytes: &[u8],
    origin: IVec2,
    plan: &Plan,
    mut visit: impl FnMut(&[Floor], u32),
) -> Option<Vec<Shift>> {
    let mut reader = Reader(bytes);
    let mut columns_left = (plan.tile_cells + 2 * MARGIN).pow(2) as u32;
    let mut height = 0;
    let mut floors: Vec<Floor> = Vec::new();
    while columns_left > 0 {
        let length = reader.unsigned()?;
        columns_left = columns_left.checked_sub(length)?;
        floors.clear();
        for _ in 0..reader.unsigned()? {
            let floor = read_floor(&mut reader, height, plan)?;
            if floors.last().is_some_and(|below| {
                below.height + below.headroom - plan.ceiling_slack > floor.height
            }) {
                return None;
            }
            height = floor.height;
            floors.push(floor);
        }
        visit(&floors, length);
    }
    let mut shifts = Vec::new();
    while !reader.0.is_empty() {
        shifts.push(read_shift(&mut reader, origin, &mut height, plan)?);
    }
    Some(shifts)
}

fn write_shift(writer: &mut Writer, shift: &Shift, origin: IVec2, last_height: &mut i32) {
    let (cell, by) = (shift.cell - origin, shift.by + Shift::MAX);
    writer.unsigned(cell.x as u32);
    writer.unsigned((cell.y as u32) << 2 | shift.corner as u32);
    writer.signed(shift.height - std::mem::replace(last_height, shift.height));
    writer.byte((by.x << 4 | by.y) as u8);
}

fn read_shift(reader: &mut Reader, origin: IVec2, height: &mut i32, plan: &Plan) -> Option<Shift> {
    let (column, row_and_corner) = (reader.unsigned()?, reader.unsigned()?);
    *height = height.checked_add(reader.signed()?)?;
    let by = i32::from(reader.byte()?);
    let by = IVec2::new(by >> 4, by & 15) - Shift::MAX;
    let cell = UVec2::new(column, row_and_corner >> 2);
    (cell.max_element() < plan.tile_cells as u32 && by.max_element() <= Shift::MAX).then(|| Shift {
        cell: origin + cell.as_ivec2(),
        height: *height,
        corner: row_and_corner as usize & 3,
        by,
    })
}

fn read_floor(reader: &mut Reader, last_height: i32, plan: &Plan) -> Option<Floor> {
    let flags = reader.byte()?;
    let height = last_height.checked_add(reader.signed()?)?;
    let area = Area(if flags & HAS_AREA == 0 {
        0
    } else {
        reader.byte()?
    });
    let open_sky = plan.height + plan.climb;
    let headroom = if flags & HAS_CEILING == 0 {
        open_sky
    } else {
        reader.signed()?
    };
    let plausible = height.unsigned_abs() <= vertical(2.0 * MAX_HEIGHT) as u32
        && (plan.height..=open_sky).contains(&headroom);
    plausible.then_some(Floor {
        height,
        headroom,
        area,
        state: FLOOR_STATES[usize::from(flags & 3)],
    })
}
