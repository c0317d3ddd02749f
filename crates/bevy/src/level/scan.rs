//! Collects the level's pieces from the entities, in every step.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skirmish::{Catalog, Piece, Surface};

use super::contributor::{Contributor, MeshId, Triangles};
#[cfg(feature = "mesh")]
use super::meshes::Meshes;
use super::{LevelGeometry, Source};
use crate::convert::{WorldTransforms, finite};
use crate::messages::Problems;
use crate::{Problem, ToSkirmish};

/// A piece's cached triangles, which are read again only when its shape changes.
#[derive(Default)]
struct Shape {
    meshes: Vec<MeshId>,
    /// `None` while its meshes are loading.
    triangles: Option<Result<Triangles, String>>,
    is_seen: bool,
}

/// The level as the entities describe it.
#[derive(Default, PartialEq)]
pub(crate) struct Layout {
    /// `None` for a piece that is loading or invalid. The simulation keeps its earlier version.
    pub pieces: BTreeMap<Entity, Option<Piece>>,
    /// Whether a scene or a mesh has yet to arrive.
    pub is_loading: bool,
    pub has_faults: bool,
}

type Faults = BTreeSet<(Entity, String)>;

#[derive(Default)]
struct ScanCache {
    shapes: BTreeMap<Entity, Shape>,
    /// The faults of the last step, so that each is reported once.
    faults: Faults,
}

#[derive(SystemParam)]
pub(crate) struct LevelScanner<'w, 's> {
    roots: Query<'w, 's, (Entity, Ref<'static, LevelGeometry>)>,
    placements: WorldTransforms<'w, 's>,
    cache: Local<'s, ScanCache>,
    #[cfg(feature = "mesh")]
    meshes: Meshes<'w, 's>,
}

impl LevelScanner<'_, '_> {
    pub fn layout(&mut self, catalog: &Catalog, problems: &mut Problems) -> Layout {
        let (mut layout, mut faults) = (Layout::default(), Faults::new());
        let contributors = self.contributors(&mut layout, &mut faults);
        #[cfg(feature = "mesh")]
        let changed = self.meshes.changed();
        #[cfg(not(feature = "mesh"))]
        let changed = BTreeSet::new();
        for group in contributors.chunk_by(|one, next| one.piece == next.piece) {
            let triangles = self.triangles(group, &changed);
            layout.is_loading |= triangles.is_none();
            let piece = triangles.and_then(|triangles| {
                let piece = self.piece(&group[0], triangles, catalog);
                piece.map_err(|fault| faults.insert(fault)).ok()
            });
            layout.pieces.insert(group[0].piece, piece);
        }
        let cache = &mut *self.cache;
        (cache.shapes).retain(|_, shape| std::mem::take(&mut shape.is_seen));
        for (entity, cause) in faults.difference(&cache.faults) {
            problems.report(Problem::new(Some(*entity), cause));
        }
        layout.has_faults = !faults.is_empty();
        cache.faults = faults;
        layout
    }

    /// Sorted by piece.
    #[cfg_attr(not(feature = "mesh"), expect(unused_variables))]
    fn contributors(&self, layout: &mut Layout, faults: &mut Faults) -> Vec<Contributor> {
        let mut contributors = Vec::new();
        for (root, geometry) in &self.roots {
            let placement = match self.placements.of(root) {
                Ok(placement) => placement,
                Err(cause) => {
                    faults.insert((root, cause.to_string()));
                    continue;
                }
            };
            match geometry.source {
                Source::Triangles(_) => contributors.push(Contributor {
                    piece: root,
                    root,
                    placement,
                    mesh: None,
                }),
                #[cfg(feature = "mesh")]
                Source::Meshes => {
                    layout.is_loading |= self.meshes.find(root, placement, &mut contributors);
                }
            }
        }
        contributors.sort_by_key(|contributor| contributor.piece);
        contributors
    }

    /// `None` while they are loading.
    fn triangles(
        &mut self,
        group: &[Contributor],
        changed: &BTreeSet<MeshId>,
    ) -> Option<Result<Triangles, String>> {
        let (_, geometry) = self.roots.get(group[0].root).ok()?;
        let shape = self.cache.shapes.entry(group[0].piece).or_default();
        let meshes = || group.iter().filter_map(|contributor| contributor.mesh);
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
            // Keep the old `Arc` if nothing changed, so that later comparisons are by pointer.
            if read != shape.triangles {
                shape.triangles = read;
            }
        }
        shape.is_seen = true;
        shape.triangles.clone()
    }

    fn piece(
        &self,
        contributor: &Contributor,
        triangles: Result<Triangles, String>,
        catalog: &Catalog,
    ) -> Result<Piece, (Entity, String)> {
        let root = self.roots.get(contributor.root);
        let (_, geometry) = root.map_err(|error| (contributor.root, error.to_string()))?;
        let area = geometry.area.as_ref().map(|name| catalog.area(name));
        let area = area.transpose();
        let area = area.map_err(|fault| (contributor.root, fault.to_string()))?;
        let placement = finite(contributor.placement);
        let mut piece = Piece::new(triangles.map_err(|cause| (contributor.piece, cause))?);
        piece.placement = placement.map_err(|cause| (contributor.piece, cause.to_string()))?;
        piece.surface = Surface::new(area, geometry.blocks);
        piece.is_two_sided = geometry.is_two_sided;
        Ok(piece)
    }
}
