//! Tasks and conditions that a file declares, and the game carries out between steps.

use serde::Deserialize;
use skirmish::blackboard::Value;
use skirmish::bt_core::Status;
use skirmish::glam::Vec3;
use skirmish::load::{Loader, MemoryFiles};
use skirmish::nodes::{Bind, Node, TreeBuilder};
use skirmish::{ActorId, Event, EventKind, Fault, Ground, Settings, Sim, Ticket};

use crate::stage::{branches, floor, load, on_floor, play, refusal, spawn};

fn file(first: &str) -> String {
    format!(
        r#"(
            tags: ["Loot.Gold"],
            tasks: {{"Open": (seconds: 2, params: [
                (name: "chest", kind: Object),
                (name: "speed", kind: Float, default: Float(1.5)),
                (name: "tool", kind: Enum, variants: ["Hand", "Pick"]),
                (name: "wants", kind: Tag),
                (name: "at", kind: Vector),
            ])}},
            conditions: {{
                "IsDark": (default: true),
                "Carries": (params: [(name: "item", kind: Name)]),
            }},
            schemas: {{"Thief": (keys: [(name: "Chest", kind: Object)])}},
            archetypes: {{"Thief": (tree: "Thief")}},
            trees: {{"Thief": (schema: "Thief", top: Selector(children: [
                Sequence(children: [{first}, Idle(name: "Done")]),
                Idle(name: "Else"),
            ]))}},
        )"#
    )
}

fn thief(first: &str) -> (Sim, ActorId) {
    let mut sim = on_floor(&file(first));
    let thief = spawn(&mut sim, "Thief", 0.0, 0.0);
    (sim, thief)
}

fn running(sim: &Sim) -> Vec<Ticket> {
    sim.world()
        .running_tasks()
        .map(|task| task.ticket)
        .collect()
}

fn aborted(events: &[Event]) -> Vec<Ticket> {
    let ticket = |event: &Event| match event.kind {
        EventKind::TaskAborted { ticket, .. } => Some(ticket),
        _ => None,
    };
    events.iter().filter_map(ticket).collect()
}

