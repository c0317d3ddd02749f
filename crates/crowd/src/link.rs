//! What a surface tells the crowd about an off-mesh link.

use crate::platform::PlatformStop;

/// The path that the crowd carries an agent along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LinkStyle {
    /// A ballistic arc, whose time in the air follows from its height.
    #[default]
    Jump,
    /// A walk off the ledge, and then a fall.
    Drop,
    /// Straight up or down at the lower end, with a step onto or off the upper one.
    Ladder,
    /// Up, across and down, as onto a ledge or over a low wall.
    Climb,
    /// A straight walk.
    Walk,
}

/// How a link is crossed. The default is a jump, by as many at once as fit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkRules {
    /// The path from end to end.
    pub style: LinkStyle,
    /// In m/s: upwards for a ladder or a climb, and forwards for the rest. By default a ladder is
    /// climbed at 1.5, a ledge at 2, and a jump takes as long as gravity says.
    pub speed: Option<f32>,
    /// How far a jump or a climb rises above the higher end, in metres. By default a level jump
    /// takes off at 45°, and a climb does not rise above it.
    pub rise: Option<f32>,
    /// How many may be on it at once. By default as many as fit, or one if the game carries them.
    /// Only one direction is used at a time. On a wide link, each place counts by itself.
    pub capacity: Option<u16>,
    /// The game carries this agent, as if it had [`LinkTraversal::Game`](crate::LinkTraversal).
    pub is_carried_by_game: bool,
    /// The stop of a platform that it leads onto or off.
    pub stop: Option<PlatformStop>,
}

impl LinkRules {
    /// The defaults for a style.
    pub fn new(style: LinkStyle) -> Self {
        Self {
            style,
            ..Self::default()
        }
    }
}

/// What the wait at a link adds to the cost of a route over it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueueCost {
    /// The surface's id of the link.
    pub link: u64,
    /// The metres that the agent could walk in that time.
    pub metres: f32,
}
