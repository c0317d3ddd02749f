//! The cases that must give the same bits on every platform.

use std::error::Error;

use glam::{Vec2, Vec3, Vec3Swizzles};
use skirmish::load::{Loader, MemoryFiles};
use skirmish::navmesh::{BakeSettings, Level, NavMesh, Shape};
use skirmish::scenario::Scenario;

const HERTZ: u16 = 30;
const SECONDS: u16 = 60;

/// Does a case's work, and gives a hash of its outcome.
pub type Case = fn() -> Result<u64, Box<dyn Error>>;

/// Every case, with its name.
pub const CASES: &[(&str, Case)] = &[
    ("guardian", || play(&Scenario::builtin("guardian")?)),
    ("stealth", || play(&Scenario::builtin("stealth")?)),
    ("ambush", || play(&Scenario::builtin("ambush")?)),
    ("battle", battle),
    ("bake", bake),
    ("imported rig", imported_rig),
];

/// The digest of the case at this index of [`CASES`].
///
/// # Panics
/// If the case fails.
#[expect(unsafe_code, reason = "no other symbol has this name")]
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_digest(case: usize) -> u64 {
    let (name, run) = CASES[case];
    run().unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn play(scenario: &Scenario) -> Result<u64, Box<dyn Error>> {
    let mut run = scenario.start()?;
    for _ in 0..SECONDS * HERTZ {
        run.step(1.0 / f32::from(HERTZ), &())?;
    }
    Ok(run.sim.digest()?)
}

fn battle() -> Result<u64, Box<dyn Error>> {
    let mut scenario = Scenario::builtin("battle")?;
    scenario.set_enemies(16)?;
    play(&scenario)
}

/// Rolling hills with blocks on them, off the voxel grid, and then cut by a turned obstacle.
fn bake() -> Result<u64, Box<dyn Error>> {
    let mut level = Level::default();
    for index in 0..400_u16 {
        let corner = Vec2::new(f32::from(index % 20), f32::from(index / 20)) * 2.0;
        level = level.and(Level::floor(corner, corner + 2.0, 0.0));
        if index % 13 == 0 {
            let low = Vec3::new(corner.x, -1.0, corner.y);
            level = level.and(Level::cuboid(low, low + Vec3::new(1.3, 3.5, 2.9)));
        }
    }
    let level = level.map_vertices(|vertex| {
        let hill = Vec2::from_angle(vertex.x / 4.0).y * Vec2::from_angle(vertex.z / 5.0).x;
        let turned = Vec2::from_angle(0.6).rotate(vertex.xz());
        Vec3::new(turned.x, vertex.y + 1.5 * hill, turned.y)
    });
    let mut mesh = NavMesh::bake(&level, &BakeSettings::default())?;
    mesh.add_obstacle(Shape::Box {
        centre: Vec3::new(5.0, 0.0, 28.0),
        half_extents: Vec3::new(4.0, 3.0, 0.5),
        yaw_degrees: 23.0,
    })?;
    mesh.finish_changes();
    let corners = mesh.polygons().flat_map(|polygon| polygon.corners());
    let bits = corners.flat_map(|corner| corner.to_array().map(f32::to_bits));
    Ok(bits.fold(mesh.digest(), |hash, bits| {
        hash.wrapping_mul(31).wrapping_add(bits.into())
    }))
}

/// A fight on a level from Blender, with a rig from Blender.
fn imported_rig() -> Result<u64, Box<dyn Error>> {
    let mut files = MemoryFiles::default();
    macro_rules! embed {
        ($($path:literal),*) => {$(
            let bytes = include_bytes!(concat!("../../../crates/facade/tests/sim/blender/", $path));
            files.insert($path, &bytes[..]);
        )*};
    }
    embed!("scenario.ron", "knight.glb", "level.glb");
    play(&Scenario::load(&Loader::new(), &files, "scenario.ron")?)
}
