//! The queue of tiles that need a rebuild.

use std::collections::{BTreeSet, VecDeque};

use crate::bake::TileKey;

/// First in, first out, so that an obstacle which moves on every update starves no other tile.
#[derive(Clone, Debug, Default)]
pub(crate) struct DirtyTiles {
    pub order: VecDeque<TileKey>,
    pub members: BTreeSet<TileKey>,
}

impl DirtyTiles {
    pub fn push(&mut self, tile: TileKey) {
        if self.members.insert(tile) {
            self.order.push_back(tile);
        }
    }

    pub fn pop(&mut self) -> Option<TileKey> {
        self.order
            .pop_front()
            .inspect(|tile| _ = self.members.remove(tile))
    }
}
