//! A server by which the page follows a running game.
//!
//! The game's thread only describes frames and reads the [`Control`]. Another thread compresses
//! them, and the page asks for what it lacks, so nothing is ever queued for a browser.

mod breakpoints;
mod control;
mod http;
mod message;
mod session;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Instant;
use std::{fmt, io, thread};

use glam::Vec3;
use skirmish::{Event, Game, Sim};

use self::breakpoints::Entries;
use self::control::{Control, Stop};
use self::http::Server;
pub use self::message::Message;
use self::session::Session;
use crate::{Frame, Recorder, Settings, Terrain};

/// How many seconds are kept, unless the settings say.
const LAST_SECONDS: f64 = 180.0;

/// How many frames may wait to be compressed.
const QUEUED_FRAMES: usize = 32;

/// Serves the debugger's page on this computer, and feeds it a running game.
///
/// ```no_run
/// use skirmish::scenario::Scenario;
/// use skirmish_replay::{Live, Settings};
///
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let mut run = Scenario::builtin("guardian")?.start()?;
/// let mut live = Live::start(Settings::titled("Arena"))?;
/// println!("{}", live.url());
/// loop {
///     if live.should_step() {
///         let report = run.step(1.0 / 30.0, &())?;
///         live.record(&mut run.sim, &report.events);
///     }
///     std::thread::sleep(std::time::Duration::from_millis(33));
/// }
/// # }
/// ```
///
/// Nothing is recorded while no page is open. Watching never changes the run, and no call waits
/// for a browser. Dropping this stops the server.
#[doc(alias("remote", "GameplayDebugger", "server"))]
pub struct Live {
    server: Server,
    session: Arc<Session>,
    queue: SyncSender<(Frame, Option<Terrain>)>,
    /// Describes frames, which the session's recorder stores.
    describer: Recorder,
    entries: Entries,
    /// The time of the latest frame, if the latest step was recorded.
    latest: Option<f64>,
    frames: u64,
    records_always: bool,
}

/// A body that is held with the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drag {
    /// The [number](skirmish::ActorId::number) of the actor.
    pub actor: u32,
    /// The point under the pointer, at the height of the floor that is shown or else of the body.
    pub to: Vec3,
}

impl Live {
    /// Starts the server on a free port of `127.0.0.1`. It keeps the
    /// [last seconds](Settings::last_seconds), by default 180, up to 256 MB.
    ///
    /// # Errors
    /// If the system gives no port, threads or random numbers.
    pub fn start(settings: Settings) -> io::Result<Self> {
        Self::start_on(0, settings)
    }

    /// As [`start`](Self::start), on this port, or on a free one if it is 0.
    ///
    /// # Errors
    /// Also if the port is taken.
    pub fn start_on(port: u16, mut settings: Settings) -> io::Result<Self> {
        let seconds = settings.last_seconds.take().unwrap_or(LAST_SECONDS);
        let session = Arc::new(Session::new(settings.clone(), seconds));
        let server = Server::start(port, &session)?;
        let (queue, queued) = sync_channel::<(Frame, Option<Terrain>)>(QUEUED_FRAMES);
        let store = session.clone();
        let thread = thread::Builder::new().name("skirmish-record".into());
        thread.spawn(move || {
            for (frame, terrain) in queued {
                store.push(&frame, terrain.as_ref());
            }
        })?;
        Ok(Self {
            server,
            session,
            queue,
            describer: Recorder::new(settings),
            entries: Entries::default(),
            latest: None,
            frames: 0,
            records_always: false,
        })
    }

    /// Records even while no page is open, so that one which opens later can scrub back.
    pub fn record_always(mut self) -> Self {
        self.records_always = true;
        self
    }

    /// The address to open in a browser. It holds the token, so show it only to the user.
    pub fn url(&self) -> &str {
        self.server.url()
    }

    /// Whether a page is open.
    pub fn is_watched(&self) -> bool {
        self.control(|control| control.is_watched())
    }

    /// Whether to take the next step: `false` while the page has paused the game. Each `true`
    /// uses up a step that the page asked for. A game that never calls this cannot be paused, and
    /// its page says so.
    ///
    /// A pause ends when the last page is closed, or has been silent for 10 seconds.
    pub fn should_step(&mut self) -> bool {
        self.control(Control::take_step)
    }

    /// Whether the page has paused the game, or is stepping it.
    pub fn is_paused(&self) -> bool {
        self.control(|control| control.is_paused())
    }

    /// Adds a frame, with the events of the step that `sim` has just taken. While it records, it
    /// also calls [`Recorder::watch_queries`], which is why it borrows `sim` mutably.
    pub fn record<G: Game>(&mut self, sim: &mut Sim<G>, events: &[Event]) {
        self.record_with(sim, events, |_| {});
    }

    /// As [`record`](Self::record), and has `amend` add the game's own marks, tables and notes.
    pub fn record_with<G: Game>(
        &mut self,
        sim: &mut Sim<G>,
        events: &[Event],
        amend: impl FnOnce(&mut Frame),
    ) {
        let wishes = self.control(|control| control.wishes());
        let Some(wishes) = wishes.or_else(|| self.records_always.then(Default::default)) else {
            if self.latest.take().is_some() {
                Recorder::new(Settings::default().only([])).watch_queries(sim);
                self.entries = Entries::default();
            }
            return;
        };
        let terrain = self.describer.changed_terrain(sim.world());
        let mut frame = self.describer.frame(sim, events);
        self.describer.skip_frame();
        let entered = self.entries.find(sim, &frame, &wishes.breakpoints);
        let stop = entered.map(|(agent, node)| Stop {
            frame: self.frames,
            agent,
            node,
        });
        // Anyone may be chosen while the game stands on this frame.
        let is_last = self.control(|control| control.end_step(stop.clone()));
        let mut chosen: BTreeSet<_> = wishes.agents;
        chosen.extend(stop.map(|stop| stop.agent));
        let since = self.latest.replace(frame.time).unwrap_or(frame.time);
        (self.describer).add_details(sim, &mut frame, since, |id| is_last || chosen.contains(&id));
        self.describer.watch_queries(sim);
        amend(&mut frame);
        self.frames += 1;
        // This fails only if the other thread has panicked, which must not end the game.
        let _ = self.queue.send((frame, terrain));
    }

    /// Shows these messages over the world, in place of the earlier ones.
    pub fn show(&mut self, messages: impl IntoIterator<Item = Message>) {
        let messages = messages.into_iter().collect();
        self.control(|control| control.show(messages));
    }

    /// Adds a button to the page, if it has none with this label, and says whether it was pressed
    /// since the last call.
    pub fn button(&mut self, label: &str) -> bool {
        self.control(|control| control.take_press(label))
    }

    /// Lets the page drag bodies, and gives the one that is held or was just let go. It is up to
    /// the game to move it.
    pub fn drag(&mut self) -> Option<Drag> {
        let (actor, to) = self.control(Control::take_drag)?;
        Some(Drag { actor, to })
    }

    fn control<Out>(&self, act: impl FnOnce(&mut Control) -> Out) -> Out {
        self.session.control(|control| {
            control.expire(Instant::now);
            act(control)
        })
    }
}

// The address is left out, since logs are passed on.
impl fmt::Debug for Live {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Live");
        fields.field("frames", &self.frames).finish_non_exhaustive()
    }
}
