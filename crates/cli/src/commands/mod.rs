//! A file for each command, with its `Args` and its `run`.

use miette::Result;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {}
    }
}
