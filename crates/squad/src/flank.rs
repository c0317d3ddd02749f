//! Routes that keep out of sight: A* over cells, where ground in view costs more.

use glam::Vec3;

use crate::cells::{CellGraph, LONGEST_LINK, Queue, check_size, locate_end};
use crate::error::{Error, check_range};
use crate::setters::setters;
use crate::world::Ground;

/// How far a flanker goes out of its way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct FlankSettings {
    /// How many hidden metres one metre in view is worth: 1 to 10,000. Default 20.
    pub exposure_cost: f32,
    /// The longest route, in metres: 1 to 256 cells. It bounds the work. Default 80.
    pub max_length: f32,
    /// The distance between the points that are tested, in metres: 0.01 to 1,000. Default 1.
    pub cell_size: f32,
}

impl Default for FlankSettings {
    fn default() -> Self {
        Self {
            exposure_cost: 20.0,
            max_length: 80.0,
            cell_size: 1.0,
        }
    }
}

impl FlankSettings {
    setters! { exposure_cost: f32, max_length: f32, cell_size: f32 }
}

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
    /// How many cells were explored, to be charged to a budget.
    pub work: u32,
}

/// The best way to a cell so far.
#[derive(Clone, Copy)]
struct Way {
    previous: Option<usize>,
    length: f32,
    exposed_length: f32,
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

struct Node {
    way: Option<Way>,
    is_seen: bool,
    is_closed: bool,
}

/// The route that best keeps out of view, or `None` if none is found within `max_length`.
///
/// `is_seen` says whether the enemy would see someone whose feet are at a point, as
/// [`View::sees`](crate::View::sees) does.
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
    let FlankSettings {
        cell_size,
        max_length,
        ..
    } = *settings;
    check_size(cell_size, "max_length", max_length)?;
    check_range("exposure_cost", settings.exposure_cost, 1.0, 10_000.0)?;
    let (from, to) = (
        locate_end(from, cell_size, ground)?,
        locate_end(to, cell_size, ground)?,
    );
    // Keeping out of view can use up the length before the goal, which a bolder route would reach.
    let bold = settings.exposure_cost(1.0);
    Ok(search([from, to], ground, &is_seen, settings)
        .or_else(|| search([from, to], ground, &is_seen, &bold)))
}

fn search(
    [from, to]: [Vec3; 2],
    ground: &(impl Ground + ?Sized),
    is_seen: &impl Fn(Vec3) -> bool,
    settings: &FlankSettings,
) -> Option<FlankRoute> {
    let (mut graph, mut open) = (CellGraph::new(from, settings.cell_size), Queue::default());
    let start = Way {
        previous: None,
        length: 0.0,
        exposed_length: 0.0,
    };
    let mut nodes = vec![Node {
        way: Some(start),
        is_seen: is_seen(from),
        is_closed: false,
    }];
    open.push(0.0, 0);
    while let Some((_, cell)) = open.pop() {
        if std::mem::replace(&mut nodes[cell].is_closed, true) {
            continue;
        }
        let (way, position) = (nodes[cell].way?, graph.cells[cell].position);
        if position.distance(to) <= LONGEST_LINK / 2.0 * settings.cell_size
            && let Some(rest) =
                ground.walking_distance(position, to, LONGEST_LINK * settings.cell_size)
        {
            return Some(route(way.then(cell, rest, is_seen(to)), to, &graph, &nodes));
        }
        graph.expand(cell, ground);
        let fresh = graph.cells[nodes.len()..].iter();
        nodes.extend(fresh.map(|cell| Node {
            way: None,
            is_seen: is_seen(cell.position),
            is_closed: false,
        }));
        for &(neighbor, distance) in graph.links(cell) {
            let node = &mut nodes[neighbor];
            let (next, left) = (
                way.then(cell, distance, node.is_seen),
                graph.cells[neighbor].position.distance(to),
            );
            let is_better = node
                .way
                .is_none_or(|known| next.cost(settings) < known.cost(settings));
            if is_better && !node.is_closed && next.length + left <= settings.max_length {
                node.way = Some(next);
                open.push(next.cost(settings) + left, neighbor);
            }
        }
    }
    None
}

fn route(way: Way, goal: Vec3, graph: &CellGraph, nodes: &[Node]) -> FlankRoute {
    let cells = std::iter::successors(way.previous, |&cell| nodes[cell].way?.previous);
    let mut points: Vec<_> = cells.map(|cell| graph.cells[cell].position).collect();
    points.reverse();
    points.push(goal);
    FlankRoute {
        points,
        length: way.length,
        exposed_length: way.exposed_length,
        work: nodes.len() as u32,
    }
}
