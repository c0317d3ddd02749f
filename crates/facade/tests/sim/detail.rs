//! Level of detail.

use skirmish::perception::Noise;
use skirmish::{ActorId, DetailBand, EventKind, Sim};

use crate::stage::{DT, branches, on_floor, play, spawn};

const CAST: &str = r#"(
    tags: ["Alarmed"],
    schemas: {"Watch": (keys: [(name: "Heard", kind: Vector)])},
    trees: {
        "Watch": (schema: "Watch", top: Selector(
            services: [Stimulus(into: "Heard")],
            children: [
                Idle(name: "Alarm", when: [CheckGameplayTagsOnActor(tags: ["Alarmed"], aborts: Both)]),
                Idle(name: "Listen", when: [Blackboard(key: "Heard", is: IsSet, aborts: Both)]),
                Wait(name: "Breathe", seconds: 0.001),
            ],
        )),
    },
    archetypes: {
        "Player": (viewer: true, team: 0),
        "Watcher": (tree: "Watch", team: 1, senses: (hearing: (range: 100))),
    },
)"#;

/// A player, one watcher beside it and sixteen far away, who think on one step in eight.
fn scene() -> (Sim, ActorId, Vec<ActorId>) {
    let mut sim = on_floor(CAST);
    let mut settings = sim.settings().clone();
    settings.detail = vec![DetailBand::new(20.0, 8)];
    sim.set_settings(settings).unwrap();
    let player = spawn(&mut sim, "Player", 0.0, 0.0);
    spawn(&mut sim, "Watcher", 3.0, 0.0);
    let far = (0..16)
        .map(|place| spawn(&mut sim, "Watcher", 30.0, place as f32 * 2.0))
        .collect();
    play(&mut sim, 1.0);
    (sim, player, far)
}

#[test]
fn distant_agents_think_less_often_and_spread_evenly() {
    let (mut sim, _, far) = scene();
    for _ in 0..16 {
        let events = play(&mut sim, DT);
        let thinkers = events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Branch { .. }));
        let (distant, near): (Vec<_>, Vec<_>) =
            thinkers.partition(|event| far.contains(&event.actor));
        assert_eq!((distant.len(), near.len()), (2, 1));
    }
}

#[test]
fn a_distant_agent_misses_no_noise_and_no_tag() {
    let (mut sim, player, far) = scene();
    sim.make_noise(Noise::by(player)).unwrap();
    let events = play(&mut sim, DT);
    assert!(
        far.iter()
            .all(|watcher| branches(&events, *watcher) == ["Listen"])
    );
    for watcher in &far {
        sim.add_tag(*watcher, "Alarmed").unwrap();
    }
    let events = play(&mut sim, DT);
    assert!(
        far.iter()
            .all(|watcher| branches(&events, *watcher) == ["Alarm"])
    );
}
