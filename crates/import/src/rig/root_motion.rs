//! Decides which part of a clip's motion moves the actor.
//!
//! Only an ancestor of most of the skeleton can, so an arm or an IK target never does. Such a bone
//! that rests on the ground is a root bone, and all its motion is root motion. One above the ground
//! is the hips, which also bob, lean and spin in clips that play in place.

use std::cmp::Reverse;

use glam::DVec3;

use super::sampler::{RootMotion, Sampler};
use crate::gltf::{parents_first, scene_transforms};
use crate::{Cause, RootSettings};

/// A bone that moves less than this, in metres or radians, is at rest. Exporters key every bone.
const AT_REST: f32 = 1e-3;
/// A bone below this fraction of the skeleton's height is on the ground.
const GROUND_FRACTION: f64 = 0.1;
/// Hips that end further than this fraction of their height from where they began have taken a
/// step. A change of stance shifts them about half as far.
const STEP_FRACTION: f64 = 0.25;

pub(super) fn find(sampler: &Sampler<'_>, settings: &RootSettings) -> Result<RootMotion, Cause> {
    let carried_by = |bone: usize| {
        Ok::<_, Cause>(RootMotion {
            bone: Some(bone),
            lock_height: settings.lock_height,
            lock_yaw: settings.lock_yaw,
            origin: sampler.pose(bone, 0.0)?.0.with_y(0.0),
        })
    };
    if let Some(name) = &settings.bone {
        return carried_by(sampler.rig.bone(name)?);
    }
    let root_candidates = root_candidates(sampler);
    let mut in_place = RootMotion {
        bone: None,
        lock_height: true,
        lock_yaw: true,
        origin: DVec3::ZERO,
    };
    for (place, &(bone, height)) in root_candidates.iter().enumerate() {
        let mut motion = carried_by(bone)?;
        let is_animated = sampler.clip.sample_times(bone).next().is_some();
        let moves = match height {
            _ if !is_animated => false,
            None => sampler
                .root_keys(&motion)?
                .iter()
                .any(|key| key.position.length() > AT_REST || key.yaw.abs() > AT_REST),
            Some(height) => {
                (motion.lock_height, motion.lock_yaw) = (true, true);
                let end = sampler.pose(bone, sampler.clip.duration)?.0.with_y(0.0);
                end.distance(motion.origin) > STEP_FRACTION * height
            }
        };
        if moves {
            return Ok(motion);
        }
        if height.is_none() || place == 0 {
            in_place.origin = motion.origin;
        }
        // A bone further up the spine swings further, but only because the hips lean.
        if height.is_some() && is_animated {
            break;
        }
    }
    Ok(in_place)
}

/// The bones that are ancestors of more than half of the animated skeleton, from the root down.
/// Each comes with its rest height, or `None` if it is on the ground.
fn root_candidates(sampler: &Sampler<'_>) -> Vec<(usize, Option<f64>)> {
    let nodes = &sampler.rig.nodes;
    let order = parents_first(nodes);
    let mut roots: Vec<usize> = (0..nodes.len()).collect();
    for &index in &order {
        roots[index] = nodes[index].parent.map_or(index, |parent| roots[parent]);
    }
    // For each tree: how many of its joints the clip drives, how many of its nodes, and its size.
    let mut counts = vec![[0_usize; 3]; nodes.len()];
    for index in sampler.clip.nodes() {
        counts[roots[index]][0] += usize::from(nodes[index].is_joint);
        counts[roots[index]][1] += 1;
    }
    roots.iter().for_each(|&root| counts[root][2] += 1);
    let Some(root) = (0..nodes.len()).min_by_key(|&root| Reverse(counts[root])) else {
        return Vec::new();
    };
    // Where there is a skin, the meshes and props beside its joints are no part of the skeleton.
    let has_skin = counts[root][0] > 0;
    let is_bone = |index: usize| roots[index] == root && (nodes[index].is_joint || !has_skin);
    let mut descendants: Vec<_> = (0..nodes.len())
        .map(|at| usize::from(is_bone(at)))
        .collect();
    for &index in order.iter().rev() {
        if let Some(parent) = nodes[index].parent {
            descendants[parent] += descendants[index];
        }
    }
    let at_rest = scene_transforms(nodes, sampler.scene);
    let bones = (0..nodes.len()).filter(|&index| is_bone(index));
    let heights = bones.map(|index| at_rest[index].translation.y);
    let (ground, head) = heights.fold((0.0, 0.0), |(low, high): (f64, f64), height| {
        (low.min(height), high.max(height))
    });
    let root_candidates = order
        .into_iter()
        .filter(|&index| 2 * descendants[index] > descendants[root]);
    let with_height = |index: usize| {
        let height = at_rest[index].translation.y - ground;
        let is_raised = height > GROUND_FRACTION * (head - ground) + f64::from(AT_REST);
        (index, is_raised.then_some(height))
    };
    root_candidates.map(with_height).collect()
}
