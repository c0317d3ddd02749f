//! What every feature shares: ids, the actor table, the clock, events, tickets, names and faults.

mod active;
mod actor;
mod archetype;
mod bodies;
mod clock;
mod detail;
mod event;
mod fault;
mod hash;
mod holds;
mod ids;
mod names;
mod numbers;
mod parallel;
mod poses;
mod ranges;
pub(crate) mod saved;
mod settings;
mod slots;
mod table;
mod ticket;

pub(crate) use self::active::ActiveColumn;
pub use self::actor::ChangeCounts;
pub(crate) use self::actor::{Actor, Actors, InSight};
pub use self::archetype::{Archetype, AutoPossess, Body, CrouchSettings, LinkCrossing};
pub(crate) use self::archetype::{Kind, LinkMontages};
pub(crate) use self::bodies::Bodies;
pub(crate) use self::clock::Clock;
pub use self::clock::Totals;
pub(crate) use self::detail::Detail;
pub(crate) use self::event::EventQueue;
pub use self::event::{Arguments, DoorPhase, Event, EventKind};
pub use self::fault::{DefinitionError, DefinitionErrors, Fault, Section};
pub(crate) use self::fault::{PathStep, nearest};
pub(crate) use self::hash::{fingerprint, to_bytes};
pub(crate) use self::holds::Holds;
pub use self::ids::{ActorId, ControllerId, FixtureId, PlatformId};
pub(crate) use self::names::{
    Abilities, ability_faults, find_attribute, find_tag, first_ability_fault, found_in,
};
pub(crate) use self::poses::Poses;
pub use self::ranges::check_ranges;
pub(crate) use self::ranges::range_faults;
pub(crate) use self::saved::{FreeIds, HasChanged, Held, Losses, damaged, saved_actor};
pub use self::saved::{Loss, Migration, SnapshotError};
pub use self::settings::{DetailBand, Settings};
pub(crate) use self::slots::{Column, SlotId, Slots, slot_id};
pub(crate) use self::table::Table;
pub use self::ticket::{MoveOutcome, Outcome, Place, Ticket};
