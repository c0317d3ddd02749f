//! What can be asked of an actor's movement.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::base::{ActorId, Actors, Kind, Place, Table, Ticket};
use crate::gas_lite::Tag;
use crate::senses::Knowledge;
use crate::terrain::FilterId;

/// How near to an actor's last known position a walker goes, in metres between the capsules. It
/// cannot go all the way, since the actor may still stand there.
const SEARCH_GAP: f32 = 0.25;

/// How many metres further away the actor may be, and still be found there.
const FIND_MARGIN: f32 = 0.25;

#[derive(Clone, Debug)]
pub(crate) enum MovementRequest {
    Move(Ticket, Move),
    /// Gives a move that is under way another goal.
    Redirect(Ticket, Place),
    /// Moves its goal to a point, and changes its top speed, keeping its route if it can.
    Adjust(Ticket, Vec3, Option<f32>),
    Focus(Ticket, Focus),
    Strafe(Ticket, Option<Tag>),
    Crouch(Ticket),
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
    /// Follows an actor that moves, rather than going to where it was. Default true. If the walker
    /// has lost the actor, it goes right up to the last known position, whatever the `radius`, and
    /// ends with [`GoalLost`](crate::MoveOutcome::GoalLost) unless the actor is there.
    pub track_goal: bool,
    /// Walks in a straight line, with no route. Default false.
    pub straight: bool,
    /// Faces the goal rather than the way it walks. Default false.
    pub strafe: bool,
    /// Gives way to every other walker, whatever their priorities. Default false.
    pub yields: bool,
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
            yields: false,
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

    /// The [acceptance](Self::acceptance) while the goal is lost. A walker that was to stop at
    /// bowshot would otherwise stop there, with the goal still round a corner.
    pub(crate) fn search_acceptance(
        &self,
        radius: f32,
        actors: &Actors,
        kinds: &Table<Kind>,
    ) -> f32 {
        let close = Self::to(self.goal).within(SEARCH_GAP);
        let [close, usual] = [&close, self].map(|walk| walk.acceptance(radius, actors, kinds));
        close.min(usual)
    }

    /// Whether a walker, which must exist, stands at the goal.
    pub(crate) fn is_reached(
        &self,
        id: ActorId,
        knowledge: Knowledge<'_>,
        actors: &Actors,
        kinds: &Table<Kind>,
    ) -> bool {
        let (radius, recalled) = (
            kinds[actors[id].kind].def.radius,
            knowledge.recall(self.goal),
        );
        match recalled {
            Some(goal) if self.track_goal => {
                let acceptance = self.search_acceptance(radius, actors, kinds);
                is_within(actors, id, goal, acceptance) && self.finds_goal(id, actors, kinds)
            }
            _ => recalled
                .or_else(|| actors.locate(self.goal))
                .is_some_and(|goal| {
                    is_within(actors, id, goal, self.acceptance(radius, actors, kinds))
                }),
        }
    }

    /// Whether a walker at the end of its search is truly beside the actor that it has lost. So
    /// one that hunts by ear finds whoever stands still.
    pub(crate) fn finds_goal(&self, id: ActorId, actors: &Actors, kinds: &Table<Kind>) -> bool {
        let acceptance = self.search_acceptance(kinds[actors[id].kind].def.radius, actors, kinds);
        let goal = actors.locate(self.goal);
        goal.is_some_and(|goal| is_within(actors, id, goal, acceptance + FIND_MARGIN))
    }
}

fn is_within(actors: &Actors, id: ActorId, goal: Vec3, acceptance: f32) -> bool {
    let way = goal - actors[id].pose.position;
    way.xz().length() <= acceptance && way.y.abs() <= actors[id].standing_height
}
