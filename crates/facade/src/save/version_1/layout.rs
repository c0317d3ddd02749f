//! The facade's types as release 0.1.0 wrote them, in postcard. Never change them.
//!
//! Postcard goes by the order of fields and variants alone. Each crate's state is read through that
//! crate's own type, which is bound to go on reading its version 1.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::{ActorId, ControllerId, Ticket};
use crate::terrain::FixtureId;
use crate::{blackboard, bt_core, crowd, eqs, gas_lite, motion_warp, navmesh, perception};

#[derive(Deserialize)]
pub struct Saved {
    pub manifest: Manifest,
    pub clock: Clock,
    pub settings: Settings,
    pub terrain: Terrain,
    pub actors: Slots<ActorId, (Actor, motion_warp::PlayerState<ActorId>)>,
    pub crowd: crowd::Crowd,
    pub perception: perception::PerceptionState<ActorId>,
    pub abilities: gas_lite::SavedState<ActorId>,
    pub tokens: Vec<Claim>,
    pub launched: u32,
    pub projectiles: Vec<(Projectile, gas_lite::SavedSpec<ActorId>)>,
    pub now: f64,
    pub events: Vec<Event>,
    pub controllers: Slots<ControllerId, Controller>,
    pub synced: blackboard::SavedKeys<ActorId>,
    pub queries: eqs::SchedulerState<ActorId>,
}

/// Names and fingerprints, in order of index.
pub type List = Vec<(String, u64)>;

#[derive(Deserialize)]
pub struct Manifest {
    pub archetypes: List,
    pub montages: List,
    _schemas: List,
    pub filters: List,
    pub tags: List,
    pub others: Vec<(String, List)>,
}

#[derive(Deserialize)]
pub struct Slots<Id, T> {
    pub entries: Vec<Option<(Id, T)>>,
    pub free: Vec<u32>,
    pub issued: u32,
}

#[derive(Deserialize)]
pub struct Clock {
    pub tick: u64,
    pub dt: f32,
    pub half_step: Option<Vec<ActorId>>,
    pub tickets: u64,
    _removals: u32,
    pub brains: u64,
    pub hits: u64,
    pub deaths: u64,
    pub history: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Settings {
    seed: u64,
    rays: RayBudget,
    query_budget: u32,
    query_budget_per_agent: f32,
    tile_budget: u32,
    crowd: CrowdSettings,
    detail: Vec<DetailBand>,
    viewpoints: Vec<Vec3>,
}

#[derive(Serialize, Deserialize)]
enum RayBudget {
    Auto,
    Max(u32),
    Unlimited,
}

#[derive(Serialize, Deserialize)]
struct CrowdSettings {
    route_budget: u32,
    route_budget_per_agent: f32,
    blocked_seconds: f32,
    search_range: f32,
    narrow_width: f32,
}

#[derive(Serialize, Deserialize)]
struct DetailBand {
    beyond: f32,
    every: u32,
}

#[derive(Deserialize)]
pub struct Terrain {
    _base: u64,
    pub chunks: Vec<u64>,
    _meshes: Vec<navmesh::NavMeshState>,
    pub fixtures: Slots<FixtureId, (Fixture, Vec<Handle>)>,
}

#[derive(Deserialize)]
pub enum Fixture {
    Obstacle(Shape, u32),
    Volume(Shape, u8),
    Link(Link),
    Scenery(Vec<([Vec3; 3], Option<u8>, u32)>),
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "they are read only to get past them")]
pub enum Handle {
    Obstacle(u64),
    Volume(u64),
    Link(u32, u32),
    Scenery(u64),
}

