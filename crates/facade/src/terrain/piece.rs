//! A level whose parts are objects of an engine, which come, go and move.

use std::sync::Arc;

use glam::{Affine3, Vec3};

use super::{Collider, Scenery, Surface, Terrain, TerrainError};
use crate::base::fingerprint;
use crate::navmesh::Level;

/// A part of the level that can be [changed while it runs](crate::Sim::set_piece). A closed solid,
/// such as a pillar, must lie within one piece.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// In its own space, anticlockwise seen from outside.
    pub triangles: Arc<[[Vec3; 3]]>,
    /// From its own space to the world. It may mirror. Default: the identity.
    pub placement: Affine3,
    /// What it is made of. Default: plain ground that blocks all channels.
    pub surface: Surface,
    /// Whether a face is ground from behind too. Default: false.
    pub is_two_sided: bool,
}

/// Triangles that are shared are not compared one by one.
impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        self.placement == other.placement
            && (self.surface, self.is_two_sided) == (other.surface, other.is_two_sided)
            && (Arc::ptr_eq(&self.triangles, &other.triangles) || self.triangles == other.triangles)
    }
}

impl Piece {
    /// A piece of these triangles, with the defaults.
    pub fn new(triangles: impl Into<Arc<[[Vec3; 3]]>>) -> Self {
        Self {
            triangles: triangles.into(),
            placement: Affine3::IDENTITY,
            surface: Surface::default(),
            is_two_sided: false,
        }
    }

    fn to_scenery(&self) -> Scenery {
        let is_mirrored = self.placement.matrix3.determinant() < 0.0;
        let faces = self.triangles.iter().map(|corners| {
            let [a, b, c] = corners.map(|corner| self.placement.transform_point3(corner));
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            (corners, self.surface)
        });
        faces.collect()
    }

    /// A sum over the triangles in their own space. A level is then the same level wherever its
    /// lifts stand, and however its triangles are divided into pieces.
    fn digest(&self) -> u64 {
        let hashes = self.triangles.iter().map(fingerprint);
        hashes.fold(0, u64::wrapping_add)
    }
}

/// A piece that is in the level.
#[derive(Debug)]
pub(super) struct Placed {
    piece: Piece,
    digest: u64,
    pub scenery: Scenery,
    pub collider: Arc<Collider>,
}

fn level_of(piece: &Piece, scenery: &Scenery) -> Level {
    let level = scenery.to_level();
    if piece.is_two_sided {
        level.two_sided()
    } else {
        level
    }
}

impl Terrain {
    pub fn piece(&self, key: u64) -> Option<&Piece> {
        Some(&self.pieces.get(&key)?.piece)
    }

    pub fn pieces(&self) -> impl Iterator<Item = (u64, &Piece)> {
        (self.pieces.iter()).map(|(key, placed)| (*key, &placed.piece))
    }

    /// Sets it on all meshes, or on none.
    pub fn set_piece(&mut self, key: u64, piece: Piece) -> Result<(), TerrainError> {
        let old = self.pieces.get(&key);
        if old.is_some_and(|old| old.piece == piece) {
            return Ok(());
        }
        let moved = old.filter(|old| Arc::ptr_eq(&old.piece.triangles, &piece.triangles));
        let scenery = piece.to_scenery();
        let level = level_of(&piece, &scenery);
        for index in 0..self.meshes.len() {
            if let Err(error) = self.meshes[index].set_piece(key, &level) {
                for mesh in &mut self.meshes[..index] {
                    match old {
                        Some(old) => mesh.set_piece(key, &level_of(&old.piece, &old.scenery))?,
                        None => drop(mesh.remove_piece(key)),
                    }
                }
                return Err(error.into());
            }
        }
        let placed = Placed {
            digest: moved.map_or_else(|| piece.digest(), |old| old.digest),
            collider: Arc::new(scenery.to_collider()),
            piece,
            scenery,
        };
        self.replace_piece(key, Some(placed));
        Ok(())
    }

    pub fn remove_piece(&mut self, key: u64) -> bool {
        let is_there = self.pieces.contains_key(&key);
        if is_there {
            for mesh in &mut self.meshes {
                mesh.remove_piece(key);
            }
            self.replace_piece(key, None);
        }
        is_there
    }

    fn replace_piece(&mut self, key: u64, new: Option<Placed>) {
        let gained = new.as_ref().map_or(0, |new| new.digest);
        let pieces = Arc::make_mut(&mut self.pieces);
        let old = match new {
            Some(new) => pieces.insert(key, Arc::new(new)),
            None => pieces.remove(&key),
        };
        let lost = old.map_or(0, |old| old.digest);
        let base = Arc::make_mut(&mut self.base);
        base.digest = base.digest.wrapping_add(gained).wrapping_sub(lost);
        self.colliders_are_stale = true;
    }
}
