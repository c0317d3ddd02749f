//! Controllers, possession, and orders from outside a tree.

use skirmish::blackboard::Value;
use skirmish::bt_core::Stop;
use skirmish::glam::Vec3;
use skirmish::motion_warp::{Pose, look_at_yaw, wrap};
use skirmish::perception::Attitude;
use skirmish::{ActorId, Event, EventKind, Move, MoveOutcome, Place, Sim, SimError, Spawn, Ticket};

use crate::stage::{DT, branches, on_floor, play, spawn};

const CAST: &str = r#"(
    include: ["actors/guardian.ron", "actors/hero.ron"],
    schemas: {"Errand": (keys: [(name: "Goal", kind: Vector)])},
    trees: {
        "Errand": (schema: "Errand", top: Selector(children: [
            MoveTo(name: "Go", goal: "Goal", when: [Blackboard(key: "Goal", is: IsSet, aborts: Both)]),
            Idle(name: "Stay"),
        ])),
    },
    archetypes: {
        "Dummy": (team: 0),
        "Runner": (tree: "Errand"),
        "Resident": (extends: "Runner", auto_possess: PlacedInWorld),
        "Visitor": (extends: "Runner", auto_possess: Spawned),
        "Puppet": (extends: "Runner", auto_possess: Disabled),
    },
)"#;

const FAR: Vec3 = Vec3::new(30.0, 0.0, 0.0);

fn endings(events: &[Event]) -> Vec<(Ticket, MoveOutcome)> {
    let endings = events.iter().filter_map(|event| match event.kind {
        EventKind::MoveEnded {
            ticket, outcome, ..
        } => Some((ticket, outcome)),
        _ => None,
    });
    endings.collect()
}

fn position(sim: &Sim, actor: ActorId) -> Vec3 {
    sim.actor(actor).unwrap().position()
}

fn runner_on_its_way() -> (Sim, ActorId) {
    let mut sim = on_floor(CAST);
    let runner = spawn(&mut sim, "Runner", 0.0, 0.0);
    sim.set_key(runner, "Goal", Value::Vector(FAR)).unwrap();
    assert_eq!(branches(&play(&mut sim, 1.0), runner), ["Go"]);
    assert!(position(&sim, runner).x > 2.0);
    (sim, runner)
}

#[test]
fn auto_possession_depends_on_when_an_actor_is_added() {
    let mut sim = on_floor(CAST);
    let possessed = |sim: &mut Sim| {
        ["Runner", "Resident", "Visitor", "Puppet"].map(|name| {
            let actor = spawn(sim, name, 0.0, 0.0);
            sim.controller_of(actor).is_some()
        })
    };
    assert_eq!(possessed(&mut sim), [true, true, false, false]);
    play(&mut sim, DT);
    assert_eq!(possessed(&mut sim), [true, false, true, false]);
}

#[test]
fn a_controller_takes_its_blackboard_to_another_body() {
    let (mut sim, runner) = runner_on_its_way();
    let dummy = spawn(&mut sim, "Dummy", 0.0, 10.0);
    sim.possess(sim.controller_of(runner).unwrap().id, dummy)
        .unwrap();
    play(&mut sim, 12.0);
    assert!(position(&sim, runner).x < 5.0);
    assert!(position(&sim, dummy).distance(FAR) < 0.6);
}

#[test]
fn a_stopped_brain_stands_and_a_restarted_one_sets_off_again() {
    let (mut sim, runner) = runner_on_its_way();
    sim.brain_mut(runner).unwrap().stop(Stop::Forced);
    play(&mut sim, 3.0);
    assert!(position(&sim, runner).x < 5.0);
    sim.brain_mut(runner).unwrap().start();
    assert_eq!(branches(&play(&mut sim, 3.0), runner), ["Go"]);
    assert!(position(&sim, runner).x > 10.0);
}

#[test]
fn a_paused_brain_reacts_once_it_resumes() {
    let (mut sim, runner) = runner_on_its_way();
    sim.brain_mut(runner).unwrap().pause();
    sim.set_key(runner, "Goal", Value::Unset).unwrap();
    assert!(branches(&play(&mut sim, 1.0), runner).is_empty());
    sim.brain_mut(runner).unwrap().resume();
    assert_eq!(branches(&play(&mut sim, 1.0), runner), ["Stay"]);
}

#[test]
fn each_ordered_move_reports_how_it_ended() {
    let mut sim = on_floor(CAST);
    let (dummy, leader) = (
        spawn(&mut sim, "Dummy", 0.0, 0.0),
        spawn(&mut sim, "Dummy", 30.0, 9.0),
    );
    let replaced = sim.order_move(dummy, Move::to(FAR)).unwrap();
    let near = sim
        .order_move(dummy, Move::to(Vec3::X * 6.0).within(2.0))
        .unwrap();
    let events = play(&mut sim, 4.0);
    assert_eq!(
        endings(&events),
        [
            (replaced, MoveOutcome::Aborted),
            (near, MoveOutcome::Arrived)
        ]
    );
    assert!((3.5..4.6).contains(&position(&sim, dummy).x));

    let following = sim.order_move(dummy, Move::to(leader)).unwrap();
    play(&mut sim, 1.0);
    sim.despawn(leader);
    assert_eq!(
        endings(&play(&mut sim, 1.0)),
        [(following, MoveOutcome::GoalGone)]
    );
}

