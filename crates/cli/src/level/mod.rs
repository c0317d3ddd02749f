//! Turns the `LEVEL` argument into a navmesh, by baking, loading a `.nav` or taking prebuilt faces.

mod bake_flags;
mod progress;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Report, Result, bail, miette};
use skirmish::import::{ImportSettings, Mesh};
use skirmish::navmesh::{Area, BakeError, BakeSettings, Level, NavMesh, Prebuilt};

use crate::{input_file, terminal};
pub use bake_flags::BakeFlags;
use progress::Progress;

const MAX_NAV_BYTES: u64 = 2 << 30;

#[derive(clap::Args)]
#[group(skip)]
pub struct LevelArgs {
    /// An OBJ, glTF or GLB file, or a .nav file that was baked before
    #[arg(value_name = "LEVEL")]
    pub level: PathBuf,
    #[command(flatten)]
    pub flags: BakeFlags,
}

impl LevelArgs {
    /// Whether the file already is a navmesh, which agents of every size share.
    pub fn is_ready_made(&self) -> bool {
        let extension = self.level.extension().unwrap_or_default();
        self.flags.prebuilt || extension.eq_ignore_ascii_case("nav")
    }

    pub fn load(&self) -> Result<NavMesh> {
        let usual = BakeSettings::default();
        self.load_for(usual.agent_radius, usual.agent_height)
    }

    /// The navmesh for an agent of this size, unless the flags give another.
    pub fn load_for(&self, radius: f32, height: f32) -> Result<NavMesh> {
        Ok(self.load_with_triangles(radius, height)?.0)
    }

    /// As [`Self::load_for`], with the geometry that it was baked from, if it was baked now.
    pub fn load_with_triangles(&self, radius: f32, height: f32) -> Result<(NavMesh, Option<Mesh>)> {
        let Self { level, flags } = self;
        match LevelFile::open(level, flags)? {
            LevelFile::NavMesh(mesh) => Ok((*mesh, None)),
            LevelFile::Triangles(mesh) => {
                let triangles = Level::new(mesh.vertices(), mesh.triangles());
                let baked = bake(level, &triangles, &flags.for_agent(radius, height))?;
                Ok((baked, Some(mesh)))
            }
        }
    }
}

/// What a level's file holds.
pub enum LevelFile {
    /// Geometry, which has yet to be baked.
    Triangles(Mesh),
    NavMesh(Box<NavMesh>),
}

impl LevelFile {
    pub fn open(path: &Path, flags: &BakeFlags) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let navmesh = match extension.to_str() {
            Some("nav") => load_baked(path, flags)?,
            Some("obj" | "gltf" | "glb") => {
                let mesh =
                    Mesh::load(path, &flags.import(ImportSettings::default())).into_diagnostic()?;
                for skipped in mesh.skipped() {
                    terminal::warn(format_args!("{}: {skipped}", path.display()));
                }
                if !flags.prebuilt {
                    return Ok(Self::Triangles(mesh));
                }
                ready_made(path, &mesh, flags)?
            }
            _ => bail!(
                "{}: unknown format: a level's name ends in .obj, .gltf, .glb or .nav",
                path.display()
            ),
        };
        Ok(Self::NavMesh(Box::new(navmesh)))
    }
}

fn load_baked(path: &Path, flags: &BakeFlags) -> Result<NavMesh> {
    let bytes = input_file::read(path, MAX_NAV_BYTES)?;
    let mesh =
        NavMesh::from_bytes(&bytes).map_err(|error| miette!("{}: {error}", path.display()))?;
    if *flags != BakeFlags::default() {
        terminal::warn(format_args!(
            "{} is already baked, so the flags for baking change nothing",
            path.display()
        ));
    }
    Ok(mesh)
}

fn ready_made(path: &Path, mesh: &Mesh, flags: &BakeFlags) -> Result<NavMesh> {
    if flags.sets_a_bake_setting() {
        terminal::warn(
            "nothing is baked with --prebuilt, so of the flags for baking only --up and --scale apply",
        );
    }
    let faces =
        Prebuilt::new(mesh.vertices().iter().copied()).with_faces(mesh.polygons(), Area::default());
    faces
        .build()
        .map_err(|error| miette!("{}: {error}", path.display()))
}

/// Bakes with progress and warnings on standard error. An error names `path` and the flag to try.
pub fn bake(path: &Path, level: &Level, settings: &BakeSettings) -> Result<NavMesh> {
    try_bake(path, level, settings).map_err(|error| bake_error(path, &error))
}

pub fn bake_error(path: &Path, error: &BakeError) -> Report {
    miette!("{}: {}", path.display(), bake_flags::in_flags(error))
}

/// As [`bake`], but returns the error itself, for a caller that can recover from some.
pub fn try_bake(path: &Path, level: &Level, settings: &BakeSettings) -> Result<NavMesh, BakeError> {
    let mut progress = Progress::new();
    let baked = NavMesh::bake_with_progress(level, settings, move |tiles| progress.show(tiles));
    let (mesh, report) = baked?;
    if report.degenerate_triangles > 0 {
        let count = report.degenerate_triangles;
        terminal::warn(format_args!(
            "{}: triangles with no area were skipped: {count}",
            path.display()
        ));
    }
    if let Some(at) = report.facing_down_at {
        terminal::warn(format_args!(
            "{}: {:.1} m² of ground faces down and was left out, as at {at:.1}; flip its normals",
            path.display(),
            report.facing_down_square_metres
        ));
    }
    // Any prop covers some floor. Only a loss this large suggests a room mistaken for a solid.
    if report.solid_square_metres > mesh.square_metres() / 2.0 {
        terminal::warn(format_args!(
            "{}: {:.1} m² of ground is inside closed solids and was left out; a room's faces must point inward",
            path.display(),
            report.solid_square_metres
        ));
    }
    Ok(mesh)
}
