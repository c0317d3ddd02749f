use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};
use serde_json::json;
use skirmish_import::{Cause, Forward, ImportSettings, Rig, RootSettings, Up};

use crate::assert_near;
use crate::gltf_file::File;

pub const ROOT: usize = 0;
pub const HIPS: usize = 1;

/// Hips a metre up, and a hand half a metre ahead of them.
pub fn figure() -> File {
    let mut file = File::triangle(json!([
        {"name": "root", "children": [1], "mesh": 0},
        {"name": "hips", "children": [2], "translation": [0, 1, 0]},
        {"name": "hand", "translation": [0, 0, 0.5]},
    ]));
    file.json["animations"] = json!([{"name": "lunge", "channels": [], "samplers": []}]);
    file
}

/// Adds a channel with a key each second.
pub fn animate<const N: usize>(
    file: &mut File,
    node: usize,
    interpolation: &str,
    values: &[[f32; N]],
) {
    let keys = values.len() / if interpolation == "CUBICSPLINE" { 3 } else { 1 };
    let input = file.floats(&(0..keys).map(|key| [key as f32]).collect::<Vec<_>>());
    let output = file.floats(values);
    let clip = &mut file.json["animations"][0];
    let samplers = clip["samplers"].as_array_mut().unwrap();
    samplers.push(json!({"input": input, "output": output, "interpolation": interpolation}));
    let path = if N == 4 { "rotation" } else { "translation" };
    let channel = json!({"sampler": samplers.len() - 1, "target": {"node": node, "path": path}});
    clip["channels"].as_array_mut().unwrap().push(channel);
}

pub fn rig(file: &File) -> Rig {
    Rig::from_bytes("knight.glb", &file.glb(), &ImportSettings::default()).unwrap()
}

pub fn turns(angles: &[f32]) -> Vec<[f32; 4]> {
    angles
        .iter()
        .map(|&angle| Quat::from_rotation_y(angle).to_array())
        .collect()
}

#[test]
fn a_step_forward_is_along_minus_z_whichever_way_the_file_faces() {
    for (forward, ahead) in [
        (Forward::PlusZ, Vec3::Z),
        (Forward::MinusZ, Vec3::NEG_Z),
        (Forward::PlusX, Vec3::X),
        (Forward::MinusX, Vec3::NEG_X),
    ] {
        let mut file = figure();
        let end = Vec3::ONE + ahead * 3.0 + ahead.cross(Vec3::Y);
        animate(&mut file, ROOT, "LINEAR", &[[1.0; 3], end.into()]);
        let mut root = RootSettings::default();
        root.forward = forward;
        let track = rig(&file).root_track("lunge", &root).unwrap();
        assert_eq!(
            (track[0].time, track[0].position, track[1].time),
            (0.0, Vec3::ZERO, 1.0)
        );
        assert_near(track[1].position, [1.0, 0.0, -3.0]);
    }
}

#[test]
fn motion_is_in_metres_under_a_turned_and_scaled_armature() {
    let mut file = figure();
    file.json["nodes"][ROOT]["rotation"] = json!(Quat::from_rotation_x(FRAC_PI_2).to_array());
    file.json["nodes"][ROOT]["scale"] = json!([0.1, 0.1, 0.1]);
    animate(
        &mut file,
        HIPS,
        "LINEAR",
        &[[0.0, 0.0, -100.0], [0.0, 200.0, -100.0]],
    );
    let rig = Rig::from_bytes("knight.glb", &file.glb(), &ImportSettings::new(Up::Y, 0.1)).unwrap();
    assert_near(
        rig.root_track("lunge", &RootSettings::default()).unwrap()[1].position,
        [0.0, 0.0, -2.0],
    );
}

#[test]
fn yaw_is_not_wrapped() {
    let mut file = figure();
    let angles = [0.0, 2.0, 4.0, 6.0, 8.0];
    animate(&mut file, ROOT, "LINEAR", &turns(&angles));
    let track = rig(&file)
        .root_track("lunge", &RootSettings::default())
        .unwrap();
    assert!(
        track.len() == 5
            && track
                .iter()
                .zip(angles)
                .all(|(key, angle)| (key.yaw - angle).abs() < 1e-4),
        "{track:?}"
    );
}

#[test]
fn a_forward_roll_is_no_turn() {
    let mut file = figure();
    let roll = [0.0, 0.5, 1.0, 1.5, 2.0].map(|turn| Quat::from_rotation_x(turn * PI).to_array());
    animate(&mut file, HIPS, "LINEAR", &roll);
    let track = rig(&file)
        .root_track("lunge", &RootSettings::bone("hips"))
        .unwrap();
    assert!(track.iter().all(|key| key.yaw.abs() < 1e-4), "{track:?}");
}

