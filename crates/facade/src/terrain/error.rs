//! Why ground could not be made or changed.

use crate::navmesh::{BakeError, ChangeError, LinkError};

/// Why ground could not be made or changed. A refused change changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TerrainError {
    /// A bake failed.
    #[error("cannot bake the mesh `{mesh}`: {error}")]
    Bake {
        /// The name of the mesh.
        mesh: String,
        /// Why.
        error: BakeError,
    },
    /// The ground was made for other definitions.
    #[error("the ground has {found} navmeshes, but the definitions name {expected}")]
    MeshCount {
        /// How many meshes it has.
        found: usize,
        /// How many it needs.
        expected: usize,
    },
    /// A navmesh refused a shape, geometry or a chunk.
    #[error(transparent)]
    Change(#[from] ChangeError),
    /// A navmesh refused a link.
    #[error(transparent)]
    Link(#[from] LinkError),
    /// The fixture is gone, or of a kind that the call is not for.
    #[error("there is no such fixture, or it is of another kind")]
    NoSuchFixture,
}

impl TerrainError {
    pub(crate) fn bake(mesh: &str, error: BakeError) -> Self {
        let mesh = mesh.to_owned();
        Self::Bake { mesh, error }
    }

    pub(super) fn unless_count(found: usize, expected: usize) -> Result<(), Self> {
        (found == expected)
            .then_some(())
            .ok_or(Self::MeshCount { found, expected })
    }
}
