//! Numbers the nodes of the search graph, so that a search can keep its costs in an array.

use super::join::{Edge, NODE_GROUPS};
use super::link_store::Links;
use super::tiles::Tiles;

/// Gives every node a number from 0: portals tile by tile, then links, then goals.
#[derive(Debug)]
pub(crate) struct Numbering {
    group_starts: Vec<u32>,
    pub first_link: u32,
    pub first_goal: u32,
}

impl Numbering {
    pub fn new(tiles: &Tiles, links: &Links) -> Self {
        let mut group_starts = vec![0; tiles.slot_count() * NODE_GROUPS];
        let mut count = 0;
        for (slot, tile) in tiles.iter() {
            for (group, nodes) in tile.node_counts.into_iter().enumerate() {
                group_starts[slot as usize * NODE_GROUPS + group] = count;
                count += nodes;
            }
        }
        let first_goal = count + links.end_count();
        Self {
            group_starts,
            first_link: count,
            first_goal,
        }
    }

    #[inline]
    pub fn node_of(&self, portal: &Edge) -> u32 {
        self.group_starts[portal.node_group as usize] + portal.node
    }
}
