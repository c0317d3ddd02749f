use crate::scene::*;
use skirmish_gas_lite::*;

fn lasting(name: &str, op: &str, value: f32) -> String {
    format!(
        r#"(name: "{name}", duration: Infinite, modifiers: [(attribute: "X", op: {op}, magnitude: Value({value}))]),"#
    )
}

#[test]
fn case_02_modifiers_aggregate_and_the_latest_override_wins() {
    let terms = [
        ("AddBase", 20.0),
        ("Multiply", 1.5),
        ("Divide", 2.0),
        ("Compound", 1.1),
        ("AddFinal", 5.0),
    ];
    let list = terms.map(|(op, value)| lasting(op, op, value)).concat();
    let mut scene =
        Scene::effects(&(list + &lasting("7", "Override", 7.0) + &lasting("9", "Override", 9.0)));
    for name in [
        "AddBase", "Multiply", "Multiply", "Divide", "Compound", "Compound", "AddFinal",
    ] {
        scene.apply(name);
    }
    let breakdown = scene.me().breakdown(scene.attribute("X")).unwrap();
    assert!((breakdown.current - 150.2).abs() < 1e-4);
    assert_eq!(
        (
            breakdown.base,
            breakdown.modifiers.len(),
            breakdown.modifiers[3].op
        ),
        (100.0, 7, Op::Divide)
    );
    scene.apply("7");
    let nine = scene.apply("9").unwrap();
    assert_eq!(scene.value("X"), 9.0);
    scene.system.remove_effect(ME, nine);
    assert_eq!(scene.value("X"), 7.0);
}

#[test]
fn case_03_multipliers_add_up_while_compounds_and_instants_multiply() {
    for (op, expected) in [("Multiply", 0.0), ("Compound", 25.0), ("Divide", 100.0)] {
        let mut scene = Scene::effects(&lasting("E", op, 0.5));
        scene.apply("E");
        scene.apply("E");
        assert_eq!(scene.value("X"), expected, "{op}");
    }
    let half_again = r#"(attribute: "X", op: Multiply, magnitude: Value(1.5))"#;
    let mut scene = Scene::effects(&format!(
        r#"(name: "E", modifiers: [{half_again}, {half_again}])"#
    ));
    scene.apply("E");
    assert_eq!(scene.me().base(scene.attribute("X")), Some(225.0));
}

const HEALTH: &str = r#"
    attributes: [(name: "Health", default: 90, min: Value(0), max: Attribute("Max")), (name: "Max", default: 100)],
    effects: [
        (name: "Heal", modifiers: [(attribute: "Health", magnitude: Value(30))]),
        (name: "Hurt", modifiers: [(attribute: "Health", magnitude: Value(-10))]),
        (name: "Curse", duration: Seconds(1), modifiers: [(attribute: "Max", magnitude: Value(-40))]),
    ],
    sets: [(name: "Giant", attributes: {"Health": Attribute(attribute: "Max"), "Max": Value(500)})],
"#;

#[test]
fn case_04_bounds_clamp_the_base_too() {
    let mut scene = Scene::new(HEALTH);
    scene.apply("Heal");
    scene.apply("Hurt");
    assert_eq!(scene.value("Health"), 90.0);
    scene.apply("Curse");
    assert_eq!(scene.value("Health"), 60.0);
    scene.until(1.0);
    assert_eq!((scene.value("Health"), scene.value("Max")), (60.0, 100.0));
}

#[test]
fn a_set_can_start_health_at_its_new_maximum() {
    let mut scene = Scene::new(HEALTH);
    scene
        .system
        .give_set(ME, scene.system.library().set("Giant").unwrap(), 1.0)
        .unwrap();
    assert_eq!(scene.value("Health"), 500.0);
}

fn strength(options: &str, duration: &str) -> Scene {
    let mut scene = Scene::new(&format!(
        r#"attributes: [(name: "Strength", default: 20), (name: "X")],
        effects: [
            (name: "Buff", duration: Infinite, modifiers: [(attribute: "Strength", magnitude: Value(10))]),
            (name: "E", duration: {duration}, modifiers: [(attribute: "X", magnitude:
                Attribute(attribute: "Strength", coefficient: 2, pre: 5, post: 1, {options}))]),
        ]"#
    ));
    scene.system.apply(FOE, &scene.spec(FOE, "Buff")).unwrap();
    scene
}

#[test]
fn case_06_attribute_based_magnitudes() {
    for (options, base_later, expected) in [
        ("", 20.0, 71.0),
        ("read: Base", 20.0, 51.0),
        ("read: Bonus", 20.0, 31.0),
        ("snapshot: true", 40.0, 71.0),
        ("", 40.0, 111.0),
    ] {
        let mut scene = strength(options, "Instant");
        let spec = scene.spec(FOE, "E");
        scene.set(FOE, "Strength", base_later);
        scene.system.apply(ME, &spec).unwrap();
        assert_eq!(scene.value("X"), expected, "{options}");
    }
}

#[test]
fn a_live_modifier_follows_its_source_until_that_is_gone() {
    for duration in [
        "Infinite",
        "Infinite, period: 1, execute_on_application: false",
    ] {
        let mut scene = strength("", duration);
        scene.try_apply(FOE, "E").unwrap();
        scene.set(FOE, "Strength", 40.0);
        scene.system.remove_actor(FOE).unwrap();
        scene.system.add_actor(FOE).unwrap();
        scene.set(FOE, "Strength", 1.0);
        scene.until(1.0);
        assert_eq!(scene.value("X"), 111.0, "{duration}");
    }
}

#[test]
fn a_dependency_cycle_is_refused_but_a_gift_of_the_same_attribute_is_not() {
    let mut scene = Scene::effects(
        r#"(name: "Share", duration: Infinite, modifiers: [(attribute: "X", magnitude: Attribute(attribute: "X"))]),
        (name: "Double", duration: Infinite, modifiers: [(attribute: "X", magnitude: Attribute(attribute: "X", read: Base))])"#,
    );
    let cycle = Err(Refusal::Cycle(scene.attribute("X")));
    assert_eq!(scene.try_apply(ME, "Share"), cycle);
    scene.try_apply(FOE, "Share").unwrap();
    assert_eq!(scene.system.apply(FOE, &scene.spec(ME, "Share")), cycle);
    scene.apply("Double");
    scene.set(ME, "X", 1.0);
    assert_eq!(scene.value("X"), 102.0);
}
