//! Exact and migrating restores.

use skirmish_blackboard::*;

use crate::guard;

fn angry_guard() -> Blackboard<u32> {
    let mut board = Blackboard::new(&guard().build().unwrap(), 3);
    for (key, value) in [
        ("Mood", Value::Enum(1)),
        ("Target", Value::Object(8)),
        ("Alarm", Value::Int(2)),
    ] {
        board.set_by_name(key, value).unwrap();
    }
    board
}

#[test]
fn a_migration_keeps_what_fits_and_lists_the_rest() {
    let patched = SchemaDef::new("Guard")
        .with(KeyDef::enumeration("Mood", &["Bored", "Calm", "Angry"]))
        .key("Health", KeyType::Int)
        .key("Target", KeyType::Object)
        .build()
        .unwrap();
    let mut saved = angry_guard().save();
    assert!(Blackboard::restore(&patched, &saved).is_err());
    for entry in saved.values_mut() {
        entry.value = entry.value.clone().map_entity(|id| id + 100);
    }
    let (board, dropped) = Blackboard::migrate(&patched, &saved).unwrap();
    let values: Vec<_> = board.iter().map(|(_, value)| value.clone()).collect();
    assert_eq!(
        values,
        [
            Value::Object(103),
            Value::Enum(2),
            Value::Int(0),
            Value::Object(108)
        ]
    );
    assert_eq!(
        dropped.iter().map(|lost| &lost.key).collect::<Vec<_>>(),
        ["Health", "Alarm", "Order"]
    );
}

#[test]
fn an_exact_restore_refuses_a_new_key() {
    let grown = guard().key("Home", KeyType::Vector).build().unwrap();
    assert_eq!(
        Blackboard::restore(&grown, &angry_guard().save()),
        Err(RestoreError::MissingKey { key: "Home".into() })
    );
}

#[test]
#[cfg(feature = "serde")]
fn a_save_of_format_1_still_opens() {
    let board = angry_guard();
    let saved = postcard::from_bytes(include_bytes!("keys-1.bin")).unwrap();
    assert_eq!(Blackboard::restore(board.schema(), &saved), Ok(board));
}
