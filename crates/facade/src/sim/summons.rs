//! Adds the actors that abilities and montages have summoned.

use glam::Vec3;

use super::{Sim, Spawn};
use crate::base::EventKind;
use crate::brain::Game;
use crate::combat::PendingSummon;
use crate::terrain::{Channels, Geometry, Probe};
use crate::world::{World, footing, sunflower};

/// No wall may stand between the place and a summoned actor at this height in metres, which is
/// above steps and below the top of any railing.
const WALL_HEIGHT: f32 = 0.9;

impl<G: Game> Sim<G> {
    /// What the newcomers summon in turn waits for the next step.
    pub(super) fn spawn_summons(&mut self, physics: Option<&dyn Geometry>) {
        for summon in std::mem::take(&mut self.stores.combat.summons) {
            self.spawn_summon(&summon, physics);
        }
    }

    fn spawn_summon(
        &mut self,
        summon: &PendingSummon,
        physics: Option<&dyn Geometry>,
    ) -> Option<()> {
        let (id, def) = (summon.summoner, &summon.def);
        let summoner = self.actor(id)?;
        let (team, yaw) = (summoner.team(), summoner.pose().yaw);
        let alive = (summoner.summoned()).filter(|it| it.archetype_name() == def.archetype);
        let room = def.limit.saturating_sub(alive.count() as u32);
        let actors = &self.stores.actors;
        let known = &mut self.stores.combat.fighters.entry(id).summoned;
        known.retain(|other| actors.get(*other).is_some());

        let mut points = sunflower(summon.place, def.radius);
        for _ in 0..def.count.min(room) {
            let world = World::new(&self.definitions, &self.stores, physics);
            let Some(spot) = points.find_map(|point| free_ground(world, summon, point)) else {
                let (name, radius) = (&def.archetype, def.radius);
                let cause = format!("there is no free ground within {radius} m to summon `{name}`");
                self.stores.events.warn(id, cause);
                break;
            };
            let spawned = self.spawn(Spawn::new(&def.archetype, spot).team(team).yaw(yaw));
            let target = self.stores.events.unless_refused(id, spawned)?;
            self.stores.combat.fighters.entry(id).summoned.push(target);
            (self.stores.events).record(id, EventKind::Summoned { target });
        }
        Some(())
    }
}

fn free_ground(world: World<'_>, summon: &PendingSummon, point: Vec3) -> Option<Vec3> {
    let (place, ignore) = (summon.place, [summon.summoner]);
    let rise = 1.0 + point.distance(place);
    let spot = footing(world, &summon.def.archetype, point, rise, place)?;
    let (up, probe) = (Vec3::Y * WALL_HEIGHT, Probe::new(Channels::WEAPON, &ignore));
    (!world.geometry().is_blocked(place + up, spot + up, probe)).then_some(spot)
}
