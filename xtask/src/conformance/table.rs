//! The table of measured and required figures.

use std::fmt::{self, Display};

use miette::Result;

#[derive(Default)]
pub struct Table {
    part: &'static str,
    rows: Vec<Row>,
}

struct Row {
    /// The part, the check, what was measured and what is required.
    cells: [String; 4],
    met: bool,
}

impl Table {
    /// Adds a row whose figures are already text.
    pub fn row(
        &mut self,
        check: impl Display,
        measured: impl Display,
        required: impl Display,
        met: bool,
    ) {
        let cells = [
            self.part.to_owned(),
            check.to_string(),
            measured.to_string(),
            required.to_string(),
        ];
        self.rows.push(Row { cells, met });
    }

    pub fn equal<T: PartialEq + Display>(&mut self, check: impl Display, measured: T, required: T) {
        self.row(check, &measured, &required, measured == required);
    }

    pub fn at_most(&mut self, check: impl Display, measured: f64, limit: f64) {
        self.row(
            check,
            figure(measured),
            format!("at most {}", figure(limit)),
            measured <= limit,
        );
    }

    pub fn at_least(&mut self, check: impl Display, measured: f64, limit: f64) {
        self.row(
            check,
            figure(measured),
            format!("at least {}", figure(limit)),
            measured >= limit,
        );
    }

    pub fn near(&mut self, check: impl Display, measured: f64, required: f64, tolerance: f64) {
        let met = (measured - required).abs() <= tolerance;
        self.row(
            check,
            figure(measured),
            format!("{} ± {}", figure(required), figure(tolerance)),
            met,
        );
    }

    /// Runs one part. One that stops with an error, or checks nothing, has missed.
    pub(super) fn part(&mut self, name: &'static str, rows: impl FnOnce(&mut Self) -> Result<()>) {
        self.part = name;
        let before = self.rows.len();
        match rows(self) {
            Ok(()) if self.rows.len() > before => {}
            Ok(()) => self.row("has rows", "no", "yes", false),
            Err(error) => {
                eprintln!("error: {error:#}");
                self.row("runs to its end (see the error above)", "no", "yes", false);
            }
        }
    }

    pub(super) fn missed(&self) -> usize {
        self.rows.iter().filter(|row| !row.met).count()
    }
}

/// At most four decimals, without trailing zeros.
fn figure(value: f64) -> String {
    format!("{value:.4}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["Part", "Check", "Measured", "Required"].map(str::to_owned);
        let rows = self
            .rows
            .iter()
            .map(|row| (&row.cells, if row.met { "ok" } else { "MISSED" }));
        let lines: Vec<_> = [(&header, "Result")].into_iter().chain(rows).collect();
        let widths: [usize; 4] = std::array::from_fn(|column| {
            lines
                .iter()
                .map(|(cells, _)| cells[column].chars().count())
                .max()
                .unwrap_or(0)
        });
        for (cells, verdict) in &lines {
            for (cell, width) in cells.iter().zip(widths) {
                write!(f, "{cell:width$}  ")?;
            }
            writeln!(f, "{verdict}")?;
        }
        writeln!(
            f,
            "conformance: {} passed, {} failed",
            self.rows.len() - self.missed(),
            self.missed()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_past_its_limit_or_not_a_number_misses() {
        for (measured, missed) in [(1.0, 0), (1.2, 2), (0.8, 2), (f64::NAN, 3)] {
            let mut table = Table::default();
            table.at_most("a", measured, 1.0);
            table.at_least("b", measured, 1.0);
            table.near("c", measured, 1.0, 0.1);
            assert_eq!(table.missed(), missed, "{measured}");
        }
    }

    #[test]
    fn a_part_that_fails_or_checks_nothing_misses() {
        let mut table = Table::default();
        table.part("empty", |_| Ok(()));
        table.part("broken", |_| miette::bail!("no file"));
        assert!(table.to_string().ends_with("0 passed, 2 failed\n"));
    }
}
