//! Figures that one of the workspace's tests or programs prints.

use std::process::{Command, Stdio};
use std::str::FromStr;

use miette::{IntoDiagnostic, Result, miette};

pub struct Printout(String);

impl Printout {
    /// Runs it, and shows what it printed, since that explains any failure.
    pub fn of(command: &mut Command) -> Result<Self> {
        let output = command
            .stderr(Stdio::inherit())
            .output()
            .into_diagnostic()?;
        let text = String::from_utf8_lossy(&output.stdout);
        eprint!("{text}");
        Ok(Self(text.into_owned()))
    }

    /// The rest of the line after `label`.
    pub fn figure<T: FromStr>(&self, label: &str) -> Result<T> {
        let rest = self.0.split(label).nth(1);
        let figure = rest.and_then(|rest| rest.lines().next()?.parse().ok());
        figure.ok_or_else(|| miette!("it did not get as far as `{label}`"))
    }
}
