fn main() -> Result<(), impl std::fmt::Debug> {
    use glam::{Vec2, Vec3};
    use skirmish_navmesh::{BakeSettings, Filter, Level, NavMesh, Shape};

    let level = Level::floor(Vec2::ZERO, Vec2::splat(20.0), 0.0);
    let mut mesh = NavMesh::bake(&level, &BakeSettings::for_agent(0.4, 1.8))?;

    let (from, to, filter) = (Vec3::new(2.0, 0.0, 10.0), Vec3::new(18.0, 0.0, 10.0), Filter::new());
    let straight = mesh.find_path(from, to, &filter).complete().ok_or("no path")?;
    assert_eq!(straight.waypoints().len(), 2);

    mesh.add_obstacle(Shape::cylinder(Vec3::new(10.0, 0.0, 10.0), 2.0, 2.0))?;
    mesh.update(4); // Once a tick: rebuilds up to four tiles.
    assert!(!mesh.is_intact(&straight, 0, &filter));

    let round = mesh.find_path(from, to, &filter).complete().ok_or("no path")?;
    assert!(round.length() > straight.length());
    Ok::<(), Box<dyn std::error::Error>>(())
}
