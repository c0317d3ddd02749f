//! How sound travels through the game's level.

use crate::{LineOfSight, OpenGround, Ray};
use glam::Vec3;

/// The straight line from a noise to a listener.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoundRay<Id> {
    /// The noise, raised clear of the floor.
    pub from: Vec3,
    /// The listener's ear.
    pub to: Vec3,
    /// Who listens.
    pub listener: Id,
    /// Who made the noise, if anyone.
    pub instigator: Option<Id>,
    /// A path longer than this makes no difference, so a search may stop there.
    pub reach: f32,
}

/// The shortest way from a noise to a listener that passes through no wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoundPath {
    /// In metres.
    pub length: f32,
    /// The corner nearest to the listener, where the noise seems to come from. With none, the noise
    /// is heard at its own place.
    pub last_corner: Option<Vec3>,
}

impl SoundPath {
    /// A path of `length` metres.
    pub fn new(length: f32, last_corner: Option<Vec3>) -> Self {
        Self {
            length,
            last_corner,
        }
    }
}

/// What lies between a noise and a listener. It is asked only about listeners with
/// [occlusion](crate::OcclusionSettings) who would hear the noise on open ground.
///
/// Questions come in no particular order, and from several threads under the `rayon` feature.
#[doc(alias = "sound_propagation", alias = "occlusion")]
pub trait Acoustics<Id>: Sync {
    /// How many walls, floors and shut doors the ray passes through. Actors do not count.
    fn walls(&self, ray: &SoundRay<Id>) -> u32;

    /// The way round, as along a navmesh. It is asked for only where there are walls. By default
    /// there is none.
    fn path(&self, _ray: &SoundRay<Id>) -> Option<SoundPath> {
        None
    }
}

impl<Id> Acoustics<Id> for OpenGround {
    fn walls(&self, _: &SoundRay<Id>) -> u32 {
        0
    }
}

/// Takes whatever blocks sight for one wall.
pub(crate) struct BySight<'a, L: ?Sized>(pub &'a L);

impl<Id: Copy, L: LineOfSight<Id> + ?Sized> Acoustics<Id> for BySight<'_, L> {
    fn walls(&self, ray: &SoundRay<Id>) -> u32 {
        u32::from(!self.0.is_clear(&Ray {
            from: ray.to,
            to: ray.from,
            listener: ray.listener,
            target: ray.instigator.unwrap_or(ray.listener),
        }))
    }
}
