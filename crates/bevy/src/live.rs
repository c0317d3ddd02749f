//! The debugger's live page.

use bevy_app::{App, First, FixedLast};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimeSystems, Virtual};
use skirmish::Game;
use skirmish_replay::{Live, Message, Settings};

use crate::{Problem, Reloaded, Skirmish};

/// The page shows only this many of the latest problems. The log has them all.
const MAX_PROBLEMS: usize = 20;

/// The server of the debugger's live page, which [`live`](crate::SkirmishPlugin::live) starts.
/// Insert one yourself to choose its port and settings, or to start it later; remove it to stop.
///
/// The page pauses the whole game, through `Time<Virtual>`, and steps it by one fixed step.
#[derive(Resource, Debug)]
#[non_exhaustive]
pub struct LiveDebugger {
    /// The server, which knows its [address](Live::url).
    pub live: Live,
    /// Whether the page may pause and step the game. Default `true`; a game with other players
    /// sets it to `false` before its first frame.
    pub may_pause: bool,
}

impl From<Live> for LiveDebugger {
    fn from(live: Live) -> Self {
        Self {
            live,
            may_pause: true,
        }
    }
}

pub(crate) fn add_to<G: Game>(app: &mut App, starts_server: bool) {
    let show = show_problems.run_if(resource_exists::<LiveDebugger>);
    let stop = stop_at_breakpoint.run_if(resource_exists::<LiveDebugger>);
    app.add_systems(First, (pause::<G>.before(TimeSystems), show))
        .add_systems(FixedLast, stop);
    if !starts_server {
        return;
    }
    match Live::start(Settings::titled("Live")) {
        Ok(live) => {
            log::info!("the AI debugger is at {}", live.url());
            app.insert_resource(LiveDebugger::from(live));
        }
        Err(error) => log::error!("cannot start the AI debugger: {error}"),
    }
}

fn pause<G: Game>(
    debugger: Option<ResMut<LiveDebugger>>,
    skirmish: Res<Skirmish<G>>,
    mut time: ResMut<Time<Virtual>>,
    mut fixed: ResMut<Time<Fixed>>,
    mut has_paused: Local<bool>,
) {
    // The simulation starts in a fixed step, so a pause before that could never be stepped.
    let debugger = debugger.filter(|debugger| debugger.may_pause && skirmish.sim().is_some());
    let (is_paused, may_step) = debugger.map_or((false, true), |mut debugger| {
        (debugger.live.is_paused(), debugger.live.should_step())
    });
    if is_paused {
        // A pause of the game's own is left for the game to end.
        *has_paused |= !time.is_paused();
        time.pause();
        if may_step {
            let step = fixed.timestep();
            fixed.accumulate_overstep(step);
        }
    } else if std::mem::take(&mut *has_paused) {
        time.unpause();
    }
}

/// A slow frame takes several fixed steps, and those after a breakpoint must not run.
fn stop_at_breakpoint(debugger: Res<LiveDebugger>, mut fixed: ResMut<Time<Fixed>>) {
    while debugger.may_pause && fixed.overstep() >= fixed.timestep() && debugger.live.is_paused() {
        let step = fixed.timestep();
        fixed.discard_overstep(step);
    }
}

/// Shows the problems since the last reload, and what that lost.
fn show_problems(
    mut debugger: ResMut<LiveDebugger>,
    mut reloads: MessageReader<Reloaded>,
    mut problems: MessageReader<Problem>,
    mut shown: Local<Vec<Message>>,
) {
    if reloads.is_empty() && problems.is_empty() {
        return;
    }
    if let Some(reloaded) = reloads.read().last() {
        *shown = reloaded.losses.iter().map(Message::warning).collect();
    }
    shown.extend(problems.read().map(|problem| Message::error(&problem.text)));
    let excess = shown.len().saturating_sub(MAX_PROBLEMS);
    shown.drain(..excess);
    debugger.live.show(shown.iter().cloned());
}
