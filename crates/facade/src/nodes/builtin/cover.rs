//! Nodes that hold a place in cover, peek from it and notice when it has been flanked.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::explain;
use super::patterns::{describe, holding, release};
use crate::blackboard::Key;
use crate::bt_core::{Service, Watch};
use crate::nodes::{AnyCondition, AnyService, Bind, Call, Mind, PlaceKey, TreeBuilder};
use crate::smart_objects::{Cover, Stance};
use crate::{Fault, Game, Ticket};

/// Seconds between the rays of a node that watches a threat.
const LOOK_INTERVAL: f32 = 0.2;

node! {
    /// A service that claims the place in cover that a key holds. Once the actor has walked there
    /// it settles in, crouches if the cover is low, and is not pushed. The key is cleared if the
    /// place is another's, or is cover no more.
    HoldCover {
        /// A Vector key, which holds the item that a query of `CoverSpots` picked.
        at: String,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for HoldCover {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        tree.takes_cover();
        let holder = CoverHolder {
            description: describe("HoldCover", self),
            at: tree.key(&self.at)?,
        };
        Ok(AnyService::new(holder).interval(0.0))
    }
}

struct CoverHolder {
    description: String,
    at: Key<Vec3>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Held {
    point: Option<Vec3>,
    claim: Option<Ticket>,
    crouch: Option<Ticket>,
}

impl<G: Game> Service<Mind<G>> for CoverHolder {
    type Memory = Held;

    fn describe(&self) -> String {
        self.description.clone()
    }

    fn activate(&self, call: &mut Call<'_, '_, G>, held: &mut Held) {
        self.tick(call, held, 0.0);
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, held: &mut Held, _: f32) {
        let point = call.board.get(self.at).filter(|_| call.is_active());
        if point != held.point {
            release(call, &mut held.claim);
            let cover = point.and_then(|point| call.me.cover_at(point));
            (held.point, held.claim) = (point, cover.map(|cover| call.claim_cover(cover)));
        }
        if point.is_some() && held.claim.is_none_or(|it| call.outcome(it).is_some()) {
            call.board.clear(self.at);
            return self.deactivate(call, held);
        }
        let cover = call.me.cover().filter(|it| it.is_in && point.is_some());
        if cover.is_none_or(|cover| cover.posture().1 == Stance::Standing) {
            release(call, &mut held.crouch);
        } else if held.crouch.is_none() {
            held.crouch = Some(call.crouch());
        }
    }

    fn deactivate(&self, call: &mut Call<'_, '_, G>, held: &mut Held) {
        release(call, &mut held.claim);
        release(call, &mut held.crouch);
        held.point = None;
    }
}

node! {
    /// A condition that the actor has settled into the cover that `HoldCover` holds.
    InCover {}
}

impl<G: Game> Bind<G, AnyCondition<G>> for InCover {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        Ok(tree.test(&describe("InCover", self), |call| {
            call.explain(|call| explain::cover(call.me));
            call.me.cover().is_some_and(|held| held.is_in)
        }))
    }
}

/// Where the eyes of the actor in a key are believed to be, or would be at the point in it.
fn eyes_of<G: Game>(call: &Call<'_, '_, G>, key: PlaceKey) -> Option<Vec3> {
    Some((call.me).standing_eyes(call.place(key)?.actor(), call.position(key)?))
}

node! {
    /// A condition that a threat could hit the actor's chest while it hides in the cover that it
    /// has claimed: from the side, from behind or from above.
    IsFlanked {
        /// A Vector or Object key. By default, every hostile that the actor knows of.
        threat: Option<String>,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for IsFlanked {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        let key = self
            .threat
            .as_deref()
            .map(|key| tree.place(key))
            .transpose()?;
        let test = tree.test(&describe("IsFlanked", self), move |call| {
            call.explain(|call| explain::cover_from(call, key));
            call.me.cover().is_some_and(|held| {
                let threats = match key {
                    Some(key) => eyes_of(call, key).into_iter().collect(),
                    None => call.me.threats(),
                };
                held.cover.is_flanked(&threats, &call.world.shot_rays())
            })
        });
        Ok(test.watching(Watch::every(LOOK_INTERVAL)))
    }
}

node! {
    /// A condition that the actor would have a line of fire to a target if it peeked from the
    /// cover that it has claimed.
    CanPeekAt {
        /// A Vector or Object key.
        target: String,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for CanPeekAt {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        let key = tree.place(&self.target)?;
        let test = tree.test(&describe("CanPeekAt", self), move |call| {
            call.explain(|call| explain::cover_from(call, Some(key)));
            let ends = call.me.cover().zip(eyes_of(call, key));
            let rays = call.world.shot_rays();
            ends.is_some_and(|(held, eyes)| held.cover.line_of_fire(eyes, &rays).is_some())
        });
        Ok(test.watching(Watch::every(LOOK_INTERVAL)))
    }
}

node! {
    /// A service that has an actor in cover stand up or step aside, whichever gives a line of fire
    /// to a target. It ducks when the branch is left.
    Peek {
        /// A Vector or Object key.
        target: String,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for Peek {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        let key = tree.place(&self.target)?;
        let choose = move |call: &Call<'_, '_, G>| {
            let (held, eyes) = (call.me.cover()?, eyes_of(call, key)?);
            let clear = held.cover.line_of_fire(eyes, &call.world.shot_rays());
            // With no line of fire it still looks, since the target may show itself again.
            let usual = |cover: Cover| cover.peeks.iter().next();
            clear.or(held.peek).or_else(|| usual(held.cover))
        };
        let service = holding(describe("Peek", self), choose, |call, peek| call.peek(peek));
        Ok(service.interval(LOOK_INTERVAL))
    }
}
