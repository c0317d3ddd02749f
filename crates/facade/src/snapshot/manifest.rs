//! The name and fingerprint of every definition, which give the exact form's indices their meaning.

use serde::{Deserialize, Serialize};

use super::SnapshotError;
use crate::defs::{Game, fingerprint};
use crate::gas_lite::NameKind;
use crate::nodes::Definitions;

/// Names and fingerprints, in order of index.
pub(super) type List = Vec<(String, u64)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(super) archetypes: List,
    pub(super) montages: List,
    schemas: List,
    filters: List,
    pub(super) tags: List,
    /// By kind. No index of the facade's refers to these.
    others: Vec<(String, List)>,
}

fn list<'a>(entries: impl Iterator<Item = (&'a str, u64)>) -> List {
    entries
        .map(|(name, print)| (name.to_owned(), print))
        .collect()
}

impl Manifest {
    pub fn of<G: Game>(definitions: &Definitions<G>) -> Self {
        let (catalog, behaviors) = (&*definitions.catalog, &*definitions.behaviors);
        let library = catalog.abilities();
        let of_library = |kind: NameKind| {
            let print = |name| library.fingerprint(kind, name).unwrap_or(0);
            list(
                library
                    .names(kind)
                    .iter()
                    .map(|name| (&**name, print(name))),
            )
        };
        let prints = |prints: &mut dyn Iterator<Item = u64>,
                      names: &mut dyn Iterator<Item = &str>| {
            list(names.zip(prints))
        };
        let others = [
            (
                "tree",
                prints(
                    &mut behaviors.trees.iter().map(|tree| tree.fingerprint()),
                    &mut catalog.trees.names(),
                ),
            ),
            (
                "query",
                list(
                    behaviors
                        .queries
                        .iter()
                        .map(|(name, query)| (name, query.fingerprint())),
                ),
            ),
            (
                "sound",
                list(
                    catalog
                        .sounds
                        .iter()
                        .map(|(name, sound)| (name, fingerprint(&sound.def))),
                ),
            ),
            ("attribute", of_library(NameKind::Attribute)),
            ("effect", of_library(NameKind::Effect)),
            ("ability", of_library(NameKind::Ability)),
            ("start-up set", of_library(NameKind::Set)),
            ("sound group", of_library(NameKind::SoundGroup)),
            ("setting", catalog.other_fingerprints.clone()),
        ];
        let schemas = catalog.schemas.iter().map(|(name, schema)| {
            let keys = schema
                .keys()
                .iter()
                .map(|key| (key.name(), key.kind(), key.variants(), key.is_synced()));
            (name, fingerprint(&keys.collect::<Vec<_>>()))
        });
        Self {
            archetypes: list(
                catalog
                    .kinds
                    .iter()
                    .map(|(name, kind)| (name, kind.fingerprint)),
            ),
            montages: list(
                catalog
                    .montages
                    .iter()
                    .map(|(name, montage)| (name, montage.fingerprint)),
            ),
            schemas: list(schemas),
            filters: list(
                catalog
                    .filter_names
                    .iter()
                    .map(|(name, print)| (name, *print)),
            ),
            tags: of_library(NameKind::Tag),
            others: others.map(|(kind, list)| (kind.to_owned(), list)).into(),
        }
    }

    fn lists(&self) -> impl Iterator<Item = (&str, &List)> {
        let indexed = [
            ("archetype", &self.archetypes),
            ("montage", &self.montages),
            ("schema", &self.schemas),
            ("filter", &self.filters),
            ("tag", &self.tags),
        ];
        indexed
            .into_iter()
            .chain(self.others.iter().map(|(kind, list)| (&**kind, list)))
    }

    /// The fingerprint of a definition of one of the kinds that [`lists`](Self::lists) names.
    pub(super) fn fingerprint(&self, kind: &str, name: &str) -> Option<u64> {
        let (_, list) = self.lists().find(|(held, _)| *held == kind)?;
        list.iter()
            .find_map(|(held, print)| (held == name).then_some(*print))
    }

    /// Names the first definition that is not the same in both.
    pub fn require_same(&self, other: &Self) -> Result<(), SnapshotError> {
        if self == other {
            return Ok(());
        }
        for ((kind, ours), (_, theirs)) in self.lists().zip(other.lists()) {
            let only_in =
                |one: &List, other: &List| one.iter().find(|entry| !other.contains(entry)).cloned();
            if let Some((name, _)) = only_in(ours, theirs).or_else(|| only_in(theirs, ours)) {
                return Err(SnapshotError::Changed {
                    kind: kind.to_owned(),
                    name,
                });
            }
        }
        Ok(())
    }
}
