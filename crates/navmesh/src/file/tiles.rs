//! A tile's polygons and heights in a file.

use glam::UVec2;

use crate::bytes::{Reader, Writer};
use crate::tile::{Area, HeightDetail, HeightGrid, PolygonDetail, TileMesh, TilePolygon};

pub(super) fn write(writer: &mut Writer, tile: &TileMesh) {
    writer.pair(tile.coordinates);
    writer.list(tile.vertices.iter().copied(), Writer::point);
    writer.list(0..tile.polygons.len(), |writer, polygon| {
        writer.byte(tile.polygons[polygon].area.0);
        writer.list(
            tile.corner_indices(polygon).iter().copied(),
            Writer::unsigned,
        );
    });
    writer.list(&tile.detail.grids, write_grid);
    writer.list(&tile.detail.polygons, |writer, &detail| {
        writer.option(detail, |writer, detail| {
            writer.unsigned(detail.grid);
            writer.float(detail.lowest);
            writer.float(detail.highest);
        });
    });
}

/// Checks every index, so that no query can reach past the tile's data.
pub(super) fn read(reader: &mut Reader) -> Option<TileMesh> {
    let coordinates = reader.pair()?;
    let vertices = reader.list(Reader::point)?;
    let mut corners = Vec::new();
    let polygons = reader.list(|reader| {
        let area = Area(reader.byte()?);
        let own = reader.list(|reader| {
            reader
                .unsigned()
                .filter(|&corner| (corner as usize) < vertices.len())
        })?;
        let first_corner = u32::try_from(corners.len()).ok()?;
        corners.extend(&own);
        Some(TilePolygon {
            first_corner,
            corner_count: u16::try_from(own.len()).ok().filter(|&count| count >= 3)?,
            area,
        })
    })?;
    let grids = reader.list(read_grid)?;
    let details = reader.list(|reader| {
        reader.option(|reader| {
            let detail = PolygonDetail {
                grid: reader.unsigned()?,
                lowest: reader.float()?,
                highest: reader.float()?,
            };
            ((detail.grid as usize) < grids.len() && detail.lowest <= detail.highest)
                .then_some(detail)
        })
    })?;
    Some(TileMesh {
        coordinates,
        vertices,
        corners,
        polygons,
        detail: HeightDetail {
            grids,
            polygons: details,
        },
    })
}

fn write_grid(writer: &mut Writer, grid: &HeightGrid) {
    writer.point(grid.origin);
    writer.float(grid.spacing);
    writer.float(grid.step);
    writer.unsigned(grid.size.x);
    let mut last = 0;
    writer.list(&grid.samples, |writer, &sample| {
        writer.signed(i32::from(sample) - last);
        last = i32::from(sample);
    });
}

fn read_grid(reader: &mut Reader) -> Option<HeightGrid> {
    let (origin, spacing, step, width) = (
        reader.point()?,
        reader.float()?,
        reader.float()?,
        reader.unsigned()?,
    );
    let mut last: u16 = 0;
    let samples = reader.list(|reader| {
        last = i32::from(last)
            .checked_add(reader.signed()?)?
            .try_into()
            .ok()?;
        Some(last)
    })?;
    let size = UVec2::new(width, (samples.len() as u32).checked_div(width)?);
    (size.min_element() >= 2 && spacing > 0.0).then_some(HeightGrid {
        origin,
        spacing,
        step,
        size,
        samples,
    })
}
