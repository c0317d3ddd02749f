//! What every phase of a step reads.

use crate::CrowdSettings;
use crate::schedule::Stride;

/// An agent looks along its route once in this many seconds, or up to twice that.
const LOOK_SECONDS: f32 = 0.19;

pub(crate) struct Context<'a, S: ?Sized> {
    pub surface: &'a S,
    pub settings: &'a CrowdSettings,
    /// The seconds that the agent in hand moves for.
    pub dt: f32,
    /// The length of the step. It is `dt`, unless that agent has time to make up.
    pub step_seconds: f32,
    /// How many steps that agent has to account for, this one included.
    steps: u64,
    pub tick: u64,
    /// Each agent looks at its neighbours at least once in this many steps: a power of two.
    pub avoidance_period: u64,
    /// And along its route once in this many, which is a multiple of that.
    pub look_period: u64,
    /// And checks it against a changed surface, or surveys it, once in this many.
    pub check_period: u64,
    /// The indices of the agents whose avoidance is kept for a debugger, sorted.
    pub watched: &'a [u32],
}

impl<'a, S: ?Sized> Context<'a, S> {
    pub fn new(surface: &'a S, settings: &'a CrowdSettings, dt: f32, tick: u64) -> Self {
        let look_period = ((LOOK_SECONDS / dt).ceil() as u64).next_power_of_two();
        Self {
            surface,
            settings,
            dt,
            step_seconds: dt,
            steps: 1,
            tick,
            avoidance_period: 1 << ((settings.avoidance_seconds / dt) as u64).max(1).ilog2(),
            look_period,
            check_period: 2 * look_period,
            watched: &[],
        }
    }

    /// The step as one agent takes it.
    #[inline]
    pub fn with_stride(&self, stride: Stride) -> Self {
        Self {
            dt: stride.seconds,
            steps: stride.steps.into(),
            ..*self
        }
    }

    #[inline]
    pub fn is_watched(&self, index: u32) -> bool {
        !self.watched.is_empty() && self.watched.binary_search(&index).is_ok()
    }

    /// True on one step in `period` for each agent, which spreads checks evenly over the steps. One
    /// that was left out of that step has its turn in the next that it takes.
    #[inline]
    pub fn is_turn_of(&self, index: u32, period: u64) -> bool {
        self.tick.wrapping_add(u64::from(index)) & (period - 1) < self.steps
    }
}
