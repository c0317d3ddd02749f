//! From two points to a straightened path, on the same ready-made polygons.

use glam::Vec3;
use miette::{IntoDiagnostic, Result, ensure};
use serde::Deserialize;
use skirmish::navmesh::{Area, Filter, Link, NavMesh, Prebuilt, Route};

use super::Row;
use crate::ffi::{DetourMesh, DetourQuery};
use crate::harness::{Bench, Case, Comparison, OURS, Run, Sample, Side, timed};
use crate::level::load_mesh;
use crate::report;

pub const ROW: Row = Row {
    key: "path",
    target: 6.0,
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
    let build = || prebuilt.build().into_diagnostic();
    let mut prepared = build()?;
    prepared.prepare();
    let unprepared = without_landmarks(build()?)?;
    let ours = |mesh: &NavMesh| {
        let filter = Filter::new();
        find_all(&pairs, |start, end| {
            match mesh.find_path(start, end, &filter) {
                Route::Complete(path) => Some(path.length()),
                _ => None,
            }
        })
    };
    let sides: [(&str, Side); 4] = [
        (OURS, &mut || ours(&prepared)),
        ("Detour", &mut || {
            find_all(&pairs, |start, end| detour.path_length(start, end))
        }),
        ("Skirmish without landmarks", &mut || ours(&unprepared)),
        ("Skirmish's landmarks", &mut || {
            let mut mesh = build()?;
            Ok(Run::new(timed(|| mesh.prepare()).1, 1.0))
        }),
    ];
    let mut samples = bench.sample(input, sides)?;
    let notes = landmark_notes(&samples);
    samples.truncate(2);
    let case = Case {
        input,
        work: "m of paths, all found",
        tolerance: LENGTH_TOLERANCE,
    };
    let mut comparison = Comparison::new(&case, samples.remove(0), samples)?;
    comparison.notes.extend(notes);
    Ok(comparison)
}

/// The mesh as it is just after a change, until its landmarks are measured again.
fn without_landmarks(mut mesh: NavMesh) -> Result<NavMesh> {
    let link = mesh
        .add_link(Link::two_way(Vec3::ZERO, Vec3::X))
        .into_diagnostic()?;
    mesh.remove_link(link);
    ensure!(!mesh.landmarks_ready(), "the landmarks outlived a change");
    Ok(mesh)
}

/// Detour prepares nothing, so the ratio is fair only beside what the landmarks cost.
fn landmark_notes(samples: &[Sample]) -> [String; 2] {
    let [ours, detour, without, preparation] = [0, 1, 2, 3].map(|side| &samples[side]);
    let paths_to_repay =
        |other: &Sample| (preparation.median() / (other.median() - ours.median()).max(0.0)).ceil();
    [
        format!(
            "without landmarks a path takes {}, a ratio of {:.2}",
            report::time(without),
            detour.median() / without.median()
        ),
        format!(
            "landmarks take {}, repaid after {} paths against Detour and {} against doing without",
            report::time(preparation),
            paths_to_repay(detour),
            paths_to_repay(without)
        ),
    ]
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
    let metres = lengths.into_iter().map(f64::from).sum();
    Ok(Run::new(time.each_of(pairs.len()), metres))
}
