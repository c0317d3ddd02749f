//! Carries an agent over a link, and never into another body.

use glam::Vec3;

use super::landing::Way;
use super::trajectory::Trajectory;
use crate::agent::{Agent, Footing, Passage, Stage};
use crate::context::Context;
use crate::index::Index;
use crate::link::LinkStyle;
use crate::neighbors::Surroundings;
use crate::peer::{Mobility, Peer};
use crate::plane::{flat, flat_distance, lift};
use crate::report::PendingEvents;
use crate::state::State;
use crate::{Crossing, LinkTraversal, Surface};

/// How far it may press into a body that can be pushed away, as a fraction of the two radii.
const PRESS: f32 = 0.025;
/// One who falls off a ladder is first thrown this many radii clear, to miss those below.
const THROWN_RADII: f32 = 2.5;

/// Moves an agent that is on a link along it.
pub(crate) fn advance_link<S: Surface + ?Sized>(
    own_index: u32,
    state: &mut State,
    peers: &mut [Peer],
    index: &Index,
    context: &Context<'_, S>,
) -> Option<()> {
    let agent = state.slots[own_index as usize].agent.as_mut()?;
    agent.footing.crossing()?;
    match agent.passage.as_deref() {
        Some(passage) if passage.is_letting_go => let_go(agent, context.surface),
        Some(passage) if passage.stage == Stage::Crossing => Some(()),
        _ => resume(agent, context),
    };
    let (_, agent) = state.at(own_index)?;
    let (Footing::Link { crossing, progress }, Some(passage)) = (agent.footing, &agent.passage)
    else {
        return None;
    };
    if passage.rules.is_carried_by_game {
        return Some(());
    }
    let way = Way {
        own: &peers[own_index as usize],
        passage,
        start: crossing.start,
        progress,
        surroundings: Surroundings { peers, index },
        state,
    };
    let furthest = |end| {
        let path = Trajectory::new(passage, crossing.start, end);
        let step = context.dt / path.seconds();
        let tries = [1.0, 0.5, 0.25, 0.125].map(|part| (progress + step * part).min(1.0));
        tries
            .into_iter()
            .find(|&progress| has_room(&way, own_index, path.at(progress)))
    };
    let (mut end, mut free) = (crossing.end, furthest(crossing.end));
    if (free.is_none() || !way.is_clear(end, Mobility::Driven))
        && let Some(landing) = way.landing(end, agent.settings.layer, context.surface)
    {
        end = end.move_towards(landing, agent.settings.max_speed * context.dt);
        free = furthest(end);
    }
    state.slots[own_index as usize].agent.as_mut()?.footing = Footing::Link {
        crossing: Crossing { end, ..crossing },
        progress: free.unwrap_or(progress),
    };
    Some(())
}

/// Fixes the path of an agent that sets off from `start`.
pub(super) fn plan<S: Surface + ?Sized>(
    agent: &Agent,
    passage: &mut Passage,
    start: Vec3,
    surface: &S,
) {
    let (layer, radius) = (agent.settings.layer, agent.settings.radius);
    let is_drop = passage.rules.style == LinkStyle::Drop;
    let ledge = is_drop
        .then(|| surface.locate(layer, start, radius))
        .flatten();
    // From beyond the ledge, or from halfway down, there is nothing left to walk.
    let edge = match ledge.filter(|ledge| ledge.position.y - start.y < radius) {
        Some(ledge) => surface.cast(layer, ledge, passage.exit).position,
        None => start - lift(flat(passage.exit - start).normalize_or_zero()) * 2.0 * radius,
    };
    passage.via = Trajectory::corners(passage, start, edge, radius);
    passage.walk_speed = agent.settings.max_speed;
}

