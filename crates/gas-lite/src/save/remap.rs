//! Translates the indices of a saved state into those of a library.

use super::Manifest;
use crate::{spec::Values, *};

/// A saved name's index in the library, and whether its definition has changed.
#[derive(Clone, Copy)]
pub(super) struct Mapping<'a> {
    pub name: &'a str,
    pub index: Option<u16>,
    pub changed: bool,
}

pub(super) struct Remap<'a, Id> {
    pub library: &'a Library<Id>,
    pub tags: Vec<Mapping<'a>>,
    pub attributes: Vec<Mapping<'a>>,
    pub effects: Vec<Mapping<'a>>,
    pub abilities: Vec<Mapping<'a>>,
    pub sound_groups: Vec<Mapping<'a>>,
}

pub(super) fn ensure(holds: bool, otherwise: &'static str) -> Result<(), RestoreError> {
    if holds {
        Ok(())
    } else {
        Err(RestoreError::Damaged(otherwise))
    }
}

/// Replaces `former` with `current`, unless that is there too. Returns whether it did.
pub(super) fn rename<'a>(
    names: impl Iterator<Item = &'a mut String>,
    former: &str,
    current: &str,
) -> bool {
    let mut found: Vec<_> = names
        .filter(|name| *name == former || *name == current)
        .collect();
    match &mut found[..] {
        [name] if *name == former => **name = current.into(),
        _ => return false,
    }
    true
}

pub(super) fn mapping<'a>(
    mappings: &[Mapping<'a>],
    index: usize,
) -> Result<Mapping<'a>, RestoreError> {
    mappings
        .get(index)
        .copied()
        .ok_or(RestoreError::Damaged("an index has no name"))
}

impl<'a, Id: ActorId> Remap<'a, Id> {
    pub fn new(library: &'a Library<Id>, manifest: &'a Manifest) -> Self {
        let mappings = |kind, list: &'a [(String, u64)]| {
            let one = |(name, fingerprint): &'a (String, u64)| Mapping {
                name,
                index: library.names.find(kind, name),
                changed: !library.is_unchanged(kind, name, *fingerprint),
            };
            list.iter().map(one).collect()
        };
        let tag = |name: &'a String| Mapping {
            name,
            index: library.names.find(NameKind::Tag, name),
            changed: false,
        };
        Self {
            library,
            tags: manifest.tags.iter().map(tag).collect(),
            attributes: mappings(NameKind::Attribute, &manifest.attributes),
            effects: mappings(NameKind::Effect, &manifest.effects),
            abilities: mappings(NameKind::Ability, &manifest.abilities),
            sound_groups: mappings(NameKind::SoundGroup, &manifest.sound_groups),
        }
    }

    pub fn tag(&self, saved: Tag) -> Option<Tag> {
        self.tags.get(saved.index())?.index.map(Tag)
    }

    /// New attributes take their defaults. An empty list stays empty.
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
        for (mapping, value) in self.attributes.iter().zip(saved) {
            if let Some(index) = mapping.index {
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
