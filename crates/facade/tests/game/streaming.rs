//! A world that comes and goes in chunks, 20 m long, along +X.

use skirmish::crowd::Status;
use skirmish::glam::{Vec2, Vec3};
use skirmish::navmesh::Level;
use skirmish::{
    ActorId, Channels, Event, EventKind, Ground, Move, MoveOutcome, Probe, Settings, Sim,
};

use crate::props::{at, define, files, position};
use crate::stage::{DT, play, spawn};

/// An empty world, and three chunks with a block in the middle of each.
fn road() -> (Sim, [Ground; 3]) {
    let definitions = define(&files(""));
    let chunks = [0.0, 20.0, 40.0].map(|x| {
        let floor = Level::floor(Vec2::new(x - 2.0, 0.0), Vec2::new(x + 22.0, 10.0), 0.0);
        let block = Level::cuboid(Vec3::new(x + 9.0, -0.2, 3.0), Vec3::new(x + 11.0, 3.0, 7.0));
        let bounds = [Vec3::new(x, -1.0, 0.0), Vec3::new(x + 20.0, 5.0, 10.0)];
        Ground::bake_with(&definitions, floor.and(block), Some(bounds), |_| {}).unwrap()
    });
    let nothing = Ground::empty(&definitions).unwrap();
    let sim = Sim::new(&definitions, &nothing, Settings::default()).unwrap();
    (sim, chunks)
}

fn set_off(sim: &mut Sim) -> ActorId {
    let walker = spawn(sim, "Dummy", 2.0, 5.0);
    sim.order_move(walker, Move::to(at(57.0, 5.0))).unwrap();
    walker
}

fn endings(events: &[Event]) -> Vec<MoveOutcome> {
    let ending = |event: &Event| match event.kind {
        EventKind::MoveEnded { outcome, .. } => Some(outcome),
        _ => None,
    };
    events.iter().filter_map(ending).collect()
}

#[test]
fn an_agent_crosses_three_chunks_that_load_ahead_and_unload_behind() {
    let (mut sim, chunks) = road();
    let mut loaded = [Some(sim.load_chunk(&chunks[0]).unwrap()), None, None];
    let (walker, mut events) = (set_off(&mut sim), Vec::new());
    // The walk takes 19 s, so this leaves no time to stall at a border.
    for _ in 0..(22.0 / DT) as u32 {
        events.extend(sim.step(DT, &()).unwrap().events);
        let feet = position(&sim, walker);
        assert!((feet.x % 20.0 - 10.0).abs() > 1.0 || (feet.z - 5.0).abs() > 2.0);
        for (index, slot) in loaded.iter_mut().enumerate() {
            let is_near = (feet.x - 20.0 * index as f32 - 10.0).abs() < 15.0;
            match *slot {
                None if is_near => *slot = Some(sim.load_chunk(&chunks[index]).unwrap()),
                Some(_) if !is_near => assert!(sim.unload_chunk(slot.take().unwrap())),
                _ => {}
            }
        }
    }
    assert_eq!(loaded.map(|id| id.is_some()), [false, false, true]);
    assert_eq!(endings(&events), [MoveOutcome::Arrived]);
    assert!(position(&sim, walker).distance(at(57.0, 5.0)) < 0.6);
}

#[test]
fn an_agent_whose_ground_is_unloaded_waits_and_says_why() {
    let (mut sim, chunks) = road();
    let ids = chunks
        .each_ref()
        .map(|chunk| sim.load_chunk(chunk).unwrap());
    let walker = set_off(&mut sim);
    play(&mut sim, 2.0);
    sim.unload_chunk(ids[0]);
    let before = position(&sim, walker);
    assert_eq!(endings(&play(&mut sim, 10.0)), []);
    assert_eq!(position(&sim, walker), before);
    assert_eq!(
        sim.actor(walker).unwrap().status(),
        Some(Status::GroundUnloaded)
    );

    sim.load_chunk(&chunks[0]).unwrap();
    assert_eq!(endings(&play(&mut sim, 20.0)), [MoveOutcome::Arrived]);
}

#[test]
fn a_chunk_blocks_rays_only_while_it_is_loaded() {
    let (mut sim, chunks) = road();
    let is_blocked = |sim: &mut Sim| {
        sim.step(DT, &()).unwrap();
        let [from, to] = [25.0, 35.0].map(|x| Vec3::new(x, 1.0, 5.0));
        let probe = Probe::new(Channels::SIGHT, &[]);
        sim.world().geometry().is_blocked(from, to, probe)
    };
    let id = sim.load_chunk(&chunks[1]).unwrap();
    assert!(sim.load_chunk(&chunks[1]).is_err());
    assert!(is_blocked(&mut sim));
    assert!(sim.unload_chunk(id) && !sim.unload_chunk(id));
    assert!(!is_blocked(&mut sim));
}

#[test]
fn a_save_resumes_whatever_order_its_chunks_are_loaded_in() {
    let (mut sim, chunks) = road();
    let mut resumed = sim.clone();
    let ids = chunks
        .each_ref()
        .map(|chunk| sim.load_chunk(chunk).unwrap());
    set_off(&mut sim);
    play(&mut sim, 9.0);
    sim.unload_chunk(ids[0]);
    let save = sim.save().unwrap();

    resumed.load_chunk(&chunks[2]).unwrap();
    assert!(resumed.restore(&save).is_err());
    resumed.load_chunk(&chunks[1]).unwrap();
    resumed.restore(&save).unwrap();
    for sim in [&mut sim, &mut resumed] {
        play(sim, 4.0);
        assert!(sim.unload_chunk(ids[1]));
        sim.load_chunk(&chunks[0]).unwrap();
        play(sim, 1.0);
    }
    let area = |sim: &Sim| sim.world().meshes()[0].polygons().count();
    assert_eq!(area(&resumed), area(&sim));
    assert_eq!(resumed.digest(), sim.digest());
}
