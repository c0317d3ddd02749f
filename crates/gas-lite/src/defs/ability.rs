//! Definitions of abilities and their steps.

use super::{Magnitude, RequirementDef};
use glam::Vec3;
use std::collections::BTreeMap;

use crate::setters::setters;

/// An action that an actor can be granted.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "GameplayAbility", alias = "skill", alias = "spell")]
pub struct AbilityDef {
    /// Its name.
    pub name: String,
    /// Tags that describe it.
    pub tags: Vec<String>,
    /// The owner must have all of these.
    pub required_tags: Vec<String>,
    /// The owner must have none of these.
    pub blocked_tags: Vec<String>,
    /// On activation, cancels the owner's other abilities that have any of these tags.
    pub cancel_tags: Vec<String>,
    /// While running, blocks the owner's abilities that have any of these tags.
    pub block_tags: Vec<String>,
    /// Tags that the owner holds while it runs.
    pub owned_tags: Vec<String>,
    /// An instant effect that the owner must be able to afford.
    pub cost: Option<String>,
    /// A lasting effect. The ability is unavailable while the owner has a tag that it grants.
    pub cooldown: Option<String>,
    /// Pays the cost and starts the cooldown on activation. Default: true.
    pub auto_commit: bool,
    /// Lets an activation cancel the present run instead of failing.
    pub retrigger: bool,
    /// Activates as soon as it is granted.
    pub activate_on_grant: bool,
    /// Exempts it from [`Definitions::disabling_tags`](crate::Definitions::disabling_tags).
    pub works_while_disabled: bool,
    /// What activates it automatically.
    pub triggers: Vec<Trigger>,
    /// What the tags of a triggering event's instigator must meet.
    pub source_requirements: RequirementDef,
    /// What the tags of a triggering event's target must meet.
    pub target_requirements: RequirementDef,
    /// What it does, in order, when it starts. A wait does not block the steps after it.
    pub steps: Vec<Step>,
    /// When it ends.
    pub ends: Ends,
    /// A custom ability of the [`Registry`](crate::Registry), started after the steps.
    pub custom: Option<String>,
}

impl Default for AbilityDef {
    fn default() -> Self {
        Self {
            name: String::new(),
            tags: Vec::new(),
            required_tags: Vec::new(),
            blocked_tags: Vec::new(),
            cancel_tags: Vec::new(),
            block_tags: Vec::new(),
            owned_tags: Vec::new(),
            cost: None,
            cooldown: None,
            auto_commit: true,
            retrigger: false,
            activate_on_grant: false,
            works_while_disabled: false,
            triggers: Vec::new(),
            source_requirements: RequirementDef::default(),
            target_requirements: RequirementDef::default(),
            steps: Vec::new(),
            ends: Ends::default(),
            custom: None,
        }
    }
}

impl AbilityDef {
    setters! {
        name: impl Into<String>,
        tags: impl IntoIterator<Item: Into<String>> => Vec,
        required_tags: impl IntoIterator<Item: Into<String>> => Vec,
        blocked_tags: impl IntoIterator<Item: Into<String>> => Vec,
        cancel_tags: impl IntoIterator<Item: Into<String>> => Vec,
        block_tags: impl IntoIterator<Item: Into<String>> => Vec,
        owned_tags: impl IntoIterator<Item: Into<String>> => Vec,
        cost: impl Into<String> => Some,
        cooldown: impl Into<String> => Some,
        auto_commit: bool,
        retrigger: bool,
        activate_on_grant: bool,
        works_while_disabled: bool,
        triggers: impl IntoIterator<Item = Trigger> => Vec,
        source_requirements: RequirementDef,
        target_requirements: RequirementDef,
        steps: impl IntoIterator<Item = Step> => Vec,
        ends: Ends,
        custom: impl Into<String> => Some,
    }
}

/// When an ability ends by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Ends {
    /// With its montage, however that finishes, or when it has nothing to wait for.
    #[default]
    Automatically,
    /// Never: a step, its code or the game must end it.
    Manually,
}

