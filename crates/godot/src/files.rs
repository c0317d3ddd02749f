//! Data files through Godot's `FileAccess`, which also reads an exported game's pack.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;
use skirmish::Definitions;
use skirmish::load::{Files, LoadError, Loader};

use crate::physics::Physics;

/// Godot gives the time of a change in whole seconds, so files up to this many bytes are compared
/// by their contents too.
const SMALL_FILE: i64 = 1 << 20;

/// What tells one version of a file from the next. A missing file has none.
type Stamp = Option<(u64, Option<GString>)>;

fn stamp(path: &str) -> Stamp {
    FileAccess::file_exists(path).then(|| {
        let is_small = FileAccess::get_size(path) <= SMALL_FILE;
        let contents = is_small.then(|| FileAccess::get_md5(path));
        (FileAccess::get_modified_time(path), contents)
    })
}

/// The files that a load asked for, found or not.
#[derive(Default)]
pub struct Sources {
    /// Such as `res://`, which a `Path` would turn into `res:/`.
    scheme: String,
    stamps: RefCell<BTreeMap<String, Stamp>>,
}

impl Sources {
    pub fn load(path: &str) -> (Self, Result<Definitions<Physics>, LoadError>) {
        let (scheme, path) = path.split_at(path.find("://").map_or(0, |at| at + "://".len()));
        let sources = Self {
            scheme: scheme.into(),
            ..Self::default()
        };
        let loaded = Loader::default().load(&sources, path);
        (sources, loaded)
    }

    pub fn have_changed(&self) -> bool {
        (self.stamps.borrow().iter()).any(|(path, known)| stamp(path) != *known)
    }

    pub fn into_paths(self) -> impl Iterator<Item = String> {
        self.stamps.into_inner().into_keys()
    }
}

impl Files for Sources {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        let path = GString::from(&format!("{}{}", self.scheme, path.display()));
        let path = path.simplify_path().to_string();
        let found = stamp(&path);
        self.stamps.borrow_mut().insert(path.clone(), found.clone());
        found.ok_or(io::ErrorKind::NotFound)?;
        let unreadable = || io::Error::other(format!("{:?}", FileAccess::get_open_error()));
        let mut file = FileAccess::open(&path, ModeFlags::READ).ok_or_else(unreadable)?;
        let length = file.get_length().min(limit + 1);
        Ok(file.get_buffer(length as i64).to_vec().into())
    }
}
