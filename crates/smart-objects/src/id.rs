//! Names for objects and slots, which go stale safely.

/// An object. It goes stale when the object is removed, and never names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ObjectId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl ObjectId {
    /// The id as one integer, for code that stores it without knowing its type.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    /// The id that [`to_bits`](Self::to_bits) was called on.
    pub fn from_bits(bits: u64) -> Self {
        Self {
            generation: (bits >> 32) as u32,
            index: bits as u32,
        }
    }

    /// The slot at `index` in the object's definition.
    pub fn slot(self, index: u32) -> SlotId {
        SlotId {
            object: self,
            index,
        }
    }
}

/// One slot of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SlotId {
    /// Its object.
    pub object: ObjectId,
    /// Its place in the object's definition.
    pub index: u32,
}
