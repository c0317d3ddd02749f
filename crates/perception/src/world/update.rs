//! One update. Listeners are handled in batches that share nothing, so any number of threads gives
//! the same result.

use super::Perception;
use super::scratch::{Batch, UpdateStats};
use crate::acoustics::{Acoustics, BySight};
use crate::actor::{Actors, BloomFilter};
use crate::budget::RayRequest;
use crate::error::check_amount;
use crate::grid::Index;
use crate::listener::Listener;
use crate::memory::{EventWriter, Record};
use crate::report::Report;
use crate::sight::SightQuery;
use crate::sighting::RayPass;
use crate::{ActorId, Cause, Error, Event, LineOfSight, Targets};
use smallvec::SmallVec;

/// Listeners per task: enough to outweigh handing it to a thread.
const BATCH: usize = 128;

/// What all listeners read during an update.
struct Frame<'a, Id, L: ?Sized> {
    actors: &'a Actors<Id>,
    sources: &'a Index,
    reports: &'a [Report<Id>],
    deliveries: &'a [(usize, usize)],
    line_of_sight: &'a L,
    acoustics: &'a dyn Acoustics<Id>,
    now: f64,
    update: u64,
    stale_slots: BloomFilter,
    last_served: Option<RayRequest<Id>>,
}

impl<Id: ActorId> Perception<Id> {
    /// Advances by `dt` seconds, and appends what changed to `events`.
    ///
    /// Events are ordered by listener. Each listener's come in this order: a thing noticed, targets
    /// forgotten or removed since the last update, sight, reports, expiry, forgetting, and one
    /// `Updated`. Reports keep the order in which they were made; the rest are ordered by target.
    ///
    /// For a listener with [occlusion](crate::OcclusionSettings), a blocked line of sight counts as
    /// one wall. To count walls, or to hear round corners, use [`update_with`](Self::update_with).
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or a restored world still lacks its attitude function.
    pub fn update(
        &mut self,
        dt: f32,
        line_of_sight: &(impl LineOfSight<Id> + ?Sized),
        events: &mut Vec<Event<Id>>,
    ) -> Result<UpdateStats, Error<Id>> {
        self.update_with(dt, line_of_sight, &BySight(line_of_sight), events)
    }

    /// As [`update`](Self::update), with the game's own answer to how sound travels.
    ///
    /// # Errors
    /// As [`update`](Self::update).
    pub fn update_with(
        &mut self,
        dt: f32,
        line_of_sight: &(impl LineOfSight<Id> + ?Sized),
        acoustics: &dyn Acoustics<Id>,
        events: &mut Vec<Event<Id>>,
    ) -> Result<UpdateStats, Error<Id>> {
        check_amount("dt", dt)?;
        if self.awaits_attitudes {
            return Err(Error::MissingAttitudeFunction);
        }
        self.now += f64::from(dt);
        self.updates = self.updates.wrapping_add(1);
        let mut scratch = std::mem::take(&mut self.scratch);
        let first_event = events.len();
        let notice_rays = self.notice(&mut scratch.noticeables, line_of_sight, events);
        let any_noticed = events.len() > first_event;
        self.index_sources(&mut scratch.sources);
        self.route_reports(&mut scratch.hearers, &mut scratch.deliveries);
        scratch
            .batches
            .resize_with(self.listeners.len().div_ceil(BATCH), Batch::new);
        let mut frame = Frame {
            actors: &self.actors,
            sources: &scratch.sources,
            reports: &self.reports,
            deliveries: &scratch.deliveries,
            line_of_sight,
            acoustics,
            now: self.now,
            update: self.updates,
            stale_slots: std::mem::take(&mut self.stale_slots),
            last_served: None,
        };
        for_each_batch(
            &mut self.listeners,
            &mut scratch.batches,
            |first, listeners, batch| {
                frame.plan(first, listeners, batch);
            },
        );
        let requests = scratch.batches.iter().map(|batch| &batch.requests);
        frame.last_served = scratch
            .allocator
            .last_served(requests, self.ray_budget.rays(self.listener_count));
        for_each_batch(
            &mut self.listeners,
            &mut scratch.batches,
            |first, listeners, batch| {
                frame.finish(first, listeners, batch);
            },
        );
        self.reports.clear();
        let mut stats = scratch.collect(events);
        stats.rays += notice_rays;
        if any_noticed {
            events[first_event..].sort_by_key(Event::listener);
        }
        self.scratch = scratch;
        Ok(stats)
    }

    fn index_sources(&self, index: &mut Index) {
        // A few listeners are enough to size the cells.
        let stride = (self.listeners.len() / 16) | 1;
        let sample = self.listeners.iter().step_by(stride).flatten();
        let (sum, sighted) = sample
            .filter_map(|listener| listener.config.senses.settings().sight.as_ref())
            .fold((0.0, 0.0), |(sum, sighted), sight| {
                (sum + sight.radius, sighted + 1.0)
            });
        let reach = if sighted > 0.0 {
            sum / sighted
        } else {
            crate::SightSettings::default().radius
        };
        let sources = self
            .actors
            .slots
            .iter()
            .enumerate()
            .filter_map(|(slot, actor)| {
                Some((
                    slot,
                    actor.team,
                    actor.pose.position,
                    actor.source.as_ref()?.0.spread,
                ))
            });
        index.rebuild(sources, reach);
    }
}

