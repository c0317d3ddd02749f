//! Tactics against their absence. `cargo xtask conformance tactics` plays 200 seeds, by setting
//! `SKIRMISH_SEEDS`, and judges the figures that these print.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use rayon::prelude::*;
use skirmish::blackboard::Value;
use skirmish::glam::{Vec3, vec3};
use skirmish::motion_warp::Pose;
use skirmish::navmesh::{Filter, Level};
use skirmish::scenario::Scenario;
use skirmish::{Ground, Settings, Sim, Spawn};

use crate::scene::block;
use crate::stage::{DT, load, play};

/// A fight that lasts longer is not won, and a hunt that lasts longer counts as this long.
const MAX_SECONDS: f64 = 180.0;

fn seeds() -> u64 {
    std::env::var("SKIRMISH_SEEDS").map_or(1, |count| count.parse().unwrap())
}

/// Whether `team` wins the firefight against a squad that differs only in having no use for cover
/// or roles.
fn wins(ground: &Ground, seed: u64, team: u8) -> bool {
    let mut scenario = Scenario::builtin("firefight").unwrap();
    scenario.settings_mut().seed = seed;
    let mut sim = scenario.start_on(ground).unwrap().sim;
    let living = |sim: &Sim, is_ours: bool| -> Vec<_> {
        let side = sim
            .world()
            .actors()
            .filter(|it| (it.team() == team) == is_ours);
        side.filter(|it| it.is_alive()).map(|it| it.id()).collect()
    };
    for id in living(&sim, false) {
        sim.set_subtree(id, "Tactics", Some("StandAndShoot"))
            .unwrap();
    }
    let goes_on = |sim: &Sim| [true, false].iter().all(|it| !living(sim, *it).is_empty());
    while goes_on(&sim) && sim.world().time() < MAX_SECONDS {
        sim.step(DT, &()).unwrap();
    }
    living(&sim, false).is_empty() && !living(&sim, true).is_empty()
}

#[test]
fn a_squad_with_cover_and_roles_beats_one_that_stands_and_shoots() {
    let scenario = Scenario::builtin("firefight").unwrap();
    let ground = Ground::bake(scenario.definitions(), scenario.scenery().into_owned()).unwrap();
    let fights = (0..2 * seeds()).into_par_iter();
    let won = fights
        .filter(|it| wins(&ground, it / 2, (it % 2) as u8))
        .count();
    println!("fights won: {}", won as f64 / (2 * seeds()) as f64);
    assert!(won > 0);
}

/// Rooms along each side of a building, and the metres along each side of a room.
const ROOMS: u32 = 5;
const ROOM: f32 = 7.0;

/// How far from the last known position the wanderers go. Their best counts.
const RADII: [f32; 3] = [14.0, 20.0, 28.0];

fn fraction(random: &mut Pcg32) -> f32 {
    (random.next_u32() >> 8) as f32 / (1 << 24) as f32
}

/// Each inner wall has a door somewhere along it, but for some in the rows after the first.
fn building(random: &mut Pcg32) -> Level {
    let mut level = Level::floor([0.0; 2].into(), [ROOMS as f32 * ROOM; 2].into(), 0.0);
    let walls = (1..ROOMS).flat_map(|line| (0..ROOMS).map(move |room| (line, room)));
    for ((line, room), is_along_z) in walls.flat_map(|wall| [(wall, true), (wall, false)]) {
        let (across, start) = (line as f32 * ROOM, room as f32 * ROOM);
        let door = start + 0.5 + fraction(random) * (ROOM - 2.6);
        let is_shut = is_along_z && room > 0 && fraction(random) < 0.3;
        let width = if is_shut { 0.0 } else { 1.6 };
        for (from, to) in [(start, door), (door + width, start + ROOM)] {
            level = level.and(match is_along_z {
                true => block([across - 0.15, from], [across + 0.15, to], 3.0),
                false => block([from, across - 0.15], [to, across + 0.15], 3.0),
            });
        }
    }
    level
}

/// The middle of a room.
fn middle(room: u32) -> Vec3 {
    vec3(
        (room % ROOMS) as f32 + 0.5,
        0.0,
        (room / ROOMS) as f32 + 0.5,
    ) * ROOM
}

/// In the middle of each room stands a stall to hide in, which is open on one side.
fn furnish(mut level: Level, random: &mut Pcg32) -> Level {
    for Vec3 { x, z, .. } in (0..ROOMS * ROOMS).map(middle) {
        let (near, far, open) = (1.1, 1.3, random.next_u32() % 4);
        let sides = [
            ([x - far, z - far], [x + far, z - near]),
            ([x - far, z + near], [x + far, z + far]),
            ([x - far, z - far], [x - near, z + far]),
            ([x + near, z - far], [x + far, z + far]),
        ];
        for ((from, to), _) in sides.into_iter().zip(0..).filter(|it| it.1 != open) {
            level = level.and(block(from, to, 2.0));
        }
    }
    level
}

