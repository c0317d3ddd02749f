//! Nodes that play montages and sounds, and aim warps.

use super::patterns::{describe, holding, requesting};
use crate::adapters::tree_blackboard::key_signal;
use crate::bt_core::Status;
use crate::nodes::{AnyService, Bind, Node, TreeBuilder};
use crate::{Fault, Game};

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
        let montage = tree.catalog().montage(&self.montage)?;
        let (blocking, looping) = (self.blocking, self.looping);
        Ok(requesting(describe("PlayAnimation", self), move |call| {
            if blocking {
                return Ok(call.play_montage(montage, looping));
            }
            call.start_montage(montage, looping);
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
        let sound = tree.catalog().sound(&self.sound)?;
        Ok(tree.action(&describe("PlaySound", self), move |call| {
            call.play_sound(sound);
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
        let name = tree.catalog().warp_target(&self.warp)?;
        let target = tree
            .place(&self.target)
            .map_err(Fault::in_field("target"))?;
        let description = describe("UpdateWarpTarget", self);
        Ok(holding(
            description,
            move |call| call.place(target),
            move |call, place| call.warp_target(name, place),
        )
        .wakes_on([key_signal(target)]))
    }
}
