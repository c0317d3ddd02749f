//! How sound gets through the level's walls, and round them along a navmesh.

use glam::Vec3;

use crate::base::{ActorId, Actors};
use crate::navmesh::{Filter, Flags, NavMesh, Path, Reach};
use crate::perception::{Acoustics, SoundPath, SoundRay};
use crate::terrain::{Channels, Geometry, Probe};

/// What stops a shot muffles a sound: glass does, and foliage does not.
const MUFFLING: Channels = Channels::PROJECTILE;

/// Faces within this many metres along a ray are one wall. So a wall counts once whether it is a
/// box or a single face, and thick rock counts twice.
const WALL_DEPTH: f32 = 1.0;

/// Counting stops here. By default these let a 65,000th of a noise through.
const MOST_WALLS: u32 = 8;

/// How far a noise may be from the navmesh, in metres: against a wall, or at the height of a lamp.
const MESH_REACH: f32 = 3.0;

/// Sound passes this many metres above the corners of its path, clear of kerbs.
const CORNER_HEIGHT: f32 = 0.9;

pub(super) struct LevelAcoustics<'a> {
    pub geometry: &'a dyn Geometry,
    /// That of the slimmest body, since sound passes any gap.
    pub mesh: Option<&'a NavMesh>,
    pub actors: &'a Actors,
}

impl LevelAcoustics<'_> {
    /// The fraction of the way at which the first wall is.
    fn first_wall(&self, ray: &SoundRay<ActorId>, from: Vec3, to: Vec3) -> Option<f32> {
        let ignore = [ray.listener, ray.instigator.unwrap_or(ray.listener)];
        self.geometry.ray(from, to, Probe::new(MUFFLING, &ignore))
    }

    /// The furthest corner before the first that is hidden from the listener. The very nearest may
    /// be under its feet, which would tell it nothing.
    fn last_corner(&self, ray: &SoundRay<ActorId>, path: &Path) -> Option<Vec3> {
        let between = path.waypoints().split_first()?.1.split_last()?.1;
        let mut corners = between.iter().rev().map(|corner| corner.position);
        let nearest = corners.next()?;
        let is_open = |corner: &Vec3| {
            (self.first_wall(ray, ray.to, *corner + Vec3::Y * CORNER_HEIGHT)).is_none()
        };
        Some(corners.take_while(is_open).last().unwrap_or(nearest))
    }
}

impl Acoustics<ActorId> for LevelAcoustics<'_> {
    fn walls(&self, ray: &SoundRay<ActorId>) -> u32 {
        let (mut from, mut walls) = (ray.from, 0);
        while walls < MOST_WALLS
            && let Some(fraction) = self.first_wall(ray, from, ray.to)
        {
            walls += 1;
            let face = from.lerp(ray.to, fraction);
            if face.distance(ray.to) <= WALL_DEPTH {
                break;
            }
            from = face.move_towards(ray.to, WALL_DEPTH);
        }
        walls
    }

    fn path(&self, ray: &SoundRay<ActorId>) -> Option<SoundPath> {
        // Sound opens no doors.
        let (mesh, filter) = (self.mesh?, Filter::new().excluding(Flags::DOOR));
        // A tall listener's ear may be nearer to the floor above.
        let feet = self.actors.get(ray.listener)?.pose.position;
        let reach = Reach::new(MESH_REACH, MESH_REACH);
        let [start, end] = [ray.from, feet].map(|point| mesh.nearest(point, reach, &filter));
        let (start, end) = (start?, end?);
        let path = mesh.path(start, end, &filter).complete()?;
        // The ground nearest to a noise in a cupboard is on the other side of its door.
        let above_start = start.position + Vec3::Y * CORNER_HEIGHT;
        if self.first_wall(ray, ray.from, above_start).is_some() {
            return None;
        }
        let off_mesh = |point: Vec3, ground: Vec3| (point - ground).with_y(0.0).length();
        let length =
            off_mesh(ray.from, start.position) + path.length() + off_mesh(feet, end.position);
        Some(SoundPath::new(length, self.last_corner(ray, &path)))
    }
}
