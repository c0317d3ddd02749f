//! Why ground could not be made or changed.

use crate::base::Fault;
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
    /// A setting of a platform is not valid.
    #[error(transparent)]
    BadPlatform(Fault),
    /// A platform has no room to stand, or cannot be baked.
    #[error("cannot bake the platform: {0}")]
    PlatformBake(BakeError),
    /// The platform is gone.
    #[error("there is no such platform")]
    NoSuchPlatform,
    /// The game gave a pose to a platform that follows its waypoints.
    #[error(
        "the platform follows its waypoints; for the game to move it, its `service` must be `Game`"
    )]
    PlatformMovesItself,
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
