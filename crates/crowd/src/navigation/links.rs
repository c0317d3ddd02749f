//! Carries an agent over a link, and never into another body.

use glam::{Vec2, Vec3};

use super::footing::NEAR_RANGE;
use crate::agent::{Agent, Footing};
use crate::context::Context;
use crate::index::Index;
use crate::neighbors::Surroundings;
use crate::peer::{Flags, Mobility, Peer};
use crate::plane::{flat, flat_distance, lift, ring};
use crate::report::PendingEvents;
use crate::state::State;
use crate::{Crossing, LinkTraversal, Surface};

/// How high the arc rises over the straight line, as a fraction of the distance across.
const ARC_HEIGHT: f32 = 0.25;
/// Another place to come down is looked for this many radii from the end of the link.
const LANDING_RINGS: [f32; 4] = [1.1, 2.2, 3.3, 4.4];
/// How far it may press into a body that can be pushed away, as a fraction of the two radii.
const PRESS: f32 = 0.025;
/// An arc is tested at intervals of a radius, or at this many points if that is fewer.
const MAX_SAMPLES: f32 = 64.0;
/// With a body this much wider, so that nothing is grazed between those points.
const BERTH: f32 = 1.2;

fn on_arc(crossing: Crossing, progress: f32) -> Vec3 {
    let Crossing { start, end, .. } = crossing;
    let rise = 4.0 * progress * (1.0 - progress) * ARC_HEIGHT * flat_distance(start, end);
    start.lerp(end, progress) + Vec3::Y * rise
}

/// Lets an agent that has come to a link onto it if it can land, and moves the arc on.
pub(crate) fn advance_link<S: Surface + ?Sized>(
    own_index: u32,
    state: &mut State,
    peers: &mut [Peer],
    index: &Index,
    context: &Context<'_, S>,
) -> Option<()> {
    let (_, agent) = state.at(own_index)?;
    let Footing::Link { crossing, progress } = agent.footing else {
        return None;
    };
    let flight = Flight {
        agent,
        own_index,
        crossing,
        progress,
        surroundings: Surroundings { peers, index },
        state,
        context,
    };
    let is_new = agent.pending.contains(PendingEvents::LINK_REACHED);
    let footing = flight.next(is_new);
    let agent = state.slots[own_index as usize].agent.as_mut()?;
    agent.footing = footing;
    if agent.is_on_surface() {
        agent.pending -= PendingEvents::LINK_REACHED;
        peers[own_index as usize] = Peer::of(agent, own_index, context.dt);
    } else if is_new {
        agent.journey.as_mut()?.route.pass_link();
    }
    Some(())
}

struct Flight<'a, S: ?Sized> {
    agent: &'a Agent,
    own_index: u32,
    crossing: Crossing,
    progress: f32,
    surroundings: Surroundings<'a>,
    state: &'a State,
    context: &'a Context<'a, S>,
}