/// What activates an ability automatically.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum Trigger {
    /// An event with this tag or a descendant, sent to the owner.
    Event(String),
    /// The owner gains this tag.
    TagAdded(String),
    /// The owner gains this tag, or has it when granted. Losing it cancels the run.
    WhileTag(String),
}

/// One thing that an ability does.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "AbilityTask")]
pub enum Step {
    /// Asks the host to play a montage, interrupting the owner's present one.
    PlayMontage(PlayMontage),
    /// Applies an effect at the ability's level.
    ApplyEffect(ApplyEffect),
    /// Removes effects that have any of some asset or granted tags.
    RemoveEffects {
        /// The tags.
        tags: Vec<String>,
        /// From whom.
        #[cfg_attr(feature = "serde", serde(default))]
        from: Who,
    },
    /// Sends an event, with the owner as instigator.
    SendEvent {
        /// The event's tag.
        tag: String,
        /// Its receiver and target.
        #[cfg_attr(feature = "serde", serde(default))]
        to: Who,
        /// Its magnitude.
        #[cfg_attr(feature = "serde", serde(default))]
        magnitude: Magnitude,
    },
    /// Executes a cue, with the location and magnitude of the current event.
    Cue {
        /// A tag under `GameplayCue`.
        tag: String,
        /// Its target.
        #[cfg_attr(feature = "serde", serde(default))]
        on: Who,
    },
    /// Waits for an event, which becomes the current event for `then`.
    OnEvent {
        /// The event's tag.
        tag: String,
        /// Whose events to listen to.
        #[cfg_attr(feature = "serde", serde(default))]
        on: Who,
        /// Stops listening after the first.
        #[cfg_attr(feature = "serde", serde(default))]
        once: bool,
        /// Also matches descendants of the tag.
        #[cfg_attr(feature = "serde", serde(default))]
        include_children: bool,
        /// What to do each time.
        then: Vec<Step>,
    },
    /// Waits for a time.
    After {
        /// Seconds, at least 0. Less than 0.001 counts as 0.001.
        seconds: f32,
        /// What to do then.
        then: Vec<Step>,
    },
    /// Waits for a time, over and over.
    Every {
        /// Seconds, at least 0.001.
        seconds: f32,
        /// What to do each time.
        then: Vec<Step>,
    },
    /// Waits for the owner to gain a tag.
    OnTagAdded {
        /// The tag.
        tag: String,
        /// Stops waiting after the first time.
        #[cfg_attr(feature = "serde", serde(default))]
        once: bool,
        /// What to do each time.
        then: Vec<Step>,
    },
    /// Waits for the owner to lose a tag.
    OnTagRemoved {
        /// The tag.
        tag: String,
        /// Stops waiting after the first time.
        #[cfg_attr(feature = "serde", serde(default))]
        once: bool,
        /// What to do each time.
        then: Vec<Step>,
    },
    /// Waits for the current value of an attribute of the owner to change.
    OnAttribute {
        /// The attribute.
        attribute: String,
        /// Only changes to this value or less count.
        #[cfg_attr(feature = "serde", serde(default))]
        at_most: Option<f32>,
        /// Only changes to this value or more count.
        #[cfg_attr(feature = "serde", serde(default))]
        at_least: Option<f32>,
        /// Stops waiting after the first time.
        #[cfg_attr(feature = "serde", serde(default))]
        once: bool,
        /// What to do each time.
        then: Vec<Step>,
    },
    /// Pays the cost and starts the cooldown, or ends as cancelled if it cannot.
    Commit,
    /// Pays the cost, or ends as cancelled if it cannot.
    CommitCost,
    /// Starts the cooldown, or ends as cancelled if it is running.
    CommitCooldown,
    /// Ends the ability.
    End,
    /// Ends the ability as cancelled.
    Cancel,
    /// Asks the host to add actors to the owner's team.
    Summon(Summon),
}

