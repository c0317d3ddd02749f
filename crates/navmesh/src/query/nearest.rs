//! From a point in space to a place on the mesh.

use glam::{Vec3, Vec3Swizzles};

use crate::filter::Filter;
use crate::ids::{Location, PolygonRef};
use crate::mesh::{NavMesh, nearest_in_polygon};
use crate::reach::Reach;

impl NavMesh {
    /// The place on the mesh that is nearest to a point, if there is one within reach.
    #[doc(alias("find_nearest_poly", "ProjectPointToNavigation"))]
    pub fn nearest(&self, point: Vec3, reach: Reach, filter: &Filter) -> Option<Location> {
        self.tiles.nearest(point, reach, |index| {
            self.allows_body(filter, index, self.tiles.area(index))
        })
    }

    /// The place nearest to a point among those that a path from `from` can reach, if there is
    /// one within reach and `from` is not stale.
    pub fn nearest_reachable(
        &self,
        from: Location,
        point: Vec3,
        reach: Reach,
        filter: &Filter,
    ) -> Option<Location> {
        let from = self.tiles.resolve_location(from)?;
        self.with_reachable(from, filter, |reachable| {
            self.tiles.nearest(point, reach, |index| {
                reachable(index) && self.allows_body(filter, index, self.tiles.area(index))
            })
        })
    }

    /// The height of the floor straight above or below a point, within `vertical` metres.
    pub fn height_at(&self, point: Vec3, vertical: f32) -> Option<f32> {
        let found = self
            .tiles
            .nearest(point, Reach::new(0.0, vertical), |_| true)?;
        Some(found.position.y)
    }

    /// The place in a known polygon that is nearest to a point, seen from above: the quick way
    /// to the height of the ground. `None` if the reference is stale or the point not finite.
    #[inline]
    #[doc(alias("closest_point_on_poly"))]
    pub fn nearest_in(&self, polygon: PolygonRef, point: Vec3) -> Option<Location> {
        let index = self.tiles.resolve_location(Location {
            position: point,
            polygon,
        })?;
        Some(self.tiles.locate(
            index,
            nearest_in_polygon(self.tiles.edges(index), point.xz()),
        ))
    }
}
