//! Compressed heightfields, kept after the bake so that obstacles can carve a tile without its
//! level.
//!
//! Columns are run-length encoded and heights are stored as differences, so flat ground takes a few
//! bytes a tile and terrain about four a cell. Any corner shifts follow the columns. `.nav` files
//! hold the same bytes.

use std::sync::Arc;

use glam::{IVec2, UVec2};

use super::heightfield::{Floor, FloorState, Heightfield, Shift};
use super::neighbors;
use super::plan::{MAX_HEIGHT, Plan, Rectangle, vertical};
use crate::bytes::{Reader, Writer, zigzag};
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
        let mut runs = Runs {
            writer: Writer(Vec::with_capacity(5 * field.floors.len())),
            last_height: 0,
            floors: &[],
            length: 0,
            plan,
        };
        let Rectangle { min, max } = field.inner.grown(MARGIN);
        for z in min.y..=max.y {
            let columns = field.column_at(min.with_y(z))..=field.column_at(max.with_y(z)) + 1;
            runs.add_row(&field.starts[columns], &field.floors);
        }
        runs.flush();
        let Runs {
            mut writer,
            mut last_height,
            ..
        } = runs;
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
        let mut field = Heightfield::default();
        field.reset(tile, MARGIN, plan);
        let (mut x, width, mut column) = (0, field.width as u16, 0);
        let read = read_runs(&self.0, field.inner.min, plan, |floors, length| {
            for _ in 0..length {
                for &floor in floors {
                    field.floors.push(Floor { x, ..floor });
                }
                column += 1;
                field.starts[column] = field.floors.len() as u32;
                x = if x + 1 == width { 0 } else { x + 1 };
            }
        });
        field.shifts = read.expect("packed ground is made here, or checked when it is read");
        neighbors::connect(&mut field, plan);
        field
    }
}

/// Whether two floors differ only in their column.
#[inline(always)]
fn are_alike(one: &Floor, other: &Floor) -> bool {
    (one.height, one.headroom, one.area, one.state)
        == (other.height, other.headroom, other.area, other.state)
}

/// How many of some floors are like the first.
#[inline(always)]
fn run_length(floors: &[Floor]) -> usize {
    1 + floors[1..]
        .iter()
        .take_while(|it| are_alike(it, &floors[0]))
        .count()
}

/// Writes columns as runs of equal ones.
struct Runs<'a> {
    writer: Writer,
    last_height: i32,
    /// The floors and the length of the run that is not written yet.
    floors: &'a [Floor],
    length: usize,
    plan: &'a Plan,
}

impl<'a> Runs<'a> {
    /// `starts` is a part of [`Heightfield::starts`].
    fn add_row(&mut self, mut starts: &[u32], floors: &'a [Floor]) {
        while let [start, end, ..] = *starts {
            let (first, count) = (start as usize, end - start);
            let has_as_many = |ends: &&[u32]| ends[1] - ends[0] == count;
            let columns = starts.windows(2).take_while(has_as_many).count();
            let floors = &floors[first..starts[columns] as usize];
            match count {
                0 => self.add(floors, columns),
                1 => self.add_single_floors(floors),
                _ => floors.chunks(count as usize).for_each(|it| self.add(it, 1)),
            }
            starts = &starts[columns..];
        }
    }

    fn add(&mut self, floors: &'a [Floor], length: usize) {
        let mut pairs = floors.iter().zip(self.floors);
        if floors.len() != self.floors.len() || !pairs.all(|(a, b)| are_alike(a, b)) {
            self.flush();
            self.floors = floors;
        }
        self.length += length;
    }

    /// The fast path, for columns of one floor each.
    #[inline(never)]
    fn add_single_floors(&mut self, floors: &'a [Floor]) {
        // The first run and the last may be parts of longer ones.
        let first = run_length(floors);
        self.add(&floors[..1], first);
        let mut rest = &floors[first..];
        while !rest.is_empty() {
            self.flush();
            if let [floor, next, ..] = rest
                && floor.height != next.height
            {
                rest = self.write_terrain(rest);
            }
            self.floors = &rest[..1];
            self.length = run_length(rest);
            rest = &rest[self.length..];
        }
    }

    /// Writes runs of one plain floor, which terrain has in nearly every cell. It returns
    /// the floors from the first that may start any other run, and at least the last.
    fn write_terrain(&mut self, mut floors: &'a [Floor]) -> &'a [Floor] {
        let (mut bytes, mut end) = ([0; 256 + 4], 0);
        let (mut last_height, open_sky) = (self.last_height, self.plan.open_sky());
        while let [floor, next, ..] = floors
            && let rise = zigzag(floor.height - last_height)
            && floor.height != next.height
            && rise < 0x4000
            && floor.area == Area::default()
            && floor.headroom >= open_sky
            && end < 256
        {
            let is_long = rise >= 0x80;
            let rise = if is_long {
                rise + (rise & !0x7f) + 0x80
            } else {
                rise
            };
            bytes[end..end + 3].copy_from_slice(&[1, 1, floor.state as u8]);
            bytes[end + 3..end + 5].copy_from_slice(&(rise as u16).to_le_bytes());
            (floors, last_height, end) =
                (&floors[1..], floor.height, end + 4 + usize::from(is_long));
        }
        self.writer.0.extend_from_slice(&bytes[..end]);
        self.last_height = last_height;
        floors
    }

    fn flush(&mut self) {
        let length = std::mem::take(&mut self.length);
        if length > 0 {
            self.last_height = write_run(
                &mut self.writer,
                self.floors,
                length,
                self.last_height,
                self.plan,
            );
        }
    }
}

/// Writes so many equal columns, and returns the last height written.
#[inline(never)]
fn write_run(
    writer: &mut Writer,
    floors: &[Floor],
    length: usize,
    mut last_height: i32,
    plan: &Plan,
) -> i32 {
    writer.unsigned(length as u32);
    writer.unsigned(floors.len() as u32);
    for floor in floors {
        let has_area = floor.area != Area::default();
        let has_ceiling = floor.headroom < plan.open_sky();
        writer.byte(
            floor.state as u8
                | (u8::from(has_area) * HAS_AREA)
                | (u8::from(has_ceiling) * HAS_CEILING),
        );
        writer.signed(floor.height - std::mem::replace(&mut last_height, floor.height));
        if has_area {
            writer.byte(floor.area.0);
        }
        if has_ceiling {
            writer.signed(floor.headroom);
        }
    }
    last_height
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
    let open_sky = plan.open_sky();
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
        x: 0,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::bake::arbitrary;

    proptest! {
        #![proptest_config(arbitrary::config())]

        #[test]
        fn the_bytes_are_those_of_each_longest_run_in_turn(field in arbitrary::heightfield()) {
            let plan = arbitrary::plan();
            let columns: Vec<&[Floor]> =
                field.window.places().map(|cell| &field.floors[field.floors_at(cell)]).collect();
            let are_same = |a: &&[Floor], b: &&[Floor]| {
                a.len() == b.len() && a.iter().zip(*b).all(|(a, b)| are_alike(a, b))
            };
            let (mut expected, mut height) = (Writer::default(), 0);
            for run in columns.chunk_by(are_same) {
                height = write_run(&mut expected, run[0], run.len(), height, &plan);
            }
            let packed = PackedHeightfield::new(&field, &plan);
            prop_assert_eq!(packed.bytes(), expected.0);
            let unpacked = packed.unpack(field.tile, &plan);
            prop_assert_eq!((unpacked.starts, unpacked.floors), (field.starts, field.floors));
        }
    }
}
