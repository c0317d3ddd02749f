//! Teams, and what they think of each other.

/// A team's number.
#[doc(alias = "GenericTeamId", alias = "faction")]
pub type Team = u8;

/// The team of an actor that has none. It is Neutral to everyone, and everyone to it.
pub const NO_TEAM: Team = 255;

/// What one actor thinks of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "ETeamAttitude", alias = "relationship")]
pub enum Attitude {
    /// On the same side.
    Friendly,
    /// On no side.
    Neutral,
    /// An enemy.
    Hostile,
}

/// The attitude between two teams when no override names them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum AttitudeRule {
    /// One's own team is Friendly and any other Hostile.
    #[default]
    OthersHostile,
    /// One's own team is Friendly and any other Neutral.
    OthersNeutral,
    /// Teams with a lower number are Hostile and the rest Friendly.
    LowerHostile,
    /// The same for every team, one's own included.
    Always(Attitude),
}

/// Attitudes between teams, as data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Attitudes {
    /// Holds unless overridden.
    pub rule: AttitudeRule,
    /// `(mine, theirs, attitude)`: what the first team thinks of the second, one way only. The
    /// last entry for a pair wins. These may name [`NO_TEAM`].
    pub overrides: Vec<(Team, Team, Attitude)>,
}

impl Attitudes {
    /// A rule with no overrides.
    pub fn new(rule: AttitudeRule) -> Self {
        Self {
            rule,
            overrides: Vec::new(),
        }
    }

    /// Adds overrides both ways between two teams.
    #[must_use]
    pub fn mutual(mut self, first: Team, second: Team, attitude: Attitude) -> Self {
        self.overrides
            .extend([(first, second, attitude), (second, first, attitude)]);
        self
    }

    /// What team `mine` thinks of team `theirs`.
    #[inline]
    pub fn between(&self, mine: Team, theirs: Team) -> Attitude {
        if let Some(entry) = self
            .overrides
            .iter()
            .rfind(|entry| (entry.0, entry.1) == (mine, theirs))
        {
            return entry.2;
        }
        match self.rule {
            _ if mine == NO_TEAM || theirs == NO_TEAM => Attitude::Neutral,
            AttitudeRule::Always(attitude) => attitude,
            AttitudeRule::OthersHostile if mine != theirs => Attitude::Hostile,
            AttitudeRule::OthersNeutral if mine != theirs => Attitude::Neutral,
            AttitudeRule::LowerHostile if theirs < mine => Attitude::Hostile,
            _ => Attitude::Friendly,
        }
    }
}

/// Whom a sense notices. The default is enemies only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[doc(alias = "DetectionByAffiliation")]
pub struct Affiliation {
    /// Hostile actors.
    pub enemies: bool,
    /// Neutral actors, which includes those without a team.
    pub neutrals: bool,
    /// Friendly actors.
    pub friendlies: bool,
}

impl Default for Affiliation {
    fn default() -> Self {
        Self::ENEMIES
    }
}

impl Affiliation {
    /// Hostile actors only.
    pub const ENEMIES: Self = Self {
        enemies: true,
        neutrals: false,
        friendlies: false,
    };
    /// Everyone.
    pub const ALL: Self = Self {
        enemies: true,
        neutrals: true,
        friendlies: true,
    };

    /// Whether it notices an actor towards which the listener has this attitude.
    #[inline]
    pub fn accepts(self, attitude: Attitude) -> bool {
        match attitude {
            Attitude::Hostile => self.enemies,
            Attitude::Neutral => self.neutrals,
            Attitude::Friendly => self.friendlies,
        }
    }
}
