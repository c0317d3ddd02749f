//! Definitions of effects and magnitudes.

use super::{QueryDef, RequirementDef};
use std::collections::BTreeMap;

use crate::setters::setters;

/// A change to an actor's attributes and tags.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
#[doc(
    alias = "GameplayEffect",
    alias = "buff",
    alias = "debuff",
    alias = "status_effect"
)]
pub struct EffectDef {
    /// Its name.
    pub name: String,
    /// How long it lasts.
    pub duration: Duration,
    /// Seconds between executions of a lasting effect: 0 for none, else at least 0.001.
    pub period: f32,
    /// Whether a periodic effect also executes when first applied. Default: true.
    pub execute_on_application: bool,
    /// What happens to the period when the effect is switched back on.
    pub on_resume: OnResume,
    /// Changes to attributes: to the base if instant or periodic, else to the current value.
    pub modifiers: Vec<ModifierDef>,
    /// Calculations run after the modifiers. Only for instant and periodic effects.
    pub executions: Vec<ExecutionDef>,
    /// Tags that describe the effect.
    pub asset_tags: Vec<String>,
    /// Tags that the target holds while a lasting effect is on.
    pub granted_tags: Vec<String>,
    /// The tags that the target must have or lack for the effect to apply.
    pub application_requirements: RequirementDef,
    /// While the target fails these, the effect stays but is switched off.
    pub ongoing_requirements: RequirementDef,
    /// If not empty and met by the target, these remove the effect or stop it from applying.
    pub removal_requirements: RequirementDef,
    /// On application, removes other effects with any of these asset or granted tags.
    pub remove_effects_with_tags: Vec<String>,
    /// Incoming effects that this one blocks while it is on.
    pub immunities: Vec<ImmunityDef>,
    /// The chance to apply, from 0 to 1. Default: 1.
    pub chance: f32,
    /// Abilities that a lasting effect grants, at its level.
    pub granted_abilities: Vec<String>,
    /// What happens to those abilities when the effect is removed.
    pub on_removal: OnRemoval,
    /// How repeated applications combine.
    pub stacking: Stacking,
    /// Cues, under `GameplayCue`: executed with each execution, added and removed if lasting.
    pub cues: Vec<String>,
    /// Events sent to the target with each execution or, for an effect that never executes, each
    /// application. Their magnitude is that of the last change made, such as the damage.
    pub events: Vec<String>,
}

impl Default for EffectDef {
    fn default() -> Self {
        Self {
            name: String::new(),
            duration: Duration::Instant,
            period: 0.0,
            execute_on_application: true,
            on_resume: OnResume::default(),
            modifiers: Vec::new(),
            executions: Vec::new(),
            asset_tags: Vec::new(),
            granted_tags: Vec::new(),
            application_requirements: RequirementDef::default(),
            ongoing_requirements: RequirementDef::default(),
            removal_requirements: RequirementDef::default(),
            remove_effects_with_tags: Vec::new(),
            immunities: Vec::new(),
            chance: 1.0,
            granted_abilities: Vec::new(),
            on_removal: OnRemoval::default(),
            stacking: Stacking::default(),
            cues: Vec::new(),
            events: Vec::new(),
        }
    }
}

impl EffectDef {
    setters! {
        name: impl Into<String>,
        duration: Duration,
        period: f32,
        execute_on_application: bool,
        on_resume: OnResume,
        modifiers: impl IntoIterator<Item = ModifierDef> => Vec,
        executions: impl IntoIterator<Item = ExecutionDef> => Vec,
        asset_tags: impl IntoIterator<Item: Into<String>> => Vec,
        granted_tags: impl IntoIterator<Item: Into<String>> => Vec,
        application_requirements: RequirementDef,
        ongoing_requirements: RequirementDef,
        removal_requirements: RequirementDef,
        remove_effects_with_tags: impl IntoIterator<Item: Into<String>> => Vec,
        immunities: impl IntoIterator<Item = ImmunityDef> => Vec,
        chance: f32,
        granted_abilities: impl IntoIterator<Item: Into<String>> => Vec,
        on_removal: OnRemoval,
        stacking: Stacking,
        cues: impl IntoIterator<Item: Into<String>> => Vec,
        events: impl IntoIterator<Item: Into<String>> => Vec,
    }
}

