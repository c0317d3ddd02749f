//! Moves the platforms, and with them all that stands on them.

use crate::adapters::crowd_navmesh::NavSurface;
use crate::base::{Actors, Bodies, Body, Kind, Table};
use crate::motion_warp::wrap;
use crate::navmesh::Filter;
use crate::terrain::Terrain;

/// It comes first in a step, so that all the rest sees one pose of each platform.
pub(crate) fn move_platforms(
    terrain: &mut Terrain,
    actors: &mut Actors,
    bodies: &mut Bodies,
    (kinds, filters): (&Table<Kind>, &[Filter]),
    dt: f32,
) {
    if terrain.platforms().nav.is_empty() {
        return;
    }
    let (crowd, before) = (&mut bodies.crowd, terrain.platforms().nav.clone());
    // New actors and goals were placed by where the platforms stood.
    crowd.carry_riders(&NavSurface::new(terrain.meshes(), filters).with_platforms(&before));
    let mut calls: Vec<_> = crowd.agents().filter_map(|it| it.platform_call()).collect();
    calls.sort_by_key(|call| call.platform);
    terrain.move_platforms(&calls, dt);

    let now = &terrain.platforms().nav;
    let moved = || {
        before
            .iter()
            .zip(now)
            .filter(|(old, new)| old.pose != new.pose)
    };
    if moved().next().is_none() {
        return;
    }
    crowd.carry_riders(&NavSurface::new(terrain.meshes(), filters).with_platforms(now));
    for (_, actor) in actors.iter_mut() {
        let agent = actor.agent.and_then(|agent| crowd.agent(agent));
        let under = moved().find(|(old, _)| match agent {
            Some(agent) => agent.platform() == Some(old.id()),
            None => old.is_under(actor.pose.position),
        });
        let Some((old, new)) = under else { continue };
        let body = kinds[actor.kind].def.body;
        if body == Body::Simulated {
            let carried = || old.pose.carry(actor.pose.position, new.pose);
            actor.pose.position = agent.map_or_else(carried, |agent| agent.position());
        }
        if body != Body::External {
            actor.pose.yaw = wrap(actor.pose.yaw + (new.pose.yaw - old.pose.yaw));
        }
        if let Some(patrol) = &mut actor.patrol {
            let carry = |&point| match old.is_under(point) {
                true => old.pose.carry(point, new.pose),
                false => point,
            };
            *patrol = patrol.iter().map(carry).collect();
        }
    }
}
