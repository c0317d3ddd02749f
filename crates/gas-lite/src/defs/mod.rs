//! Definitions: plain data with names as strings, as a designer writes them.

mod ability;
mod effect;

pub use ability::*;
pub use effect::*;

use crate::setters::setters;
use crate::{Interpolation, SoundGroupDef};
use std::collections::BTreeMap;

/// Everything that a [`Library`](crate::Library) is built from.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Definitions {
    /// Tags to declare. Declaring one declares its ancestors.
    pub tags: Vec<String>,
    /// Makes a tag that is not in `tags` a mistake. Otherwise using a tag declares it.
    pub require_declared_tags: bool,
    /// Gaining one of these, such as `Status.Dead`, cancels all of an actor's abilities, and none
    /// starts while it is held. [`AbilityDef::works_while_disabled`] exempts an ability.
    pub disabling_tags: Vec<String>,
    /// The attributes. Every actor has all of them.
    pub attributes: Vec<AttributeDef>,
    /// Curve tables. A curve is known by its row's name, which must be unique across tables.
    pub curve_tables: Vec<CurveTableDef>,
    /// The effects.
    pub effects: Vec<EffectDef>,
    /// The abilities.
    pub abilities: Vec<AbilityDef>,
    /// The start-up sets.
    pub sets: Vec<SetDef>,
    /// The sound groups.
    pub sound_groups: Vec<SoundGroupDef>,
}

impl Definitions {
    setters! {
        tags: impl IntoIterator<Item: Into<String>> => Vec,
        require_declared_tags: bool,
        disabling_tags: impl IntoIterator<Item: Into<String>> => Vec,
        attributes: impl IntoIterator<Item = AttributeDef> => Vec,
        curve_tables: impl IntoIterator<Item = CurveTableDef> => Vec,
        effects: impl IntoIterator<Item = EffectDef> => Vec,
        abilities: impl IntoIterator<Item = AbilityDef> => Vec,
        sets: impl IntoIterator<Item = SetDef> => Vec,
        sound_groups: impl IntoIterator<Item = SoundGroupDef> => Vec,
    }
}

/// A curve table, as the text of a CSV file.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct CurveTableDef {
    /// What errors call the table, such as its file's name.
    pub name: String,
    /// The text; see [`CurveTable::parse`](crate::CurveTable::parse).
    pub csv: String,
    /// How its curves interpolate between levels.
    pub interpolation: Interpolation,
}

impl CurveTableDef {
    setters! {
        name: impl Into<String>,
        csv: impl Into<String>,
        interpolation: Interpolation,
    }
}

/// A number that every actor has.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "AttributeSet", alias = "stat")]
pub struct AttributeDef {
    /// Its name.
    pub name: String,
    /// The base value of a new actor.
    pub default: f32,
    /// The least base and current value.
    pub min: Option<Bound>,
    /// The greatest base and current value. It wins where the bounds cross.
    pub max: Option<Bound>,
    /// Makes it a meta attribute: a temporary value, such as `Damage`, that returns to 0 after its
    /// hooks have run.
    pub meta: bool,
    /// What runs after an instant or periodic effect has changed it.
    pub hooks: Vec<Hook>,
    /// A loose tag, such as `Status.Dead`, added when the current value falls to 0 or below.
    /// It stays until the game removes it.
    pub depleted_tag: Option<String>,
}

impl AttributeDef {
    /// An unbounded attribute.
    pub fn new(name: impl Into<String>, default: f32) -> Self {
        Self {
            name: name.into(),
            default,
            ..Self::default()
        }
    }

    setters! {
        min: impl Into<Option<Bound>>,
        max: impl Into<Option<Bound>>,
        meta: bool,
        hooks: impl IntoIterator<Item = Hook> => Vec,
        depleted_tag: impl Into<String> => Some,
    }
}

/// A limit on an attribute.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum Bound {
    /// A constant.
    Value(f32),
    /// The current value of another attribute of the same actor.
    Attribute(String),
}

/// What follows an execution on an attribute.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "PostGameplayEffectExecute")]
pub enum Hook {
    /// Takes this meta attribute's value from the base of the named attribute.
    SubtractFrom(String),
    /// Adds this meta attribute's value to the base of the named attribute.
    AddTo(String),
    /// A hook of the [`Registry`](crate::Registry).
    Custom(String),
}

/// A start-up set: the attributes, tags, effects and abilities that an actor is given together.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "AbilitySet", alias = "loadout")]
pub struct SetDef {
    /// Its name.
    pub name: String,
    /// Base values, at the level that the set is given at. Bounds are set before what they bound.
    pub attributes: BTreeMap<String, Magnitude>,
    /// Loose tags.
    pub tags: Vec<String>,
    /// Effects that the actor applies to itself.
    pub effects: Vec<String>,
    /// Abilities to grant.
    pub abilities: Vec<String>,
}

impl SetDef {
    setters! {
        name: impl Into<String>,
        attributes: impl Into<BTreeMap<String, Magnitude>>,
        tags: impl IntoIterator<Item: Into<String>> => Vec,
        effects: impl IntoIterator<Item: Into<String>> => Vec,
        abilities: impl IntoIterator<Item: Into<String>> => Vec,
    }
}

/// Tags that must all be held, and tags of which none may be. An empty one passes.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct RequirementDef {
    /// All of these must be held.
    pub all: Vec<String>,
    /// None of these may be held.
    pub none: Vec<String>,
}

impl RequirementDef {
    setters! {
        all: impl IntoIterator<Item: Into<String>> => Vec,
        none: impl IntoIterator<Item: Into<String>> => Vec,
    }
}

/// A nested tag query. The default, an empty `Any`, matches nothing.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum QueryDef {
    /// This tag or a descendant is held.
    Tag(String),
    /// This exact tag is held.
    Exact(String),
    /// Every part matches.
    All(Vec<QueryDef>),
    /// Some part matches.
    Any(Vec<QueryDef>),
    /// No part matches.
    None(Vec<QueryDef>),
}

impl Default for QueryDef {
    fn default() -> Self {
        Self::Any(Vec::new())
    }
}
