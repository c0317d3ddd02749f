fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish::adapters::crowd_navmesh::NavSurface;
    use skirmish::crowd::{AgentSettings, Crowd, Status};
    use skirmish::glam::Vec3;
    use skirmish::navmesh::{Area, Prebuilt};

    let corners = [(0.0, 0.0), (0.0, 10.0), (10.0, 10.0), (10.0, 0.0)];
    let floor = Prebuilt::new(corners.map(|(x, z)| Vec3::new(x, 0.0, z)).to_vec());
    let mesh = floor.with_faces([[0, 1, 2, 3]], Area(0)).build()?;

    let mut crowd = Crowd::default();
    let guard = crowd.add(Vec3::new(1.0, 0.0, 1.0), AgentSettings::default())?;
    crowd.move_to(guard, Vec3::new(9.0, 0.0, 9.0))?;
    for _ in 0..150 {
        crowd.step(&NavSurface::single(&mesh), 1.0 / 30.0);
    }
    assert_eq!(crowd.agent(guard).unwrap().status(), Status::Arrived);
    Ok::<(), Box<dyn std::error::Error>>(())
}
