//! What must stay as it is from one release to the next.

use std::path::{Path, PathBuf};

use skirmish::glam::Vec3;
use skirmish::load::{Disk, Loader, MemoryFiles};
use skirmish::navmesh::{Filter, NavMesh, Reach, Route};
use skirmish::scenario::Scenario;
use skirmish::{EventKind, MoveOutcome, Sim, SnapshotError};

use crate::lasting::from_another_build;
use crate::observe::{observe, timed_events};
use crate::stage::{DT, guardian, lasting_only, play, reseal};
use crate::workshop;

/// The saves of release 0.1.0. Beside each is what that release itself observed of it.
const SAVES: [&str; 7] = [
    "guardian",
    "half_step",
    "stealth",
    "ambush",
    "battle",
    "road",
    "workshop",
];

/// The hash of everything that a release wrote. Add a line for a new version, and change none.
const PINS: &[(&str, u64)] = &[
    ("tests/sim/released/0.1.0", 0x4273_348a_5cc8_7d4d),
    ("tests/sim/released/version_2", 0x6c0c_b6d6_fdf2_c6e7),
    ("tests/sim/version_1", 0x7fd4_06b2_253c_0389),
    (
        "../blackboard/tests/boards/keys-1.bin",
        0x3584_6368_b62f_ad83,
    ),
    ("../bt-core/tests/trees/brain-1.bin", 0xa0c8_8ffd_5076_f58f),
    (
        "../crowd/tests/crowd/version-1.postcard",
        0x6372_6c37_71dd_fcc6,
    ),
    ("../eqs/tests/eqs/state-v1.postcard", 0x95ae_63a9_b797_f17e),
    ("../gas-lite/tests/gas/state-v1.bin", 0xae32_be34_f7f6_0310),
    (
        "../motion-warp/tests/motion/state-v1.bin",
        0x30ca_ec7a_73b9_45c7,
    ),
    (
        "../navmesh/tests/baking/fixtures/v1.nav",
        0xd21d_da9f_7125_844c,
    ),
    (
        "../navmesh/tests/baking/fixtures/v1.state",
        0x5093_e664_9750_39e1,
    ),
    (
        "../navmesh/tests/baking/fixtures/v2.nav",
        0x68d0_c7d3_3c19_f024,
    ),
    (
        "../navmesh/tests/baking/fixtures/v2.state",
        0x084b_eca4_8f73_9020,
    ),
    (
        "../perception/tests/perception/state-v1.bin",
        0x61a9_361d_56c7_63b1,
    ),
];

/// A data file, some text in it, and what takes its place.
pub type Edit = (&'static str, &'static str, &'static str);

const OTHER_BAKES: [Edit; 6] = [
    (
        "guardian.ron",
        "cell_size: 0.25",
        "cell_size: 0.3, tile_size: 9",
    ),
    (
        "stealth.ron",
        "agent_height: 1.8",
        "agent_height: 1.8, cell_size: 0.19",
    ),
    (
        "rules/sizes.ron",
        "meshes: {",
        r#"meshes: {"Slim": (agent_radius: 0.6, cell_size: 0.3),"#,
    ),
    ("battle.ron", "cell_size: 0.33", "cell_size: 0.3"),
    (
        "road.ron",
        "tile_size: 10",
        "tile_size: 10, cell_size: 0.25",
    ),
    (
        "workshop.ron",
        "areas:",
        r#"meshes: {"Slim": (cell_size: 0.25), "Wide": (agent_radius: 1)}, areas:"#,
    ),
];

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn released(file: &str) -> Vec<u8> {
    std::fs::read(in_crate("tests/sim/released").join(file)).unwrap()
}

fn recorded(name: &str) -> String {
    String::from_utf8(released(&format!("0.1.0/{name}.txt"))).unwrap()
}

/// The path within `path` and the bytes of each file, sorted.
fn contents(path: &Path) -> Vec<(String, Vec<u8>)> {
    let Ok(entries) = path.read_dir() else {
        return vec![(String::new(), std::fs::read(path).unwrap())];
    };
    let mut files = Vec::new();
    for entry in entries.map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        for (within, bytes) in contents(&entry.path()) {
            files.push((
                format!("{name}/{within}").trim_end_matches('/').into(),
                bytes,
            ));
        }
    }
    files.sort();
    files
}

