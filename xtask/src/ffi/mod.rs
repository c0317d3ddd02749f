//! `cargo xtask ffi`: checks the C library and the C# layer, writes their generated files, or
//! packs them.

mod csharp;
mod pack;

use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{IntoDiagnostic, Result, WrapErr, ensure, miette};
use serde_json::Value;

use crate::cargo::{self, PLAIN_RUST, cargo, quiet_output, root};
use crate::summary::Summary;
use crate::workspace::read_text;

#[derive(clap::Args, Default)]
pub struct Args {
    /// Something else to do than the checks
    chore: Option<Chore>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Chore {
    /// Writes the header and the generated C# from crates/ffi
    Generate,
    /// Builds the library in release, and packs it with the C# layer and the command
    Pack,
}

const BINDINGS: &str = "--manifest-path xtask/bindings/Cargo.toml --target-dir target/bindings";

const WARNINGS: &str = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror";
const SANITIZERS: &str = "-g -fsanitize=address,undefined -fno-sanitize-recover=all";

const C_FILES: [&str; 3] = [
    "examples/c/guardian.c",
    "tests/c/contract.c",
    "tests/c/wrong_calls.c",
];

pub fn run(args: &Args) -> Result<()> {
    match args.chore {
        None => check(),
        Some(Chore::Generate) => cargo::run(&mut cargo(&format!("run --quiet {BINDINGS}"))),
        Some(Chore::Pack) => pack::run(),
    }
}

fn source() -> PathBuf {
    root().join("crates/ffi")
}

/// The examples and the tests are built as a user's are: on a pack outside the repository.
fn check() -> Result<()> {
    let scratch = tempfile::tempdir().into_diagnostic()?;
    let folder = scratch.path().join("skirmish");
    // With a test among the targets, this shares the build of `cargo xtask test`.
    let build = format!("build {PLAIN_RUST} --lib --bin skirmish --test commands");
    pack::lay_out(&mut cargo(&build), &folder)?;
    pack::copy_folder(&source().join("tests"), &folder.join("tests"))?;
    let expected = Expected::from_rust(&folder)?;

    let mut summary = Summary::default();
    summary.step("generated", generated);
    summary.step("lint C", lint_c);
    summary.step("C", || [c_example(&folder, &expected), c_tests(&folder)]);
    summary.step("C#", || csharp::check(&folder, &expected));
    summary.step("manual", || [manual(&folder)]);
    summary.finish()
}

fn generated() -> [Result<()>; 3] {
    [
        "fmt --check --manifest-path xtask/bindings/Cargo.toml".to_owned(),
        format!("clippy --quiet {BINDINGS} -- -D warnings"),
        format!("run --quiet {BINDINGS} -- --check"),
    ]
    .map(|arguments| cargo::run(&mut cargo(&arguments)))
}

fn lint_c() -> [Result<()>; 4] {
    let lint = |program: &str, flags: &str| {
        let mut command = Command::new(program);
        command.current_dir(source()).args(flags.split(' '));
        cargo::run(command.args(C_FILES))
    };
    [
        lint(
            "cc",
            &format!("-std=c99 -fsyntax-only -Iinclude {WARNINGS}"),
        ),
        lint(
            "c++",
            &format!("-x c++ -std=c++11 -fsyntax-only -Iinclude {WARNINGS}"),
        ),
        lint(
            "clang-format",
            "--dry-run --Werror tests/c/arguments.h tests/c/common.h",
        ),
        every_function_is_called_wrongly(),
    ]
}

fn every_function_is_called_wrongly() -> Result<()> {
    let header = read_text(&source().join("include/skirmish.h"))?;
    let calls = read_text(&source().join("tests/c/wrong_calls.c"))?;
    let declared = header
        .lines()
        .filter_map(|line| line.strip_prefix("SkirmishStatus "));
    let names: Vec<_> = declared
        .filter_map(|line| line.split_inclusive('(').next())
        .collect();
    let missing: Vec<_> = names.iter().filter(|name| !calls.contains(*name)).collect();
    ensure!(!names.is_empty(), "found no function in skirmish.h");
    ensure!(
        missing.is_empty(),
        "wrong_calls.c does not call {missing:?}"
    );
    Ok(())
}

/// What both examples must print.
struct Expected([String; 3]);

impl Expected {
    fn from_rust(folder: &Path) -> Result<Self> {
        let mut run = Command::new(folder.join("bin/skirmish"));
        let report = quiet_output(run.args(["run", "guardian", "--seconds", "20", "--json"]))?;
        let report: Value = serde_json::from_str(&report).into_diagnostic()?;
        let digest = report["digest"]
            .as_str()
            .ok_or_else(|| miette!("the report has no digest"))?;
        Ok(Self([
            format!("digest {digest}"),
            "the herald tells 0: Yield!".into(),
            "the herald's tree goes on".into(),
        ]))
    }

