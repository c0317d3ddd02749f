//! Setting up a battle, and timing its ticks.

use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};
use skirmish::DetailBand;
use skirmish::glam::Vec3;
use skirmish::scenario::{Run, Scenario};

pub const DT: f32 = 1.0 / 30.0;
/// By then the squads have met, and the first have fallen.
pub const WARM_UP_TICKS: usize = 900;

/// Metres from the viewer, and every how many ticks those beyond look and think.
pub const BANDS: [(f32, u32); 3] = [(40.0, 2), (80.0, 4), (160.0, 8)];

pub fn battle(agents: usize) -> Scenario {
    let mut scenario = Scenario::builtin("battle").unwrap();
    scenario.set_enemies(agents).unwrap();
    scenario
}

/// A battle with the level of detail of [`BANDS`], and one viewer.
pub fn battle_seen_from(viewer: Vec3, agents: usize) -> Scenario {
    let mut scenario = battle(agents);
    let settings = scenario.settings_mut();
    settings.detail = (BANDS.map(|(beyond, every)| DetailBand::new(beyond, every))).into();
    settings.viewpoints = vec![viewer];
    scenario
}

pub fn pool(threads: usize) -> ThreadPool {
    let builder = ThreadPoolBuilder::new().num_threads(threads);
    builder.build().unwrap()
}

/// The milliseconds of each tick.
pub fn play(run: &mut Run, ticks: usize) -> Vec<f64> {
    let times = (0..ticks).map(|_| {
        let start = Instant::now();
        run.step(DT, &()).unwrap();
        start.elapsed().as_secs_f64() * 1e3
    });
    times.collect()
}

pub fn median(times: &[f64]) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}
