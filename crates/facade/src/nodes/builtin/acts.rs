//! Tasks that start abilities, montages and sounds.

use std::sync::Arc;

use super::patterns::{describe, requesting};
use super::settings;
use crate::blackboard::Object;
use crate::bt_core::Status;
use crate::commands::{Command, Request};
use crate::defs::{Fault, Game};
use crate::gas_lite::Pick;
use crate::nodes::{Bind, Node, TreeBuilder};

node! {
    /// A task that starts an ability and waits for its end. It fails if none can start or the
    /// ability is cancelled, and an abort cancels the ability.
    ActivateAbility {
        /// A tag that the ability has.
        tag: String,
        /// How to choose among several. Default `RandomReady`.
        pick: Pick,
        /// An Object key, whose actor the ability's steps see as `EventTarget`. The task fails if
        /// the key is unset.
        target: Option<String>,
    }
}

impl<G: Game> Bind<G, Node<G>> for ActivateAbility {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        let (tags, pick): (Arc<[_]>, _) = ([tree.catalog().tag(&self.tag)?].into(), self.pick);
        let key = self
            .target
            .as_ref()
            .map(|name| tree.key::<Object>(name))
            .transpose()?;
        Ok(requesting(describe("ActivateAbility", self), move |call| {
            let random = call.random_bits();
            let Some(key) = key else {
                return Ok(call.activate(tags.clone(), pick, random));
            };
            let target = call.board.get(key).ok_or(Status::Failed)?;
            Ok(call.activate_on(tags.clone(), pick, random, target))
        }))
    }
}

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
        let montage = tree.catalog().montages.resolve(&self.montage)?;
        let (blocking, looping) = (self.blocking, self.looping);
        Ok(requesting(describe("PlayAnimation", self), move |call| {
            if blocking {
                return Ok(call.request(Request::Montage { montage, looping }));
            }
            call.order(Command::Montage { montage, looping });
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
        let sound = tree.catalog().sounds.resolve(&self.sound)?;
        Ok(tree.action(&describe("PlaySound", self), move |call| {
            call.order(Command::Sound(sound));
            Status::Succeeded
        }))
    }
}
