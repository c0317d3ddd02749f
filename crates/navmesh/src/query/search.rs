//! Paths: petgraph's A* over a view of the mesh.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::{Add, Range};

use glam::{Vec3, Vec3Swizzles};
use petgraph::visit::{
    Data, EdgeRef, GraphBase, GraphRef, IntoEdgeReferences, IntoEdges, IntoNeighbors, VisitMap,
    Visitable,
};

use wide::f32x4;

use super::corridor::Corridor;
use super::dead_ends::DeadEnds;
use super::graph::{Goal, Graph, NodePool, PoolEntry, Traversal, Via, min_lane};
use super::landmarks::LandmarkBound;
use super::path::{NoPath, Path, Route, Travel};
use super::scratch::SCRATCH;
use crate::filter::Filter;
use crate::ids::Location;
use crate::mesh::NavMesh;
use crate::reach::Reach;

/// The graph as petgraph sees it. It is generated as the search goes.
///
/// Its nodes are indices into the node pool. Only entries that lower a cost are passed on, since
/// the pool's array rejects the others much faster than petgraph's hash map and heap would.
#[derive(Clone, Copy)]
struct View<'a> {
    graph: &'a Graph<'a>,
    pool: &'a RefCell<&'a mut NodePool>,
    expansions: &'a Cell<u32>,
}

#[derive(Clone, Copy)]
struct Step {
    from: u32,
    to: u32,
    cost: f32,
}

/// The steps that lead to a run of entries.
struct Steps<'a> {
    view: View<'a>,
    entries: Range<u32>,
}

impl Iterator for Steps<'_> {
    type Item = Step;

    #[inline]
    fn next(&mut self) -> Option<Step> {
        let to = self.entries.next()?;
        let list = &self.view.pool.borrow().list;
        let from = list[to as usize].parent;
        Some(Step {
            from,
            to,
            cost: min_lane(list[to as usize].costs) - min_lane(list[from as usize].costs),
        })
    }
}

impl EdgeRef for Step {
    type NodeId = u32;
    type EdgeId = u32;
    type Weight = f32;

    fn source(&self) -> u32 {
        self.from
    }

    fn target(&self) -> u32 {
        self.to
    }

    fn weight(&self) -> &f32 {
        &self.cost
    }

    fn id(&self) -> u32 {
        self.to
    }
}

impl GraphBase for View<'_> {
    type NodeId = u32;
    type EdgeId = u32;
}

impl GraphRef for View<'_> {}

impl Data for View<'_> {
    type NodeWeight = ();
    type EdgeWeight = f32;
}

impl<'a> IntoEdges for View<'a> {
    type Edges = Steps<'a>;

    #[inline]
    fn edges(self, from: u32) -> Steps<'a> {
        let mut pool = self.pool.borrow_mut();
        let known = pool.list.len() as u32;
        if pool.is_best(from) {
            self.expansions.set(self.expansions.get() + 1);
            self.graph.expand(&mut pool, from);
        }
        Steps {
            view: self,
            entries: known..pool.list.len() as u32,
        }
    }
}

impl<'a> IntoEdgeReferences for View<'a> {
    type EdgeRef = Step;
    type EdgeReferences = Steps<'a>;

    fn edge_references(self) -> Steps<'a> {
        Steps {
            view: self,
            entries: 1..self.pool.borrow().list.len() as u32,
        }
    }
}

impl<'a> IntoNeighbors for View<'a> {
    type Neighbors = std::iter::Map<Steps<'a>, fn(Step) -> u32>;

    fn neighbors(self, from: u32) -> Self::Neighbors {
        self.edges(from).map(|step| step.to)
    }
}

/// Required by the trait bounds of `astar`, which does not use it.
#[derive(Default)]
struct Seen(BTreeSet<u32>);

impl VisitMap<u32> for Seen {
    fn visit(&mut self, node: u32) -> bool {
        self.0.insert(node)
    }

    fn is_visited(&self, node: &u32) -> bool {
        self.0.contains(node)
    }

    fn unvisit(&mut self, node: u32) -> bool {
        self.0.remove(&node)
    }
}

impl Visitable for View<'_> {
    type Map = Seen;

    fn visit_map(&self) -> Seen {
        Seen::default()
    }

    fn reset_map(&self, map: &mut Seen) {
        map.0.clear();
    }
}

