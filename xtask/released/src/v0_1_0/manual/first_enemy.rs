use skirmish::glam::{Vec2, Vec3};
use skirmish::load::{Disk, Loader};
use skirmish::motion_warp::Pose;
use skirmish::navmesh::Level;
use skirmish::{EventKind, Ground, Settings, Sim, Spawn};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let definitions = Loader::new().load(&Disk, "guard.ron")?;
    let level = Level::floor(Vec2::splat(-30.0), Vec2::splat(30.0), 0.0);
    let ground = Ground::bake(&definitions, level)?;
    let mut sim: Sim = Sim::new(&definitions, &ground, Settings::default())?;

    let route = [Vec3::new(10.0, 0.0, 0.0), Vec3::ZERO];
    sim.spawn(Spawn::new("Guard", Vec3::ZERO).patrol(route))?;
    let player = sim.spawn(Spawn::new("Player", Vec3::new(16.0, 0.0, 0.0)))?;

    for tick in 0..450 {
        if tick == 240 {
            // A game sets its player's pose on every tick. This one vanishes after 8 s.
            let hideout = Pose::new(Vec3::new(-25.0, 0.0, 25.0), 0.0);
            sim.set_pose(player, hideout, Vec3::ZERO)?;
        }
        for event in sim.step(1.0 / 30.0, &())?.events {
            match event.kind {
                EventKind::Branch { name, .. } => println!("{:4.1} s  {name}", event.t),
                EventKind::Sensed { .. } => println!("{:4.1} s  sees the player", event.t),
                EventKind::Lost { .. } => println!("{:4.1} s  loses the player", event.t),
                _ => {}
            }
        }
    }
    Ok(())
}
