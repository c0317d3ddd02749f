//! Notices when the files of a scenario are saved.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use skirmish::load::{Disk, Files};

/// A file's time of change and its length, or `None` while it is missing.
type Stamp = Option<(Option<SystemTime>, u64)>;

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok(), file.len()))
}

/// The disk, with a note of each file that a load has asked for, found or not.
#[derive(Default)]
pub struct WatchedFiles {
    read: RefCell<BTreeMap<PathBuf, Stamp>>,
    /// The files that differed at the last look.
    changed: BTreeMap<PathBuf, Stamp>,
}

impl WatchedFiles {
    pub fn add(&self, path: &Path) {
        self.read.borrow_mut().insert(path.to_owned(), stamp(path));
    }

    pub fn is_empty(&self) -> bool {
        self.read.borrow().is_empty()
    }

    /// The files that have changed, once they are the same as at the look before: an editor may
    /// empty a file first, and write it next.
    pub fn take_saved(&mut self) -> Vec<PathBuf> {
        let read = self.read.get_mut();
        let changed = read.iter().filter_map(|(path, known)| {
            let now = stamp(path);
            (now != *known).then(|| (path.clone(), now))
        });
        let before = std::mem::replace(&mut self.changed, changed.collect());
        if before != self.changed {
            return Vec::new();
        }
        read.append(&mut self.changed);
        before.into_keys().collect()
    }
}

impl Files for WatchedFiles {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        // Stamped first, so that a save during the read is noticed.
        self.add(path);
        Disk.read(path, limit)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        Disk.names_in(folder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_missing_is_reported_once_it_has_settled() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut files) = (folder.path().join("new.ron"), WatchedFiles::default());
        assert!(files.read(&path, 9).is_err() && files.take_saved().is_empty());
        for text in ["", "()"] {
            std::fs::write(&path, text).unwrap();
            assert!(files.take_saved().is_empty());
        }
        assert_eq!(files.take_saved(), [path]);
        assert!(files.take_saved().is_empty() && files.take_saved().is_empty());
    }
}
