//! Formations, searches and flanking routes on a navmesh.
//!
//! ```
//! use skirmish::adapters::squad_navmesh::MeshGround;
//! use skirmish::glam::{Vec2, Vec3};
//! use skirmish::navmesh::{BakeSettings, Filter, Level, NavMesh};
//! use skirmish::squad::{Formation, FormationSettings, Member, Shape};
//!
//! let corridor = Level::floor(Vec2::new(-1.0, -20.0), Vec2::new(1.0, 20.0), 0.0);
//! let mesh = NavMesh::bake(&corridor, &BakeSettings::for_agent(0.4, 1.8))?;
//! let members = [0, 1, 2].map(|id| Member::new(id, Vec3::Z * id as f32, Vec3::NEG_Z).unwrap());
//!
//! let mut line = Formation::new(FormationSettings::new(Shape::Line))?;
//! let orders = line.update(0.1, &members, &MeshGround::new(&mesh, &Filter::new()))?;
//! assert!(orders.followers.iter().all(|order| order.position.x.abs() < 0.7));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use glam::Vec3;
use skirmish_navmesh::{Filter, Location, NavMesh, Reach};
use skirmish_squad::Ground;

/// In metres. A straight walk that ends further above or below its goal is on another floor.
const SAME_FLOOR: f32 = 0.25;

/// The [`Ground`] of those who walk on one mesh with one filter.
#[derive(Clone, Copy, Debug)]
pub struct MeshGround<'a> {
    mesh: &'a NavMesh,
    filter: &'a Filter,
}

impl<'a> MeshGround<'a> {
    /// The part of a mesh that a filter passes.
    pub fn new(mesh: &'a NavMesh, filter: &'a Filter) -> Self {
        Self { mesh, filter }
    }

    fn location(&self, point: Vec3) -> Option<Location> {
        self.mesh.nearest(point, Reach::default(), self.filter)
    }
}

impl Ground for MeshGround<'_> {
    fn locate(&self, point: Vec3, range: f32) -> Option<Vec3> {
        let reach = Reach::new(range, range.max(Reach::default().vertical));
        Some(self.mesh.nearest(point, reach, self.filter)?.position)
    }

    fn cast(&self, from: Vec3, to: Vec3) -> Vec3 {
        let ray = (self.location(from)).and_then(|start| self.mesh.ray(start, to, self.filter));
        ray.map_or(from, |ray| ray.end.position)
    }

    fn walking_distance(&self, from: Vec3, to: Vec3, limit: f32) -> Option<f32> {
        let start = self.location(from)?;
        let ray = self.mesh.ray(start, to, self.filter)?;
        if ray.wall.is_none() && (ray.end.position.y - to.y).abs() <= SAME_FLOOR {
            return Some(from.distance(to)).filter(|distance| *distance <= limit);
        }
        // A flood ends at the limit, where a search would go all round a long wall.
        let rate = self.filter.cost(self.mesh.polygon(start.polygon)?.area());
        let (ends, mut travels) = ([self.location(to)], Vec::new());
        (self.mesh).costs_from(
            start,
            ends,
            limit * rate.max(1.0),
            self.filter,
            &mut travels,
        );
        Some(travels.pop()??.length).filter(|length| *length <= limit)
    }
}
