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
