//! Applies a filter to the polygons and links of a mesh.

use super::join::Edge;
use super::link_store::LinkEnd;
use super::navmesh::NavMesh;
use crate::filter::Filter;
use crate::ids::PolygonIndex;
use crate::tile::Area;
use crate::tile_cache::DoorState;

impl NavMesh {
    #[inline]
    fn allows_area(&self, filter: &Filter, area: Area) -> bool {
        filter.passes(self.area_flags(area)) && filter.cost(area) < f32::INFINITY
    }

    /// Whether a path may lead over a polygon of this area type, if need be by opening a door.
    #[inline]
    pub(crate) fn allows_path(&self, filter: &Filter, polygon: PolygonIndex, area: Area) -> bool {
        self.allows_area(filter, area)
            && (!area.is_doorway() || self.all_doors(polygon, |door| door.admits(filter)))
    }

    #[inline]
    pub(crate) fn allows_path_in(&self, filter: &Filter, polygon: PolygonIndex) -> bool {
        self.allows_path(filter, polygon, self.tiles.area(polygon))
    }

    /// Whether a body may be on a polygon of this area type, as the doors stand now.
    #[inline]
    pub(crate) fn allows_body(&self, filter: &Filter, polygon: PolygonIndex, area: Area) -> bool {
        self.allows_area(filter, area) && !self.is_shut(polygon, area)
    }

    /// Whether a polygon of this area type lies in a door that is not open.
    #[inline]
    pub(crate) fn is_shut(&self, polygon: PolygonIndex, area: Area) -> bool {
        area.is_doorway() && !self.all_doors(polygon, |door| door.state == DoorState::Open)
    }

    #[inline]
    pub(crate) fn allows_step(&self, filter: &Filter, edge: &Edge) -> bool {
        edge.beyond.exists() && self.allows_body(filter, edge.beyond, edge.area_beyond)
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
        edge.beyond.exists() && self.allows_path(filter, edge.beyond, edge.area_beyond)
    }

    /// Whether a link may be entered at one of its ends.
    #[inline]
    pub(crate) fn allows_link_from(&self, filter: &Filter, end: LinkEnd) -> bool {
        filter.allows_link(self.links.of(end), end.side())
    }
}