/// An actor, as a step sees it. The current event is the one last waited for by an enclosing
/// step, or else the one that started the ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Who {
    /// The ability's owner.
    #[default]
    Owner,
    /// The target of the current event, or the one that the ability was activated on.
    EventTarget,
    /// The instigator of the current event.
    EventInstigator,
}

/// A step that applies an effect.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct ApplyEffect {
    /// The effect's name.
    pub effect: String,
    /// Its target.
    pub to: Who,
    /// Set-by-caller numbers to put on the spec, by tag.
    pub set_by_caller: BTreeMap<String, Magnitude>,
    /// Also puts the magnitude of the current event on the spec, under this tag.
    pub event_magnitude_as: Option<String>,
    /// Removes a lasting effect when the ability ends. Otherwise it stays.
    pub remove_on_end: bool,
}

impl ApplyEffect {
    setters! {
        effect: impl Into<String>,
        to: Who,
        set_by_caller: impl Into<BTreeMap<String, Magnitude>>,
        event_magnitude_as: impl Into<String> => Some,
        remove_on_end: bool,
    }
}

/// A step that plays a montage.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct PlayMontage {
    /// The host's name for the montage.
    pub name: String,
    /// The play rate, at least 0. Default: 1.
    pub rate: f32,
    /// The section to start at, instead of `start_time`.
    pub section: Option<String>,
    /// The clip time to start at, in seconds.
    pub start_time: f32,
    /// The scale of root translation. Default: 1.
    pub root_motion_scale: f32,
    /// Whether a normal end stops the montage; cancelling always does. Default: true.
    pub stop_when_ability_ends: bool,
    /// What to do when it starts to blend out.
    pub on_blend_out: Vec<Step>,
    /// What to do when it completes. Playing another montage here keeps the ability running.
    pub on_completed: Vec<Step>,
    /// What to do when another ability's montage takes over.
    pub on_interrupted: Vec<Step>,
}

impl Default for PlayMontage {
    fn default() -> Self {
        Self {
            name: String::new(),
            rate: 1.0,
            section: None,
            start_time: 0.0,
            root_motion_scale: 1.0,
            stop_when_ability_ends: true,
            on_blend_out: Vec::new(),
            on_completed: Vec::new(),
            on_interrupted: Vec::new(),
        }
    }
}

impl PlayMontage {
    setters! {
        name: impl Into<String>,
        rate: f32,
        section: impl Into<String> => Some,
        start_time: f32,
        root_motion_scale: f32,
        stop_when_ability_ends: bool,
        on_blend_out: impl IntoIterator<Item = Step> => Vec,
        on_completed: impl IntoIterator<Item = Step> => Vec,
        on_interrupted: impl IntoIterator<Item = Step> => Vec,
    }
}

/// Actors to add on free ground, on the summoner's team.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "SpawnActor")]
pub struct Summon {
    /// The host's name for their kind.
    pub archetype: String,
    /// How many at once, 1 to 1,000. Default: 1.
    pub count: u32,
    /// The most of that kind that one summoner has alive, 1 to 1,000. Default: 8.
    pub limit: u32,
    /// The place that they come as near to as they can. Default: `Owner`.
    pub near: Anchor,
    /// The furthest from that place, in metres, 0 to 100. Default: 6.
    pub radius: f32,
}

impl Default for Summon {
    fn default() -> Self {
        Self {
            archetype: String::new(),
            count: 1,
            limit: 8,
            near: Anchor::Owner,
            radius: 6.0,
        }
    }
}

impl Summon {
    setters! {
        archetype: impl Into<String>,
        count: u32,
        limit: u32,
        near: Anchor,
        radius: f32,
    }
}

/// Where the host puts something for an ability.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Anchor {
    /// At the owner's feet.
    #[default]
    Owner,
    /// At the actor or point that the owner is focused on, or else at the ability's target.
    Target,
    /// At this point of the world. Data files write `Point(1, 0, 2)`.
    Point(Vec3),
}
