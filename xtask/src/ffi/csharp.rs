//! Builds and runs the C#.

use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{IntoDiagnostic, Result, WrapErr};

use super::{Expected, pack, source};
use crate::cargo::{self, quiet_output, root};

/// Nullable references are on in each project. These add the SDK's analyzers and its formatting.
const LINTS: [&str; 3] = [
    "-warnaserror",
    "-property:AnalysisLevel=latest-recommended",
    "-property:EnforceCodeStyleInBuild=true",
];

/// No project needs a package, and this keeps .NET from asking for any.
const NO_PACKAGES: &str =
    "<configuration><packageSources><clear/></packageSources></configuration>";

pub fn check(folder: &Path, expected: &Expected) -> Vec<Result<()>> {
    let prepared = std::fs::write(folder.with_file_name("nuget.config"), NO_PACKAGES)
        .into_diagnostic()
        .and_then(|()| pack::copy_into(&source().join(".editorconfig"), folder));
    let example = build(&folder.join("examples/csharp"), "Guardian", &LINTS);
    let example = example.and_then(|mut example| expected.check(&mut example, folder));
    let tests = build(&folder.join("tests/csharp"), "Tests", &LINTS);
    let tests = tests.and_then(|mut tests| cargo::run(tests.current_dir(folder.join("tests"))));
    vec![prepared, example, tests]
}

/// Makes a project round a `Program.cs` by the manual's commands, and gives its program.
pub fn new_project(project: &Path, folder: &Path) -> Result<Command> {
    let own = project.join("Program.cs");
    let program = std::fs::read(&own).into_diagnostic()?;
    let new = "new console --name FirstEnemy --output . --force --no-restore --no-update-check";
    quiet_output(dotnet().current_dir(project).args(new.split(' ')))?;
    std::fs::write(own, program).into_diagnostic()?;
    let mut add = dotnet();
    add.current_dir(project).args(["add", "reference"]);
    quiet_output(add.arg(folder.join("csharp/Skirmish.csproj")))?;
    build(project, "FirstEnemy", &["-warnaserror"])
}

fn build(project: &Path, name: &str, flags: &[&str]) -> Result<Command> {
    let mut build = dotnet();
    let arguments = "build --disable-build-servers --verbosity quiet --output bin";
    build
        .current_dir(project)
        .args(arguments.split(' '))
        .args(flags);
    cargo::run(&mut build).wrap_err("this job needs the .NET SDK, on the path or in `DOTNET`")?;
    let mut program = dotnet();
    program.arg(project.join(format!("bin/{name}.dll")));
    Ok(program)
}

/// The one that `DOTNET` names, else the one that `.ci/run` installs, else the one on the path.
fn dotnet() -> Command {
    let installed = Some(root().join("target/dotnet/lib/dotnet/dotnet")).filter(|it| it.exists());
    let program = std::env::var_os("DOTNET").map(PathBuf::from).or(installed);
    let mut command = Command::new(program.unwrap_or_else(|| "dotnet".into()));
    command.envs([
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "true"),
        ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true"),
        ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
        ("DOTNET_NOLOGO", "true"),
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "true"),
    ]);
    command
}
