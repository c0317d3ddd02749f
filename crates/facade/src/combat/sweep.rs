//! Sweeps live weapons through the bodies around them.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{CombatSystem, Weapon};
use crate::base::{Actor, ActorId};
use crate::gas_lite::Event;
use crate::motion_warp::{Pose, wrap};

/// The furthest that either end of a weapon moves between two tests, in metres. It is less than
/// a limb is wide, so that no swing is quick enough to pass through a body.
const SUBSTEP: f32 = 0.15;

/// The most tests between two keys. More would mean a teleport and not a swing.
const MAX_SUBSTEPS: f32 = 256.0;

/// A weapon moves about a metre in this many tests, which share one search for bodies.
const POSES_A_SEARCH: usize = 8;

/// The state of a weapon while it is live.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Swing {
    /// Whom it has hit, since each counts once.
    pub victims: SmallVec<[ActorId; 2]>,
    /// The hilt and tip in the world, as last swept.
    pub ends: Option<[Vec3; 2]>,
}

impl CombatSystem<'_> {
    /// Sweeps a weapon over the clip times `from` to `to`, in which the actor came from `before`.
    pub fn sweep_weapon(
        &mut self,
        id: ActorId,
        (weapon, swing): (&Weapon, &mut Swing),
        before: Pose,
        [from, to]: [f32; 2],
    ) {
        let after = self.actors[id].pose;
        if let Some(ends) = self.state.fighters.get(id).and_then(|own| own.weapon) {
            self.sweep_to(id, weapon, swing, |_| ends);
        } else if let Some((keys, _)) = &weapon.grip {
            let ends_at = |time: f32| {
                let alpha = if to > from {
                    (time - from) / (to - from)
                } else {
                    1.0
                };
                let yaw = before.yaw + wrap(after.yaw - before.yaw) * alpha;
                let pose = Pose::new(before.position.lerp(after.position, alpha), yaw);
                let ends = weapon.ends_at(time).unwrap_or_default();
                ends.map(|end| pose.transform_point(end))
            };
            // Going from key to key follows the arc at any rate of updates.
            let mut start = from;
            for (end, _) in keys.span(from, to) {
                self.sweep_to(id, weapon, swing, |alpha| {
                    ends_at(start + (end - start) * alpha)
                });
                start = end;
            }
        }
    }

    /// Moves a weapon from where it was to `path(1)`, testing as it goes. A `path` that does not
    /// start where the weapon was is blended in.
    fn sweep_to(
        &mut self,
        id: ActorId,
        weapon: &Weapon,
        swing: &mut Swing,
        path: impl Fn(f32) -> [Vec3; 2],
    ) {
        let (start, end) = (path(0.0), path(1.0));
        let last = swing.ends.replace(end);
        if last == Some(end) && start == end && weapon.grip.is_some() {
            return;
        }
        let last = last.unwrap_or(start);
        let travel = last[0].distance(end[0]).max(last[1].distance(end[1]));
        let substeps = (travel / SUBSTEP).ceil().clamp(1.0, MAX_SUBSTEPS);
        let ends_at = |substep: u32| {
            let alpha = substep as f32 / substeps;
            let on_path = path(alpha);
            [0, 1].map(|side| on_path[side] + (last[side] - start[side]) * (1.0 - alpha))
        };
        let mut poses = (1..=substeps as u32).map(ends_at).peekable();
        while poses.peek().is_some() {
            let some: SmallVec<[_; POSES_A_SEARCH]> = poses.by_ref().take(POSES_A_SEARCH).collect();
            self.test_poses(id, weapon, swing, &some);
        }
    }

    /// Tests a weapon at each of some poses, with one search for the bodies near them all.
    fn test_poses(&mut self, id: ActorId, weapon: &Weapon, swing: &mut Swing, poses: &[[Vec3; 2]]) {
        /// Metres that cover the rounding in the sphere round the poses.
        const MARGIN: f32 = 0.05;
        let points = poses.as_flattened().iter().copied();
        let low = points.clone().fold(Vec3::INFINITY, Vec3::min);
        let high = points.fold(Vec3::NEG_INFINITY, Vec3::max);
        let radius = low.distance(high) / 2.0 + weapon.radius + MARGIN;
        let mut near = std::mem::take(self.nearby);
        (self.bodies).touching([low.midpoint(high); 2], radius, &mut near);
        near.retain(|&other| other != id);
        for &[hilt, tip] in poses {
            for &victim in &near {
                if !swing.victims.contains(&victim)
                    && let Some(agent) = self.actors.get(victim).and_then(|it| it.agent)
                    && let Some(body) = self.bodies.crowd.agent(agent)
                    && body.overlaps_capsule(hilt, tip, weapon.radius)
                {
                    self.hit(id, weapon, swing, victim, Some(tip));
                }
            }
        }
        *self.nearby = near;
    }

    /// `swept_to` is where a sweep met the victim; a hit that the game found needs no wall test.
    pub fn hit(
        &mut self,
        id: ActorId,
        weapon: &Weapon,
        swing: &mut Swing,
        victim: ActorId,
        swept_to: Option<Vec3>,
    ) {
        let origin = self.actors[id].middle();
        // The game's physics may still hold a body that has left the crowd.
        if victim == id
            || swing.victims.contains(&victim)
            || !self.actors.get(victim).is_some_and(Actor::is_alive)
            || !self.perception.is_hostile(id, victim)
            || (swept_to.is_some() && self.is_behind_wall(id, victim, origin))
        {
            return;
        }
        swing.victims.push(victim);
        if !(weapon.blockable && self.try_block(id, victim, origin))
            && let Some(tag) = self.rules.hit_event
        {
            let mut event = Event::new(tag).by(id).on(victim);
            event.location = swept_to;
            self.send(id, event);
        }
    }
}
