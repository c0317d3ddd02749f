//! Level geometry that comes from Bevy's meshes.

use std::collections::BTreeSet;

use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::{Mesh, Mesh3d, MeshTrianglesError, PrimitiveTopology};
use bevy_transform::prelude::*;
use skirmish::glam::{Affine3, Vec3};

use super::contributor::{Contributor, Triangles};
use super::{LevelGeometry, NotLevelGeometry};
use crate::ToSkirmish;
use crate::convert::affine_of;

type Node = (
    Option<&'static Transform>,
    Option<&'static Mesh3d>,
    Option<&'static Children>,
    Has<LevelGeometry>,
    Has<NotLevelGeometry>,
);

#[derive(SystemParam)]
pub(super) struct Meshes<'w, 's> {
    /// A server may have no mesh assets at all.
    assets: Option<Res<'w, Assets<Mesh>>>,
    events: Option<Res<'w, Messages<AssetEvent<Mesh>>>>,
    cursor: Local<'s, MessageCursor<AssetEvent<Mesh>>>,
    server: Res<'w, AssetServer>,
    nodes: Query<'w, 's, Node>,
}

impl Meshes<'_, '_> {
    /// The assets that have changed since the last call. `Changed<Mesh3d>` would not do, since
    /// Bevy also raises that for a change of material.
    pub fn changed(&mut self) -> BTreeSet<AssetId<Mesh>> {
        let Some(events) = &self.events else {
            return BTreeSet::new();
        };
        let changed = self.cursor.read(events).filter_map(|event| match event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(*id),
            _ => None,
        });
        changed.collect()
    }

    /// Adds the meshes under `root` to `found`. Returns whether its scene is still to spawn.
    pub fn find(&self, root: Entity, placement: Affine3, found: &mut Vec<Contributor>) -> bool {
        let mut is_bare = true;
        let mut open = vec![(root, root, placement)];
        while let Some((entity, parent, above)) = open.pop() {
            let Ok((local, mesh, children, is_root, is_excluded)) = self.nodes.get(entity) else {
                continue;
            };
            let is_foreign = entity != root && (is_root || is_excluded);
            is_bare &= mesh.is_none() && !is_foreign;
            if is_foreign {
                continue;
            }
            let local = local.filter(|local| entity != root && **local != Transform::IDENTITY);
            let placement = local.map_or(above, |local| above * affine_of(local));
            // A glTF node has a child for each material, and only together are they a closed solid.
            let is_primitive = local.is_none() && parent != root;
            found.extend(mesh.map(|mesh| Contributor {
                piece: if is_primitive { parent } else { entity },
                root,
                placement,
                mesh: Some(mesh.id()),
            }));
            let children = children.into_iter().flatten();
            open.extend(children.map(|&child| (child, entity, placement)));
        }
        is_bare
    }

    /// `None` while any of them is loading.
    pub fn triangles(&self, ids: &[AssetId<Mesh>]) -> Option<Result<Triangles, String>> {
        let mesh = |&id: &AssetId<Mesh>| self.assets.as_ref()?.get(id);
        let has_failed = |id| mesh(id).is_none() && self.server.load_state(*id).is_failed();
        if ids.iter().any(has_failed) {
            return Some(Err("its mesh failed to load".into()));
        }
        let meshes: Vec<_> = ids.iter().map(mesh).collect::<Option<_>>()?;
        let read: Result<Vec<_>, _> = meshes.into_iter().map(triangles_of).collect();
        Some(match read {
            Ok(triangles) => Ok(triangles.concat().into()),
            Err(error) => Err(format!("its mesh cannot be level geometry: {error}")),
        })
    }
}

fn triangles_of(mesh: &Mesh) -> Result<Vec<[Vec3; 3]>, MeshTrianglesError> {
    let is_strip = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => false,
        PrimitiveTopology::TriangleStrip => true,
        // Lines and points have no surface.
        _ => return Ok(Vec::new()),
    };
    if mesh.try_indices_option()?.is_some() {
        let triangles = mesh.triangles()?;
        let triangles = triangles.map(|face| face.vertices.map(ToSkirmish::to_skirmish));
        return Ok(triangles.collect());
    }
    // `Mesh::triangles` needs indices, which a glTF file may leave out.
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3();
    let positions = positions.ok_or(MeshTrianglesError::PositionsFormat)?;
    let firsts = (0..positions.len().saturating_sub(2)).step_by(if is_strip { 1 } else { 3 });
    let triangles = firsts.map(|first| {
        let is_reversed = is_strip && first % 2 == 1;
        let order = if is_reversed { [1, 0, 2] } else { [0, 1, 2] };
        order.map(|corner| Vec3::from(positions[first + corner]))
    });
    Ok(triangles.collect())
}
