//! Faces of a `doubleSided` material.

use glam::{Vec3, vec3};
use serde_json::json;

use crate::gltf_file::File;
use crate::normals;

type Triangle = [Vec3; 3];

fn reversed(triangles: &[Triangle]) -> Vec<Triangle> {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

/// A box that faces outward. Its top comes first, then its bottom.
fn block(low: Vec3, size: Vec3) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for axis in [1, 2, 0] {
        let [up, u, v] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3] * size);
        let side = |at: Vec3| [[at, at + u, at + u + v], [at, at + u + v, at + v]];
        triangles.extend(side(low + up));
        triangles.extend(reversed(&side(low)));
    }
    triangles
}

fn cube() -> Vec<Triangle> {
    block(Vec3::ZERO, Vec3::splat(4.0))
}

fn read(triangles: &[Triangle], is_two_sided: bool) -> skirmish_import::Mesh {
    let mut file = File::new(json!([{"mesh": 0}]));
    let corners: Vec<_> = triangles
        .as_flattened()
        .iter()
        .map(Vec3::to_array)
        .collect();
    let attributes = json!({"POSITION": file.floats(&corners)});
    file.json["meshes"] = json!([{"primitives": [{"attributes": attributes, "material": 0}]}]);
    file.json["materials"] = json!([{"doubleSided": is_two_sided}]);
    file.mesh().unwrap()
}

fn oriented(triangles: &[Triangle]) -> Vec<Triangle> {
    read(triangles, true).triangle_positions().collect()
}

#[test]
fn a_floor_or_a_ramp_that_points_down_is_turned_up_only_if_two_sided() {
    let floor = [Vec3::ZERO, Vec3::X, Vec3::Z];
    let ramp = [
        vec3(5.0, 0.0, 0.0),
        vec3(6.0, 1.0, 0.0),
        vec3(5.0, 0.0, 1.0),
    ];
    assert_eq!(oriented(&[floor, ramp]), reversed(&[floor, ramp]));
    assert_eq!(normals(&read(&[floor], false)), [Vec3::NEG_Y / 2.0]);
}

#[test]
fn solids_keep_their_undersides_alone_stacked_or_joined_to_a_floor() {
    let stacked = [cube(), block(Vec3::Y * 4.0, Vec3::splat(4.0))].concat();
    let on_floor = [cube(), vec![[Vec3::ZERO, Vec3::NEG_X, Vec3::Z * 4.0]]].concat();
    for solid in [cube(), stacked, on_floor] {
        assert_eq!(oriented(&solid), solid);
    }
}

#[test]
fn a_solid_with_a_face_the_wrong_way_round_is_mended() {
    let cube = cube();
    assert_eq!(
        oriented(&[&reversed(&cube[..2]), &cube[2..]].concat()),
        cube
    );
}

#[test]
fn a_box_that_is_inside_out_gets_both_sides() {
    let inside_out = reversed(&cube());
    assert_eq!(oriented(&inside_out), [inside_out, cube()].concat());
}

#[test]
fn a_room_with_thick_walls_keeps_its_cavity() {
    let room = [cube(), reversed(&block(Vec3::splat(0.5), Vec3::splat(3.0)))].concat();
    assert_eq!(oriented(&room), room);
}

#[test]
fn an_inside_out_crate_under_a_leaning_tower_is_no_cavity() {
    let lean = |corner: Vec3| corner + Vec3::X * corner.y * 3.0;
    let tower: Vec<_> = cube().iter().map(|triangle| triangle.map(lean)).collect();
    let crate_ = reversed(&block(vec3(12.0, 0.0, 1.0), Vec3::ONE));
    let normals = normals(&read(&[crate_, tower].concat(), true));
    assert_eq!(normals[24..26], [Vec3::Y / 2.0; 2]);
}
