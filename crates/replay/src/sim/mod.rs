//! The overlays, tables, trees and events of a `Sim`'s actors.

pub(crate) mod activity;
pub(crate) mod brains;
mod doors;
pub(crate) mod marks;
pub(crate) mod notes;
pub(crate) mod platforms;
mod queries;
pub(crate) mod tables;
pub(crate) mod tactics;
pub(crate) mod terrain;
pub(crate) mod why_not;

use glam::Vec3;
use skirmish::{ActorId, Game, Sim};

use crate::crowd::LIVE_STEP;
use crate::{Line, Overlays};

/// Draws the overlays of every actor and of the level, and the projectiles, through `line`.
///
/// [`Overlays::QUERIES`] shows the actors that are [watched](Sim::watch_queries). The navmeshes
/// seldom change, so they are drawn separately: see [`Terrain::draw`](crate::Terrain::draw).
pub fn draw_sim<G: Game>(sim: &Sim<G>, overlays: Overlays, mut line: impl FnMut(Line)) {
    for actor in sim.world().actors() {
        draw_actor(sim, actor.id(), overlays, &mut line);
    }
    for mark in marks::of_level(sim.world(), overlays) {
        mark.draw(Vec3::ZERO, 0.0, &mut line);
    }
    if overlays.contains(Overlays::PLATFORMS) {
        for mark in sim.world().platforms().flat_map(platforms::marks) {
            mark.draw(Vec3::ZERO, 0.0, &mut line);
        }
    }
    if overlays.contains(Overlays::WEAPONS) {
        for mark in marks::attacks(sim.world()) {
            mark.draw(Vec3::ZERO, 0.0, &mut line);
        }
    }
}

/// Draws the overlays of one actor through `line`. A stale id draws nothing.
pub fn draw_actor<G: Game>(
    sim: &Sim<G>,
    id: ActorId,
    overlays: Overlays,
    mut line: impl FnMut(Line),
) {
    let Some(actor) = sim.actor(id) else {
        return;
    };
    let weapons = marks::weapons(actor).filter(|_| overlays.contains(Overlays::WEAPONS));
    for mark in marks::of(sim, actor, LIVE_STEP, overlays)
        .into_iter()
        .chain(weapons)
    {
        mark.draw(actor.position(), actor.pose().yaw, &mut line);
    }
}
