//! The platforms, in a lasting save. They are baked again, and joined to whatever ground there is.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Platforms;
use crate::adapters::crowd_navmesh::{PlatformRoute, Shuttle};
use crate::base::Losses;
use crate::crowd::PlatformPose;
use crate::navmesh::Flags;
use crate::terrain::{Surface, Terrain};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Section {
    platforms: Vec<Platform>,
    issued: u32,
}

#[derive(Serialize, Deserialize)]
struct Platform {
    id: u32,
    /// The corners, the area and the blocked channels of each triangle.
    faces: Vec<([Vec3; 3], Option<u8>, u32)>,
    route: PlatformRoute,
    capacity: Option<u16>,
    flags: u32,
    shuttle: Shuttle,
    pose: PlatformPose,
    target: PlatformPose,
    open_stop: Option<u16>,
}

impl Section {
    pub fn of(
        Platforms {
            nav,
            placed,
            issued,
        }: &Platforms,
    ) -> Self {
        let platforms = nav.iter().zip(placed).map(|(nav, placed)| {
            let faces = placed.def.scenery.faces().iter().map(|(corners, surface)| {
                (
                    *corners,
                    surface.area.map(|area| area.0),
                    surface.blocks.bits(),
                )
            });
            Platform {
                id: nav.id(),
                faces: faces.collect(),
                route: placed.def.route.clone(),
                capacity: placed.def.capacity,
                flags: placed.def.flags.bits(),
                shuttle: placed.shuttle,
                pose: nav.pose,
                target: placed.target,
                open_stop: nav.open_stop,
            }
        });
        Self {
            platforms: platforms.collect(),
            issued: *issued,
        }
    }

    /// Puts them in place of the terrain's own. `surface` reads a saved area and channels.
    pub fn restore(
        mut self,
        terrain: &mut Terrain,
        surface: impl Fn(Option<u8>, u32, &mut Losses) -> Surface,
        losses: &mut Losses,
    ) {
        let mut former = std::mem::take(&mut terrain.platforms);
        (former.nav.iter_mut()).for_each(|nav| nav.disconnect(&mut terrain.meshes));
        terrain.platforms.issued = self.issued;
        self.platforms.sort_by_key(|saved| saved.id);
        for saved in self.platforms {
            let faces = saved.faces.into_iter();
            let faces =
                faces.map(|(corners, area, blocks)| (corners, surface(area, blocks, losses)));
            let def = super::Platform {
                scenery: Arc::new(faces.collect()),
                route: saved.route,
                capacity: saved.capacity,
                flags: Flags::from_bits_retain(saved.flags),
            };
            match former.build(saved.id, Arc::new(def), &terrain.meshes) {
                Ok((mut nav, mut placed)) => {
                    (nav.pose, nav.open_stop) = (saved.pose, saved.open_stop);
                    (placed.target, placed.shuttle) = (saved.target, saved.shuttle);
                    terrain.platforms.push((nav, placed));
                }
                Err(error) => losses.add_ground(format!("a platform was dropped: {error}")),
            }
        }
    }
}
