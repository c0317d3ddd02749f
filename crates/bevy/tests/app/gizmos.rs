//! The overlays, as the lines that reach Bevy.

use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy_gizmos::{GizmoAsset, GizmoPlugin};
use skirmish_bevy::prelude::*;

use crate::stage::{Stage, floor};

fn line_ends(stage: &mut Stage, choose: impl FnOnce(&mut DebugOverlays)) -> Vec<Vec3> {
    choose(&mut stage.world_mut().resource_mut());
    stage.play(0.1);
    let assets = stage.world().resource::<Assets<GizmoAsset>>().iter();
    let ends = assets.flat_map(|(_, asset)| asset.buffer().list_positions.clone());
    ends.collect()
}

#[test]
fn only_the_chosen_overlays_of_the_chosen_actor_are_drawn() {
    let mut stage = Stage::bare();
    stage.add_plugins((MeshPlugin, GizmoPlugin));
    let mut stage = stage.loading("cast.ron");
    stage.spawn(floor());
    let walkers = [-5.0, 5.0].map(|z| stage.actor("Walker", -9.0, z));
    stage.start();
    stage.send(walkers[0], 9.0, -5.0);
    stage.send(walkers[1], 9.0, 5.0);
    let sides = |ends: Vec<Vec3>| [-1.0, 1.0].map(|side| ends.iter().any(|end| end.z * side > 0.0));

    assert_eq!(line_ends(&mut stage, |_| {}), []);
    let routes = line_ends(&mut stage, |overlays| overlays.actors = Overlays::PATHS);
    assert!(routes.iter().all(|end| end.z.abs() < 7.0));
    assert_eq!(sides(routes), [true, true]);
    let route = line_ends(&mut stage, |overlays| overlays.only = Some(walkers[1]));
    assert_eq!(sides(route), [false, true]);
    let with_mesh = line_ends(&mut stage, |overlays| overlays.navmesh = true);
    assert!(with_mesh.iter().any(|end| end.z < -10.0));
}
