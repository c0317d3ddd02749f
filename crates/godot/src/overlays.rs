//! The debugger's overlays, as lines in the scene.

use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::InternalMode;
use godot::prelude::*;
use skirmish::glam::Vec3;
use skirmish_replay::{Line, Overlays, Terrain, draw_sim};

use crate::convert::to_vector;
use crate::dynamic::instantiate;
use crate::level::IGNORED;
use crate::session::Sim;

/// Lines are raised by this many metres, so that the floor does not hide those that lie on it.
const LIFT: f32 = 0.05;

/// The navmesh has many lines and seldom changes, so it is drawn once in this many steps.
const STEPS_BETWEEN_NAVMESHES: u64 = 15;

/// One mesh of lines.
struct Lines(Gd<ArrayMesh>);

impl Lines {
    fn new(parent: &mut Gd<Node3D>) -> Self {
        let (mesh, on) = (ArrayMesh::new_gd(), true.to_variant());
        let unshaded = [
            ("shading_mode", 0.to_variant()),
            ("vertex_color_use_as_albedo", on.clone()),
            ("vertex_color_is_srgb", on.clone()),
        ];
        let material: Gd<Resource> = instantiate("StandardMaterial3D", &unshaded);
        let properties = [
            ("mesh", mesh.to_variant()),
            ("material_override", material.to_variant()),
            ("cast_shadow", 0.to_variant()),
            ("top_level", on),
        ];
        let mut node: Gd<Node> = instantiate("MeshInstance3D", &properties);
        node.add_to_group(IGNORED);
        parent
            .add_child_ex(&node)
            .internal(InternalMode::BACK)
            .done();
        Self(mesh)
    }

    fn show(&mut self, lines: &[Line]) {
        self.0.clear_surfaces();
        if lines.is_empty() {
            return;
        }
        let ends = lines.iter().flat_map(|line| [line.start, line.end]);
        let ends: PackedVector3Array = ends.map(|end| to_vector(end + Vec3::Y * LIFT)).collect();
        let colors = lines.iter().flat_map(|line| {
            let [red, green, blue, ..] = line.color.0;
            [Color::from_rgba8(red, green, blue, u8::MAX); 2]
        });
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        arrays.set(ArrayType::VERTEX.ord() as usize, &ends);
        arrays.set(
            ArrayType::COLOR.ord() as usize,
            &colors.collect::<PackedColorArray>(),
        );
        self.0
            .add_surface_from_arrays(PrimitiveType::LINES, &arrays);
    }
}

pub struct Drawing {
    navmesh: Lines,
    actors: Lines,
}

impl Drawing {
    pub fn new(parent: &mut Gd<Node3D>) -> Self {
        Self {
            navmesh: Lines::new(parent),
            actors: Lines::new(parent),
        }
    }

    pub fn draw(&mut self, sim: &mut Sim, shows_navmesh: bool, overlays: Overlays) {
        let mut lines = Vec::new();
        if !shows_navmesh {
            self.navmesh.show(&[]);
        } else if sim.world().tick().is_multiple_of(STEPS_BETWEEN_NAVMESHES) {
            Terrain::from(sim.world()).draw(&mut |line| lines.push(line));
            self.navmesh.show(&std::mem::take(&mut lines));
        }
        if !overlays.is_empty() {
            draw_sim(sim, overlays, |line| lines.push(line));
        }
        self.actors.show(&lines);
        // A query's scores are kept only for the actors that are watched as it runs.
        let watched: Vec<_> = match overlays.contains(Overlays::QUERIES) {
            true => sim.world().actors().map(|actor| actor.id()).collect(),
            false => Vec::new(),
        };
        sim.watch_queries(watched);
    }
}
