//! The level's cover, found square by square: as the level loads, or else when it is asked for.
//!
//! A square's cover is a function of the mesh's edges and the colliders there, and is found again
//! when those differ. So the cache never changes an answer, and is no part of a save.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, Weak};

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::adapters::smart_objects_navmesh::{cover_settings, edges};
use crate::base::Kind;
use crate::navmesh::NavMesh;
use crate::smart_objects::{Body, Cover, CoverSettings, Edge, Raycast, Region, find_cover};
use crate::terrain::{Channels, Collider, Geometry, Probe, Terrain};

/// How many metres from a place in cover a point may lie and still name it.
const SAME_PLACE: f32 = 0.25;

/// How far round a square colliders count, in the distances at which a wall may stand.
const MARGIN: f32 = 4.0;

/// A square's column and row.
pub(super) type Square = [i32; 2];

pub(super) fn square_of(point: Vec3) -> Square {
    (point.xz() / Region::SQUARE_SIZE).floor().as_ivec2().into()
}

/// The squares that the box between two corners touches.
pub(super) fn squares_between(min: Vec3, max: Vec3) -> impl Iterator<Item = Square> {
    let ([left, top], [right, bottom]) = (square_of(min), square_of(max));
    (left..=right).flat_map(move |column| (top..=bottom).map(move |row| [column, row]))
}

/// Rays against what stops a shot.
pub(crate) fn shot_rays(geometry: &dyn Geometry) -> impl Raycast + Copy {
    ShotRays(geometry)
}

#[derive(Clone, Copy)]
struct ShotRays<'a>(&'a dyn Geometry);

impl Raycast for ShotRays<'_> {
    fn cast(&self, from: Vec3, to: Vec3) -> Option<f32> {
        self.0.ray(from, to, Probe::new(Channels::PROJECTILE, &[]))
    }

    fn is_blocked(&self, from: Vec3, to: Vec3) -> bool {
        (self.0).is_blocked(from, to, Probe::new(Channels::PROJECTILE, &[]))
    }
}

#[derive(Debug)]
struct Found {
    edges: Vec<Edge>,
    colliders: Vec<Weak<Collider>>,
    /// Filled outside the cache's lock, so that only those who want this square wait for it.
    cover: OnceLock<Vec<Cover>>,
}

impl Found {
    fn has_inputs_of(&self, other: &Self) -> bool {
        let mut pairs = self.colliders.iter().zip(&other.colliders);
        self.edges == other.edges
            && self.colliders.len() == other.colliders.len()
            && pairs.all(|(one, other)| one.ptr_eq(other))
    }
}

/// The mesh, the bits of the body's sizes, and the square.
type Key = (u16, [u32; 3], Square);

/// The revisions of the mesh and of the colliders at which a square was last compared with them.
pub(super) type Revisions = [u64; 2];

#[derive(Debug, Default)]
pub(crate) struct CoverCache(RwLock<BTreeMap<Key, (Revisions, Arc<Found>)>>);

impl Clone for CoverCache {
    fn clone(&self) -> Self {
        let squares = self.0.read().unwrap_or_else(PoisonError::into_inner);
        Self(RwLock::new(squares.clone()))
    }
}

impl CoverCache {
    /// Drops the squares of chunks, pieces and obstacles that are gone.
    pub fn trim(&mut self) {
        let squares = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        squares.retain(|_, (_, found)| found.colliders.iter().all(|it| it.strong_count() > 0));
    }
}

/// The cover of one kind of actor.
#[derive(Clone, Copy)]
pub(crate) struct CoverFinder<'a> {
    cache: &'a CoverCache,
    terrain: &'a Terrain,
    mesh: u16,
    pub body: Body,
}

impl<'a> CoverFinder<'a> {
    pub fn new(cache: &'a CoverCache, terrain: &'a Terrain, kind: &Kind) -> Self {
        let mut body = Body::new(kind.def.radius, kind.def.height);
        if let Some(height) = kind.def.crouch.height {
            body.crouched_height = height.max(body.height / 1000.0).min(body.height);
        }
        Self {
            cache,
            terrain,
            mesh: kind.agent.layer.mesh,
            body,
        }
    }

