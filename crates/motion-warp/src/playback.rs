//! Advancing one montage: splitting an update into steps, and raising events between them.

use crate::montage::{Mark, Timeline};
use crate::pose::YawRotation;
use crate::sections::Link;
use crate::target::ResolvedTarget;
use crate::warp::{Body, OpenWarp, Step};
use crate::{Event, EventKind, TargetId, wrap};

/// An update that ends this close to a mark reaches it, so that sixty steps of 1/60 s make a
/// second.
const TIME_SLACK: f32 = 1e-5;

/// The progress of one montage.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Playback {
    pub key: u64,
    pub fingerprint: u64,
    pub time: f32,
    pub rate: f32,
    pub translation_scale: f32,
    pub weight: f32,
    pub blending_out: bool,
    /// Set by a start or a jump. The next update then raises the events at `time`.
    pub arriving: bool,
    /// The notify windows that contain this time are open. After a jump it differs from `time`
    /// until the next update.
    pub open_at: Option<f32>,
    /// The open warp that moves the character, then the one that only turns it.
    pub warps: [Option<OpenWarp>; 2],
    /// The next sections that the game has overridden.
    pub links: Vec<(u32, Link)>,
}

impl Playback {
    fn link(&self, timeline: &Timeline, part: usize) -> Link {
        let changed = self.links.iter().find(|link| link.0 as usize == part);
        changed.map_or(timeline.sections.parts[part].link, |link| link.1)
    }

    /// Clip seconds from the present time in `part` to the end; infinite if a loop lies ahead.
    pub fn remaining(&self, timeline: &Timeline, mut part: usize) -> f32 {
        let parts = &timeline.sections.parts;
        let mut remaining = parts[part].end - self.time;
        for _ in parts {
            let Link::To(next) = self.link(timeline, part) else {
                return remaining;
            };
            part = next as usize;
            remaining += parts[part].end - parts[part].start;
        }
        f32::INFINITY
    }

    /// Closes every open window and reports how the montage ended.
    pub fn interrupt(&mut self, timeline: &Timeline, events: &mut Vec<Event>) {
        self.close_windows(timeline, self.open_at.map(ClipTime::after), None, events);
        self.raise(EventKind::Interrupted, events);
    }

    fn raise(&self, kind: EventKind, events: &mut Vec<Event>) {
        events.push(Event {
            key: self.key,
            time: self.time,
            kind,
        });
    }

    /// Ends all warps, and the notify windows that are open at `left` and not at `entered`.
    fn close_windows(
        &mut self,
        timeline: &Timeline,
        left: Option<ClipTime>,
        entered: Option<ClipTime>,
        events: &mut Vec<Event>,
    ) {
        for (index, &window) in timeline.windows.iter().enumerate() {
            if is_open(window, left) && !is_open(window, entered) {
                self.raise(EventKind::End(index), events);
            }
        }
        for slot in 0..self.warps.len() {
            self.close_warp(slot, events);
        }
    }

    fn close_warp(&mut self, slot: usize, events: &mut Vec<Event>) {
        if let Some(OpenWarp {
            index,
            distance_left,
            angle_left,
            ..
        }) = self.warps[slot].take()
        {
            self.raise(
                EventKind::WarpEnd {
                    warp: index as usize,
                    distance_left,
                    angle_left,
                },
                events,
            );
        }
    }
}

/// A clip time, just before or just after the `Begin` events at exactly that time.
#[derive(Clone, Copy)]
struct ClipTime {
    time: f32,
    begun: bool,
}

impl ClipTime {
    fn after(time: f32) -> Self {
        Self { time, begun: true }
    }
}

fn is_open((start, end): (f32, f32), at: Option<ClipTime>) -> bool {
    at.is_some_and(|at| at.time < end && (start < at.time || at.begun && start == at.time))
}

pub(crate) fn warp_slot(timeline: &Timeline, warp: usize) -> usize {
    usize::from(!timeline.warps[warp].window.moves())
}

/// One update of one montage.
pub(crate) struct Advance<'a> {
    pub timeline: &'a Timeline,
    pub playback: &'a mut Playback,
    pub targets: &'a dyn Fn(TargetId) -> Option<ResolvedTarget>,
    pub events: &'a mut Vec<Event>,
    pub body: Body,
    /// The start of the span that the next `Tick` events cover.
    pub ticked_to: f32,
}

