//! Ground that moves: lifts, ferries and ships.

mod definition;
pub(crate) mod saved;

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::definition::Platform;
use super::{Channels, Collider, Colliders, Geometry, Probe, Terrain, TerrainError};
use crate::adapters::crowd_navmesh::{Joints, NavPlatform, Service, Shuttle, Stop};
use crate::base::PlatformId;
use crate::crowd::{PlatformCall, PlatformPose};
use crate::navmesh::NavMesh;

/// A platform that the game moves more slowly than this, in m/s, stands still.
const AT_REST: f32 = 0.1;

/// The part of a platform that the crowd does not need.
#[derive(Clone, Debug)]
pub(crate) struct PlacedPlatform {
    pub def: Arc<Platform>,
    collider: Arc<Collider>,
    shuttle: Shuttle,
    /// Where the game has said that it is to be in the next step.
    target: PlatformPose,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Platforms {
    /// In order of id.
    pub nav: Vec<NavPlatform>,
    /// In the same order.
    pub placed: Vec<PlacedPlatform>,
    /// How many have ever been added.
    issued: u32,
}

/// One platform, in an exact save.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct ExactPlatform {
    id: u32,
    def: Arc<Platform>,
    shuttle: Shuttle,
    poses: [PlatformPose; 2],
    open_stop: Option<u16>,
    joints: Vec<Joints>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ExactPlatforms(Vec<ExactPlatform>, u32);

impl Platforms {
    pub fn index(&self, id: PlatformId) -> Option<usize> {
        (self.nav.binary_search_by_key(&id.0, NavPlatform::id)).ok()
    }

    /// A platform at its first waypoint. One of the same shape lends it its bake.
    fn build(
        &self,
        id: u32,
        def: Arc<Platform>,
        meshes: &[NavMesh],
    ) -> Result<(NavPlatform, PlacedPlatform), TerrainError> {
        def.check().map_err(TerrainError::BadPlatform)?;
        if id > NavPlatform::MAX_ID {
            return Err(TerrainError::NoSuchPlatform);
        }
        let (stops, shuttle) = (def.route.stops(), Shuttle::default());
        let is_twin = |it: &PlacedPlatform| {
            Arc::ptr_eq(&it.def.scenery, &def.scenery) || it.def.scenery == def.scenery
        };
        let (mut nav, collider) = match self.placed.iter().position(is_twin) {
            Some(twin) => (
                self.nav[twin].with_stops(id, &stops),
                self.placed[twin].collider.clone(),
            ),
            None => (
                NavPlatform::bake(id, &def.scenery.to_level(), &stops, meshes)
                    .map_err(TerrainError::PlatformBake)?,
                Arc::new(def.scenery.to_collider()),
            ),
        };
        (nav.pose, nav.open_stop) = (shuttle.pose(&def.route), shuttle.open_stop(&def.route));
        (nav.capacity, nav.flags) = (def.capacity, def.flags);
        let target = nav.pose;
        Ok((
            nav,
            PlacedPlatform {
                def,
                collider,
                shuttle,
                target,
            },
        ))
    }

    fn push(&mut self, (nav, placed): (NavPlatform, PlacedPlatform)) {
        self.nav.push(nav);
        self.placed.push(placed);
    }

    pub(super) fn save(&self) -> ExactPlatforms {
        let platforms = self
            .nav
            .iter()
            .zip(&self.placed)
            .map(|(nav, placed)| ExactPlatform {
                id: nav.id(),
                def: placed.def.clone(),
                shuttle: placed.shuttle,
                poses: [nav.pose, placed.target],
                open_stop: nav.open_stop,
                joints: nav.joints.clone(),
            });
        ExactPlatforms(platforms.collect(), self.issued)
    }

