//! `--replay`: the debugger's page of a run or a crowd.

use std::path::{Path, PathBuf};

use miette::Result;
use skirmish_replay::{Recorder, Settings};

use crate::flags;
use crate::output_file::OutputFile;

#[derive(clap::Args)]
#[group(skip)]
pub struct ReplayFlags {
    /// Writes the debugger, with this run in it, as one HTML page
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Records only the agents with these ids, as in 0,3,4
    #[arg(long, value_name = "IDS", value_delimiter = ',', requires = "replay")]
    replay_agents: Option<Vec<u32>>,
    /// Keeps only the end of the run, at least this long
    #[arg(long, value_name = "SECONDS", value_parser = flags::positive, requires = "replay")]
    replay_last: Option<f32>,
}

pub struct Replay {
    pub recorder: Recorder,
    file: OutputFile,
}

/// The default settings, with the name of `subject` as the title.
pub fn settings_for(subject: &Path) -> Settings {
    let name = subject.file_name().unwrap_or(subject.as_os_str());
    Settings::titled(name.to_string_lossy())
}

impl ReplayFlags {
    /// A recording that is named after `subject`, if one was asked for.
    pub fn start(&self, subject: &Path) -> Result<Option<Replay>> {
        let mut settings = settings_for(subject);
        settings.agents = self.replay_agents.clone().map(FromIterator::from_iter);
        settings.last_seconds = self.replay_last.map(f64::from);
        let recorder = Recorder::new(settings);
        let file = OutputFile::create_if(self.replay.as_deref())?;
        Ok(file.map(|file| Replay { recorder, file }))
    }
}

impl Replay {
    pub fn finish(self) -> Result<()> {
        self.file.finish_with(self.recorder.to_html())
    }
}
