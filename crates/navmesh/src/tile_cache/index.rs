//! The current edits, by id and by place, so that rebuilding a tile reads only those near it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::IVec2;

use super::edit::Edit;
use crate::bake::{Rectangle, TileKey};

/// A level of a hierarchical grid, a square in it, and an edit's id. Squares are `1 << level` tiles
/// wide.
type Entry = (u32, TileKey, u64);

#[derive(Clone, Debug, Default)]
pub(crate) struct Edits {
    /// An id is the serial that the edit had when it was added.
    by_id: BTreeMap<u64, Arc<Edit>>,
    /// Each edit is in at most four squares, of the finest grid that allows it.
    by_place: BTreeSet<Entry>,
}

fn entries(id: u64, tiles: Rectangle) -> impl Iterator<Item = Entry> {
    let squares = (tiles.count() > 0).then(|| {
        let span = (tiles.max - tiles.min).max_element().max(1) as u32;
        let level = span.next_power_of_two().ilog2();
        let (min, max) = (tiles.min >> level, tiles.max >> level);
        let squares = Rectangle { min, max }.places();
        squares.map(move |square| (level, square.into(), id))
    });
    squares.into_iter().flatten()
}

impl Edits {
    pub fn by_id(&self) -> &BTreeMap<u64, Arc<Edit>> {
        &self.by_id
    }

    /// Adds an edit under an id that is not in use.
    pub fn insert(&mut self, id: u64, edit: Arc<Edit>) {
        self.by_place.extend(entries(id, edit.tiles));
        self.by_id.insert(id, edit);
    }

    pub fn remove(&mut self, id: u64) -> Option<Arc<Edit>> {
        let edit = self.by_id.remove(&id)?;
        for entry in entries(id, edit.tiles) {
            self.by_place.remove(&entry);
        }
        Some(edit)
    }

    /// The edits that touch a tile, in order of id.
    pub fn touching(&self, tile: IVec2) -> Vec<Arc<Edit>> {
        let mut ids: Vec<u64> = self.near(tile).collect();
        ids.sort_unstable();
        let edits = ids.iter().map(|id| &self.by_id[id]);
        edits.filter(|edit| edit.touches(tile)).cloned().collect()
    }

    fn near(&self, tile: IVec2) -> impl Iterator<Item = u64> {
        let coarsest = self.by_place.last().map_or(0, |entry| entry.0);
        (0..=coarsest).flat_map(move |level| {
            let square = (tile >> level).to_array();
            let entries = (level, square, 0)..=(level, square, u64::MAX);
            self.by_place.range(entries).map(|entry| entry.2)
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::bake::{BakeSettings, Plan};
    use crate::tile::Area;
    use crate::tile_cache::{Request, Shape};

    fn edits(shapes: impl Iterator<Item = Shape>) -> Edits {
        let plan = Plan::new(&BakeSettings::default().with_tile_size(10.0)).unwrap();
        let mut edits = Edits::default();
        for (shape, id) in shapes.zip(0..) {
            let request = match id % 2 {
                0 => Request::Obstacle(shape),
                _ => Request::Volume(shape, Area(1)),
            };
            edits.insert(id, Arc::new(Edit::new(id, request, &plan).unwrap()));
        }
        edits
    }

    #[test]
    fn a_tile_reads_as_few_edits_among_ten_thousand_as_among_a_hundred() {
        let read = |side: i32| {
            let places = Rectangle::at(IVec2::ZERO).grown(side / 2).places();
            let bases = places.map(|it| Vec3::new(it.x as f32, 0.0, it.y as f32) * 5.0 + 2.5);
            let edits = edits(bases.map(|base| Shape::cylinder(base, 0.5, 1.0)));
            edits.near(IVec2::ZERO).count()
        };
        assert_eq!([10, 100].map(read), [4, 4]);
    }

    #[test]
    fn edits_of_any_size_are_found_in_every_tile_that_they_touch_until_removed() {
        let radii = [0.0, 3.0, 9.0, 17.0, 44.0, 1e6].into_iter().cycle();
        let mut edits = edits(radii.zip(-20..20_i8).map(|(radius, step)| {
            Shape::cylinder(Vec3::new(3.7, 0.0, -2.3) * f32::from(step), radius, 1.0)
        }));
        (0..40).step_by(7).for_each(|id| _ = edits.remove(id));
        for tile in Rectangle::at(IVec2::ZERO).grown(14).places() {
            let expected = edits.by_id.values().filter(|edit| edit.touches(tile));
            let found = edits.touching(tile).into_iter().map(|edit| edit.serial);
            assert!(found.eq(expected.map(|edit| edit.serial)), "{tile}");
        }
    }
}
