//! Bakes a yard with a wall and a pond, and watches a route change as the yard does.

use std::error::Error;

use glam::{Vec2, Vec3};
use skirmish_navmesh::{
    Area, BakeSettings, Filter, Level, Link, LinkKind, NavMesh, NoPath, Path, Route, Shape,
};

const WATER: Area = Area(1);
const GUARD: Vec3 = Vec3::new(3.0, 0.0, 4.0);
const POST: Vec3 = Vec3::new(27.0, 0.0, 4.0);

/// 30 m by 20 m, with a wall down the middle that leaves a gate at one end.
fn yard() -> Level {
    let wall = Level::cuboid(Vec3::new(14.5, 0.0, 0.0), Vec3::new(15.5, 3.0, 16.0));
    Level::floor(Vec2::ZERO, Vec2::new(30.0, 20.0), 0.0).and(wall)
}

fn plan(mesh: &NavMesh, filter: &Filter, label: &str) -> Result<Path, &'static str> {
    let path = mesh
        .find_path(GUARD, POST, filter)
        .complete()
        .ok_or("there is no path")?;
    let turns = path.waypoints().len() - 2;
    println!(
        "{label}: {:.1} m with {turns} turns, at a cost of {:.1}",
        path.length(),
        path.cost()
    );
    Ok(path)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut mesh = NavMesh::bake(&yard(), &BakeSettings::for_agent(0.4, 1.8))?;
    let filter = Filter::new().with_cost(WATER, 8.0)?;
    let through_gate = plan(&mesh, &filter, "Through the gate")?;

    mesh.add_volume(Shape::cylinder(Vec3::new(9.0, -1.0, 10.0), 3.0, 2.0), WATER)?;
    mesh.finish_changes();
    let round_pond = plan(&mesh, &filter, "Round a pond")?;

    let cart = Shape::cuboid(Vec3::new(14.0, 0.0, 16.0), Vec3::new(16.0, 2.0, 20.0));
    mesh.add_obstacle(cart)?;
    mesh.finish_changes();
    let was_cut = !mesh.is_intact(&round_pond, 0, &filter);
    let blocked = mesh.find_path(GUARD, POST, &filter);
    println!("With a cart in the gate: {blocked:?}");

    let ladder = Link::two_way(Vec3::new(13.5, 0.0, 4.0), Vec3::new(16.5, 0.0, 4.0));
    mesh.add_link(ladder.with_kind(LinkKind::Ladder).with_cost(12.0))?;
    let over_wall = plan(&mesh, &filter, "Over the wall")?;

    assert!(through_gate.length() < round_pond.length());
    assert!(was_cut);
    assert_eq!(blocked, Route::Absent(NoPath::Unreachable));
    assert!(
        over_wall
            .links()
            .map(|link| link.kind)
            .eq([LinkKind::Ladder])
    );
    Ok(())
}

#[test]
fn runs() -> Result<(), Box<dyn Error>> {
    main()
}
