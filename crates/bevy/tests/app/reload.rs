//! Data files that change while the game runs.

use bevy::prelude::*;
use skirmish_bevy::{Problem, Reloaded, Status};

use crate::stage::{CAST, EXTRAS, Stage, assert_near, floor};

fn speed(stage: &mut Stage, walker: Entity) -> f32 {
    stage.transform(walker).translation = Vec3::X * -10.0;
    stage.send(walker, 10.0, 0.0);
    stage.play(1.5);
    stage.state(walker).unwrap().velocity.length().round()
}

fn reload(stage: &mut Stage, path: &str, text: &str) {
    let earlier = stage.heard::<Reloaded>().len();
    stage.save(path, text);
    stage.until(|stage| stage.heard::<Reloaded>().len() > earlier);
}

fn first_problem(stage: &mut Stage) -> String {
    stage.until(|stage| !stage.heard::<Problem>().is_empty());
    stage.heard::<Problem>()[0].text.clone()
}

#[test]
fn a_saved_include_changes_the_actors_that_are_there() {
    let mut stage = Stage::new();
    let walker = stage.actor("Walker", 0.0, 0.0);
    assert_eq!(speed(&mut stage, walker), 2.0);
    let id = stage.id(walker);
    reload(
        &mut stage,
        "extras.ron",
        &EXTRAS.replace("speed: 2", "speed: 5"),
    );
    assert_eq!((speed(&mut stage, walker), stage.id(walker)), (5.0, id));
}

#[test]
fn a_mistake_is_reported_with_its_place_and_leaves_the_old_files_running() {
    let mut stage = Stage::new();
    let walker = stage.actor("Walker", 0.0, 0.0);
    stage.save("extras.ron", &EXTRAS.replacen("speed: 2", "sped: 5", 1));
    let text = first_problem(&mut stage);
    assert!(
        text.starts_with("extras.ron:5:20:") && text.contains("`speed`"),
        "{text}"
    );
    assert_eq!(speed(&mut stage, walker), 2.0);
    assert_eq!(stage.skirmish().status(), Status::Running);
    assert_eq!(stage.heard::<Problem>().len(), 1);
    reload(
        &mut stage,
        "extras.ron",
        &EXTRAS.replace("speed: 2", "speed: 5"),
    );
    assert_eq!(speed(&mut stage, walker), 5.0);
}

#[test]
fn a_game_that_began_with_a_mistake_in_an_include_starts_once_that_is_mended() {
    let stage = Stage::bare();
    stage.save("extras.ron", "(archetypes: {");
    let mut stage = stage.loading("cast.ron");
    stage.spawn(floor());
    assert!(first_problem(&mut stage).starts_with("extras.ron:1:"));
    assert_eq!(stage.skirmish().status(), Status::Failed);
    stage.save("extras.ron", EXTRAS);
    stage.start();
}

#[test]
fn a_file_that_is_missing_or_outside_the_assets_is_named() {
    for (path, include, expected) in [
        ("nowhere.ron", "", "nowhere.ron"),
        (
            "own.ron",
            "gone.ron",
            "own.ron:1:12: there is no file `gone.ron`",
        ),
        ("own.ron", "../up.ron", "outside the assets folder"),
    ] {
        let stage = Stage::bare();
        stage.save("own.ron", &format!("(include: [{include:?}])"));
        let text = first_problem(&mut stage.loading(path));
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn changed_mesh_settings_bake_the_level_again() {
    let mut stage = Stage::new();
    assert!(stage.ground(10.0, 0.0).is_some());
    reload(&mut stage, "cast.ron", &CAST.replace("0.675", "3"));
    assert!(stage.ground(10.0, 0.0).is_none() && stage.ground(8.0, 0.0).is_some());
}

#[test]
fn settings_that_cannot_be_baked_leave_the_old_ground() {
    let mut stage = Stage::new();
    let too_wide = CAST.replace("0.675", "13").replace("0.33", "0.5");
    stage.save("cast.ron", &too_wide);
    let text = first_problem(&mut stage);
    assert!(text.contains("cannot bake the mesh `Level`"), "{text}");
    assert!(stage.ground(10.0, 0.0).is_some());
}

#[test]
fn an_entity_leaves_and_rejoins_with_its_archetype() {
    let mut stage = Stage::new();
    let walker = stage.actor("Walker", 3.0, 0.0);
    stage.update();
    reload(
        &mut stage,
        "extras.ron",
        &EXTRAS.replace("Walker", "Runner"),
    );
    assert_eq!(stage.state(walker), None);
    assert_eq!(stage.heard::<Reloaded>()[0].losses.len(), 1);
    reload(&mut stage, "extras.ron", EXTRAS);
    assert!(stage.state(walker).is_some());
    assert_near(stage.position(walker), Vec3::X * 3.0, 0.3);
}

#[test]
fn creating_a_missing_include_loads_it() {
    let stage = Stage::bare();
    stage.save("own.ron", r#"(include: ["cast.ron", "more/new.ron"])"#);
    let mut stage = stage.loading("own.ron");
    stage.spawn(floor());
    assert!(first_problem(&mut stage).contains("more/new.ron"));
    stage.play(0.5);
    stage.create("more/new.ron", r#"(archetypes: {"Newcomer": ()})"#);
    stage.start();
    assert!(stage.sim().definitions().archetype("Newcomer").is_ok());
    assert_eq!(stage.heard::<Problem>().len(), 1);
}

#[test]
fn a_piece_keeps_its_area_when_the_areas_are_renumbered() {
    let (mut stage, (slab, place)) = (Stage::without_level(), floor());
    stage.spawn((slab.area("Mud"), place));
    stage.start();
    let more = EXTRAS.replace(r#"["Mud"]"#, r#"["Ash", "Mud"]"#);
    reload(&mut stage, "extras.ron", &more);
    stage.rebuild();
    let mud = stage.sim().definitions().area("Mud").unwrap();
    let polygons = stage.sim().world().meshes()[0].polygons();
    assert_eq!(polygons.map(|polygon| polygon.area()).max(), Some(mud));
}
