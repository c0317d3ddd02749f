//! The rows about time and memory.

use skirmish::glam::Vec3;
use skirmish::scenario::Run;

use super::stage::{BANDS, WARM_UP_TICKS, battle, battle_seen_from, median, play, pool};

const AGENTS: usize = 10_000;
/// The cases of a row take turns, so that a change in the machine's speed falls on all alike.
const ROUNDS: usize = 10;
/// A multiple of every interval of the level of detail.
const TICKS_A_ROUND: usize = 16;
/// Ten seconds, in which everyone has met an enemy and struck.
const OPENING_TICKS: usize = 300;

fn started(agents: usize, ticks: usize) -> Run {
    let mut run = battle(agents).start().unwrap();
    pool(2).install(|| play(&mut run, ticks));
    run
}

/// Linux only.
fn resident_kilobytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|it| it.strip_prefix("VmRSS:"))?;
    line.split_whitespace().next()?.parse().ok()
}

pub fn memory() {
    // The small battle brings in the program's own pages.
    play(&mut battle(100).start().unwrap(), WARM_UP_TICKS);
    let before = resident_kilobytes();
    let mut run = battle(AGENTS).start().unwrap();
    play(&mut run, WARM_UP_TICKS);
    match before.zip(resident_kilobytes()) {
        Some((before, after)) => println!(
            "memory   {:.2} KB for each of 10,000 agents, with its share of the level",
            (after - before) / AGENTS as f64
        ),
        None => println!("memory   is measured only on Linux"),
    }
}

pub fn threads() {
    let (mut run, pools) = (started(AGENTS, WARM_UP_TICKS), [1, 2].map(pool));
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (pool, times) in pools.iter().zip(&mut times) {
            times.extend(pool.install(|| play(&mut run, TICKS_A_ROUND)));
        }
    }
    let [one, two] = times.map(|times| median(&times));
    println!(
        "threads  {:.2} times as fast on two: 10,000 agents take {one:.2} ms on one, {two:.2} ms on two",
        one / two
    );
}

/// The runs are equal, so a tick that is slow in all five is slow by its own work.
pub fn spikes() {
    let scenario = battle(AGENTS);
    let mut least = vec![f64::INFINITY; OPENING_TICKS];
    for _ in 0..5 {
        let times = play(&mut scenario.start().unwrap(), OPENING_TICKS);
        (least.iter_mut().zip(times)).for_each(|(least, time)| *least = least.min(time));
    }
    let ticks = (1..).zip(&least);
    let (tick, worst) = ticks.max_by(|a, b| a.1.total_cmp(b.1)).unwrap();
    let median = median(&least);
    println!(
        "spikes   {:.2} times the median: tick {tick} of 10,000 agents takes {worst:.2} ms, the median {median:.2} ms",
        worst / median
    );
}

pub fn detail() {
    let mut large = battle_seen_from(Vec3::ZERO, 10 * AGENTS).start().unwrap();
    pool(2).install(|| play(&mut large, OPENING_TICKS));
    let mut runs = [large, started(AGENTS, OPENING_TICKS)];
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (run, times) in runs.iter_mut().zip(&mut times) {
            times.extend(play(run, TICKS_A_ROUND));
        }
    }
    let [large, small] = times.map(|times| median(&times));
    let bands = BANDS.map(|(beyond, every)| format!("every {every} beyond {beyond} m"));
    println!(
        "detail   {:.2} times the cost: 100,000 agents ({}) take {large:.2} ms, 10,000 in full {small:.2} ms",
        large / small,
        bands.join(", ")
    );
}
