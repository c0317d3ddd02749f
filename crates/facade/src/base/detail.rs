//! Level of detail: how often each actor senses and thinks.

use glam::Vec3;

use super::{ActorId, Actors, Kind, Poses, Settings, Table};

/// Memory that [`Detail::update`] reuses.
#[derive(Default)]
pub(crate) struct Detail {
    viewers: Vec<Vec3>,
    /// For each batch, the actors whose intervals have changed.
    changed: Vec<Vec<(ActorId, u32)>>,
}

impl Detail {
    /// Measures each actor's distance from the nearest viewer, and returns the actors whose
    /// intervals that changes. The same pass copies their `poses`.
    pub fn update(
        &mut self,
        actors: &mut Actors,
        poses: &mut Poses,
        kinds: &Table<Kind>,
        settings: &Settings,
    ) -> impl Iterator<Item = (ActorId, u32)> {
        self.viewers.clone_from(&settings.viewpoints);
        if kinds.iter().any(|(_, kind)| kind.def.viewer) {
            let watching = actors.iter().filter(|(_, it)| kinds[it.kind].def.viewer);
            (self.viewers).extend(watching.map(|(_, actor)| actor.pose.position));
        }
        let viewers = &self.viewers;
        poses.copy_from(actors, &mut self.changed, |id, actor, changed| {
            let distances = viewers.iter().map(|at| at.distance(actor.pose.position));
            actor.viewer_distance = distances.reduce(f32::min).unwrap_or(0.0);
            let interval = settings.interval_at(actor.viewer_distance);
            if std::mem::replace(&mut actor.interval, interval) != interval {
                changed.push((id, interval));
            }
        });
        self.changed.iter_mut().flat_map(|batch| batch.drain(..))
    }
}
