use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use glam::Vec3;

use crate::error::check_limit;
use crate::triangulate::triangulate;
use crate::{Cause, ImportError, ImportSettings, Skipped, gltf, limits, obj, source};

/// The names that a file gives to some of its faces. A name that is absent is empty.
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
    /// OBJ can put a face in several groups, so a group name with spaces comes whole and then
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
/// A glTF face that is two-sided faces up, unless it is part of a closed surface. If that is
/// inside out, the face is there twice, once with each winding.
///
/// There is at least one triangle, every vertex is finite and every index is in range.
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
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Polygon {
    first_corner: u32,
    corner_count: u32,
    part: u32,
}

impl Mesh {
    /// Reads an `.obj`, `.gltf` or `.glb` file, and the buffers that it names.
    ///
    /// # Errors
    /// If a file is unreadable, malformed, without faces or past the [`limits`].
    pub fn load(path: impl AsRef<Path>, settings: &ImportSettings) -> Result<Self, ImportError> {
        let path = path.as_ref();
        let bytes = source::read_main(path).map_err(|cause| cause.in_file(path))?;
        Self::from_files(path, &bytes, settings, source::read_disk)
    }

    /// Reads a self-contained file from memory. The extension of `name` gives the format.
    ///
    /// # Errors
    /// As [`Mesh::load`], and if a glTF file names a buffer outside itself.
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: &[u8],
        settings: &ImportSettings,
    ) -> Result<Self, ImportError> {
        Self::from_files(name, bytes, settings, source::read_nothing)
    }

    /// As [`Mesh::from_bytes`], asking `read` for each buffer that a glTF file names, by its
    /// path joined to the folder of `name`.
    ///
    /// # Errors
    /// As [`Mesh::load`].
    pub fn from_files(
        name: impl AsRef<Path>,
        bytes: &[u8],
        settings: &ImportSettings,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ImportError> {
        let name = name.as_ref();
        let in_file = |cause: Cause| cause.in_file(name);
        let transform = settings.transform().map_err(in_file)?;
        source::check_size(bytes.len() as u64).map_err(in_file)?;
        let extension = name.extension().unwrap_or_default().to_ascii_lowercase();
        let builder = match extension.to_str() {
            Some("obj") => obj::read(name, bytes, transform)?,
            Some("gltf" | "glb") => {
                let document = gltf::Document::parse(name, bytes, &mut read)?;
                gltf::read_scene(&document, transform).map_err(in_file)?
            }
            _ => {
                let advice = "unknown format: the name must end in .obj, .gltf or .glb";
                return Err(in_file(Cause::Unsupported(advice.to_owned())));
            }
        };
        builder.finish().map_err(in_file)
    }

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

    /// Each face's vertices as the file has them, before it was cut into triangles.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.polygons.iter().map(|polygon| {
            &self.corners[polygon.first_corner as usize..][..polygon.corner_count as usize]
        })
    }

    /// For each of [`Mesh::polygons`], its index in [`Mesh::parts`].
    pub fn polygon_parts(&self) -> impl ExactSizeIterator<Item = u32> {
        self.polygons.iter().map(|polygon| polygon.part)
    }

    /// What an OBJ file held that could not be used, for showing as warnings. Usually empty.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// The lowest and highest corner of the box round all triangles.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.triangle_positions().flatten().fold(
            (Vec3::INFINITY, Vec3::NEG_INFINITY),
            |(low, high), point| (low.min(point), high.max(point)),
        )
    }
}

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

    /// Keeps a stray vertex, however far away or broken, from spoiling a bake.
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

    fn finish(mut self) -> Result<Mesh, Cause> {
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
        })
    }
}
