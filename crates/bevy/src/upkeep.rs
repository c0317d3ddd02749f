//! Starts the simulation, and carries it over to changed data files and level geometry.

use std::sync::Arc;

use bevy_asset::{AssetLoadFailedEvent, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;
use skirmish::navmesh::BakeSettings;
use skirmish::{Catalog, Definitions, Game, Ground, Migration, Settings, Sim};

use crate::data::{Data, Loaded};
use crate::level::{Layout, Mirror, Survey};
use crate::messages::{Problems, Refusal};
use crate::{Problem, Reloaded, Skirmish, Status};

/// A level that takes this many seconds to arrive is more likely to have been forgotten.
const PATIENCE: f32 = 10.0;

/// The data files, as they arrive.
#[derive(SystemParam)]
pub(crate) struct Arrivals<'w, 's, G: Game> {
    assets: Res<'w, Assets<Data<G>>>,
    failures: MessageReader<'w, 's, AssetLoadFailedEvent<Data<G>>>,
    latest: Local<'s, Option<Arc<Loaded<G>>>>,
}

impl<G: Game> Arrivals<'_, '_, G> {
    /// The definitions, if they are new and have no mistakes.
    fn take(&mut self, skirmish: &Skirmish<G>, found: &mut Vec<Problem>) -> Option<Definitions<G>> {
        let failures = self.failures.read();
        found.extend(failures.map(|failure| Problem::new(None, &failure.error)));
        let loaded = &self.assets.get(&skirmish.data)?.loaded;
        let earlier = self.latest.replace(loaded.clone());
        if earlier.is_some_and(|earlier| Arc::ptr_eq(&earlier, loaded)) {
            return None;
        }
        let refuse = |error| found.push(Problem::new(None, error));
        (**loaded).as_ref().map_err(refuse).ok().cloned()
    }
}

pub(crate) struct Progress<G: Game> {
    /// The latest without mistakes, until the simulation starts.
    definitions: Option<Definitions<G>>,
    /// The level with which it last failed to start.
    failed: Option<Layout>,
    mirror: Mirror,
}

impl<G: Game> Default for Progress<G> {
    fn default() -> Self {
        Self {
            definitions: None,
            failed: None,
            mirror: Mirror::default(),
        }
    }
}

pub(crate) fn refresh<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    mut arrivals: Arrivals<G>,
    mut progress: Local<Progress<G>>,
    mut survey: Survey,
    mut reloads: MessageWriter<Reloaded>,
    mut problems: Problems,
) {
    let mut found = Vec::new();
    let new = arrivals.take(&skirmish, &mut found);
    let mut refuse = |cause: Refusal| found.push(Problem::new(None, cause));
    if let Some((sim, roster)) = skirmish.sim_and_roster() {
        let mirror = &mut progress.mirror;
        if let Some(definitions) = new {
            match reload(sim, mirror, &definitions, &mut survey, &mut problems) {
                Ok(Migration { losses, .. }) => {
                    roster.refused.clear();
                    reloads.write(Reloaded { losses });
                }
                Err(cause) => refuse(cause),
            }
        }
        let layout = survey.layout(sim.definitions(), &mut problems);
        if let Err(error) = mirror.update(sim, &layout, &mut problems) {
            refuse(error.into());
        }
        if mirror.take_finished(sim) {
            reloads.write(Reloaded { losses: Vec::new() });
        }
    } else {
        if new.is_some() {
            (progress.definitions, progress.failed) = (new, None);
        }
        start(&mut skirmish, &mut progress, &mut survey, &mut problems).unwrap_or_else(refuse);
    }
    for problem in found {
        skirmish.status = Status::Failed;
        problems.report(problem);
    }
}

/// Starts the simulation, if the definitions and all of the level are there.
fn start<G: Game>(
    skirmish: &mut Skirmish<G>,
    progress: &mut Progress<G>,
    survey: &mut Survey,
    problems: &mut Problems,
) -> Result<(), Refusal> {
    let Some(definitions) = &progress.definitions else {
        return Ok(());
    };
    let layout = survey.layout(definitions, problems);
    let mut pieces = layout.pieces.values().flatten();
    if layout.is_loading || pieces.all(|piece| piece.triangles.is_empty()) {
        skirmish.status = match layout.has_faults {
            true => Status::Failed,
            false => Status::WaitingForLevel,
        };
    } else if progress.failed.as_ref() != Some(&layout) {
        let layout = progress.failed.insert(layout);
        let (sim, mirror) = bake(definitions, &skirmish.first_settings, layout, problems)?;
        if sim.pieces().next().is_none() {
            return Err("no piece of the level could be used".into());
        }
        skirmish.sim = Some(sim);
        *progress = Progress {
            mirror,
            ..Progress::default()
        };
    }
    Ok(())
}

/// On an error the simulation is left as it was.
fn reload<G: Game>(
    sim: &mut Sim<G>,
    mirror: &mut Mirror,
    definitions: &Definitions<G>,
    survey: &mut Survey,
    problems: &mut Problems,
) -> Result<Migration, Refusal> {
    let bakes = |catalog: &Catalog| -> Vec<BakeSettings> {
        catalog.meshes().map(|(_, settings)| *settings).collect()
    };
    if bakes(sim.definitions()) == bakes(definitions) {
        return Ok(sim.reload(definitions)?);
    }
    let layout = survey.layout(definitions, problems);
    let mut baked = bake(definitions, sim.settings(), &layout, problems)?;
    let migration = baked.0.restore_migrating(&sim.save()?)?;
    (*sim, *mirror) = baked;
    Ok(migration)
}

/// A simulation with no actors, on the whole level.
fn bake<G: Game>(
    definitions: &Definitions<G>,
    settings: &Settings,
    layout: &Layout,
    problems: &mut Problems,
) -> Result<(Sim<G>, Mirror), Refusal> {
    let mut sim = Sim::new(definitions, &Ground::empty(definitions)?, settings.clone())?;
    let mut mirror = Mirror::default();
    mirror.update(&mut sim, layout, problems)?;
    mirror.take_finished(&sim);
    Ok((sim, mirror))
}

pub(crate) fn warn_of_missing_level<G: Game>(
    skirmish: Res<Skirmish<G>>,
    time: Res<Time>,
    actors: Query<(), With<crate::Actor>>,
    mut waited: Local<f32>,
) {
    // With no actors, the game may well be in its menu.
    if *waited < PATIENCE && skirmish.status() == Status::WaitingForLevel && !actors.is_empty() {
        *waited += time.delta_secs();
        if *waited >= PATIENCE {
            log::warn!(
                "actors are waiting for a level: no entity has `LevelGeometry`, or one has no mesh yet"
            );
        }
    }
}
