//! What the game's thread shares with the server's, and the answers to a page's requests.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::control::{Control, Order, Viewer};
use crate::{Frame, Recorder, Settings, Terrain, store};

/// The most that is kept of a recording, compressed.
const MAX_BYTES: usize = 256 << 20;

/// A page that lacks more than this gets it in several answers.
const ANSWER_BYTES: usize = 4 << 20;

/// How long a request waits for news. The page then asks again, which shows that it is there. It
/// could not do that on a timer, since browsers slow the timers of hidden tabs.
const LONG_POLL: Duration = Duration::from_secs(1);

/// How long frames are gathered for one answer, since each packs the unfinished chunk again.
const GATHER: Duration = Duration::from_millis(50);

/// The body of a request, as `Ask` in `page/protocol.d.ts`.
#[derive(Deserialize)]
pub(super) struct Ask {
    viewer: Viewer,
    #[serde(flatten)]
    wish: Wish,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Wish {
    Order(Order),
    Known(Known),
}

/// What a page has already.
#[derive(Deserialize)]
struct Known {
    /// Absent if it wants an answer at once.
    version: Option<u64>,
    frames: u64,
    trees: usize,
    terrain: u64,
}

struct Store {
    recorder: Recorder,
    /// How often the terrain has been set.
    terrain: u64,
}

pub(super) struct Session {
    seconds: f64,
    /// The game never takes this lock.
    store: Mutex<Store>,
    /// Nobody holds this lock for more than a copy of the status.
    control: Mutex<Control>,
    changed: Condvar,
}

/// A panic in the debugger must not spread to the game.
fn lock<Value>(mutex: &Mutex<Value>) -> MutexGuard<'_, Value> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub fn new(settings: Settings, seconds: f64) -> Self {
        Self {
            seconds,
            store: Mutex::new(Store {
                recorder: Recorder::new(settings),
                terrain: 0,
            }),
            control: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    /// Runs `act`, and wakes the waiting requests if it made news.
    pub fn control<Out>(&self, act: impl FnOnce(&mut Control) -> Out) -> Out {
        let mut control = lock(&self.control);
        let before = control.version;
        let out = act(&mut control);
        if control.version != before {
            self.changed.notify_all();
        }
        out
    }

    pub fn push(&self, frame: &Frame, terrain: Option<&Terrain>) {
        let mut store = lock(&self.store);
        if let Some(terrain) = terrain {
            store.recorder.set_terrain(terrain);
            store.terrain += 1;
        }
        store.recorder.push(frame);
        store.recorder.trim(self.seconds, MAX_BYTES);
        drop(store);
        self.control(|control| control.version += 1);
    }

    /// `None` if too many pages are open.
    pub fn answer(&self, Ask { viewer, wish }: Ask) -> Option<Value> {
        let is_admitted = self.control(|control| control.admit(&viewer, Instant::now()));
        is_admitted.then(|| match wish {
            Wish::Known(known) => self.news(&known),
            Wish::Order(order) => {
                self.control(|control| control.obey(&viewer, order));
                Value::Null
            }
        })
    }

    /// As `News` in `page/protocol.d.ts`.
    fn news(&self, known: &Known) -> Value {
        if let Some(version) = known.version {
            thread::sleep(GATHER);
            let is_known = |control: &mut Control| control.version == version;
            drop((self.changed).wait_timeout_while(lock(&self.control), LONG_POLL, is_known));
        }
        // The version is read first, so that whatever comes after it is news again.
        let (version, status) = self.control(|control| (control.version, control.status.clone()));
        if known.version == Some(version) {
            return Value::Null;
        }
        let store = lock(&self.store);
        let excerpt = (store.recorder).excerpt(known.frames, known.trees, ANSWER_BYTES);
        let is_new = store.terrain != known.terrain;
        let terrain = is_new.then(|| (store.terrain, store.recorder.terrain_json()));
        drop(store);
        json!({
            "version": version,
            "status": status,
            "excerpt": excerpt.pack(),
            "terrain": terrain.map(|(count, pieces)| (count, store::pack(&pieces))),
        })
    }
}
