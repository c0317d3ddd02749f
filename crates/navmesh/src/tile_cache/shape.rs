//! The shapes of obstacles and volumes.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::error::ChangeError;

/// No size or coordinate of a shape may exceed this many metres.
const MAX_METRES: f32 = 1e6;
const MAX_POINTS: usize = 1024;

/// An upright convex shape, in metres.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum Shape {
    /// A box, which may be turned about the vertical.
    Box {
        /// Its middle.
        centre: Vec3,
        /// Half its width, height and depth.
        half_extents: Vec3,
        /// Anticlockwise, seen from above.
        #[cfg_attr(feature = "serde", serde(default))]
        yaw_degrees: f32,
    },
    /// A cylinder.
    Cylinder {
        /// The middle of its underside.
        base: Vec3,
        /// Its radius.
        radius: f32,
        /// Its height.
        height: f32,
    },
    /// A prism over a convex outline.
    Prism {
        /// From 3 to 1,024 corners, as X and Z, going round either way.
        points: Vec<Vec2>,
        /// The height of its underside.
        bottom: f32,
        /// The height of its top.
        top: f32,
    },
}

impl Shape {
    /// A box along the axes, between two opposite corners.
    #[must_use]
    pub fn cuboid(corner: Vec3, opposite: Vec3) -> Self {
        Self::Box {
            centre: corner.midpoint(opposite),
            half_extents: (opposite - corner).abs() / 2.0,
            yaw_degrees: 0.0,
        }
    }

    /// A cylinder that stands on `base`.
    #[must_use]
    pub fn cylinder(base: Vec3, radius: f32, height: f32) -> Self {
        Self::Cylinder {
            base,
            radius,
            height,
        }
    }

    /// A prism over a convex outline in X and Z.
    #[must_use]
    pub fn prism(points: impl Into<Vec<Vec2>>, bottom: f32, top: f32) -> Self {
        Self::Prism {
            points: points.into(),
            bottom,
            top,
        }
    }
}

/// A validated shape: all points within `rounding` of a convex outline, between two heights.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ConvexVolume {
    /// Anticlockwise in the plane of X and Z.
    outline: Vec<DVec2>,
    rounding: f64,
    pub bottom: f32,
    pub top: f32,
}

fn check(field: &'static str, values: &[f32], min: f32) -> Result<(), ChangeError> {
    match values
        .iter()
        .find(|value| !(min..=MAX_METRES).contains(value))
    {
        Some(&value) => Err(ChangeError::BadShape {
            field,
            value,
            min,
            max: MAX_METRES,
        }),
        None => Ok(()),
    }
}

