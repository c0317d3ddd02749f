//! Which nodes are part of the level, and as what.

use std::collections::BTreeSet;

use godot::prelude::*;
use skirmish::{Catalog, Piece};

use super::shapes;
use crate::convert::to_affine;
use crate::dynamic::Dynamic;
use crate::report::{Cause, ReportOnce};

/// Nothing at or below a node in this group is part of the level.
pub const IGNORED: &str = "skirmish_ignore";
const UNWALKABLE: &str = "skirmish_unwalkable";
const AREA: &str = "skirmish_area";

/// What moves, or is already a fixture.
const NOT_LEVEL: [&str; 6] = [
    "CharacterBody3D",
    "RigidBody3D",
    "PhysicalBone3D",
    "Area3D",
    "SkirmishObstacle",
    "SkirmishDoor",
];

/// What counts as the level.
#[derive(Clone, Copy)]
pub struct Filter {
    /// The layers whose static collision counts.
    pub layers: u32,
    pub meshes: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    Shape,
    Polygon,
    Mesh,
    Csg,
    GridMap,
}

/// A node that may give the level a piece.
pub struct Source {
    pub node: Gd<Node3D>,
    pub errors: ReportOnce,
    kind: Kind,
    area: Option<String>,
    is_walkable: bool,
    /// Its triangles, which are read once.
    read: Option<Piece>,
}

impl Source {
    /// `bodies` are those of the agents.
    pub fn of(node: &Gd<Node>, bodies: &BTreeSet<InstanceId>) -> Option<Self> {
        let is_static = || {
            node.get_parent()
                .is_some_and(|it| it.is_class("StaticBody3D"))
        };
        let kind = match () {
            () if node.is_class("CollisionShape3D") && is_static() => Kind::Shape,
            () if node.is_class("CollisionPolygon3D") && is_static() => Kind::Polygon,
            () if node.is_class("MeshInstance3D") => Kind::Mesh,
            () if node.is_class("CSGShape3D") && node.invoke("is_root_shape", &[]) => Kind::Csg,
            () if node.is_class("GridMap") => Kind::GridMap,
            () => return None,
        };
        let (mut area, mut is_walkable) = (None, true);
        for above in std::iter::successors(Some(node.clone()), |it| it.get_parent()) {
            if above.is_in_group(IGNORED)
                || bodies.contains(&above.instance_id())
                || NOT_LEVEL.iter().any(|class| above.is_class(*class))
            {
                return None;
            }
            is_walkable &= !above.is_in_group(UNWALKABLE);
            if area.is_none() && above.has_meta(AREA) {
                area = Some(above.get_meta(AREA).to_string());
            }
        }
        Some(Self {
            node: node.clone().cast(),
            errors: ReportOnce::default(),
            kind,
            area,
            is_walkable,
            read: None,
        })
    }

    /// Whether it has collision on one of these layers.
    pub fn collides(&self, layers: u32) -> bool {
        let node = &self.node;
        let is_on_layer = |body: Gd<Node>| body.property::<u32>("collision_layer") & layers != 0;
        match self.kind {
            Kind::Shape | Kind::Polygon => {
                !node.property::<bool>("disabled") && node.get_parent().is_some_and(is_on_layer)
            }
            Kind::Csg => node.property("use_collision") && is_on_layer(node.clone().upcast()),
            Kind::GridMap => is_on_layer(node.clone().upcast()),
            Kind::Mesh => false,
        }
    }

    /// Its piece as it stands now, unless the filter leaves it out.
    pub fn piece(&mut self, filter: Filter, catalog: &Catalog) -> Result<Option<Piece>, Cause> {
        let is_drawn = matches!(self.kind, Kind::Mesh | Kind::Csg | Kind::GridMap);
        let as_mesh = filter.meshes && is_drawn && self.node.is_visible_in_tree();
        let as_shape = self.collides(filter.layers);
        if !(as_mesh || as_shape) {
            return Ok(None);
        }
        let mut piece = match &self.read {
            Some(piece) => piece.clone(),
            None => {
                // So that a shape that cannot be read is tried only once.
                self.read = Some(Piece::new([]));
                let piece = self.read_piece(as_shape, as_mesh)?;
                self.read.insert(piece).clone()
            }
        };
        piece.placement = to_affine(self.node.get_global_transform());
        if !self.is_walkable {
            piece.surface.area = None;
        } else if let Some(name) = &self.area {
            piece.surface.area = Some(catalog.area(name)?);
        }
        Ok((!piece.triangles.is_empty()).then_some(piece))
    }

    fn read_piece(&self, as_shape: bool, as_mesh: bool) -> Result<Piece, Cause> {
        let (node, mut is_two_sided) = (&self.node, false);
        let triangles = match self.kind {
            Kind::Shape => {
                let shape: Option<Gd<Resource>> = node.property("shape");
                is_two_sided = shape.as_ref().is_some_and(|it| {
                    it.is_class("ConcavePolygonShape3D") && it.property("backface_collision")
                });
                shapes::of_shape(shape)?
            }
            Kind::Polygon => shapes::of_polygon(node, &node.get_parent().ok_or("it has no body")?)?,
            Kind::Mesh => shapes::of_mesh(node.property("mesh")),
            Kind::Csg => shapes::of_csg(node),
            Kind::GridMap => shapes::of_grid_map(node, as_shape, as_mesh)?,
        };
        let mut piece = Piece::new(triangles);
        piece.is_two_sided = is_two_sided;
        Ok(piece)
    }
}
