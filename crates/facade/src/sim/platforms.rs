//! Adding, moving and removing platforms.

use super::error::check_point;
use super::{Sim, SimError};
use crate::base::{Fault, PlatformId};
use crate::brain::Game;
use crate::crowd::PlatformPose;
use crate::motion_warp::Pose;
use crate::terrain::Platform;

impl<G: Game> Sim<G> {
    /// Bakes a platform and puts it at its first waypoint. From the next step its stops join the
    /// ground that they meet, and any ground that lies where it stops is cut away.
    ///
    /// # Errors
    /// If a setting is out of range, or it has no room for any size of actor.
    pub fn add_platform(&mut self, platform: Platform) -> Result<PlatformId, SimError> {
        Ok(self.stores.terrain.add_platform(platform)?)
    }

    /// Takes a platform out of the level, and says whether it was there. Its riders walk to the
    /// nearest ground.
    pub fn remove_platform(&mut self, id: PlatformId) -> bool {
        self.stores.terrain.remove_platform(id)
    }

    /// Says where a platform with [`Service::Game`](crate::Service::Game) is in the next step.
    /// Agents step on and off while it rests within 15 cm of a stop. Read its
    /// [calls](crate::PlatformView::calls) to know where it is wanted.
    ///
    /// # Errors
    /// If it is gone or moves by itself, or a number is not finite.
    pub fn move_platform(&mut self, id: PlatformId, pose: Pose) -> Result<(), SimError> {
        check_point("position", pose.position)?;
        let yaw = Fault::unless("yaw", pose.yaw, true, "of radians")?;
        let pose = PlatformPose::new(pose.position, yaw);
        Ok(self.stores.terrain.set_platform_target(id, pose)?)
    }
}
