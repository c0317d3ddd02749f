//! The entities that contribute triangles to the level.

use std::sync::Arc;

#[cfg(feature = "mesh")]
use bevy_asset::AssetId;
use bevy_ecs::prelude::*;
#[cfg(feature = "mesh")]
use bevy_mesh::Mesh;
use skirmish::glam::{Affine3, Vec3};

pub(super) type Triangles = Arc<[[Vec3; 3]]>;

#[cfg(feature = "mesh")]
pub(super) type MeshId = AssetId<Mesh>;

#[cfg(not(feature = "mesh"))]
pub(super) type MeshId = std::convert::Infallible;

/// An entity that contributes triangles to the level.
pub(super) struct Contributor {
    /// The entity whose piece they are part of.
    pub piece: Entity,
    /// The entity with the [`LevelGeometry`](super::LevelGeometry).
    pub root: Entity,
    pub placement: Affine3,
    pub mesh: Option<MeshId>,
}
