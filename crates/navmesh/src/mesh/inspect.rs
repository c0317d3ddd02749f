//! Read-only views of a mesh, for drawing and measuring it.

use std::fmt;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::bounds_tree::Bounds;
use super::islands::Island;
use super::navmesh::NavMesh;
use crate::ids::{Location, PolygonIndex, PolygonRef};
use crate::plane::cross_2d;
use crate::tile::Area;

/// An edge that cannot be crossed. Seen from above, the walkable side is on its left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("BoundaryEdge"))]
pub struct Wall {
    /// Where it starts.
    pub start: Vec3,
    /// Where it ends.
    pub end: Vec3,
}

impl Wall {
    /// The horizontal unit vector that points to the walkable side.
    pub fn normal(&self) -> Vec3 {
        let span = self.end - self.start;
        Vec3::new(span.z, 0.0, -span.x).normalize_or_zero()
    }
}

/// One convex polygon of a mesh.
#[derive(Clone, Copy)]
pub struct Polygon<'a> {
    mesh: &'a NavMesh,
    index: PolygonIndex,
}

impl fmt::Debug for Polygon<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.corners()).finish()
    }
}

impl<'a> Polygon<'a> {
    /// The reference to pass to queries.
    pub fn id(self) -> PolygonRef {
        self.mesh.tiles.reference(self.index)
    }

    /// Its type of ground.
    pub fn area(self) -> Area {
        self.mesh.tiles.area(self.index)
    }

    /// The island that it is part of.
    pub fn island(self) -> Island {
        self.mesh.island_of(self.index)
    }

    /// Its corners, anticlockwise seen from above.
    pub fn corners(self) -> impl ExactSizeIterator<Item = Vec3> + Clone + 'a {
        let tile = &self.mesh.tiles.tile(self.index.slot).topology.mesh;
        let corners = tile.corner_indices(self.index.polygon as usize);
        corners.iter().map(|&corner| tile.vertices[corner as usize])
    }

    /// The mean of its corners, on the ground.
    #[doc(alias("center"))]
    pub fn centre(self) -> Location {
        let first = self.mesh.tiles.edges(self.index)[0].start;
        let sum: Vec3 = self.corners().map(|corner| corner - first).sum();
        self.mesh
            .tiles
            .locate(self.index, (first + sum / self.corners().len() as f32).xz())
    }

    /// Its size in square metres, seen from above.
    pub fn square_metres(self) -> f32 {
        let edges = self.mesh.tiles.edges(self.index);
        let from_apex = |point: Vec3| (point - edges[0].start).xz();
        edges
            .iter()
            .map(|edge| 0.5 * cross_2d(from_apex(edge.start), from_apex(edge.end)))
            .sum()
    }

    /// The polygons that share part of an edge with it.
    #[doc(alias("neighbors"))]
    pub fn neighbours(self) -> impl Iterator<Item = Polygon<'a>> {
        let beyond = self
            .mesh
            .tiles
            .edges(self.index)
            .iter()
            .map(|edge| edge.beyond);
        beyond
            .filter(|index| index.exists())
            .map(move |index| Polygon { index, ..self })
    }

    /// The parts of its outline that have no neighbour.
    pub fn walls(self) -> impl Iterator<Item = Wall> + 'a {
        let edges = self.mesh.tiles.edges(self.index).iter();
        edges.filter(|edge| !edge.beyond.exists()).map(|edge| Wall {
            start: edge.start,
            end: edge.end,
        })
    }
}

impl NavMesh {
    /// Every polygon, tile by tile.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon<'_>> {
        self.tiles.iter().flat_map(move |(slot, tile)| {
            (0..tile.polygon_count()).map(move |polygon| Polygon {
                mesh: self,
                index: PolygonIndex { slot, polygon },
            })
        })
    }

    /// The polygons of every tile that a square touches, on all floors. The square is in X and Z,
    /// and reaches `radius` metres to each side of `center`.
    pub fn polygons_near(&self, center: Vec2, radius: f32) -> impl Iterator<Item = Polygon<'_>> {
        let mut tiles = Vec::new();
        (self.tiles).visit_around(center, radius, |slot, tile| {
            tiles.push((slot, tile.polygon_count()));
        });
        tiles.into_iter().flat_map(move |(slot, count)| {
            (0..count).map(move |polygon| Polygon {
                mesh: self,
                index: PolygonIndex { slot, polygon },
            })
        })
    }

    /// One polygon, or `None` if the reference is stale.
    pub fn polygon(&self, polygon: PolygonRef) -> Option<Polygon<'_>> {
        Some(Polygon {
            mesh: self,
            index: self.tiles.resolve(polygon)?,
        })
    }

    /// Whether a reference still names a polygon.
    #[inline]
    pub fn is_valid(&self, polygon: PolygonRef) -> bool {
        self.tiles.resolve(polygon).is_some()
    }

    /// How many polygons there are.
    pub fn polygon_count(&self) -> usize {
        self.tiles
            .iter()
            .map(|(_, tile)| tile.polygon_count() as usize)
            .sum()
    }

    /// The outline of the mesh, holes included.
    pub fn walls(&self) -> impl Iterator<Item = Wall> {
        self.polygons().flat_map(Polygon::walls)
    }

    /// The size of the mesh in square metres, seen from above, with every floor counted.
    pub fn square_metres(&self) -> f32 {
        self.polygons()
            .map(|polygon| f64::from(polygon.square_metres()))
            .sum::<f64>() as f32
    }

    /// The island with the most ground, or `None` if the mesh is empty.
    pub fn largest_island(&self) -> Option<Island> {
        let mut sizes = vec![0.0; self.island_count()];
        for polygon in self.polygons() {
            sizes[polygon.island().0 as usize] += f64::from(polygon.square_metres());
        }
        let largest = sizes.iter().zip(0..).min_by(|a, b| b.0.total_cmp(a.0));
        largest.map(|(_, island)| Island(island))
    }

    /// The lowest and highest corner of a box round the mesh, or `None` if it is empty.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let tiles = self
            .tiles
            .iter()
            .map(|(_, tile)| tile.topology.tree.bounds());
        tiles
            .reduce(Bounds::union)
            .map(|bounds| (bounds.min, bounds.max))
    }
}
