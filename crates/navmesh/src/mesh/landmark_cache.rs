//! The landmark distances that a mesh keeps. `query::landmarks` measures and uses them.

use std::sync::{Mutex, OnceLock};

use glam::Vec3;

use crate::ids::PolygonIndex;

pub(crate) const LANDMARKS: usize = 16;

/// Refresh steps to wait before any work starts, so that none is wasted on a mesh that changes on
/// every tick.
const QUIET_STEPS: u32 = 15;

/// The distances of a portal's four samples from each pair of landmarks.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Row(pub [[i16; 8]; LANDMARKS / 2]);

#[derive(Debug, Default)]
pub(crate) struct Table {
    pub rows: Vec<Row>,
    /// Metres. Whole numbers halve the memory that a search has to fetch.
    pub unit: f32,
    /// For each portal, a label from `query::dead_ends`.
    pub dead_ends: Vec<u32>,
}

pub(crate) type Seed = (PolygonIndex, Vec3);

/// A table that is being measured. Each connected part of the mesh has its own landmarks, so a
/// round floods the whole mesh once, from one place in every part.
#[derive(Debug, Default)]
pub(crate) struct TableBuilder {
    /// Rounds done. The first only finds the parts and their size.
    pub rounds: usize,
    pub table: Table,
    /// For each portal, the distance to the nearest landmark so far.
    pub nearest: Vec<f32>,
    /// In each part, the place furthest from all of them.
    pub seeds: Vec<Seed>,
}

#[derive(Debug, Default)]
pub(crate) struct LandmarkCache {
    pub builder: Mutex<TableBuilder>,
    pub table: OnceLock<Table>,
}

impl LandmarkCache {
    pub const ROUNDS: usize = LANDMARKS + 1;

    /// Steps from a change until the landmarks are in use again.
    pub const REFRESH_STEPS: u32 = QUIET_STEPS + Self::ROUNDS as u32;
}