/// A simulation that the save of this name can be opened in, from the release's data files.
pub fn stage_for(save: &str, edits: &[Edit]) -> Sim {
    let mut files = MemoryFiles::default();
    for (path, bytes) in contents(&in_crate("tests/sim/released/0.1.0/data")) {
        let mut text = String::from_utf8(bytes).unwrap();
        for (_, from, to) in edits.iter().filter(|edit| edit.0 == path) {
            assert!(text.contains(from), "{path} has no `{from}`");
            text = text.replacen(from, to, 1);
        }
        files.insert(path.as_str(), text.into_bytes());
    }
    let path = format!("{}.ron", save.replace("half_step", "guardian"));
    match save {
        "road" => workshop::road(&workshop::definitions(&files, &path), 2),
        "workshop" => workshop::workshop(&workshop::definitions(&files, &path)),
        _ => {
            let mut scenario: Scenario = Scenario::load(&Loader::new(), &files, path).unwrap();
            if save == "battle" {
                scenario.set_enemies(10).unwrap();
            }
            scenario.start().unwrap().sim
        }
    }
}

pub fn opened(save: &str) -> Sim {
    let mut sim = stage_for(save, &[]);
    sim.restore(&released(&format!("0.1.0/{save}.sav")))
        .unwrap();
    sim
}

#[track_caller]
pub fn assert_same_lines(found: &str, expected: &str, context: &str) {
    let only_in = |one: &str, other: &str| -> Vec<String> {
        let lines = one
            .lines()
            .filter(|line| other.lines().all(|held| held != *line));
        lines.map(String::from).collect()
    };
    assert!(
        found == expected,
        "{context}: lost {:#?}, gained {:#?}",
        only_in(expected, found),
        only_in(found, expected)
    );
}

/// Opens a save by both calls, compares it with what the release saw, and plays on.
fn check_opens_whole(save: &str, bytes: &[u8], edits: &[Edit]) {
    let mut sim = stage_for(save, edits);
    let mut migrated = sim.clone();
    assert_eq!(
        migrated.restore_migrating(bytes).unwrap().losses,
        [],
        "{save}"
    );
    sim.restore(bytes).unwrap();
    assert_same_lines(&observe(&sim), &recorded(save), save);
    assert_eq!(migrated.digest(), sim.digest(), "{save}");
    match save {
        "workshop" => check_workshop_goes_on(sim),
        "road" => check_arrives(&mut sim, 10.0),
        _ => check_fight_goes_on(save, sim),
    }
}

fn check_arrives(sim: &mut Sim, seconds: f32) {
    let endings = play(sim, seconds)
        .into_iter()
        .filter_map(|event| match event.kind {
            EventKind::MoveEnded { outcome, .. } => Some(outcome),
            _ => None,
        });
    assert_eq!(endings.collect::<Vec<_>>(), [MoveOutcome::Arrived]);
}

fn check_workshop_goes_on(mut sim: Sim) {
    let mut events = String::new();
    for _ in 0..150 {
        let report = sim.step(DT, &()).unwrap();
        events += &timed_events(sim.world().tick(), &report.events);
    }
    assert_same_lines(&events, &recorded("workshop.next"), "what the timers did");
    let position = |sim: &Sim, number| {
        let mut actors = sim.world().actors();
        actors
            .find(|actor| actor.id().number() == number)
            .unwrap()
            .position()
    };
    // The knock-back runs its 3 m, and the scout's query sends it to the side of its friend.
    assert!(position(&sim, 12).distance(Vec3::new(3.0, 0.0, -3.0)) < 0.1);
    check_arrives(&mut sim, 10.0);
    assert!(position(&sim, 4).distance(Vec3::new(0.0, 0.0, -2.0)) < 1.0);
}

