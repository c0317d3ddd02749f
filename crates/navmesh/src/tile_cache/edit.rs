//! One obstacle, volume, door or piece of added geometry, and what it does to the ground.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use glam::{DVec3, IVec2};

use super::door::Door;
use super::doorway::{Doorway, area_types};
use super::error::ChangeError;
use super::shape::{ConvexVolume, Shape};
use crate::bake::{CELL, Facet, Facets, FloorState, Heightfield, Plan, Rectangle, vertical};
use crate::tile::Area;

/// An edit as the caller gave it. This is the form that is saved.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Request {
    Obstacle(Shape),
    Volume(Shape, Area),
    Geometry(Arc<[Facet]>),
    Door(Door),
}

#[derive(Debug)]
enum Effect {
    Carve(ConvexVolume),
    MarkArea(ConvexVolume, Area),
    AddGeometry(Facets),
    MarkDoorway(ConvexVolume),
}

/// An immutable edit. Moving an obstacle makes a new one, and tiles keep the old one until rebuilt.
#[derive(Debug)]
pub(crate) struct Edit {
    /// Unique among all the edits that the mesh has ever had.
    pub serial: u64,
    pub request: Request,
    effect: Effect,
    cells: Rectangle,
    pub tiles: Rectangle,
}

/// Cells whose centres are this near an obstacle are blocked. The minimum keeps a thin obstacle
/// from slipping between centres.
fn clearance(plan: &Plan) -> f64 {
    (f64::from(plan.radius) / f64::from(CELL)).max(FRAC_1_SQRT_2) * plan.cell_size
}

impl Edit {
    pub fn new(serial: u64, request: Request, plan: &Plan) -> Result<Self, ChangeError> {
        let effect = match &request {
            Request::Obstacle(shape) => Effect::Carve(ConvexVolume::new(shape)?),
            Request::Volume(shape, area) => Effect::MarkArea(ConvexVolume::new(shape)?, *area),
            Request::Door(door) => Effect::MarkDoorway(ConvexVolume::new(&door.shape)?),
            Request::Geometry(facets) => {
                Effect::AddGeometry(Facets::sorted(Arc::clone(facets), plan)?)
            }
        };
        let cells_near = |volume: &ConvexVolume, margin: f64| {
            let [min, max] = volume.bounds(margin + plan.cell_size);
            plan.cells_centred_in(min, max)
        };
        // A tile reads one cell past its border, which the extra cell above allows for.
        let cells = match &effect {
            Effect::Carve(volume) | Effect::MarkDoorway(volume) => {
                cells_near(volume, clearance(plan))
            }
            Effect::MarkArea(volume, _) => cells_near(volume, 0.0),
            Effect::AddGeometry(_) => Rectangle::EMPTY,
        };
        let tiles = match &effect {
            Effect::AddGeometry(facets) => facets
                .by_tile
                .keys()
                .map(|&tile| Rectangle::at(tile.into()))
                .fold(Rectangle::EMPTY, Rectangle::union),
            // A tile's links must hear of an obstacle that is in their way.
            Effect::Carve(_) | Effect::MarkDoorway(_) if cells.count() > 0 => {
                plan.tiles_over(cells.grown(plan.jump_padding()))
            }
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
            Effect::AddGeometry(facets) => Some(facets),
            _ => None,
        }
    }

    /// The triangles of an obstacle's or a door's surface. Other edits have none.
    pub fn obstacle_faces(&self) -> Vec<[DVec3; 3]> {
        match &self.effect {
            Effect::Carve(volume) | Effect::MarkDoorway(volume) => volume.faces(),
            _ => Vec::new(),
        }
    }

    pub fn doorway<'a>(&'a self, plan: &'a Plan) -> Option<Doorway<'a>> {
        match &self.effect {
            Effect::MarkDoorway(volume) => Some(Doorway {
                volume,
                clearance: clearance(plan),
                plan,
            }),
            _ => None,
        }
    }

