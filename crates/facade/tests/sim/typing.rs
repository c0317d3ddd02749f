//! Slips of typing, pasting and saving. Each is named, in the file that has it.

use skirmish::load::{Disk, Loader, MemoryFiles};
use skirmish::scenario::Scenario;

use crate::fuzz::{SAMPLES, samples};
use crate::stage::{load, refusal};

/// The message for `main.ron`, which includes `other.ron` and may read `table.csv`.
fn refusal_with(main: &str, (name, bytes): (&str, &[u8])) -> String {
    let mut files = MemoryFiles::default();
    files.insert("main.ron", main.as_bytes().to_vec());
    files.insert(name, bytes.to_vec());
    Loader::<()>::new()
        .load(&files, "main.ron")
        .err()
        .unwrap()
        .to_string()
}

#[test]
fn a_key_or_field_given_twice_is_a_mistake_at_any_depth() {
    let text = r#"(
        attributes: {"Health": ()}, areas: ["Mud"], // "a": 1, "a": 2
        archetypes: {"A": (attributes: {"Health": 1, "Health": 2})},
        filters: {"F": (costs: {"Mud": 2, /* ) */ r"Mud": 3})},
        sets: {"S": (attributes: {"Health": Value(1), "\u{48}ealth": Value(2)}), "a: (a": ()},
        queries: {"Q": (params: {"R": 1, "R": 2}, options: [(generator: Grid(spacing: 1, spacing: 2))])},
        montages: {"M": (root: [(time: 0), (time: 1, time: 1)])},
    )"#;
    let expected = [
        "test.ron:3:54: key `Health` is given twice",
        "test.ron:4:51: key `Mud` is given twice",
        "test.ron:5:55: key `Health` is given twice",
        "test.ron:6:42: key `R` is given twice",
        "test.ron:6:90: field `spacing` is given twice",
        "test.ron:7:54: field `time` is given twice",
    ];
    assert_eq!(refusal(text), expected.join("\n"));
}

