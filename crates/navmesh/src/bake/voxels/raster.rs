//! Stage 2: rasterization. Each triangle adds a fragment to every column that it passes through.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{DVec3, IVec2, Vec3Swizzles};

use super::clipping::{
    Bounds, Coverage, Row, WIDTH, cells_between, clip, cut_into_rows, limit, round,
};
use super::fragments::{Column, Entry, Raster, Strip};
use super::plane::Plane;
use super::span::{Summary, SurfaceKind};
use crate::bake::facets::{Face, Facet};
use crate::bake::plan::Rectangle;

/// A facet that is being rasterized.
struct Triangle {
    corners: [DVec3; 3],
    rows: Range<i32>,
    /// What its strips have in common.
    strip: Strip,
}

pub(super) fn add(raster: &mut Raster, facet: &Facet) {
    let [a, b, c] = facet.corners;
    let corners = [a.as_dvec3(), b.as_dvec3(), c.as_dvec3()];
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    let (min, max) = (a.min(b).min(c).xz(), a.max(b).max(c).xz());
    let window = raster.window;
    let triangle = Triangle {
        corners,
        rows: cells_between(
            min.y.into(),
            max.y.into(),
            normal.z,
            window.min.y,
            window.max.y,
        ),
        strip: Strip {
            min,
            max,
            depth: 0,
            lowest: 0,
            facet: raster.facets.len() as u32,
            pierced: [0; 2],
            entering: if normal.y < 0.0 { 1 } else { -1 },
            kind: match facet.face {
                Face::Walkable(area) => SurfaceKind::Walkable(area),
                Face::Forbidden => SurfaceKind::Forbidden,
                Face::Underside if !facet.bounds_solid => SurfaceKind::Underside,
                Face::Underside | Face::Steep => SurfaceKind::Obstruction,
            },
        },
    };
    if triangle.rows.is_empty() {
        return;
    }
    raster.facets.push(*facet);
    let columns = window.min.x..window.max.x + 1;
    cut_into_rows(
        &corners,
        triangle.rows.clone(),
        normal.x,
        columns,
        &mut raster.rows,
    );
    let coverage = (facet.bounds_solid && normal.y != 0.0).then(|| {
        let (b, c) = if normal.y < 0.0 { (b, c) } else { (c, b) };
        Coverage::new([a.xz(), b.xz(), c.xz()])
    });
    // A level one without a plane is a sliver that snapping closed. Its neighbours cover its place.
    if facet.face == Face::Steep {
        add_steep(raster, &triangle, coverage.as_ref());
    } else if let Some(plane) = Plane::new(corners[0], normal) {
        add_level(raster, &triangle, &plane, coverage.as_ref());
    }
}

/// Makes room for the fragments of the rows in the buffer, and for so many more strips.
#[inline]
fn reserve(raster: &mut Raster, strips: usize, filler: &Strip) {
    let strips = raster.strip_count + strips;
    if strips > raster.strips.len() {
        raster.strips.resize(strips + raster.width, *filler);
    }
    let entries = raster.entry_count + raster.rows.len() * raster.width;
    if entries > raster.entries.len() {
        raster
            .entries
            .resize(entries + raster.width, Entry::default());
    }
}

/// What to add to a cell's X in this row to get the index of its column.
fn row_start(raster: &Raster, z: i32) -> i32 {
    (z - raster.window.min.y) * raster.width as i32 - raster.window.min.x
}

/// The value of [`Strip::pierced`] for some cells of a row.
#[inline(always)]
fn pierced(coverage: &Coverage, z: i32, cells: Range<i32>, row_start: i32) -> [u16; 2] {
    let Range { start, end } = coverage.centers_in(z, cells);
    [(row_start + start) as u16, (end - start) as u16]
}

