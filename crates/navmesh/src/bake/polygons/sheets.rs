//! Stage 6: open floors are grouped into sheets, which never lie over themselves.
//!
//! A sheet is a flat picture that can be outlined and triangulated, holes and all. Sheets are made
//! of whole runs along X, so the seam between two of them is always straight.

use glam::{I8Vec2, IVec2};
use petgraph::unionfind::UnionFind;

use super::{Point, shifts};
use crate::bake::ground::{EAST, Ground, NONE, NORTH, SUBCELLS, WEST};
use crate::bake::plan::Rectangle;

/// The height of a corner that no cell of the sheet touches.
pub(super) const UNKNOWN: i32 = i32::MIN;

/// Floors in a row, each a step east of the last.
struct Run {
    start: IVec2,
    first_floor: usize,
    last_floor: usize,
    length: i32,
    latest_join: Option<usize>,
}

impl Run {
    fn end(&self) -> i32 {
        self.start.x + self.length
    }
}

/// Steps from one run to another in the row before.
struct Join {
    south: u32,
    north: u32,
    steps: i32,
}

pub(super) struct Partition {
    runs: Vec<Run>,
    run_of: Vec<u32>,
    sheet_of_run: Vec<u32>,
}

/// Pictures of one sheet, with an empty cell all round. A corner has the index of the cell that
/// it is the least corner of.
pub(super) struct Sheet {
    pub origin: IVec2,
    pub size: IVec2,
    pub floors: Vec<u32>,
    pub heights: Vec<i32>,
    pub is_flat: bool,
    /// Empty unless the sheet has a narrow place.
    pub shifts: Vec<Option<I8Vec2>>,
}

impl Sheet {
    #[inline]
    pub fn index(&self, at: IVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    #[inline]
    pub fn point(&self, corner: IVec2) -> Point {
        Point {
            at: corner * SUBCELLS,
            height: self.heights[self.index(corner)],
            is_shifted: false,
        }
    }

    #[inline]
    pub fn outline_point(&self, corner: IVec2) -> Point {
        let mut point = self.point(corner);
        if let Some(Some(by)) = self.shifts.get(self.index(corner)) {
            point.at += by.as_ivec2();
            point.is_shifted = true;
        }
        point
    }
}

impl Partition {
    pub fn new(ground: &Ground) -> Self {
        let (runs, run_of, mut joins) = find_runs(ground);
        joins.sort_by_key(|join| (join.south, join.north));
        let mut clashes = find_clashes(ground, &runs, &joins);
        let mut sheets = UnionFind::<u32>::new(runs.len());
        for Join { north, south, .. } in joins {
            let mut pair = [sheets.find_mut(north), sheets.find_mut(south)];
            pair.sort_by_key(|&sheet| clashes[sheet as usize].len());
            let [few, many] = pair;
            if few != many
                && clashes[few as usize]
                    .iter()
                    .all(|&run| sheets.find(run) != many)
            {
                sheets.union(few, many);
                let mut both = std::mem::take(&mut clashes[many as usize]);
                both.append(&mut clashes[few as usize]);
                clashes[sheets.find(few) as usize] = both;
            }
        }
        Self {
            runs,
            run_of,
            sheet_of_run: sheets.into_labeling(),
        }
    }

    /// `None` for a floor that is not open, or not in the tile.
    pub fn sheet_of(&self, floor: usize) -> Option<u32> {
        self.sheet_of_run.get(self.run_of[floor] as usize).copied()
    }

