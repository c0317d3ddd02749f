use glam::{DAffine3, DMat3, DVec3};

use crate::Cause;

/// The axis that points up in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Up {
    /// As in glTF and most OBJ exports: nothing is turned.
    #[default]
    Y,
    /// As in CAD tools: `(x, y, z)` becomes `(x, z, -y)`.
    Z,
}

/// How a file's coordinates become metres with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct ImportSettings {
    /// The file's up axis.
    pub up: Up,
    /// Metres in one of the file's units, above 0: 0.01 for centimetres. The default is 1.
    pub scale: f32,
}

impl Default for ImportSettings {
    fn default() -> Self {
        Self::new(Up::Y, 1.0)
    }
}

impl ImportSettings {
    /// Settings for a file with this up axis, whose unit is `scale` metres.
    pub fn new(up: Up, scale: f32) -> Self {
        Self { up, scale }
    }

    /// The transform from the file's space to the world's.
    pub(crate) fn transform(&self) -> Result<DAffine3, Cause> {
        if !(self.scale.is_finite() && self.scale > 0.0) {
            return Err(Cause::BadScale(self.scale));
        }
        // Written out, since a rotation by a computed right angle would not be exact.
        let turn = match self.up {
            Up::Y => DMat3::IDENTITY,
            Up::Z => DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
        };
        Ok(DAffine3::from_mat3(turn * f64::from(self.scale)))
    }
}

/// The way that a character faces in its file, once Y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Forward {
    /// As glTF prescribes.
    #[default]
    PlusZ,
    /// As tracks do: nothing is turned.
    MinusZ,
    /// Along +X.
    PlusX,
    /// Along -X.
    MinusX,
}

impl Forward {
    /// The turn about Y that makes the character face -Z.
    pub(crate) fn transform(self) -> DAffine3 {
        let (x, z) = match self {
            Self::PlusZ => (DVec3::NEG_X, DVec3::NEG_Z),
            Self::MinusZ => (DVec3::X, DVec3::Z),
            Self::PlusX => (DVec3::NEG_Z, DVec3::X),
            Self::MinusX => (DVec3::Z, DVec3::NEG_X),
        };
        DAffine3::from_mat3(DMat3::from_cols(x, DVec3::Y, z))
    }
}

/// Which part of a clip's motion moves the actor. The rest stays in the bones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct RootSettings {
    /// The bone whose motion is the root motion. By default this is a root bone on the ground, if
    /// the clip moves one. Failing that, it is the hips' horizontal movement, if they end a step
    /// away from their start. Otherwise there is no root motion.
    pub bone: Option<String>,
    /// The way that the character faces in the file.
    pub forward: Forward,
    /// Leaves the bone's rise and fall out of the root track, as suits hips that bob.
    pub lock_height: bool,
    /// Leaves the bone's turning out of the root track, as suits hips that sway.
    pub lock_yaw: bool,
}

impl RootSettings {
    /// Takes all the motion of the named bone.
    pub fn bone(name: impl Into<String>) -> Self {
        Self {
            bone: Some(name.into()),
            ..Self::default()
        }
    }

    /// Takes only the named bone's horizontal movement, for a rig with no root bone.
    pub fn hips(name: impl Into<String>) -> Self {
        Self {
            lock_height: true,
            lock_yaw: true,
            ..Self::bone(name)
        }
    }
}
