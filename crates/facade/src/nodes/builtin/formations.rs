//! Nodes that walk with others: in a squad's formation, or beside one leader.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::patterns::{Pursuit, describe, release};
use crate::blackboard::{Key, Object};
use crate::bt_core::{Outcome, Status, Task};
use crate::motion_warp::forward;
use crate::nodes::{Bind, Call, Mind, Node, PlaceKey, TreeBuilder, check_ranges};
use crate::squad::{Companion, Formation, FormationSettings, Member, Shape};
use crate::{ActorId, ActorView, Fault, Game, Move, MoveOutcome, Ticket};

/// A follower looks at a point this many metres off, which is far enough to stay put.
const FAR: f32 = 100.0;

/// How much further than it must the leader may be from the goal for a follower to take it as
/// arrived, in metres. The leader may already be on its way to the next.
const ARRIVAL_MARGIN: f32 = 0.75;

node! {
    /// A task that walks with the actor's squad. The leader goes to `goal`, at a pace that the
    /// others can keep and waiting for stragglers, and they keep their places round it. It
    /// succeeds for the leader on arrival, and for a follower once it has then taken its place or
    /// the leader has walked on. An actor that is in no squad walks alone.
    MoveInFormation {
        /// A Vector or Object key. With none the leader stands, as when it is a player, and the
        /// task goes on until it is aborted.
        goal: Option<String>,
        /// How near the leader must come, in metres besides its radius. Default 0.5.
        radius: f32 = 0.5,
        /// By default the squad's.
        shape: Option<Shape>,
        /// The leader's top speed in metres a second. By default three quarters of the slowest
        /// member's.
        speed: Option<f32>,
    }
}

impl<G: Game> Bind<G, Node<G>> for MoveInFormation {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        check_ranges(self)?;
        let settings = FormationSettings::new(self.shape.clone().unwrap_or_default());
        Formation::<ActorId>::new(settings).map_err(|error| Fault::about("shape", error))?;
        Ok(Node::task(Marching {
            def: self.clone(),
            goal: self
                .goal
                .as_deref()
                .map(|key| tree.place(key))
                .transpose()?,
        }))
    }
}

struct Marching {
    def: MoveInFormation,
    goal: Option<PlaceKey>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct March {
    formation: Option<Ticket>,
    /// The walk of the leader, and that of a follower.
    lead: Option<Ticket>,
    follow: Pursuit,
    focus: Option<Ticket>,
    has_leader_arrived: bool,
}

impl Marching {
    fn lead<G: Game>(&self, call: &mut Call<'_, '_, G>, march: &mut March) -> Status {
        march.follow.stop(call);
        release(call, &mut march.focus);
        let Some(key) = self.goal else {
            return Status::InProgress;
        };
        let Some(goal) = call.position(key) else {
            return Status::Failed;
        };
        let pace = call.me.formation_slot().map(|slot| slot.speed);
        let mut walk = Move::to(goal).within(self.def.radius);
        walk.speed = pace.into_iter().chain(self.def.speed).reduce(f32::min);
        match march.lead.map(|ticket| (ticket, call.outcome(ticket))) {
            // Its own followers may stand in its way.
            Some((_, Some(crate::Outcome::Moved(MoveOutcome::Blocked)))) if pace.is_some() => {
                release(call, &mut march.lead);
            }
            Some((_, Some(outcome))) => return outcome.is_success().into(),
            _ if call.me.has_reached(&walk) => return Status::Succeeded,
            _ if pace == Some(0.0) => release(call, &mut march.lead),
            Some((ticket, None)) => call.adjust_move(ticket, goal, walk.speed),
            None => march.lead = Some(call.move_to(walk)),
        }
        Status::InProgress
    }

    fn follow<G: Game>(
        &self,
        call: &mut Call<'_, '_, G>,
        march: &mut March,
        leader: ActorView<'_>,
    ) -> Status {
        release(call, &mut march.lead);
        let goal = self.goal.and_then(|key| call.position(key));
        let arrival = goal.map(|goal| Move::to(goal).within(self.def.radius + ARRIVAL_MARGIN));
        let is_leader_there = arrival.is_some_and(|walk| leader.has_reached(&walk));
        march.has_leader_arrived |= is_leader_there;
        let Some(slot) = call.me.formation_slot() else {
            return Status::InProgress;
        };
        let is_walking = march.follow.head_for(call, slot.goal, Some(slot.speed));
        if is_walking {
            release(call, &mut march.focus);
        } else if march.focus.is_none() {
            march.focus = Some(call.focus((slot.position + slot.facing * FAR).into(), None));
        }
        // Until the leader has braked, a follower's goal is beyond its place.
        let has_stopped = (slot.goal - slot.position).with_y(0.0).length() < 0.1 * call.me.radius();
        let is_settled = !is_walking && leader.current_move().is_none() && has_stopped;
        match march.has_leader_arrived && (is_settled || !is_leader_there) {
            true => Status::Succeeded,
            false => Status::InProgress,
        }
    }
}

impl<G: Game> Task<Mind<G>> for Marching {
    type Memory = March;

