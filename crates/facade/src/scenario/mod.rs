//! Scenarios: definitions together with a level and a cast, ready to run.
//!
//! ```
//! use skirmish::scenario::Scenario;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut run = Scenario::builtin("guardian")?.start()?;
//! while run.sim.world().totals().hits == 0 {
//!     run.step(1.0 / 30.0, &())?;
//! }
//! # Ok(())
//! # }
//! ```

mod builtin;
mod doors;
mod field;
mod markers;
mod objects;
mod placing;
mod plan;
mod platforms;
mod repeat;
mod run;
mod sensory;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub use builtin::{BUILTIN, builtin_files};
pub use run::Run;

use self::plan::Plan;
use crate::base::{Fault, Settings};
use crate::brain::{Definitions, Game};
use crate::import::Skipped;
use crate::load::{Files, LoadError, Loader, Mistake, Reading, Span};
use crate::sim::{Sim, SimError};
use crate::terrain::{Ground, Scenery};

/// The most enemies that a scenario may have.
pub const ENEMY_LIMIT: usize = 100_000;

/// A level with heroes and enemies on it, and their definitions.
pub struct Scenario<G: Game = ()> {
    definitions: Definitions<G>,
    plan: Plan,
    paths: Vec<PathBuf>,
    /// The `scenario` field.
    span: Span,
}

/// What a data file holds, for a tool that takes either kind.
pub enum Contents<G: Game = ()> {
    /// It has a `scenario` field.
    Scenario(Box<Scenario<G>>),
    /// It has definitions alone.
    Definitions(Definitions<G>),
}

impl<G: Game> Contents<G> {
    /// Reads a data file, and the files that it names.
    ///
    /// # Errors
    /// Every mistake that could be found.
    pub fn load(
        loader: &Loader<G>,
        files: &dyn Files,
        path: impl AsRef<Path>,
    ) -> Result<Self, LoadError> {
        let mut reading = Reading::start(files, path.as_ref())?;
        let contents = loader.read(&mut reading).and_then(|definitions| {
            let Some(span) = reading.scenario.clone() else {
                return Some(Self::Definitions(definitions));
            };
            let plan = Plan::read(&mut reading, &span, &definitions)?;
            Some(Self::Scenario(Box::new(Scenario {
                definitions,
                plan,
                paths: reading.paths.clone(),
                span,
            })))
        });
        reading.finish(contents)
    }
}

impl Scenario {
    /// One of the [`BUILTIN`] scenarios.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn builtin(name: &str) -> Result<Self, LoadError> {
        Self::load(&Loader::new(), &builtin_files(), format!("{name}.ron"))
    }
}

impl<G: Game> Scenario<G> {
    /// Reads a data file that has a `scenario` field, and the files that it names.
    ///
    /// # Errors
    /// Every mistake that could be found.
    pub fn load(
        loader: &Loader<G>,
        files: &dyn Files,
        path: impl AsRef<Path>,
    ) -> Result<Self, LoadError> {
        let missing = || {
            Mistake::about_file(
                &path.as_ref().to_string_lossy(),
                "it has definitions, but no `scenario` field",
            )
        };
        Ok(Self::check(loader, files, &path)?.ok_or_else(missing)?)
    }

    /// As [`load`](Self::load), but a file of definitions alone gives `None` once they are checked.
    ///
    /// # Errors
    /// Every mistake that could be found.
    pub fn check(
        loader: &Loader<G>,
        files: &dyn Files,
        path: impl AsRef<Path>,
    ) -> Result<Option<Self>, LoadError> {
        Ok(match Contents::load(loader, files, path)? {
            Contents::Scenario(scenario) => Some(*scenario),
            Contents::Definitions(_) => None,
        })
    }

    /// Its definitions.
    pub fn definitions(&self) -> &Definitions<G> {
        &self.definitions
    }

    /// The files that it was read from, its own first.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// What its level's file held that could not be used, with the file's path. Show these as
    /// warnings.
    pub fn skipped(&self) -> &[(PathBuf, Skipped)] {
        &self.plan.skipped
    }

    /// The seed, the budgets and the level of detail that it starts with.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.plan.settings
    }

    /// Sets how many enemies there are. Past those that the file places, its list starts again,
    /// and each stands as near its model as fits, or with `repeat_level` on another copy of the
    /// level.
    ///
    /// # Errors
    /// If that is more than [`ENEMY_LIMIT`], or the scenario lists no enemy to copy.
    pub fn set_enemies(&mut self, count: usize) -> Result<(), Fault> {
        self.plan.set_enemies(count)
    }

    /// Swaps the level. The fixtures, objects and patrol routes of the old one are
    /// dropped; everyone starts on the largest island, near the first actor and in sight of it.
    pub fn set_level(&mut self, scenery: Scenery) {
        self.plan.swap_level(scenery);
    }

    /// Whether the two have the same level and the same text in their `scenario` fields. An edit
    /// that keeps this so can reach a running fight by [`Sim::reload`].
    pub fn starts_like(&self, other: &Self) -> bool {
        let (plan, others) = (&self.plan, &other.plan);
        // The empty nodes of a level place these, and are not among its triangles.
        self.span.text() == other.span.text()
            && (&plan.heroes, &plan.enemies) == (&others.heroes, &others.enemies)
            && plan.objects == others.objects
            && self.scenery() == other.scenery()
    }

    /// The level's triangles.
    pub fn scenery(&self) -> Cow<'_, Scenery> {
        self.plan.scenery()
    }

    /// A mistake for each actor or waypoint that the file places far from this ground, and each
    /// door or stop of a platform that touches none. They do not stop the scenario from starting.
    pub fn misplaced(&self, ground: &Ground) -> Vec<Mistake> {
        let definitions = self.definitions.on(ground.meshes());
        let mut mistakes = definitions
            .map(|it| self.plan.misplaced(&it, ground.meshes()))
            .unwrap_or_default();
        mistakes.extend(self.misplaced_platforms(ground).unwrap_or_default());
        mistakes
    }

    fn misplaced_platforms(&self, ground: &Ground) -> Option<Vec<Mistake>> {
        self.plan.platforms.first()?;
        let mut sim = Sim::new(&self.definitions, ground, Settings::default()).ok()?;
        let mut mistakes = Vec::new();
        for (platform, span) in &self.plan.platforms {
            match sim.add_platform(platform.clone()) {
                Ok(id) => {
                    sim.finish_changes();
                    mistakes.extend(platforms::loose_stops(
                        sim.world().platform(id)?,
                        ground.meshes().len(),
                        span,
                    ));
                }
                Err(error) => mistakes.push(span.mistake(error)),
            }
        }
        Some(mistakes)
    }

    /// Bakes the level and puts everyone on it.
    ///
    /// # Errors
    /// If the level cannot be baked, or has no room for everyone.
    pub fn start(&self) -> Result<Run<G>, SimError> {
        self.start_on(&Ground::bake(
            &self.definitions,
            self.scenery().into_owned(),
        )?)
    }

    /// Puts everyone on ground that was baked from the [scenery](Self::scenery).
    ///
    /// # Errors
    /// If it has no room for everyone, or refuses a fixture.
    pub fn start_on(&self, ground: &Ground) -> Result<Run<G>, SimError> {
        Run::start(&self.definitions, &self.plan, ground)
    }
}
