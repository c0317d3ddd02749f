//! Numbers out of range and definitions of great size, from files, from Rust and at run time.

use skirmish::blackboard::Value;
use skirmish::glam::Vec3;
use skirmish::load::Loader;
use skirmish::nodes::{MoveTo, Node};
use skirmish::scenario::Scenario;
use skirmish::{Blueprint, Channels, DefinitionErrors, EventKind, Fixture, Probe, Solid};

use crate::fuzz::{self, EXTREMES, SAMPLES, numbers, replaced, samples};
use crate::stage::{load, refusal};

/// Just what the other samples name in each, which is much quicker to load hundreds of times.
const STUBS: [(&str, &str); 4] = [
    (
        "scenario.ron",
        r#"(include: ["combat.ron", "trees.ron", "queries.ron"])"#,
    ),
    (
        "combat.ron",
        r#"(tags: ["Attack"], attributes: {"Health": ()}, sets: {"Fighter": ()},
        montages: {"Swing": (warps: [(start: 0, end: 1, target: "Foe")])})"#,
    ),
    (
        "trees.ron",
        r#"(trees: {"Fight": (top: Selector), "Walk": (top: Selector), "Ask": (top: Selector)})"#,
    ),
    (
        "queries.ron",
        r#"(queries: {"Shapes": (params: {"Size": 1}, options: [(generator: Grid)]),
        "Patterns": (options: [(generator: Grid)])})"#,
    ),
];

#[test]
fn every_number_of_a_data_file_has_a_range_and_a_place() {
    let mut unchecked = Vec::new();
    for (name, text) in SAMPLES
        .into_iter()
        .filter(|(name, _)| name.ends_with(".ron"))
    {
        let mut files = samples();
        for (name, stub) in STUBS {
            files.insert(name, stub.as_bytes());
        }
        for at in numbers(text.as_bytes()) {
            let number = text[..at.start].split('\n').count();
            let line = text.lines().nth(number - 1).unwrap();
            if line.ends_with("// any") {
                continue;
            }
            files.insert(name, replaced(text.as_bytes(), at.clone(), b"1e20"));
            let error = Scenario::<()>::check(&Loader::new(), &files, "scenario.ron").err();
            let mistakes = error.iter().flat_map(|error| error.mistakes());
            if !mistakes
                .map(|mistake| (mistake.file(), mistake.line()))
                .eq([(name, number)])
            {
                unchecked.push(format!(
                    "{name}:{number}: `{}`: {error:?}",
                    &text[at.start..at.end + 9]
                ));
            }
        }
    }
    assert!(unchecked.is_empty(), "{}", unchecked.join("\n"));
}

#[test]
fn a_number_out_of_range_is_pointed_at_with_its_range() {
    let cases = [
        (
            r#"(archetypes: {"A": (radius: 0.4, senses: (sight: (radius: 2e9))), "B": (extends: "A")})"#,
            "test.ron:1:59: `radius` is 2e9, but must be from 0 to 1e9",
        ),
        (
            r#"(queries: {"Q": (options: [(generator: Circle(radius: 2), tests: [Trace(shape: Sphere(radius: 1e20))])])})"#,
            "test.ron:1:87: `radius` must be from 0 to 10,000, not 1e20",
        ),
        (
            r#"(queries: {"Q": (max_items: 4000000000, options: [(generator: Grid(half_size: 20, spacing: 0.001))])})"#,
            "test.ron:1:18: `max_items` must be at most 1000000, not 4000000000",
        ),
    ];
    for (text, message) in cases {
        assert_eq!(refusal(text), message);
    }
}

#[test]
fn numbers_that_stand_for_no_limit_still_load() {
    load(r#"(
        archetypes: {"A": (avoids: 4294967295, senses: (sight: (radius: 999999999, half_angle_degrees: 360)))},
        attributes: {"Gold": (min: Value(-3e38), max: Value(3e38))},
        effects: {"Curse": (duration: Seconds(999999999))},
        schemas: {"S": (keys: [(name: "Gap", kind: Float, default: Float(3e38))])},
        trees: {"T": (schema: "S", top: Selector(children: [
            Wait(seconds: 999999999, when: [Cooldown(seconds: 1e9), Blackboard(key: "Gap", is: Below(inf))]),
        ]))},
        queries: {"Q": (max_items: 1000000, options: [(generator: ActorsOfKind(radius: inf))])},
    )"#)
    .unwrap();
}

#[test]
fn definitions_in_rust_have_the_same_ranges() {
    let mut blueprint = Blueprint::<()>::new();
    blueprint
        .archetype("A", |archetype| {
            archetype.seen_at = Some(vec![Vec3::splat(1e8).with_x(0.0).with_z(0.0)])
        })
        .tree("T", None, |tree| {
            Node::selector([tree.task(MoveTo::default().goal("SelfActor").radius(1e20))])
        });
    assert_eq!(
        blueprint.build().err().unwrap().to_string(),
        "archetype `A`: `seen_at` is 1e8, but must be from -1e6 to 1e6\n\
        tree `T`: `radius` is 1e20, but must be from 0 to 1e9"
    );
}