fn check_fight_goes_on(save: &str, mut sim: Sim) {
    let hits = sim.world().totals().hits;
    if save == "half_step" {
        sim.finish_step(&()).unwrap();
    }
    let events = play(&mut sim, if save == "stealth" { 0.6 } else { 8.0 });
    let is_warning = |kind: &EventKind| matches!(kind, EventKind::Warning { .. });
    assert!(
        !events.iter().any(|event| is_warning(&event.kind)),
        "{save}"
    );
    if save == "stealth" {
        // The intruder was in mid-jump from the gallery, and has come down at the link's end.
        let intruder = sim.world().actors().next().unwrap().position();
        assert!(
            intruder.distance(Vec3::new(7.0, 0.0, -2.5)) < 2.5 && intruder.y < 2.0,
            "{intruder}"
        );
    } else {
        assert!(sim.world().totals().hits > hits, "{save}");
    }
}

#[test]
fn no_released_fixture_has_changed() {
    for &(path, pinned) in PINS {
        let files = contents(&in_crate(path));
        let parts = files
            .iter()
            .flat_map(|(name, bytes)| [name.as_bytes(), bytes]);
        let hash = xxhash_rust::xxh3::xxh3_64(&parts.collect::<Vec<_>>().concat());
        assert_eq!(hash, pinned, "{path} is what a release wrote; put it back");
    }
}

#[test]
fn the_saves_of_0_1_0_open_whole_and_play_goes_on() {
    for save in SAVES {
        check_opens_whole(save, &released(&format!("0.1.0/{save}.sav")), &[]);
    }
}

#[test]
fn the_saves_of_0_1_0_open_whole_on_ground_baked_with_other_settings() {
    for save in SAVES {
        check_opens_whole(save, &released(&format!("0.1.0/{save}.sav")), &OTHER_BAKES);
    }
}

#[test]
fn the_ambush_of_0_1_0_opens_whole_in_todays_built_in_one() {
    let mut sim = Scenario::builtin("ambush").unwrap().start().unwrap().sim;
    sim.restore(&released("0.1.0/ambush.sav")).unwrap();
    sim.restore(&lasting_only(&sim)).unwrap();
    check_fight_goes_on("ambush", sim);
}

#[test]
fn changed_defaults_and_fingerprints_lose_nothing() {
    let edits = [
        (
            "workshop.ron",
            "radius: 12,",
            "radius: 12, lose_radius: 13,",
        ),
        ("workshop.ron", "limit: 3", "limit: 4"),
        (
            "workshop.ron",
            r#"grip: Bone("Hand")"#,
            r#"grip: Bone("Hand"), radius: 0.11"#,
        ),
        (
            "workshop.ron",
            "length: 0.6,",
            "length: 0.6, blend_in: 0.01,",
        ),
        (
            "workshop.ron",
            r#"name: "Swing"),"#,
            r#"name: "Swing"), blend_in: 0.11,"#,
        ),
        (
            "workshop.ron",
            r#"cooldown: "Hoarse","#,
            r#"cooldown: "Hoarse", retrigger: true,"#,
        ),
        (
            "workshop.ron",
            r#""Near": ("#,
            r#""Near": (max_items: 500, "#,
        ),
    ];
    check_opens_whole("workshop", &released("0.1.0/workshop.sav"), &edits);
}

/// They were written before a brain's lanes gained the field `sleeps`.
#[test]
fn the_saves_of_version_2_open_whole() {
    for save in ["ambush", "workshop"] {
        let bytes = from_another_build(&released(&format!("version_2/{save}.sav")));
        check_opens_whole(save, &bytes, &[]);
    }
}

