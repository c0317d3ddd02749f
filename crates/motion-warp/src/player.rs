//! The per-character player.

mod lasting;
mod state;

pub use lasting::LastingState;
pub use state::{PlayerState, RestoreError, STATE_VERSION};

use crate::error::in_range;
use crate::montage::Timeline;
use crate::playback::{Advance, Playback};
use crate::setters::setters;
use crate::warp::Body;
use crate::{Event, MAX_LENGTH, Montage, Next, PlayError, Pose, Target, TargetId};
use glam::Vec3;
use std::sync::Arc;

/// The highest play rate and translation scale. It is above any real use, and keeps products
/// finite.
const MAX_FACTOR: f32 = 1000.0;

/// How to play a montage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play<'a> {
    key: u64,
    rate: f32,
    time: f32,
    section: Option<&'a str>,
    translation_scale: f32,
}

impl Default for Play<'_> {
    fn default() -> Self {
        Self {
            key: 0,
            rate: 1.0,
            time: 0.0,
            section: None,
            translation_scale: 1.0,
        }
    }
}

impl<'a> Play<'a> {
    setters! {
        /// The game's own id for this montage or this playback. Events, layers and saved states
        /// carry it. Default 0.
        key: u64,
        /// Clip seconds per real second, from 0 (paused) to 1000. Default 1.
        rate: f32,
        /// Multiplies the authored translation, from 0 (none) to 1000. Default 1.
        translation_scale: f32,
    }

    /// Starts at a clip time. Default 0.
    #[must_use]
    pub fn from_time(self, time: f32) -> Self {
        Self {
            time,
            section: None,
            ..self
        }
    }

    /// Starts at a section.
    #[must_use]
    pub fn from_section(self, name: &'a str) -> Self {
        Self {
            section: Some(name),
            ..self
        }
    }
}

/// The root motion that an update returns, for the game to apply.
#[doc(alias = "root_motion")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// The move, in world space.
    pub translation: Vec3,
    /// The new yaw, in radians.
    pub yaw: f32,
    /// Whether a montage with root motion played. If so, it overrides path following and facing.
    pub has_root_motion: bool,
}

impl Motion {
    /// `pose` after this motion, if nothing blocks it.
    pub fn apply(self, pose: Pose) -> Pose {
        Pose::new(pose.position + self.translation, self.yaw)
    }
}

/// A montage's time and weight, for the animation system to show.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// The [`key`](Play::key) that it was played with.
    pub key: u64,
    /// Clip seconds.
    pub time: f32,
    /// Clip seconds per real second.
    pub rate: f32,
    /// From 0 to 1.
    pub weight: f32,
}

/// An interrupted montage that is fading out. It raises no events and has no root motion.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Fade {
    key: u64,
    time: f32,
    rate: f32,
    weight: f32,
    /// The clip time at which its pose freezes.
    end: f32,
    seconds_left: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct NamedTarget<Id> {
    name: TargetId,
    target: Target<Id>,
    clear_on_end: bool,
}

/// Plays one montage at a time for one character, and keeps its warp targets.
///
/// `Id` is the game's id type for the objects that a target can [follow](Target::Follow).
#[doc(alias("AnimInstance", "MotionWarpingComponent"))]
#[derive(Clone, Debug)]
pub struct Player<Id = u64> {
    playing: Option<(Arc<Timeline>, Playback)>,
    fades: Vec<Fade>,
    /// Sorted by name, so that equal players save equal bytes.
    targets: Vec<NamedTarget<Id>>,
}

impl Player {
    /// An idle player. For another id type than `u64`, use `Player::default()`.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<Id> Default for Player<Id> {
    fn default() -> Self {
        Self {
            playing: None,
            fades: Vec::new(),
            targets: Vec::new(),
        }
    }
}

impl<Id: Copy> Player<Id> {
    /// Starts a montage. One that was playing is interrupted, and fades over the new one's blend-in.
    ///
    /// # Errors
    /// If the section is unknown, or the rate, time or scale is out of range.
    pub fn play<N, W>(
        &mut self,
        montage: &Montage<N, W>,
        play: Play,
        events: &mut Vec<Event>,
    ) -> Result<(), PlayError> {
        let timeline = &montage.timeline;
        let time = play
            .section
            .map_or(Ok(play.time), |name| timeline.sections.start_of(name))?;
        in_range("time", time, timeline.length)?;
        in_range("rate", play.rate, MAX_FACTOR)?;
        in_range("translation_scale", play.translation_scale, MAX_FACTOR)?;
        // Room for the usual one fade, so that a rare interruption need not allocate.
        if self.fades.capacity() == 0 {
            self.fades.reserve_exact(1);
        }
        self.interrupt(timeline.blend_in, events);
        let playback = Playback {
            key: play.key,
            fingerprint: timeline.fingerprint,
            time,
            rate: play.rate,
            translation_scale: play.translation_scale,
            weight: if timeline.blend_in > 0.0 { 0.0 } else { 1.0 },
            blending_out: false,
            arriving: true,
            open_at: None,
            warps: [None; 2],
            links: Vec::new(),
        };
        self.playing = Some((timeline.clone(), playback));
        Ok(())
    }