impl Advance<'_> {
    /// Plays `dt` real seconds. Returns whether the montage completed.
    pub fn run(&mut self, dt: f32) -> bool {
        if self.playback.arriving {
            self.arrive(self.playback.open_at.map(ClipTime::after));
        }
        // In f64, so that a short loop still uses up a long update.
        let mut budget = f64::from(dt * self.playback.rate);
        if self.playback.rate == 0.0 && !self.playback.blending_out {
            self.blend_in(dt);
        }
        loop {
            let from = self.playback.time;
            let part = self.timeline.sections.at(from);
            let part_end = self.timeline.sections.parts[part].end;
            let edge = part_end.min(self.timeline.next_mark(from));
            let reach = (f64::from(from) + budget) as f32;
            let at_edge = from == edge || budget > 0.0 && reach >= edge - TIME_SLACK;
            let to = if at_edge { edge } else { reach };
            budget = (budget - f64::from(to - from)).max(0.0);
            if to > from {
                self.step(to);
            }
            self.blend(part, from);
            if !at_edge {
                break;
            }
            if to < part_end {
                self.raise_marks(|_| true);
            } else if !self.leave(part, to > from) {
                return true;
            }
            if budget < f64::from(TIME_SLACK) {
                break;
            }
        }
        self.tick_open_windows();
        self.playback.open_at = Some(self.playback.time);
        false
    }

    fn raise(&mut self, kind: EventKind) {
        self.playback.raise(kind, self.events);
    }

    /// Raises the events at the time that a start or jump lands on. `left` is where it came from.
    fn arrive(&mut self, left: Option<ClipTime>) {
        let (timeline, time) = (self.timeline, self.playback.time);
        let here = Some(ClipTime::after(time));
        self.playback.arriving = false;
        self.ticked_to = time;
        self.playback
            .close_windows(timeline, left, here, self.events);
        self.raise_section();
        for mark in timeline.marks_at(time) {
            if let Mark::Notify(index) = mark {
                self.raise(EventKind::Notify(index));
            }
        }
        for (index, &window) in timeline.windows.iter().enumerate() {
            if is_open(window, here) && !is_open(window, left) {
                self.raise(EventKind::Begin(index));
            }
        }
        for (index, warp) in timeline.warps.iter().enumerate() {
            if is_open((warp.window.start, warp.window.end), here) {
                self.open_warp(index);
            }
        }
    }

    /// Continues from the end of `part`. Returns whether anything follows it. `played` is false if
    /// playback started at the very end of the clip, whose marks have then been raised already.
    fn leave(&mut self, part: usize, played: bool) -> bool {
        let (timeline, time) = (self.timeline, self.playback.time);
        let link = self.playback.link(timeline, part);
        let is_end = |mark| matches!(mark, Mark::End(_) | Mark::WarpEnd(_));
        if link == Link::To(part as u32 + 1) {
            self.raise_marks(is_end);
            self.raise_section();
            self.raise_marks(|mark| !is_end(mark));
            return true;
        }
        // Notifies and `Begin` events on the boundary belong to the next section, which is skipped.
        self.raise_marks(|mark| played && (is_end(mark) || time == timeline.length));
        self.tick_open_windows();
        let left = Some(ClipTime { time, begun: false });
        if let Link::To(next) = link {
            self.playback.time = timeline.sections.parts[next as usize].start;
            self.arrive(left);
            return true;
        }
        self.playback
            .close_windows(timeline, left, None, self.events);
        self.raise(EventKind::Completed);
        false
    }

    fn raise_section(&mut self) {
        let sections = &self.timeline.sections;
        if let Some(index) = sections.parts[sections.at(self.playback.time)].index {
            self.raise(EventKind::Section(index));
        }
    }

    fn raise_marks(&mut self, wanted: impl Fn(Mark) -> bool) {
        let timeline = self.timeline;
        for mark in timeline
            .marks_at(self.playback.time)
            .filter(|&mark| wanted(mark))
        {
            match mark {
                Mark::End(index) => {
                    self.tick(index);
                    self.raise(EventKind::End(index));
                }
                Mark::WarpEnd(index) => self
                    .playback
                    .close_warp(warp_slot(timeline, index), self.events),
                Mark::Notify(index) => self.raise(EventKind::Notify(index)),
                Mark::Begin(index) => self.raise(EventKind::Begin(index)),
                Mark::WarpBegin(index) => self.open_warp(index),
            }
        }
    }

    fn open_warp(&mut self, index: usize) {
        let entered_at = self.body.origin + self.body.moved;
        let open = OpenWarp {
            index: index as u32,
            entered_at,
            ..OpenWarp::default()
        };
        self.playback.warps[warp_slot(self.timeline, index)] = Some(open);
        self.raise(EventKind::WarpBegin(index));
    }

    fn tick(&mut self, window: usize) {
        let from = self.ticked_to.max(self.timeline.windows[window].0);
        let to = self.playback.time;
        if from < to {
            self.raise(EventKind::Tick { window, from, to });
        }
    }

    fn tick_open_windows(&mut self) {
        for (index, &window) in self.timeline.windows.iter().enumerate() {
            if is_open(window, Some(ClipTime::after(self.playback.time))) {
                self.tick(index);
            }
        }
    }

    fn blend_in(&mut self, real_seconds: f32) {
        let duration = self.timeline.blend_in;
        let gain = if duration > 0.0 {
            real_seconds / duration
        } else {
            1.0
        };
        self.playback.weight = (self.playback.weight + gain).min(1.0);
    }

    /// Updates the weight for the step that has just been played from `from`.
    fn blend(&mut self, part: usize, from: f32) {
        let Playback {
            time, rate, key, ..
        } = *self.playback;
        let remaining = self.playback.remaining(self.timeline, part);
        let mut fading = time - from;
        if !self.playback.blending_out {
            let overdue = self.timeline.blend_out * rate - remaining;
            fading = overdue.clamp(0.0, fading);
            if rate > 0.0 {
                self.blend_in((time - from - fading) / rate);
            }
            if overdue < -TIME_SLACK {
                return;
            }
            self.playback.blending_out = true;
            self.events.push(Event {
                key,
                time: (time - fading).max(from),
                kind: EventKind::BlendOut,
            });
        }
        if fading > 0.0 && remaining.is_finite() {
            // In proportion to what is left, so it reaches 0 with the clip even if the rate changes.
            self.playback.weight *= remaining / (remaining + fading);
        }
    }

    /// Moves the body to clip time `to`. There must be no mark or section boundary in between.
    fn step(&mut self, to: f32) {
        if self.timeline.has_root_motion {
            let Playback {
                time: from,
                rate,
                translation_scale: scale,
                ..
            } = *self.playback;
            let at_from = self.timeline.root.sample(from);
            self.move_body(&Step {
                from,
                to,
                real_seconds: (to - from) / rate,
                at_from,
                at_to: self.timeline.root.sample(to),
                clip_to_world: YawRotation::new(self.body.yaw - at_from.yaw),
                scale,
            });
        }
        self.playback.time = to;
    }

    fn move_body(&mut self, step: &Step) {
        let targets = [self.locate_target(0), self.locate_target(1)];
        let (warps, before) = (&self.timeline.warps, self.body);
        self.body.moved += match &mut self.playback.warps[0] {
            Some(open) => warps[open.index as usize].translate(open, step, &before, targets[0]),
            None => step.authored_move(),
        };
        let mut turn = step.authored_turn();
        for (open, target) in self.playback.warps.iter_mut().zip(targets) {
            if let (Some(open), Some(target)) = (open, target) {
                let warp = &warps[open.index as usize];
                if warp.window.turns() {
                    turn += warp.correct_yaw(open, step, [&before, &self.body], target);
                }
            }
        }
        self.body.yaw = wrap(before.yaw + turn);
    }

    fn locate_target(&mut self, slot: usize) -> Option<ResolvedTarget> {
        let open = self.playback.warps[slot].as_mut()?;
        let index = open.index as usize;
        let warp = &self.timeline.warps[index];
        let target = (self.targets)(warp.target);
        if target.is_none() && warp.window.needs_target() {
            (open.distance_left, open.angle_left) = (0.0, 0.0);
            if !std::mem::replace(&mut open.reported_missing, true) {
                self.raise(EventKind::MissingTarget(index));
            }
        }
        target
    }
}
