//! Values as a person reads them, for debuggers and for a node's
//! [explanation](crate::bt_core::Call::explain).

use std::fmt;

use super::{ActorView, World};
use crate::base::ActorId;
use crate::blackboard::{Blackboard, KeyId, Value};
use crate::gas_lite::{CannotActivate, Tag, TagSource};
use crate::tokens::TokenPool;

/// Its archetype and its number, as in `Raider 6`.
impl fmt::Display for ActorView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.archetype_name(), self.id())
    }
}

/// A number with at most two decimals. `f32::MAX`, which nodes write for a distance or an age that
/// they do not have, is `∞`.
pub fn show_number(value: f32) -> String {
    match value.abs() {
        f32::MAX.. if value < 0.0 => "-\u{221e}".to_owned(),
        f32::MAX.. => "\u{221e}".to_owned(),
        1e9.. => format!("{value:.1e}"),
        // Adding zero turns -0 into 0.
        _ => ((f64::from(value) * 100.0).round() / 100.0 + 0.0).to_string(),
    }
}

impl World<'_> {
    /// An actor as in `Raider 6`, or `actor 6` once it has been removed.
    pub fn show_actor(self, id: ActorId) -> String {
        (self.actor(id)).map_or_else(|| format!("actor {id}"), |actor| actor.to_string())
    }

    /// The value of a key, with names for actors, variants, classes and tags.
    pub fn show_value(self, board: &Blackboard<ActorId>, key: KeyId) -> String {
        let (catalog, value) = (self.catalog, board.value(key));
        let variants = || Some(board.schema().keys().get(key.index())?.variants());
        let named = match *value {
            Value::Float(float) => Some(show_number(float)),
            Value::Vector(at) => Some(format!("{:.1}, {:.1}, {:.1}", at.x, at.y, at.z)),
            Value::Object(id) => Some(self.show_actor(id)),
            Value::Enum(index) => variants().and_then(|all| all.get(index as usize).cloned()),
            Value::Class(class) => catalog.class_name(class).map(str::to_owned),
            Value::Tag(tag) => {
                (catalog.tag_of(tag)).map(|tag| catalog.library.tag_name(tag).into())
            }
            _ => None,
        };
        named.unwrap_or_else(|| value.to_string())
    }
}

impl ActorView<'_> {
    /// Who holds a target's tokens, and this actor's place in the queue for them.
    pub fn show_tokens(self, pool: &TokenPool, target: ActorId) -> String {
        let world = self.world;
        let (holders, queue) = world.stores.tokens.holders_and_queue(pool.of(target));
        let holders: Vec<_> = holders.into_iter().map(|id| world.show_actor(id)).collect();
        let state = match holders.is_empty() {
            true => "are free".to_owned(),
            false => format!("are held by {}", holders.join(", ")),
        };
        let place = match queue.iter().position(|id| *id == self.id()) {
            Some(ahead) => format!("; it is {} of {} in the queue", ahead + 1, queue.len()),
            None if self.has_token(pool, target) => String::new(),
            None => "; it joins the queue".to_owned(),
        };
        format!("the tokens on {} {state}{place}", world.show_actor(target))
    }

    /// The effects and abilities that give it a tag, as in `the effect Stunned`. If none does, the
    /// tag is a loose one, which a node, a montage or the game has added.
    pub fn show_tag_sources(self, tag: Tag) -> String {
        let library = &self.world.catalog.library;
        let sources = self.abilities().into_iter();
        let sources = sources.flat_map(|owner| owner.sources_of(tag));
        let sources: Vec<_> = sources
            .map(|source| match source {
                TagSource::Effect(id) => format!("the effect {}", library.effect_name(id)),
                TagSource::Ability(id) => format!("the ability {}", library.ability_name(id)),
            })
            .collect();
        match sources.is_empty() {
            true => "a node, a montage or the game".to_owned(),
            false => sources.join(" and "),
        }
    }

    /// Why one of its abilities cannot start, with the owner of a tag that blocks it.
    pub fn show_refusal(self, reason: CannotActivate) -> String {
        let library = &self.world.catalog.library;
        match reason {
            CannotActivate::BlockedByTag(tag) => {
                let owner = match self.abilities().and_then(|owner| owner.blocker_of(tag)) {
                    Some(id) => format!("the ability {}", library.ability_name(id)),
                    None => self.show_tag_sources(tag),
                };
                format!("blocked by {}, from {owner}", library.tag_name(tag))
            }
            CannotActivate::MissingTag(tag) => format!("needs {}", library.tag_name(tag)),
            reason => reason.to_string(),
        }
    }
}
