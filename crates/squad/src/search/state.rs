//! The saved form. Its types are a file format: to change one, add a version and keep these.

use super::map::{Arrival, Cleared, Occupancy, OccupancyMap};
use super::settings::SearchSettings;
use super::update::Search;
use crate::cells::{Cell, CellGraph};
use crate::error::{RestoreError, STATE_VERSION, check_point, check_version, require};

/// All of a [`Search`] but its settings, as a plain value.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SearchState<Id> {
    version: u32,
    cell_size: f32,
    cells: Vec<SavedCell>,
    goals: Vec<(Id, u32)>,
    time: f32,
    cursor: u32,
    debt: u32,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedCell {
    position: [f32; 3],
    column: [i32; 2],
    links: Option<Vec<(u32, f32)>>,
    /// How often the ground on the way had been cleared, and the time.
    arrival: Option<(u8, f32)>,
    is_possible: bool,
    is_dirty: bool,
    distance: f32,
    times_cleared: u8,
    last_seen: f32,
}

fn restore_cleared(times: u8) -> Result<Cleared, RestoreError> {
    let all = [Cleared::Never, Cleared::Once, Cleared::Twice];
    all.get(usize::from(times))
        .copied()
        .ok_or(RestoreError::Damaged("map"))
}

fn is_amount(value: f32) -> bool {
    value.is_finite() && value.is_sign_positive()
}

impl SavedCell {
    fn of((cell, occupancy): (&Cell, &Occupancy)) -> Self {
        let save_link = |&(neighbor, length): &(usize, f32)| (neighbor as u32, length);
        Self {
            position: cell.position.into(),
            column: cell.column.into(),
            links: cell
                .links
                .as_ref()
                .map(|links| links.iter().map(save_link).collect()),
            arrival: occupancy
                .arrival
                .map(|arrival| (arrival.through as u8, arrival.time)),
            is_possible: occupancy.is_possible,
            is_dirty: occupancy.is_dirty,
            distance: occupancy.distance,
            times_cleared: occupancy.cleared as u8,
            last_seen: occupancy.last_seen,
        }
    }

    fn restore(self, cell_count: usize) -> Result<(Cell, Occupancy), RestoreError> {
        let restore_link = |(neighbor, length): (u32, f32)| (neighbor as usize, length);
        let links: Option<Vec<_>> = self
            .links
            .map(|links| links.into_iter().map(restore_link).collect());
        let is_sound = links
            .iter()
            .flatten()
            .all(|link| link.0 < cell_count && is_amount(link.1))
            && self
                .arrival
                .map_or(!self.is_possible, |arrival| arrival.1.is_finite())
            && is_amount(self.distance)
            && self.last_seen.is_finite();
        require(is_sound, "map")?;
        let arrival = self
            .arrival
            .map(|(times, time)| restore_cleared(times).map(|through| Arrival { through, time }));
        let cell = Cell {
            position: check_point("position", self.position.into())?,
            column: self.column.into(),
            links,
        };
        let occupancy = Occupancy {
            arrival: arrival.transpose()?,
            is_possible: self.is_possible,
            is_dirty: self.is_dirty,
            distance: self.distance,
            cleared: restore_cleared(self.times_cleared)?,
            last_seen: self.last_seen,
        };
        Ok((cell, occupancy))
    }
}

impl<Id: Copy + Ord> Search<Id> {
    /// Everything that can change a later answer, but for the settings.
    pub fn save(&self) -> SearchState<Id> {
        let OccupancyMap { graph, cells } = &self.map;
        SearchState {
            version: STATE_VERSION,
            cell_size: graph.cell_size,
            cells: graph.cells.iter().zip(cells).map(SavedCell::of).collect(),
            goals: self
                .goals
                .iter()
                .map(|(&id, &cell)| (id, cell as u32))
                .collect(),
            time: self.time,
            cursor: self.cursor as u32,
            debt: self.debt,
        }
    }

    /// The search that was saved. It keeps the size of cell that it began with.
    ///
    /// # Errors
    /// If the state is damaged or from a later release, or a setting is out of range.
    pub fn restore(state: SearchState<Id>, settings: SearchSettings) -> Result<Self, RestoreError> {
        check_version(state.version)?;
        let settings = settings.cell_size(state.cell_size);
        settings.validate()?;
        let count = state.cells.len();
        require(count > 0 && is_amount(state.time), "map")?;
        require(
            state.goals.iter().all(|goal| (goal.1 as usize) < count),
            "list of goals",
        )?;
        let cells = state.cells.into_iter().map(|cell| cell.restore(count));
        let (places, cells): (Vec<_>, Vec<_>) = cells.collect::<Result<_, _>>()?;
        Ok(Self {
            settings,
            map: OccupancyMap {
                graph: CellGraph::from_cells(state.cell_size, places),
                cells,
            },
            goals: state
                .goals
                .into_iter()
                .map(|(id, cell)| (id, cell as usize))
                .collect(),
            time: state.time,
            cursor: state.cursor as usize,
            debt: state.debt,
        })
    }
}
