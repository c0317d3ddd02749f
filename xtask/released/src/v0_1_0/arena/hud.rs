//! The list of keys, and a line on how the fight and the data files stand.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use skirmish_bevy::prelude::*;
use skirmish_bevy::{Problem, Reloaded};

use crate::player::Player;

pub const DIM: Color = Color::srgb_u8(140, 148, 162);

const KEYS: &str = "WASD move
J    attack
K    block
L    sidestep
C    drop a crate
P    pause
R    restart";

#[derive(Component)]
struct Standing;

#[derive(Component)]
struct Mistake;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (report, show_mistake))
        .add_systems(Update, pause.run_if(input_just_pressed(KeyCode::KeyP)));
}

/// A dark panel, which `place` puts in a corner.
pub fn corner(place: impl FnOnce(&mut Node)) -> impl Bundle {
    let mut node = Node {
        position_type: PositionType::Absolute,
        flex_direction: FlexDirection::Column,
        padding: px(10).all(),
        max_width: percent(80),
        ..default()
    };
    place(&mut node);
    (node, BackgroundColor(Color::BLACK.with_alpha(0.75)))
}

fn spawn(mut commands: Commands) {
    let text = |text: &str| (Text::new(text), TextFont::from_font_size(15.0));
    commands
        .spawn(corner(|node| (node.top, node.left) = (px(12), px(12))))
        .with_child(text(KEYS));
    let mistake = (
        TextSpan::default(),
        TextFont::from_font_size(15.0),
        TextColor(Color::srgb_u8(255, 128, 112)),
        Mistake,
    );
    commands
        .spawn(corner(|node| (node.bottom, node.left) = (px(12), px(12))))
        .with_child((text("Loading"), Standing, children![mistake]));
}

fn pause(mut time: ResMut<Time<Virtual>>) {
    time.toggle();
}

fn report(
    skirmish: Res<Skirmish>,
    player: Option<Single<Entity, With<Player>>>,
    mut text: Single<&mut Text, With<Standing>>,
) {
    let hero = player.and_then(|player| skirmish.actor(*player));
    let (Some(sim), Some(hero)) = (skirmish.sim(), hero) else {
        return;
    };
    let living = sim.world().actors().filter(|actor| actor.is_alive());
    let is_cooling = hero.tags().any(|tag| tag == "Hero.Cooldown.Attack");
    let sword = if is_cooling { "recovering" } else { "ready" };
    text.set_if_neq(Text(match living.count() {
        _ if !hero.is_alive() => "You have fallen. Press R".into(),
        1 => "You have won. Press R".into(),
        count => format!("Guardians: {}   Sword: {sword}", count - 1),
    }));
}

/// Shows the latest problem, until files without it have taken effect.
fn show_mistake(
    mut problems: MessageReader<Problem>,
    mut reloads: MessageReader<Reloaded>,
    skirmish: Res<Skirmish>,
    mut was_running: Local<bool>,
    mut text: Single<&mut TextSpan, With<Mistake>>,
) {
    let is_running = skirmish.sim().is_some();
    let has_started = std::mem::replace(&mut *was_running, is_running) != is_running;
    if reloads.read().count() > 0 || has_started {
        text.0.clear();
    }
    if let Some(problem) = problems.read().last() {
        text.0 = format!("\n{}", problem.text);
    }
}
