//! `skirmish run`, `new` and `check`.

use serde_json::Value;

use crate::folder::Folder;

fn summary(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.output(&format!("{line} --json"))).unwrap()
}

fn digest(folder: &Folder, line: &str) -> Value {
    summary(folder, line)["digest"].take()
}

#[test]
fn the_summary_divides_a_step_into_its_phases() {
    let summary = summary(&Folder::new(), "run --seconds 1");
    let phases = summary["ms_phases"].as_object().unwrap();
    let mut names: Vec<_> = phases.keys().map(String::as_str).collect();
    names.sort_unstable();
    assert_eq!(
        names.join(" "),
        "animate apply fight move query report sense squads take_in think"
    );
    let sum: f64 = phases.values().map(|time| time.as_f64().unwrap()).sum();
    assert!(sum > 0.0 && sum <= summary["ms_per_tick"].as_f64().unwrap() + 1e-6);
}

#[test]
fn a_plain_run_tells_the_story_of_the_fight() {
    let account = Folder::new().output("run --seconds 20");
    for words in [
        "Hero 0 notices",
        "lands the first hit",
        "Strafe",
        "20 s in 600 ticks",
    ] {
        assert!(account.contains(words), "{account}");
    }
}

#[test]
fn the_summary_the_events_and_the_trace_agree() {
    let folder = Folder::new();
    let summary = summary(
        &folder,
        "run --seconds 15.01 --events e.jsonl --trace t.csv",
    );
    assert_eq!(
        (&summary["ticks"], &summary["actors"]),
        (&450.into(), &5.into())
    );
    let events = folder.text("e.jsonl");
    let events = events
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let hits: Vec<_> = events.filter(|event| event["kind"] == "hit").collect();
    assert!(!hits.is_empty() && summary["hits"] == hits.len());
    assert!(
        hits.iter()
            .all(|hit| (hit["actor"] == 0) != (hit["target"] == 0) && hit["damage"].is_number())
    );
    let trace = folder.text("t.csv");
    assert!(trace.starts_with("t,id,x,y,z,yaw_degrees\n"));
    assert_eq!(trace.lines().count(), 1 + 451 * 5);
}

#[test]
fn a_saved_run_resumes_in_a_new_process_on_other_threads() {
    for name in skirmish::scenario::BUILTIN {
        let (folder, run) = (Folder::new(), format!("run {name} --enemies 8"));
        folder.output(&format!("{run} --seconds 9.3 --threads 1 --save half.sav"));
        let resumed = digest(
            &folder,
            &format!("{run} --seconds 16 --threads 3 --resume half.sav"),
        );
        assert_eq!(
            resumed,
            digest(&folder, &format!("{run} --seconds 16 --threads 2")),
            "{name}"
        );
    }
}

#[test]
fn a_save_that_does_not_fit_is_refused() {
    let folder = Folder::new();
    folder.output("run --seconds 2 --save two.sav");
    folder.refuses(
        "run battle --enemies 5 --resume two.sav",
        1,
        "other definitions",
    );
    folder.refuses("run --resume two.sav --seconds 1", 1, "after 2 s");
    folder.refuses("run --resume two.sav --seed 4", 1, "--seed 0");
    folder.refuses("run --resume two.sav --level yard.obj", 1, "ground");
    folder.write("cut.sav", &folder.read("two.sav")[..500]);
    folder.refuses("run --resume cut.sav --save two.sav", 1, "damaged");
    folder.output("run --resume two.sav --seconds 3");
}

#[test]
fn the_fight_moves_to_any_level() {
    let folder = Folder::new();
    let summary = summary(&folder, "run --level yard.obj --enemies 6 --seconds 15");
    assert!(summary["actors"] == 7 && summary["hits"].as_u64() > Some(0));
    folder.refuses("run --level yard.obj --enemies 5000", 1, "room for only");
    folder.refuses("run --level missing.obj", 1, "missing.obj");
    folder.refuses("run gaurdian", 1, "guardian");
}

#[test]
fn a_copy_of_each_scenario_runs_to_the_same_digest() {
    for name in skirmish::scenario::BUILTIN {
        let folder = Folder::new();
        folder.output(&format!("new copy --from {name}"));
        assert!(
            folder
                .output("check copy/scenario.ron")
                .contains("no mistakes")
        );
        let [copy, original] = ["copy/scenario.ron", name]
            .map(|path| digest(&folder, &format!("run {path} --enemies 6 --seconds 5")));
        assert_eq!(copy, original, "{name}");
    }
}

