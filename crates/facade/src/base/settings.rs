//! The seed, the budgets and the level of detail of one simulation.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Fault, check_ranges};
use crate::crowd::CrowdSettings;
use crate::perception::RayBudget;

/// How a [`Sim`](crate::Sim) spends its time. Budgets count work, so every machine gets the same
/// result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Where every random stream starts. Default 0.
    pub seed: u64,
    /// The rays that sight may cast in a step. By default two for each listener.
    pub rays: RayBudget,
    /// The items that environment queries may test in a step. Default 512.
    pub query_budget: u32,
    /// Added to `query_budget` for each controller. Default 4.
    pub query_budget_per_agent: f32,
    /// The tiles of each navmesh that may be rebuilt in a step. Default 2.
    pub tile_budget: u32,
    /// The budget for routes, and the rest of what the whole crowd shares.
    pub crowd: CrowdSettings,
    /// How often distant agents sense, think and move. With no band, or no viewer, all do every step.
    pub detail: Vec<DetailBand>,
    /// Points that count as viewers besides the actors that do, such as a free camera.
    pub viewpoints: Vec<Vec3>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            rays: RayBudget::Auto,
            query_budget: 512,
            query_budget_per_agent: 4.0,
            tile_budget: 2,
            crowd: CrowdSettings::default(),
            detail: Vec::new(),
            viewpoints: Vec::new(),
        }
    }
}

impl Settings {
    /// The defaults, with this seed.
    pub fn seeded(seed: u64) -> Self {
        Self {
            seed,
            ..Self::default()
        }
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        check_ranges(self)?;
        self.crowd
            .validate()
            .map_err(|error| Fault::about("crowd", error))
    }

    /// Every how many steps an agent this far from the nearest viewer senses and thinks.
    #[inline]
    pub(crate) fn interval_at(&self, distance: f32) -> u32 {
        let bands = self.detail.iter().filter(|band| distance > band.beyond);
        bands.map(|band| band.every).max().unwrap_or(1)
    }
}

/// Agents beyond a distance look and think only on some steps, staggered against each other.
/// Anything that they sense or suffer wakes them at once. Those that Skirmish moves walk on as few
/// steps, in longer strides, and at least about twice a second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DetailBand {
    /// Metres from the nearest viewer.
    pub beyond: f32,
    /// On one step in this many, at least 1.
    pub every: u32,
}

impl DetailBand {
    /// A band from its two fields.
    pub fn new(beyond: f32, every: u32) -> Self {
        Self { beyond, every }
    }
}
