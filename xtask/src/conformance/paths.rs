//! Paths: against Detour's answers on baked levels, and against the true shortest on ready-made ones.

use miette::{Result, ensure};
use serde::Deserialize;

use super::context::{RECAST_SETTINGS, parse_csv, read_csv};
use super::{Context, Table};

#[derive(Deserialize)]
struct Reference {
    reachable: u8,
    length: f64,
}

#[derive(Deserialize)]
struct Answer {
    status: String,
    length: Option<f64>,
}

/// A pair's reference answer, and the length of our path if that is complete.
type Outcome = (Reference, Option<f64>);

pub fn rows(context: &Context, table: &mut Table) -> Result<()> {
    for name in ["nav_test", "undulating"] {
        let outcomes = outcomes(context, "levels", name, RECAST_SETTINGS)?;
        let (reachable, others): (Vec<_>, Vec<_>) = outcomes
            .into_iter()
            .partition(|(reference, _)| reference.reachable == 1);
        let check = |what: &str| format!("{name}: {what}");
        let of = |pairs: &[Outcome], which: &str| {
            check(&format!(
                "% complete of the {} pairs that Detour {which}",
                pairs.len()
            ))
        };
        table.at_least(
            of(&reachable, "reaches"),
            percent_complete(&reachable),
            95.0,
        );
        if !others.is_empty() {
            table.at_most(of(&others, "does not"), percent_complete(&others), 1.0);
        }
        table.at_most(
            check("median length over Detour's"),
            quantile(&ratios(&reachable), 0.5),
            1.02,
        );
    }
    for name in ["iron-harvest", "aurora"] {
        let outcomes = outcomes(context, "paths", name, &["--prebuilt"])?;
        let check = |what: &str| format!("{name}: {what}");
        let found = outcomes
            .iter()
            .filter(|(_, length)| length.is_some())
            .count();
        table.equal(check("pairs found"), found, outcomes.len());
        let excess: Vec<f64> = ratios(&outcomes)
            .iter()
            .map(|ratio| 100.0 * (ratio - 1.0))
            .collect();
        let mean = excess.iter().sum::<f64>() / excess.len() as f64;
        table.at_most(check("mean % over the shortest"), mean, 0.5);
        table.at_most(
            check("95th percentile % over the shortest"),
            quantile(&excess, 0.95),
            2.0,
        );
        // A path shorter than the shortest has gone through a wall. Lengths have four decimals.
        table.at_least(
            check("least % over the shortest"),
            quantile(&excess, 0.0),
            -0.1,
        );
    }
    Ok(())
}

fn outcomes(context: &Context, folder: &str, name: &str, flags: &[&str]) -> Result<Vec<Outcome>> {
    let level = context.data(&format!("{folder}/{name}.obj"));
    let pairs = context.data(&format!("paths/{name}.paths.csv"));
    let references: Vec<Reference> = read_csv(&pairs)?;
    let answers: Vec<Answer> = parse_csv(&context.skirmish(&["path", &level, &pairs], flags)?)?;
    ensure!(
        answers.len() == references.len(),
        "{name}: {} answers to {} pairs",
        answers.len(),
        references.len()
    );
    let lengths = answers
        .iter()
        .map(|answer| answer.length.filter(|_| answer.status == "complete"));
    Ok(references.into_iter().zip(lengths).collect())
}

fn percent_complete(outcomes: &[Outcome]) -> f64 {
    100.0
        * outcomes
            .iter()
            .filter(|(_, length)| length.is_some())
            .count() as f64
        / outcomes.len() as f64
}

/// Our lengths over the reference's, in rising order.
fn ratios(outcomes: &[Outcome]) -> Vec<f64> {
    let apart = outcomes
        .iter()
        .filter(|(reference, _)| reference.length > 0.0);
    let mut ratios: Vec<f64> = apart
        .filter_map(|(reference, length)| Some((*length)? / reference.length))
        .collect();
    ratios.sort_by(f64::total_cmp);
    ratios
}

/// Not a number for an empty list, which meets no limit.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    sorted
        .get((share * sorted.len() as f64) as usize)
        .copied()
        .unwrap_or(f64::NAN)
}
