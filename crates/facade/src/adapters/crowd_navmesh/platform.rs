//! Ground that moves: its meshes, and how its stops join the fixed ground.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use skirmish_crowd::{PlatformPose, PlatformStop};
use skirmish_navmesh::{
    BakeError, BakeSettings, Filter, Flags, Level, Link, LinkId, LinkKind, NavMesh, ObstacleId,
    Reach, Shape,
};

/// The widest gap that is stepped over between a platform and the ground at a stop, in metres.
pub const MAX_STOP_GAP: f32 = 0.5;
/// What waiting, boarding and leaving add to the cost of a ride, in metres of walking.
const RIDE_COST: f32 = 10.0;
/// A platform is at a stop within this many metres and radians.
const STOP_TOLERANCE: [f32; 2] = [0.15, 0.03];
/// Marks the ids of the steps onto and off platforms. No link of a mesh has such a generation.
const STEP_MARK: u64 = 0xFFFE << 48;

/// Where a platform stops.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stop {
    /// The platform's pose there.
    pub pose: PlatformPose,
    /// Agents step on and off as near to this point of the world as they can. By default they do
    /// so in the middle of the widest edge that meets the ground.
    pub entrance: Option<Vec3>,
}

impl Stop {
    /// A stop at a pose.
    pub fn new(pose: PlatformPose, entrance: Option<Vec3>) -> Self {
        Self { pose, entrance }
    }
}

/// Where agents of one size step on and off at one stop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Entrance {
    /// On the platform, in its own frame.
    pub deck: Vec3,
    /// On the fixed ground.
    pub ground: Vec3,
}

/// A link of the fixed mesh that stands for the ride between two stops, so that its searches and
/// islands know of the platform.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ride {
    pub link: LinkId,
    pub stops: [u16; 2],
}

/// What a platform has added to one fixed mesh.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Joints {
    /// For each stop.
    pub(super) entrances: Vec<Option<Entrance>>,
    pub(super) rides: Vec<Ride>,
    shafts: Vec<ObstacleId>,
    /// The mesh's revision when entrances were last looked for.
    revision: Option<u64>,
}

/// A lift, a ferry or a ship's deck, for [`NavSurface::with_platforms`](super::NavSurface::with_platforms).
/// Clones share its meshes.
#[derive(Clone, Debug)]
pub struct NavPlatform {
    /// Where it is now.
    pub pose: PlatformPose,
    /// The index of the stop at which it stands still, so that agents may step on and off.
    pub open_stop: Option<u16>,
    /// Nobody boards while it has this many on it. By default as many as have room.
    pub capacity: Option<u16>,
    /// What filters see of its rides. Set it before [`connect`](Self::connect).
    pub flags: Flags,
    id: u32,
    decks: Arc<[Deck]>,
    /// The box round its ground, in its own frame.
    bounds: [Vec3; 2],
    stops: Arc<[Stop]>,
    /// For each mesh.
    pub(crate) joints: Vec<Joints>,
}

#[derive(Debug)]
struct Deck {
    mesh: NavMesh,
    settings: BakeSettings,
    /// How many bodies of its size have room.
    room: u16,
}

impl Deck {
    fn new(mesh: NavMesh, settings: BakeSettings) -> Self {
        /// Riders do not pack: they stand this many radii apart, on this fraction of the places.
        const SPACING: f32 = 2.5;
        const FILLED: f32 = 0.5;
        let side = mesh.square_metres().sqrt() / (SPACING * settings.agent_radius) + 1.0;
        Self {
            room: ((side * side * FILLED) as u16).max(1),
            mesh,
            settings,
        }
    }
}

impl NavPlatform {
    /// The most stops that a platform has. Each pair of them is a link on every mesh.
    pub const MAX_STOPS: usize = 32;
    /// The highest id.
    pub const MAX_ID: u32 = (1 << 31) - 1;

