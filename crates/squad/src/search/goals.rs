//! Chooses where a searcher goes: somewhere likely, near to it, and far from the others' goals.

use glam::Vec3;

use super::map::OccupancyMap;
use super::settings::SearchSettings;
use crate::cells::{LONGEST_LINK, Queue};
use crate::world::Ground;

/// In ranges of sight. A place this much further off is worth half as much as one underfoot.
const NEARBY: f32 = 0.5;

/// In cells: the least distance between two goals.
const MIN_SEPARATION: f32 = 2.0;

/// How much longer than a straight line a walk is taken to be, where the map does not know it.
const DETOUR: f32 = 2.0;

pub(super) struct Chooser<'a> {
    pub map: &'a OccupancyMap,
    /// The goals of the other searchers.
    pub taken: &'a [Vec3],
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
            let score = self.worth(cell) * self.nearness(distance);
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

    fn nearness(&self, distance: f32) -> f32 {
        1.0 / (1.0 + distance / (NEARBY * self.settings.view.range))
    }

    /// From 0 to 1. A cell is worth less on the rim of the likely ground, and near another's goal.
    fn worth(&self, cell: usize) -> f32 {
        let OccupancyMap { graph, cells } = self.map;
        if !cells[cell].is_possible {
            return 0.0;
        }
        let distances = self
            .taken
            .iter()
            .map(|goal| goal.distance(graph.cells[cell].position));
        let separation = distances.fold(f32::INFINITY, f32::min);
        if separation < MIN_SEPARATION * graph.cell_size {
            return 0.0;
        }
        let block = graph.links(cell).iter().map(|link| link.0).chain([cell]);
        let likelihood = block
            .map(|cell| cells[cell].likelihood(self.settings))
            .sum::<f32>()
            / 9.0;
        likelihood * (separation / self.settings.view.range).min(1.0)
    }
}
