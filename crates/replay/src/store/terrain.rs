//! The terrain over time, in pieces, so that a door that shuts does not store the level again.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{json, list, wire};
use crate::Terrain;

/// The side of a piece, in metres.
const CELL: f32 = 16.0;

/// A piece's kind, the index of its mesh, and its grid cell.
type Key = (&'static str, usize, [i32; 2]);

#[derive(Clone, Debug)]
struct Piece {
    /// The first frame that has it.
    from: u64,
    json: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TerrainHistory {
    pub mesh_names: Vec<String>,
    pub area_names: BTreeMap<u8, String>,
    current: BTreeMap<Key, Piece>,
    /// Replaced pieces, each with the first frame that does not have it.
    past: Vec<(Piece, u64)>,
}

impl TerrainHistory {
    /// Sets the terrain for `frame` and the frames after it.
    pub fn set(&mut self, frame: u64, terrain: &Terrain) {
        self.mesh_names = terrain
            .meshes
            .iter()
            .map(|mesh| mesh.name.clone())
            .collect();
        self.area_names.clone_from(&terrain.area_names);
        let mut before = std::mem::take(&mut self.current);
        for (key, items) in split_into_cells(terrain) {
            let json = json(&(key.0, key.1, items));
            let unchanged = before.get(&key).is_some_and(|piece| piece.json == json);
            let kept = unchanged.then(|| before.remove(&key)).flatten();
            self.current
                .insert(key, kept.unwrap_or(Piece { from: frame, json }));
        }
        let seen = before.into_values().filter(|piece| piece.from < frame);
        self.past.extend(seen.map(|piece| (piece, frame)));
    }

    pub fn forget_before(&mut self, frame: u64) {
        self.past.retain(|(_, until)| *until > frame);
    }

    /// The pieces as JSON, with frames counted from `first`.
    pub fn to_json(&self, first: u64) -> String {
        let past = self
            .past
            .iter()
            .map(|(piece, until)| (piece, Some(until - first)));
        let pieces = past.chain(self.current.values().map(|piece| (piece, None)));
        list(pieces.map(|(piece, until)| {
            list([
                &json(&piece.from.saturating_sub(first)),
                &json(&until),
                &piece.json,
            ])
        }))
    }
}

/// Splits the terrain by grid cell. Each item is a tag followed by its corners.
fn split_into_cells(terrain: &Terrain) -> BTreeMap<Key, Vec<Vec<i32>>> {
    let mut pieces = BTreeMap::<_, Vec<_>>::new();
    let mut add = |kind, mesh, tag: i32, corners: &[Vec3]| {
        if let Some(corner) = corners.first() {
            let place = [corner.x, corner.z].map(|metres| (metres / CELL).floor() as i32);
            let item = [vec![tag], wire::points(corners)].concat();
            pieces.entry((kind, mesh, place)).or_default().push(item);
        }
    };
    for triangle in &terrain.triangles {
        add("triangles", 0, 0, triangle);
    }
    for obstacle in &terrain.obstacles {
        add("obstacles", 0, 0, &obstacle.outline);
    }
    for (index, mesh) in terrain.meshes.iter().enumerate() {
        for (area, corners) in &mesh.polygons {
            add("polygons", index, i32::from(*area), corners);
        }
        for wall in &mesh.walls {
            add("walls", index, 0, wall);
        }
        for link in &mesh.links {
            let flags = i32::from(link.is_two_way) | i32::from(link.is_open) << 1;
            let tag = flags | (link.kind as i32) << 2;
            add("links", index, tag, &link.ends);
        }
    }
    pieces
}
