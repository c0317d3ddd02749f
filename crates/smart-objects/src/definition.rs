//! Kinds of object, which their instances share.

use std::sync::Arc;

use glam::Vec3;

use crate::error::{Error, check_point};
use crate::pose::Pose;
use crate::tag::{Tag, TagFilter};

/// One place at an object. `B` is the game's own account of how it is used.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct SlotDefinition<B> {
    /// How it is used: a subtree, an ability, a montage, or whatever else the game runs.
    pub behavior: B,
    /// The user's pose, in the object's space. Default: the object's own.
    #[cfg_attr(feature = "serde", serde(default))]
    pub pose: Pose,
    /// Where the user walks to first, in the object's space. Default: the slot's position.
    #[cfg_attr(feature = "serde", serde(default))]
    pub entrance: Option<Vec3>,
    /// What it offers. Default: no tags.
    #[cfg_attr(feature = "serde", serde(default))]
    pub tags: Vec<Tag>,
    /// The condition on a user's tags. Default: anyone may use it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub users: TagFilter,
}

impl<B> SlotDefinition<B> {
    /// A slot at the object's own pose, for anyone.
    pub fn new(behavior: B) -> Self {
        Self {
            behavior,
            pose: Pose::default(),
            entrance: None,
            tags: Vec::new(),
            users: TagFilter::default(),
        }
    }

    /// Sets `pose`.
    #[must_use]
    pub fn pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// Sets `entrance`.
    #[must_use]
    pub fn entrance(self, entrance: Vec3) -> Self {
        Self {
            entrance: Some(entrance),
            ..self
        }
    }

    /// Adds to `tags`.
    #[must_use]
    pub fn tag(mut self, tag: Tag) -> Self {
        self.tags.push(tag);
        self
    }

    /// Sets `users`.
    #[must_use]
    pub fn users(self, users: impl Into<TagFilter>) -> Self {
        Self {
            users: users.into(),
            ..self
        }
    }
}

/// A kind of object, such as a bench: its slots, checked. A clone shares them.
#[derive(Debug, PartialEq)]
pub struct ObjectDefinition<B>(Arc<[SlotDefinition<B>]>);

impl<B> Clone for ObjectDefinition<B> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<B> ObjectDefinition<B> {
    /// A definition with these slots.
    ///
    /// # Errors
    /// If a slot's pose or entrance is not valid.
    pub fn new(slots: impl IntoIterator<Item = SlotDefinition<B>>) -> Result<Self, Error> {
        let slots: Arc<[_]> = slots.into_iter().collect();
        for slot in slots.iter() {
            slot.pose.validate()?;
            check_point("entrance", slot.entrance.unwrap_or_default())?;
        }
        Ok(Self(slots))
    }

    /// Its slots.
    pub fn slots(&self) -> &[SlotDefinition<B>] {
        &self.0
    }
}
