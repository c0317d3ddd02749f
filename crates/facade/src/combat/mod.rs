//! Abilities, weapons, projectiles, blasts and summons.

mod abilities;
mod aim;
mod attacks;
mod blasts;
mod hits;
mod projectile;
mod projectiles;
mod ranged;
mod rules;
pub(crate) mod saved;
mod saved_shots;
mod spread;
mod summons;
mod sweep;
mod system;
mod trajectory;
mod weapon;

pub(crate) use self::abilities::CombatRequest;
pub(crate) use self::aim::Aiming;
pub use self::aim::LineOfFire;
pub(crate) use self::attacks::{Attack, Blast, Gun};
pub use self::blasts::PendingBlast;
use self::blasts::{Charge, PlacedCharge};
pub use self::projectile::Projectile;
use self::projectile::{NearMiss, Shot};
pub use self::ranged::{BlastDef, Bystanders, NearMissDef, NoiseDef, ProjectileDef};
pub use self::rules::CombatDef;
pub(crate) use self::rules::CombatRules;
pub(crate) use self::saved::ExactCombat;
pub use self::spread::Spread;
pub(crate) use self::summons::PendingSummon;
pub(crate) use self::sweep::Swing;
pub(crate) use self::system::{CombatState, CombatSystem};
pub(crate) use self::weapon::Weapon;
pub use self::weapon::{Grip, GripKey, WeaponDef};