    pub fn sheets(&self, ground: &Ground) -> impl Iterator<Item = Sheet> {
        let mut members: Vec<Vec<&Run>> = vec![Vec::new(); self.runs.len()];
        for (run, &sheet) in self.runs.iter().zip(&self.sheet_of_run) {
            members[sheet as usize].push(run);
        }
        let mut shifts = shifts::by_sheet(ground, self).into_iter().peekable();
        let sheets = members.into_iter().zip(0..);
        sheets
            .filter(|(runs, _)| !runs.is_empty())
            .map(move |(runs, id)| {
                let mut sheet = draw(&runs, ground);
                while let Some(shift) = shifts.next_if(|shift| shift.sheet == id) {
                    let index = sheet.index(shift.corner - sheet.origin);
                    sheet.shifts.resize(sheet.floors.len(), None);
                    sheet.shifts[index] = Some(shift.by.as_i8vec2());
                }
                sheet
            })
    }
}

/// The runs, row after row; the run of each floor; and the joins between runs.
fn find_runs(ground: &Ground) -> (Vec<Run>, Vec<u32>, Vec<Join>) {
    let mut runs: Vec<Run> = Vec::new();
    let mut run_of = vec![NONE; ground.floors.len()];
    let mut joins: Vec<Join> = Vec::new();
    ground.for_each_floor(ground.inner, |cell, floor| {
        if !ground.is_open(floor) {
            return;
        }
        let run_to = |side| ground.step(floor, side).map_or(NONE, |next| run_of[next]);
        let (mut south, north) = (run_to(WEST), run_to(NORTH));
        if south == NONE {
            south = runs.len() as u32;
            runs.push(Run {
                start: cell,
                first_floor: floor,
                last_floor: floor,
                length: 0,
                latest_join: None,
            });
        }
        run_of[floor] = south;
        let run = &mut runs[south as usize];
        run.length += 1;
        run.last_floor = floor;
        match run.latest_join.map(|join| &mut joins[join]) {
            _ if north == NONE => {}
            Some(join) if join.north == north => join.steps += 1,
            _ => {
                run.latest_join = Some(joins.len());
                joins.push(Join {
                    south,
                    north,
                    steps: 1,
                });
            }
        }
    });
    (runs, run_of, joins)
}

/// For each run, those that it lies over or beside without a step between them.
fn find_clashes(ground: &Ground, runs: &[Run], joins: &[Join]) -> Vec<Vec<u32>> {
    let is_diagonal_step = |from: usize, side: usize, to: usize| {
        [(NORTH, side), (side, NORTH)]
            .into_iter()
            .any(|(first, second)| {
                ground
                    .step(from, first)
                    .and_then(|between| ground.step(between, second))
                    == Some(to)
            })
    };
    let mut clashes = vec![Vec::new(); runs.len()];
    for (index, run) in runs.iter().enumerate() {
        let earlier = runs[..index].iter().enumerate().rev();
        for (other_index, other) in
            earlier.take_while(|(_, other)| other.start.y >= run.start.y - 1)
        {
            let pair = (index as u32, other_index as u32);
            let clash = match run.end().min(other.end()) - run.start.x.max(other.start.x) {
                ..0 => false,
                _ if other.start.y == run.start.y => true,
                0 if run.end() == other.start.x => {
                    !is_diagonal_step(run.last_floor, EAST, other.first_floor)
                }
                0 => !is_diagonal_step(run.first_floor, WEST, other.last_floor),
                overlap => !joins
                    .binary_search_by_key(&pair, |join| (join.south, join.north))
                    .is_ok_and(|join| joins[join].steps == overlap),
            };
            if clash {
                clashes[index].push(pair.1);
                clashes[other_index].push(pair.0);
            }
        }
    }
    clashes
}

fn draw(runs: &[&Run], ground: &Ground) -> Sheet {
    let spans = runs.iter().map(|run| Rectangle {
        min: run.start,
        max: run.start + IVec2::new(run.length - 1, 0),
    });
    let frame = spans.fold(Rectangle::EMPTY, Rectangle::union).grown(1);
    let size = frame.max - frame.min + 1;
    let (cells, width) = (frame.count() as usize, size.x as usize);
    let mut sheet = Sheet {
        origin: frame.min,
        size,
        floors: vec![NONE; cells],
        heights: vec![UNKNOWN; cells],
        is_flat: true,
        shifts: Vec::new(),
    };
    for run in runs {
        let mut floor = run.first_floor;
        let first = sheet.index(run.start - frame.min);
        for cell in first..first + run.length as usize {
            sheet.floors[cell] = floor as u32;
            for (side, corner) in [cell + width + 1, cell + width, cell, cell + 1]
                .into_iter()
                .enumerate()
            {
                if sheet.heights[corner] == UNKNOWN {
                    sheet.heights[corner] = ground.corner_height(floor, side);
                }
            }
            floor = ground.steps[floor][EAST] as usize;
        }
    }
    let level = sheet.point(runs[0].start - frame.min).height;
    sheet.is_flat = sheet
        .heights
        .iter()
        .all(|&height| height == level || height == UNKNOWN);
    sheet
}
