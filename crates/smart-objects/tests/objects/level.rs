//! Levels of turned boxes on a floor, with their edges and rays.

use skirmish_smart_objects::glam::{Vec3, vec3};
use skirmish_smart_objects::*;

/// A box, by the middle of its base.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub pose: Pose,
    pub size: Vec3,
}

impl Block {
    /// One that runs along X, and is 0.4 m thick.
    pub fn wall(center: Vec3, length: f32, height: f32) -> Self {
        Self {
            pose: Pose::at(center),
            size: vec3(length, height, 0.4),
        }
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        let offset = point - self.pose.position;
        vec3(
            offset.dot(self.pose.right()),
            offset.y,
            -offset.dot(self.pose.forward()),
        )
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        (
            self.size * vec3(-0.5, 0.0, -0.5),
            self.size * vec3(0.5, 1.0, 0.5),
        )
    }

    /// Its outline at a distance, with the corners cut as a navmesh cuts them.
    pub fn edges(&self, radius: f32) -> Vec<Edge> {
        let (x, z) = (self.size.x / 2.0, self.size.z / 2.0);
        let (wide, deep) = (x + radius, z + radius);
        let corners = [
            (-x, -deep),
            (x, -deep),
            (wide, -z),
            (wide, z),
            (x, deep),
            (-x, deep),
            (-wide, z),
            (-wide, -z),
        ];
        let corners = corners.map(|(x, z)| self.pose.transform_point(vec3(x, 0.0, z)).with_y(0.0));
        (0..8)
            .map(|index| Edge::new(corners[index], corners[(index + 1) % 8]))
            .collect()
    }
}

#[derive(Clone, Debug)]
pub struct Level(pub Vec<Block>);

impl Level {
    pub fn edges(&self, radius: f32) -> Vec<Edge> {
        self.0
            .iter()
            .flat_map(|block| block.edges(radius))
            .collect()
    }

    pub fn cover_in(&self, region: Region, settings: &CoverSettings) -> Vec<Cover> {
        find_cover(self.edges(settings.body.radius), region, self, settings).unwrap()
    }

    pub fn cover(&self) -> Vec<Cover> {
        self.cover_in(Region::ALL, &CoverSettings::default())
    }

    /// A ray that shares nothing with `cast`: it walks the line, and asks if each point is inside.
    pub fn march_hits(&self, from: Vec3, to: Vec3) -> bool {
        let near = self.0.iter().filter(|block| {
            block.pose.position.distance(from) < block.size.length() + from.distance(to)
        });
        near.into_iter().any(|block| {
            let ((min, max), from, to) = (block.bounds(), block.local(from), block.local(to));
            (0..=100)
                .map(|step| from.lerp(to, step as f32 / 100.0))
                .any(|point| point.clamp(min, max) == point)
        })
    }
}

impl Raycast for Level {
    fn cast(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let floor = (from.y > 0.0 && to.y < 0.0).then(|| from.y / (from.y - to.y));
        let hits = self.0.iter().filter_map(|block| {
            let ((min, max), from, to) = (block.bounds(), block.local(from), block.local(to));
            let (a, b) = ((min - from) / (to - from), (max - from) / (to - from));
            let enters = a.min(b).max_element().max(0.0);
            (enters <= a.max(b).min_element().min(1.0)).then_some(enters)
        });
        hits.chain(floor).min_by(f32::total_cmp)
    }
}
