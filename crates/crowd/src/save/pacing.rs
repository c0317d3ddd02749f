//! What version 2 keeps of how often agents choose and move: a setting, and an entry for each slot.

use std::num::NonZeroU8;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::convert::Lazy;
use crate::agent::Course;
use crate::schedule::{self, Stride};
use crate::state::State;

#[derive(Serialize, Deserialize)]
pub(super) struct Pacing<Entries = Vec<Entry>> {
    avoidance_seconds: f32,
    slots: Entries,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    interval: NonZeroU8,
    sleep: Sleep,
    lag_steps: u16,
    lag_seconds: f32,
    /// The preferred velocity, the chosen one, and whether the way was clear.
    course: Option<(Vec2, Vec2, bool)>,
}

#[derive(Serialize, Deserialize)]
enum Sleep {
    Awake,
    Resting,
    Deferred,
}

pub(super) fn saved(state: &State) -> impl Serialize {
    let slots = state.slots.iter().zip(&state.schedules);
    Pacing {
        avoidance_seconds: state.settings.avoidance_seconds,
        slots: Lazy(slots.map(|(slot, schedule)| {
            Entry {
                interval: schedule.interval,
                sleep: match schedule.sleep {
                    schedule::Sleep::Awake => Sleep::Awake,
                    schedule::Sleep::Resting => Sleep::Resting,
                    schedule::Sleep::Deferred => Sleep::Deferred,
                },
                lag_steps: schedule.lag.steps,
                lag_seconds: schedule.lag.seconds,
                course: (slot.agent.as_ref().and_then(|agent| agent.course))
                    .map(|course| (course.preferred, course.chosen, course.is_clear)),
            }
        })),
    }
}

impl Pacing {
    pub fn restore(self, state: &mut State) {
        state.settings.avoidance_seconds = self.avoidance_seconds;
        let slots = state.slots.iter_mut().zip(&mut state.schedules);
        for ((slot, schedule), entry) in slots.zip(self.slots) {
            let Some(agent) = &mut slot.agent else {
                continue;
            };
            schedule.interval = entry.interval;
            schedule.sleep = match entry.sleep {
                Sleep::Awake => schedule::Sleep::Awake,
                Sleep::Resting => schedule::Sleep::Resting,
                Sleep::Deferred => schedule::Sleep::Deferred,
            };
            schedule.lag = Stride {
                steps: entry.lag_steps,
                seconds: entry.lag_seconds,
            };
            agent.course = entry.course.map(|(preferred, chosen, is_clear)| Course {
                preferred,
                chosen,
                is_clear,
            });
        }
    }
}
