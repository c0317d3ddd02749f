//! Sweeps live weapons through the bodies around them.

use glam::Vec3;

use super::Fight;
use crate::defs::{Catalog, Stretch, Weapon};
use crate::gas_lite::Event;
use crate::geometry::ActorId;
use crate::motion_warp::{Pose, wrap};
use crate::state::{Actor, OpenWindow, Performance};

/// The furthest that either end of a weapon moves between two tests, in metres. It is less than
/// a limb is wide, so that no swing is quick enough to pass through a body.
const STRIDE: f32 = 0.15;

/// The most tests in one stretch of a sweep. More would mean a teleport and not a swing.
const MOST_STRIDES: f32 = 256.0;

fn weapon<'a>(catalog: &'a Catalog, performance: &Performance, window: u32) -> Option<&'a Weapon> {
    match &catalog.montages[performance.montage].stretches[window as usize] {
        Stretch::Weapon(weapon) => Some(weapon),
        Stretch::Named(_) => None,
    }
}

impl Fight<'_> {
    fn open_window(&mut self, id: ActorId, index: u32) -> Option<&mut OpenWindow> {
        let open = &mut self.performance(id)?.open;
        open.iter_mut().find(|window| window.index == index)
    }

    /// Says why a window that is about to close could not have hit anyone.
    pub(super) fn warn_of_missing_grip(&mut self, id: ActorId, window: u32) {
        let catalog = self.stage.catalog;
        let is_unused = |open: &mut OpenWindow| open.ends.is_none() && open.victims.is_empty();
        if self.open_window(id, window).is_some_and(is_unused)
            && let Some(performance) = self.performance(id)
            && weapon(catalog, performance, window).is_some_and(|weapon| weapon.lacks_grip)
        {
            let warning = Weapon::lacks_grip_warning(catalog.montages.name(performance.montage));
            self.stage.journal.warn(id, warning);
        }
    }

    /// Sweeps the weapon of a window over the clip times `from` to `to`.
    pub(super) fn sweep_weapon(&mut self, id: ActorId, window: u32, from: f32, to: f32) {
        let Some(actor) = self.stage.actors.get(id) else {
            return;
        };
        let Some(performance) = &actor.performance else {
            return;
        };
        let Some(weapon) = weapon(self.stage.catalog, performance, window) else {
            return;
        };
        let (before, after) = (performance.from, actor.pose);
        if let Some(ends) = actor.weapon {
            self.sweep_to(id, window, weapon, |_| ends);
        } else if let Some((keys, _)) = &weapon.grip {
            let ends_at = |time: f32| {
                let share = if to > from {
                    (time - from) / (to - from)
                } else {
                    1.0
                };
                let yaw = before.yaw + wrap(after.yaw - before.yaw) * share;
                let pose = Pose::new(before.position.lerp(after.position, share), yaw);
                let ends = weapon.ends_at(time).unwrap_or_default();
                ends.map(|end| pose.transform_point(end))
            };
            // Going from key to key follows the arc at any rate of updates.
            let mut start = from;
            for (end, _) in keys.span(from, to) {
                self.sweep_to(id, window, weapon, |share| {
                    ends_at(start + (end - start) * share)
                });
                start = end;
            }
        }
    }

    /// Moves a weapon from where it was to `way(1)`, testing as it goes. A `way` that does not
    /// start where the weapon was is blended in.
    fn sweep_to(
        &mut self,
        id: ActorId,
        window: u32,
        weapon: &Weapon,
        way: impl Fn(f32) -> [Vec3; 2],
    ) {
        let (start, end) = (way(0.0), way(1.0));
        let Some(open) = self.open_window(id, window) else {
            return;
        };
        let last = open.ends.replace(end);
        if last == Some(end) && start == end && weapon.grip.is_some() {
            return;
        }
        let last = last.unwrap_or(start);
        let travel = last[0].distance(end[0]).max(last[1].distance(end[1]));
        let strides = (travel / STRIDE).ceil().clamp(1.0, MOST_STRIDES);
        let mut victims = std::mem::take(&mut self.nearby);
        for stride in 1..=strides as u32 {
            let share = stride as f32 / strides;
            let on_way = way(share);
            let ends = [0, 1].map(|side| on_way[side] + (last[side] - start[side]) * (1.0 - share));
            self.bodies.touching(ends, weapon.radius, &mut victims);
            for &victim in &victims {
                self.meet(id, window, weapon, victim, Some(ends[1]));
            }
        }
        self.nearby = victims;
    }

    /// Counts a hit that the game found against the first weapon that is live, and says whether
    /// there is one.
    pub fn report_hit(&mut self, id: ActorId, victim: ActorId) -> bool {
        let catalog = self.stage.catalog;
        let live = self.performance(id).and_then(|performance| {
            let mut windows = performance.open.iter().map(|window| window.index);
            windows.find_map(|index| Some((index, weapon(catalog, performance, index)?)))
        });
        live.map(|(window, weapon)| self.meet(id, window, weapon, victim, None))
            .is_some()
    }

    /// `swept_to` is where a sweep met the victim; a hit that the game found needs no wall test.
    fn meet(
        &mut self,
        id: ActorId,
        window: u32,
        weapon: &Weapon,
        victim: ActorId,
        swept_to: Option<Vec3>,
    ) {
        let is_new = |open: &mut OpenWindow| !open.victims.contains(&victim);
        if victim == id || !self.open_window(id, window).is_some_and(is_new) {
            return;
        }
        let Some(origin) = self.stage.actors.get(id).map(|actor| actor.middle()) else {
            return;
        };
        // The game's physics may still hold a body that has left the crowd.
        if !self.stage.actors.get(victim).is_some_and(Actor::is_alive)
            || !self.perception.is_hostile(id, victim)
            || (swept_to.is_some() && self.is_sheltered(id, victim, origin))
        {
            return;
        }
        if let Some(open) = self.open_window(id, window) {
            open.victims.push(victim);
        }
        if !(weapon.blockable && self.parry(id, victim, origin))
            && let Some(tag) = self.stage.catalog.combat.hit_event
        {
            let mut event = Event::new(tag).by(id).on(victim);
            event.location = swept_to;
            self.send(id, event);
        }
    }
}
