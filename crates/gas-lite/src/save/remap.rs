//! Translates the indices of a saved state into those of a library.

use super::Manifest;
use crate::{spec::Values, *};

/// Where a saved name went.
#[derive(Clone, Copy)]
pub(super) struct Fate<'a> {
    pub name: &'a str,
    pub index: Option<u16>,
    pub changed: bool,
}

pub(super) struct Remap<'a, Id> {
    pub library: &'a Library<Id>,
    pub tags: Vec<Fate<'a>>,
    pub attributes: Vec<Fate<'a>>,
    pub effects: Vec<Fate<'a>>,
    pub abilities: Vec<Fate<'a>>,
    pub sound_groups: Vec<Fate<'a>>,
}

pub(super) fn ensure(holds: bool, otherwise: &'static str) -> Result<(), RestoreError> {
    if holds {
        Ok(())
    } else {
        Err(RestoreError::Damaged(otherwise))
    }
}

pub(super) fn fate<'a>(fates: &[Fate<'a>], index: usize) -> Result<Fate<'a>, RestoreError> {
    fates
        .get(index)
        .copied()
        .ok_or(RestoreError::Damaged("an index has no name"))
}

impl<'a, Id: ActorId> Remap<'a, Id> {
    pub fn new(library: &'a Library<Id>, manifest: &'a Manifest) -> Self {
        let fates = |kind, list: &'a [(String, u64)]| {
            let one = |(name, print): &'a (String, u64)| Fate {
                name,
                index: library.names.find(kind, name),
                changed: !library.is_unchanged(kind, name, *print),
            };
            list.iter().map(one).collect()
        };
        let tag = |name: &'a String| Fate {
            name,
            index: library.names.find(NameKind::Tag, name),
            changed: false,
        };
        Self {
            library,
            tags: manifest.tags.iter().map(tag).collect(),
            attributes: fates(NameKind::Attribute, &manifest.attributes),
            effects: fates(NameKind::Effect, &manifest.effects),
            abilities: fates(NameKind::Ability, &manifest.abilities),
            sound_groups: fates(NameKind::SoundGroup, &manifest.sound_groups),
        }
    }

    pub fn tag(&self, saved: Tag) -> Option<Tag> {
        self.tags.get(saved.index())?.index.map(Tag)
    }

    /// New attributes take their defaults. No values stay no values.
    pub fn values(&self, saved: &Values) -> Result<Values, RestoreError> {
        if saved.is_empty() {
            return Ok(Values::new());
        }
        ensure(
            saved
                .iter()
                .all(|value| value.base.is_finite() && value.current.is_finite()),
            "an attribute is not finite",
        )?;
        let mut values = self.library.default_values.clone();
        for (fate, value) in self.attributes.iter().zip(saved) {
            if let Some(index) = fate.index {
                values[usize::from(index)] = *value;
            }
        }
        Ok(values)
    }

    pub fn spec(&self, saved: &Spec<Id>, effect: EffectId) -> Result<Spec<Id>, RestoreError> {
        Ok(Spec {
            effect,
            ability: saved
                .ability
                .and_then(|ability| self.abilities.get(ability.index())?.index.map(AbilityId)),
            numbers: saved
                .numbers
                .iter()
                .filter_map(|&(tag, number)| Some((self.tag(tag)?, number)))
                .collect(),
            source_tags: self
                .library
                .tags()
                .set(saved.source_tags.iter().filter_map(|tag| self.tag(tag))),
            source_values: self.values(&saved.source_values)?,
            ..*saved
        })
    }

    /// `None` if what it waits for is gone.
    pub fn wait(&self, saved: Wait<Id>) -> Option<Wait<Id>> {
        Some(match saved {
            Wait::Delay(seconds) => Wait::Delay(seconds),
            Wait::Event {
                tag,
                on,
                include_children,
            } => Wait::Event {
                tag: self.tag(tag)?,
                on,
                include_children,
            },
            Wait::TagAdded(tag) => Wait::TagAdded(self.tag(tag)?),
            Wait::TagRemoved(tag) => Wait::TagRemoved(self.tag(tag)?),
            Wait::Attribute {
                attribute,
                at_least,
                at_most,
            } => Wait::Attribute {
                attribute: Attribute(self.attributes.get(attribute.index())?.index?),
                at_least,
                at_most,
            },
        })
    }
}
