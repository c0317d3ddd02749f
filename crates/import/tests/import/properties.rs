use glam::{Quat, Vec2, Vec3};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use skirmish_import::{ImportSettings, Mesh, Rig, RootSettings};

use crate::{clips, normals};

/// The outline of a bar chart, from any of its corners: concave, with corners in line and repeated.
fn skyline(heights: &[u8], start: Index) -> Vec<Vec2> {
    let mut outline = vec![Vec2::ZERO, Vec2::new(heights.len() as f32, 0.0)];
    for (bar, &height) in heights.iter().enumerate().rev() {
        outline.extend([bar + 1, bar].map(|x| Vec2::new(x as f32, height.into())));
    }
    let start = start.index(outline.len());
    outline.rotate_left(start);
    outline
}

fn is_sound(mesh: &Mesh) -> bool {
    mesh.triangle_positions().flatten().all(Vec3::is_finite)
        && mesh.triangle_parts().len() == mesh.triangles().len()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_concave_face_is_covered_exactly_once(
        heights in prop::collection::vec(1..5_u8, 1..12),
        start: Index,
        tilt in prop_oneof![Just([0.0; 3]), prop::array::uniform3(-3.0..3.0_f32)],
    ) {
        let turn = Quat::from_scaled_axis(tilt.into());
        let outline = skyline(&heights, start);
        let corners = outline.iter().map(|corner| turn * corner.extend(0.0));
        let vertices: String = corners.map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).collect();
        let face: String = (1..=outline.len()).map(|number| format!(" {number}")).collect();
        let text = format!("{vertices}f{face}");
        let mesh = Mesh::from_bytes("face.obj", text.as_bytes(), &ImportSettings::default()).unwrap();

        let areas: Vec<f32> = normals(&mesh).iter().map(|normal| normal.dot(turn * Vec3::Z)).collect();
        let expected: f32 = heights.iter().copied().map(f32::from).sum();
        prop_assert_eq!(areas.len(), outline.len() - 2);
        prop_assert!(areas.iter().all(|area| *area > -1e-3), "{:?}", areas);
        prop_assert!((areas.iter().sum::<f32>() - expected).abs() < 1e-2);
    }

    #[test]
    fn any_obj_text_gives_a_sound_mesh_or_an_error(
        lines in prop::collection::vec("[vvfg#]( (-?[0-4]|[1-3]|[1-3]/|1e38|\\\\)){2,6}", 0..6),
    ) {
        let text = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n{}", lines.join("\n"));
        match Mesh::from_bytes("level.obj", text.as_bytes(), &ImportSettings::default()) {
            Ok(mesh) => prop_assert!(is_sound(&mesh)),
            Err(error) => prop_assert!(error.line > Some(4)),
        }
    }

    #[test]
    fn a_damaged_glb_gives_sound_results_or_an_error(
        changes in prop::collection::vec((any::<Index>(), select(b"01239\0\x7f\xff".as_slice())), 1..3),
        only_digits: bool,
        cut: Index,
    ) {
        let mut file = clips::figure();
        clips::animate(&mut file, 1, "CUBICSPLINE", &[[1.0, 2.0, 3.0]; 6]);
        clips::animate(&mut file, 0, "LINEAR", &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.6, 0.0, 0.8]]);
        let mut bytes = file.glb();
        let settings = ImportSettings::default();
        prop_assert!(Mesh::from_bytes("a.glb", &bytes[..cut.index(bytes.len())], &settings).is_err());

        // A changed digit leaves the JSON valid, and so reaches the checks behind it.
        let places: Vec<_> = (0..bytes.len()).filter(|&at| !only_digits || bytes[at].is_ascii_digit()).collect();
        for (place, byte) in changes {
            bytes[*place.get(&places)] = byte;
        }
        prop_assert!(Mesh::from_bytes("a.glb", &bytes, &settings).iter().all(is_sound));
        let rig = Rig::from_bytes("a.glb", &bytes, &settings);
        if let Ok(track) = rig.and_then(|rig| rig.bone_track("lunge", "hand", &RootSettings::default())) {
            prop_assert!(track.iter().all(|key| key.position.is_finite() && key.rotation.is_finite()));
            prop_assert!(track.is_sorted_by(|a, b| a.time < b.time));
        }
    }
}
