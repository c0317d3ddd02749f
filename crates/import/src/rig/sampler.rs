//! Evaluates one clip on a rig, and samples it into tracks.

use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec3};

use super::refine::{Sample, refine};
use super::{BoneKey, Rig, RootKey};
use crate::error::check_limit;
use crate::gltf::Clip;
use crate::{Cause, limits};

pub(super) struct RootMotion {
    /// The bone whose motion is the actor's, unless the clip plays in place.
    pub(super) bone: Option<usize>,
    pub(super) lock_height: bool,
    pub(super) lock_yaw: bool,
    /// Where the actor's feet start in the scene.
    pub(super) origin: DVec3,
}

pub(super) struct Sampler<'a> {
    pub(super) rig: &'a Rig,
    pub(super) clip: &'a Clip,
    /// From the file's space to metres, with Y up and the character facing -Z.
    pub(super) scene: DAffine3,
}

impl Sampler<'_> {
    /// A bone's position and rotation in the scene.
    pub(super) fn pose(&self, bone: usize, time: f32) -> Result<(DVec3, DQuat), Cause> {
        let chain = self.rig.chain(bone);
        let in_file = chain.fold(DAffine3::IDENTITY, |below, index| {
            self.clip.pose(index, &self.rig.nodes[index], time) * below
        });
        let pose = self.scene * in_file;
        // The factor leaves room to subtract two positions and rotate the result without overflow.
        if !(pose.is_finite() && (pose.translation * 16.0).as_vec3().is_finite()) {
            let name = &self.rig.nodes[bone].name;
            return Err(Cause::Malformed(format!(
                "bone `{name}` has no finite pose at {time} s"
            )));
        }
        // Animators hide a bone by scaling it to nothing, which leaves it no rotation.
        let rotation = (pose.matrix3.determinant().is_normal())
            .then(|| pose.to_scale_rotation_translation().1.normalize())
            .filter(|rotation| rotation.is_finite());
        Ok((pose.translation, rotation.unwrap_or(DQuat::IDENTITY)))
    }

    pub(super) fn root_keys(&self, root: &RootMotion) -> Result<Vec<RootKey>, Cause> {
        let times = self.times(root.bone)?;
        let samples = refine(&times, self.actor(root)?)?;
        let keys = samples.into_iter().map(|sample| RootKey {
            time: sample.time,
            position: sample.position.as_vec3(),
            yaw: sample.yaw as f32,
        });
        Ok(keys.collect())
    }

    pub(super) fn bone_keys(&self, bone: usize, root: &RootMotion) -> Result<Vec<BoneKey>, Cause> {
        let times = self.times(root.bone.into_iter().chain([bone]))?;
        let actor = self.actor(root)?;
        let samples = refine(&times, |time, last_yaw| {
            let actor = actor(time, last_yaw)?;
            let (position, rotation) = self.pose(bone, time)?;
            let to_actor = DQuat::from_rotation_y(-actor.yaw);
            Ok(Sample {
                position: to_actor * (position - root.origin - actor.position),
                rotation: to_actor * rotation,
                ..actor
            })
        })?;
        let keys = samples.into_iter().map(|sample| BoneKey {
            time: sample.time,
            position: sample.position.as_vec3(),
            rotation: sample.rotation.as_quat(),
        });
        Ok(keys.collect())
    }

    /// Where the actor is at a time, given its yaw a moment before.
    fn actor(
        &self,
        root: &RootMotion,
    ) -> Result<impl Fn(f32, f64) -> Result<Sample, Cause>, Cause> {
        let pose = move |time| {
            let still = Ok((DVec3::ZERO, DQuat::IDENTITY));
            root.bone.map_or(still, |bone| self.pose(bone, time))
        };
        let (start, facing) = pose(0.0)?;
        Ok(move |time, last_yaw| {
            let (position, rotation) = pose(time)?;
            let moved = position - start;
            Ok(Sample {
                time,
                position: if root.lock_height {
                    moved.with_y(0.0)
                } else {
                    moved
                },
                rotation: DQuat::IDENTITY,
                // Otherwise rounding would give a tiny yaw to a bone that has not turned.
                yaw: match root.lock_yaw || rotation == facing && last_yaw == 0.0 {
                    true => 0.0,
                    false => twist_near(rotation * facing.inverse(), last_yaw),
                },
            })
        })
    }

    /// The ends of the clip, and every time at which one of `bones` or an ancestor has a key.
    fn times(&self, bones: impl IntoIterator<Item = usize>) -> Result<Vec<f32>, Cause> {
        let mut times = vec![0.0, self.clip.duration];
        for bone in bones.into_iter().flat_map(|bone| self.rig.chain(bone)) {
            times.extend(self.clip.sample_times(bone).filter(|&time| time > 0.0));
            times.sort_by(f32::total_cmp);
            times.dedup();
            check_limit("keys", times.len() as u64, limits::KEYS)?;
        }
        times.dedup();
        Ok(times)
    }
}

/// The twist of `turn` about Y, plus the whole turns that bring it nearest to `previous`.
fn twist_near(turn: DQuat, previous: f64) -> f64 {
    /// Upside down, in the middle of a roll, both terms vanish and the twist is only noise.
    const UPSIDE_DOWN: f64 = 0.01;
    if turn.y * turn.y + turn.w * turn.w < UPSIDE_DOWN {
        return previous;
    }
    let twist = 2.0 * libm::atan2(turn.y, turn.w);
    twist + TAU * libm::round((previous - twist) / TAU)
}
