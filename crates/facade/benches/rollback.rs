//! What keeping a state and going back to it costs, beside two ticks, in a battle of 100 agents.

use divan::Bencher;
use skirmish::Sim;
use skirmish::scenario::Scenario;

const DT: f32 = 1.0 / 30.0;

fn main() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1);
    one_thread.use_current_thread().build_global().unwrap();
    divan::main();
}

/// Ten seconds into the fight, with swings, routes and queries under way.
fn battle() -> Sim {
    let mut scenario = Scenario::builtin("battle").unwrap();
    scenario.set_enemies(100).unwrap();
    let mut run = scenario.start().unwrap();
    for _ in 0..300 {
        run.step(DT, &()).unwrap();
    }
    run.sim
}

/// The samples are few, so that they end before many have fallen.
#[divan::bench(sample_count = 100, sample_size = 1)]
fn two_ticks(bencher: Bencher<'_, '_>) {
    let mut sim = battle();
    bencher.bench_local(|| [(); 2].map(|()| sim.step(DT, &()).unwrap()));
}

/// The route for rollback. It keeps the copy that it goes back to, and frees what it replaces.
#[divan::bench]
fn clone_and_go_back(bencher: Bencher<'_, '_>) {
    let mut sim = battle();
    bencher.bench_local(|| {
        let kept = divan::black_box(sim.clone());
        sim = kept.clone();
    });
}

/// The same where the copy is used up, as in the `rollback` example.
#[divan::bench]
fn clone_and_swap_in(bencher: Bencher<'_, '_>) {
    let mut sim = battle();
    bencher.bench_local(|| sim = divan::black_box(sim.clone()));
}

#[divan::bench]
fn save_to_bytes(bencher: Bencher<'_, '_>) {
    let sim = battle();
    bencher.bench_local(|| sim.save().unwrap());
}

#[divan::bench]
fn save_exact_to_bytes(bencher: Bencher<'_, '_>) {
    let sim = battle();
    bencher.bench_local(|| sim.save_exact().unwrap());
}

#[divan::bench]
fn restore_from_bytes(bencher: Bencher<'_, '_>) {
    let mut sim = battle();
    let bytes = sim.save_exact().unwrap();
    bencher.bench_local(|| sim.restore(&bytes).unwrap());
}