#[test]
fn the_game_gets_a_task_with_its_arguments() {
    let (mut sim, thief) =
        thief(r#"Open(chest: Key("Chest"), tool: Pick, wants: "Loot.Gold", at: (1, 0, 2))"#);
    sim.set_key(thief, "Chest", Value::Object(thief)).unwrap();
    let started = play(&mut sim, 1.0)
        .into_iter()
        .filter_map(|event| match event.kind {
            EventKind::TaskStarted {
                name, arguments, ..
            } => Some((name, arguments)),
            _ => None,
        });
    let expected = [
        ("chest".into(), Value::Object(thief)),
        ("speed".into(), Value::Float(1.5)),
        ("tool".into(), Value::Name("Pick".into())),
        ("wants".into(), Value::Name("Loot.Gold".into())),
        ("at".into(), Value::Vector(Vec3::new(1.0, 0.0, 2.0))),
    ];
    assert_eq!(
        started.collect::<Vec<_>>(),
        [("Open".into(), expected.into())]
    );
}

#[test]
fn the_tree_waits_for_the_game_and_takes_its_result() {
    for (succeeded, next) in [(true, "Done"), (false, "Else")] {
        let (mut sim, thief) = thief("Open");
        assert!(branches(&play(&mut sim, 3.0), thief).is_empty());
        let ticket = running(&sim)[0];
        assert!(sim.finish_task(ticket, succeeded));
        assert!(!sim.finish_task(ticket, !succeeded));
        let events = play(&mut sim, 0.1);
        assert_eq!(
            (branches(&events, thief), aborted(&events)),
            (vec![next], vec![])
        );
    }
}

#[test]
fn the_game_hears_of_every_way_that_a_task_is_cut_short() {
    let ways: [fn(&mut Sim, ActorId); 3] = [
        |sim, id| sim.set_condition(id, "IsDark", &[], false).unwrap(),
        |sim, id| _ = sim.release(id),
        |sim, id| _ = sim.despawn(id),
    ];
    for cut_short in ways {
        let (mut sim, thief) = thief("Open(when: [IsDark(aborts: SelfOnly)])");
        play(&mut sim, 0.1);
        let tickets = running(&sim);
        cut_short(&mut sim, thief);
        assert_eq!(aborted(&play(&mut sim, 0.1)), tickets);
        assert!(!sim.finish_task(tickets[0], true));
    }
}

#[test]
fn a_condition_is_set_by_actor_and_by_argument() {
    let (mut sim, first) = thief(r#"Wait(seconds: 0, when: [Carries(item: "Key")])"#);
    let [second, third] = [2.0, 4.0].map(|x| spawn(&mut sim, "Thief", x, 0.0));
    let item = |name: &str| [("item", Value::Name(name.into()))];
    sim.set_condition(None, "Carries", &[], true).unwrap();
    sim.set_condition(second, "Carries", &item("Key"), false)
        .unwrap();
    sim.set_condition(third, "Carries", &item("Rope"), false)
        .unwrap();
    let events = play(&mut sim, 0.2);
    let taken = [first, second, third].map(|id| branches(&events, id));
    assert_eq!(taken, [["Done"], ["Else"], ["Done"]]);
    for (name, argument, cause) in [
        ("Caries", ("item", Value::Unset), "did you mean `Carries`"),
        ("Carries", ("iten", Value::Unset), "did you mean `item`"),
        ("Carries", ("item", Value::Int(1)), "takes a Name"),
    ] {
        let error = sim
            .set_condition(first, name, &[argument], true)
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn tasks_and_conditions_outlast_a_save_and_a_patch() {
    let text = file(r#"Open, Wait(seconds: 0, when: [Carries(item: "Key")])"#);
    let mut sim = on_floor(&text);
    let thief = spawn(&mut sim, "Thief", 0.0, 0.0);
    sim.set_condition(thief, "Carries", &[], true).unwrap();
    play(&mut sim, 0.1);
    for text in [
        text.clone(),
        text.replace(r#"(tree: "Thief")"#, r#"(tree: "Thief", speed: 2)"#),
    ] {
        let mut resumed = on_floor(&text);
        assert_eq!(
            resumed
                .restore_migrating(&sim.save().unwrap())
                .unwrap()
                .losses,
            []
        );
        assert!(resumed.finish_task(running(&sim)[0], true));
        assert_eq!(branches(&play(&mut resumed, 0.2), thief), ["Done"]);
    }
}

#[test]
fn registered_code_wins_over_a_declaration_which_wins_over_a_built_in_node() {
    #[derive(Deserialize)]
    struct Open {}

    impl Bind<(), Node> for Open {
        fn bind(&self, tree: &mut TreeBuilder<'_>) -> Result<Node, Fault> {
            Ok(tree.action("Open", |_| Status::Succeeded))
        }
    }

    let mut files = MemoryFiles::default();
    files.insert("thief.ron", file("Open").into_bytes());
    let definitions = Loader::new()
        .task::<Open>("Open")
        .load(&files, "thief.ron")
        .unwrap();
    let ground = Ground::bake(&definitions, floor()).unwrap();
    let mut sim = Sim::new(&definitions, &ground, Settings::default()).unwrap();
    let thief = spawn(&mut sim, "Thief", 0.0, 0.0);
    assert_eq!(branches(&play(&mut sim, 0.2), thief), ["Done"]);

    let mut sim = on_floor(&file("Open").replace("Open", "PlaySound"));
    spawn(&mut sim, "Thief", 0.0, 0.0);
    play(&mut sim, 0.1);
    assert_eq!(running(&sim).len(), 1);
}

#[test]
fn a_mistake_in_a_use_or_a_declaration_is_named() {
    for (node, cause) in [
        ("Opne", "did you mean `Open`"),
        ("Open(sped: 1)", "did you mean `speed`"),
        ("Open(speed: NaN)", "`speed` must be finite"),
        (r#"Open(speed: "fast")"#, "float"),
        (r#"Open(speed: Key("Chest"))"#, "Chest"),
        (r#"Open(chest: Key("Chets"))"#, "did you mean `Chest`"),
        ("Open(chest: 3)", r#"write `Key("Name")`"#),
        ("Open(tool: Pik)", "did you mean `Pick`"),
        ("Open(children: [Idle])", "has no children"),
        ("Idle(when: [IsDrak])", "did you mean `IsDark`"),
    ] {
        let said = refusal(&file(node));
        assert!(
            said.starts_with("test.ron:17:") && said.contains(cause),
            "{node}: {said}"
        );
    }
    for (from, to, cause) in [
        (r#""at""#, r#""weight""#, "all tasks have a field `weight`"),
        (r#""at""#, r#""speed""#, "declared twice"),
        ("seconds: 2", "seconds: -2", "`seconds` is -2"),
        (r#""IsDark""#, r#""Not""#, "`Not` is taken"),
    ] {
        let said = refusal(&file("Open").replace(from, to));
        assert!(said.contains(cause), "{to}: {said}");
    }
    assert!(load(&file(r#"Open(tool: "Pick", speed: 2)"#)).is_ok());
}
