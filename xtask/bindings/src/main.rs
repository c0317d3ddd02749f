//! Writes the C header and the generated C# from the source of `crates/ffi`. With `--check` it
//! fails if they are out of date.

mod api;
mod header;
mod methods;
mod native;

use std::path::Path;

use api::Api;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let is_check = std::env::args().any(|argument| argument == "--check");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../crates/ffi");
    let api = Api::read(&folder.join("src/lib.rs"))?;
    let files = [
        ("include/skirmish.h", header::generate(&api)?),
        ("csharp/Native.g.cs", native::generate(&api)?),
        ("csharp/Methods.g.cs", methods::generate(&api)?),
    ];
    for (name, text) in files {
        let path = folder.join(name);
        // Git may have given the file other line ends.
        if std::fs::read_to_string(&path).is_ok_and(|held| held.lines().eq(text.lines())) {
            continue;
        }
        if is_check {
            return Err(format!("{name} is out of date; run `cargo xtask ffi generate`").into());
        }
        std::fs::write(path, text)?;
    }
    Ok(())
}
