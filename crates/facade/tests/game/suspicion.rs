//! Suspicion, bodies and other noticeable things, light and camouflage.

use skirmish::blackboard::Value;
use skirmish::glam::Vec3;
use skirmish::load::Loader;
use skirmish::navmesh::Shape;
use skirmish::perception::{Noticeable, Sense};
use skirmish::scenario::Scenario;
use skirmish::{ActorId, Event, EventKind, Sim, VisibilityVolume};

use crate::props::{at, enters, files, key, put, yard};
use crate::stage::{DT, branches, play, spawn};

/// A guard whose meter fills in 6 s. `fields` are the rest of its archetype.
fn watchful(fields: &str) -> String {
    format!(
        r#"archetypes: {{
            "Guard": (team: 1, tree: "Guard", {fields} senses: (
                sight: (radius: 20, awareness: (near_seconds: 6, far_seconds: 6)),
                notices: ["Body", "Knife"],
            )),
            "Corpse": (team: 1, sets: ["Dead"]),
        }},
        sets: {{"Dead": (tags: ["Shared.Status.Dead"])}},
        trees: {{"Guard": (schema: "Keys", top: Selector(
            services: [
                SelectTarget(into: "Target"),
                Suspicion(into: "Aim", level_into: "Number"),
                Discovery(into: "Spot"),
            ],
            children: [
                Idle(name: "Sure", when: [Blackboard(key: "Target", aborts: Both)]),
                Idle(name: "Suspicious", when: [Blackboard(key: "Aim", aborts: Both)]),
                Sequence(name: "Body", when: [Blackboard(key: "Spot", aborts: LowerPriority)], children: [
                    Wait(seconds: 0.5),
                    ClearKey(key: "Spot"),
                ]),
                Idle(),
            ],
        ))}}"#
    )
}

fn watch() -> (Sim, ActorId) {
    let mut sim = yard(&watchful(""));
    let guard = spawn(&mut sim, "Guard", 0.0, 10.0);
    (sim, guard)
}

/// Takes the simulation through its lasting form.
fn patch(sim: &mut Sim) {
    let patched = yard(&watchful("priority: 3,"));
    sim.reload(patched.definitions()).unwrap();
}

fn entered(events: &[Event], wanted: &str) -> Option<f64> {
    let enters =
        |event: &&Event| matches!(&event.kind, EventKind::Branch { name, .. } if &**name == wanted);
    events.iter().find(enters).map(|event| event.t)
}

fn finds(events: &[Event]) -> Vec<(ActorId, &str, Option<ActorId>)> {
    let found = events.iter().filter_map(|event| match &event.kind {
        EventKind::Noticed { tag, target, .. } => Some((event.actor, &**tag, *target)),
        _ => None,
    });
    found.collect()
}

#[test]
fn a_guard_reacts_before_it_is_sure_and_finds_the_body() {
    let (mut sim, guard) = watch();
    spawn(&mut sim, "Dummy", 0.0, 0.0);
    let corpse = spawn(&mut sim, "Corpse", 2.0, 6.0);
    let events = play(&mut sim, 6.5);
    assert!((entered(&events, "Suspicious").unwrap() - 1.8).abs() < 0.05);
    assert!((entered(&events, "Sure").unwrap() - 6.0).abs() < 0.05);
    assert!(entered(&events, "Body").unwrap() < 0.1);
    assert_eq!(finds(&events), [(guard, "Body", Some(corpse))]);
}

#[test]
fn a_glimpse_stays_in_its_key_while_the_meter_drains() {
    let (mut sim, guard) = watch();
    let thief = spawn(&mut sim, "Puppet", 1.0, 0.0);
    play(&mut sim, 3.0);
    assert!(matches!(key(&sim, guard, "Number"), Value::Float(it) if (it - 0.5).abs() < 0.01));
    put(&mut sim, thief, 0.0, 14.0);
    play(&mut sim, 2.0);
    assert_eq!(key(&sim, guard, "Number"), Value::Float(0.0));
    assert_eq!(key(&sim, guard, "Aim"), Value::Vector(at(1.0, 0.0)));
    let belief = sim.actor(guard).unwrap().belief(thief).unwrap();
    assert_eq!(belief.position, at(1.0, 0.0));
}

#[test]
fn each_team_finds_each_body_once_and_a_tree_gets_them_in_turn() {
    let (mut sim, guard) = watch();
    let mate = spawn(&mut sim, "Guard", 0.0, 13.0);
    let rival = spawn(&mut sim, "Guard", 5.0, 13.0);
    sim.set_team(rival, 2).unwrap();
    sim.set_visibility(guard, 0.0).unwrap();
    sim.set_visibility(rival, 0.0).unwrap();
    sim.set_visibility(mate, 0.0).unwrap();
    sim.disable_sense(mate, Sense::Sight).unwrap();
    for x in [-2.0, 2.0] {
        spawn(&mut sim, "Corpse", x, 5.0);
    }
    let mut events = play(&mut sim, 0.2);
    patch(&mut sim);
    sim.enable_sense(mate, Sense::Sight).unwrap();
    events.extend(play(&mut sim, 2.0));
    let count = |id| finds(&events).iter().filter(|find| find.0 == id).count();
    assert_eq!([guard, mate, rival].map(count), [2, 0, 2]);
    // To the rival they are enemies, whose bodies are no news.
    let branches = |id| branches(&events, id);
    assert_eq!(
        (branches(guard), branches(rival)),
        (vec!["Body"; 2], vec![])
    );
}

