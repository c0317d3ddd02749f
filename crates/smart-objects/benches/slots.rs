//! Finding and claiming slots in worlds of two sizes and one density.

use divan::{Bencher, black_box};
use skirmish_smart_objects::glam::{Vec3, vec3};
use skirmish_smart_objects::*;

fn main() {
    divan::main();
}

/// Places 3 m apart in a square.
fn place(index: u32, count: u32) -> Vec3 {
    let side = count.isqrt() | 1;
    vec3((index % side) as f32, 0.0, (index / side) as f32) * 3.0
}

/// Finds the slots of one activity of four within 10 m, claims the nearest and releases it. The
/// searches are scattered over the ground that `visited` of the `count` objects take up.
fn find_and_claim(bencher: Bencher, count: u32, visited: u32) {
    let kinds = [0, 1, 2, 3]
        .map(|tag| ObjectDefinition::new([SlotDefinition::new(()).tag(Tag(tag))]).unwrap());
    let mut objects = SmartObjects::new();
    for index in 0..count {
        let pose = Pose::at(place(index, count));
        objects.add(&kinds[index as usize % 4], pose).unwrap();
    }
    let (user, mut search) = (User::new(1), Search::near(Vec3::ZERO, 10.0).tags(Tag(2)));
    let mut index = 0;
    bencher.bench_local(|| {
        index = (index + 7919) % visited;
        search.center = place(index, visited);
        let slot = objects.find(user, &search)[0].id();
        let claim = objects.claim(user, slot).unwrap();
        black_box(objects.release(claim))
    });
}

/// The agents keep to a district of 100 m by 100 m.
#[divan::bench(args = [1_000, 100_000], sample_size = 100, sample_count = 500)]
fn in_one_district(bencher: Bencher, count: u32) {
    find_and_claim(bencher, count, 1_000);
}

/// In the large world, each search finds nothing of its own in the processor's cache.
#[divan::bench(args = [1_000, 100_000], sample_size = 100, sample_count = 500)]
fn all_over_the_world(bencher: Bencher, count: u32) {
    find_and_claim(bencher, count, count);
}
