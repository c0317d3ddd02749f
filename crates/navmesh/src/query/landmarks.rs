//! Lower bounds on the cost to a goal, from the distances of every node to a few landmarks.
//!
//! If a node is 80 m from a landmark and the goal 30 m, the two are at least 50 m apart, however
//! the walls run. The distances hold for one shape of the mesh: after a change, searches use the
//! straight line until they have been measured again.

use std::sync::{Mutex, OnceLock, PoisonError};

use glam::Vec3;
use wide::{f32x4, i16x8};

use super::graph::{Graph, Next, Rules, Spots, Via, least};
use super::{SCRATCH, Scratch};
use crate::mesh::{NavMesh, PolygonIndex};

const LANDMARKS: usize = 16;

/// Refresh steps that pass before any work starts, so that none is wasted on a mesh that changes
/// on every tick.
const QUIET_STEPS: u32 = 15;

/// The longest distance, in units. It leaves room for rounding below `i16::MAX`.
const MOST_UNITS: f32 = 32_000.0;

/// The distances of a portal's four spots from each pair of landmarks.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Row([[i16; 8]; LANDMARKS / 2]);

#[derive(Debug, Default)]
struct Table {
    rows: Vec<Row>,
    /// Metres. Whole numbers halve the memory that a search has to fetch.
    unit: f32,
}

type Seed = (PolygonIndex, Vec3);

/// A table in the making. Each connected part of the mesh has landmarks of its own, so a round
/// floods the whole mesh once, from one place in every part.
#[derive(Debug, Default)]
struct Survey {
    /// The first only finds the parts and their size.
    rounds: usize,
    table: Table,
    /// For each portal, the distance to the nearest landmark so far.
    nearest: Vec<f32>,
    /// In each part, the place furthest from all of them.
    seeds: Vec<Seed>,
}

#[derive(Debug, Default)]
pub(crate) struct LandmarkCache {
    survey: Mutex<Survey>,
    table: OnceLock<Table>,
}

impl LandmarkCache {
    const ROUNDS: usize = LANDMARKS + 1;

    /// Steps from a change until the landmarks are in use again.
    pub const REFRESH_STEPS: u32 = QUIET_STEPS + Self::ROUNDS as u32;

    /// Clones of a mesh share this work, so some or all of it may be done already.
    fn advance_to(&self, mesh: &NavMesh, rounds: usize) {
        let mut survey = self.survey.lock().unwrap_or_else(PoisonError::into_inner);
        while survey.rounds < rounds {
            SCRATCH.with_borrow_mut(|scratch| survey.take_round(mesh, scratch));
        }
    }

    fn table(&self, mesh: &NavMesh) -> &Table {
        self.table.get_or_init(|| {
            self.advance_to(mesh, Self::ROUNDS);
            let mut survey = self.survey.lock().unwrap_or_else(PoisonError::into_inner);
            std::mem::replace(
                &mut *survey,
                Survey {
                    rounds: Self::ROUNDS,
                    ..Survey::default()
                },
            )
            .table
        })
    }
}

impl Survey {
    fn take_round(&mut self, mesh: &NavMesh, scratch: &mut Scratch) {
        if self.rounds == 0 {
            self.find_parts(mesh, scratch);
        } else {
            for part in 0..self.seeds.len() {
                self.seeds[part] = self.measure(mesh, self.seeds[part], scratch).1;
            }
        }
        self.rounds += 1;
    }

    fn find_parts(&mut self, mesh: &NavMesh, scratch: &mut Scratch) {
        let numbering = mesh.numbering();
        self.nearest = vec![f32::INFINITY; numbering.first_link as usize];
        let (mut radius, mut widest) = (0.0_f32, 0.0_f32);
        for polygon in mesh.polygons().map(|polygon| polygon.id().index) {
            for portal in mesh
                .tiles
                .edges(polygon)
                .iter()
                .filter(|edge| edge.beyond.exists())
            {
                widest = widest.max(portal.start.distance(portal.end));
                if self.nearest[numbering.node_of(portal) as usize] == f32::INFINITY {
                    let (distance, seed) = self.measure(mesh, (polygon, portal.start), scratch);
                    radius = radius.max(distance);
                    self.seeds.push(seed);
                }
            }
        }
        self.nearest.fill(f32::INFINITY);
        self.table = Table {
            rows: vec![Row::default(); self.nearest.len()],
            unit: (2.0 * (radius + widest)).max(1.0) / MOST_UNITS,
        };
    }

