//! The debugger's overlays, drawn with Bevy's gizmos.

use bevy_app::{App, FixedUpdate, PostUpdate};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::GizmoPlugin;
use bevy_gizmos::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use skirmish::{ActorView, Game};
pub use skirmish_replay::Overlays;
use skirmish_replay::{Line, Terrain, draw_actor, draw_sim};

use crate::{Skirmish, SkirmishSystems, ToBevy};

/// Lines are raised by this many metres, so that the floor does not hide those that lie on it.
const LIFT: f32 = 0.05;

/// What is drawn with gizmos. By default nothing is.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugOverlays {
    /// The navmeshes, links and obstacles.
    pub navmesh: bool,
    /// Sight, routes, avoidance, query scores, weapons and the rest.
    pub actors: Overlays,
    /// If set, only this actor's overlays are drawn.
    pub only: Option<Entity>,
}

/// The overlays' gizmo group. Use it to set their line width and depth bias.
#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct SkirmishGizmos;

pub(crate) fn add_to<G: Game>(app: &mut App) {
    app.init_resource::<DebugOverlays>();
    // Cargo may turn the feature on for a server too, which has no gizmos.
    if app.is_plugin_added::<GizmoPlugin>() {
        let watch = watch_queries::<G>.after(SkirmishSystems::TakeIn);
        app.init_gizmo_group::<SkirmishGizmos>()
            .add_systems(FixedUpdate, watch.before(SkirmishSystems::Think))
            .add_systems(PostUpdate, draw::<G>);
    }
}

/// A query's scores are kept only for the actors that are watched as it runs.
fn watch_queries<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    overlays: Res<DebugOverlays>,
    mut was_watching: Local<bool>,
) {
    let is_watching = overlays.actors.contains(Overlays::QUERIES);
    // While the overlay is off, leave the game's own watch list alone.
    if !std::mem::replace(&mut *was_watching, is_watching) && !is_watching {
        return;
    }
    let is_shown = |entity| is_watching && overlays.only.is_none_or(|only| only == entity);
    let by_entity = skirmish.bindings.by_entity.iter();
    let ids: Vec<_> = by_entity
        .filter_map(|(entity, binding)| is_shown(*entity).then_some(binding.id))
        .collect();
    if let Some(sim) = skirmish.sim_mut() {
        sim.watch_queries(ids);
    }
}

fn draw<G: Game>(
    skirmish: Res<Skirmish<G>>,
    overlays: Res<DebugOverlays>,
    mut gizmos: Gizmos<SkirmishGizmos>,
) {
    let Some(sim) = skirmish.sim() else {
        return;
    };
    let mut line = |line: Line| {
        let [start, end] = [line.start, line.end].map(|point| point.to_bevy() + Vec3::Y * LIFT);
        gizmos.line(
            start,
            end,
            Color::srgb_u8(line.color.0[0], line.color.0[1], line.color.0[2]),
        );
    };
    if overlays.navmesh {
        Terrain::from(sim.world()).draw(&mut line);
    }
    match overlays.only {
        _ if overlays.actors.is_empty() => {}
        None => draw_sim(sim, overlays.actors, line),
        Some(entity) => {
            if let Some(id) = skirmish.actor(entity).map(ActorView::id) {
                draw_actor(sim, id, overlays.actors, line);
            }
        }
    }
}
