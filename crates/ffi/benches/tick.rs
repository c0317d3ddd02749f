//! What the C functions add to a tick of 1,000 agents, with every pose and event read.
//!
//! Two equal battles take turns tick by tick, on one thread each, so that a change in the machine's
//! speed falls on both alike. The Rust one only steps, and reads nothing.

use std::hint::black_box;
use std::time::Instant;

use skirmish::scenario::Scenario;
use skirmish_ffi::*;

const AGENTS: u32 = 1000;
const DT: f32 = 1.0 / 30.0;
/// By then the squads have met, and the first of the fallen have been replaced.
const WARM_UP_TICKS: usize = 900;
const TICKS: usize = 1500;
const LIMIT: f64 = 1.1;

struct ThroughC {
    sim: Sim,
    poses: Vec<ActorPose>,
    events: Vec<SimEvent>,
}

fn check(status: Status) {
    assert_eq!(status, Status::Ok);
}

impl ThroughC {
    fn start() -> Self {
        let (mut files, mut scenario, mut sim) = (0, 0, 0);
        // SAFETY: each pointer is to a local or a literal.
        unsafe {
            check(skirmish_files_builtin(&mut files));
            check(skirmish_scenario_load(
                c"battle.ron".as_ptr(),
                files,
                &mut scenario,
            ));
            check(skirmish_scenario_set_enemies(scenario, AGENTS));
            check(skirmish_scenario_start(scenario, &mut sim));
        }
        Self {
            sim,
            poses: vec![ActorPose::default(); 2 * AGENTS as usize],
            events: vec![SimEvent::default(); 200 * AGENTS as usize],
        }
    }

    /// Returns how many events there were.
    fn tick(&mut self) -> usize {
        let Self { sim, poses, events } = self;
        let (mut pose_count, mut event_count, size) = (0, 0, size_of::<SimEvent>());
        check(skirmish_sim_step(*sim, DT));
        // SAFETY: each buffer is passed with its own length.
        unsafe {
            check(skirmish_sim_poses(
                *sim,
                poses.as_mut_ptr(),
                poses.len(),
                &mut pose_count,
            ));
            check(skirmish_sim_events(
                *sim,
                events.as_mut_ptr(),
                events.len(),
                size,
                &mut event_count,
            ));
        }
        black_box(
            poses[..pose_count]
                .iter()
                .map(|pose| pose.position.x)
                .sum::<f32>(),
        );
        black_box(
            events[..event_count]
                .iter()
                .map(|event| event.amount)
                .sum::<f32>(),
        );
        event_count
    }
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let one_thread = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    let mut c = ThroughC::start();
    let mut scenario = Scenario::builtin("battle").unwrap();
    scenario.set_enemies(AGENTS as usize).unwrap();
    let mut rust = scenario.start().unwrap();

    let (mut times, mut events) = (Vec::new(), 0);
    for _ in 0..WARM_UP_TICKS + TICKS {
        let in_rust = one_thread.install(|| milliseconds(|| drop(rust.step(DT, &()).unwrap())));
        times.push((in_rust, milliseconds(|| events += c.tick())));
    }
    let mut digest = 0;
    // SAFETY: the pointer is to a local.
    check(unsafe { skirmish_sim_digest(c.sim, &mut digest) });
    assert_eq!(digest, rust.sim.digest().unwrap(), "the battles differ");

    let events = events / times.len();
    let times = times[WARM_UP_TICKS..].iter();
    let ratio = median(times.clone().map(|(in_rust, in_c)| in_c / in_rust));
    println!(
        "Rust       {:.3} ms",
        median(times.clone().map(|time| time.0))
    );
    println!(
        "Through C  {:.3} ms, with {events} events",
        median(times.map(|time| time.1))
    );
    println!("Median of the ticks' ratios: {ratio:.3}");
    assert!(ratio <= LIMIT, "the limit is {LIMIT}");
}
