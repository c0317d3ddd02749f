//! From triangles to a mesh that can be searched.

use miette::Result;

use super::Row;
use crate::ffi::{self, Tiling};
use crate::harness::{Bench, Case, Comparison, Run, timed};
use crate::level::Level;

pub const ONE_THREAD: Row = Row {
    key: "bake",
    target: 1.5,
    threads: 1,
    measure,
};
pub const TWO_THREADS: Row = Row {
    key: "bake_threads",
    target: 2.0,
    threads: 2,
    measure,
};

/// Recast also covers the floor inside solids, and rounds outlines in its own way.
const AREA_TOLERANCE: f64 = 0.1;

fn measure(bench: &Bench) -> Result<Vec<Comparison>> {
    let compare = |input| {
        let level = Level::load(&bench.data(&format!("levels/{input}.obj")))?;
        bench.compare(
            &Case {
                input,
                work: "m² baked",
                tolerance: AREA_TOLERANCE,
            },
            &mut || ours(&level),
            vec![
                ("Recast, whole", &mut || recast(&level, Tiling::Whole)),
                ("Recast, 32-cell tiles", &mut || {
                    recast(&level, Tiling::Cells(32))
                }),
                ("Recast, 64-cell tiles", &mut || {
                    recast(&level, Tiling::Cells(64))
                }),
                ("Recast, 128-cell tiles", &mut || {
                    recast(&level, Tiling::Cells(128))
                }),
            ],
        )
    };
    ["nav_test", "undulating"]
        .into_iter()
        .map(compare)
        .collect()
}

fn recast(level: &Level, tiling: Tiling) -> Result<Run> {
    let (mesh, time) = timed(|| ffi::bake(level, tiling));
    Ok(Run {
        time,
        work: mesh?.area(),
    })
}

fn ours(level: &Level) -> Result<Run> {
    let (mesh, time) = timed(|| level.bake());
    Ok(Run {
        time,
        work: mesh?.square_metres().into(),
    })
}
