//! Tactics against their absence. `cargo xtask conformance tactics` judges the figures that this
//! prints. Its argument is the number of seeds.

mod building;
mod fights;
mod hunts;

const DT: f32 = 1.0 / 30.0;

/// A fight that lasts longer is not won, and a hunt that lasts longer counts as this long.
const MAX_SECONDS: f64 = 180.0;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Result<()> {
    let seeds = std::env::args().nth(1).ok_or("give the number of seeds")?;
    let seeds = seeds.parse()?;
    println!("fights won: {}", fights::fraction_won(seeds)?);

    let (searching, wandering) = hunts::mean_seconds(seeds)?;
    let (radii, best) = (hunts::RADII, wandering.into_iter().fold(f64::MAX, f64::min));
    println!("searchers take {searching:.1} s, and wanderers within {radii:?} m {wandering:.1?} s");
    println!("time of searchers over wanderers: {}", searching / best);
    Ok(())
}
