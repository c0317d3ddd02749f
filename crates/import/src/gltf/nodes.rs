//! The hierarchy of nodes.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::{Document, missing};
use crate::error::check_limit;
use crate::{Cause, limits};

/// A node's rest pose, relative to its parent.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) depth: u64,
    /// Whether a skin lists it.
    pub(crate) is_joint: bool,
    pub(crate) translation: DVec3,
    pub(crate) rotation: DQuat,
    pub(crate) scale: DVec3,
    /// The three above together, or the matrix that the file gives in their place.
    pub(crate) transform: DAffine3,
}

/// Reads every node, and checks that they form trees.
pub(crate) fn read_nodes(document: &Document) -> Result<Vec<Node>, Cause> {
    let mut nodes: Vec<Node> = document.root.nodes.iter().map(at_rest).collect();
    for (parent, node) in document.root.nodes.iter().enumerate() {
        for child in &node.children {
            let node = nodes
                .get_mut(*child)
                .ok_or_else(|| missing("node", *child))?;
            if node.parent.replace(parent).is_some() {
                return Err(Cause::Malformed(format!(
                    "node {child} has more than one parent"
                )));
            }
        }
    }
    for &joint in document.root.skins.iter().flat_map(|skin| &skin.joints) {
        let node = nodes.get_mut(joint).ok_or_else(|| missing("node", joint))?;
        node.is_joint = true;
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

/// Each node's transform in the scene, at rest.
pub(crate) fn scene_transforms(nodes: &[Node], scene: DAffine3) -> Vec<DAffine3> {
    let mut transforms = vec![scene; nodes.len()];
    for index in parents_first(nodes) {
        let above = nodes[index]
            .parent
            .map_or(scene, |parent| transforms[parent]);
        transforms[index] = above * nodes[index].transform;
    }
    transforms
}

/// The index of every node, each after its parent's.
pub(crate) fn parents_first(nodes: &[Node]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..nodes.len()).collect();
    order.sort_by_key(|&index| nodes[index].depth);
    order
}

fn at_rest(node: &super::model::Node) -> Node {
    let translation = node.translation.map_or(DVec3::ZERO, DVec3::from);
    let rotation = node
        .rotation
        .map_or(DQuat::IDENTITY, |rotation| unit_rotation(rotation.into()));
    let scale = node.scale.map_or(DVec3::ONE, DVec3::from);
    Node {
        name: node.name.clone().unwrap_or_default(),
        parent: None,
        depth: 0,
        is_joint: false,
        translation,
        rotation,
        scale,
        transform: node.matrix.map_or_else(
            || DAffine3::from_scale_rotation_translation(scale, rotation, translation),
            from_columns,
        ),
    }
}

pub(super) fn from_columns(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}

/// Exporters round quaternions, and one that is not of unit length would also scale.
pub(super) fn unit_rotation(value: DVec4) -> DQuat {
    value
        .try_normalize()
        .map_or(DQuat::IDENTITY, DQuat::from_vec4)
}
