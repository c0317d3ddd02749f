//! The guardian fight, as a player sees it.

use std::collections::BTreeSet;

use skirmish::motion_warp::{look_at_yaw, wrap};
use skirmish::scenario::Scenario;
use skirmish::{EventKind, World};

use crate::stage::{DT, guardian, on_threads, play};

/// The deepest overlap of two living bodies, as a share of their summed radii.
fn deepest_overlap(world: World<'_>) -> f32 {
    let living: Vec<_> = world.actors().filter(|actor| actor.is_alive()).collect();
    let pairs = (1..living.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    pairs
        .map(|(one, other)| (living[one], living[other]))
        .map(|(one, other)| {
            1.0 - one.position().distance(other.position()) / (one.radius() + other.radius())
        })
        .fold(0.0, f32::max)
}

#[test]
fn five_seeds_each_give_a_whole_and_fair_fight() {
    for seed in 0..5 {
        let mut sim = guardian(seed).sim;
        let hero = sim.world().actors().next().unwrap().id();
        let (mut branches, mut hitters) = (BTreeSet::new(), BTreeSet::new());
        let mut last_hit = 0.0;
        for _ in 0..3600 {
            for event in sim.step(DT, &()).unwrap().events {
                match event.kind {
                    EventKind::Branch { name, .. } => drop(branches.insert(name)),
                    EventKind::Hit { target, .. } => {
                        assert!(
                            (event.actor == hero) != (target == hero),
                            "a friend was hit"
                        );
                        hitters.insert(event.actor);
                        last_hit = event.t;
                    }
                    EventKind::Warning { message, .. } => panic!("seed {seed}: {message}"),
                    _ => {}
                }
            }
            let overlap = deepest_overlap(sim.world());
            assert!(
                overlap <= 0.1,
                "seed {seed}: {overlap} at {}",
                sim.world().time()
            );
        }
        for name in ["Chase", "Strafe", "Close", "Melee", "Stagger"] {
            assert!(branches.contains(name), "seed {seed} has no {name}");
        }
        hitters.remove(&hero);
        assert!(hitters.len() >= 2, "seed {seed}");
        assert!(last_hit >= 45.0, "seed {seed} is over at {last_hit} s");
        assert!(sim.world().totals().deaths > 0, "seed {seed}");
    }
}

#[test]
fn guardians_face_the_hero_while_they_circle() {
    let mut sim = guardian(0).sim;
    let (mut circling, mut facing) = (0, 0);
    for _ in 0..1200 {
        sim.step(DT, &()).unwrap();
        let hero = sim.world().actors().next().unwrap().position();
        for actor in sim
            .world()
            .actors()
            .filter(|actor| actor.animation().is_strafing)
        {
            let off = wrap(look_at_yaw(actor.position(), hero).unwrap() - actor.pose().yaw);
            circling += 1;
            facing += u32::from(off.abs() < 25_f32.to_radians());
        }
    }
    assert!(
        circling > 1000 && facing * 10 > circling * 9,
        "{facing} of {circling}"
    );
}

#[test]
fn guardians_stop_once_the_hero_is_dead() {
    let mut sim = guardian(0).sim;
    let hero = sim.world().actors().next().unwrap().id();
    play(&mut sim, 10.0);
    sim.add_tag(hero, "Shared.Status.Dead").unwrap();
    play(&mut sim, 3.0);
    let poses = |world: World<'_>| world.actors().map(|actor| actor.pose()).collect::<Vec<_>>();
    let before = poses(sim.world());
    assert_eq!(play(&mut sim, 3.0), []);
    assert_eq!(poses(sim.world()), before);
}

#[test]
fn a_battle_is_the_same_on_any_number_of_threads() {
    let digest = |threads| {
        on_threads(threads, || {
            let mut scenario = Scenario::builtin("battle").unwrap();
            scenario.set_enemies(300).unwrap();
            let mut run = scenario.start().unwrap();
            for _ in 0..150 {
                run.step(DT, &()).unwrap();
            }
            assert!(run.sim.world().totals().hits > 0);
            run.sim.digest().unwrap()
        })
    };
    assert_eq!(digest(1), digest(3));
}

#[test]
fn another_seed_gives_another_fight() {
    let [one, other] = [1, 2].map(|seed| play(&mut guardian(seed).sim, 15.0));
    assert_ne!(one, other);
}
