//! Bursts, fuses, delayed areas, and getting out of them.

use skirmish::glam::Vec3;
use skirmish::motion_warp::Play;
use skirmish::{ActorId, Channels, Event, EventKind, Sim, Spawn};

use crate::guns::{fire, low_wall, range_with};
use crate::props::{at, position, put, victims, wall, yard};
use crate::stage::{branches, lasting_only, play, spawn};

fn gunner(payload: &str) -> (Sim, ActorId) {
    let mut sim = range_with(payload, "Idle");
    let gunner = spawn(&mut sim, "Gunner", 0.0, 0.0);
    (sim, gunner)
}

fn thrower(fields: &str) -> (Sim, ActorId) {
    gunner(&format!(
        r#"Projectile(speed: 16, gravity: 9.8, burst: (effect: "Scratch", radius: 2), {fields})"#
    ))
}

/// The time and the centre of the one blast.
fn blast(events: &[Event]) -> (f64, Vec3) {
    let blasts = events.iter().filter_map(|event| match event.kind {
        EventKind::Blast { position, .. } => Some((event.t, position)),
        _ => None,
    });
    let blasts: Vec<_> = blasts.collect();
    assert_eq!(blasts.len(), 1);
    blasts[0]
}

#[test]
fn a_grenade_bursts_where_it_lands_or_lies_there_until_its_fuse_ends() {
    for (fields, seconds) in [("", 0.6..1.0), ("fuse: 2.5", 2.5..2.61)] {
        let (mut sim, gunner) = thrower(fields);
        let [target, beside, _] = [0.0, 1.5, 3.0].map(|x| spawn(&mut sim, "Player", x, -12.0));
        let events = fire(&mut sim, gunner, target, 3.0);
        let (time, center) = blast(&events);
        assert!(seconds.contains(&time), "{time}");
        assert!(center.distance(at(0.0, -12.0)) < 0.8, "{center}");
        assert_eq!(victims(&events), [target, beside]);
    }
}

#[test]
fn a_short_fuse_bursts_in_the_air() {
    let (mut sim, gunner) = thrower("fuse: 0.3");
    let target = spawn(&mut sim, "Player", 0.0, -12.0);
    let (_, center) = blast(&fire(&mut sim, gunner, target, 1.0));
    assert!(center.y > 1.0 && (center.z + 5.2).abs() < 0.3, "{center}");
}

#[test]
fn a_grenade_is_lobbed_over_cover() {
    for height in [1.2, 2.5] {
        let (mut sim, gunner) = thrower("fuse: 3.5");
        low_wall(&mut sim, -10.5, height);
        let target = spawn(&mut sim, "Player", 0.0, -12.0);
        assert_eq!(victims(&fire(&mut sim, gunner, target, 4.0)), [target]);
    }
}

#[test]
fn a_burst_on_a_wall_hurts_only_on_the_near_side() {
    for kind in ["speed: 40", "hitscan: true"] {
        let (mut sim, gunner) = gunner(&format!(
            r#"Projectile({kind}, burst: (effect: "Scratch"))"#
        ));
        wall(&mut sim, -10.0, 5.0, Channels::all());
        let [near, _] = [-9.0, -11.0].map(|z| spawn(&mut sim, "Player", 1.5, z));
        sim.play_montage(gunner, "Fire", Play::default()).unwrap();
        assert_eq!(victims(&play(&mut sim, 1.0)), [near], "{kind}");
    }
}

