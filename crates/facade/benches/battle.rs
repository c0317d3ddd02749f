//! How the `battle` scenario scales: with agents, with threads, and when all set off at once.
//!
//! It needs the time of every single tick of a long run, so it keeps its own clock.

use std::time::Instant;

use skirmish::scenario::{Run, Scenario};
use skirmish::{ActorId, Move};

const DT: f32 = 1.0 / 30.0;
/// By then the squads have met, and the first of the fallen have been replaced.
const WARM_UP_TICKS: usize = 900;
/// The cases take turns, so that a change in the machine's speed falls on all alike.
const ROUNDS: usize = 10;
const TICKS_A_ROUND: usize = 30;

fn battle(agents: usize) -> Run {
    let mut scenario = Scenario::builtin("battle").unwrap();
    scenario.set_enemies(agents).unwrap();
    let mut run = scenario.start().unwrap();
    play(&mut run, WARM_UP_TICKS);
    run
}

/// The milliseconds of each tick.
fn play(run: &mut Run, ticks: usize) -> Vec<f64> {
    let times = (0..ticks).map(|_| {
        let start = Instant::now();
        run.step(DT, &()).unwrap();
        start.elapsed().as_secs_f64() * 1e3
    });
    times.collect()
}

/// Stops every brain's errand and sends each agent to where another, far down the list, stands.
fn send_everyone_off(run: &mut Run) {
    let actors = run.sim.world().actors();
    let (ids, places): (Vec<ActorId>, Vec<_>) =
        actors.map(|actor| (actor.id(), actor.position())).unzip();
    for (id, goal) in ids.iter().zip(places.iter().cycle().skip(ids.len() / 2)) {
        run.sim.brain_mut(*id).unwrap().pause();
        run.sim.order_move(*id, Move::to(*goal)).unwrap();
    }
}

fn report(case: &str, times: &mut [f64]) {
    times.sort_by(f64::total_cmp);
    let [median, slow] = [50, 99].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!(
        "{case:38} median {median:6.2} ms, 99th percentile {:.2} times that",
        slow / median
    );
}

/// Linux only.
fn resident_kilobytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    line.split_whitespace().next()?.parse().ok()
}

fn main() {
    let pools = [1, 2].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    });
    let small = battle(1_000);
    let before = resident_kilobytes();
    let mut runs = [small, battle(10_000)];
    if let Some((before, after)) = before.zip(resident_kilobytes()) {
        println!(
            "{:.1} KB an agent, with its share of the level",
            (after - before) / 10_000.0
        );
    }

    let mut cases = [
        ("1,000 agents", 0, &pools[0], Vec::new()),
        ("10,000 agents", 1, &pools[0], Vec::new()),
        ("10,000 agents on two threads", 1, &pools[1], Vec::new()),
    ];
    // They fill the caches as one large battle does, which tells that cost from growth in the work.
    let (mut ten, mut times_of_ten) = ([1_000; 10].map(battle), Vec::new());
    for _ in 0..ROUNDS {
        let tick_of_ten = |_| ten.iter_mut().flat_map(|run| play(run, 1)).sum::<f64>();
        pools[0].install(|| times_of_ten.extend((0..TICKS_A_ROUND).map(tick_of_ten)));
        for (_, size, pool, times) in &mut cases {
            times.extend(pool.install(|| play(&mut runs[*size], TICKS_A_ROUND)));
        }
    }
    for (case, _, _, times) in &mut cases {
        report(case, times);
    }
    report("ten battles of 1,000, in turn", &mut times_of_ten);
    for (run, (case, ..)) in runs.iter_mut().zip(&cases) {
        send_everyone_off(run);
        let mut times = pools[0].install(|| play(run, ROUNDS * TICKS_A_ROUND));
        report(&format!("{case}, all given new goals"), &mut times);
    }
}
