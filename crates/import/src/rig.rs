//! Root motion and bone tracks from glTF clips.

use std::f32::consts::TAU;
use std::io;
use std::path::{Path, PathBuf};

use glam::{Affine3A, Quat, Vec3};

use crate::error::check_limit;
use crate::gltf::{self, Clip, Node};
use crate::{Cause, ImportError, ImportSettings, RootSettings, limits, source};

/// A bone that strays less than this, in metres or radians, is at rest: exporters key every bone.
const AT_REST: f32 = 1e-3;

/// Where the actor is at one time in a clip, relative to its pose at the start.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootKey {
    /// Seconds from the start of the clip.
    pub time: f32,
    /// Metres, with Y up and -Z the way that the actor faced at the start.
    pub position: Vec3,
    /// Radians turned to the left. Not wrapped: two full turns end on 4π.
    pub yaw: f32,
}

/// Where a bone is at one time in a clip, relative to the actor at that time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoneKey {
    /// Seconds from the start of the clip.
    pub time: f32,
    /// Metres from the actor's feet, with Y up and -Z forward.
    pub position: Vec3,
    /// The bone's axes in the actor's space: `position + rotation * offset` is a point on it.
    pub rotation: Quat,
}

/// The bones and clips of a glTF or GLB file. Every node counts as a bone.
#[derive(Clone, Debug)]
pub struct Rig {
    file: PathBuf,
    transform: Affine3A,
    nodes: Vec<Node>,
    clips: Vec<Clip>,
}

impl Rig {
    /// Reads a `.gltf` or `.glb` file, and the buffers that it names.
    ///
    /// # Errors
    /// If a file is unreadable, malformed or past the [`limits`].
    pub fn load(path: impl AsRef<Path>, settings: &ImportSettings) -> Result<Self, ImportError> {
        let path = path.as_ref();
        let bytes = source::read_main(path).map_err(|cause| cause.in_file(path))?;
        Self::from_files(path, &bytes, settings, source::read_disk)
    }

    /// Reads a self-contained file from memory. Errors call it `name`.
    ///
    /// # Errors
    /// As [`Rig::load`], and if the file names a buffer outside itself.
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: &[u8],
        settings: &ImportSettings,
    ) -> Result<Self, ImportError> {
        Self::from_files(name, bytes, settings, source::read_nothing)
    }

    /// As [`Rig::from_bytes`], asking `read` for each buffer that the file names, by its path
    /// joined to the folder of `name`.
    ///
    /// # Errors
    /// As [`Rig::load`].
    pub fn from_files(
        name: impl AsRef<Path>,
        bytes: &[u8],
        settings: &ImportSettings,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ImportError> {
        let file = name.as_ref();
        let in_file = |cause: Cause| cause.in_file(file);
        let transform = settings.transform().map_err(in_file)?;
        source::check_size(bytes.len() as u64).map_err(in_file)?;
        let document = gltf::Document::parse(file, bytes, &mut read)?;
        Ok(Self {
            file: file.to_owned(),
            transform,
            nodes: gltf::read_nodes(&document).map_err(in_file)?,
            clips: gltf::read_clips(&document).map_err(in_file)?,
        })
    }

    /// The names of the clips. One without a name goes by its number, from `"0"`.
    pub fn clips(&self) -> impl Iterator<Item = &str> {
        self.clips.iter().map(|clip| clip.name.as_str())
    }

    /// The names of the bones. Where several share a name, it means the first.
    pub fn bones(&self) -> impl Iterator<Item = &str> {
        self.nodes
            .iter()
            .map(|node| node.name.as_str())
            .filter(|name| !name.is_empty())
    }

    /// The actor's motion through a clip, to be interpolated linearly.
    ///
    /// Times rise from 0, where position and yaw are zero, to the length of the clip.
    ///
    /// # Errors
    /// If the clip or the root bone does not exist, or a pose is not finite.
    pub fn root_track(&self, clip: &str, root: &RootSettings) -> Result<Vec<RootKey>, ImportError> {
        let track = || {
            let player = self.player(clip, root)?;
            let bone = player.root_bone()?;
            player.root_keys(bone, &player.times(bone.as_slice())?)
        };
        track().map_err(|cause| cause.in_file(&self.file))
    }

    /// A bone's motion through a clip with the root track taken out, such as the swing of a hand.
    ///
    /// # Errors
    /// If the clip or either bone does not exist, or a pose is not finite.
    pub fn bone_track(
        &self,
        clip: &str,
        bone: &str,
        root: &RootSettings,
    ) -> Result<Vec<BoneKey>, ImportError> {
        let track = || self.player(clip, root)?.bone_keys(self.bone(bone)?);
        track().map_err(|cause| cause.in_file(&self.file))
    }

    fn player<'a>(&'a self, name: &str, settings: &'a RootSettings) -> Result<Player<'a>, Cause> {
        let clip = self
            .clips
            .iter()
            .find(|clip| clip.name == name)
            .ok_or_else(|| Cause::UnknownClip {
                name: name.to_owned(),
                valid: self.clips().map(str::to_owned).collect(),
            })?;
        Ok(Player {
            rig: self,
            clip,
            settings,
        })
    }

    fn bone(&self, name: &str) -> Result<usize, Cause> {
        self.nodes
            .iter()
            .position(|node| node.name == name)
            .ok_or_else(|| Cause::UnknownBone {
                name: name.to_owned(),
                valid: self.bones().map(str::to_owned).collect(),
            })
    }

    /// A bone and all those above it.
    fn chain(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.nodes[bone].parent)
    }
}

