//! Exact snapshots.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skirmish::glam::Vec3;
use skirmish::navmesh::Shape;
use skirmish::scenario::{BUILTIN, Scenario};
use skirmish::{Channels, Event, Fixture, Move, Sim, SnapshotError, Spawn};

use crate::stage::{DT, guardian, on_threads, play};

#[test]
fn every_built_in_scenario_resumes_on_other_threads() {
    for name in BUILTIN {
        let mut scenario = Scenario::builtin(name).unwrap();
        if ["battle", "village"].contains(name) {
            scenario.set_enemies(24).unwrap();
        }
        let (mut unbroken, mut hopping) = (scenario.start().unwrap(), scenario.start().unwrap());
        let mut spare = scenario.start().unwrap();
        // An odd stride, so that saves fall in every phase of the swings and queries.
        for leg in 0..130 {
            let expected: Vec<_> = (0..11)
                .flat_map(|_| unbroken.step(DT, &()).unwrap().events)
                .collect();
            spare
                .sim
                .restore(&hopping.sim.save_exact().unwrap())
                .unwrap();
            std::mem::swap(&mut spare, &mut hopping);
            let events: Vec<_> = on_threads(1 + leg % 3, || {
                (0..11)
                    .flat_map(|_| hopping.step(DT, &()).unwrap().events)
                    .collect()
            });
            assert_eq!(events, expected, "{name}, leg {leg}");
            assert_eq!(
                hopping.sim.digest(),
                unbroken.sim.digest(),
                "{name}, leg {leg}"
            );
        }
    }
}

#[test]
fn a_save_between_the_halves_of_a_step_resumes() {
    let (mut sim, mut copy) = (guardian(0).sim, guardian(0).sim);
    for _ in 0..400 {
        sim.begin_step(DT, &()).unwrap();
        copy.restore(&sim.save_exact().unwrap()).unwrap();
        assert_eq!(
            sim.finish_step(&()).unwrap().events,
            copy.finish_step(&()).unwrap().events
        );
    }
    assert!(sim.world().totals().hits > 0);
}

#[test]
fn a_damaged_snapshot_is_refused_and_changes_nothing() {
    let mut sim = guardian(0).sim;
    play(&mut sim, 8.0);
    let bytes = sim.save().unwrap();
    play(&mut sim, 1.0);
    let digest = sim.digest();
    for place in (0..bytes.len()).step_by(37) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 0x10;
        for damaged in [&flipped, &bytes[..place]] {
            assert!(sim.restore(damaged).is_err() && sim.restore_migrating(damaged).is_err());
        }
    }
    assert_eq!(
        sim.restore(b"(scenario: ())"),
        Err(SnapshotError::NotSnapshot)
    );
    assert_eq!(sim.digest(), digest);
}

/// Something that a game may do between steps. A `usize` picks among what there is.
#[derive(Clone, Debug)]
enum Act {
    Wait(u32),
    Spawn(&'static str, Vec3),
    Despawn(usize),
    Possess(usize, usize),
    Release(usize),
    Obstacle(Vec3),
    Unblock(usize),
    Order(usize, Vec3),
    Throw(usize, Vec3),
    Kill(usize),
    Revive(usize),
}

fn act() -> impl Strategy<Value = Act> {
    let point = || (-9.0_f32..9.0, -9.0_f32..9.0).prop_map(|(x, z)| Vec3::new(x, 0.0, z));
    let pick = || 0_usize..64;
    prop_oneof![
        8 => prop_oneof![1_u32..3, 3_u32..50].prop_map(Act::Wait),
        3 => (prop::sample::select(&["Guardian", "Hero"][..]), point()).prop_map(|(name, at)| Act::Spawn(name, at)),
        2 => pick().prop_map(Act::Despawn),
        2 => (pick(), pick()).prop_map(|(controller, actor)| Act::Possess(controller, actor)),
        1 => pick().prop_map(Act::Release),
        2 => point().prop_map(Act::Obstacle),
        1 => pick().prop_map(Act::Unblock),
        1 => (pick(), point()).prop_map(|(actor, goal)| Act::Order(actor, goal)),
        1 => (pick(), point()).prop_map(|(actor, way)| Act::Throw(actor, way)),
        1 => pick().prop_map(Act::Kill),
        1 => pick().prop_map(Act::Revive),
    ]
}

fn nth<T>(among: impl Iterator<Item = T>, pick: usize) -> Option<T> {
    let among: Vec<_> = among.collect();
    let index = pick.checked_rem(among.len())?;
    among.into_iter().nth(index)
}

fn perform(sim: &mut Sim, act: &Act, events: &mut Vec<Event>) -> Option<()> {
    let actor = |sim: &Sim, pick| nth(sim.world().actors().map(|actor| actor.id()), pick);
    match *act {
        Act::Wait(ticks) => events.extend(play(sim, ticks as f32 * DT)),
        Act::Spawn(archetype, at) => drop(sim.spawn(Spawn::new(archetype, at)).unwrap()),
        Act::Despawn(pick) => assert!(sim.despawn(actor(sim, pick)?)),
        Act::Possess(controller, pick) => {
            let controller = nth(sim.controllers(), controller)?.id;
            sim.possess(controller, actor(sim, pick)?).unwrap();
        }
        Act::Release(pick) => drop(sim.release(actor(sim, pick)?)),
        Act::Obstacle(at) => {
            let barrel = Fixture::Obstacle(Shape::cylinder(at, 1.0, 2.0), Channels::all());
            sim.add_fixture(barrel).unwrap();
        }
        Act::Unblock(pick) => {
            let (id, _) = nth(sim.world().fixtures(), pick)?;
            sim.remove_fixture(id).unwrap();
        }
        Act::Order(pick, goal) => drop(sim.order_move(actor(sim, pick)?, Move::to(goal)).unwrap()),
        Act::Throw(pick, way) => sim.throw(actor(sim, pick)?, way, 0.4).unwrap(),
        Act::Kill(pick) => sim
            .add_tag(actor(sim, pick)?, "Shared.Status.Dead")
            .unwrap(),
        Act::Revive(pick) => drop(
            sim.remove_tag(actor(sim, pick)?, "Shared.Status.Dead")
                .unwrap(),
        ),
    }
    Some(())
}

fn perform_all(sim: &mut Sim, acts: &[Act]) -> (Vec<Event>, u64) {
    let mut events = Vec::new();
    for act in acts.iter().chain(&[Act::Wait(1)]) {
        perform(sim, act, &mut events);
    }
    (events, sim.digest().unwrap())
}

#[test]
fn whatever_the_game_does_a_restore_and_a_clone_go_on_as_the_original() {
    let fresh = guardian(0).sim;
    let mut fighting = fresh.clone();
    play(&mut fighting, 7.0);
    let config = ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let acts = || prop::collection::vec(act(), 0..24);
    proptest!(config, |(before in acts(), after in acts())| {
        let (mut original, mut restored) = (fighting.clone(), fresh.clone());
        for act in &before {
            perform(&mut original, act, &mut Vec::new());
        }
        restored.restore(&original.save().unwrap()).unwrap();
        let mut clone = original.clone();
        let expected = perform_all(&mut original, &after);
        prop_assert_eq!(&perform_all(&mut restored, &after), &expected);
        prop_assert_eq!(&perform_all(&mut clone, &after), &expected);
    });
}
