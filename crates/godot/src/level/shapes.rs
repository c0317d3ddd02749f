//! The triangles of meshes, collision shapes, CSG and grid maps.

use std::collections::BTreeMap;

use godot::classes::Mesh;
use godot::prelude::*;
use skirmish::glam::Vec3;
use skirmish::parry3d::shape::{Ball, Capsule, Cuboid, Cylinder};
use skirmish::parry3d::transformation::try_convex_hull;

use crate::convert::{to_affine, to_vec3};
use crate::dynamic::Dynamic;
use crate::report::Cause;

/// Anticlockwise seen from outside, where Godot's are clockwise.
pub type Triangles = Vec<[Vec3; 3]>;

/// The sides of a round shape. It is then at most 2% of its radius too thin.
const SIDES: u32 = 16;

/// A world boundary has no end, so it counts as a square of this many metres round its origin.
const BOUNDARY_SIZE: f32 = 200.0;

fn from_faces(faces: &PackedVector3Array) -> Triangles {
    let (faces, _) = faces.as_slice().as_chunks::<3>();
    let flipped = faces.iter().map(|&[a, b, c]| [a, c, b].map(to_vec3));
    flipped.collect()
}

fn from_indexed((points, faces): (Vec<Vec3>, Vec<[u32; 3]>)) -> Triangles {
    let corners = |face: [u32; 3]| face.map(|index| points[index as usize]);
    faces.into_iter().map(corners).collect()
}

pub fn placed(triangles: &Triangles, transform: Transform3D) -> impl Iterator<Item = [Vec3; 3]> {
    let placement = to_affine(transform);
    let is_mirrored = placement.matrix3.determinant() < 0.0;
    triangles.iter().map(move |corners| {
        let [a, b, c] = corners.map(|corner| placement.transform_point3(corner));
        if is_mirrored { [a, c, b] } else { [a, b, c] }
    })
}

pub fn of_mesh(mesh: Option<Gd<Mesh>>) -> Triangles {
    mesh.map_or(Vec::new(), |mesh| from_faces(&mesh.get_faces()))
}

pub fn of_shape(shape: Option<Gd<Resource>>) -> Result<Triangles, Cause> {
    let Some(shape) = shape else {
        return Ok(Vec::new());
    };
    let radius = || shape.property::<f32>("radius");
    let half_height = || shape.property::<f32>("height") / 2.0;
    Ok(match shape.get_class().to_string().as_str() {
        "BoxShape3D" => {
            from_indexed(Cuboid::new(to_vec3(shape.property("size")) / 2.0).to_trimesh())
        }
        "SphereShape3D" => from_indexed(Ball::new(radius()).to_trimesh(SIDES, SIDES / 2)),
        "CylinderShape3D" => from_indexed(Cylinder::new(half_height(), radius()).to_trimesh(SIDES)),
        "CapsuleShape3D" => {
            let capsule = Capsule::new_y(half_height() - radius(), radius());
            from_indexed(capsule.to_trimesh(SIDES, SIDES / 2))
        }
        "ConvexPolygonShape3D" => {
            let points: PackedVector3Array = shape.property("points");
            let points: Vec<_> = points.as_slice().iter().copied().map(to_vec3).collect();
            from_indexed(try_convex_hull(&points)?)
        }
        "ConcavePolygonShape3D" => from_faces(&shape.invoke("get_faces", &[])),
        "HeightMapShape3D" => of_height_map(&shape),
        "WorldBoundaryShape3D" => of_boundary(shape.property("plane")),
        _ => Vec::new(),
    })
}