/// How long an effect lasts.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum Duration {
    /// It acts once.
    Instant,
    /// It lasts this many seconds, above 0.
    Seconds(f32),
    /// It lasts a calculated number of seconds, above 0.
    Calculated(Magnitude),
    /// It lasts until removed.
    Infinite,
}

/// One change to one attribute.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct ModifierDef {
    /// The target's attribute.
    pub attribute: String,
    /// How the magnitude is combined with the value.
    pub op: Op,
    /// How much.
    pub magnitude: Magnitude,
}

impl ModifierDef {
    /// A modifier; a plain `f32` serves as the magnitude.
    pub fn new(attribute: impl Into<String>, op: Op, magnitude: impl Into<Magnitude>) -> Self {
        Self {
            attribute: attribute.into(),
            op,
            magnitude: magnitude.into(),
        }
    }
}

/// A term of `(base + AddBase) * Multiply / Divide * Compound + AddFinal`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "GameplayModOp")]
pub enum Op {
    /// Summed, and added first.
    #[default]
    AddBase,
    /// Bonuses add up: 1.5 twice is 2.
    Multiply,
    /// Combined like `Multiply`. A divisor of 0 counts as 1.
    Divide,
    /// Multiplied together: 1.5 twice is 2.25.
    Compound,
    /// Summed, and added last.
    AddFinal,
    /// Replaces the result. The latest applied wins.
    Override,
}

/// Where a number comes from.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "ScalableFloat")]
pub enum Magnitude {
    /// A constant.
    Value(f32),
    /// The named curve at the spec's level.
    Curve(String),
    /// A coefficient times the named curve at the spec's level.
    Scaled(f32, String),
    /// A function of an attribute of the source or target.
    Attribute(AttributeBased),
    /// The number put on the spec under this tag.
    SetByCaller(String),
    /// A magnitude of the [`Registry`](crate::Registry).
    Custom(String),
}

impl Default for Magnitude {
    fn default() -> Self {
        Self::Value(0.0)
    }
}

impl From<f32> for Magnitude {
    fn from(value: f32) -> Self {
        Self::Value(value)
    }
}

/// `coefficient * (pre + x) + post`, where `x` is read from an attribute.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct AttributeBased {
    /// The attribute's name.
    pub attribute: String,
    /// Whose attribute.
    pub of: Side,
    /// Which of its values.
    pub read: Reading,
    /// Reads the source when the spec is made, or the target when it is applied, and never again.
    pub snapshot: bool,
    /// A curve to pass the value through first.
    pub curve: Option<String>,
    /// Default: 1.
    pub coefficient: f32,
    /// Added before multiplying.
    pub pre: f32,
    /// Added after multiplying.
    pub post: f32,
}

impl Default for AttributeBased {
    fn default() -> Self {
        Self {
            attribute: String::new(),
            of: Side::Source,
            read: Reading::Current,
            snapshot: false,
            curve: None,
            coefficient: 1.0,
            pre: 0.0,
            post: 0.0,
        }
    }
}

impl AttributeBased {
    setters! {
        attribute: impl Into<String>,
        of: Side,
        read: Reading,
        snapshot: bool,
        curve: impl Into<String> => Some,
        coefficient: f32,
        pre: f32,
        post: f32,
    }
}

/// One of the two actors of an effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Side {
    /// The one who made the spec.
    #[default]
    Source,
    /// The one it is applied to.
    Target,
}

/// One of an attribute's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Reading {
    /// With active modifiers.
    #[default]
    Current,
    /// Without them.
    Base,
    /// Current minus base.
    Bonus,
}

/// A calculation that may change several attributes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "ExecutionCalculation")]
pub enum ExecutionDef {
    /// The built-in damage formula.
    Damage(DamageDef),
    /// An execution of the [`Registry`](crate::Registry).
    Custom(String),
}

