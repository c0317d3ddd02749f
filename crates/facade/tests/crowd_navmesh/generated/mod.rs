//! Crowds in generated buildings: rooms, doors, corridors, dead ends, stairs, planks and open
//! ground, turned and shifted, with mixed sizes and speeds, idlers and a crate that comes and goes.

mod building;
mod crossings;
mod drawing;
mod random;
mod run;
mod scene;
mod solvable;

use std::num::NonZeroU8;
use std::path::Path;

use rayon::prelude::*;
use scene::Scene;

const RATES: [u16; 3] = [10, 30, 120];

/// Plays a seed at every rate, and says what first went wrong.
fn check(seed: u64) -> Result<(), String> {
    let scene = Scene::new(seed);
    let meshes = run::bake(&scene);
    run::check_meshes(&scene, &meshes).map_err(|fault| format!("seed {seed}: {fault}"))?;
    RATES.into_iter().try_for_each(|rate| {
        let (mut frames, mut tick) = (Vec::new(), 0_u32);
        let outcome = run::play(
            &scene,
            run::build_crowd(&scene),
            meshes.clone(),
            rate,
            |crowd| {
                if tick.is_multiple_of(u32::from(rate / 10)) {
                    frames.push(
                        crowd
                            .agents()
                            .map(|agent| scene.on_plan(agent.position()))
                            .collect(),
                    );
                }
                tick += 1;
            },
        );
        outcome.map_err(|fault| {
            let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("scene-{seed}.svg"));
            std::fs::write(
                &file,
                drawing::replay(&scene, &frames, frames.len() as f32 / 10.0),
            )
            .unwrap();
            format!(
                "seed {seed} at {rate} Hz: {fault}; replay: {}",
                file.display()
            )
        })
    })
}

/// The tests play the seeds below this.
const SAMPLE: u64 = 24;
/// And these, each of which has a meeting that is rare.
const RARE: [u64; 8] = [167, 4090, 4679, 4801, 5897, 8324, 10217, 13562];

/// The sample, or what `SKIRMISH_SCENES` names: a count, or a range of seeds such as `167..168`.
fn seeds() -> Vec<u64> {
    let Ok(text) = std::env::var("SKIRMISH_SCENES") else {
        return (0..SAMPLE).chain(RARE).collect();
    };
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    (first.parse().unwrap()..end.parse().unwrap()).collect()
}

#[test]
fn everyone_who_can_arrives_and_comes_to_rest() {
    let outcomes: Vec<_> = seeds().into_par_iter().map(check).collect();
    let faults: Vec<_> = outcomes.iter().filter_map(|it| it.as_ref().err()).collect();
    faults.iter().for_each(|fault| println!("{fault}"));
    println!("scenes passed: {}", outcomes.len() - faults.len());
    assert_eq!(faults.len(), 0);
}

#[test]
fn distant_agents_keep_the_same_rules() {
    let check = |seed| {
        let scene = Scene::new(seed);
        let mut crowd = run::build_crowd(&scene);
        let interval = NonZeroU8::new([4, 8, 16][seed as usize % 3]).unwrap();
        for id in crowd.agents().map(|agent| agent.id()).collect::<Vec<_>>() {
            crowd.set_interval(id, interval).unwrap();
        }
        let outcome = run::play(&scene, crowd, run::bake(&scene), 30, |_| {});
        outcome.err().map(|fault| format!("seed {seed}: {fault}"))
    };
    let count = std::env::var("SKIRMISH_DISTANT").map_or(SAMPLE, |text| text.parse().unwrap());
    let faults: Vec<_> = (0..count).into_par_iter().filter_map(check).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
