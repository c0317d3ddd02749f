fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish_blackboard::{Blackboard, KeyDef, KeyType, Literal, Object, Query, SchemaDef};

    let schema = SchemaDef::new("Guard")
        .key("Target", KeyType::Object)
        .with(KeyDef::new("Health", KeyType::Float).with_default(Literal::Float(100.0)))
        .build()?;
    let target = schema.key::<Object>("Target")?;
    let health = schema.key::<f32>("Health")?;
    let is_hurt = Query::Below(50.0).bind(schema.find("Health")?)?;

    let mut board = Blackboard::new(&schema, 1_u32); // any small id type names entities
    board.set(target, 7);
    board.set(health, 30.0);
    assert!(is_hurt.passes(&board));
    assert!(board.take_changes().contains(health));

    board.forget(7); // the target was destroyed
    assert_eq!(board.get(target), None);
    Ok::<(), Box<dyn std::error::Error>>(())
}
