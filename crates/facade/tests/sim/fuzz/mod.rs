//! Mutation fuzzing of OBJ files, data files and curve tables. Any input may be refused, but none
//! may panic or hang, and a scenario that passes the check is also played.
//!
//! The tests run a few rounds. `cargo xtask fuzz` asks for more through the environment.

mod mutate;

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use skirmish::gas_lite::{CurveTable, Interpolation};
use skirmish::import::{ImportSettings, Mesh};
use skirmish::load::{LoadError, Loader, MemoryFiles};
use skirmish::scenario::Scenario;

pub use self::mutate::{EXTREMES, numbers, replaced};
use self::mutate::{Random, mutate};

pub const SAMPLES: [(&str, &str); 6] = [
    ("scenario.ron", include_str!("samples/scenario.ron")),
    ("combat.ron", include_str!("samples/combat.ron")),
    ("trees.ron", include_str!("samples/trees.ron")),
    ("queries.ron", include_str!("samples/queries.ron")),
    ("damage.csv", include_str!("samples/damage.csv")),
    ("yard.obj", include_str!("samples/yard.obj")),
];

/// Hundreds of times what a round takes, so that a busy machine is not taken for a hang.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn samples() -> MemoryFiles {
    let mut files = MemoryFiles::default();
    for (name, text) in SAMPLES {
        files.insert(name, text.as_bytes());
    }
    files
}

pub fn load(files: &MemoryFiles) -> Result<Scenario, LoadError> {
    Scenario::load(&Loader::new(), files, "scenario.ron")
}

/// A large level at a fine cell size is valid, and takes as long to bake as it is large.
fn is_quick_to_bake(scenario: &Scenario) -> bool {
    const MOST_CELLS: f32 = 100_000.0;
    let level = scenario.scenery().to_level();
    let corners = level.vertices().iter();
    let reach = corners.fold(0.0, |reach, corner| corner.abs().max_element().max(reach));
    scenario.definitions().meshes().all(|(_, settings)| {
        let cell = settings.cell_size.unwrap_or(settings.agent_radius / 2.0);
        let width = 2.0
            * reach.min(
                settings
                    .bounds
                    .map_or(reach, |[low, high]| low.distance(high)),
            );
        (width / cell).powi(2) <= MOST_CELLS
    })
}

/// Returns whether the files got as far as being played.
fn check_and_play(files: &MemoryFiles) -> bool {
    let mut scenario = match load(files) {
        Ok(scenario) => scenario,
        Err(error) => {
            assert!(!error.to_string().is_empty());
            return false;
        }
    };
    // So many enemies are valid, and only slow.
    if scenario.set_enemies(4).is_err() || !is_quick_to_bake(&scenario) {
        return false;
    }
    let Ok(mut run) = scenario.start() else {
        return false;
    };
    for _ in 0..10 {
        if run.step(0.1, &()).is_err() {
            return false;
        }
    }
    for actor in run.sim.world().actors() {
        assert!(actor.position().is_finite() && actor.pose().yaw.is_finite());
    }
    let save = run.sim.save().unwrap();
    run.sim.restore(&save).unwrap();
    true
}

/// Gives a file to its own parser. Returns whether that took it.
fn parse(name: &str, bytes: &[u8]) -> bool {
    match name {
        "yard.obj" => Mesh::from_bytes(name, bytes, &ImportSettings::default()).is_ok(),
        "damage.csv" => {
            CurveTable::parse(&String::from_utf8_lossy(bytes), Interpolation::Cubic).is_ok()
        }
        _ => true,
    }
}

/// The samples with one file replaced.
struct Case {
    title: String,
    name: &'static str,
    bytes: Vec<u8>,
    /// Goes on past the file's own parser.
    is_played: bool,
}

