//! Saves specs by name, for those that the game keeps outside the system.

use super::remap::rename;
use crate::{spec::Value, *};
use glam::Vec3;

/// A [`Spec`] with names in place of indices, so that it outlives a change of library.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SavedSpec<Id> {
    effect: String,
    level: f32,
    source: Option<Id>,
    source_object: Option<Id>,
    ability: Option<String>,
    location: Option<Vec3>,
    numbers: Vec<(String, f32)>,
    source_tags: Vec<String>,
    source_values: Vec<(String, Value)>,
}

impl<Id> SavedSpec<Id> {
    /// As [`LastingState::rename_attribute`].
    pub fn rename_attribute(&mut self, former: &str, current: &str) -> bool {
        let names = self.source_values.iter_mut().map(|(name, _)| name);
        rename(names, former, current)
    }
}

impl<Id: ActorId> Library<Id> {
    /// Converts a spec that was made with this library to its saved form.
    pub fn save_spec(&self, spec: &Spec<Id>) -> SavedSpec<Id> {
        let tag = |tag| self.tag_name(tag).to_owned();
        SavedSpec {
            effect: self.effect_name(spec.effect).to_owned(),
            level: spec.level,
            source: spec.source,
            source_object: spec.source_object,
            ability: spec
                .ability
                .map(|ability| self.ability_name(ability).to_owned()),
            location: spec.location,
            numbers: spec
                .numbers
                .iter()
                .map(|entry| (tag(entry.0), entry.1))
                .collect(),
            source_tags: spec.source_tags.iter().map(tag).collect(),
            source_values: self
                .names(NameKind::Attribute)
                .iter()
                .cloned()
                .zip(spec.source_values.iter().copied())
                .collect(),
        }
    }

    /// Converts a saved spec back. Tags and attributes that no longer exist are left out.
    ///
    /// # Errors
    /// The effect is gone.
    pub fn restore_spec(&self, saved: &SavedSpec<Id>) -> Result<Spec<Id>, RestoreError> {
        let gone = || RestoreError::Changed {
            kind: NameKind::Effect,
            name: saved.effect.clone(),
        };
        let mut spec = Spec::new(self.effect(&saved.effect).ok_or_else(gone)?, saved.level);
        (spec.source, spec.source_object, spec.location) =
            (saved.source, saved.source_object, saved.location);
        spec.ability = saved.ability.as_ref().and_then(|name| self.ability(name));
        spec.numbers = saved
            .numbers
            .iter()
            .filter_map(|(name, number)| Some((self.tag(name)?, *number)))
            .collect();
        spec.source_tags = self
            .tags()
            .set(saved.source_tags.iter().filter_map(|name| self.tag(name)));
        if !saved.source_values.is_empty() {
            spec.source_values = self.default_values.clone();
            for (name, value) in &saved.source_values {
                if let Some(attribute) = self.attribute(name) {
                    spec.source_values[attribute.index()] = *value;
                }
            }
        }
        Ok(spec)
    }
}
