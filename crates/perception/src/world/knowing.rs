//! Reading where listeners believe their targets to be.

use super::Perception;
use crate::memory::{deciding, last_place};
use crate::{ActorId, LastKnown, Suspicion};
use glam::Vec3;

impl<Id: ActorId> Perception<Id> {
    /// Where the listener's stimuli put the target: by the dominant sense while that is active,
    /// otherwise by the youngest. Predictions are never used.
    pub fn last_known_location(&self, listener: Id, target: Id) -> Option<Vec3> {
        let (_, listener) = self.listener(listener)?;
        let group = listener.memory.about(target);
        self.actors.resolve(group.first()?.handle)?;
        let traces = group.iter().map(|record| listener.trace(record));
        deciding(traces, listener.config.senses.settings().dominant).map(|trace| trace.location)
    }

    /// The latest that the listener has learned of the target, with its velocity and its age.
    ///
    /// Unlike [`last_known_location`](Self::last_known_location), it counts a glimpse that raised
    /// [suspicion](Self::suspicion), and it outlasts forgetting. It is `None` only for a target
    /// that the listener never sensed, or that has been removed.
    pub fn last_known(&self, listener: Id, target: Id) -> Option<LastKnown> {
        let (_, listener) = self.listener(listener)?;
        let group = listener.memory.about(target);
        let first = group
            .first()
            .filter(|first| self.actors.still_exists(first.handle));
        let remembered = first.and_then(|first| {
            let (dominant, seen_at) = match self.actors.resolve(first.handle) {
                Some(_) => (listener.config.senses.settings().dominant, self.now),
                None => (None, listener.schedule.last_check),
            };
            last_place(group, |record| listener.trace(record), dominant, seen_at)
        });
        let kept = listener.memory.last_places.of(target, &self.actors);
        let places = remembered.into_iter().chain(kept);
        let place =
            places.reduce(|first, kept| if kept.time > first.time { kept } else { first })?;
        Some(LastKnown {
            position: place.pose.position,
            velocity: place.pose.velocity,
            forward: place.pose.forward,
            sense: place.sense,
            age: (self.now - place.time) as f32,
        })
    }

    /// The targets of which the listener has a [last known](Self::last_known) position, ordered by
    /// id.
    pub fn ever_sensed(&self, listener: Id) -> Vec<Id> {
        let Some((_, state)) = self.listener(listener) else {
            return Vec::new();
        };
        let remembered = state.memory.records.iter().map(|record| record.target);
        let kept = state.memory.last_places.0.iter().map(|place| place.target);
        let mut targets: Vec<_> = remembered.chain(kept).collect();
        targets.sort_unstable();
        targets.dedup();
        targets.retain(|&target| self.last_known(listener, target).is_some());
        targets
    }

    /// The targets whose awareness meters are at or above `suspect_at`, ordered by id. That takes
    /// in those that are seen, and those that were lost while their meters drain.
    pub fn suspicions(&self, listener: Id) -> impl Iterator<Item = Suspicion<Id>> {
        self.listener(listener)
            .into_iter()
            .flat_map(move |(_, listener)| {
                let sight = listener.config.senses.settings().sight.as_ref();
                let threshold = sight
                    .and_then(|sight| sight.awareness)
                    .map_or(1.0, |it| it.suspect_at);
                let watches = listener.watches.iter();
                watches
                    .filter(move |watch| {
                        watch.progress.awareness >= threshold
                            && self.actors.resolve(watch.handle).is_some()
                    })
                    .map(|watch| Suspicion {
                        target: watch.target,
                        level: watch.progress.awareness,
                        location: watch.progress.anchor,
                    })
            })
    }

    /// The strongest of a listener's [suspicions](Self::suspicions); ties go to the lowest id.
    pub fn suspicion(&self, listener: Id) -> Option<Suspicion<Id>> {
        self.suspicions(listener)
            .reduce(|best, next| if next.level > best.level { next } else { best })
    }
}
