//! What a game tells the crowd about links and platforms.

use glam::Vec3;

use crate::agent::{Agent, Footing, Passage, Stage};
use crate::error::check_vector;
use crate::schedule::Sleep;
use crate::{AgentId, Crossing, Crowd, CrowdError, LinkStyle, Surface, traversal};

impl Crowd {
    /// Says that the game has carried an agent over its link, and puts it at the far end.
    ///
    /// # Errors
    /// The id is stale, or the agent is not on a link.
    pub fn finish_link(&mut self, id: AgentId) -> Result<(), CrowdError> {
        let (agent, crossing) = self.on_link(id)?;
        agent.position = crossing.end;
        agent.land();
        self.index.update(&self.state, id);
        Ok(())
    }

    /// Has the crowd carry an agent the rest of the way over a link that the game had begun, as
    /// when its animation is interrupted.
    ///
    /// # Errors
    /// The id is stale, or the agent is not on a link.
    pub fn hand_back_link(&mut self, id: AgentId) -> Result<(), CrowdError> {
        let (agent, Crossing { link, start, end }) = self.on_link(id)?;
        if agent.passage.is_none() || agent.is_carried_by_game() {
            let mut passage = Passage::new(link, [start, end], 0);
            // Any stage but `Crossing` has the next step plan the path.
            passage.stage = Stage::Admitted;
            agent.passage = Some(Box::new(passage));
        }
        Ok(())
    }

    /// Knocks an agent off its ladder, so that it falls to the foot and plans again. On any other
    /// link it goes on to the end, since there is nowhere else to come down.
    ///
    /// # Errors
    /// The id is stale, or the agent is not on a link.
    pub fn knock_off_link(&mut self, id: AgentId) -> Result<(), CrowdError> {
        if let Some(passage) = &mut self.on_link(id)?.0.passage {
            passage.is_letting_go = passage.rules.style == LinkStyle::Ladder;
        }
        Ok(())
    }

    /// Has an agent go on over a link from where it is, as when a game is loaded in mid-jump.
    ///
    /// # Errors
    /// If the agent is gone or a point is not finite.
    pub fn resume_link(
        &mut self,
        id: AgentId,
        link: u64,
        [start, end]: [Vec3; 2],
    ) -> Result<(), CrowdError> {
        check_vector("start", start)?;
        check_vector("end", end)?;
        let agent = self.state.agent_mut(id)?;
        let (crossing, progress) = (Crossing { link, start, end }, 0.0);
        (agent.footing, agent.passage) = (Footing::Link { crossing, progress }, None);
        Ok(())
    }

    /// Carries everyone with the platforms that have moved, and notes which platform each new agent
    /// and goal is on. A step begins with this. Call it yourself before you move the platforms, if
    /// agents or goals were placed by where they stood; and after, to read the new positions early.
    pub fn carry_riders<S: Surface + ?Sized>(&mut self, surface: &S) {
        if !surface.has_platforms() {
            return;
        }
        let mut has_riders = false;
        for (slot, schedule) in self.state.slots.iter_mut().zip(&mut self.state.schedules) {
            let Some(agent) = &mut slot.agent else {
                continue;
            };
            traversal::carry(agent, surface);
            if agent.ride.is_some() {
                schedule.sleep = Sleep::Awake;
            }
            has_riders |= agent.platform().is_some();
        }
        if has_riders {
            self.index.rebuild(&self.state);
        }
    }

    fn on_link(&mut self, id: AgentId) -> Result<(&mut Agent, Crossing), CrowdError> {
        let agent = self.state.agent_mut(id)?;
        let crossing = agent.footing.crossing().ok_or(CrowdError::NotOnLink(id))?;
        Ok((agent, crossing))
    }
}
