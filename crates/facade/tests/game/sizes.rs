//! Bodies of several sizes, in definitions that leave the navmeshes to Skirmish.

use skirmish::glam::{Vec2, Vec3};
use skirmish::navmesh::{BakeSettings, Level, NavMesh};
use skirmish::{Definitions, EventKind, Ground, Move, Settings, Sim, Spawn};

use crate::props::{at, position};
use crate::stage::{load, play, spawn};

const GUARD: &str = r#""Guard": ()"#;
const OGRE: &str = r#""Ogre": (radius: 1.2, height: 2.8)"#;

fn define(archetypes: &[&str]) -> Definitions {
    load(&format!("(archetypes: {{{}}})", archetypes.join(","))).unwrap()
}

/// Two rooms, with a door 2 m wide at the origin.
fn rooms() -> Level {
    let wall = |from, to| Level::cuboid(Vec3::new(-0.2, 0.0, from), Vec3::new(0.2, 4.0, to));
    let floor = Level::floor(Vec2::splat(-10.0), Vec2::splat(10.0), 0.0);
    floor.and(wall(-10.0, -1.0)).and(wall(1.0, 10.0))
}

fn on(definitions: &Definitions, level: Level) -> Sim {
    let ground = Ground::bake(definitions, level).unwrap();
    Sim::new(definitions, &ground, Settings::default()).unwrap()
}

fn reaches(sim: &Sim, archetype: &str, goal: Vec3) -> bool {
    let mut sim = sim.clone();
    let actor = spawn(&mut sim, archetype, -6.0, 0.0);
    sim.order_move(actor, Move::to(goal)).unwrap();
    play(&mut sim, 8.0);
    position(&sim, actor).distance(goal) < 2.0
}

#[test]
fn each_size_walks_where_it_fits_in_any_order_of_archetypes() {
    for archetypes in [[GUARD, OGRE], [OGRE, GUARD]] {
        let sim = on(&define(&archetypes), rooms());
        assert!(reaches(&sim, "Guard", at(6.0, 0.0)));
        assert!(!reaches(&sim, "Ogre", at(6.0, 0.0)));
        assert!(reaches(&sim, "Ogre", at(-6.0, 6.0)));
    }
}

#[test]
fn an_archetype_that_names_no_mesh_takes_the_nearest_of_those_named() {
    let meshes = r#""Wide": (agent_radius: 1.2, agent_height: 2.8), "Usual": ()"#;
    let text = format!("(meshes: {{{meshes}}}, archetypes: {{{GUARD}, {OGRE}}})");
    let sim = on(&load(&text).unwrap(), rooms());
    assert!(reaches(&sim, "Guard", at(6.0, 0.0)));
    assert!(!reaches(&sim, "Ogre", at(6.0, 0.0)));
}

#[test]
fn a_body_that_fits_nowhere_spoils_the_level_for_nobody_else() {
    let corridor = Level::floor(Vec2::new(-10.0, -1.0), Vec2::new(10.0, 1.0), 0.0);
    let mut sim = on(&define(&[GUARD, OGRE]), corridor.clone());
    assert!(reaches(&sim, "Guard", at(6.0, 0.0)));
    spawn(&mut sim, "Ogre", 0.0, 0.0);
    assert!(warnings(&mut sim)[0].contains("no part of the level is large enough"));
    assert!(Ground::bake(&define(&[OGRE]), corridor).is_err());
}

