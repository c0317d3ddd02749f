//! `cargo xtask godot`: builds the add-on, and checks it in the real engine.

mod addon;
mod project;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Subcommand;
use miette::{IntoDiagnostic, Result, WrapErr, ensure, miette};

use self::addon::{Profile, copy_folder};
use self::project::Project;
use crate::cargo::{self, clippy, root};
use crate::summary::Summary;
use crate::workspace::read_text;

/// The add-on is a workspace of its own.
pub const MANIFEST: &str = "crates/godot/Cargo.toml";

const EXAMPLE: &str = "examples/godot";

/// Godot's warnings spare what is under `addons`, so the checks need no static types there.
const CHECKS: &str = "addons/checks";

#[derive(clap::Args, Default)]
pub struct Args {
    /// Without one, it lints the add-on and checks it in the Godot that `GODOT` names
    #[command(subcommand)]
    task: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    /// Builds the add-on for this platform, as target/skirmish-godot.tar.gz
    Pack,
    /// Builds the add-on into examples/godot, which then opens in Godot
    Example,
    /// Times 1,000 walkers beside Godot's own NavigationAgent3D
    Bench,
}

pub fn run(args: &Args) -> Result<()> {
    let archive = root().join("target/skirmish-godot.tar.gz");
    match args.task {
        None => check(),
        Some(Task::Pack) => {
            addon::pack(Profile::Release, &archive)?;
            println!("unpack {} in a Godot project", archive.display());
            Ok(())
        }
        Some(Task::Example) => {
            addon::pack(Profile::Release, &archive)?;
            addon::unpack(&archive, &root().join(EXAMPLE))?;
            add_fighters(&root().join(EXAMPLE))?;
            println!("open {EXAMPLE}/project.godot in Godot");
            Ok(())
        }
        Some(Task::Bench) => {
            addon::pack(Profile::Release, &archive)?;
            let project = Project::new(&archive, &root().join("crates/godot/benches"))?;
            project.import()?;
            print!("{}", project.play(&["--script", "walkers.gd"])?);
            Ok(())
        }
    }
}

fn check() -> Result<()> {
    project::check_engine()?;
    let scratch = tempfile::tempdir().into_diagnostic()?;
    let archive = scratch.path().join("addon.tar.gz");
    let mut summary = Summary::default();
    summary.step("clippy", || {
        [clippy(&format!("--manifest-path {MANIFEST}"))]
    });
    summary.step("gdscript", || {
        [
            gdtoolkit("gdlint", &[]),
            gdtoolkit("gdformat", &["--check"]),
        ]
    });
    summary.step("build", || [addon::pack(Profile::Debug, &archive)]);
    if archive.exists() {
        summary.step("example", || [check_example(&archive)]);
        summary.step("first enemy", || [check_first_enemy(&archive)]);
    }
    summary.finish()
}

fn gdtoolkit(program: &str, flags: &[&str]) -> Result<()> {
    let mut files = Vec::new();
    let folders =
        ["addon", "benches", "tests/checks"].map(|it| root().join("crates/godot").join(it));
    for folder in folders.into_iter().chain([root().join(EXAMPLE)]) {
        files.extend(scripts_in(&folder)?);
    }
    let files = files
        .iter()
        .filter_map(|file| file.strip_prefix(root()).ok());
    cargo::run(
        Command::new(program)
            .current_dir(root())
            .args(flags)
            .args(files),
    )
    .wrap_err("this needs gdtoolkit, from PyPI")
}

fn scripts_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().into_diagnostic()?.flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "gd"));
    paths.sort();
    Ok(paths)
}

/// Gives the example the built-in hero and guardian. A copy that is there may have been edited.
fn add_fighters(example: &Path) -> Result<()> {
    let files = [
        "actors/hero.ron",
        "actors/guardian.ron",
        "rules/combat.ron",
        "rules/damage.csv",
    ];
    let folder = example.join("ai/builtin");
    for file in files.iter().filter(|file| !folder.join(file).exists()) {
        addon::copy_file(
            &root().join("crates/facade/scenarios").join(file),
            &folder.join(file),
        )?;
    }
    // Godot would import the curve table as translations.
    std::fs::write(folder.join(".gdignore"), "").into_diagnostic()
}

/// Runs the checks in a copy of the example, and then plays it from its exported pack alone.
fn check_example(archive: &Path) -> Result<()> {
    let tests = root().join("crates/godot/tests");
    let project = Project::new(archive, &root().join(EXAMPLE))?;
    add_fighters(project.folder())?;
    copy_folder(&tests.join("checks"), &project.folder().join(CHECKS))?;
    copy_folder(&tests.join("export"), project.folder())?;
    // Outside `addons`, where the example's settings demand static types.
    let typed = project.folder().join("typed");
    for script in ["addon/gizmos.gd", "benches/walkers.gd"] {
        let script = root().join("crates/godot").join(script);
        addon::copy_file(&script, &typed.join(script.file_name().unwrap_or_default()))?;
    }
    project.import()?;
    for script in scripts_in(&typed)? {
        project.run(&["--check-only", "--script", &script.to_string_lossy()])?;
    }
    let main = format!("res://{CHECKS}/main.gd");
    project.check(&main, "/test_")?;
    project.export()?.check(&main, "arena/test_guardians")
}

/// Plays the manual's files in an empty project, and expects the lines that the manual shows.
fn check_first_enemy(archive: &Path) -> Result<()> {
    let page = read_text(&root().join("docs/godot-first-enemy.md"))?;
    let block = |language: &str| {
        let after = page.split_once(&format!("```{language}\n"));
        let text = after.and_then(|(_, after)| after.split("```").next());
        text.ok_or_else(|| miette!("the page has no `{language}` block"))
    };
    let project = Project::new(archive, &root().join("crates/godot/tests/first_enemy"))?;
    for (file, language) in [("guard.ron", "ron"), ("main.gd", "gdscript")] {
        std::fs::write(project.folder().join(file), block(language)?).into_diagnostic()?;
    }
    project.import()?;
    let output = project.play(&["--quit-after", "1500"])?;
    ensure!(
        output.contains(block("text")?),
        "the guard's story was:\n{output}"
    );
    Ok(())
}