#[test]
fn any_value_in_a_key_is_survived_and_a_bad_parameter_is_reported() {
    let start = fuzz::load(&samples()).unwrap().start().unwrap().sim;
    for amount in EXTREMES.iter().map(|text| text.parse::<f32>().unwrap()) {
        for (key, value) in [
            ("Amount", Value::Float(amount)),
            ("Post", Value::Vector(Vec3::new(amount, 0.0, amount))),
        ] {
            let mut sim = start.clone();
            let actors: Vec<_> = sim.world().actors().map(|actor| actor.id()).collect();
            // A board may refuse what is not finite.
            let set = actors
                .iter()
                .map(|actor| sim.set_key(*actor, key, value.clone()));
            assert!(set.collect::<Result<Vec<()>, _>>().is_ok() || !amount.is_finite());
            let events: Vec<_> = (0..6)
                .flat_map(|_| sim.step(0.1, &()).unwrap().events)
                .collect();
            let is_sound = |actor: skirmish::ActorView<'_>| {
                actor.position().is_finite() && actor.pose().yaw.is_finite()
            };
            assert!(sim.world().actors().all(is_sound), "{key} = {amount}");
            let is_warning = |event: &skirmish::Event| matches!(&event.kind, EventKind::Warning { message, .. } if message.contains("query `Shapes`"));
            assert!(amount != 1e20 || events.iter().any(is_warning), "{key}");
        }
    }
}

#[test]
fn huge_shapes_and_links_from_rust_are_survived() {
    let start = fuzz::load(&samples()).unwrap().start().unwrap().sim;
    for size in [1e9, 1e20, f32::MAX] {
        let (geometry, probe) = (start.world().geometry(), Probe::new(Channels::SIGHT, &[]));
        for solid in [
            Solid::Sphere { radius: size },
            Solid::Box {
                half_extents: Vec3::splat(size),
            },
            Solid::Capsule {
                radius: size,
                half_height: size,
            },
        ] {
            assert_eq!(
                geometry.sweep(solid, Vec3::Y, Vec3::ONE, probe),
                Some(0.0),
                "{solid:?}"
            );
            assert!(geometry.overlaps(solid, Vec3::Y, probe), "{solid:?}");
        }
        let mut sim = start.clone();
        let link = skirmish::navmesh::Link::one_way(Vec3::ZERO, Vec3::splat(size));
        // The mesh may refuse it, or find no ground at its end.
        let _ = sim.add_fixture(Fixture::Link(link));
        sim.step(0.1, &()).unwrap();
    }
}

fn listed(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

#[test]
fn a_long_line_of_heirs_loads_in_any_order() {
    let heirs = listed(2000, |index| {
        format!(r#""A{index}": (extends: "A{}")"#, index + 1)
    });
    let definitions = load(&format!(
        r#"(archetypes: {{{heirs}, "A2000": (speed: 7)}})"#
    ))
    .unwrap();
    assert_eq!(definitions.archetype("A0").unwrap().speed, 7.0);
    let [heir, ancestor] = ["A0", "A2000"].map(|name| definitions.class(name).unwrap());
    assert!(definitions.is_subclass(heir, ancestor) && !definitions.is_subclass(ancestor, heir));
}

#[test]
fn checking_stops_at_the_limit_on_mistakes_and_says_so() {
    let effects = listed(300, |index| {
        format!(r#""E{index}": (asset_tags: ["T{index}"])"#)
    });
    let tasks = listed(300, |_| "Wiat".into());
    for text in [
        format!("(effects: {{{effects}}})"),
        format!(r#"(trees: {{"T": (top: Selector(children: [{tasks}]))}})"#),
    ] {
        let error = load(&text).err().unwrap();
        let (last, others) = error.mistakes().split_last().unwrap();
        assert_eq!(others.len(), DefinitionErrors::LIMIT);
        assert_eq!(last.cause(), "checking stopped after 200 mistakes");
    }
}

#[test]
fn a_short_file_cannot_ask_for_endless_copies_of_a_tree() {
    let tree = |name: &str, count, child: &str| {
        format!(
            r#""{name}": (top: Selector(children: [{}]))"#,
            listed(count, |_| child.into())
        )
    };
    let trees = [
        tree("A", 100, "Idle"),
        tree("B", 200, r#"RunBehavior(tree: "A")"#),
        tree("C", 60, r#"RunBehavior(tree: "B")"#),
    ];
    let message = refusal(&format!("(trees: {{{}}})", trees.join(",")));
    assert!(message.contains("more than 1000000 nodes"), "{message}");
}

#[test]
fn a_huge_name_is_not_compared_with_others() {
    let name = "x".repeat(200_000);
    let text = format!(r#"(archetypes: {{"{name}": (), "B": (extends: "{name}y")}})"#);
    assert_eq!(load(&text).err().unwrap().mistakes()[0].suggestion(), None);
}
