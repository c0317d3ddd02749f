//! Lays out agents that were put on one spot.
//!
//! Pushing a pile apart would take seconds, and in each step as many contacts as the square of its
//! size. So its agents are given the nearest free places that can be walked to, before they move.

use glam::Vec3;

use super::footing::NEAR_RANGE;
use super::lattice::{Lattice, STOREY};
use crate::agent::Agent;
use crate::neighbors::Surroundings;
use crate::peer::{Flags, Mobility, Peer};
use crate::state::State;
use crate::{Control, Layer, Spot, Surface};

/// Bodies are a pile when they need this many times the ground that they are on: more than eight
/// of one size. Fewer are quickly pushed apart.
const PILE_DENSITY: f32 = 2.0;
const FEWEST: usize = 9;
/// The distance between places, in radii.
const SPACING: f32 = 2.1;

/// Moves those of `placed` who are in piles, and returns their indices.
pub(crate) fn spread_piles<S: Surface + ?Sized>(
    placed: &[u32],
    state: &mut State,
    surroundings: Surroundings<'_>,
    surface: &S,
) -> Vec<u32> {
    if placed.len() < FEWEST {
        return Vec::new();
    }
    let piles = find_piles(placed, state, surroundings);
    let mut piled = piles.concat();
    piled.sort_unstable();
    let is_vacant = |body: &Peer| {
        let stays = |index| piled.binary_search(&index).is_err();
        !surroundings.overlaps(body, 0.0, stays)
    };
    let mut layout: Option<Layout> = None;
    for pile in &piles {
        let agents = pile
            .iter()
            .filter_map(|&index| Some((index, state.at(index)?.1)));
        let largest = agents.min_by(|a, b| b.1.settings.radius.total_cmp(&a.1.settings.radius));
        let Some((largest, agent)) = largest else {
            continue;
        };
        // A pile that lies across several cells is laid out as one.
        layout.take_if(|layout| !layout.suits(agent));
        let layout = layout.get_or_insert_with(|| Layout::new(agent));
        let body = &surroundings.peers[largest as usize];
        for &index in pile {
            let spot = layout.next(surface, |point| is_vacant(&body.moved_to(point)));
            if let (Some(spot), Some(agent)) = (spot, &mut state.slots[index as usize].agent) {
                let layer = agent.settings.layer;
                let spot = Some(spot)
                    .filter(|_| layer == layout.layer)
                    .or_else(|| surface.locate(layer, spot.position, NEAR_RANGE));
                spot.into_iter()
                    .for_each(|spot| agent.move_before_start(spot));
            }
        }
    }
    piled
}

fn find_piles(placed: &[u32], state: &State, surroundings: Surroundings<'_>) -> Vec<Vec<u32>> {
    let (peers, size) = (surroundings.peers, 2.0 * surroundings.index.usual_radius);
    let cell = |&index: &u32| {
        let (peer, (_, agent)) = (&peers[index as usize], state.at(index)?);
        let is_movable =
            agent.settings.control == Control::Crowd && peer.mobility > Mobility::Fixed;
        let cell = (agent.position / Vec3::new(size, STOREY, size))
            .floor()
            .as_ivec3();
        (is_movable && agent.is_on_surface() && peer.is(Flags::SOLID))
            .then_some((cell.to_array(), index))
    };
    let mut cells: Vec<_> = placed.iter().filter_map(cell).collect();
    cells.sort_unstable();
    let is_pile = |bodies: &&[([i32; 3], u32)]| {
        let widths = || {
            bodies
                .iter()
                .map(|&(_, index)| 2.0 * peers[index as usize].radius)
        };
        let side = size + widths().fold(0.0, f32::max);
        widths().map(|width| width * width).sum::<f32>() > PILE_DENSITY * side * side
    };
    let piles = cells.chunk_by(|a, b| a.0 == b.0).filter(is_pile);
    piles
        .map(|pile| pile.iter().map(|&(_, index)| index).collect())
        .collect()
}

/// Hands out the places round a spot, nearest first.
struct Layout {
    layer: Layer,
    lattice: Lattice,
    given: Vec<Spot>,
    /// How many have had to share a place, in a room that is too small for all.
    shared: usize,
}

impl Layout {
    fn new(agent: &Agent) -> Self {
        let layer = agent.settings.layer;
        Self {
            layer,
            lattice: Lattice::new(layer, agent.spot, SPACING * agent.settings.radius),
            given: Vec::new(),
            shared: 0,
        }
    }

    fn suits(&self, agent: &Agent) -> bool {
        SPACING * agent.settings.radius <= self.lattice.spacing
            && self.lattice.covers(agent.position)
    }

    fn next<S: Surface + ?Sized>(
        &mut self,
        surface: &S,
        is_vacant: impl Fn(Vec3) -> bool,
    ) -> Option<Spot> {
        while let Some(index) = self.lattice.expand(surface, |_, _| true, |_| 0.0) {
            let spot = self.lattice.points[index].spot;
            if is_vacant(spot.position) {
                self.given.push(spot);
                return Some(spot);
            }
        }
        self.shared += 1;
        self.given
            .get(self.shared % self.given.len().max(1))
            .copied()
    }
}
