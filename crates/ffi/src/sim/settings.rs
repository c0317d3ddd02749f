//! The seed, the budgets and the level of detail.

use skirmish::Settings;
use skirmish::perception::RayBudget;

use super::{change, read};
use crate::arguments::{Def, slice};
use crate::handles::Sim;
use crate::status::{Status, call};
use crate::types::{Vec3, finite_points};

/// How a simulation spends its time. Budgets count work, so every machine gets the same result.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SimDef {
    /// The size of this struct, which comes with the defaults.
    pub size: u32,
    /// The rays that sight may cast in a step. By default 0, for two for each listener.
    pub ray_budget: u32,
    /// Where every random stream starts. Default 0.
    pub seed: u64,
    /// The items that environment queries may test in a step. Default 512.
    pub query_budget: u32,
    /// Added to that for each controller. Default 4.
    pub query_budget_per_agent: f32,
    /// The tiles of each navmesh that may be rebuilt in a step. Default 2.
    pub tile_budget: u32,
    /// The search nodes that routes may expand in a step.
    pub route_budget: u32,
}

unsafe impl Def for SimDef {}

impl Default for SimDef {
    fn default() -> Self {
        Self::from(&Settings::default())
    }
}

impl From<&Settings> for SimDef {
    fn from(settings: &Settings) -> Self {
        Self {
            size: size_of::<Self>() as u32,
            ray_budget: match settings.rays {
                RayBudget::Auto => 0,
                RayBudget::Max(rays @ 1..) => rays,
                _ => u32::MAX,
            },
            seed: settings.seed,
            query_budget: settings.query_budget,
            query_budget_per_agent: settings.query_budget_per_agent,
            tile_budget: settings.tile_budget,
            route_budget: settings.crowd.route_budget,
        }
    }
}

impl SimDef {
    /// `settings` with these in place of its own.
    pub(super) fn over(self, mut settings: Settings) -> Settings {
        settings.rays = match self.ray_budget {
            0 => RayBudget::Auto,
            u32::MAX => RayBudget::Unlimited,
            rays => RayBudget::Max(rays),
        };
        settings.seed = self.seed;
        settings.query_budget = self.query_budget;
        settings.query_budget_per_agent = self.query_budget_per_agent;
        settings.tile_budget = self.tile_budget;
        settings.crowd.route_budget = self.route_budget;
        settings
    }
}

/// Actors beyond a distance from every viewer sense and think only on some steps.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DetailBand {
    /// In metres.
    pub beyond: f32,
    /// On one step in this many, at least 1.
    pub every: u32,
}

/// Writes the default settings of a simulation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_default_sim_def(def: *mut SimDef, item_size: usize) -> Status {
    call(|| SimDef::default().write(def, item_size))
}

/// Its seed and its budgets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_settings(
    sim: Sim,
    def: *mut SimDef,
    item_size: usize,
) -> Status {
    read(sim, |sim| {
        SimDef::from(sim.settings()).write(def, item_size)
    })
}

/// Changes the budgets. A new seed counts for brains that have yet to start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_settings(sim: Sim, def_or_null: *const SimDef) -> Status {
    change(sim, |sim| {
        Ok(sim.set_settings(SimDef::read(def_or_null)?.over(sim.settings().clone()))?)
    })
}

/// Sets the level of detail. With no band, or no viewer, everyone thinks in every step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_detail(
    sim: Sim,
    bands: *const DetailBand,
    band_count: usize,
) -> Status {
    change(sim, |sim| {
        let (mut settings, bands) = (sim.settings().clone(), slice(bands, band_count, "bands")?);
        let band = |band: &DetailBand| skirmish::DetailBand::new(band.beyond, band.every);
        settings.detail = bands.iter().map(band).collect();
        Ok(sim.set_settings(settings)?)
    })
}

/// Sets the points that count as viewers besides the actors that do, such as a free camera.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_viewpoints(
    sim: Sim,
    points: *const Vec3,
    point_count: usize,
) -> Status {
    change(sim, |sim| {
        let mut settings = sim.settings().clone();
        settings.viewpoints = finite_points(points, point_count, "points")?;
        Ok(sim.set_settings(settings)?)
    })
}