const HUNTERS: &str = r#"(
    archetypes: {
        "Searcher": (team: 0, speed: 3, tree: "Search", senses: (sight: (radius: 15, half_angle_degrees: 60))),
        "Wanderer": (extends: "Searcher", tree: "Wander"),
        "Thief": (team: 1, speed: 4),
    },
    squads: {"Patrol": (members: ["Searcher"])},
    schemas: {"Keys": (keys: [
        (name: "Thief", kind: Object), (name: "LastKnown", kind: Vector), (name: "Spot", kind: Vector), (name: "Radius", kind: Float),
    ])},
    trees: {
        "Search": (schema: "Keys", top: Sequence(children: [Wait(seconds: 6), SearchFor(target: "Thief", seconds: 180), Idle])),
        "Wander": (schema: "Keys", top: Sequence(children: [Wait(seconds: 6), Sequence(when: [Loop(forever: true)], children: [
            RunEQSQuery(query: "Anywhere", into: "Spot", params: {"Radius": "Radius"}),
            MoveTo(goal: "Spot", radius: 0.5, when: [ForceSuccess]),
        ])])),
    },
    queries: {"Anywhere": (params: {"Radius": 10}, options: [(
        generator: Grid(around: "LastKnown", half_size: Param("Radius"), spacing: 2.3),
        tests: [Distance(to: "LastKnown", purpose: Filter, filter: Maximum(Param("Radius"))), Pathfinding(purpose: Filter), Random],
    )])},
)"#;

/// The hunters set off this many seconds after they last saw the thief, as their trees say.
const HEAD_START: f64 = 6.0;

/// The seconds until one of four sees a thief who has run from them to a stall in another room.
fn hunt(start: &Sim, seed: u64, archetype: &str, radius: f32) -> f64 {
    let (mut sim, random) = (start.clone(), &mut Pcg32::new(seed, 2));
    sim.set_settings(Settings::seeded(seed)).unwrap();
    let mut room = || middle(random.next_u32() % (ROOMS * ROOMS));
    let places = std::iter::repeat_with(|| (room() - vec3(2.3, 0.0, 2.3), room()));
    let mesh = &start.world().meshes()[0];
    let is_in_reach = |&(from, to): &(Vec3, Vec3)| {
        let path = mesh.find_path(from, to, &Filter::new()).complete();
        path.is_some_and(|path| (10.0..4.0 * HEAD_START as f32).contains(&path.length()))
    };
    let (last_known, hiding_place) = { places }.find(is_in_reach).unwrap();
    let thief = sim.spawn(Spawn::new("Thief", last_known)).unwrap();
    let hunters = [1.0, 2.0, 3.0, 4.0].map(|behind| {
        let id = sim
            .spawn(Spawn::new(archetype, last_known + Vec3::Z * behind))
            .unwrap();
        for (key, value) in [
            ("Thief", Value::Object(thief)),
            ("LastKnown", Value::Vector(last_known)),
            ("Radius", Value::Float(radius)),
        ] {
            sim.set_key(id, key, value).unwrap();
        }
        id
    });
    play(&mut sim, 0.1);
    sim.teleport(thief, Pose::new(hiding_place, 0.0)).unwrap();
    play(&mut sim, HEAD_START as f32 - 0.1);
    let is_found = |sim: &Sim| {
        hunters
            .iter()
            .any(|id| sim.world().perception().sees(*id, thief))
    };
    while !is_found(&sim) && sim.world().time() < HEAD_START + MAX_SECONDS {
        sim.step(DT, &()).unwrap();
    }
    sim.world().time() - HEAD_START
}

#[test]
fn four_searchers_find_a_hidden_thief_sooner_than_four_wanderers() {
    let definitions = load(HUNTERS).unwrap_or_else(|error| panic!("{error}"));
    let buildings = (0..seeds().min(20)).map(|seed| {
        let random = &mut Pcg32::new(seed, 1);
        let ground = Ground::bake(&definitions, furnish(building(random), random));
        Sim::new(&definitions, &ground.unwrap(), Settings::default()).unwrap()
    });
    let buildings: Vec<_> = buildings.collect();
    let mean = |archetype, radius| {
        let time = |seed| {
            hunt(
                &buildings[seed as usize % buildings.len()],
                seed,
                archetype,
                radius,
            )
        };
        let times: Vec<_> = (0..seeds()).into_par_iter().map(time).collect();
        times.iter().sum::<f64>() / seeds() as f64
    };
    let (searching, wandering) = (mean("Searcher", 0.0), RADII.map(|it| mean("Wanderer", it)));
    let best = wandering.into_iter().fold(f64::MAX, f64::min);
    println!("searchers take {searching:.1} s, and wanderers within {RADII:?} m {wandering:.1?} s");
    println!("time of searchers over wanderers: {}", searching / best);
    assert!(searching < MAX_SECONDS / 2.0);
}
