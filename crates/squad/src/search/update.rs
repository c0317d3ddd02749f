//! A search from tick to tick: rounds that visit every cell, and then every searcher.

use std::collections::BTreeMap;

use glam::Vec3;

use super::goals::Chooser;
use super::map::OccupancyMap;
use super::settings::SearchSettings;
use crate::cells::locate_end;
use crate::error::{Error, check_seconds};
use crate::member::{Member, check_members};
use crate::world::{Ground, LineOfSight};

/// In cells. A searcher notices what is this near whichever way it faces, so that one who arrives
/// at its goal always clears it.
const ARMS_REACH: f32 = 1.5;

/// Every this many seconds, the next searcher in turn looks for a better goal than it has.
const REVIEW_INTERVAL: f32 = 0.25;

/// The most rays of one [`Search::glance`].
const GLANCE_RAYS: usize = 24;

/// A map of where a lost target could be, and where each searcher should look next.
#[derive(Clone, Debug)]
#[doc(alias = "OccupancyMap")]
pub struct Search<Id> {
    pub(super) settings: SearchSettings,
    pub(super) map: OccupancyMap,
    /// A cell for each searcher that has one.
    pub(super) goals: BTreeMap<Id, usize>,
    /// Seconds since the search began.
    pub(super) time: f32,
    /// The next step of the round: a cell, or past those a searcher.
    pub(super) cursor: usize,
    /// Work done beyond the budget, which is yet to be paid back.
    pub(super) debt: u32,
}

impl<Id: Copy + Ord> Search<Id> {
    /// Starts a search for a target that was at `last_known`, so many seconds ago.
    ///
    /// # Errors
    /// If a number is out of range, or the position is more than two cells from the ground.
    pub fn new(
        last_known: Vec3,
        seconds_ago: f32,
        ground: &(impl Ground + ?Sized),
        settings: SearchSettings,
    ) -> Result<Self, Error> {
        settings.validate()?;
        check_seconds("seconds_ago", seconds_ago)?;
        let origin = locate_end(last_known, settings.cell_size, ground)?;
        let map = OccupancyMap::new(origin, seconds_ago, &settings);
        Ok(Self {
            settings,
            map,
            goals: BTreeMap::new(),
            time: 0.0,
            cursor: 0,
            debt: 0,
        })
    }

    /// Lets `dt` seconds pass. As far as the budget allows, it spreads the map, clears what the
    /// searchers see, and gives a goal to each whose last one was cleared or has been bettered.
    /// Returns the work done.
    ///
    /// # Errors
    /// If `dt` is out of range, or the searchers are too many or repeat an id.
    pub fn update(
        &mut self,
        dt: f32,
        searchers: &[Member<Id>],
        ground: &(impl Ground + ?Sized),
        sight: &(impl LineOfSight + ?Sized),
    ) -> Result<u32, Error> {
        check_seconds("dt", dt)?;
        check_members(searchers)?;
        let mut searchers = searchers.to_vec();
        searchers.sort_by_key(Member::id);
        let turn = |time: f32| (time / REVIEW_INTERVAL) as usize;
        // A review may cost a unit for each cell, which must leave some of the budget for the round.
        let is_review_due = turn(self.time + dt) > turn(self.time)
            && self.debt as usize + self.map.cells.len() < self.settings.budget as usize;
        self.time += dt;
        self.goals
            .retain(|id, _| searchers.iter().any(|searcher| searcher.id == *id));
        let mut work = 0;
        if is_review_due && let Some(index) = turn(self.time).checked_rem(searchers.len()) {
            work += self.choose_goal(&searchers[index], &searchers, ground);
        }
        while self.debt.saturating_add(work) < self.settings.budget {
            work += match self.cursor.checked_sub(self.map.cells.len()) {
                None => self.visit_cell(self.cursor, &searchers, ground, sight),
                Some(index) if index < searchers.len() => {
                    self.visit_searcher(&searchers[index], &searchers, ground)
                }
                Some(_) => {
                    self.cursor = 0;
                    break;
                }
            };
            self.cursor += 1;
        }
        self.debt = self
            .debt
            .saturating_add(work)
            .saturating_sub(self.settings.budget);
        Ok(work)
    }

