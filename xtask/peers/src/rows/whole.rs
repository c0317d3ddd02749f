//! A whole tick of `battle`, beside a DetourCrowd that does nothing but move as many agents.

use miette::{IntoDiagnostic, Result, ensure};
use skirmish::World;
use skirmish::crowd::Status;
use skirmish::scenario::Scenario;

use super::Row;
use crate::crowding::{Body, Crowding};
use crate::ffi::DetourCrowd;
use crate::field::{BATTLE_ROOM, Field, TICK};
use crate::harness::{Bench, Case, Comparison, Run, timed_ticks};

pub const ROW: Row = Row {
    key: "whole",
    target: 3.0,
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
    for _ in 0..WARM_UP_TICKS {
        battle.step(TICK, &()).into_diagnostic()?;
    }
    let mut ours = || {
        let before = battle.sim.world().totals().hits;
        let (time, crowding) = timed_ticks(
            &mut battle,
            TIMED_TICKS,
            |battle| battle.step(TICK, &()).map(drop).into_diagnostic(),
            |battle| inspect(battle.sim.world()),
        )?;
        let world = battle.sim.world();
        let landed = world.totals().hits - before;
        ensure!(landed >= AGENTS as u64 / 10, "only {landed} hits landed");
        let thinking =
            (world.actors()).filter(|actor| actor.is_alive() && actor.think_interval() == 1);
        Ok(Run {
            time,
            work: thinking.count() as f64,
            crowding: Some(crowding),
        })
    };
    let field = Field::new(AGENTS, BATTLE_ROOM);
    let mut peer = || {
        let run = DetourCrowd::time(&field)?;
        ensure!(
            run.work >= AGENTS as f64,
            "its agents came only {} m",
            run.work
        );
        let work = field.walkers.len() as f64;
        Ok(Run { work, ..run })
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

fn inspect(world: World<'_>) -> Crowding {
    let living = || world.actors().filter(|actor| actor.is_alive());
    let bodies = living().map(|actor| Body {
        position: actor.position(),
        radius: actor.radius(),
        height: actor.height(),
    });
    let waiting = living().filter(|actor| actor.status() == Some(Status::WaitingForRoute));
    Crowding::of(bodies, waiting.count())
}
