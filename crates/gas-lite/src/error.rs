//! What can go wrong, at build time and at run time.

use crate::{ActiveEffectId, Attribute, CurveError, Tag};
use std::fmt;

/// A kind of name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum NameKind {
    /// A tag.
    Tag,
    /// An attribute.
    Attribute,
    /// A curve table.
    CurveTable,
    /// A row of a curve table.
    Curve,
    /// An effect.
    Effect,
    /// An ability.
    Ability,
    /// A start-up set.
    Set,
    /// A sound group.
    SoundGroup,
    /// A montage.
    Montage,
    /// A registered execution.
    Execution,
    /// A registered magnitude.
    Magnitude,
    /// A registered post-execute hook.
    Hook,
    /// A registered custom ability.
    CustomAbility,
}

impl fmt::Display for NameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tag => "tag",
            Self::Attribute => "attribute",
            Self::CurveTable => "curve table",
            Self::Curve => "curve",
            Self::Effect => "effect",
            Self::Ability => "ability",
            Self::Set => "start-up set",
            Self::SoundGroup => "sound group",
            Self::Montage => "montage",
            Self::Execution => "execution",
            Self::Magnitude => "custom magnitude",
            Self::Hook => "hook",
            Self::CustomAbility => "custom ability",
        })
    }
}

/// One mistake in the definitions.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("in {kind} `{definition}`: {problem}")]
#[non_exhaustive]
pub struct Mistake {
    /// The kind of definition that it is in.
    pub kind: NameKind,
    /// The name of that definition.
    pub definition: String,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong with a definition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// It uses a name that is not defined.
    #[error("unknown {kind} `{name}`")]
    Unknown {
        /// The kind of name.
        kind: NameKind,
        /// The name as written.
        name: String,
    },
    /// A name is defined twice.
    #[error("the {kind} `{name}` is defined twice")]
    Duplicate {
        /// The kind of name.
        kind: NameKind,
        /// The name as written.
        name: String,
    },
    /// A name is malformed, or names something that is not allowed here.
    #[error("the {kind} `{name}` {reason}")]
    Unsuitable {
        /// The kind of name.
        kind: NameKind,
        /// The name as written.
        name: String,
        /// Why it is not allowed.
        reason: &'static str,
    },
    /// A field's value is out of range or contradicts another.
    #[error("`{field}` {reason}")]
    Field {
        /// The field's name.
        field: &'static str,
        /// What it must be.
        reason: String,
    },
    /// A curve table cannot be read.
    #[error(transparent)]
    Csv(CurveError),
}

impl Problem {
    /// The offending name and its kind, if the problem is about one.
    pub fn name(&self) -> Option<(NameKind, &str)> {
        match self {
            Self::Unknown { kind, name }
            | Self::Duplicate { kind, name }
            | Self::Unsuitable { kind, name, .. } => Some((*kind, name)),
            Self::Field { .. } | Self::Csv(_) => None,
        }
    }
}

/// Every mistake found while building. It prints one to a line.
#[derive(Clone, Debug, PartialEq)]
pub struct BuildError {
    /// The mistakes; at least one.
    pub mistakes: Vec<Mistake>,
    pub(crate) valid: std::collections::BTreeMap<NameKind, Vec<String>>,
}

impl BuildError {
    /// The names that would have been accepted, for suggesting the nearest.
    pub fn valid_names(&self, kind: NameKind) -> &[String] {
        self.valid.get(&kind).map_or(&[], Vec::as_slice)
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.mistakes.iter().map(Mistake::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for BuildError {}

/// Why a call failed, or an effect was not applied.
#[doc(alias = "Error")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The actor is not in the system.
    #[error("the actor is not in the system")]
    UnknownActor,
    /// An actor with this id is in the system already.
    #[error("the actor is in the system already")]
    DuplicateActor,
    /// The handle is stale, or from another library.
    #[error("the handle is stale or from another library")]
    UnknownHandle,
    /// This active effect makes the target immune.
    #[error("the target is immune")]
    Immune(ActiveEffectId),
    /// The target fails the application requirements or meets the removal requirements.
    #[error("the target does not meet the effect's requirements")]
    Requirements,
    /// The roll of the effect's chance failed.
    #[error("the effect's chance failed")]
    Chance,
    /// The spec has no number under this tag.
    #[error("a set-by-caller number is missing")]
    MissingSetByCaller(Tag),
    /// The effect reads its source, and the spec has none.
    #[error("the effect reads its source, and the spec has none")]
    NoSource,
    /// A number is NaN, infinite or out of range.
    #[error("a number is not finite or is out of range")]
    BadNumber,
    /// The duration came to 0 or less.
    #[error("the duration is not above 0")]
    BadDuration,
    /// The effect would make this attribute depend on itself.
    #[error("an attribute would depend on itself")]
    Cycle(Attribute),
    /// The stack is full and denies overflow.
    #[error("the stack is full")]
    StackFull,
    /// Events, tag changes or effects kept causing each other, and were stopped.
    #[error("an endless chain of events, tag changes or effects was stopped")]
    EndlessChain,
    /// The call is not allowed from inside a hook or custom ability.
    #[error("this cannot be done from inside a hook or custom ability")]
    Busy,
}

/// Why an ability cannot start. The first that applies, in this order, is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CannotActivate {
    /// The actor, the grant or the run does not exist.
    #[error("the ability is not granted")]
    NotGranted,
    /// It is running and does not retrigger.
    #[error("the ability is already running")]
    AlreadyActive,
    /// This blocked or disabling tag is held, or a running ability blocks this tag.
    #[error("the ability is blocked by a tag")]
    BlockedByTag(Tag),
    /// This required tag is not held.
    #[error("a required tag is missing")]
    MissingTag(Tag),
    /// Its cooldown is running.
    #[error("the ability is on cooldown")]
    OnCooldown,
    /// The owner cannot pay its cost.
    #[error("the cost cannot be paid")]
    CannotAfford,
    /// Its custom `can_activate` returned false.
    #[error("the ability's own check refused")]
    Custom,
    /// The target does not exist.
    #[error("the target is unknown")]
    UnknownTarget,
}
