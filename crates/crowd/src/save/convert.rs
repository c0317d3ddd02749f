//! Converts between the live types and the saved ones.
//!
//! Each conversion names every field, so a new live field does not compile until it is saved.

use serde::{Serialize, Serializer};

use super::{version_1 as saved, version_2};
use crate::agent::{
    Agent, Footing, Journey, MoveState, NearWalls, Progress, Retreat, Route, Search, Turn,
};
use crate::report::PendingEvents;
use crate::state::Slot;
use crate::{
    AgentId, AgentSettings, Avoidance, Control, Crossing, CrowdSettings, Drive, Groups, Layer,
    LinkTraversal, MoveRequest, Quality, Routing, Spot, Waypoint,
};

/// Converts both ways between a live type and the saved one with the same name and members.
macro_rules! mirror {
    (struct $name:ident { $($field:ident),* }) => {
        mirror!(@struct $name, saved::$name, $($field),*);
        mirror!(@struct saved::$name, $name, $($field),*);
    };
    (enum $name:ident { $($variant:ident $(($inner:ident))?),* }) => {
        mirror!(@enum $name, saved::$name, $($variant $(($inner))?),*);
        mirror!(@enum saved::$name, $name, $($variant $(($inner))?),*);
    };
    (@struct $from:ty, $to:ty, $($field:ident),*) => {
        impl From<$from> for $to {
            #[inline]
            fn from(value: $from) -> Self {
                Self { $($field: value.$field.into()),* }
            }
        }
    };
    (@enum $from:ty, $to:ty, $($variant:ident $(($inner:ident))?),*) => {
        impl From<$from> for $to {
            #[inline]
            fn from(value: $from) -> Self {
                type Source = $from;
                match value {
                    $(Source::$variant $(($inner))? => Self::$variant $(($inner.into()))?),*
                }
            }
        }
    };
}

mirror! { struct AgentSettings {
    radius, height, max_speed, acceleration, priority, groups, avoids, query_range, avoidance,
    solid, control, link_traversal, layer, user_data
} }
mirror! { struct Progress {
    slow, pushing, stuck, anchor, queueing, blocked, crowded, in_traffic, contested
} }
mirror! { struct Layer { mesh, filter } }
mirror! { struct Crossing { link, start, end } }
mirror! { struct Spot { position, cell } }
mirror! { struct MoveRequest { goal, acceptance_radius, routing, gather } }
mirror! { struct Turn { waypoint, along, bypass } }
mirror! { struct Waypoint { position, link } }
mirror! { struct Search { since, bypass } }
mirror! { struct NearWalls { center, valid_range, segments } }
mirror! { enum Avoidance { Off, Orca, Sampling(quality) } }
mirror! { enum Quality { Low, Medium, Good, High } }
mirror! { enum Control { Crowd, Steered, Game } }
mirror! { enum LinkTraversal { Arc, Game } }
mirror! { enum Drive { OnSurface(displacement), Free(displacement) } }
mirror! { enum Routing { AllowPartial, Complete, Straight } }
mirror! { enum MoveState { New, Waiting, Walking, Arrived, Gathered, PartialEnd, NoRoute } }

impl From<CrowdSettings> for saved::CrowdSettings {
    fn from(settings: CrowdSettings) -> Self {
        Self {
            route_budget: settings.route_budget,
            route_budget_per_agent: settings.route_budget_per_agent,
            blocked_seconds: settings.blocked_seconds,
            search_range: settings.search_range,
            narrow_width: settings.narrow_width,
        }
    }
}

impl From<saved::CrowdSettings> for CrowdSettings {
    fn from(settings: saved::CrowdSettings) -> Self {
        Self {
            route_budget: settings.route_budget,
            route_budget_per_agent: settings.route_budget_per_agent,
            blocked_seconds: settings.blocked_seconds,
            search_range: settings.search_range,
            narrow_width: settings.narrow_width,
            avoidance_seconds: Self::default().avoidance_seconds,
        }
    }
}

impl From<Groups> for saved::Groups {
    #[inline]
    fn from(groups: Groups) -> Self {
        Self(groups.bits())
    }
}

impl From<saved::Groups> for Groups {
    fn from(groups: saved::Groups) -> Self {
        Self::from_bits_retain(groups.0)
    }
}

/// A list that is converted while it is written.
pub(super) struct Lazy<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Lazy<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

pub(super) fn saved_slots(slots: &[Slot]) -> impl Serialize {
    Lazy(slots.iter().map(|slot| saved::Slot {
        generation: slot.generation,
        agent: slot.agent.as_ref().map(saved_agent),
    }))
}

impl From<saved::Slot> for Slot {
    fn from(slot: saved::Slot) -> Self {
        Self {
            generation: slot.generation,
            agent: slot.agent.map(Into::into),
        }
    }
}

#[inline]
fn saved_agent(agent: &Agent) -> saved::Agent<impl Serialize> {
    saved::Agent {
        settings: agent.settings.into(),
        position: agent.position,
        velocity: agent.velocity,
        wanted_velocity: agent.wanted_velocity,
        momentum: agent.momentum,
        preferred: agent.preferred,
        footing: agent.footing.into(),
        spot: agent.spot.into(),
        revision: agent.revision,
        displaced: agent.displaced,
        holding: agent.holding,
        drive: agent.drive.map(Into::into),
        was_driven: agent.was_driven,
        pending: saved::PendingEvents(agent.pending.bits()),
        progress: agent.progress.into(),
        journey: agent.journey.as_ref().map(saved_journey),
        walls: agent.walls.clone().into(),
        neighborhood: agent.neighborhood,
    }
}