    pub fn touches(&self, tile: IVec2) -> bool {
        self.tiles.contains(tile)
            && self
                .geometry()
                .is_none_or(|facets| facets.by_tile.contains_key(&tile.to_array()))
    }

    /// Changes the floors on which a body would touch a volume. Returns whether there were any.
    fn mark_touching(
        &self,
        field: &mut Heightfield,
        (volume, plan): (&ConvexVolume, &Plan),
        change: impl Fn(&mut Heightfield, usize),
    ) -> bool {
        let covers = |cell| volume.reaches(plan.centre_of(cell), clearance(plan));
        // A floor that is flush with its top, or a full height below it, is left alone.
        let heights = [
            vertical(volume.bottom) - plan.height + 1,
            vertical(volume.top) - 2,
        ];
        self.mark(field, covers, heights, change)
    }

    /// Changes the floors in the covered cells between two heights. Returns whether there were any.
    fn mark(
        &self,
        field: &mut Heightfield,
        covers: impl Fn(IVec2) -> bool,
        heights: [i32; 2],
        change: impl Fn(&mut Heightfield, usize),
    ) -> bool {
        let mut any = false;
        for cell in self
            .cells
            .intersection(field.window)
            .places()
            .filter(|&cell| covers(cell))
        {
            for floor in field.floors_at(cell) {
                if (heights[0]..=heights[1]).contains(&field.floors[floor].height) {
                    change(field, floor);
                    any = true;
                }
            }
        }
        any
    }
}

/// Applies obstacles, volumes and doors, and returns whether any touched a floor. Their order does not
/// matter.
pub(super) fn apply_shapes(edits: &[Arc<Edit>], field: &mut Heightfield, plan: &Plan) -> bool {
    /// Keeps a cell centre that is exactly on a volume's outline inside it.
    const ON_OUTLINE: f64 = 1e-6;
    let mut edits: Vec<&Edit> = edits.iter().map(Arc::as_ref).collect();
    // Where volumes overlap, the highest area type is applied last.
    edits.sort_by_cached_key(|edit| match edit.effect {
        Effect::MarkArea(_, area) => 1 + u64::from(area.0),
        _ => 0,
    });
    let mut any = false;
    for edit in &edits {
        any |= match &edit.effect {
            Effect::Carve(volume) => edit.mark_touching(field, (volume, plan), |field, floor| {
                field.floors[floor].state = FloorState::Blocked;
            }),
            Effect::MarkArea(volume, area) => edit.mark(
                field,
                |cell| volume.reaches(plan.centre_of(cell), ON_OUTLINE),
                // The range starts a step lower, so that a volume on uneven ground covers the dips.
                [
                    vertical(volume.bottom) - plan.climb,
                    vertical(volume.top) + plan.resolution,
                ],
                |field, floor| field.floors[floor].area = *area,
            ),
            Effect::AddGeometry(_) | Effect::MarkDoorway(_) => false,
        };
    }
    any | mark_doorways(&edits, field, plan)
}

fn mark_doorways(edits: &[&Edit], field: &mut Heightfield, plan: &Plan) -> bool {
    let doors = edits.iter().filter_map(|&it| Some((it, it.doorway(plan)?)));
    let mut doors: Vec<(&Edit, Doorway)> = doors.collect();
    doors.sort_by_key(|(_, doorway)| doorway.rank());
    let (edits, doorways): (Vec<_>, Vec<_>) = doors.into_iter().unzip();
    let mut any = false;
    for ((edit, doorway), area) in edits.iter().zip(&doorways).zip(area_types(&doorways)) {
        any |= edit.mark_touching(field, (doorway.volume, plan), |field, floor| {
            let own = &mut field.floors[floor].area;
            *own = Area(area.0 | if own.is_doorway() { own.0 } else { 0 });
        });
    }
    any
}
