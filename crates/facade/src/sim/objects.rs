//! Adding, moving, disabling and removing smart objects, and finding cover as a level loads.

use super::error::check_point;
use super::{Sim, SimError};
use crate::base::Fault;
use crate::brain::Game;
use crate::motion_warp::{Pose, forward};
use crate::navmesh::NavMesh;
use crate::objects::CoverFinder;
use crate::smart_objects::{self, ObjectId};

fn check_pose(pose: Pose) -> Result<smart_objects::Pose, Fault> {
    check_point("position", pose.position)?;
    let yaw = Fault::unless("yaw", pose.yaw, true, "of radians")?;
    Ok(smart_objects::Pose::new(pose.position, forward(yaw)))
}

impl<G: Game> Sim<G> {
    /// Finds the cover on the level's meshes or a chunk's, for the archetypes that take any.
    pub(super) fn find_cover(&self, meshes: &[NavMesh]) {
        let takes_cover = |tree: u32| self.definitions.behaviors.takes_cover[tree as usize];
        let (cache, terrain) = (&self.stores.objects.cover_cache, &self.stores.terrain);
        for (_, kind) in self.definitions.kinds.iter() {
            if kind.tree.is_some_and(takes_cover) {
                CoverFinder::new(cache, terrain, kind).find_all(meshes);
            }
        }
    }

    /// Places a smart object of the definition with this name. It has no shape of its own, so a
    /// bench that must be walked round is also in the level, or is an obstacle.
    ///
    /// # Errors
    /// If the name is unknown, or the pose is not finite.
    pub fn add_object(&mut self, name: &str, pose: Pose) -> Result<ObjectId, SimError> {
        let definition = &self.definitions.objects.named(name)?.definition;
        let added = (self.stores.objects.objects).add(definition, check_pose(pose)?);
        Ok(added.map_err(Fault::new)?)
    }

    /// As [`add_object`](Self::add_object), for one that stands for an object of the engine's. After
    /// a restore, [`is_proxy`](crate::ObjectView::is_proxy) tells a plugin which it must match.
    ///
    /// # Errors
    /// As [`add_object`](Self::add_object).
    pub fn add_object_proxy(&mut self, name: &str, pose: Pose) -> Result<ObjectId, SimError> {
        let id = self.add_object(name, pose)?;
        self.stores.objects.proxies.insert(id);
        Ok(id)
    }

    /// Moves a smart object. Its occupants go with it, unless it jumps by several metres.
    ///
    /// # Errors
    /// If it is gone, or the pose is not finite.
    pub fn move_object(&mut self, id: ObjectId, pose: Pose) -> Result<(), SimError> {
        let moved = self.stores.objects.objects.set_pose(id, check_pose(pose)?);
        Ok(moved.map_err(Fault::new)?)
    }

    /// Takes a smart object out of use, which interrupts its users, or puts it back.
    ///
    /// # Errors
    /// If it is gone.
    pub fn set_object_enabled(&mut self, id: ObjectId, is_enabled: bool) -> Result<(), SimError> {
        let objects = &mut self.stores.objects.objects;
        let ended = match is_enabled {
            true => objects.enable(id).map(|()| Vec::new()),
            false => objects.disable(id),
        };
        let ended = ended.map_err(Fault::new)?;
        self.stores.objects(&self.definitions).end_claims(&ended);
        Ok(())
    }

    /// Removes a smart object, which interrupts its users, and says whether it was there.
    pub fn remove_object(&mut self, id: ObjectId) -> bool {
        self.stores.objects.proxies.remove(&id);
        let ended = self.stores.objects.objects.remove(id);
        let mut system = self.stores.objects(&self.definitions);
        ended.map(|ended| system.end_claims(&ended)).is_some()
    }
}
