//! What can be asked of an actor's movement.

use serde::{Deserialize, Serialize};

use crate::base::{Actors, Kind, Place, Table, Ticket};
use crate::gas_lite::Tag;
use crate::terrain::FilterId;

#[derive(Clone, Debug)]
pub(crate) enum MovementRequest {
    Move(Ticket, Move),
    /// Gives a move that is under way another goal.
    Redirect(Ticket, Place),
    Focus(Ticket, Focus),
    Strafe(Ticket, Option<Tag>),
}

/// Something to turn towards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Focus {
    pub place: Place,
    /// The interpolation speed. By default the archetype's.
    pub speed: Option<f32>,
}

/// A walk to a place. An actor has one at a time; a new one replaces the old.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Move {
    /// Where to.
    pub goal: Place,
    /// How near is near enough, in metres. Default 0.05.
    pub radius: f32,
    /// Adds the walker's radius to `radius`. Default true.
    pub agent_radius: bool,
    /// Adds the radius of an actor that is the goal. Default true.
    pub goal_radius: bool,
    /// Walks as near as it can to a goal that cannot be reached. Default true.
    pub partial: bool,
    /// Takes the nearest point of the navmesh for a goal that is off it. Default true.
    pub project_goal: bool,
    /// Follows an actor that moves, rather than going to where it was. Default true.
    pub track_goal: bool,
    /// Walks in a straight line, with no route. Default false.
    pub straight: bool,
    /// Faces the goal rather than the way it walks. Default false.
    pub strafe: bool,
    /// The top speed in metres a second. By default the archetype's.
    pub speed: Option<f32>,
    /// The navigation filter. By default the archetype's.
    pub filter: Option<FilterId>,
}

impl Move {
    /// A walk to a point or after an actor, with the defaults.
    pub fn to(goal: impl Into<Place>) -> Self {
        Self {
            goal: goal.into(),
            radius: 0.05,
            agent_radius: true,
            goal_radius: true,
            partial: true,
            project_goal: true,
            track_goal: true,
            straight: false,
            strafe: false,
            speed: None,
            filter: None,
        }
    }

    /// Sets the acceptance radius, to which the bodies' radii are added.
    pub fn within(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// How near the centre of a walker of this radius must come to the goal, seen from above.
    pub(crate) fn acceptance(&self, radius: f32, actors: &Actors, kinds: &Table<Kind>) -> f32 {
        let goal = self.goal.actor().filter(|_| self.goal_radius);
        let goal = goal.and_then(|goal| actors.get(goal));
        let own = if self.agent_radius { radius } else { 0.0 };
        self.radius + own + goal.map_or(0.0, |goal| kinds[goal.kind].def.radius)
    }
}