    /// The saved platforms, on meshes that already have their links and shafts.
    pub(super) fn restored(
        &self,
        ExactPlatforms(saved, issued): &ExactPlatforms,
        meshes: &[NavMesh],
    ) -> Result<Self, TerrainError> {
        let mut platforms = Self {
            issued: *issued,
            ..Self::default()
        };
        for saved in saved {
            let (mut nav, mut placed) = self.build(saved.id, saved.def.clone(), meshes)?;
            [nav.pose, placed.target] = saved.poses;
            (nav.open_stop, placed.shuttle) = (saved.open_stop, saved.shuttle);
            nav.joints.clone_from(&saved.joints);
            platforms.push((nav, placed));
        }
        Ok(platforms)
    }
}

impl Terrain {
    pub fn platforms(&self) -> &Platforms {
        &self.platforms
    }

    pub fn add_platform(&mut self, def: Platform) -> Result<PlatformId, TerrainError> {
        let id = self.platforms.issued;
        let built = self.platforms.build(id, Arc::new(def), &self.meshes)?;
        self.platforms.issued += 1;
        self.platforms.push(built);
        Ok(PlatformId(id))
    }

    pub fn remove_platform(&mut self, id: PlatformId) -> bool {
        let Some(index) = self.platforms.index(id) else {
            return false;
        };
        self.platforms.placed.remove(index);
        (self.platforms.nav.remove(index)).disconnect(&mut self.meshes);
        self.place_platform_colliders();
        true
    }

    pub fn set_platform_target(
        &mut self,
        id: PlatformId,
        pose: PlatformPose,
    ) -> Result<(), TerrainError> {
        let index = self
            .platforms
            .index(id)
            .ok_or(TerrainError::NoSuchPlatform)?;
        let placed = &mut self.platforms.placed[index];
        if placed.def.route.service != Service::Game {
            return Err(TerrainError::PlatformMovesItself);
        }
        placed.target = pose;
        Ok(())
    }

    /// `calls` are in order of platform.
    pub fn move_platforms(&mut self, calls: &[PlatformCall], dt: f32) {
        for (nav, placed) in self
            .platforms
            .nav
            .iter_mut()
            .zip(&mut self.platforms.placed)
        {
            let route = &placed.def.route;
            if route.service == Service::Game {
                let way =
                    nav.pose.carry(nav.pose.position + Vec3::X, placed.target) - nav.pose.position;
                nav.pose = placed.target;
                nav.open_stop = nav
                    .stop_here()
                    .filter(|_| way.distance(Vec3::X) <= AT_REST * dt);
            } else {
                let first = calls.partition_point(|call| call.platform < nav.id());
                let end = calls.partition_point(|call| call.platform <= nav.id());
                placed.shuttle.step(route, &calls[first..end], dt);
                (nav.pose, nav.open_stop) =
                    (placed.shuttle.pose(route), placed.shuttle.open_stop(route));
            }
        }
        self.place_platform_colliders();
    }

    /// Joins the stops that have met no ground yet, if the meshes have changed.
    pub(super) fn connect_platforms(&mut self) {
        for (nav, placed) in self.platforms.nav.iter_mut().zip(&self.platforms.placed) {
            let is_clear = |stop: &Stop, [from, to]: [Vec3; 2]| {
                let (probe, mut there) = (Probe::new(Channels::BODY, &[]), Colliders::default());
                there.set_moving([(placed.collider.clone(), stop.pose)]);
                !there.is_blocked(from, to, probe)
                    && self.colliders.fixed_ray(from, to, probe).is_none()
            };
            nav.connect(&mut self.meshes, is_clear);
        }
    }

    pub(super) fn place_platform_colliders(&mut self) {
        if !self.platforms.nav.is_empty() || self.colliders.has_moving() {
            let platforms = self.platforms.placed.iter().zip(&self.platforms.nav);
            let moving = platforms.map(|(placed, nav)| (placed.collider.clone(), nav.pose));
            Arc::make_mut(&mut self.colliders).set_moving(moving);
        }
    }
}
