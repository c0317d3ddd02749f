//! A tile between its own bake and the removal of small islands that span tiles.

use std::sync::Arc;

use super::chunk::BakedTile;
use super::facets::Facet;
use super::heightfield::{FloorState, Heightfield};
use super::islands::SmallRegion;
use super::plan::Plan;
use super::report::{FloorCounts, LostCells};

/// A tile that may yet lose islands which lie across its border.
pub(super) struct Draft {
    pub tile: Option<BakedTile>,
    pub small_regions: Vec<SmallRegion>,
    pub counts: FloorCounts,
}

impl Draft {
    pub fn new(
        field: &Heightfield,
        facets: Arc<[Facet]>,
        small_regions: Vec<SmallRegion>,
        lost: LostCells,
        plan: &Plan,
    ) -> Self {
        let counts = FloorCounts::new(field, lost);
        let is_worth_keeping = counts.of(FloorState::Open) + counts.of(FloorState::Dropped) > 0;
        Self {
            tile: is_worth_keeping.then(|| BakedTile::new(field, facets, plan)),
            small_regions,
            counts,
        }
    }
}
