//! Overlays: shapes for the page, and the same shapes as lines for an engine.

use std::f32::consts::PI;

use glam::Vec3;

/// A circle is drawn with this many lines.
const CIRCLE_LINES: f32 = 32.0;
/// Half the width of the cross that stands for a point, in metres.
const CROSS: f32 = 0.08;

/// A group of marks that is switched on and off together.
#[doc(alias("category", "layer"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overlay {
    /// Sight cones, and the volumes that change how fast an actor is noticed.
    Sight,
    /// The last known position of each target that an agent remembers or suspects, and the bodies
    /// and other things that it could notice.
    Stimuli,
    /// Routes and goals.
    Paths,
    /// Sampled velocities or constraints, and the preferred and chosen velocity.
    Avoidance,
    /// The items of an agent's latest query, and the map of its search.
    Queries,
    /// Claimed spots, the slots of smart objects, cover and places in formations.
    Claims,
    /// Warp targets.
    Warps,
    /// Weapon sweeps, blasts and projectiles.
    Weapons,
    /// The game's own marks.
    Custom,
    /// Platforms, and the entrances at their stops.
    Platforms,
    /// Doors, in the colours of their states.
    Doors,
}

impl Overlay {
    /// In the order of the discriminants.
    pub(crate) const ALL: [Self; 11] = [
        Self::Sight,
        Self::Stimuli,
        Self::Paths,
        Self::Avoidance,
        Self::Queries,
        Self::Claims,
        Self::Warps,
        Self::Weapons,
        Self::Custom,
        Self::Platforms,
        Self::Doors,
    ];

    /// The colour that its marks have unless they are given another.
    pub fn color(self) -> Color {
        Color(match self {
            Self::Sight => [0xf2, 0xdc, 0x8c],
            Self::Stimuli => [0xff, 0x9e, 0xd2],
            Self::Paths => [0x7d, 0xd3, 0xfc],
            Self::Avoidance => [0xe2, 0xe8, 0xf0],
            Self::Queries => [0x6e, 0xe7, 0xa0],
            Self::Claims => [0xb7, 0x9c, 0xff],
            Self::Warps => [0xff, 0xb4, 0x54],
            Self::Weapons => [0xff, 0xf3, 0xd6],
            Self::Custom => [0x5e, 0xea, 0xd4],
            Self::Platforms => [0xf0, 0xb8, 0x6c],
            Self::Doors => [0xff, 0xd1, 0x4a],
        })
    }
}

bitflags::bitflags! {
    /// A set of overlays.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Overlays: u32 {
        /// [`Overlay::Sight`].
        const SIGHT = 1 << Overlay::Sight as u32;
        /// [`Overlay::Stimuli`].
        const STIMULI = 1 << Overlay::Stimuli as u32;
        /// [`Overlay::Paths`].
        const PATHS = 1 << Overlay::Paths as u32;
        /// [`Overlay::Avoidance`]. For an agent that is not watched, it takes time in proportion to
        /// the whole crowd.
        const AVOIDANCE = 1 << Overlay::Avoidance as u32;
        /// [`Overlay::Queries`].
        const QUERIES = 1 << Overlay::Queries as u32;
        /// [`Overlay::Claims`].
        const CLAIMS = 1 << Overlay::Claims as u32;
        /// [`Overlay::Warps`].
        const WARPS = 1 << Overlay::Warps as u32;
        /// [`Overlay::Weapons`].
        const WEAPONS = 1 << Overlay::Weapons as u32;
        /// [`Overlay::Custom`].
        const CUSTOM = 1 << Overlay::Custom as u32;
        /// [`Overlay::Platforms`].
        const PLATFORMS = 1 << Overlay::Platforms as u32;
        /// [`Overlay::Doors`].
        const DOORS = 1 << Overlay::Doors as u32;
    }
}

impl From<Overlay> for Overlays {
    fn from(overlay: Overlay) -> Self {
        Self::from_bits_retain(1 << overlay as u32)
    }
}

/// Red, green and blue, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// The colour of a failed item, then those of scores from the lowest to the highest.
    pub(crate) const SCORES: [Self; 9] = [
        Self([0x8a, 0x4a, 0x58]),
        Self([0x4c, 0x5f, 0xd6]),
        Self([0x3f, 0x82, 0xdc]),
        Self([0x2f, 0xa3, 0xd0]),
        Self([0x2c, 0xbf, 0xb4]),
        Self([0x4b, 0xd4, 0x8c]),
        Self([0x88, 0xe2, 0x66]),
        Self([0xc6, 0xea, 0x50]),
        Self([0xfd, 0xee, 0x5a]),
    ];

    /// From blue at 0 to yellow at 1, and dull red for none.
    pub fn of_score(score: Option<f32>) -> Self {
        Self::SCORES[Self::grade(score)]
    }

    pub(crate) fn grade(score: Option<f32>) -> usize {
        let steps = (Self::SCORES.len() - 2) as f32;
        score.map_or(0, |score| {
            1 + (score.clamp(0.0, 1.0) * steps).round() as usize
        })
    }
}

/// A debug line for an engine to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The start, in world space.
    pub start: Vec3,
    /// The end, in world space.
    pub end: Vec3,
    /// Its colour.
    pub color: Color,
}

