//! Reads files from disk or memory, within the size limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::check_limit;
use crate::{Cause, limits};

/// Gives the bytes of a file that a glTF file names.
pub(crate) type ReadFile<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

/// Reads a whole file from disk, unless it is past the limit.
pub(crate) fn read_disk(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len()).map_err(io::Error::other)?;
    let mut bytes = Vec::new();
    // A pipe has no length to check beforehand.
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads the file that the caller named.
pub(crate) fn read_main(path: &Path) -> Result<Vec<u8>, Cause> {
    read_disk(path).map_err(|error| {
        error
            .downcast()
            .unwrap_or_else(|error| Cause::Unreadable(format!("cannot read the file: {error}")))
    })
}

/// For bytes that come with no other files.
pub(crate) fn read_nothing(_: &Path) -> io::Result<Vec<u8>> {
    Err(io::Error::other(
        "only the glTF file's own bytes were given; embed its buffers or export a GLB",
    ))
}

pub(crate) fn check_size(bytes: u64) -> Result<(), Cause> {
    check_limit("bytes", bytes, limits::FILE_BYTES)
}

/// Drops the byte order mark that Windows editors put first.
pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
