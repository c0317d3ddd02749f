//! The parts of a file's JSON that geometry and clips need.
//!
//! The library's own top level refuses valid files: it requires nodes in every scene and a node
//! for every channel, and parses textures and cameras that are of no use here.

use ::gltf::json::{self, Index, validation::Checked};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub(super) accessors: Vec<json::Accessor>,
    pub(super) animations: Vec<Animation>,
    pub(super) buffers: Vec<json::Buffer>,
    pub(super) buffer_views: Vec<json::buffer::View>,
    pub(super) extensions_required: Vec<String>,
    pub(super) extensions_used: Vec<String>,
    pub(super) materials: Vec<Material>,
    pub(super) meshes: Vec<json::Mesh>,
    pub(super) nodes: Vec<json::Node>,
    pub(super) scene: Option<usize>,
    pub(super) scenes: Vec<Scene>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub(super) nodes: Vec<usize>,
}

#[derive(Deserialize)]
pub(super) struct Material {
    pub(super) name: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Animation {
    pub(super) name: Option<String>,
    pub(super) channels: Vec<Channel>,
    pub(super) samplers: Vec<json::animation::Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub(super) sampler: usize,
    pub(super) target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    /// Absent where an extension animates something else, such as a colour.
    pub(super) node: Option<Index<json::Node>>,
    pub(super) path: Checked<json::animation::Property>,
}