impl ConvexVolume {
    pub fn new(shape: &Shape) -> Result<Self, ChangeError> {
        match *shape {
            Shape::Box {
                centre,
                half_extents,
                yaw_degrees,
            } => {
                check("centre", &centre.to_array(), -MAX_METRES)?;
                check("half_extents", &half_extents.to_array(), 0.0)?;
                check("yaw_degrees", &[yaw_degrees], -MAX_METRES)?;
                let (sine, cosine) = libm::sincos(f64::from(yaw_degrees).to_radians());
                let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|signs| {
                    centre.xz().as_dvec2()
                        + DVec2::new(cosine, -sine)
                            .rotate(half_extents.xz().as_dvec2() * DVec2::from(signs))
                });
                Ok(Self {
                    outline: corners.into(),
                    rounding: 0.0,
                    bottom: centre.y - half_extents.y,
                    top: centre.y + half_extents.y,
                })
            }
            Shape::Cylinder {
                base,
                radius,
                height,
            } => {
                check("base", &base.to_array(), -MAX_METRES)?;
                check("radius", &[radius], 0.0)?;
                check("height", &[height], 0.0)?;
                Ok(Self {
                    outline: vec![base.xz().as_dvec2()],
                    rounding: radius.into(),
                    bottom: base.y,
                    top: base.y + height,
                })
            }
            Shape::Prism {
                ref points,
                bottom,
                top,
            } => {
                check("bottom", &[bottom], -MAX_METRES)?;
                check("top", &[top], bottom)?;
                Ok(Self {
                    outline: convex_outline(points)?,
                    rounding: 0.0,
                    bottom,
                    top,
                })
            }
        }
    }

    /// The corners of a rectangle around it, `margin` wider all round.
    pub fn bounds(&self, margin: f64) -> [Vec2; 2] {
        let min = self.outline.iter().copied().fold(DVec2::MAX, DVec2::min);
        let max = self.outline.iter().copied().fold(DVec2::MIN, DVec2::max);
        [min - self.rounding - margin, max + self.rounding + margin].map(|corner| corner.as_vec2())
    }

    /// The triangles of its surface, or for a cylinder those of a prism that holds it.
    pub fn faces(&self) -> Vec<[DVec3; 3]> {
        const SIDES: u32 = 12;
        let half_angle = std::f64::consts::PI / f64::from(SIDES);
        let corner = |side: u32| {
            let (sine, cosine) = libm::sincos(2.0 * half_angle * f64::from(side));
            self.outline[0] + DVec2::new(cosine, sine) * (self.rounding / libm::cos(half_angle))
        };
        let outline: Vec<DVec2> = match self.rounding > 0.0 {
            true => (0..SIDES).map(corner).collect(),
            false => self.outline.clone(),
        };
        let column = |at: DVec2| [self.bottom, self.top].map(|y| DVec3::new(at.x, y.into(), at.y));
        let hub = column(outline[0]);
        let faces = edges(&outline).flat_map(|(from, to)| {
            let (from, to) = (column(from), column(to));
            [
                [from[0], to[0], to[1]],
                [from[0], to[1], from[1]],
                [hub[0], from[0], to[0]],
                [hub[1], from[1], to[1]],
            ]
        });
        faces.collect()
    }

    /// Whether a point is inside the volume or less than `margin` from it, seen from above.
    pub fn reaches(&self, point: DVec2, margin: f64) -> bool {
        let reach = self.rounding + margin;
        let mut is_inside = true;
        for (from, to) in edges(&self.outline) {
            let (edge, offset) = (to - from, point - from);
            let along =
                (offset.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            if (offset - edge * along).length_squared() < reach * reach {
                return true;
            }
            is_inside &= edge.perp_dot(offset) > 0.0;
        }
        is_inside
    }
}

fn edges(outline: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    outline
        .iter()
        .copied()
        .zip(outline.iter().copied().cycle().skip(1))
}

fn convex_outline(points: &[Vec2]) -> Result<Vec<DVec2>, ChangeError> {
    /// Rounding may move collinear corners off their line by this many metres.
    const CONVEXITY_TOLERANCE: f64 = 0.002;
    if !(3..=MAX_POINTS).contains(&points.len()) {
        return Err(ChangeError::PointCount {
            count: points.len(),
            limit: MAX_POINTS,
        });
    }
    points
        .iter()
        .try_for_each(|point| check("points", &point.to_array(), -MAX_METRES))?;
    let mut outline: Vec<DVec2> = points.iter().copied().map(Vec2::as_dvec2).collect();
    // Tools often end an outline by repeating its first point.
    outline.dedup();
    if outline.len() > 1 && outline.first() == outline.last() {
        outline.pop();
    }
    if edges(&outline)
        .map(|(from, to)| from.perp_dot(to))
        .sum::<f64>()
        < 0.0
    {
        outline.reverse();
    }
    let dent = edges(&outline).find(|&(from, to)| {
        let direction = (to - from).normalize_or_zero();
        outline
            .iter()
            .any(|&point| direction.perp_dot(point - from) < -CONVEXITY_TOLERANCE)
    });
    match dent {
        Some((from, to)) => Err(ChangeError::NotConvex {
            from: from.as_vec2(),
            to: to.as_vec2(),
        }),
        None => Ok(outline),
    }
}
