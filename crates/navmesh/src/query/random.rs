//! Random points on the ground.

use std::cell::RefCell;

use glam::{Vec2, Vec3Swizzles};

use crate::filter::Filter;
use crate::ids::{Location, PolygonIndex};
use crate::mesh::NavMesh;
use crate::plane::cross_2d;

/// Points are drawn until one is inside the circle. Since each polygon is cut down to the circle's
/// square first, most are, and this many misses mean that there is no room.
const ATTEMPTS: usize = 32;

/// The ground in a square round the origin, as triangles to draw from.
#[derive(Default)]
struct Sampler {
    /// Each with the running total of their sizes, and its polygon.
    triangles: Vec<(f32, PolygonIndex, [Vec2; 3])>,
    outline: Vec<Vec2>,
    spare: Vec<Vec2>,
}

thread_local! {
    static SAMPLER: RefCell<Sampler> = RefCell::default();
}

impl Sampler {
    fn total(&self) -> f32 {
        self.triangles.last().map_or(0.0, |last| last.0)
    }

    fn add(&mut self, polygon: PolygonIndex, corners: impl Iterator<Item = Vec2>, half_side: f32) {
        self.outline.clear();
        self.outline.extend(corners);
        for outward in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            self.clip(|point| point.dot(outward) - half_side);
        }
        for pair in self.outline.windows(2).skip(1) {
            let [a, b, c] = [self.outline[0], pair[0], pair[1]];
            let total = self.total() + cross_2d(b - a, c - a).max(0.0);
            self.triangles.push((total, polygon, [a, b, c]));
        }
    }

    /// Cuts off the part of the outline where `excess` is positive.
    fn clip(&mut self, excess: impl Fn(Vec2) -> f32) {
        if self.outline.iter().all(|&corner| excess(corner) <= 0.0) {
            return;
        }
        self.spare.clear();
        for (&start, &end) in self.outline.iter().zip(self.outline.iter().cycle().skip(1)) {
            if excess(start) <= 0.0 {
                self.spare.push(start);
            }
            if (excess(start) <= 0.0) != (excess(end) <= 0.0) {
                self.spare
                    .push(start.lerp(end, excess(start) / (excess(start) - excess(end))));
            }
        }
        std::mem::swap(&mut self.outline, &mut self.spare);
    }

    fn draw(&self, mut random: impl FnMut() -> f32) -> Option<(PolygonIndex, Vec2)> {
        let mut fraction = || random().clamp(0.0, 1.0);
        let pick = fraction() * self.total();
        let index = self.triangles.partition_point(|triangle| triangle.0 < pick);
        let &(_, polygon, [a, b, c]) = self.triangles.get(index)?;
        Some((polygon, a.lerp(b.lerp(c, fraction()), fraction().sqrt())))
    }
}

impl NavMesh {
    /// A point drawn evenly from the ground within `radius` that can be walked to without
    /// leaving that circle. `random` gives numbers from 0 to 1. `None` if `around` is stale.
    #[doc(alias("GetRandomReachablePointInRadius"))]
    pub fn random_point(
        &self,
        around: Location,
        radius: f32,
        filter: &Filter,
        mut random: impl FnMut() -> f32,
    ) -> Option<Location> {
        let start = self.tiles.resolve_location(around)?;
        let (centre, radius) = (around.position.xz(), radius.max(0.0));
        // Taken rather than borrowed, since `random` is the caller's code.
        let mut sampler = SAMPLER.take();
        sampler.triangles.clear();
        let collect = |polygon| {
            let corners = self
                .tiles
                .edges(polygon)
                .iter()
                .map(|edge| edge.start.xz() - centre);
            sampler.add(polygon, corners, radius);
        };
        self.visit_in_circle(start, (centre, radius), filter, collect, |_| {});
        let mut draws = (0..ATTEMPTS).filter_map(|_| sampler.draw(&mut random));
        let found = draws.find(|(_, offset)| offset.length() <= radius);
        SAMPLER.set(sampler);
        Some(found.map_or(around, |(polygon, offset)| {
            self.tiles.locate(polygon, centre + offset)
        }))
    }
}
