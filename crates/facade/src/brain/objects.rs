//! What a node can ask of smart objects and cover.

use super::{Game, Request, Think};
use crate::base::Ticket;
use crate::objects::ObjectRequest;
use crate::smart_objects::{Cover, Peek, SlotId};

impl<G: Game> Think<'_, G> {
    /// Claims the first of these slots that the actor [can use](crate::ActorView::can_use) and that
    /// nobody takes before it in this step, until released. From the next think it is the actor's
    /// [slot](crate::ActorView::slot). The request has an outcome only if it fails or the claim is
    /// lost.
    pub fn claim_slot(&mut self, slots: impl IntoIterator<Item = SlotId>) -> Ticket {
        let (me, world) = (self.me, self.world);
        let can_use = |id: &SlotId| world.slot(*id).is_some_and(|slot| me.can_use(slot));
        let slots = slots.into_iter().filter(can_use).collect();
        self.begin(|ticket| Request::Objects(ObjectRequest::Claim(ticket, slots)))
    }

    /// Warps the actor, which must stand at the [entrance](crate::ActorView::entrance_of), onto the
    /// pose of its slot. It stays there, unpushed, until it starts a move or the claim is released,
    /// and then steps back to where it stood.
    pub fn occupy_slot(&mut self) {
        self.send(Request::Objects(ObjectRequest::Occupy));
    }

    /// Claims a place in cover until released. The actor settles into it whenever it stands near.
    /// The request has an outcome only if the place is another's, or is cover no more.
    pub fn claim_cover(&mut self, cover: Cover) -> Ticket {
        self.begin(|ticket| Request::Objects(ObjectRequest::ClaimCover(ticket, Box::new(cover))))
    }

    /// Peeks until released, while the actor is in cover that has this peek. It can be
    /// [renewed](Self::renew). Crouch or stand as [`posture`](crate::HeldCover::posture) says.
    pub fn peek(&mut self, peek: Peek) -> Ticket {
        self.begin(|ticket| Request::Objects(ObjectRequest::Peek(ticket, peek)))
    }
}
