//! Gives out roles by the scores that members bid.

use super::{Role, SquadRecord, SquadSystem};
use crate::base::{ActorId, EventKind};
use crate::squad::{self, Member};

impl SquadSystem<'_> {
    pub(super) fn assign_roles(
        &mut self,
        record: &mut SquadRecord,
        dt: f32,
    ) -> Result<(), squad::Error> {
        let (kind, bids) = (&self.defs[record.kind], &self.state.bids);
        // Of several bids for one role, the latest counts.
        let score = |member: &Member<ActorId>, role: Role| {
            let mut bids = bids.of(member.id()).iter();
            let latest = bids.rfind(|(_, bid)| bid.0 == role);
            latest.map_or(0.0, |(_, bid)| bid.1)
        };
        for change in record.roles.update(dt, record.squad.members(), score)? {
            if let Some(actor) = self.actors.get_mut(change.member) {
                actor.changes.other += 1;
                let name = change.to.and_then(|role| kind.role_name(role)).cloned();
                self.events.record(change.member, EventKind::Role { name });
            }
        }
        Ok(())
    }
}