#[test]
fn a_root_that_is_keyed_but_still_is_passed_over() {
    let mut file = figure();
    animate(&mut file, ROOT, "LINEAR", &[[0.0; 3]; 2]);
    animate(
        &mut file,
        HIPS,
        "LINEAR",
        &[[0.0, 1.0, 0.0], [0.0, 0.75, 2.0]],
    );
    let end = |root| rig(&file).root_track("lunge", &root).unwrap()[1].position;
    assert_near(end(RootSettings::default()), [0.0, 0.0, -2.0]);
    assert_near(end(RootSettings::bone("hips")), [0.0, -0.25, -2.0]);
    assert_near(end(RootSettings::hips("hips")), [0.0, 0.0, -2.0]);
    assert_near(end(RootSettings::bone("root")), [0.0; 3]);
}

#[test]
fn a_bone_track_keeps_only_what_the_root_track_does_not() {
    let mut file = figure();
    animate(
        &mut file,
        ROOT,
        "LINEAR",
        &[[7.0, 0.0, 0.0], [9.0, 0.0, 4.0]],
    );
    animate(&mut file, ROOT, "LINEAR", &turns(&[0.0, 1.0]));
    animate(&mut file, HIPS, "LINEAR", &turns(&[0.0, FRAC_PI_2]));
    let track = rig(&file)
        .bone_track("lunge", "hand", &RootSettings::default())
        .unwrap();
    assert_near(track[0].position, [0.0, 1.0, -0.5]);
    let end = track.last().unwrap();
    assert_near(end.position, [-0.5, 1.0, 0.0]);
    assert_near(end.rotation * Vec3::Z, [-1.0, 0.0, 0.0]);
}

#[test]
fn steps_and_splines_get_the_keys_that_a_linear_track_needs() {
    let track = |interpolation, distances: &[f32]| {
        let mut file = figure();
        animate(
            &mut file,
            ROOT,
            interpolation,
            &distances.iter().map(|&z| [0.0, 0.0, z]).collect::<Vec<_>>(),
        );
        let track = rig(&file)
            .root_track("lunge", &RootSettings::default())
            .unwrap();
        track
            .iter()
            .map(|key| (key.time, -key.position.z))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        track("STEP", &[0.0, 2.0]),
        [(0.0, 0.0), (0.9999, 0.0), (1.0, 2.0)]
    );
    // The slopes of t³ + t, with ones outside the span that must not be used.
    let keys = track("CUBICSPLINE", &[9.0, 0.0, 1.0, 4.0, 2.0, 9.0]);
    assert_eq!(keys.last(), Some(&(1.0, 2.0)));
    for pair in keys.windows(2) {
        let (time, distance) = ((pair[0].0 + pair[1].0) / 2.0, (pair[0].1 + pair[1].1) / 2.0);
        assert!(
            (distance - time * time * time - time).abs() < 0.0021,
            "{keys:?}"
        );
    }
}

#[test]
fn a_hand_follows_its_arc_between_two_keys() {
    let mut file = figure();
    animate(&mut file, HIPS, "LINEAR", &turns(&[0.0, 3.0]));
    let track = rig(&file)
        .bone_track("lunge", "hand", &RootSettings::default())
        .unwrap();
    for pair in track.windows(2) {
        let turn = Quat::from_rotation_y(3.0 * (pair[0].time + pair[1].time) / 2.0);
        let on_arc = Vec3::Y + turn * Vec3::new(0.0, 0.0, -0.5);
        assert!(pair[0].position.midpoint(pair[1].position).distance(on_arc) < 0.0021);
    }
    assert!(track.len() < 40, "{}", track.len());
}

#[test]
fn a_bone_that_turns_on_the_spot_keeps_an_even_pace() {
    let mut file = figure();
    animate(&mut file, 2, "LINEAR", &turns(&[0.0, 3.0]));
    let track = rig(&file)
        .bone_track("lunge", "hand", &RootSettings::default())
        .unwrap();
    for pair in track.windows(2) {
        let turn = Quat::from_rotation_y(3.0 * (0.75 * pair[0].time + 0.25 * pair[1].time));
        let blade = pair[0].rotation.lerp(pair[1].rotation, 0.25) * Vec3::Z;
        assert!(blade.distance(turn * Vec3::NEG_Z) < 0.0021);
    }
}

#[test]
fn an_unknown_name_is_reported_with_the_valid_ones() {
    let rig = rig(&figure());
    let error = rig
        .root_track("Lunge", &RootSettings::default())
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "knight.glb: there is no clip `Lunge`; the file has `lunge`"
    );
    let error = rig
        .bone_track("lunge", "foot", &RootSettings::default())
        .unwrap_err();
    let valid = ["root", "hips", "hand"].map(String::from).into();
    assert_eq!(
        error.cause,
        Cause::UnknownBone {
            name: "foot".into(),
            valid
        }
    );
}
