//! `skirmish watch`: plays a scenario in the debugger's page, and takes up each saved edit.

mod fight;
mod files;

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use miette::{IntoDiagnostic, Report, Result, WrapErr};
use skirmish::load::Mistake;
use skirmish_replay::{Drag, Live, Message};

use self::fight::{Fight, Reloaded};
use self::files::WatchedFiles;
use crate::flags::{self, TICK_RATE};
use crate::scenario::{self, ScenarioFlags};
use crate::{declared, replay, terminal};

/// How often the files are looked at. An edit is taken up at the second look.
const LOOK_INTERVAL: Duration = Duration::from_millis(100);

/// A reload may interrupt every actor of a battle, so only this many losses are listed.
const MAX_LOSSES: usize = 5;

/// A generated file may be one huge line, so only this many characters of one are shown.
const MAX_LINE: usize = 200;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario's file or folder, or a built-in, which has no files to edit
    #[arg(value_name = "SCENARIO", default_value = "guardian")]
    scenario: PathBuf,
    /// The port to listen on, at 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// How far back the page can scrub
    #[arg(long, value_name = "SECONDS", default_value = "180", value_parser = flags::positive)]
    keep: f32,
    #[command(flatten)]
    flags: ScenarioFlags,
}

pub fn run(args: Args) -> Result<()> {
    let files = WatchedFiles::default();
    let fight = Fight::start(&args.scenario, &args.flags, &files)?;
    let settings = replay::settings_for(&args.scenario).last(args.keep.into());
    let port = args.port.unwrap_or(0);
    let live = (Live::start_on(port, settings).into_diagnostic())
        .wrap_err_with(|| format!("cannot listen on port {port}"))?;
    terminal::print(|out| writeln!(out, "{}", live.url()))?;
    terminal::note("open that address to start the fight; Ctrl-C ends it");
    if files.is_empty() {
        let name = args.scenario.display();
        terminal::note(format_args!(
            "`{name}` is built in; `skirmish new DIR --from {name}` writes a copy to edit"
        ));
    }
    if let Some(level) = args.flags.level() {
        files.add(level);
    }
    let mut watch = Watch {
        fight,
        files,
        live: live.record_always(),
        held: None,
        errors: Vec::new(),
    };
    declared::announce(watch.fight.run.sim.definitions());
    watch.announce(None, Vec::new());
    watch.play()
}

struct Watch<'a> {
    fight: Fight<'a>,
    files: WatchedFiles,
    live: Live,
    held: Option<Drag>,
    /// What is wrong with the files, which is shown until the next edit.
    errors: Vec<Message>,
}

impl Watch<'_> {
    fn play(&mut self) -> ! {
        let tick = Duration::from_secs(1) / TICK_RATE;
        let (mut due, mut looked) = (Instant::now(), Instant::now());
        loop {
            if looked.elapsed() >= LOOK_INTERVAL {
                self.take_up_edits();
                looked = Instant::now();
            }
            // An edit can bring in a fixture that fails only when it is due, and the next can mend it.
            if let Err(error) = self.step() {
                terminal::report(&error);
                self.errors = vec![Message::error(format!("{error:#}"))];
                self.live.show(self.errors.clone());
            }
            // A fight that is too slow for the clock plays slowly, and does not race to catch up.
            due = Instant::now().max(due + tick);
            thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }

    fn step(&mut self) -> Result<()> {
        if self.live.button("Restart") {
            self.fight.restart()?;
            self.announce(Some("Started again".to_owned()), Vec::new());
        }
        let drag = self.live.drag();
        let has_moved = std::mem::replace(&mut self.held, drag) != drag;
        // With no page open the fight waits, or it would be over before anyone saw it.
        let is_running = self.live.should_step() && self.live.is_watched();
        let mut events = Vec::new();
        if is_running {
            let report = self.fight.run.step(1.0 / TICK_RATE as f32, &());
            events = report.into_diagnostic()?.events;
            declared::finish_due_tasks(&mut self.fight.run.sim);
        }
        let is_dragged = drag.and_then(|drag| self.fight.drag(drag)).is_some();
        if is_running || is_dragged && has_moved {
            self.live.record(&mut self.fight.run.sim, &events);
        }
        Ok(())
    }

    fn take_up_edits(&mut self) {
        let saved = self.files.take_saved();
        if saved.is_empty() {
            return;
        }
        let names = saved.iter().filter_map(|path| path.file_name()?.to_str());
        let names = names.collect::<Vec<_>>().join(", ");
        let reloaded = self.fight.reload(&self.files);
        self.errors = reloaded.as_ref().err().map_or(Vec::new(), explain);
        match reloaded {
            Ok(Reloaded::Patched(losses)) => {
                let shown = losses.iter().take(MAX_LOSSES);
                let mut shown: Vec<_> = shown.map(ToString::to_string).collect();
                let more = losses.len() - shown.len();
                shown.extend((more > 0).then(|| format!("and {more} more like these")));
                self.announce(Some(format!("Reloaded {names}")), shown);
            }
            Ok(Reloaded::Restarted) => {
                let news = format!("Reloaded {names}, and started again");
                self.announce(Some(news), Vec::new());
            }
            Err(error) => {
                terminal::report(&error);
                self.live.show(self.errors.clone());
            }
        }
    }

    /// Tells the terminal and the page of a change, and records a frame so that a paused page
    /// shows it too.
    fn announce(&mut self, news: Option<String>, mut warnings: Vec<String>) {
        let time = self.fight.run.sim.world().time();
        let news = news.map(|news| format!("{news} at {time:.2} s"));
        warnings.extend(self.fight.warnings());
        news.iter().for_each(terminal::note);
        warnings.iter().for_each(terminal::warn);
        let messages = self.errors.iter().cloned().chain(news.map(Message::info));
        (self.live).show(messages.chain(warnings.iter().map(Message::warning)));
        self.live.record(&mut self.fight.run.sim, &[]);
    }
}

/// Each mistake with its place and its line, or else the error with its causes.
fn explain(error: &Report) -> Vec<Message> {
    let describe =
        |mistake: &Mistake| format!("{mistake}\n  {:.MAX_LINE$}", mistake.line_text().trim());
    let mut texts: Vec<_> = scenario::mistakes_in(error).iter().map(describe).collect();
    if texts.is_empty() {
        texts.push(format!("{error:#}"));
    }
    let heading = Message::warning("The edit was not taken up. The old files run on.");
    let errors = texts.iter().map(|text| Message::error(text.trim_end()));
    [heading].into_iter().chain(errors).collect()
}