    /// Interrupts the montage, which fades over its blend-out time. Returns whether one was
    /// playing.
    pub fn stop(&mut self, events: &mut Vec<Event>) -> bool {
        let Some((timeline, _)) = &self.playing else {
            return false;
        };
        self.interrupt(timeline.blend_out, events);
        true
    }

    fn interrupt(&mut self, seconds_left: f32, events: &mut Vec<Event>) {
        let Some((timeline, mut playback)) = self.playing.take() else {
            return;
        };
        playback.interrupt(&timeline, events);
        let Playback {
            key,
            time,
            rate,
            weight,
            ..
        } = playback;
        if seconds_left > 0.0 && weight > 0.0 {
            let sections = &timeline.sections;
            let end = sections.end_of_run(sections.parts[sections.at(time)].end);
            self.fades.push(Fade {
                key,
                time,
                rate,
                weight,
                end,
                seconds_left,
            });
        }
        self.targets.retain(|target| !target.clear_on_end);
    }

    fn current(&mut self) -> Result<(&Timeline, &mut Playback), PlayError> {
        let (timeline, playback) = self.playing.as_mut().ok_or(PlayError::NotPlaying)?;
        Ok((timeline, playback))
    }

    /// Moves to a clip time, skipping the events and motion between. The next update closes and
    /// opens windows to match. A montage that was blending out blends back in.
    ///
    /// # Errors
    /// If nothing is playing, or the time is outside the clip.
    pub fn jump_to_time(&mut self, time: f32) -> Result<(), PlayError> {
        let (timeline, playback) = self.current()?;
        in_range("time", time, timeline.length)?;
        playback.time = time;
        playback.arriving = true;
        update_blend_out(timeline, playback);
        Ok(())
    }

    /// [Jumps](Self::jump_to_time) to the start of a section.
    ///
    /// # Errors
    /// If nothing is playing, or the section is unknown.
    pub fn jump_to_section(&mut self, name: &str) -> Result<(), PlayError> {
        let time = self.current()?.0.sections.start_of(name)?;
        self.jump_to_time(time)
    }

    /// Overrides what follows a section, for this playback only: to leave a loop, or to chain a
    /// combo.
    ///
    /// # Errors
    /// If nothing is playing, or either section is unknown.
    pub fn set_next_section(&mut self, section: &str, next: &Next) -> Result<(), PlayError> {
        let (timeline, playback) = self.current()?;
        let sections = &timeline.sections;
        let part = sections
            .find(section)
            .ok_or_else(|| sections.unknown(section))?;
        let link = sections
            .link(part, next)
            .map_err(|name| sections.unknown(name))?;
        playback.links.retain(|link| link.0 as usize != part);
        playback.links.push((part as u32, link));
        update_blend_out(timeline, playback);
        Ok(())
    }

    /// Changes the play rate; 0 pauses.
    ///
    /// # Errors
    /// If nothing is playing, or the rate is not from 0 to 1000.
    pub fn set_rate(&mut self, rate: f32) -> Result<(), PlayError> {
        in_range("rate", rate, MAX_FACTOR)?;
        self.current()?.1.rate = rate;
        Ok(())
    }

    /// Adds or moves a target. It stays until removed.
    ///
    /// # Errors
    /// If the target is not finite.
    #[doc(alias = "AddOrUpdateWarpTarget")]
    pub fn set_target(
        &mut self,
        name: impl Into<TargetId>,
        target: Target<Id>,
    ) -> Result<(), PlayError> {
        self.store(NamedTarget {
            name: name.into(),
            target,
            clear_on_end: false,
        })
    }

    /// Adds or moves a target that is removed when a montage next completes or is interrupted.
    /// Call it after [`play`](Self::play), which may interrupt one.
    ///
    /// # Errors
    /// If the target is not finite.
    pub fn set_target_until_end(
        &mut self,
        name: impl Into<TargetId>,
        target: Target<Id>,
    ) -> Result<(), PlayError> {
        self.store(NamedTarget {
            name: name.into(),
            target,
            clear_on_end: true,
        })
    }

    fn store(&mut self, entry: NamedTarget<Id>) -> Result<(), PlayError> {
        if !entry.target.is_finite() {
            return Err(PlayError::NonFinite("target"));
        }
        match find(&self.targets, entry.name) {
            Ok(index) => self.targets[index] = entry,
            Err(index) => {
                self.targets.reserve_exact(1);
                self.targets.insert(index, entry);
            }
        }
        Ok(())
    }

    /// Removes a target and returns it.
    pub fn remove_target(&mut self, name: impl Into<TargetId>) -> Option<Target<Id>> {
        let index = find(&self.targets, name.into()).ok()?;
        Some(self.targets.remove(index).target)
    }

    /// The target of this name.
    pub fn target(&self, name: impl Into<TargetId>) -> Option<Target<Id>> {
        find(&self.targets, name.into())
            .ok()
            .map(|index| self.targets[index].target)
    }

