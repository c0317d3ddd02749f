//! Nodes that play montages and sounds, and aim warps.

use super::patterns::{describe, holding, requesting};
use super::settings;
use crate::Game;
use crate::animation::{AnimationRequest, PlayRequest, Requester};
use crate::base::Fault;
use crate::brain::Request;
use crate::bt_core::Status;
use crate::motion_warp::TargetId;
use crate::nodes::{AnyService, Bind, Node, TreeBuilder};

node! {
    /// A task that plays a montage. It fails if another takes over, and an abort stops it.
    PlayAnimation {
        /// The name of the montage.
        montage: String,
        /// Waits for its end, rather than succeeding at once. Default true.
        blocking: bool = true,
        /// Starts it again each time it ends.
        looping: bool,
    }
}

impl<G: Game> Bind<G, Node<G>> for PlayAnimation {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        let montage = tree.catalog().animation.montages.resolve(&self.montage)?;
        let (blocking, looping) = (self.blocking, self.looping);
        Ok(requesting(describe("PlayAnimation", self), move |call| {
            let play = |requester| {
                Request::Animation(AnimationRequest::Play(PlayRequest::new(
                    montage, requester, looping,
                )))
            };
            if blocking {
                return Ok(call.begin(|ticket| play(Requester::Ticket(ticket))));
            }
            call.send(play(Requester::Nobody));
            Err(Status::Succeeded)
        }))
    }
}

node! {
    /// A task that asks the game for a sound, and succeeds.
    PlaySound {
        /// The name of the sound.
        sound: String,
    }
}

impl<G: Game> Bind<G, Node<G>> for PlaySound {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        let sound = tree.catalog().animation.sounds.resolve(&self.sound)?;
        Ok(tree.action(&describe("PlaySound", self), move |call| {
            call.send(Request::Animation(AnimationRequest::Sound(sound)));
            Status::Succeeded
        }))
    }
}

node! {
    /// A service that keeps a warp target on a point or an actor.
    UpdateWarpTarget {
        /// The name that montages know the target by.
        warp: String,
        /// A Vector or Object key.
        target: String,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for UpdateWarpTarget {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        let montages = tree.catalog().animation.montages.iter();
        let warps = montages.flat_map(|(_, montage)| &montage.timeline.definition().warps);
        let known: Vec<_> = warps.map(|warp| &warp.target).collect();
        if !known.contains(&&self.warp) && tree.catalog().is_whole {
            return Err(Fault::unknown("warp target", &self.warp, known));
        }
        let (name, target) = (
            TargetId::new(&self.warp),
            tree.place(&self.target)
                .map_err(Fault::in_field("target"))?,
        );
        let description = describe("UpdateWarpTarget", self);
        Ok(holding(
            description,
            move |call| call.place(target),
            move |call, place| call.warp_target(name, place),
        ))
    }
}
