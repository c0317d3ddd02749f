//! The ALT heuristic: lower bounds on a path's cost, from each node's distances to a few landmarks.
//!
//! If a node is 80 m from a landmark and the goal 30 m, the two are at least 50 m apart, however
//! the walls run. The distances hold for one shape of the mesh: after a change, searches use the
//! straight line until they have been measured again.

use std::sync::PoisonError;

use glam::Vec3;
use wide::{f32x4, i16x8};

use super::dead_ends;
use super::graph::{Graph, Next, Samples, Traversal, Via, min_lane};
use super::scratch::{SCRATCH, Scratch};
use crate::ids::PolygonIndex;
use crate::mesh::{LANDMARKS, LandmarkCache, NavMesh, Row, Seed, Table, TableBuilder};

/// The longest distance, in units. It leaves room for rounding below `i16::MAX`.
const MAX_UNITS: f32 = 32_000.0;

impl LandmarkCache {
    /// Clones of a mesh share this work, so some or all of it may be done already.
    fn advance_to(&self, mesh: &NavMesh, rounds: usize) {
        let mut builder = self.builder.lock().unwrap_or_else(PoisonError::into_inner);
        while builder.rounds < rounds {
            SCRATCH.with_borrow_mut(|scratch| builder.run_round(mesh, scratch));
        }
    }

    fn table(&self, mesh: &NavMesh) -> &Table {
        self.table.get_or_init(|| {
            self.advance_to(mesh, Self::ROUNDS);
            let mut builder = self.builder.lock().unwrap_or_else(PoisonError::into_inner);
            std::mem::replace(
                &mut *builder,
                TableBuilder {
                    rounds: Self::ROUNDS,
                    ..TableBuilder::default()
                },
            )
            .table
        })
    }
}

impl TableBuilder {
    fn run_round(&mut self, mesh: &NavMesh, scratch: &mut Scratch) {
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
            unit: (2.0 * (radius + widest)).max(1.0) / MAX_UNITS,
            dead_ends: dead_ends::label(mesh),
        };
    }

    /// Floods one part, and returns its place that is now furthest from every landmark.
    fn measure(&mut self, mesh: &NavMesh, seed: Seed, scratch: &mut Scratch) -> (f32, Seed) {
        let Scratch { pool, queue, .. } = scratch;
        let graph = Graph::new(mesh, Traversal::Unrestricted, &[]);
        graph.begin(pool, seed.0, seed.1);
        graph.flood(pool, queue, |_, _| Next::Expand);
        let mut furthest = (0.0, seed);
        for entry in pool
            .list
            .iter()
            .filter(|it| matches!(it.via, Via::Portal(_)))
        {
            let (node, distances) = (entry.node as usize, pool.best_at(entry.node));
            if let Some(landmark) = self.rounds.checked_sub(1) {
                let units = distances
                    .to_array()
                    .map(|distance| (distance / self.table.unit) as i16);
                self.table.rows[node].0[landmark / 2][landmark % 2 * 4..][..4]
                    .copy_from_slice(&units);
            }
            self.nearest[node] = self.nearest[node].min(min_lane(distances));
            if self.nearest[node] > furthest.0 {
                furthest = (
                    self.nearest[node],
                    (entry.polygon, entry.samples().sample(1)),
                );
            }
        }
        furthest
    }
}

/// The landmarks' bound on the distance to one goal.
pub(super) struct LandmarkBound<'a> {
    table: &'a Table,
    /// The goal has no row in the table, so its distances are bounded through its polygon's
    /// portals.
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
            let rests = Samples::on(portal).distances_to(goal).to_array();
            let rests = rests.map(|rest| (rest / table.unit) as i16);
            for (bracket, samples) in brackets
                .iter_mut()
                .zip(row.0.as_flattened().chunks_exact(4))
            {
                for (&distance, rest) in samples.iter().zip(rests) {
                    bracket[0] = bracket[0].min(distance.saturating_add(rest));
                    bracket[1] = bracket[1].max(distance.saturating_sub(rest));
                }
            }
        }
        // A link can reach the goal without crossing a portal, and then only the looser bounds
        // hold.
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

    /// The labels of the mesh's dead ends, which are found with the landmarks.
    pub fn dead_ends(&self) -> &'a [u32] {
        &self.table.dead_ends
    }

    /// The bound for each sample of a node.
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
        let units = [0, 1, 2, 3].map(|sample| f32::from(units[sample].max(units[sample + 4])));
        // Rounding down both distances can add one unit to their difference.
        (f32x4::from_array(units) - f32x4::ONE) * f32x4::splat(self.table.unit)
    }
}

impl NavMesh {
    /// Whether path searches are guided by landmarks, which makes long ones several times faster.
    ///
    /// They are ready on a new mesh. After tiles change or links are added or removed, they are not
    /// ready until [`Self::refresh_landmarks`] or [`Self::prepare`] has measured them again.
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
