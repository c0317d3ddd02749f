//! The parts of a step, for a game that times them.

/// One part of a step. The simulation reads no clock, so a game that wants their times takes its
/// steps by [`Sim::step_with`](crate::Sim::step_with), and reads its own as each one ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[doc(alias = "profiling", alias = "stage")]
pub enum Phase {
    /// Rebuilding changed tiles, moving platforms, and the level of detail.
    TakeIn,
    /// Squads share what they know, give out roles and places, and search.
    Squads,
    /// Sight, hearing and the other senses.
    Sense,
    /// Trees and the game's own decision-makers.
    Think,
    /// Carrying out what they asked for.
    Apply,
    /// Environment queries.
    Query,
    /// Advancing montages.
    Animate,
    /// Routes, steering, turning and links.
    Move,
    /// Effects, blasts, projectiles, weapons, doors and summons.
    Fight,
    /// Gathering the events, and adding them to the digest.
    Report,
}

impl Phase {
    /// Its name in lower case, such as `take_in`.
    pub fn name(self) -> &'static str {
        match self {
            Self::TakeIn => "take_in",
            Self::Squads => "squads",
            Self::Sense => "sense",
            Self::Think => "think",
            Self::Apply => "apply",
            Self::Query => "query",
            Self::Animate => "animate",
            Self::Move => "move",
            Self::Fight => "fight",
            Self::Report => "report",
        }
    }
}
