//! Names for objects and slots, which go stale safely.

/// An object. It goes stale when the object is removed, and never names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ObjectId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl ObjectId {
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
