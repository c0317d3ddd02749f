//! Who is in which squad, what they tell each other, their roles, flanking and searching.

use skirmish::blackboard::Value;
use skirmish::{ActorId, EventKind, Sim, Spawn};

use crate::scene::{Scene, block, floor};
use crate::stage::{DT, branches, load, refusal};

fn file(squad: &str, top: &str) -> String {
    format!(
        r#"(
        archetypes: {{
            "Guard": (team: 0, tree: "Guard", senses: (sight: (radius: 10, half_angle_degrees: 60))),
            "Thief": (team: 1),
            "Lookout": (team: 1, senses: (sight: (radius: 40, half_angle_degrees: 70))),
        }},
        squads: {{{squad}}},
        schemas: {{"Keys": (keys: [(name: "Foe", kind: Object), (name: "Spot", kind: Vector), (name: "Score", kind: Float)])}},
        trees: {{"Guard": (schema: "Keys", top: Selector({top}))}},
    )"#
    )
}

const WATCH: &str = r#""Watch": (members: ["Guard"])"#;
const IDLE: &str = "children: [Idle]";

fn rosters(sim: &Sim) -> Vec<Vec<ActorId>> {
    let squads = sim.world().squads();
    squads.map(|squad| squad.members().collect()).collect()
}

#[test]
fn actors_join_a_squad_of_their_team_that_is_near_and_has_room() {
    let squad = r#""Pair": (members: ["Guard"], size: 2, join_range: 5)"#;
    let mut scene = Scene::new(&file(squad, IDLE), floor(12.0), 0.0);
    let [a, far, b, extra] = [0.0, 9.0, 1.0, 2.0].map(|x| scene.spawn("Guard", x, 0.0));
    let other = Spawn::new("Guard", scene.at(3.0, 0.0)).team(4);
    let (other, thief) = (
        scene.sim.spawn(other).unwrap(),
        scene.spawn("Thief", 4.0, 0.0),
    );
    let sim = &mut scene.sim;
    assert_eq!(
        rosters(sim),
        [vec![a, b], vec![far], vec![extra], vec![other]]
    );

    let squad_of = |sim: &Sim, id| sim.actor(id).unwrap().squad().unwrap().id();
    let full = sim.join_squad(far, squad_of(sim, a)).unwrap_err();
    assert!(full.to_string().contains("is full"));
    let gang = sim.add_squad("Pair", thief).unwrap();
    sim.join_squad(far, gang).unwrap();
    sim.promote(far).unwrap();
    assert!(sim.leave_squad(extra) && sim.despawn(a));
    assert_eq!(rosters(sim), [vec![b], vec![other], vec![far, thief]]);
    let mut events = scene.play(DT);
    events.retain(|event| event.kind == EventKind::Promoted);
    assert!(events.iter().map(|event| event.actor).eq([far, b]));
}

#[test]
fn what_one_sees_its_squad_learns_after_the_delay_and_within_the_range() {
    let squad = r#""Watch": (members: ["Guard"], size: 3, knowledge: (delay: 1, range: 12))"#;
    let mut scene = Scene::new(&file(squad, IDLE), floor(20.0), 0.0);
    let [witness, near, far, stranger] =
        [0.0, 8.0, 16.0, 9.0].map(|z| scene.spawn("Guard", 0.0, z));
    let thief = scene.spawn("Thief", 0.0, -8.0);
    let place = |scene: &Scene, id| {
        scene
            .sim
            .world()
            .perception()
            .last_known_location(id, thief)
    };
    scene.play(0.9);
    assert!(place(&scene, witness).is_some() && place(&scene, near).is_none());
    scene.play(0.5);
    assert_eq!(place(&scene, near), place(&scene, witness));
    // Nobody tells of what nobody sees, and hearsay is not passed on.
    scene.put(thief, 15.0, -15.0);
    scene.play(3.0);
    assert_eq!(place(&scene, near), place(&scene, witness));
    assert_eq!((place(&scene, far), place(&scene, stranger)), (None, None));
}

