//! Costs between one place and many, from a single search.

use super::graph::{Goal, Graph, Next, NodePool, Traversal, Via, min_lane};
use super::path::Travel;
use super::scratch::{ReachedGoal, SCRATCH, Scratch};
use crate::filter::Filter;
use crate::ids::Location;
use crate::mesh::NavMesh;

/// Costs through sample points overestimate the straightened path, so the flood goes this many
/// times as far as the range.
const RANGE_MARGIN: f32 = 1.5;

impl NavMesh {
    /// Measures the straightened path from `source` to each of `places`, and returns the number of
    /// search nodes expanded.
    ///
    /// `travels` is overwritten with an entry for each place: `None` if it is absent or stale,
    /// cannot be reached, or costs more than `range`, which may be infinite.
    #[doc(alias("dijkstra"))]
    pub fn costs_from<P: Into<Option<Location>>>(
        &self,
        source: Location,
        places: impl IntoIterator<Item = P>,
        range: f32,
        filter: &Filter,
        travels: &mut Vec<Option<Travel>>,
    ) -> u32 {
        let places = places.into_iter().map(|place| {
            place
                .into()
                .filter(|&place: &Location| self.connected(source, place, filter))
        });
        self.measure(
            source,
            places,
            range,
            (filter, Traversal::Outward(filter)),
            travels,
        )
    }

    /// As [`Self::costs_from`], for the paths from each of `places` to `target`. The two differ
    /// where links go one way.
    pub fn costs_to<P: Into<Option<Location>>>(
        &self,
        target: Location,
        places: impl IntoIterator<Item = P>,
        range: f32,
        filter: &Filter,
        travels: &mut Vec<Option<Travel>>,
    ) -> u32 {
        let places = places.into_iter().map(|place| {
            place
                .into()
                .filter(|&place: &Location| self.connected(place, target, filter))
        });
        self.measure(
            target,
            places,
            range,
            (filter, Traversal::Inward(filter)),
            travels,
        )
    }

    fn measure(
        &self,
        source: Location,
        places: impl Iterator<Item = Option<Location>>,
        range: f32,
        (filter, traversal): (&Filter, Traversal),
        travels: &mut Vec<Option<Travel>>,
    ) -> u32 {
        // The caller's iterator may make queries of its own, so the scratch is not held meanwhile.
        let mut goals = SCRATCH.with_borrow_mut(|scratch| std::mem::take(&mut scratch.goals));
        goals.clear();
        travels.clear();
        for (place, number) in places.zip(0..) {
            travels.push(None);
            goals.extend(place.map(|it| Goal {
                polygon: it.polygon.index,
                position: it.position,
                number,
            }));
        }
        goals.sort_unstable_by_key(|goal| (goal.polygon, goal.number));
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.reached.clear();
            let mut expansions = 0;
            if !goals.is_empty() {
                let graph = Graph::new(self, traversal, &goals);
                graph.begin(&mut scratch.pool, source.polygon.index, source.position);
                graph.flood(&mut scratch.pool, &mut scratch.queue, |pool, index| {
                    let entry = &pool.list[index as usize];
                    if let Via::Goal(number) = entry.via {
                        scratch.reached.push(ReachedGoal {
                            parent: entry.parent,
                            index,
                            number,
                        });
                        return if scratch.reached.len() == goals.len() {
                            Next::Stop
                        } else {
                            Next::Skip
                        };
                    }
                    if self.least_cost_at(pool, index, filter) > RANGE_MARGIN * range {
                        return Next::Skip;
                    }
                    expansions += 1;
                    Next::Expand
                });
            }
            scratch.goals = goals;
            self.straighten_all(scratch, range, (filter, traversal), travels);
            expansions
        })
    }

    fn straighten_all(
        &self,
        scratch: &mut Scratch,
        range: f32,
        (filter, traversal): (&Filter, Traversal),
        travels: &mut [Option<Travel>],
    ) {
        let Scratch {
            pool,
            corridor,
            reached,
            ..
        } = scratch;
        // Goals with the same parent entry share a corridor.
        reached.sort_unstable();
        let mut last_parent = None;
        for &ReachedGoal {
            parent,
            index,
            number,
        } in &*reached
        {
            let goal = pool.list[index as usize].ends[0];
            if last_parent.replace(parent) != Some(parent)
                || !corridor.try_move_end(self, goal, filter)
            {
                corridor.follow(self, pool, index, (filter, traversal));
            }
            travels[number as usize] = Some(corridor.travel()).filter(|it| it.cost <= range);
        }
    }

    /// A lower bound on an entry's cost, which allows for crossing its portal between sample
    /// points.
    fn least_cost_at(&self, pool: &NodePool, index: u32, filter: &Filter) -> f32 {
        let entry = &pool.list[index as usize];
        let before = pool.list[entry.parent as usize].polygon;
        min_lane(entry.costs)
            - entry.ends[0].distance(entry.ends[1]) * self.area_cost_in(filter, before)
    }
}
