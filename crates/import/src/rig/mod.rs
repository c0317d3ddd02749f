//! Root motion and bone tracks from glTF clips.

mod refine;
mod root_motion;
mod sampler;

use std::io;
use std::path::{Path, PathBuf};

use glam::{DAffine3, Quat, Vec3};

use self::sampler::Sampler;
use crate::gltf::{self, Clip, Node};
use crate::{Cause, ImportError, ImportSettings, RootSettings, source};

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
#[doc(alias("Skeleton", "AnimSequence"))]
#[derive(Clone, Debug)]
pub struct Rig {
    file: PathBuf,
    transform: DAffine3,
    nodes: Vec<Node>,
    clips: Vec<Clip>,
}

impl Rig {
    /// Reads a `.gltf` or `.glb` file, and the buffers that it names.
    ///
    /// # Errors
    /// If a file is unreadable, malformed or past the [`limits`](crate::limits).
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

    /// The names of the clips. One without a name is called by its index, from `"0"`.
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

    /// A bone's rest position in its parent's space and units, if the bone exists.
    pub fn rest_offset(&self, bone: &str) -> Option<Vec3> {
        let node = &self.nodes[self.bone(bone).ok()?];
        Some(node.transform.translation.as_vec3())
    }

    /// The actor's motion through a clip, to be interpolated linearly.
    ///
    /// Times rise from 0, where position and yaw are zero, to the length of the clip. For a
    /// clip that plays in place they stay zero.
    ///
    /// # Errors
    /// If the clip or the root bone does not exist, or a pose is not finite.
    #[doc(alias("root_motion", "ExtractRootMotion"))]
    pub fn root_track(&self, clip: &str, root: &RootSettings) -> Result<Vec<RootKey>, ImportError> {
        let track = || {
            let sampler = self.sampler(clip, root)?;
            sampler.root_keys(&root_motion::find(&sampler, root)?)
        };
        track().map_err(|cause| cause.in_file(&self.file))
    }

    /// A bone's motion through a clip with the root track taken out, such as the swing of a hand.
    ///
    /// Linear interpolation between its keys follows the bone's arcs to about 2 mm.
    ///
    /// # Errors
    /// If the clip or either bone does not exist, or a pose is not finite.
    #[doc(alias = "socket")]
    pub fn bone_track(
        &self,
        clip: &str,
        bone: &str,
        root: &RootSettings,
    ) -> Result<Vec<BoneKey>, ImportError> {
        let track = || {
            let sampler = self.sampler(clip, root)?;
            sampler.bone_keys(self.bone(bone)?, &root_motion::find(&sampler, root)?)
        };
        track().map_err(|cause| cause.in_file(&self.file))
    }

    fn sampler(&self, name: &str, settings: &RootSettings) -> Result<Sampler<'_>, Cause> {
        let clip = self
            .clips
            .iter()
            .find(|clip| clip.name == name)
            .ok_or_else(|| Cause::UnknownClip {
                name: name.to_owned(),
                valid: self.clips().map(str::to_owned).collect(),
            })?;
        Ok(Sampler {
            rig: self,
            clip,
            scene: settings.forward.transform() * self.transform,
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

    /// A bone and its ancestors.
    fn chain(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.nodes[bone].parent)
    }
}
