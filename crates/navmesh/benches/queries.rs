//! What each query costs, and allocates, on a baked yard of pillars.

use std::hint::black_box;
use std::sync::LazyLock;

use divan::Bencher;
use glam::{Vec2, Vec3};
use skirmish_navmesh::{BakeSettings, Filter, Level, Link, Location, NavMesh, Reach};

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

const SIDE: f32 = 160.0;
static ANY: Filter = Filter::new();

fn main() {
    divan::main();
}

/// Points that cover the unit square evenly and without a pattern.
fn scatter() -> impl Iterator<Item = Vec2> {
    (1..u16::MAX).map(|index| (Vec2::new(0.754_877_7, 0.569_840_3) * f32::from(index)).fract())
}

fn on_ground(place: Vec2) -> Vec3 {
    Vec3::new(place.x, 0.0, place.y)
}

/// 400 pillars and short walls on 160 m by 160 m.
static YARD: LazyLock<NavMesh> = LazyLock::new(|| {
    let mut level = Level::floor(Vec2::ZERO, Vec2::splat(SIDE), 0.0);
    let sizes = [[1.5, 3.0, 1.5], [7.0, 3.0, 0.5], [0.5, 3.0, 7.0]].map(Vec3::from_array);
    for (place, size) in scatter().zip(sizes.into_iter().cycle()).take(400) {
        let corner = on_ground(place * SIDE);
        level = level.and(Level::cuboid(corner, corner + size));
    }
    let mut mesh = NavMesh::bake(&level, &BakeSettings::default()).expect("the yard has a floor");
    mesh.prepare();
    mesh
});

static PLACES: LazyLock<Vec<Location>> = LazyLock::new(|| {
    let locate = |place| YARD.nearest(on_ground(place * SIDE), Reach::default(), &ANY);
    scatter().skip(400).filter_map(locate).take(1000).collect()
});

/// Times a query from each place in turn, with another place to aim at.
fn from_each_place<T>(bencher: Bencher, mut query: impl FnMut(Location, Location) -> T) {
    let pairs = (0..PLACES.len()).map(|index| (PLACES[index], PLACES[index * 37 % PLACES.len()]));
    for (from, to) in pairs.clone() {
        black_box(query(from, to));
    }
    let mut pairs = pairs.cycle();
    bencher
        .with_inputs(|| pairs.next().expect("a cycle has no end"))
        .bench_local_values(|(from, to)| query(from, to));
}

fn towards(from: Location, to: Location, metres: f32) -> Vec3 {
    from.position.move_towards(to.position, metres)
}

#[divan::bench(sample_size = 1000)]
fn nearest(bencher: Bencher) {
    from_each_place(bencher, |from, _| {
        YARD.nearest(from.position, Reach::default(), &ANY)
    });
}

#[divan::bench(sample_size = 1000)]
fn height_in_a_known_polygon(bencher: Bencher) {
    from_each_place(bencher, |from, _| {
        YARD.nearest_in(from.polygon, from.position)
    });
}

#[divan::bench(sample_size = 1000)]
fn slide_15_cm(bencher: Bencher) {
    from_each_place(bencher, |from, to| {
        YARD.slide(from, towards(from, to, 0.15), &ANY)
    });
}

#[divan::bench(sample_size = 1000)]
fn ray_10_m(bencher: Bencher) {
    from_each_place(bencher, |from, to| {
        YARD.ray(from, towards(from, to, 10.0), &ANY)
    });
}

#[divan::bench(sample_size = 1000)]
fn walls_within_2_m(bencher: Bencher) {
    from_each_place(bencher, |from, _| YARD.walls_near(from, 2.0, &ANY, |_| {}));
}

#[divan::bench(sample_size = 1000)]
fn connected(bencher: Bencher) {
    from_each_place(bencher, |from, to| YARD.connected(from, to, &ANY));
}

#[divan::bench(sample_size = 1000, sample_count = 10)]
fn random_point_within_10_m(bencher: Bencher) {
    let mut numbers = scatter()
        .flat_map(<[f32; 2]>::from)
        .collect::<Vec<_>>()
        .into_iter()
        .cycle();
    from_each_place(bencher, |from, _| {
        YARD.random_point(from, 10.0, &ANY, || numbers.next().unwrap_or_default())
    });
}

#[divan::bench(sample_size = 1000, sample_count = 10)]
fn path(bencher: Bencher) {
    from_each_place(bencher, |from, to| YARD.path(from, to, &ANY));
}

#[divan::bench(sample_size = 1000, sample_count = 10)]
fn path_with_stale_landmarks(bencher: Bencher) {
    let mut mesh = YARD.clone();
    let link = mesh
        .add_link(Link::default())
        .expect("the default link is valid");
    mesh.remove_link(link);
    from_each_place(bencher, |from, to| mesh.path(from, to, &ANY));
}

#[divan::bench(sample_count = 1000)]
fn costs_to_400_places_within_14_m(bencher: Bencher) {
    let source = PLACES[0];
    let offsets = scatter().map(|place| on_ground(place * 20.0 - 10.0));
    let locate = |offset| YARD.nearest(source.position + offset, Reach::default(), &ANY);
    let places: Vec<Location> = offsets.filter_map(locate).take(400).collect();
    let mut travels = Vec::new();
    let mut measure = || YARD.costs_from(source, places.iter().copied(), 30.0, &ANY, &mut travels);
    measure();
    bencher.bench_local(measure);
}

#[divan::bench(sample_count = 20)]
fn islands_and_landmarks(bencher: Bencher) {
    let mut stale = YARD.clone();
    bencher.bench_local(|| {
        let link = stale
            .add_link(Link::default())
            .expect("the default link is valid");
        stale.remove_link(link);
        stale.prepare();
    });
}

#[divan::bench(sample_size = 1000)]
fn clone(bencher: Bencher) {
    from_each_place(bencher, |_, _| YARD.clone());
}