fn of_height_map(shape: &Gd<Resource>) -> Triangles {
    let [width, depth] = ["map_width", "map_depth"].map(|it| shape.property::<u32>(it) as usize);
    let heights: PackedFloat32Array = shape.property("map_data");
    let heights = heights.as_slice();
    let middle = Vec3::new(width as f32 - 1.0, 0.0, depth as f32 - 1.0) / 2.0;
    let point = |(x, z)| Vec3::new(x as f32, heights[z * width + x], z as f32) - middle;
    let cells = (1..depth).flat_map(|z| (1..width).map(move |x| (x, z)));
    let faces = cells.flat_map(|(x, z)| {
        let [a, b, c, d] = [(x - 1, z - 1), (x - 1, z), (x, z), (x, z - 1)].map(point);
        [[a, b, d], [b, c, d]]
    });
    // A height that is not a number makes a hole.
    let whole = faces.filter(|face| face.iter().all(|corner| corner.is_finite()));
    whole.collect()
}

fn of_boundary(plane: Plane) -> Triangles {
    let normal = to_vec3(plane.normal).normalize_or(Vec3::Y);
    let across = normal.any_orthonormal_vector() * BOUNDARY_SIZE / 2.0;
    let along = normal.cross(across);
    let corners = [
        -across - along,
        across - along,
        across + along,
        along - across,
    ];
    let [a, b, c, d] = corners.map(|corner| corner + normal * plane.d);
    vec![[a, b, c], [a, c, d]]
}

/// The convex parts that a `CollisionPolygon3D` has given its body.
pub fn of_polygon(polygon: &Gd<Node3D>, body: &Gd<Node>) -> Result<Triangles, Cause> {
    let mut triangles = Vec::new();
    for owner in body
        .invoke::<PackedInt32Array>("get_shape_owners", &[])
        .as_slice()
    {
        let node: Variant = body.invoke("shape_owner_get_owner", vslice![*owner]);
        if node.object_id() == Some(polygon.instance_id()) {
            for index in 0..body.invoke::<i32>("shape_owner_get_shape_count", vslice![*owner]) {
                let shape = body.invoke("shape_owner_get_shape", vslice![*owner, index]);
                triangles.extend(of_shape(shape)?);
            }
        }
    }
    Ok(triangles)
}

/// The result of a root CSG shape.
pub fn of_csg(root: &Gd<Node3D>) -> Triangles {
    let transform_and_mesh: VarArray = root.invoke("get_meshes", &[]);
    of_mesh(transform_and_mesh.get(1).and_then(|mesh| mesh.to()))
}

/// Each cell of a `GridMap`, with the collision shapes of its item, its mesh, or both.
pub fn of_grid_map(map: &Gd<Node3D>, shapes: bool, meshes: bool) -> Result<Triangles, Cause> {
    let Some(library) = map.property::<Option<Gd<Resource>>>("mesh_library") else {
        return Ok(Vec::new());
    };
    let mut items = BTreeMap::new();
    for &item in library
        .invoke::<PackedInt32Array>("get_item_list", &[])
        .as_slice()
    {
        let mut triangles = Vec::new();
        if shapes {
            let pairs: VarArray = library.invoke("get_item_shapes", vslice![item]);
            let pairs: Vec<_> = pairs.iter_shared().collect();
            for [shape, transform] in pairs.as_chunks().0 {
                triangles.extend(placed(&of_shape(shape.to())?, transform.to()));
            }
        }
        if meshes {
            let mesh = of_mesh(library.invoke("get_item_mesh", vslice![item]));
            let transform = library.invoke("get_item_mesh_transform", vslice![item]);
            triangles.extend(placed(&mesh, transform));
        }
        items.insert(item, triangles);
    }
    let scale = Vector3::splat(map.property("cell_scale"));
    let mut triangles = Vec::new();
    for cell in map
        .invoke::<Array<Vector3i>>("get_used_cells", &[])
        .iter_shared()
    {
        if let Some(item) = items.get(&map.invoke::<i32>("get_cell_item", vslice![cell])) {
            let basis: Basis = map.invoke("get_cell_item_basis", vslice![cell]);
            let origin = map.invoke("map_to_local", vslice![cell]);
            triangles.extend(placed(item, Transform3D::new(basis.scaled(scale), origin)));
        }
    }
    Ok(triangles)
}
