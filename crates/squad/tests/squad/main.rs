//! The crate's tests, as one program.

mod companion;
mod comparison;
mod flank;
mod formation;
mod knowledge;
mod level;
mod roles;
mod saving;
mod search;

use skirmish_squad::Member;
use skirmish_squad::glam::Vec3;

fn config(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// A member that faces -Z.
fn member(id: u32, x: f32, z: f32) -> Member<u32> {
    Member::new(id, Vec3::new(x, 0.0, z), Vec3::NEG_Z).unwrap()
}
