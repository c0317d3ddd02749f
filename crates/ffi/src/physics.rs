//! The game's own ray casts.

use std::ffi::c_void;

use skirmish::{GameData, Geometry, Solid, glam};
use smallvec::SmallVec;

use crate::ids::{ActorId, Id};
use crate::types::{Channels, Vec3};

/// What is moved along a probe.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProbeKind {
    /// A point.
    Ray,
    /// A ball, whose radius is `half_extents.x`.
    Sphere,
    /// A box along the world's axes.
    Box,
    /// A standing capsule, whose radius is `half_extents.x`. Its height includes the caps.
    Capsule,
}

/// A question to the game's physics.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// A ray, or the kind of solid.
    pub kind: ProbeKind,
    /// Only what blocks one of these counts.
    pub channels: Channels,
    /// Where its middle starts.
    pub from: Vec3,
    /// Where its middle ends. For an overlap, the same.
    pub to: Vec3,
    /// Half the solid's width, height and depth.
    pub half_extents: Vec3,
}

/// Says whether a ray or a moving solid hits anything but the bodies of the `ignored` actors. If
/// so, it writes the fraction of the way to the first hit, from 0 to 1.
pub type CastCallback = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        probe: *const Probe,
        ignored: *const ActorId,
        ignored_count: usize,
        fraction: *mut f32,
    ) -> bool,
>;

/// Says whether a solid at rest touches anything but the bodies of the `ignored` actors.
pub type OverlapCallback = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        probe: *const Probe,
        ignored: *const ActorId,
        ignored_count: usize,
    ) -> bool,
>;

/// The game on the other side of the boundary. With no callbacks, the level answers rays.
pub(crate) struct Host {
    pub cast: CastCallback,
    pub overlap: OverlapCallback,
    pub context: *mut c_void,
}

// SAFETY: `skirmish_sim_set_physics` tells the caller which threads get the context.
unsafe impl Send for Host {}
unsafe impl Sync for Host {}

impl GameData for Host {
    type Command = ();

    fn physics(&self) -> Option<&dyn Geometry> {
        self.cast.is_some().then_some(self)
    }
}

impl Host {
    pub const WITHOUT_PHYSICS: Self = Self {
        cast: None,
        overlap: None,
        context: std::ptr::null_mut(),
    };

    fn first_hit(&self, probe: &Probe, ignore: &[skirmish::ActorId]) -> Option<f32> {
        let (cast, mut fraction) = (self.cast?, 0.0_f32);
        // SAFETY: every pointer outlives the call.
        let is_hit = with_ids(ignore, |ids| unsafe {
            cast(self.context, probe, ids.as_ptr(), ids.len(), &mut fraction)
        });
        // A NaN from the game must not spread through the world.
        let fraction = if fraction.is_nan() { 0.0 } else { fraction };
        is_hit.then(|| fraction.clamp(0.0, 1.0))
    }
}

impl Geometry for Host {
    fn ray(&self, from: glam::Vec3, to: glam::Vec3, probe: skirmish::Probe<'_>) -> Option<f32> {
        self.first_hit(&Probe::new(None, from, to, probe), probe.ignore)
    }

    fn sweep(
        &self,
        solid: Solid,
        from: glam::Vec3,
        to: glam::Vec3,
        probe: skirmish::Probe<'_>,
    ) -> Option<f32> {
        self.first_hit(&Probe::new(Some(solid), from, to, probe), probe.ignore)
    }

    fn overlaps(&self, solid: Solid, center: glam::Vec3, probe: skirmish::Probe<'_>) -> bool {
        let question = Probe::new(Some(solid), center, center, probe);
        self.overlap.is_some_and(|overlap| {
            // SAFETY: every pointer outlives the call.
            with_ids(probe.ignore, |ids| unsafe {
                overlap(self.context, &question, ids.as_ptr(), ids.len())
            })
        })
    }
}

impl Probe {
    fn new(
        solid: Option<Solid>,
        from: glam::Vec3,
        to: glam::Vec3,
        probe: skirmish::Probe<'_>,
    ) -> Self {
        let (kind, half_extents) = match solid {
            None => (ProbeKind::Ray, glam::Vec3::ZERO),
            Some(Solid::Sphere { radius }) => (ProbeKind::Sphere, glam::Vec3::splat(radius)),
            Some(Solid::Box { half_extents }) => (ProbeKind::Box, half_extents),
            Some(Solid::Capsule {
                radius,
                half_height,
            }) => (
                ProbeKind::Capsule,
                glam::Vec3::new(radius, half_height, radius),
            ),
        };
        Self {
            kind,
            channels: probe.channels.bits(),
            from: from.into(),
            to: to.into(),
            half_extents: half_extents.into(),
        }
    }
}

fn with_ids<T>(actors: &[skirmish::ActorId], callback: impl FnOnce(&[ActorId]) -> T) -> T {
    let ids: SmallVec<[_; 4]> = actors.iter().map(|actor| actor.to_c()).collect();
    callback(&ids)
}
