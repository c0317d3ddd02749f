//! Definitions: plain data with names, checked once into a [`Catalog`] of indices.

mod archetype;
mod catalog;
mod combat;
mod draft;
mod fault;
mod filter;
mod game;
mod montage;
mod numbers;
mod ranged;
mod ranges;
mod sizes;
mod sound;
mod table;
mod weapon;

pub(crate) use archetype::Kind;
pub use archetype::{Archetype, AutoPossess, Body};
pub use catalog::Catalog;
pub use combat::CombatDef;
pub(crate) use combat::found_in;
pub(crate) use draft::{Draft, first_ability_fault};
pub use fault::{DefinitionError, DefinitionErrors, Fault, Section};
pub(crate) use fault::{PathStep, nearest};
pub use filter::{FilterDef, FilterId};
pub use game::Game;
pub use montage::{Clip, MontageDef, Notify, Window};
pub(crate) use montage::{Moment, Stretch};
pub use ranged::{BlastDef, ProjectileDef};
pub(crate) use ranges::check_ranges;
pub use sound::SoundDef;
pub(crate) use table::Table;
pub(crate) use weapon::Weapon;
pub use weapon::{Grip, GripKey, WeaponDef};

/// A hash of a value's serialised form, which is the same on every platform.
pub(crate) fn fingerprint(value: &impl serde::Serialize) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&to_bytes(value))
}

pub(crate) fn to_bytes(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("the facade's own types hold nothing that postcard refuses")
}
