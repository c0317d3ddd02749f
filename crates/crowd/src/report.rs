//! What the crowd tells the game.

use glam::Vec3;

use crate::AgentId;

/// What an agent is doing, or why it is not moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Status {
    /// It has no request.
    Idle,
    /// It has no request, or has ended it, and is not giving way.
    Holding,
    /// Its route has not been searched for yet.
    WaitingForRoute,
    /// It is on its way.
    Moving,
    /// It is waiting its turn behind another agent, at a link or for a platform, or is making way.
    Queueing,
    /// It has made no headway for [`blocked_seconds`](crate::CrowdSettings::blocked_seconds). It
    /// goes on when the way clears.
    Blocked,
    /// It is within the acceptance radius, or was until a moment ago.
    Arrived,
    /// It stands next to others who fill its goal.
    Gathered,
    /// It is as near as it can get, and goes on if the surface opens a way.
    PartialRouteEnded,
    /// There is no route to its goal.
    NoRoute,
    /// It is crossing a link.
    OnLink,
    /// Its last step was a [`Drive`](crate::Drive).
    Driven,
    /// It is off the surface, and walking back if there is any within
    /// [`search_range`](crate::CrowdSettings::search_range).
    OffSurface,
    /// The ground under it is not loaded. It goes on when the ground returns.
    GroundUnloaded,
    /// It was given a vector that is not finite, and takes no part until it gets a good pose.
    Sidelined,
}

/// A link, as one agent takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Crossing {
    /// The surface's id of the link.
    pub link: u64,
    /// Where the agent set off.
    pub start: Vec3,
    /// Where it comes down.
    pub end: Vec3,
}

/// Something that happened to an agent in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// To whom.
    pub agent: AgentId,
    /// What.
    pub kind: EventKind,
}

/// What happened. A step's events are ordered by [`AgentId::index`], and then as listed here.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// It was given a vector that is not finite.
    Sidelined,
    /// It got a new route for the same request.
    Replanned,
    /// There is no route, and it has stopped trying.
    NoRoute,
    /// It came to the end of a link.
    LinkFinished,
    /// It came to the start of a link.
    LinkReached(Crossing),
    /// It has made no headway for [`blocked_seconds`](crate::CrowdSettings::blocked_seconds).
    Blocked,
    /// It came within the acceptance radius.
    Arrived,
    /// It stopped next to others who fill its goal.
    Gathered,
    /// It came to the end of a route that stops short of the goal.
    PartialRouteEnded,
}

/// The events that an agent has yet to report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PendingEvents(u16);

bitflags::bitflags! {
    impl PendingEvents: u16 {
        const SIDELINED = 1;
        const REPLANNED = 1 << 1;
        const NO_ROUTE = 1 << 2;
        const LINK_FINISHED = 1 << 3;
        const LINK_REACHED = 1 << 4;
        const BLOCKED = 1 << 5;
        const ARRIVED = 1 << 6;
        const GATHERED = 1 << 7;
        const PARTIAL_ROUTE_ENDED = 1 << 8;
    }
}

impl PendingEvents {
    pub(crate) fn kinds(self, crossing: Option<Crossing>) -> impl Iterator<Item = EventKind> {
        [
            (Self::SIDELINED, Some(EventKind::Sidelined)),
            (Self::REPLANNED, Some(EventKind::Replanned)),
            (Self::NO_ROUTE, Some(EventKind::NoRoute)),
            (Self::LINK_FINISHED, Some(EventKind::LinkFinished)),
            (Self::LINK_REACHED, crossing.map(EventKind::LinkReached)),
            (Self::BLOCKED, Some(EventKind::Blocked)),
            (Self::ARRIVED, Some(EventKind::Arrived)),
            (Self::GATHERED, Some(EventKind::Gathered)),
            (
                Self::PARTIAL_ROUTE_ENDED,
                Some(EventKind::PartialRouteEnded),
            ),
        ]
        .into_iter()
        .filter_map(move |(flag, kind)| kind.filter(|_| self.contains(flag)))
    }
}
