fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish::glam::{Vec2, Vec3};
    use skirmish::load::Loader;
    use skirmish::navmesh::Level;
    use skirmish::scenario::builtin_files;
    use skirmish::{EventKind, Ground, Settings, Sim, Spawn};

    // Use `load::Disk` for files of your own.
    let definitions = Loader::new().load(&builtin_files(), "guardian.ron")?;
    let ground = Ground::bake(&definitions, Level::floor(Vec2::splat(-20.0), Vec2::splat(20.0), 0.0))?;
    let mut sim: Sim = Sim::new(&definitions, &ground, Settings::seeded(7))?;
    sim.spawn(Spawn::new("Hero", Vec3::ZERO))?;
    sim.spawn(Spawn::new("Guardian", Vec3::new(12.0, 0.0, 0.0)))?;

    for _ in 0..600 {
        for event in sim.step(1.0 / 30.0, &())?.events {
            if let EventKind::Hit { target, damage, .. } = event.kind {
                println!("{} hits {target} for {damage}", event.actor);
            }
        }
    }
    assert!(sim.world().totals().hits > 0);
    Ok::<(), Box<dyn std::error::Error>>(())
}
