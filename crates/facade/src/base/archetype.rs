//! Archetypes: everything that actors of one kind have in common.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::blackboard::Schema;
use crate::crowd::{AgentSettings, Avoidance};
use crate::gas_lite::{Attribute, SetId};
use crate::motion_warp::{BlendSpace, BlendSpaceDef, FacingSettings};
use crate::navmesh::LinkKind;
use crate::perception::{ListenerSettings, NO_TEAM, Senses, Source, Team};

/// Who moves an actor's body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Body {
    /// Skirmish steers it and moves it.
    #[default]
    Simulated,
    /// Skirmish steers it, and the game moves it between the two halves of a step, as a physics
    /// character controller does.
    Steered,
    /// The game alone moves and turns it, as it does a player. Others avoid it.
    External,
}

/// When an actor gets a controller of its own archetype without being asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum AutoPossess {
    /// Never.
    Disabled,
    /// If it is there before the first step.
    PlacedInWorld,
    /// If it is added later.
    Spawned,
    /// Always.
    #[default]
    PlacedInWorldOrSpawned,
}

/// An actor's body while it crouches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CrouchSettings {
    /// The capsule's height in metres, from 0.01 to the standing height. By default 0.6 of that.
    /// The eye is lowered in proportion, unless the senses have a `crouched_eye_offset`.
    pub height: Option<f32>,
    /// The top speed in metres a second, 0 to 1,000. By default half the archetype's.
    pub speed: Option<f32>,
    /// The points that others' sight aims at. By default the standing ones, lowered in proportion.
    pub seen_at: Option<Vec<Vec3>>,
}

/// How an archetype crosses one kind of link.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LinkCrossing {
    /// The speed of the built-in crossing in metres a second, above 0. By default a ladder is
    /// climbed at 1.5 and a ledge at 2, and a jump takes as long as gravity says.
    pub speed: Option<f32>,
    /// The montage that it plays. Root motion carries it over, warped to the targets `LinkStart`
    /// and `LinkEnd`; a montage that has none is stretched to last as long as the built-in crossing.
    pub montage: Option<String>,
    /// The montage for a link that leads down. By default `montage`, unless that climbs a ladder
    /// by root motion.
    pub montage_down: Option<String>,
}

/// The montages of a [`LinkCrossing`], by index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkMontages {
    pub usual: Option<u32>,
    pub down: Option<u32>,
    /// Either of them has root motion.
    pub has_root_motion: bool,
}

