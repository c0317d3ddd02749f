//! The plugin, and the order of its systems.

use std::sync::Arc;

use bevy_app::{
    App, First, FixedFirst, FixedLast, FixedMainScheduleOrder, FixedUpdate, Plugin, PostUpdate,
};
use bevy_asset::{AssetApp, AssetPath, AssetServer};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_transform::TransformSystems;
use skirmish::Settings;
use skirmish::load::Loader;

use crate::data::{Data, DataLoader, Presence, PresenceLoader};
use crate::interpolation::Interpolated;
use crate::motion::StepBoundary;
use crate::schedule::SkirmishSystems;
use crate::{ActorMessage, BevyGame, Died, GameCommand, Hit, Problem, Reloaded, Skirmish};
use crate::{
    actor_sync, doors, interpolation, loading, motion, objects, obstacles, platforms, poses, step,
};

/// Runs one simulation in `FixedUpdate`. Add it after Bevy's `AssetPlugin`.
pub struct SkirmishPlugin<G: BevyGame = ()> {
    path: AssetPath<'static>,
    loader: Arc<Loader<G>>,
    settings: Settings,
    interpolates: bool,
    #[cfg(feature = "live")]
    is_live: bool,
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
            interpolates: true,
            #[cfg(feature = "live")]
            is_live: false,
        }
    }

    /// Sets the seed, the budgets and the level of detail that the simulation starts with.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Turns off the interpolation of transforms, as for a server that replicates them.
    pub fn without_interpolation(self) -> Self {
        let interpolates = false;
        Self {
            interpolates,
            ..self
        }
    }

    /// Serves the debugger's page on this computer, and logs its address. See
    /// [`LiveDebugger`](crate::LiveDebugger).
    #[cfg(feature = "live")]
    pub fn live(self) -> Self {
        Self {
            is_live: true,
            ..self
        }
    }
}

impl<G: BevyGame> Plugin for SkirmishPlugin<G> {
    fn build(&self, app: &mut App) {
        use SkirmishSystems::{Fight, Interpolate, Move, TakeIn, Think};

        let server = app.world().get_resource::<AssetServer>().cloned();
        let server = server.expect("add `SkirmishPlugin` after `DefaultPlugins` or `AssetPlugin`");
        app.init_asset::<Data<G>>()
            .init_asset::<Presence>()
            .register_asset_loader(PresenceLoader)
            .register_asset_loader(DataLoader(self.loader.clone()));
        let data = server.load(self.path.clone());
        let sync = (
            loading::watch_missing::<G>,
            loading::refresh::<G>,
            loading::warn_of_missing_level::<G>,
            doors::sync::<G>,
            platforms::sync::<G>,
            obstacles::sync::<G>,
            objects::sync::<G>,
            actor_sync::sync::<G>,
            poses::read_simulated::<G>,
        );
        let think = (
            poses::record_start_poses::<G>,
            step::begin::<G>,
            platforms::write::<G>,
            poses::write::<G>,
            actor_sync::publish::<G>,
        );
        let fight = (
            motion::read::<G>,
            step::finish::<G>,
            actor_sync::publish::<G>,
        );
        app.insert_resource(Skirmish::<G>::new(data, self.settings.clone()))
            .add_message::<ActorMessage>()
            .add_message::<Died>()
            .add_message::<GameCommand<G>>()
            .add_message::<Hit>()
            .add_message::<Problem>()
            .add_message::<Reloaded>()
            .configure_sets(FixedUpdate, (TakeIn, Think, Move, Fight).chain())
            .add_systems(FixedUpdate, sync.chain().in_set(TakeIn))
            .add_systems(FixedUpdate, think.chain().in_set(Think))
            .add_systems(FixedUpdate, fight.chain().in_set(Fight))
            .add_systems(StepBoundary::Start, motion::start_step::<G>)
            .add_systems(StepBoundary::End, motion::end_step::<G>)
            .configure_sets(PostUpdate, Interpolate.before(TransformSystems::Propagate));
        let mut order = app.world_mut().resource_mut::<FixedMainScheduleOrder>();
        if !order.labels.contains(&StepBoundary::Start.intern()) {
            order.insert_after(FixedFirst, StepBoundary::Start);
            order.insert_after(FixedLast, StepBoundary::End);
        }
        if self.interpolates {
            app.init_resource::<Interpolated>()
                .add_systems(First, interpolation::undo)
                .add_systems(PostUpdate, interpolation::apply::<G>.in_set(Interpolate));
        }
        #[cfg(feature = "gizmos")]
        crate::gizmos::add_to::<G>(app);
        #[cfg(feature = "live")]
        crate::live::add_to::<G>(app, self.is_live);
    }
}