    /// Bakes `level`, which is in the platform's own frame, as each of `meshes` was baked. It
    /// starts at the origin. No two platforms of a surface may ever have one `id`.
    ///
    /// # Errors
    /// If the level cannot be baked, or has room for no size of agent.
    ///
    /// # Panics
    /// If `id` is over [`Self::MAX_ID`], or there are more than [`Self::MAX_STOPS`] stops.
    pub fn bake(
        id: u32,
        level: &Level,
        stops: &[Stop],
        meshes: &[NavMesh],
    ) -> Result<Self, BakeError> {
        let (mut decks, mut bounds, mut empty) = (Vec::new(), [Vec3::MAX, Vec3::MIN], None);
        for mesh in meshes {
            let mut settings = mesh.bake_settings().copied().unwrap_or_default();
            (settings.bounds, settings.jumps, settings.smallest_island) = (None, None, Some(0.0));
            let mesh = match NavMesh::bake(level, &settings) {
                Err(error @ BakeError::Empty(_)) => {
                    empty = empty.or(Some(error));
                    NavMesh::empty(&settings)
                }
                baked => baked,
            }?;
            if let Some((low, high)) = mesh.bounds() {
                let rim = Vec3::new(settings.agent_radius, 0.0, settings.agent_radius);
                bounds = [bounds[0].min(low - rim), bounds[1].max(high + rim)];
            }
            decks.push(Deck::new(mesh, settings));
        }
        if let Some(error) = empty.filter(|_| bounds[0].x > bounds[1].x) {
            return Err(error);
        }
        let unplaced = Self {
            pose: PlatformPose::default(),
            open_stop: None,
            capacity: None,
            flags: Flags::LINK,
            id,
            decks: decks.into(),
            bounds,
            stops: Arc::default(),
            joints: Vec::new(),
        };
        Ok(unplaced.with_stops(id, stops))
    }

    /// Another platform of the same shape, which takes no bake. It is not yet connected.
    ///
    /// # Panics
    /// As [`bake`](Self::bake).
    #[must_use]
    pub fn with_stops(&self, id: u32, stops: &[Stop]) -> Self {
        assert!(id <= Self::MAX_ID && stops.len() <= Self::MAX_STOPS);
        Self {
            id,
            stops: stops.into(),
            open_stop: None,
            joints: vec![Joints::default(); self.decks.len()],
            ..self.clone()
        }
    }

    /// What agents and their calls know it by.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its stops.
    pub fn stops(&self) -> &[Stop] {
        &self.stops
    }

    /// Its ground for the agents of one mesh, in its own frame. It is empty if they do not fit.
    pub fn deck(&self, mesh: usize) -> Option<&NavMesh> {
        Some(&self.decks.get(mesh)?.mesh)
    }

    /// Where the agents of one mesh step on and off at a stop, if the two grounds meet there.
    pub fn entrance(&self, mesh: usize, stop: u16) -> Option<Entrance> {
        *self.joints.get(mesh)?.entrances.get(usize::from(stop))?
    }

    /// The stop that its pose is at.
    pub fn stop_here(&self) -> Option<u16> {
        use std::f32::consts::{PI, TAU};
        let is_here = |stop: &Stop| {
            let turn = (stop.pose.yaw - self.pose.yaw + PI).rem_euclid(TAU) - PI;
            stop.pose.position.distance(self.pose.position) <= STOP_TOLERANCE[0]
                && turn.abs() <= STOP_TOLERANCE[1]
        };
        self.stops.iter().position(is_here).map(|stop| stop as u16)
    }

    /// Whether a point of the world lies on its ground.
    pub fn is_under(&self, point: Vec3) -> bool {
        /// In metres.
        const HEIGHT: f32 = 0.3;
        let is_on = |point, deck: &Deck| {
            let reach = Reach::new(1.5 * deck.settings.agent_radius, HEIGHT);
            deck.mesh.nearest(point, reach, &Filter::new()).is_some()
        };
        self.local_if_near(point, Reach::new(0.0, HEIGHT))
            .is_some_and(|point| self.decks.iter().any(|deck| is_on(point, deck)))
    }

