//! Tests of schemas, boards, synced keys and saves.

mod saves;

use std::ops::ControlFlow;

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use skirmish_blackboard::{glam::Vec3, *};

fn guard() -> SchemaDef {
    SchemaDef::new("Guard")
        .key("Target", KeyType::Object)
        .with(KeyDef::new("Health", KeyType::Float).with_default(Literal::Float(0.1)))
        .with(KeyDef::enumeration("Mood", &["Calm", "Angry"]))
        .with(KeyDef::new("Alarm", KeyType::Int).synced())
        .key("Order", KeyType::Name)
}

fn child_of(parent: &str, name: &str) -> SchemaDef {
    let mut def = SchemaDef::new(name);
    def.parent = Some(parent.into());
    def
}

#[test]
fn every_type_starts_cleared_holds_its_value_and_clears() {
    let values = [
        Value::Bool(true),
        Value::Int(-1),
        Value::Float(0.5),
        Value::Name("a".into()),
        Value::String("b".into()),
        Value::Vector(Vec3::ZERO),
        Value::Rotator(Rotator::default()),
        Value::Object(0),
        Value::Class(ClassId(0)),
        Value::Tag(TagId(0)),
        Value::Struct([].into()),
    ];
    for value in &values {
        let schema = SchemaDef::new("S")
            .key("K", value.key_type().unwrap())
            .build()
            .unwrap();
        let (mut board, key) = (
            Blackboard::new(&schema, 5_u32),
            schema.find("K").unwrap().id(),
        );
        assert!(!board.is_set(key));
        for other in &values {
            assert_eq!(
                board.set_by_name("K", other.clone()).is_ok(),
                other == value
            );
        }
        assert!(board.is_set(key) && board.value(key) == value);
        assert!(board.clear(key) && !board.is_set(key));
        assert_eq!(board.get(Key::SELF_ACTOR), Some(5));
    }
}

#[test]
fn queries_follow_the_type_of_their_key() {
    let schema = guard().build().unwrap();
    let mut board = Blackboard::new(&schema, 0_u32);
    board.set(schema.key::<Name>("Order").unwrap(), "hold the gate");
    let ask = |key, query: Query| {
        query
            .bind(schema.find(key)?)
            .map(|query| query.passes(&board))
    };
    use Query::*;
    for (key, holds, fails) in [
        ("Health", Equal(0.1), NotEqual(0.1)),
        ("Health", AtMost(0.1), Below(0.1)),
        ("Health", AtLeast(0.1), Above(0.1)),
        ("Mood", Is("Calm".into()), IsNot("Calm".into())),
        ("Order", Contains("gate".into()), NotContains("gate".into())),
        ("Order", IsNot("hold".into()), Is("hold".into())),
        ("Target", IsNotSet, IsSet),
    ] {
        assert_eq!(
            (ask(key, holds), ask(key, fails)),
            (Ok(true), Ok(false)),
            "{key}"
        );
    }
    let refusal = |key, query| ask(key, query).unwrap_err().to_string();
    assert_eq!(
        refusal("Target", Above(1.0)),
        "key `Target` has type Object, but Int or Float or Enum is needed"
    );
    assert_eq!(
        refusal("Mood", Is("Clam".into())),
        "key `Mood` has no variant `Clam`; it has Calm, Angry"
    );
    assert_eq!(refusal("Helth", IsSet), "schema `Guard` has no key `Helth`");
}

