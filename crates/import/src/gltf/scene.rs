//! The triangles of a file's scene.

use glam::{DAffine3, DQuat, DVec3, DVec4, Vec3};

use super::nodes::{from_columns, unit_rotation};
use super::primitive::Shape;
use super::{Document, in_item, item, model, read_nodes, scene_transforms};
use crate::error::check_limit;
use crate::mesh::MeshBuilder;
use crate::two_sided::{self, Face};
use crate::{Cause, Marker, Part, limits};

pub(crate) fn read_scene(document: &Document, transform: DAffine3) -> Result<MeshBuilder, Cause> {
    let nodes = read_nodes(document)?;
    let root = &document.root;
    let roots = match root.scene.or((!root.scenes.is_empty()).then_some(0)) {
        Some(scene) => item("scene", &root.scenes, scene)?.nodes.clone(),
        None => (0..nodes.len())
            .filter(|&index| nodes[index].parent.is_none())
            .collect(),
    };
    let mut scene = Scene {
        document,
        transforms: scene_transforms(&nodes, transform),
        builder: MeshBuilder::default(),
    };
    // In the file's own axes, where up may not be Y.
    let ahead = transform.matrix3.inverse() * DVec3::NEG_Z;
    for (index, mesh) in objects(document, roots)? {
        let Some(mesh) = mesh else {
            let (node, placement) = (&nodes[index], scene.transforms[index]);
            let forward = placement
                .transform_vector3(ahead)
                .normalize_or(DVec3::NEG_Z);
            let marker = Marker {
                name: node.name.clone(),
                position: placement.translation.as_vec3(),
                forward: forward.as_vec3(),
            };
            if !node.name.is_empty() && !node.is_joint && marker.position.is_finite() {
                scene.builder.markers.push(marker);
            }
            continue;
        };
        let name = mesh.name.as_deref().unwrap_or_default();
        scene
            .add_object(index, mesh)
            .map_err(|cause| in_item(format_args!("mesh `{name}`"), cause))?;
    }
    Ok(scene.builder)
}

/// The nodes of the scene, each with its mesh if it has one. Their declared sizes are checked
/// against the limits before any is read.
fn objects(
    document: &Document,
    roots: Vec<usize>,
) -> Result<Vec<(usize, Option<&model::Mesh>)>, Cause> {
    let mut pending: Vec<_> = roots.into_iter().rev().collect();
    let mut seen = vec![false; document.root.nodes.len()];
    let mut objects = Vec::new();
    let (mut vertices, mut triangles) = (0_u64, 0_u64);
    while let Some(index) = pending.pop() {
        let node = item("node", &document.root.nodes, index)?;
        if std::mem::replace(&mut seen[index], true) {
            continue;
        }
        pending.extend(node.children.iter().rev());
        let Some(mesh) = node.mesh else {
            objects.push((index, None));
            continue;
        };
        let mesh = item("mesh", &document.root.meshes, mesh)?;
        let copies = instance_count(document, node)?;
        for primitive in &mesh.primitives {
            let size = primitive.size(document)?;
            vertices = vertices.saturating_add(size.0.saturating_mul(copies));
            triangles = triangles.saturating_add(size.1.saturating_mul(copies));
            check_limit("vertices", vertices, limits::VERTICES)?;
            check_limit("triangles", triangles, limits::TRIANGLES)?;
        }
        objects.push((index, Some(mesh)));
    }
    Ok(objects)
}

fn instance_count(document: &Document, node: &model::Node) -> Result<u64, Cause> {
    let instancing = node.extensions.instancing.iter();
    let mut attributes = instancing.flat_map(|instancing| instancing.attributes.values());
    attributes
        .next()
        .map_or(Ok(1), |&first| document.count(first))
}

/// Where each copy of a node's mesh is, relative to the node.
fn instances(document: &Document, node: &model::Node) -> Result<Vec<DAffine3>, Cause> {
    fn read<const N: usize, T: Clone>(
        (document, node): (&Document, &model::Node),
        name: &str,
        absent: T,
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Cause> {
        let count = instance_count(document, node)?;
        let instancing = node.extensions.instancing.as_ref();
        let Some(&accessor) = instancing.and_then(|all| all.attributes.get(name)) else {
            return Ok(vec![absent; count as usize]);
        };
        if document.count(accessor)? != count {
            let cause = "the attributes of its instances differ in length";
            return Err(Cause::Malformed(cause.to_owned()));
        }
        document.read(accessor, ("instances", count), convert)
    }
    let rotation = |value| unit_rotation(DVec4::from(value));
    let scales = read((document, node), "SCALE", DVec3::ONE, DVec3::from)?;
    let rotations = read((document, node), "ROTATION", DQuat::IDENTITY, rotation)?;
    let places = read((document, node), "TRANSLATION", DVec3::ZERO, DVec3::from)?;
    let transforms = (0..places.len())
        .map(|at| DAffine3::from_scale_rotation_translation(scales[at], rotations[at], places[at]));
    Ok(transforms.collect())
}

struct Scene<'a> {
    document: &'a Document,
    /// Each node's world transform.
    transforms: Vec<DAffine3>,
    builder: MeshBuilder,
}

