//! What every phase of a step reads.

use crate::CrowdSettings;

/// Each agent checks its route against a changed surface, or surveys it, once in this many steps.
pub(crate) const CHECK_PERIOD: u64 = 16;

pub(crate) struct Context<'a, S: ?Sized> {
    pub surface: &'a S,
    pub settings: CrowdSettings,
    pub dt: f32,
    pub tick: u64,
}

impl<S: ?Sized> Context<'_, S> {
    /// True on one step in `period` for each agent, which spreads checks evenly over the steps.
    pub fn is_turn_of(&self, index: u32, period: u64) -> bool {
        self.tick
            .wrapping_add(u64::from(index))
            .is_multiple_of(period)
    }
}
