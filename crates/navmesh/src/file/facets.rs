//! The triangles that tiles keep for their generated links, in a file.
//!
//! Neighboring tiles share most of theirs, so each is written once, and tiles list their numbers.

use glam::IVec3;

use crate::bake::{BakedTile, Face, Facet};
use crate::bytes::{Reader, Writer};
use crate::tile::Area;

/// Links need to know only where a triangle is, and whether it is ground.
fn key(facet: &Facet) -> ([[i32; 3]; 3], bool) {
    let corners = facet.corners.map(|corner| corner.to_array());
    (corners, matches!(facet.face, Face::Walkable(_)))
}

pub(super) fn write<'a>(writer: &mut Writer, tiles: impl Iterator<Item = &'a BakedTile> + Clone) {
    let all = tiles.clone().flat_map(|tile| tile.facets.iter());
    let mut table: Vec<_> = all.map(key).collect();
    table.sort_unstable();
    table.dedup();
    let mut last = IVec3::ZERO;
    writer.list(&table, |writer, &(corners, is_walkable)| {
        writer.byte(is_walkable.into());
        for corner in corners.map(IVec3::from) {
            let step = corner - std::mem::replace(&mut last, corner);
            step.to_array().into_iter().for_each(|it| writer.signed(it));
        }
    });
    for tile in tiles {
        let number = |facet: &Facet| table.partition_point(|it| *it < key(facet)) as u32;
        let mut numbers: Vec<u32> = tile.facets.iter().map(number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let mut last = 0;
        writer.list(numbers, |writer, number| {
            writer.unsigned(number - std::mem::replace(&mut last, number));
        });
    }
}

pub(super) fn read(reader: &mut Reader, tiles: &mut [BakedTile]) -> Option<()> {
    let mut last = IVec3::ZERO;
    let table = reader.list(|reader| {
        let face = match reader.byte()? {
            0 => Face::Steep,
            _ => Face::Walkable(Area::default()),
        };
        let mut corner = || {
            let step = IVec3::new(reader.signed()?, reader.signed()?, reader.signed()?);
            last = last.checked_add(step)?;
            Some(last)
        };
        let facet = Facet {
            corners: [corner()?, corner()?, corner()?],
            face,
            bounds_solid: false,
        };
        facet.is_in_range().then_some(facet)
    })?;
    for tile in tiles {
        let mut number = 0_u32;
        let facets = reader.list(|reader| {
            number = number.checked_add(reader.unsigned()?)?;
            table.get(number as usize).copied()
        })?;
        tile.facets = facets.into();
    }
    Some(())
}
