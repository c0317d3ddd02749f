//! Whether an agent is on the surface.

use crate::Crossing;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Footing {
    /// It has yet to be looked for on the surface.
    Unknown,
    On,
    /// Off the surface, and walking to its spot.
    Returning,
    /// Off the surface, with none in range.
    Lost,
    Unloaded,
    Link {
        crossing: Crossing,
        /// The fraction of the built-in arc that is done.
        progress: f32,
    },
    Sidelined,
}

impl Footing {
    #[inline]
    pub fn crossing(&self) -> Option<Crossing> {
        match self {
            Self::Link { crossing, .. } => Some(*crossing),
            _ => None,
        }
    }
}
