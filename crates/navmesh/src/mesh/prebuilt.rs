//! Meshes from polygons that were made elsewhere.

use std::collections::BTreeMap;

use glam::{I64Vec3, Vec3, Vec3Swizzles};

use super::bounds_tree::{Bounds, BoundsTree};
use super::navmesh::NavMesh;
use crate::plane::{cross_2d, nearest_on_segment, tolerance_at};
use crate::sort_key;
use crate::tile::{Area, TileMesh, TilePolygon};

/// Faces that already are a navmesh: the surface that an agent's centre may stand on.
///
/// Faces must be convex and may be wound either way. Corners that nearly coincide are welded, an
/// edge is split where another face's corner lies on it, and faces with no extent seen from above
/// are left out.
#[derive(Clone, Debug)]
pub struct Prebuilt {
    vertices: Vec<Vec3>,
    faces: Vec<(Vec<u32>, Area)>,
    weld_distance: f32,
}

/// Why polygons are not a navmesh. Vertices and faces are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PrebuiltError {
    /// A vertex is not finite, or is past [`Prebuilt::MAX_COORDINATE`].
    #[error(
        "vertex {vertex} is at {position}, not within {} m of the origin",
        Prebuilt::MAX_COORDINATE
    )]
    BadVertex {
        /// Its index.
        vertex: usize,
        /// Where it is.
        position: Vec3,
    },
    /// A face names a vertex that does not exist.
    #[error("face {face} names vertex {vertex}, but there are only {count}")]
    BadIndex {
        /// The face.
        face: usize,
        /// The index that it gives.
        vertex: u32,
        /// How many vertices there are.
        count: usize,
    },
    /// A face has fewer than 3 corners or more than [`Prebuilt::MAX_CORNERS`].
    #[error(
        "face {face} has {corners} corners, but must have from 3 to {}",
        Prebuilt::MAX_CORNERS
    )]
    BadCornerCount {
        /// The face.
        face: usize,
        /// How many corners it has.
        corners: usize,
    },
    /// A face is not convex, seen from above.
    #[error("face {face} is not convex at {corner}, seen from above; split it into triangles")]
    NotConvex {
        /// The face.
        face: usize,
        /// Where it bends inwards.
        corner: Vec3,
    },
    /// Two faces lie on the same side of an edge that they share.
    #[error(
        "faces {} and {} overlap at the edge from {} to {}; a level that is not a navmesh yet needs baking",
        faces[0], faces[1], edge[0], edge[1]
    )]
    Overlap {
        /// The faces.
        faces: [usize; 2],
        /// The ends of the edge.
        edge: [Vec3; 2],
    },
    /// There are more than [`Prebuilt::MAX_FACES`] faces.
    #[error("there are {faces} faces, and the limit is {}", Prebuilt::MAX_FACES)]
    TooManyFaces {
        /// How many there are.
        faces: usize,
    },
    /// The weld distance is not from 0 to 1 m.
    #[error("the weld distance is {distance} m, but must be from 0 to 1 m")]
    BadWeldDistance {
        /// The distance.
        distance: f32,
    },
    /// No face covers any ground.
    #[error("no face covers any ground, seen from above; is Y the level's up axis?")]
    Empty,
}

/// A checked face: anticlockwise, over welded vertices.
struct Face {
    number: usize,
    corners: Vec<u32>,
    area: Area,
}

impl Prebuilt {
    /// The most faces in a mesh.
    pub const MAX_FACES: usize = 4_000_000;
    /// The most corners of a face.
    pub const MAX_CORNERS: usize = 255;
    /// The furthest that a vertex may be from the origin along an axis, in metres.
    pub const MAX_COORDINATE: f32 = 1e6;

    /// Starts with the vertices that faces will name.
    pub fn new(vertices: impl IntoIterator<Item = Vec3>) -> Self {
        Self {
            vertices: vertices.into_iter().collect(),
            faces: Vec::new(),
            weld_distance: 0.001,
        }
    }

    /// Adds faces of one type of ground, each as the indices of its corners.
    #[must_use]
    pub fn with_faces(
        mut self,
        faces: impl IntoIterator<Item = impl AsRef<[u32]>>,
        area: Area,
    ) -> Self {
        self.faces
            .extend(faces.into_iter().map(|face| (face.as_ref().to_vec(), area)));
        self
    }

    /// Sets how near corners must be to count as one: from 0 to 1 m, and by default 1 mm.
    #[must_use]
    pub fn with_weld_distance(self, weld_distance: f32) -> Self {
        Self {
            weld_distance,
            ..self
        }
    }

