//! Floor plans of 1 m cells: `.` is ground, `~` mud and `#` nothing. Rows run along +Z.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3};

use super::MUD;
use crate::tile::{TileMesh, TilePolygon};
use crate::{Area, NavMesh, Prebuilt};

#[derive(Clone, Debug)]
pub struct Plan {
    pub rows: Vec<Vec<u8>>,
}

impl Plan {
    pub fn new(text: &str) -> Self {
        Self {
            rows: text
                .split_whitespace()
                .map(|row| row.bytes().collect())
                .collect(),
        }
    }

    pub fn open(side: usize) -> Self {
        Self {
            rows: vec![vec![b'.'; side]; side],
        }
    }

    pub fn area(&self, x: i32, z: i32) -> Option<Area> {
        match self
            .rows
            .get(usize::try_from(z).ok()?)?
            .get(usize::try_from(x).ok()?)?
        {
            b'#' => None,
            b'~' => Some(MUD),
            _ => Some(Area(0)),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = (i32, i32, Area)> {
        let (width, depth) = (self.rows[0].len() as i32, self.rows.len() as i32);
        (0..depth).flat_map(move |z| (0..width).filter_map(move |x| Some((x, z, self.area(x, z)?))))
    }

    /// A square for each cell, in tiles of `side` cells, moved by whole tiles.
    pub fn tiles(&self, side: i32, shift: IVec2) -> Vec<TileMesh> {
        let mut tiles = BTreeMap::new();
        for (x, z, area) in self.cells() {
            let coordinates = IVec2::new(x, z) / side + shift;
            let tile = tiles
                .entry(coordinates.to_array())
                .or_insert_with(|| TileMesh {
                    coordinates,
                    ..TileMesh::default()
                });
            let low = (IVec2::new(x, z) + shift * side).as_vec2();
            add_rectangle(tile, [low.x, low.x + 1.0], [low.y, low.y + 1.0], 0.0, area);
        }
        tiles.into_values().collect()
    }

    pub fn tiled(&self, side: i32) -> NavMesh {
        NavMesh::from_tiles(side as f32, 0.4, self.tiles(side, IVec2::ZERO))
    }

    /// Each run of like cells in a row as two triangles, left to be welded at their junctions.
    pub fn strips(&self) -> NavMesh {
        let (mut vertices, mut faces) = (Vec::new(), Vec::new());
        for (x, z, area) in self
            .cells()
            .filter(|&(x, z, area)| self.area(x - 1, z) != Some(area))
        {
            let end = (x..).find(|&end| self.area(end, z) != Some(area)).unwrap();
            let first = vertices.len() as u32;
            let corners = [(x, z), (x, z + 1), (end, z + 1), (end, z)];
            vertices.extend(corners.map(|(x, z)| Vec3::new(x as f32, 0.0, z as f32)));
            faces.push((
                [[0, 1, 2], [0, 2, 3]].map(|face| face.map(|it| first + it)),
                area,
            ));
        }
        let add = |prebuilt: Prebuilt, (faces, area)| prebuilt.with_faces(faces, area);
        faces
            .into_iter()
            .fold(Prebuilt::new(vertices), add)
            .build()
            .unwrap()
    }
}

pub fn add_rectangle(tile: &mut TileMesh, x: [f32; 2], z: [f32; 2], y: f32, area: Area) {
    let first_corner = tile.corners.len() as u32;
    tile.polygons.push(TilePolygon {
        first_corner,
        corner_count: 4,
        area,
    });
    for (x, z) in [(x[0], z[0]), (x[0], z[1]), (x[1], z[1]), (x[1], z[0])] {
        let corner = Vec3::new(x, y, z);
        let index = tile
            .vertices
            .iter()
            .position(|&vertex| vertex == corner)
            .unwrap_or_else(|| {
                tile.vertices.push(corner);
                tile.vertices.len() - 1
            });
        tile.corners.push(index as u32);
    }
}