#[derive(Serialize, Deserialize)]
pub enum Shape {
    Box {
        centre: Vec3,
        half_extents: Vec3,
        yaw_degrees: f32,
    },
    Cylinder {
        base: Vec3,
        radius: f32,
        height: f32,
    },
    Prism {
        points: Vec<Vec2>,
        bottom: f32,
        top: f32,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Link {
    start: Vec3,
    end: Vec3,
    two_way: bool,
    cost: Option<f32>,
    flags: u32,
    kind: LinkKind,
    reach: Reach,
    enabled: bool,
}

#[derive(Serialize, Deserialize)]
enum LinkKind {
    Jump,
    Drop,
    Ladder,
    Door,
    Custom(u16),
}

#[derive(Serialize, Deserialize)]
struct Reach {
    horizontal: f32,
    vertical: f32,
}

#[derive(Deserialize)]
pub struct Actor {
    pub kind: u32,
    pub team: u8,
    _height: f32,
    pub pose: Pose,
    pub velocity: Vec3,
    pub acceleration: Vec3,
    pub wanted: Wanted,
    pub agent: Option<crowd::AgentId>,
    pub controller: Option<ControllerId>,
    pub holds: Vec<(Ticket, Hold)>,
    pub news: News,
    pub interval: u32,
    pub viewer_distance: f32,
    pub performance: Option<Performance>,
    pub knock_back: Option<KnockBack>,
    pub weapon: Option<[Vec3; 2]>,
    pub damage_taken: Vec<(ActorId, f32)>,
    pub touching: Vec<ActorId>,
    pub patrol: Option<Vec<Vec3>>,
}

#[derive(Serialize, Deserialize)]
pub struct Pose {
    position: Vec3,
    yaw: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Wanted {
    velocity: Vec3,
    yaw: f32,
    is_driven: bool,
}

#[derive(Serialize, Deserialize)]
pub struct News {
    tags: u32,
    attributes: u32,
    other: u32,
}

#[derive(Serialize, Deserialize)]
pub struct KnockBack {
    velocity: Vec3,
    seconds_left: f32,
    may_leave_mesh: bool,
}

#[derive(Deserialize)]
pub enum Hold {
    Move(Move),
    Query(eqs::Ticket, Delivery),
    Ability(gas_lite::RunId),
    Montage,
    Focus(Focus),
    Strafe(Option<u32>),
    Claim,
    WarpTarget(motion_warp::TargetId),
    Token(Pool, String),
    Done(Outcome),
}

#[derive(Serialize, Deserialize)]
pub enum Place {
    Point(Vec3),
    Actor(ActorId),
}

#[derive(Serialize, Deserialize)]
pub struct Move {
    goal: Place,
    radius: f32,
    agent_radius: bool,
    goal_radius: bool,
    partial: bool,
    project_goal: bool,
    track_goal: bool,
    straight: bool,
    strafe: bool,
    speed: Option<f32>,
    /// The lasting form has its name.
    #[serde(skip_serializing)]
    pub filter: Option<u16>,
}

#[derive(Deserialize)]
pub struct Delivery {
    pub into: Option<u8>,
    pub clear_on_fail: bool,
    pub contest: Option<Contest>,
}

#[derive(Serialize, Deserialize)]
pub struct Contest {
    sense: Option<Sense>,
    remembered: bool,
    incumbent: Option<ActorId>,
    margin: f32,
}

#[derive(Serialize, Deserialize)]
enum Sense {
    Sight,
    Hearing,
    Damage,
    Touch,
    Team,
    Prediction,
}

#[derive(Serialize, Deserialize)]
pub struct Focus {
    place: Place,
    speed: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Moved(MoveOutcome),
    Found(Place),
    Completed,
    Interrupted,
    Failed,
}

#[derive(Serialize, Deserialize)]
pub enum MoveOutcome {
    Arrived,
    Partial,
    NoRoute,
    Blocked,
    GoalGone,
    Aborted,
    Unable,
}

#[derive(Deserialize)]
pub struct Performance {
    pub montage: u32,
    pub asker: Asker,
    pub level: f32,
    pub looping: bool,
    pub open: Vec<OpenWindow>,
    pub passed: Vec<MontageEvent>,
    pub from: Pose,
}

#[derive(Serialize, Deserialize)]
pub enum Asker {
    Ability(u64),
    Ticket(u64),
    Nobody,
}

#[derive(Serialize, Deserialize)]
pub struct OpenWindow {
    index: u32,
    victims: Vec<ActorId>,
    ends: Option<[Vec3; 2]>,
}

#[derive(Serialize, Deserialize)]
pub struct MontageEvent {
    key: u64,
    time: f32,
    kind: MontageEventKind,
}

#[derive(Serialize, Deserialize)]
enum MontageEventKind {
    Notify(u64),
    Begin(u64),
    Tick {
        window: u64,
        from: f32,
        to: f32,
    },
    End(u64),
    WarpBegin(u64),
    MissingTarget(u64),
    WarpEnd {
        warp: u64,
        distance_left: f32,
        angle_left: f32,
    },
    Section(u64),
    BlendOut,
    Completed,
    Interrupted,
}

#[derive(Deserialize)]
pub struct Pool {
    pub target: ActorId,
    pub name: u64,
}

#[derive(Deserialize)]
pub struct Claim {
    pub pool: Pool,
    pub actor: ActorId,
    pub count: u32,
    pub since: u64,
    pub asked: u64,
    pub standing: Standing,
}

#[derive(Serialize, Deserialize)]
pub enum Standing {
    Waiting,
    Granted,
    Held,
}

#[derive(Serialize, Deserialize)]
pub struct Projectile {
    number: u32,
    owner: ActorId,
    position: Vec3,
    velocity: Vec3,
    radius: f32,
    seconds_left: f32,
    team: u8,
    gravity: f32,
    blockable: bool,
}

#[derive(Deserialize)]
pub struct Controller {
    pub kind: u32,
    pub actor: Option<ActorId>,
    pub tickets: u64,
    pub waited: f32,
    pub thought: u64,
    pub seen: News,
    _removals: u32,
    pub waypoints: u32,
    pub last_abort: Option<LastAbort>,
    pub brain: Option<bt_core::SavedBrain>,
    pub is_paused: bool,
    pub is_stopped: bool,
    _schema: String,
    pub board: blackboard::SavedKeys<ActorId>,
}

#[derive(Serialize, Deserialize)]
pub struct LastAbort {
    t: f64,
    node: String,
    decorator: String,
}

#[derive(Serialize, Deserialize)]
pub struct Event {
    t: f64,
    actor: ActorId,
    kind: EventKind,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum EventKind {
    Spawned {
        archetype: String,
    },
    Removed,
    Sensed {
        target: Option<ActorId>,
        sense: Sense,
        location: Vec3,
    },
    Suspected {
        target: ActorId,
        location: Vec3,
    },
    Lost {
        target: ActorId,
    },
    Forgot {
        target: ActorId,
    },
    Branch {
        name: String,
    },
    Aborted {
        node: String,
        decorator: String,
    },
    TokenTaken {
        pool: String,
        target: ActorId,
    },
    TokenReturned {
        pool: String,
        target: ActorId,
    },
    MoveEnded {
        ticket: u64,
        outcome: MoveOutcome,
    },
    Replanned,
    Link {
        link: LinkKind,
        start: Vec3,
        end: Vec3,
    },
    Ability {
        name: String,
    },
    AbilityEnded {
        name: String,
        cancelled: bool,
    },
    Montage {
        name: String,
    },
    Notify {
        name: String,
    },
    Window {
        name: String,
        open: bool,
    },
    Fired {
        projectile: u32,
        target: Option<ActorId>,
        position: Vec3,
        velocity: Vec3,
    },
    Impact {
        projectile: u32,
        target: Option<ActorId>,
        position: Vec3,
    },
    Blast {
        position: Vec3,
        radius: f32,
    },
    Hit {
        target: ActorId,
        damage: f32,
    },
    Hurt {
        damage: f32,
    },
    Blocked {
        target: ActorId,
    },
    Died,
    Revived,
    Cue {
        tag: String,
        phase: CuePhase,
        instigator: Option<ActorId>,
        location: Vec3,
        magnitude: f32,
    },
    Sound {
        name: String,
        sound: Option<u64>,
        stops: Option<u64>,
    },
    Warning {
        message: String,
    },
}

#[derive(Serialize, Deserialize)]
enum CuePhase {
    Executed,
    Added,
    Removed,
}