#[test]
fn a_copy_is_never_overwritten_and_its_mistakes_are_located() {
    let (folder, path) = (Folder::new(), "copy/actors/hero.ron");
    folder.output("new copy");
    let text = folder
        .text(path)
        .replace("RandomSelector(", "RandomSelecter(");
    folder.write(path, &text);
    folder.refuses("new copy", 1, "already exists");
    let line = 1 + text
        .lines()
        .position(|line| line.contains("Selecter"))
        .unwrap();
    for command in ["check copy/scenario.ron", "run copy"] {
        folder.refuses(command, 1, &format!("{path}:{line}:21"));
        folder.refuses(command, 1, "did you mean `RandomSelector`");
    }
}

/// A scenario on the yard, with one actor of the archetype `name`.
fn lone(name: &str, position: &str) -> String {
    format!(
        r#"(
    archetypes: {{"{name}": ()}},
    scenario: (level: File(path: "yard.obj"), heroes: [(archetype: "{name}", position: {position})]),
)"#
    )
}

#[test]
fn an_actor_placed_off_the_level_is_a_mistake_for_check_and_a_warning_for_run() {
    let folder = Folder::new();
    folder.write("far.ron", lone("Guard", "(1600, 160, -1600)"));
    let words = "(1600, 160, -1600) is more than 20 m from any ground";
    folder.refuses("check far.ron", 1, "far.ron:3:");
    folder.refuses("check far.ron", 1, words);
    let [_, warnings] = folder.run("run far.ron --seconds 1", 0);
    assert!(
        warnings.starts_with("warning: ") && warnings.contains(words),
        "{warnings}"
    );
    assert_eq!(warnings.matches("warning: ").count(), 1, "{warnings}");

    folder.write("near.ron", lone("Guard", "(16, 0.5, 16)"));
    assert_eq!(folder.output("check near.ron"), "near.ron: no mistakes\n");
}

#[test]
fn check_warns_of_a_weapon_with_no_grip() {
    let folder = Folder::new();
    let window = "(start: 0.2, end: 0.8, payload: Weapon(radius: 0.2))";
    folder.write(
        "cut.ron",
        format!(r#"(montages: {{"Cut": (length: 1, windows: [{window}])}})"#),
    );
    let [_, warnings] = folder.run("check cut.ron", 0);
    assert!(warnings.contains("`Cut` has no `grip`"), "{warnings}");
}

#[test]
fn control_characters_in_a_name_reach_neither_the_terminal_nor_a_picture() {
    let folder = Folder::new();
    let level = "a\u{1b}[2J\u{9b}\u{fffe}.obj";
    folder.write(level, crate::folder::YARD);
    let shown = [
        folder
            .run(&format!("bake {level} --image map.svg"), 0)
            .concat()
            + &folder.text("map.svg"),
        folder.run(&format!("bake missing-{level}"), 1).concat(),
    ];
    for text in shown {
        assert!(text.contains(r"a\u001b[2J\u009b\ufffe"), "{text}");
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{fffe}']), "{text}");
    }
}

#[test]
fn a_released_save_resumes_in_a_built_in_scenario_whose_trees_have_changed() {
    let folder = Folder::new();
    let released = "/../facade/tests/sim/released/0.1.0/stealth.sav";
    let released = std::fs::read(env!("CARGO_MANIFEST_DIR").to_owned() + released);
    folder.write("old.sav", released.unwrap());
    let [out, warnings] = folder.run("run stealth --resume old.sav --seconds 60", 0);
    assert!(
        out.contains("Guard") && warnings.contains("tree"),
        "{warnings}"
    );
}

#[test]
fn the_event_log_names_a_hits_ability_and_a_deaths_killer() {
    let folder = Folder::new();
    folder.write(
        "duel.ron",
        r#"(
            tags: ["Shared.Status.Dead"],
            attributes: {"Health": (default: 5, depleted_tag: "Shared.Status.Dead")},
            effects: {"Burn": (modifiers: [(attribute: "Health", magnitude: Value(-5))])},
            montages: {"Nova": (notifies: [(time: 0.1, payload: Area(effect: "Burn", radius: 50))])},
            abilities: {"Nova": (activate_on_grant: true, steps: [PlayMontage(name: "Nova")])},
            sets: {"Mage": (abilities: ["Nova"])},
            archetypes: {"Mage": (sets: ["Mage"]), "Victim": ()},
            scenario: (
                level: Field(room: 16),
                heroes: [(archetype: "Victim", position: (1, 0, 0))],
                enemies: [(archetype: "Mage")],
            ),
        )"#,
    );
    folder.output("run duel.ron --seconds 1 --events e.jsonl");
    let log = folder.text("e.jsonl");
    assert!(log.contains(r#""ability":"Nova""#), "{log}");
    assert!(
        log.contains(r#""actor":0,"kind":"died","killer":1"#),
        "{log}"
    );
}
