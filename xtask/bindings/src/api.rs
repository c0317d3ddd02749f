//! The public items of `crates/ffi`.

use std::path::Path;

use quote::ToTokens;
use syn::{Attribute, Expr, ExprLit, Item, Lit, Visibility};

use crate::Result;

/// An alias of an integer, which C# gets as a type of its own.
pub struct Alias {
    pub name: String,
    pub kind: AliasKind,
    pub docs: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AliasKind {
    /// A `u64` that is destroyed after use.
    Handle,
    /// A `u64` whose name ends in `Id`.
    Id,
    /// A `u32` with constants for its bits.
    Flags,
}

pub struct Api {
    /// In the order of the source, with the functions' bodies emptied.
    pub items: Vec<Item>,
    pub aliases: Vec<Alias>,
}

impl Api {
    pub fn read(top: &Path) -> Result<Self> {
        let mut items = Vec::new();
        collect(top, &mut items)?;
        let aliases = items.iter().filter_map(alias).collect();
        Ok(Self { items, aliases })
    }

    pub fn constants(&self) -> impl Iterator<Item = &syn::ItemConst> {
        self.items.iter().filter_map(|item| match item {
            Item::Const(constant) => Some(constant),
            _ => None,
        })
    }

    pub fn functions(&self) -> impl Iterator<Item = &syn::ItemFn> {
        self.items.iter().filter_map(|item| match item {
            Item::Fn(function) => Some(function),
            _ => None,
        })
    }

    pub fn kind_of(&self, name: &str) -> Option<AliasKind> {
        let alias = self.aliases.iter().find(|alias| alias.name == name);
        alias.map(|alias| alias.kind)
    }
}

/// A module's own items come before those of the modules in it.
fn collect(file: &Path, items: &mut Vec<Item>) -> Result<()> {
    let mut modules = Vec::new();
    for mut item in syn::parse_file(&std::fs::read_to_string(file)?)?.items {
        let visibility = match &mut item {
            Item::Mod(module) => {
                let path = file.with_file_name(module.ident.to_string());
                let path = if path.is_dir() {
                    path.join("mod.rs")
                } else {
                    path.with_extension("rs")
                };
                modules.push(path);
                continue;
            }
            Item::Fn(function) => {
                function.block.stmts.clear();
                &function.vis
            }
            Item::Const(constant) => &constant.vis,
            Item::Enum(choice) => &choice.vis,
            Item::Struct(structure) => &structure.vis,
            Item::Type(alias) => &alias.vis,
            _ => continue,
        };
        if matches!(visibility, Visibility::Public(_)) {
            items.push(item);
        }
    }
    modules.iter().try_for_each(|module| collect(module, items))
}

fn alias(item: &Item) -> Option<Alias> {
    let Item::Type(alias) = item else { return None };
    let name = alias.ident.to_string();
    let kind = match text_of(&alias.ty).as_str() {
        "u64" if name.ends_with("Id") => AliasKind::Id,
        "u64" => AliasKind::Handle,
        "u32" => AliasKind::Flags,
        _ => return None,
    };
    let docs = docs(&alias.attrs);
    Some(Alias { name, kind, docs })
}

/// The source of some syntax, with a space between its tokens and each `MaybeUninit` taken off.
pub fn text_of(syntax: &impl ToTokens) -> String {
    let text = syntax.to_token_stream().to_string();
    let mut parts = text.split("MaybeUninit < ");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + &part.replacen(" >", "", 1))
}

/// An item's doc comment, as one line of C#'s.
pub fn docs(attributes: &[Attribute]) -> String {
    let docs = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("doc"));
    let lines = docs.filter_map(|doc| match &doc.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(line),
            ..
        }) => Some(line.value()),
        _ => None,
    });
    let text = lines
        .collect::<String>()
        .replace('&', "&amp;")
        .replace('<', "&lt;");
    format!("/// <summary>{}</summary>", text.trim())
}
