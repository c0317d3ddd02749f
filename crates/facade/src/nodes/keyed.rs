//! Lets a tree use the nodes that need only keys and time.

use crate::adapters::tree_blackboard as keyed;
use crate::base::{Fault, check_ranges};
use crate::brain::{AnyCondition, AnyDecorator, Bind, Game, Mind, Node, TreeBuilder};
use crate::bt_core;

macro_rules! keyed {
    ($part:ident from $made:ty: $($def:ident),*) => {$(
        impl<G: Game> Bind<G, $part<G>> for keyed::$def {
            fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<$part<G>, Fault> {
                check_ranges(self)?;
                tree.with_keys(|keys| keyed::Bind::<Mind<G>, $made>::bind(self, keys)).map(Into::into)
            }
        }
    )*};
}

keyed!(Node from bt_core::AnyTask<Mind<G>>: Wait, SetKey, ClearKey, SetTagCooldown);
keyed!(AnyCondition from AnyCondition<G>: KeyQuery, CompareKeys);
keyed!(AnyDecorator from AnyDecorator<G>: Chance, ConditionalLoop, Cooldown, Loop, SetTagCooldown, TagCooldown, TimeLimit);
