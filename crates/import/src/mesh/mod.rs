//! The triangles of a level.

mod builder;

use glam::Vec3;

pub(crate) use self::builder::MeshBuilder;
use crate::{Marker, Skipped};

/// The object, group and material of a set of faces. A missing name is empty.
#[doc(alias("material", "submesh"))]
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Part {
    /// OBJ's `o`, or the glTF node.
    pub object: String,
    /// OBJ's `g`, or the glTF mesh.
    pub group: String,
    /// OBJ's `usemtl`, or the glTF material.
    pub material: String,
}

impl Part {
    /// The names that are present, from the most specific: material, groups, object.
    ///
    /// OBJ can put a face in several groups, so a group name with spaces is returned whole and then
    /// word by word.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let words = self
            .group
            .split_whitespace()
            .filter(|word| *word != self.group);
        [self.material.as_str(), &self.group]
            .into_iter()
            .chain(words)
            .chain([self.object.as_str()])
            .filter(|name| !name.is_empty())
    }
}

/// All the faces of a file, in metres with Y up, counter-clockwise when seen from outside.
///
/// A two-sided glTF face is flipped to face up, unless it is part of a closed surface. If that
/// surface is inside out, the face appears twice, once with each winding.
///
/// There is at least one triangle, every vertex is finite and every index is in range.
#[doc(alias("StaticMesh", "TriMesh", "level"))]
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    triangle_parts: Vec<u32>,
    parts: Vec<Part>,
    /// The corners of every polygon, one polygon after another.
    corners: Vec<u32>,
    polygons: Vec<Polygon>,
    skipped: Vec<Skipped>,
    markers: Vec<Marker>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Polygon {
    first_corner: u32,
    corner_count: u32,
    part: u32,
}

impl Mesh {
    /// The positions that triangles and polygons refer to, in the file's order. Equal ones are not
    /// merged, and those that no face uses are left out.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Each triangle's three vertices. A face of `n` corners gives `n - 2` triangles.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Each triangle's three positions.
    pub fn triangle_positions(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.triangles
            .iter()
            .map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }

    /// The distinct sets of names that faces carry, in order of first use.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// For each triangle, its index in [`Mesh::parts`].
    pub fn triangle_parts(&self) -> &[u32] {
        &self.triangle_parts
    }

    /// Each face's vertices as the file has them, before triangulation.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.polygons.iter().map(|polygon| {
            &self.corners[polygon.first_corner as usize..][..polygon.corner_count as usize]
        })
    }

    /// For each of [`Mesh::polygons`], its index in [`Mesh::parts`].
    pub fn polygon_parts(&self) -> impl ExactSizeIterator<Item = u32> {
        self.polygons.iter().map(|polygon| polygon.part)
    }

    /// The named nodes of a glTF scene that have no mesh and are no joints, parents first and
    /// otherwise in the file's order. An OBJ file has none.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// The statements of an OBJ file that were skipped, to show as warnings. Usually empty.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// The minimum and maximum corners of the triangles' bounding box.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.triangle_positions().flatten().fold(
            (Vec3::INFINITY, Vec3::NEG_INFINITY),
            |(low, high), point| (low.min(point), high.max(point)),
        )
    }
}