/// Poses a rig by one clip.
struct Player<'a> {
    rig: &'a Rig,
    clip: &'a Clip,
    settings: &'a RootSettings,
}

impl Player<'_> {
    /// The bone that the settings name, or else the topmost one that moves, if any does.
    fn root_bone(&self) -> Result<Option<usize>, Cause> {
        if let Some(name) = &self.settings.bone {
            return self.rig.bone(name).map(Some);
        }
        let mut driven: Vec<usize> = self.clip.nodes().collect();
        driven.sort_by_key(|&bone| self.rig.nodes[bone].depth);
        for bone in driven {
            let (start, facing) = self.pose(bone, 0.0)?;
            for time in self.clip.sample_times(bone) {
                let (position, rotation) = self.pose(bone, time)?;
                let turn = 2.0 * (rotation * facing.inverse()).xyz().length();
                if position.distance(start).max(turn) > AT_REST {
                    return Ok(Some(bone));
                }
            }
        }
        Ok(None)
    }

    /// The ends of the clip, and every time at which one of `bones` or an ancestor has a key.
    fn times(&self, bones: &[usize]) -> Result<Vec<f32>, Cause> {
        let mut times = vec![0.0, self.clip.duration];
        for bone in bones.iter().flat_map(|&bone| self.rig.chain(bone)) {
            times.extend(self.clip.sample_times(bone).filter(|&time| time > 0.0));
            times.sort_by(f32::total_cmp);
            times.dedup();
            check_limit("keys", times.len() as u64, limits::KEYS)?;
        }
        times.dedup();
        Ok(times)
    }

    /// A bone's position and rotation in the scene, turned so that the character faces -Z.
    fn pose(&self, bone: usize, time: f32) -> Result<(Vec3, Quat), Cause> {
        let in_file = self
            .rig
            .chain(bone)
            .fold(Affine3A::IDENTITY, |below, index| {
                self.clip.pose(index, &self.rig.nodes[index], time) * below
            });
        let pose = self.settings.forward.transform() * self.rig.transform * in_file;
        if !pose.is_finite() {
            let name = &self.rig.nodes[bone].name;
            return Err(Cause::Malformed(format!(
                "bone `{name}` has no finite pose at {time} s"
            )));
        }
        // Animators hide a bone by scaling it to nothing, which leaves it no rotation.
        let rotation = match pose.matrix3.determinant().is_normal() {
            true => pose.to_scale_rotation_translation().1.normalize(),
            false => Quat::IDENTITY,
        };
        Ok((pose.translation.into(), rotation))
    }

    fn root_keys(&self, bone: Option<usize>, times: &[f32]) -> Result<Vec<RootKey>, Cause> {
        let pose = |time| {
            bone.map_or(Ok((Vec3::ZERO, Quat::IDENTITY)), |bone| {
                self.pose(bone, time)
            })
        };
        let (start, facing) = pose(0.0)?;
        let mut yaw = 0.0;
        let keys = times.iter().map(|&time| {
            let (position, rotation) = pose(time)?;
            let mut position = position - start;
            if self.settings.lock_height {
                position.y = 0.0;
            }
            if !self.settings.lock_yaw {
                yaw = twist_near(rotation * facing.inverse(), yaw);
            }
            Ok(RootKey {
                time,
                position,
                yaw,
            })
        });
        keys.collect()
    }

    fn bone_keys(&self, bone: usize) -> Result<Vec<BoneKey>, Cause> {
        let root = self.root_bone()?;
        let times = self.times(&[bone, root.unwrap_or(bone)])?;
        // The actor starts on the ground under its root, wherever in the scene that is.
        let start = root.map_or(Ok(Vec3::ZERO), |root| {
            self.pose(root, 0.0).map(|pose| pose.0)
        })?;
        let keys = self.root_keys(root, &times)?.into_iter().map(|actor| {
            let (position, rotation) = self.pose(bone, actor.time)?;
            let to_actor = Quat::from_rotation_y(-actor.yaw);
            Ok(BoneKey {
                time: actor.time,
                position: to_actor * (position - start.with_y(0.0) - actor.position),
                rotation: to_actor * rotation,
            })
        });
        keys.collect()
    }
}

/// The part of `turn` that is about Y, give or take whole turns so as to lie nearest `previous`.
fn twist_near(turn: Quat, previous: f32) -> f32 {
    /// Upside down, in the middle of a roll, both terms vanish and the twist is only noise.
    const UPSIDE_DOWN: f32 = 0.01;
    if turn.y * turn.y + turn.w * turn.w < UPSIDE_DOWN {
        return previous;
    }
    let twist = 2.0 * libm::atan2f(turn.y, turn.w);
    twist + TAU * libm::roundf((previous - twist) / TAU)
}
