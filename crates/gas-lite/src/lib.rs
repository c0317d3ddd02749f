#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod curve;
mod curve_csv;
mod defs;
mod error;
mod ids;
mod library;
mod output;
mod registry;
mod save;
mod setters;
mod sound;
mod spec;
mod system;
mod tags;
mod time;

pub use curve::{Curve, CurveError, CurveTable, Interpolation};
pub use defs::{
    AbilityDef, ApplyEffect, AttributeBased, AttributeDef, Bound, CurveTableDef, DamageDef,
    Definitions, Duration, EffectDef, Ends, ExecutionDef, Hook, ImmunityDef, Magnitude,
    ModifierDef, OnRemoval, OnResume, Op, PlayMontage, QueryDef, Reading, RecipeDef,
    RequirementDef, SetDef, Side, StackBy, StackDuration, StackExpiry, StackPeriod, Stacking, Step,
    Trigger, Who,
};
pub use error::{BuildError, CannotActivate, Mistake, NameKind, Problem, Refusal};
pub use glam;
pub use ids::{
    AbilityId, ActiveEffectId, ActorId, Attribute, CurveId, EffectId, GrantId, MontageId, PlayId,
    RunId, SetId, SoundGroupId, SoundId, Tag, TaskId,
};
pub use library::{Library, Resolver};
pub use output::{Cue, CuePhase, Event, MontageOutcome, MontageRequest, Output, OutputKind};
pub use registry::{Changes, CustomAbility, Executed, Memory, Registry, Run, Wait, Wake};
pub use save::{
    DropReason, Dropped, LastingState, RestoreError, STATE_VERSION, SavedSpec, SavedState,
};
pub use sound::{Sound, SoundDecision, SoundGroupDef, WhenFull};
pub use spec::{Recipe, Spec};
pub use system::{
    ActiveEffect, ActorView, Applied, Breakdown, Calculation, Commit, Contribution, Grant, Pick,
    System, Which,
};
pub use tags::{HasTags, Query, Requirement, TagCounts, TagSet, TagTable};
