//! The kinds of question that a piece of geometry can block.

use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// A set of channels. Glass blocks weapons but not sight; foliage does the opposite.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct Channels: u32 {
        /// Lines of sight.
        const SIGHT = 1;
        /// The line between an attacker, or a blast, and its victim.
        const WEAPON = 1 << 1;
        /// Projectiles in flight.
        const PROJECTILE = 1 << 2;
        /// Room for a body. In environment queries, actors block it too.
        const BODY = 1 << 3;
        // The remaining bits are the game's own channels.
        const _ = !0;
    }
}

impl Channels {
    /// How many channels a game can add.
    pub const GAME_LIMIT: usize = 24;

    /// The game's own channel number `index`, or `None` from [`GAME_LIMIT`](Self::GAME_LIMIT) on.
    pub const fn game(index: usize) -> Option<Self> {
        if index < Self::GAME_LIMIT {
            Some(Self::from_bits_retain(1 << (8 + index)))
        } else {
            None
        }
    }
}
