//! Atomic file output: a file is written completely or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use miette::{Report, Result, miette};

/// A file that has no name until [`OutputFile::finish`]. If it is dropped or the command is killed
/// before that, nothing is left behind, and whatever was at the destination stays.
///
/// Create it before long work, so that a wrong path is reported at once.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The file that it will replace. A device or a pipe is written directly.
    destination: Option<PathBuf>,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).map_err(|error| cannot_write(path, &error))
    }

    /// For a flag that may be absent.
    pub fn create_if(path: Option<&Path>) -> Result<Option<Self>> {
        path.map(Self::create).transpose()
    }

    fn open(path: &Path) -> io::Result<Self> {
        let (file, destination) = if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            (File::create(path)?, None)
        } else {
            // Follow symbolic links, so that the target is replaced and not the link.
            let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            (
                tempfile::tempfile_in(folder_of(&destination))?,
                Some(destination),
            )
        };
        Ok(Self {
            path: path.to_owned(),
            writer: BufWriter::new(file),
            destination,
        })
    }

    /// Appends to the file. An error names it.
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.writer).map_err(|error| cannot_write(&self.path, &error))
    }

    /// Appends `bytes` and finishes.
    pub fn finish_with(mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write(|out| out.write_all(bytes.as_ref()))?;
        self.finish()
    }

    /// Puts the file in its place.
    pub fn finish(self) -> Result<()> {
        let finish = || {
            let file = self.writer.into_inner()?;
            (self.destination).map_or(Ok(()), |destination| replace(&destination, file))
        };
        finish().map_err(|error| cannot_write(&self.path, &error))
    }
}

/// A file with no name cannot portably be given one, so it is copied, and the copy is renamed.
fn replace(destination: &Path, mut contents: File) -> io::Result<()> {
    // Created with the usual permissions, since a temporary file would be private to its owner.
    let mut copy = tempfile::Builder::new()
        .prefix("skirmish-")
        .suffix(".part")
        .make_in(folder_of(destination), |path| File::create_new(path))?;
    if let Ok(existing) = fs::metadata(destination) {
        copy.as_file().set_permissions(existing.permissions())?;
    }
    contents.rewind()?;
    io::copy(&mut contents, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    Ok(copy.into_temp_path().persist(destination)?)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn cannot_write(path: &Path, error: &io::Error) -> Report {
    miette!("cannot write {}: {error}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_file_stays_until_the_new_one_is_finished() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level.nav");
        fs::write(&path, "old").unwrap();
        let mut abandoned = OutputFile::create(&path).unwrap();
        abandoned
            .write(|out| write!(out, "half").and_then(|()| out.flush()))
            .unwrap();
        // A killed command runs no destructor, so there must be nothing to clean up.
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        drop(abandoned);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        OutputFile::create(&path)
            .unwrap()
            .finish_with("new")
            .unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_missing_folder_or_a_folder_in_the_way_is_reported_at_once() {
        let folder = tempfile::tempdir().unwrap();
        for path in [
            folder.path().join("missing/level.nav"),
            folder.path().to_owned(),
        ] {
            let error = OutputFile::create(&path).err().unwrap().to_string();
            assert!(
                error.starts_with(&format!("cannot write {}: ", path.display())),
                "{error}"
            );
        }
    }
}