/// Up to this many metres the estimate is a true lower bound, and the search exact.
const EXACT_WITHIN: f32 = 50.0;

/// Beyond that the heuristic is raised by this fraction, which also bounds the extra cost of a
/// path. On large maps it saves two fifths of the expansions, for paths 0.03% longer on average.
const EXTRA_HEURISTIC_WEIGHT: f32 = 0.02;

/// A search for a goal this many metres away leaves out dead ends. One for a nearer goal meets few.
const SKIP_DEAD_ENDS_BEYOND: f32 = 50.0;

/// Estimates the remaining cost from a node to the goal.
struct Heuristic<'a> {
    goal: Vec3,
    lowest_area_cost: f32,
    /// A lower bound for paths that take a link which costs less than its length.
    by_shortcut: f32,
    /// Left out until a search begins, since a straight path needs none.
    landmarks: Option<LandmarkBound<'a>>,
}

impl Heuristic<'_> {
    fn new(mesh: &NavMesh, goal: Location, filter: &Filter) -> Self {
        // A generated link never costs less than its length.
        let mut by_shortcut = f32::INFINITY;
        for status in mesh
            .links
            .added()
            .filter(|it| it.link.enabled && filter.passes(it.link.flags))
        {
            if let (Some(cost), Some([start, end])) = (status.link.cost, status.ends())
                && cost < start.position.distance(end.position)
            {
                for exit in [end, start]
                    .iter()
                    .take(1 + usize::from(status.link.two_way))
                {
                    by_shortcut = by_shortcut.min(cost + exit.position.distance(goal.position));
                }
            }
        }
        Self {
            goal: goal.position,
            lowest_area_cost: filter.lowest_cost(),
            by_shortcut,
            landmarks: None,
        }
    }

    /// The estimated total through an entry's best sample, less the cost of its cheapest sample.
    #[inline]
    fn beyond(&self, entry: &PoolEntry) -> f32 {
        let straight = entry
            .samples()
            .distances_to(self.goal)
            .fast_min(f32x4::splat(self.by_shortcut));
        let by_landmarks = self
            .landmarks
            .as_ref()
            .map_or(f32x4::ZERO, |it| it.at(entry.node));
        let metres = straight.fast_max(by_landmarks);
        let far = (metres - f32x4::splat(EXACT_WITHIN)).fast_max(f32x4::ZERO);
        let rest = f32x4::splat(self.lowest_area_cost)
            * (metres + far * f32x4::splat(EXTRA_HEURISTIC_WEIGHT));
        min_lane(entry.costs + rest) - min_lane(entry.costs)
    }
}

/// A cost as the bits of its `f32`, which sort as it does because it is never negative. petgraph's
/// heap compares integers without the tests for NaN, and so with fewer branches.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Cost(u32);

impl Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self((f32::from_bits(self.0) + f32::from_bits(other.0)).to_bits())
    }
}

/// Returns the entry at the goal, and the number of expansions.
fn search(graph: &Graph, pool: &mut NodePool, heuristic: &Heuristic) -> Option<(u32, u32)> {
    let (pool, expansions) = (&RefCell::new(pool), &Cell::new(0));
    let (_, path) = petgraph::algo::astar(
        View {
            graph,
            pool,
            expansions,
        },
        0,
        |index| matches!(pool.borrow().list[index as usize].via, Via::Goal(_)),
        |step| Cost(step.cost.to_bits()),
        |index| {
            let entry = &pool.borrow().list[index as usize];
            Cost(heuristic.beyond(entry).to_bits())
        },
    )?;
    Some((*path.last()?, expansions.get()))
}

impl NavMesh {
    /// The path between two points, each of which must be within the default [`Reach`] of the
    /// mesh. It is complete or absent.
    pub fn find_path(&self, from: Vec3, to: Vec3, filter: &Filter) -> Route {
        match [from, to].map(|point| self.nearest(point, Reach::default(), filter)) {
            [Some(from), Some(to)] => self.path(from, to, filter),
            [None, _] => Route::Absent(NoPath::StartOffMesh),
            [_, None] => Route::Absent(NoPath::GoalOffMesh),
        }
    }

