//! Saving and restoring a player.

use super::{Fade, MAX_FACTOR, NamedTarget, Player};
use crate::montage::Timeline;
use crate::playback::{Playback, warp_slot};
use crate::sections::Link;
use crate::{MAX_LENGTH, Montage};

/// The version of the layout of [`PlayerState`].
pub const STATE_VERSION: u32 = 1;

/// Why a [`PlayerState`] could not be restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// It was saved by a later release.
    #[error("the state has version {0}, but this release reads {STATE_VERSION}")]
    Version(u32),
    /// A montage was playing and none was given.
    #[error("the state was playing the montage with key {0}, which was not given")]
    MissingMontage(u64),
    /// The montage's timing or motion differs from when the state was saved.
    #[error("the montage with key {0} has changed since the state was saved")]
    ChangedMontage(u64),
    /// It holds a value that a player never produces.
    #[error("the state is damaged: its {0} is invalid")]
    Damaged(&'static str),
}

/// The state of a [`Player`] without its montage, as a plain value.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PlayerState<Id = u64> {
    pub(super) version: u32,
    pub(super) playback: Option<Playback>,
    pub(super) fades: Vec<Fade>,
    pub(super) targets: Vec<NamedTarget<Id>>,
}

impl<Id> PlayerState<Id> {
    /// The [`key`](crate::Play::key) of the montage that [`Player::restore`] needs.
    pub fn playing_key(&self) -> Option<u64> {
        self.playback.as_ref().map(|playback| playback.key)
    }

    /// Drops the playing montage and keeps the targets, for a save whose montage has changed.
    #[must_use]
    pub fn without_montage(mut self) -> Self {
        if self.playback.take().is_some() {
            self.targets.retain(|target| !target.clear_on_end);
        }
        self.fades.clear();
        self
    }
}

impl<Id: Copy> Player<Id> {
    /// Saves all of the player's state, except the montage itself.
    pub fn save(&self) -> PlayerState<Id> {
        PlayerState {
            version: STATE_VERSION,
            playback: self.playing.as_ref().map(|playing| playing.1.clone()),
            fades: self.fades.clone(),
            targets: self.targets.clone(),
        }
    }

    /// Rebuilds a player that continues exactly as the saved one would have. `montage` is the one
    /// that [`PlayerState::playing_key`] names, if any.
    ///
    /// # Errors
    /// If the montage is missing or has changed, or the state is damaged or from a later release.
    pub fn restore<N, W>(
        state: PlayerState<Id>,
        montage: Option<&Montage<N, W>>,
    ) -> Result<Self, RestoreError> {
        let PlayerState {
            version,
            playback,
            fades,
            targets,
        } = state;
        if version != STATE_VERSION {
            return Err(RestoreError::Version(version));
        }
        require(
            targets.is_sorted_by(|a, b| a.name < b.name),
            "order of targets",
        )?;
        require(
            targets.iter().all(|entry| entry.target.is_finite()),
            "target",
        )?;
        require(fades.iter().all(fade_is_valid), "fading montage")?;
        let mut playing = None;
        if let Some(playback) = playback {
            let timeline = &montage
                .ok_or(RestoreError::MissingMontage(playback.key))?
                .timeline;
            if playback.fingerprint != timeline.fingerprint {
                return Err(RestoreError::ChangedMontage(playback.key));
            }
            check_playback(&playback, timeline)?;
            playing = Some((timeline.clone(), playback));
        }
        Ok(Self {
            playing,
            fades,
            targets,
        })
    }
}

fn require(holds: bool, what: &'static str) -> Result<(), RestoreError> {
    if holds {
        Ok(())
    } else {
        Err(RestoreError::Damaged(what))
    }
}

fn within(value: f32, max: f32) -> bool {
    (0.0..=max).contains(&value)
}

fn fade_is_valid(fade: &Fade) -> bool {
    [fade.time, fade.end, fade.seconds_left]
        .iter()
        .all(|&time| within(time, MAX_LENGTH))
        && within(fade.rate, MAX_FACTOR)
        && within(fade.weight, 1.0)
}

fn check_playback(playback: &Playback, timeline: &Timeline) -> Result<(), RestoreError> {
    require(within(playback.time, timeline.length), "time")?;
    require(
        playback.arriving || playback.open_at == Some(playback.time),
        "set of open windows",
    )?;
    require(within(playback.rate, MAX_FACTOR), "rate")?;
    require(
        within(playback.translation_scale, MAX_FACTOR),
        "translation scale",
    )?;
    require(within(playback.weight, 1.0), "weight")?;
    let exists = |part: u32| (part as usize) < timeline.sections.parts.len();
    for &(part, link) in &playback.links {
        require(
            exists(part) && !matches!(link, Link::To(to) if !exists(to)),
            "next section",
        )?;
    }
    for (slot, open) in playback.warps.iter().enumerate() {
        let Some(open) = open else { continue };
        let index = open.index as usize;
        let fits = timeline
            .warps
            .get(index)
            .zip(playback.open_at)
            .is_some_and(|(warp, time)| {
                (warp.window.start..warp.window.end).contains(&time)
                    && warp_slot(timeline, index) == slot
            });
        let finite = open.entered_at.is_finite() && open.last_facing.is_none_or(f32::is_finite);
        require(fits && finite, "open warp window")?;
    }
    Ok(())
}
