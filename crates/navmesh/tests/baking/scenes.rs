//! Small levels, and questions to ask of their meshes.

use glam::{Vec2, Vec3, vec2, vec3};
use skirmish_navmesh::{
    Area, BakeReport, BakeSettings, Filter, Level, Location, NavMesh, Reach, Shape,
};

pub const CELL: f32 = 0.25;
pub const RADIUS: f32 = 0.5;
pub const MUD: Area = Area(3);

/// Tiles of 8 m, so that small scenes span several.
pub fn settings() -> BakeSettings {
    BakeSettings::for_agent(RADIUS, 1.8)
        .with_cell_size(CELL)
        .with_tile_size(8.0)
}

pub fn bake(level: &Level) -> NavMesh {
    NavMesh::bake(level, &settings()).unwrap()
}

/// A square at height 0 around the origin.
pub fn yard(half: f32) -> Level {
    Level::floor(Vec2::splat(-half), Vec2::splat(half), 0.0)
}

/// A yard split along x = 0 by a wall with a door at z = 0.
pub fn two_rooms(door: f32) -> Level {
    let half = |side: f32| {
        Level::cuboid(
            vec3(-0.25, 0.0, side * door / 2.0),
            vec3(0.25, 3.0, side * 10.0),
        )
    };
    yard(10.0).and(half(1.0)).and(half(-1.0))
}

/// What shuts the door of [`two_rooms`].
pub fn door() -> Shape {
    Shape::cuboid(vec3(-0.1, 0.0, -1.5), vec3(0.1, 2.0, 1.5))
}

pub const WEST: Vec3 = vec3(-6.0, 0.0, 3.0);
pub const EAST: Vec3 = vec3(6.0, 0.0, 3.0);

/// A single-sided slope that rises along X.
pub fn ramp(from: Vec3, to: Vec3) -> Level {
    Level::floor(vec2(from.x, from.z), vec2(to.x, to.z), 0.0)
        .map_vertices(|vertex| vertex.with_y(if vertex.x == from.x { from.y } else { to.y }))
}

/// Square metres of ground whose corners follow `height`.
pub fn terrain(half: i16, height: impl Fn(f32, f32) -> f32) -> Level {
    let corners = (-half..half).flat_map(|x| (-half..half).map(move |z| vec2(x.into(), z.into())));
    let flat: Level = corners
        .map(|corner| Level::floor(corner, corner + 1.0, 0.0))
        .collect();
    flat.map_vertices(|vertex| vertex.with_y(height(vertex.x, vertex.z)))
}

pub fn hills(x: f32, z: f32) -> f32 {
    1.5 * libm::sinf(x * 0.35) * libm::cosf(z * 0.3)
}

pub fn corners(level: &Level) -> Vec<[Vec3; 3]> {
    level
        .triangles()
        .iter()
        .map(|triangle| triangle.map(|index| level.vertices()[index as usize]))
        .collect()
}

pub fn inside_out(level: &Level) -> Level {
    Level::from_triangles(corners(level).into_iter().map(|[a, b, c]| [a, c, b]))
}

/// Every face in both windings, as an importer gives those of a two-sided material.
pub fn two_sided(level: &Level) -> Level {
    let both = |&[a, b, c]: &[u32; 3]| [[a, b, c], [a, c, b]];
    let triangles: Vec<_> = level.triangles().iter().flat_map(both).collect();
    Level::new(level.vertices(), triangles)
}

pub fn report(level: &Level) -> BakeReport {
    NavMesh::bake_with_progress(level, &settings(), |_| {})
        .unwrap()
        .1
}

pub fn locate(mesh: &NavMesh, point: Vec3) -> Option<Location> {
    mesh.nearest(point, Reach::new(0.001, 0.45), &Filter::new())
}

pub fn stands(mesh: &NavMesh, point: Vec3) -> bool {
    locate(mesh, point).is_some()
}

pub fn area_at(mesh: &NavMesh, point: Vec3) -> Area {
    mesh.polygon(locate(mesh, point).unwrap().polygon)
        .unwrap()
        .area()
}

/// The length of the way between two points, which must both be on the mesh.
#[track_caller]
pub fn walk(mesh: &NavMesh, from: Vec3, to: Vec3) -> Option<f32> {
    let (from, to) = (locate(mesh, from).unwrap(), locate(mesh, to).unwrap());
    mesh.path(from, to, &Filter::new())
        .complete()
        .map(|path| path.length())
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