    fn visit_cell(
        &mut self,
        cell: usize,
        searchers: &[Member<Id>],
        ground: &(impl Ground + ?Sized),
        sight: &(impl LineOfSight + ?Sized),
    ) -> u32 {
        let (view, reach, mut rays) =
            (self.settings.view, ARMS_REACH * self.map.graph.cell_size, 0);
        let is_seen = |feet: Vec3| {
            let is_near =
                |searcher: &Member<Id>| searcher.position.distance_squared(feet) <= reach * reach;
            (searchers.iter())
                .filter(|searcher| is_near(searcher) || view.is_in_cone(searcher, feet))
                .inspect(|_| rays += 1)
                .any(|searcher| view.is_unblocked(searcher, feet, sight))
        };
        let queries = self
            .map
            .visit(cell, self.time, is_seen, ground, &self.settings);
        1 + rays + queries
    }

    fn visit_searcher(
        &mut self,
        searcher: &Member<Id>,
        searchers: &[Member<Id>],
        ground: &(impl Ground + ?Sized),
    ) -> u32 {
        self.goals
            .retain(|_, cell| self.map.cells[*cell].is_possible);
        if self.goals.contains_key(&searcher.id) {
            return 1;
        }
        self.choose_goal(searcher, searchers, ground)
    }

    fn choose_goal(
        &mut self,
        searcher: &Member<Id>,
        searchers: &[Member<Id>],
        ground: &(impl Ground + ?Sized),
    ) -> u32 {
        let present = self.goals.remove(&searcher.id);
        let position = |&cell: &usize| self.map.graph.cells[cell].position;
        let others = searchers.iter().filter(|other| other.id != searcher.id);
        let chooser = Chooser {
            map: &self.map,
            taken: &self.goals.values().map(position).collect::<Vec<_>>(),
            others: &others.map(Member::position).collect::<Vec<_>>(),
            present,
            settings: &self.settings,
        };
        let (goal, work) = chooser.choose(searcher.position, ground);
        self.goals.extend(goal.map(|cell| (searcher.id, cell)));
        work
    }

    /// Where a searcher should look as it walks: the nearest place yet to be searched that it would
    /// see by turning. It costs up to 24 rays, so ask a few times a second.
    pub fn glance(
        &self,
        searcher: &Member<Id>,
        sight: &(impl LineOfSight + ?Sized),
    ) -> Option<Vec3> {
        let view = self.settings.view;
        let mut places: Vec<_> = (self.map.graph.cells.iter().zip(&self.map.cells))
            .filter(|(_, occupancy)| occupancy.is_unsearched())
            .map(|(cell, _)| (cell.position.distance(searcher.position), cell.position))
            .filter(|&(distance, feet)| distance <= view.range && !view.is_in_cone(searcher, feet))
            .collect();
        places.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut nearest = places.into_iter().take(GLANCE_RAYS).map(|place| place.1);
        nearest.find(|&feet| view.is_unblocked(searcher, feet, sight))
    }

    /// Where a searcher should walk. It has no goal while the others have all the places left.
    pub fn goal(&self, searcher: Id) -> Option<Vec3> {
        self.goals
            .get(&searcher)
            .map(|&cell| self.map.graph.cells[cell].position)
    }

    /// Whether no place is left where the target could be.
    pub fn is_exhausted(&self) -> bool {
        self.map.is_empty()
    }

    /// Each place where the target could be, with a weight from 0 to 1 for how likely it is.
    pub fn places(&self) -> impl Iterator<Item = (Vec3, f32)> {
        (self.map.graph.cells.iter().zip(&self.map.cells))
            .filter(|(_, occupancy)| occupancy.is_possible)
            .map(|(cell, occupancy)| (cell.position, occupancy.likelihood(&self.settings)))
    }
}