    /// Checks and welds the faces.
    ///
    /// # Errors
    /// Names the first vertex or face that is at fault.
    pub fn build(&self) -> Result<NavMesh, PrebuiltError> {
        self.check_numbers()?;
        let (vertices, welded) = weld(&self.vertices, self.weld_distance);
        let mut faces = Vec::with_capacity(self.faces.len());
        for (number, (corners, area)) in self.faces.iter().enumerate() {
            let mut corners: Vec<u32> = corners.iter().map(|&it| welded[it as usize]).collect();
            corners.dedup_by_key(|corner| vertices[*corner as usize].xz());
            if vertices[corners[0] as usize].xz()
                == vertices[corners[corners.len() - 1] as usize].xz()
            {
                corners.pop();
            }
            let face = Face {
                number,
                corners,
                area: *area,
            };
            faces.extend(face.checked(&vertices, self.weld_distance)?);
        }
        if faces.is_empty() {
            return Err(PrebuiltError::Empty);
        }
        split_at_junctions(&mut faces, &vertices, self.weld_distance)?;
        owners_of_edges(&faces, &vertices)?;

        let mut tile = TileMesh {
            vertices,
            ..TileMesh::default()
        };
        for face in faces {
            let corners = face.corners.len();
            let corner_count =
                u16::try_from(corners).map_err(|_| PrebuiltError::BadCornerCount {
                    face: face.number,
                    corners,
                })?;
            let first_corner = tile.corners.len() as u32;
            tile.polygons.push(TilePolygon {
                first_corner,
                corner_count,
                area: face.area,
            });
            tile.corners.extend(face.corners);
        }
        Ok(NavMesh::from_tiles(f32::INFINITY, ASSUMED_CLIMB, [tile]))
    }

    fn check_numbers(&self) -> Result<(), PrebuiltError> {
        if self.faces.len() > Self::MAX_FACES {
            return Err(PrebuiltError::TooManyFaces {
                faces: self.faces.len(),
            });
        }
        if !(0.0..=1.0).contains(&self.weld_distance) {
            return Err(PrebuiltError::BadWeldDistance {
                distance: self.weld_distance,
            });
        }
        let in_range = |position: &Vec3| {
            position
                .abs()
                .cmple(Vec3::splat(Self::MAX_COORDINATE))
                .all()
        };
        if let Some(vertex) = self
            .vertices
            .iter()
            .position(|position| !in_range(position))
        {
            return Err(PrebuiltError::BadVertex {
                vertex,
                position: self.vertices[vertex],
            });
        }
        let count = self.vertices.len();
        for (face, (corners, _)) in self.faces.iter().enumerate() {
            if !(3..=Self::MAX_CORNERS).contains(&corners.len()) {
                return Err(PrebuiltError::BadCornerCount {
                    face,
                    corners: corners.len(),
                });
            }
            if let Some(&vertex) = corners.iter().find(|&&vertex| vertex as usize >= count) {
                return Err(PrebuiltError::BadIndex {
                    face,
                    vertex,
                    count,
                });
            }
        }
        Ok(())
    }
}

/// Used in place of the agent's climb, which ready-made polygons do not give.
const ASSUMED_CLIMB: f32 = 0.5;

impl Face {
    fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        self.corners
            .iter()
            .zip(self.corners.iter().cycle().skip(1))
            .map(|(&a, &b)| [a, b])
    }

    /// The face wound anticlockwise, or `None` if it covers no ground.
    fn checked(mut self, vertices: &[Vec3], tolerance: f32) -> Result<Option<Self>, PrebuiltError> {
        let Some(&first) = self.corners.first() else {
            return Ok(None);
        };
        let flat = |corner: u32| (vertices[corner as usize] - vertices[first as usize]).xz();
        let sweeps = || {
            self.edges()
                .map(|[a, b]| flat(b).as_dvec2().perp_dot(flat(a).as_dvec2()))
        };
        if sweeps().all(|sweep| sweep == 0.0) {
            return Ok(None);
        }
        if sweeps().sum::<f64>() < 0.0 {
            self.corners.reverse();
        }
        let tolerance = tolerance + tolerance_at(vertices[first as usize].xz());
        for [a, b] in self.edges() {
            let direction = (flat(b) - flat(a)).normalize_or_zero();
            if self
                .corners
                .iter()
                .any(|&it| cross_2d(direction, flat(it) - flat(a)) < -tolerance)
            {
                let bend = |[a, b]: [u32; 2], [_, c]: [u32; 2]| {
                    cross_2d(flat(b) - flat(a), flat(c) - flat(b))
                };
                let mut pairs = self.edges().zip(self.edges().chain(self.edges()).skip(1));
                let inward = pairs
                    .find(|&(one, next)| bend(one, next) < 0.0)
                    .map_or(b, |it| it.0[1]);
                let corner = vertices[inward as usize];
                return Err(PrebuiltError::NotConvex {
                    face: self.number,
                    corner,
                });
            }
        }
        Ok(Some(self))
    }
}

