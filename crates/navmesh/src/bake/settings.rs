//! The settings of a bake, in metres and degrees.

use glam::Vec3;

use crate::jump::JumpLimits;

/// The agent that a mesh is for, and how finely the level is sampled.
///
/// ```
/// # use skirmish_navmesh::BakeSettings;
/// let ogre = BakeSettings::for_agent(0.9, 3.0).with_max_climb(0.8);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias("rcConfig", "BuildSettings"))]
pub struct BakeSettings {
    /// How far the mesh keeps from walls and drops, in metres: 0 to 1,000, and at most 32 cells.
    /// Default 0.4.
    pub agent_radius: f32,
    /// The headroom that the agent needs, in metres: 0.01 to 1,000. Default 1.8.
    pub agent_height: f32,
    /// The highest step that it walks up or down, in metres: from 0 to 2 mm under its height.
    /// Default 0.4.
    pub max_climb: f32,
    /// The steepest ground that it walks on, in degrees: 0 to 85. Default 45.
    pub max_slope_degrees: f32,
    /// The width of a voxel, in metres: 0.001 to 1,000. By default half the radius, or a smaller
    /// part of it where one cell up the steepest slope would be more than the climb, but no less
    /// than an eighth of the radius or a 32nd of the height.
    pub cell_size: Option<f32>,
    /// The smallest difference in height that matters, in metres: 0 to the agent's height. Thinner
    /// gaps are closed, and ground that is flat to an eighth of it keeps no detail. By default half
    /// the cell size, or a quarter of the agent's height if that is less.
    pub cell_height: Option<f32>,
    /// The width of a tile, in metres: 8 to 1,024 cells, and by default 64. It is kept exactly,
    /// and the cells shrink to fit it.
    pub tile_size: Option<f32>,
    /// The lowest and highest corner of the box to bake, both finite; by default the whole level.
    /// Geometry outside it still counts as wall and floor, so chunks baked from adjoining boxes meet.
    pub bounds: Option<[Vec3; 2]>,
    /// Islands smaller than this many square metres, such as table tops, are dropped: 0 to 10⁸. By
    /// default 64 cells, which is a square four radii wide.
    pub smallest_island: Option<f32>,
    /// Generates links for the jumps, drops, vaults and climbs within these limits, as in
    /// `(distance: 3, up: 1, down: 4)`. By default none, since the game must animate them.
    pub jumps: Option<JumpLimits>,
}

impl Default for BakeSettings {
    fn default() -> Self {
        Self::for_agent(0.4, 1.8)
    }
}

impl BakeSettings {
    /// Settings for an agent of this radius and height, which climbs two ninths of its height.
    #[must_use]
    pub fn for_agent(radius: f32, height: f32) -> Self {
        Self {
            agent_radius: radius,
            agent_height: height,
            max_climb: height / 1.8 * 0.4,
            max_slope_degrees: 45.0,
            cell_size: None,
            cell_height: None,
            tile_size: None,
            bounds: None,
            smallest_island: None,
            jumps: None,
        }
    }

    /// Sets [`max_climb`](Self::max_climb).
    #[must_use]
    pub fn with_max_climb(mut self, metres: f32) -> Self {
        self.max_climb = metres;
        self
    }

    /// Sets [`max_slope_degrees`](Self::max_slope_degrees).
    #[must_use]
    pub fn with_max_slope_degrees(mut self, degrees: f32) -> Self {
        self.max_slope_degrees = degrees;
        self
    }

    /// Sets [`cell_size`](Self::cell_size).
    #[must_use]
    pub fn with_cell_size(mut self, metres: f32) -> Self {
        self.cell_size = Some(metres);
        self
    }

    /// Sets [`cell_height`](Self::cell_height).
    #[must_use]
    pub fn with_cell_height(mut self, metres: f32) -> Self {
        self.cell_height = Some(metres);
        self
    }

    /// Sets [`tile_size`](Self::tile_size).
    #[must_use]
    pub fn with_tile_size(mut self, metres: f32) -> Self {
        self.tile_size = Some(metres);
        self
    }

    /// Sets [`bounds`](Self::bounds).
    #[must_use]
    pub fn with_bounds(mut self, min: Vec3, max: Vec3) -> Self {
        self.bounds = Some([min, max]);
        self
    }

    /// Sets [`smallest_island`](Self::smallest_island).
    #[must_use]
    pub fn with_smallest_island(mut self, square_metres: f32) -> Self {
        self.smallest_island = Some(square_metres);
        self
    }

    /// Sets [`jumps`](Self::jumps).
    #[must_use]
    pub fn with_jumps(mut self, limits: JumpLimits) -> Self {
        self.jumps = Some(limits);
        self
    }
}