#[test]
fn roles_go_by_score_within_their_limits_and_pass_on_when_a_holder_goes() {
    let squad = r#""Watch": (members: ["Guard"], roles: {"Suppress": 2, "Flank": 1})"#;
    let top = r#"
        services: [
            OfferRole(role: "Flank", score: Key("Score")),
            OfferRole(role: "Suppress", score: Key("Score"), prefer_low: true),
        ],
        children: [Idle(name: "Flank", when: [HasRole(role: "Flank", aborts: Both)]), Idle]"#;
    let mut scene = Scene::new(&file(squad, top), floor(9.0), 0.0);
    let guards = [1.0, 2.0, 5.0, 6.0].map(|score| {
        let id = scene.spawn("Guard", score, 0.0);
        scene.sim.set_key(id, "Score", Value::Float(score)).unwrap();
        id
    });
    let roles = |sim: &Sim| {
        let names = sim.world().actors().map(|it| it.role_name().unwrap_or("-"));
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(branches(&scene.play(0.5), guards[3]), ["Flank"]);
    scene
        .sim
        .set_key(guards[2], "Score", Value::Float(6.5))
        .unwrap();
    scene.play(4.0);
    assert_eq!(roles(&scene.sim), "Suppress Suppress - Flank");
    scene.sim.despawn(guards[3]);
    assert_eq!(branches(&scene.play(0.3), guards[2]), ["Flank"]);
}

#[test]
fn a_flanker_goes_behind_the_wall_where_a_plain_move_crosses_the_open() {
    let seconds_seen = |task: &str| {
        let top = format!(r#"children: [Sequence(children: [{task}, Idle(name: "There")])]"#);
        let level = floor(16.0).and(block([-9.0, -0.2], [9.0, 0.2], 3.0));
        let mut scene = Scene::new(&file("", &top), level, 25.0);
        let (guard, lookout) = (
            scene.spawn("Guard", -11.0, 3.0),
            scene.spawn("Lookout", 0.0, 12.0),
        );
        scene.set_point(guard, "Spot", 11.0, 3.0);
        scene
            .sim
            .set_key(guard, "Foe", Value::Object(lookout))
            .unwrap();
        let mut seen = 0.0;
        let events = scene.watch(11.0, |scene| {
            let is_walking = scene.sim.actor(guard).unwrap().current_move().is_some();
            if is_walking && scene.sim.world().perception().sees(lookout, guard) {
                seen += DT;
            }
        });
        assert_eq!(branches(&events, guard), ["There"]);
        seen
    };
    let plain = seconds_seen(r#"MoveTo(goal: "Spot")"#);
    let flanking = seconds_seen(r#"MoveUnseen(goal: "Spot", threat: "Foe")"#);
    assert!(flanking < plain / 2.0, "{flanking} s against {plain} s");
}

#[test]
fn a_flanker_stands_while_its_route_is_found_and_a_save_goes_on_from_there() {
    let top = r#"children: [MoveUnseen(goal: "Spot", threat: "Foe", budget: 20), Idle]"#;
    let level = floor(16.0).and(block([-9.0, -0.2], [9.0, 0.2], 3.0));
    let mut scene = Scene::new(&file("", top), level, 25.0);
    let guard = scene.spawn("Guard", -11.0, 3.0);
    let lookout = Value::Object(scene.spawn("Lookout", 0.0, 12.0));
    scene.set_point(guard, "Spot", 11.0, 3.0);
    scene.sim.set_key(guard, "Foe", lookout).unwrap();
    scene.play(0.2);
    assert!(scene.sim.actor(guard).unwrap().current_move().is_none());
    let saved = scene.sim.save().unwrap();
    scene.play(4.0);
    let reached = scene.place_of(guard);
    assert!(reached.z < 0.0, "{reached}");
    scene.sim.restore(&saved).unwrap();
    scene.play(4.0);
    assert_eq!(scene.place_of(guard), reached);
}

/// Two guards see a thief, who is then moved to a point.
fn lose_thief(squad: &str, [x, z]: [f32; 2]) -> (Scene, [ActorId; 2], ActorId) {
    let top = r#"services: [SelectTarget(into: "Foe")], children: [
        Idle(name: "Seen", when: [IsSensed(target: "Foe", sense: Sight, aborts: Both)]),
        SearchFor(name: "Search", target: "Foe", radius: 25, seconds: 500, when: [Blackboard(key: "Foe")]),
        Idle(name: "Calm"),
    ]"#;
    let level = (floor(12.0).and(block([-12.0, -4.2], [8.0, -3.8], 3.0)))
        .and(block([-0.2, 0.0], [0.2, 12.0], 3.0))
        .and(block([30.0, -2.0], [34.0, 2.0], 0.1));
    let mut scene = Scene::new(&file(squad, top), level, 10.0);
    let guards = [4.0, 5.0].map(|x| scene.spawn("Guard", x, 4.0));
    let thief = scene.spawn("Thief", 5.0, -2.0);
    scene.play(0.5);
    scene.put(thief, x, z);
    (scene, guards, thief)
}

#[test]
fn searchers_split_up_and_find_a_thief_on_either_side() {
    for place in [[-9.0, 10.0], [-6.0, -9.0]] {
        let (mut scene, guards, thief) = lose_thief(WATCH, place);
        let (mut apart, mut is_found) = (0.0_f32, false);
        scene.watch(16.0, |scene| {
            apart = apart.max(
                scene
                    .place_of(guards[0])
                    .distance(scene.place_of(guards[1])),
            );
            is_found |= guards
                .iter()
                .any(|id| scene.sim.world().perception().sees(*id, thief));
        });
        assert!(is_found && apart > 8.0, "{place:?}: {apart} m apart");
    }
}

#[test]
fn a_search_ends_when_no_place_is_left_with_a_squad_or_without() {
    for squad in [WATCH, ""] {
        // It is on an island of its own, out of sight.
        let (mut scene, guards, _) = lose_thief(squad, [32.0, 0.0]);
        let mut events = scene.play(1.0);
        while scene.sim.world().actors().any(|it| it.search().is_some()) {
            assert!(scene.sim.world().time() < 150.0, "{squad}");
            events.extend(scene.play(1.0));
        }
        events.extend(scene.play(1.0));
        for guard in guards {
            assert_eq!(branches(&events, guard).last(), Some(&"Calm"), "{squad}");
            assert!(branches(&events, guard).len() <= 3);
        }
    }
}

#[test]
fn a_patch_forms_and_disbands_squads() {
    let mut scene = Scene::new(&file("", IDLE), floor(9.0), 0.0);
    let guards = [0.0, 1.0].map(|x| scene.spawn("Guard", x, 0.0));
    let mut reload = |squad| {
        let migration = scene.sim.reload(&load(&file(squad, IDLE)).unwrap());
        scene.play(0.3);
        (migration.unwrap().losses.len(), rosters(&scene.sim))
    };
    assert_eq!(reload(WATCH), (0, vec![guards.to_vec()]));
    assert_eq!(reload(""), (1, Vec::new()));
}

#[test]
fn mistakes_in_a_squad_are_named() {
    let offer = r#"services: [OfferRole(role: "Flnak")], children: [Idle]"#;
    for (squad, top, words) in [
        (r#""A": (members: ["Gaurd"])"#, IDLE, "Guard"),
        (
            r#""A": (members: ["Guard"]), "B": (members: ["Guard"])"#,
            IDLE,
            "already a member",
        ),
        (r#""A": (size: 65)"#, IDLE, "from 1 to 64"),
        (r#""A": (formation: (spacing: 0))"#, IDLE, "spacing"),
        (r#""A": (roles: {"Flank": 1})"#, offer, "Flank"),
    ] {
        let message = refusal(&file(squad, top));
        assert!(message.contains(words), "{message}");
    }
    let radio = r#""A": (knowledge: (range: inf), formation: (shape: Offsets([(-1, 2)])))"#;
    assert!(load(&file(radio, IDLE)).is_ok());
}
