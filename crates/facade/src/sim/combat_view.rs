//! What an actor is seen to do in a fight, for debuggers and for warning the player.

use crate::defs::{Moment, Stretch};
use crate::state::ActorView;

/// A step that ends just as a window opens has yet to sweep the weapon. In clip seconds.
const SLACK: f32 = 1e-4;

impl ActorView<'_> {
    /// How far its montage is, from 0 to 1, through the wind-up of a weapon, a projectile or a
    /// blast that is yet to come.
    pub fn wind_up(self) -> Option<f32> {
        let montage = &self.world.catalog.montages[self.actor.performance.as_ref()?.montage];
        let (timeline, now) = (
            montage.timeline.definition(),
            self.actor.player.playing()?.time,
        );
        let swings = timeline.windows.iter().zip(&montage.stretches);
        let swings = swings
            .filter(|(_, stretch)| matches!(stretch, Stretch::Weapon(_)))
            .map(|(window, _)| window.start);
        let launches = timeline.notifies.iter().zip(&montage.moments);
        let launches = launches
            .filter(|(_, moment)| matches!(moment, Moment::Projectile(..) | Moment::Area(..)))
            .map(|(notify, _)| notify.time);
        let blows = swings
            .chain(launches)
            .filter(|time| *time > 0.0 && *time + SLACK > now);
        Some((now / blows.min_by(f32::total_cmp)?).min(1.0))
    }

    /// Whether it has the [blocking tag](crate::CombatDef::blocking_tag).
    pub fn is_blocking(self) -> bool {
        let tag = self.world.catalog.combat.blocking_tag;
        tag.is_some_and(|tag| self.has_tag(tag))
    }
}
