//! Finds room at the end of a link, and keeps it free.

use glam::{Vec2, Vec3};

use super::trajectory::Trajectory;
use crate::Surface;
use crate::agent::{Agent, Footing, Passage, Route, Stage};
use crate::context::Context;
use crate::index::Index;
use crate::neighbors::Surroundings;
use crate::peer::{Flags, Mobility, Peer};
use crate::plane::{flat, lift, ring, without_negative_zero};
use crate::schedule::Sleep;
use crate::state::State;

/// Another place to come down is looked for this many radii from the end of the link.
const LANDING_RINGS: [f32; 4] = [1.1, 2.2, 3.3, 4.4];
/// A path is tested at intervals of a radius, or at this many points if that is fewer.
const MAX_SAMPLES: f32 = 64.0;
/// With a body this much wider, so that nothing is grazed between those points.
const BERTH: f32 = 1.2;
/// Walkers keep off a landing for this many seconds before it is used.
const WARNING_SECONDS: f32 = 1.2;
/// Those who stand on a landing step this many radii of the lander further than they must.
const SPARE_RADII: f32 = 0.5;

/// One agent's way over a link, among the bodies as they are now.
pub(super) struct Way<'a> {
    pub own: &'a Peer,
    pub passage: &'a Passage,
    pub start: Vec3,
    pub progress: f32,
    pub surroundings: Surroundings<'a>,
    pub state: &'a State,
}

impl Way<'_> {
    /// Whether a body that is at rest on the ground, and at most this mobile, is within `radius`
    /// of a point.
    pub fn is_taken(&self, point: Vec3, radius: f32, mobility: Mobility) -> bool {
        let counts = |index: u32| {
            let peer = &self.surroundings.peers[index as usize];
            let is_on_link = |(_, agent): (_, &Agent)| agent.footing.crossing().is_some();
            peer.is_at_rest()
                && peer.mobility <= mobility
                && !self.state.at(index).is_some_and(is_on_link)
        };
        let mut body = self.own.moved_to(point);
        body.radius = radius;
        self.surroundings.overlaps(&body, 0.0, counts)
    }

    /// Whether the rest of the way to a landing is clear of such bodies.
    pub fn is_clear(&self, end: Vec3, mobility: Mobility) -> bool {
        let (path, radius) = (
            Trajectory::new(self.passage, self.start, end),
            self.own.radius,
        );
        // Only the game knows the way by which it carries an agent.
        let samples = match self.passage.rules.is_carried_by_game {
            true => 1.0,
            false => (path.length() / radius).ceil().clamp(1.0, MAX_SAMPLES),
        };
        (0..samples as u32).all(|sample| {
            let point = path.at(1.0 - (1.0 - self.progress) * sample as f32 / samples);
            // Those who stand next to it where it sets off are not in its way.
            point.distance(self.start) < 2.0 * radius && sample > 0
                || !self.is_taken(point, BERTH * radius, mobility)
        })
    }

    /// The end of the link if that is clear, or else a clear place near it.
    pub fn landing<S: Surface + ?Sized>(
        &self,
        end: Vec3,
        layer: crate::Layer,
        surface: &S,
    ) -> Option<Vec3> {
        let radius = self.own.radius;
        // Whoever stands beside the way, and can be pushed, will be.
        if self.is_clear(end, Mobility::Driven)
            && !self.is_taken(end, BERTH * radius, Mobility::Free)
        {
            return Some(end);
        }
        let end = surface.locate(layer, end, radius)?;
        let offsets = LANDING_RINGS
            .into_iter()
            .flat_map(|radii| ring(radii * radius));
        offsets
            .map(|offset| {
                surface
                    .cast(layer, end, end.position + lift(offset))
                    .position
            })
            .find(|&landing| self.is_clear(landing, Mobility::Free))
    }
}

/// Has others step off the place where an agent is to land, and walkers keep off it when the
/// landing is near. `nearby` is memory to reuse.
pub(crate) fn clear_landing<S: ?Sized>(
    lander: u32,
    state: &mut State,
    peers: &mut [Peer],
    index: &Index,
    nearby: &mut Vec<u32>,
    context: &Context<'_, S>,
) -> Option<()> {
    let (_, agent) = state.at(lander)?;
    let passage = agent.passage.as_deref()?;
    let (landing, is_imminent) = match agent.footing {
        Footing::Link { crossing, progress } => {
            let left = (1.0 - progress) * Trajectory::of(agent)?.seconds();
            let is_imminent = left < WARNING_SECONDS && !passage.rules.is_carried_by_game;
            (crossing.end, is_imminent)
        }
        _ if passage.stage == Stage::Admitted || passage.is_stalled => (passage.exit, false),
        _ => return None,
    };
    let (body, onward) = (
        peers[lander as usize].moved_to(landing),
        flat(passage.exit - passage.entry).normalize_or(Vec2::X),
    );
    let range = (BERTH + SPARE_RADII) * body.radius + 3.0 * index.largest_radius;
    let keep = |peer: &Peer| peer.mobility == Mobility::Free && peer.shares_floor_with(&body);
    Surroundings { peers, index }.solid_near(body.position, range, keep, nearby);
    for &other in nearby
        .iter()
        .filter(|&&it| it != lander && body.is(Flags::SOLID))
    {
        let schedule = &mut state.schedules[other as usize];
        if schedule.is_left_out() {
            // It makes room from the next step on.
            schedule.sleep = Sleep::Awake;
            continue;
        }
        let seconds = schedule.stride.seconds;
        let (peer, agent) = (
            &mut peers[other as usize],
            state.slots[other as usize].agent.as_mut()?,
        );
        let offset = peer.position - body.position;
        let (outward, depth) = (
            offset.normalize_or(onward),
            (BERTH + SPARE_RADII) * body.radius + peer.radius - offset.length(),
        );
        let settings = agent.settings;
        let braking = |metres: f32| Route::stopping_speed(metres, &settings, context.dt);
        let preferred = if !agent.is_on_surface() || agent.is_passing() {
            continue;
        } else if depth > SPARE_RADII * body.radius / 2.0 && !agent.is_walking() {
            agent.remember_home();
            // However often this happens, it goes all the way back afterwards.
            agent
                .journey
                .iter_mut()
                .for_each(|journey| journey.returns = 0);
            outward * braking(depth).min(settings.max_speed)
        } else if is_imminent && depth < SPARE_RADII * body.radius && agent.is_walking() {
            let excess = -agent.preferred.dot(outward) - braking((-depth).max(0.0));
            agent.preferred + outward * excess.max(0.0)
        } else {
            continue;
        };
        agent.preferred = without_negative_zero(preferred);
        *peer = Peer::of(agent, other, seconds);
    }
    Some(())
}
