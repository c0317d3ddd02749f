//! Where each agent wants to go: its footing, its route, how it follows it, and whose turn it is.

mod bypass;
mod conflict;
mod following;
mod footing;
mod lattice;

mod obstruction;
mod piles;
mod planner;
mod refuge;
mod retreating;
mod right_of_way;
mod survey;

pub(crate) use conflict::find_conflict;
pub(crate) use following::{RouteAge, update};
pub(crate) use footing::goes_through_wall;
pub(crate) use obstruction::{react_to, reclaim_goal};
pub(crate) use piles::spread_piles;
pub(crate) use planner::{Planner, waiting_since};
pub(crate) use right_of_way::RightOfWay;