    /// Floods one part, and returns its place that is now furthest from every landmark.
    fn measure(&mut self, mesh: &NavMesh, seed: Seed, scratch: &mut Scratch) -> (f32, Seed) {
        let Scratch {
            arrivals, queue, ..
        } = scratch;
        let graph = Graph::new(mesh, Rules::Unrestricted, &[]);
        graph.begin(arrivals, seed.0, seed.1);
        graph.flood(arrivals, queue, |_, _| Next::Expand);
        let mut furthest = (0.0, seed);
        for arrival in arrivals
            .list
            .iter()
            .filter(|it| matches!(it.via, Via::Portal(_)))
        {
            let (node, distances) = (arrival.node as usize, arrivals.best_at(arrival.node));
            if let Some(landmark) = self.rounds.checked_sub(1) {
                let units = distances
                    .to_array()
                    .map(|distance| (distance / self.table.unit) as i16);
                self.table.rows[node].0[landmark / 2][landmark % 2 * 4..][..4]
                    .copy_from_slice(&units);
            }
            self.nearest[node] = self.nearest[node].min(least(distances));
            if self.nearest[node] > furthest.0 {
                furthest = (
                    self.nearest[node],
                    (arrival.polygon, arrival.spots().spot(1)),
                );
            }
        }
        furthest
    }
}

/// The landmarks' bound on the distance to one goal.
pub(super) struct LandmarkBound<'a> {
    table: &'a Table,
    /// The goal is no portal, so its distances are bracketed by way of its polygon's portals.
    at_least: [i16x8; LANDMARKS / 2],
    at_most: [i16x8; LANDMARKS / 2],
}

impl<'a> LandmarkBound<'a> {
    /// `None` while the landmarks are stale, or if no portal leads to the goal's polygon.
    pub fn new(mesh: &'a NavMesh, polygon: PolygonIndex, goal: Vec3) -> Option<Self> {
        if !mesh.landmarks_ready() {
            return None;
        }
        let table = mesh.derived.landmarks.table(mesh);
        let mut brackets = [[i16::MAX, 0]; LANDMARKS];

        let mut portals = mesh
            .tiles
            .edges(polygon)
            .iter()
            .filter(|it| it.beyond.exists())
            .peekable();
        portals.peek()?;
        for portal in portals {
            let row = &table.rows[mesh.numbering().node_of(portal) as usize];
            let rests = Spots::on(portal).distances_to(goal).to_array();
            let rests = rests.map(|rest| (rest / table.unit) as i16);
            for (bracket, spots) in brackets
                .iter_mut()
                .zip(row.0.as_flattened().chunks_exact(4))
            {
                for (&distance, rest) in spots.iter().zip(rests) {
                    bracket[0] = bracket[0].min(distance.saturating_add(rest));
                    bracket[1] = bracket[1].max(distance.saturating_sub(rest));
                }
            }
        }
        // A link may lead to the goal past no portal. Then only the looser, opposite reading holds.
        let linked = mesh.links.ends_in(polygon).next().is_some();
        let [at_least, at_most] = if linked { [1, 0] } else { [0, 1] }.map(|side| {
            std::array::from_fn(|pair| {
                i16x8::from_array(std::array::from_fn(|it| brackets[2 * pair + it / 4][side]))
            })
        });
        Some(Self {
            table,
            at_least,
            at_most,
        })
    }

    /// The bound for each spot of a node.
    #[inline]
    pub fn at(&self, node: u32) -> f32x4 {
        let Some(row) = self.table.rows.get(node as usize) else {
            return f32x4::ZERO;
        };
        let mut bound = i16x8::ZERO;
        for (pair, distances) in row.0.map(i16x8::from_array).into_iter().enumerate() {
            bound =
                bound.max((self.at_least[pair] - distances).max(distances - self.at_most[pair]));
        }
        let units = bound.to_array();
        let units = [0, 1, 2, 3].map(|spot| f32::from(units[spot].max(units[spot + 4])));
        // Rounding down both distances can add one unit to their difference.
        (f32x4::from_array(units) - f32x4::ONE) * f32x4::splat(self.table.unit)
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
    /// The first 15 steps after a change only wait for more changes. Each of the next 17 costs
    /// one flood of the mesh.
    pub fn refresh_landmarks(&mut self) -> bool {
        let Some(left) = self.landmark_countdown.checked_sub(1) else {
            return true;
        };
        self.landmark_countdown = left;
        self.derived
            .landmarks
            .advance_to(self, LandmarkCache::ROUNDS.saturating_sub(left as usize));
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