#[test]
fn a_blast_spares_bystanders_or_is_blocked_by_them_or_hurts_them() {
    for (fields, expected) in [
        ("", &[1, 3][..]),
        ("bystanders: Block", &[1]),
        ("bystanders: Hurt", &[1, 2, 3]),
        ("bystanders: Hurt, at: Point(0, 0, -1)", &[0, 1, 2, 3]),
    ] {
        let (mut sim, gunner) = gunner(&format!(r#"Area(effect: "Scratch", radius: 4, {fields})"#));
        let exposed = spawn(&mut sim, "Player", -2.0, 0.0);
        spawn(&mut sim, "Fighter", 1.5, 0.0);
        spawn(&mut sim, "Player", 3.0, 0.0);
        let events = fire(&mut sim, gunner, exposed, 0.3);
        let health = sim.world().actors().map(|it| it.health().unwrap());
        let hurt = health
            .enumerate()
            .filter(|(_, health)| health % 100.0 != 0.0);
        assert_eq!(Vec::from_iter(hurt.map(|it| it.0)), expected, "{fields}");
        blast(&events);
    }
}

#[test]
fn a_delayed_area_stays_where_its_target_was() {
    let (mut sim, gunner) = gunner(r#"Area(effect: "Scratch", at: Target, delay: 1)"#);
    let [target, late] = [10.0, 20.0].map(|x| spawn(&mut sim, "Player", x, 5.0));
    assert_eq!(victims(&fire(&mut sim, gunner, target, 0.5)), []);
    let pending = sim.world().pending_blasts().next().unwrap();
    assert!(pending.position == Vec3::new(10.0, 0.5, 5.0) && pending.seconds_left < 0.6);
    put(&mut sim, target, 15.0, 5.0);
    put(&mut sim, late, 11.0, 5.0);
    let events = play(&mut sim, 1.0);
    assert_eq!(victims(&events), [late]);
    assert!((blast(&events).0 - 1.067).abs() < 0.01);

    sim.play_montage(gunner, "Fire", Play::default()).unwrap();
    let is_warning = |event: &Event| matches!(event.kind, EventKind::Warning { .. });
    assert!(play(&mut sim, 0.2).iter().any(is_warning), "no target");
}

#[test]
fn a_grenade_lasts_through_either_save_and_without_its_thrower() {
    for seconds in [0.4, 1.5] {
        let (mut sim, gunner) = thrower(
            r#"fuse: 2.5, bystanders: Hurt, impact_noise: (), near_miss: (event: "Gun.NearMiss")"#,
        );
        let target = spawn(&mut sim, "Player", 0.0, -12.0);
        let friend = spawn(&mut sim, "Fighter", 1.5, -12.0);
        spawn(&mut sim, "Player", -1.0, -3.0);
        spawn(&mut sim, "Player", -1.0, -8.0);
        fire(&mut sim, gunner, target, seconds);
        sim.despawn(gunner);
        let saves = [sim.save_exact().unwrap(), lasting_only(&sim)];
        let events = play(&mut sim, 2.5);
        assert_eq!(victims(&events), [target, friend]);
        for save in saves {
            sim.restore(&save).unwrap();
            assert_eq!(play(&mut sim, 2.5), events);
        }
    }
}

/// A yard where an area 3 m in radius is put at (0, -5), and goes off 2.5 s later.
fn shelled() -> Sim {
    let mut sim = yard(
        r#"archetypes: {
            "Wary": (team: 0, tree: "Wary", senses: (sight: (half_angle_degrees: 60))),
            "Keen": (extends: "Wary", senses: (hearing: ())),
        },
        trees: {"Wary": (top: Selector(children: [
            LeaveBlastArea(name: "Run", when: [IsInBlastArea(aborts: LowerPriority)]),
            Idle(name: "Stand"),
        ]))},
        montages: {"Shell": (notifies: [
            (time: 0.2, payload: Area(effect: "Scratch", at: Point(0, 0, -5), delay: 2.5)),
        ])}"#,
    );
    let gunner = spawn(&mut sim, "Fighter", 12.0, 12.0);
    sim.play_montage(gunner, "Shell", Play::default()).unwrap();
    sim
}

#[test]
fn those_who_notice_an_area_get_out_of_it() {
    let empty = shelled();
    // The first faces the area, and the others have their backs to it.
    for (archetype, z, team, expected) in [
        ("Wary", -3.0, 0, "Stand Run Stand"),
        ("Wary", -7.0, 0, "Stand"),
        ("Wary", -5.5, 0, "Stand Run Stand"),
        ("Keen", -7.0, 0, "Stand Run Stand"),
        ("Keen", -7.0, 1, "Stand"),
    ] {
        let mut sim = empty.clone();
        let agent = sim
            .spawn(Spawn::new(archetype, at(0.0, z)).team(team))
            .unwrap();
        let events = play(&mut sim, 3.5);
        assert_eq!(
            branches(&events, agent).join(" "),
            expected,
            "{archetype} at {z}"
        );
        let is_caught = expected == "Stand" && team == 0;
        assert_eq!(victims(&events).len(), usize::from(is_caught));
    }
}

#[test]
fn the_way_out_is_not_through_a_wall() {
    let mut sim = shelled();
    wall(&mut sim, -2.5, 12.0, Channels::all());
    let agent = spawn(&mut sim, "Wary", 0.5, -3.5);
    assert_eq!(victims(&play(&mut sim, 3.0)), []);
    let feet = position(&sim, agent);
    assert!(feet.x > 3.0 && feet.z < -2.5, "{feet}");
}
