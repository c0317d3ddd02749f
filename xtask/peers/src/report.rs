//! The results, as a table or as JSON.

use crate::harness::{Comparison, Sample};

/// One row's comparisons, one for each of its inputs.
pub struct Outcome {
    pub key: &'static str,
    pub target: f64,
    pub comparisons: Vec<Comparison>,
}

impl Outcome {
    /// The geometric mean over the inputs.
    fn ratio(&self) -> f64 {
        let product: f64 = self.comparisons.iter().map(Comparison::ratio).product();
        product.powf(1.0 / self.comparisons.len() as f64)
    }

    /// A good mean does not excuse losing on one input.
    pub fn is_met(&self) -> bool {
        self.ratio() >= self.target && self.comparisons.iter().all(|input| input.ratio() >= 1.0)
    }
}

pub fn json(outcomes: &[Outcome]) -> serde_json::Value {
    outcomes
        .iter()
        .map(|outcome| (outcome.key, outcome.ratio()))
        .collect()
}

/// Medians with their spread for each input, then the notes, then each row against its target.
pub fn table(outcomes: &[Outcome]) -> String {
    let inputs = outcomes.iter().flat_map(|outcome| {
        outcome.comparisons.iter().map(|input| {
            [
                outcome.key.to_owned(),
                input.input.clone(),
                time(&input.ours),
                time(&input.peer),
                format!("{:.2}", input.ratio()),
                format!("{:.2}", input.processor_ratio()),
                input.peer.name.clone(),
                format!(
                    "{:.0} / {:.0} {}",
                    input.ours.work(),
                    input.peer.work(),
                    input.work
                ),
            ]
        })
    });
    let rows = outcomes.iter().map(|outcome| {
        let verdict = if outcome.is_met() { "ok" } else { "MISSED" };
        [
            outcome.key.to_owned(),
            format!("{:.2}", outcome.ratio()),
            outcome.target.to_string(),
            verdict.to_owned(),
        ]
    });
    let inputs = align(
        [
            "Row",
            "Input",
            "Ours",
            "Theirs",
            "Ratio",
            "In CPU time",
            "Peer",
            "Work, ours / theirs",
        ],
        inputs,
    );
    let mut notes = String::new();
    for outcome in outcomes {
        for input in &outcome.comparisons {
            for note in &input.notes {
                notes += &format!("{}, {}: {note}\n", outcome.key, input.input);
            }
        }
    }
    if !notes.is_empty() {
        notes.push('\n');
    }
    format!(
        "{inputs}\n{notes}{}",
        align(["Row", "Ratio", "At least", "Result"], rows)
    )
}

pub fn time(sample: &Sample) -> String {
    let seconds = sample.median();
    let (value, unit) = match seconds {
        1e-3.. => (seconds * 1e3, "ms"),
        1e-6.. => (seconds * 1e6, "µs"),
        _ => (seconds * 1e9, "ns"),
    };
    format!("{value:.2} {unit} ±{:.0}%", sample.spread() * 100.0)
}

fn align<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let lines: Vec<_> = [header.map(str::to_owned)]
        .into_iter()
        .chain(rows)
        .collect();
    let width = |column: usize| {
        lines
            .iter()
            .map(|line| line[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let lines = lines.iter().map(|line| {
        let cells = line
            .iter()
            .enumerate()
            .map(|(column, cell)| format!("{cell:0$}  ", width(column)));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::harness::tests::with_ratio;

    fn outcome(ratios: [f64; 2]) -> Outcome {
        Outcome {
            key: "path",
            target: 2.0,
            comparisons: ratios.map(with_ratio).into(),
        }
    }

    #[test]
    fn a_row_is_the_geometric_mean_of_its_inputs() {
        assert_eq!(json(&[outcome([2.0, 8.0])]).to_string(), r#"{"path":4.0}"#);
    }

    #[test]
    fn a_row_misses_on_its_mean_or_on_any_input_below_one() {
        assert!(outcome([1.0, 4.0]).is_met());
        assert!(!outcome([1.5, 2.5]).is_met());
        assert!(!outcome([0.9, 50.0]).is_met());
    }
}
