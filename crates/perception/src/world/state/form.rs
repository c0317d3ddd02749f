//! The saved forms, which are apart from the structs that an update runs on.
//!
//! A [`LastingState`] is read by the names of its fields, so a new field needs a default. A
//! [`PerceptionState`] may be read by position, so any change here, or to the settings, is a new
//! version: copy today's types into a module like `version_1`.

use crate::stimulus::SenseSet;
use crate::{
    Attitude, Attitudes, ListenerSettings, NoticeableId, Pose, RayBudget, Sense, SourceSettings,
    Tag, Team,
};
use glam::Vec3;

/// All of a [`Perception`](crate::Perception) but its attitude function, as a plain value. Settings
/// that actors share are stored once.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct PerceptionState<Id> {
    pub(super) version: u32,
    pub(super) had_attitude_function: bool,
    pub(super) ray_budget: RayBudget,
    pub(super) attitudes: Attitudes,
    pub(super) senses: Vec<ListenerSettings>,
    pub(super) sources: Vec<SourceSettings>,
    /// One for each of the actors in `lasting`.
    pub(super) setups: Vec<Setup>,
    pub(super) lasting: LastingState<Id>,
}

/// What the game gave an actor.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Setup {
    pub team: Team,
    pub pose: Pose,
    pub source: Option<u32>,
    pub senses: Option<u32>,
}

/// What every listener knows, for players' saves. Write it in a format that names its fields, such
/// as MessagePack, and every later release reads it. It holds no settings, teams or poses, which
/// are the game's to give. Make one from [`Perception::save`](crate::Perception::save) with `into`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LastingState<Id> {
    pub(super) now: f64,
    pub(super) updates: u64,
    pub(super) next_phase: u32,
    /// Sorted by id.
    pub(super) actors: Vec<Actor<Id>>,
    pub(super) reports: Vec<Report<Id>>,
    pub(super) latest_noise: Option<Noise<Id>>,
    /// Sorted by id.
    #[cfg_attr(feature = "serde", serde(default = "Vec::new"))]
    pub(super) noticeables: Vec<Thing<Id>>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) noticeables_issued: u64,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Actor<Id> {
    pub id: Id,
    pub visibility: f32,
    pub listener: Option<Listener<Id>>,
    #[cfg_attr(feature = "serde", serde(default = "full_light"))]
    pub light: f32,
    #[cfg_attr(feature = "serde", serde(default))]
    pub camouflage: f32,
    #[cfg_attr(feature = "serde", serde(default))]
    pub crouched: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Listener<Id> {
    /// The senses that are not on or off as their settings say.
    pub switched: Vec<(Sense, bool)>,
    pub interval: u32,
    pub phase: u32,
    pub check_now: bool,
    pub last_check: f64,
    pub attitudes: Vec<(Id, Attitude)>,
    pub watches: Vec<Watch<Id>>,
    pub stimuli: Vec<Stimulus<Id>>,
    #[cfg_attr(feature = "serde", serde(default = "Vec::new"))]
    pub last_places: Vec<LastPlace<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Watch<Id> {
    pub target: Id,
    pub seen: bool,
    /// Whether the latest ray was clear, if there was one.
    pub clear: Option<bool>,
    pub waited: u32,
    pub awareness: f32,
    pub anchor: Vec3,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Stimulus<Id> {
    pub target: Id,
    pub sense: Sense,
    pub sensed: bool,
    pub expired: bool,
    /// The next update is to announce that it is forgotten.
    pub forgotten: bool,
    pub strength: f32,
    pub location: Vec3,
    pub receiver_location: Vec3,
    pub tag: Tag,
    pub time: f64,
    #[cfg_attr(feature = "serde", serde(default))]
    pub velocity: Vec3,
    #[cfg_attr(feature = "serde", serde(default = "ahead"))]
    pub forward: Vec3,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Noise<Id> {
    pub instigator: Option<Id>,
    pub location: Vec3,
    pub loudness: f32,
    pub max_range: f32,
    pub tag: Tag,
    #[cfg_attr(feature = "serde", serde(default))]
    pub height: f32,
}

/// One that the next update delivers.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Report<Id> {
    Noise(Noise<Id>),
    Damage {
        victim: Id,
        instigator: Option<Id>,
        amount: f32,
        location: Vec3,
        hit: Vec3,
        tag: Tag,
    },
    Touch {
        receiver: Id,
        other: Id,
        point: Vec3,
    },
    Team {
        sender: Id,
        enemy: Id,
        location: Vec3,
        range: f32,
        age: f32,
        strength: f32,
        team: Team,
        from: Vec3,
    },
    Prediction {
        requester: Id,
        target: Id,
        seconds: f32,
    },
    Predicted {
        requester: Id,
        target: Id,
        location: Vec3,
    },
    Told {
        listener: Id,
        target: Id,
        location: Vec3,
        age: f32,
    },
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct LastPlace<Id> {
    pub target: Id,
    pub location: Vec3,
    pub velocity: Vec3,
    pub forward: Vec3,
    pub sense: Sense,
    pub time: f64,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Thing<Id> {
    pub id: NoticeableId,
    pub tag: Tag,
    pub actor: Option<Id>,
    pub location: Vec3,
    pub height: f32,
    pub finds: Vec<Find<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Find<Id> {
    pub team: Team,
    pub listener: Option<Id>,
    pub location: Vec3,
    pub time: f64,
}

impl<Id> From<PerceptionState<Id>> for LastingState<Id> {
    fn from(state: PerceptionState<Id>) -> Self {
        state.lasting
    }
}

/// The senses that are not on or off as their settings say.
pub(super) fn switched(settings: &ListenerSettings, enabled: SenseSet) -> Vec<(Sense, bool)> {
    let at_start = [
        (Sense::Sight, settings.sight.as_ref().map(|it| it.enabled)),
        (
            Sense::Hearing,
            settings.hearing.as_ref().map(|it| it.enabled),
        ),
        (Sense::Damage, settings.damage.map(|it| it.enabled)),
        (Sense::Touch, settings.touch.map(|it| it.enabled)),
        (Sense::Team, settings.team.map(|it| it.enabled)),
        (Sense::Prediction, settings.prediction.map(|it| it.enabled)),
    ];
    let changed = at_start.into_iter().filter_map(|(sense, was_on)| {
        let is_on = enabled.contains(sense.into());
        (was_on? != is_on).then_some((sense, is_on))
    });
    changed.collect()
}

#[cfg(feature = "serde")]
fn full_light() -> f32 {
    1.0
}

#[cfg(feature = "serde")]
fn ahead() -> Vec3 {
    Vec3::NEG_Z
}
