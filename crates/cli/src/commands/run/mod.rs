//! `skirmish run`: plays a scenario and reports what happened.

mod event_log;
mod report;
mod timings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Result, ensure, miette};
use skirmish::load::Mistake;
use skirmish::scenario::BUILTIN;
use skirmish::{Event, EventKind, Sim, SnapshotError, World};

use self::report::TextReport;
use self::timings::{Times, Timings};
use crate::flags::{self, TICK_RATE};
use crate::output_file::OutputFile;
use crate::replay::{Replay, ReplayFlags};
use crate::scenario::ScenarioFlags;
use crate::trace::Trace;
use crate::{declared, input_file, terminal};

const MAX_SAVE_BYTES: u64 = 2 << 30;
/// Further distinct warnings appear only in the event log.
const MAX_WARNINGS: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario's file or folder, or a built-in: guardian, stealth, ambush, battle, keep,
    /// firefight or village
    #[arg(value_name = "SCENARIO", default_value = "guardian")]
    scenario: PathBuf,
    /// How long to run in all, at 30 Hz
    #[arg(long = "seconds", value_name = "SECONDS", default_value = "120", value_parser = flags::ticks)]
    ticks: u32,
    /// Writes every event, as a line of JSON
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Writes every living actor's pose on every tick, as CSV
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    replay: ReplayFlags,
    /// Saves the final state
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Resumes from a state that was saved with the same scenario and flags
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Prints the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: ScenarioFlags,
}

/// The counts include the time before a resumed save. The timings cover this run only.
#[derive(serde::Serialize)]
struct Summary {
    ticks: u64,
    digest: String,
    actors: usize,
    hits: u64,
    deaths: u64,
    #[serde(flatten)]
    times: Times,
}

pub fn run(args: Args) -> Result<()> {
    let mut events = OutputFile::create_if(args.events.as_deref())?;
    let create_trace = |path| Trace::create(path, TICK_RATE);
    let mut trace = args.trace.as_deref().map(create_trace).transpose()?;
    let save = OutputFile::create_if(args.save.as_deref())?;
    let mut replay = args.replay.start(&args.scenario)?;
    let (mut run, misplaced) = args.flags.start(&args.scenario)?;
    match &args.resume {
        Some(path) => resume(&mut run.sim, path, &args.scenario, args.ticks)?,
        None => record_trace(&mut trace, run.sim.world())?,
    }
    record_replay(&mut replay, &mut run.sim, &[]);
    declared::announce(run.sim.definitions());
    let mut text_report = (!args.json).then(|| TextReport::new(run.sim.world()));
    let (mut timings, mut warnings) = (Timings::default(), BTreeSet::new());
    while run.sim.world().tick() < args.ticks.into() {
        let report = timings
            .step(&mut run, 1.0 / TICK_RATE as f32)
            .into_diagnostic()?;
        declared::finish_due_tasks(&mut run.sim);
        record_trace(&mut trace, run.sim.world())?;
        record_replay(&mut replay, &mut run.sim, &report.events);
        warn(&report.events, &misplaced, &mut warnings);
        if let Some(file) = &mut events {
            file.write(|out| event_log::write(out, &report.events))?;
        }
        if let Some(text_report) = &mut text_report {
            text_report.add_events(run.sim.world(), &report.events);
        }
    }
    if let Some(file) = save {
        file.finish_with(run.sim.save().into_diagnostic()?)?;
    }
    events.map(OutputFile::finish).transpose()?;
    trace.map(Trace::finish).transpose()?;
    replay.map(Replay::finish).transpose()?;
    let summary = summarise(&run.sim, timings)?;
    match text_report {
        Some(text_report) => {
            terminal::print(|out| text_report.write(out, run.sim.world(), &summary))
        }
        None => terminal::print_json(&summary),
    }
}

fn resume(sim: &mut Sim, path: &Path, scenario: &Path, ticks: u32) -> Result<()> {
    let (seed, name) = (sim.settings().seed, path.display());
    let bytes = input_file::read(path, MAX_SAVE_BYTES)?;
    let is_builtin = BUILTIN.iter().any(|name| scenario == Path::new(name));
    let restored = match sim.restore(&bytes) {
        // Built-in trees change between releases, which must not strand a user's save.
        Err(SnapshotError::Changed { kind, .. }) if is_builtin && kind == "tree" => {
            let migration = sim.restore_migrating(&bytes);
            migration.map(|it| it.losses.iter().take(MAX_WARNINGS).for_each(terminal::warn))
        }
        other => other,
    };
    restored.map_err(|error| miette!("{name}: {error}"))?;
    let (saved_seed, saved_ticks) = (sim.settings().seed, sim.world().tick());
    ensure!(
        saved_seed == seed,
        "{name}: it was saved with --seed {saved_seed}, not {seed}"
    );
    ensure!(
        saved_ticks <= ticks.into(),
        "{name}: it was saved after {} s, and --seconds counts from the start, so it must be at least that",
        flags::seconds(saved_ticks)
    );
    Ok(())
}

fn record_trace(trace: &mut Option<Trace>, world: World<'_>) -> Result<()> {
    let Some(trace) = trace else {
        return Ok(());
    };
    let mut living = world.actors().filter(|actor| actor.is_alive());
    living.try_for_each(|actor| {
        trace.row(world.tick(), actor.id(), actor.position(), actor.pose().yaw)
    })
}

fn record_replay(replay: &mut Option<Replay>, sim: &mut Sim, events: &[Event]) {
    if let Some(Replay { recorder, .. }) = replay {
        recorder.record(sim, events);
        recorder.watch_queries(sim);
    }
}

/// Shows each different warning once. The `misplaced` have been shown with their lines already.
fn warn(events: &[Event], misplaced: &[Mistake], shown: &mut BTreeSet<String>) {
    for Event { t, actor, kind, .. } in events {
        if let EventKind::Warning { message, .. } = kind
            && shown.len() < MAX_WARNINGS
            && misplaced
                .iter()
                .all(|mistake| mistake.cause() != &**message)
            && shown.insert(message.to_string())
        {
            terminal::warn(format_args!("actor {actor} at {t:.2} s: {message}"));
        }
    }
}

fn summarise(sim: &Sim, timings: Timings) -> Result<Summary> {
    let world = sim.world();
    Ok(Summary {
        ticks: world.tick(),
        digest: format!("{:016x}", sim.digest().into_diagnostic()?),
        actors: world.actors().count(),
        hits: world.totals().hits,
        deaths: world.totals().deaths,
        times: timings.summarize(),
    })
}
