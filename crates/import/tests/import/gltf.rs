use base64::Engine;
use glam::Vec3;
use serde_json::json;
use skirmish_import::{Cause, ImportSettings, Mesh};

use crate::gltf_file::{FLOAT, File};
use crate::{assert_near, normals};

fn plain() -> File {
    File::triangle(json!([{"mesh": 0}]))
}

#[test]
fn a_mesh_is_placed_by_every_node_above_it() {
    let quarter_turn = [0.0, 0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()];
    let file = File::triangle(json!([
        {"mesh": 0, "rotation": quarter_turn, "translation": [1, 0, 0]},
        {"children": [0], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 0,5,0,1]},
    ]));
    let mesh = file.mesh().unwrap();
    assert_near(mesh.vertices()[1], [4.0, 5.0, 0.0]);
    assert_near(mesh.vertices()[2], [2.0, 5.0, -2.0]);
}

#[test]
fn a_mirrored_floor_still_faces_up() {
    let file = File::triangle(
        json!([{"mesh": 0, "scale": [-1, 1, 1], "children": [1]}, {"mesh": 0, "scale": [1, 1, -1]}]),
    );
    assert_eq!(normals(&file.mesh().unwrap()), [Vec3::Y / 2.0; 2]);
}

#[test]
fn only_the_default_scene_is_read_with_its_names() {
    let mut file = File::triangle(json!([{"mesh": 0}, {"mesh": 0, "name": "Yard"}]));
    file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1]}]);
    file.json["scene"] = json!(1);
    file.json["materials"] = json!([{"name": "Mud"}]);
    file.json["meshes"][0]["name"] = json!("Plane");
    file.primitive()["material"] = json!(0);
    let mesh = file.mesh().unwrap();
    assert_eq!(mesh.triangle_parts(), [0]);
    assert_eq!(
        mesh.parts()[0].names().collect::<Vec<_>>(),
        ["Mud", "Plane", "Yard"]
    );
}

#[test]
fn an_empty_scene_or_an_animated_colour_does_no_harm() {
    let mut file = plain();
    file.json["scenes"] = json!([{"nodes": [0]}, {"name": "Empty"}]);
    let channel = json!({"sampler": 0, "target": {"path": "pointer"}});
    file.json["animations"] = json!([{"channels": [channel], "samplers": []}]);
    assert_eq!(file.mesh(), plain().mesh());
}

#[test]
fn strips_and_fans_face_one_way_and_lines_are_skipped() {
    let mut file = plain();
    let positions = file.floats(&[
        [0.0, 0.0, 0.0],
        [0.0, 0.0, 1.0],
        [1.0, 0.0, 1.0],
        [1.0, 0.0, 0.0],
    ]);
    let strip = file.accessor(&[0, 1, 3, 2], 5121, "SCALAR", 4);
    let attributes = json!({"POSITION": positions});
    file.json["meshes"][0]["primitives"] = json!([
        {"attributes": attributes, "mode": 5, "indices": strip},
        {"attributes": attributes, "mode": 6},
        {"attributes": attributes, "mode": 1},
    ]);
    assert_eq!(normals(&file.mesh().unwrap()), [Vec3::Y / 2.0; 4]);
}

#[test]
fn quantised_interleaved_and_sparse_positions_are_read() {
    let mut file = plain();
    let positions = file.accessor(&[0, 0, 0, 9, 0, 0, 127, 9, 5, 5, 5], 5120, "VEC3", 3);
    file.json["bufferViews"][1]["byteStride"] = json!(4);
    let (places, values) = (file.view(&[2]), file.view(&[128, 0, 0]));
    file.json["accessors"][positions]["normalized"] = json!(true);
    file.json["accessors"][positions]["sparse"] = json!({"count": 1, "indices": {"bufferView": places, "componentType": 5121}, "values": {"bufferView": values}});
    file.primitive()["attributes"]["POSITION"] = json!(positions);
    assert_eq!(
        file.mesh().unwrap().vertices(),
        [Vec3::ZERO, Vec3::Z, Vec3::NEG_X]
    );
}

