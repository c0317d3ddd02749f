use skirmish::adapters::eqs_blackboard::{QueryKeys, ResultKey};
use skirmish::blackboard::{Blackboard, KeyType, Schema, SchemaDef, Value};
use skirmish::eqs::*;
use skirmish::glam::Vec3;

fn schema() -> Schema {
    let keys = [
        ("Target", KeyType::Object),
        ("Post", KeyType::Vector),
        ("Goal", KeyType::Vector),
        ("Steps", KeyType::Int),
        ("Bold", KeyType::Bool),
    ];
    let schema = keys
        .into_iter()
        .fold(SchemaDef::new("Guard"), |def, (name, kind)| {
            def.key(name, kind)
        });
    schema.build().unwrap()
}

/// The point that lies `Range` ahead of the target, or the target's own spot if `Center` is set.
fn ahead() -> Query {
    let cone = (Cone::new()
        .around("Target")
        .angle_degrees(0)
        .include_center(Param("Center")))
    .range(Param("Range"))
    .spacing(Param("Range"));
    let query = Query::builder("ahead")
        .param("Range", 1)
        .param("Center", false);
    query
        .option(QueryOption::new(cone).projection(Onto::None))
        .build()
        .unwrap()
}

/// Only actor 1 exists, at (5, 0, 0) and facing +Z.
fn ask(keys: &QueryKeys, board: &Blackboard<u32>) -> Outcome<u32> {
    let locate = |actor| (actor == 1).then(|| Item::actor(actor, Vec3::X * 5.0).facing(Vec3::Z));
    ahead().run(
        &Services::new(),
        &keys.fill(Request::default(), board, locate),
    )
}

#[test]
fn contexts_and_parameters_come_from_keys() {
    let (query, schema) = (ahead(), schema());
    let keys = || {
        QueryKeys::builder(&query, &schema)
            .param("Range", "Steps")?
            .param("Center", "Bold")
    };
    let own = keys().unwrap().build().unwrap();
    let renamed = keys()
        .unwrap()
        .context("Target", "Post")
        .unwrap()
        .build()
        .unwrap();
    let mut board = Blackboard::new(&schema, 0);
    board.set_by_name("Target", Value::Object(1)).unwrap();
    board.set_by_name("Post", Value::Vector(Vec3::Y)).unwrap();
    board.set_by_name("Steps", Value::Int(3)).unwrap();
    assert_eq!(ask(&own, &board).position(), Some(Vec3::new(5.0, 0.0, 3.0)));
    assert_eq!(
        ask(&renamed, &board).position(),
        Some(Vec3::new(0.0, 1.0, -3.0))
    );
    board.set_by_name("Bold", Value::Bool(true)).unwrap();
    assert_eq!(ask(&own, &board).position(), Some(Vec3::X * 5.0));
}

#[test]
fn an_unset_key_or_a_missing_actor_is_an_empty_context_and_leaves_the_result_alone() {
    let schema = schema();
    let keys = QueryKeys::builder(&ahead(), &schema).build().unwrap();
    let mut board = Blackboard::new(&schema, 0);
    board.set_by_name("Goal", Value::Vector(Vec3::ONE)).unwrap();
    for target in [Value::Unset, Value::Object(2)] {
        board.set_by_name("Target", target).unwrap();
        let outcome = ask(&keys, &board);
        assert_eq!(outcome.status, Status::NoItems);
        assert!(
            !ResultKey::new(&schema, "Goal")
                .unwrap()
                .write(&mut board, &outcome)
        );
        assert_eq!(board.value_by_name("Goal"), Ok(&Value::Vector(Vec3::ONE)));
    }
}

#[test]
fn an_object_key_takes_an_actor_but_not_a_point() {
    let schema = schema();
    let (mut board, target) = (
        Blackboard::new(&schema, 0),
        ResultKey::new(&schema, "Target").unwrap(),
    );
    assert!(target.write_item(&mut board, Vec3::X, Some(4)));
    assert!(!target.write_item(&mut board, Vec3::X, None));
    assert_eq!(board.value(target.id()), &Value::Object(4));
    assert!(ResultKey::new(&schema, "Steps").is_err());
}

#[test]
fn a_wrong_name_or_type_is_found_when_binding() {
    let (query, schema, bare) = (ahead(), schema(), SchemaDef::new("Bare").build().unwrap());
    let keys = |schema| QueryKeys::builder(&query, schema);
    let errors = [
        keys(&schema).param("Rnage", "Steps").err(),
        keys(&schema).param("Range", "Bold").err(),
        keys(&bare).build().err(),
    ];
    let expected = [
        "query `ahead` has no parameter `Rnage`",
        "parameter `Range` of query `ahead`: key `Bold` has type Bool, but Float or Int is needed",
        "context `Target` of query `ahead`: schema `Bare` has no key `Target`",
    ];
    assert_eq!(errors.map(|error| error.unwrap().to_string()), expected);
    assert!(keys(&bare).given_context("Target").unwrap().build().is_ok());
}
