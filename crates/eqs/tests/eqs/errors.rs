//! Bad definitions and requests get an error that says what and where.

use skirmish_eqs::{glam::Vec3, *};

use crate::scene::*;

fn refusal(option: QueryOption) -> String {
    let query = Query::builder("q")
        .param("Size", 2)
        .param("On", true)
        .option(along_x(&[1.0]));
    query.option(option).build().unwrap_err().to_string()
}

fn failure(query: &Query, world: Services<'_, u32>, request: Request<u32>) -> String {
    match query.run(&world, &request).status {
        Status::Error(error) => error.to_string(),
        status => panic!("{status:?}"),
    }
}

#[test]
fn a_bad_generator_is_named_with_its_option() {
    let cases = [
        (
            unprojected(Grid::new().spacing(0)),
            "`spacing` must be finite and more than 0, not 0",
        ),
        (
            unprojected(Grid::new().half_size(f32::NAN)),
            "`half_size` must be from 0 to 1e7, not NaN",
        ),
        (
            unprojected(Grid::new().half_size(50)),
            "10201 items are more than `max_items`, which is 10000",
        ),
        (
            unprojected(Grid::new().around(Context::Item)),
            "`around` cannot be `Item`",
        ),
        (
            unprojected(Grid::new().spacing(Param("Gap"))),
            "unknown parameter `Gap`",
        ),
        (
            unprojected(Grid::new().spacing(Param("On"))),
            "parameter `On` must be a number",
        ),
        (
            unprojected(Donut::new().spiral(Param("Size"))),
            "parameter `Size` must be true or false",
        ),
        (
            unprojected(Circle::new().count(2.5)),
            "`count` must be a whole number from 1, not 2.5",
        ),
        (
            unprojected(Circle::new().count(2).spacing(1)),
            "`count` cannot be given together with `spacing`",
        ),
        (
            unprojected(Cone::new().angle_degrees(400)),
            "`angle_degrees` must be from 0 to 360, not 400",
        ),
        (
            unprojected(Circle::new().arc_direction(Direction::facing("Item"))),
            "`arc_direction` cannot be `Item` in a generator",
        ),
    ];
    for (option, problem) in cases {
        assert_eq!(
            refusal(option),
            format!("query `q`, option 2, generator: {problem}")
        );
    }
}

#[test]
fn a_bad_test_is_named_with_its_place() {
    let first = || along_x(&[1.0]).test(Random::new(), Rules::new());
    let cases = [
        (
            first().test(Distance::new(), Rules::between(5, 2)),
            "`filter` runs backwards",
        ),
        (
            first().test(Distance::new(), Rules::require(false)),
            "`bool_match` is for booleans",
        ),
        (
            first().test(Trace::new(), Rules::at_least(1)),
            "`filter` is for numbers",
        ),
        (
            first().test(
                Dot::new(),
                Rules::at_least(1).upper_bound(Bound::FilterLimit),
            ),
            "`upper_bound` needs",
        ),
        (
            first().test(Dot::new(), Rules::score(f32::INFINITY)),
            "`factor` must be a finite",
        ),
        (
            first().test(Overlap::new().shape(Shape::Line), Rules::new()),
            "`shape` must be",
        ),
        (
            first().test(Volume::new(), Rules::new()),
            "`context` or `kind` must be given",
        ),
        (
            first().test(Tags::new(), Rules::new()),
            "`all` or `any` or `none` must",
        ),
    ];
    for (option, problem) in cases {
        let message = refusal(option);
        assert!(
            message.starts_with(&format!("query `q`, option 2, test 2: {problem}")),
            "{message}"
        );
    }
}

#[test]
fn a_query_needs_an_option_and_distinct_parameters() {
    let message = |query: QueryBuilder| query.build().unwrap_err().to_string();
    assert_eq!(
        message(Query::builder("q")),
        "query `q`: `options` must not be empty"
    );
    let twice = Query::builder("q")
        .param("A", 1)
        .param("A", 2)
        .option(along_x(&[]));
    assert_eq!(message(twice), "query `q`: `A` is declared twice");
}

