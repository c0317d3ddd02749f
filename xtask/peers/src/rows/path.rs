//! From two points to a straightened path, on the same ready-made polygons.

use glam::Vec3;
use miette::{IntoDiagnostic, Result, ensure};
use serde::Deserialize;
use skirmish::navmesh::{Area, Filter, Prebuilt, Route};

use super::Row;
use crate::ffi::{DetourMesh, DetourQuery};
use crate::harness::{Bench, Case, Comparison, Run, timed};
use crate::level::load_mesh;

pub const ROW: Row = Row {
    key: "path",
    target: 2.0,
    threads: 1,
    measure,
};

/// Detour's paths are some 2% longer than the shortest.
const LENGTH_TOLERANCE: f64 = 0.04;

#[derive(Deserialize)]
struct Pair {
    sx: f32,
    sy: f32,
    sz: f32,
    ex: f32,
    ey: f32,
    ez: f32,
}

fn measure(bench: &Bench) -> Result<Vec<Comparison>> {
    ["iron-harvest", "aurora"]
        .into_iter()
        .map(|input| compare(bench, input))
        .collect()
}

fn compare(bench: &Bench, input: &str) -> Result<Comparison> {
    let level = load_mesh(&bench.data(&format!("paths/{input}.obj")))?;
    let mut file = csv::Reader::from_path(bench.data(&format!("paths/{input}.paths.csv")))
        .into_diagnostic()?;
    let pairs: Vec<Pair> = file
        .deserialize()
        .collect::<Result<_, _>>()
        .into_diagnostic()?;
    let polygons: Vec<_> = level.polygons().collect();

    let detour_mesh = DetourMesh::from_polygons(level.vertices(), &polygons)?;
    let mut detour = DetourQuery::new(&detour_mesh)?;

    let prebuilt = Prebuilt::new(level.vertices().iter().copied()).with_faces(&polygons, Area(0));
    let mut mesh = prebuilt.build().into_diagnostic()?;
    // Like Detour's mesh, the landmarks are made once for a level and are not timed.
    mesh.prepare();
    let filter = Filter::new();
    let ours = |start, end| match mesh.find_path(start, end, &filter) {
        Route::Complete(path) => Some(path.length()),
        _ => None,
    };

    bench.compare(
        &Case {
            input,
            work: "m of paths, all found",
            tolerance: LENGTH_TOLERANCE,
        },
        &mut || find_all(&pairs, ours),
        vec![("Detour", &mut || {
            find_all(&pairs, |start, end| detour.path_length(start, end))
        })],
    )
}

/// Times `path_length`, which gives `None` unless it finds a complete path.
fn find_all(pairs: &[Pair], mut path_length: impl FnMut(Vec3, Vec3) -> Option<f32>) -> Result<Run> {
    let ends = pairs.iter().map(|pair| {
        (
            Vec3::new(pair.sx, pair.sy, pair.sz),
            Vec3::new(pair.ex, pair.ey, pair.ez),
        )
    });
    let (lengths, time) = timed(|| {
        ends.filter_map(|(start, end)| path_length(start, end))
            .collect::<Vec<_>>()
    });
    ensure!(
        lengths.len() == pairs.len(),
        "found {} of {} paths",
        lengths.len(),
        pairs.len()
    );
    Ok(Run {
        time: time.each_of(pairs.len()),
        work: lengths.into_iter().map(f64::from).sum(),
    })
}
