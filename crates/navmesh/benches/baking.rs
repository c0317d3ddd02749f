//! How baking and changes scale: `cargo bench -p skirmish-navmesh --bench baking`.
//!
//! Each argument is the side of a square map in metres, so each map is ten times the last.

use divan::{AllocProfiler, Bencher};
use glam::{Vec2, Vec3, vec2, vec3};
use skirmish_navmesh::{BakeSettings, Level, NavMesh, Shape};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const SIDES: [u16; 3] = [80, 252, 800];
/// The width of the squares that the terrain is made of.
const SQUARE: u16 = 4;

fn main() {
    divan::main();
}

fn settings() -> BakeSettings {
    BakeSettings::for_agent(0.6, 2.0)
}

/// Rolling ground with a hut on one square in seven.
fn countryside(side: u16) -> Level {
    let height = |at: Vec2| libm::sinf(at.x * 0.1) * libm::cosf(at.y * 0.13) * 2.0;
    let lines = || (0..side).step_by(SQUARE.into());
    let squares = lines()
        .flat_map(|x| lines().map(move |z| (x, z)))
        .map(|(x, z)| {
            let corner = vec2(x.into(), z.into());
            let ground = Level::floor(corner, corner + f32::from(SQUARE), 0.0)
                .map_vertices(|vertex| vertex.with_y(height(vec2(vertex.x, vertex.z))));
            if (x + 3 * z) % 7 == 0 {
                let base = vec3(corner.x, height(corner) - 1.0, corner.y);
                ground.and(Level::cuboid(base, base + vec3(2.5, 4.0, 2.0)))
            } else {
                ground
            }
        });
    squares.collect()
}

#[divan::bench(args = SIDES, sample_count = 3)]
fn bake(bencher: Bencher, side: u16) {
    let level = countryside(side);
    bencher.bench(|| NavMesh::bake(&level, &settings()));
}

#[divan::bench(args = SIDES, sample_count = 3)]
fn read_file(bencher: Bencher, side: u16) {
    let bytes = NavMesh::bake(&countryside(side), &settings())
        .unwrap()
        .to_bytes();
    bencher.bench(|| NavMesh::from_bytes(&bytes));
}

#[divan::bench(args = SIDES, sample_count = 200)]
fn move_one_obstacle(bencher: Bencher, side: u16) {
    let mut mesh = NavMesh::bake(&countryside(side), &settings()).unwrap();
    let barrel =
        |step: u8| Shape::cylinder(Vec3::new(26.0 + f32::from(step % 4), -3.0, 28.0), 0.5, 6.0);
    let id = mesh.add_obstacle(barrel(0)).unwrap();
    let mut step = 0_u8;
    bencher.bench_local(|| {
        step = step.wrapping_add(1);
        mesh.move_obstacle(id, barrel(step)).unwrap();
        mesh.update(usize::MAX)
    });
}
