//! How baking and changes scale: `cargo bench -p skirmish-navmesh --bench baking`.
//!
//! Each argument is ten times the last: a map of that side in metres, or that many things in one.

use divan::{AllocProfiler, Bencher};
use glam::{Vec2, Vec3, vec2, vec3};
use skirmish_navmesh::{Area, BakeSettings, JumpLimits, Level, Link, NavMesh, Shape};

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
fn bake_with_jumps(bencher: Bencher, side: u16) {
    let (level, settings) = (
        countryside(side),
        settings().with_jumps(JumpLimits::default()),
    );
    bencher.bench(|| NavMesh::bake(&level, &settings));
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

const COUNTS: [u16; 3] = [100, 1000, 10_000];

/// A 500 m floor with this many obstacles, volumes and links, 5 m apart from one corner outward.
fn cluttered(count: u16) -> NavMesh {
    let level = Level::floor(Vec2::ZERO, Vec2::splat(505.0), 0.0);
    let mut mesh = NavMesh::bake(&level, &settings()).unwrap();
    let side = count.isqrt();
    for index in 0..count {
        let at =
            vec3((index % side).into(), 0.0, (index / side).into()) * 5.0 + vec3(2.0, 0.0, 2.0);
        mesh.add_obstacle(Shape::cylinder(at, 0.4, 2.0)).unwrap();
        mesh.add_volume(Shape::cylinder(at + Vec3::X * 2.5, 0.8, 1.0), Area(1))
            .unwrap();
        mesh.add_link(Link::two_way(at - Vec3::Z * 1.3, at + Vec3::Z * 1.3))
            .unwrap();
    }
    mesh.finish_changes();
    mesh
}

/// Times a change that goes to and fro in one tile, and the rebuild that follows.
fn to_and_fro(bencher: Bencher, mut mesh: NavMesh, mut change: impl FnMut(&mut NavMesh, Vec3)) {
    let mut x = 9.0;
    bencher.bench_local(|| {
        x = 19.0 - x;
        change(&mut mesh, vec3(x, 0.0, 9.5));
        mesh.finish_changes();
    });
}

#[divan::bench(args = COUNTS, sample_count = 200)]
fn move_an_obstacle_among(bencher: Bencher, count: u16) {
    let mesh = cluttered(count);
    let (id, _) = mesh.obstacles().next().unwrap();
    to_and_fro(bencher, mesh, |mesh, at| {
        mesh.move_obstacle(id, Shape::cylinder(at, 0.4, 2.0))
            .unwrap();
    });
}

#[divan::bench(args = COUNTS, sample_count = 200)]
fn move_a_volume_among(bencher: Bencher, count: u16) {
    let mesh = cluttered(count);
    let (id, ..) = mesh.volumes().next().unwrap();
    to_and_fro(bencher, mesh, |mesh, at| {
        mesh.move_volume(id, Shape::cylinder(at, 0.8, 1.0)).unwrap();
    });
}

#[divan::bench(args = COUNTS, sample_count = 200)]
fn move_a_link_among(bencher: Bencher, count: u16) {
    let mesh = cluttered(count);
    let mut id = mesh.links().next().unwrap().id;
    to_and_fro(bencher, mesh, |mesh, at| {
        mesh.remove_link(id);
        id = mesh.add_link(Link::two_way(at, at + Vec3::Z)).unwrap();
    });
}
