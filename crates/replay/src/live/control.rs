//! What the pages want of the game, and what the game tells them besides its frames.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::breakpoints::Breakpoint;
use super::message::Message;

/// A page asks at least once a second. One that has been silent for this long is taken to be gone.
const SILENCE: Duration = Duration::from_secs(10);

/// How many pages may be open. Each keeps up to two of the server's threads busy.
pub(super) const MAX_VIEWERS: usize = 4;

/// What a page sends with each request.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Viewer {
    id: u32,
    agent: Option<u32>,
    breakpoints: Vec<Breakpoint>,
}

/// What a page can ask for.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Order {
    /// Only its agent or its breakpoints have changed.
    Choose,
    Pause,
    Resume,
    Step,
    Press(String),
    Drag(u32, [f32; 3]),
    Drop,
    Leave,
}

/// What all the pages want recorded.
#[derive(Default)]
pub(super) struct Wishes {
    pub agents: BTreeSet<u32>,
    pub breakpoints: Vec<Breakpoint>,
}

/// A breakpoint was hit.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Stop {
    pub frame: u64,
    pub agent: u32,
    pub node: String,
}

/// As `Status` in `page/protocol.d.ts`.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Status {
    can_pause: bool,
    can_drag: bool,
    is_paused: bool,
    stop: Option<Stop>,
    buttons: Vec<String>,
    messages: Vec<Message>,
}

#[derive(Clone, Copy, Debug)]
struct Held {
    viewer: u32,
    body: u32,
    to: Vec3,
    is_dropped: bool,
}

#[derive(Debug, Default)]
pub(super) struct Control {
    /// Grows with each frame and each change of the status.
    pub version: u64,
    pub status: Status,
    /// Each with the time of its latest request.
    viewers: BTreeMap<u32, (Viewer, Instant)>,
    /// How many steps the game may take although it is paused.
    steps: u32,
    pressed: BTreeSet<String>,
    held: Option<Held>,
}

/// What the pages call.
impl Control {
    /// Notes a page's request. `false` if there are too many pages.
    pub fn admit(&mut self, viewer: &Viewer, now: Instant) -> bool {
        self.expire(|| now);
        let has_room = self.viewers.len() < MAX_VIEWERS || self.viewers.contains_key(&viewer.id);
        if has_room {
            self.viewers.insert(viewer.id, (viewer.clone(), now));
        }
        has_room
    }

    pub fn obey(&mut self, viewer: &Viewer, order: Order) {
        match order {
            Order::Choose => {}
            // A pause takes one more step, which is recorded with everyone's detail.
            Order::Pause if self.status.is_paused => {}
            Order::Pause | Order::Step => self.pause(self.steps.saturating_add(1)),
            Order::Resume => self.resume(),
            Order::Press(label) => {
                let is_known = self.status.buttons.contains(&label);
                self.pressed.extend(is_known.then_some(label));
            }
            Order::Drag(body, to) => {
                let held = Held {
                    viewer: viewer.id,
                    body,
                    to: to.into(),
                    is_dropped: false,
                };
                self.held = Some(held).filter(|held| held.to.is_finite());
            }
            Order::Drop => self.held.iter_mut().for_each(|held| held.is_dropped = true),
            Order::Leave => self.remove(viewer.id),
        }
    }

    fn pause(&mut self, steps: u32) {
        if self.status.can_pause {
            (self.status.is_paused, self.steps) = (true, steps);
            self.version += 1;
        }
    }

    fn resume(&mut self) {
        (self.status.is_paused, self.status.stop, self.steps) = (false, None, 0);
        self.version += 1;
    }

    fn remove(&mut self, viewer: u32) {
        self.viewers.remove(&viewer);
        self.held.take_if(|held| held.viewer == viewer);
        if self.viewers.is_empty() {
            self.resume();
        }
    }
}

