//! `skirmish.h`, by cbindgen.

use cbindgen::{Builder, Config, DocumentationStyle, Language, RenameRule, SortKey, Style};

use crate::Result;
use crate::api::{Api, text_of};

const PREAMBLE: &str = "\
// Skirmish: enemy AI for any engine or game server. README.md has these rules in full.
//
// - Every call returns a status, and skirmish_last_error() says why one failed.
// - Free each handle with skirmish_destroy. A handle or an id of 0 names nothing, and is allowed
//   only where a name ends in _or_none. Null is allowed only where one ends in _or_null,
//   and for an array of no items.
// - Text is UTF-8 and ends in NUL. Whatever you pass is copied, and you keep it.
// - Results go into your buffers. `count` gets the number of items, or of bytes with the NUL, that
//   there are, even if `capacity` is too small. Pass NULL and 0 to ask for that alone.
// - `item_size` is the sizeof one item. Fill a struct of settings with its skirmish_default_*
//   call first. These let a later library work with a program that was compiled today.
// - Names in results stay valid for as long as the library is loaded.
// - Any thread may make any call. While one call changes a handle, others on it are refused.
//
// Written by `cargo xtask ffi generate`, from the source of crates/ffi.";

pub fn generate(api: &Api) -> Result<String> {
    let mut config = Config {
        language: Language::C,
        header: Some(PREAMBLE.into()),
        include_guard: Some("SKIRMISH_H".into()),
        no_includes: true,
        sys_includes: ["stdbool.h", "stddef.h", "stdint.h"].map(Into::into).into(),
        cpp_compat: true,
        usize_is_size_t: true,
        style: Style::Type,
        sort_by: SortKey::None,
        tab_width: 4,
        documentation_style: DocumentationStyle::Cxx,
        ..Config::default()
    };
    config.enumeration.rename_variants = RenameRule::QualifiedScreamingSnakeCase;
    config.export.prefix = Some("Skirmish".into());
    config.export.renaming_overrides_prefixing = true;
    for name in api.constants().map(|constant| constant.ident.to_string()) {
        config
            .export
            .rename
            .insert(name.clone(), format!("SKIRMISH_{name}"));
    }
    // cbindgen knows a type by its last name, so it would confuse the crate's private ones.
    let source = tempfile::Builder::new().suffix(".rs").tempfile()?;
    std::fs::write(&source, api.items.iter().map(text_of).collect::<String>())?;
    let mut header = Vec::new();
    Builder::new()
        .with_config(config)
        .with_src(&source)
        .generate()?
        .write(&mut header);
    Ok(String::from_utf8(header)?)
}
