//! Where each agent would go if it were alone: its footing, its route and how it follows it.

mod bypass;
mod following;
mod footing;
mod journey;
mod links;
mod obstruction;
mod planner;
mod route;
mod survey;

use glam::Vec2;

pub(crate) use footing::Footing;
pub(crate) use journey::{Journey, Stage};
pub(crate) use links::{advance_link, link_position};
pub(crate) use obstruction::{has_settled_at, react_to, stands_firm};
pub(crate) use planner::Planner;

use crate::agent::Agent;
use crate::step::Context;
use crate::{Control, Surface};

/// Brings an agent up to date with the surface and its goal, and sets its preferred velocity.
pub(crate) fn update<S: Surface + ?Sized>(agent: &mut Agent, index: u32, context: &Context<'_, S>) {
    if agent.settings.control == Control::Game {
        return;
    }
    footing::update(agent, context);
    agent.preferred = match agent.footing {
        Footing::On => following::follow(agent, index, context),
        Footing::Returning => footing::way_back(agent, context.dt),
        _ => Vec2::ZERO,
    };
}

/// The tick since which an agent has wanted a search, if it can be given one now.
#[inline]
pub(crate) fn waiting_since(agent: &Agent) -> Option<u64> {
    let search = agent.journey.as_ref()?.search?;
    matches!(agent.footing, Footing::On).then_some(search.since)
}