impl Case {
    /// Returns whether it was played. The input is on disk meanwhile, since running out of memory or
    /// stack ends the process with no chance to save it.
    fn run(self, folder: &Path) -> bool {
        fs::write(folder.join(self.name), &self.bytes).unwrap();
        let (sender, receiver) = mpsc::channel();
        let (name, bytes, is_played) = (self.name, self.bytes.clone(), self.is_played);
        thread::spawn(move || {
            let mut files = samples();
            files.insert(name, bytes.clone());
            sender.send(parse(name, &bytes) && is_played && check_and_play(&files))
        });
        let was_played = receiver.recv_timeout(PATIENCE).unwrap_or_else(|error| {
            let verb = match error {
                mpsc::RecvTimeoutError::Timeout => "hung",
                mpsc::RecvTimeoutError::Disconnected => "panicked",
            };
            let (title, path) = (&self.title, folder.join(name));
            panic!(
                "{title} {verb} on {}, whose changed lines are:\n{}",
                path.display(),
                self.changes()
            );
        });
        fs::write(folder.join(name), self.sample()).unwrap();
        was_played
    }

    fn sample(&self) -> &'static str {
        SAMPLES
            .iter()
            .find(|(name, _)| *name == self.name)
            .unwrap()
            .1
    }

    fn changes(&self) -> String {
        let (old, new) = (self.sample(), String::from_utf8_lossy(&self.bytes));
        let only_in = |text: &str, other: &str, sign: char| -> String {
            let lines = text
                .lines()
                .filter(|line| other.lines().all(|same| same != *line));
            lines.map(|line| format!("{sign} {line:?}\n")).collect()
        };
        only_in(old, &new, '-') + &only_in(&new, old, '+')
    }
}

/// A copy of the samples, which `skirmish run` can play.
fn folder(test: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("fuzz")
        .join(test);
    fs::create_dir_all(&folder).unwrap();
    for (name, text) in SAMPLES {
        fs::write(folder.join(name), text).unwrap();
    }
    folder
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn rounds_and_seed() -> (u64, u64) {
    (
        setting("SKIRMISH_FUZZ_ROUNDS", 12),
        setting("SKIRMISH_FUZZ_SEED", 0),
    )
}

#[test]
fn the_samples_play_a_fight() {
    let mut run = load(&samples()).unwrap().start().unwrap();
    for _ in 0..10 {
        run.step(0.1, &()).unwrap();
    }
    assert!(run.sim.world().totals().hits >= 3);
    assert!(check_and_play(&samples()));
}

#[test]
fn mutated_files_are_refused_or_play() {
    /// Parsing an OBJ file or a table takes so little time that a round tries many, and plays one.
    const PARSES: usize = 20;
    let ((rounds, seed), folder) = (rounds_and_seed(), folder("mutations"));
    let (mut random, mut played) = (Random(seed), 0);
    for round in 0..rounds {
        let (name, text) = SAMPLES[round as usize % SAMPLES.len()];
        for attempt in 0..if name.ends_with(".ron") { 1 } else { PARSES } {
            let mut bytes = text.as_bytes().to_vec();
            for _ in 0..=random.below(3) {
                bytes = mutate(&bytes, &mut random).unwrap_or(bytes);
            }
            let title = format!("round {round} of seed {seed}");
            played += u32::from(
                Case {
                    title,
                    name,
                    bytes,
                    is_played: attempt == 0,
                }
                .run(&folder),
            );
        }
    }
    println!("mutations: {rounds} rounds, {played} played");
}

/// Goes through every pairing of a number with an extreme value, from a place that the seed picks.
#[test]
fn extreme_numbers_are_refused_or_play() {
    let ((rounds, seed), folder) = (rounds_and_seed(), folder("extremes"));
    let places: Vec<_> = SAMPLES
        .iter()
        .flat_map(|&(name, text)| {
            numbers(text.as_bytes())
                .into_iter()
                .map(move |at| (name, text, at))
        })
        .collect();
    let count = places.len() * EXTREMES.len();
    let (first, mut played) = (Random(seed).below(count), 0);
    for round in 0..count.min(rounds as usize) {
        let index = (first + round) % count;
        // Each number comes once before any comes again, and with another value than its neighbor.
        let (place, lap) = (index % places.len(), index / places.len());
        let ((name, text, at), value) = (
            places[place].clone(),
            EXTREMES[(place + lap) % EXTREMES.len()],
        );
        let bytes = replaced(text.as_bytes(), at, value.as_bytes());
        let title = format!("round {round} of seed {seed}");
        played += u32::from(
            Case {
                title,
                name,
                bytes,
                is_played: true,
            }
            .run(&folder),
        );
    }
    println!(
        "extremes: {} of {count} pairings, {played} played",
        count.min(rounds as usize)
    );
}
