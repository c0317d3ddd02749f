//! What a patch does to actors that are already alive.

use skirmish::blackboard::Value;
use skirmish::glam::Vec3;
use skirmish::{ActorId, Definitions, Ground, Settings, Sim, Spawn};

use crate::stage::{branches, floor, load, on_floor, play, refusal, spawn};

fn edited(text: &str, edits: &[(&str, &str)]) -> Definitions {
    let edit = |text: String, (from, to): &(&str, &str)| {
        assert!(text.contains(from), "there is no `{from}`");
        text.replace(from, to)
    };
    load(&edits.iter().fold(text.into(), edit)).unwrap()
}

/// The simulation after a reload, and after a migrating restore on a new bake, with the losses.
fn patched(sim: &Sim, definitions: &Definitions) -> [(Sim, Vec<String>); 2] {
    let ground = Ground::bake(definitions, floor()).unwrap();
    let mut restored = Sim::new(definitions, &ground, Settings::default()).unwrap();
    let mut reloaded = sim.clone();
    let migrations = [
        reloaded.reload(definitions).unwrap(),
        restored.restore_migrating(&sim.save().unwrap()).unwrap(),
    ];
    let [first, second] = migrations.map(|it| it.losses.into_iter().map(|it| it.what).collect());
    [(reloaded, first), (restored, second)]
}

const KNIGHT: &str = r#"(
    tags: ["Brave", "Proud"],
    attributes: {"MaxHealth": (), "Health": (max: Attribute("MaxHealth")), "Armor": ()},
    effects: {
        "Plate": (duration: Infinite, modifiers: [(attribute: "Armor", op: AddBase, magnitude: Value(5))]),
        "Mail": (duration: Infinite, modifiers: [(attribute: "Armor", op: AddBase, magnitude: Value(2))]),
    },
    abilities: {"Slash": (), "Kick": (), "Pray": ()},
    sets: {"Knight": (
        attributes: {"MaxHealth": Value(100), "Health": Value(100)},
        tags: ["Brave"], effects: ["Plate"], abilities: ["Slash", "Pray"],
    )},
    archetypes: {"Knight": (team: 1, sets: ["Knight"])},
)"#;

fn attribute(sim: &Sim, id: ActorId, name: &str) -> f32 {
    let attribute = sim.definitions().attribute(name).unwrap();
    sim.actor(id).unwrap().attribute(attribute).unwrap()
}

fn grants(sim: &Sim, id: ActorId) -> Vec<(&str, f32)> {
    let library = sim.definitions().abilities();
    let grants = sim.actor(id).unwrap().abilities().unwrap().grants().iter();
    (grants.map(|grant| (library.ability_name(grant.ability), grant.level))).collect()
}

