//! Stage 9: a constrained Delaunay triangulation fills the contour, with more points where the
//! ground rises or dips between them.

use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::layers::Layer;
use super::plane::{Plane, Sampler};
use super::point::Point;
use super::simplify::Segment;
use crate::bake::heightfield::NONE;
use crate::bake::plan::Plan;
use crate::tile::Area;

type Delaunay = ConstrainedDelaunayTriangulation<Point>;

impl HasPosition for Point {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.at.x.into(), self.at.y.into())
    }
}

/// One side of a triangle, going anticlockwise.
#[derive(Clone, Copy)]
pub(super) struct HalfEdge {
    pub from: Point,
    pub area: Area,
    /// The same edge in the next triangle, if that has the same area.
    pub twin: u32,
}

/// Three half edges for each triangle.
pub(super) fn triangulate(segments: &[Segment], layer: &Layer, plan: &Plan) -> Vec<HalfEdge> {
    // Point by point, since spade's bulk load finishes by iterating over randomly seeded hash sets.
    let mut delaunay =
        Delaunay::with_capacity(2 * segments.len(), 6 * segments.len(), 4 * segments.len());
    let ends: Vec<_> = segments
        .iter()
        .map(|segment| segment.ends.map(|point| insert(&mut delaunay, point)))
        .collect();
    for &[from, to] in &ends {
        let edges = delaunay.try_add_constraint(from, to);
        debug_assert!(!edges.is_empty(), "segments cross");
    }
    let mut sampler = Sampler::default();
    let (mut extra_points, mut checked_vertices) = (Vec::new(), 0);
    loop {
        let areas = face_areas(&delaunay, segments, &ends);
        for face in delaunay
            .inner_faces()
            .filter(|face| !layer.is_flat && areas[face.index()].is_some())
        {
            // Every triangle that an insertion makes has the new vertex as a corner.
            let [a, b, c] = face.vertices();
            if a.index().max(b.index()).max(c.index()) >= checked_vertices {
                let corners = [*a.data(), *b.data(), *c.data()];
                let (plane, tolerance) = (Plane::through(&corners), plan.max_height_error as f32);
                extra_points.extend(sampler.furthest(&corners, &plane, tolerance, layer));
            }
        }
        checked_vertices = delaunay.num_vertices();
        if extra_points.is_empty() {
            return half_edges(&delaunay, &areas);
        }
        for point in extra_points.drain(..) {
            insert(&mut delaunay, point);
        }
    }
}

/// A point that is there already keeps its handle.
fn insert(delaunay: &mut Delaunay, point: Point) -> FixedVertexHandle {
    delaunay
        .insert(point)
        .expect("small whole numbers are valid coordinates")
}

/// The area of each face: that of the segments around it, or `None` outside the layer.
fn face_areas(
    delaunay: &Delaunay,
    segments: &[Segment],
    ends: &[[FixedVertexHandle; 2]],
) -> Vec<Option<Area>> {
    let mut pending = Vec::with_capacity(2 * segments.len());
    for (segment, &[from, to]) in segments.iter().zip(ends) {
        let edge = delaunay.get_edge_from_neighbors(from, to);
        debug_assert!(edge.is_some(), "a point lies on a segment");
        if let Some(edge) = edge {
            pending.push((edge.face(), segment.left));
            pending.extend(segment.right.map(|area| (edge.rev().face(), area)));
        }
    }
    let mut areas = vec![None; delaunay.num_all_faces()];
    while let Some((face, area)) = pending.pop() {
        debug_assert!(
            !face.is_outer() && areas[face.index()].is_none_or(|known| known == area),
            "the outline leaks"
        );
        if let Some(face) = face.as_inner()
            && areas[face.index()].replace(area).is_none()
        {
            let open = face
                .adjacent_edges()
                .into_iter()
                .filter(|edge| !edge.is_constraint_edge());
            pending.extend(open.map(|edge| (edge.rev().face(), area)));
        }
    }
    areas
}

fn half_edges(delaunay: &Delaunay, areas: &[Option<Area>]) -> Vec<HalfEdge> {
    let mut edges: Vec<HalfEdge> = Vec::with_capacity(3 * areas.len());
    let mut number_of = vec![NONE; delaunay.num_directed_edges()];
    for face in delaunay.inner_faces() {
        let Some(area) = areas[face.index()] else {
            continue;
        };
        for edge in face.adjacent_edges() {
            let number = edges.len() as u32;
            number_of[edge.index()] = number;
            let twin = if edge.is_constraint_edge() {
                NONE
            } else {
                number_of[edge.rev().index()]
            };
            if twin != NONE {
                edges[twin as usize].twin = number;
            }
            edges.push(HalfEdge {
                from: *edge.from().data(),
                area,
                twin,
            });
        }
    }
    edges
}
