//! Abilities, weapons, projectiles and blasts.

mod abilities;
mod hits;
mod projectile;
mod projectiles;
mod ranged;
mod rules;
pub(crate) mod saved;
mod sweep;
mod system;
mod weapon;

pub(crate) use self::abilities::CombatRequest;
pub use self::projectile::Projectile;
pub use self::ranged::{BlastDef, ProjectileDef};
pub use self::rules::CombatDef;
pub(crate) use self::rules::CombatRules;
pub(crate) use self::sweep::Swing;
pub(crate) use self::system::{CombatState, CombatSystem, ExactCombat};
pub(crate) use self::weapon::Weapon;
pub use self::weapon::{Grip, GripKey, WeaponDef};
