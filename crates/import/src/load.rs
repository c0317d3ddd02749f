//! Loads a [`Mesh`] with the reader for its format.

use std::io;
use std::path::Path;

use crate::{Cause, ImportError, ImportSettings, Mesh, gltf, obj, source};

impl Mesh {
    /// Reads an `.obj`, `.gltf` or `.glb` file, and the buffers that it names.
    ///
    /// # Errors
    /// If a file is unreadable, malformed, without faces or past the [`limits`](crate::limits).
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
}
