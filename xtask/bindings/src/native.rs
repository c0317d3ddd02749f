//! `Native.g.cs`: csbindgen's declarations, with C#'s own types for text, ids and flags.

use heck::ToUpperCamelCase;
use regex::{Captures, Regex};
use syn::Item;

use crate::Result;
use crate::api::{AliasKind, Api, docs, text_of};

pub fn generate(api: &Api) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let [source, output] = ["api.rs", "Native.cs"].map(|name| folder.path().join(name));
    std::fs::write(&source, rust_source(api))?;
    csbindgen::Builder::default()
        .input_extern_file(source)
        .csharp_namespace("Skirmish")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("skirmish_ffi")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_file_footer(enums(api))
        .generate_csharp_file(&output)?;
    let text = with_csharp_members(&std::fs::read_to_string(output)?)?;
    let lines = text.lines().map(|line| line.trim_end().to_owned() + "\n");
    Ok(Regex::new("\n{3,}")?
        .replace_all(&lines.collect::<String>(), "\n\n")
        .into())
}

/// csbindgen writes a type that it does not know by its name. So it is not shown the aliases of
/// ids and flags, and text gets a name that is then replaced.
fn rust_source(api: &Api) -> String {
    let is_shown = |item: &&Item| match item {
        Item::Const(_) => false,
        Item::Type(alias) => api
            .kind_of(&alias.ident.to_string())
            .is_none_or(|kind| kind == AliasKind::Handle),
        _ => true,
    };
    let items: Vec<_> = api.items.iter().filter(is_shown).map(text_of).collect();
    items.join("\n").replace("* const c_char", "Utf8")
}

/// Flags and text are stored as C has them, so that every runtime can pass a struct as it is.
fn with_csharp_members(text: &str) -> Result<String> {
    let field =
        Regex::new(r"(?m)^        (?:\[MarshalAs\(UnmanagedType.U1\)\] )?public (\S+) @?(\w+);")?;
    let text = field.replace_all(text, |field: &Captures| {
        let (kind, name, public) = (&field[1], &field[2], field[2].to_upper_camel_case());
        let lines = match kind {
            "bool" => format!("public bool {public} {{ readonly get => {name} != 0; set => {name} = value ? (byte)1 : (byte)0; }}\nprivate byte {name};"),
            // Unlike a name, it does not outlive the next call.
            "Utf8" if name == "text" => "public byte* Text;".to_owned(),
            "Utf8" => format!("public readonly string {public} => Utf8.Name({name});\ninternal byte* {name};"),
            _ => format!("public {kind} {public};"),
        };
        format!("        {}", lines.replace('\n', "\n        "))
    });
    // 48 is `LPUTF8Str`, which .NET Standard 2.0 has no name for.
    let text = Regex::new(r"([(,] ?)Utf8 ")?
        .replace_all(&text, "$1[MarshalAs((UnmanagedType)48)] string ");
    let text = text.replace("extern Utf8 ", "extern byte* ");
    // csbindgen documents neither its class nor its delegates.
    Ok(text.replacen(
        "#pragma warning disable",
        "#pragma warning disable CS1591\n#pragma warning disable",
        1,
    ))
}

fn enums(api: &Api) -> String {
    let mut text = String::from("namespace Skirmish\n{\n");
    for alias in &api.aliases {
        let (name, summary) = (&alias.name, &alias.docs);
        let declaration = match alias.kind {
            AliasKind::Handle => continue,
            AliasKind::Id => format!("public enum {name} : ulong"),
            AliasKind::Flags => format!("[Flags]\n    public enum {name} : uint"),
        };
        text += &format!("    {summary}\n    {declaration}\n    {{\n");
        text += "        /// <summary>None.</summary>\n        None = 0,\n";
        for constant in api
            .constants()
            .filter(|constant| text_of(&constant.ty) == *name)
        {
            let member = constant
                .ident
                .to_string()
                .to_upper_camel_case()
                .replacen(name, "", 1);
            let (summary, value) = (docs(&constant.attrs), text_of(&constant.expr));
            text += &format!("        {summary}\n        {member} = {value},\n");
        }
        text += "    }\n\n";
    }
    text.trim_end().to_owned() + "\n}"
}