#[inline(never)]
fn add_steep(raster: &mut Raster, triangle: &Triangle, coverage: Option<&Coverage>) {
    let count = raster.rows.iter().map(|row| row.cells.len()).sum();
    reserve(raster, count, &triangle.strip);
    let (near, far) = (triangle.strip.min.y.into(), triangle.strip.max.y.into());
    for (row, z) in raster.rows.iter().zip(triangle.rows.start..) {
        let (whole, row_start) = (row.bounds(z, near, far), row_start(raster, z));
        let pierced = coverage.map_or([0; 2], |it| pierced(it, z, row.cells.clone(), row_start));
        let mut corners = ArrayVec::<_, 6>::new();
        for x in row.cells.clone() {
            let left = f64::from(x) * WIDTH;
            let mut bounds = whole;
            if bounds.min.x < left || bounds.max.x > left + WIDTH {
                if corners.is_empty() {
                    clip::<2>(&triangle.corners, z, |point| corners.push(point));
                }
                bounds = Bounds::EMPTY;
                clip::<0>(&corners, x, |point| bounds.add(point));
                if bounds.is_empty() {
                    continue;
                }
            }
            let (bottom, top) = (round(bounds.min.y), round(bounds.max.y));
            let [min, max] = bounds.rounded_in(IVec2::new(x, z));
            raster.strips[raster.strip_count] = Strip {
                min,
                max,
                depth: top - bottom,
                lowest: bottom,
                pierced,
                ..triangle.strip
            };
            let column = &mut raster.columns[(row_start + x) as usize];
            column.summary.add_obstruction(bottom, top);
            raster.entries[raster.entry_count] =
                link(column, raster.entry_count, raster.strip_count as u32, top);
            raster.strip_count += 1;
            raster.entry_count += 1;
        }
    }
}

/// Puts a strip's fragment at the head of a column's list.
#[inline(always)]
fn link(column: &mut Column, entry: usize, strip: u32, top: i32) -> Entry {
    Entry {
        top,
        strip,
        next: std::mem::replace(&mut column.first_entry, entry as u32),
    }
}

/// The fast path for flat and gently sloping triangles: the plane gives heights without clipping.
///
/// It takes several short passes over the rows, since one loop would not fit in the registers.
#[inline(never)]
fn add_level(raster: &mut Raster, triangle: &Triangle, plane: &Plane, coverage: Option<&Coverage>) {
    reserve(raster, raster.rows.len(), &triangle.strip);
    let (first_z, depth) = (triangle.rows.start, round(plane.half_cell_drop));
    let (first_start, width) = (row_start(raster, first_z), raster.width as i32);
    let strips = &mut raster.strips[raster.strip_count..][..raster.rows.len()];
    for (strip, row) in strips.iter_mut().zip(&raster.rows) {
        *strip = triangle.strip;
        (strip.min.x, strip.max.x) = (round(row.min.x), round(row.max.x));
        (strip.depth, strip.lowest) = (depth, round(row.min.y));
    }
    if let Some(coverage) = coverage {
        for ((strip, row), index) in strips.iter_mut().zip(&raster.rows).zip(0..) {
            let row_start = first_start + index * width;
            strip.pierced = pierced(coverage, first_z + index, row.cells.clone(), row_start);
        }
    }
    if triangle.strip.kind == SurfaceKind::Underside {
        for (row, z) in raster
            .rows
            .iter()
            .zip(first_z..)
            .filter(|it| !it.0.cells.is_empty())
        {
            raster.undersides = raster.undersides.union(Rectangle {
                min: IVec2::new(row.cells.start, z),
                max: IVec2::new(row.cells.end - 1, z),
            });
        }
    }
    // The height at the centre, not the highest in the cell, or slopes would float.
    let tops = |row: &Row, z: i32| {
        let mut next_height = plane.heights_from(IVec2::new(row.cells.start, z));
        let (least, most) = (row.min.y - plane.half_cell_drop, row.max.y);
        move || round(limit(next_height(), least, most))
    };
    let [a, b, c] = triangle.corners;
    let (level, is_flat) = (round(a.y), a.y == b.y && a.y == c.y);
    match (triangle.strip.kind.rank(), is_flat) {
        (Some(rank), true) => fill(raster, first_z, |_, _| {
            move |summary| summary.add_surface(level, rank)
        }),
        (None, true) => fill(raster, first_z, |_, _| {
            move |summary| summary.add_obstruction(level, level)
        }),
        (Some(rank), false) => fill(raster, first_z, |row, z| {
            let mut next_top = tops(row, z);
            move |summary| summary.add_surface(next_top(), rank)
        }),
        (None, false) => fill(raster, first_z, |row, z| {
            let (mut next_top, lowest) = (tops(row, z), round(row.min.y));
            move |summary| {
                let top = next_top();
                summary.add_obstruction((top - depth).max(lowest).min(top), top)
            }
        }),
    }
}

