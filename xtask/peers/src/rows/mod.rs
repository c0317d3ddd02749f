//! A file for each comparison.

mod bake;
mod crowd;
mod path;
mod tree;
mod whole;

use miette::Result;

use crate::harness::{Bench, Comparison};

pub struct Row {
    pub key: &'static str,
    /// The least that the peer's time over ours may be.
    pub target: f64,
    /// The size of the rayon pool that the row runs on. The peers use one thread regardless.
    pub threads: usize,
    /// Gives a comparison for each input.
    pub measure: fn(&Bench) -> Result<Vec<Comparison>>,
}

/// Every row, in the order of the table.
pub const ROWS: &[Row] = &[
    // Recast.
    bake::ONE_THREAD,
    bake::WATERSHED,
    bake::TWO_THREADS,
    // Detour.
    path::ROW,
    // DetourCrowd.
    crowd::ORCA,
    crowd::SAMPLING,
    // A port of RVO2.
    crowd::RVO,
    // bonsai-bt.
    tree::ROW,
    // DetourCrowd, against a whole tick.
    whole::ROW,
];
