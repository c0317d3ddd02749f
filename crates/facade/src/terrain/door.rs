//! A door as a fixture. The `doors` feature has actors open it.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Channels, Prism};
use crate::base::{Fault, fingerprint};
use crate::navmesh::{self, DoorState, Filter, NavMesh, Reach, Shape};

/// How an actor opens a door.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Opening {
    /// It waits this many seconds.
    Time(f32),
    /// It plays the montage of this name to its end.
    Montage(String),
    /// It waits until the game calls [`Sim::set_door`](crate::Sim::set_door).
    Game,
}

impl Default for Opening {
    fn default() -> Self {
        Self::Time(0.5)
    }
}

/// A door, gate or force field. Opening and shutting it rebuilds no tile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias("SmartLink", "gate"))]
pub struct Door {
    /// What it fills when it is shut.
    pub shape: Shape,
    /// How it stands now. Default `Shut`.
    pub state: DoorState,
    /// The [key](crate::FilterDef::keys) that opens it when it is locked. By default none does.
    pub key: Option<String>,
    /// How an actor opens it. Default `Time(0.5)`.
    pub opening: Opening,
    /// How many seconds after it was opened it goes back to how it was. By default it stays open.
    pub shuts_after: Option<f32>,
    /// The channels that it blocks unless it is open. Default: all.
    pub blocks: Channels,
}

impl Door {
    /// The longest time that a door takes, in seconds.
    const MAX_SECONDS: f32 = 1e9;

    /// A door with the defaults.
    pub fn new(shape: Shape, state: DoorState) -> Self {
        Self {
            shape,
            state,
            key: None,
            opening: Opening::default(),
            shuts_after: None,
            blocks: Channels::all(),
        }
    }

    /// Checks all but the shape. `find_montage` fails for a name that is not a montage's.
    pub(crate) fn check<T>(
        &self,
        find_montage: impl FnOnce(&str) -> Result<T, Fault>,
    ) -> Result<(), Fault> {
        let seconds = |field, value: f32| {
            let is_valid = (0.0..=Self::MAX_SECONDS).contains(&value);
            Fault::unless(field, value, is_valid, "from 0 to 1e9 seconds").map(drop)
        };
        match &self.opening {
            Opening::Time(time) => seconds("opening", *time)?,
            Opening::Montage(name) => drop(find_montage(name)?),
            Opening::Game => {}
        }
        self.shuts_after
            .map_or(Ok(()), |time| seconds("shuts_after", time))
    }

    pub(crate) fn on_mesh(&self) -> navmesh::Door {
        let mut door = navmesh::Door::new(self.shape.clone(), self.state);
        door.key = self.key.as_deref().map(key_named);
        door
    }

    /// The middle of its foot.
    pub(crate) fn position(&self) -> Vec3 {
        Doorway::of(self).foot
    }

    /// Whether it is in the way of anyone who walks on one of these meshes.
    pub(crate) fn touches_ground(&self, meshes: &[NavMesh]) -> bool {
        let Doorway {
            leaf: prism,
            foot,
            radius: size,
        } = Doorway::of(self);
        meshes.iter().any(|mesh| {
            let Some(body) = mesh.bake_settings() else {
                return false;
            };
            let (low, high) = (prism.bottom - body.agent_height, prism.top);
            let middle = foot.with_y(low.midpoint(high));
            // A floor that is flush with the top is above the door.
            let reach = Reach::new(size + body.agent_radius, (high - low) / 2.0 - 0.01);
            let corners = prism
                .outline
                .iter()
                .map(|it| middle.with_x(it.x).with_z(it.y));
            corners.chain([middle]).any(|point| {
                let ground = mesh.nearest(point, reach, &Filter::new());
                ground.is_some_and(|it| prism.distance_to(it.position.xz()) < body.agent_radius)
            })
        })
    }
}

/// The space that a door fills, worked out once.
#[derive(Clone, Debug)]
pub(crate) struct Doorway {
    pub leaf: Prism,
    /// The middle of its foot.
    pub foot: Vec3,
    /// From there to its furthest corner, seen from above.
    pub radius: f32,
}

impl Doorway {
    pub fn of(door: &Door) -> Self {
        let leaf = Prism::of(&door.shape);
        let middle = leaf.outline.iter().sum::<glam::Vec2>() / leaf.outline.len() as f32;
        let corners = leaf.outline.iter().map(|corner| corner.distance(middle));
        Self {
            foot: Vec3::new(middle.x, leaf.bottom, middle.y),
            radius: corners.fold(0.0, f32::max),
            leaf,
        }
    }
}

/// The number that navmeshes know a key by.
pub(super) fn key_named(name: &str) -> u64 {
    fingerprint(&name)
}
