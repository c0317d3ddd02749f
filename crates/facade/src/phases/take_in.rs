//! Phase 1: rebuilds changed ground, and tells the senses where everyone is.

use glam::Vec3;

use super::poses::Poses;
use crate::defs::Catalog;
use crate::state::Stores;

/// `viewers` is memory to reuse.
pub(crate) fn run(
    catalog: &Catalog,
    stores: &mut Stores,
    poses: &mut Poses,
    viewers: &mut Vec<Vec3>,
) {
    let Stores {
        terrain,
        actors,
        perception,
        settings,
        ..
    } = stores;
    terrain.update(settings.tile_budget as usize);

    viewers.clone_from(&settings.viewpoints);
    if catalog.kinds.iter().any(|(_, kind)| kind.def.viewer) {
        let watching = actors
            .iter()
            .filter(|(_, actor)| catalog.kinds[actor.kind].def.viewer);
        viewers.extend(watching.map(|(_, actor)| actor.pose.position));
    }
    poses.clear();
    for (id, actor) in actors.iter_mut() {
        poses.push(id, actor.pose);
        // Poses are checked as they come in, and an actor without senses needs no interval.
        let _ = perception.set_pose(id, actor.perceived_pose());
        let distances = viewers
            .iter()
            .map(|viewer| viewer.distance(actor.pose.position));
        actor.viewer_distance = distances.reduce(f32::min).unwrap_or(0.0);
        let interval = settings.interval_at(actor.viewer_distance);
        if std::mem::replace(&mut actor.interval, interval) != interval {
            let _ = perception.set_sight_interval(id, interval);
        }
    }
}
