//! The shortest file that says a thing does what its writer meant.

use skirmish::glam::{Vec2, Vec3};
use skirmish::load::{Loader, MemoryFiles};
use skirmish::navmesh::Level;
use skirmish::scenario::Scenario;
use skirmish::{Ground, Settings, Sim, Spawn};

use crate::stage::{branches, floor, load, on_floor, play, spawn};

/// Whether an actor of `height` sees a person behind a wall that is `wall` metres high.
fn sees_over(height: f32, wall: f32) -> bool {
    let text = format!(
        r#"(archetypes: {{"Watcher": (team: 0, height: {height}, senses: (sight: ())), "Person": (team: 1)}})"#
    );
    let definitions = load(&text).unwrap();
    let level = Level::floor(Vec2::splat(-9.0), Vec2::splat(9.0), 0.0).and(Level::cuboid(
        Vec3::new(-3.0, 0.0, -1.2),
        Vec3::new(3.0, wall, -1.0),
    ));
    let ground = Ground::bake(&definitions, level).unwrap();
    let mut sim = Sim::new(&definitions, &ground, Settings::default()).unwrap();
    let watcher = spawn(&mut sim, "Watcher", 0.0, 0.0);
    spawn(&mut sim, "Person", 0.0, -8.0);
    play(&mut sim, 0.2);
    sim.world().perception().known(watcher, None).count() == 1
}

#[test]
fn a_rat_and_a_giant_see_from_their_own_heights() {
    assert!(sees_over(1.8, 1.0) && !sees_over(0.4, 1.0));
    assert!(!sees_over(1.8, 3.0) && sees_over(6.0, 3.0));
}

