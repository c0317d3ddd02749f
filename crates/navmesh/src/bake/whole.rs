//! Bakes a whole level at once.

use std::sync::{Mutex, PoisonError};

use glam::IVec2;

use super::chunk::{BakedTile, Chunk};
use super::draft::Draft;
use super::error::BakeError;
use super::facets::Facets;
use super::heightfield::{FloorState, Heightfield};
use super::islands::{self, SmallRegion};
use super::level::Level;
use super::plan::Plan;
use super::report::{BakeProgress, BakeReport, FloorCounts};
use super::settings::BakeSettings;
use super::solids::Scope;
use super::voxels::Voxelizer;
use crate::parallel::{map_tiles, map_tiles_with};

pub(crate) fn bake_level(
    level: &Level,
    settings: &BakeSettings,
    progress: &mut (dyn FnMut(BakeProgress) + Send),
) -> Result<(Chunk, BakeReport), BakeError> {
    let plan = Plan::new(settings)?;
    let facets = Facets::new(level, Scope::Level, &plan)?;
    let drafts = settle_islands(draft_tiles(&facets, &plan, progress), &plan);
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

/// Each draft comes with whether it has dropped each of its small regions. That is a guess, and a
/// right one saves building the tile's polygons again.
fn draft_tiles(
    facets: &Facets,
    plan: &Plan,
    progress: &mut (dyn FnMut(BakeProgress) + Send),
) -> Vec<(Draft, Vec<bool>)> {
    let tiles = facets.by_tile.keys().map(|&tile| IVec2::from(tile));
    let tiles: Vec<IVec2> = tiles
        .filter(|&tile| facets.footprint.contains(tile))
        .collect();
    let progress = Mutex::new((0, progress));
    map_tiles_with(&tiles, |voxelizer: &mut Voxelizer, &tile| {
        let (field, lost) = voxelizer.build_heightfield(tile, &mut facets.in_tile(tile), plan);
        let small_regions = islands::drop_small(field, plan);
        let guesses = islands::seem_too_small(&small_regions, field, plan);
        set_states(field, &small_regions, &guesses);
        let kept = BakedTile::kept(facets.in_tile(tile), plan);
        let draft = Draft::new(field, kept, small_regions, lost, plan);
        let (done, report) = &mut *progress.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        report(BakeProgress {
            done: *done,
            total: tiles.len(),
        });
        (draft, guesses)
    })
}

fn set_states(field: &mut Heightfield, small_regions: &[SmallRegion], are_dropped: &[bool]) {
    for (region, &is_dropped) in small_regions.iter().zip(are_dropped) {
        let state = if is_dropped {
            FloorState::Dropped
        } else {
            FloorState::Open
        };
        region.set_state(field, state);
    }
}

/// Finds which islands across tiles are too small, and corrects the drafts that guessed wrong.
fn settle_islands(drafts: Vec<(Draft, Vec<bool>)>, plan: &Plan) -> Vec<Draft> {
    let (mut drafts, guesses): (Vec<Draft>, Vec<Vec<bool>>) = drafts.into_iter().unzip();
    let small_regions: Vec<&SmallRegion> = drafts
        .iter()
        .flat_map(|draft| &draft.small_regions)
        .collect();
    let verdicts = islands::too_small(&small_regions, plan);
    let (mut wrong, mut rest) = (Vec::new(), verdicts.as_slice());
    for (index, guesses) in guesses.iter().enumerate() {
        let own;
        (own, rest) = rest.split_at(guesses.len());
        if own != guesses {
            wrong.push((index, own));
        }
    }
    let corrected = map_tiles(&wrong, |&(index, verdicts)| {
        let draft = &drafts[index];
        let tile = draft
            .tile
            .as_ref()
            .expect("a small region is ground, so its tile is kept");
        let mut field = tile.unpack(plan);
        set_states(&mut field, &draft.small_regions, verdicts);
        Draft::new(
            &field,
            tile.facets.clone(),
            Vec::new(),
            draft.counts.lost,
            plan,
        )
    });
    for ((index, _), draft) in wrong.into_iter().zip(corrected) {
        drafts[index] = draft;
    }
    drafts
}
