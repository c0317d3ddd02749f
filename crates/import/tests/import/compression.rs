//! Files from Blender, as real compressors wrote them.

use glam::Vec3;
use skirmish_import::{ImportSettings, Mesh, Rig, RootSettings};

use crate::normals;

const LEVELS: [&[u8]; 3] = [
    include_bytes!("compressed/level-instanced.glb"),
    include_bytes!("compressed/level-khr.glb"),
    include_bytes!("compressed/level-draco.glb"),
];
const KNIGHTS: [&[u8]; 2] = [
    include_bytes!("compressed/knight-meshopt.glb"),
    include_bytes!("compressed/knight-draco.glb"),
];

fn mesh(bytes: &[u8]) -> Mesh {
    Mesh::from_bytes("a.glb", bytes, &ImportSettings::default()).unwrap()
}

fn knight() -> Rig {
    Rig::from_bytes("a.glb", KNIGHTS[0], &ImportSettings::default()).unwrap()
}

#[track_caller]
fn assert_bounds(mesh: &Mesh, low: [f32; 3], high: [f32; 3]) {
    let found = mesh.bounds();
    let is_near = found.0.abs_diff_eq(low.into(), 0.02) && found.1.abs_diff_eq(high.into(), 0.02);
    assert!(is_near, "{found:?}");
}

#[test]
fn a_level_reads_the_same_with_meshopt_instancing_or_draco() {
    for level in LEVELS.map(mesh) {
        // The platform is inside out, and so has both its sides.
        assert_eq!(level.triangles().len(), 4 * 2 + 7 * 12);
        assert_bounds(&level, [-14.0, 0.0, -8.0], [14.0, 3.0, 8.0]);
        // The yards, bridge and ramp, both sides of the platform, then the tops of the solids.
        let ground = 2.0 * 192.0 + 16.0 + 12.0 + 2.0 * 16.0 + 16.0 + 3.0 + 4.0;
        let found: f32 = normals(&level).iter().map(|normal| normal.y.max(0.0)).sum();
        assert!((found - ground).abs() < 0.5, "{found}");
    }
}

#[test]
fn a_compressed_skin_stands_upright() {
    for knight in KNIGHTS.map(mesh) {
        assert_bounds(&knight, [-1.8, 0.0, -0.05], [0.15, 1.5, 0.05]);
    }
}

#[test]
fn compressed_clips_keep_their_motion() {
    let root = RootSettings::default();
    let end = *knight().root_track("Lunge", &root).unwrap().last().unwrap();
    assert!(
        end.position.abs_diff_eq(Vec3::NEG_Z * 2.0, 0.001),
        "{end:?}"
    );
    let end = *knight()
        .bone_track("Lunge", "Sword", &root)
        .unwrap()
        .last()
        .unwrap();
    assert!(
        end.position.abs_diff_eq(Vec3::new(0.2, 1.4, -0.6), 0.002),
        "{end:?}"
    );
}

#[test]
fn damaged_compressed_data_gives_a_sound_mesh_or_an_error() {
    let mut errors = 0;
    for file in LEVELS.iter().chain(&KNIGHTS) {
        let json_bytes = u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
        for place in (28 + json_bytes..file.len()).step_by(17) {
            let mut bytes = file.to_vec();
            bytes[place] ^= 0xa5;
            match Mesh::from_bytes("a.glb", &bytes, &ImportSettings::default()) {
                Ok(mesh) => assert!(mesh.triangle_positions().flatten().all(Vec3::is_finite)),
                Err(_) => errors += 1,
            }
        }
    }
    assert!(errors > 0);
}

/// Fights hash their tracks and their ground, so one bit here would part two players' games.
#[test]
fn tracks_and_vertices_have_the_same_bits_on_every_platform() {
    let rig = knight();
    let mut numbers = Vec::new();
    for root in [RootSettings::default(), RootSettings::bone("Hips")] {
        for clip in rig.clips() {
            for key in rig.root_track(clip, &root).unwrap() {
                numbers.extend(
                    [key.time, key.yaw]
                        .into_iter()
                        .chain(key.position.to_array()),
                );
            }
            for key in rig
                .bones()
                .flat_map(|bone| rig.bone_track(clip, bone, &root).unwrap())
            {
                numbers.extend(
                    key.position
                        .to_array()
                        .into_iter()
                        .chain(key.rotation.to_array()),
                );
            }
        }
    }
    for file in LEVELS.iter().chain(&KNIGHTS) {
        numbers.extend(
            mesh(file)
                .triangle_positions()
                .flatten()
                .flat_map(|at| at.to_array()),
        );
    }
    let fnv = |hash: u64, number: &f32| {
        (hash ^ u64::from(number.to_bits())).wrapping_mul(0x100_0000_01b3)
    };
    assert_eq!(
        numbers.iter().fold(0xcbf2_9ce4_8422_2325, fnv),
        5_709_172_664_382_604_654
    );
}
