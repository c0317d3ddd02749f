//! Tests on floor plans, which are cut into tiles directly rather than baked.

mod baked;
mod dead_ends;
mod links;
mod paths;
mod plan;
mod prebuilt;
mod properties;
mod reference;
mod surface;
mod tiles;

use glam::Vec3;

use crate::{Area, Filter, Location, NavMesh, Path, Reach};

/// Written `~` in a plan.
const MUD: Area = Area(1);

static ANY: Filter = Filter::new();

fn point(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

fn at(mesh: &NavMesh, x: f32, z: f32) -> Location {
    mesh.nearest(point(x, z), Reach::new(0.0, 0.5), &ANY)
        .unwrap()
}

fn path(mesh: &NavMesh, from: (f32, f32), to: (f32, f32), filter: &Filter) -> Option<Path> {
    mesh.path(at(mesh, from.0, from.1), at(mesh, to.0, to.1), filter)
        .complete()
}

fn mud_at(cost: f32) -> Filter {
    Filter::new().with_cost(MUD, cost).unwrap()
}

#[track_caller]
fn assert_near(measured: f32, expected: f32) {
    assert!(
        (measured - expected).abs() < 2e-3,
        "{measured} is not {expected}"
    );
}
