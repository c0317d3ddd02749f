//! Numbers the vertices of a tile, so that polygons which meet share them.

use glam::{IVec2, Vec3};

use super::point::nearest_corner;
use crate::bake::heightfield::NONE;
use crate::bake::plan::{METRE, Plan, Rectangle};

pub(super) struct Vertices {
    origin: IVec2,
    width: i32,
    /// For each corner of a cell, the head of a linked list of the vertices near it.
    heads: Vec<u32>,
    all: Vec<Vertex>,
}

struct Vertex {
    at: IVec2,
    height: i32,
    next: u32,
}

impl Vertices {
    pub fn new(cells: Rectangle) -> Self {
        let width = cells.max.x - cells.min.x + 2;
        Self {
            origin: cells.min,
            width,
            heads: vec![NONE; (width * width) as usize],
            all: Vec::with_capacity(width as usize),
        }
    }

    /// The number of the vertex at a place in subcells. A new one gets the next number.
    pub fn index_of(&mut self, at: IVec2, height: i32) -> u32 {
        let corner = nearest_corner(at) - self.origin;
        let head = &mut self.heads[(corner.y * self.width + corner.x) as usize];
        let mut index = *head;
        while let Some(vertex) = self.all.get(index as usize) {
            if (vertex.at, vertex.height) == (at, height) {
                return index;
            }
            index = vertex.next;
        }
        let next = std::mem::replace(head, self.all.len() as u32);
        self.all.push(Vertex { at, height, next });
        *head
    }

    /// In metres.
    pub fn positions(&self, plan: &Plan) -> Vec<Vec3> {
        let position = |vertex: &Vertex| {
            let flat = plan.position_of(vertex.at);
            Vec3::new(flat.x, vertex.height as f32 / METRE, flat.y)
        };
        self.all.iter().map(position).collect()
    }
}
