//! Sound concurrency: limits on how many sounds play at once.

use crate::{SoundId, setters::setters, time::Nanos};
use std::cmp::Ordering;

/// Sounds that share a limit.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "SoundConcurrency")]
pub struct SoundGroupDef {
    /// Its name.
    pub name: String,
    /// How many may play at once; at least 1. Default: 16.
    pub max_count: u32,
    /// Applies the limit to each owner separately. Sounds with no owner share one limit.
    pub limit_to_owner: bool,
    /// The least gap between starts in the group, in seconds.
    pub retrigger_time: f32,
    /// Which sound is dropped when the group is full.
    pub when_full: WhenFull,
}

impl Default for SoundGroupDef {
    fn default() -> Self {
        Self {
            name: String::new(),
            max_count: 16,
            limit_to_owner: false,
            retrigger_time: 0.0,
            when_full: WhenFull::default(),
        }
    }
}

impl SoundGroupDef {
    setters! {
        name: impl Into<String>,
        max_count: u32,
        limit_to_owner: bool,
        retrigger_time: f32,
        when_full: WhenFull,
    }
}

/// Which sound is dropped from a full group. The new sound is compared too, and is rejected if it
/// is strictly the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WhenFull {
    /// The new sound.
    PreventNew,
    /// The oldest.
    StopOldest,
    /// The quietest; of equals, the oldest.
    StopQuietest,
    /// The farthest; of equals, the oldest.
    #[default]
    StopFarthestThenOldest,
    /// The farthest; if all are equal, the new sound.
    StopFarthestThenPreventNew,
    /// The lowest priority; of equals, the oldest.
    StopLowestPriorityThenOldest,
    /// The lowest priority; if all are equal, the new sound.
    StopLowestPriorityThenPreventNew,
}

/// A sound that the game would like to play.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Sound<Id> {
    /// Who makes it.
    pub owner: Option<Id>,
    /// Metres from the listener.
    pub distance: f32,
    /// Its loudness. Default: 1.
    pub volume: f32,
    /// Higher is kept longer. Default: 1.
    pub priority: f32,
    /// Its length, if known; otherwise it counts until [`System::sound_ended`](crate::System::sound_ended).
    pub seconds: Option<f32>,
}

impl<Id> Default for Sound<Id> {
    fn default() -> Self {
        Self {
            owner: None,
            distance: 0.0,
            volume: 1.0,
            priority: 1.0,
            seconds: None,
        }
    }
}

impl<Id> Sound<Id> {
    setters! {
        owner: impl Into<Option<Id>>,
        distance: f32,
        volume: f32,
        priority: f32,
        seconds: impl Into<Option<f32>>,
    }
}

/// What the game should do with a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundDecision {
    /// Play it.
    Play(SoundId),
    /// Play it and stop another.
    PlayAndStop {
        /// The new sound.
        play: SoundId,
        /// The sound to stop.
        stop: SoundId,
    },
    /// Do not play it.
    Reject,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Voice<Id> {
    pub id: SoundId,
    pub sound: Sound<Id>,
    pub ends: Option<Nanos>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct GroupState<Id> {
    pub last_start: Option<Nanos>,
    /// Oldest first.
    pub voices: Vec<Voice<Id>>,
}

impl<Id> Default for GroupState<Id> {
    fn default() -> Self {
        Self {
            last_start: None,
            voices: Vec::new(),
        }
    }
}

impl WhenFull {
    /// The playing sound to stop for `new`, or `None` if `new` is rejected.
    pub(crate) fn voice_to_stop<'a, Id: 'a>(
        self,
        new: &Sound<Id>,
        competing: impl Iterator<Item = &'a Voice<Id>> + Clone,
    ) -> Option<SoundId> {
        let score = |sound: &Sound<Id>| match self {
            Self::PreventNew | Self::StopOldest => 0.0,
            Self::StopQuietest => sound.volume,
            Self::StopFarthestThenOldest | Self::StopFarthestThenPreventNew => -sound.distance,
            Self::StopLowestPriorityThenOldest | Self::StopLowestPriorityThenPreventNew => {
                sound.priority
            }
        };
        let order = |a: &&Voice<Id>, b: &&Voice<Id>| {
            score(&a.sound)
                .partial_cmp(&score(&b.sound))
                .unwrap_or(Ordering::Equal)
        };
        let worst = competing.clone().min_by(order)?;
        let refuses_ties = matches!(
            self,
            Self::PreventNew
                | Self::StopFarthestThenPreventNew
                | Self::StopLowestPriorityThenPreventNew
        );
        let all_equal = competing
            .into_iter()
            .all(|voice| score(&voice.sound) == score(new));
        let refused = score(new) < score(&worst.sound) || (refuses_ties && all_equal);
        (!refused).then_some(worst.id)
    }
}
