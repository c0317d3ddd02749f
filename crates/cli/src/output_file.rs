//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use miette::{Report, Result, miette};
use tempfile::TempPath;

/// A file that is written beside its destination and renamed by [`OutputFile::finish`]. If it is
/// dropped before that, whatever was at the destination stays.
///
/// Create it before long work, so that a wrong path is reported at once.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The temporary file and the one it will replace. A device or a pipe is written directly.
    rename: Option<(TempPath, PathBuf)>,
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
        let existing = fs::metadata(path).ok();
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            let writer = BufWriter::new(File::create(path)?);
            return Ok(Self {
                path: path.to_owned(),
                writer,
                rename: None,
            });
        }
        // A link keeps pointing at the file, rather than being replaced by it.
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = destination.parent().unwrap_or(&destination);
        // Made as any new file is, since a temporary one would be private to its owner.
        let temporary = tempfile::Builder::new()
            .prefix(".skirmish-")
            .make_in(folder, |path| File::create_new(path))?;
        let (file, temporary) = temporary.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self {
            path: path.to_owned(),
            writer: BufWriter::new(file),
            rename: Some((temporary, destination)),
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
            if let Some((temporary, destination)) = self.rename {
                file.sync_all()?;
                drop(file);
                temporary.persist(destination)?;
            }
            Ok(())
        };
        finish().map_err(|error| cannot_write(&self.path, &error))
    }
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
