//! Attacks that carry an effect away from the attacker: projectiles and blasts.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Spread;
use crate::gas_lite::{Anchor, Magnitude};

/// A ball that flies until it meets a wall or a hostile actor, or its time is up.
///
/// It is aimed at what the attacker is focused on, or else at its ability's target, or else at what
/// it last took aim at, or else straight ahead. Of an actor it picks a point that it can reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[doc(alias = "bullet", alias = "grenade", alias = "gun")]
pub struct ProjectileDef {
    /// The effect that it applies, made at launch at the ability's level. One with a `burst`, an
    /// `impact_noise` or a `near_miss` needs none.
    pub effect: String,
    /// Numbers to put on that effect, by tag.
    pub set_by_caller: BTreeMap<String, Magnitude>,
    /// Where it starts, in metres from the attacker's feet. It is lowered in proportion while the
    /// attacker crouches. Default (0, 1.4, -0.5).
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
    /// How far to either side of its facing the attacker can aim, 0 to 180. Default 60.
    pub max_aim_degrees: f32,
    /// The half angle of the cone in which it is scattered, 0 to 180: a number, `Curve("Name")` at
    /// the ability's level, or `Attribute("Name")` of the attacker. Default 0.
    pub spread_degrees: Spread,
    /// Added to the spread for each metre a second at which the attacker moves. Default 0.
    pub spread_degrees_per_speed: f32,
    /// Added to the spread for each metre a second at which the target moves. Default 0.
    pub spread_degrees_per_target_speed: f32,
    /// How many are fired at once, each with the whole effect, 1 to 1,000. Default 1.
    pub pellets: u32,
    /// Whether it lands in the step in which it is fired. It then flies straight, as far as
    /// `range`, and `radius` counts only against bodies. Default false.
    pub hitscan: bool,
    /// How far a hitscan shot reaches, in metres, above 0 and up to 10,000. Default 200.
    pub range: f32,
    /// What it does to those who are not hostile. Default `Ignore`.
    pub bystanders: Bystanders,
    /// An area that it strikes where it lands. With `gravity` too it is thrown at the target's
    /// feet, on a higher and slower arc if the flat one is blocked.
    pub burst: Option<BlastDef>,
    /// Seconds from launch until the burst, in place of `lifetime`. If it lands sooner, it drops to
    /// the ground and lies there. By default it bursts as it lands.
    pub fuse: Option<f32>,
    /// A noise at the attacker as it is fired.
    pub noise: Option<NoiseDef>,
    /// A noise where it lands. Listeners take the attacker to be there, as with a thrown stone.
    pub impact_noise: Option<NoiseDef>,
    /// An event for each hostile actor that it passes or lands near without hitting.
    pub near_miss: Option<NearMissDef>,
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
            max_aim_degrees: 60.0,
            spread_degrees: Spread::default(),
            spread_degrees_per_speed: 0.0,
            spread_degrees_per_target_speed: 0.0,
            pellets: 1,
            hitscan: false,
            range: 200.0,
            bystanders: Bystanders::Ignore,
            burst: None,
            fuse: None,
            noise: None,
            impact_noise: None,
            near_miss: None,
        }
    }
}

/// A ball that hits every hostile actor that it touches, except behind a wall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[doc(alias = "explosion", alias = "AoE")]
pub struct BlastDef {
    /// The effect that it applies, at the ability's level.
    pub effect: String,
    /// Numbers to put on that effect, by tag.
    pub set_by_caller: BTreeMap<String, Magnitude>,
    /// Its centre, in metres from `at`, as the attacker faces. Default (0, 0.5, 0).
    pub center: Vec3,
    /// In metres, above 0 and up to 1e6. Default 3.
    pub radius: f32,
    /// Metres that it knocks its victims away, 0 to 10,000. Default 0.
    pub knock_back: f32,
    /// Whether a block from the front stops it. Default false.
    pub blockable: bool,
    /// Where it is put, and then stays. Default `Owner`. A burst has no `at` or `center`.
    pub at: Anchor,
    /// Seconds until it goes off, in which agents can notice it and get out. Default 0.
    pub delay: f32,
    /// What it does to those who are not hostile. By default a burst does as its projectile, and
    /// any other has `Ignore`. `Hurt` takes in the attacker, unless the area is put on it.
    pub bystanders: Option<Bystanders>,
    /// A noise as it goes off.
    pub noise: Option<NoiseDef>,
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
            at: Anchor::Owner,
            delay: 0.0,
            bystanders: None,
            noise: None,
        }
    }
}

/// What a shot or a blast does to those who are not hostile to the attacker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "friendly_fire")]
pub enum Bystanders {
    /// It passes through them.
    #[default]
    Ignore,
    /// They take no harm, and shield whoever is behind them.
    Block,
    /// It hits them as it does a hostile.
    Hurt,
}

/// A noise that an attack makes, for those with the sense of hearing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NoiseDef {
    /// Multiplies both the listener's range and `max_range`. Default 1.
    pub loudness: f32,
    /// How far it carries at loudness 1, in metres. Default 0, for no limit of its own.
    pub max_range: f32,
    /// A label that listeners can filter by.
    pub tag: String,
}

impl Default for NoiseDef {
    fn default() -> Self {
        Self {
            loudness: 1.0,
            max_range: 0.0,
            tag: String::new(),
        }
    }
}

/// What a shot does to those whom it only just misses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[doc(alias = "suppression")]
pub struct NearMissDef {
    /// The tag of the gameplay event that they get. Its instigator is the attacker, and its
    /// location is where the shot came nearest.
    pub event: String,
    /// How near to a body counts, in metres, above 0 and up to 10,000. Default 1.5.
    pub radius: f32,
}

impl Default for NearMissDef {
    fn default() -> Self {
        Self {
            event: String::new(),
            radius: 1.5,
        }
    }
}