    fn mesh(self) -> &'a NavMesh {
        &self.terrain.meshes()[usize::from(self.mesh)]
    }

    /// Visits the cover in a sphere, in an order that depends on the level alone.
    pub fn visit_near(self, center: Vec3, radius: f32, mut visit: impl FnMut(&Cover)) {
        let (mut min, mut max) = (center - radius, center + radius);
        // The mesh's bounds take a pass over its tiles, which only a wide search is worth.
        if radius > 4.0 * Region::SQUARE_SIZE {
            let (low, high) = self.mesh().bounds().unwrap_or_default();
            (min, max) = (min.max(low), max.min(high));
        }
        for square in squares_between(min, max) {
            let is_near =
                |it: &&Cover| it.pose.position.distance_squared(center) <= radius * radius;
            self.read(square, |cover| {
                cover.iter().filter(is_near).for_each(&mut visit)
            });
        }
    }

    /// Finds the cover along the walls of the level, or of one chunk of it, given by its meshes.
    pub fn find_all(self, meshes: &[NavMesh]) {
        let walls = meshes[usize::from(self.mesh)].walls();
        let squares: BTreeSet<_> = walls
            .flat_map(|wall| squares_between(wall.start.min(wall.end), wall.start.max(wall.end)))
            .collect();
        (squares.into_par_iter()).for_each(|square| self.read(square, |_| {}));
    }

    /// While these stay the same, so does the cover.
    pub(super) fn revisions(self) -> Revisions {
        [self.mesh().revision(), self.terrain.collider_revision()]
    }

    fn read(self, square: Square, read: impl FnOnce(&[Cover])) {
        let settings = cover_settings(self.mesh(), self.body);
        let found = self.inputs(square, &settings);
        read(found.cover.get_or_init(|| {
            let (edges, rays) = (found.edges.clone(), shot_rays(self.terrain.colliders()));
            // Archetypes and meshes keep to the ranges that it checks.
            find_cover(edges, region_of(square), &rays, &settings).unwrap_or_default()
        }));
    }

    /// The place in cover at a point.
    pub fn at(self, point: Vec3) -> Option<Cover> {
        let distance = |cover: &Cover| cover.pose.position.distance(point);
        let mut nearest: Option<Cover> = None;
        self.visit_near(point, SAME_PLACE, |cover| {
            if nearest.is_none_or(|nearest| distance(cover) < distance(&nearest)) {
                nearest = Some(*cover);
            }
        });
        nearest
    }

    fn inputs(self, square: Square, settings: &CoverSettings) -> Arc<Found> {
        let body = self.body;
        let sizes = [body.radius, body.height, body.crouched_height].map(f32::to_bits);
        let key = (self.mesh, sizes, square);
        let revisions = self.revisions();
        let squares = self.cache.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, found)) = squares.get(&key).filter(|it| it.0 == revisions) {
            return found.clone();
        }
        drop(squares);
        let region = region_of(square);
        let ((min, max), margin) = (region.bounds(), MARGIN * settings.reach.unwrap_or(0.0));
        let present = Arc::new(Found {
            edges: edges(self.mesh(), region),
            colliders: (self.terrain.colliders()).over(min - margin, max + margin),
            cover: OnceLock::new(),
        });
        let mut squares = self.cache.0.write().unwrap_or_else(PoisonError::into_inner);
        let entry = squares.entry(key).or_insert((revisions, present.clone()));
        entry.0 = revisions;
        if !entry.1.has_inputs_of(&present) {
            entry.1 = present;
        }
        entry.1.clone()
    }
}

fn region_of([column, row]: Square) -> Region {
    let middle = Vec3::new(column as f32 + 0.5, 0.0, row as f32 + 0.5) * Region::SQUARE_SIZE;
    Region::covering(middle, middle)
}
