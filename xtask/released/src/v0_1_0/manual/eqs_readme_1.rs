fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish_eqs::{glam::Vec3, *};

    // Circle a target without cutting across it, and walk as little as possible.
    let sideways = Dot::new().a(Direction::line("Querier", "Target"));
    let strafe: Query = Query::builder("strafe")
        .param("Radius", 5.0)
        .option(
            QueryOption::new(Circle::new().around("Target").radius(Param("Radius")))
                .projection(Onto::None) // this world has no navmesh
                .test(sideways, Rules::at_most(0.45))
                .test(Distance::new(), Rules::score(-1.0)),
        )
        .build()?;

    let request = Request::new(Item::actor(7, Vec3::ZERO))
        .context("Target", [Vec3::new(0.0, 0.0, -4.0)])
        .explain();
    let outcome = strafe.run(&Services::new(), &request);
    assert!(outcome.position().unwrap().abs_diff_eq(Vec3::Z, 1e-4));
    println!("{}", outcome.report.unwrap());
    Ok::<(), Error>(())
}