#[test]
fn a_bad_request_is_refused() {
    let grid = unprojected(Grid::new().around("Post").spacing(Param("Gap")));
    let query: Query = Query::builder("q")
        .param("Gap", 1)
        .option(grid)
        .build()
        .unwrap();
    let good = || me().context("Post", [Vec3::ZERO]);
    let cases = [
        (me(), "does not give context `Post`"),
        (
            good().context("Pots", [Vec3::ZERO]),
            "unknown context `Pots`",
        ),
        (good().context(1, [Vec3::ZERO]), "unknown context `#1`"),
        (
            good().context("Post", [Vec3::NAN]),
            "a member of context `Post` is not finite",
        ),
        (good().param("Gaps", 1), "unknown parameter `Gaps`"),
        (
            good().param("Gap", true),
            "parameter `Gap` must be a number",
        ),
        (
            good().param("Gap", f32::NAN),
            "`Gap` must be a number, not NaN",
        ),
        (
            good().param("Gap", -1),
            "option 1, generator: `spacing` must be",
        ),
        (
            good().param("Gap", 1e-30),
            "items are more than `max_items`",
        ),
        (
            good().context("Post", [Vec3::ZERO; 83]),
            "10043 items are more",
        ),
        (
            good().context("Post", [Vec3::X * 1e20]),
            "`Post` is more than 10,000 km from the origin",
        ),
        (good().claim(-1.0), "`claim` must be"),
        (
            Request::new(Vec3::INFINITY),
            "the querier's pose is not finite",
        ),
    ];
    for (request, problem) in cases {
        let message = failure(&query, Services::new(), request);
        assert!(message.contains(problem), "{message}");
    }
}

#[test]
fn an_unknown_name_comes_with_the_known_ones() {
    let query = Query::builder("q")
        .param("Gap", 1)
        .option(unprojected(Cone::new().range(Param("Gp"))));
    let (category, name, known) = (Category::Param, "Gp".to_owned(), vec!["Gap".to_owned()]);
    assert_eq!(
        query.build().unwrap_err().problem,
        Problem::UnknownName {
            category,
            name,
            known
        }
    );
}

#[test]
fn a_missing_service_is_named() {
    let message = |option| failure(&query(option), Services::new(), me());
    let expected = "query `test`, option 1, generator: the world gives no navigation";
    assert_eq!(message(QueryOption::new(Grid::new())), expected);
    let expected = "query `test`, option 1, test 1: the world gives no geometry";
    assert_eq!(
        message(along_x(&[1.0]).test(Trace::new(), Rules::new())),
        expected
    );
}

#[test]
fn a_cone_of_countless_empty_spokes_ends_at_once() {
    let cone = Cone::new().step_degrees(1e-20).range(0);
    assert_eq!(Scene::default().points(unprojected(cone)), []);
}

#[test]
fn sizes_and_counts_have_limits_in_a_definition_and_in_a_request() {
    let trace = |radius: Number| {
        along_x(&[1.0]).test(Trace::new().shape(Shape::sphere(radius)), Rules::new())
    };
    let too_large = "`radius` must be from 0 to 10,000, not 1e20";
    assert!(refusal(trace(1e20.into())).ends_with(too_large));
    let query = Query::builder("q")
        .param("Size", 1)
        .option(trace(Param("Size").into()));
    let request = me().param("Size", 1e20);
    assert!(
        failure(&query.build().unwrap(), Scene::default().world(), request).ends_with(too_large)
    );

    let build = |max_items| {
        Query::builder("q")
            .max_items(max_items)
            .option(along_x(&[]))
            .build()
    };
    assert!(build(MAX_ITEMS).is_ok() && build(MAX_ITEMS + 1).is_err());
    let tests = (0..=MAX_TESTS).fold(along_x(&[]), |option, _| {
        option.test(Random::new(), Rules::new())
    });
    assert!(refusal(tests).ends_with("`tests` must be at most 256, not 257"));
}
