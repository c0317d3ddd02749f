//! The options of activating and committing an ability.

use crate::{AbilityId, GrantId};

/// Identifies a grant. A [`GrantId`] or an [`AbilityId`] converts to it.
#[doc(alias = "GameplayAbilitySpecHandle")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    /// This grant.
    Grant(GrantId),
    /// The actor's first grant of this ability.
    Ability(AbilityId),
}

impl From<GrantId> for Which {
    fn from(grant: GrantId) -> Self {
        Self::Grant(grant)
    }
}

impl From<AbilityId> for Which {
    fn from(ability: AbilityId) -> Self {
        Self::Ability(ability)
    }
}

/// How to choose among the abilities that have some tags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Pick {
    /// One at random among those that can start.
    #[default]
    RandomReady,
    /// One at random among all; it fails if that one cannot start.
    RandomAny,
    /// Every one that can start, in the order granted.
    All,
}

/// What to commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commit {
    /// The cost and the cooldown.
    Both,
    /// Only the cost.
    Cost,
    /// Only the cooldown.
    Cooldown,
}
