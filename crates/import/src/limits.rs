//! The largest input that is accepted.

/// The most bytes in one file, and in all the buffers of a glTF file together, once
/// decompressed: 1 GiB.
pub const FILE_BYTES: u64 = 1 << 30;
/// The most vertices in a mesh, counting each placement of a glTF mesh.
pub const VERTICES: u64 = 50_000_000;
/// The most triangles in a mesh, counting each placement of a glTF mesh.
pub const TRIANGLES: u64 = 50_000_000;
/// The most corners of one OBJ face.
pub const FACE_CORNERS: u64 = 4096;
/// The most keys in one channel of a clip, and in one track; and the most joints in a skin.
pub const KEYS: u64 = 1_000_000;
/// The greatest depth of the glTF node hierarchy.
pub const NODE_DEPTH: u64 = 1024;
