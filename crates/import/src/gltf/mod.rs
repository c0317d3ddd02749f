//! glTF and GLB.
//!
//! Only the library's JSON model is used, and every index is checked when it is followed. The
//! library's own validation rejects files over their textures, and its readers panic on damaged
//! files.

mod accessor;
mod clip;
mod draco;
mod meshopt;
mod model;
mod nodes;
mod primitive;
mod scene;

use std::cell::OnceCell;
use std::path::Path;

use ::gltf::json;
use base64::Engine;

pub(crate) use clip::{Clip, read_clips};
pub(crate) use nodes::{Node, parents_first, read_nodes, scene_transforms};
pub(crate) use scene::read_scene;

use crate::source::{self, ReadFile};
use crate::{Cause, ImportError};

/// A file's JSON with the bytes of its buffers.
pub(crate) struct Document {
    root: model::Root,
    buffers: Vec<Vec<u8>>,
    /// Each view is decompressed on first use, so normals and texture coordinates never are.
    decompressed: Vec<OnceCell<Result<Vec<u8>, Cause>>>,
}

impl Document {
    pub(crate) fn parse(
        file: &Path,
        bytes: &[u8],
        read: ReadFile<'_>,
    ) -> Result<Self, ImportError> {
        let (text, mut blob) = split(bytes).map_err(|cause| cause.in_file(file))?;
        let root = json::deserialize::from_slice::<model::Root>(&text).map_err(|error| {
            Cause::Malformed(format!("not valid glTF 2: {error}")).at_line(file, error.line())
        })?;
        let in_file = |cause: Cause| cause.in_file(file);
        // Compressed views count at their full size, before any is decompressed.
        let compressed = root.buffer_views.iter();
        let compressed = compressed.filter_map(|view| view.extensions.meshopt.as_ref());
        let mut total = compressed.map(meshopt::size).fold(0, u64::saturating_add);
        source::check_size(total).map_err(in_file)?;
        let buffers = root.buffers.iter().map(|buffer| {
            let bytes = read_buffer(file, buffer, &mut blob, read)?;
            total += bytes.len() as u64;
            source::check_size(total).map(|()| bytes)
        });
        Ok(Self {
            buffers: buffers.collect::<Result<_, _>>().map_err(in_file)?,
            decompressed: vec![OnceCell::new(); root.buffer_views.len()],
            root,
        })
    }

    /// The bytes of a buffer view, decompressed if need be.
    fn view(&self, index: usize) -> Result<&[u8], Cause> {
        let view = item("buffer view", &self.root.buffer_views, index)?;
        let Some(packed) = &view.extensions.meshopt else {
            return self.bytes(view.buffer, view.byte_offset, view.byte_length);
        };
        let bytes = self.bytes(packed.buffer, packed.byte_offset, packed.byte_length)?;
        self.decompressed[index]
            .get_or_init(|| meshopt::decode(packed, bytes))
            .as_deref()
            .map_err(Cause::clone)
    }

    fn bytes(&self, buffer: usize, offset: u64, length: u64) -> Result<&[u8], Cause> {
        let bytes = item("buffer", &self.buffers, buffer)?;
        slice(bytes, offset, length).ok_or_else(|| {
            Cause::Malformed(format!(
                "it runs past the end of buffer {buffer}, which has {} bytes",
                bytes.len()
            ))
        })
    }
}

fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes
        .get(usize::try_from(offset).ok()?..)?
        .get(..usize::try_from(length).ok()?)
}

/// The item at `index`, which the error calls a `kind`.
fn item<'a, T>(kind: &str, list: &'a [T], index: usize) -> Result<&'a T, Cause> {
    list.get(index).ok_or_else(|| missing(kind, index))
}

fn missing(kind: &str, index: usize) -> Cause {
    Cause::Malformed(format!("{kind} {index} is used but does not exist"))
}

/// Prefixes an error with the item that it is in, since glTF has no useful line numbers.
fn in_item(place: impl std::fmt::Display, cause: Cause) -> Cause {
    match cause {
        Cause::Malformed(text) => Cause::Malformed(format!("{place}: {text}")),
        other => other,
    }
}

/// The JSON and, for a GLB, the binary chunk.
fn split(bytes: &[u8]) -> Result<(Vec<u8>, Option<Vec<u8>>), Cause> {
    /// The magic number, the version and the length.
    const HEADER_BYTES: u32 = 12;
    if !bytes.starts_with(b"glTF") {
        return Ok((source::without_bom(bytes).to_vec(), None));
    }
    let damaged =
        |detail: String| Cause::Malformed(format!("the GLB is cut short or damaged: {detail}"));
    // The library subtracts the header's size from this length unchecked.
    match bytes
        .get(8..)
        .and_then(<[u8]>::first_chunk)
        .map(|length| u32::from_le_bytes(*length))
    {
        Some(HEADER_BYTES..) => {}
        _ => return Err(damaged("its header has no valid length".to_owned())),
    }
    let glb = ::gltf::Glb::from_slice(bytes).map_err(|error| damaged(error.to_string()))?;
    Ok((glb.json.into_owned(), glb.bin.map(|bin| bin.into_owned())))
}

fn read_buffer(
    file: &Path,
    buffer: &model::Buffer,
    blob: &mut Option<Vec<u8>>,
    read: ReadFile<'_>,
) -> Result<Vec<u8>, Cause> {
    let meshopt = buffer.extensions.meshopt.as_ref();
    if meshopt.is_some_and(|meshopt| meshopt.fallback) {
        return Ok(Vec::new());
    }
    source::check_size(buffer.byte_length)?;
    let Some(uri) = &buffer.uri else {
        // A buffer with no source is an error only if geometry turns out to need it.
        return Ok(blob.take().unwrap_or_default());
    };
    if let Some(data) = uri.strip_prefix("data:") {
        let encoded = data.split_once(',').map_or(data, |(_, encoded)| encoded);
        return base64::engine::general_purpose::STANDARD
            .decode(encoded)
            .map_err(|error| {
                Cause::Malformed(format!("an embedded buffer is not Base64: {error}"))
            });
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let path = file.parent().unwrap_or(Path::new("")).join(&*name);
    read(&path).map_err(|error| {
        Cause::Unreadable(format!(
            "cannot read its buffer {}: {error}",
            path.display()
        ))
    })
}
