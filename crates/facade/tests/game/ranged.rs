//! Projectiles and blasts.

use skirmish::glam::Vec3;
use skirmish::motion_warp::Play;
use skirmish::{ActorId, Channels, Event, EventKind, Move, Sim, Spawn};

use crate::props::{at, position, victims, wall, yard};
use crate::stage::{play, spawn};

/// A fighter at the middle, facing -Z, that lets loose 1 s from now.
fn attacker(kind: &str, fields: &str) -> (Sim, ActorId) {
    let mut sim = yard(&format!(
        r#"montages: {{"Attack": (
            length: 1.2,
            notifies: [(time: 1, payload: {kind}(effect: "Scratch", {fields}))],
        )}}"#
    ));
    let fighter = spawn(&mut sim, "Fighter", 0.0, 0.0);
    sim.play_montage(fighter, "Attack", Play::default())
        .unwrap();
    (sim, fighter)
}

fn impact(events: &[Event]) -> Vec3 {
    let place = |event: &Event| match event.kind {
        EventKind::Impact { position, .. } => Some(position),
        _ => None,
    };
    events.iter().find_map(place).unwrap()
}

#[test]
fn a_projectile_passes_friends_and_stops_at_the_first_hostile_at_any_speed() {
    for speed in [10, 3000] {
        let (mut sim, _) = attacker("Projectile", &format!("speed: {speed}"));
        spawn(&mut sim, "Fighter", 0.0, -3.0);
        let [_, first] = [-9.0, -6.0].map(|z| spawn(&mut sim, "Dummy", 0.0, z));
        assert_eq!(victims(&play(&mut sim, 3.0)), [first]);
        assert_eq!(sim.actor(first).unwrap().health(), Some(90.0));
    }
}

#[test]
fn only_a_wall_that_blocks_projectiles_stops_one() {
    // The nearer wall stands between the archer and the tip of its bow.
    for z in [-4.0, -0.4] {
        for (blocks, hits) in [(Channels::PROJECTILE, 0), (Channels::SIGHT, 1)] {
            let (mut sim, _) = attacker("Projectile", "speed: 300, from: (0, 1.4, -1)");
            wall(&mut sim, z, 3.0, blocks);
            spawn(&mut sim, "Dummy", 0.0, -5.0);
            assert_eq!(victims(&play(&mut sim, 2.0)).len(), hits, "a wall at {z}");
        }
    }
}

#[test]
fn the_aim_allows_for_gravity_and_leads_a_runner_if_told_to() {
    for (lead, hits) in [(true, 1), (false, 0)] {
        let fields = format!("speed: 14, gravity: 9.8, lead: {lead}");
        let (mut sim, archer) = attacker("Projectile", &fields);
        let runner = spawn(&mut sim, "Dummy", -4.0, -11.0);
        sim.order_move(runner, Move::to(at(14.0, -11.0))).unwrap();
        sim.set_focus(archer, Some(runner.into())).unwrap();
        assert_eq!(victims(&play(&mut sim, 3.0)).len(), hits);
    }
}

#[test]
fn a_projectile_is_gone_when_its_time_is_up() {
    let (mut sim, _) = attacker("Projectile", "speed: 10, lifetime: 0.45");
    spawn(&mut sim, "Dummy", 0.0, -6.0);
    let events = play(&mut sim, 3.0);
    assert!(impact(&events).abs_diff_eq(Vec3::new(0.0, 1.4, -5.0), 0.01));
    assert_eq!(
        (victims(&events), sim.world().projectiles().count()),
        (vec![], 0)
    );
}

#[test]
fn a_projectile_lands_after_its_owner_has_died_or_gone() {
    let ends: [fn(&mut Sim, ActorId); 2] = [
        |sim, id| sim.add_tag(id, "Shared.Status.Dead").unwrap(),
        |sim, id| assert!(sim.despawn(id)),
    ];
    for end in ends {
        let (mut sim, archer) = attacker("Projectile", "speed: 10");
        spawn(&mut sim, "Fighter", 0.0, -7.0);
        let dummy = spawn(&mut sim, "Dummy", 0.0, -10.0);
        play(&mut sim, 1.3);
        end(&mut sim, archer);
        sim.restore(&sim.save().unwrap()).unwrap();
        assert_eq!(victims(&play(&mut sim, 2.0)), [dummy]);
    }
}

#[test]
fn a_block_stops_a_projectile_from_the_front_unless_it_is_unblockable() {
    for (yaw, blockable, hits) in [(3.0, true, 0), (0.0, true, 1), (3.0, false, 1)] {
        let (mut sim, _) = attacker("Projectile", &format!("blockable: {blockable}"));
        let dummy = sim
            .spawn(Spawn::new("Dummy", at(0.0, -6.0)).yaw(yaw))
            .unwrap();
        sim.add_tag(dummy, "Shared.Status.Blocking").unwrap();
        assert_eq!(victims(&play(&mut sim, 2.0)).len(), hits);
    }
}

#[test]
fn a_blast_hits_and_shoves_the_hostiles_that_it_reaches() {
    let (mut sim, _) = attacker("Area", "radius: 3, knock_back: 2");
    wall(&mut sim, -1.2, 1.0, Channels::WEAPON);
    let [near, grazed, far, sheltered] = [(1.5, 0.0), (0.0, 3.3), (-3.6, 0.0), (0.0, -2.2)]
        .map(|(x, z)| spawn(&mut sim, "Dummy", x, z));
    let friend = spawn(&mut sim, "Fighter", -1.5, 1.5);
    assert_eq!(victims(&play(&mut sim, 2.0)), [near, grazed]);
    for (actor, x, z) in [
        (near, 3.5, 0.0),
        (grazed, 0.0, 5.3),
        (far, -3.6, 0.0),
        (sheltered, 0.0, -2.2),
        (friend, -1.5, 1.5),
    ] {
        let feet = position(&sim, actor);
        assert!(feet.distance(at(x, z)) < 0.05, "{actor} is at {feet}");
    }
}
