//! What holds for any query.

use std::{collections::BTreeMap, sync::Arc};

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use skirmish_eqs::{glam::Vec3, *};

use crate::scene::*;

#[derive(Clone, Debug)]
struct Step {
    test: u8,
    rules: Rules,
    limit: f32,
}

/// The tests below this number do not depend on their place in the option.
const RANDOM: u8 = 8;

fn steps(tests: u8) -> impl Strategy<Value = Vec<Step>> {
    let rules = (
        select(&[Purpose::Both, Purpose::Filter, Purpose::Score][..]),
        select(
            &[
                Equation::Linear,
                Equation::Square,
                Equation::InverseLinear,
                Equation::SquareRoot,
                Equation::Constant,
            ][..],
        ),
        select(
            &[
                ScoreOperator::Average,
                ScoreOperator::Min,
                ScoreOperator::Max,
                ScoreOperator::Multiply,
            ][..],
        ),
        select(&[FilterOperator::AllPass, FilterOperator::AnyPass][..]),
        select(&[Normalization::Absolute, Normalization::Relative][..]),
        -3.0f32..3.0,
        prop::option::of(-1.0f32..9.0),
    );
    let rules = rules.prop_map(
        |(purpose, equation, score, filter, normalization, factor, reference)| {
            let mut rules = Rules::score(factor).purpose(purpose).equation(equation);
            rules.reference = reference.map(Number::from);
            rules
                .score_operator(score)
                .filter_operator(filter)
                .normalization(normalization)
        },
    );
    let step =
        (0..tests, rules, 0.3f32..1.0).prop_map(|(test, rules, limit)| Step { test, rules, limit });
    prop::collection::vec(step, 0..6)
}

fn option(steps: &[Step]) -> QueryOption {
    let grid = unprojected(Grid::new().around(Vec3::Y).half_size(8).spacing(2));
    steps
        .iter()
        .cloned()
        .fold(grid, |option, Step { test, rules, limit }| {
            let up_to = |most: f32| rules.clone().filter(Filter::Maximum((most * limit).into()));
            match test {
                0 => option.test(Distance::new().to("Foes"), up_to(20.0)),
                1 => option.test(Dot::new().a(Direction::line("Querier", "Foes")), up_to(1.0)),
                2 => option.test(Trace::new().to("Foes"), rules.bool_match(limit > 0.8)),
                3 => option.test(Pathfinding::new(), rules),
                4 => {
                    let test = Pathfinding::new().to("Foes").mode(PathMode::Cost);
                    option.test(test.skip_unreachable(limit > 0.6), up_to(f32::INFINITY))
                }
                5 => {
                    let test = PathfindingBatch::new().mode(PathMode::Length);
                    option.test(test.range_multiplier(limit), up_to(20.0))
                }
                6 => option.test(Project::default(), rules),
                7 => option.test(Unclaimed::new(), rules),
                _ => option.test(Random::new(), up_to(1.0)),
            }
        })
}

fn scene() -> Scene {
    Scene::default().with_box([2.0, -1.0, -3.0], [3.0, 2.0, 3.0])
}

fn build(steps: &[Step]) -> Arc<Query> {
    // An option that does not name the context would refuse it.
    let fallback = unprojected(CurrentLocation::new().of("Foes"));
    Arc::new(
        Query::builder("any")
            .option(option(steps))
            .option(fallback)
            .build()
            .unwrap(),
    )
}

fn request(actor: u32) -> Request<u32> {
    (Request::new(Item::actor(actor, at(actor as f32, 0.0))))
        .context("Foes", [at(5.0, 1.0), at(-4.0, -6.0)])
        .random_key(actor.into())
        .mode(RunMode::All)
}

fn sharing() -> impl Strategy<Value = Sharing> {
    select(&[Sharing::Turns, Sharing::OneAtATime][..])
}

