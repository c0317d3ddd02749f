//! The cost of the crate's own work, in a world that asks nothing of the game.

use std::{hint::black_box, mem::take, sync::Arc};

use divan::{AllocProfiler, Bencher, counter::ItemsCount};
use skirmish_eqs::{glam::Vec3, *};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

fn main() {
    divan::main();
}

/// Actors stand 4 m apart, a hundred to a row.
fn place(actor: u32) -> Vec3 {
    Vec3::new((actor % 100) as f32, 0.0, (actor / 100) as f32) * 4.0
}

fn scheduler_with_claims(count: u32) -> Scheduler {
    let mut scheduler = Scheduler::new();
    scheduler.set_budget(u32::MAX);
    for actor in 0..count {
        scheduler
            .claims_mut()
            .claim(actor, place(actor), 1.0)
            .unwrap();
    }
    scheduler
}

/// 32 actors each pick and claim one of 35 spots round a target, among so many claims.
#[divan::bench(args = [1_000, 10_000])]
fn strafe(bencher: Bencher, claims: u32) {
    const ASKERS: u32 = 32;
    let sideways = Dot::new()
        .a(Direction::line("Querier", "Target"))
        .mode(DotMode::Flat);
    let ring = QueryOption::new(Circle::new().around("Target").radius(5.5).spacing(1))
        .projection(Onto::None)
        .test(Distance::new().to("Target"), Rules::at_least(4.8))
        .test(Distance::new(), Rules::at_least(1.5))
        .test(sideways, Rules::at_most(0.45))
        .test(Unclaimed::new(), Rules::require(true));
    let query = Query::builder("strafe")
        .mode(RunMode::RandomTop25)
        .option(ring);
    let query = Arc::new(query.build().unwrap());
    let (mut scheduler, mut request, mut key) =
        (scheduler_with_claims(claims), Request::default(), 0);
    let mut update = || {
        for _ in 0..ASKERS {
            key += 1;
            let actor = (key * 7_919 % u64::from(claims)) as u32;
            request = (take(&mut request).reuse(Item::actor(actor, place(actor))))
                .context(0, [place(actor) + Vec3::X * 4.0])
                .random_key(key)
                .claim(1.0);
            scheduler.submit(&query, &request).unwrap();
        }
        scheduler.update(&Services::new()).count()
    };
    (0..1_000).for_each(|_| assert_eq!(update(), ASKERS as usize));
    bencher.counter(ItemsCount::new(ASKERS)).bench_local(update);
}

#[divan::bench]
fn score_a_grid_of_441(bencher: Bencher) {
    let grid = (QueryOption::new(Grid::new().half_size(10)).projection(Onto::None))
        .test(Distance::new(), Rules::score(-1))
        .test(Dot::new(), Rules::score(1));
    let query: Query = Query::builder("grid").option(grid).build().unwrap();
    let (mut runner, request, claims) = (Runner::new(), Request::default(), Claims::new());
    let mut run = || runner.run(&query, &Services::new(), &request, &claims);
    assert_eq!(run().status, Status::Success);
    bencher.bench_local(run);
}

#[divan::bench]
fn clone_with_10_000_claims(bencher: Bencher) {
    let scheduler = scheduler_with_claims(10_000);
    bencher.bench_local(|| black_box(&scheduler).clone());
}
