//! Sound concurrency: which of too many sounds get to play.

use crate::{
    ActorId, Refusal, SoundGroupId, SoundId, System,
    time::{self, Nanos},
};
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
    /// Counts each owner's sounds apart. Ownerless sounds share one count.
    pub limit_to_owner: bool,
    /// The least gap between starts in the group, in seconds.
    pub retrigger_time: f32,
    /// What gives way when the group is full.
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

/// What gives way in a full group. The newcomer competes, and is refused if strictly worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WhenFull {
    /// The newcomer.
    PreventNew,
    /// The oldest.
    StopOldest,
    /// The quietest; of equals, the oldest.
    StopQuietest,
    /// The farthest; of equals, the oldest.
    #[default]
    StopFarthestThenOldest,
    /// The farthest; if all are equal, the newcomer.
    StopFarthestThenPreventNew,
    /// The lowest priority; of equals, the oldest.
    StopLowestPriorityThenOldest,
    /// The lowest priority; if all are equal, the newcomer.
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
    /// Its length, if known; otherwise it counts until [`System::sound_ended`].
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

/// What the game should do with a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundDecision {
    /// Play it.
    Play(SoundId),
    /// Play it and stop another.
    PlayAndStop {
        /// The new sound.
        play: SoundId,
        /// The one that gives way.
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
    /// The rival that gives way to `new`, if any does.
    fn voice_to_stop<'a, Id: 'a>(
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

impl<Id: ActorId> System<Id> {
    /// Decides whether a sound plays. The game plays the audio.
    ///
    /// # Errors
    /// The group is from another library, or a number is not finite.
    pub fn request_sound(
        &mut self,
        group: SoundGroupId,
        sound: Sound<Id>,
    ) -> Result<SoundDecision, Refusal> {
        let rules = self
            .library
            .sound_groups
            .get(group.index())
            .ok_or(Refusal::UnknownHandle)?;
        let numbers = [
            sound.distance,
            sound.volume,
            sound.priority,
            sound.seconds.unwrap_or(0.0),
        ];
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(Refusal::BadNumber);
        }
        let (state, now) = (&mut self.sounds[group.index()], self.now);
        state
            .voices
            .retain(|voice| voice.ends.is_none_or(|end| end > now));
        let too_soon = |last: Nanos| {
            rules.retrigger_time > 0.0
                && now.saturating_sub(last) < time::span(rules.retrigger_time)
        };
        if state.last_start.is_some_and(too_soon) {
            return Ok(SoundDecision::Reject);
        }
        let competing = state
            .voices
            .iter()
            .filter(|voice| !rules.limit_to_owner || voice.sound.owner == sound.owner);
        let play = SoundId(self.next_serial);
        let mut decision = SoundDecision::Play(play);
        if competing.clone().count() >= rules.max_count as usize {
            let Some(stop) = rules.when_full.voice_to_stop(&sound, competing) else {
                return Ok(SoundDecision::Reject);
            };
            state.voices.retain(|voice| voice.id != stop);
            decision = SoundDecision::PlayAndStop { play, stop };
        }
        self.next_serial += 1;
        state.last_start = Some(now);
        let ends = sound
            .seconds
            .map(|seconds| now.saturating_add(time::span(seconds)));
        state.voices.push(Voice {
            id: play,
            sound,
            ends,
        });
        Ok(decision)
    }

    /// Reports that a sound has finished. A stale id is ignored.
    pub fn sound_ended(&mut self, sound: SoundId) {
        for group in &mut self.sounds {
            group.voices.retain(|voice| voice.id != sound);
        }
    }

    /// Reports how far and how loud a playing sound is now. Non-finite numbers are ignored.
    pub fn sound_moved(&mut self, sound: SoundId, distance: f32, volume: f32) {
        let mut voices = self.sounds.iter_mut().flat_map(|group| &mut group.voices);
        if let Some(voice) = voices.find(|voice| voice.id == sound)
            && distance.is_finite()
            && volume.is_finite()
        {
            (voice.sound.distance, voice.sound.volume) = (distance, volume);
        }
    }
}
