//! Warp targets.

use crate::{Pose, hash::Fnv};
use glam::Vec3;

/// A warp target's name, hashed. It is the same in every run, so it can be a constant or saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TargetId(pub(crate) u64);

impl TargetId {
    /// The id of `name`. Letter case matters.
    pub const fn new(name: &str) -> Self {
        Self(Fnv::START.bytes(name.as_bytes()).0)
    }
}

impl From<&str> for TargetId {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

/// A warp target. `Id` is the game's id type for objects.
#[doc(alias = "WarpTarget")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Target<Id = u64> {
    /// A position with no yaw.
    Location(Vec3),
    /// A position and a yaw.
    Pose(Pose),
    /// An object whose pose [`Player::update_following`](crate::Player::update_following) asks for.
    Follow {
        /// The object.
        object: Id,
        /// The target's pose in the object's own space.
        offset: Pose,
    },
}

/// A target's position and yaw in this update.
#[derive(Clone, Copy)]
pub(crate) struct ResolvedTarget {
    pub position: Vec3,
    pub yaw: Option<f32>,
}

impl<Id: Copy> Target<Id> {
    pub(crate) fn is_finite(&self) -> bool {
        match self {
            Self::Location(position) => position.is_finite(),
            Self::Pose(pose) | Self::Follow { offset: pose, .. } => pose.is_finite(),
        }
    }

    pub(crate) fn locate(&self, objects: impl Fn(Id) -> Option<Pose>) -> Option<ResolvedTarget> {
        Some(match *self {
            Self::Location(position) => ResolvedTarget {
                position,
                yaw: None,
            },
            Self::Pose(pose) => ResolvedTarget {
                position: pose.position,
                yaw: Some(pose.yaw),
            },
            Self::Follow { object, offset } => {
                let pose = objects(object).filter(|pose| pose.is_finite())?;
                ResolvedTarget {
                    position: pose.transform_point(offset.position),
                    yaw: Some(pose.yaw + offset.yaw),
                }
            }
        })
    }
}
