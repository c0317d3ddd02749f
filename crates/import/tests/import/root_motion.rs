//! Which bone moves the actor when the settings name none.

use glam::Vec3;
use serde_json::json;
use skirmish_import::{RootKey, RootSettings};

use crate::assert_near;
use crate::clips::{HIPS, ROOT, animate, figure, rig, turns};
use crate::gltf_file::File;

fn root_track(file: &File) -> Vec<RootKey> {
    rig(file)
        .root_track("lunge", &RootSettings::default())
        .unwrap()
}

fn last_hand(file: &File) -> Vec3 {
    let track = rig(file).bone_track("lunge", "hand", &RootSettings::default());
    track.unwrap().last().unwrap().position
}

#[track_caller]
fn assert_in_place(file: &File) {
    let track = root_track(file);
    let is_still = |key: &RootKey| key.position == Vec3::ZERO && key.yaw == 0.0;
    assert!(track.iter().all(is_still), "{track:?}");
}

/// Adds a bone, and returns its index.
fn add_bone(file: &mut File, parent: usize, translation: [f32; 3]) -> usize {
    let bone = file.push("nodes", json!({"translation": translation}));
    let children = &mut file.json["nodes"][parent]["children"];
    let mut list = children.as_array().cloned().unwrap_or_default();
    list.push(bone.into());
    *children = list.into();
    bone
}

#[test]
fn a_swing_of_the_arm_moves_the_hand_and_not_the_actor() {
    let mut file = figure();
    file.json["nodes"][HIPS]["children"] = json!([]);
    let shoulder = add_bone(&mut file, HIPS, [0.0, 0.5, 0.0]);
    file.json["nodes"][shoulder]["children"] = json!([2]);
    animate(
        &mut file,
        shoulder,
        "LINEAR",
        &turns(&[0.0, 90_f32.to_radians()]),
    );
    assert_in_place(&file);
    assert_near(last_hand(&file), [-0.5, 1.5, 0.0]);
}

#[test]
fn a_spinning_kick_that_lunges_and_comes_back_is_in_place() {
    let mut file = figure();
    animate(
        &mut file,
        HIPS,
        "LINEAR",
        &turns(&[0.0, 2.0, 4.0, std::f32::consts::TAU]),
    );
    let hips = [
        [0.0, 1.0, 0.0],
        [0.0, 1.3, 0.6],
        [0.1, 0.8, 0.3],
        [0.0, 0.9, 0.125],
    ];
    animate(&mut file, HIPS, "LINEAR", &hips);
    assert_in_place(&file);
    assert_near(last_hand(&file), [0.0, 0.9, -0.625]);
}

#[test]
fn a_bow_is_in_place_however_far_it_takes_the_chest() {
    let mut file = figure();
    let chest = add_bone(&mut file, HIPS, [0.0, 0.6, 0.0]);
    for side in [-0.3, 0.3, 0.0, 0.1] {
        add_bone(&mut file, chest, [side, 0.1, 0.0]);
    }
    animate(
        &mut file,
        HIPS,
        "LINEAR",
        &[[0.0, 0.0, 0.0, 1.0], [0.6, 0.0, 0.0, 0.8]],
    );
    animate(&mut file, chest, "LINEAR", &turns(&[0.0, 0.1]));
    assert_in_place(&file);
}

#[test]
fn an_ik_target_or_a_camera_never_moves_the_actor() {
    let mut file = figure();
    let target = add_bone(&mut file, ROOT, [0.0; 3]);
    let camera = file.push("nodes", json!({}));
    for node in [target, camera] {
        animate(&mut file, node, "LINEAR", &[[0.0; 3], [0.0, 0.0, 3.0]]);
    }
    assert_in_place(&file);
}

#[test]
fn hips_that_travel_move_the_actor_but_do_not_turn_it() {
    let mut file = figure();
    // The meshes of a skinned figure can outnumber its joints.
    file.json["skins"] = json!([{"joints": [1, 2]}]);
    for _ in 0..5 {
        add_bone(&mut file, ROOT, [0.0; 3]);
    }
    animate(
        &mut file,
        HIPS,
        "LINEAR",
        &[[0.0, 1.0, 0.0], [0.0, 0.7, 3.0]],
    );
    animate(&mut file, HIPS, "LINEAR", &turns(&[0.0, 1.0]));
    let end = *root_track(&file).last().unwrap();
    assert_eq!((end.position, end.yaw), (Vec3::new(0.0, 0.0, -3.0), 0.0));
}

#[test]
fn a_root_bone_gives_all_its_motion_even_if_it_comes_back() {
    let mut file = figure();
    animate(
        &mut file,
        ROOT,
        "LINEAR",
        &[[0.0; 3], [0.0, 1.0, 0.1], [0.0; 3]],
    );
    assert_near(root_track(&file)[1].position, [0.0, 1.0, -0.1]);
}

#[test]
fn a_figure_that_stands_away_from_the_origin_swings_from_its_own_feet() {
    let mut file = figure();
    file.json["nodes"][ROOT]["translation"] = json!([6, 0, -4]);
    animate(
        &mut file,
        HIPS,
        "LINEAR",
        &turns(&[0.0, 90_f32.to_radians()]),
    );
    assert_near(last_hand(&file), [-0.5, 1.0, 0.0]);
}
