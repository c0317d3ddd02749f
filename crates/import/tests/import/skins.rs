//! Skinned meshes, which their joints place.

use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use crate::gltf_file::{FLOAT, File};
use crate::{assert_near, normals};

/// The triangle, with its first corner on joint 0, its second on joint 1 and its third on both.
fn skinned(joints: [serde_json::Value; 2], inverse_binds: [Mat4; 2]) -> File {
    let [first, second] = joints;
    let mut file =
        File::triangle(json!([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, first, second]));
    let numbers = inverse_binds.iter().flat_map(Mat4::to_cols_array);
    let bytes: Vec<u8> = numbers.flat_map(f32::to_le_bytes).collect();
    let matrices = file.accessor(&bytes, FLOAT, "MAT4", 2);
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": matrices}]);
    let joints = file.accessor(&[0, 1, 0, 0].repeat(3), 5121, "VEC4", 3);
    let weights = file.floats(&[
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.25, 0.75, 0.0, 0.0],
    ]);
    file.primitive()["attributes"]["JOINTS_0"] = json!(joints);
    file.primitive()["attributes"]["WEIGHTS_0"] = json!(weights);
    file
}

#[test]
fn a_vertex_is_placed_by_joint_times_inverse_bind_matrix_and_not_by_its_node() {
    let turn = Quat::from_rotation_x(-90_f32.to_radians());
    let inverse_bind = Mat4::from_scale_rotation_translation(Vec3::splat(0.01), turn, Vec3::ZERO);
    let joints = [
        json!({"translation": [0, 1, 0]}),
        json!({"translation": [0, 5, 0], "scale": [2, 2, 2]}),
    ];
    let mesh = skinned(joints, [inverse_bind; 2]).mesh().unwrap();
    assert_near(mesh.vertices()[0], [0.0, 1.0, 0.0]);
    assert_near(mesh.vertices()[1], [0.0, 5.02, 0.0]);
    assert_near(mesh.vertices()[2], [0.0175, 4.0, 0.0]);
}

#[test]
fn a_floor_that_its_joints_mirror_still_faces_up() {
    let mirror = || json!({"scale": [-1, 1, 1]});
    let mesh = skinned([mirror(), mirror()], [Mat4::IDENTITY; 2])
        .mesh()
        .unwrap();
    assert_eq!(normals(&mesh), [Vec3::Y / 2.0]);
}

#[test]
fn a_joint_that_the_skin_lacks_is_a_mistake() {
    let mut file = skinned([json!({}), json!({})], [Mat4::IDENTITY; 2]);
    file.json["skins"][0]["joints"] = json!([1]);
    let error = file.mesh().unwrap_err().to_string();
    assert!(
        error.ends_with("joint 1 is used but does not exist"),
        "{error}"
    );
}
