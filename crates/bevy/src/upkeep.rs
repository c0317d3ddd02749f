//! Starts the simulation, and carries it over to changed data files and level geometry.

use std::sync::Arc;

use bevy_asset::{AssetLoadFailedEvent, Assets};
use bevy_ecs::prelude::*;
use skirmish::navmesh::BakeSettings;
use skirmish::{Catalog, Definitions, Game, Ground, Migration, Scenery, Sim};

use crate::data::{Data, Loaded};
use crate::level::Level;
use crate::messages::{Problems, Refusal};
use crate::{Problem, Reloaded, Skirmish, Status};

/// What has arrived, and whether the simulation has it yet.
pub(crate) struct Arrivals<G: Game> {
    latest: Option<Arc<Loaded<G>>>,
    /// The latest that had no mistakes.
    definitions: Option<Definitions<G>>,
    is_pending: bool,
}

impl<G: Game> Default for Arrivals<G> {
    fn default() -> Self {
        Self {
            latest: None,
            definitions: None,
            is_pending: false,
        }
    }
}

impl<G: Game> Arrivals<G> {
    fn take_in(&mut self, Data(loaded): &Data<G>) -> Result<(), Problem> {
        let earlier = self.latest.replace(loaded.clone());
        if earlier.is_none_or(|earlier| !Arc::ptr_eq(&earlier, loaded)) {
            let definitions = (**loaded).as_ref();
            let definitions = definitions.map_err(|error| Problem::new(None, error))?;
            (self.definitions, self.is_pending) = (Some(definitions.clone()), true);
        }
        Ok(())
    }
}

pub(crate) fn refresh<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    mut arrivals: Local<Arrivals<G>>,
    assets: Res<Assets<Data<G>>>,
    mut failures: MessageReader<AssetLoadFailedEvent<Data<G>>>,
    mut level: Level,
    mut reloads: MessageWriter<Reloaded>,
    mut problems: Problems,
) {
    let mut found: Vec<_> = failures
        .read()
        .map(|failure| Problem::new(None, &failure.error))
        .collect();
    if let Some(data) = assets.get(&skirmish.data) {
        found.extend(arrivals.take_in(data).err());
    }
    arrivals.is_pending |= level.has_changed();
    if arrivals.is_pending
        && let Some(definitions) = &arrivals.definitions
    {
        let scenery = level.scenery(definitions, skirmish.status()).transpose();
        let outcome = scenery.map(|scenery| {
            adopt(&mut skirmish, definitions, scenery?).map_err(|error| Problem::new(None, error))
        });
        arrivals.is_pending = outcome.is_none();
        match outcome {
            None => skirmish.status = Status::WaitingForLevel,
            Some(Ok(None)) => {}
            Some(Ok(Some(Migration { losses, .. }))) => drop(reloads.write(Reloaded { losses })),
            Some(Err(problem)) => found.push(problem),
        }
    }
    for problem in found {
        skirmish.status = Status::Failed;
        problems.report(problem);
    }
}

/// Returns what it cost, if a simulation was running. On an error that one is left as it was.
fn adopt<G: Game>(
    skirmish: &mut Skirmish<G>,
    definitions: &Definitions<G>,
    scenery: Scenery,
) -> Result<Option<Migration>, Refusal> {
    let migration = match &mut skirmish.sim {
        Some(sim) if is_same_ground(sim, definitions, &scenery) => Some(sim.reload(definitions)?),
        running => {
            let ground = match scenery.faces() {
                [] => Ground::empty(definitions)?,
                _ => Ground::bake(definitions, scenery)?,
            };
            let mut sim = Sim::new(definitions, &ground, skirmish.first_settings.clone())?;
            let save = running.as_ref().map(Sim::save).transpose()?;
            let migration = save.map(|save| sim.restore_migrating(&save)).transpose()?;
            *running = Some(sim);
            migration
        }
    };
    skirmish.roster.refused.clear();
    Ok(migration)
}

fn is_same_ground<G: Game>(sim: &Sim<G>, catalog: &Catalog, scenery: &Scenery) -> bool {
    let bakes = |catalog: &Catalog| -> Vec<BakeSettings> {
        catalog.meshes().map(|(_, settings)| *settings).collect()
    };
    bakes(sim.definitions()) == bakes(catalog) && sim.world().scenery().next() == Some(scenery)
}