    /// Plays `dt` real seconds from the character's real pose, and appends what happened to `events`.
    ///
    /// Here a [`Target::Follow`] counts as missing. Use
    /// [`update_following`](Self::update_following) for those.
    ///
    /// # Errors
    /// If the pose is not finite, or `dt` is negative or covers more than [`MAX_LENGTH`].
    pub fn update(
        &mut self,
        dt: f32,
        pose: Pose,
        events: &mut Vec<Event>,
    ) -> Result<Motion, PlayError> {
        self.update_following(dt, pose, |_| None, events)
    }

    /// As [`update`](Self::update), with `objects` giving the pose of each followed object. One for
    /// which it gives `None` counts as a missing target.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn update_following(
        &mut self,
        dt: f32,
        pose: Pose,
        objects: impl Fn(Id) -> Option<Pose>,
        events: &mut Vec<Event>,
    ) -> Result<Motion, PlayError> {
        let rate = self.playing.as_ref().map_or(1.0, |playing| playing.1.rate);
        in_range("dt", dt, MAX_LENGTH / rate.max(1.0))?;
        if !pose.is_finite() {
            return Err(PlayError::NonFinite("pose"));
        }
        self.fades.retain_mut(|fade| fade.advance(dt));
        let Some((timeline, playback)) = &mut self.playing else {
            return Ok(Motion {
                translation: Vec3::ZERO,
                yaw: pose.yaw,
                has_root_motion: false,
            });
        };
        let targets = &self.targets;
        let mut advance = Advance {
            timeline,
            ticked_to: playback.time,
            playback,
            targets: &|name| targets[find(targets, name).ok()?].target.locate(&objects),
            events,
            body: Body {
                origin: pose.position,
                moved: Vec3::ZERO,
                yaw: pose.yaw,
            },
        };
        let completed = advance.run(dt);
        let Body {
            moved: translation,
            yaw,
            ..
        } = advance.body;
        let has_root_motion = timeline.has_root_motion;
        if completed {
            self.playing = None;
            self.targets.retain(|target| !target.clear_on_end);
        }
        Ok(Motion {
            translation,
            yaw,
            has_root_motion,
        })
    }

    /// The montage that is playing, including one in its own blend-out.
    pub fn playing(&self) -> Option<Layer> {
        let Playback {
            key,
            time,
            rate,
            weight,
            ..
        } = self.playing.as_ref()?.1;
        Some(Layer {
            key,
            time,
            rate,
            weight,
        })
    }

    /// Interrupted montages that still have weight, oldest first.
    pub fn fading(&self) -> impl Iterator<Item = Layer> {
        self.fades.iter().map(
            |&Fade {
                 key,
                 time,
                 rate,
                 weight,
                 ..
             }| Layer {
                key,
                time,
                rate,
                weight,
            },
        )
    }

    /// Whether nothing is playing or fading, so that an update would change nothing.
    pub fn is_idle(&self) -> bool {
        self.playing.is_none() && self.fades.is_empty()
    }

    /// Whether the playing montage has root motion, and so overrides path following and facing.
    pub fn has_root_motion(&self) -> bool {
        self.playing
            .as_ref()
            .is_some_and(|playing| playing.0.has_root_motion)
    }

    /// The name of the section that is playing.
    pub fn section(&self) -> Option<&str> {
        let (timeline, playback) = self.playing.as_ref()?;
        let part = &timeline.sections.parts[timeline.sections.at(playback.time)];
        part.index.map(|_| part.name.as_str())
    }

    /// Real seconds until the montage completes; infinite if it is paused or will loop.
    pub fn seconds_left(&self) -> Option<f32> {
        let (timeline, playback) = self.playing.as_ref()?;
        let remaining = playback.remaining(timeline, timeline.sections.at(playback.time));
        Some(if remaining > 0.0 {
            remaining / playback.rate
        } else {
            0.0
        })
    }

    /// The indices of the notify windows that have had a Begin and no End.
    pub fn open_windows(&self) -> impl Iterator<Item = usize> {
        self.playing.iter().flat_map(|(timeline, playback)| {
            let windows = timeline.windows.iter().enumerate();
            windows.filter_map(|(index, &(start, end))| {
                (start..end).contains(&playback.open_at?).then_some(index)
            })
        })
    }
}

impl Fade {
    /// Returns whether any weight is left.
    fn advance(&mut self, dt: f32) -> bool {
        self.weight *= 1.0 - dt / self.seconds_left;
        self.seconds_left -= dt;
        self.time = (self.time + dt * self.rate).min(self.end);
        self.seconds_left > 0.0
    }
}

fn find<Id>(targets: &[NamedTarget<Id>], name: TargetId) -> Result<usize, usize> {
    targets.binary_search_by_key(&name, |target| target.name)
}

/// Cancels a blend-out if the end is no longer near.
fn update_blend_out(timeline: &Timeline, playback: &mut Playback) {
    let remaining = playback.remaining(timeline, timeline.sections.at(playback.time));
    playback.blending_out &= remaining <= timeline.blend_out * playback.rate;
}
