//! Finds free ground for an actor that is to be added.

use glam::{Vec2, Vec3};

use super::World;
use crate::navmesh::{Filter, Reach};
use crate::terrain::Solid;

/// Metres between the places that are tried, and between the bodies that are put down.
const GAP: f32 = 0.5;

/// Where an actor of `archetype` would stand at `point`: on its mesh, free of other bodies, and
/// with a way to `anchor`.
pub(crate) fn footing(
    world: World<'_>,
    archetype: &str,
    point: Vec3,
    rise: f32,
    anchor: Vec3,
) -> Option<Vec3> {
    let kind = world.catalog.kinds.named(archetype).ok()?;
    let (mesh, filter) = (
        &world.meshes()[usize::from(kind.agent.layer.mesh)],
        Filter::new(),
    );
    let spot = mesh.nearest(point, Reach::new(GAP / 2.0, rise), &filter)?;
    let (radius, half_height) = (kind.def.radius + GAP, kind.def.height / 2.0);
    let pose = parry3d::math::Pose::from_translation(spot.position + Vec3::Y * half_height);
    let mut bodies = Vec::new();
    Solid::Capsule {
        radius,
        half_height,
    }
    .with_shape(|shape| world.crowd().overlap(&pose, shape, &mut bodies));
    let has_way = || {
        mesh.nearest(anchor, Reach::ANYWHERE, &filter)
            .is_some_and(|anchor| mesh.connected(spot, anchor, &filter))
    };
    (bodies.is_empty() && has_way()).then_some(spot.position)
}

/// Points within `range` of `anchor`, from the inside out. As with a sunflower's seeds, each has
/// the same area to itself.
pub(crate) fn sunflower(anchor: Vec3, range: f32) -> impl Iterator<Item = Vec3> {
    let golden_angle = std::f64::consts::PI * (3.0 - 5.0_f64.sqrt());
    let seeds = (0_u32..).map(move |seed| {
        let bearing = (f64::from(seed) * golden_angle % std::f64::consts::TAU) as f32;
        Vec2::from_angle(bearing) * (GAP * (seed as f32).sqrt())
    });
    let seeds = seeds.take_while(move |offset| offset.length() <= range);
    seeds.map(move |offset| anchor + Vec3::new(offset.x, 0.0, offset.y))
}
