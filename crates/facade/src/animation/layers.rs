//! What an engine needs to pose an actor.

use super::{AnimationDefs, Animator};
use crate::base::{Actor, Kind};
use crate::motion_warp::{self, Locomotion};

/// What an animation system needs to pose an actor, besides its [tags](crate::ActorView::tags).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animation<'a> {
    /// Its ground speed, whether it accelerates, and its direction of travel.
    pub locomotion: Locomotion,
    /// Whether it strafes.
    pub is_strafing: bool,
    /// The clips of its archetype's blend space, with weights that sum to 1.
    pub clips: Vec<(&'a str, f32)>,
    /// The montage that is playing.
    pub montage: Option<MontageLayer<'a>>,
    /// Interrupted montages that still have weight, oldest first.
    pub fading: Vec<MontageLayer<'a>>,
}

/// A montage as it should be shown.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MontageLayer<'a> {
    /// Its name.
    pub name: &'a str,
    /// Clip seconds.
    pub time: f32,
    /// From 0 to 1.
    pub weight: f32,
}

impl<'a> Animation<'a> {
    pub(crate) fn new(
        actor: &Actor,
        kind: &'a Kind,
        is_strafing: bool,
        animator: &Animator,
        defs: &'a AnimationDefs,
    ) -> Self {
        let locomotion = Locomotion::new(actor.velocity, actor.acceleration, actor.pose.yaw);
        let [usual, strafing] = &kind.blend_spaces;
        let space = strafing.as_ref().filter(|_| is_strafing).or(usual.as_ref());
        let clips = space.map(|space| {
            let weights = space.weights(locomotion.direction.to_degrees(), locomotion.ground_speed);
            let named = |&(clip, weight): &(usize, f32)| (space.clips()[clip].as_str(), weight);
            weights.as_slice().iter().map(named).collect()
        });
        let layer = |layer: motion_warp::Layer| {
            let mut montages = defs.montages.iter();
            let (name, _) = montages.find(|(_, montage)| montage.key == layer.key)?;
            Some(MontageLayer {
                name,
                time: layer.time,
                weight: layer.weight,
            })
        };
        Self {
            locomotion,
            is_strafing,
            clips: clips.unwrap_or_default(),
            montage: animator.player.playing().and_then(layer),
            fading: animator.player.fading().filter_map(layer).collect(),
        }
    }
}
