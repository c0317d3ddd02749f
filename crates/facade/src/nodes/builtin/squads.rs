//! Nodes for a squad's roles, for flanking and for searching.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::explain;
use super::patterns::{Pursuit, describe, holding, release};
use crate::adapters::tree_blackboard::Param;
use crate::bt_core::{Outcome, Status, Task};
use crate::motion_warp::forward;
use crate::nodes::{
    AnyCondition, AnyService, Bind, Call, Mind, Node, PlaceKey, TreeBuilder, check_ranges,
};
use crate::squad::{
    FlankProgress, FlankSearch, FlankSettings, FlankState, LineOfSight, Member, RestoreError, View,
};
use crate::{ActorView, Channels, Fault, Game, Move, Probe, SearchPlan, Ticket};

/// The most cells between the middle of a search or a flanking route and its edge.
const MAX_CELLS: f32 = 256.0;

node! {
    /// A condition that the actor leads its squad, or is in none.
    IsLeader {}
}

impl<G: Game> Bind<G, AnyCondition<G>> for IsLeader {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        Ok(tree.test(&describe("IsLeader", self), |call| {
            call.explain(|call| explain::leader(call.me));
            let leader = call.me.squad().and_then(|squad| squad.leader());
            leader.is_none_or(|leader| leader.id() == call.me.id())
        }))
    }
}

node! {
    /// A service that offers the actor for a role in its squad. Roles go to the greatest total
    /// score within their limits, one to a member. A member keeps its role for at least 2 s, and
    /// then until another scores a quarter more or the service ends.
    OfferRole {
        /// One of the squad's `roles`.
        role: String,
        /// How well it suits the role. At 0 or less it is not given it. Default 1.
        score: Param = 1.0,
        /// Counts 1 / (1 + score) in its place, so that the nearest wins if it is a distance.
        prefer_low: bool,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for OfferRole {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        check_ranges(self)?;
        let role = tree.catalog().role(&self.role);
        let role = role.map_err(Fault::in_field("role"))?;
        let (score, prefers_low) = (tree.param(&self.score)?, self.prefer_low);
        let read = move |call: &Call<'_, '_, G>| match score.read(call.board) {
            score if prefers_low => Some(1.0 / (1.0 + score.max(0.0))),
            score => Some(score),
        };
        let description = describe("OfferRole", self);
        let service = holding(description, read, move |call, it| call.offer_role(role, it));
        Ok(service.interval(0.25))
    }
}

node! {
    /// A condition that the actor has a role in its squad.
    HasRole {
        /// One of the squad's `roles`.
        role: String,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for HasRole {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        let role = tree.catalog().role(&self.role)?;
        Ok(tree.test(&describe("HasRole", self), move |call| {
            call.explain(|call| format!("its role is {}", call.me.role_name().unwrap_or("none")));
            call.me.role() == Some(role)
        }))
    }
}

/// What an actor's sight takes in, of someone `height` metres tall who may be crouching.
fn view_of(actor: ActorView<'_>, height: f32) -> View {
    let senses = actor.archetype().senses.as_ref();
    let view = match senses.and_then(|senses| senses.sight.as_ref()) {
        Some(sight) => (View::default().range(sight.radius.clamp(0.01, 10_000.0)))
            .half_angle_degrees(sight.half_angle_degrees),
        None => View::default(),
    };
    (view.eye_height(0.9 * actor.archetype().height)).target_height(height / 3.0)
}

fn sight_lines<'a, G: Game>(call: &'a Call<'_, '_, G>) -> impl LineOfSight + 'a {
    let geometry = call.world.geometry();
    move |from, to| !geometry.is_blocked(from, to, Probe::new(Channels::SIGHT, &[]))
}

/// The size of the cells of a map for this body, unless it is given or the map would be too large.
fn cell_size(given: Option<f32>, me: ActorView<'_>, range: f32) -> f32 {
    given
        .unwrap_or(4.0 * me.radius())
        .max(1.01 * range / MAX_CELLS)
}

node! {
    /// A task that walks to a point by the route that best keeps out of a threat's sight, as a
    /// flanker does. It fails if a key is unset or there is no such route. It stands while the route
    /// is found, at a cost that goes by the square of `max_length` over `cell_size`.
    MoveUnseen {
        /// A Vector or Object key.
        goal: String,
        /// An Object key, whose actor's sight counts as it was last known to face. A point in a
        /// Vector key sees all round.
        threat: String,
        /// How many hidden metres one metre in view is worth, 1 to 10,000. Default 6.
        exposure_cost: f32 = 6.0,
        /// The longest route, in metres. By default twice the distance to the goal, and 10 more.
        max_length: Option<f32>,
        /// The distance between the points that are tested. By default twice the body's width.
        cell_size: Option<f32>,
        /// The top speed in metres a second. By default the archetype's.
        speed: Option<f32>,
        /// The cells, rays and questions to the navmesh of each think, until the route is found.
        /// Default 400.
        budget: u32 = 400_u32,
    }
}

