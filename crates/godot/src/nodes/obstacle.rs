//! `SkirmishObstacle`.

use godot::prelude::*;
use skirmish::glam::{Mat3, Vec3, Vec3Swizzles};
use skirmish::navmesh::Shape;
use skirmish::{Channels, Fixture};

use crate::convert::{to_affine, to_pose, to_vec3};

/// Something that agents walk round, such as a crate.
///
/// It may move, and only the tiles under it are rebuilt. If it is tilted, it counts as the upright
/// shape that encloses it. Nothing below it is baked.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct SkirmishObstacle {
    /// Its size in metres, centred on the node.
    #[export]
    #[init(val = Vector3::ONE)]
    size: Vector3,
    /// Makes it an upright cylinder, as wide as the wider side of `size`.
    #[export]
    cylinder: bool,
    /// What it stops besides walkers, unless the world has `physics_rays`.
    #[export(flags = (Sight = 1, Weapon = 2, Projectile = 4, Body = 8))]
    #[init(val = ALL_BLOCKED)]
    blocks: u32,
    base: Base<Node3D>,
}

/// The inspector's four flags.
pub(super) const ALL_BLOCKED: u32 = 0b1111;

/// The game's own channels have no flag, and are always blocked.
pub(super) fn channels(blocks: u32) -> Channels {
    Channels::from_bits_retain(blocks | !ALL_BLOCKED)
}

fn upright_half_size(transform: Transform3D, size: Vector3) -> Vec3 {
    let unturned = Mat3::from_rotation_y(-to_pose(transform).yaw) * to_affine(transform).matrix3;
    unturned.abs() * to_vec3(size) / 2.0
}

/// The upright box that encloses one of `size`.
pub(super) fn upright_box(transform: Transform3D, size: Vector3) -> Shape {
    let pose = to_pose(transform);
    Shape::Box {
        centre: pose.position,
        half_extents: upright_half_size(transform, size),
        yaw_degrees: pose.yaw.to_degrees(),
    }
}

impl SkirmishObstacle {
    pub fn fixture(&self) -> Fixture {
        let transform = self.base().get_global_transform();
        let shape = if self.cylinder {
            let half = upright_half_size(transform, self.size);
            let base = to_vec3(transform.origin) - Vec3::Y * half.y;
            Shape::cylinder(base, half.xz().max_element(), half.y * 2.0)
        } else {
            upright_box(transform, self.size)
        };
        Fixture::Obstacle(shape, channels(self.blocks))
    }
}
