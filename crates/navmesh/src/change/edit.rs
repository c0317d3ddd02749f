//! One obstacle, volume or piece of added geometry, and what it does to the ground.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use glam::IVec2;

use super::shape::Figure;
use super::{ChangeError, Shape};
use crate::bake::{CELL, Facet, Facets, Footing, Ground, Plan, Rectangle, vertical};
use crate::tile::Area;

/// An edit as it was asked for, and as it is saved.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Request {
    Obstacle(Shape),
    Volume(Shape, Area),
    Geometry(Arc<[Facet]>),
}

#[derive(Debug)]
enum Effect {
    Cut(Figure),
    Paint(Figure, Area),
    Build(Facets),
}

/// Never changed: moving an obstacle makes a new edit, and tiles keep the old until rebuilt.
#[derive(Debug)]
pub(crate) struct Edit {
    /// Tells this edit from every other that the mesh has had.
    pub serial: u64,
    pub request: Request,
    effect: Effect,
    cells: Rectangle,
    pub tiles: Rectangle,
}

/// How far from an obstacle cell centres are blocked: enough that a thin one cannot slip between.
fn clearance(plan: &Plan) -> f64 {
    (f64::from(plan.radius) / f64::from(CELL)).max(FRAC_1_SQRT_2) * plan.cell_size
}

impl Edit {
    pub fn new(serial: u64, request: Request, plan: &Plan) -> Result<Self, ChangeError> {
        let effect = match &request {
            Request::Obstacle(shape) => Effect::Cut(Figure::new(shape)?),
            Request::Volume(shape, area) => Effect::Paint(Figure::new(shape)?, *area),
            Request::Geometry(facets) => Effect::Build(Facets::sorted(Arc::clone(facets), plan)?),
        };
        let cells_near = |figure: &Figure, margin: f64| {
            let [min, max] = figure.bounds(margin + plan.cell_size);
            plan.cells_centred_in(min, max)
        };
        // A tile reads one cell past its border, which the extra cell above allows for.
        let cells = match &effect {
            Effect::Cut(figure) => cells_near(figure, clearance(plan)),
            Effect::Paint(figure, _) => cells_near(figure, 0.0),
            Effect::Build(_) => Rectangle::EMPTY,
        };
        let tiles = match &effect {
            Effect::Build(facets) => facets
                .by_tile
                .keys()
                .map(|&tile| Rectangle::at(tile.into()))
                .fold(Rectangle::EMPTY, Rectangle::union),
            _ => plan.tiles_over(cells),
        };
        Ok(Self {
            serial,
            request,
            effect,
            cells,
            tiles,
        })
    }

    pub fn geometry(&self) -> Option<&Facets> {
        match &self.effect {
            Effect::Build(facets) => Some(facets),
            _ => None,
        }
    }

    pub fn touches(&self, tile: IVec2) -> bool {
        self.tiles.contains(tile)
            && self
                .geometry()
                .is_none_or(|facets| facets.by_tile.contains_key(&tile.to_array()))
    }

    /// Changes the floors that a figure covers between two heights, and says whether there were any.
    fn mark(
        &self,
        ground: &mut Ground,
        covers: impl Fn(IVec2) -> bool,
        heights: [i32; 2],
        change: impl Fn(&mut Ground, usize),
    ) -> bool {
        let mut any = false;
        for cell in self
            .cells
            .intersection(ground.window)
            .places()
            .filter(|&cell| covers(cell))
        {
            for floor in ground.floors_at(cell) {
                if (heights[0]..=heights[1]).contains(&ground.floors[floor].height) {
                    change(ground, floor);
                    any = true;
                }
            }
        }
        any
    }
}

/// Applies obstacles and volumes, whatever their order, and says whether any reached the ground.
pub(super) fn apply_shapes(edits: &[Arc<Edit>], ground: &mut Ground, plan: &Plan) -> bool {
    /// Keeps a cell centre that is exactly on a volume's outline inside it.
    const ON_OUTLINE: f64 = 1e-6;
    let mut edits: Vec<&Edit> = edits.iter().map(Arc::as_ref).collect();
    // Where volumes overlap, the highest area type is painted last.
    edits.sort_by_key(|edit| match edit.effect {
        Effect::Paint(_, area) => Some(area),
        _ => None,
    });
    let mut any = false;
    for edit in edits {
        any |= match &edit.effect {
            Effect::Cut(figure) => edit.mark(
                ground,
                |cell| figure.reaches(plan.centre_of(cell), clearance(plan)),
                // A floor that is flush with its top, or a full height below it, is left alone.
                [
                    vertical(figure.bottom) - plan.height + 1,
                    vertical(figure.top) - 2,
                ],
                |ground, floor| ground.floors[floor].footing = Footing::Blocked,
            ),
            Effect::Paint(figure, area) => edit.mark(
                ground,
                |cell| figure.reaches(plan.centre_of(cell), ON_OUTLINE),
                // One that was set down on uneven ground still covers the dips under it.
                [
                    vertical(figure.bottom) - plan.climb,
                    vertical(figure.top) + plan.resolution,
                ],
                |ground, floor| ground.floors[floor].area = *area,
            ),
            Effect::Build(_) => false,
        };
    }
    any
}