#[test]
fn a_patch_to_an_earlier_releases_data_loses_only_what_no_longer_fits() {
    let edits = [
        ("workshop.ron", "blows: 90", "blows: 80"),
        (
            "workshop.ron",
            "start: 0.2, end: 1.6",
            "start: 1.2, end: 1.6",
        ),
        (
            "workshop.ron",
            "After(seconds: 3,",
            r#"OnTagAdded(tag: "Work.Strafing","#,
        ),
    ];
    let (mut sim, bytes) = (
        stage_for("workshop", &edits),
        released("0.1.0/workshop.sav"),
    );
    let digest = sim.digest();
    assert!(
        matches!(sim.restore(&bytes), Err(SnapshotError::Changed { name, .. }) if name == "Chant")
    );
    assert_eq!(sim.digest(), digest);
    let losses = sim.restore_migrating(&bytes).unwrap().losses;
    assert_eq!(
        losses.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "actor 5: the ability `Chant` was cancelled",
            "actor 11: the montage `Swing` was interrupted",
            "actor 0: its tree was started afresh",
        ]
    );
}

#[test]
fn an_earlier_releases_save_is_refused_without_its_chunks_or_on_another_level() {
    let definitions = stage_for("road", &[]).definitions().clone();
    let refusal = workshop::road(&definitions, 1).restore(&released("0.1.0/road.sav"));
    assert!(matches!(refusal, Err(SnapshotError::Ground(_))));

    let definitions = stage_for("workshop", &[]).definitions().clone();
    let far_floor = skirmish::navmesh::Level::floor([40.0; 2].into(), [50.0; 2].into(), 0.0);
    let ground = skirmish::Ground::bake(&definitions, far_floor).unwrap();
    let mut sim = Sim::new(&definitions, &ground, Default::default()).unwrap();
    let refusal = sim.restore(&released("0.1.0/workshop.sav"));
    assert!(matches!(refusal, Err(SnapshotError::Ground(_))));
}

#[test]
fn a_damaged_save_of_0_1_0_is_refused_and_changes_nothing() {
    let (mut sim, bytes) = (stage_for("guardian", &[]), released("0.1.0/guardian.sav"));
    let digest = sim.digest();
    for place in (20..bytes.len()).step_by(53) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 0x10;
        for damaged in [&flipped, &bytes[..place], &reseal(bytes[..place].to_vec())] {
            assert!(sim.restore(damaged).is_err() && sim.restore_migrating(damaged).is_err());
        }
    }
    assert_eq!(sim.digest(), digest);
}

#[test]
fn a_mesh_baked_by_0_1_0_opens_and_is_walked() {
    let (mesh, filter) = (
        NavMesh::from_bytes(&released("0.1.0/arena.nav")).unwrap(),
        Filter::new(),
    );
    let ends = [Vec3::new(16.0, 1.6, -16.0), Vec3::new(-8.0, 0.0, 16.0)];
    let [platform, floor] = ends.map(|end| mesh.nearest(end, Reach::default(), &filter).unwrap());
    assert!(matches!(
        mesh.path(platform, floor, &filter),
        Route::Complete(_)
    ));
}

#[test]
#[ignore = "writes the fixtures of a new version, to be copied into `released`"]
fn write_the_saves_of_this_version() {
    for save in ["ambush", "workshop"] {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{save}.sav"));
        std::fs::write(path, opened(save).save().unwrap()).unwrap();
    }
}

/// The folder is as a user left it: data files, and a snapshot made with them. Never edit it.
#[test]
fn data_files_and_a_snapshot_of_version_1_open_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sim/version_1");
    let scenario: Scenario =
        Scenario::load(&Loader::new(), &Disk, folder.join("scenario.ron")).unwrap();
    let mut sim = scenario.start().unwrap().sim;
    sim.restore(&std::fs::read(folder.join("arrow_in_flight.sav")).unwrap())
        .unwrap();
    let (world, hits) = (sim.world(), 27);
    assert_eq!(
        (world.tick(), world.actors().count(), world.totals().hits),
        (585, 11, hits)
    );
    assert!(world.projectiles().count() > 0);
    play(&mut sim, 10.0);
    assert!(sim.world().totals().hits > hits);
}

/// A commit that changes this digest says why the fight now goes differently.
#[test]
fn the_guardian_fight_reaches_its_pinned_digest() {
    let mut sim = guardian(0).sim;
    play(&mut sim, 10.0);
    assert_eq!(sim.digest(), Ok(0x65e7_80ca_45af_5d71));
}
