//! Decides which sounds play.

use crate::{
    ActorId, Refusal, Sound, SoundDecision, SoundGroupId, SoundId, System,
    sound::Voice,
    time::{self, Nanos},
};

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