impl From<saved::Agent> for Agent {
    fn from(agent: saved::Agent) -> Self {
        Self {
            settings: agent.settings.into(),
            position: agent.position,
            velocity: agent.velocity,
            wanted_velocity: agent.wanted_velocity,
            momentum: agent.momentum,
            preferred: agent.preferred,
            course: None,
            footing: agent.footing.into(),
            spot: agent.spot.into(),
            revision: agent.revision,
            displaced: agent.displaced,
            holding: agent.holding,
            drive: agent.drive.map(Into::into),
            was_driven: agent.was_driven,
            pending: PendingEvents::from_bits_retain(agent.pending.0),
            progress: agent.progress.into(),
            journey: agent.journey.map(Into::into),
            retreat: None,
            next_conflict: 0,
            passage: None,
            ride: None,
            walls: agent.walls.into(),
            neighborhood: agent.neighborhood,
        }
    }
}

impl From<Footing> for saved::Footing {
    #[inline]
    fn from(footing: Footing) -> Self {
        match footing {
            Footing::Unknown => Self::Unknown,
            Footing::On => Self::On,
            Footing::Returning => Self::Returning,
            Footing::Lost => Self::Lost,
            Footing::Unloaded => Self::Unloaded,
            Footing::Link { crossing, progress } => Self::Link {
                crossing: crossing.into(),
                progress,
            },
            Footing::Sidelined => Self::Sidelined,
        }
    }
}

impl From<saved::Footing> for Footing {
    fn from(footing: saved::Footing) -> Self {
        match footing {
            saved::Footing::Unknown => Self::Unknown,
            saved::Footing::On => Self::On,
            saved::Footing::Returning => Self::Returning,
            saved::Footing::Lost => Self::Lost,
            saved::Footing::Unloaded => Self::Unloaded,
            saved::Footing::Link { crossing, progress } => Self::Link {
                crossing: crossing.into(),
                progress,
            },
            saved::Footing::Sidelined => Self::Sidelined,
        }
    }
}

#[inline]
fn saved_journey(journey: &Journey) -> saved::Journey<impl Serialize> {
    saved::Journey {
        request: journey.request.into(),
        state: journey.state.into(),
        route: saved_route(&journey.route),
        search: journey.search.map(Into::into),
        last_goal: journey.last_goal,
        planned_goal: journey.planned_goal,
        leg_left: journey.leg_left,
        next_bypass: journey.next_bypass,
        no_way_round: journey.no_way_round,
        planned: journey.planned,
        reported: journey.reported,
        returns: journey.returns,
        end_stale: journey.end_stale,
        unchecked: journey.unchecked,
    }
}

impl From<saved::Journey> for Journey {
    fn from(journey: saved::Journey) -> Self {
        Self {
            request: journey.request.into(),
            state: journey.state.into(),
            route: journey.route.into(),
            search: journey.search.map(Into::into),
            last_goal: journey.last_goal,
            planned_goal: journey.planned_goal,
            leg_left: journey.leg_left,
            next_bypass: journey.next_bypass,
            no_way_round: journey.no_way_round,
            planned: journey.planned,
            reported: journey.reported,
            returns: journey.returns,
            end_stale: journey.end_stale,
            is_home: false,
            unchecked: journey.unchecked,
        }
    }
}

#[inline]
fn saved_route(route: &Route) -> impl Serialize {
    saved::Route {
        turns: Lazy(route.turns.iter().copied().map(saved::Turn::from)),
        next: route.next,
        start: route.start,
        end: route.end.into(),
        length: route.length,
        partial: route.partial,
        narrows: &route.narrows,
        surveyed: route.surveyed,
    }
}

impl From<saved::Route> for Route {
    fn from(route: saved::Route) -> Self {
        Self {
            turns: route.turns.into_iter().map(Into::into).collect(),
            next: route.next,
            start: route.start,
            end: route.end.into(),
            length: route.length,
            partial: route.partial,
            narrows: route.narrows,
            surveyed: route.surveyed,
        }
    }
}

pub(super) fn saved_yielding(slots: &[Slot]) -> impl Serialize {
    Lazy(slots.iter().map(|slot| {
        slot.agent.as_ref().map(|agent| version_2::Yielding {
            is_home: agent
                .journey
                .as_ref()
                .is_some_and(|journey| journey.is_home),
            next_conflict: agent.next_conflict,
            retreat: agent.retreat.as_ref().map(|retreat| version_2::Retreat {
                route: saved_route(&retreat.route),
                to: [retreat.to.index, retreat.to.generation],
                since: retreat.since,
                depth: retreat.depth,
                returns_first: retreat.returns_first,
                parked: retreat.parked,
            }),
        })
    }))
}

pub(super) fn restore_yielding(agent: &mut Agent, yielding: version_2::Yielding) {
    if let Some(journey) = &mut agent.journey {
        journey.is_home = yielding.is_home;
    }
    agent.next_conflict = yielding.next_conflict;
    agent.retreat = yielding.retreat.map(|retreat| {
        let [index, generation] = retreat.to;
        Box::new(Retreat {
            route: retreat.route.into(),
            to: AgentId { index, generation },
            since: retreat.since,
            depth: retreat.depth,
            returns_first: retreat.returns_first,
            parked: retreat.parked,
        })
    });
}
