//! Aim, spread, hitscan, bystanders, noise, and who gets the credit.

use std::f32::consts::PI;

use skirmish::glam::Vec3;
use skirmish::load::{Loader, MemoryFiles};
use skirmish::motion_warp::{Play, look_at_yaw, wrap};
use skirmish::navmesh::Shape;
use skirmish::perception::Sense;
use skirmish::scenario::Scenario;
use skirmish::{
    ActorId, Channels, Event, EventKind, Fixture, Ground, LineOfFire, Move, Settings, Sim, Spawn,
};

use crate::props::{at, define, files, position, put, thinker_with, victims, wall};
use crate::stage::{DT, branches, floor, play, refusal, spawn};

const FIRE: &str = r#"ActivateAbility(tag: "Gun.Fire", when: [Blackboard(key: "Target")])"#;

/// A range 80 m across. A `Turret` turns to whom it sees and runs `node`, and a `Gunner` has no
/// mind. The montage `Fire` has the one notify `payload`.
pub fn range_with(payload: &str, node: &str) -> Sim {
    let definitions = define(&files(&format!(
        r#"tags: ["Gun.Fire", "Gun.NearMiss", "Gun.Suppressed"],
        attributes: {{"Spread": (default: 0)}},
        archetypes: {{
            "Player": (team: 0, seen_at: [(0, 0.9, 0), (0, 1.7, 0)], sets: ["Nerves"],
                attributes: {{"MaxHealth": 1e6, "Health": 1e6}}),
            "Listener": (team: 0, senses: (hearing: (range: 6))),
            "Gunner": (team: 1, sets: ["Gun"], level: 5),
            "Turret": (extends: "Gunner", tree: "Turret",
                senses: (sight: (radius: 45, half_angle_degrees: 180))),
            "SlowTurret": (extends: "Turret", facing: (orient_speed: 0.5)),
        }},
        trees: {{"Turret": (schema: "Keys", top: Selector(
            services: [SelectTarget(into: "Target"), OrientToTarget(target: "Target")],
            children: [{node}, Wait(seconds: 0.1)],
        ))}},
        sets: {{"Gun": (abilities: ["Shoot"]), "Nerves": (abilities: ["Duck"])}},
        effects: {{
            "Pinned": (duration: Seconds(2), granted_tags: ["Gun.Suppressed"]),
            "Doom": (duration: Infinite, granted_tags: ["Shared.Status.Dead"]),
        }},
        abilities: {{
            "Shoot": (tags: ["Gun.Fire"], steps: [PlayMontage(name: "Fire")]),
            "Duck": (triggers: [Event("Gun.NearMiss")], steps: [ApplyEffect(effect: "Pinned")]),
        }},
        montages: {{"Fire": (length: 0.2, notifies: [(time: 0.05, payload: {payload})])}}"#
    )));
    let ground = Ground::bake(&definitions, floor()).unwrap();
    Sim::new(&definitions, &ground, Settings::default()).unwrap()
}

