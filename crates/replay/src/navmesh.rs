//! Converts navmeshes and levels to [`Terrain`].

use glam::{Vec2, Vec3};
use skirmish_navmesh::{DoorState, Level, LinkKind, LinkStatus, NavMesh, Shape};

use crate::{Link, Obstacle, Terrain, Walkable};

/// A round obstacle is drawn with this many corners.
const ROUND_CORNERS: usize = 24;

impl From<&NavMesh> for Walkable {
    fn from(mesh: &NavMesh) -> Self {
        let polygons = mesh.polygons();
        // A platform shows its own stops.
        let links = mesh
            .links()
            .filter(|status| status.link.kind != LinkKind::Platform);
        let links = links.flat_map(|status| {
            crossings(status).into_iter().map(|ends| Link {
                ends,
                is_two_way: status.link.two_way,
                is_open: status.link.enabled && status.is_attached(),
                kind: kind_of(status.link.kind),
            })
        });
        Self {
            name: String::new(),
            polygons: polygons
                .map(|polygon| (polygon.area().0, polygon.corners().collect()))
                .collect(),
            walls: mesh.walls().map(|wall| [wall.start, wall.end]).collect(),
            links: links.collect(),
        }
    }
}

fn kind_of(kind: LinkKind) -> crate::LinkKind {
    match kind {
        LinkKind::Jump => crate::LinkKind::Jump,
        LinkKind::Drop => crate::LinkKind::Drop,
        LinkKind::Ladder => crate::LinkKind::Ladder,
        LinkKind::Door => crate::LinkKind::Door,
        LinkKind::Vault => crate::LinkKind::Vault,
        LinkKind::Climb => crate::LinkKind::Climb,
        _ => crate::LinkKind::Other,
    }
}

/// A wide link is drawn as a row of crossings, one in the middle of each stretch of this many metres.
const CROSSING_SPACING: f32 = 2.0;

fn crossings(status: &LinkStatus) -> Vec<[Vec3; 2]> {
    let Some(wide) = &status.generated else {
        return vec![[status.link.start, status.link.end]];
    };
    let count = (wide.starts[0].distance(wide.starts[1]) / CROSSING_SPACING)
        .ceil()
        .max(1.0);
    let crossing = |index: u32| wide.crossing_at((index as f32 + 0.5) / count);
    (0..count as u32).map(crossing).collect()
}

impl From<&NavMesh> for Terrain {
    fn from(mesh: &NavMesh) -> Self {
        let doors = mesh.doors().filter(|(_, it)| it.state != DoorState::Open);
        let obstacles = mesh.obstacles().map(|(_, shape)| shape);
        let shapes = obstacles.chain(doors.map(|(_, door)| &door.shape));
        Self {
            meshes: vec![mesh.into()],
            obstacles: shapes.map(Into::into).collect(),
            ..Self::default()
        }
    }
}

impl From<&Shape> for Obstacle {
    fn from(shape: &Shape) -> Self {
        let lift = |point: Vec2| Vec3::new(point.x, 0.0, point.y);
        Self::new(match *shape {
            Shape::Box {
                centre,
                half_extents: half,
                yaw_degrees,
            } => {
                let signs = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)];
                let corner =
                    |(x, z)| (half * Vec3::new(x, -1.0, z)).rotate_y(yaw_degrees.to_radians());
                signs.map(|sign| centre + corner(sign)).into()
            }
            Shape::Cylinder { base, radius, .. } => {
                let step = std::f32::consts::TAU / ROUND_CORNERS as f32;
                let corner = |index| base + lift(Vec2::from_angle(index as f32 * step)) * radius;
                (0..ROUND_CORNERS).map(corner).collect()
            }
            Shape::Prism {
                ref points, bottom, ..
            } => points
                .iter()
                .map(|point| lift(*point).with_y(bottom))
                .collect(),
            _ => Vec::new(),
        })
    }
}

impl Terrain {
    /// Adds a level's triangles, skipping any with an index out of range.
    pub fn with_level(mut self, level: &Level) -> Self {
        self.triangles
            .extend(level.triangles().iter().filter_map(|indices| {
                let [a, b, c] = indices.map(|index| level.vertices().get(index as usize).copied());
                Some([a?, b?, c?])
            }));
        self
    }
}
