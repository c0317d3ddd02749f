//! Starts the simulation, and hot-reloads data files and level geometry.

use std::sync::Arc;

use bevy_asset::{AssetLoadFailedEvent, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;
use skirmish::navmesh::BakeSettings;
use skirmish::{Catalog, Definitions, Game, Ground, Migration, Settings, Sim};

use crate::data::{Data, Loaded, Presence};
use crate::level::{Layout, LevelScanner, LevelSync};
use crate::messages::{Cause, Problems};
use crate::{Problem, Reloaded, Skirmish, Status};

/// After this many seconds without a level, warn that the game may have forgotten to add one.
const LEVEL_TIMEOUT: f32 = 10.0;

/// Watches the data asset for new versions.
#[derive(SystemParam)]
pub(crate) struct DataWatcher<'w, 's, G: Game> {
    assets: Res<'w, Assets<Data<G>>>,
    failures: MessageReader<'w, 's, AssetLoadFailedEvent<Data<G>>>,
    latest: Local<'s, Option<Arc<Loaded<G>>>>,
}

impl<G: Game> DataWatcher<'_, '_, G> {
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

pub(crate) struct LoadingState<G: Game> {
    /// The latest valid definitions, kept until the simulation starts.
    definitions: Option<Definitions<G>>,
    /// The level with which it last failed to start.
    failed: Option<Layout>,
    level_sync: LevelSync,
}

impl<G: Game> Default for LoadingState<G> {
    fn default() -> Self {
        Self {
            definitions: None,
            failed: None,
            level_sync: LevelSync::default(),
        }
    }
}

pub(crate) fn refresh<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    mut watcher: DataWatcher<G>,
    mut state: Local<LoadingState<G>>,
    mut scanner: LevelScanner,
    mut reloads: MessageWriter<Reloaded>,
    mut problems: Problems,
) {
    let mut found = Vec::new();
    let new = watcher.take(&skirmish, &mut found);
    let mut refuse = |cause: Cause| found.push(Problem::new(None, cause));
    if let Some((sim, bindings)) = skirmish.sim_and_bindings() {
        let level_sync = &mut state.level_sync;
        if let Some(definitions) = new {
            match reload(sim, level_sync, &definitions, &mut scanner, &mut problems) {
                Ok(Migration { losses, .. }) => {
                    bindings.refused.clear();
                    reloads.write(Reloaded { losses });
                }
                Err(cause) => refuse(cause),
            }
        }
        let layout = scanner.layout(sim.definitions(), &mut problems);
        if let Err(error) = level_sync.update(sim, &layout, &mut problems) {
            refuse(error.into());
        }
        if level_sync.take_finished(sim) {
            reloads.write(Reloaded { losses: Vec::new() });
        }
    } else {
        if new.is_some() {
            (state.definitions, state.failed) = (new, None);
        }
        start(&mut skirmish, &mut state, &mut scanner, &mut problems).unwrap_or_else(refuse);
    }
    for problem in found {
        skirmish.status = Status::Failed;
        problems.report(problem);
    }
}

/// Starts the simulation, if the definitions and all of the level are there.
fn start<G: Game>(
    skirmish: &mut Skirmish<G>,
    state: &mut LoadingState<G>,
    scanner: &mut LevelScanner,
    problems: &mut Problems,
) -> Result<(), Cause> {
    let Some(definitions) = &state.definitions else {
        return Ok(());
    };
    let layout = scanner.layout(definitions, problems);
    let mut pieces = layout.pieces.values().flatten();
    if layout.is_loading || pieces.all(|piece| piece.triangles.is_empty()) {
        skirmish.status = match layout.has_faults {
            true => Status::Failed,
            false => Status::WaitingForLevel,
        };
    } else if state.failed.as_ref() != Some(&layout) {
        let layout = state.failed.insert(layout);
        let (sim, level_sync) = bake(definitions, &skirmish.first_settings, layout, problems)?;
        if sim.pieces().next().is_none() {
            return Err("no piece of the level could be used".into());
        }
        skirmish.sim = Some(sim);
        *state = LoadingState {
            level_sync,
            ..LoadingState::default()
        };
    }
    Ok(())
}

/// On an error the simulation is left as it was.
fn reload<G: Game>(
    sim: &mut Sim<G>,
    level_sync: &mut LevelSync,
    definitions: &Definitions<G>,
    scanner: &mut LevelScanner,
    problems: &mut Problems,
) -> Result<Migration, Cause> {
    let bakes = |catalog: &Catalog| -> Vec<BakeSettings> {
        catalog.meshes().map(|(_, settings)| *settings).collect()
    };
    if bakes(sim.definitions()) == bakes(definitions) {
        return Ok(sim.reload(definitions)?);
    }
    let layout = scanner.layout(definitions, problems);
    let mut baked = bake(definitions, sim.settings(), &layout, problems)?;
    let migration = baked.0.restore_migrating(&sim.save()?)?;
    (*sim, *level_sync) = baked;
    Ok(migration)
}

/// A simulation with no actors, on the whole level.
fn bake<G: Game>(
    definitions: &Definitions<G>,
    settings: &Settings,
    layout: &Layout,
    problems: &mut Problems,
) -> Result<(Sim<G>, LevelSync), Cause> {
    let mut sim = Sim::new(definitions, &Ground::empty(definitions)?, settings.clone())?;
    let mut level_sync = LevelSync::default();
    level_sync.update(&mut sim, layout, problems)?;
    level_sync.take_finished(&sim);
    Ok((sim, level_sync))
}

pub(crate) fn warn_of_missing_level<G: Game>(
    skirmish: Res<Skirmish<G>>,
    time: Res<Time>,
    actors: Query<(), With<crate::Actor>>,
    mut waited: Local<f32>,
) {
    // With no actors, the game may well be in its menu.
    if *waited < LEVEL_TIMEOUT && skirmish.status() == Status::WaitingForLevel && !actors.is_empty()
    {
        *waited += time.delta_secs();
        if *waited >= LEVEL_TIMEOUT {
            log::warn!(
                "actors are waiting for a level: no entity has `LevelGeometry`, or one has no mesh yet"
            );
        }
    }
}

/// Reloads the data files when one that was missing appears.
pub(crate) fn watch_missing<G: Game>(
    skirmish: Res<Skirmish<G>>,
    assets: Res<Assets<Data<G>>>,
    server: Res<AssetServer>,
    mut latest: Local<Option<Arc<Loaded<G>>>>,
    mut awaited: Local<Vec<Handle<Presence>>>,
) {
    let (Some(data), Some(path)) = (assets.get(&skirmish.data), skirmish.data.path()) else {
        return;
    };
    let earlier = latest.replace(data.loaded.clone());
    if earlier.is_none_or(|earlier| !Arc::ptr_eq(&earlier, &data.loaded))
        && server.watching_for_changes()
    {
        let missing = data.missing.iter().cloned();
        *awaited = missing.map(|path| server.load(path)).collect();
    }
    if awaited.iter().any(|file| server.is_loaded(file)) {
        awaited.clear();
        server.reload(path.clone());
    }
}
