//! Taking turns.

use skirmish::blackboard::Value;
use skirmish::bt_core::Stop;
use skirmish::{ActorId, DetailBand, Event, EventKind, Sim};

use crate::props::{at, thinker_with};
use crate::stage::{DT, play, spawn};

/// Five thinkers that each want a turn of `seconds` at one dummy, unless told to `Stop`.
fn queue(count: u32, seconds: f32) -> (Sim, [ActorId; 5]) {
    let top = format!(
        r#"children: [
            Wait(seconds: {seconds}, when: [
                Blackboard(key: "Stop", is: IsNotSet),
                Token(pool: "Turns", target: "Target", count: {count}, aborts: Both),
            ]),
            Idle,
        ]"#
    );
    let (mut sim, first) = thinker_with(&top, "", "");
    let [b, c, d, e] = [2.0, 4.0, 6.0, 8.0].map(|x| spawn(&mut sim, "Thinker", x, 0.0));
    let (thinkers, dummy) = ([first, b, c, d, e], spawn(&mut sim, "Dummy", 0.0, 5.0));
    for thinker in thinkers {
        sim.set_key(thinker, "Target", Value::Object(dummy))
            .unwrap();
    }
    (sim, thinkers)
}

fn holders(sim: &Sim) -> Vec<u32> {
    let actors = sim.world().actors();
    let holding = actors.filter(|actor| actor.tokens().count() > 0);
    holding.map(|actor| actor.id().number()).collect()
}

fn takers(events: &[Event]) -> Vec<u32> {
    let is_taking = |event: &&Event| matches!(event.kind, EventKind::TokenTaken { .. });
    let takings = events.iter().filter(is_taking);
    takings.map(|event| event.actor.number()).collect()
}

#[test]
fn the_longest_wait_is_served_first() {
    let (mut sim, _) = queue(1, 0.5);
    assert_eq!(
        takers(&play(&mut sim, 7.0))[..10],
        [0, 1, 2, 3, 4, 0, 1, 2, 3, 4]
    );
}

#[test]
fn thinkers_that_skip_steps_keep_to_the_count_and_all_get_turns() {
    let (mut sim, _) = queue(2, 0.5);
    let mut settings = sim.settings().clone();
    (settings.detail, settings.viewpoints) = (vec![DetailBand::new(3.0, 7)], vec![at(0.0, 0.0)]);
    sim.set_settings(settings).unwrap();
    let mut turns = [0; 5];
    for _ in 0..600 {
        for taker in takers(&sim.step(DT, &()).unwrap().events) {
            turns[taker as usize] += 1;
        }
        assert!(holders(&sim).len() <= 2);
    }
    assert!(turns.iter().all(|count| *count >= 7), "{turns:?}");
}

#[test]
fn a_holder_that_cannot_go_on_gives_its_token_to_the_next() {
    let ends: [fn(&mut Sim, ActorId); 5] = [
        |sim, id| sim.add_tag(id, "Shared.Status.Dead").unwrap(),
        |sim, id| assert!(sim.despawn(id)),
        |sim, id| assert!(sim.release(id).is_some()),
        |sim, id| sim.brain_mut(id).unwrap().stop(Stop::Safe),
        |sim, id| sim.board_mut(id).unwrap().forget_where(|_| true),
    ];
    for (index, end) in ends.iter().enumerate() {
        let (mut sim, thinkers) = queue(2, 60.0);
        play(&mut sim, 0.5);
        assert_eq!(holders(&sim), [0, 1]);
        end(&mut sim, thinkers[0]);
        play(&mut sim, 0.5);
        assert_eq!(holders(&sim), [1, 2], "end {index}");
    }
}

#[test]
fn a_grant_that_goes_unused_lapses_and_the_next_gets_it() {
    let stalls: [fn(&mut Sim, ActorId); 2] = [
        |sim, id| sim.set_key(id, "Stop", Value::Bool(true)).unwrap(),
        |sim, id| sim.brain_mut(id).unwrap().pause(),
    ];
    for stall in stalls {
        let (mut sim, thinkers) = queue(1, 1.0);
        play(&mut sim, 0.5);
        stall(&mut sim, thinkers[1]);
        assert_eq!(takers(&play(&mut sim, 1.0)), [2]);
    }
}

#[test]
fn each_target_has_a_pool_of_its_own() {
    let (mut sim, thinkers) = queue(1, 60.0);
    let other = spawn(&mut sim, "Dummy", 0.0, -5.0);
    play(&mut sim, 0.5);
    sim.set_key(thinkers[0], "Target", Value::Object(other))
        .unwrap();
    play(&mut sim, 0.5);
    assert_eq!(holders(&sim), [0, 1]);
    let held: Vec<_> = sim.actor(thinkers[0]).unwrap().tokens().collect();
    assert_eq!(held, [("Turns", other)]);
}