/// Adds `base * attack / defence`, times the stack count, to an attribute of the target.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct DamageDef {
    /// The base damage, usually set by the caller.
    pub base: Magnitude,
    /// The source's attribute to multiply by. It counts as 1 for a spec with no source.
    pub attack: Option<String>,
    /// The target's attribute to divide by. A value of 0 or less counts as 1.
    pub defence: Option<String>,
    /// The attribute that receives the result, usually a meta attribute.
    pub into: String,
}

impl DamageDef {
    /// Damage of `base` into an attribute, with neither attack nor defence.
    pub fn new(base: impl Into<Magnitude>, into: impl Into<String>) -> Self {
        Self {
            base: base.into(),
            into: into.into(),
            ..Self::default()
        }
    }

    setters! {
        base: impl Into<Magnitude>,
        attack: impl Into<String> => Some,
        defence: impl Into<String> => Some,
    }
}

/// Blocks incoming specs that meet both parts. At least one part must be given.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct ImmunityDef {
    /// What the source's tags met when the spec was made.
    pub source: RequirementDef,
    /// What the incoming effect's asset and granted tags match.
    pub effect: Option<QueryDef>,
}

impl ImmunityDef {
    setters! {
        source: RequirementDef,
        effect: impl Into<Option<QueryDef>>,
    }
}

/// The period of an effect that is switched back on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum OnResume {
    /// Keeps the old schedule.
    #[default]
    NeverReset,
    /// Starts a whole period.
    Reset,
    /// Executes at once, then starts a whole period.
    ExecuteAndReset,
}

/// What happens to the abilities granted by an effect that is removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum OnRemoval {
    /// Cancelled and revoked.
    #[default]
    Cancel,
    /// Revoked once the present run ends.
    Finish,
    /// Kept permanently.
    Keep,
}

/// How repeated applications of a lasting effect combine.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Stacking {
    /// Which applications share a stack.
    pub by: StackBy,
    /// The greatest count; 0 for no limit.
    pub limit: u32,
    /// What a re-application does to the time left.
    pub duration: StackDuration,
    /// What a re-application does to the period.
    pub period: StackPeriod,
    /// What happens when the time is up.
    pub expiry: StackExpiry,
    /// Refuses an application at the limit, where otherwise it would refresh.
    pub deny_overflow: bool,
    /// Drops the stack on an application at the limit.
    pub clear_on_overflow: bool,
    /// Effects applied on an application at the limit, denied or not.
    pub overflow_effects: Vec<String>,
}

impl Stacking {
    /// Whether every setting has its default. `period` is ignored, since a definition that an
    /// earlier release wrote out in full holds that release's default.
    pub(crate) fn is_unset(&self) -> bool {
        *self == Self::default().period(self.period)
    }

    setters! {
        by: StackBy,
        limit: u32,
        duration: StackDuration,
        period: StackPeriod,
        expiry: StackExpiry,
        deny_overflow: bool,
        clear_on_overflow: bool,
        overflow_effects: impl IntoIterator<Item: Into<String>> => Vec,
    }
}

/// Which applications share a stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum StackBy {
    /// None: each is independent.
    #[default]
    None,
    /// Those from one source.
    Source,
    /// All on the target.
    Target,
}

/// What a re-application does to the time left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum StackDuration {
    /// Restarts it.
    #[default]
    Refresh,
    /// Leaves it.
    NeverRefresh,
    /// Adds a whole duration.
    Extend,
}

/// What a re-application does to the period.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum StackPeriod {
    /// Restarts it, so an effect that is stacked faster than its period never ticks.
    Reset,
    /// Leaves it. The default.
    #[default]
    NeverReset,
}

/// What happens to a stack whose time is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum StackExpiry {
    /// It is removed whole.
    #[default]
    ClearStack,
    /// It loses one and starts again.
    RemoveOneAndRefresh,
    /// It starts again.
    Refresh,
}

/// How to make a spec from data, such as the one a projectile carries.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct RecipeDef {
    /// The effect's name.
    pub effect: String,
    /// Numbers by tag, calculated when the spec is made, with its source as both source and target.
    pub set_by_caller: BTreeMap<String, Magnitude>,
}

impl RecipeDef {
    setters! {
        effect: impl Into<String>,
        set_by_caller: impl Into<BTreeMap<String, Magnitude>>,
    }
}
