//! Nodes that start abilities, and test an actor's tags, attributes and archetype.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::explain;
use super::patterns::{describe, requesting};
use crate::adapters::tree_blackboard::key_signal;
use crate::blackboard::{Key, KeyType, Object, Query, Value};
use crate::bt_core::{Signal, Status, Watch};
use crate::gas_lite::{HasTags as _, Pick};
use crate::nodes::{AnyCondition, Bind, Mind, Node, TreeBuilder, check_ranges};
use crate::{Fault, Game};

/// A brain hears of changes to its own actor, and has to keep looking at any other.
fn watch(actor: Key<Object>, own: Signal) -> Watch {
    if actor == Key::SELF_ACTOR {
        Watch::signals([own])
    } else {
        Watch::every_update()
    }
}

/// How many of some tags an actor needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TagMatch {
    /// One.
    #[default]
    Any,
    /// Every one.
    All,
}

node! {
    /// A condition that an actor has some tags, or their descendants.
    HasTags {
        /// The tags.
        tags: Vec<String>,
        /// `Any`, the default, or `All`.
        matching: TagMatch,
        /// An Object key. Default `SelfActor`.
        actor: String = "SelfActor",
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for HasTags {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        let (actor, matching) = (tree.key::<Object>(&self.actor)?, self.matching);
        let tags: Vec<_> = self
            .tags
            .iter()
            .map(|tag| tree.catalog().tag(tag))
            .collect::<Result<_, _>>()?;
        let test = tree.test(&describe("CheckGameplayTagsOnActor", self), move |call| {
            call.explain(|call| explain::tags(call, actor, &tags));
            call.actor(actor)
                .and_then(|actor| actor.abilities())
                .is_some_and(|owner| match matching {
                    TagMatch::Any => owner.tags().has_any(&tags),
                    TagMatch::All => owner.tags().has_all(&tags),
                })
        });
        Ok(test.watching(watch(actor, Mind::TAGS)))
    }
}

node! {
    /// A condition on the current value of an actor's attribute.
    Attribute {
        /// The name of the attribute.
        attribute: String,
        /// A comparison, such as `Below(30)`. The default, `IsSet`, means not 0.
        is: Query,
        /// Another attribute to divide it by first, such as its maximum.
        share_of: Option<String>,
        /// An Object key. Default `SelfActor`.
        actor: String = "SelfActor",
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for Attribute {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        check_ranges(self)?;
        let (passes, limit): (fn(&f32, &f32) -> bool, f64) = match self.is {
            Query::IsSet => (f32::ne, 0.0),
            Query::IsNotSet => (f32::eq, 0.0),
            Query::Equal(limit) => (f32::eq, limit),
            Query::NotEqual(limit) => (f32::ne, limit),
            Query::Below(limit) => (f32::lt, limit),
            Query::AtMost(limit) => (f32::le, limit),
            Query::Above(limit) => (f32::gt, limit),
            Query::AtLeast(limit) => (f32::ge, limit),
            _ => {
                return Err(Fault::about(
                    "is",
                    "an attribute is a number, and this tests text",
                ));
            }
        };
        let (actor, attribute) = (
            tree.key::<Object>(&self.actor)
                .map_err(Fault::in_field("actor"))?,
            tree.catalog()
                .attribute(&self.attribute)
                .map_err(Fault::in_field("attribute"))?,
        );
        let whole = self
            .share_of
            .as_deref()
            .map(|name| tree.catalog().attribute(name))
            .transpose()?;
        let test = tree.test(&describe("Attribute", self), move |call| {
            call.explain(|call| explain::attribute(call, actor, attribute, whole));
            let value = call.actor(actor).and_then(|actor| {
                Some(
                    actor.attribute(attribute)?
                        / whole.map_or(Some(1.0), |whole| actor.attribute(whole))?,
                )
            });
            value.is_some_and(|value| passes(&value, &(limit as f32)))
        });
        Ok(test.watching(watch(actor, Mind::ATTRIBUTES)))
    }
}

node! {
    /// A condition that one of the actor's abilities could start now.
    CanActivate {
        /// A tag that the ability has.
        tag: String,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for CanActivate {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        let tags = [tree.catalog().tag(&self.tag)?];
        Ok(tree.test(&describe("CanActivate", self), move |call| {
            call.explain(|call| explain::abilities(call.me, call.world, &tags));
            call.me
                .abilities()
                .is_some_and(|owner| owner.can_activate_by_tags(&tags).is_ok())
        }))
    }
}

node! {
    /// A condition that a key holds an archetype, one that extends it, or an actor of either.
    IsOfClass {
        /// An Object or Class key.
        key: String,
        /// The name of the archetype.
        class: String,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for IsOfClass {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        let key =
            tree.with_keys(|keys| keys.key_of(&self.key, &[KeyType::Object, KeyType::Class]))?;
        let ancestor = tree
            .catalog()
            .class(&self.class)
            .map_err(Fault::in_field("class"))?;
        let test = tree.test(&describe("IsBBEntryOfClass", self), move |call| {
            call.explain(|call| call.show_key(key));
            let class = match call.board.value(key) {
                Value::Class(class) => Some(*class),
                _ => call.actor(key).map(|actor| actor.class()),
            };
            class.is_some_and(|class| call.world.catalog().is_subclass(class, ancestor))
        });
        Ok(test.watching(Watch::signals([key_signal(key)])))
    }
}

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
