//! Keeps a proxy for each smart object in the tree.

use godot::prelude::*;
use skirmish::motion_warp::Pose;
use skirmish::smart_objects::ObjectId;

use crate::convert::to_pose;
use crate::dynamic::is_present;
use crate::nodes::SkirmishSmartObject;
use crate::report::{Cause, ReportOnce};
use crate::session::Sim;

struct Entry {
    node: Gd<SkirmishSmartObject>,
    /// Its proxy, and where that was last put.
    placed: Option<(ObjectId, Pose)>,
    errors: ReportOnce,
}

#[derive(Default)]
pub struct Objects {
    entries: Vec<Entry>,
}

impl Objects {
    pub fn add(&mut self, node: Gd<SkirmishSmartObject>) {
        let is_known = |entry: &Entry| entry.node.instance_id_unchecked() == node.instance_id();
        if !self.entries.iter().any(is_known) {
            self.entries.push(Entry {
                node,
                placed: None,
                errors: ReportOnce::default(),
            });
        }
    }

    pub fn node(&self, id: ObjectId) -> Option<InstanceId> {
        let has_id = |entry: &&Entry| entry.placed.is_some_and(|it| it.0 == id);
        Some(
            self.entries
                .iter()
                .find(has_id)?
                .node
                .instance_id_unchecked(),
        )
    }

    pub fn update(&mut self, sim: &mut Sim) {
        for gone in self.entries.extract_if(.., |it| !is_present(&it.node)) {
            if let Some((id, _)) = gone.placed {
                sim.remove_object(id);
            }
        }
        for entry in &mut self.entries {
            let outcome = entry.update(sim);
            entry.errors.check(&entry.node, outcome);
        }
    }

    /// After a restore, gives each node the saved proxy at its place, and removes the rest.
    pub fn match_restored(&mut self, sim: &mut Sim) {
        let proxies = sim.world().objects().filter(|object| object.is_proxy);
        let mut free: Vec<_> = proxies.map(|it| (it.id, it.pose)).collect();
        self.entries.retain(|entry| is_present(&entry.node));
        for entry in &mut self.entries {
            let place = to_pose(entry.node.get_global_transform()).position;
            let found = free.iter().position(|(_, pose)| pose.position == place);
            entry.placed = found.map(|index| free.remove(index));
        }
        for (id, _) in free {
            sim.remove_object(id);
        }
    }
}

impl Entry {
    fn update(&mut self, sim: &mut Sim) -> Result<(), Cause> {
        let pose = to_pose(self.node.get_global_transform());
        let node = self.node.bind();
        let name = node.definition.to_string();
        // A script may have changed the definition, or a reload may have removed it.
        let is_stale = |id| sim.world().object(id).is_none_or(|it| it.name != name);
        if let Some((id, _)) = self.placed.take_if(|(id, _)| is_stale(*id)) {
            sim.remove_object(id);
        }
        let id = match self.placed {
            Some((id, earlier)) if earlier == pose => id,
            Some((id, _)) => sim.move_object(id, pose).map(|()| id)?,
            None => sim.add_object_proxy(&name, pose)?,
        };
        self.placed = Some((id, pose));
        Ok(sim.set_object_enabled(id, node.enabled)?)
    }
}
