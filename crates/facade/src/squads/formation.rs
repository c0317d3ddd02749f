//! Gives each member who keeps formation a place, and a speed that keeps it there.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{SquadRecord, SquadSystem};
use crate::base::ActorId;
use crate::squad::{self, Ground, Order};

/// The leader walks at this fraction of the slowest member's speed, so that anyone can catch up.
const MARCH: f32 = 0.75;

/// A follower heads for where its place will be in this many seconds. Heading for the place
/// itself, it would brake and set off again all the way.
const LOOKAHEAD: f32 = 0.6;

/// The least speed of a follower, as a fraction of its top speed.
const CRAWL: f32 = 0.2;

/// A member's place in its squad's formation.
// Saves hold the fields by these names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FormationSlot {
    /// Where it should be now. The leader's is where it is.
    pub position: Vec3,
    /// The way to look once it stands there.
    pub facing: Vec3,
    /// Where to head for, which is a little further on while the leader walks.
    pub goal: Vec3,
    /// How fast to walk, in metres a second. The leader's is 0 while it waits for a straggler.
    pub speed: f32,
}

impl SquadSystem<'_> {
    pub(super) fn place_followers(
        &mut self,
        record: &mut SquadRecord,
        dt: f32,
    ) -> Result<(), squad::Error> {
        record.slots.clear();
        let (everyone, marchers) = (record.squad.members(), &self.state.marchers);
        let followers = everyone.iter().skip(1);
        let followers = followers.filter(|member| !marchers.of(member.id()).is_empty());
        let members: Vec<_> = everyone.iter().take(1).chain(followers).copied().collect();
        let [leader, _, ..] = members[..] else {
            record.formation.realign();
            return Ok(());
        };
        let mut settings = self.defs[record.kind].def.formation.clone();
        let mut shapes = members.iter().filter_map(|it| marchers.of(it.id()).last());
        if let Some((_, Some(shape))) = shapes.next() {
            settings.shape = shape.clone();
        }
        record.formation.set_settings(settings)?;
        let ground = self.ground_of(leader.id());
        let orders = record.formation.update(dt, &members, &ground)?;

        let top_speed = |id| self.kinds[self.actors[id].kind].def.speed;
        let slowest = members.iter().map(|member| top_speed(member.id()));
        let lead = FormationSlot {
            position: leader.position(),
            facing: leader.facing(),
            goal: leader.position(),
            speed: MARCH * slowest.fold(f32::MAX, f32::min) * orders.leader_pace,
        };
        let stride = self.actors[leader.id()].velocity.with_y(0.0) * LOOKAHEAD;
        let follow = |order: &Order<ActorId>| {
            let goal = ground.cast(order.position, order.position + stride);
            let (feet, top) = (
                self.actors[order.member].pose.position,
                top_speed(order.member),
            );
            let slot = FormationSlot {
                position: order.position,
                facing: order.facing,
                goal,
                speed: (feet.distance(goal) / LOOKAHEAD).clamp(CRAWL * top, top),
            };
            (order.member, slot)
        };
        record.slots.push((leader.id(), lead));
        record.slots.extend(orders.followers.iter().map(follow));
        Ok(())
    }
}
