//! The built-in tasks and services that no scenario uses.

use skirmish::blackboard::Value;
use skirmish::motion_warp::Play;
use skirmish::perception::Noise;
use skirmish::{Channels, Event, EventKind};

use crate::props::{at, enters, key, position, put, set_spot, thinker_with, trying, wall};
use crate::stage::{play, spawn};

const WAVE: &str = r#"montages: {"Wave": (length: 1)}"#;

fn montages(events: &[Event]) -> usize {
    let is_start = |event: &&Event| matches!(event.kind, EventKind::Montage { .. });
    events.iter().filter(is_start).count()
}

#[test]
fn play_animation_waits_for_the_end_unless_told_not_to() {
    for (blocking, early, late) in [(true, "", "Passed"), (false, "Passed", "")] {
        let node = format!(r#"PlayAnimation(montage: "Wave", blocking: {blocking})"#);
        let (mut sim, me) = trying(&node, "", WAVE);
        assert_eq!(enters(&mut sim, me, 0.8), early);
        assert_eq!(
            sim.actor(me).unwrap().animation().montage.unwrap().name,
            "Wave"
        );
        assert_eq!(enters(&mut sim, me, 0.4), late);
    }
}

#[test]
fn play_animation_loops_until_it_is_aborted() {
    let node = r#"PlayAnimation(montage: "Wave", looping: true, when: [TimeLimit(seconds: 2.5)])"#;
    let (mut sim, me) = trying(node, "", WAVE);
    assert_eq!(montages(&play(&mut sim, 2.7)), 3);
    assert_eq!(sim.actor(me).unwrap().animation().montage, None);
    assert_eq!(montages(&play(&mut sim, 2.0)), 0);
}

#[test]
fn play_animation_fails_when_another_montage_takes_over() {
    let (mut sim, me) = trying(r#"PlayAnimation(montage: "Wave")"#, "", WAVE);
    play(&mut sim, 0.3);
    sim.play_montage(me, "Flinch", Play::default()).unwrap();
    assert_eq!(enters(&mut sim, me, 0.1), "Failed");
    assert_eq!(
        sim.actor(me).unwrap().animation().montage.unwrap().name,
        "Flinch"
    );
}

#[test]
fn play_sound_asks_the_game_within_the_limits_of_its_group() {
    let (mut sim, _) = trying(
        r#"PlaySound(sound: "Thud"), PlaySound(sound: "Thud")"#,
        "",
        "",
    );
    let is_thud =
        |event: &&Event| matches!(&event.kind, EventKind::Sound { name, .. } if &**name == "Thud");
    assert_eq!(play(&mut sim, 0.5).iter().filter(is_thud).count(), 1);
}

#[test]
fn finish_with_result_ends_at_once() {
    for (fields, expected) in [("", "Passed"), ("result: Failed", "Failed")] {
        let (mut sim, me) = trying(&format!("FinishWithResult({fields})"), "", "");
        assert_eq!(enters(&mut sim, me, 0.04), expected);
    }
}

#[test]
fn wait_blackboard_time_waits_as_long_as_its_key_says() {
    let (mut sim, me) = trying(r#"WaitBlackboardTime(key: "Number")"#, "", "");
    sim.set_key(me, "Number", Value::Float(1.5)).unwrap();
    assert_eq!(enters(&mut sim, me, 1.4), "");
    assert_eq!(enters(&mut sim, me, 0.2), "Passed");
}

#[test]
fn a_dynamic_subtree_runs_what_the_game_puts_in_its_slot() {
    let trees = r#""Rest": (top: Sequence(children: [Idle(name: "Resting")])),
        "Work": (top: Sequence(children: [Idle(name: "Working")]))"#;
    let (mut sim, me) = trying(
        r#"RunBehaviorDynamic(slot: "Job", fallback: "Rest")"#,
        trees,
        "",
    );
    assert_eq!(enters(&mut sim, me, 0.1), "Resting");
    sim.set_subtree(me, "Job", Some("Work")).unwrap();
    assert_eq!(enters(&mut sim, me, 0.1), "Working");
    sim.restore(&sim.save().unwrap()).unwrap();
    sim.set_subtree(me, "Job", None).unwrap();
    assert_eq!(enters(&mut sim, me, 0.1), "Resting");

    let (mut sim, me) = trying(r#"RunBehaviorDynamic(slot: "Job")"#, "", "");
    assert_eq!(enters(&mut sim, me, 0.1), "Failed");
}

#[test]
fn move_directly_toward_takes_no_route_round_a_wall() {
    for (kind, z, expected) in [
        ("MoveDirectlyToward", -2.0, "Passed"),
        ("MoveDirectlyToward", -8.0, "Failed"),
        ("MoveTo", -8.0, "Passed"),
    ] {
        let (mut sim, me) = trying(&format!(r#"{kind}(goal: "Spot")"#), "", "");
        wall(&mut sim, -4.0, 4.0, Channels::all());
        set_spot(&mut sim, me, 0.0, z);
        assert_eq!(enters(&mut sim, me, 10.0), expected, "{kind} to {z}");
    }
}

#[test]
fn a_move_follows_its_key_only_if_it_observes() {
    for (observe, x) in [(true, -5.0), (false, 5.0)] {
        let (mut sim, me) = trying(
            &format!(r#"MoveTo(goal: "Spot", observe: {observe})"#),
            "",
            "",
        );
        set_spot(&mut sim, me, 5.0, 0.0);
        play(&mut sim, 0.5);
        set_spot(&mut sim, me, -5.0, 0.0);
        assert_eq!(enters(&mut sim, me, 4.0), "Passed");
        assert!(position(&sim, me).distance(at(x, 0.0)) < 0.5);
    }
}

#[test]
fn waypoints_go_round_or_back_and_forth() {
    for (back, expected) in [(false, [0, 1, 2, 0, 1, 2]), (true, [0, 1, 2, 1, 0, 1])] {
        let top = format!(r#"children: [NextWaypoint(into: "Spot", back_and_forth: {back})]"#);
        let (mut sim, me) = thinker_with(&top, "", "");
        let route = [0.0, 1.0, 2.0].map(|x| at(x, 0.0));
        sim.set_patrol(me, &route).unwrap();
        for index in expected {
            play(&mut sim, 0.04);
            assert_eq!(key(&sim, me, "Spot"), Value::Vector(route[index]));
        }
    }
}

#[test]
fn default_focus_lasts_as_long_as_its_branch() {
    let node = r#"Wait(seconds: 2, services: [DefaultFocus(target: "Spot")])"#;
    let (mut sim, me) = trying(node, "", "");
    set_spot(&mut sim, me, -5.0, 0.0);
    play(&mut sim, 1.5);
    assert!((sim.actor(me).unwrap().pose().yaw.to_degrees() - 90.0).abs() < 1.0);
    play(&mut sim, 1.0);
    assert_eq!(sim.actor(me).unwrap().focus(), None);
}

#[test]
fn the_query_service_keeps_a_key_fresh() {
    let queries = r#"queries: {"Dummies": (options: [(generator: ActorsOfKind(kind: "Dummy"))])}"#;
    for clears in [true, false] {
        let top = format!(
            r#"services: [RunEQS(query: "Dummies", into: "Spot", update_on_fail: {clears})],
            children: [Idle]"#
        );
        let (mut sim, me) = thinker_with(&top, "", queries);
        let dummy = spawn(&mut sim, "Dummy", 3.0, 0.0);
        for (x, found) in [
            (3.0, Some(3.0)),
            (4.0, Some(4.0)),
            (9.0, (!clears).then_some(4.0)),
        ] {
            put(&mut sim, dummy, x, 0.0);
            play(&mut sim, 0.7);
            let held = match key(&sim, me, "Spot") {
                Value::Vector(spot) => Some(spot.x),
                _ => None,
            };
            assert_eq!(held, found);
        }
    }
}

#[test]
fn a_stimulus_is_written_once_however_old_it_grows() {
    let top = r#"services: [Stimulus(into: "Spot", actor_into: "Target")], children: [Idle]"#;
    let (mut sim, me) = thinker_with(top, "", "");
    let dummy = spawn(&mut sim, "Dummy", 14.0, 0.0);
    for _ in 0..2 {
        sim.make_noise(Noise::by_at(dummy, at(3.0, 4.0))).unwrap();
        play(&mut sim, 0.1);
        assert_eq!(key(&sim, me, "Spot"), Value::Vector(at(3.0, 4.0)));
        assert_eq!(key(&sim, me, "Target"), Value::Object(dummy));
        set_spot(&mut sim, me, 0.0, 0.0);
        play(&mut sim, 200.0);
        assert_eq!(key(&sim, me, "Spot"), Value::Vector(at(0.0, 0.0)));
    }
}

#[test]
fn the_first_search_does_not_take_no_target_for_a_near_one() {
    let top = r#"services: [DistanceTo(target: "Target", into: "Number")], children: [
        Idle(name: "Near", when: [Blackboard(key: "Number", is: Below(2.0))]),
        Idle(name: "Far"),
    ]"#;
    let (mut sim, me) = thinker_with(top, "", "");
    assert_eq!(enters(&mut sim, me, 0.1), "Far");
}
