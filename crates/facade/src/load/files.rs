//! Where data files come from: the disk, or memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// A store of files. Implement it to load from an archive or an engine's asset system.
pub trait Files {
    /// The bytes of the file at `path`. A store may stop reading one byte past `limit`, since
    /// the loader refuses such a file anyway.
    ///
    /// # Errors
    /// If the file is missing or cannot be read.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>>;

    /// The names of the files and folders in `folder`, from which a misspelt one is corrected.
    fn names_in(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        let file = std::fs::File::open(path)?;
        if file.metadata()?.len() > limit {
            return Err(too_large(limit));
        }
        let mut bytes = Vec::new();
        file.take(limit + 1).read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten();
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        names.collect()
    }
}

pub(crate) fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!(
        "it is larger than the limit of {} MiB",
        limit >> 20
    ))
}

/// Files held in memory, for data embedded in a program or fetched some other way.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    files: BTreeMap<PathBuf, Cow<'static, [u8]>>,
}

impl MemoryFiles {
    /// Adds a file, or replaces the one at that path.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) {
        self.files.insert(normalize(path.as_ref()), bytes.into());
    }

    /// Each file's path and bytes, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.files.iter().map(|(path, bytes)| (&**path, &**bytes))
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path, _: u64) -> io::Result<Cow<'_, [u8]>> {
        let bytes = self
            .files
            .get(&normalize(path))
            .ok_or(io::ErrorKind::NotFound)?;
        Ok(Cow::Borrowed(bytes))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let inside = self
            .files
            .keys()
            .filter_map(|path| path.strip_prefix(folder).ok());
        let names = inside.filter_map(|path| path.iter().next()?.to_str());
        names.map(str::to_owned).collect()
    }
}

/// `path` without `.` and `folder/..`, so that a file reached by two routes has one name.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normalized.file_name().is_some() => drop(normalized.pop()),
            _ => normalized.push(part),
        }
    }
    normalized
}
