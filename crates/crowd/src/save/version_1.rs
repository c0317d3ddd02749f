//! The saved form of version 1, which was released. Nothing here may change: postcard relies on
//! the order of fields and variants, and other formats on their names, which `rename` keeps.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct CrowdSettings {
    pub route_budget: u32,
    pub route_budget_per_agent: f32,
    pub blocked_seconds: f32,
    pub search_range: f32,
    pub narrow_width: f32,
}

/// `R` is a [`Route`], whose lists are borrowed for writing and owned for reading.
#[derive(Serialize, Deserialize)]
pub(super) struct Slot<R = Route> {
    pub generation: u32,
    pub agent: Option<Agent<R>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Agent<R = Route> {
    pub settings: AgentSettings,
    pub position: Vec3,
    pub velocity: Vec3,
    pub wanted_velocity: Vec3,
    pub momentum: Vec2,
    pub preferred: Vec2,
    pub footing: Footing,
    pub spot: Spot,
    pub revision: u64,
    pub displaced: bool,
    pub holding: bool,
    pub drive: Option<Drive>,
    pub was_driven: bool,
    #[serde(rename = "news")]
    pub pending: PendingEvents,
    #[serde(rename = "patience")]
    pub progress: Progress,
    pub journey: Option<Journey<R>>,
    pub walls: NearWalls,
    pub neighborhood: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct AgentSettings {
    pub radius: f32,
    pub height: f32,
    pub max_speed: f32,
    pub acceleration: f32,
    pub priority: u8,
    pub groups: Groups,
    pub avoids: Groups,
    pub query_range: f32,
    pub avoidance: Avoidance,
    pub solid: bool,
    pub control: Control,
    pub link_traversal: LinkTraversal,
    pub layer: Layer,
    pub user_data: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Groups(pub u32);

#[derive(Serialize, Deserialize)]
pub(super) enum Avoidance {
    Off,
    Orca,
    Sampling(Quality),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Quality {
    Low,
    Medium,
    Good,
    High,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Control {
    Crowd,
    Steered,
    Game,
}

#[derive(Serialize, Deserialize)]
pub(super) enum LinkTraversal {
    Arc,
    Game,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Layer {
    pub mesh: u16,
    pub filter: u16,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Footing {
    Unknown,
    On,
    Returning,
    Lost,
    Unloaded,
    Link { crossing: Crossing, progress: f32 },
    Sidelined,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Crossing {
    pub link: u64,
    pub start: Vec3,
    pub end: Vec3,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Spot {
    pub position: Vec3,
    pub cell: [u32; 3],
}

#[derive(Serialize, Deserialize)]
pub(super) enum Drive {
    OnSurface(Vec3),
    Free(Vec3),
}

/// The bits of the pending events.
#[derive(Serialize, Deserialize)]
#[serde(rename = "News")]
pub(super) struct PendingEvents(pub u16);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Patience")]
pub(super) struct Progress {
    pub slow: f32,
    pub pushing: f32,
    pub stuck: f32,
    pub anchor: Vec2,
    pub queueing: bool,
    pub blocked: bool,
    pub crowded: bool,
    pub in_traffic: bool,
    pub contested: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Journey<R = Route> {
    pub request: MoveRequest,
    #[serde(rename = "stage")]
    pub state: MoveState,
    pub route: R,
    pub search: Option<Search>,
    pub last_goal: Vec3,
    pub planned_goal: Vec3,
    pub leg_left: f32,
    pub next_bypass: u64,
    pub no_way_round: bool,
    pub planned: bool,
    pub reported: bool,
    pub returns: u8,
    pub end_stale: bool,
    pub unchecked: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct MoveRequest {
    pub goal: Vec3,
    pub acceptance_radius: f32,
    pub routing: Routing,
    pub gather: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Routing {
    AllowPartial,
    Complete,
    Straight,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Stage")]
pub(super) enum MoveState {
    New,
    Waiting,
    Walking,
    Arrived,
    Gathered,
    PartialEnd,
    NoRoute,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Route<Turns = Vec<Turn>, Narrows = Vec<f32>> {
    pub turns: Turns,
    pub next: u32,
    pub start: Vec3,
    pub end: Spot,
    pub length: f32,
    pub partial: bool,
    pub narrows: Narrows,
    pub surveyed: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Turn {
    pub waypoint: Waypoint,
    pub along: f32,
    pub bypass: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Waypoint {
    pub position: Vec3,
    pub link: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Search {
    pub since: u64,
    pub bypass: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct NearWalls {
    pub center: Vec2,
    pub valid_range: f32,
    pub segments: ArrayVec<[Vec2; 2], 8>,
}