impl<G: Game> Bind<G, Node<G>> for MoveUnseen {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        check_ranges(self)?;
        Ok(Node::task(Flanking {
            def: self.clone(),
            goal: tree.place(&self.goal).map_err(Fault::in_field("goal"))?,
            threat: tree
                .place(&self.threat)
                .map_err(Fault::in_field("threat"))?,
        }))
    }
}

struct Flanking {
    def: MoveUnseen,
    goal: PlaceKey,
    threat: PlaceKey,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Route {
    /// Until the route is found.
    search: Option<RouteSearch>,
    /// The points that are left, the goal first.
    points: Vec<Vec3>,
    /// How near a point counts as passed, in metres.
    spacing: f32,
    walk: Option<Ticket>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "FlankState", try_from = "FlankState")]
struct RouteSearch(Box<FlankSearch>);

impl From<RouteSearch> for FlankState {
    fn from(search: RouteSearch) -> Self {
        search.0.save()
    }
}

impl TryFrom<FlankState> for RouteSearch {
    type Error = RestoreError;

    fn try_from(state: FlankState) -> Result<Self, RestoreError> {
        Ok(Self(Box::new(FlankSearch::restore(state)?)))
    }
}

impl Flanking {
    fn start<G: Game>(&self, call: &Call<'_, '_, G>) -> Option<Route> {
        let (me, goal) = (call.me, call.position(self.goal)?);
        let usual = 2.0 * me.position().distance(goal) + 10.0;
        let length = self.def.max_length.unwrap_or(usual);
        let spacing = cell_size(self.def.cell_size, me, length);
        let settings = (FlankSettings::default().exposure_cost(self.def.exposure_cost))
            .max_length(length.max(spacing))
            .cell_size(spacing);
        let search = FlankSearch::new(me.position(), goal, &me.ground(), settings).ok()?;
        Some(Route {
            search: Some(RouteSearch(Box::new(search))),
            spacing,
            ..Route::default()
        })
    }

    /// `None` if the threat's key is unset.
    fn search<G: Game>(
        &self,
        call: &Call<'_, '_, G>,
        search: &mut FlankSearch,
    ) -> Option<FlankProgress> {
        let (me, height) = (call.me, call.me.archetype().height);
        let view = match call.actor(self.threat) {
            Some(threat) => view_of(threat, height),
            None => view_of(me, height).half_angle_degrees(180.0),
        };
        // It walks upright, so it is the chest that must be out of sight.
        let view = view.target_height(0.6 * height);
        let yaw = call.belief(self.threat).map_or(0.0, |belief| belief.yaw);
        let viewer = Member::new((), call.position(self.threat)?, forward(yaw)).ok()?;
        let sight = sight_lines(call);
        let is_seen = |feet| view.sees(&viewer, feet, &sight);
        Some(search.update(self.def.budget, &me.ground(), is_seen))
    }
}

impl<G: Game> Task<Mind<G>> for Flanking {
    type Memory = Route;

    fn describe(&self) -> String {
        describe("MoveUnseen", &self.def)
    }

    fn execute(&self, call: &mut Call<'_, '_, G>, route: &mut Route) -> Status {
        let Some(started) = self.start(call) else {
            return Status::Failed;
        };
        *route = started;
        self.tick(call, route, 0.0)
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, route: &mut Route, _: f32) -> Status {
        if let Some(RouteSearch(search)) = &mut route.search {
            route.points = match self.search(call, search) {
                Some(FlankProgress::Searching) => return Status::InProgress,
                Some(FlankProgress::Found(found)) => found.points.into_iter().rev().collect(),
                Some(FlankProgress::NoRoute) | None => return Status::Failed,
            };
            route.search = None;
        }
        if let Some(outcome) = route.walk.and_then(|ticket| call.outcome(ticket)) {
            if route.points.len() == 1 || !outcome.is_success() {
                return outcome.is_success().into();
            }
            route.points.pop();
            release(call, &mut route.walk);
        }
        let is_passed = |point: &Vec3| point.distance(call.me.position()) < route.spacing;
        while route.points.len() > 1 && route.points.last().is_some_and(is_passed) {
            route.points.pop();
        }
        let Some(&next) = route.points.last() else {
            return Status::Failed;
        };
        let mut walk = Move::to(next);
        walk.speed = self.def.speed;
        match route.walk {
            Some(ticket) => call.adjust_move(ticket, next, walk.speed),
            None => route.walk = Some(call.move_to(walk)),
        }
        Status::InProgress
    }

    fn finished(&self, call: &mut Call<'_, '_, G>, route: &mut Route, _: Outcome) {
        release(call, &mut route.walk);
        route.search = None;
    }
}

