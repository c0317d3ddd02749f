//! Data files: mistakes, and the forms in which people save them.

use std::path::Path;

use skirmish::load::{Disk, INCLUDE_LIMIT, Loader, MemoryFiles, NESTING_LIMIT};
use skirmish::scenario::{BUILTIN, Scenario, builtin_files};

use crate::stage::{edited, guardian, guardian_from, load, play};

const GUARDIAN: &str = "actors/guardian.ron";

/// Misspells `right` inside `context`, and expects one mistake, there, that suggests `right`.
#[track_caller]
fn check(path: &str, context: &str, right: &str, wrong: &str) {
    let files = edited(path, context, &context.replace(right, wrong));
    let error = guardian_from(&files)
        .err()
        .expect("the mistake went unseen");
    let [mistake] = error.mistakes() else {
        panic!("expected one mistake:\n{error}");
    };
    assert_eq!(
        (mistake.file(), mistake.suggestion()),
        (path, Some(right)),
        "{error}"
    );
    let (_, bytes) = files
        .iter()
        .find(|(held, _)| *held == Path::new(path))
        .unwrap();
    let line = str::from_utf8(bytes)
        .unwrap()
        .lines()
        .nth(mistake.line() - 1)
        .unwrap();
    let from_column = line[mistake.column() - 1..].trim_start_matches('"');
    assert!(
        from_column.starts_with(wrong),
        "{error} points at `{from_column}`"
    );
}

#[test]
fn a_misspelt_node_is_located() {
    check(GUARDIAN, "Wait(seconds: 0.3)", "Wait", "Wiat");
    check(GUARDIAN, "TimeLimit(seconds: 3)", "TimeLimit", "Timelimit");
    check(GUARDIAN, "Claim(spot", "Claim", "Claims");
    check(GUARDIAN, "Unclaimed(", "Unclaimed", "Unclaimd");
    check(GUARDIAN, "generator: Circle", "Circle", "Circel");
}

