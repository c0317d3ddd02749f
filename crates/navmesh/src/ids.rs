//! Ids for the parts of a mesh. Using one after its part is gone is safe, and gives `None`.

use glam::Vec3;

/// A polygon that is known to exist: the unchecked form of a [`PolygonRef`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PolygonIndex {
    pub slot: u32,
    pub polygon: u32,
}

impl PolygonIndex {
    /// Stands for the missing neighbour across a wall.
    pub const NONE: Self = Self {
        slot: u32::MAX,
        polygon: u32::MAX,
    };

    #[inline]
    pub fn exists(self) -> bool {
        self.slot != u32::MAX
    }
}

/// A polygon of a mesh. It goes stale when its tile is rebuilt, and queries then refuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias("PolyRef", "NavNodeRef"))]
pub struct PolygonRef {
    pub(crate) index: PolygonIndex,
    pub(crate) generation: u32,
}

impl PolygonRef {
    /// The reference as plain numbers, for code that stores it without knowing its type.
    pub fn to_bits(self) -> [u32; 3] {
        [self.index.slot, self.index.polygon, self.generation]
    }

    /// The inverse of [`Self::to_bits`]. Made-up numbers are safe: at worst they are stale.
    pub fn from_bits([slot, polygon, generation]: [u32; 3]) -> Self {
        Self {
            index: PolygonIndex { slot, polygon },
            generation,
        }
    }
}

/// A point on the mesh, with the polygon that holds it, so that queries need not look for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias("NavLocation"))]
pub struct Location {
    /// The point, on the ground.
    pub position: Vec3,
    /// The polygon that it lies in.
    pub polygon: PolygonRef,
}

/// A link of a mesh. It goes stale when the link is removed.
///
/// A generated link's id is a hash of its shape, so it is the same in every run, and after any
/// rebuild that leaves the link as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LinkId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl LinkId {
    /// No mesh has so many added links that their slots reach this bit.
    const GENERATED: u32 = 1 << 31;

    pub(crate) fn generated(hash: u64) -> Self {
        Self::from_bits(hash | u64::from(Self::GENERATED))
    }

    /// Whether the bake made the link, and not [`add_link`](crate::NavMesh::add_link).
    pub fn is_generated(self) -> bool {
        self.slot & Self::GENERATED != 0
    }

    /// The id as a plain number, for code that stores it without knowing its type.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }

    /// The inverse of [`Self::to_bits`].
    pub fn from_bits(bits: u64) -> Self {
        Self {
            slot: bits as u32,
            generation: (bits >> 32) as u32,
        }
    }
}

/// A chunk of a mesh. It is a hash of the chunk's ground, so it is the same in every run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ChunkId(pub(crate) u64);

impl ChunkId {
    /// The id as one integer, for code that stores it without knowing its type.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) was called on.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl std::fmt::Display for ChunkId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}
