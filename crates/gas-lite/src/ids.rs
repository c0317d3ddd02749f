//! Handles: indices into a library, and serial numbers of things in a system.

use std::{fmt::Debug, hash::Hash};

/// What a game's actor id must be. Integers and entity ids qualify as they are.
pub trait ActorId: Copy + Ord + Hash + Debug + Send + Sync + 'static {}
impl<T: Copy + Ord + Hash + Debug + Send + Sync + 'static> ActorId for T {}

macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        ///
        /// It is valid only with the library that it came from.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name(pub(crate) u16);

        impl $name {
            /// Its position in the library's list of names of this kind.
            pub fn index(self) -> usize {
                usize::from(self.0)
            }
        }
    )*};
}

indices! {
    /// A gameplay tag, such as `Enemy.Status.Strafing`.
    Tag,
    /// A number that every actor has, such as `Health`.
    Attribute,
    /// An effect's definition.
    EffectId,
    /// An ability's definition.
    AbilityId,
    /// A start-up set.
    SetId,
    /// A curve of a curve table.
    CurveId,
    /// A montage that some ability plays.
    MontageId,
    /// A sound group.
    SoundGroupId,
}

impl Tag {
    /// Stands for no tag, in the event of [`System::activate_on`](crate::System::activate_on).
    pub const NONE: Self = Self(u16::MAX);
}

macro_rules! serials {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        ///
        /// It is never reused, and survives saving and a change of library.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name(pub(crate) u64);

        impl $name {
            /// The id as one integer, for code that stores it without knowing its type.
            pub fn to_bits(self) -> u64 {
                self.0
            }

            /// The id that [`to_bits`](Self::to_bits) was called on.
            pub fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }
    )*};
}

serials! {
    /// One lasting effect, or one stack, on an actor.
    ActiveEffectId,
    /// One grant of an ability to an actor.
    GrantId,
    /// One run of an ability, from its activation to its end.
    RunId,
    /// One request to play a montage.
    PlayId,
    /// One wait of a running ability.
    TaskId,
    /// One accepted sound.
    SoundId,
}
