//! Keeps track of whether, and where, an agent is on the surface.

use glam::Vec2;

use crate::agent::Agent;
use crate::plane::{flat, flat_distance};
use crate::step::Context;
use crate::{Control, Crossing, Drive, Spot, Surface};

/// An agent this near the surface is put on it, in metres: too little to see as a jump.
const SNAP: f32 = 0.005;
/// A character controller has its own idea of where walls are, so a body that the game moves is
/// on the surface when within this many metres of it.
const STEERED_SNAP: f32 = 0.3;
/// The ground is first looked for within this many metres, which is quick.
pub(super) const NEAR_RANGE: f32 = 0.5;
/// A move by the game of more metres than this is not followed along the surface.
const MAX_SLIDE: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Footing {
    /// It has yet to be looked for on the surface.
    Unknown,
    On,
    /// Off the surface, and walking to its spot.
    Returning,
    /// Off the surface, with none in range.
    Lost,
    Unloaded,
    Link {
        crossing: Crossing,
        /// The share of the built-in arc that is done.
        progress: f32,
    },
    Sidelined,
}

impl Footing {
    #[inline]
    pub fn crossing(&self) -> Option<Crossing> {
        match self {
            Self::Link { crossing, .. } => Some(*crossing),
            _ => None,
        }
    }
}

pub(super) fn update<S: Surface + ?Sized>(agent: &mut Agent, context: &Context<'_, S>) {
    let revision = context.surface.revision(agent.settings.layer);
    let changed = revision != agent.revision;
    let footing = agent.footing;
    match footing {
        Footing::Link { .. } | Footing::Sidelined => return,
        Footing::Unknown | Footing::Returning => find(agent, context),
        _ if changed => find(agent, context),
        _ if !agent.displaced => return,
        Footing::On if follow_game(agent, context.surface) => {}
        _ => find(agent, context),
    }
    if changed {
        agent.revision = revision;
        agent.walls.forget();
        if let Some(journey) = &mut agent.journey {
            journey.note_surface_change();
        }
    }
    agent.displaced = false;
}

fn snap_distance(agent: &Agent) -> f32 {
    // Far from the origin, a float cannot hold a position to within `SNAP`.
    let rounding = agent.position.abs().max_element() * 4.0 * f32::EPSILON;
    rounding
        + if agent.settings.control == Control::Steered {
            STEERED_SNAP
        } else {
            SNAP
        }
}

/// Slides the spot after a body that the game has moved, and says whether it got there.
fn follow_game<S: Surface + ?Sized>(agent: &mut Agent, surface: &S) -> bool {
    if flat_distance(agent.spot.position, agent.position) > MAX_SLIDE {
        return false;
    }
    agent.spot = surface.slide(agent.settings.layer, agent.spot, agent.position);
    flat_distance(agent.spot.position, agent.position) <= snap_distance(agent)
        && agent
            .spot
            .reaches(agent.spot.position.with_y(agent.position.y))
}

fn find<S: Surface + ?Sized>(agent: &mut Agent, context: &Context<'_, S>) {
    let (surface, layer, position) = (context.surface, agent.settings.layer, agent.position);
    let near = surface.locate(layer, position, NEAR_RANGE);
    let underfoot = |spot: &Spot| flat_distance(spot.position, position) <= snap_distance(agent);
    let was_off = matches!(agent.footing, Footing::Returning | Footing::Lost);
    if !near.as_ref().is_some_and(underfoot) && !surface.is_loaded(layer, position) {
        agent.footing = Footing::Unloaded;
        return agent.halt();
    }
    let found = near.or_else(|| surface.locate(layer, position, context.settings.search_range));
    // A body in the middle of a knock-back is not pulled down to the ground.
    let airborne = matches!(agent.drive, Some(Drive::Free(_))) && agent.was_driven;
    let footing = match found {
        Some(spot) if underfoot(&spot) && !airborne => Footing::On,
        Some(_) => Footing::Returning,
        None => Footing::Lost,
    };
    agent.footing = footing;
    agent.spot = found.unwrap_or(agent.spot);
    agent.walls.forget();
    if let (Footing::On, true, Some(journey)) = (footing, was_off, &mut agent.journey) {
        journey.start_over();
    }
}

/// The velocity that takes an agent back onto the surface.
pub(super) fn way_back(agent: &Agent, dt: f32) -> Vec2 {
    (flat(agent.spot.position - agent.position) / dt).clamp_length_max(agent.settings.max_speed)
}