fn for_each_batch<Id: ActorId>(
    listeners: &mut [Option<Listener<Id>>],
    batches: &mut [Batch<Id>],
    work: impl Fn(usize, &mut [Option<Listener<Id>>], &mut Batch<Id>) + Sync,
) {
    #[cfg(feature = "rayon")]
    if batches.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        let jobs = listeners.par_chunks_mut(BATCH).zip(batches).enumerate();
        // Left to itself, rayon makes a few long pieces, and one thread idles while the last finishes.
        return jobs
            .with_max_len(1)
            .for_each(|(index, (listeners, batch))| work(index * BATCH, listeners, batch));
    }
    for (index, (listeners, batch)) in listeners.chunks_mut(BATCH).zip(batches).enumerate() {
        work(index * BATCH, listeners, batch);
    }
}

impl<Id: ActorId, L: LineOfSight<Id> + ?Sized> Frame<'_, Id, L> {
    fn plan(&self, first: usize, listeners: &mut [Option<Listener<Id>>], batch: &mut Batch<Id>) {
        batch.requests.clear();
        for (me, listener) in self.actors.slots[first..].iter().zip(listeners) {
            let Some(listener) = listener else {
                continue;
            };
            if !self.stale_slots.is_empty() {
                let is_gone = |handle| self.actors.resolve(handle).is_none();
                listener.end_watches(|watch| is_gone(watch.handle));
                listener.config.personal.retain(|entry| !is_gone(entry.1));
            }
            let Listener {
                config,
                schedule,
                watches,
                ..
            } = listener;
            if schedule.is_due(self.update)
                && let Some(query) = SightQuery::new(self.actors, me, config)
            {
                query.plan(watches, self.sources, &mut batch.found, &mut batch.requests);
            }
        }
    }

    fn finish(&self, first: usize, listeners: &mut [Option<Listener<Id>>], batch: &mut Batch<Id>) {
        batch.events.clear();
        batch.stats = UpdateStats::default();
        let mut deliveries =
            &self.deliveries[self.deliveries.partition_point(|entry| entry.0 < first)..];
        for (slot, listener) in (first..).zip(listeners) {
            let mine;
            (mine, deliveries) = deliveries.split_at(
                deliveries
                    .iter()
                    .take_while(|entry| entry.0 == slot)
                    .count(),
            );
            if let Some(listener) = listener {
                let start = batch.events.len();
                self.perceive(slot, listener, mine, batch);
                if batch.events.len() > start {
                    push_summary(&mut batch.events, start);
                }
            }
        }
    }

    #[inline]
    fn perceive(
        &self,
        slot: usize,
        listener: &mut Listener<Id>,
        deliveries: &[(usize, usize)],
        batch: &mut Batch<Id>,
    ) {
        let Self {
            actors,
            now,
            line_of_sight,
            last_served,
            ..
        } = *self;
        let Listener {
            config,
            schedule,
            watches,
            memory,
        } = listener;
        let (me, profile) = (&actors.slots[slot], &*config.senses.0);
        let writer = &mut EventWriter {
            listener: me.id,
            profile,
            now,
            events: &mut batch.events,
        };
        if self.stale_slots.intersects(memory.slots) {
            memory.purge(actors, schedule.last_check, writer);
        }
        if schedule.is_due(self.update) {
            let (elapsed, interval) = ((now - schedule.last_check) as f32, schedule.interval);
            (schedule.last_check, schedule.forced) = (now, false);
            if let Some(query) = SightQuery::new(actors, me, config) {
                let mut pass = RayPass {
                    query,
                    line_of_sight,
                    last_served,
                    elapsed,
                    interval,
                    rays: 0,
                    waiting: 0,
                };
                pass.run(watches, memory, writer);
                batch.stats.rays += pass.rays;
                batch.stats.waiting += pass.waiting;
            } else {
                for mut watch in watches.drain(..).filter(|watch| watch.progress.seen) {
                    memory.lose_sight(&mut watch, writer);
                }
            }
        }
        for &(_, report) in deliveries {
            let Some((target, trace)) =
                self.reports[report].sensed_by(actors, me, config, self.acoustics, now)
            else {
                continue;
            };
            writer.updated(target, &trace, Cause::Reported);
            if let Some((target, handle)) = target.zip(target.and_then(|id| actors.handle(id))) {
                memory.store(
                    Record {
                        target,
                        handle,
                        trace,
                    },
                    profile,
                );
            }
        }
        if now >= memory.next_expiry {
            memory.expire(actors, writer);
        }
    }
}

/// Appends `Updated` for the listener whose events begin at `start`, if any is a `TargetUpdated`.
fn push_summary<Id: ActorId>(events: &mut Vec<Event<Id>>, start: usize) {
    let (mut targets, mut any) = (SmallVec::new(), false);
    for event in &events[start..] {
        if let Event::TargetUpdated { target, .. } = *event {
            any = true;
            targets.extend(target);
        }
    }
    if any {
        targets.sort_unstable();
        targets.dedup();
        events.push(Event::Updated {
            listener: events[start].listener(),
            targets: Targets(targets),
        });
    }
}
