//! What one member senses of a hostile, the others are told through their `team` sense.

use super::{SquadRecord, SquadSystem};
use crate::base::ActorId;
use crate::perception::Sense;
use crate::squad::{self, Sighting};

/// Each report is an event and wakes a brain, so a member is told again only once the hostile has
/// gone this many metres, or what the member knows is this many seconds out of date.
const RETELL_DISTANCE: f32 = 1.0;
const RETELL_SECONDS: f32 = 2.0;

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
        squad.update(dt)?;
        for &member in members {
            for target in self.perception.hostiles(member) {
                if let Some(seen) = self.actors.get(target)
                    && self.perception.sees(member, target)
                {
                    squad.report(member, target, seen.pose.position)?;
                    continue;
                }
                let known = self.perception.last_known(member, target);
                // Hearsay would otherwise go round the squad for ever.
                if let Some(known) = known.filter(|it| it.sense != Sense::Team && it.age < dt) {
                    squad.report(member, target, known.position)?;
                }
            }
            for sighting in squad.sightings(member).filter(|it| it.witness != member) {
                self.tell(member, &sighting, (squad.time() - sighting.time) as f32);
            }
        }
        Ok(())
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
