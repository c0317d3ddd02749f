//! Small scenes to test on.

use std::path::Path;

use skirmish::glam::{Vec2, Vec3};
use skirmish::load::{LoadError, Loader, MemoryFiles};
use skirmish::navmesh::Level;
use skirmish::scenario::{Run, Scenario, builtin_files};
use skirmish::{ActorId, Definitions, Event, EventKind, Ground, Settings, Sim, Spawn};

pub const DT: f32 = 1.0 / 30.0;

/// Definitions from one file, which may include the built-in ones.
pub fn load(text: &str) -> Result<Definitions, LoadError> {
    let mut files = builtin_files();
    files.insert("test.ron", text.as_bytes().to_vec());
    Loader::new().load(&files, "test.ron")
}

/// What loading a faulty file says.
#[track_caller]
pub fn refusal(text: &str) -> String {
    load(text).err().expect("the file loaded").to_string()
}

/// An empty square, 80 m across.
pub fn floor() -> Level {
    Level::floor(Vec2::splat(-40.0), Vec2::splat(40.0), 0.0)
}

pub fn on_floor(text: &str) -> Sim {
    let definitions = load(text).unwrap();
    let ground = Ground::bake(&definitions, floor()).unwrap();
    Sim::new(&definitions, &ground, Settings::default()).unwrap()
}

pub fn spawn(sim: &mut Sim, archetype: &str, x: f32, z: f32) -> ActorId {
    sim.spawn(Spawn::new(archetype, Vec3::new(x, 0.0, z)))
        .unwrap()
}

pub fn play(sim: &mut Sim, seconds: f32) -> Vec<Event> {
    let ticks = (seconds / DT).round() as u32;
    (0..ticks)
        .flat_map(|_| sim.step(DT, &()).unwrap().events)
        .collect()
}

/// The named nodes that an actor entered, in order.
pub fn branches(events: &[Event], actor: ActorId) -> Vec<&str> {
    let own = events.iter().filter(|event| event.actor == actor);
    own.filter_map(|event| match &event.kind {
        EventKind::Branch { name, .. } => Some(&**name),
        _ => None,
    })
    .collect()
}

/// The built-in files, with `from` replaced by `to` once in the file at `path`.
pub fn edited(path: &str, from: &str, to: &str) -> MemoryFiles {
    let mut files = builtin_files();
    let (_, bytes) = files
        .iter()
        .find(|(held, _)| *held == Path::new(path))
        .unwrap();
    let text = str::from_utf8(bytes).unwrap();
    assert!(text.contains(from), "{path} has no `{from}`");
    let text = text.replacen(from, to, 1);
    files.insert(path, text.into_bytes());
    files
}

pub fn guardian_from(files: &MemoryFiles) -> Result<Scenario, LoadError> {
    Scenario::load(&Loader::new(), files, "guardian.ron")
}

pub fn guardian(seed: u64) -> Run {
    let mut scenario = Scenario::builtin("guardian").unwrap();
    scenario.settings_mut().seed = seed;
    scenario.start().unwrap()
}

pub fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count);
    pool.build().unwrap().install(work)
}

/// Where a save's checksum and its build start.
pub const CHECKSUM: usize = 12;
pub const BUILD: usize = 20;

/// Puts the checksum right.
pub fn reseal(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[BUILD..]);
    bytes[CHECKSUM..BUILD].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// A save that seems to be from another build, and so opens by its lasting form.
pub fn lasting_only(sim: &Sim) -> Vec<u8> {
    let mut bytes = sim.save().unwrap();
    bytes[BUILD] ^= 1;
    reseal(bytes)
}
