//! What every phase of a step reads.

use crate::CrowdSettings;

/// An agent looks along its route once in this many seconds, or up to twice that.
const LOOK_SECONDS: f32 = 0.19;

pub(crate) struct Context<'a, S: ?Sized> {
    pub surface: &'a S,
    pub settings: CrowdSettings,
    pub dt: f32,
    pub tick: u64,
    /// Each agent looks along its route once in this many steps: a power of two.
    pub look_period: u64,
    /// And checks it against a changed surface, or surveys it, once in this many.
    pub check_period: u64,
    /// The indices of the agents whose avoidance is kept for a debugger, sorted.
    pub watched: &'a [u32],
}

impl<'a, S: ?Sized> Context<'a, S> {
    pub fn new(surface: &'a S, settings: CrowdSettings, dt: f32, tick: u64) -> Self {
        let look_period = ((LOOK_SECONDS / dt).ceil() as u64).next_power_of_two();
        Self {
            surface,
            settings,
            dt,
            tick,
            look_period,
            check_period: 2 * look_period,
            watched: &[],
        }
    }

    /// True on one step in `period` for each agent, which spreads checks evenly over the steps.
    pub fn is_turn_of(&self, index: u32, period: u64) -> bool {
        self.tick.wrapping_add(u64::from(index)) & (period - 1) == 0
    }
}