#[test]
fn buffers_may_be_embedded_or_beside_the_file_and_textures_missing() {
    let settings = ImportSettings::default();
    let mut file = plain();
    file.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    file.json["images"] = json!([{"uri": "missing.webp"}]);
    let encoded = base64::engine::general_purpose::STANDARD.encode(&file.buffer);
    file.json["buffers"][0]["uri"] =
        json!(format!("data:application/octet-stream;base64,{encoded}"));
    let text = format!("\u{feff}{}", file.json);
    assert_eq!(
        Mesh::from_bytes("level.gltf", text.as_bytes(), &settings),
        plain().mesh()
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.gltf");
    file.json["buffers"][0]["uri"] = json!("the%20level.bin");
    std::fs::write(&path, file.json.to_string()).unwrap();
    assert!(
        Mesh::load(&path, &settings)
            .unwrap_err()
            .to_string()
            .contains("the level.bin")
    );
    std::fs::write(folder.path().join("the level.bin"), &file.buffer).unwrap();
    assert_eq!(Mesh::load(&path, &settings), plain().mesh());
}

#[test]
fn a_mistake_is_reported_with_its_item_and_cause() {
    for (place, value, cause) in [
        (
            "/nodes/0/mesh",
            json!(4),
            "mesh 4 is used but does not exist",
        ),
        (
            "/nodes/0",
            json!({"children": [0]}),
            "node 0 is its own ancestor",
        ),
        (
            "/nodes",
            json!([{"children": [1, 1]}, {}]),
            "node 1 has more than one parent",
        ),
        (
            "/accessors/0/count",
            json!(4),
            "accessor 0: it runs past the end",
        ),
        (
            "/accessors/0/type",
            json!("VEC2"),
            "accessor 0: its elements have 2 numbers, not 3",
        ),
        ("/meshes", json!(7), "not valid glTF 2"),
    ] {
        let mut file = plain();
        *file.json.pointer_mut(place).unwrap() = value;
        let error = file.mesh().unwrap_err().to_string();
        assert!(
            error.starts_with("level.glb:") && error.contains(cause),
            "{error}"
        );
    }
    let mut file = plain();
    file.primitive()["indices"] = json!(file.accessor(&[0, 1, 3], 5121, "SCALAR", 3));
    assert!(
        file.mesh()
            .unwrap_err()
            .to_string()
            .ends_with("a triangle uses vertex 3, but there are 3")
    );
    let error = Mesh::from_bytes(
        "level.gltf",
        b"{\n\"nodes\": [,]}",
        &ImportSettings::default(),
    );
    assert_eq!(error.unwrap_err().line, Some(2));
}

#[test]
fn each_instance_is_placed_within_its_node_and_counts_towards_the_limits() {
    let mut file = File::triangle(json!([{"mesh": 0, "translation": [0, 5, 0]}]));
    let attributes = json!({
        "TRANSLATION": file.floats(&[[10.0, 0.0, 0.0], [20.0, 0.0, 0.0]]),
        "ROTATION": file.floats(&[[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]),
        "SCALE": file.floats(&[[-1.0, 1.0, 1.0], [2.0, 2.0, 2.0]]),
    });
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    let mesh = file.mesh().unwrap();
    assert_eq!(normals(&mesh), [Vec3::Y / 2.0, Vec3::Y * 2.0]);
    assert_near(mesh.vertices()[2], [9.0, 5.0, 0.0]);
    assert_near(mesh.vertices()[5], [18.0, 5.0, 0.0]);

    file.json["accessors"][2]["count"] = json!(20_000_000);
    let cause = file.mesh().unwrap_err().cause;
    assert!(
        matches!(
            cause,
            Cause::TooLarge {
                count: 60_000_000,
                ..
            }
        ),
        "{cause}"
    );
}

#[test]
fn morph_targets_are_applied_at_their_default_weights() {
    let mut file = plain();
    let raised = file.floats(&[[0.0, 4.0, 0.0]; 3]);
    file.primitive()["targets"] = json!([{"POSITION": raised}]);
    let height = |file: &File| file.mesh().unwrap().bounds().0.y;
    assert_eq!(height(&file), 0.0);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    assert_eq!(height(&file), 2.0);
    file.json["nodes"][0]["weights"] = json!([0.25]);
    assert_eq!(height(&file), 1.0);
}

#[test]
fn a_scene_past_the_limits_is_refused_from_its_declared_size() {
    let mut file = File::triangle(json!(vec![json!({"mesh": 0}); 1000]));
    file.json["accessors"][0] =
        json!({"componentType": FLOAT, "type": "VEC3", "count": 30_000_000});
    assert!(matches!(
        file.mesh().unwrap_err().cause,
        Cause::TooLarge {
            count: 60_000_000,
            ..
        }
    ));

    let chain: Vec<_> = (1..2000)
        .map(|child| json!({"children": [child]}))
        .chain([json!({"mesh": 0})])
        .collect();
    assert!(matches!(
        File::triangle(json!(chain)).mesh().unwrap_err().cause,
        Cause::TooLarge {
            what: "levels of nodes",
            ..
        }
    ));
}
