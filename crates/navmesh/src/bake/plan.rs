//! Validated settings, in the integer units that the stages work in.
//!
//! Integers on a grid anchored at the origin make a tile independent of its neighbours, of the
//! order of the triangles and of its distance from the origin.

use glam::{DVec2, DVec3, IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};

use super::error::BakeError;
use super::settings::BakeSettings;

/// Horizontal units in a cell.
pub(crate) const CELL: i32 = 256;
/// The corners of polygons are placed to this fraction of a cell.
pub(crate) const SUBCELLS: i32 = 16;
/// Vertical units in a metre.
pub(crate) const METRE: f32 = 1024.0;
/// How many cells from the origin a level may reach. There an `f32` still resolves an eighth of a
/// cell.
pub(crate) const MAX_CELL: i32 = 1 << 20;
/// How high or low a level may reach, in metres.
pub(crate) const MAX_HEIGHT: f32 = 100_000.0;

const DEFAULT_TILE_CELLS: i32 = 64;
const DEFAULT_ISLAND_CELLS: f32 = 64.0;
const MAX_RADIUS_CELLS: f32 = 32.0;
const MAX_JUMP_CELLS: f32 = 256.0;

/// A rectangle of cells or tiles, both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rectangle {
    pub min: IVec2,
    pub max: IVec2,
}

impl Default for Rectangle {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Rectangle {
    pub const EMPTY: Self = Self {
        min: IVec2::MAX,
        max: IVec2::MIN,
    };
    const EVERYWHERE: Self = Self {
        min: IVec2::splat(-2 * MAX_CELL),
        max: IVec2::splat(2 * MAX_CELL),
    };

    pub fn at(place: IVec2) -> Self {
        Self {
            min: place,
            max: place,
        }
    }

