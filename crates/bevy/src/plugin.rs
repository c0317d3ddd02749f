//! The plugin, and the order of its systems.

use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_asset::{AssetApp, AssetPath, AssetServer};
use bevy_ecs::prelude::*;
use skirmish::Settings;
use skirmish::load::Loader;

use crate::data::{Data, DataLoader};
use crate::{ActorMessage, BevyGame, Died, GameCommand, Hit, Problem, Reloaded, Skirmish};
use crate::{actors, obstacles, poses, step, upkeep};

/// Runs one simulation in `FixedUpdate`. Add it after Bevy's `AssetPlugin`.
pub struct SkirmishPlugin<G: BevyGame = ()> {
    path: AssetPath<'static>,
    loader: Arc<Loader<G>>,
    settings: Settings,
}

/// The parts of a step, which run in this order in `FixedUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SkirmishSystems {
    /// Takes in data files, level geometry, obstacles, and actors that came, went or were moved.
    TakeIn,
    /// Agents sense, think and steer, and the transforms of those that Skirmish moves are written.
    Think,
    /// Empty: for the game's systems that move `External` and `Steered` bodies.
    Move,
    /// Reads those bodies, sweeps weapons, applies effects and writes the messages.
    Fight,
}

impl SkirmishPlugin {
    /// A plugin that takes its definitions from the data file at this asset path.
    pub fn new(path: impl Into<AssetPath<'static>>) -> Self {
        Self::with_loader(path, Loader::new())
    }
}

impl<G: BevyGame> SkirmishPlugin<G> {
    /// As [`new`](SkirmishPlugin::new), with a loader that knows the game's own nodes.
    pub fn with_loader(path: impl Into<AssetPath<'static>>, loader: Loader<G>) -> Self {
        Self {
            path: path.into(),
            loader: Arc::new(loader),
            settings: Settings::default(),
        }
    }

    /// Sets the seed, the budgets and the level of detail that the simulation starts with.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }
}

impl<G: BevyGame> Plugin for SkirmishPlugin<G> {
    fn build(&self, app: &mut App) {
        use SkirmishSystems::{Fight, Move, TakeIn, Think};

        let server = app.world().get_resource::<AssetServer>().cloned();
        let server = server.expect("add `SkirmishPlugin` after `DefaultPlugins` or `AssetPlugin`");
        app.init_asset::<Data<G>>()
            .register_asset_loader(DataLoader(self.loader.clone()));
        let data = server.load(self.path.clone());
        let take_in = (
            upkeep::refresh::<G>,
            obstacles::take_in::<G>,
            actors::take_in::<G>,
            poses::read_simulated::<G>,
        );
        let think = (step::begin::<G>, poses::write::<G>, actors::publish::<G>);
        let fight = (
            poses::read_game_moved::<G>,
            step::finish::<G>,
            actors::publish::<G>,
        );
        app.insert_resource(Skirmish::<G>::new(data, self.settings.clone()))
            .add_message::<ActorMessage>()
            .add_message::<Died>()
            .add_message::<GameCommand<G>>()
            .add_message::<Hit>()
            .add_message::<Problem>()
            .add_message::<Reloaded>()
            .configure_sets(FixedUpdate, (TakeIn, Think, Move, Fight).chain())
            .add_systems(FixedUpdate, take_in.chain().in_set(TakeIn))
            .add_systems(FixedUpdate, think.chain().in_set(Think))
            .add_systems(FixedUpdate, fight.chain().in_set(Fight));
        #[cfg(feature = "gizmos")]
        crate::gizmos::add_to::<G>(app);
    }
}
