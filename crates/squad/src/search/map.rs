//! Where the target could be.
//!
//! Each cell holds the earliest time at which the target could stand there unseen. Times are carried
//! from cell to cell, so the spread keeps to the target's speed however seldom a cell is visited.

use glam::Vec3;

use super::settings::SearchSettings;
use crate::cells::CellGraph;
use crate::world::Ground;

/// How likely it is that the target slipped into ground that had been looked at, against ground
/// that had not.
const SLIP_LIKELIHOOD: f32 = 0.02;

/// In cells. A target is last seen in a place that is in view, so it is given this start on the
/// searchers, or their first look would end the search.
const HEAD_START: f32 = 3.0;

/// How far a cell has been searched. The target can slip back into ground that has been cleared,
/// but only once, so that every search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cleared {
    Never,
    Once,
    Twice,
}

/// The best way for the target to get to a cell. A lesser one is better.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Arrival {
    /// The most searched ground on the way.
    pub through: Cleared,
    /// In seconds from the start of the search.
    pub time: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Occupancy {
    pub arrival: Option<Arrival>,
    /// Whether the arrival has come about with nobody looking.
    pub is_possible: bool,
    /// Whether the arrival has yet to be passed to the neighbors.
    pub is_dirty: bool,
    /// The shortest known walk from the last known position.
    pub distance: f32,
    pub cleared: Cleared,
    pub last_seen: f32,
}

impl Occupancy {
    const UNREACHED: Self = Self {
        arrival: None,
        is_possible: false,
        is_dirty: false,
        distance: f32::MAX,
        cleared: Cleared::Never,
        last_seen: f32::MIN,
    };

    /// Whether the target could have come here over ground that nobody has looked at.
    pub fn is_unsearched(&self) -> bool {
        self.is_possible && self.arrival.is_some_and(|it| it.through == Cleared::Never)
    }

    /// From 0 to 1. It is halved at half the range, since there is ever more ground further out
    /// for the target to be spread over.
    pub fn likelihood(&self, settings: &SearchSettings) -> f32 {
        let weight = match self.is_possible {
            true if self.is_unsearched() => 1.0,
            true => SLIP_LIKELIHOOD,
            false => return 0.0,
        };
        let halves = 2.0 * self.distance / settings.range;
        weight / (1.0 + halves * halves)
    }
}

#[derive(Clone, Debug)]
pub(super) struct OccupancyMap {
    pub graph: CellGraph,
    /// One for each cell.
    pub cells: Vec<Occupancy>,
}

impl OccupancyMap {
    pub fn new(origin: Vec3, seconds_ago: f32, settings: &SearchSettings) -> Self {
        let time = -seconds_ago - HEAD_START * settings.cell_size / settings.target_speed;
        let arrival = Some(Arrival {
            through: Cleared::Never,
            time,
        });
        Self {
            graph: CellGraph::new(origin, settings.cell_size),
            cells: vec![Occupancy {
                arrival,
                is_dirty: true,
                distance: 0.0,
                ..Occupancy::UNREACHED
            }],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(|cell| cell.arrival.is_none())
    }

    /// Clears a cell or spreads from it, and returns how often that asked the ground.
    pub fn visit(
        &mut self,
        index: usize,
        now: f32,
        is_seen: impl FnOnce(Vec3) -> bool,
        ground: &(impl Ground + ?Sized),
        settings: &SearchSettings,
    ) -> u32 {
        let Some(arrival) = self.cells[index]
            .arrival
            .filter(|arrival| arrival.time <= now)
        else {
            return 0;
        };
        let is_seen = is_seen(self.graph.cells[index].position);
        let mut queries = 0;
        // Before the search began, nobody was looking.
        if self.cells[index].is_dirty && (!is_seen || arrival.time <= 0.0) {
            queries = self.graph.expand(index, ground);
            self.cells
                .resize(self.graph.cells.len(), Occupancy::UNREACHED);
            self.spread(index, arrival, settings);
        }
        if is_seen {
            self.clear(index, arrival, now);
        } else {
            self.cells[index].is_possible = true;
        }
        queries
    }

    fn spread(&mut self, index: usize, from: Arrival, settings: &SearchSettings) {
        self.cells[index].is_dirty = false;
        let walked = self.cells[index].distance;
        for &(neighbor, length) in self.graph.links(index) {
            let cell = &mut self.cells[neighbor];
            let offer = Arrival {
                through: from.through.max(cell.cleared),
                time: from.time.max(cell.last_seen) + length / settings.target_speed,
            };
            if walked + length < cell.distance {
                (cell.distance, cell.is_dirty) = (walked + length, true);
            }
            let is_open = offer.through < Cleared::Twice && cell.distance <= settings.range;
            if is_open && cell.arrival.is_none_or(|known| offer < known) {
                (cell.arrival, cell.is_dirty) = (Some(offer), true);
            }
        }
    }

    fn clear(&mut self, index: usize, arrival: Arrival, now: f32) {
        let cell = &mut self.cells[index];
        // A cell that is watched all along is offered the target again and again, to no effect.
        let is_second = cell.is_possible && arrival.through == Cleared::Once;
        cell.cleared = if is_second {
            Cleared::Twice
        } else {
            Cleared::Once
        };
        (cell.arrival, cell.is_possible, cell.last_seen) = (None, false, now);
        if !is_second {
            for neighbor in self.graph.beside(index) {
                self.cells[neighbor].is_dirty = true;
            }
        }
    }
}
