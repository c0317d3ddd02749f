//! Primitives in `KHR_draco_mesh_compression`.

use ::gltf::json::Accessor;
use ::gltf::json::validation::Checked;
use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use super::accessor::normalize;
use crate::{Cause, limits};

/// A decompressed primitive.
pub(super) struct Decoded(Mesh);

impl Decoded {
    pub(super) fn new(bytes: &[u8]) -> Result<Self, Cause> {
        let limits = DecodeLimits::default()
            .with_max_points(limits::VERTICES)
            .with_max_faces(limits::TRIANGLES)
            .with_max_decoded_bytes(limits::FILE_BYTES);
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(
                &mut DecoderBuffer::new(bytes).with_limits(limits),
                &mut mesh,
            )
            .map_err(|error| {
                Cause::Malformed(format!(
                    "its Draco data cannot be read ({error}); export the file without compression"
                ))
            })?;
        Ok(Self(mesh))
    }

    /// Three for each triangle.
    pub(super) fn indices(&self) -> Vec<u32> {
        let corners = self.0.faces().iter().flatten();
        corners.map(|corner| corner.0).collect()
    }

    /// The attribute `id` of each vertex. `accessor` says what its numbers mean.
    pub(super) fn attribute<const N: usize>(
        &self,
        id: u32,
        accessor: &Accessor,
    ) -> Result<Vec<[f64; N]>, Cause> {
        let attribute = self.0.attribute_by_unique_id(id);
        let attribute = attribute
            .filter(|attribute| usize::from(attribute.num_components()) == N)
            .ok_or_else(|| {
                Cause::Malformed(format!(
                    "its Draco data has no attribute {id} of {N} numbers"
                ))
            })?;
        let number = |value: f32| match accessor.component_type {
            Checked::Valid(component) if accessor.normalized => {
                normalize(value.into(), component.0)
            }
            _ => value.into(),
        };
        let values = attribute.read_f32s(self.0.num_points(), N);
        let elements = values.as_chunks::<N>().0.iter();
        Ok(elements.map(|element| element.map(number)).collect())
    }
}
