//! Level of detail: how often each actor senses and thinks.

use glam::Vec3;

use super::{ActorId, Actors, Kind, Settings, Table};

/// Measures each actor's distance from the nearest viewer, and tells `changed` of each actor
/// whose interval that changes. `viewers` is memory to reuse.
pub(crate) fn update_detail(
    actors: &mut Actors,
    kinds: &Table<Kind>,
    settings: &Settings,
    viewers: &mut Vec<Vec3>,
    mut changed: impl FnMut(ActorId, u32),
) {
    viewers.clone_from(&settings.viewpoints);
    if kinds.iter().any(|(_, kind)| kind.def.viewer) {
        let watching = actors
            .iter()
            .filter(|(_, actor)| kinds[actor.kind].def.viewer);
        viewers.extend(watching.map(|(_, actor)| actor.pose.position));
    }
    for (id, actor) in actors.iter_mut() {
        let distances = viewers.iter().map(|at| at.distance(actor.pose.position));
        actor.viewer_distance = distances.reduce(f32::min).unwrap_or(0.0);
        let interval = settings.interval_at(actor.viewer_distance);
        if std::mem::replace(&mut actor.interval, interval) != interval {
            changed(id, interval);
        }
    }
}
