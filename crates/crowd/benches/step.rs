//! A tick of a crowd at two sizes and one density, with the allocations that it makes.

use divan::{AllocProfiler, Bencher};
use glam::Vec3;
use skirmish_crowd::{AgentSettings, Avoidance, Crowd, OpenGround, Quality};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const DT: f32 = 1.0 / 30.0;
const SIZES: [u32; 2] = [1000, 10_000];
/// 16 m² for each agent.
const SPACING: f32 = 4.0;
/// Long enough for everyone to be served a route and for scratch lists to reach their size.
const WARM_UP_TICKS: u32 = 150;

fn main() {
    // One thread, so that the sizes compare and every allocation is counted.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    pool.unwrap().install(divan::main);
}

/// A square of agents, who walk 40 m to places inside it if `walking`.
fn crowd(agents: u32, avoidance: Avoidance, walking: bool) -> Crowd {
    let (mut crowd, side) = (Crowd::default(), agents.isqrt());
    let mut settings = AgentSettings::default();
    settings.avoidance = avoidance;
    for place in 0..agents {
        // A stride that shares no factor with the count scatters neighbours over the ids.
        let cell = place * 7919 % agents;
        let start = Vec3::new((cell % side) as f32, 0.0, (cell / side) as f32) * SPACING;
        let id = crowd.add(start, settings).unwrap();
        let (sine, cosine) = libm::sincosf(place as f32 * 2.4);
        let way = Vec3::new(cosine, 0.0, sine) * 40.0;
        let inside = (start + way).cmpge(Vec3::ZERO)
            & (start + way).cmple(Vec3::splat(side as f32 * SPACING));
        if walking {
            crowd
                .move_to(id, start + Vec3::select(inside, way, -way))
                .unwrap();
        }
    }
    (0..WARM_UP_TICKS).for_each(|_| _ = crowd.step(&OpenGround, DT));
    crowd
}

fn tick(bencher: Bencher, mut crowd: Crowd) {
    bencher.bench_local(|| crowd.step(&OpenGround, DT).len());
}

#[divan::bench(args = SIZES, sample_count = 100, sample_size = 1)]
fn orca(bencher: Bencher, agents: u32) {
    tick(bencher, crowd(agents, Avoidance::Orca, true));
}

#[divan::bench(args = SIZES, sample_count = 100, sample_size = 1)]
fn sampling_high(bencher: Bencher, agents: u32) {
    tick(
        bencher,
        crowd(agents, Avoidance::Sampling(Quality::High), true),
    );
}

#[divan::bench(args = SIZES, sample_count = 100, sample_size = 1)]
fn idle(bencher: Bencher, agents: u32) {
    tick(bencher, crowd(agents, Avoidance::Orca, false));
}

#[divan::bench(args = SIZES)]
fn clone(bencher: Bencher, agents: u32) {
    let crowd = crowd(agents, Avoidance::Orca, true);
    bencher.bench_local(|| crowd.clone());
}
