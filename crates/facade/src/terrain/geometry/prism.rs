//! The shapes of obstacles and volumes as solids that rays can hit and points can be in.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::navmesh::Shape;

/// Enough that no side strays from a cylinder by more than 2% of its radius.
const CYLINDER_SIDES: u32 = 16;

/// A convex outline in X and Z between two heights.
#[derive(Clone, Debug)]
pub(crate) struct Prism {
    pub outline: Vec<Vec2>,
    pub bottom: f32,
    pub top: f32,
}

impl Prism {
    pub fn of(shape: &Shape) -> Self {
        let (outline, bottom, top) = match *shape {
            Shape::Box {
                centre,
                half_extents,
                yaw_degrees,
            } => {
                let turn = Vec2::from_angle(-yaw_degrees.to_radians());
                let signs = [
                    Vec2::ONE,
                    Vec2::new(1.0, -1.0),
                    Vec2::NEG_ONE,
                    Vec2::new(-1.0, 1.0),
                ];
                let outline = signs.map(|sign| centre.xz() + turn.rotate(half_extents.xz() * sign));
                (
                    outline.into(),
                    centre.y - half_extents.y,
                    centre.y + half_extents.y,
                )
            }
            Shape::Cylinder {
                base,
                radius,
                height,
            } => {
                let step = std::f32::consts::TAU / CYLINDER_SIDES as f32;
                let corner = |side| base.xz() + Vec2::from_angle(side as f32 * step) * radius;
                (
                    (0..CYLINDER_SIDES).map(corner).collect(),
                    base.y,
                    base.y + height,
                )
            }
            Shape::Prism {
                ref points,
                bottom,
                top,
            } => (points.clone(), bottom, top),
            _ => (Vec::new(), 0.0, 0.0),
        };
        Self {
            outline,
            bottom,
            top,
        }
    }

    pub fn sides(&self) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
        let corners = self.outline.iter().copied();
        corners.clone().zip(corners.cycle().skip(1))
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let low = |corner: Vec2| Vec3::new(corner.x, self.bottom, corner.y);
        let high = |corner: Vec2| Vec3::new(corner.x, self.top, corner.y);
        self.sides().flat_map(move |(from, to)| {
            let cap = [self.outline[0], from, to];
            let (below, above) = (
                [low(from), low(to), high(to)],
                [low(from), high(to), high(from)],
            );
            [below, above, cap.map(low), cap.map(high)]
        })
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let turns = self
            .sides()
            .map(|(from, to)| (to - from).perp_dot(point.xz() - from));
        self.bounds_contain(point)
            && (turns.clone().all(|turn| turn >= 0.0) || turns.clone().all(|turn| turn <= 0.0))
    }

    /// Seen from above. It is 0 inside.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        if self.contains(Vec3::new(point.x, self.bottom, point.y)) {
            return 0.0;
        }
        let distances = self.sides().map(|side| to_segment(point, side.into()));
        distances.fold(f32::INFINITY, f32::min)
    }

    /// Seen from above. It is 0 if they cross.
    pub fn distance_to_segment(&self, segment: [Vec2; 2]) -> f32 {
        let straddles = |[from, to]: [Vec2; 2], ends: [Vec2; 2]| {
            let [first, second] = ends.map(|end| (to - from).perp_dot(end - from) < 0.0);
            first != second
        };
        let mut sides = self.sides().map(<[Vec2; 2]>::from);
        if sides.any(|side| straddles(side, segment) && straddles(segment, side)) {
            return 0.0;
        }
        let corners = self.outline.iter().map(|&it| to_segment(it, segment));
        let ends = segment.map(|end| self.distance_to(end));
        corners.chain(ends).fold(f32::INFINITY, f32::min)
    }

    pub fn bounds_contain(&self, point: Vec3) -> bool {
        let corners = || self.outline.iter().copied();
        (self.bottom..=self.top).contains(&point.y)
            && point.xz().cmpge(corners().fold(Vec2::MAX, Vec2::min)).all()
            && point.xz().cmple(corners().fold(Vec2::MIN, Vec2::max)).all()
    }
}

fn to_segment(point: Vec2, [from, to]: [Vec2; 2]) -> f32 {
    let span = to - from;
    let along = (point - from).dot(span) / span.length_squared().max(f32::MIN_POSITIVE);
    point.distance(from + span * along.clamp(0.0, 1.0))
}
