//! Applies a filter to the polygons and links of a mesh.

use super::join::Edge;
use super::link_store::LinkEnd;
use super::navmesh::NavMesh;
use crate::filter::Filter;
use crate::ids::PolygonIndex;
use crate::tile::Area;

impl NavMesh {
    #[inline]
    pub(crate) fn allows_area(&self, filter: &Filter, area: Area) -> bool {
        filter.passes(self.area_flags(area)) && filter.cost(area) < f32::INFINITY
    }

    /// The cost of a metre in a polygon.
    #[inline]
    pub(crate) fn area_cost_in(&self, filter: &Filter, polygon: PolygonIndex) -> f32 {
        if filter.is_uniform() {
            1.0
        } else {
            filter.cost(self.tiles.area(polygon))
        }
    }

    #[inline]
    pub(crate) fn allows_crossing(&self, filter: &Filter, edge: &Edge) -> bool {
        edge.beyond.exists() && self.allows_area(filter, edge.area_beyond)
    }

    /// Whether a link may be entered at one of its ends.
    #[inline]
    pub(crate) fn allows_link_from(&self, filter: &Filter, end: LinkEnd) -> bool {
        filter.allows_link(self.links.of(end), end.side())
    }
}
