use glam::Vec3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skirmish_crowd::{AgentSettings, Avoidance, Crowd, OpenGround};

use crate::scene::{DT, METHODS, Scene, at};
use crate::yard::Yard;

pub const MAZE: Yard = Yard(&[
    "......#.........",
    "......#....##...",
    "..##.......##...",
    "..##..#.........",
    "......#.........",
    "####..#####..###",
    "................",
    "....#......#....",
    "................",
]);

/// A start, a goal, a radius, a speed and a method.
pub type Walker = (usize, usize, f32, f32, usize);

fn walkers() -> impl Strategy<Value = Vec<Walker>> {
    vec(
        (
            0..200_usize,
            0..200_usize,
            0.2..0.7_f32,
            0.5..6.0_f32,
            0..6_usize,
        ),
        2..40,
    )
}

/// Leaves out those who would start inside another.
pub fn in_maze(walkers: &[Walker]) -> Scene<Yard> {
    let mut scene = Scene::on(MAZE);
    let (places, mut found): (Vec<Vec3>, _) = (MAZE.middles().collect(), Vec::new());
    for &(start, goal, radius, speed, method) in walkers {
        let (start, goal) = (places[start % places.len()], places[goal % places.len()]);
        scene
            .crowd
            .overlap_sphere(start + Vec3::Y, radius, &mut found);
        if found.is_empty() {
            scene.settings = AgentSettings::new(radius, 2.0, speed);
            scene.settings.avoidance = METHODS.get(method).copied().unwrap_or(Avoidance::Off);
            scene.walker(start, goal);
        }
    }
    scene
}

pub fn bits(crowd: &Crowd) -> Vec<[u32; 3]> {
    let vectors = crowd
        .agents()
        .flat_map(|agent| [agent.position(), agent.velocity()]);
    vectors
        .map(|vector| vector.to_array().map(f32::to_bits))
        .collect()
}

fn points(half_width: f32) -> impl Strategy<Value = Vec3> {
    (-half_width..half_width, -half_width..half_width).prop_map(|(x, z)| at(x, z))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 50, ..ProptestConfig::default() })]

    #[test]
    fn agents_stay_on_the_surface_under_their_speed_and_out_of_each_other(walkers in walkers()) {
        let mut scene = in_maze(&walkers);
        for _ in 0..200 {
            scene.step();
            for agent in scene.crowd.agents() {
                prop_assert!(MAZE.holds(agent.position()));
                prop_assert!(agent.velocity().length() <= 1.25 * agent.settings().max_speed);
            }
        }
        prop_assert!(scene.deepest_overlap < 0.04, "{}", scene.deepest_overlap);
    }

    #[test]
    fn a_clone_or_a_restored_crowd_goes_on_bit_for_bit(walkers in walkers(), ticks in 0..60) {
        let mut scene = in_maze(&walkers);
        (0..ticks).for_each(|_| scene.step());
        let mut copies = [
            scene.crowd.clone(),
            #[cfg(feature = "serde")]
            postcard::from_bytes(&postcard::to_stdvec(&scene.crowd).unwrap()).unwrap(),
        ];
        for _ in 0..60 {
            scene.step();
            for copy in &mut copies {
                prop_assert_eq!(copy.step(&MAZE, DT), scene.crowd.events());
                prop_assert_eq!(bits(copy), bits(&scene.crowd));
            }
        }
    }

    #[test]
    fn c3_the_neighbours_are_the_nearest_ten_in_range(positions in vec(points(15.0), 1..300), origin in points(5000.0), range in 0.0..40.0_f32) {
        let mut scene = Scene::on(OpenGround);
        scene.settings.query_range = range;
        let ids: Vec<_> = positions.iter().map(|&position| scene.walker(origin + position, origin + at(14.0, 0.0) + position)).collect();
        scene.step();
        for &id in ids.iter().take(8) {
            let distance = |other| scene.position(other).distance_squared(scene.position(id));
            let mut expected: Vec<_> = ids.iter().copied().filter(|&other| other != id && distance(other).sqrt() - 1.0 <= range).collect();
            expected.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            expected.truncate(10);
            prop_assert_eq!(scene.crowd.explain(id, DT).unwrap().neighbors, expected);
        }
    }

    #[test]
    fn a_radius_query_agrees_with_brute_force_whatever_was_done_since_the_step(
        positions in vec(points(40.0), 1..150),
        changes in vec((0..5, any::<prop::sample::Index>(), points(0.8), 0.0..60.0_f32), 1..80),
    ) {
        let mut scene = Scene::on(OpenGround);
        let mut ids: Vec<_> = positions.iter().map(|&position| scene.walker(position, -position)).collect();
        let mut found = Vec::new();
        for (kind, index, offset, radius) in changes {
            let id = *index.get(&ids);
            let center = scene.crowd.agent(id).map_or(offset, |agent| agent.position());
            match kind {
                0 => scene.step(),
                1 => ids.push(scene.idler(offset * 40.0)),
                2 => drop(scene.crowd.remove(id)),
                3 => drop(scene.crowd.set_pose(id, center + offset, Vec3::ZERO)),
                _ => drop(scene.crowd.teleport(id, offset * 500.0)),
            }
            for (center, radius) in [(center, radius), (center + offset, 0.01), (offset * 500.0, 1.0), (center, f32::INFINITY)] {
                scene.crowd.within_radius(center, radius, &mut found);
                let near = scene.crowd.agents().filter(|agent| agent.position().distance(center) <= radius);
                prop_assert_eq!(&found, &near.map(|agent| agent.id()).collect::<Vec<_>>());
            }
        }
    }
}

/// FNV-1a over the bits of a throng of 600 with every method, after 90 steps.
fn throng_digest() -> u64 {
    let mut crowd = Crowd::default();
    for place in 0..600_u16 {
        let start = |place: u16| at(f32::from(place % 25), f32::from(place / 25)) * 1.4;
        let mut settings = AgentSettings::default();
        settings.avoidance = METHODS[usize::from(place) % METHODS.len()];
        let id = crowd.add(start(place), settings).unwrap();
        crowd.move_to(id, start(place * 77 % 600)).unwrap();
    }
    (0..90).for_each(|_| _ = crowd.step(&OpenGround, DT));
    bits(&crowd)
        .as_flattened()
        .iter()
        .fold(0xCBF2_9CE4_8422_2325, |hash, &word| {
            (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01B3)
        })
}

#[test]
fn a_throng_reaches_the_pinned_digest_at_any_thread_count() {
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        assert_eq!(
            pool.install(throng_digest),
            16437625953393228146,
            "{threads} threads"
        );
    }
}
