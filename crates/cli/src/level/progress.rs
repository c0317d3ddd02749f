//! Progress of a long bake, on standard error. A short one shows nothing.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use skirmish::navmesh::BakeProgress;

use crate::terminal;

/// How long a bake runs before progress is shown.
const DELAY: Duration = Duration::from_millis(500);
/// A log cannot be redrawn, so it gets a line this often.
const LOG_INTERVAL: Duration = Duration::from_secs(2);

pub struct Progress {
    next: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new() -> Self {
        Self {
            next: Instant::now() + DELAY,
            bar: None,
        }
    }

    pub fn show(&mut self, BakeProgress { done, total, .. }: BakeProgress) {
        if Instant::now() < self.next {
            return;
        }
        if let Some(bar) = &self.bar {
            bar.set_position(done as u64);
        } else if stderr().is_terminal() {
            let style =
                ProgressStyle::with_template("baking {wide_bar} {pos} of {len} tiles, {eta} left");
            let bar = ProgressBar::new(total as u64)
                .with_position(done as u64)
                .with_finish(ProgressFinish::AndClear);
            self.bar = Some(bar.with_style(style.expect("the template is valid")));
        } else {
            terminal::note(format_args!("baking: {done} of {total} tiles"));
            self.next = Instant::now() + LOG_INTERVAL;
        }
    }
}
