//! Sight in two passes: plan which pairs need rays, then cast those that the budget allows.

use crate::actor::{Actor, Actors, Handle};
use crate::budget::{Claim, rank};
use crate::grid::Index;
use crate::listener::Outlook;
use crate::memory::{Memory, Outbox, Record, Trace};
use crate::view::{Glimpse, View};
use crate::{ActorId, AwarenessSettings, Cause, Event, LineOfSight, Ray, Sense};
use glam::Vec3;
use smallvec::SmallVec;

/// Sorted by target.
pub(crate) type Watches<Id> = SmallVec<[Watch<Id>; 4]>;

/// The result of a pair's latest rays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Line {
    #[default]
    Untested,
    Blocked,
    Clear,
}

/// What sight remembers of a pair between updates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Progress {
    pub seen: bool,
    pub line: Line,
    /// Updates since it last had its rays.
    pub waited: u32,
    pub awareness: f32,
    /// Where a ray last reached the target.
    pub anchor: Vec3,
}

impl Progress {
    /// Whether the pair was tracked at the latest check: it then had a ray, waited for one, or
    /// stayed seen without.
    pub fn is_tracked(&self) -> bool {
        self.seen || self.line != Line::Untested || self.waited > 0
    }
}

/// A target that is tracked, or whose awareness meter is still draining.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch<Id> {
    pub target: Id,
    pub handle: Handle,
    pub progress: Progress,
    /// Planned afresh at each check. With no points, it is seen only by `auto_success_range`.
    tracked: Option<Glimpse>,
}

