//! Lower bounds on the cost to a goal, from the distances of every node to a few landmarks.
//!
//! If a node is 80 m from a landmark and the goal 30 m, the two are at least 50 m apart, however
//! the walls run. The distances hold for one shape of the mesh: after a change, searches use the
//! straight line until they have been measured again.

use std::sync::OnceLock;

use glam::{Vec3, Vec4};

use super::graph::{Graph, Next, Rules, Via};
use super::{SCRATCH, Scratch};
use crate::mesh::{NavMesh, PolygonIndex};

const LANDMARKS: usize = 16;

/// Refresh steps that pass before any work starts, so that none is wasted on a mesh that changes
/// on every tick.
const QUIET_STEPS: u32 = 15;

/// A node's distance from each landmark, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Distances([Vec4; LANDMARKS / 4]);

type Seed = (PolygonIndex, Vec3);

/// One flood of the whole mesh. Each connected part has landmarks of its own, so that a round
/// measures from one place in every part.
#[derive(Debug)]
struct Round {
    distances: Vec<f32>,
    /// In each part, the place furthest from all landmarks so far.
    next_seeds: Vec<Seed>,
}

/// The rounds, the first of which only finds the parts, and the table made of the others.
#[derive(Debug, Default)]
pub(crate) struct LandmarkCache {
    rounds: [OnceLock<Round>; LANDMARKS + 1],
    table: OnceLock<Vec<Distances>>,
}

impl LandmarkCache {
    /// Steps from a change until the landmarks are in use again.
    pub const REFRESH_STEPS: u32 = QUIET_STEPS + LANDMARKS as u32 + 2;

    fn round(&self, mesh: &NavMesh, number: usize) -> &Round {
        self.rounds[number].get_or_init(|| {
            let earlier: Vec<&Round> = (0..number).map(|it| self.round(mesh, it)).collect();
            SCRATCH.with_borrow_mut(|scratch| Round::new(mesh, &earlier, scratch))
        })
    }

    fn table(&self, mesh: &NavMesh) -> &[Distances] {
        self.table.get_or_init(|| {
            let mut table = vec![Distances::default(); mesh.numbering().first_link as usize];
            for landmark in 0..LANDMARKS {
                let round = self.round(mesh, landmark + 1);
                for (row, &distance) in table.iter_mut().zip(&round.distances) {
                    row.0[landmark / 4][landmark % 4] = distance;
                }
            }
            table
        })
    }
}

impl Round {
    fn new(mesh: &NavMesh, earlier: &[&Round], scratch: &mut Scratch) -> Self {
        let nodes = mesh.numbering().first_link as usize;
        let mut round = Self {
            distances: vec![f32::INFINITY; nodes],
            next_seeds: Vec::new(),
        };
        if let Some(last) = earlier.last() {
            for &seed in &last.next_seeds {
                round.measure(mesh, seed, &earlier[1..], scratch);
            }
            return round;
        }
        for polygon in mesh.polygons() {
            let index = polygon.id().index;
            let mut nodes = mesh
                .tiles
                .edges(index)
                .iter()
                .flat_map(|it| mesh.numbering().nodes_on(it));
            if let Some((node, position)) = nodes.next()
                && round.distances[node as usize] == f32::INFINITY
            {
                round.measure(mesh, (index, position), &[], scratch);
            }
        }
        round
    }

    fn measure(&mut self, mesh: &NavMesh, seed: Seed, landmarks: &[&Round], scratch: &mut Scratch) {
        let graph = Graph::new(mesh, Rules::Unrestricted, &[]);
        graph.begin(&mut scratch.arrivals, seed.0, seed.1);
        let mut furthest = (0.0, seed);
        graph.flood(
            &mut scratch.arrivals,
            &mut scratch.queue,
            |arrivals, index| {
                let arrival = &arrivals.list[index as usize];
                if let Via::Portal(_) = arrival.via {
                    self.distances[arrival.node as usize] = arrival.cost;
                    let others = landmarks
                        .iter()
                        .map(|round| round.distances[arrival.node as usize]);
                    let nearest = others.fold(arrival.cost, f32::min);
                    if nearest > furthest.0 {
                        furthest = (nearest, (arrival.polygon, arrival.position));
                    }
                }
                Next::Expand
            },
        );
        self.next_seeds.push(furthest.1);
    }
}

/// The landmarks' bound on the distance to one goal.
pub(super) struct LandmarkBound<'a> {
    table: &'a [Distances],
    /// The goal is no node, so its distances are bracketed by way of its polygon's nodes.
    at_least: Distances,
    at_most: Distances,
}

impl<'a> LandmarkBound<'a> {
    /// `None` while the landmarks are stale, or if the goal's polygon has no portal.
    pub fn new(mesh: &'a NavMesh, polygon: PolygonIndex, goal: Vec3) -> Option<Self> {
        if !mesh.landmarks_ready() {
            return None;
        }
        let table = mesh.derived.landmarks.table(mesh);
        let mut at_least = Distances([Vec4::INFINITY; LANDMARKS / 4]);
        let mut at_most = Distances([Vec4::NEG_INFINITY; LANDMARKS / 4]);
        // A link may land nearer to the goal than any portal does.
        if mesh.links.ends_in(polygon).next().is_some() {
            return None;
        }
        for edge in mesh.tiles.edges(polygon) {
            for (node, position) in mesh.numbering().nodes_on(edge) {
                let rest = position.distance(goal);
                for (lane, distances) in table[node as usize].0.into_iter().enumerate() {
                    at_least.0[lane] = at_least.0[lane].min(distances + rest);
                    at_most.0[lane] = at_most.0[lane].max(distances - rest);
                }
            }
        }
        at_least.0[0].is_finite().then_some(Self {
            table,
            at_least,
            at_most,
        })
    }

    #[inline]
    pub fn from(&self, node: u32) -> f32 {
        let Some(row) = self.table.get(node as usize) else {
            return 0.0;
        };
        let mut bound = Vec4::ZERO;
        for (lane, distances) in row.0.into_iter().enumerate() {
            let either = (self.at_least.0[lane] - distances).max(distances - self.at_most.0[lane]);
            bound = bound.max(either);
        }
        bound.max_element()
    }
}

impl NavMesh {
    /// Whether path searches are guided by landmarks, which makes long ones several times faster.
    ///
    /// They are for a new mesh, and not after tiles change or links are added or removed, until
    /// [`Self::refresh_landmarks`] or [`Self::prepare`] has caught up.
    pub fn landmarks_ready(&self) -> bool {
        self.landmark_countdown == 0
    }

    /// Takes one step towards having landmarks again, and returns whether they are ready.
    ///
    /// The first 15 steps after a change only wait for more changes. Each of the next 18 costs
    /// at most one flood of the mesh.
    pub fn refresh_landmarks(&mut self) -> bool {
        let Some(left) = self.landmark_countdown.checked_sub(1) else {
            return true;
        };
        self.landmark_countdown = left;
        if left == 0 {
            self.derived.landmarks.table(self);
        } else if let Some(round) = (LANDMARKS + 1).checked_sub(left as usize) {
            self.derived.landmarks.round(self, round);
        }
        left == 0
    }

    /// Works out islands and landmarks now, so that no later query or update has to. Call it
    /// when a level has been loaded and its links added.
    pub fn prepare(&mut self) {
        self.landmark_countdown = 0;
        self.regions();
        self.derived.landmarks.table(self);
    }
}
