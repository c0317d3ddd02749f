//! The spatial index over the bodies.

use glam::Vec2;

use crate::AgentId;
use crate::grid::Grid;
use crate::peer::Peer;
use crate::plane::flat;
use crate::state::State;

/// A body that the game has moved further than this is no longer looked for in its old cell.
const MAX_SLACK: f32 = 1.0;
/// Cells of about this many mean radii suit both contacts and the default query range.
const CELL_RADII: f32 = 7.0;

/// A body of more than this many mean radii is a giant, if there are no more than `MAX_GIANTS`.
const GIANT_RADII: f32 = 2.0;
const MAX_GIANTS: usize = 16;

/// The grid, and what it takes to go on using it while bodies move.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    pub grid: Grid,
    /// Where the grid has each slot, if it has it and the slot is not in `moved`.
    entries: Vec<Entry>,
    /// Slots that are checked one by one.
    moved: Vec<u32>,
    /// The furthest that a body is from where the grid has it.
    pub slack: f32,
    pub largest_radius: f32,
    /// The few bodies that are far larger than the rest. They are checked one by one for
    /// neighbours, so that one giant does not make everyone search further.
    pub giants: Vec<u32>,
    /// The largest radius of the rest.
    pub usual_radius: f32,
    /// All bodies have one radius.
    pub is_uniform: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Entry {
    Absent,
    At(Vec2),
    Moved,
}

impl Index {
    pub fn rebuild(&mut self, state: &State) {
        let body = |index| {
            state
                .at(index)
                .map(|(_, agent)| (flat(agent.position), agent.settings.radius))
        };
        self.fill((0..state.slots.len() as u32).map(body));
    }

    pub fn rebuild_from_peers(&mut self, peers: &[Peer]) {
        let body = |peer: &Peer| peer.is_present().then_some((peer.position, peer.radius));
        let limit = GIANT_RADII * self.fill(peers.iter().map(body));
        self.giants.clear();
        self.usual_radius = self.largest_radius;
        if self.largest_radius > limit {
            let is_giant = |peer: &Peer| peer.is_present() && peer.radius > limit;
            let giants = (0..).zip(peers).filter(|(_, peer)| is_giant(peer));
            self.giants
                .extend(giants.map(|(index, _)| index).take(MAX_GIANTS + 1));
            if self.giants.len() > MAX_GIANTS {
                return self.giants.clear();
            }
            let rest = peers
                .iter()
                .filter(|peer| peer.is_present() && !is_giant(peer));
            self.usual_radius = rest.map(|peer| peer.radius).fold(0.0, f32::max);
        }
    }

    /// Returns the mean radius.
    fn fill(&mut self, bodies: impl Iterator<Item = Option<(Vec2, f32)>>) -> f32 {
        let (mut radii, mut count, mut largest) = (0.0, 0, 0.0);
        let mut smallest = f32::MAX;
        self.entries.clear();
        self.entries.extend(bodies.map(|body| {
            body.map_or(Entry::Absent, |(position, radius)| {
                (radii, count, largest) = (radii + radius, count + 1, radius.max(largest));
                smallest = radius.min(smallest);
                Entry::At(position)
            })
        }));
        self.is_uniform = smallest >= largest;
        self.moved.clear();
        (self.slack, self.largest_radius) = (0.0, largest);
        let points = (0..)
            .zip(&self.entries)
            .filter_map(|(index, entry)| match entry {
                Entry::At(position) => Some((index, *position)),
                _ => None,
            });
        self.grid.rebuild(
            (CELL_RADII * radii / count.max(1) as f32).max(1.0),
            count,
            points,
        );
        radii / count.max(1) as f32
    }

    /// Visits at least every slot whose axis is now within `radius` of `center`.
    pub fn visit(&self, center: Vec2, radius: f32, mut visit: impl FnMut(u32)) {
        /// Covers rounding in the slack, far from the origin too.
        const MARGIN: f32 = 0.01;
        self.grid
            .visit(center, radius + self.slack + MARGIN, |index| {
                if self.moved.is_empty() || self.entries[index as usize] != Entry::Moved {
                    visit(index);
                }
            });
        self.moved.iter().copied().for_each(visit);
    }

    /// Notes that an agent was added, moved or resized.
    pub fn update(&mut self, state: &State, id: AgentId) {
        let Some(agent) = state.agent(id) else { return };
        self.largest_radius = self.largest_radius.max(agent.settings.radius);
        self.entries.resize(state.slots.len(), Entry::Absent);
        match self.entries[id.index()] {
            Entry::Moved => {}
            Entry::At(indexed) if indexed.distance(flat(agent.position)) <= MAX_SLACK => {
                self.slack = self.slack.max(indexed.distance(flat(agent.position)));
            }
            // Reentry in proportion keeps both a long run of additions and the queries cheap.
            _ if self.moved.len() > 16 + state.slots.len() / 32 => self.rebuild(state),
            _ => {
                self.entries[id.index()] = Entry::Moved;
                self.moved.push(id.index);
            }
        }
    }
}
