//! Hands the game one ordered list of events.

use crate::base::{ActorId, Clock, Event, EventKind, EventQueue};
use crate::brain::Game;

/// What one step has to tell.
#[non_exhaustive]
pub struct Report<G: Game = ()> {
    /// What happened since the last report, in order.
    pub events: Vec<Event>,
    /// What the game's own nodes asked of it, in order of actor.
    pub commands: Vec<(ActorId, G::Command)>,
}

/// About a megabyte of events.
const LARGEST_KEPT: usize = 16_384;
/// Few enough events for their bytes to stay in the cache.
const HASHED_AT_ONCE: usize = 256;

/// `bytes` is memory to reuse.
pub(super) fn report<G: Game>(
    clock: &mut Clock,
    queue: &mut EventQueue,
    commands: Vec<(ActorId, G::Command)>,
    bytes: &mut Vec<u8>,
) -> Report<G> {
    // The list that events are gathered in stays, so the report is the one allocation. After a
    // burst it is not worth copying, or keeping.
    let events = match queue.pending.len() > LARGEST_KEPT {
        true => std::mem::take(&mut queue.pending),
        false => {
            let mut events = Vec::with_capacity(queue.pending.len());
            events.append(&mut queue.pending);
            events
        }
    };
    for event in &events {
        clock.totals.hits += u64::from(matches!(event.kind, EventKind::Hit { .. }));
        clock.totals.deaths += u64::from(event.kind == EventKind::Died);
    }
    for events in events.chunks(HASHED_AT_ONCE) {
        bytes.clear();
        *bytes = postcard::to_extend(events, std::mem::take(bytes)).unwrap_or_default();
        clock.history = xxhash_rust::xxh3::xxh3_64_with_seed(bytes, clock.history);
    }
    Report { events, commands }
}
