//! Nodes that walk and turn.

use glam::Vec3;

use super::patterns::{describe, holding, progress, release, watching};
use crate::adapters::tree_blackboard::{BoundParam, Param, key_signal};
use crate::bt_core::{Outcome, Status, Task};
use crate::motion_warp::{look_at_yaw, wrap};
use crate::nodes::{AnyService, Bind, Call, Mind, Node, PlaceKey, TreeBuilder, check_ranges};
use crate::{Fault, Game, Move, MoveOutcome, Place, Ticket};

node! {
    /// A task that follows a route to a point or an actor. It succeeds on arrival, at once if
    /// already there, and on joining others who stand round its goal. It fails if the key is unset,
    /// it ends short of a goal that cannot be reached, it is boxed in or its goal is removed. After
    /// an actor that it has lost, it walks to the last known position, and fails if the actor is
    /// not there.
    MoveTo {
        /// A Vector or Object key.
        goal: String,
        /// How near is near enough, in metres. Default 0.05.
        radius: Param = 0.05,
        /// Adds the walker's radius to `radius`. Default true.
        agent_radius: bool = true,
        /// Adds the radius of an actor that is the goal. Default true.
        goal_radius: bool = true,
        /// Walks as near as it can to a goal that cannot be reached, before it fails. Default true.
        partial: bool = true,
        /// Succeeds at the end of such a walk, as Unreal does. Default false.
        partial_succeeds: bool,
        /// Takes the nearest point of the navmesh for a goal that is off it. Default true.
        project_goal: bool = true,
        /// Follows an actor that moves. Default true.
        track_goal: bool = true,
        /// Faces the goal rather than the way it walks. Default false.
        strafe: bool,
        /// Heads for a new goal when the key is rewritten, and fails if it is cleared.
        observe: bool,
        /// How far a rewritten point must be from the goal in use. Default 0.95 times `radius`.
        tolerance: Option<f32>,
        /// The top speed in metres a second, 0 to 1,000. By default the archetype's.
        speed: Option<Param>,
        /// The navigation filter. By default the archetype's.
        filter: Option<String>,
    }
}

/// [`MoveTo`] in a straight line, with no route. It has the same fields.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct MoveDirectlyToward(pub MoveTo);

impl<G: Game> Bind<G, Node<G>> for MoveTo {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        MoveTask::new("MoveTo", self, tree).map(Node::task)
    }
}

impl<G: Game> Bind<G, Node<G>> for MoveDirectlyToward {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        let mut walk = MoveTask::new("MoveDirectlyToward", &self.0, tree)?;
        walk.pattern.straight = true;
        Ok(Node::task(walk))
    }
}

struct MoveTask {
    description: String,
    goal: PlaceKey,
    radius: BoundParam,
    speed: Option<BoundParam>,
    observes: bool,
    partial_succeeds: bool,
    tolerance: Option<f32>,
    /// The move, but for its goal, radius and speed.
    pattern: Move,
}

impl MoveTask {
    fn new<G: Game>(kind: &str, def: &MoveTo, tree: &TreeBuilder<'_, G>) -> Result<Self, Fault> {
        check_ranges(def)?;
        let mut pattern = Move::to(Vec3::ZERO);
        (pattern.agent_radius, pattern.goal_radius) = (def.agent_radius, def.goal_radius);
        (pattern.partial, pattern.project_goal) = (def.partial, def.project_goal);
        (pattern.track_goal, pattern.strafe) = (def.track_goal, def.strafe);
        let filter = def.filter.as_deref();
        pattern.filter = filter.map(|name| tree.catalog().filter(name)).transpose()?;
        Ok(Self {
            description: describe(kind, def),
            goal: tree.place(&def.goal)?,
            radius: tree.param(&def.radius)?,
            speed: def
                .speed
                .as_ref()
                .map(|speed| tree.param(speed))
                .transpose()?,
            observes: def.observe,
            partial_succeeds: def.partial_succeeds,
            tolerance: def.tolerance,
            pattern,
        })
    }
}

impl<G: Game> Task<Mind<G>> for MoveTask {
    type Memory = Option<Ticket>;

    fn describe(&self) -> String {
        self.description.clone()
    }

    fn execute(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>) -> Status {
        let Some(goal) = call.place(self.goal) else {
            call.explain(|call| call.show_key(self.goal));
            return Status::Failed;
        };
        let mut walk = self.pattern.within(self.radius.read(call.board));
        (walk.goal, walk.speed) = (goal, self.speed.map(|speed| speed.read(call.board)));
        if call.me.has_reached(&walk) {
            return Status::Succeeded;
        }
        *ticket = Some(call.move_to(walk));
        Status::InProgress
    }

