//! Which doors a polygon lies in, and whom they let through.

use glam::Vec3Swizzles;

use super::navmesh::{Doorways, NavMesh};
use crate::filter::Filter;
use crate::flags::Flags;
use crate::ids::PolygonIndex;
use crate::tile_cache::{Door, DoorState, Request};

impl Door {
    /// Whether it is open, or paths with this filter may open it.
    pub fn admits(&self, filter: &Filter) -> bool {
        let has_hands = filter.passes(Flags::WALK | Flags::DOOR);
        match self.state {
            DoorState::Open => true,
            DoorState::Shut => has_hands,
            DoorState::Locked => has_hands && self.key.is_some_and(|key| filter.has_key(key)),
        }
    }
}

impl NavMesh {
    /// Whether every door that a polygon lies in passes a test.
    #[cold]
    pub(super) fn all_doors(&self, polygon: PolygonIndex, test: impl Fn(&Door) -> bool) -> bool {
        let doorways = self.derived.doorways.get_or_init(|| self.find_doorways());
        let mut ids = doorways.range((polygon, 0)..=(polygon, u64::MAX));
        ids.all(|&(_, id)| !matches!(self.request(id), Some(Request::Door(door)) if !test(door)))
    }

    pub(crate) fn request(&self, id: u64) -> Option<&Request> {
        Some(&self.cache.as_ref()?.edits.by_id().get(&id)?.request)
    }

    fn find_doorways(&self) -> Doorways {
        let (mut within, mut beside) = (Doorways::new(), Doorways::new());
        let Some(cache) = &self.cache else {
            return within;
        };
        for (&id, edit) in cache.edits.by_id() {
            let Some(doorway) = edit.doorway(&cache.plan) else {
                continue;
            };
            let (center, radius) = doorway.square();
            self.tiles.visit_around(center, radius, |slot, tile| {
                let areas = tile.topology.mesh.polygons.iter().map(|it| it.area);
                for (_, polygon) in areas.zip(0..).filter(|(area, _)| area.is_doorway()) {
                    let index = PolygonIndex { slot, polygon };
                    let edges = tile.edges(polygon);
                    let middle = edges
                        .iter()
                        .map(|edge| edge.start.xz() - edges[0].start.xz());
                    let middle =
                        edges[0].start.xz() + middle.sum::<glam::Vec2>() / edges.len() as f32;
                    let point = self.tiles.locate(index, middle).position;
                    if doorway.holds(point) {
                        within.insert((index, id));
                    } else if doorway.borders(point) {
                        beside.insert((index, id));
                    }
                }
            });
        }
        // A simplified outline can leave a sliver just outside every doorway.
        let is_placed = |polygon| within.range((polygon, 0)..=(polygon, u64::MAX)).count() > 0;
        beside.retain(|&(polygon, _)| !is_placed(polygon));
        within.append(&mut beside);
        within
    }
}
