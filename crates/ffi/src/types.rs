//! The plain values that several kinds of handle share.

use std::mem::MaybeUninit;

use skirmish::{crowd, glam, navmesh};

use crate::arguments::{Choice, Def, choice, finite, slice};
use crate::status::{Result, Status, call};

/// A point or a direction, in metres. Y is up, forward is -Z, and the axes are right-handed.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec3 {
    /// To the right.
    pub x: f32,
    /// Up.
    pub y: f32,
    /// Backwards.
    pub z: f32,
}

impl Vec3 {
    pub(crate) fn finite(self, name: &str) -> Result<glam::Vec3> {
        let vector = glam::Vec3::new(self.x, self.y, self.z);
        let refusal =
            || Status::Invalid.because(format_args!("`{name}` is {vector}, but must be finite"));
        vector.is_finite().then_some(vector).ok_or_else(refusal)
    }
}

impl From<glam::Vec3> for Vec3 {
    fn from(glam::Vec3 { x, y, z }: glam::Vec3) -> Self {
        Self { x, y, z }
    }
}

pub(crate) unsafe fn finite_points(
    points: *const Vec3,
    count: usize,
    name: &str,
) -> Result<Vec<glam::Vec3>> {
    let points = slice(points, count, name)?.iter();
    points.map(|point| point.finite(name)).collect()
}

pub(crate) fn pose(position: Vec3, yaw: f32) -> Result<skirmish::motion_warp::Pose> {
    let (position, yaw) = (position.finite("position")?, finite(yaw, "yaw")?);
    Ok(skirmish::motion_warp::Pose::new(position, yaw))
}

/// For the fields in which 0 stands for a default.
pub(crate) fn unless_zero(number: f32, name: &str) -> Result<Option<f32>> {
    Ok(Some(finite(number, name)?).filter(|&number| number != 0.0))
}

/// A set of collision channels. The definitions can name more.
pub type Channels = u32;
/// Lines of sight.
pub const CHANNELS_SIGHT: Channels = 1;
/// The line between an attacker, or a blast, and its victim.
pub const CHANNELS_WEAPON: Channels = 2;
/// Projectiles in flight.
pub const CHANNELS_PROJECTILE: Channels = 4;
/// Room for a body.
pub const CHANNELS_BODY: Channels = 8;
/// Every channel.
pub const CHANNELS_ALL: Channels = 0xffff_ffff;

const _: () = assert!(
    CHANNELS_SIGHT == skirmish::Channels::SIGHT.bits()
        && CHANNELS_WEAPON == skirmish::Channels::WEAPON.bits()
        && CHANNELS_PROJECTILE == skirmish::Channels::PROJECTILE.bits()
        && CHANNELS_BODY == skirmish::Channels::BODY.bits()
);

/// The kind of a shape.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKind {
    /// A box, which may be turned about the vertical.
    Box,
    /// An upright cylinder, whose radius is `half_extents.x`.
    Cylinder,
}

unsafe impl Choice for ShapeKind {
    const LAST: u32 = Self::Cylinder as u32;
}

/// The space that an obstacle, a door or a volume fills.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// A box or a cylinder.
    pub kind: MaybeUninit<ShapeKind>,
    /// Its middle.
    pub center: Vec3,
    /// Half its width, height and depth.
    pub half_extents: Vec3,
    /// In radians, anticlockwise seen from above.
    pub yaw: f32,
}

impl Shape {
    pub(crate) unsafe fn read(self) -> Result<navmesh::Shape> {
        let centre = self.center.finite("center")?;
        let half_extents = self.half_extents.finite("half_extents")?;
        let yaw_degrees = finite(self.yaw, "yaw")?.to_degrees();
        Ok(match choice(self.kind, "kind")? {
            ShapeKind::Box => navmesh::Shape::Box {
                centre,
                half_extents,
                yaw_degrees,
            },
            ShapeKind::Cylinder => navmesh::Shape::Cylinder {
                base: centre - glam::Vec3::Y * half_extents.y,
                radius: half_extents.x,
                height: 2.0 * half_extents.y,
            },
        })
    }
}

/// How a link is crossed.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LinkKind {
    /// Over a gap.
    #[default]
    Jump,
    /// Down from a ledge.
    Drop,
    /// Up or down a ladder.
    Ladder,
    /// Through a door.
    Door,
    /// Over a low wall.
    Vault,
    /// Up onto a ledge.
    Climb,
    /// A ride between two stops of a platform.
    Platform,
    /// A kind of the game's own, with a number.
    Custom,
}

unsafe impl Choice for LinkKind {
    const LAST: u32 = Self::Custom as u32;
}

