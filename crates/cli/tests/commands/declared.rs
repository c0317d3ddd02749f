//! Files that use the game's own nodes.

use serde_json::{Value, json};

use crate::folder::Folder;

const THIEF: &str = r#"(
    tasks: {"Dig": (seconds: 2, params: [(name: "who", kind: Object)])},
    conditions: {"IsDark": (default: true)},
    archetypes: {"Thief": (tree: "Thief")},
    trees: {"Thief": (top: Sequence(children: [
        Dig(who: Key("SelfActor"), when: [IsDark]),
        Idle(name: "Done"),
    ]))},
    scenario: (level: File(path: "yard.obj"), heroes: [(archetype: "Thief", position: (4, 0, 4))]),
)"#;

#[test]
fn a_declared_task_is_accepted_and_succeeds_after_its_time() {
    let folder = Folder::new();
    folder.write("thief.ron", THIEF);
    assert_eq!(folder.output("check thief.ron"), "thief.ron: no mistakes\n");

    let [_, said] = folder.run("run thief.ron --seconds 3 --events log", 0);
    assert!(
        said.contains("succeeds after 2 s") && said.contains("always true"),
        "{said}"
    );
    let log = folder.text("log");
    let events: Vec<Value> = log.lines().map(|line| line.parse().unwrap()).collect();
    let first = |kind: &str| events.iter().find(|event| event["kind"] == kind).unwrap();
    assert_eq!(
        first("task_started")["arguments"],
        json!({"who": {"Object": 0}})
    );
    let done = first("branch")["t"].as_f64().unwrap();
    assert!((2.0..2.15).contains(&done), "{done}");
}
