//! The list of names that a saved state carries.

use super::Names;
use crate::NameKind;
use std::collections::BTreeMap;

/// The names behind a library's indices, with their fingerprints.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Manifest {
    pub tags: Vec<String>,
    pub attributes: Vec<(String, u64)>,
    pub effects: Vec<(String, u64)>,
    pub abilities: Vec<(String, u64)>,
    pub sound_groups: Vec<(String, u64)>,
}

impl Manifest {
    pub fn new(names: &Names, fingerprints: &BTreeMap<NameKind, Vec<u64>>) -> Self {
        let list = |kind| {
            names
                .list(kind)
                .iter()
                .cloned()
                .zip(fingerprints.get(&kind).into_iter().flatten().copied())
                .collect()
        };
        Self {
            tags: names.list(NameKind::Tag).to_vec(),
            attributes: list(NameKind::Attribute),
            effects: list(NameKind::Effect),
            abilities: list(NameKind::Ability),
            sound_groups: list(NameKind::SoundGroup),
        }
    }

    pub fn definitions(&self) -> impl Iterator<Item = (NameKind, &str, u64)> {
        let lists = [
            (NameKind::Attribute, &self.attributes),
            (NameKind::Effect, &self.effects),
            (NameKind::Ability, &self.abilities),
            (NameKind::SoundGroup, &self.sound_groups),
        ];
        lists.into_iter().flat_map(|(kind, list)| {
            list.iter()
                .map(move |entry| (kind, entry.0.as_str(), entry.1))
        })
    }
}
