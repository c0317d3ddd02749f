//! The flags that filters test on ground and links.

bitflags::bitflags! {
    /// Flags on area types and links, by which a [`Filter`] includes or excludes them.
    ///
    /// The upper 24 bits are the game's own: see [`Flags::custom`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "serde", serde(transparent))]
    pub struct Flags: u32 {
        /// Ordinary ground: what every area type starts with.
        const WALK = 1;
        /// What every link starts with.
        const LINK = 1 << 1;
        /// Water.
        const SWIM = 1 << 2;
        /// Needs a jump.
        const JUMP = 1 << 3;
        /// Needs hands to climb.
        const CLIMB = 1 << 4;
        /// Needs a door opened.
        const DOOR = 1 << 5;
        const _ = !0;
    }
}

impl Flags {
    /// One of the game's own 24 flags, or `None` if `index` is 24 or more.
    pub const fn custom(index: u32) -> Option<Self> {
        if index < 24 {
            Some(Self::from_bits_retain(1 << (8 + index)))
        } else {
            None
        }
    }
}
