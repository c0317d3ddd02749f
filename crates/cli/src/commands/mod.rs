//! A file for each command, with its `Args` and its `run`.

mod crowd;
mod path;

use miette::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Walks a list of agents to their goals
    Crowd(crowd::Args),
    /// Finds the path between each pair of points, and prints its status and length
    Path(path::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Crowd(args) => crowd::run(args),
            Self::Path(args) => path::run(args),
        }
    }
}
