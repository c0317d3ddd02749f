//! A* over cells, where ground in view costs more.

use glam::Vec3;

use super::settings::FlankSettings;
use crate::cells::{CellGraph, LONGEST_LINK, Queue, locate_end};
use crate::error::Error;
use crate::world::Ground;

/// A way to a goal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlankRoute {
    /// From the start to the goal, about a cell apart. Walk to each in turn with your pathfinder.
    pub points: Vec<Vec3>,
    /// In metres.
    pub length: f32,
    /// How many of those are in view.
    pub exposed_length: f32,
    /// The cells, rays and questions to the ground that it took to find.
    pub work: u32,
}

/// How far a [`FlankSearch`] has come.
#[derive(Clone, Debug, PartialEq)]
pub enum FlankProgress {
    /// It has used up the budget, and needs another update.
    Searching,
    /// The route that best keeps out of view.
    Found(FlankRoute),
    /// There is no route within `max_length`.
    NoRoute,
}

/// The best way to a cell so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Way {
    pub previous: Option<usize>,
    pub length: f32,
    pub exposed_length: f32,
}

impl Way {
    fn cost(self, settings: &FlankSettings) -> f32 {
        self.length + self.exposed_length * (settings.exposure_cost - 1.0)
    }

    fn then(self, cell: usize, distance: f32, is_seen: bool) -> Self {
        Self {
            previous: Some(cell),
            length: self.length + distance,
            exposed_length: self.exposed_length + if is_seen { distance } else { 0.0 },
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub way: Option<Way>,
    pub is_seen: bool,
    pub is_closed: bool,
}

impl Node {
    fn is_improved_by(&self, way: Way, settings: &FlankSettings) -> bool {
        let is_cheaper = |known: Way| way.cost(settings) < known.cost(settings);
        !self.is_closed && self.way.is_none_or(is_cheaper)
    }
}

/// The search for a route that keeps out of view, done a little at a time.
#[derive(Clone, Debug)]
pub struct FlankSearch {
    pub(super) settings: FlankSettings,
    pub(super) goal: Vec3,
    pub(super) graph: CellGraph,
    /// One for each cell.
    pub(super) nodes: Vec<Node>,
    pub(super) open: Queue,
    pub(super) work: u32,
}

impl FlankSearch {
    /// A search that has yet to do any work.
    ///
    /// # Errors
    /// If the settings are not valid, or an end is not on the ground.
    pub fn new(
        from: Vec3,
        to: Vec3,
        ground: &(impl Ground + ?Sized),
        settings: FlankSettings,
    ) -> Result<Self, Error> {
        settings.validate()?;
        let locate = |point| locate_end(point, settings.cell_size, ground);
        Ok(Self::between(locate(from)?, locate(to)?, settings))
    }

    fn between(from: Vec3, goal: Vec3, settings: FlankSettings) -> Self {
        let mut search = Self {
            settings,
            goal,
            graph: CellGraph::new(from, settings.cell_size),
            nodes: vec![Node::default()],
            open: Queue::default(),
            work: 0,
        };
        search.nodes[0].way = Some(Way::default());
        search.enqueue(0);
        search
    }

    /// Goes on until it has done `budget` units of work, or up to 25 more. A cell, a call of
    /// `is_seen` and a question to the ground cost one each. The route is the same for any budget.
    ///
    /// `is_seen` says whether the enemy would see someone whose feet are at a point, as
    /// [`View::sees`](crate::View::sees) does.
    pub fn update(
        &mut self,
        budget: u32,
        ground: &(impl Ground + ?Sized),
        is_seen: impl Fn(Vec3) -> bool,
    ) -> FlankProgress {
        let mut spent = 0_u32;
        while spent < budget.max(1) {
            let Some((_, cell)) = self.open.pop() else {
                if self.settings.exposure_cost == 1.0 {
                    return FlankProgress::NoRoute;
                }
                // Keeping out of view can use up the length before the goal, which a bolder route
                // would reach.
                let (from, bold) = (
                    self.graph.cells[0].position,
                    self.settings.exposure_cost(1.0),
                );
                *self = Self {
                    work: self.work,
                    ..Self::between(from, self.goal, bold)
                };
                continue;
            };
            let node = &self.nodes[cell];
            let Some(way) = node.way.filter(|_| !node.is_closed) else {
                continue;
            };
            if let Some(rest) = self.walk_to_goal(cell, ground) {
                // It stays open, so that another update gives the same answer.
                self.enqueue(cell);
                return FlankProgress::Found(self.route(way.then(cell, rest, is_seen(self.goal))));
            }
            let work = self.close(cell, way, ground, &is_seen);
            (spent, self.work) = (spent.saturating_add(work), self.work.saturating_add(work));
        }
        FlankProgress::Searching
    }

    pub(super) fn enqueue(&mut self, cell: usize) {
        if let Some(way) = self.nodes[cell].way {
            let left = self.graph.cells[cell].position.distance(self.goal);
            self.open.push(way.cost(&self.settings) + left, cell);
        }
    }

    fn walk_to_goal(&self, cell: usize, ground: &(impl Ground + ?Sized)) -> Option<f32> {
        let position = self.graph.cells[cell].position;
        let limit = LONGEST_LINK * self.settings.cell_size;
        (position.distance(self.goal) <= limit / 2.0)
            .then(|| ground.walking_distance(position, self.goal, limit))?
    }

    /// Offers a cell's way to its neighbors, and returns the work that it took.
    fn close(
        &mut self,
        cell: usize,
        way: Way,
        ground: &(impl Ground + ?Sized),
        is_seen: impl Fn(Vec3) -> bool,
    ) -> u32 {
        self.nodes[cell].is_closed = true;
        let (nodes, settings) = (&self.nodes, self.settings);
        // No walk is shorter than the straight line, so most neighbors need no question.
        let could_improve = |neighbor: usize, straight| {
            let node = &nodes[neighbor];
            node.is_improved_by(way.then(cell, straight, node.is_seen), &settings)
        };
        let (links, queries) = self.graph.find_links(cell, ground, could_improve);
        let fresh = &self.graph.cells[self.nodes.len()..];
        let work = 1 + queries + fresh.len() as u32;
        self.nodes.extend(fresh.iter().map(|cell| Node {
            is_seen: is_seen(cell.position),
            ..Node::default()
        }));
        for (neighbor, distance) in links {
            let node = &mut self.nodes[neighbor];
            let next = way.then(cell, distance, node.is_seen);
            let left = self.graph.cells[neighbor].position.distance(self.goal);
            if node.is_improved_by(next, &settings) && next.length + left <= settings.max_length {
                node.way = Some(next);
                self.enqueue(neighbor);
            }
        }
        work
    }

    fn route(&self, way: Way) -> FlankRoute {
        let cells = std::iter::successors(way.previous, |&cell| self.nodes[cell].way?.previous);
        // Only a damaged save could lead round in a circle.
        let cells = cells.take(self.nodes.len());
        let mut points: Vec<_> = cells.map(|cell| self.graph.cells[cell].position).collect();
        points.reverse();
        points.push(self.goal);
        FlankRoute {
            points,
            length: way.length,
            exposed_length: way.exposed_length,
            work: self.work,
        }
    }
}

/// A whole [`FlankSearch`] at once: the route that best keeps out of view, or `None` if none is
/// found within `max_length`.
///
/// # Errors
/// If the settings are not valid, or an end is not on the ground.
pub fn flank_route(
    from: Vec3,
    to: Vec3,
    ground: &(impl Ground + ?Sized),
    is_seen: impl Fn(Vec3) -> bool,
    settings: &FlankSettings,
) -> Result<Option<FlankRoute>, Error> {
    let mut search = FlankSearch::new(from, to, ground, *settings)?;
    Ok(match search.update(u32::MAX, ground, is_seen) {
        FlankProgress::Found(route) => Some(route),
        FlankProgress::Searching | FlankProgress::NoRoute => None,
    })
}