/// A primitive's shape, with its part and whether it is two-sided.
struct Piece {
    shape: Shape,
    part: u32,
    is_two_sided: bool,
}

impl Scene<'_> {
    fn add_object(&mut self, index: usize, mesh: &model::Mesh) -> Result<(), Cause> {
        let root = &self.document.root;
        let node = &root.nodes[index];
        let joints = node
            .skin
            .map(|skin| self.joint_matrices(skin))
            .transpose()?;
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        let mut pieces = Vec::new();
        for primitive in &mesh.primitives {
            let Some(shape) = primitive.shape(self.document, weights, joints.as_deref())? else {
                continue;
            };
            let material = primitive.material.and_then(|at| root.materials.get(at));
            let names = Part {
                object: node.name.clone().unwrap_or_default(),
                group: mesh.name.clone().unwrap_or_default(),
                material: material.and_then(|it| it.name.clone()).unwrap_or_default(),
            };
            pieces.push(Piece {
                shape,
                part: self.builder.part(&names),
                is_two_sided: material.is_some_and(|material| material.double_sided),
            });
        }
        if pieces.is_empty() {
            return Ok(());
        }
        // Draco data may hold more than the file declares.
        let vertices = pieces
            .iter()
            .map(|piece| piece.shape.positions.len() as u64);
        let copies = instance_count(self.document, node)?;
        check_limit(
            "vertices",
            copies.saturating_mul(vertices.sum()),
            limits::VERTICES,
        )?;
        for instance in instances(self.document, node)? {
            self.add_copy(&pieces, self.transforms[index] * instance)?;
        }
        Ok(())
    }

    /// The skinning matrix of each joint, from mesh space to world space.
    fn joint_matrices(&self, skin: usize) -> Result<Vec<DAffine3>, Cause> {
        let skin = item("skin", &self.document.root.skins, skin)?;
        let limit = ("inverse bind matrices", limits::KEYS);
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(accessor) => self.document.read(accessor, limit, from_columns)?,
            None => vec![DAffine3::IDENTITY; skin.joints.len()],
        };
        let matrices = skin.joints.iter().enumerate().map(|(at, &joint)| {
            Ok(self.transforms[joint] * *item("inverse bind matrix", &inverse_binds, at)?)
        });
        matrices.collect()
    }

    fn add_copy(&mut self, pieces: &[Piece], transform: DAffine3) -> Result<(), Cause> {
        let (mut vertices, mut faces): (Vec<Vec3>, Vec<Face>) = Default::default();
        for Piece {
            shape,
            part,
            is_two_sided,
        } in pieces
        {
            let transform = if shape.is_skinned {
                DAffine3::IDENTITY
            } else {
                transform
            };
            // A mirror turns faces inside out unless their winding is reversed with it.
            let is_mirrored = transform.matrix3.determinant() < 0.0;
            let first = vertices.len() as u32;
            let place = |&position: &DVec3| transform.transform_point3(position).as_vec3();
            vertices.extend(shape.positions.iter().map(place));
            faces.extend(shape.triangles.iter().map(|&[a, b, c]| Face {
                corners: if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|at| first + at),
                part: *part,
                is_two_sided: *is_two_sided,
            }));
        }
        let mut corners = faces.iter().flat_map(|face| face.corners);
        if corners.any(|corner| !vertices[corner as usize].is_finite()) {
            let cause = "a vertex is not at a finite position";
            return Err(Cause::Malformed(cause.to_owned()));
        }
        two_sided::orient(&vertices, &mut faces);
        let first = self.builder.vertex_count();
        for vertex in vertices {
            self.builder.add_vertex(vertex)?;
        }
        faces.iter().try_for_each(|face| {
            let corners = face.corners.map(|corner| first + corner);
            self.builder.add_face(&corners, face.part)
        })
    }
}