#[test]
fn bad_schemas_are_refused() {
    let crowded = (0..MAX_KEYS).fold(SchemaDef::new("A"), |def, at| {
        def.key(at.to_string(), KeyType::Int)
    });
    for (defs, cause) in [
        (
            vec![guard(), child_of("Guard", "B").key("Mood", KeyType::Int)],
            "repeats key `Mood`",
        ),
        (
            vec![child_of("A", "B"), child_of("B", "A")],
            "inherits from itself",
        ),
        (vec![child_of("A", "B")], "unknown parent `A`"),
        (vec![guard(), guard()], "two schemas"),
        (vec![guard().key("E", KeyType::Enum)], "variants"),
        (
            vec![
                guard().with(KeyDef::new("T", KeyType::Tag).with_default(Literal::Tag("x".into()))),
            ],
            "unknown Tag `x`",
        ),
        (vec![crowded], "257 keys"),
    ] {
        let message = Schema::build_all(&defs, &()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn synced_keys_reach_descendants_and_newcomers_and_the_last_write_wins() {
    let stranger = SchemaDef::new("Cat").with(KeyDef::new("Alarm", KeyType::Int).synced());
    let schemas =
        Schema::build_all(&[child_of("Guard", "Archer"), guard(), stranger], &()).unwrap();
    assert!(schemas[0].extends(&schemas[1]) && !schemas[2].extends(&schemas[1]));
    let alarm = schemas[1].key::<i32>("Alarm").unwrap();
    let mut boards: Vec<_> = schemas
        .iter()
        .map(|schema| Blackboard::new(schema, 0_u32))
        .collect();
    let mut shared = SyncedKeys::default();
    // The second write leaves its own board as it was, and must still beat the first.
    for (writes, expected) in [([5, 0], 0), ([5, 6], 6)] {
        for (board, value) in boards.iter_mut().zip(writes) {
            board.set(alarm, value);
            assert!(shared.commit(board));
        }
        boards.iter_mut().for_each(|board| shared.publish(board));
        assert_eq!([boards[0].get(alarm), boards[1].get(alarm)], [expected; 2]);
    }
    assert_eq!(boards[2].value_by_name("Alarm"), Ok(&Value::Int(0)));
    let mut newcomer = Blackboard::new(&schemas[0], 9);
    SyncedKeys::restore(&schemas, &shared.save())
        .unwrap()
        .publish(&mut newcomer);
    assert!(newcomer.get(alarm) == 6 && newcomer.changes().contains(alarm));
    assert!(SyncedKeys::restore(&schemas[2..], &shared.save()).is_err());
}

#[test]
fn observers_queue_while_paused_and_may_unregister_themselves() {
    let schema = guard().build().unwrap();
    let (mut board, target) = (
        Blackboard::new(&schema, 0_u32),
        schema.key::<Object>("Target").unwrap(),
    );
    let mut heard = Vec::new();
    let mut observers = Observers::default();
    let id = observers.register(target, |value| {
        heard.push(value.clone());
        if value.is_set() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    observers.pause();
    for entity in [1, 2] {
        board.set(target, entity);
        observers.notify(board.take_changes(), &board);
    }
    observers.resume();
    observers.notify(board.take_changes(), &board);
    board.forget(2);
    observers.notify(board.take_changes(), &board);
    assert!(!observers.unregister(id));
    drop(observers);
    assert_eq!(heard, [Value::Object(2), Value::Unset]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn a_board_agrees_with_a_list_of_bits(rounds in vec(vec((0..255_usize, 0..4_usize), 0..60), 1..5)) {
        let schema = (0..255).fold(SchemaDef::new("S"), |def, at| def.key(at.to_string(), KeyType::Float)).build().unwrap();
        let keys: Vec<Key<f32>> = (0..255).map(|at| schema.key(&at.to_string()).unwrap()).collect();
        let (mut board, mut model) = (Blackboard::new(&schema, 0_u32), [0_u32; 255]);
        for writes in rounds {
            let mut changed = std::collections::BTreeSet::new();
            for (at, value) in writes {
                let value = [0.0, -0.0, 1.0, f32::NAN][value];
                board.set(keys[at], value);
                if std::mem::replace(&mut model[at], value.to_bits()) != value.to_bits() {
                    changed.insert(keys[at].id());
                }
            }
            board = Blackboard::restore(&schema, &board.save()).unwrap();
            prop_assert!(board.take_changes().iter().eq(changed));
            prop_assert!(keys.iter().map(|key| board.get(*key).to_bits()).eq(model));
        }
    }
}
