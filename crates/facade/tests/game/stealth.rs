//! What a default run of `stealth` must show.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use skirmish::glam::Vec3;
use skirmish::navmesh::LinkKind;
use skirmish::perception::Sense;
use skirmish::scenario::Scenario;
use skirmish::{Event, EventKind, Probe};

use crate::props::victims;
use crate::stage::DT;

const DOOR_SHUTS: f64 = 7.5;
const SENTRY: u32 = 4;

#[derive(Default)]
struct Story {
    events: Vec<Event>,
    /// The intruder's feet after each step.
    trail: Vec<(f64, Vec3)>,
    /// For each bandage, whether the guard had a wall between it and where it was hurt from.
    hidden: Vec<bool>,
}

static STORY: LazyLock<Story> = LazyLock::new(|| {
    let mut run = Scenario::builtin("stealth").unwrap().start().unwrap();
    let (mut story, mut threat) = (Story::default(), Vec3::ZERO);
    for _ in 0..3600 {
        let events = run.step(DT, &()).unwrap().events;
        let world = run.sim.world();
        let intruder = world.actors().next().unwrap().position();
        story.trail.push((world.time(), intruder));
        for event in &events {
            match &event.kind {
                EventKind::Branch { name, .. } if &**name == "TakeCover" => threat = intruder,
                EventKind::Ability { name, .. } if &**name == "Bandage" => {
                    let guard = world.actor(event.actor).unwrap().position();
                    let [from, to] = [guard, threat].map(|feet| feet + Vec3::Y * 1.5);
                    let sight = Probe::new(skirmish::Channels::SIGHT, &[]);
                    story
                        .hidden
                        .push(world.geometry().is_blocked(from, to, sight));
                }
                _ => {}
            }
        }
        story.events.extend(events);
    }
    story
});

#[test]
fn the_guards_show_every_branch() {
    for wanted in [
        "Patrol",
        "Investigate",
        "Chase",
        "Search",
        "GiveUp",
        "TakeCover",
        "Look",
        "Check",
        "FindBody",
        "RaiseAlarm",
    ] {
        let shows = |event: &Event| {
            event.actor.number() > 0
                && matches!(&event.kind, EventKind::Branch { name, .. } if &**name == wanted)
        };
        assert!(STORY.events.iter().any(shows), "no {wanted}");
    }
}

#[test]
fn the_body_is_found_once() {
    let finds = (STORY.events.iter()).filter_map(|event| match event.kind {
        EventKind::Noticed { target, .. } => target,
        _ => None,
    });
    assert_eq!(finds.filter(|body| body.number() == SENTRY).count(), 1);
}

#[test]
fn the_intruder_is_heard_round_a_corner() {
    let is_indirect = |event: &Event| {
        let (_, feet) = STORY.trail.iter().find(|(t, _)| *t >= event.t).unwrap();
        matches!(
            event.kind,
            EventKind::Sensed { sense: Sense::Hearing, target: Some(target), location, .. }
                if target.number() == 0 && location.distance(*feet) > 2.0
        )
    };
    assert!(STORY.events.iter().any(is_indirect));
}

#[test]
fn the_intruder_shakes_off_every_guard() {
    let mut hunters = BTreeSet::new();
    let is_last_to_give_up = |event: &Event| match &event.kind {
        EventKind::Died if event.actor.number() == 0 => panic!("the intruder was caught"),
        EventKind::Branch { name, .. } if &**name == "Chase" => {
            hunters.insert(event.actor);
            false
        }
        EventKind::Branch { name, .. } if &**name == "GiveUp" => {
            hunters.remove(&event.actor) && hunters.is_empty()
        }
        _ => false,
    };
    assert!(STORY.events.iter().any(is_last_to_give_up));
}

#[test]
fn a_hurt_guard_hides_before_it_heals() {
    assert!(victims(&STORY.events).iter().any(|id| id.number() > 0));
    assert_eq!(STORY.hidden.first(), Some(&true));
}

#[test]
fn the_intruder_goes_round_the_mud() {
    let beside = |(t, feet): &&(f64, Vec3)| *t < DOOR_SHUTS && (-14.7..-8.3).contains(&feet.x);
    let passing: Vec<_> = STORY.trail.iter().filter(beside).collect();
    // The straight way is near z = 0, and the mud reaches to z = -4.
    assert!(passing.len() > 30);
    assert!(passing.iter().all(|(_, feet)| feet.z < -3.8), "{passing:?}");
}

#[test]
fn the_intruder_plans_again_when_the_door_shuts() {
    let replans = |event: &&Event| event.actor.number() == 0 && event.kind == EventKind::Replanned;
    let replanned = STORY.events.iter().find(replans).unwrap().t;
    assert!((DOOR_SHUTS..DOOR_SHUTS + 1.0).contains(&replanned));

    let (_, then) = STORY.trail.iter().find(|(t, _)| *t >= DOOR_SHUTS).unwrap();
    assert!(then.distance(Vec3::new(-2.0, 0.0, -2.5)) < 3.0, "{then}");
    let (_, crossing) = STORY.trail.iter().find(|(_, feet)| feet.x > -1.7).unwrap();
    assert!(crossing.z > 10.0, "it crossed the wall at {crossing}");
}

#[test]
fn the_intruder_jumps_from_the_gallery() {
    let jumps = |event: &&Event| {
        event.actor.number() == 0
            && matches!(event.kind, EventKind::Link { link, .. } if link == LinkKind::Jump)
    };
    let jumped = STORY.events.iter().find(jumps).unwrap().t;
    let height = |when| STORY.trail.iter().find(|(t, _)| *t >= when).unwrap().1.y;
    assert!(height(jumped - 0.1) > 2.8 && height(jumped + 2.0) < 0.2);
}
