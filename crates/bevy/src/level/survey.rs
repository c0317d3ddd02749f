//! Finds the pieces of the level among the entities, in every step.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[cfg(feature = "mesh")]
use bevy_asset::AssetId;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
#[cfg(feature = "mesh")]
use bevy_mesh::Mesh;
use skirmish::glam::{Affine3, Vec3};
use skirmish::{Catalog, Piece, Surface};

#[cfg(feature = "mesh")]
use super::meshes::Meshes;
use super::{LevelGeometry, Source};
use crate::convert::{Placements, finite};
use crate::messages::Problems;
use crate::{Problem, ToSkirmish};

pub(super) type Triangles = Arc<[[Vec3; 3]]>;

#[cfg(feature = "mesh")]
type MeshId = AssetId<Mesh>;
#[cfg(not(feature = "mesh"))]
type MeshId = std::convert::Infallible;

/// An entity with triangles.
pub(super) struct Holder {
    /// The entity whose piece they are part of.
    pub piece: Entity,
    /// The entity with the [`LevelGeometry`].
    pub root: Entity,
    pub placement: Affine3,
    pub mesh: Option<MeshId>,
}

/// A piece's triangles, kept so that only a change of shape reads them again.
#[derive(Default)]
struct Shape {
    meshes: Vec<MeshId>,
    /// `None` while its meshes are loading.
    triangles: Option<Result<Triangles, String>>,
    is_seen: bool,
}

/// The level as the entities have it.
#[derive(Default, PartialEq)]
pub(crate) struct Layout {
    /// `None` for a piece that is loading or was refused, of which any earlier form stays.
    pub pieces: BTreeMap<Entity, Option<Piece>>,
    /// Whether a scene or a mesh has yet to arrive.
    pub is_loading: bool,
    pub has_faults: bool,
}

type Faults = BTreeSet<(Entity, String)>;

#[derive(Default)]
struct Memory {
    shapes: BTreeMap<Entity, Shape>,
    /// As of the last step, so that each is reported once.
    faults: Faults,
}

#[derive(SystemParam)]
pub(crate) struct Survey<'w, 's> {
    roots: Query<'w, 's, (Entity, Ref<'static, LevelGeometry>)>,
    placements: Placements<'w, 's>,
    memory: Local<'s, Memory>,
    #[cfg(feature = "mesh")]
    meshes: Meshes<'w, 's>,
}

impl Survey<'_, '_> {
    pub fn layout(&mut self, catalog: &Catalog, problems: &mut Problems) -> Layout {
        let (mut layout, mut faults) = (Layout::default(), Faults::new());
        let holders = self.holders(&mut layout, &mut faults);
        #[cfg(feature = "mesh")]
        let changed = self.meshes.changed();
        #[cfg(not(feature = "mesh"))]
        let changed = BTreeSet::new();
        for group in holders.chunk_by(|one, next| one.piece == next.piece) {
            let triangles = self.triangles(group, &changed);
            layout.is_loading |= triangles.is_none();
            let piece = triangles.and_then(|triangles| {
                let piece = self.piece(&group[0], triangles, catalog);
                piece.map_err(|fault| faults.insert(fault)).ok()
            });
            layout.pieces.insert(group[0].piece, piece);
        }
        let memory = &mut *self.memory;
        (memory.shapes).retain(|_, shape| std::mem::take(&mut shape.is_seen));
        for (entity, cause) in faults.difference(&memory.faults) {
            problems.report(Problem::new(Some(*entity), cause));
        }
        layout.has_faults = !faults.is_empty();
        memory.faults = faults;
        layout
    }

    /// Sorted by piece.
    #[cfg_attr(not(feature = "mesh"), expect(unused_variables))]
    fn holders(&self, layout: &mut Layout, faults: &mut Faults) -> Vec<Holder> {
        let mut holders = Vec::new();
        for (root, geometry) in &self.roots {
            let placement = match self.placements.of(root) {
                Ok(placement) => placement,
                Err(cause) => {
                    faults.insert((root, cause.to_string()));
                    continue;
                }
            };
            match geometry.source {
                Source::Triangles(_) => holders.push(Holder {
                    piece: root,
                    root,
                    placement,
                    mesh: None,
                }),
                #[cfg(feature = "mesh")]
                Source::Meshes => {
                    layout.is_loading |= self.meshes.find(root, placement, &mut holders);
                }
            }
        }
        holders.sort_by_key(|holder| holder.piece);
        holders
    }

    /// `None` while they are loading.
    fn triangles(
        &mut self,
        group: &[Holder],
        changed: &BTreeSet<MeshId>,
    ) -> Option<Result<Triangles, String>> {
        let (_, geometry) = self.roots.get(group[0].root).ok()?;
        let shape = self.memory.shapes.entry(group[0].piece).or_default();
        let meshes = || group.iter().filter_map(|holder| holder.mesh);
        let is_stale = shape.triangles.is_none()
            || geometry.is_changed()
            || !meshes().eq(shape.meshes.iter().copied())
            || meshes().any(|mesh| changed.contains(&mesh));
        if is_stale {
            shape.meshes = meshes().collect();
            let read = match &geometry.source {
                Source::Triangles(triangles) => {
                    let faces = triangles.iter();
                    Some(Ok(faces
                        .map(|face| face.map(ToSkirmish::to_skirmish))
                        .collect()))
                }
                #[cfg(feature = "mesh")]
                Source::Meshes => self.meshes.triangles(&shape.meshes),
            };
            // The very same triangles are then known by their address.
            if read != shape.triangles {
                shape.triangles = read;
            }
        }
        shape.is_seen = true;
        shape.triangles.clone()
    }

    fn piece(
        &self,
        holder: &Holder,
        triangles: Result<Triangles, String>,
        catalog: &Catalog,
    ) -> Result<Piece, (Entity, String)> {
        let root = self.roots.get(holder.root);
        let (_, geometry) = root.map_err(|error| (holder.root, error.to_string()))?;
        let area = geometry.area.as_ref().map(|name| catalog.area(name));
        let area = area.transpose();
        let area = area.map_err(|fault| (holder.root, fault.to_string()))?;
        let placement = finite(holder.placement);
        let mut piece = Piece::new(triangles.map_err(|cause| (holder.piece, cause))?);
        piece.placement = placement.map_err(|cause| (holder.piece, cause.to_string()))?;
        piece.surface = Surface::new(area, geometry.blocks);
        piece.is_two_sided = geometry.is_two_sided;
        Ok(piece)
    }
}
