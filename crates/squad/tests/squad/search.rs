//! The occupancy map and its goals.

use proptest::prelude::*;
use rand_pcg::Pcg32;
use skirmish_squad::glam::{Vec3, ivec2};
use skirmish_squad::*;

use crate::level::{Level, below};
use crate::member;

fn unlimited() -> SearchSettings {
    SearchSettings::default().budget(u32::MAX)
}

fn furthest(search: &Search<u32>) -> f32 {
    search
        .places()
        .map(|place| place.0.length())
        .fold(0.0, f32::max)
}

#[test]
fn it_spreads_at_the_targets_speed_at_any_tick_rate_and_stops_at_its_range() {
    for ticks in [1, 40] {
        let mut search = Search::new(
            Vec3::ZERO,
            1.0,
            &OpenGround,
            unlimited().target_speed(2.5).range(16.0),
        )
        .unwrap();
        for _ in 0..ticks {
            search
                .update(2.1 / ticks as f32, &[], &OpenGround, &OpenGround)
                .unwrap();
        }
        // Three cells of head start, and 3.1 s.
        assert!(
            (10.0..=10.75).contains(&furthest(&search)),
            "{}",
            furthest(&search)
        );
        search.update(60.0, &[], &OpenGround, &OpenGround).unwrap();
        assert_eq!(furthest(&search), 16.0);
    }
}

#[test]
fn it_goes_round_walls_and_never_past_someone_who_watches() {
    // A corridor that doubles back behind a wall.
    let level = Level::new(ivec2(20, 3), 0.0, |tile| tile.y != 1 || tile.x == 19);
    let start = || {
        Search::new(
            level.world(0.5, 0.5),
            0.0,
            &level,
            unlimited().view(View::default().range(5.0)),
        )
        .unwrap()
    };
    let is_beyond = |search: &Search<u32>| search.places().any(|place| place.0.z > 2.0);
    let (mut free, mut watched) = (start(), start());
    let guard = Member::new(1, level.world(15.0, 0.5), Vec3::NEG_X).unwrap();
    for tick in 0..100 {
        free.update(0.1, &[], &level, &level).unwrap();
        watched.update(0.1, &[guard], &level, &level).unwrap();
        assert!(tick > 40 || !is_beyond(&free));
    }
    assert!(is_beyond(&free));
    assert_eq!(furthest(&watched).floor(), 9.0);
}

#[test]
fn a_target_that_was_lost_in_view_at_a_corner_is_looked_for_round_it() {
    let level = Level::new(ivec2(12, 12), 0.0, |tile| tile.x == 0 || tile.y == 0);
    let mut search = Search::new(level.world(0.5, 0.5), 0.0, &level, unlimited()).unwrap();
    search
        .update(0.1, &[member(1, 0.5, 8.0)], &level, &level)
        .unwrap();
    assert!(search.goal(1).unwrap().x > 1.0);
}

#[test]
fn a_searcher_glances_down_a_side_passage_once_it_can_see_into_it() {
    let level = Level::new(ivec2(8, 21), 0.0, |tile| tile.x == 0 || tile.y == 10);
    let glance = |z| {
        let searcher = Member::new(1, level.world(0.5, z), Vec3::NEG_Z).unwrap();
        // The target was lost in the passage, and is too slow to have left it.
        let settings = unlimited().target_speed(0.01);
        let mut search = Search::new(level.world(6.5, 10.5), 0.0, &level, settings).unwrap();
        search.update(0.1, &[searcher], &level, &level).unwrap();
        search.glance(&searcher, &level)
    };
    assert_eq!(glance(6.5), None);
    assert!(glance(10.5).is_some_and(|place| place.x > 3.0 && place.z == 10.5));
}

#[test]
fn work_keeps_to_the_budget_and_the_map_ends_the_same() {
    let start = |budget| {
        Search::new(
            Vec3::ZERO,
            60.0,
            &OpenGround,
            unlimited().range(12.0).budget(budget),
        )
        .unwrap()
    };
    let (mut slow, mut quick): (Search<u32>, Search<u32>) = (start(100), start(u32::MAX));
    let mut total = 0;
    for tick in 1..=150 {
        total += slow.update(0.1, &[], &OpenGround, &OpenGround).unwrap();
        quick.update(0.1, &[], &OpenGround, &OpenGround).unwrap();
        assert!(total <= tick * 100 + 16);
    }
    assert!(slow.places().eq(quick.places()) && slow.places().count() > 300);
}

#[test]
fn bad_settings_are_named() {
    let start = |settings| {
        Search::<u32>::new(Vec3::ZERO, 0.0, &OpenGround, settings)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        start(unlimited().range(1e6)),
        "`range` is 1000000, but must be from 1 to 256"
    );
    assert!(start(unlimited().budget(0)).contains("`budget`"));
}

proptest! {
    #![proptest_config(crate::config(8))]

    #[test]
    fn searchers_take_different_places_and_look_everywhere_in_range_before_they_give_up(seed: u64) {
        let mut random = Pcg32::new(seed, 0);
        let level = Level::rooms(&mut random);
        let places = level.around(level.world(17.5, 17.5), 0..=20);
        let origin = places[below(&mut random, places.len())];
        let mut searchers: Vec<_> = (0..3).map(|id| member(id, origin.x, origin.z)).collect();
        let mut search = Search::new(origin, 10.0, &level, SearchSettings::default().range(18.0)).unwrap();
        let mut unseen = level.around(origin, 0..=14);
        let count = unseen.len();
        for _ in 0..1500 {
            search.update(0.2, &searchers, &level, &level).unwrap();
            let goals: Vec<_> = (0..3).filter_map(|id| search.goal(id)).collect();
            prop_assert!((0..goals.len()).all(|a| (0..a).all(|b| goals[a].distance(goals[b]) >= 2.0)));
            for searcher in &mut searchers {
                unseen.retain(|&place| !View::default().sees(searcher, place, &level));
                *searcher = search.goal(searcher.id()).map_or(*searcher, |goal| level.step(*searcher, goal, 0.6));
            }
            if search.is_exhausted() {
                break;
            }
        }
        prop_assert!(search.is_exhausted() && search.places().count() == 0);
        // The map has one point in each cell, so a nook beside one can go unseen.
        prop_assert!(unseen.len() * 50 <= count, "{} of {count}", unseen.len());
    }
}
