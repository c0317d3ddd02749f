//! Carries an agent over a link.

use glam::Vec3;

use crate::agent::{Agent, Footing};
use crate::plane::flat_distance;
use crate::report::PendingEvents;
use crate::{Crossing, LinkTraversal};

/// How high the arc rises over the straight line, as a fraction of the distance across.
const ARC_HEIGHT: f32 = 0.25;

/// The crossing, and how much of it is done after `dt`, if the crowd is carrying the agent.
#[inline]
fn arc_after(agent: &Agent, dt: f32) -> Option<(Crossing, f32)> {
    let Footing::Link { crossing, progress } = agent.footing else {
        return None;
    };
    let length = crossing.start.distance(crossing.end).max(f32::EPSILON);
    let progress = (progress + agent.settings.max_speed * dt / length).min(1.0);
    (agent.settings.link_traversal == LinkTraversal::Arc).then_some((crossing, progress))
}

/// Where an agent that does not steer is after `dt`.
pub(crate) fn link_position(agent: &Agent, dt: f32) -> Vec3 {
    match (arc_after(agent, dt), agent.drive) {
        (Some((Crossing { start, end, .. }, progress)), _) => {
            let rise = 4.0 * progress * (1.0 - progress) * ARC_HEIGHT * flat_distance(start, end);
            start.lerp(end, progress) + Vec3::Y * rise
        }
        // The game may carry it over with root motion.
        (None, Some(drive)) if agent.footing.crossing().is_some() => {
            agent.position + drive.displacement()
        }
        _ => agent.origin(),
    }
}

impl crate::Crowd {
    /// Has an agent go on over a link from where it is, as when a game is loaded in mid-jump.
    ///
    /// # Errors
    /// If the agent is gone or a point is not finite.
    pub fn resume_link(
        &mut self,
        id: crate::AgentId,
        link: u64,
        [start, end]: [Vec3; 2],
    ) -> Result<(), crate::CrowdError> {
        crate::error::check_vector("start", start)?;
        crate::error::check_vector("end", end)?;
        let agent = self.state.agent_mut(id)?;
        // The arc rises and falls, so only the way across tells how much is done.
        let across = flat_distance(start, end);
        let done = if across > 0.01 {
            flat_distance(start, agent.position) / across
        } else {
            start.distance(agent.position) / start.distance(end).max(f32::EPSILON)
        };
        let (crossing, progress) = (Crossing { link, start, end }, done.min(1.0));
        agent.footing = Footing::Link { crossing, progress };
        Ok(())
    }
}

#[inline]
pub(crate) fn advance_link(agent: &mut Agent, dt: f32) {
    match arc_after(agent, dt) {
        // It stays on the link for the step in which it reports reaching it.
        Some((_, progress))
            if progress >= 1.0 && !agent.pending.contains(PendingEvents::LINK_REACHED) =>
        {
            agent.land()
        }
        Some((crossing, progress)) => agent.footing = Footing::Link { crossing, progress },
        None => {}
    }
}
