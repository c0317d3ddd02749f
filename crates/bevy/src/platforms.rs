//! Entities that are moving ground.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use skirmish::motion_warp::Pose;
use skirmish::{Game, Platform, PlatformId, PlatformView, Service, Sim};

use crate::bindings::PlatformBinding;
use crate::blend::Blend;
use crate::convert::{WorldTransforms, yaw_of};
use crate::messages::{Cause, Problems};
use crate::poses::to_local;
use crate::{NotLevelGeometry, Skirmish};

/// A lift, a ferry or a ship. With [`Service::Game`] the platform follows its entity's transform;
/// with any other service the transform follows the platform. Scale and tilt are ignored.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, NotLevelGeometry)]
pub struct MovingPlatform(pub Platform);

impl<G: Game> Skirmish<G> {
    /// The platform of an entity that has a [`MovingPlatform`], with its calls.
    pub fn platform(&self, entity: Entity) -> Option<PlatformView<'_>> {
        let id = self.bindings.platforms.get(&entity)?.id;
        self.sim()?.world().platform(id)
    }
}

/// Gives each entity its platform, and hands over the poses of those that the game moves.
pub(crate) fn sync<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    entities: Query<(Entity, Ref<MovingPlatform>)>,
    placements: WorldTransforms,
    mut problems: Problems,
) {
    let Some((sim, bindings)) = skirmish.sim_and_bindings() else {
        return;
    };
    bindings.platforms.retain(|&entity, binding| {
        let Some(platform) = sim.world().platform(binding.id) else {
            return false;
        };
        let is_kept = match entities.get(entity) {
            Ok((_, own)) => !own.is_changed() || own.0 == *platform.definition(),
            Err(_) => false,
        };
        if !is_kept {
            sim.remove_platform(binding.id);
        }
        is_kept
    });
    // Sorted, so that ids do not depend on which other components the entities have.
    let mut sorted: Vec<_> = entities.iter().collect();
    sorted.sort_by_key(|(entity, _)| entity.index());
    for (entity, own) in sorted {
        let known = bindings.platforms.get(&entity).map(|binding| binding.id);
        // A restore brings platforms that no entity is bound to yet.
        let is_free = |id: PlatformId| bindings.platforms.values().all(|it| it.id != id);
        let restored = || {
            let mut platforms = sim.world().platforms();
            let found = platforms.find(|it| is_free(it.id()) && *it.definition() == own.0);
            found.map(PlatformView::id)
        };
        let id = match known.or_else(restored) {
            Some(id) => Ok(id),
            None => sim.add_platform(own.0.clone()).map_err(Cause::from),
        };
        let outcome = id.and_then(|id| {
            let start = sim.world().platform(id).map(PlatformView::pose);
            let binding = PlatformBinding {
                id,
                start,
                blend: None,
            };
            bindings.platforms.insert(entity, binding);
            match own.0.route.service {
                Service::Game => follow(sim, id, entity, &placements),
                _ => Ok(()),
            }
        });
        problems.report_once(entity, outcome);
    }
}

fn follow<G: Game>(
    sim: &mut Sim<G>,
    id: PlatformId,
    entity: Entity,
    placements: &WorldTransforms,
) -> Result<(), Cause> {
    let placement = placements.of(entity)?;
    Ok(sim.move_platform(id, Pose::new(placement.translation, yaw_of(placement)))?)
}

/// Moves the entities of the platforms that follow their waypoints.
pub(crate) fn write<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    mut transforms: ParamSet<(WorldTransforms, Query<&mut Transform>)>,
) {
    let Some((sim, bindings)) = skirmish.sim_and_bindings() else {
        return;
    };
    for (&entity, binding) in &mut bindings.platforms {
        let Some(platform) = sim.world().platform(binding.id) else {
            continue;
        };
        if platform.definition().route.service == Service::Game {
            continue;
        }
        let (parent, pose) = (transforms.p0().of_parent(entity), platform.pose());
        let poses = [binding.start.unwrap_or(pose), pose];
        let [from, to] = poses.map(|pose| to_local(parent, pose, 0.0));
        let mut locals = transforms.p1();
        if let Ok(mut local) = locals.get_mut(entity) {
            (local.translation, local.rotation) = to;
            binding.blend = Some(Blend { from, to });
        }
    }
}
