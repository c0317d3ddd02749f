//! The crate's tests, as one program.

mod claims;
mod cover;
mod cover_properties;
mod level;
mod properties;
mod saving;

fn config(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
