use crate::folder::Folder;

const SCENARIO: &str = r#"(
    archetypes: {"Hero": (team: 0), "Guard": (team: 1)},
    queries: {
        "Cover": (
            params: {"Leash": 9.0},
            options: [(
                generator: Circle(radius: 4, count: 4),
                tests: [
                    Distance(to: "Threat", filter: Maximum(Param("Leash"))),
                    Trace(to: "Threat", item_height: 1, context_height: 1, purpose: Filter),
                ],
            )],
        ),
        "Foe": (options: [(generator: ActorsOfKind(kind: "Hero", radius: 30))]),
        "Ahead": (options: [(generator: Circle(radius: 2, count: 4), tests: [Dot()])]),
    },
    scenario: (
        level: File(path: "yard.obj"),
        heroes: [(archetype: "Hero", position: (5, 0, 8))],
        enemies: [(archetype: "Guard", position: (8, 0, 8))],
    ),
)"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("yard.ron", SCENARIO);
    folder
}

/// The output, with one space between columns.
fn preview(folder: &Folder, arguments: &str) -> String {
    let output = folder.output(&format!("query yard.ron {arguments}"));
    let line = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    output.lines().map(line).collect()
}

#[test]
fn the_table_gives_each_items_values_or_the_test_that_rejected_it() {
    let expected = "\
Querier: actor 1 (Guard) at (8.00, 0.00, 8.00)
Threat: actor 0 (Hero) at (5.00, 0.00, 8.00), a stand-in; set it with --context

option 1: Circle, items: 4
item x y z 1:Distance 2:Trace score
0 8.00 0.00 4.00 5.00 no match failed 2:Trace
1 12.00 0.00 8.00 7.00 (+1.00) match 1.000
2 8.00 0.00 12.00 5.00 no match failed 2:Trace
3 4.00 0.00 8.00 1.00 no match failed 2:Trace

Picked item 1 of option 1 at (12.00, 0.00, 8.00), with a score of 1.000; 1 of 4 passed
";
    assert_eq!(preview(&folder(), "Cover"), expected);
}

#[test]
fn flags_set_the_querier_its_pose_the_contexts_and_the_parameters() {
    let folder = folder();
    for (arguments, words) in [
        ("Cover --param Leash=6", "No item passed"),
        ("Cover --context Threat=13,0,8", "at (4.00, 0.00, 8.00)"),
        (
            "Cover --context Threat=0 --context Threat=-1,0,2",
            ") and (-1.00",
        ),
        ("Ahead --at 15,0,10 --yaw 90", "1 at (13.00, 0.00, 10.00)"),
        ("Ahead --querier Hero", "1 at (5.00, 0.00, 6.00)"),
        ("Foe", "0 (actor 0) 5.00 0.00 8.00 1.000"),
    ] {
        let output = preview(&folder, arguments);
        assert!(output.contains(words), "{arguments}:\n{output}");
    }
}

#[test]
fn the_image_shows_scores_rejections_and_contexts() {
    let folder = folder();
    preview(&folder, "Cover --image cover.svg");
    let image = folder.text("cover.svg");
    for words in ["Item 1: 1.000", "3 failed 2:Trace", ">Threat<", ">Picked<"] {
        assert!(image.contains(words), "{words}");
    }
}

#[test]
fn after_some_play_a_context_comes_from_the_blackboard() {
    let output = Folder::new().output("query guardian StrafeSpot --seconds 3");
    assert!(output.contains(", from the blackboard\n"), "{output}");
}

#[test]
fn a_wrong_name_or_value_is_named_and_no_image_is_written() {
    let folder = folder();
    for (arguments, code, words) in [
        ("Covr", 1, "`Cover`"),
        ("Cover --context Thret=0", 1, "there are: Threat"),
        ("Cover --param Lesh=1", 1, "there are: Leash"),
        ("Cover --param Leash=true", 1, "must be a number"),
        ("Cover --querier 7", 1, "Guard, Hero, numbers 0 to 1"),
        ("Cover --enemies 0", 1, "--context Threat=X,Y,Z"),
        ("Cover --at 1,2", 2, "expected 3 numbers"),
        ("Cover --param Leash", 2, "NAME=VALUE"),
    ] {
        let line = format!("query yard.ron {arguments} --image cover.svg");
        folder.refuses(&line, code, words);
    }
    assert_eq!(folder.file_count(), 2);
}

#[test]
fn a_misspelt_parameter_in_the_file_is_refused_with_its_line() {
    let folder = folder();
    folder.write("yard.ron", SCENARIO.replace("Param(", "Parm("));
    folder.refuses("query yard.ron Cover", 1, "yard.ron:9:");
}
