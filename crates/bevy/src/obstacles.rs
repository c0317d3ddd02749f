//! Entities that cut the navmeshes and may move.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Mat3A, Vec3, Vec3Swizzles};
use bevy_transform::prelude::*;
use skirmish::navmesh::Shape;
use skirmish::{Channels, Fixture, FixtureId, Game};

use crate::convert::{placement_of, yaw_of};
use crate::messages::Problems;
use crate::{Skirmish, ToSkirmish};

/// Something that agents walk round, such as a door or a crate. It follows its entity's transform,
/// and only the tiles under it are rebuilt. It stays upright: tilted, it becomes the upright shape
/// that holds it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct Obstacle {
    half_size: Vec3,
    is_round: bool,
    blocks: Channels,
}

impl Obstacle {
    /// A box of this size, centred on the entity.
    pub fn cuboid(size: Vec3) -> Self {
        Self {
            half_size: size / 2.0,
            is_round: false,
            blocks: Channels::all(),
        }
    }

    /// A cylinder, centred on the entity.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self {
            is_round: true,
            ..Self::cuboid(Vec3::new(radius * 2.0, height, radius * 2.0))
        }
    }

    /// Sets the channels that it blocks, in place of all.
    pub fn blocking(self, blocks: Channels) -> Self {
        Self { blocks, ..self }
    }

    fn shape(self, placement: Affine3A) -> Shape {
        let (centre, yaw) = (Vec3::from(placement.translation), yaw_of(placement));
        let half = (Mat3A::from_rotation_y(-yaw) * placement.matrix3).abs() * self.half_size;
        if self.is_round {
            let base = (centre - Vec3::Y * half.y).to_skirmish();
            return Shape::cylinder(base, half.xz().max_element(), half.y * 2.0);
        }
        Shape::Box {
            centre: centre.to_skirmish(),
            half_extents: half.to_skirmish(),
            yaw_degrees: yaw.to_degrees(),
        }
    }
}

pub(crate) fn take_in<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    obstacles: Query<(Entity, &Obstacle)>,
    transforms: TransformHelper,
    mut placed: Local<BTreeMap<Entity, FixtureId>>,
    mut problems: Problems,
) {
    let Some(sim) = skirmish.sim_mut() else {
        return;
    };
    // Read back in each step, since a restore may have brought other fixtures.
    let fixtures = sim.world().fixtures();
    let held: BTreeMap<_, _> = fixtures
        .filter_map(|(id, fixture)| match fixture {
            Fixture::Obstacle(shape, blocks) => Some((id, (shape.clone(), *blocks))),
            _ => None,
        })
        .collect();
    placed.retain(|entity, id| {
        let Some((_, blocks)) = held.get(id) else {
            return false;
        };
        let obstacle = obstacles.get(*entity);
        let stays = obstacle.is_ok_and(|(_, obstacle)| obstacle.blocks == *blocks);
        if !stays {
            sim.remove_fixture(*id);
        }
        stays
    });
    for (entity, obstacle) in &obstacles {
        let outcome = placement_of(&transforms, entity).and_then(|placement| {
            let shape = obstacle.shape(placement);
            match placed.get(&entity) {
                Some(id) if held[id].0 == shape => {}
                Some(id) => sim.move_fixture(*id, shape)?,
                None => {
                    let fixture = Fixture::Obstacle(shape, obstacle.blocks);
                    placed.insert(entity, sim.add_fixture(fixture)?);
                }
            }
            Ok(())
        });
        problems.unless_refused(entity, outcome);
    }
    // What is there from the start is part of the level, and does not wait for the tile budget.
    if sim.world().tick() == 0 {
        sim.finish_changes();
    }
}
