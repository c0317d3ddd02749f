//! What a surface tells the crowd about ground that moves.

use glam::{Vec2, Vec3};

use crate::plane::{flat, lift};

/// Where a platform is. It stays level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PlatformPose {
    /// The origin of its own frame.
    pub position: Vec3,
    /// Radians anticlockwise, seen from above.
    pub yaw: f32,
}

impl PlatformPose {
    /// A pose from its two fields.
    pub const fn new(position: Vec3, yaw: f32) -> Self {
        Self { position, yaw }
    }

    /// Takes a point from the platform's frame into the world.
    pub fn to_world(self, point: Vec3) -> Vec3 {
        self.position + turned(point, rotation(self.yaw))
    }

    /// Takes a point from the world into the platform's frame.
    pub fn to_local(self, point: Vec3) -> Vec3 {
        turned(point - self.position, rotation(-self.yaw))
    }

    /// Where a point on the platform goes when the platform moves from this pose to another.
    pub fn carry(self, point: Vec3, to: Self) -> Vec3 {
        PlatformMove::new(self, to).point(point)
    }
}

/// One stop of a platform, as seen from the link onto it or off it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlatformStop {
    /// The surface's id of the platform.
    pub platform: u32,
    /// The index of the stop.
    pub stop: u16,
    /// The link leads onto the platform, and not off it.
    pub is_boarding: bool,
    /// The platform stands at this stop, and may be stepped on and off.
    pub is_open: bool,
    /// Nobody boards while the platform has this many on it.
    pub capacity: u16,
}

impl PlatformStop {
    /// The way off a platform that is elsewhere, and has no room.
    pub fn new(platform: u32, stop: u16) -> Self {
        Self {
            platform,
            stop,
            ..Self::default()
        }
    }
}

/// An agent's wish that a platform come to a stop, or stay there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlatformCall {
    /// The surface's id of the platform.
    pub platform: u32,
    /// The index of the stop.
    pub stop: u16,
    /// It wants to get on, and not off.
    pub is_boarding: bool,
    /// It is its turn, and it is walking to the edge or stepping over.
    pub is_passing: bool,
    /// It is stepping over, so the platform must not leave.
    pub is_crossing: bool,
}

/// A change of pose, ready to be applied to many points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlatformMove {
    from: Vec3,
    to: Vec3,
    rotation: Vec2,
}

impl PlatformMove {
    pub fn new(from: PlatformPose, to: PlatformPose) -> Self {
        Self {
            from: from.position,
            to: to.position,
            rotation: rotation(to.yaw - from.yaw),
        }
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        self.to + self.vector(point - self.from)
    }

    pub fn vector(&self, vector: Vec3) -> Vec3 {
        turned(vector, self.rotation)
    }

    pub fn flat_point(&self, point: Vec2) -> Vec2 {
        flat(self.point(lift(point)))
    }

    pub fn flat_vector(&self, vector: Vec2) -> Vec2 {
        self.rotation.rotate(vector)
    }
}

/// A turn by `yaw`, as a complex number in X and Z.
fn rotation(yaw: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(yaw);
    Vec2::new(cosine, -sine)
}

fn turned(vector: Vec3, rotation: Vec2) -> Vec3 {
    lift(rotation.rotate(flat(vector))).with_y(vector.y)
}
