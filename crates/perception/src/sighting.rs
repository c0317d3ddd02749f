//! The second pass of sight: casting the rays that the budget allows, and gaining and losing targets.

use crate::actor::Actor;
use crate::budget::RayRequest;
use crate::knowledge::LastPlace;
use crate::memory::{EventWriter, Memory, Record, Trace};
use crate::sight::SightQuery;
use crate::watch::{Line, Sighting, Watch, Watches};
use crate::{ActorId, AwarenessSettings, Cause, Event, LineOfSight, Pose, Ray, Sense};

/// The second pass for one listener.
pub(crate) struct RayPass<'a, Id, L: ?Sized> {
    pub query: SightQuery<'a, Id>,
    pub line_of_sight: &'a L,
    pub last_served: Option<RayRequest<Id>>,
    /// Seconds and updates since this listener's previous check.
    pub elapsed: f32,
    pub interval: u32,
    pub rays: usize,
    pub waiting: usize,
}

impl<Id: ActorId, L: LineOfSight<Id> + ?Sized> RayPass<'_, Id, L> {
    #[inline]
    pub fn run(
        &mut self,
        watches: &mut Watches<Id>,
        memory: &mut Memory<Id>,
        writer: &mut EventWriter<Id>,
    ) {
        let is_needed =
            |watch: &Watch<Id>| watch.tracked.is_some() || watch.progress.awareness > 0.0;
        let mut all_needed = true;
        for watch in watches.iter_mut() {
            self.update_watch(watch, memory, writer);
            all_needed &= is_needed(watch);
        }
        if !all_needed {
            watches.retain(|watch| is_needed(watch));
        }
    }

    #[inline(always)]
    fn update_watch(
        &mut self,
        watch: &mut Watch<Id>,
        memory: &mut Memory<Id>,
        writer: &mut EventWriter<Id>,
    ) {
        let other = &self.query.actors.slots[watch.handle.slot as usize];
        let is_fresh = self.cast_rays(watch, other);
        // Nearly every pair was seen, and either still is or waits for its ray.
        match (watch.progress.seen, is_fresh) {
            (true, false) => {}
            (true, true) if watch.progress.line == Line::Clear => {
                let (pose, eye) = (other.pose, self.query.view.eye);
                (watch.progress.awareness, watch.sighting) = (1.0, Some(Sighting { pose, eye }));
            }
            _ => self.gain_or_lose(watch, other, is_fresh, memory, writer),
        }
    }

    #[inline(never)]
    fn gain_or_lose(
        &self,
        watch: &mut Watch<Id>,
        other: &Actor<Id>,
        is_fresh: bool,
        memory: &mut Memory<Id>,
        writer: &mut EventWriter<Id>,
    ) {
        let Watch {
            target,
            handle,
            tracked,
            ref mut progress,
            ref mut sighting,
            ..
        } = *watch;
        let was_seen = progress.seen;
        let in_view = progress.line == Line::Clear;

        if was_seen {
            progress.seen = tracked.is_some() && self.query.is_near_anchor(progress, other);
        } else if let Some(settings) = &self.query.view.sight.awareness {
            let before = progress.awareness;
            let distance = tracked.filter(|_| in_view).map(|in_cone| in_cone.distance);
            progress.awareness =
                (before + self.meter_change(settings, distance, other)).clamp(0.0, 1.0);
            if before < settings.suspect_at && progress.awareness >= settings.suspect_at {
                let (listener, location) = (writer.listener, progress.anchor);
                writer.events.push(Event::Suspected {
                    listener,
                    target,
                    location,
                });
            }
            // A pair that waits for its ray has no newer glimpse than the one at its anchor.
            let is_news =
                in_view && other.visibility > 0.0 && (is_fresh || before < settings.suspect_at);
            if is_news && progress.awareness >= settings.suspect_at {
                let pose = if is_fresh {
                    other.pose
                } else {
                    Pose::at(progress.anchor)
                };
                let glimpse = LastPlace {
                    target,
                    handle,
                    pose,
                    sense: Sense::Sight,
                    time: writer.now,
                };
                memory.last_places.keep(glimpse, self.query.actors);
            }
            // Only a ray of this update may reveal where the target is.
            progress.seen = is_fresh && in_view && progress.awareness >= 1.0;
        } else {
            progress.seen = is_fresh && in_view;
        }
        if progress.seen {
            progress.awareness = 1.0;
            let (pose, eye) = (other.pose, self.query.view.eye);
            *sighting = Some(Sighting { pose, eye });
            if !was_seen {
                let trace =
                    Trace::new(Sense::Sight, pose.position, eye, writer.now).after(*sighting);
                memory.store(
                    Record {
                        target,
                        handle,
                        trace,
                    },
                    writer.profile,
                );
                writer.updated(Some(target), &trace, Cause::Gained);
            }
            return;
        }
        if self.query.view.sight.awareness.is_none() {
            progress.awareness = 0.0;
        }
        if was_seen {
            memory.lose_sight(watch, writer);
        }
    }

    /// Brings a pair's `line` up to date, or returns false if the budget makes it wait.
    #[inline(always)]
    fn cast_rays(&mut self, watch: &mut Watch<Id>, other: &Actor<Id>) -> bool {
        let Some(in_cone) = watch.tracked.filter(|in_cone| in_cone.points != 0) else {
            (watch.progress.line, watch.progress.waited) = (Line::Untested, 0);
            return true;
        };
        if self
            .last_served
            .is_some_and(|last| self.query.request(watch) > last)
        {
            watch.progress.waited = watch.progress.waited.saturating_add(self.interval);
            self.waiting += 1;
            return false;
        }
        (watch.progress.line, watch.progress.waited) = (Line::Blocked, 0);
        let offsets = other.points().unwrap_or_default();
        for (index, &offset) in offsets.iter().enumerate() {
            if in_cone.points & (1 << index) != 0 {
                self.rays += 1;
                let (from, to) = (self.query.view.eye, other.pose.place(offset));
                if self.line_of_sight.is_clear(&Ray {
                    from,
                    to,
                    listener: self.query.me.id,
                    target: other.id,
                }) {
                    watch.progress.line = Line::Clear;
                    // A target that cannot be noticed gives nothing away.
                    if other.visibility > 0.0
                        || watch.progress.seen
                        || self.query.view.sight.awareness.is_none()
                    {
                        watch.progress.anchor = other.pose.position;
                    }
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
        let fraction =
            |amount: f32, seconds: f32| if seconds > 0.0 { amount / seconds } else { 1.0 };
        match distance {
            Some(distance) if other.visibility > 0.0 => {
                let of_radius = (distance / self.query.view.sight.radius).min(1.0);
                fraction(
                    self.elapsed * other.visibility,
                    settings.fill_seconds(of_radius),
                )
            }
            _ => -fraction(self.elapsed, settings.drain_seconds),
        }
    }
}
