//! A walk out of another agent's way, and the wait until it has passed.

use super::route::Route;
use crate::AgentId;

/// It takes the place of the agent's own route, which is planned again afterwards.
#[derive(Clone, Debug)]
pub(crate) struct Retreat {
    pub route: Route,
    /// Whom it lets pass.
    pub to: AgentId,
    /// The tick of the conflict that it stems from. The older conflict has the right of way.
    pub since: u64,
    /// 1 for the first to give way in that conflict, 2 for one who gives way to that one, and so on.
    pub depth: u8,
    /// The two are changing places, and this one goes back first, as soon as the other is parked.
    pub returns_first: bool,
    /// It has come to the end of the route, or as near as it can.
    pub parked: bool,
}