#[test]
fn an_actor_catches_up_with_one_that_moves() {
    let mut sim = on_floor(CAST);
    let (dummy, leader) = (
        spawn(&mut sim, "Dummy", 0.0, 0.0),
        spawn(&mut sim, "Dummy", 10.0, 0.0),
    );
    sim.order_move(leader, Move::to(Vec3::new(10.0, 0.0, 20.0)))
        .unwrap();
    sim.order_move(dummy, Move::to(leader).within(0.5)).unwrap();
    play(&mut sim, 12.0);
    assert!(position(&sim, dummy).distance(position(&sim, leader)) < 1.5);
}

#[test]
fn a_focus_turns_an_actor_while_it_walks_elsewhere() {
    let mut sim = on_floor(CAST);
    let (dummy, sight) = (
        spawn(&mut sim, "Dummy", 0.0, 0.0),
        Vec3::new(0.0, 0.0, 35.0),
    );
    sim.set_focus(dummy, Some(Place::Point(sight))).unwrap();
    sim.order_move(dummy, Move::to(FAR)).unwrap();
    play(&mut sim, 2.0);
    let actor = sim.actor(dummy).unwrap();
    assert!(wrap(look_at_yaw(actor.position(), sight).unwrap() - actor.pose().yaw).abs() < 0.05);
    assert!((actor.animation().locomotion.ground_speed - 3.5).abs() < 0.1);
}

#[test]
fn blend_weights_follow_the_speed() {
    let mut sim = on_floor(CAST);
    let guardian = spawn(&mut sim, "Guardian", 0.0, 0.0);
    assert_eq!(
        sim.actor(guardian).unwrap().animation().clips,
        [("Idle", 1.0)]
    );
    sim.order_move(guardian, Move::to(FAR)).unwrap();
    play(&mut sim, 2.0);
    let clips = sim.actor(guardian).unwrap().animation().clips;
    assert!(
        clips
            .iter()
            .any(|(name, weight)| *name == "Run" && *weight > 0.95),
        "{clips:?}"
    );
}

#[test]
fn a_block_stops_a_slash_only_from_the_front() {
    for (yaw, is_blocked) in [(std::f32::consts::PI, true), (0.0, false)] {
        let mut sim = on_floor(CAST);
        let guardian = spawn(&mut sim, "Guardian", 0.0, 0.0);
        let hero = sim
            .spawn(Spawn::new("Hero", Vec3::NEG_Z * 1.5).yaw(yaw))
            .unwrap();
        sim.release(guardian);
        sim.release(hero);
        sim.activate(hero, "Block").unwrap();
        sim.activate(guardian, "Slash").unwrap();
        let events = play(&mut sim, 1.2);
        let blocks = events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Blocked { .. }));
        assert_eq!(
            (blocks.count(), sim.world().totals().hits),
            (is_blocked.into(), (!is_blocked).into())
        );
    }
}

#[test]
fn a_target_that_turns_friend_is_dropped_at_once() {
    let changes: [fn(&mut Sim, ActorId, ActorId); 2] = [
        |sim, _, dummy| sim.set_team(dummy, 1).unwrap(),
        |sim, guardian, dummy| {
            sim.set_attitude(guardian, dummy, Some(Attitude::Friendly))
                .unwrap()
        },
    ];
    for change in changes {
        let mut sim = on_floor(CAST);
        let (guardian, dummy) = (
            spawn(&mut sim, "Guardian", 0.0, 0.0),
            spawn(&mut sim, "Dummy", 30.0, 0.0),
        );
        assert_eq!(
            branches(&play(&mut sim, 1.1), guardian).last(),
            Some(&"Chase")
        );
        change(&mut sim, guardian, dummy);
        assert_eq!(branches(&play(&mut sim, DT), guardian), ["Halt"]);
    }
}

#[test]
fn changes_of_team_count_the_same_with_a_restore_between_them() {
    let mut live = on_floor(CAST);
    let guardian = spawn(&mut live, "Guardian", 0.0, 0.0);
    let dummy = spawn(&mut live, "Dummy", 30.0, 0.0);
    // A change in an earlier step must not stand in for those below.
    live.set_team(dummy, 2).unwrap();
    play(&mut live, 1.1);
    live.set_team(dummy, 3).unwrap();
    spawn(&mut live, "Guardian", -30.0, 0.0);
    let mut restored = live.clone();
    restored.restore(&live.save().unwrap()).unwrap();
    for sim in [&mut live, &mut restored] {
        sim.set_team(dummy, 1).unwrap();
        assert_eq!(branches(&play(sim, DT), guardian), ["Halt"]);
    }
    assert_eq!(live.digest(), restored.digest());
}

#[test]
fn stale_ids_and_bad_numbers_are_errors_that_change_nothing() {
    let (mut sim, runner) = runner_on_its_way();
    let gone = spawn(&mut sim, "Runner", 5.0, 5.0);
    assert!(sim.despawn(gone) && !sim.despawn(gone));
    let digest = sim.digest();
    assert!(matches!(
        sim.order_move(gone, Move::to(FAR)),
        Err(SimError::UnknownActor(_))
    ));
    assert!(sim.brain_mut(gone).is_err());
    assert!(sim.teleport(runner, Pose::new(Vec3::NAN, 0.0)).is_err());
    assert!(sim.spawn(Spawn::new("Runner", Vec3::INFINITY)).is_err());
    assert!(sim.step(f32::NAN, &()).is_err() && sim.finish_step(&()).is_err());
    let unknown = sim.spawn(Spawn::new("Runer", FAR)).unwrap_err();
    assert!(unknown.to_string().contains("`Runner`"), "{unknown}");
    assert_eq!(sim.digest(), digest);
}