#[test]
fn a_changed_set_is_granted_and_withdrawn() {
    let mut sim = on_floor(KNIGHT);
    let knight = spawn(&mut sim, "Knight", 0.0, 0.0);
    let edits = [
        (r#"tags: ["Brave"],"#, r#"tags: ["Proud"],"#),
        (r#"["Plate"]"#, r#"["Mail"]"#),
        (r#"["Slash", "#, r#"["Kick", "#),
        ("team: 1", "team: 2, level: 3"),
    ];
    for (sim, losses) in patched(&sim, &edited(KNIGHT, &edits)) {
        let actor = sim.actor(knight).unwrap();
        assert_eq!(grants(&sim, knight), [("Pray", 3.0), ("Kick", 3.0)]);
        assert_eq!(actor.tags().collect::<Vec<_>>(), ["Proud"]);
        assert_eq!((attribute(&sim, knight, "Armor"), actor.team()), (2.0, 2));
        assert_eq!(
            losses,
            [
                "the tag `Brave` was withdrawn",
                "the effect `Plate` was withdrawn",
                "the ability `Slash` was withdrawn"
            ]
        );
    }
}

#[test]
fn a_patch_leaves_alone_what_play_has_changed() {
    let mut sim = on_floor(KNIGHT);
    let [whole, hurt] = [0.0, 5.0].map(|x| spawn(&mut sim, "Knight", x, 0.0));
    let library = sim.definitions().abilities().clone();
    let (health, pray) = (library.attribute("Health"), library.ability("Pray"));
    sim.with_abilities(|abilities| {
        abilities.set_base(hurt, health.unwrap(), 40.0).unwrap();
        assert!(abilities.revoke(hurt, pray.unwrap()));
    });
    sim.set_team(hurt, 7).unwrap();
    let edits = [("Value(100)", "Value(250)"), ("team: 1", "team: 2")];
    for (sim, losses) in patched(&sim, &edited(KNIGHT, &edits)) {
        let values = |id| ["Health", "MaxHealth"].map(|name| attribute(&sim, id, name));
        assert_eq!([values(whole), values(hurt)], [[250.0; 2], [40.0, 250.0]]);
        assert_eq!(grants(&sim, hurt), [("Slash", 1.0)]);
        assert_eq!(sim.actor(hurt).unwrap().team(), 7);
        assert_eq!(losses, [""; 0]);
    }
}

const GUARD: &str = r#"(
    attributes: {"Morale": (default: 3)},
    schemas: {
        "Base": (keys: [(name: "Spot", kind: Vector), (name: "Alarm", kind: Int, synced: true)]),
        "Guard": (parent: "Base", keys: [(name: "Rival", kind: Class), (name: "Spare", kind: Int)]),
    },
    trees: {"Patrol": (schema: "Guard", top: Sequence(children: [
        NextWaypoint(into: "Spot"),
        MoveTo(goal: "Spot"),
    ]))},
    archetypes: {"Sentry": (tree: "Patrol"), "Statue": ()},
)"#;

const ROUTE: [Vec3; 3] = [
    Vec3::new(6.0, 0.0, 0.0),
    Vec3::new(6.0, 0.0, 6.0),
    Vec3::new(0.0, 0.0, 6.0),
];

/// A sentry on the way to the first point of its route.
fn on_patrol() -> (Sim, ActorId) {
    let mut sim = on_floor(GUARD);
    let spawn = Spawn::new("Sentry", Vec3::ZERO).patrol(ROUTE);
    let sentry = sim.spawn(spawn).unwrap();
    play(&mut sim, 0.5);
    (sim, sentry)
}

fn key(sim: &Sim, id: ActorId, name: &str) -> Value<ActorId> {
    let board = sim.controller_of(id).unwrap().board;
    board.value(board.schema().find(name).unwrap().id()).clone()
}

#[test]
fn a_patrol_skips_no_waypoint() {
    let (sim, sentry) = on_patrol();
    let walk = r#"MoveTo(goal: "Spot")"#;
    for (from, to, loss) in [
        (
            walk,
            r#"Wait(seconds: 9), MoveTo(name: "Walk", goal: "Spot")"#,
            None,
        ),
        (
            r#", (name: "Spare", kind: Int)"#,
            "",
            Some("the key `Spare`"),
        ),
        (
            walk,
            r#"MoveTo(goal: "Spot", speed: 3)"#,
            Some("its task `MoveTo"),
        ),
        (
            walk,
            r#"MoveDirectlyToward(goal: "Spot")"#,
            Some("its tree was"),
        ),
    ] {
        for (mut sim, losses) in patched(&sim, &edited(GUARD, &[(from, to)])) {
            assert_eq!(losses.len(), loss.iter().len(), "{losses:?}");
            assert!(
                loss.is_none_or(|it| losses[0].starts_with(it)),
                "{losses:?}"
            );
            play(&mut sim, 0.5);
            let walk = sim.actor(sentry).unwrap().current_move().unwrap();
            assert_eq!(walk.goal, ROUTE[0].into(), "{to}");
            assert_eq!(walk.speed, to.contains("speed").then_some(3.0));
        }
    }
}

#[test]
fn was_follows_a_renamed_archetype_key_and_attribute() {
    let (mut sim, sentry) = on_patrol();
    let morale = sim.definitions().attribute("Morale").unwrap();
    let statue = Value::Class(sim.definitions().class("Statue").unwrap());
    sim.with_abilities(|abilities| abilities.set_base(sentry, morale, 9.0).unwrap());
    sim.set_key(sentry, "Rival", statue).unwrap();
    sim.set_key(sentry, "Alarm", Value::Int(4)).unwrap();
    play(&mut sim, 0.1);
    let edits = [
        (r#""Morale": ("#, r#""Nerve": (was: "Morale", "#),
        (r#""Spot""#, r#""Post""#),
        (
            r#"name: "Post","#,
            r#"name: "Post", was: ["Place", "Spot"],"#,
        ),
        (r#"name: "Alarm","#, r#"name: "Alert", was: "Alarm","#),
        (
            r#""Sentry": ("#,
            r#""Heir": (extends: "Watch"), "Watch": (was: "Sentry", "#,
        ),
        (r#""Statue": ("#, r#""Idol": (was: "Statue""#),
    ];
    for (mut sim, losses) in patched(&sim, &edited(GUARD, &edits)) {
        assert_eq!(losses, [""; 0]);
        assert_eq!(sim.actor(sentry).unwrap().archetype_name(), "Watch");
        assert_eq!(attribute(&sim, sentry, "Nerve"), 9.0);
        assert_eq!(key(&sim, sentry, "Post"), Value::Vector(ROUTE[0]));
        let idol = sim.definitions().class("Idol").unwrap();
        assert_eq!(key(&sim, sentry, "Rival"), Value::Class(idol));
        let newcomer = spawn(&mut sim, "Watch", 9.0, 9.0);
        assert_eq!(key(&sim, newcomer, "Alert"), Value::Int(4));
    }
}

#[test]
fn an_ambiguous_former_name_is_a_mistake() {
    for (text, words) in [
        (
            r#"(archetypes: {"A": (), "B": (was: "A")})"#,
            "1:35: `A` cannot be a former name of `B`, since it is still in use",
        ),
        (
            r#"(attributes: {"A": (was: "Z"), "B": (was: "Z")})"#,
            "since it is one of `A`",
        ),
        (
            r#"(schemas: {"S": (keys: [(name: "A", kind: Int, was: "A")])})"#,
            "still in use",
        ),
        (r#"(archetypes: {"A": (was: 3)})"#, "1:26"),
    ] {
        assert!(refusal(text).contains(words), "{}", refusal(text));
    }
}

#[test]
fn an_archetype_that_gains_a_tree_starts_to_think() {
    let text = r#"(trees: {"T": (top: Sequence(children: [Idle(name: "Stand")]))}, archetypes: {"A": ()})"#;
    let mut sim = on_floor(text);
    let actor = spawn(&mut sim, "A", 0.0, 0.0);
    for (mut sim, _) in patched(&sim, &edited(text, &[("()}", r#"(tree: "T")}"#)])) {
        assert_eq!(branches(&play(&mut sim, 0.1), actor), ["Stand"]);
    }
}

#[test]
fn an_actor_whose_controllers_archetype_is_gone_is_as_if_released() {
    let eyes = r#""Eyes": (senses: (sight: (half_angle_degrees: 180)), omniscient: true),"#;
    let text = format!(r#"(archetypes: {{{eyes} "Body": (team: 1), "Foe": (team: 2)}})"#);
    let mut sim = on_floor(&text);
    let body = spawn(&mut sim, "Body", 0.0, 0.0);
    let foe = spawn(&mut sim, "Foe", 0.0, -3.0);
    let controller = sim.add_controller("Eyes").unwrap();
    sim.possess(controller, body).unwrap();
    play(&mut sim, 0.5);
    assert!(sim.actor(body).unwrap().belief(foe).is_some());
    let mut released = sim.clone();
    released.release(body);
    let afterwards = |sim: &mut Sim| {
        spawn(sim, "Foe", 3.0, 0.0);
        let events = play(sim, 0.5);
        (events, sim.actor(body).unwrap().belief(foe).is_some())
    };
    let expected = afterwards(&mut released);
    for (mut sim, losses) in patched(&sim, &edited(&text, &[(eyes, "")])) {
        assert_eq!(losses.len(), 1);
        assert_eq!(afterwards(&mut sim), expected);
    }
}

#[test]
fn a_reload_lists_the_changes_that_need_a_bake() {
    let losses = |text: &str, from: &str, to: &str| {
        let migration = on_floor(text).reload(&edited(text, &[(from, to)]));
        let losses = migration.unwrap().losses.into_iter();
        losses.map(|loss| loss.what).collect::<String>()
    };
    let sized = r#"(archetypes: {"Ogre": (radius: 0.4)})"#;
    assert_eq!(losses(sized, "0.4", "0.41"), "");
    assert_eq!(
        losses(sized, "0.4", "1.2"),
        "the archetype `Ogre` walks on a mesh for radius 0.4 and height 1.8, until the ground is baked again"
    );
    let named = r#"(meshes: {"Wide": (agent_radius: 1)})"#;
    assert!(losses(named, "1", "2").starts_with("the mesh `Wide` has its old settings"));
}

#[test]
fn meshes_can_change_places_in_a_reload() {
    let (thin, wide) = (
        r#""Thin": (agent_radius: 0.4),"#,
        r#""Wide": (agent_radius: 1),"#,
    );
    let text = |one, other| {
        format!(r#"(meshes: {{{one} {other}}}, archetypes: {{"Ogre": (radius: 1, mesh: "Wide")}})"#)
    };
    let mut sim = on_floor(&text(thin, wide));
    let migration = sim.reload(&load(&text(wide, thin)).unwrap()).unwrap();
    assert_eq!(migration.losses, []);
    let ogre = spawn(&mut sim, "Ogre", 0.0, 0.0);
    let mesh = sim.actor(ogre).unwrap().mesh();
    assert_eq!(mesh.bake_settings().unwrap().agent_radius, 1.0);
}
