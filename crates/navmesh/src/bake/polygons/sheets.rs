//! Stage 6: open floors are grouped into sheets, which never lie over themselves.
//!
//! A sheet is a flat picture that can be outlined and triangulated, holes and all. Sheets are made
//! of whole runs along X, so the seam between two of them is always straight.

use glam::IVec2;
use petgraph::unionfind::UnionFind;

use super::Point;
use crate::bake::ground::{EAST, Ground, NONE, NORTH, SOUTH, WEST};
use crate::bake::plan::Rectangle;

/// The height of a corner that no cell of the sheet touches.
pub(super) const UNKNOWN: i32 = i32::MIN;

/// Floors in a row, each a step east of the last.
struct Run {
    start: IVec2,
    first_floor: usize,
    length: i32,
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
}

impl Sheet {
    pub fn index(&self, at: IVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    pub fn point(&self, at: IVec2) -> Point {
        Point {
            at,
            height: self.heights[self.index(at)],
        }
    }
}

impl Partition {
    pub fn new(ground: &Ground) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        let mut run_of = vec![NONE; ground.floors.len()];
        let mut joins = Vec::new();
        ground.for_each_floor(ground.inner, |cell, floor| {
            if !ground.is_open(floor) {
                return;
            }
            let run_to = |side| ground.step(floor, side).map_or(NONE, |next| run_of[next]);
            let (mut run, north) = (run_to(WEST), run_to(NORTH));
            if run == NONE {
                run = runs.len() as u32;
                runs.push(Run {
                    start: cell,
                    first_floor: floor,
                    length: 0,
                });
            }
            runs[run as usize].length += 1;
            run_of[floor] = run;
            if north != NONE && joins.last() != Some(&(north, run)) {
                joins.push((north, run));
            }
        });

        let mut clashes = find_clashes(ground, &run_of, runs.len());
        let mut sheets = UnionFind::<u32>::new(runs.len());
        for (north, south) in joins {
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
        members
            .into_iter()
            .filter(|runs| !runs.is_empty())
            .map(|runs| draw(&runs, ground))
    }
}

/// For each run, those that it lies over or beside without a step between them.
fn find_clashes(ground: &Ground, run_of: &[u32], runs: usize) -> Vec<Vec<u32>> {
    let mut clashes = vec![Vec::new(); runs];
    ground.for_each_floor(ground.inner, |cell, floor| {
        let run = run_of[floor];
        if run == NONE {
            return;
        }
        let column = ground.column_at(cell);
        let below = column + ground.width;
        let two_steps = |first, second| ground.step(ground.step(floor, first)?, second);
        let diagonal = |side| two_steps(SOUTH, side).or_else(|| two_steps(side, SOUTH));
        let mut check = |column: usize, reached: Option<usize>| {
            for other in ground
                .floors_in(column)
                .filter(|&other| Some(other) != reached)
            {
                let other = run_of[other];
                if other != NONE
                    && !clashes[run as usize]
                        .iter()
                        .rev()
                        .take(8)
                        .any(|&known| known == other)
                {
                    clashes[run as usize].push(other);
                    clashes[other as usize].push(run);
                }
            }
        };
        check(column, Some(floor));
        check(column + 1, ground.step(floor, EAST));
        check(below, ground.step(floor, SOUTH));
        check(below + 1, diagonal(EAST));
        check(below - 1, diagonal(WEST));
    });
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