#[test]
fn a_misspelt_key_is_located() {
    check(
        GUARDIAN,
        r#"key: "GapToTarget""#,
        "GapToTarget",
        "GapToTraget",
    );
    check(GUARDIAN, r#"goal: "StrafeSpot""#, "StrafeSpot", "StrafSpot");
    check(
        GUARDIAN,
        r#"into: "TargetActor""#,
        "TargetActor",
        "targetActor",
    );
}

#[test]
fn a_misspelt_tag_is_located() {
    check(
        GUARDIAN,
        r#"tag: "Enemy.Ability.Melee""#,
        "Enemy.Ability.Melee",
        "Enemy.Ability.Mele",
    );
    check(
        GUARDIAN,
        r#"owned_tags: ["Shared.Status.Swinging""#,
        "Shared.Status.Swinging",
        "Shared.Status.Swing",
    );
}

#[test]
fn a_misspelt_field_is_located() {
    check(GUARDIAN, "partial: false", "partial", "partail");
    check(
        GUARDIAN,
        "avoidance_range: 6",
        "avoidance_range",
        "avoidance_rang",
    );
    check(GUARDIAN, "lose_radius: 50", "lose_radius", "loose_radius");
    check(GUARDIAN, "cooldown: ", "cooldown", "cooldwon");
    check(GUARDIAN, "warps: ", "warps", "warp");
    check(
        "guardian.ron",
        "yaw_degrees: 135",
        "yaw_degrees",
        "yaw_degree",
    );
}

#[test]
fn a_misspelt_variant_is_located() {
    check(
        GUARDIAN,
        "aborts: LowerPriority",
        "LowerPriority",
        "LowerPriorty",
    );
    check(GUARDIAN, "is: AtMost", "AtMost", "Atmost");
    check(GUARDIAN, "by: FirstSeen", "FirstSeen", "FirstSen");
}

#[test]
fn a_misspelt_name_of_a_definition_is_located() {
    check(
        GUARDIAN,
        r#"tree: "GuardianFight""#,
        "GuardianFight",
        "GuardianFihgt",
    );
    check(
        GUARDIAN,
        r#"query: "StrafeSpot""#,
        "StrafeSpot",
        "StrafeSpots",
    );
    check(GUARDIAN, r#"effect: "Wound""#, "Wound", "Wond");
    check(GUARDIAN, r#"PlayMontage(name: "Smash")"#, "Smash", "Smahs");
    check(GUARDIAN, r#"Curve("Smash")"#, "Smash", "Smahs");
    check(GUARDIAN, r#"Sound("Whoosh")"#, "Whoosh", "Woosh");
    check("guardian.ron", r#"archetype: "Hero""#, "Hero", "Heor");
}

#[test]
fn a_misspelt_file_name_is_located() {
    check(
        "guardian.ron",
        "actors/hero.ron",
        "actors/hero.ron",
        "actors/herro.ron",
    );
    check(
        "guardian.ron",
        "levels/arena.obj",
        "levels/arena.obj",
        "levels/arenna.obj",
    );
    check(
        "guardian.ron",
        "actors/hero.ron",
        "actors/hero.ron",
        "actor/hero.ron",
    );
    check(
        "rules/combat.ron",
        "damage.csv",
        "damage.csv",
        "damages.csv",
    );
}

#[test]
fn every_mistake_is_reported_at_once() {
    let text = r#"(
        archetypes: {"Guard": (tre: "Guard")},
        trees: {"Guard": (top: Sequence(children: [
            Wiat,
            MoveTo(goal: "Home"),
            Wait(seconds: -1),
        ]))},
    )"#;
    let error = load(text).err().unwrap();
    let lines: Vec<_> = error
        .mistakes()
        .iter()
        .map(|mistake| mistake.line())
        .collect();
    assert_eq!(lines, [2, 4, 5, 6], "{error}");
}

#[test]
fn windows_line_ends_and_a_byte_order_mark_change_nothing() {
    let mut files = MemoryFiles::default();
    for (path, bytes) in builtin_files().iter() {
        if let Ok(text) = str::from_utf8(bytes) {
            files.insert(
                path,
                format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
            );
        }
    }
    let mut sims = [
        guardian_from(&files).unwrap().start().unwrap().sim,
        guardian(0).sim,
    ];
    for sim in &mut sims {
        play(sim, 10.0);
    }
    assert_eq!(sims[0].digest(), sims[1].digest());
}

#[test]
fn an_include_cycle_is_named() {
    let files = edited(
        "rules/combat.ron",
        "tags: [",
        r#"include: ["../actors/hero.ron"], tags: ["#,
    );
    let message = guardian_from(&files).err().unwrap().to_string();
    assert!(
        message.starts_with("rules/combat.ron:") && message.contains("actors/hero.ron"),
        "{message}"
    );
}

#[test]
fn too_long_a_chain_of_includes_is_refused() {
    let mut files = MemoryFiles::default();
    for link in 0..=INCLUDE_LIMIT + 1 {
        files.insert(
            format!("{link}.ron"),
            format!(r#"(include: ["{}.ron"])"#, link + 1).into_bytes(),
        );
    }
    let message = Loader::<()>::new()
        .load(&files, "0.ron")
        .err()
        .unwrap()
        .to_string();
    assert!(message.contains(&INCLUDE_LIMIT.to_string()), "{message}");
}

#[test]
fn a_deep_tree_loads_and_an_endless_one_is_refused() {
    let nested = |depth: usize| {
        let (open, close) = ("Sequence(children: [".repeat(depth), "])".repeat(depth));
        load(&format!(r#"(trees: {{"Deep": (top: {open}Idle{close})}})"#))
    };
    nested(30).unwrap();
    let message = nested(100_000).err().unwrap().to_string();
    assert!(message.contains(&NESTING_LIMIT.to_string()), "{message}");
}

#[test]
fn trees_and_archetypes_that_lead_back_to_themselves_are_refused() {
    let trees = r#"(trees: {
        "Ping": (top: Selector(children: [RunBehavior(tree: "Pong")])),
        "Pong": (top: Selector(children: [RunBehavior(tree: "Ping")])),
    })"#;
    assert!(load(trees).err().unwrap().to_string().contains("itself"));
    let archetypes = r#"(archetypes: {"Hen": (extends: "Egg"), "Egg": (extends: "Hen")})"#;
    assert!(
        load(archetypes)
            .err()
            .unwrap()
            .to_string()
            .contains("itself")
    );
}

#[test]
fn an_archetype_keeps_what_it_does_not_override() {
    let text = r#"(include: ["actors/guardian.ron"], archetypes: {"Elder": (extends: "Guardian", speed: 2)})"#;
    let definitions = load(text).unwrap();
    let mut expected = definitions.archetype("Guardian").unwrap().clone();
    expected.speed = 2.0;
    assert_eq!(definitions.archetype("Elder").unwrap(), &expected);
}

#[test]
fn the_built_in_scenarios_are_the_files_on_disk() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios");
    for name in BUILTIN {
        let from_disk: Scenario =
            Scenario::load(&Loader::new(), &Disk, folder.join(format!("{name}.ron"))).unwrap();
        let paths = from_disk
            .paths()
            .iter()
            .map(|path| path.strip_prefix(&folder).unwrap());
        assert_eq!(
            paths.collect::<Vec<_>>(),
            Scenario::builtin(name).unwrap().paths()
        );
    }
}
