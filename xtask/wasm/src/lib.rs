//! What both platforms play.

use std::error::Error;

use skirmish::scenario::{BUILTIN, Scenario};

const HERTZ: u16 = 30;
const SECONDS: u16 = 60;

/// The digest after a minute of the scenario at this index of [`BUILTIN`].
///
/// # Panics
/// If the scenario cannot be played.
#[expect(unsafe_code, reason = "no other symbol has this name")]
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_digest(scenario: usize) -> u64 {
    play(BUILTIN[scenario]).expect("a built-in scenario plays")
}

fn play(name: &str) -> Result<u64, Box<dyn Error>> {
    let mut scenario = Scenario::builtin(name)?;
    if name == "battle" {
        scenario.set_enemies(16)?;
    }
    let mut run = scenario.start()?;
    for _ in 0..SECONDS * HERTZ {
        run.step(1.0 / f32::from(HERTZ), &())?;
    }
    Ok(run.sim.digest()?)
}
