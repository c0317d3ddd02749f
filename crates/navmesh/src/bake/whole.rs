//! Bakes a whole level at once.

use std::sync::{Mutex, PoisonError};

use glam::IVec2;

use super::chunk::{BakedTile, Chunk};
use super::draft::Draft;
use super::error::BakeError;
use super::facets::Facets;
use super::heightfield::FloorState;
use super::islands::{self, SmallRegion};
use super::level::Level;
use super::plan::Plan;
use super::report::{BakeProgress, BakeReport, FloorCounts};
use super::settings::BakeSettings;
use super::solids::Scope;
use super::voxels::Voxelizer;
use crate::parallel::map_tiles_with;

pub(crate) fn bake_level(
    level: &Level,
    settings: &BakeSettings,
    progress: &mut (dyn FnMut(BakeProgress) + Send),
) -> Result<(Chunk, BakeReport), BakeError> {
    let plan = Plan::new(settings)?;
    let facets = Facets::new(level, Scope::Level, &plan)?;
    let mut drafts = draft_tiles(&facets, &plan, progress);
    drop_islands_across_tiles(&mut drafts, &plan);
    let counts = drafts
        .iter()
        .fold(FloorCounts::default(), |sum, draft| sum.plus(draft.counts));
    if counts.of(FloorState::Open) == 0 {
        return Err(BakeError::Empty(counts.why_empty(&facets)));
    }
    let report = counts.report(level.triangles().len() - facets.all.len(), &plan);
    let footprint = if settings.bounds.is_some() {
        plan.tiles_over(plan.cells)
    } else {
        facets.footprint
    };
    let tiles = drafts.into_iter().filter_map(|draft| draft.tile);
    Ok((Chunk::new(plan, footprint, tiles, Some(facets)), report))
}

fn draft_tiles(
    facets: &Facets,
    plan: &Plan,
    progress: &mut (dyn FnMut(BakeProgress) + Send),
) -> Vec<Draft> {
    let tiles = facets.by_tile.keys().map(|&tile| IVec2::from(tile));
    let tiles: Vec<IVec2> = tiles
        .filter(|&tile| facets.footprint.contains(tile))
        .collect();
    let progress = Mutex::new((0, progress));
    map_tiles_with(&tiles, |voxelizer: &mut Voxelizer, &tile| {
        let (field, lost) = voxelizer.build_heightfield(tile, &mut facets.in_tile(tile), plan);
        let small_regions = islands::drop_small(field, plan, &|_| false);
        let kept = BakedTile::kept(facets.in_tile(tile), plan);
        let draft = Draft::new(field, kept, small_regions, lost, plan);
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
    let small_regions: Vec<&SmallRegion> = drafts
        .iter()
        .flat_map(|draft| &draft.small_regions)
        .collect();
    let mut verdicts = islands::too_small(&small_regions, plan).into_iter();
    for draft in drafts {
        draft
            .small_regions
            .retain(|_| verdicts.next() == Some(true));
        if let Some(tile) = draft
            .tile
            .as_ref()
            .filter(|_| !draft.small_regions.is_empty())
        {
            let mut field = tile.unpack(plan);
            islands::drop_small(&mut field, plan, &|region| {
                draft.small_regions.contains(region)
            });
            *draft = Draft::new(
                &field,
                tile.facets.clone(),
                Vec::new(),
                draft.counts.lost,
                plan,
            );
        }
    }
}
