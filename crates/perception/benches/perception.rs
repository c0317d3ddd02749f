//! Two mixed armies at 16 m² an actor, who see 50 m all round. Rays cost next to nothing here, so
//! the figures are the library's own work.

use divan::{AllocProfiler, Bencher, counter::ItemsCount};
use glam::{Vec3, vec3};
use skirmish_perception::*;

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const SIZES: [u32; 2] = [1_000, 10_000];

fn main() {
    divan::main();
}

/// A repeatable number from 0 to 1.
fn scatter(seed: u32) -> f32 {
    let mixed = seed.wrapping_mul(0x9e37_79b9);
    ((mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32
}

struct Battle {
    world: Perception<u32>,
    homes: Vec<Vec3>,
    events: Vec<Event<u32>>,
    /// One pair in this many is blocked; 0 for none.
    blocked_one_in: u32,
    noises: u32,
    ticks: u32,
}

impl Battle {
    fn new(count: u32, sight: SightSettings) -> Self {
        let hearing = Some(HearingSettings::default().range(10.0).max_age(1.0));
        let senses =
            Senses::new(ListenerSettings::default().sight(sight).hearing(hearing)).unwrap();
        let side = (count as f32 * 16.0).sqrt();
        let homes: Vec<_> = (0..count)
            .map(|id| vec3(scatter(2 * id), 0.0, scatter(2 * id + 1)) * side)
            .collect();
        let (mut world, source) = (Perception::new(), Source::default());
        for (id, &home) in (0..).zip(&homes) {
            world.add(id, (id % 2) as Team, Pose::at(home)).unwrap();
            world.set_listener(id, &senses).unwrap();
            world.set_source(id, &source).unwrap();
        }
        Self {
            world,
            homes,
            events: Vec::new(),
            blocked_one_in: 0,
            noises: 0,
            ticks: 0,
        }
    }

    fn tracking_four(count: u32) -> Self {
        Self::new(
            count,
            SightSettings::default()
                .radius(50.0)
                .half_angle_degrees(180.0)
                .max_tracked(4),
        )
    }

    /// Sets every pose, then updates.
    fn tick(&mut self) -> UpdateStats {
        self.ticks += 1;
        let sway = Vec3::X * (self.ticks % 8) as f32 * 0.05;
        for (id, &home) in (0..).zip(&self.homes) {
            self.world
                .set_pose(id, Pose::at(home + sway * (id % 3) as f32))
                .unwrap();
        }
        for noise in 0..self.noises {
            let id = (self.ticks * self.noises + noise) % self.homes.len() as u32;
            self.world.report_noise(Noise::by(id)).unwrap();
        }
        let share = if self.blocked_one_in == 0 {
            0.0
        } else {
            1.0 / self.blocked_one_in as f32
        };
        let line_of_sight = |ray: &Ray<u32>| scatter(ray.listener * 31 + ray.target) >= share;
        self.events.clear();
        self.world
            .update(1.0 / 30.0, &line_of_sight, &mut self.events)
            .unwrap()
    }

    fn settled(mut self) -> Self {
        for _ in 0..200 {
            self.tick();
        }
        self
    }

    fn bench(self, bencher: Bencher) {
        let mut battle = self.settled();
        bencher
            .counter(ItemsCount::new(battle.homes.len()))
            .bench_local(|| battle.tick());
    }
}

/// Every tracked list is full of seen targets, so nobody searches.
#[divan::bench(args = SIZES)]
fn tick_all_seen(bencher: Bencher, count: u32) {
    Battle::tracking_four(count).bench(bencher);
}

/// One ray in ten is blocked, so a third of the listeners search.
#[divan::bench(args = SIZES)]
fn tick_among_pillars(bencher: Bencher, count: u32) {
    Battle {
        blocked_one_in: 10,
        ..Battle::tracking_four(count)
    }
    .bench(bencher);
}

/// Ten separate battles of 1,000. They fill the caches as one of 10,000 does, so comparing the two
/// tells the growth of the work from the cost of a larger working set.
#[divan::bench(args = [10_000])]
fn tick_among_pillars_in_ten_worlds(bencher: Bencher, count: u32) {
    let battle = |_| {
        Battle {
            blocked_one_in: 10,
            ..Battle::tracking_four(count / 10)
        }
        .settled()
    };
    let mut battles: Vec<_> = (0..10).map(battle).collect();
    bencher
        .counter(ItemsCount::new(count))
        .bench_local(|| battles.iter_mut().map(|it| it.tick().rays).sum::<usize>());
}

/// Every listener searches for its nearest four on every tick.
#[divan::bench(args = SIZES)]
fn tick_all_hidden(bencher: Bencher, count: u32) {
    Battle {
        blocked_one_in: 1,
        ..Battle::tracking_four(count)
    }
    .bench(bencher);
}

#[divan::bench(args = SIZES)]
fn tick_among_pillars_every_fourth(bencher: Bencher, count: u32) {
    let mut battle = Battle {
        blocked_one_in: 10,
        ..Battle::tracking_four(count)
    };
    (0..count).for_each(|id| battle.world.set_sight_interval(id, 4).unwrap());
    battle.bench(bencher);
}

/// Each actor makes a noise every three seconds or so, which about ten others hear.
#[divan::bench(args = SIZES)]
fn tick_with_noises(bencher: Bencher, count: u32) {
    Battle {
        noises: count / 100,
        ..Battle::tracking_four(count)
    }
    .bench(bencher);
}

/// No `max_tracked`: each listener watches the ten or so hostiles in a 15 m half circle.
#[divan::bench(args = SIZES)]
fn tick_tracking_all(bencher: Bencher, count: u32) {
    Battle::new(
        count,
        SightSettings::default().radius(15.0).lose_radius(17.0),
    )
    .bench(bencher);
}

#[divan::bench(args = SIZES)]
fn clone(bencher: Bencher, count: u32) {
    let world = Battle::tracking_four(count).settled().world;
    bencher
        .counter(ItemsCount::new(count))
        .bench_local(|| world.clone());
}

#[divan::bench(args = SIZES)]
fn save(bencher: Bencher, count: u32) {
    let world = Battle::tracking_four(count).settled().world;
    bencher
        .counter(ItemsCount::new(count))
        .bench_local(|| world.save());
}
