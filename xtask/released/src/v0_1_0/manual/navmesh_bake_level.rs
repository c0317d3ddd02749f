fn main() {
    use glam::{Vec2, Vec3};
    use skirmish_navmesh::{Area, Level};
    let level = Level::floor(Vec2::splat(-10.0), Vec2::splat(10.0), 0.0)
        .and(Level::floor(Vec2::ZERO, Vec2::splat(4.0), 0.01).with_area(Area(1)))
        .and(Level::cuboid(Vec3::new(-3.0, 0.0, -3.0), Vec3::new(-1.0, 2.0, -1.0)));
}