    /// A point of the world in the platform's frame, if its ground may be within reach.
    pub(super) fn local_if_near(&self, point: Vec3, reach: Reach) -> Option<Vec3> {
        let ([low, high], offset) = (self.bounds, point - self.pose.position);
        // Most points are ruled out with no need to turn them.
        let radius = low.abs().max(high.abs()).xz().length();
        let is_near = (low.y - reach.vertical..=high.y + reach.vertical).contains(&offset.y)
            && offset.xz().length() <= radius + reach.horizontal;
        is_near.then(|| self.pose.to_local(point))
    }

    /// Joins its stops to the fixed `meshes`, and cuts away any ground that lies where it stops, so
    /// that nobody walks into the shaft. `is_clear` says whether a line at a stop is free of walls
    /// and rails.
    ///
    /// Call it again when the meshes have changed, to join the stops that have met no ground yet.
    /// It does nothing if they have not.
    pub fn connect(&mut self, meshes: &mut [NavMesh], is_clear: impl Fn(&Stop, [Vec3; 2]) -> bool) {
        let parts = meshes.iter_mut().zip(&mut self.joints).zip(&*self.decks);
        for ((mesh, joints), deck) in parts {
            if joints.revision == Some(mesh.revision()) || mesh.pending_piece_tiles() > 0 {
                continue;
            }
            if joints.revision.is_none() {
                joints.entrances = vec![None; self.stops.len()];
                // A ready-made mesh cannot be cut, and must come with its shafts.
                let shafts = self.stops.iter().map(|stop| shaft(self.bounds, stop.pose));
                joints.shafts = shafts.flat_map(|it| mesh.add_obstacle(it)).collect();
            }
            for (index, stop) in (0..).zip(&*self.stops) {
                if joints.entrances[usize::from(index)].is_none()
                    && let Some(entrance) = find_entrance(deck, stop, mesh, &is_clear)
                {
                    joints.add(index, entrance, self.flags, deck, mesh);
                }
            }
            joints.revision = Some(mesh.revision());
        }
    }

    /// Undoes [`connect`](Self::connect).
    pub fn disconnect(&mut self, meshes: &mut [NavMesh]) {
        for (mesh, joints) in meshes.iter_mut().zip(&mut self.joints) {
            let Joints { rides, shafts, .. } = std::mem::take(joints);
            for ride in rides {
                mesh.remove_link(ride.link);
            }
            for shaft in shafts {
                mesh.remove_obstacle(shaft);
            }
        }
    }

    /// The crowd's id of the step onto or off it at a stop.
    pub(super) fn step_id(&self, stop: u16, is_boarding: bool) -> u64 {
        STEP_MARK | u64::from(is_boarding) << 47 | u64::from(stop) << 32 | u64::from(self.id)
    }

    /// Which step onto or off a platform a link of the crowd is, if it is one.
    pub fn step_of(link: u64) -> Option<PlatformStop> {
        let mut stop = PlatformStop::new(link as u32, (link >> 32) as u16 & 0x7FFF);
        stop.is_boarding = link >> 47 & 1 == 1;
        (link >> 48 == STEP_MARK >> 48 && stop.platform <= Self::MAX_ID).then_some(stop)
    }

    /// How many agents of one mesh it takes.
    pub(super) fn room(&self, mesh: usize) -> u16 {
        let usual = || self.decks.get(mesh).map_or(0, |deck| deck.room);
        self.capacity.unwrap_or_else(usual)
    }
}

