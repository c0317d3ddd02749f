//! Worked examples, with the querier at the origin facing -Z.

use std::{collections::BTreeSet, f32::consts::SQRT_2, sync::Arc};

use skirmish_eqs::{glam::Vec3, *};

use crate::scene::*;

fn abc() -> QueryOption {
    along_x(&[2.0, 4.0, 8.0])
}

fn points(generator: impl Generator<Plain>) -> Vec<Vec3> {
    Scene::default().points(unprojected(generator))
}

fn distance_scores(rules: Rules) -> Vec<f32> {
    Scene::default().scores(abc().test(Distance::new(), rules))
}

fn picks(scene: &Scene, query: &Query, mode: RunMode) -> Vec<u32> {
    let pick = |key| {
        query
            .run(&scene.world(), &me().mode(mode).random_key(key))
            .picked
            .unwrap()
    };
    (0..200)
        .map(|key| pick(key).index)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

#[test]
fn case_01_grids_are_centred_with_x_fastest() {
    assert_eq!(points(Grid::new()).len(), 121);
    let offsets = [-1.5, 0.0, 1.5];
    let expected = offsets.map(|z| offsets.map(|x| at(x, z))).concat();
    assert_points(&points(Grid::new().half_size(2).spacing(1.5)), &expected);
}

#[test]
fn case_02_circles_run_clockwise_and_arcs_include_their_ends() {
    let circle = || Circle::new().radius(2);
    let quarters = [at(0.0, -2.0), at(2.0, 0.0), at(0.0, 2.0), at(-2.0, 0.0)];
    assert_points(&points(circle().count(4)), &quarters);
    let arc = [at(-SQRT_2, -SQRT_2), at(0.0, -2.0), at(SQRT_2, -SQRT_2)];
    assert_points(&points(circle().count(3).arc_degrees(90)), &arc);
    assert_eq!(points(circle().spacing(1)).len(), 13);
}

#[test]
fn case_03_donuts_and_cones() {
    let donut = || Donut::new().inner(2).outer(4);
    assert_eq!(points(donut()).len(), 24);
    let arc = points(donut().arc_degrees(90));
    assert_eq!(arc.len(), 9);
    assert_points(
        &arc[..3],
        &[at(0.0, -2.0), at(SQRT_2, -SQRT_2), at(-SQRT_2, -SQRT_2)],
    );
    assert_points(&points(donut().spiral(true))[8..9], &[at(0.7765, -2.8978)]);
    assert_eq!(points(Cone::new().step_degrees(45).range(3)).len(), 9);
}

#[test]
fn case_04_normalisation_and_equations() {
    let with = |equation| distance_scores(Rules::new().equation(equation));
    assert_near(&with(Equation::Linear), &[0.25, 0.5, 1.0]);
    assert_near(&with(Equation::Square), &[0.0625, 0.25, 1.0]);
    assert_near(&with(Equation::SquareRoot), &[0.5, SQRT_2 / 2.0, 1.0]);
    assert_near(&with(Equation::InverseLinear), &[1.0, 0.6667, 0.0]);
    let relative = Rules::new().normalization(Normalization::Relative);
    assert_near(&distance_scores(relative.clone()), &[0.0, 0.3333, 1.0]);
    assert_near(
        &distance_scores(relative.equation(Equation::Constant)),
        &[0.0, 1.0, 1.0],
    );
}

#[test]
fn case_05_a_negative_factor_prefers_low_values() {
    let totals = |rules| Scene::default().totals(abc().test(Distance::new(), rules));
    assert_near(&totals(Rules::score(-2)), &[1.5, 1.0, 0.0]);
    assert_near(&distance_scores(Rules::score(-2)), &[1.0, 0.6667, 0.0]);
    let square = Rules::score(-1).equation(Equation::Square);
    assert_near(&totals(square.clone()), &[0.9375, 0.75, 0.0]);
    assert_near(&distance_scores(square), &[1.0, 0.8, 0.0]);
}

#[test]
fn case_06_bounds_references_and_parameters() {
    assert_near(
        &distance_scores(Rules::new().lower_bound(3).upper_bound(5)),
        &[0.0, 0.5, 1.0],
    );
    let ideal = Rules::new().reference(5);
    let totals = Scene::default().totals(abc().test(Distance::new(), ideal.clone()));
    assert_near(&totals, &[0.0, 0.6667, 0.0]);
    assert_near(&distance_scores(ideal), &[0.0, 1.0, 0.0]);

    let rules = Rules::new().filter(Filter::Maximum(Param("Reach").into()));
    let query = Query::builder("near")
        .param("Reach", 100)
        .option(abc().test(Distance::new(), rules));
    let request = me().param("Reach", 4).mode(RunMode::All);
    let all = query.build().unwrap().run(&Services::new(), &request).all;
    assert_eq!(
        all.iter()
            .map(|it| (it.index, it.score))
            .collect::<Vec<_>>(),
        [(1, 1.0), (0, 0.5)]
    );
}

#[test]
fn case_07_tests_add_up() {
    let scene = Scene::default().with_box([3.0, -1.0, -1.0], [3.5, 2.0, 1.0]);
    let option = || {
        abc()
            .test(Distance::new(), Rules::score(-1))
            .test(Trace::new(), Rules::score(2))
    };
    assert_near(&scene.totals(option()), &[0.75, 2.5, 2.0]);
    assert_near(&scene.scores(option()), &[0.3, 1.0, 0.8]);
    assert_eq!(picks(&scene, &query(option()), RunMode::Best), [1]);
    assert_eq!(
        picks(&scene, &query(option()), RunMode::RandomTop25),
        [1, 2]
    );
}

#[test]
fn case_08_random_modes_go_by_score_not_by_count() {
    let totals = [10.0, 9.6, 8.0, 7.5, 7.4, 1.0, 1.0, 1.0];
    let query = query(along_x(&totals).test(Distance::new(), Rules::score(10)));
    assert_eq!(
        picks(&Scene::default(), &query, RunMode::RandomTop5),
        [0, 1]
    );
    assert_eq!(
        picks(&Scene::default(), &query, RunMode::RandomTop25),
        [0, 1, 2, 3]
    );
}

#[test]
fn case_09_dots() {
    let scene = Scene::default();
    let around = |dot| listed(&[at(0.0, -3.0), at(3.0, 0.0), at(0.0, 3.0)]).test(dot, Rules::new());
    assert_near(&scene.raw(around(Dot::new())), &[1.0, 0.0, -1.0]);
    assert_near(&scene.scores(around(Dot::new())), &[1.0, 0.5, 0.0]);
    assert_near(
        &scene.raw(around(Dot::new().absolute(true))),
        &[1.0, 0.0, 1.0],
    );
    let raised = |dot| listed(&[Vec3::new(0.0, 3.0, -4.0), Vec3::Y]).test(dot, Rules::new());
    assert_near(&scene.raw(raised(Dot::new())), &[0.8, 0.0]);
    assert_near(
        &scene.raw(raised(Dot::new().mode(DotMode::Flat))),
        &[1.0, 0.0],
    );
}

#[test]
fn case_10_strafing_never_cuts_across_the_target() {
    let target = at(0.0, -4.0);
    let option = || {
        unprojected(Circle::new().around(target).radius(5).rays(Rays::Geometry))
            .test(
                Dot::new()
                    .a(Direction::line("Querier", target))
                    .mode(DotMode::Flat),
                Rules::at_most(0.45),
            )
            .test(Distance::new().to(target), Rules::at_least(4.8))
    };
    let kept = |scene: &Scene| -> Vec<_> {
        scene
            .survivors(option(), me())
            .iter()
            .map(|item| item.index * 45)
            .collect()
    };
    let open = Scene::default();
    assert_near(
        &open.raw(option()),
        &[1.0, 0.9053, 0.6247, 0.1303, -1.0, 0.1303, 0.6247, 0.9053],
    );
    assert_eq!(kept(&open), [135, 180, 225]);
    let walled = open.with_box([3.0 / SQRT_2, -1.0, -3.0], [3.0, 1.0, 0.0]);
    assert_near(
        &[walled.rows(option(), me())[3].position.distance(target)],
        &[3.0],
    );
    assert_eq!(kept(&walled), [180, 225]);
}

#[test]
fn case_11_a_kerb_is_cover_unless_the_trace_is_raised() {
    let scene = Scene::default().with_box([-1.0, 0.0, -1.01], [1.0, 0.3, -0.99]);
    let trace = |height: f32| {
        Trace::new()
            .to(at(0.0, -10.0))
            .context_height(0.9)
            .item_height(height)
    };
    assert_near(
        &scene.raw(along_x(&[0.0]).test(trace(0.0), Rules::new())),
        &[1.0],
    );
    assert_near(
        &scene.raw(along_x(&[0.0]).test(trace(1.5), Rules::new())),
        &[0.0],
    );
}

#[test]
fn case_12_several_context_members() {
    let row = |rules| {
        let option = along_x(&[0.0]).test(Distance::new().to("Foes"), rules);
        Scene::default()
            .rows(option, me().context("Foes", [at(3.0, 0.0), at(0.0, 9.0)]))
            .remove(0)
    };
    assert_eq!(row(Rules::at_least(5)).fate, Fate::Rejected(0));
    assert_eq!(
        row(Rules::at_least(5).filter_operator(FilterOperator::AnyPass)).fate,
        Fate::Scored(1.0)
    );
    let operators = [
        ScoreOperator::Average,
        ScoreOperator::Min,
        ScoreOperator::Max,
        ScoreOperator::Multiply,
    ];
    let raw = operators.map(|operator| row(Rules::new().score_operator(operator)).raw[0].unwrap());
    assert_near(&raw, &[6.0, 3.0, 9.0, 27.0]);
}

#[test]
fn case_13_later_options_are_fallbacks() {
    let far = || Query::builder("far").option(abc().test(Distance::new(), Rules::at_least(20)));
    let run = |query: QueryBuilder| query.build().unwrap().run(&Services::new(), &me());
    let outcome = run(far().option(QueryOption::new(CurrentLocation::new())));
    let picked = outcome.picked.unwrap();
    assert_eq!(
        (outcome.option, picked.position, picked.score),
        (Some(1), Vec3::ZERO, 1.0)
    );
    assert_eq!(run(far()).status, Status::NoItems);
}

#[test]
fn case_14_cheap_filters_run_first() {
    let run = |auto_sort| {
        let option = (unprojected(Grid::new()).test(Trace::new(), Rules::require(false)))
            .test(Distance::new().mode(DistanceMode::Flat), Rules::at_most(1));
        let (scene, mut scheduler) = (Scene::default(), Scheduler::new());
        scheduler.set_budget(50);
        let query = Arc::new(query(option.auto_sort(auto_sort)));
        scheduler.submit(&query, &me().mode(RunMode::All)).unwrap();
        let (updates, outcome) = (1..10)
            .find_map(|update| Some((update, scheduler.update(&scene.world()).next()?.outcome)))
            .unwrap();
        (
            (scene.rays.into_inner(), outcome.units, updates),
            outcome.all,
        )
    };
    let (sorted, unsorted) = (run(true), run(false));
    assert_eq!(sorted.0, (5, 127, 3));
    assert_eq!(unsorted.0, (121, 243, 5));
    assert_eq!(sorted.1.len(), 5);
    assert_eq!(sorted.1, unsorted.1);
}
