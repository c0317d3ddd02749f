//! What an agent of `firefight` costs, beside one of `battle`.

use std::time::Instant;

use skirmish::scenario::{Run, Scenario};

const DT: f32 = 1.0 / 30.0;
const AGENTS: usize = 500;
/// From the start of the advance until most fights are decided.
const SECONDS: usize = 40;

fn start(name: &str) -> Run {
    let mut scenario = Scenario::builtin(name).unwrap();
    scenario.set_enemies(AGENTS).unwrap();
    scenario.start().unwrap()
}

/// Plays a second. Returns the microseconds of each tick, with how many were alive in it.
fn play(run: &mut Run) -> [(f64, f64); 30] {
    [(); 30].map(|()| {
        let living = run.sim.world().actors().filter(|it| it.is_alive()).count();
        let start = Instant::now();
        run.step(DT, &()).unwrap();
        (start.elapsed().as_secs_f64() * 1e6, living as f64)
    })
}

fn main() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    pool.unwrap().install(|| {
        let mut cases = ["battle", "firefight"].map(|name| (name, start(name), Vec::new()));
        // They take turns, so that a change in the machine's speed falls on both alike.
        for _ in 0..SECONDS {
            for (_, run, ticks) in &mut cases {
                ticks.extend(play(run));
            }
        }
        let [battle, firefight] = cases.map(|(name, _, ticks)| {
            let (time, living): (Vec<_>, Vec<_>) = ticks.into_iter().unzip();
            let mean = time.iter().sum::<f64>() / living.iter().sum::<f64>();
            let slowest = time.into_iter().fold(0.0, f64::max) / 1e3;
            println!("{name:9} {mean:.2} µs for each living agent; slowest tick {slowest:.1} ms");
            mean
        });
        println!("firefight costs {:.2} times as much", firefight / battle);
    });
}