    fn check(&self, example: &mut Command, folder: &Path) -> Result<()> {
        let printed = quiet_output(example.arg(folder.join("examples/herald.ron")))?;
        for line in &self.0 {
            ensure!(
                printed.lines().any(|it| it == line),
                "no `{line}` in:\n{printed}"
            );
        }
        println!("{}", self.0.join("\n"));
        Ok(())
    }
}

/// Builds a CMake project under the sanitizers, and gives the folder of its programs.
fn cmake(project: &Path) -> Result<PathBuf> {
    let build = project.join("build");
    let mut configure = Command::new("cmake");
    configure.arg("-S").arg(project).arg("-B").arg(&build);
    configure.arg(format!("-DCMAKE_C_FLAGS={SANITIZERS} {WARNINGS}"));
    quiet_output(&mut configure).wrap_err("this job needs CMake, and a C and a C++ compiler")?;
    quiet_output(Command::new("cmake").arg("--build").arg(&build))?;
    Ok(build)
}

fn c_example(folder: &Path, expected: &Expected) -> Result<()> {
    let programs = cmake(&folder.join("examples/c"))?;
    expected.check(&mut Command::new(programs.join("guardian")), folder)
}

fn c_tests(folder: &Path) -> Result<()> {
    let programs = cmake(&folder.join("tests/c"))?;
    ["contract", "wrong_calls"].iter().try_for_each(|test| {
        cargo::run(Command::new(programs.join(test)).current_dir(folder.join("tests")))
    })
}

/// Follows the manual's page in an empty folder beside the pack, in both languages.
fn manual(folder: &Path) -> Result<()> {
    const STORY: [&str; 6] = [
        "Patrol",
        "sees the player",
        "Chase",
        "loses the player",
        "Search",
        "Patrol",
    ];
    let project = |name: &str, files: &[(&str, &str)]| -> Result<PathBuf> {
        let project = folder.with_file_name(name);
        std::fs::create_dir(&project).into_diagnostic()?;
        let guard = ("guard.ron", sample("first-enemy.md", "ron"));
        let files = files
            .iter()
            .map(|(file, language)| (*file, sample("first-enemy-c.md", language)));
        for (file, text) in files.chain([guard]) {
            std::fs::write(project.join(file), text?).into_diagnostic()?;
        }
        Ok(project)
    };
    let c = project("in-c", &[("CMakeLists.txt", "cmake"), ("main.c", "c")])?;
    let sharp = project("in-csharp", &[("Program.cs", "csharp")])?;
    let programs = [
        (Command::new(cmake(&c)?.join("first-enemy")), &c),
        (csharp::new_project(&sharp, folder)?, &sharp),
    ];
    for (mut program, project) in programs {
        let printed = quiet_output(program.current_dir(project))?;
        let story = printed
            .lines()
            .filter_map(|line| Some(line.split_once(" s  ")?.1));
        ensure!(story.eq(STORY), "{} printed:\n{printed}", project.display());
    }
    Ok(())
}

/// The first sample in a language on a page of the manual.
fn sample(page: &str, language: &str) -> Result<String> {
    let text = read_text(&root().join("docs").join(page))?;
    let rest = text.split_once(&format!("```{language}\n"));
    let sample = rest.and_then(|(_, rest)| rest.split("```").next());
    sample
        .map(str::to_owned)
        .ok_or_else(|| miette!("{page} has no sample in {language}"))
}