/// The distinct vertices, and for each of the given ones its index among them.
fn weld(vertices: &[Vec3], distance: f32) -> (Vec<Vec3>, Vec<u32>) {
    // With cells much wider than the distance, most vertices need to look in only their own.
    let cell_size = (8.0 * distance).max(0.01);
    let cell_of = |point: Vec3| (point / cell_size + 0.37).floor().as_i64vec3();
    let mut cells: BTreeMap<[i64; 3], Vec<u32>> = BTreeMap::new();
    let mut distinct: Vec<Vec3> = Vec::new();
    let mut indices = Vec::with_capacity(vertices.len());
    for &vertex in vertices {
        let (low, high) = (cell_of(vertex - distance), cell_of(vertex + distance));
        let around = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| I64Vec3::new(x, y, z)))
        });
        let known = around
            .filter_map(|cell| cells.get(&cell.to_array()))
            .flatten()
            .copied();
        let same = known
            .filter(|&it| distinct[it as usize].distance(vertex) <= distance)
            .min();
        indices.push(same.unwrap_or_else(|| {
            cells
                .entry(cell_of(vertex).to_array())
                .or_default()
                .push(distinct.len() as u32);
            distinct.push(vertex);
            distinct.len() as u32 - 1
        }));
    }
    (distinct, indices)
}

/// The face on the left of each edge. There can be only one.
fn owners_of_edges(
    faces: &[Face],
    vertices: &[Vec3],
) -> Result<BTreeMap<[u32; 2], usize>, PrebuiltError> {
    let mut owners = BTreeMap::new();
    for face in faces {
        for edge in face.edges() {
            if let Some(other) = owners.insert(edge, face.number) {
                let edge = edge.map(|corner| vertices[corner as usize]);
                return Err(PrebuiltError::Overlap {
                    faces: [other, face.number],
                    edge,
                });
            }
        }
    }
    Ok(owners)
}

/// Fixes T-junctions: splits each unshared edge at the corners of the opposite edges along it.
fn split_at_junctions(
    faces: &mut [Face],
    vertices: &[Vec3],
    distance: f32,
) -> Result<(), PrebuiltError> {
    let owners = owners_of_edges(faces, vertices)?;
    let is_open = |[a, b]: [u32; 2]| !owners.contains_key(&[b, a]);
    let ends = |edge: [u32; 2]| edge.map(|corner| vertices[corner as usize]);
    let bounds = |[a, b]: [Vec3; 2]| Bounds {
        min: a.min(b),
        max: a.max(b),
    };
    let open: Vec<[u32; 2]> = owners
        .keys()
        .copied()
        .filter(|&edge| is_open(edge))
        .collect();
    let tree = BoundsTree::new(open.iter().map(|&edge| bounds(ends(edge))));
    for face in faces {
        let mut corners = Vec::with_capacity(face.corners.len());
        for edge in face.edges() {
            corners.push(edge[0]);
            if !is_open(edge) {
                continue;
            }
            let [start, end] = ends(edge);
            let tolerance = distance + tolerance_at(start.xz());
            let on = |[a, b]: [Vec3; 2], point: Vec3| {
                nearest_on_segment(a, b, point.xz()).distance(point) <= tolerance
            };
            let own = bounds([start, end]);
            let near = |_: &_, other: &Bounds| {
                (other.min - own.max).max(own.min - other.max).max_element() <= tolerance
            };
            let mut found: Vec<u32> = Vec::new();
            tree.search(&mut found, near, |found, other| {
                let other = open[other as usize];
                let [c, d] = ends(other);
                // Two of the four ends bound the stretch that the edges have in common.
                let from = if on([start, end], d) { d } else { start };
                let to = if on([start, end], c) { c } else { end };
                let faces_it = (d - c).dot(end - start) < 0.0 && from.distance(to) > tolerance;
                if faces_it && on([c, d], from) && on([c, d], to) {
                    let inner = |&it: &u32| {
                        on([start, end], vertices[it as usize]) && !face.corners.contains(&it)
                    };
                    found.extend(other.into_iter().filter(inner));
                }
            });
            let along = |corner: &u32| vertices[*corner as usize].distance_squared(start);
            found.sort_by_cached_key(|corner| {
                sort_key::of_length(along(corner)) << 32 | u64::from(*corner)
            });
            found.dedup();
            corners.extend(found);
        }
        face.corners = corners;
    }
    Ok(())
}