fn range(fields: &str) -> Sim {
    range_with(&format!(r#"Projectile(effect: "Scratch", {fields})"#), FIRE)
}

/// A wall from the ground up to `height`, 6 m wide, across the Z axis.
pub fn low_wall(sim: &mut Sim, z: f32, height: f32) {
    let shape = Shape::Box {
        centre: Vec3::new(0.0, height / 2.0, z),
        half_extents: Vec3::new(3.0, height / 2.0, 0.25),
        yaw_degrees: 0.0,
    };
    let wall = Fixture::Obstacle(shape, Channels::all());
    sim.add_fixture(wall).unwrap();
    sim.finish_changes();
}

/// Fires once, and plays on for `seconds`.
pub fn fire(sim: &mut Sim, gunner: ActorId, target: ActorId, seconds: f32) -> Vec<Event> {
    sim.activate_on(gunner, "Shoot", target).unwrap();
    play(sim, seconds)
}

fn shots(events: &[Event]) -> Vec<Vec3> {
    let velocity = |event: &Event| match event.kind {
        EventKind::Fired { velocity, .. } => Some(velocity),
        _ => None,
    };
    events.iter().filter_map(velocity).collect()
}

fn impacts(events: &[Event]) -> Vec<Vec3> {
    let place = |event: &Event| match event.kind {
        EventKind::Impact { position, .. } => Some(position),
        _ => None,
    };
    events.iter().filter_map(place).collect()
}

/// How far from their mean direction the shots go, in degrees.
fn widest(events: &[Event]) -> f32 {
    let shots = shots(events);
    let mean: Vec3 = shots.iter().sum();
    let off = |shot: &Vec3| shot.cross(mean).length().atan2(shot.dot(mean)).to_degrees();
    shots.iter().map(off).fold(0.0, f32::max)
}

const KINDS: [&str; 3] = ["speed: 1000", "hitscan: true", "speed: 60, gravity: 9.8"];

#[test]
fn every_shot_hits_what_shows_over_a_low_wall() {
    for (kind, height) in KINDS.into_iter().zip([1.1, 1.5, 1.1]) {
        let mut sim = range(kind);
        low_wall(&mut sim, -14.0, height);
        spawn(&mut sim, "Player", 0.0, -15.0);
        spawn(&mut sim, "Turret", 0.0, 0.0);
        let events = play(&mut sim, 3.0);
        let impacts = impacts(&events);
        assert!(impacts.len() > 8 && impacts.iter().all(|point| point.y > height));
        assert_eq!(victims(&events).len(), impacts.len(), "{kind}");
    }
}

#[test]
fn the_aim_prefers_the_middle_and_follows_a_crouch() {
    let mut sim = range("hitscan: true");
    let gunner = spawn(&mut sim, "Gunner", 0.0, 0.0);
    let player = spawn(&mut sim, "Player", 0.0, -15.0);
    let height = |sim: &mut Sim| impacts(&fire(sim, gunner, player, 0.4))[0].y;
    assert!((height(&mut sim) - 0.9).abs() < 0.05);
    sim.set_crouched(player, true).unwrap();
    assert!((height(&mut sim) - 0.54).abs() < 0.05);
    low_wall(&mut sim, -14.0, 1.2);
    assert_eq!(victims(&fire(&mut sim, gunner, player, 0.4)), []);
    sim.set_crouched(player, false).unwrap();
    assert_eq!(victims(&fire(&mut sim, gunner, player, 0.4)), [player]);
    // Its own muzzle is now below its own cover.
    low_wall(&mut sim, -1.2, 1.1);
    assert_eq!(victims(&fire(&mut sim, gunner, player, 0.4)), [player]);
    sim.set_crouched(gunner, true).unwrap();
    assert_eq!(victims(&fire(&mut sim, gunner, player, 0.4)), []);
}

#[test]
fn a_lost_target_is_shot_at_where_it_was_last_seen() {
    let mut sim = range("hitscan: true");
    let player = spawn(&mut sim, "Player", 0.0, -10.0);
    spawn(&mut sim, "Turret", 0.0, 0.0);
    play(&mut sim, 1.0);
    // Like smoke, it hides the player and stops no shot.
    wall(&mut sim, -5.0, 14.0, Channels::SIGHT);
    play(&mut sim, 0.5);
    put(&mut sim, player, 5.0, -10.0);
    let events = play(&mut sim, 1.0);
    let shots = shots(&events);
    assert!(!shots.is_empty() && shots.iter().all(|shot| shot.x.abs() < 0.01));
    assert_eq!(victims(&events), []);
}

#[test]
fn a_turret_with_its_back_turned_hits_only_once_it_has_come_round() {
    for (fields, limit) in [("", 60.0), ("max_aim_degrees: 20", 20.0)] {
        let mut sim = range(&format!("hitscan: true, {fields}"));
        let player = spawn(&mut sim, "Player", 0.0, 15.0);
        let turret = spawn(&mut sim, "SlowTurret", 0.0, 0.0);
        let mut first_hit = None;
        for _ in 0..180 {
            let events = play(&mut sim, DT);
            let yaw = sim.actor(turret).unwrap().pose().yaw;
            let off = |way| {
                wrap(look_at_yaw(Vec3::ZERO, way).unwrap() - yaw)
                    .abs()
                    .to_degrees()
            };
            assert!(shots(&events).into_iter().all(|it| off(it) < limit + 0.01));
            if !victims(&events).is_empty() {
                first_hit.get_or_insert(off(position(&sim, player)));
            }
        }
        // The player's body is 1.7 degrees wide to either side.
        assert!((limit - 10.0..limit + 1.7).contains(&first_hit.unwrap()));
    }
}

#[test]
fn aiming_first_wastes_no_shot() {
    let aimed = format!(r#"Sequence(children: [AimAt(target: "Target", seconds: 0.5), {FIRE}])"#);
    let guarded = FIRE.replace(r#"Blackboard(key: "#, "IsOnTarget(target: ");
    let first_shots = [guarded, aimed].map(|node| {
        let mut sim = range_with(r#"Projectile(effect: "Scratch", hitscan: true)"#, &node);
        spawn(&mut sim, "Player", 0.0, 15.0);
        spawn(&mut sim, "SlowTurret", 0.0, 0.0);
        let events = play(&mut sim, 8.0);
        assert_eq!(victims(&events).len(), shots(&events).len());
        let is_shot = |event: &&Event| matches!(event.kind, EventKind::Fired { .. });
        events.iter().find(is_shot).unwrap().t
    });
    assert!((0.3..0.6).contains(&(first_shots[1] - first_shots[0])));
}

#[test]
fn aim_at_alone_is_enough_to_hit() {
    let (mut sim, thinker) = thinker_with(
        r#"services: [SelectTarget(into: "Target")], children: [Sequence(children: [
            AimAt(target: "Target", within_degrees: 30), PlayAnimation(montage: "Fire"), Idle,
        ])]"#,
        "",
        r#"montages: {"Fire": (notifies: [(time: 0.2, payload: Projectile(effect: "Scratch"))])}"#,
    );
    let dummy = spawn(&mut sim, "Dummy", 10.0, 0.0);
    assert_eq!(victims(&play(&mut sim, 2.0)), [dummy]);
    assert_eq!(sim.actor(thinker).unwrap().focus(), None);
}

#[test]
fn a_long_barrel_hits_at_point_blank_range() {
    let mut sim = range("hitscan: true, from: (0, 1.4, -1.6)");
    let gunner = spawn(&mut sim, "Gunner", 0.0, 0.0);
    let player = spawn(&mut sim, "Player", 0.0, -0.9);
    assert_eq!(victims(&fire(&mut sim, gunner, player, 0.4)), [player]);
}

#[test]
fn bystanders_in_the_line_of_fire_are_passed_or_block_or_are_hurt() {
    for kind in KINDS {
        for (rule, expected) in [("Ignore", Some(0)), ("Block", None), ("Hurt", Some(1))] {
            let mut sim = range(&format!("{kind}, bystanders: {rule}"));
            let cast = [("Player", -15.0), ("Fighter", -5.0), ("Gunner", 0.0)]
                .map(|(archetype, z)| spawn(&mut sim, archetype, 0.0, z));
            let events = fire(&mut sim, cast[2], cast[0], 0.6);
            let expected = Vec::from_iter(expected.map(|index| cast[index]));
            assert_eq!(victims(&events), expected, "{kind}, {rule}");
        }
    }
}

#[test]
fn a_tree_holds_its_fire_while_a_wall_or_a_friend_is_in_the_way() {
    let node = FIRE.replace(
        "Blackboard(key: ",
        r#"HasLineOfFire(montage: "Fire", target: "#,
    );
    let mut sim = range_with(
        r#"Projectile(effect: "Scratch", hitscan: true, range: 20)"#,
        &node,
    );
    let player = spawn(&mut sim, "Player", 0.0, -15.0);
    let friend = spawn(&mut sim, "Fighter", 0.3, -5.0);
    let turret = spawn(&mut sim, "Turret", 0.0, 0.0);
    let montage = sim.definitions().montage("Fire").ok();
    let check = |sim: &mut Sim, expected| {
        play(sim, 0.3);
        let has_fired = !shots(&play(sim, 0.5)).is_empty();
        let turret = sim.actor(turret).unwrap();
        assert_eq!(
            turret.line_of_fire(player.into(), montage, 0.2),
            Some(expected)
        );
        assert_eq!(has_fired, expected == LineOfFire::Clear);
    };
    check(&mut sim, LineOfFire::Bystander(friend));
    put(&mut sim, friend, 0.0, -17.0);
    check(&mut sim, LineOfFire::Clear);
    let glass = wall(&mut sim, -8.0, 3.0, Channels::PROJECTILE);
    check(&mut sim, LineOfFire::Wall);
    sim.remove_fixture(glass);
    put(&mut sim, player, 0.0, -25.0);
    check(&mut sim, LineOfFire::OutOfRange);
}

/// The fraction of a cone's cross-section at `distance` that the outline of a body covers.
fn covered(distance: f32, degrees: f32) -> f32 {
    let radius = distance * degrees.to_radians().tan();
    let steps = (-100..100).map(|step| (step as f32 + 0.5) / 100.0 * radius);
    let grid = steps
        .clone()
        .flat_map(|x| steps.clone().map(move |y| (x, y)));
    let in_body = |&(x, y): &(f32, f32)| x.hypot((y.abs() - 0.5).max(0.0)) <= 0.45;
    let inside = grid.filter(|(x, y)| x.hypot(*y) <= radius).filter(in_body);
    inside.count() as f32 / (PI * 100.0 * 100.0)
}

#[test]
fn the_fraction_of_hits_falls_with_range_as_the_cone_says() {
    let empty = range("hitscan: true, spread_degrees: 3, pellets: 1000");
    let fractions = [5.0, 15.0, 40.0].map(|distance| {
        let mut sim = empty.clone();
        let gunner = spawn(&mut sim, "Gunner", 0.0, 20.0);
        let player = spawn(&mut sim, "Player", 0.0, 20.0 - distance);
        let events = fire(&mut sim, gunner, player, 0.2);
        let (found, expected) = (
            victims(&events).len() as f32 / 1e3,
            covered(distance - 0.5, 3.0),
        );
        assert!((found - expected).abs() < 0.04, "{found}, not {expected}");
        assert!((widest(&events) - 3.0).abs() < 0.15);
        found
    });
    assert!(fractions[0] == 1.0 && fractions[1] < 0.8 && fractions[2] < 0.15);
}

#[test]
fn spread_comes_from_a_curve_an_attribute_and_both_speeds() {
    // The curve `Arrow` is 11 at level 5.
    for (fields, expected) in [
        ("spread_degrees: Value(2.5)", 2.5),
        (r#"spread_degrees: Curve("Arrow")"#, 11.0),
        (r#"spread_degrees: Attribute("Defence")"#, 10.0),
        ("spread_degrees: 1, spread_degrees_per_speed: 2", 8.0),
        ("spread_degrees_per_target_speed: 2", 6.0),
    ] {
        let mut sim = range(&format!("pellets: 400, {fields}"));
        let gunner = spawn(&mut sim, "Gunner", 0.0, 0.0);
        let runner = spawn(&mut sim, "Dummy", 0.0, -15.0);
        sim.order_move(gunner, Move::to(at(0.0, -30.0))).unwrap();
        sim.order_move(runner, Move::to(at(0.0, -39.0))).unwrap();
        play(&mut sim, 1.0);
        let found = widest(&fire(&mut sim, gunner, runner, 2.0 * DT));
        assert!((found / expected - 1.0).abs() < 0.08, "{fields}: {found}");
    }
}

#[test]
fn a_shooter_scatters_alike_whoever_else_fires_and_through_a_save() {
    let mut sim = range("spread_degrees: 5");
    let [gunner, other] = [0.0, 5.0].map(|x| spawn(&mut sim, "Gunner", x, 0.0));
    let player = spawn(&mut sim, "Player", 0.0, -15.0);
    let first = shots(&fire(&mut sim, gunner, player, 0.4));
    let mut busy = sim.clone();
    busy.restore(&crate::stage::lasting_only(&sim)).unwrap();
    fire(&mut busy, other, player, 0.4);
    let second = shots(&fire(&mut sim, gunner, player, 0.4));
    assert_eq!(shots(&fire(&mut busy, gunner, player, 0.4)), second);
    assert_ne!(first, second);
}

#[test]
fn a_hitscan_shot_lands_as_it_is_fired_and_a_miss_says_where() {
    let mut sim = range("hitscan: true, range: 30");
    let gunner = spawn(&mut sim, "Gunner", 0.0, 0.0);
    let miss = |sim: &mut Sim| {
        sim.play_montage(gunner, "Fire", Play::default()).unwrap();
        impacts(&play(sim, 2.0 * DT))[0]
    };
    assert!(miss(&mut sim).abs_diff_eq(Vec3::new(0.0, 1.4, -30.5), 0.01));
    wall(&mut sim, -20.0, 3.0, Channels::PROJECTILE);
    assert!(miss(&mut sim).abs_diff_eq(Vec3::new(0.0, 1.4, -19.95), 0.01));
    let player = spawn(&mut sim, "Player", 0.0, -18.0);
    assert_eq!(victims(&fire(&mut sim, gunner, player, 2.0 * DT)), [player]);
    assert_eq!(sim.world().projectiles().count(), 0);
}

#[test]
fn a_shot_is_heard_at_the_shooter_and_where_it_lands() {
    let mut sim = range("speed: 100, noise: (), impact_noise: (loudness: 0.5)");
    wall(&mut sim, -20.0, 3.0, Channels::PROJECTILE);
    let gunner = spawn(&mut sim, "Gunner", 0.0, 0.0);
    let [near, far, _, _] = [(5.0, 0.0), (2.0, -19.0), (4.0, -19.0), (2.0, -10.0)]
        .map(|(x, z)| spawn(&mut sim, "Listener", x, z));
    sim.play_montage(gunner, "Fire", Play::default()).unwrap();
    let heard = play(&mut sim, 1.0)
        .into_iter()
        .filter_map(|event| match event.kind {
            EventKind::Sensed {
                sense: Sense::Hearing,
                location,
                ..
            } => Some((event.actor, location.z.round())),
            _ => None,
        });
    assert_eq!(heard.collect::<Vec<_>>(), [(near, 0.0), (far, -20.0)]);
}

#[test]
fn a_near_miss_suppresses_each_hostile_once_but_not_the_one_who_is_hit() {
    for kind in ["hitscan: true", "speed: 15"] {
        let mut sim = range(&format!(r#"{kind}, near_miss: (event: "Gun.NearMiss")"#));
        let gunner = spawn(&mut sim, "Gunner", 0.0, 0.0);
        let [passed, hit, behind_it, _, _] = [
            (1.0, -5.0),
            (0.0, -10.0),
            (0.0, -11.0),
            (2.5, -7.0),
            (0.0, 1.0),
        ]
        .map(|(x, z)| spawn(&mut sim, "Player", x, z));
        spawn(&mut sim, "Fighter", -1.0, -5.0);
        let missed = fire(&mut sim, gunner, hit, 1.0)
            .into_iter()
            .filter_map(|event| match event.kind {
                EventKind::NearMiss { target, .. } => Some(target),
                _ => None,
            });
        assert_eq!(missed.collect::<Vec<_>>(), [passed, behind_it], "{kind}");
        let tag = sim.definitions().tag("Gun.Suppressed").unwrap();
        let pinned = sim.world().actors().filter(|it| it.has_tag(tag));
        assert_eq!(
            pinned.map(|it| it.id()).collect::<Vec<_>>(),
            [passed, behind_it]
        );
    }
}

fn killers(events: &[Event]) -> Vec<Option<ActorId>> {
    let deaths = events.iter().filter(|event| event.kind == EventKind::Died);
    deaths.map(|event| event.killer).collect()
}

#[test]
fn a_hit_names_its_ability_and_a_death_its_killer() {
    let mut sim = range("speed: 10, pellets: 6");
    let [first, second] = [0.0, 2.0].map(|x| spawn(&mut sim, "Gunner", x, 0.0));
    let [dummy, other] = [0.0, 5.0].map(|x| spawn(&mut sim, "Dummy", x, -8.0));
    // The ability is over long before its shot lands.
    let abilities = fire(&mut sim, first, dummy, 1.5)
        .into_iter()
        .filter_map(|event| match event.kind {
            EventKind::Hit { ability, .. } => ability,
            _ => None,
        });
    assert_eq!(abilities.collect::<Vec<_>>(), vec!["Shoot".into(); 6]);
    assert_eq!(killers(&fire(&mut sim, second, dummy, 1.5)), [Some(second)]);

    // An old wound is not what killed it.
    fire(&mut sim, first, other, 1.5);
    sim.add_tag(other, "Shared.Status.Dead").unwrap();
    assert_eq!(killers(&play(&mut sim, DT)), [None]);

    let doomed = sim.spawn(Spawn::new("Dummy", at(9.0, 9.0))).unwrap();
    let doom = sim.effect("Doom", Some(first), 1.0).unwrap();
    sim.apply_effect(doomed, &doom).unwrap();
    assert_eq!(killers(&play(&mut sim, DT)), [Some(first)]);
}

#[test]
fn mistakes_in_a_gun_are_named() {
    for (fields, expected) in [
        ("pellets: 0", "`pellets` is 0, but must be from 1 to 1000"),
        (
            "spread_degrees: -1",
            "`spread_degrees` is -1, but must be from 0 to 180",
        ),
        (r#"spread_degrees: Attribute("Atack")"#, "Attack"),
        (
            r#"spread_degrees: Curv("Arrow")"#,
            "expected a number, `Curve",
        ),
        ("fuse: 2", "a `fuse` needs a `burst`"),
        (r#"burst: (effect: "Shaken", at: Target)"#, "has no `at`"),
        (
            r#"near_miss: (event: "Shared.Event.Hurtt")"#,
            "Shared.Event.Hurtt",
        ),
    ] {
        let found = refusal(&format!(
            r#"(include: ["rules/combat.ron"], montages: {{"Fire": (notifies: [
                (time: 0, payload: Projectile(effect: "Shaken", {fields})),
            ])}})"#
        ));
        assert!(found.contains(expected), "{fields}: {found}");
    }
}

#[test]
fn the_rifleman_of_the_manual_fires_bursts_misses_and_reloads() {
    let page = include_str!("../../../../docs/guns.md");
    let sample = page
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("ron")
        .trim();
    assert!(sample.lines().count() < 50);
    let mut files = MemoryFiles::default();
    files.insert("rifleman.ron", sample.as_bytes());
    let scenario: Scenario = Scenario::load(&Loader::new(), &files, "rifleman.ron").unwrap();
    let mut sim = scenario.start().unwrap().sim;
    let events = play(&mut sim, 16.0);
    let is_shot = |event: &&Event| matches!(event.kind, EventKind::Fired { .. });
    let times: Vec<_> = events.iter().filter(is_shot).map(|event| event.t).collect();
    let groups = |gap| Vec::from_iter(times.chunk_by(|a, b| b - a < gap).map(<[_]>::len));
    assert_eq!(groups(0.4)[..8], [3; 8], "bursts");
    assert_eq!(groups(2.0)[..2], [12; 2], "magazines");
    let rifleman = events.iter().find(is_shot).unwrap().actor;
    assert!(branches(&events, rifleman).contains(&"Reload"));
    let hits = victims(&events).len();
    assert!(
        hits > 5 && hits < times.len() - 2,
        "{hits} of {}",
        times.len()
    );
}
