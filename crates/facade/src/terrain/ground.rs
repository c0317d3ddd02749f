//! A level, or a chunk of one, made ready to walk on.

use std::sync::Arc;

use super::{Collider, Scenery};
use crate::base::fingerprint;
use crate::navmesh::NavMesh;

/// Scenery together with a navmesh for each mesh that the definitions name. Clones share it, so
/// many simulations can stand on one bake.
#[derive(Clone, Debug)]
pub struct Ground {
    pub(super) meshes: Vec<NavMesh>,
    pub(super) collider: Arc<Collider>,
    scenery: Arc<Scenery>,
    /// A hash of the meshes, by which a snapshot knows its ground.
    pub(super) digest: u64,
}

impl Ground {
    pub(crate) fn new(meshes: Vec<NavMesh>, scenery: Scenery) -> Self {
        Self {
            digest: fingerprint(&meshes.iter().map(NavMesh::digest).collect::<Vec<_>>()),
            collider: Arc::new(scenery.to_collider()),
            scenery: Arc::new(scenery),
            meshes,
        }
    }

    /// The meshes, in the order of [`Catalog::meshes`](crate::Catalog::meshes).
    pub fn meshes(&self) -> &[NavMesh] {
        &self.meshes
    }

    /// The triangles.
    pub fn scenery(&self) -> &Scenery {
        &self.scenery
    }
}
