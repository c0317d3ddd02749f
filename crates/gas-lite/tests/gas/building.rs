use crate::scene::*;
use skirmish_gas_lite::*;

fn mistakes(fields: &str) -> Vec<String> {
    Library::<u32>::new(&parse(fields))
        .unwrap_err()
        .mistakes
        .iter()
        .map(Mistake::to_string)
        .collect()
}

#[test]
fn every_mistake_is_reported_with_its_place_and_name() {
    let defs = parse(
        r#"tags: ["Status.Dead"], require_declared_tags: true, attributes: [(name: "Health")],
        effects: [(name: "E", asset_tags: ["Status.Daed"], modifiers: [(attribute: "Helth", magnitude: Curve("C"))]), (name: "E")],
        abilities: [(name: "A", custom: "Dash", steps: [After(seconds: 1, then: [ApplyEffect(effect: "F")])])]"#,
    );
    let error = Library::<u32>::new(&defs).unwrap_err();
    let found: Vec<_> = error
        .mistakes
        .iter()
        .map(|mistake| (mistake.definition.as_str(), mistake.problem.name().unwrap()))
        .collect();
    use NameKind as Kind;
    let expected = [
        ("E", (Kind::Effect, "E")),
        ("E", (Kind::Tag, "Status.Daed")),
        ("E", (Kind::Attribute, "Helth")),
        ("E", (Kind::Curve, "C")),
        ("A", (Kind::CustomAbility, "Dash")),
        ("A", (Kind::Effect, "F")),
    ];
    assert_eq!(found, expected);
    assert_eq!(error.valid_names(Kind::Tag), ["Status", "Status.Dead"]);
}

#[test]
fn contradictions_are_found_at_build_time() {
    for (fields, expected) in [
        (r#"tags: ["A..B"]"#, "none empty"),
        (r#"tags: ["A B"]"#, "no white space"),
        (
            r#"attributes: [(name: "A", max: Attribute("A"))]"#,
            "circle",
        ),
        (r#"attributes: [(name: "A", default: NaN)]"#, "finite"),
        (
            r#"effects: [(name: "E", granted_tags: ["A"])]"#,
            "needs an effect with a `duration`",
        ),
        (r#"effects: [(name: "E", duration: Seconds(0))]"#, "above 0"),
        (
            r#"effects: [(name: "E", duration: Infinite, period: 1e-9)]"#,
            "at least 0.001",
        ),
        (
            r#"effects: [(name: "E", cues: ["Hit"])]"#,
            "under `GameplayCue`",
        ),
        (
            r#"effects: [(name: "E")], abilities: [(name: "A", cooldown: "E")]"#,
            "grant a tag",
        ),
        (
            r#"abilities: [(name: "A", steps: [Commit])]"#,
            "auto_commit",
        ),
        (
            r#"effects: [(name: "E", duration: Calculated(SetByCaller("T")))], abilities: [(name: "A", steps: [ApplyEffect(effect: "E")])]"#,
            "no number for `T`",
        ),
        (
            r#"curve_tables: [(name: "t", csv: "N,1,2\nC,1")], effects: [(name: "E", duration: Calculated(Curve("C")))]"#,
            "in curve table `t`: line 2",
        ),
    ] {
        let found = mistakes(fields);
        assert!(
            found.len() == 1 && found[0].contains(expected),
            "{fields}: {found:?}"
        );
    }
}

#[test]
fn a_fingerprint_follows_its_definition_and_its_curves_alone() {
    let print = |rows: &str, other: &str| {
        library(&format!(r#"curve_tables: [(csv: "N,1\n{rows}")], effects: [{other} (name: "E", duration: Calculated(Curve("C")))]"#)).fingerprint(NameKind::Effect, "E").unwrap()
    };
    assert_eq!(print("C,1", ""), print("D,5\\nC,1", r#"(name: "F"),"#));
    assert_ne!(print("C,1", ""), print("C,2", ""));
}
