//! What one member senses of a hostile, the others are told through their `team` sense.

use glam::Vec3;

use super::{SquadRecord, SquadSystem};
use crate::base::ActorId;
use crate::perception::Sense;
use crate::squad::{self, Sighting};

/// Each report is an event and wakes a brain, so a member is told again only once the hostile has
/// gone this many metres, or what the member knows is this many seconds out of date.
const RETELL_DISTANCE: f32 = 1.0;
const RETELL_SECONDS: f32 = 2.0;

/// A witness repeats itself only after this many seconds, or once the hostile has gone this many
/// metres.
const REPEAT_SECONDS: f64 = 0.45;
const REPEAT_DISTANCE: f32 = 0.5;

impl SquadSystem<'_> {
    pub(super) fn share_knowledge(
        &mut self,
        record: &mut SquadRecord,
        members: &[ActorId],
        dt: f32,
    ) -> Result<(), squad::Error> {
        let squad = &mut record.squad;
        if members.len() < 2 {
            return Ok(());
        }
        let now = squad.time() + f64::from(dt);
        squad.update_with(dt, |member, sighting| {
            self.tell(member, sighting, (now - sighting.time) as f32);
        })?;
        for &member in members {
            for target in self.perception.hostiles(member) {
                let Some(position) = self.sensed_at(member, target, dt) else {
                    continue;
                };
                let is_repeat = squad.sighting(member, target).is_some_and(|last| {
                    last.witness == member
                        && now - last.time < REPEAT_SECONDS
                        && last.position.distance(position) < REPEAT_DISTANCE
                });
                if !is_repeat {
                    squad.report(member, target, position)?;
                }
            }
        }
        Ok(())
    }

    /// Where a member's own senses have put a hostile in the last `dt` seconds.
    fn sensed_at(&self, member: ActorId, target: ActorId, dt: f32) -> Option<Vec3> {
        if self.perception.sees(member, target) {
            return Some(self.actors.get(target)?.pose.position);
        }
        let known = self.perception.last_known(member, target)?;
        // Hearsay would otherwise go round the squad for ever.
        (known.sense != Sense::Team && known.age < dt).then_some(known.position)
    }

    fn tell(&mut self, member: ActorId, sighting: &Sighting<ActorId>, age: f32) {
        let Sighting {
            target, position, ..
        } = *sighting;
        if self.perception.sees(member, target) {
            return;
        }
        let is_news = self
            .perception
            .last_known(member, target)
            .is_none_or(|known| {
                let has_moved = known.position.distance(position) > RETELL_DISTANCE;
                known.age > age + if has_moved { 0.0 } else { RETELL_SECONDS }
            });
        if is_news && self.actors.get(target).is_some_and(|it| it.is_alive()) {
            let told = self.perception.tell(member, target, position, age);
            self.events.unless_refused(member, told);
        }
    }
}