    fn ticks(&self) -> bool {
        true
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>, _: f32) -> Status {
        if let Some(ticket) = ticket.filter(|_| self.observes)
            && let Some(walk) = call.me.move_of(ticket)
        {
            let Some(goal) = call.place(self.goal) else {
                call.explain(|call| call.show_key(self.goal));
                return Status::Failed;
            };
            let has_moved = match (walk.goal, goal) {
                (Place::Point(old), Place::Point(new)) => {
                    old.distance(new) > self.tolerance.unwrap_or(0.95 * walk.radius)
                }
                (old, new) => old != new,
            };
            if has_moved {
                call.redirect(ticket, goal);
            }
        }
        match ticket.and_then(|ticket| call.outcome(ticket)) {
            Some(crate::Outcome::Moved(MoveOutcome::Partial)) if self.partial_succeeds => {
                Status::Succeeded
            }
            _ => progress(call, *ticket),
        }
    }

    fn finished(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>, _: Outcome) {
        release(call, ticket);
    }
}

node! {
    /// A task that turns until it faces a point or an actor, whatever their heights. It fails if
    /// the key is unset.
    RotateToFace {
        /// A Vector or Object key.
        target: String,
        /// How near is near enough. By default the archetype's, which is 10.
        precision_degrees: Option<f32>,
        /// The interpolation speed; 0 turns at once. By default the archetype's.
        speed: Option<f32>,
    }
}

impl<G: Game> Bind<G, Node<G>> for RotateToFace {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        check_ranges(self)?;
        let (target, precision, speed) = (
            tree.place(&self.target)?,
            self.precision_degrees,
            self.speed,
        );
        let status = move |call: &Call<'_, '_, G>, place: Option<Place>| {
            let (pose, facing) = (call.me.pose(), &call.me.archetype().facing);
            let Some(point) = place.and_then(|place| call.me.locate(place)) else {
                return Status::Failed;
            };
            let off =
                look_at_yaw(pose.position, point).map_or(0.0, |yaw| wrap(yaw - pose.yaw).abs());
            let is_facing = off <= precision.unwrap_or(facing.precision_degrees).to_radians();
            if is_facing {
                Status::Succeeded
            } else {
                Status::InProgress
            }
        };
        Ok(watching(
            describe("RotateToFaceBBEntry", self),
            move |call| match (call.place(target), status(call, call.place(target))) {
                (Some(place), Status::InProgress) => Ok(call.focus(place, speed)),
                (_, ended) => Err(ended),
            },
            // It keeps to the place that it began to turn to, which is all that it can come to face.
            move |call, ticket| status(call, call.place(target).and(call.me.focus_of(ticket))),
        ))
    }
}

node! {
    /// A task that writes the next point of the actor's patrol route to a key. It fails if the
    /// actor has no route.
    NextWaypoint {
        /// A Vector key.
        into: String,
        /// Walks the route back from its end, rather than starting it again.
        back_and_forth: bool,
    }
}

impl<G: Game> Bind<G, Node<G>> for NextWaypoint {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        let (into, back_and_forth) = (tree.key::<Vec3>(&self.into)?, self.back_and_forth);
        Ok(tree.action(&describe("NextWaypoint", self), move |call| {
            let route = call.me.patrol();
            let way_back = route
                .iter()
                .skip(1)
                .rev()
                .skip(1)
                .filter(|_| back_and_forth);
            let mut round = route.iter().chain(way_back);
            let next = call.advance_patrol(round.clone().count());
            round
                .nth(next)
                .is_some_and(|point| call.board.set(into, *point))
                .into()
        }))
    }
}

node! {
    /// A service that turns the actor towards a point or an actor. Of several, the innermost wins.
    OrientToTarget {
        /// A Vector or Object key.
        target: String,
        /// The interpolation speed; 0 turns at once. By default the archetype's, which is 5.
        speed: Option<f32>,
    }
}

/// Unreal's name for [`OrientToTarget`].
pub type DefaultFocus = OrientToTarget;

impl<G: Game> Bind<G, AnyService<G>> for OrientToTarget {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        check_ranges(self)?;
        let (target, speed) = (tree.place(&self.target)?, self.speed);
        let description = describe("OrientToTarget", self);
        Ok(holding(
            description,
            move |call| call.place(target),
            move |call, place| call.focus(place, speed),
        )
        .wakes_on([key_signal(target)]))
    }
}

node! {
    /// A service that makes the actor strafe: it no longer turns to where it walks, and keeps to
    /// its archetype's strafing speed.
    Strafing {
        /// A tag that it has meanwhile.
        tag: Option<String>,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for Strafing {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        let tag = self
            .tag
            .as_deref()
            .map(|name| tree.catalog().tag(name))
            .transpose()?;
        Ok(holding(
            describe("Strafing", self),
            |_| Some(()),
            move |call, ()| call.strafe(tag),
        )
        .wakes_on([]))
    }
}

node! {
    /// A service that makes the actor crouch: it is lower, slower and sees from lower down.
    Crouch {}
}

impl<G: Game> Bind<G, AnyService<G>> for Crouch {
    fn bind(&self, _: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        Ok(holding("Crouch".into(), |_| Some(()), |call, ()| call.crouch()).wakes_on([]))
    }
}