impl<S: Surface + ?Sized> Flight<'_, S> {
    fn next(mut self, is_new: bool) -> Footing {
        let (settings, end) = (&self.agent.settings, self.crossing.end);
        let stride = settings.max_speed * self.context.dt;
        let is_arc = settings.link_traversal == LinkTraversal::Arc;
        if is_new && !self.is_clear(end, Mobility::Free) {
            match self.other_landing() {
                Some(landing) => self.crossing.end = landing,
                // Those in the way will be pushed aside.
                None if self.is_clear(end, Mobility::Driven) => {}
                None => return Footing::On,
            }
        } else if is_arc
            && !is_new
            && !self.is_clear(end, Mobility::Driven)
            && let Some(landing) = self.other_landing()
        {
            self.crossing.end = end.move_towards(landing, stride);
        }
        if is_arc {
            let step = stride / self.crossing.start.distance(end).max(f32::EPSILON);
            let tries = [1.0, 0.5, 0.25, 0.125].map(|part| (self.progress + step * part).min(1.0));
            let free = tries.into_iter().find(|&progress| self.has_room(progress));
            self.progress = free.unwrap_or(self.progress);
        }
        Footing::Link {
            crossing: self.crossing,
            progress: self.progress,
        }
    }

    fn own(&self) -> &Peer {
        &self.surroundings.peers[self.own_index as usize]
    }

    /// Whether a body that is at rest, and at most this mobile, stands at a point.
    fn is_taken(&self, point: Vec3, mobility: Mobility) -> bool {
        let counts = |index: u32| {
            let peer = &self.surroundings.peers[index as usize];
            let is_standing = peer.is_at_rest() && !peer.is(Flags::WALKING);
            is_standing && peer.mobility <= mobility && self.link_of(index).is_none()
        };
        let mut body = self.own().moved_to(point);
        body.radius *= BERTH;
        self.surroundings.overlaps(&body, 0.0, counts)
    }

    /// Whether the rest of the way to a landing is clear of such bodies.
    fn is_clear(&self, end: Vec3, mobility: Mobility) -> bool {
        let crossing = Crossing {
            end,
            ..self.crossing
        };
        // Only the game knows the way by which it carries an agent.
        let samples = match self.agent.settings.link_traversal {
            LinkTraversal::Arc => (crossing.start.distance(end) / self.own().radius).ceil(),
            LinkTraversal::Game => 1.0,
        };
        let samples = samples.clamp(1.0, MAX_SAMPLES);
        (0..samples as u32).all(|sample| {
            let progress = 1.0 - (1.0 - self.progress) * sample as f32 / samples;
            !self.is_taken(on_arc(crossing, progress), mobility)
        })
    }

    fn other_landing(&self) -> Option<Vec3> {
        let (surface, layer) = (self.context.surface, self.agent.settings.layer);
        let end = surface.locate(layer, self.crossing.end, NEAR_RANGE)?;
        let offsets = LANDING_RINGS
            .into_iter()
            .flat_map(|radii| ring(radii * self.own().radius));
        offsets
            .map(|offset: Vec2| {
                surface
                    .cast(layer, end, end.position + lift(offset))
                    .position
            })
            .find(|&landing| self.is_clear(landing, Mobility::Free))
    }

    fn link_of(&self, index: u32) -> Option<(Crossing, f32)> {
        match self.state.at(index)?.1.footing {
            Footing::Link { crossing, progress } => Some((crossing, progress)),
            _ => None,
        }
    }

    /// Whether it can go on to this point of the arc. On links, it keeps behind those who are ahead
    /// of it, and takes no notice of those who come the other way.
    fn has_room(&self, progress: f32) -> bool {
        let (point, heading) = (
            on_arc(self.crossing, progress),
            self.crossing.end - self.crossing.start,
        );
        let step = point - self.agent.origin();
        let counts = |index: u32| {
            let peer = &self.surroundings.peers[index as usize];
            let toward = (peer.position - self.own().position).dot(flat(step))
                + (peer.bottom - self.own().bottom) * step.y;
            let is_ahead = |(theirs, done): (Crossing, f32)| {
                (theirs.end - theirs.start).dot(heading) > 0.0
                    && (done, index) > (self.progress, self.own_index)
            };
            toward > 0.0 && self.link_of(index).is_none_or(is_ahead)
        };
        let body = self.own().moved_to(point);
        !self.surroundings.overlaps(&body, PRESS, counts)
    }
}

/// Where an agent that does not steer is after this step.
pub(crate) fn link_position(agent: &Agent) -> Vec3 {
    match (agent.footing, agent.settings.link_traversal, agent.drive) {
        (Footing::Link { crossing, progress }, LinkTraversal::Arc, _) => on_arc(crossing, progress),
        // The game may carry it over with root motion.
        (Footing::Link { .. }, _, Some(drive)) => agent.position + drive.displacement(),
        _ => agent.origin(),
    }
}

/// Ends an arc that is complete, though not in the step that reports its start.
#[inline]
pub(crate) fn finish_arc(agent: &mut Agent) {
    if matches!(agent.footing, Footing::Link { progress, .. } if progress >= 1.0)
        && !agent.pending.contains(PendingEvents::LINK_REACHED)
    {
        agent.land();
    }
}
