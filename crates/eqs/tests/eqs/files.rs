//! Settings as people write them, and saved state.

use std::{fmt::Debug, sync::Arc};

use ron::extensions::Extensions;
use serde::{Serialize, de::DeserializeOwned};
use skirmish_eqs::{glam::Vec3, *};

use crate::scene::*;

fn options(extensions: Extensions) -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME | extensions)
}

#[track_caller]
fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(text: &str, expected: T) {
    for options in [Extensions::empty(), Extensions::UNWRAP_VARIANT_NEWTYPES].map(options) {
        assert_eq!(options.from_str::<T>(text).unwrap(), expected);
        assert_eq!(
            options
                .from_str::<T>(&options.to_string(&expected).unwrap())
                .unwrap(),
            expected
        );
    }
    let json = serde_json::to_string(&expected).unwrap();
    assert_eq!(serde_json::from_str::<T>(&json).unwrap(), expected);
    let bytes = postcard::to_stdvec(&expected).unwrap();
    assert_eq!(postcard::from_bytes::<T>(&bytes).unwrap(), expected);
}

#[test]
fn numbers_and_flags_are_constants_or_parameters() {
    check(
        "Grid(half_size: 3, spacing: 0.1)",
        Grid::new().half_size(3).spacing(0.1),
    );
    check(
        r#"(inner: Param("Near"), spiral: Param("Twist"))"#,
        Donut::new().inner(Param("Near")).spiral(Param("Twist")),
    );
    check(
        "(purpose: Filter, bool_match: false)",
        Rules::require(false),
    );
    check(
        "[1, 2.5, true]",
        vec![Value::from(1), 2.5.into(), true.into()],
    );
}

#[test]
fn numbers_are_read_inside_variants() {
    check(
        "(purpose: Filter, filter: Minimum(4.8))",
        Rules::at_least(4.8),
    );
    check(
        r#"(purpose: Filter, filter: Maximum(Param("Far")))"#,
        Rules::at_most(Param("Far")),
    );
    check(
        r#"(purpose: Filter, filter: Range(-1, Param("Far")))"#,
        Rules::between(-1, Param("Far")),
    );
    check(
        "(lower_bound: Value(3), reference: 5)",
        Rules::new().lower_bound(3).reference(5),
    );
    check(
        "(shape: Box(half_extents: (1, 2, 3)))",
        Overlap::new().shape(Shape::cuboid(Vec3::new(1.0, 2.0, 3.0))),
    );
}

#[test]
fn contexts_are_words_points_or_names() {
    let contexts = [
        ("Querier", Context::Querier),
        ("Item", Context::Item),
        ("(1, 2.5, 3)", Vec3::new(1.0, 2.5, 3.0).into()),
        ("\"Target\"", "Target".into()),
        ("Target", "Target".into()),
    ];
    for (text, context) in contexts {
        check(
            &format!("(to: {text})"),
            Distance::new().to(context.clone()),
        );
        check(
            &format!("(context: {text})"),
            Volume::new().context(context.clone()),
        );
        check(
            &format!("Facing({text})"),
            Direction::facing(context.clone()),
        );
        check(
            &format!("Line(from: {text}, to: Item)"),
            Direction::line(context, "Item"),
        );
    }
}

#[test]
fn projections_and_empty_tests_are_read() {
    check("(projection: None)", Projection::from(Onto::None));
    check("(up: 2)", Project(Projection::new().up(2)));
    check("Unclaimed()", Unclaimed::new());
}

#[test]
fn a_mistake_says_what_was_expected_and_where() {
    let options = options(Extensions::UNWRAP_VARIANT_NEWTYPES);
    let cases = [
        (
            "spacing: Parm(\"Gap\")",
            "expected a number or `Param(\"Name\")`",
        ),
        ("spacing: \"1\"", "expected a number or `Param(\"Name\")`"),
        ("around: (1, 2)", "expected `Querier`, `Item`, a point"),
        ("spaceing: 1", "spaceing"),
    ];
    for (field, message) in cases {
        let error = options
            .from_str::<Grid>(&format!("(\n\n{field},\n)"))
            .unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        assert_eq!(error.span.end.line, 3, "{error}");
    }
}

#[test]
fn shared_fields_clash_with_no_others() {
    let generators = [
        Grid::FIELDS,
        PathingGrid::FIELDS,
        Circle::FIELDS,
        Donut::FIELDS,
        Cone::FIELDS,
        ActorsOfKind::FIELDS,
        PerceivedActors::FIELDS,
        CurrentLocation::FIELDS,
    ];
    assert!(
        generators
            .concat()
            .iter()
            .all(|field| !Projection::FIELDS.contains(field))
    );
    let tests = [
        Distance::FIELDS,
        Dot::FIELDS,
        Trace::FIELDS,
        Overlap::FIELDS,
        Pathfinding::FIELDS,
        PathfindingBatch::FIELDS,
        Projection::FIELDS,
        Tags::FIELDS,
        Volume::FIELDS,
    ];
    assert!(
        tests
            .concat()
            .iter()
            .all(|field| !Rules::FIELDS.contains(field))
    );
}

fn ring() -> Arc<Query> {
    let option = QueryOption::new(Circle::new().around("Foe").radius(Param("Radius")).count(4))
        .test(Unclaimed::new(), Rules::require(true))
        .test(Random::new(), Rules::new());
    Arc::new(
        Query::builder("ring")
            .param("Radius", 3)
            .option(option)
            .build()
            .unwrap(),
    )
}

/// One run aborted, one in the middle of a test, and a claim.
fn busy_scheduler() -> Scheduler {
    let mut scheduler = Scheduler::new();
    scheduler.set_budget(4);
    scheduler.claims_mut().claim(9, at(1.0, -3.0), 1.0).unwrap();
    let request = me()
        .context("Foe", [Vec3::X])
        .random_key(5)
        .claim(1.0)
        .explain();
    let tickets = [(); 2].map(|()| scheduler.submit(&ring(), &request).unwrap());
    assert_eq!(scheduler.update(&Scene::default().world()).count(), 0);
    scheduler.abort(tickets[1]);
    scheduler
}

fn play_out(mut scheduler: Scheduler) -> Vec<Finished<u32>> {
    scheduler.set_budget(1_000);
    scheduler.update(&Scene::default().world()).collect()
}

const STATE_V1: &[u8] = include_bytes!("state-v1.postcard");

#[test]
fn a_state_of_version_1_still_opens() {
    let restored = Scheduler::restore(postcard::from_bytes(STATE_V1).unwrap(), |_| Some(ring()));
    let ends = play_out(restored.unwrap());
    assert_eq!(
        [&ends[0].outcome.status, &ends[1].outcome.status],
        [&Status::Success, &Status::Aborted]
    );
    assert_eq!(ends, play_out(busy_scheduler()));
}

#[test]
fn a_damaged_state_is_refused_or_runs_without_panic() {
    let mut refused = 0;
    for (index, byte) in
        (0..STATE_V1.len()).flat_map(|index| [0, 1, 2, 9, 127, 255].map(|byte| (index, byte)))
    {
        let mut bytes = STATE_V1.to_vec();
        bytes[index] = byte;
        let Ok(state) = postcard::from_bytes(&bytes) else {
            continue;
        };
        match Scheduler::restore(state, |_| Some(ring())) {
            // Some changes give another valid state, such as one with no aborted run.
            Ok(scheduler) => {
                let running: Vec<_> = scheduler.running().collect();
                let ended: Vec<_> = play_out(scheduler).iter().map(|end| end.ticket).collect();
                assert!(running.iter().all(|ticket| ended.contains(ticket)));
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}
