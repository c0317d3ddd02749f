//! A weapon's shape, and its way through a swing.

use glam::{EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::Fault;
use crate::import::BoneKey;
use crate::motion_warp::Track;

/// A capsule that hits hostile actors while its window is open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WeaponDef {
    /// One end of the capsule's axis, in metres from the grip. Default: the grip.
    pub hilt: Vec3,
    /// The other end. Default: 1 m along -Z. In a data file it is 1 m along +Y for a `Bone` that
    /// lies along its parent's +Y, as Blender's do.
    pub tip: Vec3,
    /// The capsule's radius in metres, above 0 and up to 10,000. Default 0.1.
    pub radius: f32,
    /// Where the grip is through the clip.
    pub grip: Grip,
    /// Whether a block from the front stops it. Default true.
    pub blockable: bool,
}

impl Default for WeaponDef {
    fn default() -> Self {
        Self {
            hilt: Vec3::ZERO,
            tip: Vec3::NEG_Z,
            radius: 0.1,
            grip: Grip::Unset,
            blockable: true,
        }
    }
}

/// Where a weapon's grip is through a clip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Grip {
    /// The game says, with [`Sim::set_weapon`](crate::Sim::set_weapon) or
    /// [`Sim::report_hit`](crate::Sim::report_hit).
    Supplied,
    /// Typed keys. Between two, it turns the short way round.
    Keys(Vec<GripKey>),
    /// This bone of the montage's clip.
    Bone(String),
    /// The default. As `Supplied`, but a swing that the game gave no pose or hit is a warning.
    Unset,
}

/// The grip's pose in the actor's space at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GripKey {
    /// Clip seconds.
    pub time: f32,
    /// Metres from the feet; forward is -Z.
    pub position: Vec3,
    /// Degrees that the weapon points to the left.
    pub yaw_degrees: f32,
    /// Degrees that it points up.
    pub pitch_degrees: f32,
}

impl GripKey {
    /// A key from its four fields.
    pub fn new(time: f32, position: Vec3, yaw_degrees: f32, pitch_degrees: f32) -> Self {
        Self {
            time,
            position,
            yaw_degrees,
            pitch_degrees,
        }
    }

    fn pose(&self) -> (f32, Vec3, Quat) {
        let (yaw, pitch) = (
            self.yaw_degrees.to_radians(),
            self.pitch_degrees.to_radians(),
        );
        (
            self.time,
            self.position,
            Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0),
        )
    }
}

/// The longest weapon, in metres from the feet.
const REACH_LIMIT: f32 = 100.0;

#[derive(Clone, Debug)]
pub(crate) struct Weapon {
    pub radius: f32,
    pub blockable: bool,
    pub lacks_grip: bool,
    ends: [Vec3; 2],
    pub grip: Option<(Track<Vec3>, Track<Quat>)>,
}

impl Weapon {
    pub fn new(
        def: &WeaponDef,
        bone_track: impl FnOnce(&str) -> Result<Vec<BoneKey>, Fault>,
    ) -> Result<Self, Fault> {
        let keys: Option<Vec<_>> = match &def.grip {
            Grip::Supplied | Grip::Unset => None,
            Grip::Keys(keys) => Some(keys.iter().map(GripKey::pose).collect()),
            Grip::Bone(bone) => {
                let pose = |key: &BoneKey| (key.time, key.position, key.rotation);
                Some(bone_track(bone)?.iter().map(pose).collect())
            }
        };
        let grips = keys.iter().flatten().map(|key| ("grip", key.1));
        for (field, point) in [("hilt", def.hilt), ("tip", def.tip)]
            .into_iter()
            .chain(grips)
        {
            let length = point.length();
            Fault::unless(field, length, length <= REACH_LIMIT, "of at most 100 m")?;
        }
        let tracks = keys.map(|keys| {
            let positions = Track::new(keys.iter().map(|key| (key.0, key.1)))?;
            Ok((
                positions,
                Track::new(keys.iter().map(|key| (key.0, key.2)))?,
            ))
        });
        let bad_keys = |error: crate::motion_warp::TrackError| Fault::about("grip", error);
        Ok(Self {
            radius: def.radius,
            blockable: def.blockable,
            lacks_grip: def.grip == Grip::Unset,
            ends: [def.hilt, def.tip],
            grip: tracks.transpose().map_err(bad_keys)?,
        })
    }

    pub fn lacks_grip_warning(montage: &str) -> String {
        format!(
            "a weapon of the montage `{montage}` has no `grip`, so it hits nothing; give it \
             `Keys` or a `Bone`, or `Supplied` if the game calls `set_weapon` or `report_hit`"
        )
    }

    /// The hilt and tip in the actor's space at a clip time, if the weapon is keyed.
    pub fn ends_at(&self, time: f32) -> Option<[Vec3; 2]> {
        let (positions, rotations) = self.grip.as_ref()?;
        let (position, rotation) = (positions.sample(time), rotations.sample(time));
        Some(self.ends.map(|end| position + rotate(rotation, end)))
    }
}

/// `rotation * point`, without glam's SIMD sums, whose order depends on the platform.
fn rotate(rotation: Quat, point: Vec3) -> Vec3 {
    let (axis, w) = (rotation.xyz(), rotation.w);
    point * (w * w - axis.dot(axis))
        + axis * (point.dot(axis) * 2.0)
        + axis.cross(point) * (w * 2.0)
}
