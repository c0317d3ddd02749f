//! Four who search against four who wander. `--nocapture` shows the figures.

use rand_pcg::Pcg32;
use skirmish_squad::glam::Vec3;
use skirmish_squad::*;

use crate::level::{Level, below};

const DT: f32 = 0.25;
const SEEDS: u64 = 200;
const SEARCHER_SPEED: f32 = 3.0;
const TARGET_SPEED: f32 = 4.0;
const SECONDS_AGO: f32 = 4.0;

/// A hunt that takes longer counts as this long, which flatters whoever fails most.
const MAX_SECONDS: f32 = 180.0;

/// The target runs from the last known position to a hiding place. The hunters come 4 s later.
struct Hunt<'a> {
    level: &'a Level,
    last_known: Vec3,
    hiding_place: Vec3,
    hunters: Vec<Member<u32>>,
}

impl<'a> Hunt<'a> {
    fn new(level: &'a Level, random: &mut Pcg32) -> Self {
        let mut pick = |point, steps| {
            let places = level.around(point, steps);
            places[below(random, places.len())]
        };
        let last_known = pick(level.world(17.5, 17.5), 0..=25);
        let hiding_place = pick(last_known, 10..=35);
        let hunter = |id| Member::new(id, pick(last_known, 1..=3), level.world(0.0, 1.0)).unwrap();
        Self {
            level,
            last_known,
            hiding_place,
            hunters: (0..4).map(hunter).collect(),
        }
    }

    /// The seconds until a hunter sees the target, if `goals` says where each of them walks.
    fn play(&self, mut goals: impl FnMut(&[Member<u32>]) -> Vec<Option<Vec3>>) -> f32 {
        let (level, mut hunters, mut target) = (self.level, self.hunters.clone(), self.last_known);
        for tick in -(SECONDS_AGO / DT) as i32..(MAX_SECONDS / DT) as i32 {
            target = level.walk(target, self.hiding_place, TARGET_SPEED * DT);
            if tick < 0 {
                continue;
            }
            if hunters
                .iter()
                .any(|hunter| View::default().sees(hunter, target, level))
            {
                return tick as f32 * DT;
            }
            for (goal, hunter) in goals(&hunters).into_iter().zip(&mut hunters) {
                *hunter = goal.map_or(*hunter, |goal| {
                    level.step(*hunter, goal, SEARCHER_SPEED * DT)
                });
            }
        }
        MAX_SECONDS
    }

    /// With the default settings. The budget is that of 30 updates a second.
    fn search(&self) -> f32 {
        let settings = SearchSettings::default();
        let settings = settings.budget((settings.budget as f32 * 30.0 * DT) as u32);
        let mut search = Search::new(self.last_known, SECONDS_AGO, self.level, settings).unwrap();
        self.play(|hunters| {
            search.update(DT, hunters, self.level, self.level).unwrap();
            hunters
                .iter()
                .map(|hunter| search.goal(hunter.id()))
                .collect()
        })
    }

    /// Each goes from one random place to the next with no pause, by the same paths as a searcher.
    fn wander(&self, radius: u16, random: &mut Pcg32) -> f32 {
        let places = self.level.around(self.last_known, 0..=radius);
        let mut goals = vec![None::<Vec3>; 4];
        self.play(|hunters| {
            for (goal, hunter) in goals.iter_mut().zip(hunters) {
                if goal.is_none_or(|goal| goal.distance(hunter.position()) < 1.0) {
                    *goal = Some(places[below(random, places.len())]);
                }
            }
            goals.clone()
        })
    }
}

#[test]
fn searchers_find_a_hidden_target_in_at_most_half_the_time_of_the_best_wanderers() {
    let radii = [20, 30, 35, 40, 50];
    let levels: Vec<_> = (0..10)
        .map(|seed| Level::rooms(&mut Pcg32::new(seed, 1)))
        .collect();
    let (mut searching, mut wandering) = (0.0, [0.0; 5]);
    for seed in 0..SEEDS {
        let mut random = Pcg32::new(seed, 2);
        let hunt = Hunt::new(&levels[seed as usize % levels.len()], &mut random);
        searching += hunt.search() / SEEDS as f32;
        for (mean, radius) in wandering.iter_mut().zip(radii) {
            *mean += hunt.wander(radius, &mut random) / SEEDS as f32;
        }
    }
    println!("searching {searching:.1} s; wandering within {radii:?} m: {wandering:.1?} s");
    assert!(
        wandering
            .iter()
            .all(|&wandering| searching <= wandering / 2.0)
    );
}
