//! The number keys switch the debugger's overlays, and a list shows which are on.

use bevy::prelude::*;
use skirmish_bevy::prelude::*;

use crate::hud::{DIM, corner};

/// The navmesh belongs to no actor, so it has no flag.
const SWITCHES: [(KeyCode, &str, Option<Overlays>); 9] = [
    (KeyCode::Digit1, "navmesh", None),
    (KeyCode::Digit2, "paths", Some(Overlays::PATHS)),
    (KeyCode::Digit3, "avoidance", Some(Overlays::AVOIDANCE)),
    (KeyCode::Digit4, "queries", Some(Overlays::QUERIES)),
    (KeyCode::Digit5, "claims", Some(Overlays::CLAIMS)),
    (KeyCode::Digit6, "sight", Some(Overlays::SIGHT)),
    (KeyCode::Digit7, "memories", Some(Overlays::STIMULI)),
    (KeyCode::Digit8, "warps", Some(Overlays::WARPS)),
    (KeyCode::Digit9, "weapons", Some(Overlays::WEAPONS)),
];

#[derive(Component)]
struct Switch(KeyCode, Option<Overlays>);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, list).add_systems(Update, switch);
}

fn list(mut commands: Commands) {
    let panel = commands.spawn(corner(|node| (node.top, node.right) = (px(12), px(12))));
    let panel = panel.id();
    for (number, (key, name, flag)) in (1..).zip(SWITCHES) {
        commands.spawn((
            Text(format!("{number} {name}")),
            TextFont::from_font_size(15.0),
            TextColor(DIM),
            Switch(key, flag),
            ChildOf(panel),
        ));
    }
}

fn switch(
    keys: Res<ButtonInput<KeyCode>>,
    mut overlays: ResMut<DebugOverlays>,
    mut switches: Query<(&Switch, &mut TextColor)>,
) {
    for (&Switch(key, flag), mut color) in &mut switches {
        if !keys.just_pressed(key) {
            continue;
        }
        match flag {
            Some(flag) => overlays.actors.toggle(flag),
            None => overlays.navmesh ^= true,
        }
        let is_on = flag.map_or(overlays.navmesh, |flag| overlays.actors.contains(flag));
        color.0 = if is_on { Color::WHITE } else { DIM };
    }
}
