//! The entities that the navmeshes are baked from.

mod contributor;
#[cfg(feature = "mesh")]
mod meshes;
mod scan;
mod sync;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use skirmish::Channels;

pub(crate) use self::scan::{Layout, LevelScanner};
pub(crate) use self::sync::LevelSync;

/// A piece of the level, which is walked on and blocks sight and weapons.
///
/// When it is added, moved, changed or removed, the tiles that it touches are baked again, within
/// the [budget](skirmish::Settings::tile_budget) of each step. An [`Obstacle`](crate::Obstacle) is
/// much cheaper to move.
#[doc(alias("navmesh", "NavMeshAffector"))]
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct LevelGeometry {
    source: Source,
    /// `None` if it is not walkable.
    area: Option<String>,
    blocks: Channels,
    is_two_sided: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Source {
    Triangles(Vec<[Vec3; 3]>),
    #[cfg(feature = "mesh")]
    Meshes,
}

impl LevelGeometry {
    fn new(source: Source) -> Self {
        Self {
            source,
            area: Some("Ground".into()),
            blocks: Channels::all(),
            is_two_sided: false,
        }
    }

    /// The `Mesh3d` of this entity and of all below it, such as those of a glTF scene.
    ///
    /// Their faces are walkable from both sides, since a server has no materials to say which are
    /// double-sided.
    #[cfg(feature = "mesh")]
    pub fn meshes() -> Self {
        Self {
            is_two_sided: true,
            ..Self::new(Source::Meshes)
        }
    }

    /// Triangles in the entity's own space, anticlockwise seen from outside.
    pub fn triangles(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        Self::new(Source::Triangles(triangles.into_iter().collect()))
    }

    /// A box of this size, centred on the entity.
    pub fn cuboid(size: Vec3) -> Self {
        let face = |(axis, sign): (usize, f32)| {
            let half = |turn: usize| Vec3::AXES[(axis + turn) % 3] * size.abs() / 2.0;
            let (out, across, up) = (half(0) * sign, half(1) * sign, half(2));
            let corners = [-across - up, across - up, across + up, up - across];
            let [a, b, c, d] = corners.map(|corner| out + corner);
            [[a, b, c], [a, c, d]]
        };
        let sides = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]);
        Self::triangles(sides.flat_map(face))
    }

    /// Sets its area type, to one of the `areas` of the data files. Default: `Ground`.
    pub fn area(self, name: impl Into<String>) -> Self {
        let area = Some(name.into());
        Self { area, ..self }
    }

    /// Makes it unwalkable.
    pub fn unwalkable(self) -> Self {
        Self { area: None, ..self }
    }

    /// Makes a mesh's faces walkable only from the front, so that nobody stands on top of a
    /// ceiling.
    #[cfg(feature = "mesh")]
    pub fn one_sided(self) -> Self {
        let is_two_sided = false;
        Self {
            is_two_sided,
            ..self
        }
    }

    /// Sets the collision channels that it blocks. Default: all.
    pub fn blocking(self, blocks: Channels) -> Self {
        Self { blocks, ..self }
    }
}

/// Keeps the meshes of this entity and of all below it out of a [`LevelGeometry`] above it, as for
/// grass or a sky box. Every [`Actor`](crate::Actor) and [`Obstacle`](crate::Obstacle) gets one,
/// and keeps it when it stops being either.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NotLevelGeometry;
