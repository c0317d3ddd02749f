//! Chooses where a searcher goes: somewhere likely and near to it, that no other will see to.

use glam::Vec3;

use super::map::OccupancyMap;
use super::settings::SearchSettings;
use crate::cells::{LONGEST_LINK, Queue};
use crate::world::Ground;

/// In ranges of sight. A place this much further off is worth half as much as one underfoot.
const NEARBY: f32 = 0.25;

/// How much each neighbor's likelihood counts beside a cell's own. If they counted as much, small
/// pockets would be passed over for wide ground, and be a long walk back.
const NEIGHBOR_WEIGHT: f32 = 0.3;

/// What a cell in the open is worth beside one that is walled in. Open ground is seen in passing,
/// but a nook has to be looked into.
const OPEN_GROUND: f32 = 0.4;

/// A walk of up to this many times the straight line has no wall in its way.
const STRAIGHT: f32 = 1.05;

/// What a cell is worth if another searcher is much nearer to it, and how many times nearer.
const LEFT_TO_ANOTHER: f32 = 0.3;
const MUCH_NEARER: f32 = 1.5;

/// What any other cell is worth beside the present goal, so that a searcher does not dither.
const CHANGE_OF_MIND: f32 = 0.7;

/// In cells: the least distance between two goals.
const MIN_SEPARATION: f32 = 2.0;

/// How much longer than a straight line a walk is taken to be, where the map does not know it.
const DETOUR: f32 = 2.0;

pub(super) struct Chooser<'a> {
    pub map: &'a OccupancyMap,
    /// The goals of the other searchers, and where those are.
    pub taken: &'a [Vec3],
    pub others: &'a [Vec3],
    /// The searcher's own goal.
    pub present: Option<usize>,
    pub settings: &'a SearchSettings,
}

impl Chooser<'_> {
    /// The best cell for a searcher at `position`, and the work that it took to find.
    pub fn choose(&self, position: Vec3, ground: &(impl Ground + ?Sized)) -> (Option<usize>, u32) {
        let graph = &self.map.graph;
        let (mut open, mut work) = (Queue::default(), 1);
        let mut distances = vec![f32::INFINITY; graph.cells.len()];
        if let Some(start) = ground.locate(position, graph.cell_size) {
            for cell in graph.near(start) {
                let to = graph.cells[cell].position;
                work += 1;
                if let Some(distance) =
                    ground.walking_distance(start, to, LONGEST_LINK * graph.cell_size)
                {
                    distances[cell] = distance;
                    open.push(distance, cell);
                }
            }
        }
        let mut best = (0.0, None);
        let consider = |best: &mut (f32, Option<usize>), cell: usize, distance: f32| {
            let score = self.score(cell, distance);
            if score > best.0 {
                *best = (score, Some(cell));
            }
        };
        while let Some((distance, cell)) = open.pop() {
            if self.nearness(distance) <= best.0 {
                return (best.1, work);
            }
            if distance > distances[cell] {
                continue;
            }
            work += 1;
            consider(&mut best, cell, distance);
            for &(neighbor, length) in graph.links(cell) {
                if distance + length < distances[neighbor] {
                    distances[neighbor] = distance + length;
                    open.push(distance + length, neighbor);
                }
            }
        }
        for cell in (0..distances.len()).filter(|&cell| distances[cell].is_infinite()) {
            work += 1;
            consider(
                &mut best,
                cell,
                DETOUR * position.distance(graph.cells[cell].position),
            );
        }
        (best.1, work)
    }

    /// From 0 to the [nearness](Self::nearness) of a cell that is this far off on foot.
    fn score(&self, cell: usize, distance: f32) -> f32 {
        if !self.map.cells[cell].is_possible {
            return 0.0;
        }
        let position = self.map.graph.cells[cell].position;
        let mut score = self.worth(cell) * self.separation(position) * self.nearness(distance);
        if (self.others.iter()).any(|other| MUCH_NEARER * other.distance(position) < distance) {
            score *= LEFT_TO_ANOTHER;
        }
        if self.present != Some(cell) {
            score *= CHANGE_OF_MIND;
        }
        score
    }

    fn nearness(&self, distance: f32) -> f32 {
        1.0 / (1.0 + distance / (NEARBY * self.settings.view.range))
    }

    /// From 0 to 1: how far a place is from the goals of the others.
    fn separation(&self, position: Vec3) -> f32 {
        let distances = self.taken.iter().map(|goal| goal.distance(position));
        let nearest = distances.fold(f32::INFINITY, f32::min);
        if nearest < MIN_SEPARATION * self.map.graph.cell_size {
            return 0.0;
        }
        (nearest / self.settings.view.range).min(1.0)
    }

    /// From 0 to 1: how likely a cell and its neighbors are, and how far it is walled in.
    fn worth(&self, cell: usize) -> f32 {
        let OccupancyMap { graph, cells } = self.map;
        let (mut likelihood, mut open_sides) = (cells[cell].likelihood(self.settings), 0.0);
        for &(neighbor, walk) in graph.links(cell) {
            likelihood += NEIGHBOR_WEIGHT * cells[neighbor].likelihood(self.settings);
            let line = (graph.cells[neighbor].position).distance(graph.cells[cell].position);
            open_sides += f32::from(walk <= STRAIGHT * line);
        }
        likelihood / (1.0 + 8.0 * NEIGHBOR_WEIGHT) * (1.0 - (1.0 - OPEN_GROUND) * open_sides / 8.0)
    }
}
