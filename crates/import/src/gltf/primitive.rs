//! The shape of one primitive: decompressed, morphed and skinned.

use ::gltf::json::mesh::Mode;
use ::gltf::json::validation::Checked;
use glam::{DAffine3, DVec3};

use super::draco::Decoded;
use super::model::Primitive;
use super::{Document, item};
use crate::{Cause, limits};

/// Vertices, and triangles whose indices are in range.
pub(super) struct Shape {
    pub(super) positions: Vec<DVec3>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// Whether skinning has put the positions in world space, so that the node's transform is not
    /// applied.
    pub(super) is_skinned: bool,
}

impl Primitive {
    /// Its triangle mode, or `None` if it is only points or lines or has no positions.
    fn surface_mode(&self) -> Result<Option<Mode>, Cause> {
        match self.mode.unwrap_or(Checked::Valid(Mode::Triangles)) {
            Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => {
                Ok(self.attributes.contains_key("POSITION").then_some(mode))
            }
            Checked::Valid(_) => Ok(None),
            Checked::Invalid => Err(Cause::Malformed(
                "a primitive has an unknown mode".to_owned(),
            )),
        }
    }

    /// Its declared numbers of vertices and triangles.
    pub(super) fn size(&self, document: &Document) -> Result<(u64, u64), Cause> {
        let Some(mode) = self.surface_mode()? else {
            return Ok((0, 0));
        };
        let positions = self.attributes["POSITION"];
        let corners = document.count(self.indices.unwrap_or(positions))?;
        Ok((document.count(positions)?, triangle_count(mode, corners)))
    }

    /// Its shape with these weights for its morph targets and these joint matrices, if it has
    /// any triangles.
    pub(super) fn shape(
        &self,
        document: &Document,
        weights: &[f64],
        joints: Option<&[DAffine3]>,
    ) -> Result<Option<Shape>, Cause> {
        let Some(mode) = self.surface_mode()? else {
            return Ok(None);
        };
        let draco = self.extensions.draco.as_ref();
        let draco = draco.map(|draco| Decoded::new(document.view(draco.buffer_view)?));
        let reader = Reader {
            document,
            primitive: self,
            draco: draco.transpose()?,
        };
        let positions = reader.attribute("POSITION")?.unwrap_or_default();
        let mut shape = Shape {
            triangles: reader.triangles(mode, positions.len() as u32)?,
            positions: positions.into_iter().map(DVec3::from).collect(),
            is_skinned: false,
        };
        reader.morph(&mut shape.positions, weights)?;
        if let Some(joints) = joints.filter(|_| self.attributes.contains_key("JOINTS_0")) {
            reader.skin(&mut shape, joints)?;
        }
        Ok(Some(shape).filter(|shape| !shape.triangles.is_empty()))
    }
}

fn triangle_count(mode: Mode, corners: u64) -> u64 {
    if mode == Mode::Triangles {
        corners / 3
    } else {
        corners.saturating_sub(2)
    }
}

struct Reader<'a> {
    document: &'a Document,
    primitive: &'a Primitive,
    draco: Option<Decoded>,
}

impl Reader<'_> {
    fn attribute<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f64; N]>>, Cause> {
        let Some(&index) = self.primitive.attributes.get(name) else {
            return Ok(None);
        };
        let draco = self.primitive.extensions.draco.as_ref();
        let values = match (
            &self.draco,
            draco.and_then(|draco| draco.attributes.get(name)),
        ) {
            (Some(decoded), Some(&id)) => {
                let accessor = item("accessor", &self.document.root.accessors, index.value())?;
                decoded.attribute(id, accessor)
            }
            _ => (self.document).read(index, ("vertices", limits::VERTICES), |value| value),
        };
        values.map(Some)
    }

    fn triangles(&self, mode: Mode, vertices: u32) -> Result<Vec<[u32; 3]>, Cause> {
        let (mode, indices) = match (&self.draco, self.primitive.indices) {
            (Some(decoded), _) => (Mode::Triangles, decoded.indices()),
            (None, Some(indices)) => {
                let limit = ("indices", 3 * limits::TRIANGLES);
                (mode, self.document.read(indices, limit, |[at]| at as u32)?)
            }
            (None, None) => (mode, (0..vertices).collect()),
        };
        if let Some(index) = indices.iter().find(|&&index| index >= vertices) {
            return Err(Cause::Malformed(format!(
                "a triangle uses vertex {index}, but there are {vertices}"
            )));
        }
        let triangles = (0..triangle_count(mode, indices.len() as u64) as usize).map(|at| {
            let corners = match mode {
                Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
                Mode::TriangleFan => [0, at + 1, at + 2],
                _ => [3 * at, 3 * at + 1, 3 * at + 2],
            };
            corners.map(|corner| indices[corner])
        });
        Ok(triangles.collect())
    }

    fn morph(&self, positions: &mut [DVec3], weights: &[f64]) -> Result<(), Cause> {
        for (target, &weight) in self.primitive.targets.iter().zip(weights) {
            let Some(&offsets) = target.get("POSITION").filter(|_| weight != 0.0) else {
                continue;
            };
            let limit = ("vertices", limits::VERTICES);
            let offsets = self.document.read(offsets, limit, DVec3::from)?;
            check_count("a morph target", offsets.len(), positions.len())?;
            for (position, offset) in positions.iter_mut().zip(offsets) {
                *position += offset * weight;
            }
        }
        Ok(())
    }

    /// Moves each vertex to the weighted mean of where its joints put it.
    fn skin(&self, shape: &mut Shape, matrices: &[DAffine3]) -> Result<(), Cause> {
        #[derive(Clone, Copy, Default)]
        struct Sum {
            position: DVec3,
            weight: f64,
            /// Negative where the joints mirror the mesh.
            handedness: f64,
        }
        let mut sums = vec![Sum::default(); shape.positions.len()];
        for set in 0.. {
            let Some(joints) = self.attribute::<4>(&format!("JOINTS_{set}"))? else {
                break;
            };
            let weights = self.attribute::<4>(&format!("WEIGHTS_{set}"))?;
            let weights = weights.unwrap_or_default();
            check_count("a set of joints", joints.len(), sums.len())?;
            check_count("a set of weights", weights.len(), sums.len())?;
            for (vertex, sum) in sums.iter_mut().enumerate() {
                let influences = joints[vertex].into_iter().zip(weights[vertex]);
                for (joint, weight) in influences.filter(|(_, weight)| *weight != 0.0) {
                    let matrix = item("joint", matrices, joint as usize)?;
                    sum.position += matrix.transform_point3(shape.positions[vertex]) * weight;
                    sum.weight += weight;
                    sum.handedness += matrix.matrix3.determinant().signum() * weight;
                }
            }
        }
        for (position, sum) in shape.positions.iter_mut().zip(&sums) {
            // Rounded weights do not quite add up to 1. Renderers give a vertex with none to joint 0.
            *position = match sum.weight == 0.0 {
                true => item("joint", matrices, 0)?.transform_point3(*position),
                false => sum.position / sum.weight,
            };
        }
        for triangle in &mut shape.triangles {
            if sums[triangle[0] as usize].handedness < 0.0 {
                triangle.swap(1, 2);
            }
        }
        shape.is_skinned = true;
        Ok(())
    }
}

fn check_count(what: &str, found: usize, vertices: usize) -> Result<(), Cause> {
    if found == vertices {
        return Ok(());
    }
    Err(Cause::Malformed(format!(
        "{what} has {found} elements for {vertices} vertices"
    )))
}