    pub fn contains(self, place: IVec2) -> bool {
        place.cmpge(self.min).all() && place.cmple(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        if min.cmple(max).all() {
            Self { min, max }
        } else {
            Self::EMPTY
        }
    }

    pub fn grown(self, by: i32) -> Self {
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    pub fn count(self) -> u64 {
        let size = (self.max.as_i64vec2() - self.min.as_i64vec2() + 1).max(glam::I64Vec2::ZERO);
        size.x as u64 * size.y as u64
    }

    /// Row after row.
    pub fn places(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y)
            .flat_map(move |z| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, z)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plan {
    /// With the derived sizes filled in.
    pub settings: BakeSettings,
    pub tile_size: f32,
    pub tile_cells: i32,
    pub cell_size: f64,
    /// In horizontal units.
    pub radius: i32,
    /// This and the next four are in vertical units.
    pub height: i32,
    pub climb: i32,
    pub resolution: i32,
    /// How far a polygon may be above or below the ground before it is split.
    pub max_height_error: i32,
    /// The most headroom that a floor can gain from a ceiling that slopes within its cell. It is
    /// small enough that a floor never connects to two floors of one column.
    pub ceiling_slack: i32,
    /// The least Y of a walkable triangle's unit normal.
    pub min_normal_y: f64,
    /// In cells.
    pub smallest_island: u32,
    /// The cells whose centres are within the bounds.
    pub cells: Rectangle,
    pub heights: [i32; 2],
}

fn check(setting: &'static str, value: f32, min: f32, max: f32) -> Result<f32, BakeError> {
    if (min..=max).contains(&value) {
        Ok(value)
    } else {
        Err(BakeError::BadSetting {
            setting,
            value,
            min,
            max,
        })
    }
}

/// Metres to vertical units.
pub(crate) fn vertical(metres: f32) -> i32 {
    (metres * METRE).round() as i32
}

impl Plan {
    pub fn new(settings: &BakeSettings) -> Result<Self, BakeError> {
        let height = check("agent_height", settings.agent_height, 0.01, 1000.0)?;
        let radius = check("agent_radius", settings.agent_radius, 0.0, 1000.0)?;
        // Under the height, so that a floor can step to at most one floor of the next column.
        let climb = check("max_climb", settings.max_climb, 0.0, height - 2.0 / METRE)?;
        let slope = f64::from(check(
            "max_slope_degrees",
            settings.max_slope_degrees,
            0.0,
            85.0,
        )?)
        .to_radians();
        let cell = settings
            .cell_size
            .unwrap_or_else(|| default_cell_size(settings, slope));
        let cell = check(
            "cell_size",
            cell,
            (radius / MAX_RADIUS_CELLS).max(0.001),
            1000.0,
        )?;
        let cell_height = settings
            .cell_height
            .unwrap_or((cell / 2.0).min(height / 4.0));
        let cell_height = check("cell_height", cell_height, 0.0, height)?;
        let tile_size = settings
            .tile_size
            .unwrap_or(cell * DEFAULT_TILE_CELLS as f32);
        let tile_size = check("tile_size", tile_size, cell * 7.999, cell * 1024.0)?;
        let island = settings
            .smallest_island
            .unwrap_or(DEFAULT_ISLAND_CELLS * cell * cell);
        let island = check("smallest_island", island, 0.0, 1e8)?;
        if let Some(jumps) = settings.jumps {
            check("jumps.distance", jumps.distance, 0.0, MAX_JUMP_CELLS * cell)?;
            check("jumps.up", jumps.up, 0.0, 1000.0)?;
            check("jumps.down", jumps.down, 0.0, 1000.0)?;
        }
        // A tile of a whole number of cells must not gain one through rounding.
        let tile_cells = (tile_size / cell - 0.001).ceil() as i32;
        let cell_size = f64::from(tile_size) / f64::from(tile_cells);
        let mut plan = Self {
            settings: settings
                .with_cell_size(cell)
                .with_cell_height(cell_height)
                .with_tile_size(tile_size)
                .with_smallest_island(island),
            tile_size,
            tile_cells,
            cell_size,
            radius: (f64::from(radius) / cell_size * f64::from(CELL)).round() as i32,
            height: vertical(height),
            // One unit more, so that a step of exactly the climb passes however its ends round.
            climb: vertical(climb) + 1,
            resolution: vertical(cell_height),
            max_height_error: vertical(climb.max(2.0 * cell_height)).max(4),
            ceiling_slack: vertical(1.5 * cell)
                .min(vertical(height) - vertical(climb) - 2)
                .max(0),
            // A little less, so that a ramp of exactly the slope passes too.
            min_normal_y: libm::cos(slope) - 1e-5,
            smallest_island: (f64::from(island) / (cell_size * cell_size)).round() as u32,
            cells: Rectangle::EVERYWHERE,
            heights: [i32::MIN, i32::MAX],
        };
        if let Some([min, max]) = settings.bounds {
            if !(min.is_finite() && max.is_finite() && min.cmple(max).all()) {
                return Err(BakeError::BadBounds { min, max });
            }
            plan.cells = plan.cells_centred_in(min.xz(), max.xz());
            plan.heights = [vertical(min.y), vertical(max.y)];
        }
        Ok(plan)
    }

    pub fn unbounded(&self) -> Self {
        let settings = BakeSettings {
            bounds: None,
            ..self.settings
        };
        Self {
            settings,
            cells: Rectangle::EVERYWHERE,
            heights: [i32::MIN, i32::MAX],
            ..*self
        }
    }

    /// The headroom above which more makes no difference, in vertical units.
    #[inline]
    pub fn open_sky(&self) -> i32 {
        self.height + self.climb
    }

    /// How many metres the heights of two tiles may differ by at a border that they share.
    pub fn joining_height(&self) -> f32 {
        self.climb.max(self.resolution) as f32 / METRE
    }

    /// The distance from a cell's centre within which a wall can block some point of the cell, in
    /// horizontal units: the radius plus the cell's diagonal.
    pub fn reach(&self) -> i32 {
        self.radius + CELL * 142 / 100
    }

    /// The width of the border around a tile (Recast's `borderSize`). It covers the cells within
    /// reach of the first cell outside the tile, and one more to find where the ground ends.
    pub fn padding(&self) -> i32 {
        (self.reach() + CELL / 2 - 1) / CELL + 2
    }

    /// How many metres inside the mesh's edge a generated link ends. The edge may be a cell too
    /// near a wall.
    pub fn jump_inset(&self) -> f32 {
        1.1 * self.cell_size as f32
    }

    /// The most metres that the mesh's edge is from the level's, at a drop.
    pub fn jump_setback(&self) -> f32 {
        self.settings.agent_radius + 2.5 * self.cell_size as f32
    }

    /// The most metres from the mesh's edge that a generated link can land.
    pub fn jump_range(&self) -> f32 {
        // A vault crosses no gap, but its wall has a thickness.
        let distance = self.settings.jumps.map_or(0.0, |jumps| jumps.distance);
        let distance = distance.max(2.0 * self.settings.agent_radius);
        distance + 2.0 * self.jump_setback() + self.jump_inset()
    }

    /// How many cells from a tile a triangle or an obstacle can be in the way of its links.
    pub fn jump_padding(&self) -> i32 {
        let reach = f64::from(self.jump_range() + self.settings.agent_radius) / self.cell_size;
        self.settings.jumps.map_or(0, |_| reach.ceil() as i32 + 2)
    }

    /// The inverse of [`Self::snap`].
    #[inline]
    pub fn unsnap(&self, vertex: IVec3) -> DVec3 {
        let across = self.cell_size / f64::from(CELL);
        vertex.as_dvec3() * DVec3::new(across, 1.0 / f64::from(METRE), across)
    }

    pub fn snap(&self, vertex: Vec3) -> IVec3 {
        let flat = (vertex.xz().as_dvec2() / self.cell_size * f64::from(CELL))
            .round()
            .as_ivec2();
        IVec3::new(flat.x, vertical(vertex.y), flat.y)
    }

    pub fn cells_centred_in(&self, min: Vec2, max: Vec2) -> Rectangle {
        let in_cells = |corner: Vec2| corner.as_dvec2() / self.cell_size - 0.5;
        let (min, max) = (
            in_cells(min).ceil().as_ivec2(),
            in_cells(max).floor().as_ivec2(),
        );
        Rectangle { min, max }.intersection(Rectangle::EVERYWHERE)
    }

    pub fn centre_of(&self, cell: IVec2) -> DVec2 {
        (cell.as_dvec2() + 0.5) * self.cell_size
    }

    pub fn cells_of(&self, tile: IVec2) -> Rectangle {
        let min = tile * self.tile_cells;
        Rectangle {
            min,
            max: min + self.tile_cells - 1,
        }
    }

    pub fn tiles_over(&self, cells: Rectangle) -> Rectangle {
        if cells.min.cmpgt(cells.max).any() {
            return Rectangle::EMPTY;
        }
        // Knowing that it is positive spares the divisions their checks.
        let size = IVec2::splat(self.tile_cells.max(1));
        Rectangle {
            min: cells.min.div_euclid(size),
            max: cells.max.div_euclid(size),
        }
    }

    /// Converts [`SUBCELLS`] to metres. A point on a tile border gets exactly the border's
    /// coordinate.
    pub fn position_of(&self, point: IVec2) -> Vec2 {
        let tile = self.tile_cells * SUBCELLS;
        point
            .to_array()
            .map(|line| match line % tile {
                0 => (line / tile) as f32 * self.tile_size,
                _ => (f64::from(line) / f64::from(SUBCELLS) * self.cell_size) as f32,
            })
            .into()
    }
}

fn default_cell_size(settings: &BakeSettings, slope: f64) -> f32 {
    // Thin agents, and those that climb next to nothing, would otherwise get needlessly fine cells.
    let finest = (settings.agent_height / 32.0).max(settings.agent_radius / 8.0);
    let for_slopes = settings.max_climb / libm::tan(slope).max(0.001) as f32;
    // The radius is a whole number of cells, so erosion is exact for walls on the grid.
    let cells = (settings.agent_radius / for_slopes - 0.001).ceil().max(2.0);
    (settings.agent_radius / cells).max(finest).max(0.001)
}
