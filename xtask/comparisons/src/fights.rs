//! A squad with cover and roles against one that stands and shoots.

use rayon::prelude::*;
use skirmish::scenario::Scenario;
use skirmish::{Ground, Sim};

use crate::{DT, MAX_SECONDS, Result};

/// Whether `team` wins the firefight against a squad that differs only in having no use for cover
/// or roles.
fn wins(ground: &Ground, seed: u64, team: u8) -> Result<bool> {
    let mut scenario = Scenario::builtin("firefight")?;
    scenario.settings_mut().seed = seed;
    let mut sim = scenario.start_on(ground)?.sim;
    let living = |sim: &Sim, is_ours: bool| -> Vec<_> {
        let side = sim
            .world()
            .actors()
            .filter(|it| (it.team() == team) == is_ours);
        side.filter(|it| it.is_alive()).map(|it| it.id()).collect()
    };
    for id in living(&sim, false) {
        sim.set_subtree(id, "Tactics", Some("StandAndShoot"))?;
    }
    let goes_on = |sim: &Sim| [true, false].iter().all(|it| !living(sim, *it).is_empty());
    while goes_on(&sim) && sim.world().time() < MAX_SECONDS {
        sim.step(DT, &())?;
    }
    Ok(living(&sim, false).is_empty() && !living(&sim, true).is_empty())
}

/// Each seed is played from both sides.
pub fn fraction_won(seeds: u64) -> Result<f64> {
    let scenario = Scenario::builtin("firefight")?;
    let ground = Ground::bake(scenario.definitions(), scenario.scenery().into_owned())?;
    let fights = (0..2 * seeds).into_par_iter();
    let won = fights.map(|it| wins(&ground, it / 2, (it % 2) as u8).map(u32::from));
    Ok(f64::from(won.sum::<Result<u32>>()?) / (2 * seeds) as f64)
}
