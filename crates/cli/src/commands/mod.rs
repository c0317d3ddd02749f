//! A file for each command, with its `Args` and its `run`.

mod crowd;

use miette::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Walks a list of agents to their goals
    Crowd(crowd::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Crowd(args) => crowd::run(args),
        }
    }
}
