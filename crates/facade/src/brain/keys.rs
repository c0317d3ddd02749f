//! Blackboard values that are indices into the definitions.

use std::sync::Arc;

use crate::base::ActorId;
use crate::blackboard::{ClassId, SavedKeys, TagId, Value};

/// For each index that a snapshot may hold, today's index of the same name.
pub(crate) struct Renumbering(Vec<Option<u32>>);

impl Renumbering {
    pub fn new<Name>(names: &[Name], index: impl Fn(&Name) -> Option<u32>) -> Self {
        Self(names.iter().map(index).collect())
    }

    pub fn get(&self, index: u32) -> Option<u32> {
        *self.0.get(index as usize)?
    }
}

/// The keys with today's indices, and the names of those that were cleared for lack of one.
pub(crate) fn renumber(
    saved: &SavedKeys<ActorId>,
    archetypes: &Renumbering,
    tags: &Renumbering,
) -> (SavedKeys<ActorId>, Vec<Arc<str>>) {
    let (mut keys, mut cleared) = (saved.clone(), Vec::new());
    for entry in keys.values_mut() {
        let renumbered = match entry.value {
            Value::Class(ClassId(index)) => archetypes.get(index).map(ClassId).map(Value::Class),
            Value::Tag(TagId(index)) => tags.get(index).map(TagId).map(Value::Tag),
            _ => continue,
        };
        cleared.extend(renumbered.is_none().then(|| entry.key.clone()));
        entry.value = renumbered.unwrap_or(Value::Unset);
    }
    (keys, cleared)
}