#[test]
fn a_revived_actor_is_no_body_and_a_found_body_is_known_where_it_lies() {
    let (mut sim, guard) = watch();
    let thief = spawn(&mut sim, "Puppet", 0.0, 0.0);
    play(&mut sim, 2.0);
    put(&mut sim, thief, 0.0, 14.0);
    sim.add_tag(thief, "Shared.Status.Dead").unwrap();
    assert!(finds(&play(&mut sim, 0.2)).is_empty());
    put(&mut sim, thief, 4.0, 4.0);
    assert_eq!(finds(&play(&mut sim, 0.2)), [(guard, "Body", Some(thief))]);
    let belief = sim.actor(guard).unwrap().belief(thief).unwrap();
    assert_eq!(belief.position, at(4.0, 4.0));
    sim.remove_tag(thief, "Shared.Status.Dead").unwrap();
    assert_eq!(sim.world().perception().noticeables().count(), 0);
}

#[test]
fn the_game_makes_other_things_noticeable() {
    let (mut sim, guard) = watch();
    for tag in ["Knife", "Coin"] {
        sim.add_noticeable(Noticeable::at(at(1.0, 3.0), tag))
            .unwrap();
    }
    assert_eq!(finds(&play(&mut sim, 0.5)), [(guard, "Knife", None)]);
    assert_eq!(enters(&mut sim, guard, 0.5), "");
}

#[test]
fn light_and_camouflage_scale_how_fast_the_meter_fills() {
    let (mut sim, guard) = watch();
    let thief = spawn(&mut sim, "Puppet", 0.0, 0.0);
    let rate = |sim: &Sim| {
        let mut sim = sim.clone();
        play(&mut sim, 0.6);
        (sim.world().perception().awareness(guard, thief) * 1000.0).round() / 100.0
    };
    let round = |radius| Shape::cylinder(Vec3::ZERO, radius, 0.5);
    let add = |sim: &mut Sim, volume| sim.add_visibility_volume(volume).unwrap();
    add(&mut sim, VisibilityVolume::light(round(9.0), 0.5));
    assert_eq!(rate(&sim), 0.5);
    let lamp = add(&mut sim, VisibilityVolume::light(round(1.0), 2.0));
    add(
        &mut sim,
        VisibilityVolume::camouflage(round(1.0), 0.8).crouched_only(),
    );
    assert_eq!(rate(&sim), 2.0);
    sim.set_crouched(thief, true).unwrap();
    assert_eq!(rate(&sim), 0.4);
    sim.set_camouflage(thief, Some(0.5)).unwrap();
    patch(&mut sim);
    assert_eq!(rate(&sim), 1.0);
    assert!(sim.remove_visibility_volume(lamp).is_some());
    let exact = sim.save_exact().unwrap();
    sim.set_light(thief, Some(0.0)).unwrap();
    assert_eq!(rate(&sim), 0.0);
    sim.restore(&exact).unwrap();
    assert_eq!(rate(&sim), 0.25);
    assert!(sim.set_camouflage(thief, Some(1.5)).is_err());
}

fn scenario(fixtures: &str) -> Result<Scenario, String> {
    let fields = format!(
        r#"{}, scenario: (
            level: Field(), fixtures: [{fixtures}],
            heroes: [(archetype: "Puppet"), (archetype: "Guard", position: (0, 0, 1))],
        )"#,
        watchful("")
    );
    Scenario::load(&Loader::new(), &files(&fields), "test.ron").map_err(|error| error.to_string())
}

#[test]
fn a_scenario_schedules_shadows_and_noticeable_things() {
    let fixtures = r#"
        Visibility(light: 0, until: 0.5, shape: Box(centre: (0, 0, 0), half_extents: (1, 1, 1), yaw_degrees: 30)),
        Noticeable(tag: "Knife", position: (0, 0, -1), from: 0.2, until: 0.5)"#;
    let mut run = scenario(fixtures).unwrap().start().unwrap();
    let thief = run.sim.world().actors().next().unwrap().id();
    let mut after = |ticks| {
        (0..ticks).for_each(|_| _ = run.step(DT, &()).unwrap());
        let senses = run.sim.world().perception();
        (senses.visibility(thief), senses.noticeables().count())
    };
    assert_eq!(after(3), (Some(0.0), 0));
    assert_eq!(after(7), (Some(0.0), 1));
    assert_eq!(after(10), (Some(1.0), 0));
}

#[test]
fn a_faulty_visibility_volume_is_refused_with_its_cause() {
    let ring = "shape: Cylinder(base: (0, 0, 0), radius: 1, height: 1)";
    let dart = "shape: Prism(points: [(0, 0), (2, 1), (0, 2), (1, 1)], bottom: 0, top: 1)";
    for (fields, cause) in [
        (ring.to_owned(), "needs a `light` or a `camouflage`"),
        (format!("{ring}, camouflage: 80"), "from 0 to 1"),
        (format!("{ring}, light: -1"), "at least 0"),
        (format!("{ring}, lihgt: 1"), "did you mean `light`"),
        (format!("{dart}, light: 1"), "must be convex"),
    ] {
        let said = scenario(&format!("Visibility({fields})")).err().unwrap();
        assert!(said.contains(cause), "{said}");
    }
}
