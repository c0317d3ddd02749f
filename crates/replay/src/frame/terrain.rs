//! The ground that the bodies stand on.

use std::collections::BTreeMap;

use glam::Vec3;

use super::mark::{Color, Line, join};

const POLYGON: Color = Color([0x2c, 0x5a, 0x6e]);
const COSTLY: Color = Color([0xc0, 0x8a, 0x4a]);
const WALL: Color = Color([0x58, 0xb6, 0xd0]);
const LINK: Color = Color([0x6e, 0xe7, 0xa0]);
const BLOCKED: Color = Color([0xff, 0x6b, 0x6b]);

/// Everything that is drawn under the bodies.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Terrain {
    /// The level's triangles, anticlockwise seen from outside.
    pub triangles: Vec<[Vec3; 3]>,
    /// The navmeshes. The page shows one at a time.
    pub meshes: Vec<Walkable>,
    /// The dynamic obstacles.
    pub obstacles: Vec<Obstacle>,
    /// The name shown for each area type.
    pub area_names: BTreeMap<u8, String>,
}

impl Terrain {
    /// Draws the navmeshes, links and obstacles through `line`. The level's triangles are not
    /// drawn.
    pub fn draw(&self, mut line: impl FnMut(Line)) {
        let line = &mut line;
        let closed = |corners: &[Vec3]| [corners, &corners[..corners.len().min(1)]].concat();
        for mesh in &self.meshes {
            for (area, corners) in &mesh.polygons {
                let color = if *area == 0 { POLYGON } else { COSTLY };
                join(closed(corners), color, line);
            }
            for wall in &mesh.walls {
                join(*wall, WALL, line);
            }
            for link in &mesh.links {
                join(link.ends, if link.is_open { LINK } else { BLOCKED }, line);
            }
        }
        for obstacle in &self.obstacles {
            join(closed(&obstacle.outline), BLOCKED, line);
        }
    }
}

/// One navmesh.
#[doc(alias = "navmesh")]
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Walkable {
    /// The name shown for it.
    pub name: String,
    /// Each polygon's area type, 0 being the default, and its corners.
    pub polygons: Vec<(u8, Vec<Vec3>)>,
    /// The boundary edges.
    pub walls: Vec<[Vec3; 2]>,
    /// Its off-mesh links, such as jumps, ladders and doors.
    pub links: Vec<Link>,
}

/// An off-mesh link between two points of a navmesh.
#[doc(alias("NavLink", "OffMeshLink"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// Its start and its end.
    pub ends: [Vec3; 2],
    /// Whether it can be crossed in both directions.
    pub is_two_way: bool,
    /// Whether paths may use it.
    pub is_open: bool,
    /// How it is crossed.
    pub kind: LinkKind,
}

/// How a [`Link`] is crossed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// In a way of the game's own.
    #[default]
    Other,
    /// Over a gap.
    Jump,
    /// Down from a ledge.
    Drop,
    /// Up or down a ladder.
    Ladder,
    /// Through a door.
    Door,
    /// Over a low wall.
    Vault,
    /// Up onto a ledge.
    Climb,
}

impl Link {
    /// An open link in one direction.
    pub fn new(start: Vec3, end: Vec3) -> Self {
        Self {
            ends: [start, end],
            is_two_way: false,
            is_open: true,
            kind: LinkKind::Other,
        }
    }
}

/// A dynamic obstacle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The corners of its base.
    pub outline: Vec<Vec3>,
}

impl Obstacle {
    /// An obstacle from the corners of its base.
    pub fn new(outline: Vec<Vec3>) -> Self {
        Self { outline }
    }
}
