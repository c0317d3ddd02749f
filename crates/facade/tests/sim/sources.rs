//! Each node knows its file and line, and nothing else depends on them.

use skirmish::load::{Files, Loader, MemoryFiles};
use skirmish::scenario::{Scenario, builtin_files};

#[test]
fn a_node_is_placed_from_the_first_files_folder_and_keeps_its_place_in_another_tree() {
    let mut files = MemoryFiles::default();
    let main = "(include: [\"../shared/rest.ron\"],\r\ntrees: {\"Guard\": (top: Sequence(children: [\r\n\r\nRunBehavior(tree: \"Rest\")]))})";
    files.insert("/home/game/ai/guard.ron", main.as_bytes());
    let rest =
        "// Rests.\n\n(trees: {\"Rest\": (top: Selector(children: [\n  // Here.\n  Idle]))})";
    files.insert("/home/game/shared/rest.ron", rest.as_bytes());
    let definitions = Loader::<()>::new().load(&files, "/home/game/ai/guard.ron");
    let definitions = definitions.unwrap();
    let nodes = definitions.tree("Guard").unwrap().nodes();
    let sources: Vec<_> = nodes.map(|node| node.source().unwrap()).collect();
    let expected = [
        "guard.ron:2",
        "guard.ron:4",
        "../shared/rest.ron:3",
        "../shared/rest.ron:5",
    ];
    assert_eq!(sources, expected);
}

fn guardian(path: &str, from: &str, to: &str) -> Scenario {
    let mut files = builtin_files();
    let bytes = files.read(path.as_ref(), u64::MAX).unwrap();
    let edited = str::from_utf8(&bytes).unwrap().replacen(from, to, 1);
    files.insert(path, edited.into_bytes());
    Scenario::load(&Loader::new(), &files, "guardian.ron").unwrap()
}

#[test]
fn moved_lines_change_neither_the_fingerprint_nor_the_save() {
    let [plain, moved] = ["", "\n\n"].map(|start| {
        let scenario = guardian("actors/guardian.ron", "", start);
        let mut run = scenario.start().unwrap();
        (0..10).for_each(|_| drop(run.step(1.0 / 30.0, &()).unwrap()));
        let tree = scenario.definitions().tree("GuardianFight").unwrap();
        let state = (tree.fingerprint(), run.sim.digest(), run.sim.save());
        (tree.source_fingerprint(), state)
    });
    assert_ne!(plain.0, moved.0);
    assert!(plain.1 == moved.1);
}

#[test]
fn a_scenario_starts_alike_until_its_level_or_its_cast_is_edited() {
    let plain = Scenario::builtin("guardian").unwrap();
    let starts_alike = |path, from, to| guardian(path, from, to).starts_like(&plain);
    assert!(starts_alike("actors/guardian.ron", "\"Chase\"", "\"Hunt\""));
    assert!(!starts_alike("levels/arena.obj", "\nf ", "\n# "));
    assert!(!starts_alike(
        "guardian.ron",
        "enemies:",
        "enemy_count: 6, enemies:"
    ));
}