impl<Id> Watch<Id> {
    pub fn new(target: Id, handle: Handle, progress: Progress) -> Self {
        Self {
            target,
            handle,
            progress,
            tracked: None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Candidate<Id> {
    target: Id,
    slot: usize,
    glimpse: Glimpse,
}

impl<Id: Ord> Candidate<Id> {
    fn is_nearer_than(&self, other: &Self) -> bool {
        (self.glimpse.distance, &self.target) < (other.glimpse.distance, &other.target)
    }
}

/// One listener's sight in one update.
pub(crate) struct Looker<'a, Id> {
    pub actors: &'a Actors<Id>,
    pub me: &'a Actor<Id>,
    pub outlook: &'a Outlook<Id>,
    pub view: View<'a>,
}

impl<'a, Id: ActorId> Looker<'a, Id> {
    /// `None` if the listener cannot see.
    pub fn new(
        actors: &'a Actors<Id>,
        me: &'a Actor<Id>,
        outlook: &'a Outlook<Id>,
    ) -> Option<Self> {
        let view = View::new(&outlook.senses.0, &me.pose).filter(|_| outlook.has(Sense::Sight))?;
        Some(Self {
            actors,
            me,
            outlook,
            view,
        })
    }

    pub fn accepts(&self, other: &Actor<Id>) -> bool {
        self.view
            .sight
            .detects
            .accepts(self.outlook.attitude(self.actors, self.me, other))
    }

    fn glimpse(&self, other: &Actor<Id>, seen: bool) -> Option<Glimpse> {
        let points = &other.source.as_ref()?.0.settings.points;
        self.view
            .glimpse(&other.pose, points, self.view.sight.reach(seen))
    }

    fn is_near_anchor(&self, progress: &Progress, other: &Actor<Id>) -> bool {
        let range = self.view.sight.auto_success_range;
        range.is_some_and(|range| other.pose.position.distance(progress.anchor) <= range)
    }

    fn claim(&self, watch: &Watch<Id>, glimpse: Glimpse) -> Claim<Id> {
        let Progress { waited, seen, .. } = watch.progress;
        let rank = rank(waited, glimpse.distance, self.view.sight.reach(seen));
        Claim {
            rank,
            listener: self.me.id,
            target: watch.target,
        }
    }

    /// Chooses the targets to track, and files a claim for each of their points in view.
    pub fn plan(
        &self,
        watches: &mut Watches<Id>,
        index: &Index,
        found: &mut Vec<Candidate<Id>>,
        claims: &mut Vec<Claim<Id>>,
    ) {
        let limit = self
            .view
            .sight
            .max_tracked
            .map_or(usize::MAX, |limit| limit as usize);
        let kept = self.keep_seen(watches);
        if kept < limit {
            found.clear();
            self.search(
                watches,
                index,
                self.view.sight.max_tracked.map(|_| limit - kept),
                found,
            );
            self.track(watches, found);
        } else if kept > limit {
            drop_farthest(watches, kept - limit);
        }
        for watch in watches.iter() {
            if let Some(glimpse) = watch.tracked {
                let (claim, mut points) = (self.claim(watch, glimpse), glimpse.points);
                while points != 0 {
                    claims.push(claim);
                    points &= points - 1;
                }
            }
        }
    }

    /// Tracks the seen targets that still qualify, and counts them.
    fn keep_seen(&self, watches: &mut [Watch<Id>]) -> usize {
        let mut kept = 0;
        for watch in watches {
            let other = &self.actors.slots[watch.handle.slot as usize];
            watch.tracked = None;
            if watch.progress.seen && self.accepts(other) {
                watch.tracked = self.glimpse(other, true).or_else(|| {
                    let distance = other.pose.position.distance(self.view.eye);
                    self.is_near_anchor(&watch.progress, other)
                        .then_some(Glimpse {
                            points: 0,
                            distance,
                        })
                });
                kept += usize::from(watch.tracked.is_some());
            }
        }
        kept
    }

    /// Finds the unseen targets in the cone: all of them, or the nearest `wanted`.
    fn search(
        &self,
        watches: &[Watch<Id>],
        index: &Index,
        wanted: Option<usize>,
        found: &mut Vec<Candidate<Id>>,
    ) {
        let Self {
            actors,
            me,
            outlook,
            view,
        } = self;
        // A wide cone reaches `back_offset` past the radius from an apex that is as far behind the eye.
        let full_reach = view.sight.radius + 2.0 * view.sight.back_offset;
        let mut offer = |slot: usize, reach: &mut f32| {
            let other = &actors.slots[slot];
            let is_seen = position(watches, other.id).is_ok_and(|at| watches[at].progress.seen);
            if is_seen || other.id == me.id {
                return;
            }
            let Some(glimpse) = self.glimpse(other, false) else {
                return;
            };
            let candidate = Candidate {
                target: other.id,
                slot,
                glimpse,
            };
            let Some(wanted) = wanted else {
                return found.push(candidate);
            };
            found.insert(
                found.partition_point(|best| best.is_nearer_than(&candidate)),
                candidate,
            );
            found.truncate(wanted);
            if let Some(last) = found.get(wanted - 1) {
                *reach = last.glimpse.distance;
            }
        };
        let mut reach = full_reach;
        for &(_, handle, attitude) in &outlook.personal {
            if view.sight.detects.accepts(attitude) {
                offer(handle.slot as usize, &mut reach);
            }
        }
        for grid in index.grids() {
            if view
                .sight
                .detects
                .accepts(outlook.team_attitude(actors, me, grid.team))
            {
                grid.search(view.eye, reach, |slot| {
                    if outlook
                        .personal_attitude(actors, actors.slots[slot].id)
                        .is_none()
                    {
                        offer(slot, &mut reach);
                    }
                    reach
                });
            }
        }
    }

    fn track(&self, watches: &mut Watches<Id>, found: &[Candidate<Id>]) {
        let old = watches.len();
        for &Candidate {
            target,
            slot,
            glimpse,
        } in found
        {
            let at = position(&watches[..old], target).unwrap_or_else(|_| {
                watches.push(Watch::new(
                    target,
                    self.actors.handle_at(slot),
                    Progress::default(),
                ));
                watches.len() - 1
            });
            watches[at].tracked = Some(glimpse);
        }
        if watches.len() > old {
            watches.sort_unstable_by_key(|watch| watch.target);
        }
    }
}

pub(crate) fn position<Id: Ord + Copy>(watches: &[Watch<Id>], target: Id) -> Result<usize, usize> {
    watches.binary_search_by_key(&target, |watch| watch.target)
}

/// Needed only after `max_tracked` has been lowered.
fn drop_farthest<Id>(watches: &mut [Watch<Id>], count: usize) {
    let distance = |watch: &Watch<Id>| watch.tracked.map_or(-1.0, |glimpse| glimpse.distance);
    for _ in 0..count {
        if let Some(watch) = watches
            .iter_mut()
            .max_by(|a, b| distance(a).total_cmp(&distance(b)))
        {
            watch.tracked = None;
        }
    }
}

/// The second pass for one listener.
pub(crate) struct Check<'a, Id, L: ?Sized> {
    pub looker: Looker<'a, Id>,
    pub line_of_sight: &'a L,
    pub last_served: Option<Claim<Id>>,
    /// Seconds and updates since this listener's previous check.
    pub elapsed: f32,
    pub interval: u32,
    pub rays: usize,
    pub waiting: usize,
}

impl<Id: ActorId, L: LineOfSight<Id> + ?Sized> Check<'_, Id, L> {
    pub fn run(
        &mut self,
        watches: &mut Watches<Id>,
        memory: &mut Memory<Id>,
        outbox: &mut Outbox<Id>,
    ) {
        let is_needed =
            |watch: &Watch<Id>| watch.tracked.is_some() || watch.progress.awareness > 0.0;
        let mut all_needed = true;
        for watch in watches.iter_mut() {
            self.settle(watch, memory, outbox);
            all_needed &= is_needed(watch);
        }
        if !all_needed {
            watches.retain(|watch| is_needed(watch));
        }
    }

