//! Where each agent would go if it were alone: its footing, its route and how it follows it.

mod bypass;
mod following;
mod footing;
mod links;
mod obstruction;
mod planner;
mod survey;

pub(crate) use following::{RouteAge, update};
pub(crate) use links::{advance_link, link_position};
pub(crate) use obstruction::react_to;
pub(crate) use planner::{Planner, waiting_since};