/// A kind of actor, and of the controller that goes with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Archetype {
    /// The capsule's radius in metres, 0.01 to 100. Default 0.4.
    pub radius: f32,
    /// The capsule's height in metres, 0.01 to 1,000. Default 1.8.
    pub height: f32,
    /// Its team, unless the spawn gives another. Default 255, which is no team, though a scenario
    /// puts heroes and enemies that have none on opposite sides.
    pub team: Team,
    /// Who moves it.
    pub body: Body,
    /// The top speed in metres a second, 0 to 1,000. Default 3.5.
    pub speed: f32,
    /// In metres a second squared, 0.01 to 1e6. Default 8.
    pub acceleration: f32,
    /// The navmesh that it walks on. By default the one that is nearest to its size.
    pub mesh: Option<String>,
    /// Its usual navigation filter. By default all ground costs the same.
    pub filter: Option<String>,
    /// How it avoids others.
    pub avoidance: Avoidance,
    /// How far from its surface it looks for others to avoid, in metres, 0 to 1,000. Default 6.
    pub avoidance_range: f32,
    /// In a crowd, the lower gives way; 255 counts as 254. Default 0.
    pub priority: u8,
    /// The avoidance groups that it is in, as bits. Default 1.
    pub groups: u32,
    /// The avoidance groups that it avoids, as bits. Default: all.
    pub avoids: u32,
    /// Whether it steps aside for others while it stands, outside a montage. Default true.
    pub gives_way: bool,
    /// Whether the game carries it over links, and then calls
    /// [`Sim::finish_link`](crate::Sim::finish_link). By default Skirmish does.
    pub game_crosses_links: bool,
    /// Its speed or montage for each kind of link, as in `{Ladder: (speed: 2), Jump: (montage: "Leap")}`.
    pub links: BTreeMap<LinkKind, LinkCrossing>,
    /// How it turns.
    pub facing: FacingSettings,
    /// Its controller's senses. Default: none. On a body under 1.6 m or over 3.2 m tall, the default
    /// `eye_offset` is scaled with the height.
    pub senses: Option<ListenerSettings>,
    /// The points that others' sight aims at, from its feet. By default its middle.
    pub seen_at: Option<Vec<Vec3>>,
    /// Whether its controller knows where every actor truly is. By default it goes by where it
    /// last sensed a hostile or neutral one.
    pub omniscient: bool,
    /// Its body while it crouches.
    pub crouch: CrouchSettings,
    /// The behaviour tree that its controller runs.
    pub tree: Option<String>,
    /// The schema of its controller's blackboard: that of the tree, or one that extends it.
    pub schema: Option<String>,
    /// When it gets a controller unasked.
    pub auto_possess: AutoPossess,
    /// The start-up sets that it is given, in order.
    pub sets: Vec<String>,
    /// The level of those sets, 0 to 1e9. Default 1.
    pub level: f32,
    /// Base values of attributes, set after the sets.
    pub attributes: BTreeMap<String, f32>,
    /// The clips that it walks with. X is the direction of travel in degrees, Y the ground speed.
    pub blend_space: Option<BlendSpaceDef>,
    /// The same while it strafes.
    pub strafe_blend_space: Option<BlendSpaceDef>,
    /// Whether level of detail and the distance of sounds are measured from it. Default false.
    pub viewer: bool,
}

impl Default for Archetype {
    fn default() -> Self {
        Self {
            radius: 0.4,
            height: 1.8,
            team: NO_TEAM,
            body: Body::default(),
            speed: 3.5,
            acceleration: 8.0,
            mesh: None,
            filter: None,
            avoidance: Avoidance::default(),
            avoidance_range: 6.0,
            priority: 0,
            groups: 1,
            avoids: u32::MAX,
            gives_way: true,
            game_crosses_links: false,
            links: BTreeMap::new(),
            facing: FacingSettings::default(),
            senses: None,
            seen_at: None,
            omniscient: false,
            crouch: CrouchSettings::default(),
            tree: None,
            schema: None,
            auto_possess: AutoPossess::default(),
            sets: Vec::new(),
            level: 1.0,
            attributes: BTreeMap::new(),
            blend_space: None,
            strafe_blend_space: None,
            viewer: false,
        }
    }
}

impl Archetype {
    /// The height of its capsule while it crouches.
    pub fn crouched_height(&self) -> f32 {
        // A person of 1.8 m crouches to about 1.1 m.
        self.crouch.height.unwrap_or((0.6 * self.height).max(0.01))
    }

    /// Its top speed while it crouches.
    pub fn crouched_speed(&self) -> f32 {
        self.crouch.speed.unwrap_or(0.5 * self.speed)
    }
}

impl Archetype {
    /// Whether a controller of this archetype would have anything to do.
    pub(crate) fn needs_controller(&self) -> bool {
        self.tree.is_some() || self.senses.is_some() || self.schema.is_some()
    }
}

/// An archetype with its names resolved.
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub def: Archetype,
    pub parent: Option<u32>,
    pub agent: AgentSettings,
    pub senses: Option<Senses>,
    pub source: Source,
    pub tree: Option<u32>,
    pub schema: Schema,
    pub sets: Vec<SetId>,
    pub attributes: Vec<(Attribute, f32)>,
    /// The usual one, then the one for strafing.
    pub blend_spaces: [Option<BlendSpace>; 2],
    pub link_montages: BTreeMap<LinkKind, LinkMontages>,
    pub fingerprint: u64,
}
