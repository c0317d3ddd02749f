//! Attacks that carry an effect away from the attacker: projectiles and blasts.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::gas_lite::Magnitude;

/// A ball that flies until it meets a wall or a hostile actor, or its time is up. It is aimed at
/// what the attacker is focused on, or else straight ahead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ProjectileDef {
    /// The effect that it applies, made at launch at the ability's level.
    pub effect: String,
    /// Numbers to put on that effect, by tag.
    pub set_by_caller: BTreeMap<String, Magnitude>,
    /// Where it starts, in metres from the attacker's feet. Default (0, 1.4, -0.5).
    pub from: Vec3,
    /// Metres a second at launch, above 0 and up to 1e6. Default 20.
    pub speed: f32,
    /// Metres a second squared, downwards, 0 to 1e6; the aim allows for it. Default 0.
    pub gravity: f32,
    /// In metres, above 0 and up to 10,000. Default 0.05.
    pub radius: f32,
    /// Seconds until it is gone, above 0 and up to 1e9. Default 5.
    pub lifetime: f32,
    /// Whether to aim where a moving target will be. Default false.
    pub lead: bool,
    /// Whether a block from the front stops it. Default true.
    pub blockable: bool,
}

impl Default for ProjectileDef {
    fn default() -> Self {
        Self {
            effect: String::new(),
            set_by_caller: BTreeMap::new(),
            from: Vec3::new(0.0, 1.4, -0.5),
            speed: 20.0,
            gravity: 0.0,
            radius: 0.05,
            lifetime: 5.0,
            lead: false,
            blockable: true,
        }
    }
}

/// A ball that at once hits every hostile actor that it touches, except behind a wall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BlastDef {
    /// The effect that it applies, at the ability's level.
    pub effect: String,
    /// Numbers to put on that effect, by tag.
    pub set_by_caller: BTreeMap<String, Magnitude>,
    /// Its centre, in metres from the attacker's feet. Default (0, 0.5, 0).
    pub center: Vec3,
    /// In metres, above 0 and up to 1e6. Default 3.
    pub radius: f32,
    /// Metres that it knocks its victims away, 0 to 10,000. Default 0.
    pub knock_back: f32,
    /// Whether a block from the front stops it. Default false.
    pub blockable: bool,
}

impl Default for BlastDef {
    fn default() -> Self {
        Self {
            effect: String::new(),
            set_by_caller: BTreeMap::new(),
            center: Vec3::new(0.0, 0.5, 0.0),
            radius: 3.0,
            knock_back: 0.0,
            blockable: false,
        }
    }
}