impl Joints {
    fn add(
        &mut self,
        stop: u16,
        entrance: Entrance,
        flags: Flags,
        deck: &Deck,
        mesh: &mut NavMesh,
    ) {
        let others = (0..).zip(&self.entrances);
        for (other, theirs) in others.filter_map(|(index, it)| Some((index, it.as_ref()?))) {
            let ends = [(stop, entrance.ground), (other, theirs.ground)];
            for [(from, start), (to, end)] in [ends, [ends[1], ends[0]]] {
                let link = Link::one_way(start, end)
                    .with_kind(LinkKind::Platform)
                    .with_flags(flags)
                    .with_reach(entrance_reach(&deck.settings))
                    .with_cost((start.distance(end) + RIDE_COST).min(Filter::MAX_COST));
                let stops = [from, to];
                (self.rides).extend(mesh.add_link(link).map(|link| Ride { link, stops }));
            }
        }
        self.entrances[usize::from(stop)] = Some(entrance);
    }
}

/// How far an entrance may be from the fixed mesh, once the shaft has been cut out of that.
pub(super) fn entrance_reach(settings: &BakeSettings) -> Reach {
    let (radius, height) = (settings.agent_radius, settings.agent_height);
    Reach::new(
        (2.0 * radius).min(Link::MAX_REACH),
        (height / 2.0).min(Link::MAX_REACH),
    )
}

fn shaft([low, high]: [Vec3; 2], pose: PlatformPose) -> Shape {
    /// Ground this many metres above or below the lowest deck is cut away.
    const DEPTH: f32 = 0.5;
    Shape::Box {
        centre: pose.to_world(low.midpoint(high).with_y(low.y)),
        half_extents: ((high - low) / 2.0).with_y(DEPTH),
        yaw_degrees: pose.yaw.to_degrees(),
    }
}

/// Tries points all round the edge of the deck for ground straight ahead, within a step.
fn find_entrance(
    deck: &Deck,
    stop: &Stop,
    mesh: &NavMesh,
    is_clear: &impl Fn(&Stop, [Vec3; 2]) -> bool,
) -> Option<Entrance> {
    /// An opening counts as wider for each free point within this many radii.
    const OPENING_RADII: f32 = 8.0;
    let (radius, climb) = (deck.settings.agent_radius, deck.settings.max_climb);
    let mut found = Vec::new();
    for wall in deck.mesh.walls() {
        let count = (wall.start.distance(wall.end) / (radius / 2.0)).ceil();
        let outward = stop.pose.to_world(-wall.normal()) - stop.pose.position;
        for part in (0..count as u32).map(|index| (index as f32 + 0.5) / count) {
            let on_deck = wall.start.lerp(wall.end, part);
            let edge = stop.pose.to_world(on_deck);
            // Each mesh ends a radius short of its ground, and a little more for its cells.
            let across = [0.0, MAX_STOP_GAP].map(|gap| edge + outward * (2.6 * radius + gap));
            let reach = Reach::new(radius / 2.0, climb);
            let ground = (across.iter()).find_map(|it| mesh.nearest(*it, reach, &Filter::new()));
            let is_open = |ground: &Vec3| {
                let side = outward.cross(Vec3::Y) * 0.8 * radius;
                [-side, Vec3::ZERO, side].into_iter().all(|side| {
                    is_clear(
                        stop,
                        [edge, *ground].map(|it| it + side + Vec3::Y * 1.2 * climb),
                    )
                })
            };
            if let Some(ground) = ground.map(|it| it.position).filter(is_open) {
                // A little way in, so that a line of sight to it does not graze the edge.
                let deck = on_deck + wall.normal() * radius / 20.0;
                found.push((Entrance { deck, ground }, outward));
            }
        }
    }
    let merit = |(own, outward): &(Entrance, Vec3)| match stop.entrance {
        Some(wanted) => -own.ground.distance(wanted),
        None => {
            let alike = found.iter().filter(|(_, other)| other.dot(*outward) > 0.9);
            let nearness = |(other, _): &(Entrance, _)| {
                (OPENING_RADII * radius - other.deck.distance(own.deck)).max(0.0)
            };
            alike.map(nearness).sum()
        }
    };
    let merits = found.iter().map(|it| (merit(it), it.0));
    let best = merits.max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, entrance)| entrance)
}
