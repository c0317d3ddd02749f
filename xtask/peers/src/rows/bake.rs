//! From triangles to a mesh that can be searched.

use miette::Result;

use super::Row;
use crate::ffi::{self, Partitioning, Tiling};
use crate::harness::{Bench, Case, Comparison, Run, Side, timed};
use crate::level::Level;

pub const ONE_THREAD: Row = Row {
    key: "bake",
    target: 1.9,
    threads: 1,
    measure: |bench| measure(bench, &Partitioning::ALL),
};
pub const WATERSHED: Row = Row {
    key: "bake_watershed",
    target: 2.5,
    threads: 1,
    measure: |bench| measure(bench, &[Partitioning::Watershed]),
};
pub const TWO_THREADS: Row = Row {
    key: "bake_threads",
    target: 2.5,
    threads: 2,
    measure: |bench| measure(bench, &Partitioning::ALL),
};

const TILINGS: [(Tiling, &str); 4] = [
    (Tiling::Whole, "whole"),
    (Tiling::Cells(32), "32-cell tiles"),
    (Tiling::Cells(64), "64-cell tiles"),
    (Tiling::Cells(128), "128-cell tiles"),
];

/// Recast also covers the floor inside solids, and rounds outlines in its own way.
const AREA_TOLERANCE: f64 = 0.1;

fn measure(bench: &Bench, partitionings: &[Partitioning]) -> Result<Vec<Comparison>> {
    let compare = |input| {
        let level = &Level::load(&bench.data(&format!("levels/{input}.obj")))?;
        let mut peers = Vec::new();
        for &partitioning in partitionings {
            for (tiling, tiles) in TILINGS {
                let name = format!("Recast, {partitioning:?}, {tiles}");
                peers.push((name, move || recast(level, tiling, partitioning)));
            }
        }
        bench.compare(
            &Case {
                input,
                work: "m² baked",
                tolerance: AREA_TOLERANCE,
            },
            &mut || ours(level),
            (peers
                .iter_mut()
                .map(|(name, side)| (name.as_str(), side as Side)))
            .collect(),
        )
    };
    ["nav_test", "undulating"]
        .into_iter()
        .map(compare)
        .collect()
}

fn recast(level: &Level, tiling: Tiling, partitioning: Partitioning) -> Result<Run> {
    let (mesh, time) = timed(|| ffi::bake(level, tiling, partitioning));
    Ok(Run::new(time, mesh?.area()))
}

fn ours(level: &Level) -> Result<Run> {
    let (mesh, time) = timed(|| level.bake());
    Ok(Run::new(time, mesh?.square_metres().into()))
}
