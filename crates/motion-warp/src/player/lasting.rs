//! A player's saved form for save games, which survives later releases and changes to its montage.

use super::{Fade, NamedTarget, Player, PlayerState, STATE_VERSION};
use crate::playback::Playback;
use crate::sections::Link;
use crate::warp::OpenWarp;
use crate::{Montage, RestoreError, Target, TargetId};
use glam::Vec3;

/// A player's state for save games. Write it in a format that names its fields, such as
/// MessagePack, and every later release can read it. Convert the result of [`Player::save`] with
/// `into`.
#[doc(alias = "SaveGame")]
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LastingState<Id = u64> {
    playing: Option<Playing>,
    fading: Vec<Fading>,
    targets: Vec<SavedTarget<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Playing {
    key: u64,
    time: f32,
    rate: f32,
    translation_scale: f32,
    weight: f32,
    blending_out: bool,
    arriving: bool,
    open_at: Option<f32>,
    /// The warp window that moves the body, and the one that only turns it.
    warps: [Option<Warp>; 2],
    /// The overridden next sections. `None` ends the montage.
    next_sections: Vec<(u32, Option<u32>)>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Warp {
    index: u32,
    entered_at: Vec3,
    last_facing: Option<f32>,
    reported_missing: bool,
    distance_left: f32,
    angle_left: f32,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Fading {
    key: u64,
    time: f32,
    rate: f32,
    weight: f32,
    end: f32,
    seconds_left: f32,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedTarget<Id> {
    name: TargetId,
    target: Target<Id>,
    clear_on_end: bool,
}

impl<Id> From<PlayerState<Id>> for LastingState<Id> {
    fn from(state: PlayerState<Id>) -> Self {
        let fading = state.fades.iter().map(|fade| Fading {
            key: fade.key,
            time: fade.time,
            rate: fade.rate,
            weight: fade.weight,
            end: fade.end,
            seconds_left: fade.seconds_left,
        });
        let targets = state.targets.into_iter().map(|entry| SavedTarget {
            name: entry.name,
            target: entry.target,
            clear_on_end: entry.clear_on_end,
        });
        Self {
            playing: state.playback.as_ref().map(Playing::of),
            fading: fading.collect(),
            targets: targets.collect(),
        }
    }
}

impl<Id> LastingState<Id> {
    /// Drops the playing montage, for a save whose montage is gone or no longer matches.
    #[must_use]
    pub fn without_montage(mut self) -> Self {
        if self.playing.take().is_some() {
            self.targets.retain(|target| !target.clear_on_end);
        }
        self
    }
}

impl<Id: Copy> Player<Id> {
    /// Restores a state from this or any earlier release. The montage's motion and timing may have
    /// changed since.
    ///
    /// # Errors
    /// If the montage is missing or now lacks the saved time, sections or open warp windows, or if
    /// the state is damaged.
    pub fn restore_lasting<N, W>(
        saved: &LastingState<Id>,
        montage: Option<&Montage<N, W>>,
    ) -> Result<Self, RestoreError> {
        let fingerprint = montage.map_or(0, Montage::fingerprint);
        let fades = saved.fading.iter().map(|fade| Fade {
            key: fade.key,
            time: fade.time,
            rate: fade.rate,
            weight: fade.weight,
            end: fade.end,
            seconds_left: fade.seconds_left,
        });
        let targets = saved.targets.iter().map(|entry| NamedTarget {
            name: entry.name,
            target: entry.target,
            clear_on_end: entry.clear_on_end,
        });
        let state = PlayerState {
            version: STATE_VERSION,
            playback: saved
                .playing
                .as_ref()
                .map(|playing| playing.restore(fingerprint)),
            fades: fades.collect(),
            targets: targets.collect(),
        };
        Self::restore(state, montage)
    }
}

impl Playing {
    fn of(playback: &Playback) -> Self {
        let warp = |open: OpenWarp| Warp {
            index: open.index,
            entered_at: open.entered_at,
            last_facing: open.last_facing,
            reported_missing: open.reported_missing,
            distance_left: open.distance_left,
            angle_left: open.angle_left,
        };
        let next_sections = playback.links.iter().map(|&(part, link)| match link {
            Link::To(next) => (part, Some(next)),
            Link::End => (part, None),
        });
        Self {
            key: playback.key,
            time: playback.time,
            rate: playback.rate,
            translation_scale: playback.translation_scale,
            weight: playback.weight,
            blending_out: playback.blending_out,
            arriving: playback.arriving,
            open_at: playback.open_at,
            warps: playback.warps.map(|open| open.map(warp)),
            next_sections: next_sections.collect(),
        }
    }

    fn restore(&self, fingerprint: u64) -> Playback {
        let open = |warp: &Warp| OpenWarp {
            index: warp.index,
            entered_at: warp.entered_at,
            last_facing: warp.last_facing,
            reported_missing: warp.reported_missing,
            distance_left: warp.distance_left,
            angle_left: warp.angle_left,
        };
        let links = self.next_sections.iter();
        Playback {
            key: self.key,
            fingerprint,
            time: self.time,
            rate: self.rate,
            translation_scale: self.translation_scale,
            weight: self.weight,
            blending_out: self.blending_out,
            arriving: self.arriving,
            open_at: self.open_at,
            warps: self.warps.each_ref().map(|warp| warp.as_ref().map(open)),
            links: links
                .map(|&(part, next)| (part, next.map_or(Link::End, Link::To)))
                .collect(),
        }
    }
}
