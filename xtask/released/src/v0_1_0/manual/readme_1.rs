fn main() {
    use glam::{Vec2, Vec3};
    use skirmish_navmesh::{BakeSettings, Filter, Level, NavMesh};

    let wall = Level::cuboid(Vec3::new(9.0, 0.0, 0.0), Vec3::new(11.0, 3.0, 15.0));
    let level = Level::floor(Vec2::ZERO, Vec2::splat(20.0), 0.0).and(wall);
    let mesh = NavMesh::bake(&level, &BakeSettings::for_agent(0.4, 1.8)).unwrap();

    let route = mesh.find_path(Vec3::new(2.0, 0.0, 2.0), Vec3::new(18.0, 0.0, 2.0), &Filter::new());
    assert!(route.complete().unwrap().length() > 30.0);
}
