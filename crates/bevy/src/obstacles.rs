//! Entities that cut the navmeshes and may move.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use skirmish::glam::{self, Affine3, Mat3, Vec3Swizzles};
use skirmish::navmesh::Shape;
use skirmish::{Channels, Fixture, FixtureId, Game, Sim, SimError};

use crate::convert::{WorldTransforms, yaw_of};
use crate::messages::Problems;
use crate::{NotLevelGeometry, Skirmish, ToSkirmish};

/// Something that agents walk round, such as a crate. It follows its entity's transform,
/// and only the tiles under it are rebuilt. If the entity is tilted, the obstacle is the upright
/// shape that encloses it.
#[doc(alias("NavModifier", "dynamic_obstacle"))]
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, NotLevelGeometry)]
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

    /// Sets the collision channels that it blocks. Default: all.
    pub fn blocking(self, blocks: Channels) -> Self {
        Self { blocks, ..self }
    }

    pub(crate) fn shape(self, placement: Affine3) -> Shape {
        let (centre, yaw) = (placement.translation, yaw_of(placement));
        let upright = (Mat3::from_rotation_y(-yaw) * placement.matrix3).abs();
        let half = upright * self.half_size.to_skirmish();
        if self.is_round {
            let base = centre - glam::Vec3::Y * half.y;
            return Shape::cylinder(base, half.xz().max_element(), half.y * 2.0);
        }
        Shape::Box {
            centre,
            half_extents: half,
            yaw_degrees: yaw.to_degrees(),
        }
    }
}

/// The simulation's obstacles that belong to entities.
type Proxies = BTreeMap<FixtureId, (Shape, Channels)>;

/// Each entity's obstacle as of the last step.
type Placed = BTreeMap<Entity, FixtureId>;

/// Gives each obstacle entity one proxy fixture, and removes the other proxies. They are read back
/// in each step, since a restore replaces them with the saved ones.
pub(crate) fn sync<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    obstacles: Query<(Entity, &Obstacle)>,
    placements: WorldTransforms,
    mut placed: Local<Placed>,
    mut problems: Problems,
) {
    let Some(sim) = skirmish.sim_mut() else {
        return;
    };
    let mut free = proxies(sim);
    if free.is_empty() {
        remove_unmarked(sim, &placed);
    }
    let earlier = std::mem::take(&mut *placed);
    let mut changed = Vec::new();
    for (entity, obstacle) in &obstacles {
        let wanted = placements.of(entity);
        let wanted = wanted.map(|placement| (obstacle.shape(placement), obstacle.blocks));
        let own = earlier.get(&entity).copied();
        let own = own.filter(|id| free.contains_key(id));
        match wanted {
            Ok(wanted) if own.is_none_or(|id| free[&id] != wanted) => {
                changed.push((entity, own, wanted));
            }
            // If its transform is invalid, it stays where it was.
            outcome => {
                problems.report_once(entity, outcome);
                placed.extend(own.map(|id| (entity, id)));
                own.map(|id| free.remove(&id));
            }
        }
    }
    // Sorted, so that ids do not depend on which other components the entities have.
    changed.sort_by_key(|(entity, ..)| entity.index());
    // After a restore, match by shape first, and only then by the id that an entity had.
    let places = free.iter().map(|(id, (shape, _))| (place_of(shape), *id));
    let places: BTreeMap<_, _> = places.collect();
    changed.retain(|(entity, _, wanted)| {
        let same = places.get(&place_of(&wanted.0));
        let Some(&id) = same.filter(|id| free.get(id) == Some(wanted)) else {
            return true;
        };
        free.remove(&id);
        placed.insert(*entity, id);
        false
    });
    for (entity, own, wanted) in changed {
        let own = own.filter(|id| free.get(id).is_some_and(|(_, blocks)| *blocks == wanted.1));
        own.map(|id| free.remove(&id));
        let id = problems.report_once(entity, place(sim, own, wanted));
        placed.extend(id.or(own).map(|id| (entity, id)));
    }
    for id in free.into_keys() {
        sim.remove_fixture(id);
    }
    // What is there from the start is part of the level, and does not wait for the tile budget.
    if sim.world().tick() == 0 {
        sim.finish_changes();
    }
}

fn place_of(shape: &Shape) -> Option<[u32; 3]> {
    match shape {
        Shape::Box { centre: point, .. } | Shape::Cylinder { base: point, .. } => {
            Some(point.to_array().map(f32::to_bits))
        }
        _ => None,
    }
}

fn proxies<G: Game>(sim: &Sim<G>) -> Proxies {
    let fixtures = sim.world().fixtures().filter(|(id, _)| id.is_proxy());
    let obstacles = fixtures.filter_map(|(id, fixture)| match fixture {
        Fixture::Obstacle(shape, blocks) => Some((id, (shape.clone(), *blocks))),
        _ => None,
    });
    obstacles.collect()
}

/// A version 1 save has the entities' obstacles as plain fixtures, in the order of their spawning.
fn remove_unmarked<G: Game>(sim: &mut Sim<G>, placed: &Placed) {
    let ids: BTreeSet<_> = placed.values().map(|id| id.unmarked()).collect();
    let is_stale = |(id, fixture): (FixtureId, &Fixture)| {
        (ids.contains(&id) && matches!(fixture, Fixture::Obstacle(..))).then_some(id)
    };
    let stale: Vec<_> = sim.world().fixtures().filter_map(is_stale).collect();
    for id in stale {
        sim.remove_fixture(id);
    }
}

fn place<G: Game>(
    sim: &mut Sim<G>,
    own: Option<FixtureId>,
    (shape, blocks): (Shape, Channels),
) -> Result<FixtureId, SimError> {
    match own {
        Some(id) => sim.move_fixture(id, shape).map(|()| id),
        None => sim.add_proxy(Fixture::Obstacle(shape, blocks)),
    }
}
