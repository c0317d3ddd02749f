//! The input that both sides bake, and the settings that both use.

use std::path::Path;

use glam::Vec3;
use miette::{IntoDiagnostic, Result};
use skirmish::import::{ImportSettings, Mesh};
use skirmish::navmesh::{self, BakeSettings, NavMesh};

// The defaults of Recast's own demo, in metres and degrees.
pub const CELL_SIZE: f32 = 0.3;
pub const CELL_HEIGHT: f32 = 0.2;
pub const AGENT_HEIGHT: f32 = 2.0;
pub const AGENT_RADIUS: f32 = 0.6;
pub const MAX_CLIMB: f32 = 0.9;
pub const MAX_SLOPE_DEGREES: f32 = 45.0;

#[derive(Default)]
pub struct Level {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

pub fn load_mesh(path: &Path) -> Result<Mesh> {
    Mesh::load(path, &ImportSettings::default()).into_diagnostic()
}

/// The lowest and highest corner of the box round some points.
pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.into_iter().fold(
        (Vec3::INFINITY, Vec3::NEG_INFINITY),
        |(low, high), point| (low.min(point), high.max(point)),
    )
}

impl Level {
    pub fn load(path: &Path) -> Result<Self> {
        let mesh = load_mesh(path)?;
        Ok(Self {
            vertices: mesh.vertices().to_vec(),
            triangles: mesh.triangles().to_vec(),
        })
    }

    /// Our navmesh, with the settings that Recast is given.
    pub fn bake(&self) -> Result<NavMesh> {
        let settings = BakeSettings::for_agent(AGENT_RADIUS, AGENT_HEIGHT)
            .with_cell_size(CELL_SIZE)
            .with_cell_height(CELL_HEIGHT)
            .with_max_climb(MAX_CLIMB)
            .with_max_slope_degrees(MAX_SLOPE_DEGREES);
        let level = navmesh::Level::new(self.vertices.clone(), self.triangles.clone());
        NavMesh::bake(&level, &settings).into_diagnostic()
    }

    /// Adds a face whose corners run counter-clockwise when seen from outside.
    pub fn add_quad(&mut self, corners: [Vec3; 4]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.triangles
            .extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }
}
