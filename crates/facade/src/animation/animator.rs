//! The montage that an actor plays, and the windows that are open in it.

use serde::{Deserialize, Serialize};

use crate::base::{ActiveColumn, ActorId, Place, Ticket};
use crate::combat::Swing;
use crate::gas_lite::PlayId;
use crate::motion_warp::{self, Player, Pose, TargetId};
use crate::movement::RootMotion;

/// Who asked for a montage, and so hears how it went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Requester {
    Ability(PlayId),
    Ticket(Ticket),
    Nobody,
}

/// A montage to play, and for whom.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PlayRequest {
    /// Index into the montages.
    pub montage: u32,
    pub requester: Requester,
    /// The level of the ability, for the effects that it launches.
    pub level: f32,
    /// Whether it starts again each time it completes.
    pub looping: bool,
}

impl PlayRequest {
    pub fn new(montage: u32, requester: Requester, looping: bool) -> Self {
        Self {
            montage,
            requester,
            level: 1.0,
            looping,
        }
    }
}

/// A window's index in its montage, and the state of its weapon.
type OpenWindow = (u32, Swing);

/// One playing of a montage, from its start until its last event has been acted on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Playback {
    pub request: PlayRequest,
    pub open: Vec<OpenWindow>,
    /// What the latest move passed, to be acted on in the second half of the step.
    pub passed: Vec<motion_warp::Event>,
    /// The pose before the latest move, from which weapons are swept.
    pub from: Pose,
}

/// The emptied lists of playbacks that have ended, kept for their memory. A clone has none.
#[derive(Default)]
pub(crate) struct SparePlaybacks(Vec<(Vec<OpenWindow>, Vec<motion_warp::Event>)>);

impl SparePlaybacks {
    /// Enough for the ups and downs of a large battle.
    const MOST: usize = 256;

    pub fn start(&mut self, request: PlayRequest, from: Pose) -> Playback {
        let (open, passed) = self.0.pop().unwrap_or_default();
        Playback {
            request,
            open,
            passed,
            from,
        }
    }

    pub fn keep(&mut self, mut ended: Playback) {
        if self.0.len() < Self::MOST {
            ended.open.clear();
            ended.passed.clear();
            self.0.push((ended.open, ended.passed));
        }
    }
}

impl Clone for SparePlaybacks {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub(crate) type Animators = ActiveColumn<ActorId, Animator>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Animator {
    /// The exact form keeps it beside the animator, since it is restored through its montage.
    #[serde(skip)]
    pub player: Player<ActorId>,
    pub playback: Option<Playback>,
    /// Oldest first. Of those with one name, the latest is in force. One from an earlier release's
    /// save has no place.
    pub warp_targets: Vec<(Ticket, TargetId, Option<Place>)>,
}

impl Animator {
    /// Keeps a weapon from sweeping all the way from where the actor was.
    pub fn teleport(&mut self, pose: Pose) {
        if let Some(playback) = &mut self.playback {
            playback.from = pose;
            (playback.open.iter_mut()).for_each(|(_, swing)| swing.ends = None);
        }
    }

    /// Advances the montage, and says whether it passed anything.
    pub(super) fn advance(
        &mut self,
        dt: f32,
        pose: Pose,
        pose_of: impl Fn(ActorId) -> Option<Pose>,
        root: &mut RootMotion,
    ) -> bool {
        let mut unheard = Vec::new();
        let passed = match &mut self.playback {
            Some(playback) => {
                playback.from = pose;
                &mut playback.passed
            }
            None => &mut unheard,
        };
        let motion = (self.player).update_following(dt, pose, pose_of, passed);
        let motion = motion.ok().filter(|motion| motion.has_root_motion);
        *root = motion.map_or(RootMotion::InPlace, |motion| RootMotion::Moving {
            translation: motion.translation,
            yaw: motion.yaw,
        });
        !passed.is_empty()
    }
}