node! {
    /// A task that searches for a lost target. It keeps a map of where the target could be, which
    /// spreads from the last known position and is cleared wherever a searcher looks. The members
    /// of a squad share one map, and take different likely places. It succeeds when the actor sees
    /// the target. It fails when no place or no time is left, and the actor then forgets the target.
    SearchFor {
        /// An Object key, or a Vector key with the place of a noise, say.
        target: String,
        /// How far the target may have walked, in metres. Default 40.
        radius: f32 = 40.0,
        /// After how many seconds the search is given up. Default 60.
        seconds: f32 = 60.0,
        /// The target's speed in metres a second. By default its archetype's, or the searcher's.
        target_speed: Option<f32>,
        /// The searcher's top speed. By default its archetype's.
        speed: Option<f32>,
        /// The distance between the points of the map. By default twice the body's width.
        cell_size: Option<f32>,
        /// The cells, rays and questions to the navmesh of each tenth of a second, for the whole
        /// squad. Default 1,000.
        budget: u32 = 1000_u32,
        /// Whether it turns to look into the places that it passes. Default true.
        look_around: bool = true,
    }
}

impl<G: Game> Bind<G, Node<G>> for SearchFor {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        check_ranges(self)?;
        Ok(Node::task(Searching {
            def: self.clone(),
            target: tree.place(&self.target)?,
        }))
    }
}

struct Searching {
    def: SearchFor,
    target: PlaceKey,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Sweep {
    search: Option<Ticket>,
    walk: Pursuit,
    glance: Option<Ticket>,
    /// The brain time at which it next chooses where to look.
    next_glance: f64,
}

/// Seconds for which a searcher looks aside, which lets it turn, and between its looks for a reason
/// to.
const GLANCE_SECONDS: f64 = 0.4;
const GLANCE_INTERVAL: f64 = 0.2;

impl Searching {
    fn plan<G: Game>(&self, call: &Call<'_, '_, G>) -> Option<SearchPlan> {
        let (me, target, def) = (call.me, call.actor(self.target), &self.def);
        let mut plan = SearchPlan::new(call.position(self.target)?);
        let age = call.belief(self.target).map(|belief| belief.age);
        // By the time that it has crossed the whole range, the map is the same at any age.
        plan.age = age.filter(|age| age.is_finite()).unwrap_or(0.0).min(3600.0);
        (plan.target, plan.seconds) = (target.map(ActorView::id), def.seconds);
        let (quarry, cell) = (
            target.unwrap_or(me).archetype(),
            cell_size(def.cell_size, me, def.radius),
        );
        plan.settings = (plan.settings.view(view_of(me, quarry.height)))
            .target_speed(def.target_speed.unwrap_or(quarry.speed).max(0.01))
            .range(def.radius.max(cell))
            .cell_size(cell)
            .budget(def.budget);
        Some(plan)
    }

    fn look_around<G: Game>(call: &mut Call<'_, '_, G>, sweep: &mut Sweep) {
        let me = Member::new(
            call.me.id(),
            call.me.position(),
            forward(call.me.pose().yaw),
        );
        let searcher = call.me.search().zip(me.ok());
        let place = searcher.and_then(|(search, me)| search.glance(&me, &sight_lines(call)));
        release(call, &mut sweep.glance);
        sweep.glance = place.map(|place| call.focus(place.into(), None));
        sweep.next_glance = call.now() + place.map_or(GLANCE_INTERVAL, |_| GLANCE_SECONDS);
    }

    fn is_found<G: Game>(&self, call: &Call<'_, '_, G>) -> bool {
        let target = call.actor(self.target);
        target.is_some_and(|target| call.world.perception().sees(call.me.id(), target.id()))
    }
}

impl<G: Game> Task<Mind<G>> for Searching {
    type Memory = Sweep;

    fn describe(&self) -> String {
        describe("SearchFor", &self.def)
    }

    fn execute(&self, call: &mut Call<'_, '_, G>, sweep: &mut Sweep) -> Status {
        if self.is_found(call) {
            return Status::Succeeded;
        }
        let Some(plan) = self.plan(call) else {
            return Status::Failed;
        };
        sweep.search = Some(call.join_search(plan));
        Status::InProgress
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, sweep: &mut Sweep, _: f32) -> Status {
        if self.is_found(call) {
            return Status::Succeeded;
        }
        if sweep.search.is_none_or(|it| call.outcome(it).is_some()) {
            return Status::Failed;
        }
        // Between two goals it keeps walking to the last.
        if let Some(goal) = call.me.search().and_then(|it| it.goal(call.me.id())) {
            sweep.walk.head_for(call, goal, self.def.speed);
        }
        if self.def.look_around && call.now() >= sweep.next_glance {
            Self::look_around(call, sweep);
        }
        Status::InProgress
    }

    fn finished(&self, call: &mut Call<'_, '_, G>, sweep: &mut Sweep, _: Outcome) {
        sweep.walk.stop(call);
        release(call, &mut sweep.glance);
        release(call, &mut sweep.search);
    }
}