#[test]
fn a_dog_takes_the_stairs_that_a_person_does() {
    let stairs = (0..5_u8).fold(rooms(), |level, step| {
        let (x, top) = (2.0 + 0.4 * f32::from(step), 0.25 * f32::from(step + 1));
        level.and(Level::cuboid(
            Vec3::new(x, 0.0, -10.0),
            Vec3::new(10.0, top, 10.0),
        ))
    });
    let sim = on(
        &define(&[GUARD, r#""Dog": (radius: 0.25, height: 0.6)"#]),
        stairs,
    );
    assert!(reaches(&sim, "Dog", Vec3::new(8.0, 1.25, 0.0)));
}

#[test]
fn near_sizes_share_a_mesh_and_there_are_never_more_than_eight() {
    let count = |archetypes: &[&str]| define(archetypes).meshes().count();
    assert_eq!(count(&[GUARD, r#""Tall": (height: 1.85)"#]), 1);
    assert_eq!(count(&[GUARD, r#""Tank": (radius: 3, body: External)"#]), 1);
    let sized = |index| {
        format!(
            r#""A{index}": (radius: {})"#,
            0.01 + 0.02 * f64::from(index)
        )
    };
    let many: Vec<_> = (0..100).map(sized).collect();
    let many = define(&many.iter().map(String::as_str).collect::<Vec<_>>());
    let radii: Vec<_> = many.meshes().map(|(_, mesh)| mesh.agent_radius).collect();
    assert!((4..=8).contains(&radii.len()), "{radii:?}");
    assert!(
        radii[0] >= 0.1 && radii[radii.len() - 1] >= 1.98,
        "{radii:?}"
    );
}

#[test]
fn chunks_that_end_on_the_largest_tile_join_for_every_size() {
    let definitions = define(&[GUARD, r#""Ogre": (radius: 1.1, height: 2.8)"#]);
    let tiles = definitions.meshes().filter_map(|(_, mesh)| mesh.tile_size);
    let tile = tiles.fold(0.0, f32::max);
    let empty = Ground::empty(&definitions).unwrap();
    let mut sim: Sim = Sim::new(&definitions, &empty, Settings::default()).unwrap();
    for x in [-tile, 0.0, tile] {
        let floor = Level::floor(Vec2::new(-60.0, -5.0), Vec2::new(60.0, 5.0), 0.0);
        let bounds = [Vec3::new(x, -5.0, -tile), Vec3::new(x + tile, 5.0, tile)];
        let chunk = Ground::bake_with(&definitions, floor, Some(bounds), |_| {});
        sim.load_chunk(&chunk.unwrap()).unwrap();
    }
    assert!(reaches(&sim, "Guard", at(6.0, 0.0)) && reaches(&sim, "Ogre", at(6.0, 0.0)));
}

#[test]
fn one_stored_mesh_serves_every_size_and_a_reload_may_add_a_size() {
    let definitions = define(&[GUARD, OGRE]);
    let mesh = NavMesh::bake(&rooms(), &BakeSettings::default()).unwrap();
    let ground = Ground::from_meshes(&definitions, vec![mesh], rooms()).unwrap();
    let sim: Sim = Sim::new(&definitions, &ground, Settings::default()).unwrap();
    assert!(reaches(&sim, "Ogre", at(-6.0, 6.0)));

    let mut sim = on(&definitions, rooms());
    sim.reload(&define(&[r#""Dog": (radius: 0.25)"#, GUARD, OGRE]))
        .unwrap();
    assert!(reaches(&sim, "Dog", at(6.0, 0.0)) && reaches(&sim, "Guard", at(6.0, 0.0)));
    assert!(!reaches(&sim, "Ogre", at(6.0, 0.0)));
}

fn warnings(sim: &mut Sim) -> Vec<String> {
    let events = play(sim, 0.1).into_iter();
    events
        .filter_map(|event| match event.kind {
            EventKind::Warning { message, .. } => Some(message.to_string()),
            _ => None,
        })
        .collect()
}

#[test]
fn an_actor_spawned_far_from_the_ground_is_a_warning_unless_the_world_streams() {
    let definitions = define(&[GUARD]);
    let far = Spawn::new("Guard", Vec3::new(1600.0, 160.0, -1600.0));
    let mut sim = on(&definitions, rooms());
    spawn(&mut sim, "Guard", 12.0, 0.0);
    assert_eq!(warnings(&mut sim), [""; 0]);
    sim.spawn(far.clone()).unwrap();
    assert!(warnings(&mut sim)[0].starts_with("(1600, 160, -1600) is more than 20 m"));

    let empty = Ground::empty(&definitions).unwrap();
    let mut sim = Sim::new(&definitions, &empty, Settings::default()).unwrap();
    sim.spawn(far).unwrap();
    assert_eq!(warnings(&mut sim), [""; 0]);
}