#[test]
fn heroes_and_enemies_with_no_team_take_opposite_sides() {
    let teams = |hero: &str, enemies: &str| -> Vec<u8> {
        let text = format!(
            r#"(archetypes: {{"A": ()}}, scenario: (level: Field(), heroes: [(archetype: "A", {hero})], enemies: [{enemies}]))"#
        );
        let mut files = MemoryFiles::default();
        files.insert("test.ron", text.into_bytes());
        let scenario: Scenario = Scenario::load(&Loader::new(), &files, "test.ron").unwrap();
        let run = scenario.start().unwrap();
        run.sim.world().actors().map(|actor| actor.team()).collect()
    };
    assert_eq!(teams("", r#"(archetype: "A")"#), [0, 1]);
    assert_eq!(teams("", r#"(archetype: "A", team: 0)"#), [1, 0]);
    assert_eq!(teams("team: 255", r#"(archetype: "A", team: 0)"#), [255, 0]);
    assert_eq!(
        teams("team: 0", r#"(archetype: "A", team: 1), (archetype: "A")"#),
        [0, 1, 255]
    );
}

/// How often the branch with this decorator is entered in three seconds.
fn entries(decorator: &str, idle_seconds: f32) -> usize {
    let mut sim = on_floor(&format!(
        r#"(archetypes: {{"A": (tree: "T")}}, trees: {{"T": (top: Selector(children: [
            Wait(name: "Guarded", seconds: 0.01, when: [{decorator}]),
            Wait(seconds: {idle_seconds}),
        ]))}})"#
    ));
    let actor = spawn(&mut sim, "A", 0.0, 0.0);
    branches(&play(&mut sim, 3.0), actor).len()
}

#[test]
fn a_token_starts_its_node_when_its_turn_comes() {
    assert!(entries(r#"Token(pool: "Turns", target: "SelfActor")"#, 0.5) > 0);
    assert_eq!(
        entries(
            r#"Token(pool: "Turns", target: "SelfActor", aborts: None)"#,
            0.5
        ),
        0
    );
}

#[test]
fn a_chance_with_one_end_is_that_probability() {
    assert_eq!(entries("Chance(min: 0)", 0.01), 0);
    assert_eq!(
        entries("Chance(max: 1)", 0.01),
        entries("Chance(min: 1, max: 1)", 0.01)
    );
}

#[test]
fn the_shortest_cover_query_takes_a_wall_and_not_the_floor_or_a_kerb() {
    let definitions = load(
        r#"(
        archetypes: {"A": (tree: "T")},
        schemas: {"S": (keys: [(name: "Spot", kind: Vector), (name: "Threat", kind: Vector, default: Vector(0, 0, -12))])},
        trees: {"T": (schema: "S", top: Sequence(children: [RunEQSQuery(query: "Cover", into: "Spot"), MoveTo(goal: "Spot"), Idle]))},
        queries: {"Cover": (options: [(
            generator: Grid,
            tests: [Trace(to: "Threat"), Overlap(bool_match: false), Distance(factor: -1)],
        )])},
    )"#,
    )
    .unwrap();
    let kerb = Level::cuboid(Vec3::new(-9.0, 0.0, -3.2), Vec3::new(9.0, 0.15, -3.0));
    let wall = Level::cuboid(Vec3::new(3.0, 0.0, -1.2), Vec3::new(6.0, 2.0, -1.0));
    let ground = Ground::bake(&definitions, floor().and(kerb).and(wall)).unwrap();
    let mut sim = Sim::new(&definitions, &ground, Settings::default()).unwrap();
    let actor = sim.spawn(Spawn::new("A", Vec3::ZERO)).unwrap();
    play(&mut sim, 3.0);
    let position = sim.actor(actor).unwrap().position();
    assert!(position.distance(Vec3::X * 4.0) < 0.5, "{position}");
}

#[test]
fn a_branch_whose_every_task_needs_a_target_gets_one() {
    for service in [
        r#"SelectTarget(into: "Foe")"#,
        r#"SelectTarget(into: "Foe", by: Query("Known"))"#,
        r#"Stimulus(sense: Sight, into: "Spot", actor_into: "Foe")"#,
    ] {
        let mut sim = on_floor(&format!(
            r#"(
            archetypes: {{"Hunter": (team: 0, tree: "T", senses: (sight: ())), "Prey": (team: 1)}},
            schemas: {{"S": (keys: [(name: "Foe", kind: Object), (name: "Spot", kind: Vector)])}},
            queries: {{"Known": (options: [(generator: PerceivedActors)])}},
            trees: {{"T": (schema: "S", top: Selector(children: [
                Selector(services: [{service}], children: [MoveTo(goal: "Foe", when: [Blackboard(key: "Foe")])]),
                Wait(seconds: 0.1),
            ]))}},
        )"#
        ));
        let hunter = spawn(&mut sim, "Hunter", 0.0, 0.0);
        play(&mut sim, 0.2);
        spawn(&mut sim, "Prey", 0.0, -4.0);
        play(&mut sim, 2.0);
        assert!(sim.actor(hunter).unwrap().position().z < -3.0, "{service}");
    }
}

/// The archetype and the position of each enemy on a field.
fn on_field(enemies: &str) -> Vec<(String, Vec3)> {
    let text = format!(
        r#"(archetypes: {{"A": (), "B": (), "C": ()}}, scenario: (level: Field(room: 100), enemies: [{enemies}]))"#
    );
    let mut files = MemoryFiles::default();
    files.insert("test.ron", text.into_bytes());
    let scenario: Scenario = Scenario::load(&Loader::new(), &files, "test.ron").unwrap();
    let run = scenario.start().unwrap();
    let actors = run.sim.world().actors();
    (actors.map(|it| (it.archetype_name().into(), it.position()))).collect()
}

#[test]
fn enemies_on_a_field_stand_where_the_file_puts_them() {
    let enemies = on_field(r#"(archetype: "A", position: (3, 0, -7)), (archetype: "B")"#);
    let expected = [("A", Vec3::new(3.0, 0.0, -7.0)), ("B", Vec3::ZERO)];
    assert_eq!(enemies, expected.map(|(name, at)| (name.into(), at)));
}

#[test]
fn every_enemy_that_is_listed_is_on_the_field() {
    let enemies = on_field(r#"(archetype: "A"), (archetype: "B"), (archetype: "C")"#);
    let names: Vec<_> = enemies.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["A", "B", "C"]);
}
