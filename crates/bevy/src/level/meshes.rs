//! Level geometry that comes from Bevy's meshes.

use bevy_asset::{AssetServer, Assets};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_mesh::{Mesh, Mesh3d, MeshTrianglesError, PrimitiveTopology};

use super::{LevelGeometry, Source};
use crate::Problem;

#[derive(SystemParam)]
pub(super) struct Meshes<'w, 's> {
    /// A server may have no mesh assets at all.
    assets: Option<Res<'w, Assets<Mesh>>>,
    server: Res<'w, AssetServer>,
    holders: Query<'w, 's, &'static Mesh3d>,
    new_holders: Query<'w, 's, Entity, Changed<Mesh3d>>,
    pieces: Query<'w, 's, &'static LevelGeometry>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    /// The holders that have gone into a bake.
    used: Local<'s, EntityHashSet>,
}

impl Meshes<'_, '_> {
    pub fn have_changed(&mut self) -> bool {
        let count = self.used.len();
        self.used.retain(|holder| self.holders.contains(*holder));
        let is_of_level = |holder| {
            let piece = self.piece_of(holder);
            piece.is_some_and(|(_, piece)| piece.source == Source::Meshes)
        };
        self.used.len() != count || self.new_holders.iter().any(is_of_level)
    }

    /// The nearest piece at or above an entity, so that part of a scene can have its own surface.
    fn piece_of(&self, entity: Entity) -> Option<(Entity, &LevelGeometry)> {
        let mut line = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        line.find_map(|entity| Some((entity, self.pieces.get(entity).ok()?)))
    }

    /// The entities whose meshes make up a piece.
    pub fn holders(&mut self, piece: Entity) -> Vec<Entity> {
        let family = std::iter::once(piece).chain(self.children.iter_descendants(piece));
        let holders: Vec<_> = family
            .filter(|entity| self.holders.contains(*entity))
            .filter(|entity| self.piece_of(*entity).is_some_and(|(own, _)| own == piece))
            .collect();
        self.used.extend(holders.iter().copied());
        holders
    }

    /// `None` while the mesh is loading.
    pub fn triangles(&self, holder: Entity) -> Result<Option<Vec<[Vec3; 3]>>, Problem> {
        let blame = |cause: String| Problem::new(Some(holder), cause);
        let handle = self.holders.get(holder);
        let handle = handle.map_err(|error| blame(error.to_string()))?;
        match self.assets.as_ref().and_then(|assets| assets.get(handle)) {
            Some(mesh) => triangles_of(mesh)
                .map(Some)
                .map_err(|error| blame(format!("its mesh cannot be level geometry: {error}"))),
            None if self.server.load_state(handle.id()).is_failed() => {
                Err(blame("its mesh failed to load".into()))
            }
            None => Ok(None),
        }
    }
}

fn triangles_of(mesh: &Mesh) -> Result<Vec<[Vec3; 3]>, MeshTrianglesError> {
    // `Mesh::triangles` needs indices, which a glTF file may leave out.
    if mesh.primitive_topology() == PrimitiveTopology::TriangleList
        && mesh.try_indices_option()?.is_none()
    {
        let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3();
        let (triangles, _) = positions
            .ok_or(MeshTrianglesError::PositionsFormat)?
            .as_chunks::<3>();
        let triangles = triangles.iter().map(|corners| corners.map(Vec3::from));
        return Ok(triangles.collect());
    }
    Ok(mesh.triangles()?.map(|face| face.vertices).collect())
}