#[test]
fn a_decimal_comma_is_named() {
    for text in [
        r#"(archetypes: {"A": (radius: 0,5)})"#,
        r#"(archetypes: {"A": (radius: 0,5, height: 2)})"#,
        r#"(archetypes: {"A": (attributes: {"Health": 0,5})})"#,
        r#"(archetypes: {"A": (seen_at: [(0, 0,5, 1)])})"#,
        r#"(effects: {"E": (duration: Seconds(0,5))})"#,
        r#"(queries: {"Q": (options: [(generator: Grid, tests: [Distance(filter: Minimum(0,5))])])})"#,
    ] {
        let column = text.find("0,5").unwrap() + 1;
        let cause = "`0,5` has a comma in it: write a decimal point, and no thousands separator";
        assert_eq!(refusal(text), format!("test.ron:1:{column}: {cause}"));
    }
    for point in ["(0,5)", "(0,5,1,2)"] {
        let message = refusal(&format!(r#"(archetypes: {{"A": (seen_at: [{point}])}})"#));
        assert!(!message.contains("decimal"), "{message}");
    }
}

#[test]
fn any_line_ends_give_the_same_run_and_the_same_places() {
    let digest = |end: &str| {
        let mut files = samples();
        for (name, text) in SAMPLES
            .into_iter()
            .filter(|(name, _)| !name.ends_with(".obj"))
        {
            files.insert(name, text.replace('\n', end).into_bytes());
        }
        let mut run = crate::fuzz::load(&files).unwrap().start().unwrap();
        (0..5).for_each(|_| drop(run.step(0.1, &()).unwrap()));
        run.sim.digest().unwrap()
    };
    assert_eq!(digest("\r"), digest("\n"));
    assert!(refusal("// Note\r(\r  tags: [1],\r)").starts_with("test.ron:3:10: "));
    let table = ("table.csv", &b"Level,1\rA,1\rB,x\r"[..]);
    assert!(
        refusal_with(r#"(curves: [(file: "table.csv")])"#, table).starts_with("table.csv:3:1: ")
    );
}

#[test]
fn another_encoding_is_named_at_its_first_byte() {
    let cause = "this is not UTF-8 text; save the file as UTF-8";
    let main = r#"(include: ["other.ron"])"#;
    let latin_1 = b"(\n  tags: [\"\xc9p\xe9e\"],\n)";
    assert_eq!(
        refusal_with(main, ("other.ron", latin_1)),
        format!("other.ron:2:11: {cause}")
    );
    let utf_16 = b"\xff\xfe(\0)\0";
    assert_eq!(
        refusal_with(main, ("other.ron", utf_16)),
        format!("other.ron:1:1: {cause}")
    );
}

#[test]
fn an_invisible_character_is_blamed_where_it_stands() {
    let user =
        |name: &str| format!(r#"(include: ["other.ron"], sets: {{"S": (effects: ["{name}"])}})"#);
    let owner = |name: &str| format!(r#"(effects: {{"{name}": ()}})"#);
    let cause = r"`Shaken\u{200b}` has an invisible character, so it is not `Shaken`";
    for (used, defined, place) in [
        ("Shaken", "Shaken\u{200b}", "other.ron:1:13"),
        ("Shaken\u{200b}", "Shaken", "main.ron:1:50"),
    ] {
        let message = refusal_with(&user(used), ("other.ron", owner(defined).as_bytes()));
        assert_eq!(message, format!("{place}: {cause}"));
    }
    let table = ("table.csv", "Level,1\nSla\u{ad}sh,2".as_bytes());
    assert!(
        refusal_with(READS_SLASH, table)
            .starts_with(r"table.csv:2:1: `Sla\u{ad}sh` has an invisible")
    );
    assert!(refusal("(include: [\"battle\u{a0}.ron\"])").contains(r"no file `battle\u{a0}.ron`"));
    assert!(
        refusal("(\n\u{a0}tags: [])")
            .starts_with("test.ron:2:1: there is an invisible character here, U+00A0")
    );
    assert!(refusal("(ta\u{200b}gs: [])").starts_with("test.ron:1:4: there is an invisible"));
    assert!(
        refusal("(tags: [\u{201c}A\u{201d}])")
            .starts_with("test.ron:1:9: `\u{201c}` is a curly quote")
    );
}

#[test]
fn a_name_may_have_an_invisible_character_wherever_it_stands() {
    load("(effects: {\"a\u{200c}b\": ()}, sets: {\"S\": (effects: [\"a\u{200c}b\"])})").unwrap();
}

const READS_SLASH: &str = r#"(
    curves: [(file: "table.csv")],
    attributes: {"A": ()},
    sets: {"S": (attributes: {"A": Curve("Slash")})},
)"#;

#[test]
fn a_curve_table_with_no_header_is_blamed() {
    for table in [
        "Slash,9,14",
        "Slash,9,14\nSmash,1,2",
        "Slash;14;9\nSmash;1;2",
    ] {
        let message = refusal_with(READS_SLASH, ("table.csv", table.as_bytes()));
        assert!(
            message.starts_with("table.csv:1:1: ") && message.lines().count() == 1,
            "{message}"
        );
        assert!(
            message.contains("header") && message.contains("`Level,1,5,10`"),
            "{message}"
        );
    }
}

#[test]
fn a_folder_in_place_of_a_file_is_named() {
    for folder in [".", "actors", "actors/"] {
        let message = refusal(&format!(r#"(include: ["{folder}"])"#));
        assert_eq!(
            message,
            format!("test.ron:1:12: `{folder}` is a folder; name a file")
        );
    }
    let error = Scenario::<()>::check(&Loader::new(), &Disk, env!("CARGO_MANIFEST_DIR")).err();
    assert!(
        error
            .unwrap()
            .to_string()
            .ends_with("is a folder; name a file")
    );
}

#[test]
fn a_key_that_two_fields_name_is_blamed_in_the_one_that_it_does_not_fit() {
    for service in [
        r#"DistanceTo(target: "X", into: "X")"#,
        r#"Stimulus(actor_into: "X", into: "X")"#,
    ] {
        let text = format!(
            r#"(schemas: {{"S": (keys: [(name: "X", kind: Object)])}}, trees: {{"T": (schema: "S", top: Selector(services: [{service}]))}})"#
        );
        let column = text.rfind(r#""X""#).unwrap() + 1;
        assert!(
            refusal(&text).starts_with(&format!("test.ron:1:{column}: ")),
            "{}",
            refusal(&text)
        );
    }
}

#[test]
fn an_empty_file_is_named() {
    for text in ["", "// To do.\n"] {
        assert!(refusal(text).starts_with("test.ron:1:1: the file is empty"));
    }
}
