fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish::adapters::eqs_navmesh::{MeshNavigation, SingleMesh};
    use skirmish::eqs::{Distance, Grid, Query, QueryOption, Request, Rules, Services};
    use skirmish::glam::Vec3;
    use skirmish::navmesh::{Area, Prebuilt};

    let corners = [Vec3::ZERO, Vec3::Z * 3.0, Vec3::new(3.0, 0.0, 3.0), Vec3::X * 3.0];
    let mesh = Prebuilt::new(corners).with_faces([[0, 1, 2, 3]], Area(0)).build()?;
    let farthest: Query = Query::builder("farthest")
        .option(QueryOption::new(Grid::new()).test(Distance::new(), Rules::score(1.0)))
        .build()?;

    let navigation = MeshNavigation(SingleMesh::new(&mesh));
    let world = Services::new().with_navigation(&navigation);
    let outcome = farthest.run(&world, &Request::new(Vec3::ZERO));
    assert_eq!(outcome.position(), Some(corners[2]));
    Ok::<(), Box<dyn std::error::Error>>(())
}
