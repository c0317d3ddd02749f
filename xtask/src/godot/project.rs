//! Runs Godot, with no window, on a project outside the repository.

use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{IntoDiagnostic, Result, WrapErr, ensure};
use tempfile::TempDir;

use super::addon::{self, copy_folder};
use crate::cargo;

/// One physics tick in each frame, with no waiting. A script that has failed may never quit, so
/// the frames are limited.
const PLAY: &[&str] = &["--fixed-fps", "60", "--quit-after", "60000"];

fn engine() -> Result<Command> {
    let named = PathBuf::from(std::env::var_os("GODOT").unwrap_or_else(|| "godot".into()));
    // It is started in other folders.
    Ok(Command::new(match named.is_file() {
        true => std::path::absolute(named).into_diagnostic()?,
        false => named,
    }))
}

/// Fails before a long build, if there is no engine to run it in.
pub fn check_engine() -> Result<()> {
    cargo::run(engine()?.arg("--version")).wrap_err("set GODOT to the editor of Godot 4.6 or later")
}

pub struct Project {
    folder: TempDir,
    /// The flags that tell Godot where the game is.
    source: [&'static str; 2],
}

impl Project {
    fn empty(source: [&'static str; 2]) -> Result<Self> {
        let folder = tempfile::tempdir().into_diagnostic()?;
        Ok(Self { folder, source })
    }

    /// A copy of `files`, with the add-on unpacked in it.
    pub fn new(archive: &Path, files: &Path) -> Result<Self> {
        let project = Self::empty(["--path", "."])?;
        copy_folder(files, project.folder())?;
        addon::unpack(archive, project.folder())?;
        Ok(project)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Opens it in the editor once, which lists its classes.
    pub fn import(&self) -> Result<()> {
        // Godot 4.6.3 crashes if it quits just after it has found a new extension by itself.
        let made = self.folder().join(".godot");
        std::fs::create_dir(&made).into_diagnostic()?;
        let list = "res://addons/skirmish/skirmish.gdextension\n";
        std::fs::write(made.join("extension_list.cfg"), list).into_diagnostic()?;
        self.run(&["--import"]).map(drop)
    }

    /// The exported pack, with nothing beside it but the add-on's library.
    pub fn export(&self) -> Result<Self> {
        let game = Self::empty(["--main-pack", "game.pck"])?;
        let pack = game.folder().join("game.pck");
        self.run(&["--export-pack", "Pack", &pack.to_string_lossy()])?;
        let library = "addons/skirmish/bin";
        copy_folder(&self.folder().join(library), &game.folder().join(library))?;
        Ok(game)
    }

    /// As [`run`](Self::run), for the game and not the editor.
    pub fn play(&self, arguments: &[&str]) -> Result<String> {
        self.run(&[PLAY, arguments].concat())
    }

    /// Runs the checks that have `chosen` in their names. They judge what is logged themselves.
    pub fn check(&self, script: &str, chosen: &str) -> Result<()> {
        let (output, log) = self.output(&[PLAY, &["--script", script, "--", chosen]].concat())?;
        print!("{output}");
        let has_passed = |line: &str| line.starts_with("all ") && line.ends_with(" passed");
        ensure!(
            output.lines().any(has_passed),
            "the checks did not get to their end:\n{log}"
        );
        Ok(())
    }

    /// Godot's standard output. It fails if Godot logs an error, which does not change its status.
    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        let (output, log) = self.output(arguments)?;
        ensure!(!log.contains("ERROR"), "Godot logged errors:\n{log}");
        Ok(output)
    }

    fn output(&self, arguments: &[&str]) -> Result<(String, String)> {
        eprintln!("$ godot {}", arguments.join(" "));
        let mut command = engine()?;
        command
            .current_dir(self.folder())
            .arg("--headless")
            .args(self.source)
            .args(arguments);
        // The user's own settings are left alone, and no run depends on an earlier one's cache.
        let settings = tempfile::tempdir().into_diagnostic()?;
        for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
            command.env(variable, settings.path());
        }
        let ended = command
            .output()
            .into_diagnostic()
            .wrap_err("cannot start Godot")?;
        let [output, log] =
            [&ended.stdout, &ended.stderr].map(|it| String::from_utf8_lossy(it).into_owned());
        ensure!(
            ended.status.success(),
            "Godot failed ({}):\n{output}{log}",
            ended.status
        );
        Ok((output, log))
    }
}
