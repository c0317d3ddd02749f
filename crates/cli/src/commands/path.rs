//! `skirmish path`: the length of the path between each pair of points.

use std::fmt;
use std::path::PathBuf;

use miette::Result;
use rayon::prelude::*;
use skirmish::navmesh::{Filter, NavMesh, Reach, Route};

use crate::level::LevelArgs;
use crate::{table, terminal};

/// A point further than this from the mesh is off it.
const REACH: Reach = Reach::new(0.5, 1.5);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// A table with a start and an end in each row, in columns sx, sy, sz, ex, ey and ez
    #[arg(value_name = "PAIRS.csv", help_heading = None)]
    pairs: PathBuf,
}

/// A row of the output.
#[derive(Debug, PartialEq)]
enum Answer {
    Complete(f32),
    Partial(f32),
    OffMesh,
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Complete(length) => write!(formatter, "complete,{length:.4}"),
            Self::Partial(length) => write!(formatter, "partial,{length:.4}"),
            Self::OffMesh => write!(formatter, "off-mesh,"),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    // First, so that a mistake in the table does not wait for a long bake.
    let pairs = table::read(&args.pairs, ["sx", "sy", "sz", "ex", "ey", "ez"])?;
    let mesh = args.level.load()?;
    let answers: Vec<Answer> = pairs
        .par_iter()
        .map(|pair| answer(&mesh, pair.values))
        .collect();
    if !answers.is_empty()
        && answers.iter().all(|answer| *answer == Answer::OffMesh)
        && let Some((min, max)) = mesh.bounds()
    {
        terminal::warn(format_args!(
            "every pair is off the mesh, which spans {min:.1} to {max:.1}; points are in metres with Y up"
        ));
    }
    terminal::print(|out| {
        writeln!(out, "status,length")?;
        answers
            .iter()
            .try_for_each(|answer| writeln!(out, "{answer}"))
    })
}

fn answer(mesh: &NavMesh, [sx, sy, sz, ex, ey, ez]: [f32; 6]) -> Answer {
    let filter = Filter::new();
    let [start, end] =
        [[sx, sy, sz], [ex, ey, ez]].map(|point| mesh.nearest(point.into(), REACH, &filter));
    let (Some(start), Some(_)) = (start, end) else {
        return Answer::OffMesh;
    };
    match mesh.path_towards(start, [ex, ey, ez].into(), REACH, &filter) {
        Route::Complete(path) => Answer::Complete(path.length()),
        Route::Partial { path, .. } => Answer::Partial(path.length()),
        Route::Absent(_) => Answer::OffMesh,
    }
}

#[cfg(test)]
mod tests {
    use skirmish::navmesh::{Area, Prebuilt};

    use super::*;

    #[test]
    fn a_pair_is_complete_partial_or_off_the_mesh() {
        let corners = [0.0, 4.0, 6.0, 8.0].map(|x| [[x, 0.0, 0.0].into(), [x, 0.0, 4.0].into()]);
        let two_floors =
            Prebuilt::new(corners.concat()).with_faces([[0, 1, 3, 2], [4, 5, 7, 6]], Area(0));
        let mesh = two_floors.build().unwrap();
        let row = |pair| answer(&mesh, pair).to_string();
        assert_eq!(row([0.0, 0.0, 0.0, 3.0, 0.0, 4.0]), "complete,5.0000");
        assert_eq!(row([-0.49, 1.49, 1.0, 3.0, -1.49, 1.0]), "complete,3.0000");
        assert_eq!(row([1.0, 0.0, 1.0, 7.0, 0.0, 1.0]), "partial,3.0000");
        assert_eq!(row([-0.51, 0.0, 1.0, 3.0, 0.0, 1.0]), "off-mesh,");
        assert_eq!(row([1.0, 0.0, 1.0, 3.0, 1.51, 1.0]), "off-mesh,");
    }
}
