//! One platform, for reading.

use glam::Vec3;

use super::{ActorView, World};
use crate::adapters::crowd_navmesh::{NavPlatform, NavSurface};
use crate::base::PlatformId;
use crate::crowd::{Layer, PlatformCall};
use crate::motion_warp::Pose;
use crate::navmesh::LinkId;
use crate::terrain::{FilterId, FixtureId, Platform};

/// One platform, as it is now.
#[derive(Clone, Copy)]
pub struct PlatformView<'a> {
    world: World<'a>,
    index: usize,
}

impl<'a> PlatformView<'a> {
    /// Its id.
    pub fn id(self) -> PlatformId {
        PlatformId(self.navigation().id())
    }

    /// What it was added as.
    pub fn definition(self) -> &'a Platform {
        &self.world.stores.terrain.platforms().placed[self.index].def
    }

    /// Where its own frame is.
    pub fn pose(self) -> Pose {
        let pose = self.navigation().pose;
        Pose::new(pose.position, pose.yaw)
    }

    /// The stop at which agents may step on and off, counted among its stops.
    pub fn open_stop(self) -> Option<u16> {
        self.navigation().open_stop
    }

    /// Each agent's wish that it come to a stop or stay there, for a game that moves it.
    pub fn calls(self) -> impl Iterator<Item = PlatformCall> + 'a {
        let calls = self
            .world
            .crowd()
            .agents()
            .filter_map(|it| it.platform_call());
        calls.filter(move |call| call.platform == self.id().0)
    }

    /// Its meshes, stops and entrances.
    pub fn navigation(self) -> &'a NavPlatform {
        &self.world.stores.terrain.platforms().nav[self.index]
    }
}

impl<'a> World<'a> {
    /// The platforms, oldest first.
    pub fn platforms(self) -> impl Iterator<Item = PlatformView<'a>> {
        let indices = 0..self.stores.terrain.platforms().nav.len();
        indices.map(move |index| PlatformView { world: self, index })
    }

    /// One platform, unless it has been removed.
    pub fn platform(self, id: PlatformId) -> Option<PlatformView<'a>> {
        let index = self.stores.terrain.platforms().index(id)?;
        Some(PlatformView { world: self, index })
    }

    /// The navmeshes and the platforms as one surface, on which each actor has a [layer](ActorView::layer).
    pub fn surface(self) -> NavSurface<'a> {
        NavSurface::new(self.meshes(), &self.catalog.terrain.filters)
            .with_platforms(&self.stores.terrain.platforms().nav)
    }
}

impl ActorView<'_> {
    /// The platform that it is on, or is stepping onto or off.
    pub fn platform(self) -> Option<PlatformId> {
        self.agent()?.platform().map(PlatformId)
    }

    /// How the ground under it moved in the latest step. Neither its [velocity](Self::velocity)
    /// nor the one that it [wants](Self::wanted) includes this.
    pub fn platform_velocity(self) -> Vec3 {
        self.agent().map_or(Vec3::ZERO, |it| it.platform_velocity())
    }

    /// Its layer of the [surface](World::surface), with one of the filters or by default its archetype's.
    pub fn layer(self, filter: Option<FilterId>) -> Layer {
        let usual = self.kind().agent.layer;
        Layer {
            filter: filter.map_or(usual.filter, |filter| filter.0),
            ..usual
        }
    }

    /// The fixture that a link of its [mesh](Self::mesh) was added as.
    pub fn link_fixture(self, link: LinkId) -> Option<FixtureId> {
        let mesh = self.kind().agent.layer.mesh;
        self.world.stores.terrain.link_fixture(mesh.into(), link)
    }
}