    fn describe(&self) -> String {
        describe("MoveInFormation", &self.def)
    }

    fn execute(&self, call: &mut Call<'_, '_, G>, march: &mut March) -> Status {
        march.formation = Some(call.keep_formation(self.def.shape.clone()));
        self.tick(call, march, 0.0)
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, march: &mut March, _: f32) -> Status {
        match call.me.squad().and_then(|squad| squad.leader()) {
            Some(leader) if leader.id() != call.me.id() => self.follow(call, march, leader),
            _ => self.lead(call, march),
        }
    }

    fn finished(&self, call: &mut Call<'_, '_, G>, march: &mut March, _: Outcome) {
        march.follow.stop(call);
        for ticket in [&mut march.lead, &mut march.focus, &mut march.formation] {
            release(call, ticket);
        }
    }
}

/// A companion keeps clear of this many seconds of its leader's way, and of at least half of the
/// usual length.
const LOOKAHEAD_TIME: f32 = 0.75;

/// Below this many metres a second, a leader with no route, such as a player, stands.
const STANDING_SPEED: f32 = 0.2;

node! {
    /// A task that keeps the actor near a leader, and out of the leader's way and line of fire.
    /// Where there is no room to pass, it backs away until there is. It needs no squad, and goes
    /// on until it is aborted. It fails if the key is unset or the leader is dead.
    Accompany {
        /// An Object key.
        leader: String,
        /// Its usual place, in metres to either side of the leader. By default three times the
        /// mean of their radii.
        beside: Option<f32>,
        /// And behind the leader. By default a quarter more.
        behind: Option<f32>,
    }
}

impl<G: Game> Bind<G, Node<G>> for Accompany {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        check_ranges(self)?;
        Ok(Node::task(Accompanying {
            def: self.clone(),
            leader: tree.key(&self.leader)?,
        }))
    }
}

struct Accompanying {
    def: Accompany,
    leader: Key<Object>,
}

impl Accompanying {
    fn goal(&self, me: ActorView<'_>, leader: ActorView<'_>) -> Option<Vec3> {
        let usual = Companion::default();
        // The defaults are for two people.
        let scale = (me.radius() + leader.radius()) / 0.8;
        let offset = Vec2::new(
            self.def.beside.unwrap_or(usual.offset.x * scale),
            self.def.behind.unwrap_or(usual.offset.y * scale),
        );
        let velocity = leader.velocity().with_y(0.0);
        let lookahead = (usual.lookahead * scale / 2.0).max(velocity.length() * LOOKAHEAD_TIME);
        let companion =
            (usual.offset(offset).clearance(usual.clearance * scale)).lookahead(lookahead);
        let agent = leader.agent().filter(|_| leader.current_move().is_some());
        let corners = agent.into_iter().flat_map(|agent| agent.route());
        let mut route: Vec<_> = corners.map(|corner| corner.position).collect();
        if route.is_empty() {
            // Its route is yet to be found.
            route.extend(
                leader
                    .current_move()
                    .and_then(|walk| leader.locate(walk.goal)),
            );
        }
        if route.is_empty() && velocity.length() > STANDING_SPEED {
            route.push(leader.position() + velocity.normalize() * lookahead);
        }
        let lead = Member::new((), leader.position(), forward(leader.pose().yaw)).ok()?;
        (companion.goal(me.position(), &lead, &route, &me.ground())).ok()
    }
}

impl<G: Game> Task<Mind<G>> for Accompanying {
    type Memory = Pursuit;

    fn describe(&self) -> String {
        describe("Accompany", &self.def)
    }

    fn execute(&self, call: &mut Call<'_, '_, G>, walk: &mut Pursuit) -> Status {
        // Otherwise the crowd may have a leader who turns about back out of a corridor.
        walk.yields = true;
        self.tick(call, walk, 0.0)
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, walk: &mut Pursuit, _: f32) -> Status {
        let Some(leader) = call.actor(self.leader).filter(|leader| leader.is_alive()) else {
            return Status::Failed;
        };
        let Some(goal) = self.goal(call.me, leader) else {
            return Status::Failed;
        };
        walk.head_for(call, goal, None);
        Status::InProgress
    }

    fn finished(&self, call: &mut Call<'_, '_, G>, walk: &mut Pursuit, _: Outcome) {
        walk.stop(call);
    }
}
