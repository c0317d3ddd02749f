//! What a steady tick allocates. The counts are of the whole process, so this file has one test.

#![cfg(feature = "sim")]

use std::alloc::System;
use std::collections::BTreeMap;

use skirmish::Phase;
use skirmish::scenario::{Run, Scenario};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const DT: f32 = 1.0 / 30.0;
/// By then everyone has taken each branch of its tree, and so has the lists that those need.
const WARM_UP_TICKS: usize = 2_400;
const TICKS: usize = 600;

/// Nobody dies, so nobody is spawned.
fn heal(run: &mut Run) {
    let everyone: Vec<_> = run.sim.world().actors().map(|it| it.id()).collect();
    let health = run.sim.definitions().attribute("Health").unwrap();
    run.sim.with_abilities(|abilities| {
        for id in everyone {
            abilities.set_base(id, health, 120.0).unwrap();
        }
    });
}

#[test]
fn a_steady_tick_allocates_only_its_report_and_its_path_searches() {
    let mut scenario = Scenario::builtin("battle").unwrap();
    scenario.set_enemies(16).unwrap();
    let mut run = scenario.start().unwrap();
    for _ in 0..WARM_UP_TICKS {
        run.step(DT, &()).unwrap();
        heal(&mut run);
    }

    let hits = run.sim.world().totals().hits;
    let (mut searching, mut others) = (0, BTreeMap::new());
    for _ in 0..TICKS {
        let mut counts = Vec::with_capacity(16);
        let mut before = ALLOCATOR.stats();
        let mut count = |phase| {
            let now = ALLOCATOR.stats();
            counts.push((phase, now - before));
            before = now;
        };
        let report = run.step_with(DT, &(), &mut count).unwrap();
        for (phase, stats) in counts {
            let count = stats.allocations + stats.reallocations;
            match phase {
                Phase::Report => {
                    assert_eq!(stats.allocations, usize::from(!report.events.is_empty()))
                }
                Phase::Move => searching += usize::from(count > 0),
                _ => *others.entry(phase).or_insert(0) += count,
            }
        }
        heal(&mut run);
    }
    assert!(run.sim.world().totals().hits > hits + 10);

    println!("moving allocated in {searching} ticks; the other phases: {others:?}");
    // Paths are searched for while agents move, and only for a walk that is not straight.
    assert!(searching < TICKS / 5);
    // What an agent remembers still grows when it meets someone new: who has hurt it, and where it
    // last knew them to be.
    assert!(others.values().sum::<usize>() <= 3);
}
