//! Where an actor is.

use glam::Vec3;

/// An actor's feet, the way it looks, and its velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pose {
    pub(crate) position: Vec3,
    pub(crate) forward: Vec3,
    pub(crate) velocity: Vec3,
}

impl Default for Pose {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl Pose {
    /// At rest, looking along -Z.
    pub const fn at(position: Vec3) -> Self {
        Self {
            position,
            forward: Vec3::NEG_Z,
            velocity: Vec3::ZERO,
        }
    }

    /// At rest, looking level. `yaw` is radians anticlockwise from -Z, seen from above.
    pub fn new(position: Vec3, yaw: f32) -> Self {
        let (sin, cos) = libm::sincosf(yaw);
        Self {
            forward: Vec3::new(-sin, 0.0, -cos),
            ..Self::at(position)
        }
    }

    /// At rest, looking towards a point, such as another actor's feet; along -Z if it stands on it.
    #[doc(alias = "look_at", alias = "face")]
    pub fn looking_at(position: Vec3, point: Vec3) -> Self {
        if point == position {
            Self::at(position)
        } else {
            Self::looking(position, point - position)
        }
    }

    /// At rest, looking along any non-zero vector, which may point up or down. To look at a place,
    /// use [`looking_at`](Self::looking_at).
    pub fn looking(position: Vec3, direction: Vec3) -> Self {
        Self {
            forward: direction.normalize_or_zero(),
            ..Self::at(position)
        }
    }

    /// Moves the feet, and keeps the way that it looks.
    #[must_use]
    pub const fn with_position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// Sets the velocity, which prediction uses and listeners remember.
    #[must_use]
    pub const fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// The feet.
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    /// The unit vector that it looks along.
    pub const fn forward(&self) -> Vec3 {
        self.forward
    }

    /// Metres a second.
    pub const fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Takes an offset into the world. The body stays upright, however the gaze is pitched.
    #[inline(always)]
    pub(crate) fn place(&self, offset: Vec3) -> Vec3 {
        match offset.x == 0.0 && offset.z == 0.0 {
            true => self.position + offset,
            false => self.place_aside(offset),
        }
    }

    fn place_aside(&self, offset: Vec3) -> Vec3 {
        let ahead = self.forward.with_y(0.0).normalize_or(Vec3::NEG_Z);
        let right = Vec3::new(-ahead.z, 0.0, ahead.x);
        self.position + right * offset.x + Vec3::Y * offset.y - ahead * offset.z
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        // Zero times a number that is not finite is NaN.
        (self.position * 0.0 + self.velocity * 0.0).element_sum() == 0.0
            && self.forward.is_normalized()
    }
}
