//! The names and limits by which the facade runs a fight.

use serde::{Deserialize, Serialize};

use crate::base::{ActorId, Fault, find_attribute, find_tag};
use crate::gas_lite::{Attribute, Library, Tag};

/// Which attribute and tags mean what. A default name that the definitions lack is left unused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CombatDef {
    /// The attribute whose loss is reported as a hit. Default `Health`.
    pub health: String,
    /// An actor with this tag is dead: it leaves the crowd, and neither senses nor is sensed.
    /// Default `Shared.Status.Dead`.
    pub dead_tag: String,
    /// The event that an attacker gets when its weapon hits. Default `Shared.Event.MeleeHit`.
    pub hit_event: String,
    /// An actor with this tag blocks. Default `Shared.Status.Blocking`.
    pub blocking_tag: String,
    /// The event that an actor gets when it blocks an attack. Default `Shared.Event.Blocked`.
    pub block_event: String,
    /// How far from an actor's facing its block reaches, 0 to 180. Default 60.
    pub block_half_angle_degrees: f32,
}

impl Default for CombatDef {
    fn default() -> Self {
        Self {
            health: "Health".into(),
            dead_tag: "Shared.Status.Dead".into(),
            hit_event: "Shared.Event.MeleeHit".into(),
            blocking_tag: "Shared.Status.Blocking".into(),
            block_event: "Shared.Event.Blocked".into(),
            block_half_angle_degrees: 60.0,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CombatRules {
    pub health: Option<Attribute>,
    pub dead_tag: Option<Tag>,
    pub hit_event: Option<Tag>,
    pub blocking_tag: Option<Tag>,
    pub block_event: Option<Tag>,
    pub block_half_angle: f32,
}

impl CombatRules {
    pub fn new(def: &CombatDef, library: &Library<ActorId>) -> Result<Self, Fault> {
        fn optional<T>(found: Result<T, Fault>, is_default: bool) -> Result<Option<T>, Fault> {
            if is_default {
                Ok(found.ok())
            } else {
                found.map(Some)
            }
        }
        let usual = CombatDef::default();
        let tag = |name: &str, usual: &str| optional(find_tag(library, name), name == usual);
        Ok(Self {
            health: optional(
                find_attribute(library, &def.health),
                def.health == usual.health,
            )?,
            dead_tag: tag(&def.dead_tag, &usual.dead_tag)?,
            hit_event: tag(&def.hit_event, &usual.hit_event)?,
            blocking_tag: tag(&def.blocking_tag, &usual.blocking_tag)?,
            block_event: tag(&def.block_event, &usual.block_event)?,
            block_half_angle: def.block_half_angle_degrees.to_radians(),
        })
    }
}
