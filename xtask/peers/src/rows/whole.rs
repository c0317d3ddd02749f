//! A whole tick of `battle`, beside a DetourCrowd that does nothing but move as many agents.

use miette::{IntoDiagnostic, Result, ensure};
use skirmish::scenario::Scenario;

use super::Row;
use crate::ffi::DetourCrowd;
use crate::field::{BATTLE_ROOM, Field, TICK};
use crate::harness::{Bench, Case, Comparison, Run, timed};

pub const ROW: Row = Row {
    key: "whole",
    target: 2.0,
    threads: 1,
    measure,
};

const AGENTS: usize = 1000;
/// By then the squads have met, and the first of the fallen have been replaced.
const WARM_UP_TICKS: usize = 900;
const TIMED_TICKS: usize = 120;

/// The two sides do different jobs, so each is checked by its own measure, and they are compared
/// in agents.
fn measure(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut scenario = Scenario::builtin("battle").into_diagnostic()?;
    scenario.set_enemies(AGENTS).into_diagnostic()?;
    let mut battle = scenario.start().into_diagnostic()?;
    let mut play = |ticks| {
        for _ in 0..ticks {
            battle.step(TICK, &()).into_diagnostic()?;
        }
        let world = battle.sim.world();
        let thinking = world
            .actors()
            .filter(|actor| actor.is_alive() && actor.think_interval() == 1);
        Result::<_>::Ok((world.totals().hits, thinking.count()))
    };
    let (mut hits, _) = play(WARM_UP_TICKS)?;
    let mut ours = || {
        let (outcome, time) = timed(|| play(TIMED_TICKS));
        let (total, agents) = outcome?;
        let landed = total - std::mem::replace(&mut hits, total);
        ensure!(landed >= AGENTS as u64 / 10, "only {landed} hits landed");
        Ok(Run {
            time: time.each_of(TIMED_TICKS),
            work: agents as f64,
        })
    };
    let field = Field::new(AGENTS, BATTLE_ROOM);
    let mut peer = || {
        let Run { time, work } = DetourCrowd::time(&field)?;
        ensure!(work >= AGENTS as f64, "its agents came only {work} m");
        let work = field.walkers.len() as f64;
        Ok(Run { time, work })
    };
    let case = Case {
        input: "battle",
        work: "agents",
        tolerance: 0.0,
    };
    Ok(vec![bench.compare(
        &case,
        &mut ours,
        vec![(DetourCrowd::NAME, &mut peer)],
    )?])
}
