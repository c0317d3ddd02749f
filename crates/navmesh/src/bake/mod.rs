//! Baking: from a level's triangles to tiles of polygons, a stage a file.

mod chunk;
mod error;
mod facets;
mod ground;
mod islands;
mod level;
mod packed;
mod pieces;
mod plan;
mod polygons;
mod report;
mod settings;
mod solids;
mod voxels;

use std::sync::{Mutex, PoisonError};

use glam::IVec2;

pub(crate) use chunk::{BakedTile, Chunk};
pub use error::{BakeError, EmptyCause};
pub(crate) use facets::{Facet, Facets, TileKey};
pub(crate) use ground::{Footing, Ground};
use islands::Scrap;
pub use level::Level;
pub(crate) use packed::PackedGround;
pub(crate) use pieces::PieceBake;
pub(crate) use plan::{CELL, Plan, Rectangle, vertical};
pub(crate) use polygons::mesh as polygons_of;
pub use report::BakeReport;
use report::{FloorCounts, Losses};
pub use settings::BakeSettings;
pub(crate) use solids::Scope;

use crate::NavMesh;

/// How far a bake has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BakeProgress {
    /// Tiles finished.
    pub done: usize,
    /// Tiles in all.
    pub total: usize,
}

impl NavMesh {
    /// Bakes the surface of a level on which an agent can stand.
    ///
    /// With feature `rayon`, tiles bake in parallel on the current pool. The result depends neither
    /// on the number of threads nor on the order of the triangles. For several sizes of agent, bake
    /// a mesh for each.
    ///
    /// # Errors
    /// If a setting, vertex or index is not valid, the level is too large, or nothing is walkable.
    pub fn bake(level: &Level, settings: &BakeSettings) -> Result<Self, BakeError> {
        Self::bake_with_progress(level, settings, |_| {}).map(|(mesh, _)| mesh)
    }

    /// Like [`Self::bake`], but calls `progress` after each tile, and reports what was left out.
    ///
    /// # Errors
    /// As for [`Self::bake`].
    pub fn bake_with_progress(
        level: &Level,
        settings: &BakeSettings,
        progress: impl FnMut(BakeProgress) + Send,
    ) -> Result<(Self, BakeReport), BakeError> {
        let plan = Plan::new(settings)?;
        let facets = Facets::new(level, Scope::Level, &plan)?;
        let mut drafts = draft_tiles(&facets, &plan, progress);
        drop_islands_across_tiles(&mut drafts, &plan);
        let counts = drafts
            .iter()
            .fold(FloorCounts::default(), |sum, draft| sum.plus(draft.counts));
        if counts.of(Footing::Open) == 0 {
            return Err(BakeError::Empty(counts.why_empty(&facets)));
        }
        let report = counts.report(level.triangles().len() - facets.all.len(), &plan);
        let footprint = if settings.bounds.is_some() {
            plan.tiles_over(plan.cells)
        } else {
            facets.footprint
        };
        let tiles = drafts.into_iter().filter_map(|draft| draft.tile);
        Ok((
            Self::from_chunk(Chunk::new(plan, footprint, tiles, Some(facets))),
            report,
        ))
    }
}

/// Maps in order, in parallel where that is compiled in.
pub(crate) fn map_tiles<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> U + Send + Sync,
) -> Vec<U> {
    #[cfg(feature = "rayon")]
    if items.len() > 1 {
        use rayon::prelude::*;
        // Tiles differ widely in cost, so each is a job of its own.
        return items.par_iter().with_max_len(1).map(work).collect();
    }
    items.iter().map(work).collect()
}

/// A tile that may yet lose islands which lie across its border.
struct Draft {
    tile: Option<BakedTile>,
    scraps: Vec<Scrap>,
    counts: FloorCounts,
}

impl Draft {
    fn new(ground: &Ground, scraps: Vec<Scrap>, losses: Losses, plan: &Plan) -> Self {
        let counts = FloorCounts::new(ground, losses);
        let is_worth_keeping = counts.of(Footing::Open) + counts.of(Footing::Dropped) > 0;
        Self {
            tile: is_worth_keeping.then(|| BakedTile::new(ground, plan)),
            scraps,
            counts,
        }
    }
}

fn draft_tiles(
    facets: &Facets,
    plan: &Plan,
    progress: impl FnMut(BakeProgress) + Send,
) -> Vec<Draft> {
    let tiles = facets.by_tile.keys().map(|&tile| IVec2::from(tile));
    let tiles: Vec<IVec2> = tiles
        .filter(|&tile| facets.footprint.contains(tile))
        .collect();
    let progress = Mutex::new((0, progress));
    map_tiles(&tiles, |&tile| {
        let (mut ground, losses) = voxels::ground(tile, facets.in_tile(tile), plan);
        let scraps = islands::drop_small(&mut ground, plan, |_| false);
        let draft = Draft::new(&ground, scraps, losses, plan);
        let (done, report) = &mut *progress.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        report(BakeProgress {
            done: *done,
            total: tiles.len(),
        });
        draft
    })
}

fn drop_islands_across_tiles(drafts: &mut [Draft], plan: &Plan) {
    let scraps: Vec<&Scrap> = drafts.iter().flat_map(|draft| &draft.scraps).collect();
    let mut verdicts = islands::too_small(&scraps, plan).into_iter();
    for draft in drafts {
        draft.scraps.retain(|_| verdicts.next() == Some(true));
        if let Some(tile) = draft.tile.as_ref().filter(|_| !draft.scraps.is_empty()) {
            let mut ground = tile.unpack(plan);
            islands::drop_small(&mut ground, plan, |scrap| draft.scraps.contains(scrap));
            *draft = Draft::new(&ground, Vec::new(), draft.counts.losses, plan);
        }
    }
}
