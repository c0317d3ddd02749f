//! The built-in scenarios.

use skirmish::blackboard::Value;
use skirmish::scenario::{Run, Scenario};
use skirmish::{Event, EventKind};
use skirmish_replay::{Action, Color, Overlay, Overlays, Recorder, Shape, draw_sim};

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
    let keep = start("keep");
    for overlay in Overlays::PLATFORMS | Overlays::DOORS {
        draw_sim(&keep.sim, overlay, |_| drawn |= overlay);
    }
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

#[test]
fn a_save_in_the_middle_of_a_watched_query_is_the_same_bytes() {
    let [mut plain, mut watched] = [(); 2].map(|()| {
        let mut run = start("guardian");
        let mut settings = run.sim.settings().clone();
        (settings.query_budget, settings.query_budget_per_agent) = (7, 0.0);
        run.sim.set_settings(settings).unwrap();
        run
    });
    let recorder = Recorder::default();
    for tick in 0..300 {
        step(&mut watched, &recorder);
        plain.step(1.0 / 30.0, &()).unwrap();
        if tick % 10 == 0 {
            assert!(
                plain.sim.save().unwrap() == watched.sim.save().unwrap(),
                "tick {tick}"
            );
        }
    }
    let mut actors = watched.sim.world().actors();
    assert!(actors.any(|actor| watched.sim.last_query(actor.id()).is_some()));
}

#[test]
fn every_ringed_pick_in_ambush_is_the_spot_that_was_taken() {
    let (mut run, mut recorder, mut picks) = (start("ambush"), Recorder::default(), 0);
    for tick in 1..=1800 {
        let events = step(&mut run, &recorder);
        let is_new = |id| run.sim.last_query(id).is_some_and(|it| it.tick == tick);
        let actors = run.sim.world().actors();
        for id in actors.map(|actor| actor.id()).filter(|id| is_new(*id)) {
            let frame = recorder.frame(&run.sim, &events);
            let body = frame.bodies.iter().find(|body| body.id == id.number());
            let detail = body.unwrap().detail.as_ref().unwrap();
            let ring = detail.marks.iter().find_map(|mark| match mark.shape {
                Shape::Circle { center, .. } if mark.overlay == Overlay::Queries => {
                    assert_eq!(mark.color, Color([0xff; 3]));
                    Some(center)
                }
                _ => None,
            });
            let scoring = detail.scoring.as_ref().unwrap();
            let taken = scoring.taken.map(|index| &scoring.items[index]);
            assert_eq!(ring, taken.map(|item| item.position));
            // The heroes' queries pick targets.
            let Some(item) = taken.filter(|item| item.name.is_empty()) else {
                continue;
            };
            let mut keys = run.sim.controller_of(id).unwrap().board.iter();
            assert!(
                keys.any(|(_, value)| *value == Value::Vector(item.position)),
                "{id} on {tick}"
            );
            let sum: f32 = item.parts.iter().sum();
            assert!(
                (sum - item.score.unwrap()).abs() < 1e-4 || sum == 0.0,
                "{item:?}"
            );
            picks += 1;
        }
    }
    assert!(picks >= 30, "{picks}");
}

#[test]
fn a_raider_that_waits_its_turn_names_those_who_hold_the_tokens() {
    let (mut run, mut recorder, mut waits) = (start("ambush"), Recorder::default(), 0);
    for _ in 0..300 {
        // Brains think on the world as the step before left it.
        let world = run.sim.world();
        let tokens = world.actors().flat_map(|actor| {
            let targets = actor
                .tokens()
                .map(move |(_, target)| world.show_actor(target));
            targets.map(move |target| (format!("on {target} "), actor.to_string()))
        });
        let tokens: Vec<_> = tokens.collect();
        let events = step(&mut run, &recorder);
        let bodies = recorder.frame(&run.sim, &events).bodies.into_iter();
        let reasons = bodies.flat_map(|body| body.detail.unwrap().why_not);
        for reason in reasons.filter(|it| it.time.is_none() && it.values.contains("in the queue")) {
            for (_, holder) in tokens.iter().filter(|(on, _)| reason.values.contains(on)) {
                assert!(reason.values.contains(holder), "{holder} {reason:?}");
                waits += 1;
            }
        }
    }
    assert!(waits > 0);
}
