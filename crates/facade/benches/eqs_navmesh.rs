//! Environment queries on a navmesh among pillars.

#[path = "../tests/eqs/yard.rs"]
mod yard;

use divan::{AllocProfiler, Bencher};
use skirmish::adapters::eqs_navmesh::{MeshNavigation, SingleMesh};
use skirmish::eqs::*;
use skirmish::glam::Vec3;
use skirmish::navmesh::NavMesh;

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const MIDDLE: Vec3 = Vec3::new(25.0, 0.0, 25.0);

fn main() {
    divan::main();
}

/// 50 m square, with a pillar 2 m wide in every 6 m square.
fn pillars() -> NavMesh {
    let line = |z| (0..25).map(move |x| if x % 3 == 1 && z % 3 == 1 { '#' } else { '.' });
    let plan: String = (0..25).flat_map(|z| line(z).chain(['\n'])).collect();
    let mut mesh = yard::yard(&plan, 2.0);
    mesh.prepare();
    mesh
}

fn measure(bencher: Bencher, option: QueryOption, request: Request<u32>) {
    let (mesh, claims, mut runner) = (pillars(), Claims::new(), Runner::new());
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
#[divan::bench]
fn grid_projection_alone(bencher: Bencher) {
    measure(bencher, grid_of_441(), Request::new(MIDDLE));
}

#[divan::bench]
fn grid_single_paths(bencher: Bencher) {
    let test = Pathfinding::new().mode(PathMode::Length);
    measure(
        bencher,
        grid_of_441().test(test, Rules::new()),
        Request::new(MIDDLE),
    );
}

#[divan::bench]
fn grid_batch_paths(bencher: Bencher) {
    let test = PathfindingBatch::new().mode(PathMode::Length);
    measure(
        bencher,
        grid_of_441().test(test, Rules::new()),
        Request::new(MIDDLE),
    );
}

/// A melee enemy's search for a spot on a ring round its target.
#[divan::bench]
fn strafe(bencher: Bencher) {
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
    measure(bencher, option, request.mode(RunMode::RandomTop25));
}
