//! Which agents a step leaves out, and how much time the others have to make up.
//!
//! Schedules are kept apart from the agents, so that one who is left out costs no wait for memory.

use std::num::NonZeroU8;

/// However long its interval, an agent makes up no more than about this many seconds in one step.
/// Longer strides would cut too many corners off its route.
const MAX_LAG_SECONDS: f32 = 0.5;

/// Why an agent is left out of steps until its turn, an order or a touch wakes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sleep {
    #[default]
    Awake,
    /// It stands still and has nothing to do, so it loses nothing.
    Resting,
    /// Its interval is over 1, and it will make up the time.
    Deferred,
}

/// Some steps, and the seconds of them that an agent moves for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stride {
    pub steps: u16,
    pub seconds: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    /// That of its slot.
    pub generation: u32,
    pub interval: NonZeroU8,
    pub sleep: Sleep,
    /// The steps that it has been left out of since its last.
    pub lag: Stride,
    /// What the latest step covers for it, which is nothing if it is left out. It is not saved.
    pub stride: Stride,
}

impl Schedule {
    pub fn new(generation: u32) -> Self {
        Self {
            generation,
            interval: NonZeroU8::MIN,
            sleep: Sleep::Awake,
            lag: Stride::default(),
            stride: Stride::default(),
        }
    }

    /// Whether it takes part in every step while it has something to do.
    #[inline]
    pub fn is_full_rate(&self) -> bool {
        self.interval == NonZeroU8::MIN
    }

    /// Whether it takes part in the step of this tick. One that rests at full rate does so once in
    /// `rest_period` steps, a power of two, to see whether anyone is coming.
    #[inline]
    pub fn is_due(&self, index: u32, tick: u64, rest_period: u64) -> bool {
        let turn = (tick as u32).wrapping_add(index);
        match self.sleep {
            Sleep::Awake => true,
            _ if self.is_full_rate() => u64::from(turn) & (rest_period - 1) == 0,
            _ => {
                turn.is_multiple_of(u32::from(self.interval.get()))
                    || self.lag.seconds >= MAX_LAG_SECONDS
            }
        }
    }

    /// Has it take part in a step of `dt` seconds.
    #[inline]
    pub fn join(&mut self, dt: f32) {
        let lag = std::mem::take(&mut self.lag);
        self.sleep = Sleep::Awake;
        self.stride = Stride {
            steps: lag.steps.saturating_add(1),
            seconds: lag.seconds + dt,
        };
    }

    /// Leaves it out of a step of `dt` seconds.
    #[inline]
    pub fn skip(&mut self, dt: f32) {
        self.stride = Stride::default();
        self.lag.steps = self.lag.steps.saturating_add(1);
        if self.sleep == Sleep::Deferred {
            self.lag.seconds += dt;
        }
    }

    #[inline]
    pub fn is_left_out(&self) -> bool {
        self.stride.steps == 0
    }
}
