//! Entities that are smart objects.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use skirmish::motion_warp::{Pose, wrap};
use skirmish::smart_objects::ObjectId;
use skirmish::{Game, ObjectView, Sim, SimError};

use crate::Skirmish;
use crate::convert::{WorldTransforms, yaw_of};
use crate::messages::Problems;

/// A yaw that comes back from the simulation differs by its rounding, which is less than this.
const SAME_YAW: f32 = 1e-4;

/// Something that agents use, such as a bench or a turret. It follows its entity's transform, and
/// its occupants go with it. It has no shape: add an `Obstacle` if agents must walk round it.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[require(Transform)]
pub struct SmartObject {
    name: String,
    /// Whether it can be used. Default true. Taking it out of use interrupts its users.
    pub is_enabled: bool,
}

impl SmartObject {
    /// One of the `objects` of the data files.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            is_enabled: true,
        }
    }

    fn is_at(&self, pose: Pose, object: &ObjectView<'_>) -> bool {
        object.name == self.name
            && object.pose.position == pose.position
            && wrap(object.pose.yaw - pose.yaw).abs() < SAME_YAW
    }
}

fn place_of(pose: Pose) -> [u32; 3] {
    pose.position.to_array().map(f32::to_bits)
}

/// Gives each entity one proxy object, and removes the other proxies. They are read back in each
/// step, since a restore replaces them with the saved ones.
pub(crate) fn sync<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    objects: Query<(Entity, &SmartObject)>,
    placements: WorldTransforms,
    mut placed: Local<BTreeMap<Entity, ObjectId>>,
    mut problems: Problems,
) {
    let Some(sim) = skirmish.sim_mut() else {
        return;
    };
    let earlier = std::mem::take(&mut *placed);
    let proxies = sim.world().objects().filter(|object| object.is_proxy);
    let mut free: BTreeMap<ObjectId, ObjectView<'_>> = proxies.map(|it| (it.id, it)).collect();
    let places: BTreeMap<_, _> = (free.values())
        .map(|object| ((object.name, place_of(object.pose)), object.id))
        .collect();
    // Sorted, so that ids do not depend on which other components the entities have.
    let mut entities: Vec<(Entity, &SmartObject)> = objects.iter().collect();
    entities.sort_by_key(|(entity, _)| entity.index());
    // After a restore, match by place first, and only then by the id that an entity had.
    let mut wanted = Vec::new();
    for (entity, object) in entities {
        let pose = (placements.of(entity)).map(|it| Pose::new(it.translation, yaw_of(it)));
        let same = pose.as_ref().ok().and_then(|&pose| {
            let by_place = places.get(&(object.name.as_str(), place_of(pose)));
            let mut ids = earlier.get(&entity).into_iter().chain(by_place).copied();
            ids.find(|id| free.get(id).is_some_and(|it| object.is_at(pose, it)))
        });
        if let Some(id) = same {
            free.remove(&id);
        }
        wanted.push((entity, object, pose, same));
    }
    for (entity, object, _, own) in wanted.iter_mut().filter(|it| it.3.is_none()) {
        let is_alike = |id: &ObjectId| free.get(id).is_some_and(|it| it.name == object.name);
        *own = earlier.get(&*entity).copied().filter(is_alike);
        if let Some(id) = *own {
            free.remove(&id);
        }
    }
    let stale: Vec<ObjectId> = free.into_keys().collect();
    for id in stale {
        sim.remove_object(id);
    }
    for (entity, object, pose, own) in wanted {
        // If its transform is invalid, it stays where it was.
        let id = pose.and_then(|pose| Ok(place(sim, own, object, pose)?));
        let id = problems.report_once(entity, id);
        placed.extend(id.or(own).map(|id| (entity, id)));
    }
}

fn place<G: Game>(
    sim: &mut Sim<G>,
    own: Option<ObjectId>,
    object: &SmartObject,
    pose: Pose,
) -> Result<ObjectId, SimError> {
    let id = match own {
        Some(id) => id,
        None => sim.add_object_proxy(&object.name, pose)?,
    };
    let present = sim.world().object(id);
    let is_in_place = present.is_some_and(|it| object.is_at(pose, &it));
    if !is_in_place {
        sim.move_object(id, pose)?;
    }
    sim.set_object_enabled(id, object.is_enabled)?;
    Ok(id)
}