fn through_bytes(state: SchedulerState<u32>) -> SchedulerState<u32> {
    #[cfg(feature = "serde")]
    let state = postcard::from_bytes(&postcard::to_stdvec(&state).unwrap()).unwrap();
    state
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_budget_changes_no_result(steps in steps(RANDOM + 1), budget in 1u32..200, sharing in sharing()) {
        let (scene, query, mut scheduler) = (scene(), build(&steps), Scheduler::new());
        scheduler.set_budget(budget);
        scheduler.set_sharing(sharing);
        for actor in 0..3 {
            scheduler.submit(&query, &request(actor).explain()).unwrap();
        }
        let (mut updates, mut units) = (0, 0);
        while scheduler.running().len() > 0 {
            updates += 1;
            for end in scheduler.update(&scene.world()) {
                units += end.outcome.units;
                let at_once = query.run(&scene.world(), &request(end.querier.unwrap()).explain());
                prop_assert_eq!(end.outcome, at_once);
            }
        }
        prop_assert_eq!(updates, units.div_ceil(budget.into()));
    }

    #[test]
    fn the_order_of_tests_changes_no_result(
        (steps, shuffled) in steps(RANDOM).prop_flat_map(|steps| (Just(steps.clone()), Just(steps).prop_shuffle())),
    ) {
        let all = |steps| build(steps).run(&scene().world(), &request(0)).all;
        prop_assert_eq!(all(&steps), all(&shuffled));
    }

    #[test]
    fn scores_fall_from_one_and_stay_above_zero(steps in steps(RANDOM + 1)) {
        let all = build(&steps).run(&scene().world(), &request(0)).all;
        prop_assert_eq!(all[0].score, 1.0);
        prop_assert!(all.iter().all(|item| (0.0..=1.0).contains(&item.score)));
        prop_assert!(all.is_sorted_by(|a, b| (b.score, a.index) < (a.score, b.index)));
    }

    #[test]
    fn a_restore_in_mid_query_changes_nothing(steps in steps(RANDOM + 1), budget in 20u32..200, sharing in sharing()) {
        let (scene, query, mut live) = (scene(), build(&steps), Scheduler::new());
        live.set_budget(budget);
        live.set_sharing(sharing);
        let tickets = [0, 1, 2, 3].map(|actor| live.submit(&query, &request(actor).claim(2.5).explain()).unwrap());
        live.abort(tickets[2]);
        let mut state = live.save();
        while live.running().len() > 0 {
            let mut restored = Scheduler::restore(through_bytes(state), |_| Some(build(&steps))).unwrap();
            let ends: Vec<_> = restored.update(&scene.world()).collect();
            prop_assert_eq!(ends, live.update(&scene.world()).collect::<Vec<_>>());
            state = restored.save();
            prop_assert_eq!(&state, &live.save());
        }
    }

    #[test]
    fn the_index_of_claims_agrees_with_checking_each(
        changes in prop::collection::vec(
            (0u32..24, prop::array::uniform3(-20.0f32..20.0), prop::option::of(prop_oneof![0.0f32..6.0, 0.0f32..25.0])),
            1..60,
        ),
    ) {
        let (mut claims, mut plain) = (Claims::new(), BTreeMap::new());
        for &(owner, position, radius) in &changes {
            if let Some(radius) = radius {
                claims.claim(owner, position.into(), radius).unwrap();
                plain.insert(owner, (Vec3::from(position), radius));
            } else {
                prop_assert_eq!(claims.release(owner).is_some(), plain.remove(&owner).is_some());
            }
            prop_assert!(claims.iter().map(|claim| &claim.owner).eq(plain.keys()));
            for &(asker, point, _) in &changes {
                let point = Vec3::from(point) + 1.5;
                let taken = plain.iter().any(|(&owner, &(center, radius))| {
                    owner != asker && center.distance(point) <= radius
                });
                prop_assert_eq!(claims.is_claimed(point, Some(asker)), taken);
            }
        }
    }
}
