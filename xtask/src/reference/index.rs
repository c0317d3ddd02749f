//! Every declaration of the product, by crate and name.

use std::path::PathBuf;

use miette::{Result, miette};

use super::declarations::{self, Declaration};
use crate::layers::tokens;
use crate::workspace::{Workspace, read_text, short_name};

pub struct Entry {
    pub declaration: Declaration,
    folder: String,
    file: PathBuf,
    /// The paths that its file names, which say where a type comes from.
    paths: Vec<Vec<String>>,
}

pub struct Index(Vec<Entry>);

impl Index {
    pub fn read() -> Result<Self> {
        let mut entries = Vec::new();
        for package in Workspace::read()?.crates() {
            for file in package.sources()? {
                let source = read_text(&file)?;
                let paths: Vec<_> = tokens::paths(&source)?
                    .into_iter()
                    .map(|path| path.segments)
                    .collect();
                let found = declarations::find(&source).into_iter();
                entries.extend(found.filter(|found| !found.summary.is_empty()).map(
                    |declaration| Entry {
                        declaration,
                        folder: short_name(&package.name).unwrap_or_default().into(),
                        file: file.clone(),
                        paths: paths.clone(),
                    },
                ));
            }
        }
        Ok(Self(entries))
    }

    fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Entry> {
        self.0
            .iter()
            .filter(move |entry| entry.declaration.name == name)
    }

    pub fn find(&self, folder: &str, name: &str) -> Result<&Entry> {
        // Of namesakes, the settings are the one with documented members.
        let namesakes = self.named(name).filter(|entry| entry.folder == folder);
        let found = namesakes.max_by_key(|entry| entry.declaration.members.len());
        found.ok_or_else(|| miette!("{folder} declares no documented `{name}`"))
    }

    /// The type that `name`, perhaps written after a `module`, means where `user` is declared.
    pub fn resolve(&self, user: &Entry, module: Option<&str>, name: &str) -> Option<&Entry> {
        let imports = user
            .paths
            .iter()
            .filter(|path| path.last().is_some_and(|last| last == name));
        let mut modules = module
            .into_iter()
            .chain(imports.flatten().map(String::as_str));
        let in_crate = |module: &str| {
            let folder = module.trim_start_matches("skirmish_").replace('_', "-");
            self.find(&folder, name).ok()
        };
        (self
            .named(name)
            .find(|entry| module.is_none() && entry.file == user.file))
        .or_else(|| modules.find_map(in_crate))
        .or_else(|| self.find(&user.folder, name).ok())
    }

    /// A type's name with its crate, which tells it from namesakes and from nodes.
    pub fn title(&self, entry: &Entry) -> String {
        format!("{} ({})", entry.declaration.name, entry.folder)
    }
}
