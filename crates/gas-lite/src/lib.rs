#![doc = include_str!("../README.md")]
//!
//! # Main types
//! | Job | Types |
//! |---|---|
//! | Write definitions | [`Definitions`], [`AttributeDef`], [`EffectDef`], [`AbilityDef`], [`Step`] |
//! | Build them | [`Library`], [`BuildError`], [`CurveTable`] |
//! | Run them | [`System`], [`Spec`], [`Event`], [`Refusal`], [`CannotActivate`] |
//! | Read the result | [`ActorView`], [`Output`], [`Cue`], [`MontageRequest`] |
//! | Test tags | [`Tag`], [`TagSet`], [`Query`], [`Requirement`] |
//! | Add your own code | [`Registry`], [`CustomAbility`], [`Calculation`] |
//! | Limit sounds | [`SoundGroupDef`], [`Sound`], [`SoundDecision`] |
//! | Save and restore | [`SavedState`], [`LastingState`], [`SavedSpec`] |
#![forbid(unsafe_code)]

mod compiled;
mod curve;
mod curve_csv;
mod defs;
mod dropped;
mod error;
mod ids;
mod options;
mod output;
mod run;
mod save;
mod setters;
mod sound;
mod spec;
#[doc(hidden)]
pub mod spreadsheet;
mod system;
mod tags;
mod time;

pub use compiled::{Recipe, Resolver};
pub use curve::{Curve, CurveError, CurveTable, Interpolation};
pub use defs::{
    AbilityDef, Anchor, ApplyEffect, AttributeBased, AttributeDef, Bound, CurveTableDef, DamageDef,
    Definitions, Duration, EffectDef, Ends, ExecutionDef, Hook, ImmunityDef, Magnitude,
    ModifierDef, OnRemoval, OnResume, Op, PlayMontage, QueryDef, Reading, RecipeDef,
    RequirementDef, SetDef, Side, StackBy, StackDuration, StackExpiry, StackPeriod, Stacking, Step,
    Summon, Trigger, Who,
};
pub use dropped::{DropReason, Dropped};
pub use error::{BuildError, CannotActivate, Mistake, NameKind, Problem, Refusal};
pub use glam;
pub use ids::{
    AbilityId, ActiveEffectId, ActorId, Attribute, CurveId, EffectId, GrantId, MontageId, PlayId,
    RunId, SetId, SoundGroupId, SoundId, Tag, TaskId,
};
pub use options::{Commit, Pick, Which};
pub use output::{Cue, CuePhase, Event, MontageOutcome, MontageRequest, Output, OutputKind};
pub use run::{Memory, Run, Wait, Wake};
pub use save::{LastingState, RestoreError, STATE_VERSION, SavedSpec, SavedState};
pub use sound::{Sound, SoundDecision, SoundGroupDef, WhenFull};
pub use spec::Spec;
pub use system::{
    ActiveEffect, ActorView, Applied, Breakdown, Calculation, Changes, Contribution, CustomAbility,
    Executed, Grant, Library, Loadout, Registry, System, TagSource,
};
pub use tags::{HasTags, Query, Requirement, TagCounts, TagSet, TagTable};