/// Adds the fragments of the rows in the buffer. For each row, `adder` gives a function that adds
/// the next fragment to a summary and returns its top.
#[inline(never)]
fn fill<A: FnMut(&mut Summary) -> i32>(
    raster: &mut Raster,
    first_z: i32,
    adder: impl Fn(&Row, i32) -> A,
) {
    let (mut row_start, width) = (row_start(raster, first_z), raster.width as i32);
    let (mut strip_index, mut entry_index) = (raster.strip_count as u32, raster.entry_count);
    let (columns, entries) = (raster.columns.as_mut_slice(), raster.entries.as_mut_slice());
    for (row, z) in raster.rows.iter().zip(first_z..) {
        let (first, length) = (
            (row_start + row.cells.start) as u32,
            (row.cells.end - row.cells.start) as u32 as usize,
        );
        let mut add = adder(row, z);
        let columns = &mut columns[first as usize..first as usize + length];
        let entries = &mut entries[entry_index..entry_index + length];
        for (column, entry) in columns.iter_mut().zip(entries) {
            let top = add(&mut column.summary);
            *entry = link(column, entry_index, strip_index, top);
            entry_index += 1;
        }
        (row_start, strip_index) = (row_start + width, strip_index + 1);
    }
    (raster.strip_count, raster.entry_count) = (strip_index as usize, entry_index);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::bake::arbitrary;
    use crate::bake::plan::CELL;
    use crate::tile::Area;
    use glam::IVec3;

    /// The coarse steps put many centres on edges, and make many triangles flat.
    fn facet() -> impl Strategy<Value = Facet> {
        let faces = vec![Face::Walkable(Area(1)), Face::Underside, Face::Steep];
        let corners = prop::array::uniform3((-12..12, 0..2, -12..12));
        (corners, prop::sample::select(faces)).prop_map(|(corners, face)| Facet {
            corners: corners.map(|corner| IVec3::from(corner) * CELL / 2),
            face,
            bounds_solid: true,
        })
    }

    /// The height at which a vertical line passes through a facet, and whether it enters a solid.
    fn crossing(facet: &Facet, at: IVec2) -> Option<(f64, i8)> {
        let [a, mut b, mut c] = facet.corners;
        let area = (b - a).xz().perp_dot((c - a).xz());
        if area < 0 {
            (b, c) = (c, b);
        }
        let mut height = 0.0;
        for (from, to, opposite) in [(a, b, c), (b, c, a), (c, a, b)] {
            let weight = (to - from).xz().perp_dot(at - from.xz());
            if area == 0 || weight < i32::from((from.x, from.z) < (to.x, to.z)) {
                return None;
            }
            height += f64::from(weight) / f64::from(area.abs()) * f64::from(opposite.y);
        }
        Some((height, area.signum() as i8))
    }

    proptest! {
        #![proptest_config(arbitrary::config())]

        /// The second window reuses the buffers of the first.
        #[test]
        fn a_column_has_a_fragment_of_each_triangle_over_its_center(
            facets in prop::collection::vec(facet(), 1..6),
        ) {
            let mut raster = Raster::default();
            for middle in [IVec2::new(3, -2), IVec2::ZERO] {
                raster.reset(Rectangle::at(middle).grown(4));
                facets.iter().for_each(|facet| add(&mut raster, facet));
            }
            for (column, cell) in raster.window.places().enumerate() {
                let center = cell * CELL + CELL / 2;
                let expected: Vec<_> =
                    facets.iter().filter_map(|it| crossing(it, center)).collect();
                let spans = raster.column(column).map(|fragment| fragment.span);
                for span in spans.filter(|span| span.entering != 0) {
                    let heights = f64::from(span.bottom - 1)..=f64::from(span.top + 1);
                    let fits = |it: &(f64, i8)| heights.contains(&it.0) && it.1 == span.entering;
                    prop_assert!(expected.iter().any(fits), "{span:?} in {cell}");
                }
                let entered = raster.column(column).filter(|it| it.span.entering != 0);
                prop_assert_eq!(entered.count(), expected.len());
            }
        }
    }
}
