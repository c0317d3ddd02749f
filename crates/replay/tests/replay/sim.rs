//! The built-in scenarios.

use skirmish::scenario::{Run, Scenario};
use skirmish::{Event, EventKind};
use skirmish_replay::{Action, Overlays, Recorder, Shape, draw_sim};

use crate::reader::Page;

fn start(name: &str) -> Run {
    Scenario::builtin(name).unwrap().start().unwrap()
}

fn step(run: &mut Run, recorder: &Recorder) -> Vec<Event> {
    recorder.watch_queries(&mut run.sim);
    run.step(1.0 / 30.0, &()).unwrap().events
}

#[test]
fn recording_and_drawing_never_change_the_run() {
    let (mut plain, mut watched) = (start("guardian"), start("guardian"));
    let mut recorder = Recorder::default();
    for tick in 0..600 {
        let events = step(&mut watched, &recorder);
        recorder.record(&watched.sim, &events);
        draw_sim(&watched.sim, Overlays::all(), drop);
        assert_eq!(
            plain.step(1.0 / 30.0, &()).unwrap().events,
            events,
            "tick {tick}"
        );
    }
    assert_eq!(plain.sim.digest().unwrap(), watched.sim.digest().unwrap());
}

#[test]
fn every_overlay_of_the_fight_is_drawn_live() {
    let (mut run, recorder) = (start("guardian"), Recorder::default());
    let mut drawn = Overlays::CUSTOM;
    draw_sim(&start("keep").sim, Overlays::PLATFORMS, |_| {
        drawn |= Overlays::PLATFORMS
    });
    for _ in 0..900 {
        step(&mut run, &recorder);
        draw_sim(&run.sim, Overlays::empty(), |line| panic!("{line:?}"));
        for overlay in Overlays::all() {
            draw_sim(&run.sim, overlay, |line| {
                assert!(
                    line.start.is_finite() && line.end.is_finite(),
                    "{overlay:?}"
                );
                drawn |= overlay;
            });
        }
    }
    assert_eq!(drawn, Overlays::all());
}

#[test]
fn the_page_says_why_a_guardian_cannot_strike_again() {
    let (mut run, mut recorder) = (start("guardian"), Recorder::default());
    for _ in 0..900 {
        let events = step(&mut run, &recorder);
        recorder.record(&run.sim, &events);
    }
    let page = Page::of(&recorder);
    let is_blow =
        |(_, actor, kind): &&(_, i64, String)| *actor > 0 && (kind == "hit" || kind == "blocked");
    let (frame, actor, _) = page.notes.iter().find(is_blow).unwrap();
    let seen = &page.frames[*frame][actor];
    assert_eq!(seen.label, "Melee");
    assert_eq!(seen.rows["Blackboard/TargetActor"], "Hero 0");
    assert_eq!(seen.rows["Senses/Hero 0"], "seen");
    assert!(seen.rows.contains_key("Tags/Enemy.Cooldown.Melee"));
    assert!(!seen.rows.contains_key("Tags/Enemy.Cooldown"));
    let mut states = ["Slash", "Smash"].map(|name| &seen.rows[&format!("Abilities/{name}")]);
    states.sort();
    assert!(
        states[0].starts_with("cooldown, ") && states[1] == "running",
        "{states:?}"
    );
}

#[test]
fn a_wind_up_fills_before_the_weapon_is_live() {
    let (mut run, mut recorder) = (start("guardian"), Recorder::default());
    let mut before = Action::None;
    for _ in 0..900 {
        let events = step(&mut run, &recorder);
        let action = recorder.frame(&run.sim, &events).bodies[0].action;
        if action == Action::Strike {
            break;
        }
        before = action;
    }
    assert!(matches!(before, Action::WindUp(0.8..=1.0)), "{before:?}");
}

#[test]
fn a_soldier_that_is_replaced_is_still_seen_to_die() {
    let mut scenario: Scenario = Scenario::builtin("battle").unwrap();
    scenario.set_enemies(20).unwrap();
    let (mut run, mut recorder) = (scenario.start().unwrap(), Recorder::default());
    let fallen = (0..3600).find_map(|_| {
        let events = step(&mut run, &recorder);
        let frame = recorder.frame(&run.sim, &events);
        let died = events
            .iter()
            .find(|event| event.kind == EventKind::Died)?
            .actor;
        assert!(run.sim.actor(died).is_none());
        Some(
            frame
                .bodies
                .into_iter()
                .find(|body| body.id == died.number()),
        )
    });
    assert_eq!(fallen.flatten().map(|body| body.action), Some(Action::Dead));
}

#[test]
fn a_grenade_on_the_ground_is_drawn() {
    let (mut run, mut recorder) = (start("ambush"), Recorder::default());
    let grenade = (0..300).find_map(|_| {
        step(&mut run, &recorder);
        run.sim.world().pending_blasts().next()
    });
    let (center, radius) = grenade.map(|it| (it.position, it.radius)).unwrap();
    let marks = recorder.frame(&run.sim, &[]).marks;
    assert!(
        marks
            .iter()
            .any(|it| it.shape == Shape::Circle { center, radius })
    );
}
