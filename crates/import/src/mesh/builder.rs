//! Builds a [`Mesh`] from what a file's reader finds.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Mesh, Part, Polygon};
use crate::error::check_limit;
use crate::triangulate::triangulate;
use crate::{Cause, Marker, Skipped, limits};

/// Collects a file's vertices and faces, and keeps them within the limits.
#[derive(Default)]
pub(crate) struct MeshBuilder {
    vertices: Vec<Vec3>,
    corners: Vec<u32>,
    polygons: Vec<Polygon>,
    parts: Vec<Part>,
    part_indices: BTreeMap<Part, u32>,
    triangle_count: u64,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) markers: Vec<Marker>,
}

impl MeshBuilder {
    pub(crate) fn vertex_count(&self) -> u32 {
        self.vertices.len() as u32
    }

    pub(crate) fn has_faces(&self) -> bool {
        !self.polygons.is_empty()
    }

    /// The first vertex that a face uses and that is not finite.
    pub(crate) fn first_broken_corner(&self) -> Option<u32> {
        let mut corners = self.corners.iter().copied();
        corners.find(|&corner| !self.vertices[corner as usize].is_finite())
    }

    /// Adds a vertex. It need be finite only if a face uses it.
    pub(crate) fn add_vertex(&mut self, position: Vec3) -> Result<(), Cause> {
        check_limit("vertices", self.vertices.len() as u64 + 1, limits::VERTICES)?;
        self.vertices.push(position);
        Ok(())
    }

    /// The index of `part`, which is added if it is new.
    pub(crate) fn part(&mut self, part: &Part) -> u32 {
        *self.part_indices.entry(part.clone()).or_insert_with(|| {
            self.parts.push(part.clone());
            self.parts.len() as u32 - 1
        })
    }

    /// Adds a face of three or more corners, which must all exist and be finite by
    /// [`MeshBuilder::finish`].
    pub(crate) fn add_face(&mut self, corners: &[u32], part: u32) -> Result<(), Cause> {
        self.triangle_count += corners.len() as u64 - 2;
        check_limit("triangles", self.triangle_count, limits::TRIANGLES)?;
        self.polygons.push(Polygon {
            first_corner: self.corners.len() as u32,
            corner_count: corners.len() as u32,
            part,
        });
        self.corners.extend_from_slice(corners);
        Ok(())
    }

    /// Removes unused vertices, so that a distant or broken one cannot spoil a bake.
    fn drop_unused_vertices(&mut self) {
        let mut new_indices = vec![None; self.vertices.len()];
        for &corner in &self.corners {
            new_indices[corner as usize] = Some(0);
        }
        let mut kept = 0;
        for (old, new) in new_indices.iter_mut().enumerate() {
            if let Some(new) = new {
                *new = kept;
                self.vertices[kept as usize] = self.vertices[old];
                kept += 1;
            }
        }
        self.vertices.truncate(kept as usize);
        for corner in &mut self.corners {
            *corner = new_indices[*corner as usize].unwrap_or_default();
        }
    }

    pub(crate) fn finish(mut self) -> Result<Mesh, Cause> {
        if !self.has_faces() {
            return Err(Cause::NoFaces);
        }
        self.drop_unused_vertices();
        let Self {
            vertices,
            corners,
            polygons,
            parts,
            triangle_count,
            skipped,
            markers,
            ..
        } = self;
        let mut triangles = Vec::with_capacity(triangle_count as usize);
        let mut triangle_parts = Vec::with_capacity(triangle_count as usize);
        for polygon in &polygons {
            let face = &corners[polygon.first_corner as usize..][..polygon.corner_count as usize];
            triangulate(&vertices, face, &mut triangles);
            triangle_parts.resize(triangles.len(), polygon.part);
        }
        Ok(Mesh {
            vertices,
            triangles,
            triangle_parts,
            parts,
            corners,
            polygons,
            skipped,
            markers,
        })
    }
}
