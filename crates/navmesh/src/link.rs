//! Off-mesh links: ways between two points that are not a walk.

use glam::{Vec3, Vec3Swizzles};

use crate::flags::Flags;
use crate::ids::{LinkId, Location};
use crate::jump::{Generated, JumpLimits, Trajectory, rise_for};
use crate::reach::Reach;

/// The highest cost of a link or of a metre of ground.
pub(crate) const MAX_COST: f32 = 1e6;

/// How a link is crossed. Paths report it, so that the game can pick an animation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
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
    /// A kind of the game's own.
    Custom(u16),
    /// Over a low wall.
    Vault,
    /// Up onto a ledge.
    Climb,
    /// A ride on a lift or a ferry, between two of its stops.
    Platform,
}

impl LinkKind {
    /// How a generated link of this kind is crossed from its end.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Drop => Self::Climb,
            Self::Climb => Self::Drop,
            _ => self,
        }
    }
}

/// An off-mesh link: a connection between two points, at any distance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias("OffMeshLink", "OffMeshConnection", "NavLinkProxy"))]
pub struct Link {
    /// Where it is entered.
    pub start: Vec3,
    /// Where it is left.
    pub end: Vec3,
    /// Whether it also leads from `end` to `start`.
    pub two_way: bool,
    /// The cost of crossing, in metres of plain ground, zero or more. By default its length.
    pub cost: Option<f32>,
    /// What filters see. By default [`Flags::LINK`].
    pub flags: Flags,
    /// How it is crossed.
    pub kind: LinkKind,
    /// How far from each end to search for the mesh, up to [`Link::MAX_REACH`] each way.
    pub reach: Reach,
    /// Whether paths may use it.
    pub enabled: bool,
    /// How many agents of a crowd may be on it at once, at least 1. By default as many as fit.
    pub capacity: Option<u16>,
}

impl Default for Link {
    fn default() -> Self {
        Self::one_way(Vec3::ZERO, Vec3::ZERO)
    }
}

impl Link {
    /// The largest distance at which an end is attached to the mesh, in metres.
    pub const MAX_REACH: f32 = 16.0;

    /// A jump from `start` to `end`.
    pub fn one_way(start: Vec3, end: Vec3) -> Self {
        Self {
            start,
            end,
            two_way: false,
            cost: None,
            flags: Flags::LINK,
            kind: LinkKind::Jump,
            reach: Reach::new(1.0, 1.5),
            enabled: true,
            capacity: None,
        }
    }

    /// A jump in either direction.
    pub fn two_way(start: Vec3, end: Vec3) -> Self {
        Self {
            two_way: true,
            ..Self::one_way(start, end)
        }
    }

    /// The same link, of another kind.
    #[must_use]
    pub fn with_kind(self, kind: LinkKind) -> Self {
        Self { kind, ..self }
    }

    /// The same link, at a cost other than its length.
    #[must_use]
    pub fn with_cost(self, cost: f32) -> Self {
        Self {
            cost: Some(cost),
            ..self
        }
    }

    /// The same link, with other flags.
    #[must_use]
    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    /// The same link, with another [`reach`](Self::reach).
    #[must_use]
    pub fn with_reach(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    /// The same link, with a [`capacity`](Self::capacity).
    #[must_use]
    pub fn with_capacity(self, capacity: u16) -> Self {
        let capacity = Some(capacity);
        Self { capacity, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), LinkError> {
        if self.capacity == Some(0) {
            return Err(LinkError::NoCapacity);
        }
        if let Some(&point) = [self.start, self.end]
            .iter()
            .find(|point| !point.is_finite())
        {
            return Err(LinkError::NonFiniteEnd { point });
        }
        if let Some(cost) = self.cost.filter(|cost| !(0.0..=MAX_COST).contains(cost)) {
            return Err(LinkError::BadCost { cost });
        }
        [self.reach.horizontal, self.reach.vertical]
            .into_iter()
            .find(|reach| !(0.0..=Self::MAX_REACH).contains(reach))
            .map_or(Ok(()), |reach| Err(LinkError::BadReach { reach }))
    }
}

/// Why a link was refused.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// An end is infinite or not a number.
    #[error("a link ends at {point}, which is not a finite point")]
    NonFiniteEnd {
        /// The end.
        point: Vec3,
    },
    /// The cost is negative, too large or not a number.
    #[error("a link costs {cost}, but must cost from 0 to {}", MAX_COST)]
    BadCost {
        /// The cost.
        cost: f32,
    },
    /// The reach is negative, too large or not a number.
    #[error(
        "a link has a reach of {reach} m, but it must be from 0 to {} m",
        Link::MAX_REACH
    )]
    BadReach {
        /// The reach.
        reach: f32,
    },
    /// The capacity is 0.
    #[error("a link has a capacity of 0, but it must be at least 1; to shut it, switch it off")]
    NoCapacity,
}