/// What the game calls.
impl Control {
    /// Forgets the pages that have fallen silent. With none open, it does not read the clock.
    pub fn expire(&mut self, now: impl Fn() -> Instant) {
        let viewers = self.viewers.iter();
        let silent = viewers.filter(|(_, (_, seen))| now().duration_since(*seen) > SILENCE);
        for viewer in silent.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.remove(viewer);
        }
    }

    pub fn is_watched(&self) -> bool {
        !self.viewers.is_empty()
    }

    pub fn is_paused(&self) -> bool {
        self.status.is_paused
    }

    /// `None` if no page is open.
    pub fn wishes(&self) -> Option<Wishes> {
        let viewers = self.viewers.values().map(|(viewer, _)| viewer);
        self.is_watched().then(|| Wishes {
            agents: viewers.clone().filter_map(|viewer| viewer.agent).collect(),
            breakpoints: viewers.flat_map(|it| it.breakpoints.clone()).collect(),
        })
    }

    pub fn take_step(&mut self) -> bool {
        self.version += u64::from(!std::mem::replace(&mut self.status.can_pause, true));
        let may_step = !self.status.is_paused || self.steps > 0;
        self.steps = self.steps.saturating_sub(1);
        may_step
    }

    /// Stops at a breakpoint, if one was hit. Says whether the game stands still after this step.
    pub fn end_step(&mut self, stop: Option<Stop>) -> bool {
        // The page that set it may have left during the step.
        if stop.is_some() && self.is_watched() {
            self.pause(0);
            self.status.stop = stop;
        } else if self.status.can_pause {
            self.status.stop = None;
        }
        self.status.is_paused && self.steps == 0
    }

    pub fn show(&mut self, messages: Vec<Message>) {
        self.version += u64::from(messages != self.status.messages);
        self.status.messages = messages;
    }

    pub fn take_press(&mut self, label: &str) -> bool {
        if self.status.buttons.iter().all(|known| known != label) {
            self.status.buttons.push(label.to_owned());
            self.version += 1;
        }
        self.pressed.remove(label)
    }

    pub fn take_drag(&mut self) -> Option<(u32, Vec3)> {
        self.version += u64::from(!std::mem::replace(&mut self.status.can_drag, true));
        let held = self.held.take_if(|held| held.is_dropped).or(self.held)?;
        Some((held.body, held.to))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn viewer(id: u32) -> Viewer {
        Viewer {
            id,
            agent: None,
            breakpoints: Vec::new(),
        }
    }

    /// A game that has taken the last step before a pause.
    fn paused(start: Instant) -> Control {
        let mut control = Control::default();
        control.take_step();
        control.admit(&viewer(1), start);
        control.obey(&viewer(1), Order::Pause);
        assert!(control.take_step() && control.end_step(None) && !control.take_step());
        control
    }

    #[test]
    fn a_page_that_vanishes_lets_go_of_the_game_and_of_the_body() {
        let start = Instant::now();
        let mut control = paused(start);
        control.obey(&viewer(1), Order::Drag(0, [1.0; 3]));
        control.expire(|| start + SILENCE);
        assert!(!control.take_step() && control.take_drag().is_some());
        control.expire(|| start + SILENCE * 2);
        assert!(control.take_step() && control.take_drag().is_none() && !control.is_watched());
    }

    #[test]
    fn a_pause_lasts_until_the_last_page_leaves() {
        let start = Instant::now();
        let mut control = paused(start);
        control.admit(&viewer(2), start);
        control.obey(&viewer(1), Order::Leave);
        assert!(!control.take_step());
        control.obey(&viewer(2), Order::Leave);
        assert!(control.take_step());
    }

    #[test]
    fn pages_past_the_limit_are_refused_until_one_has_gone() {
        let (mut control, start) = (Control::default(), Instant::now());
        let admitted = (0..9).filter(|id| control.admit(&viewer(*id), start));
        assert_eq!(admitted.count(), MAX_VIEWERS);
        assert!(control.admit(&viewer(0), start));
        assert!(control.admit(&viewer(9), start + SILENCE * 2));
    }

    #[test]
    fn a_game_that_never_asks_is_never_paused() {
        let mut control = Control::default();
        control.admit(&viewer(1), Instant::now());
        control.obey(&viewer(1), Order::Pause);
        assert!(!control.is_paused());
    }
}
