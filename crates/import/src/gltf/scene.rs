//! The triangles of a file's scene.

use ::gltf::json::mesh::{Mode, Primitive, Semantic};
use ::gltf::json::validation::Checked;
use ::gltf::json::{Accessor, Index};
use glam::{Affine3A, DVec3};

use super::{Document, item, read_nodes, within};
use crate::error::check_limit;
use crate::mesh::MeshBuilder;
use crate::{Cause, Part, limits};

/// One primitive at one place in the world.
struct Placement<'a> {
    primitive: &'a Primitive,
    positions: Index<Accessor>,
    mode: Mode,
    transform: Affine3A,
    names: Part,
}

pub(crate) fn read_scene(document: &Document, transform: Affine3A) -> Result<MeshBuilder, Cause> {
    let placements = place(document, transform)?;
    let mut mesh = MeshBuilder::default();
    for placement in &placements {
        add(document, placement, &mut mesh)
            .map_err(|cause| within(format_args!("mesh `{}`", placement.names.group), cause))?;
    }
    Ok(mesh)
}

/// Walks the scene, and holds its declared size to the limits before any of it is read.
fn place(document: &Document, transform: Affine3A) -> Result<Vec<Placement<'_>>, Cause> {
    let nodes = read_nodes(document)?;
    let root = &document.root;
    let tops: Vec<usize> = match root.scene.or((!root.scenes.is_empty()).then_some(0)) {
        Some(scene) => item("scene", &root.scenes, scene)?.nodes.clone(),
        None => (0..nodes.len())
            .filter(|&index| nodes[index].parent.is_none())
            .collect(),
    };
    let mut pending: Vec<_> = tops
        .into_iter()
        .rev()
        .map(|index| (index, transform))
        .collect();
    let mut placements = Vec::new();
    let (mut vertices, mut triangles) = (0_u64, 0_u64);
    while let Some((index, above)) = pending.pop() {
        let node = item("node", &root.nodes, index)?;
        let world = above * nodes[index].transform;
        pending.extend(
            node.children
                .iter()
                .flatten()
                .rev()
                .map(|child| (child.value(), world)),
        );
        let Some(mesh) = node.mesh else { continue };
        let mesh = item("mesh", &document.root.meshes, mesh.value())?;
        for primitive in &mesh.primitives {
            let Some((mode, positions)) = surface(primitive)? else {
                continue;
            };
            let count = |accessor: Index<Accessor>| {
                item("accessor", &document.root.accessors, accessor.value())
                    .map(|accessor| accessor.count.0)
            };
            vertices = vertices.saturating_add(count(positions)?);
            let corners = count(primitive.indices.unwrap_or(positions))?;
            triangles = triangles.saturating_add(triangle_count(mode, corners));
            check_limit("vertices", vertices, limits::VERTICES)?;
            check_limit("triangles", triangles, limits::TRIANGLES)?;
            let material = primitive
                .material
                .and_then(|material| root.materials.get(material.value())?.name.clone());
            let names = Part {
                object: nodes[index].name.clone(),
                group: mesh.name.clone().unwrap_or_default(),
                material: material.unwrap_or_default(),
            };
            // A skinned mesh is placed by its joints, not its node: it is taken in its bind pose.
            let transform = if node.skin.is_some() {
                transform
            } else {
                world
            };
            placements.push(Placement {
                primitive,
                positions,
                mode,
                transform,
                names,
            });
        }
    }
    Ok(placements)
}

/// The mode and positions of a primitive, unless it is only points or lines.
fn surface(primitive: &Primitive) -> Result<Option<(Mode, Index<Accessor>)>, Cause> {
    let positions = primitive
        .attributes
        .get(&Checked::Valid(Semantic::Positions));
    match primitive.mode {
        Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => {
            Ok(positions.map(|&positions| (mode, positions)))
        }
        Checked::Valid(_) => Ok(None),
        Checked::Invalid => Err(Cause::Malformed(
            "a primitive has an unknown mode".to_owned(),
        )),
    }
}

fn triangle_count(mode: Mode, corners: u64) -> u64 {
    if mode == Mode::Triangles {
        corners / 3
    } else {
        corners.saturating_sub(2)
    }
}

fn add(
    document: &Document,
    placement: &Placement<'_>,
    mesh: &mut MeshBuilder,
) -> Result<(), Cause> {
    let positions = document.read(
        placement.positions,
        ("vertices", limits::VERTICES),
        |position| {
            placement
                .transform
                .transform_point3(DVec3::from(position).as_vec3())
        },
    )?;
    let count = positions.len() as u32;
    let indices = match placement.primitive.indices {
        Some(indices) => {
            document.read(indices, ("indices", 3 * limits::TRIANGLES), |[index]| {
                index as u32
            })?
        }
        None => (0..count).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index >= count) {
        return Err(Cause::Malformed(format!(
            "a triangle uses vertex {index}, but there are {count}"
        )));
    }
    let first = mesh.vertex_count();
    positions
        .into_iter()
        .try_for_each(|position| mesh.add_vertex(position))?;
    let part = mesh.part(&placement.names);
    // A mirror turns faces inside out unless their winding is reversed with it.
    let mirrored = placement.transform.matrix3.determinant() < 0.0;
    for at in 0..triangle_count(placement.mode, indices.len() as u64) as usize {
        let corners = match placement.mode {
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Mode::TriangleFan => [0, at + 1, at + 2],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        };
        let [a, b, c] = corners.map(|corner| first + indices[corner]);
        mesh.add_face(&if mirrored { [a, c, b] } else { [a, b, c] }, part)?;
    }
    Ok(())
}
