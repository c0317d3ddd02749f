//! Costs between one place and many, from a single search.

use super::graph::{Arrivals, Goal, Graph, Next, Rules, Via, least};
use super::{Filter, SCRATCH, Scratch};
use crate::mesh::{Location, NavMesh};

/// A way from node to node zigzags, so the flood goes this much further than the range.
const ZIGZAG: f32 = 1.5;

/// What it takes to go from one place to another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Travel {
    /// As [`Path::cost`](crate::Path::cost).
    pub cost: f32,
    /// As [`Path::length`](crate::Path::length).
    pub length: f32,
}

/// An arrival at a goal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reached {
    parent: u32,
    index: u32,
    number: u32,
}

impl NavMesh {
    /// Measures the taut path from `source` to each of `places`, and returns the number of search
    /// nodes expanded.
    ///
    /// `travels` is overwritten with an entry for each place: `None` if it is absent or stale,
    /// cannot be reached, or costs more than `range`, which may be infinite.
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
            (filter, Rules::Outward(filter)),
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
            (filter, Rules::Inward(filter)),
            travels,
        )
    }

    fn measure(
        &self,
        source: Location,
        places: impl Iterator<Item = Option<Location>>,
        range: f32,
        (filter, rules): (&Filter, Rules),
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
                let graph = Graph::new(self, rules, &goals);
                graph.begin(&mut scratch.arrivals, source.polygon.index, source.position);
                graph.flood(
                    &mut scratch.arrivals,
                    &mut scratch.queue,
                    |arrivals, index| {
                        let arrival = &arrivals.list[index as usize];
                        if let Via::Goal(number) = arrival.via {
                            scratch.reached.push(Reached {
                                parent: arrival.parent,
                                index,
                                number,
                            });
                            return if scratch.reached.len() == goals.len() {
                                Next::Stop
                            } else {
                                Next::Skip
                            };
                        }
                        if self.least_cost_at(arrivals, index, filter) > ZIGZAG * range {
                            return Next::Skip;
                        }
                        expansions += 1;
                        Next::Expand
                    },
                );
            }
            scratch.goals = goals;
            self.straighten_all(scratch, range, filter, travels);
            expansions
        })
    }

    fn straighten_all(
        &self,
        scratch: &mut Scratch,
        range: f32,
        filter: &Filter,
        travels: &mut [Option<Travel>],
    ) {
        let Scratch {
            arrivals,
            corridor,
            reached,
            ..
        } = scratch;
        // Goals that were come to by the same way share its portals.
        reached.sort_unstable();
        let mut last_parent = None;
        for &Reached {
            parent,
            index,
            number,
        } in &*reached
        {
            let goal = arrivals.list[index as usize].ends[0];
            if last_parent.replace(parent) != Some(parent)
                || !corridor.try_move_end(self, goal, filter)
            {
                corridor.follow(self, arrivals, index, filter);
            }
            travels[number as usize] = Some(corridor.travel(self)).filter(|it| it.cost <= range);
        }
    }

    /// An arrival's cost, less what crossing its portal elsewhere than at a spot could save.
    fn least_cost_at(&self, arrivals: &Arrivals, index: u32, filter: &Filter) -> f32 {
        let arrival = &arrivals.list[index as usize];
        let before = arrivals.list[arrival.parent as usize].polygon;
        least(arrival.costs)
            - arrival.ends[0].distance(arrival.ends[1]) * self.rate_in(filter, before)
    }
}
