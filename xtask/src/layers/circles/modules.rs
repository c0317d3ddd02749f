//! A crate's module tree, and which module defines what a path names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use miette::{Result, miette};
use quote::ToTokens;
use syn::{Attribute, Ident, Item, ItemMod, UseTree};

use crate::layers::tokens::{self, NamedPath};

/// The names that lead from the crate's root to a module.
pub type ModulePath = Vec<String>;

/// One module, without its test-only items.
#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    /// Every path in its own code that could lead to another module.
    pub paths: Vec<NamedPath>,
    /// The names of its own items.
    defined: BTreeSet<String>,
    /// The path behind each name that a `use` brings in.
    imports: BTreeMap<String, Vec<String>>,
    /// The path before each `*`.
    globs: Vec<Vec<String>>,
}

pub struct ModuleTree(BTreeMap<ModulePath, Module>);

/// What a path names.
enum Target {
    Module(ModulePath),
    ItemOf(ModulePath),
}

/// The lookups in progress, as module and name. Globs and re-exports can lead back to one.
type Lookups = Vec<(ModulePath, String)>;

type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;

impl ModuleTree {
    pub fn read(top: &Path, read: Read) -> Result<Self> {
        let mut tree = Self(BTreeMap::new());
        let text = read(top).ok_or_else(|| miette!("cannot read {}", top.display()))?;
        let folder = top.parent().unwrap_or(top);
        tree.add(Vec::new(), top, folder, &parse(top, &text)?, read)?;
        Ok(tree)
    }

    pub fn modules(&self) -> impl Iterator<Item = (&ModulePath, &Module)> {
        self.0.iter()
    }

    /// The module that defines what `user` calls `segments`, or `None` if it is not of this crate.
    pub fn owner(&self, user: &ModulePath, segments: &[String]) -> Option<ModulePath> {
        match self.resolve(user, segments, &mut Vec::new())? {
            // A lone word that is spelled like a module is a variable or a field.
            Target::Module(_) if segments.len() == 1 => None,
            Target::Module(owner) | Target::ItemOf(owner) => Some(owner),
        }
    }

    /// Adds a module and all below it. Its children's files are in `folder`.
    fn add(
        &mut self,
        path: ModulePath,
        file: &Path,
        folder: &Path,
        items: &[Item],
        read: Read,
    ) -> Result<()> {
        let mut module = Module {
            file: file.to_owned(),
            ..Module::default()
        };
        for item in items {
            match item {
                Item::Mod(child) if is_test_only(&child.attrs) => {}
                Item::Mod(child) => self.add_child(&path, file, folder, child, read)?,
                Item::Use(import) if is_test_only(&import.attrs) => {}
                _ => module.add(item),
            }
        }
        // A name that a `use` brings in is counted at the `use`, and not at each mention.
        let imports = &module.imports;
        module.paths.retain(|path| match &path.segments[..] {
            [name] => !imports.contains_key(name),
            _ => true,
        });
        self.0.insert(path, module);
        Ok(())
    }

    fn add_child(
        &mut self,
        parent: &[String],
        file: &Path,
        folder: &Path,
        child: &ItemMod,
        read: Read,
    ) -> Result<()> {
        let name = child.ident.to_string();
        let folder = folder.join(&name);
        let path = [parent, &[name]].concat();
        if let Some((_, items)) = &child.content {
            return self.add(path, file, &folder, items, read);
        }
        let (text, file) = [folder.with_extension("rs"), folder.join("mod.rs")]
            .into_iter()
            .find_map(|file| Some((read(&file)?, file)))
            .ok_or_else(|| miette!("{}: `mod {}` has no file", file.display(), child.ident))?;
        self.add(path, &file, &folder, &parse(&file, &text)?, read)
    }

    fn resolve(
        &self,
        user: &ModulePath,
        segments: &[String],
        lookups: &mut Lookups,
    ) -> Option<Target> {
        let mut module = user.clone();
        for (index, name) in segments.iter().enumerate() {
            match name.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" | "*" => {}
                _ => match self.look_up(&module, name, lookups) {
                    Some(Target::Module(inner)) => module = inner,
                    Some(item) => return Some(item),
                    None if index == 0 => return None,
                    // Items that a macro defines are not listed.
                    None => return Some(Target::ItemOf(module)),
                },
            }
        }
        Some(Target::Module(module))
    }

    fn look_up(&self, path: &ModulePath, name: &str, lookups: &mut Lookups) -> Option<Target> {
        let module = self.0.get(path)?;
        let child = [&path[..], &[name.to_owned()]].concat();
        if self.0.contains_key(&child) {
            return Some(Target::Module(child));
        }
        if module.defined.contains(name) {
            return Some(Target::ItemOf(path.clone()));
        }
        let lookup = (path.clone(), name.to_owned());
        if lookups.contains(&lookup) {
            return None;
        }
        lookups.push(lookup);
        let found =
            match module.imports.get(name) {
                Some(source) => self.resolve(path, source, lookups),
                None => module.globs.iter().find_map(|glob| {
                    match self.resolve(path, glob, lookups)? {
                        Target::Module(source) => self.look_up(&source, name, lookups),
                        Target::ItemOf(_) => None,
                    }
                }),
            };
        lookups.pop();
        found
    }
}

impl Module {
    fn add(&mut self, item: &Item) {
        // Tokens, unlike the syntax tree, also show the paths inside macro calls.
        self.paths.extend(tokens::paths_in(item.to_token_stream()));
        self.defined.extend(name_of(item).map(Ident::to_string));
        if let Item::Use(import) = item {
            self.add_imports(&[], &import.tree);
        }
    }

    fn add_imports(&mut self, prefix: &[String], tree: &UseTree) {
        let then = |name: &Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(step) => self.add_imports(&then(&step.ident), &step.tree),
            UseTree::Name(leaf) => {
                let path = then(&leaf.ident);
                if let Some(name) = path.iter().rfind(|name| *name != "self") {
                    self.imports.insert(name.clone(), path);
                }
            }
            UseTree::Rename(leaf) => {
                self.imports
                    .insert(leaf.rename.to_string(), then(&leaf.ident));
            }
            UseTree::Glob(_) => self.globs.push(prefix.to_vec()),
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_imports(prefix, tree);
                }
            }
        }
    }
}

fn parse(file: &Path, text: &str) -> Result<Vec<Item>> {
    syn::parse_file(text)
        .map(|parsed| parsed.items)
        .map_err(|error| miette!("{}:{}: {error}", file.display(), error.span().start().line))
}

fn is_test_only(attributes: &[Attribute]) -> bool {
    attributes
        .iter()
        .any(|attribute| tokens::is_test_only(&attribute.meta.to_token_stream()))
}

fn name_of(item: &Item) -> Option<&Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        _ => None,
    }
}
