//! The guardian fight in 3D, with the hero on the keyboard.
//!
//! It plays the built-in scenario's files, or those of the scenario file that it is given, and
//! takes up each edit as it is saved.

mod hud;
mod level;
mod looks;
mod overlays;
mod player;
mod tags;

use std::path::{Path, PathBuf};

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use skirmish_bevy::prelude::*;
use skirmish_bevy::skirmish::Body;
use skirmish_bevy::skirmish::load::Loader;

use crate::player::Player;

const BUILT_IN: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../crates/facade/scenarios/guardian.ron"
);

const GUARDIANS: [Vec3; 4] = [
    Vec3::new(10.0, 1.2, -10.0),
    Vec3::new(-12.0, 0.0, -1.0),
    Vec3::new(-4.0, 0.0, 11.0),
    Vec3::new(11.0, 0.0, 7.0),
];

fn main() -> Result<AppExit> {
    let given = std::env::args_os().nth(1);
    let file = std::path::absolute(given.map_or(BUILT_IN.into(), PathBuf::from))?;
    let (folder, name) = (file.parent().zip(file.file_name())).ok_or("give a scenario file")?;
    let assets = AssetPlugin {
        file_path: folder.to_string_lossy().into(),
        ..default()
    };
    let window = WindowPlugin {
        primary_window: Some(Window {
            title: "Skirmish arena".into(),
            ..default()
        }),
        ..default()
    };
    let exit = App::new()
        .add_plugins(DefaultPlugins.set(assets).set(window))
        .add_plugins(SkirmishPlugin::with_loader(
            Path::new(name).to_owned(),
            loader(),
        ))
        .add_plugins((level::plugin, player::plugin, looks::plugin))
        .add_plugins((tags::plugin, overlays::plugin, hud::plugin))
        .add_systems(Startup, start_fight)
        .add_systems(
            Update,
            start_fight.run_if(input_just_pressed(KeyCode::KeyR)),
        )
        .run();
    Ok(exit)
}

/// Adds a `Player` to what the files define: their hero, but with no brain and moved by the game.
fn loader() -> Loader {
    let mut loader = Loader::new();
    loader.with(|blueprint| {
        blueprint.extend("Player", "Hero", |player| {
            (player.body, player.tree, player.senses) = (Body::External, None, None);
        });
    });
    loader
}

type OfTheFight = Or<(With<Actor>, With<Obstacle>)>;

fn start_fight(mut commands: Commands, earlier: Query<Entity, OfTheFight>) {
    for entity in &earlier {
        commands.entity(entity).despawn();
    }
    commands.spawn((Actor::new("Player"), Visibility::default(), Player));
    for place in GUARDIANS {
        let transform = Transform::from_translation(place).looking_to(-place.with_y(0.0), Vec3::Y);
        commands.spawn((Actor::new("Guardian"), Visibility::default(), transform));
    }
}