/// Plans the rest of a crossing that the game has handed back, or that was loaded without its path.
fn resume<S: Surface + ?Sized>(agent: &mut Agent, context: &Context<'_, S>) -> Option<()> {
    let (mut crossing, settings) = (agent.footing.crossing()?, &agent.settings);
    let mut passage = Passage::new(crossing.link, [crossing.start, crossing.end], context.tick);
    passage.rules =
        (context.surface).link_rules(settings.layer, crossing, Some(settings.user_data));
    passage.rules.is_carried_by_game = agent.passage.is_none()
        && (passage.rules.is_carried_by_game || settings.link_traversal == LinkTraversal::Game);
    let across = flat_distance(crossing.start, crossing.end);
    let mut progress = 0.0;
    if passage.rules.style == LinkStyle::Jump && across > settings.radius {
        // An arc rises and falls, so only the way across tells how much is done.
        progress = (flat_distance(crossing.start, agent.position) / across).min(1.0);
    } else if !passage.rules.is_carried_by_game {
        crossing.start = agent.position;
    }
    if passage.rules.style == LinkStyle::Climb && crossing.start != passage.entry {
        // Its rise was measured from the ends.
        let top = passage.entry.y.max(passage.exit.y) + passage.rules.rise.unwrap_or(0.0);
        let is_over = flat_distance(crossing.start, crossing.end) < across / 2.0;
        let rise = top - crossing.start.y.max(passage.exit.y);
        passage.rules.rise = (!is_over).then_some(rise);
    }
    // The ends stay as they were, since they say which way it faces.
    let mut rest = Passage {
        entry: crossing.start,
        ..passage
    };
    plan(agent, &mut rest, crossing.start, context.surface);
    (passage.via, passage.walk_speed, passage.stage) = (rest.via, rest.walk_speed, Stage::Crossing);
    (agent.passage, agent.footing) = (
        Some(Box::new(passage)),
        Footing::Link { crossing, progress },
    );
    Some(())
}

/// Turns a climb into a fall to the foot of the ladder, unless it is already over the ledge.
fn let_go<S: Surface + ?Sized>(agent: &mut Agent, surface: &S) -> Option<()> {
    let (crossing, passage) = (agent.footing.crossing()?, agent.passage.as_mut()?);
    let (position, radius, layer) = (agent.position, agent.settings.radius, agent.settings.layer);
    passage.is_letting_go = false;
    let [foot, top] = match passage.exit.y > passage.entry.y {
        true => [passage.entry, passage.exit],
        false => [passage.exit, passage.entry],
    };
    if position.y >= top.y - radius / 2.0 {
        return None;
    }
    let away = lift(flat(foot - top).normalize_or_zero()) * THROWN_RADII * radius;
    let end = surface.cast(layer, surface.locate(layer, foot, radius)?, foot + away);
    passage.via = [end.position.with_y(position.y); 2];
    (passage.rules.style, passage.rules.speed) = (LinkStyle::Drop, None);
    passage.rules.is_carried_by_game = false;
    // It now counts as coming down, so that nobody starts up while it falls.
    (passage.entry, passage.exit) = (top, foot);
    agent.footing = Footing::Link {
        crossing: Crossing {
            start: position,
            end: end.position,
            ..crossing
        },
        progress: 0.0,
    };
    agent.journey.as_mut()?.start_over();
    Some(())
}

/// Whether an agent can go on to a point of its path without pressing into anyone.
fn has_room(way: &Way<'_>, own_index: u32, point: Vec3) -> bool {
    let feet = |peer: &Peer| lift(peer.position).with_y(peer.bottom);
    let step = point - feet(way.own);
    let counts = |index: u32| {
        let offset = feet(&way.surroundings.peers[index as usize]) - feet(way.own);
        // Of two on links who are in each other's way, one must go on.
        let is_head_on = || {
            let theirs = way.state.at(index).and_then(|(_, other)| heading(other));
            theirs.is_some_and(|heading| heading.dot(offset) < 0.0)
        };
        offset.dot(step) > 0.0 && !(own_index < index && is_head_on())
    };
    !(way.surroundings).overlaps(&way.own.moved_to(point), PRESS, counts)
}

/// The way that an agent on a link goes next.
fn heading(agent: &Agent) -> Option<Vec3> {
    /// As a fraction of the crossing.
    const SOON: f32 = 0.02;
    let Footing::Link { progress, .. } = agent.footing else {
        return None;
    };
    Some(Trajectory::of(agent)?.at(progress + SOON) - agent.position)
}

/// Where an agent that does not steer is after this step.
pub(crate) fn link_position(agent: &Agent) -> Vec3 {
    let Footing::Link { progress, .. } = agent.footing else {
        return agent.origin();
    };
    match Trajectory::of(agent) {
        Some(path) if !agent.is_carried_by_game() => path.at(progress),
        // The game may carry it over with root motion.
        _ => agent.position + agent.drive.map_or(Vec3::ZERO, |it| it.displacement()),
    }
}

/// Ends a crossing that is complete, though not in the step that reports its start.
#[inline]
pub(crate) fn finish_crossing(agent: &mut Agent) {
    if matches!(agent.footing, Footing::Link { progress, .. } if progress >= 1.0)
        && !agent.pending.contains(PendingEvents::LINK_REACHED)
        && !agent.is_carried_by_game()
    {
        agent.land();
    }
}