/// The geometry of a [`Mark`]. Its owner is the body that has the mark, or else the origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A polyline.
    Lines(Vec<Vec3>),
    /// A filled polygon.
    Polygon(Vec<Vec3>),
    /// A polyline from the owner's feet through points in world space.
    Route(Vec<Vec3>),
    /// An arrow from the owner's feet, by this offset.
    Arrow(Vec3),
    /// A horizontal circle.
    Circle {
        /// Its centre.
        center: Vec3,
        /// In metres.
        radius: f32,
    },
    /// A horizontal sector in front of the owner.
    Cone(Cone),
    /// A weapon or a projectile.
    Blade {
        /// Its hilt and its tip.
        ends: [Vec3; 2],
        /// In metres.
        radius: f32,
    },
    /// Points, each with a score from 0 to 1 or with none, in [its colour](Color::of_score).
    Scores(Vec<(Vec3, Option<f32>)>),
}

/// A field of view, seen from above.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cone {
    /// In metres.
    pub radius: f32,
    /// The angle to each side, in radians.
    pub half_angle: f32,
    /// How far its apex is behind the owner, in metres. Default 0.
    pub behind: f32,
    /// The distances to walls, at even angles from its right edge to its left. With fewer than two,
    /// which is the default, the whole cone is drawn.
    pub reaches: Vec<f32>,
}

impl Cone {
    /// A cone that no wall clips.
    pub fn new(radius: f32, half_angle: f32) -> Self {
        Self {
            radius,
            half_angle,
            behind: 0.0,
            reaches: Vec::new(),
        }
    }

    /// `count` horizontal directions at even angles, both edges included.
    pub(crate) fn directions(&self, yaw: f32, count: usize) -> impl Iterator<Item = Vec3> + use<> {
        let (half_angle, steps) = (self.half_angle.min(PI), count.max(2) - 1);
        let turn = move |step| half_angle * (2.0 * step as f32 / steps as f32 - 1.0);
        (0..=steps).map(move |step| forward(yaw + turn(step)))
    }

    fn outline(&self, feet: Vec3, yaw: f32) -> impl Iterator<Item = Vec3> {
        let lines = (CIRCLE_LINES * self.half_angle.min(PI) / PI).ceil() as usize;
        let reaches = match self.reaches.len() {
            0 | 1 => vec![self.radius; lines.max(1) + 1],
            _ => self.reaches.clone(),
        };
        let apex = feet - forward(yaw) * self.behind;
        let rim = self.directions(yaw, reaches.len()).zip(reaches);
        let rim = rim.map(move |(direction, reach)| apex + direction * reach);
        let corner = (self.half_angle < PI).then_some(apex);
        corner.into_iter().chain(rim).chain(corner)
    }
}

fn forward(yaw: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(yaw);
    Vec3::new(-sin, 0.0, -cos)
}

/// A shape in an overlay.
#[doc(alias("gizmo", "DrawDebug"))]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// The overlay that it belongs to.
    pub overlay: Overlay,
    /// What is drawn.
    pub shape: Shape,
    /// Its colour.
    pub color: Color,
    /// Whether its points are offsets from the owner's feet. A [`Shape::Route`] ignores this.
    pub is_attached: bool,
    /// What it stands for, which the page shows under the pointer. For [`Shape::Scores`], the
    /// heading of the legend.
    pub label: String,
}

impl Mark {
    /// A mark in the world, in its overlay's colour.
    pub fn new(overlay: Overlay, shape: Shape) -> Self {
        Self {
            overlay,
            shape,
            color: overlay.color(),
            is_attached: false,
            label: String::new(),
        }
    }

    /// The same mark in another colour.
    pub fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The same mark with a [label](Self::label).
    pub fn labeled(self, label: impl Into<String>) -> Self {
        let label = label.into();
        Self { label, ..self }
    }

    /// The same mark, with its points as offsets from the owner's feet.
    pub fn attached(mut self) -> Self {
        self.is_attached = true;
        self
    }

    /// Draws the mark through `line`, for an owner with this position and yaw.
    pub fn draw(&self, feet: Vec3, yaw: f32, mut line: impl FnMut(Line)) {
        let origin = if self.is_attached { feet } else { Vec3::ZERO };
        let placed = |point: &Vec3| origin + *point;
        let (color, line) = (self.color, &mut line);
        match &self.shape {
            Shape::Lines(points) => join(points.iter().map(placed), color, line),
            Shape::Polygon(points) => {
                join(points.iter().chain(points.first()).map(placed), color, line)
            }
            Shape::Route(points) => join([feet].iter().chain(points).copied(), color, line),
            Shape::Blade { ends, .. } => join(ends.iter().map(placed), color, line),
            Shape::Arrow(offset) => {
                let (tip, back) = (feet + *offset, offset.clamp_length_max(1.0) * -0.2);
                let side = back.cross(Vec3::Y) * 0.5;
                join([feet, tip], color, line);
                join([tip + back + side, tip, tip + back - side], color, line);
            }
            Shape::Circle { center, radius } => {
                join(
                    Cone::new(*radius, PI).outline(placed(center), 0.0),
                    color,
                    line,
                );
            }
            Shape::Cone(cone) => join(cone.outline(feet, yaw), color, line),
            Shape::Scores(points) => {
                for (point, score) in points {
                    for arm in [Vec3::X * CROSS, Vec3::Z * CROSS] {
                        let ends = [placed(point) - arm, placed(point) + arm];
                        join(ends, Color::of_score(*score), line);
                    }
                }
            }
        }
    }
}

pub(crate) fn join(
    points: impl IntoIterator<Item = Vec3>,
    color: Color,
    line: &mut impl FnMut(Line),
) {
    points.into_iter().reduce(|start, end| {
        line(Line { start, end, color });
        end
    });
}
