//! Reads a file whole, within a limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use miette::{Result, ensure, miette};

pub fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let unreadable = |error| miette!("{}: cannot read the file: {error}", path.display());
    let check_size = |bytes: u64| {
        ensure!(
            bytes <= max_bytes,
            "{}: the file is past the limit of {} MiB",
            path.display(),
            max_bytes >> 20
        );
        Ok(())
    };
    let file = File::open(path).map_err(unreadable)?;
    check_size(file.metadata().map_err(unreadable)?.len())?;
    let mut bytes = Vec::new();
    file.take(max_bytes + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    // A pipe has no length to check beforehand.
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}
