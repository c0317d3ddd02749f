//! The hierarchy of nodes.

use glam::{Affine3A, Mat4, Quat, Vec3};

use super::{Document, missing};
use crate::error::check_limit;
use crate::{Cause, limits};

/// A node at rest, relative to its parent.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) depth: u64,
    pub(crate) translation: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
    /// The three above together, or the matrix that the file gives in their place.
    pub(crate) transform: Affine3A,
}

/// Every node, checked to form trees.
pub(crate) fn read_nodes(document: &Document) -> Result<Vec<Node>, Cause> {
    let mut nodes: Vec<Node> = document.root.nodes.iter().map(at_rest).collect();
    for (parent, node) in document.root.nodes.iter().enumerate() {
        for child in node.children.iter().flatten() {
            let node = nodes
                .get_mut(child.value())
                .ok_or_else(|| missing("node", child.value()))?;
            if node.parent.replace(parent).is_some() {
                return Err(Cause::Malformed(format!(
                    "node {child} has more than one parent"
                )));
            }
        }
    }
    for index in 0..nodes.len() {
        let mut above = nodes[index].parent;
        while let Some(ancestor) = above {
            if ancestor == index {
                return Err(Cause::Malformed(format!(
                    "node {index} is its own ancestor"
                )));
            }
            nodes[index].depth += 1;
            check_limit(
                "levels of nodes",
                nodes[index].depth + 1,
                limits::NODE_DEPTH,
            )?;
            above = nodes[ancestor].parent;
        }
    }
    Ok(nodes)
}

fn at_rest(node: &::gltf::json::Node) -> Node {
    let translation = node.translation.map_or(Vec3::ZERO, Vec3::from);
    let rotation = node
        .rotation
        .map_or(Quat::IDENTITY, |rotation| unit_rotation(rotation.0.into()));
    let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    let transform = match &node.matrix {
        Some(columns) => Affine3A::from_mat4(Mat4::from_cols_array(columns)),
        None => Affine3A::from_scale_rotation_translation(scale, rotation, translation),
    };
    let name = node.name.clone().unwrap_or_default();
    Node {
        name,
        parent: None,
        depth: 0,
        translation,
        rotation,
        scale,
        transform,
    }
}

/// Exporters round quaternions, and one that is not of unit length would also scale.
pub(super) fn unit_rotation(value: glam::Vec4) -> Quat {
    value
        .try_normalize()
        .map_or(Quat::IDENTITY, Quat::from_vec4)
}
