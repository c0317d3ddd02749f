//! What the live server adds to a tick of 1,000 agents, with no page open and while it records.
//!
//! The calls are timed by themselves, since the difference between two runs would be all noise.

use std::time::{Duration, Instant};

use skirmish::scenario::Scenario;
use skirmish_replay::{Live, Settings};

const DT: f32 = 1.0 / 30.0;
const AGENTS: usize = 1000;
/// By then the squads have met.
const WARM_UP_TICKS: usize = 900;
const TICKS: u32 = 300;
/// The most that an unwatched server may add, in percent.
const LIMIT: f64 = 2.0;

fn main() {
    let mut scenario = Scenario::builtin("battle").unwrap();
    scenario.set_enemies(AGENTS).unwrap();
    let mut run = scenario.start().unwrap();
    for _ in 0..WARM_UP_TICKS {
        run.step(DT, &()).unwrap();
    }
    let mut measure = |case: &str, mut live: Live| {
        let (mut whole, mut stepping) = (Duration::ZERO, Duration::ZERO);
        for _ in 0..TICKS {
            let start = Instant::now();
            assert!(live.should_step());
            let before_step = Instant::now();
            let report = run.step(DT, &()).unwrap();
            stepping += before_step.elapsed();
            live.record(&mut run.sim, &report.events);
            whole += start.elapsed();
        }
        let (step, added) = (stepping / TICKS, (whole - stepping) / TICKS);
        let percent = 100.0 * added.div_duration_f64(step);
        println!(
            "{case:14} a step takes {step:.2?}, and the server adds {added:.2?}: {percent:.3}%"
        );
        percent
    };
    let start = || Live::start(Settings::default()).unwrap();
    let unwatched = measure("no page open", start());
    measure("recording", start().record_always());
    assert!(unwatched < LIMIT);
}
