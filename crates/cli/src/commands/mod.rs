//! A file for each command, with its `Args` and its `run`.

mod bake;
mod check;
mod crowd;
mod new;
mod path;
mod query;
mod run;
mod watch;

use miette::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Plays a scenario, and prints a summary
    Run(run::Args),
    /// Plays a scenario live in the debugger, and takes up each saved edit
    Watch(watch::Args),
    /// Writes an editable copy of a built-in scenario
    New(new::Args),
    /// Loads data files, and reports every mistake in them
    Check(check::Args),
    /// Bakes the navmesh of a level, and saves or draws it
    Bake(bake::Args),
    /// Walks a list of agents to their goals
    Crowd(crowd::Args),
    /// Finds the path between each pair of points, and prints its status and length
    Path(path::Args),
    /// Previews an environment query: what each item scored, or which test rejected it
    Query(query::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Run(args) => run::run(args),
            Self::Watch(args) => watch::run(args),
            Self::New(args) => new::run(args),
            Self::Check(args) => check::run(args),
            Self::Bake(args) => bake::run(args),
            Self::Crowd(args) => crowd::run(args),
            Self::Path(args) => path::run(args),
            Self::Query(args) => query::run(args),
        }
    }
}
