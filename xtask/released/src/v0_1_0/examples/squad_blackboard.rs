//! Three guards share an alarm and keep their own targets, with blackboards alone.

use skirmish_blackboard::{Blackboard, KeyDef, KeyType, Object, SchemaDef, SyncedKeys};

const INTRUDER: u32 = 99;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let schema = SchemaDef::new("Guard")
        .key("Target", KeyType::Object)
        .with(KeyDef::new("Alarm", KeyType::Bool).synced())
        .build()?;
    let (target, alarm) = (
        schema.key::<Object>("Target")?,
        schema.key::<bool>("Alarm")?,
    );
    let mut guards: Vec<_> = (0..3).map(|id| Blackboard::new(&schema, id)).collect();

    // One guard sees the intruder. It writes only its own board, so guards can think in parallel.
    guards[1].set(target, INTRUDER);
    guards[1].set(alarm, true);

    let mut shared = SyncedKeys::default();
    for guard in &mut guards {
        shared.commit(guard);
    }
    for guard in &mut guards {
        shared.publish(guard);
        assert!(guard.take_changes().contains(alarm));
    }

    // The intruder leaves the game, and no key may point at it any more.
    for guard in &mut guards {
        guard.forget(INTRUDER);
    }
    for (key, value) in guards[1].iter() {
        println!("{}: {value}", key.name());
    }
    assert!(
        guards
            .iter()
            .all(|guard| guard.get(alarm) && guard.get(target).is_none())
    );
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
