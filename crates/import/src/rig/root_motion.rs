//! Decides which part of a clip's motion moves the actor.
//!
//! Only a bone that carries most of the skeleton can, so an arm or an IK target never does. Among
//! those, one that rests on the ground is a root bone, which is animated for no other reason. One
//! above the ground is the hips, which bob, lean and spin in clips that go nowhere.

use std::cmp::Reverse;

use glam::DVec3;

use super::player::Player;
use crate::gltf::{parents_first, scene_transforms};
use crate::{Cause, RootSettings};

/// A bone that strays less than this, in metres or radians, is at rest: exporters key every bone.
const AT_REST: f32 = 1e-3;
/// A bone below this fraction of the skeleton's height is on the ground.
const GROUND_FRACTION: f64 = 0.1;
/// Hips that end further than this fraction of their height from where they began have taken a
/// step. A change of stance shifts them about half as far.
const STEP_FRACTION: f64 = 0.25;

pub(super) struct RootMotion {
    /// The bone whose motion is the actor's, unless the clip plays in place.
    pub(super) bone: Option<usize>,
    pub(super) lock_height: bool,
    pub(super) lock_yaw: bool,
    /// Where the actor's feet start in the scene.
    pub(super) origin: DVec3,
}

pub(super) fn find(player: &Player<'_>, settings: &RootSettings) -> Result<RootMotion, Cause> {
    let carried_by = |bone: usize| {
        Ok::<_, Cause>(RootMotion {
            bone: Some(bone),
            lock_height: settings.lock_height,
            lock_yaw: settings.lock_yaw,
            origin: player.pose(bone, 0.0)?.0.with_y(0.0),
        })
    };
    if let Some(name) = &settings.bone {
        return carried_by(player.rig.bone(name)?);
    }
    let trunk = trunk(player);
    let mut in_place = RootMotion {
        bone: None,
        lock_height: true,
        lock_yaw: true,
        origin: DVec3::ZERO,
    };
    for (place, &(bone, height)) in trunk.iter().enumerate() {
        let mut motion = carried_by(bone)?;
        let is_driven = player.clip.sample_times(bone).next().is_some();
        let moves = match height {
            _ if !is_driven => false,
            None => player
                .root_keys(&motion)?
                .iter()
                .any(|key| key.position.length() > AT_REST || key.yaw.abs() > AT_REST),
            Some(height) => {
                (motion.lock_height, motion.lock_yaw) = (true, true);
                let end = player.pose(bone, player.clip.duration)?.0.with_y(0.0);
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
        if height.is_some() && is_driven {
            break;
        }
    }
    Ok(in_place)
}

/// From the top down, the bones that carry more than half of the skeleton that the clip drives.
/// Each comes with its height at rest, unless it is on the ground.
fn trunk(player: &Player<'_>) -> Vec<(usize, Option<f64>)> {
    let nodes = &player.rig.nodes;
    let order = parents_first(nodes);
    let mut tops: Vec<usize> = (0..nodes.len()).collect();
    for &index in &order {
        tops[index] = nodes[index].parent.map_or(index, |parent| tops[parent]);
    }
    // For each tree: how many of its joints the clip drives, how many of its nodes, and its size.
    let mut counts = vec![[0_usize; 3]; nodes.len()];
    for index in player.clip.nodes() {
        counts[tops[index]][0] += usize::from(nodes[index].is_joint);
        counts[tops[index]][1] += 1;
    }
    tops.iter().for_each(|&top| counts[top][2] += 1);
    let Some(top) = (0..nodes.len()).min_by_key(|&top| Reverse(counts[top])) else {
        return Vec::new();
    };
    // Where there is a skin, the meshes and props beside its joints are no part of the skeleton.
    let has_skin = counts[top][0] > 0;
    let is_bone = |index: usize| tops[index] == top && (nodes[index].is_joint || !has_skin);
    let mut carried: Vec<_> = (0..nodes.len())
        .map(|at| usize::from(is_bone(at)))
        .collect();
    for &index in order.iter().rev() {
        if let Some(parent) = nodes[index].parent {
            carried[parent] += carried[index];
        }
    }
    let at_rest = scene_transforms(nodes, player.scene);
    let bones = (0..nodes.len()).filter(|&index| is_bone(index));
    let heights = bones.map(|index| at_rest[index].translation.y);
    let (ground, head) = heights.fold((0.0, 0.0), |(low, high): (f64, f64), height| {
        (low.min(height), high.max(height))
    });
    let trunk = order
        .into_iter()
        .filter(|&index| 2 * carried[index] > carried[top]);
    let with_height = |index: usize| {
        let height = at_rest[index].translation.y - ground;
        let is_raised = height > GROUND_FRACTION * (head - ground) + f64::from(AT_REST);
        (index, is_raised.then_some(height))
    };
    trunk.map(with_height).collect()
}