/// A link, and where its ends are attached to the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkStatus {
    /// Its id.
    pub id: LinkId,
    /// The link as it was added, or last switched. For a generated link, its middle.
    pub link: Link,
    /// Where its start is attached, if there is mesh within reach.
    pub start: Option<Location>,
    /// Where its end is attached, if there is mesh within reach.
    pub end: Option<Location>,
    /// Its width and size, if the bake made it.
    pub generated: Option<Generated>,
}

impl LinkStatus {
    /// Whether both ends are attached to the mesh. Paths only use a link that is attached.
    pub fn is_attached(&self) -> bool {
        self.start.is_some() && self.end.is_some()
    }

    /// How it is crossed by an agent that enters it at a point. The way back up a generated
    /// [`Drop`](LinkKind::Drop) is a [`Climb`](LinkKind::Climb).
    pub fn kind_from(&self, entrance: Vec3) -> LinkKind {
        self.kind_at(self.side_near(entrance))
    }

    /// The way through the air between the two waypoints at which a path crosses a generated
    /// link. `None` for an added link, of which the mesh knows only the ends.
    pub fn trajectory(&self, start: Vec3, end: Vec3) -> Option<Trajectory> {
        let (rise, is_ballistic) = (self.generated?.rise, self.link.kind == LinkKind::Jump);
        let apex = if is_ballistic {
            start.y + rise_for(rise, end.y - start.y)
        } else {
            [start, end][self.side_near(start)].y + rise
        };
        Some(Trajectory {
            start,
            end,
            apex,
            is_ballistic,
        })
    }

    pub(crate) fn ends(&self) -> Option<[Location; 2]> {
        Some([self.start?, self.end?])
    }

    /// The two ends of the edge at the start (side 0) or the end (1). An added link has no width.
    #[inline]
    pub(crate) fn edge(&self, side: usize) -> [Vec3; 2] {
        match (&self.generated, side) {
            (Some(generated), 0) => generated.starts,
            (Some(generated), _) => generated.ends,
            (None, 0) => [self.start.map_or(self.link.start, |it| it.position); 2],
            (None, _) => [self.end.map_or(self.link.end, |it| it.position); 2],
        }
    }

    /// The point at a fraction of the way along one side's edge.
    pub(crate) fn point_on(&self, side: usize, fraction: f32) -> Vec3 {
        let [first, last] = self.edge(side);
        first + (last - first) * fraction
    }

    /// How far along one side's edge its nearest point to `point` is.
    pub(crate) fn fraction_near(&self, side: usize, point: Vec3) -> f32 {
        let [first, last] = self.edge(side);
        let span = last - first;
        ((point - first).dot(span) / span.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
    }

    fn side_near(&self, point: Vec3) -> usize {
        let [start, end] =
            [0, 1].map(|side| point.distance(self.point_on(side, self.fraction_near(side, point))));
        usize::from(end < start)
    }

    #[inline]
    pub(crate) fn kind_at(&self, side: usize) -> LinkKind {
        match (&self.generated, side) {
            (Some(_), 1) => self.link.kind.reversed(),
            _ => self.link.kind,
        }
    }

    /// What filters see from one side.
    #[inline]
    pub(crate) fn flags_at(&self, side: usize) -> Flags {
        match (&self.generated, self.kind_at(side)) {
            (None, _) => self.link.flags,
            (Some(_), LinkKind::Vault | LinkKind::Climb) => Flags::LINK | Flags::CLIMB,
            (Some(_), _) => Flags::LINK | Flags::JUMP,
        }
    }

    /// What it needs of a jumper from one side. A ladder, a door or a game's own kind needs nothing.
    pub(crate) fn size_at(&self, side: usize) -> JumpLimits {
        use LinkKind::{Climb, Drop, Jump, Vault};
        let way = self.edge(1 - side)[0] - self.edge(side)[0];
        match (&self.generated, self.link.kind) {
            (Some(generated), _) => generated.sizes[side],
            (None, Jump) => JumpLimits::new(way.xz().length(), way.y, -way.y),
            (None, Drop | Vault | Climb) => JumpLimits::new(0.0, way.y, -way.y),
            (None, _) => JumpLimits::new(0.0, 0.0, 0.0),
        }
    }

    /// The cost of a crossing of this length.
    #[inline]
    pub(crate) fn cost(&self, length: f32) -> f32 {
        match &self.generated {
            Some(generated) => length + generated.effort,
            None => self.link.cost.unwrap_or(length),
        }
    }
}
