//! What a user tunes, for the crowd and for each agent.

use crate::error::check_range;
use crate::{CrowdError, Layer};

/// Settings shared by a whole crowd.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct CrowdSettings {
    /// Work that route searches may do in a step, in the surface's units (nodes expanded, for a
    /// navmesh). At least one batch of waiting agents is served in every step. Default 2,000.
    pub route_budget: u32,
    /// Added to `route_budget` for each agent in the crowd, 0 to 1e6. Default 1.
    pub route_budget_per_agent: f32,
    /// Seconds without headway before an agent reports that it is blocked, 0.1 to 3,600.
    /// Default 3.
    pub blocked_seconds: f32,
    /// How far the surface is searched for a goal or an agent that is off it, 0.1 to 10,000
    /// metres. Default 20.
    pub search_range: f32,
    /// Passages narrower than this are taken in order of who is nearest the far end, 0 to 100
    /// metres of walkable width. Default 5.
    pub narrow_width: f32,
    /// The longest that an agent keeps to its choice of velocity before it looks at its neighbours
    /// again, 0 to 0.19 seconds. One that is close to another, or about to be, chooses in every
    /// step, and at 0 all do. Routes, walls and contacts are never put off. Default 0.14.
    pub avoidance_seconds: f32,
}

impl Default for CrowdSettings {
    fn default() -> Self {
        Self {
            route_budget: 2000,
            route_budget_per_agent: 1.0,
            blocked_seconds: 3.0,
            search_range: 20.0,
            narrow_width: 5.0,
            avoidance_seconds: 0.14,
        }
    }
}

impl CrowdSettings {
    /// Checks every field.
    ///
    /// # Errors
    /// Names the first field that is outside its range.
    pub fn validate(&self) -> Result<(), CrowdError> {
        check_range(
            "route_budget_per_agent",
            self.route_budget_per_agent,
            0.0,
            1.0e6,
        )?;
        check_range("blocked_seconds", self.blocked_seconds, 0.1, 3600.0)?;
        check_range("search_range", self.search_range, 0.1, 10_000.0)?;
        check_range("narrow_width", self.narrow_width, 0.0, 100.0)?;
        check_range("avoidance_seconds", self.avoidance_seconds, 0.0, 0.19)
    }
}

/// How many velocities [`Avoidance::Sampling`] tries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Quality {
    /// 16 samples.
    Low,
    /// 32 samples, in two rounds.
    Medium,
    /// 48 samples, in three rounds.
    #[default]
    Good,
    /// 72 samples, in three rounds.
    High,
}

/// How an agent picks a velocity among others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Avoidance {
    /// It walks straight on. Its capsule is still solid.
    Off,
    /// Optimal reciprocal collision avoidance.
    #[default]
    Orca,
    /// It scores a pattern of velocities and takes the best.
    Sampling(Quality),
}

/// Who moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Control {
    /// The crowd steers and moves it.
    #[default]
    Crowd,
    /// The crowd steers it. The game applies its
    /// [`wanted_velocity`](crate::AgentView::wanted_velocity), and then calls
    /// [`set_pose`](crate::Crowd::set_pose).
    Steered,
    /// Only [`set_pose`](crate::Crowd::set_pose) moves it, as for a player or a statue. Others
    /// avoid it and cannot push it.
    Game,
}

/// Who carries an agent over a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum LinkTraversal {
    /// The crowd does, in the link's [style](crate::LinkStyle).
    #[default]
    Arc,
    /// The game does, and then calls [`finish_link`](crate::Crowd::finish_link).
    Game,
}

/// A set of up to 32 avoidance groups, one to a bit. In a data file it is a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct Groups(u32);

bitflags::bitflags! {
    impl Groups: u32 {
        /// The group that agents are in unless told otherwise.
        const DEFAULT = 1;
        const _ = !0;
    }
}

/// The body and steering of one agent.
///
/// ```
/// # use skirmish_crowd::{AgentSettings, Avoidance, Quality};
/// let mut brute = AgentSettings::new(1.2, 3.0, 2.5);
/// brute.avoidance = Avoidance::Sampling(Quality::High);
/// assert!(brute.validate().is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct AgentSettings {
    /// Of the capsule, 0.01 to 100 metres. Default 0.5.
    pub radius: f32,
    /// Of the whole capsule, 0.01 to 1,000 metres; it is never less than a sphere. Default 2.
    pub height: f32,
    /// 0 to 1,000 m/s. At 0 the agent cannot be pushed either. Default 3.5.
    pub max_speed: f32,
    /// 0.01 to 1e6 m/s². Default 8.
    pub acceleration: f32,
    /// Of two moving agents, the one with the lower priority gives way. Default 0.
    pub priority: u8,
    /// The groups it is in.
    pub groups: Groups,
    /// The groups it steers round. Default: all.
    pub avoids: Groups,
    /// How far it looks for neighbours, from its surface to theirs, 0 to 1,000 metres. Default 6,
    /// or more for a body that is larger or faster than a person.
    pub query_range: f32,
    /// How it steers round them.
    pub avoidance: Avoidance,
    /// Whether it pushes and is pushed on contact. Default true.
    pub solid: bool,
    /// Who moves it.
    pub control: Control,
    /// Who carries it over links.
    pub link_traversal: LinkTraversal,
    /// The mesh it walks on, and its filter.
    pub layer: Layer,
    /// The game's own, such as the id of an entity.
    pub user_data: u64,
}

impl Default for AgentSettings {
    fn default() -> Self {
        Self::new(0.5, 2.0, 3.5)
    }
}

impl AgentSettings {
    /// An agent of this size and top speed, with defaults for the rest.
    pub fn new(radius: f32, height: f32, max_speed: f32) -> Self {
        Self {
            radius,
            height,
            max_speed,
            acceleration: 8.0,
            priority: 0,
            groups: Groups::DEFAULT,
            avoids: Groups::all(),
            query_range: (4.0 * radius).max(1.5 * max_speed).clamp(6.0, 1000.0),
            avoidance: Avoidance::Orca,
            solid: true,
            control: Control::Crowd,
            link_traversal: LinkTraversal::Arc,
            layer: Layer::default(),
            user_data: 0,
        }
    }

    /// A body that only the game moves.
    pub fn obstacle(radius: f32, height: f32) -> Self {
        Self {
            control: Control::Game,
            ..Self::new(radius, height, 0.0)
        }
    }

    /// Checks every field.
    ///
    /// # Errors
    /// Names the first field that is outside its range.
    pub fn validate(&self) -> Result<(), CrowdError> {
        check_range("radius", self.radius, 0.01, 100.0)?;
        check_range("height", self.height, 0.01, 1000.0)?;
        check_range("max_speed", self.max_speed, 0.0, 1000.0)?;
        check_range("acceleration", self.acceleration, 0.01, 1.0e6)?;
        check_range("query_range", self.query_range, 0.0, 1000.0)
    }

    /// How far ahead it avoids other bodies, in seconds: time to stop, or to step round one of its
    /// size. Longer makes dense crowds timid; veering deals with traffic that is further off.
    #[inline]
    pub(crate) fn horizon(&self, dt: f32) -> f32 {
        let to_stop = self.max_speed / self.acceleration;
        let to_step_round = 2.8 * self.radius / self.max_speed.max(f32::MIN_POSITIVE);
        to_stop.max(to_step_round).clamp(0.5, 3.0).max(2.0 * dt)
    }

    pub(crate) fn capsule_height(&self) -> f32 {
        self.height.max(2.0 * self.radius)
    }
}