impl LinkKind {
    /// The kind, and its number if it is the game's own.
    pub(crate) fn of(kind: navmesh::LinkKind) -> (Self, u16) {
        let kind = match kind {
            navmesh::LinkKind::Jump => Self::Jump,
            navmesh::LinkKind::Drop => Self::Drop,
            navmesh::LinkKind::Ladder => Self::Ladder,
            navmesh::LinkKind::Door => Self::Door,
            navmesh::LinkKind::Vault => Self::Vault,
            navmesh::LinkKind::Climb => Self::Climb,
            navmesh::LinkKind::Platform => Self::Platform,
            navmesh::LinkKind::Custom(number) => return (Self::Custom, number),
            _ => Self::Custom,
        };
        (kind, 0)
    }
}

/// The settings of an off-mesh link.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LinkDef {
    /// The size of this struct, which comes with the defaults.
    pub size: u32,
    /// How it is crossed. By default with a jump.
    pub kind: MaybeUninit<LinkKind>,
    /// The cost of crossing, in metres of plain ground. By default 0, for its length.
    pub cost: f32,
    /// The number of a custom kind.
    pub custom_kind: u16,
    /// How many may be on it at once. By default 0, for as many as fit.
    pub capacity: u16,
    /// Whether it also leads back. Default false.
    pub is_two_way: bool,
}

unsafe impl Def for LinkDef {}

impl Default for LinkDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            kind: MaybeUninit::new(LinkKind::Jump),
            cost: 0.0,
            custom_kind: 0,
            capacity: 0,
            is_two_way: false,
        }
    }
}

impl LinkDef {
    pub(crate) unsafe fn link(self, start: Vec3, end: Vec3) -> Result<navmesh::Link> {
        let mut link = navmesh::Link::one_way(start.finite("start")?, end.finite("end")?);
        link.two_way = self.is_two_way;
        link.cost = unless_zero(self.cost, "cost")?;
        link.capacity = Some(self.capacity).filter(|&capacity| capacity > 0);
        Ok(link.with_kind(match choice(self.kind, "kind")? {
            LinkKind::Jump => navmesh::LinkKind::Jump,
            LinkKind::Drop => navmesh::LinkKind::Drop,
            LinkKind::Ladder => navmesh::LinkKind::Ladder,
            LinkKind::Door => navmesh::LinkKind::Door,
            LinkKind::Vault => navmesh::LinkKind::Vault,
            LinkKind::Climb => navmesh::LinkKind::Climb,
            LinkKind::Platform => navmesh::LinkKind::Platform,
            LinkKind::Custom => navmesh::LinkKind::Custom(self.custom_kind),
        }))
    }
}

/// Writes the default settings of a link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_default_link_def(def: *mut LinkDef, item_size: usize) -> Status {
    call(|| LinkDef::default().write(def, item_size))
}

/// What a walker is doing, or why it does not move.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveStatus {
    /// It has nowhere to go.
    Idle,
    /// It stands firm against passers-by.
    Holding,
    /// Its route has not been searched for yet.
    WaitingForRoute,
    /// It is on its way.
    Moving,
    /// It waits its turn, or is making way.
    Queueing,
    /// Bodies that will not move shut every way round.
    Blocked,
    /// It is at its goal.
    Arrived,
    /// It stands next to others who fill its goal.
    Gathered,
    /// It is as near as it can get.
    PartialRouteEnded,
    /// There is no route to its goal.
    NoRoute,
    /// It is crossing a link.
    OnLink,
    /// Root motion or a knock-back moves it.
    Driven,
    /// It is off its navmesh, and walks back if there is any near.
    OffSurface,
    /// The ground under it is not loaded.
    GroundUnloaded,
    /// It takes no part, as when it is dead or disabled.
    Inactive,
}

impl From<crowd::Status> for MoveStatus {
    fn from(status: crowd::Status) -> Self {
        match status {
            crowd::Status::Idle => Self::Idle,
            crowd::Status::Holding => Self::Holding,
            crowd::Status::WaitingForRoute => Self::WaitingForRoute,
            crowd::Status::Moving => Self::Moving,
            crowd::Status::Queueing => Self::Queueing,
            crowd::Status::Blocked => Self::Blocked,
            crowd::Status::Arrived => Self::Arrived,
            crowd::Status::Gathered => Self::Gathered,
            crowd::Status::PartialRouteEnded => Self::PartialRouteEnded,
            crowd::Status::NoRoute => Self::NoRoute,
            crowd::Status::OnLink => Self::OnLink,
            crowd::Status::Driven => Self::Driven,
            crowd::Status::OffSurface => Self::OffSurface,
            crowd::Status::GroundUnloaded => Self::GroundUnloaded,
            _ => Self::Inactive,
        }
    }
}
