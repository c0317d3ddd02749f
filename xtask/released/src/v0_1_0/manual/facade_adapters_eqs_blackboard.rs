fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish::adapters::eqs_blackboard::{QueryKeys, ResultKey};
    use skirmish::blackboard::{Blackboard, KeyType, SchemaDef};
    use skirmish::eqs::{Circle, Onto, Param, Query, QueryOption, Request, Services};
    use skirmish::glam::Vec3;

    let schema = SchemaDef::new("Guard")
        .key("Post", KeyType::Vector)
        .key("Leash", KeyType::Float)
        .key("Goal", KeyType::Vector)
        .build()?;
    let ring = QueryOption::new(Circle::new().around("Post").radius(Param("Radius")));
    let query: Query =
        Query::builder("ring").param("Radius", 1.0).option(ring.projection(Onto::None)).build()?;
    let keys = QueryKeys::builder(&query, &schema).param("Radius", "Leash")?.build()?;
    let goal = ResultKey::new(&schema, "Goal")?;

    let mut board = Blackboard::new(&schema, 7);
    board.set(schema.key::<Vec3>("Post")?, Vec3::X);
    board.set(schema.key::<f32>("Leash")?, 4.0);
    let request = keys.fill(Request::new(Vec3::ZERO), &board, |_actor| None);
    assert!(goal.write(&mut board, &query.run(&Services::new(), &request)));
    assert_eq!(board.get(schema.key::<Vec3>("Goal")?), Some(Vec3::new(1.0, 0.0, -4.0)));
    Ok::<(), Box<dyn std::error::Error>>(())
}
