//! Level of detail: agents that move on only some steps.

use std::num::NonZeroU8;

use crate::schedule::Sleep;
use crate::{AgentId, Crowd, CrowdError};

/// How often an agent takes part in a step. Reading it is quicker than reading the agent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pace {
    /// What [`set_interval`](Crowd::set_interval) gave it.
    pub interval: NonZeroU8,
    /// Whether its interval leaves it out of the next step, unless it gets an order. Its goal need
    /// not be updated for that step.
    pub is_deferred: bool,
    /// How many steps the last one stood for: itself, and those that left the agent out before it.
    /// It is 0 if that one left it out too, as steps do most who stand still, and after a restore.
    pub steps: u16,
    /// The time that the last step moved it for, which includes any that it had to make up.
    pub seconds: f32,
}

impl Crowd {
    /// Has an agent move on one step in `interval`, by as far as it would have gone in all of them,
    /// which costs that much less. It suits those that nobody is near enough to see. Default 1.
    ///
    /// Walls and bodies stop it as ever. It moves at least about twice a second, and in the step
    /// after any order but [`update_goal`](Self::update_goal). It moves on every step while it is
    /// held up, makes way, is near a link, on a platform or off the surface, while a moving agent
    /// with an interval of 1 is about to touch it, and if the game moves its body.
    ///
    /// # Errors
    /// The id is stale.
    #[doc(alias("lod", "level_of_detail", "significance"))]
    pub fn set_interval(&mut self, id: AgentId, interval: NonZeroU8) -> Result<(), CrowdError> {
        self.state.agent(id).ok_or(CrowdError::StaleAgent(id))?;
        let schedule = &mut self.state.schedules[id.index()];
        if std::mem::replace(&mut schedule.interval, interval) != interval {
            schedule.sleep = Sleep::Awake;
        }
        Ok(())
    }

    /// How often an agent takes part in a step, unless it has been removed.
    #[inline]
    pub fn pace(&self, id: AgentId) -> Option<Pace> {
        let schedule = self.state.schedules.get(id.index())?;
        (schedule.generation == id.generation).then(|| Pace {
            interval: schedule.interval,
            is_deferred: !schedule.is_due(id.index, self.state.tick, 1),
            steps: schedule.stride.steps,
            seconds: schedule.stride.seconds,
        })
    }
}
