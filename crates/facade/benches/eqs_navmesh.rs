//! Environment queries on a baked navmesh among pillars.

use divan::{AllocProfiler, Bencher};
use skirmish::adapters::eqs_navmesh::{MeshNavigation, SingleMesh};
use skirmish::eqs::*;
use skirmish::glam::{Vec2, Vec3};
use skirmish::navmesh::{BakeSettings, Level, NavMesh};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

/// Metres between pillars. Each divides the level into an even number of squares.
const PITCHES: [u8; 2] = [4, 8];
const MIDDLE: Vec3 = Vec3::new(24.0, 0.0, 24.0);

fn main() {
    divan::main();
}

/// 48 m square, with a pillar in the middle of each square of `pitch` metres, a quarter as wide.
fn pillars(pitch: u8) -> NavMesh {
    let (count, pitch) = (48 / pitch, f32::from(pitch));
    let mut level = Level::floor(Vec2::ZERO, Vec2::splat(48.0), 0.0);
    for (x, z) in (0..count).flat_map(|x| (0..count).map(move |z| (x, z))) {
        let center = Vec3::new(f32::from(x) + 0.5, 0.0, f32::from(z) + 0.5) * pitch;
        let half = Vec3::new(pitch / 8.0, 15.0, pitch / 8.0);
        level = level.and(Level::cuboid(center - half, center + half));
    }
    let mut mesh = NavMesh::bake(&level, &BakeSettings::for_agent(0.4, 1.8)).unwrap();
    mesh.prepare();
    mesh
}

fn measure(bencher: Bencher, pitch: u8, option: QueryOption, request: Request<u32>) {
    let (mesh, claims, mut runner) = (pillars(pitch), Claims::new(), Runner::new());
    let navigation = MeshNavigation(SingleMesh::new(&mesh));
    let world = Services::new().with_navigation(&navigation);
    let query = Query::builder("bench").option(option).build().unwrap();
    assert_eq!(
        runner.run(&query, &world, &request, &claims).status,
        Status::Success
    );
    bencher.bench_local(|| runner.run(&query, &world, &request, &claims));
}

fn grid_of_441() -> QueryOption {
    QueryOption::new(Grid::new().half_size(10))
}

/// The share of the two benchmarks below that is not pathfinding.
#[divan::bench(args = PITCHES)]
fn grid_projection_alone(bencher: Bencher, pitch: u8) {
    measure(bencher, pitch, grid_of_441(), Request::new(MIDDLE));
}

#[divan::bench(args = PITCHES)]
fn grid_single_paths(bencher: Bencher, pitch: u8) {
    let test = Pathfinding::new().mode(PathMode::Length);
    measure(
        bencher,
        pitch,
        grid_of_441().test(test, Rules::new()),
        Request::new(MIDDLE),
    );
}

#[divan::bench(args = PITCHES)]
fn grid_batch_paths(bencher: Bencher, pitch: u8) {
    let test = PathfindingBatch::new().mode(PathMode::Length);
    measure(
        bencher,
        pitch,
        grid_of_441().test(test, Rules::new()),
        Request::new(MIDDLE),
    );
}

/// A melee enemy's search for a spot on a ring round its target.
#[divan::bench(args = PITCHES)]
fn strafe(bencher: Bencher, pitch: u8) {
    let sideways = Dot::new()
        .a(Direction::line("Querier", "Target"))
        .mode(DotMode::Flat);
    let option = QueryOption::new(Circle::new().around("Target").radius(5.5).spacing(1))
        .test(Distance::new().to("Target"), Rules::at_least(4.8))
        .test(Distance::new(), Rules::at_least(1.5))
        .test(sideways, Rules::at_most(0.45))
        .test(Unclaimed::new(), Rules::require(true))
        .test(Pathfinding::new(), Rules::require(true));
    let request = Request::new(MIDDLE + Vec3::X * 4.0).context("Target", [MIDDLE]);
    measure(bencher, pitch, option, request.mode(RunMode::RandomTop25));
}
