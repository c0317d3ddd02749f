//! The outputs of a system, for its host to act on.

use crate::{
    AbilityId, ActiveEffectId, Attribute, EffectId, MontageId, PlayId, Refusal, RunId, Summon, Tag,
    TagSet,
};
use glam::Vec3;
use std::sync::Arc;

/// Something that happened to an actor.
#[derive(Clone, Debug, PartialEq)]
pub struct Output<Id> {
    /// The actor.
    pub actor: Id,
    /// What happened.
    pub kind: OutputKind<Id>,
}

/// What happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum OutputKind<Id> {
    /// Play this, and report back with [`System::report_montage`](crate::System::report_montage).
    PlayMontage {
        /// The id to report back with.
        play: PlayId,
        /// The run that asks.
        run: RunId,
        /// What to play.
        request: MontageRequest,
    },
    /// Stop this montage if it is still playing. No report is needed.
    StopMontage {
        /// The request to stop.
        play: PlayId,
    },
    /// An ability started.
    AbilityStarted {
        /// The ability.
        ability: AbilityId,
        /// The new run.
        run: RunId,
    },
    /// An ability ended. Every start has exactly one end.
    AbilityEnded {
        /// The ability.
        ability: AbilityId,
        /// The run.
        run: RunId,
        /// Whether it was cancelled.
        cancelled: bool,
    },
    /// A tag was gained or lost. Its ancestors are reported too.
    TagChanged {
        /// The tag.
        tag: Tag,
        /// Whether it is now held.
        present: bool,
    },
    /// A tag's count changed. Only after [`System::with_tag_counts`](crate::System::with_tag_counts).
    TagCountChanged {
        /// The tag.
        tag: Tag,
        /// The new count, with descendants.
        count: u32,
    },
    /// An attribute's current value changed.
    AttributeChanged {
        /// The attribute.
        attribute: Attribute,
        /// The value before.
        old: f32,
        /// The value now.
        new: f32,
        /// The source of the effect that changed it.
        instigator: Option<Id>,
        /// The effect that changed it, directly or through a hook or a bound.
        effect: Option<EffectId>,
        /// The ability that made that effect's spec.
        ability: Option<AbilityId>,
    },
    /// A lasting effect was applied.
    EffectAdded {
        /// The effect.
        effect: EffectId,
        /// Its handle.
        active: ActiveEffectId,
        /// Its source.
        instigator: Option<Id>,
    },
    /// A stack grew or shrank.
    StacksChanged {
        /// The effect.
        effect: EffectId,
        /// Its handle.
        active: ActiveEffectId,
        /// The new count.
        stacks: u32,
    },
    /// A lasting effect was removed.
    EffectRemoved {
        /// The effect.
        effect: EffectId,
        /// Its handle, now stale.
        active: ActiveEffectId,
        /// Whether its time was up.
        expired: bool,
    },
    /// An immunity blocked an effect, or one that the system applied or ticked by itself failed.
    EffectRefused {
        /// The effect.
        effect: EffectId,
        /// Its source.
        instigator: Option<Id>,
        /// The reason.
        reason: Refusal,
    },
    /// The actor received an event.
    Event(Event<Id>),
    /// A cue for the actor.
    Cue(Cue<Id>),
    /// An endless chain was stopped here, and the rest of its work was dropped.
    EndlessChain,
    /// Add these actors to the actor's team.
    Summon {
        /// The step's settings.
        summon: Arc<Summon>,
        /// The step's `EventTarget`.
        target: Option<Id>,
    },
}

/// How to play a montage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MontageRequest {
    /// The montage. Its index is into the montages' [`Library::names`](crate::Library::names).
    pub montage: MontageId,
    /// The play rate.
    pub rate: f32,
    /// The section to start at, instead of `start_time`.
    pub section: Option<Arc<str>>,
    /// The clip time to start at, in seconds.
    pub start_time: f32,
    /// The scale of root translation.
    pub root_motion_scale: f32,
    /// Whether a normal end of the ability stops the montage.
    pub stop_when_ability_ends: bool,
}

impl MontageRequest {
    /// Plays a montage from its start at its own pace.
    pub fn new(montage: MontageId) -> Self {
        Self {
            montage,
            rate: 1.0,
            section: None,
            start_time: 0.0,
            root_motion_scale: 1.0,
            stop_when_ability_ends: true,
        }
    }
}

/// A montage's outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MontageOutcome {
    /// It began to blend out. `Completed` or `Interrupted` follows.
    BlendOut,
    /// It played to the end.
    Completed,
    /// Another took over, or the host could not play it.
    Interrupted,
    /// It was stopped with its ability.
    Cancelled,
}

/// A message to one actor, which starts abilities and wakes those that wait for it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "GameplayEventData")]
pub struct Event<Id> {
    /// What happened.
    pub tag: Tag,
    /// Who did it.
    pub instigator: Option<Id>,
    /// To whom; not always the receiver.
    pub target: Option<Id>,
    /// Its magnitude, such as the damage.
    pub magnitude: f32,
    /// Its location.
    pub location: Option<Vec3>,
    /// The instigator's tags. If empty, they are filled in on sending.
    pub instigator_tags: TagSet,
    /// The target's tags. If empty, they are filled in on sending.
    pub target_tags: TagSet,
}

impl<Id> Event<Id> {
    /// An event with only a tag.
    pub fn new(tag: Tag) -> Self {
        Self {
            tag,
            instigator: None,
            target: None,
            magnitude: 0.0,
            location: None,
            instigator_tags: TagSet::default(),
            target_tags: TagSet::default(),
        }
    }

    /// Sets the instigator.
    pub fn by(self, instigator: Id) -> Self {
        Self {
            instigator: Some(instigator),
            ..self
        }
    }

    /// Sets the target.
    pub fn on(self, target: Id) -> Self {
        Self {
            target: Some(target),
            ..self
        }
    }

    /// Sets the location.
    pub fn at(self, location: Vec3) -> Self {
        Self {
            location: Some(location),
            ..self
        }
    }

    /// Sets the magnitude.
    pub fn with_magnitude(self, magnitude: f32) -> Self {
        Self { magnitude, ..self }
    }
}

/// A cosmetic message. Its target is the output's actor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "GameplayCue")]
pub struct Cue<Id> {
    /// A tag under `GameplayCue`.
    pub tag: Tag,
    /// Whether it is a one-off, a start or an end.
    pub phase: CuePhase,
    /// Who caused it.
    pub instigator: Option<Id>,
    /// Its location.
    pub location: Option<Vec3>,
    /// Its magnitude.
    pub magnitude: f32,
}

impl<Id> Cue<Id> {
    /// A cue with only a tag and a phase.
    pub fn new(tag: Tag, phase: CuePhase) -> Self {
        Self {
            tag,
            phase,
            instigator: None,
            location: None,
            magnitude: 0.0,
        }
    }
}

/// The moment that a cue marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum CuePhase {
    /// A one-off, such as a hit.
    Executed,
    /// A lasting effect became active.
    Added,
    /// A lasting effect became inactive.
    Removed,
}
