//! A square field with pillars that grows with the armies on it.

use glam::{Vec2, Vec3};

use crate::navmesh::Level;
use crate::terrain::Scenery;

/// Agents along one side of a squad. A pillar stands wherever four squads meet.
const SQUAD: usize = 3;

const PILLAR: Vec3 = Vec3::new(0.5, 4.0, 0.5);

#[derive(Clone, Copy)]
pub(super) struct Field {
    columns: usize,
    /// Metres between neighbours.
    pitch: f32,
}

impl Field {
    /// `room` is in square metres an agent.
    pub fn new(agents: usize, room: f32) -> Self {
        let columns = agents.saturating_sub(1).isqrt() + 1;
        Self {
            columns: columns.max(2),
            pitch: room.sqrt(),
        }
    }

    fn corner(self, column: usize, row: usize) -> Vec3 {
        let along = |step: usize| (step as f32 - self.columns as f32 / 2.0) * self.pitch;
        Vec3::new(along(column), 0.0, along(row))
    }

    pub fn scenery(self) -> Scenery {
        let half = Vec2::splat(self.columns as f32 / 2.0 * self.pitch);
        let lines = || (SQUAD..self.columns).step_by(SQUAD);
        let feet = lines().flat_map(|row| lines().map(move |column| self.corner(column, row)));
        let pillars = feet.map(|foot| Level::cuboid(foot - PILLAR.with_y(0.2), foot + PILLAR));
        pillars
            .fold(Level::floor(-half, half, 0.0), Level::and)
            .into()
    }

    /// Where an agent starts, and the number of its squad's square on a chequered board.
    pub fn post(self, agent: usize) -> (Vec3, usize) {
        let (column, row) = (agent % self.columns, agent / self.columns);
        let squad = SQUAD.min(self.columns / 2);
        let middle = self.corner(column, row) + Vec3::new(self.pitch, 0.0, self.pitch) / 2.0;
        (middle, column / squad + row / squad)
    }
}
