//! The saved form. Its types are a file format: to change one, add a version and keep these.

use super::search::{FlankSearch, Node, Way};
use super::settings::FlankSettings;
use crate::cells::{Cell, CellGraph, Queue};
use crate::error::{RestoreError, STATE_VERSION, check_point, check_version, require};

/// All of a [`FlankSearch`], as a plain value.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FlankState {
    version: u32,
    exposure_cost: f32,
    max_length: f32,
    cell_size: f32,
    goal: [f32; 3],
    cells: Vec<SavedCell>,
    work: u32,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedCell {
    position: [f32; 3],
    column: [i32; 2],
    /// The cell before it, the length of the way there, and how much of that is in view.
    way: Option<(Option<u32>, f32, f32)>,
    is_seen: bool,
    is_closed: bool,
}

impl SavedCell {
    fn of((cell, node): (&Cell, &Node)) -> Self {
        let save_way = |way: Way| {
            let previous = way.previous.map(|cell| cell as u32);
            (previous, way.length, way.exposed_length)
        };
        Self {
            position: cell.position.into(),
            column: cell.column.into(),
            way: node.way.map(save_way),
            is_seen: node.is_seen,
            is_closed: node.is_closed,
        }
    }

    fn restore(self, cell_count: usize) -> Result<(Cell, Node), RestoreError> {
        let way = self.way.map(|(previous, length, exposed_length)| Way {
            previous: previous.map(|cell| cell as usize),
            length,
            exposed_length,
        });
        let is_sound = |way: Way| {
            way.previous.is_none_or(|cell| cell < cell_count)
                && way.length.is_finite()
                && (0.0..=way.length).contains(&way.exposed_length)
        };
        require(way.is_none_or(is_sound), "route")?;
        let cell = Cell {
            position: check_point("position", self.position.into())?,
            column: self.column.into(),
            links: None,
        };
        let node = Node {
            way,
            is_seen: self.is_seen,
            is_closed: self.is_closed,
        };
        Ok((cell, node))
    }
}

impl FlankSearch {
    /// Everything that can change a later answer.
    pub fn save(&self) -> FlankState {
        let cells = self.graph.cells.iter().zip(&self.nodes);
        FlankState {
            version: STATE_VERSION,
            exposure_cost: self.settings.exposure_cost,
            max_length: self.settings.max_length,
            cell_size: self.settings.cell_size,
            goal: self.goal.into(),
            cells: cells.map(SavedCell::of).collect(),
            work: self.work,
        }
    }

    /// The search that was saved.
    ///
    /// # Errors
    /// If the state is damaged or from a later release.
    pub fn restore(state: FlankState) -> Result<Self, RestoreError> {
        check_version(state.version)?;
        let settings = FlankSettings {
            exposure_cost: state.exposure_cost,
            max_length: state.max_length,
            cell_size: state.cell_size,
        };
        settings.validate()?;
        let count = state.cells.len();
        require(count > 0, "route")?;
        let cells = state.cells.into_iter().map(|cell| cell.restore(count));
        let (cells, nodes): (Vec<_>, Vec<_>) = cells.collect::<Result<_, _>>()?;
        let mut search = Self {
            settings,
            goal: check_point("goal", state.goal.into())?,
            graph: CellGraph::from_cells(state.cell_size, cells),
            nodes,
            open: Queue::default(),
            work: state.work,
        };
        (0..count).for_each(|cell| search.enqueue(cell));
        Ok(search)
    }
}
