//! Runs the steps of a job, and lists how each went and how long it took.

use std::time::Instant;

use miette::{Result, ensure};

/// Goes on past a failure, so that one run shows everything that needs mending.
#[derive(Default)]
pub struct Summary {
    lines: Vec<String>,
    failures: usize,
}

impl Summary {
    pub fn step<I: IntoIterator<Item = Result<()>>>(
        &mut self,
        name: &str,
        run: impl FnOnce() -> I,
    ) {
        let start = Instant::now();
        let errors: Vec<_> = run().into_iter().filter_map(Result::err).collect();
        let verdict = if errors.is_empty() { "ok" } else { "FAILED" };
        let seconds = start.elapsed().as_secs();
        self.lines
            .push(format!("{name:<14}{verdict:<7}{seconds:>4} s"));
        self.lines
            .extend(errors.iter().map(|error| format!("    {error:#}")));
        self.failures += errors.len();
    }

    pub fn finish(self) -> Result<()> {
        println!("\n{}", self.lines.join("\n"));
        ensure!(self.failures == 0, "{} of the checks failed", self.failures);
        Ok(())
    }
}
