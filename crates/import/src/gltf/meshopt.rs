//! Buffer views in `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::model::MeshoptView;
use crate::Cause;

/// How many bytes a view has once it is decompressed.
pub(super) fn size(view: &MeshoptView) -> u64 {
    u64::from(view.count) * u64::from(view.byte_stride)
}

/// The caller has checked [`size`] against the limit. The library trusts the counts and strides
/// that it is given, so those are checked here.
pub(super) fn decode(view: &MeshoptView, bytes: &[u8]) -> Result<Vec<u8>, Cause> {
    let (count, stride) = (view.count as usize, usize::from(view.byte_stride));
    let damaged = || Cause::Malformed("its meshopt data is damaged".to_owned());
    let decode_indices = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            let mut values = vec![0; count * stride];
            vertexcodec::decode_vertex_buffer(&mut values, count, stride, bytes)
                .map_err(|_| damaged())?;
            return unfilter(view, values);
        }
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => indexcodec::decode_index_buffer::<u32>,
        ("INDICES", 2 | 4) => indexcodec::decode_index_sequence::<u32>,
        (mode, _) => {
            return Err(Cause::Malformed(format!(
                "meshopt has no mode `{mode:.40}` for {count} elements of {stride} bytes"
            )));
        }
    };
    let mut indices = vec![0; count];
    decode_indices(&mut indices, bytes).map_err(|_| damaged())?;
    let narrow = |index: u32| index.to_le_bytes().into_iter().take(stride);
    Ok(indices.into_iter().flat_map(narrow).collect())
}

/// Undoes the filters that positions and keys can have. The others are for normals and colours.
fn unfilter(view: &MeshoptView, bytes: Vec<u8>) -> Result<Vec<u8>, Cause> {
    match (view.filter.as_deref().unwrap_or("NONE"), view.byte_stride) {
        ("NONE", _) => Ok(bytes),
        ("EXPONENTIAL", _) => {
            let words = bytes.as_chunks().0.iter().copied();
            let mut words: Vec<_> = words.map(u32::from_le_bytes).collect();
            vertexfilter::decode_filter_exp(&mut words);
            Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
        }
        ("QUATERNION", 8) => {
            let words = bytes.as_chunks().0.iter().copied();
            let mut words: Vec<_> = words.map(i16::from_le_bytes).collect();
            vertexfilter::decode_filter_quat(&mut words);
            Ok(words.into_iter().flat_map(i16::to_le_bytes).collect())
        }
        (filter, stride) => Err(Cause::Malformed(format!(
            "positions and keys have no meshopt filter `{filter:.40}` for {stride} bytes"
        ))),
    }
}