    /// The path between two places. It is complete or absent, and an absent one costs no search.
    pub fn path(&self, from: Location, to: Location, filter: &Filter) -> Route {
        if let Some(reason) = self.check_start(from, filter) {
            return Route::Absent(reason);
        }
        if self.tiles.resolve_location(to).is_none() {
            return Route::Absent(NoPath::Stale);
        }
        let path = self
            .connected(from, to, filter)
            .then(|| self.search(from, to, filter));
        path.flatten()
            .map_or(Route::Absent(NoPath::Unreachable), Route::Complete)
    }

    /// The path to a point, or as near to it as can be reached.
    ///
    /// It is complete if it leads to the place on the mesh that is nearest to the point within
    /// `reach`, and partial otherwise. It is absent only if the start is unusable or the point
    /// is not finite.
    #[doc(alias("partial_path"))]
    pub fn path_towards(&self, from: Location, to: Vec3, reach: Reach, filter: &Filter) -> Route {
        if let Some(reason) = self.check_start(from, filter) {
            return Route::Absent(reason);
        }
        if let Some(goal) = self.nearest(to, reach, filter)
            && let route @ Route::Complete(_) = self.path(from, goal, filter)
        {
            return route;
        }
        // The start itself is reachable, so nothing further off than that need be looked at.
        let within = Reach::new(from.position.distance(to), f32::INFINITY);
        let Some(end) = self.nearest_reachable(from, to, within, filter) else {
            return Route::Absent(NoPath::GoalOffMesh);
        };
        self.search(from, end, filter)
            .map_or(Route::Absent(NoPath::Unreachable), |path| Route::Partial {
                path,
                short_by: end.position.distance(to),
            })
    }

    /// The length and cost of the complete path between two places, without building it.
    #[doc(alias("path_cost", "path_length"))]
    pub fn travel(&self, from: Location, to: Location, filter: &Filter) -> Option<Travel> {
        let measure = || self.search_then([from, to], filter, |corridor, _| corridor.travel());
        self.connected(from, to, filter).then(measure)?
    }

    fn check_start(&self, from: Location, filter: &Filter) -> Option<NoPath> {
        let Some(polygon) = self.tiles.resolve_location(from) else {
            return Some(NoPath::Stale);
        };
        (!self.allows_path_in(filter, polygon)).then_some(NoPath::StartExcluded)
    }

    fn search(&self, from: Location, to: Location, filter: &Filter) -> Option<Path> {
        self.search_then([from, to], filter, |corridor, expansions| {
            corridor.to_path(self, expansions)
        })
    }

    fn search_then<T>(
        &self,
        [from, to]: [Location; 2],
        filter: &Filter,
        finish: impl FnOnce(&Corridor, u32) -> T,
    ) -> Option<T> {
        let mut heuristic = Heuristic::new(self, to, filter);
        let distance = from.position.xz().distance(to.position.xz());
        // A straight line over the cheapest ground needs no search, unless a link beats it.
        let is_straight = distance <= heuristic.by_shortcut
            && SCRATCH.with_borrow_mut(|scratch| {
                (scratch.corridor).try_straight(
                    self,
                    [from, to],
                    heuristic.lowest_area_cost,
                    filter,
                )
            });
        if is_straight {
            return Some(SCRATCH.with_borrow(|scratch| finish(&scratch.corridor, 0)));
        }
        // This may measure the landmarks, which needs the scratch buffers too.
        heuristic.landmarks = LandmarkBound::new(self, to.polygon.index, to.position);
        let dead_ends = match &heuristic.landmarks {
            // Where costs differ, a path may turn into a dead end for its cheaper ground.
            Some(landmarks) if distance > SKIP_DEAD_ENDS_BEYOND && filter.is_uniform() => {
                DeadEnds::between(
                    self,
                    landmarks.dead_ends(),
                    [from, to].map(|it| it.polygon.index),
                )
            }
            _ => DeadEnds::default(),
        };
        SCRATCH.with_borrow_mut(|scratch| {
            let corridor = &mut scratch.corridor;
            let goals = [Goal {
                polygon: to.polygon.index,
                position: to.position,
                number: 0,
            }];
            let graph = Graph::new(self, Traversal::Outward(filter), &goals).without(dead_ends);
            graph.begin(&mut scratch.pool, from.polygon.index, from.position);
            let (last, expansions) = search(&graph, &mut scratch.pool, &heuristic)?;
            corridor.follow(
                self,
                &scratch.pool,
                last,
                (filter, Traversal::Outward(filter)),
            );
            Some(finish(corridor, expansions))
        })
    }
}