    fn settle(&mut self, watch: &mut Watch<Id>, memory: &mut Memory<Id>, outbox: &mut Outbox<Id>) {
        let other = &self.looker.actors.slots[watch.handle.slot as usize];
        let is_fresh = self.look(watch, other);
        let Watch {
            target,
            handle,
            tracked,
            ref mut progress,
        } = *watch;
        let was_seen = progress.seen;
        let in_view = progress.line == Line::Clear;
        if was_seen && !is_fresh {
            return;
        }
        if was_seen {
            progress.seen =
                in_view || tracked.is_some() && self.looker.is_near_anchor(progress, other);
        } else if let Some(settings) = &self.looker.view.sight.awareness {
            let before = progress.awareness;
            let distance = tracked.filter(|_| in_view).map(|glimpse| glimpse.distance);
            progress.awareness =
                (before + self.meter_change(settings, distance, other)).clamp(0.0, 1.0);
            if before < settings.suspect_at && progress.awareness >= settings.suspect_at {
                let (listener, location) = (outbox.listener, progress.anchor);
                outbox.events.push(Event::Suspected {
                    listener,
                    target,
                    location,
                });
            }
            // Only a ray of this update may reveal where the target is.
            progress.seen = is_fresh && in_view && progress.awareness >= 1.0;
        } else {
            progress.seen = is_fresh && in_view;
        }
        if progress.seen {
            progress.awareness = 1.0;
            let trace = Trace::new(
                Sense::Sight,
                other.pose.position,
                self.looker.view.eye,
                outbox.now,
            );
            memory.store(
                Record {
                    target,
                    handle,
                    trace,
                },
                outbox.profile,
            );
            if !was_seen {
                outbox.updated(Some(target), &trace, Cause::Gained);
            }
            return;
        }
        if self.looker.view.sight.awareness.is_none() {
            progress.awareness = 0.0;
        }
        if was_seen {
            memory.lose_sight(target, outbox);
        }
    }

    /// Brings a pair's `line` up to date, or returns false if the budget makes it wait.
    fn look(&mut self, watch: &mut Watch<Id>, other: &Actor<Id>) -> bool {
        let Some(glimpse) = watch.tracked.filter(|glimpse| glimpse.points != 0) else {
            (watch.progress.line, watch.progress.waited) = (Line::Untested, 0);
            return true;
        };
        if self
            .last_served
            .is_some_and(|last| self.looker.claim(watch, glimpse) > last)
        {
            watch.progress.waited = watch.progress.waited.saturating_add(self.interval);
            self.waiting += 1;
            return false;
        }
        (watch.progress.line, watch.progress.waited) = (Line::Blocked, 0);
        let offsets = other
            .source
            .as_ref()
            .map_or(&[][..], |source| &source.0.settings.points);
        for (index, &offset) in offsets.iter().enumerate() {
            if glimpse.points & (1 << index) != 0 {
                self.rays += 1;
                let (from, to) = (self.looker.view.eye, other.pose.place(offset));
                if self.line_of_sight.is_clear(&Ray {
                    from,
                    to,
                    listener: self.looker.me.id,
                    target: other.id,
                }) {
                    (watch.progress.line, watch.progress.anchor) =
                        (Line::Clear, other.pose.position);
                    break;
                }
            }
        }
        true
    }

    /// `distance` is that of a target in view.
    fn meter_change(
        &self,
        settings: &AwarenessSettings,
        distance: Option<f32>,
        other: &Actor<Id>,
    ) -> f32 {
        let share = |amount: f32, seconds: f32| if seconds > 0.0 { amount / seconds } else { 1.0 };
        match distance {
            Some(distance) if other.visibility > 0.0 => {
                let farness = (distance / self.looker.view.sight.radius).min(1.0);
                let AwarenessSettings {
                    near_seconds: near,
                    far_seconds: far,
                    ..
                } = *settings;
                share(
                    self.elapsed * other.visibility,
                    near + (far - near) * farness,
                )
            }
            _ => -share(self.elapsed, settings.drain_seconds),
        }
    }
}
