//! What every seed of `ambush` must show.

use std::collections::{BTreeMap, BTreeSet};

use skirmish::glam::Vec3;
use skirmish::scenario::{Run, Scenario};
use skirmish::{ActorId, Channels, Event, EventKind, Probe, Sim};

use crate::props::position;
use crate::stage::{DT, play};

/// The railings stand along this x, with the gap within 1 m of z = 0 and their ends at 10 m.
const RAILINGS: f32 = 6.2;
/// Each turn takes under 6 s, and at most four wait for two tokens.
const LONGEST_WAIT: f64 = 12.0;

fn start(seed: u64) -> Run {
    let mut scenario = Scenario::builtin("ambush").unwrap();
    scenario.settings_mut().seed = seed;
    scenario.start().unwrap()
}

#[derive(Default)]
struct Watcher {
    victims: BTreeSet<u32>,
    branches: BTreeSet<String>,
    /// Where each arrow in flight has been.
    arrows: BTreeMap<u32, Vec<Vec3>>,
    arrows_landed: u32,
    blasts: u32,
    grenades: u32,
    summoned: u32,
    /// The archetype and z of each enemy as it first passed the railings.
    crossings: BTreeMap<ActorId, (String, f32)>,
    /// Since when each raider has been ready to attack, and has had no token.
    waiting: BTreeMap<ActorId, f64>,
    had_to_wait: bool,
}

impl Watcher {
    fn hear(&mut self, sim: &Sim, event: &Event) {
        match &event.kind {
            EventKind::Hit { target, .. } => drop(self.victims.insert(target.number())),
            EventKind::Branch { name, .. } => drop(self.branches.insert(name.to_string())),
            EventKind::Blast { .. } => self.blasts += 1,
            EventKind::BlastPlaced { .. } => self.grenades += 1,
            EventKind::Summoned { .. } => self.summoned += 1,
            EventKind::Fired { projectile, .. } => {
                let chest = position(sim, event.actor) + Vec3::Y * 1.4;
                self.arrows.insert(*projectile, vec![chest]);
            }
            EventKind::Impact {
                projectile,
                target: Some(_),
                position,
                ..
            } => {
                let mut way = self.arrows.remove(projectile).unwrap();
                way.push(*position);
                let (level, probe) = (sim.world().geometry(), Probe::new(Channels::all(), &[]));
                let is_clear = |leg: &[Vec3]| !level.is_blocked(leg[0], leg[1], probe);
                assert!(way.windows(2).all(is_clear), "through a wall: {way:?}");
                self.arrows_landed += 1;
            }
            EventKind::Warning { message, .. } => panic!("{message}"),
            _ => {}
        }
    }

    fn look(&mut self, sim: &Sim) {
        for arrow in sim.world().projectiles() {
            let way = self.arrows.get_mut(&arrow.number).unwrap();
            way.push(arrow.position);
        }
        for actor in sim.world().actors() {
            if (actor.position().x - RAILINGS).abs() < 0.2 {
                let crossing = (actor.archetype_name().to_owned(), actor.position().z);
                self.crossings.entry(actor.id()).or_insert(crossing);
            }
        }
    }

    fn count_turns(&mut self, sim: &Sim) {
        let (world, mut holders) = (sim.world(), BTreeMap::<_, u32>::new());
        let melee = [world.catalog().tag("Enemy.Ability.Melee").unwrap()];
        for raider in world.actors().filter(|a| a.archetype_name() == "Raider") {
            for (_, hero) in raider.tokens() {
                *holders.entry(hero).or_default() += 1;
            }
            let distance = crate::props::key(sim, raider.id(), "DistToTarget");
            let is_near = matches!(distance, skirmish::blackboard::Value::Float(d) if d <= 7.0);
            let is_ready = raider.abilities().unwrap().can_activate_by_tags(&melee);
            if is_near && is_ready.is_ok() && raider.tokens().next().is_none() {
                let waited =
                    world.time() - *self.waiting.entry(raider.id()).or_insert(world.time());
                assert!(waited < LONGEST_WAIT, "{} starves", raider.id());
                self.had_to_wait |= waited > 0.5;
            } else {
                self.waiting.remove(&raider.id());
            }
        }
        assert!(holders.values().all(|count| *count <= 2), "{holders:?}");
    }
}

fn check(seed: u64) {
    let (mut sim, mut watcher) = (start(seed).sim, Watcher::default());
    for _ in 0..1800 {
        for event in sim.step(DT, &()).unwrap().events {
            watcher.hear(&sim, &event);
        }
        watcher.look(&sim);
        watcher.count_turns(&sim);
    }
    assert!(watcher.victims.is_superset(&[0, 1].into()));
    assert!(watcher.had_to_wait && watcher.arrows_landed >= 5 && watcher.blasts > watcher.grenades);
    assert!(watcher.grenades > 0 && watcher.summoned >= 2);
    for name in ["Attack", "Melee", "Close", "Reposition", "Shoot", "Retreat"] {
        assert!(watcher.branches.contains(name), "no {name}");
    }
    let crossed = |archetype: &str, way: fn(f32) -> bool| {
        let crossings = watcher.crossings.values();
        crossings
            .filter(|(name, z)| name == archetype && way(z.abs()))
            .count()
    };
    assert_eq!(crossed("Raider", |z| z < 1.0), 6);
    assert_eq!(crossed("Brute", |z| z > 11.0), 1);
}

#[test]
fn five_seeds_each_give_a_whole_and_fair_ambush() {
    for seed in 0..5 {
        println!("seed {seed}");
        check(seed);
    }
}

#[test]
fn a_save_with_an_arrow_in_flight_resumes_exactly() {
    for seed in 0..5 {
        let (mut sim, mut resumed) = (start(seed).sim, start(seed).sim);
        let in_flight = (0..600).any(|_| {
            sim.step(DT, &()).unwrap();
            sim.world().time() > 5.0 && sim.world().projectiles().count() > 0
        });
        assert!(in_flight, "seed {seed}");
        resumed.restore(&sim.save().unwrap()).unwrap();
        let events = play(&mut sim, 3.0);
        let lands = |event: &Event| matches!(event.kind, EventKind::Impact { .. });
        assert!(events.iter().any(lands), "seed {seed}");
        assert_eq!(play(&mut resumed, 3.0), events, "seed {seed}");
        assert_eq!(resumed.digest(), sim.digest(), "seed {seed}");
    }
}
