//! Four who search against four who wander.

use rand_pcg::Pcg32;
use rayon::prelude::*;
use skirmish::blackboard::Value;
use skirmish::glam::{Vec3, vec3};
use skirmish::load::{Loader, MemoryFiles};
use skirmish::motion_warp::Pose;
use skirmish::navmesh::Filter;
use skirmish::{Ground, Settings, Sim, Spawn};

use crate::building::{any_room, building};
use crate::{DT, MAX_SECONDS, Result};

/// How far from the last known position the wanderers go. Their best counts.
pub const RADII: [f32; 3] = [14.0, 20.0, 28.0];

/// The seeds take turns in this many buildings.
const BUILDINGS: u64 = 20;

/// The hunters set off this many seconds after they last saw the thief, as their trees say.
const HEAD_START: f64 = 6.0;

/// The seconds until one of four sees a thief who has run from them to a stall in another room.
fn hunt(start: &Sim, seed: u64, archetype: &str, radius: f32) -> Result<f64> {
    let (mut sim, random) = (start.clone(), &mut Pcg32::new(seed, 2));
    sim.set_settings(Settings::seeded(seed))?;
    let mut room = || any_room(random);
    let places = std::iter::repeat_with(|| (room() - vec3(2.3, 0.0, 2.3), room()));
    let mesh = &start.world().meshes()[0];
    let is_in_reach = |&(from, to): &(Vec3, Vec3)| {
        let path = mesh.find_path(from, to, &Filter::new()).complete();
        path.is_some_and(|path| (10.0..4.0 * HEAD_START as f32).contains(&path.length()))
    };
    let (last_known, hiding_place) = { places }.find(is_in_reach).ok_or("no hiding place")?;
    let thief = sim.spawn(Spawn::new("Thief", last_known))?;
    let mut hunters = Vec::new();
    for behind in [1.0, 2.0, 3.0, 4.0] {
        let id = sim.spawn(Spawn::new(archetype, last_known + Vec3::Z * behind))?;
        sim.set_key(id, "Thief", Value::Object(thief))?;
        sim.set_key(id, "LastKnown", Value::Vector(last_known))?;
        sim.set_key(id, "Radius", Value::Float(radius))?;
        hunters.push(id);
    }
    play(&mut sim, 0.1)?;
    sim.teleport(thief, Pose::new(hiding_place, 0.0))?;
    play(&mut sim, HEAD_START as f32 - 0.1)?;
    let is_found = |sim: &Sim| {
        let perception = sim.world().perception();
        hunters.iter().any(|id| perception.sees(*id, thief))
    };
    while !is_found(&sim) && sim.world().time() < HEAD_START + MAX_SECONDS {
        sim.step(DT, &())?;
    }
    Ok(sim.world().time() - HEAD_START)
}

fn play(sim: &mut Sim, seconds: f32) -> Result<()> {
    for _ in 0..(seconds / DT).round() as u32 {
        sim.step(DT, &())?;
    }
    Ok(())
}

/// The time that the searchers take, and that of the wanderers within each of the [`RADII`].
pub fn mean_seconds(seeds: u64) -> Result<(f64, [f64; 3])> {
    let mut files = MemoryFiles::default();
    files.insert("hunters.ron", include_bytes!("hunters.ron").to_vec());
    let definitions = Loader::new().load(&files, "hunters.ron")?;
    let mut buildings = Vec::new();
    for seed in 0..seeds.min(BUILDINGS) {
        let ground = Ground::bake(&definitions, building(seed))?;
        buildings.push(Sim::new(&definitions, &ground, Settings::default())?);
    }
    let mean = |archetype, radius| -> Result<f64> {
        let time = |seed| {
            hunt(
                &buildings[(seed % BUILDINGS) as usize],
                seed,
                archetype,
                radius,
            )
        };
        let times: Result<Vec<_>> = (0..seeds).into_par_iter().map(time).collect();
        Ok(times?.iter().sum::<f64>() / seeds as f64)
    };
    let [near, middle, far] = RADII.map(|radius| mean("Wanderer", radius));
    Ok((mean("Searcher", 0.0)?, [near?, middle?, far?]))
}
