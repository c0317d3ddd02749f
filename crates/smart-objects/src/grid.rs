//! A spatial hash of slots, seen from above. It is only ever looked up, so its order cannot show.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::id::SlotId;
use crate::tag::TagMask;

/// In metres. A search of 5 to 20 m, which is usual, then looks up 4 to 36 cells.
const CELL_SIZE: f32 = 8.0;

/// Enough of a slot for a search to pass it over without reading its object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GridEntry {
    pub position: Vec3,
    pub slot: SlotId,
    pub tags: TagMask,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    cells: FxHashMap<IVec2, Vec<GridEntry>>,
}

fn cell_of(point: Vec2) -> IVec2 {
    (point / CELL_SIZE).floor().as_ivec2()
}

impl Grid {
    pub fn insert(&mut self, entry: GridEntry) {
        let cell = self.cells.entry(cell_of(entry.position.xz()));
        cell.or_default().push(entry);
    }

    pub fn remove(&mut self, GridEntry { position, slot, .. }: GridEntry) {
        let key = cell_of(position.xz());
        if let Some(cell) = self.cells.get_mut(&key) {
            cell.retain(|entry| entry.slot != slot);
            if cell.is_empty() {
                self.cells.remove(&key);
            }
        }
    }

    /// The entries of the cells that a rectangle touches, or `None` if it touches so many that
    /// going through every slot is quicker.
    pub fn touching(&self, min: Vec2, max: Vec2) -> Option<impl Iterator<Item = &GridEntry>> {
        let (min, max) = (cell_of(min), cell_of(max));
        let size = max.as_dvec2() - min.as_dvec2() + 1.0;
        (size.x * size.y <= self.cells.len() as f64).then(|| {
            (min.y..=max.y)
                .flat_map(move |z| (min.x..=max.x).map(move |x| IVec2::new(x, z)))
                .filter_map(|key| self.cells.get(&key))
                .flatten()
        })
    }
}
