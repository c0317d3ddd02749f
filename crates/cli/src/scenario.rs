//! Starts a scenario from the `SCENARIO` argument and its flags.

use std::path::{Path, PathBuf};

use miette::{Diagnostic, IntoDiagnostic, Report, Result, WrapErr, bail};
use skirmish::load::{Disk, Files, LoadError, Loader, Mistake};
use skirmish::navmesh::NavMesh;
use skirmish::scenario::{BUILTIN, Run, Scenario};
use skirmish::{Fault, Ground, Scenery, Surface, TerrainError};

use crate::level::{self, BakeFlags, LevelFile};
use crate::terminal;

/// The entry file in a scenario's folder.
pub const ENTRY_FILE: &str = "scenario.ron";

/// What every command that starts a scenario takes, besides its name.
#[derive(clap::Args)]
#[group(skip)]
pub struct ScenarioFlags {
    /// Plays on this OBJ, glTF, GLB or .nav level in place of the scenario's own
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// How many enemies there are [default: as the scenario says]
    #[arg(long, value_name = "N")]
    enemies: Option<usize>,
    /// The random seed [default: as the scenario says, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    baking: BakeFlags,
}

impl ScenarioFlags {
    /// Loads a built-in scenario, a file or a folder, bakes its level and places everyone.
    ///
    /// Also returns the misplaced actors and waypoints, which it has warned of.
    pub fn start(&self, name: &Path) -> Result<(Run, Vec<Mistake>)> {
        let mut scenario = load(name, &Disk)?;
        let ready_made = self.apply(&mut scenario)?;
        let ground = self.bake(name, &scenario, ready_made)?;
        let misplaced = scenario.misplaced(&ground);
        misplaced.iter().for_each(terminal::warn);
        Ok((self.place(name, &scenario, &ground)?, misplaced))
    }

    /// The file that `--level` names.
    pub fn level(&self) -> Option<&Path> {
        self.level.as_deref()
    }

    /// Changes a scenario as the flags say. Returns the navmesh of a `--level` that is one.
    pub fn apply(&self, scenario: &mut Scenario) -> Result<Option<NavMesh>> {
        if let Some(count) = self.enemies {
            scenario.set_enemies(count).into_diagnostic()?;
        }
        if let Some(seed) = self.seed {
            scenario.settings_mut().seed = seed;
        }
        self.swap_level(scenario)
    }

    pub fn bake(
        &self,
        name: &Path,
        scenario: &Scenario,
        ready_made: Option<NavMesh>,
    ) -> Result<Ground> {
        let source = self.level().unwrap_or(name);
        warn_of_skipped(scenario);
        let scenery = scenario.scenery().into_owned();
        let triangles = scenery.to_level();
        let ground = Ground::bake_each(scenario.definitions(), scenery, |settings| {
            self.baking.apply(settings);
            (ready_made.clone()).map_or_else(|| level::try_bake(source, &triangles, settings), Ok)
        });
        ground.map_err(|error| match error {
            TerrainError::Bake { error, .. } => level::bake_error(source, &error),
            other => Report::from_err(other),
        })
    }

    pub fn place(&self, name: &Path, scenario: &Scenario, ground: &Ground) -> Result<Run> {
        let source = self.level().unwrap_or(name);
        (scenario.start_on(ground).into_diagnostic())
            .wrap_err_with(|| format!("{}: cannot place everyone", source.display()))
    }

    /// Applies `--level`. Returns its navmesh if the file is one.
    fn swap_level(&self, scenario: &mut Scenario) -> Result<Option<NavMesh>> {
        let Some(path) = &self.level else {
            if self.baking.describes_a_file() {
                terminal::warn("--up, --scale and --prebuilt apply only to a --level");
            }
            return Ok(None);
        };
        let (scenery, navmesh) = match LevelFile::open(path, &self.baking)? {
            LevelFile::Triangles(mesh) => (Scenery::from_mesh(&mesh, |_| Surface::default()), None),
            LevelFile::NavMesh(mesh) => (floors_of(&mesh), Some(*mesh)),
        };
        scenario.set_level(scenery);
        Ok(navmesh)
    }
}

pub fn warn_of_skipped(scenario: &Scenario) {
    for (path, skipped) in scenario.skipped() {
        terminal::warn(format_args!("{}: {skipped}", path.display()));
    }
}

/// Collision geometry for a level that is only a navmesh: its floors, and no walls.
fn floors_of(mesh: &NavMesh) -> Scenery {
    let fans = mesh.polygons().flat_map(|polygon| {
        let corners: Vec<_> = polygon.corners().collect();
        (2..corners.len()).map(move |last| [corners[0], corners[last - 1], corners[last]])
    });
    fans.map(|face| (face, Surface::default())).collect()
}

/// Loads a built-in scenario, or a file or a folder from `files`.
pub fn load(name: &Path, files: &dyn Files) -> Result<Scenario> {
    let text = name.to_string_lossy();
    if BUILTIN.contains(&&*text) {
        return Scenario::builtin(&text).map_err(report);
    }
    if name.extension().is_none() && !name.exists() {
        let unknown = Fault::unknown("scenario", &text, BUILTIN);
        bail!(
            help = format!("give a file, or one of: {}", BUILTIN.join(", ")),
            "{unknown}"
        );
    }
    Scenario::load(&Loader::new(), files, entry_of(name)).map_err(report)
}

/// The file itself, or the entry file of a folder.
pub fn entry_of(path: &Path) -> PathBuf {
    if path.is_dir() {
        path.join(ENTRY_FILE)
    } else {
        path.to_owned()
    }
}

#[derive(Debug, thiserror::Error, Diagnostic)]
#[error("{} mistakes", self.mistakes.len())]
struct Mistakes {
    #[related]
    mistakes: Vec<Mistake>,
}

/// Shows each mistake with the lines around it.
pub fn report_all(mut mistakes: Vec<Mistake>) -> Report {
    match mistakes.len() {
        1 => mistakes.remove(0).into(),
        _ => Mistakes { mistakes }.into(),
    }
}

/// The mistakes in data files that a report holds.
pub fn mistakes_in(report: &Report) -> &[Mistake] {
    match (report.downcast_ref(), report.downcast_ref()) {
        (Some(mistake), _) => std::slice::from_ref(mistake),
        (_, Some(Mistakes { mistakes })) => mistakes,
        _ => &[],
    }
}

fn report(error: LoadError) -> Report {
    report_all(error.mistakes().to_vec())
}
