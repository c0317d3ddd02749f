//! The name and fingerprint of every definition, which give the exact form's indices their meaning.

use serde::{Deserialize, Serialize};

use crate::base::{SnapshotError, Table, fingerprint};
use crate::blackboard::Schema;
use crate::brain::{Definitions, Game};
use crate::gas_lite::NameKind;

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

fn list<T>(table: &Table<T>, print: impl Fn(&T) -> u64) -> List {
    let entry = |(name, value): (&str, _)| (name.to_owned(), print(value));
    table.iter().map(entry).collect()
}

fn schema_fingerprint(schema: &Schema) -> u64 {
    let keys = schema.keys().iter();
    let keys = keys.map(|key| (key.name(), key.kind(), key.variants(), key.is_synced()));
    fingerprint(&keys.collect::<Vec<_>>())
}

impl Manifest {
    pub fn of<G: Game>(definitions: &Definitions<G>) -> Self {
        let (catalog, behaviors) = (&*definitions.catalog, &*definitions.behaviors);
        let (library, animation) = (catalog.abilities(), &catalog.animation);
        let of_library = |kind: NameKind| -> List {
            let entry =
                |name: &String| (name.clone(), library.fingerprint(kind, name).unwrap_or(0));
            library.names(kind).iter().map(entry).collect()
        };
        let trees = catalog.trees.names().map(String::from);
        let trees = trees.zip(behaviors.trees.iter().map(|tree| tree.fingerprint()));
        let others = [
            ("tree", trees.collect()),
            ("query", list(&behaviors.queries, |it| it.fingerprint())),
            ("sound", list(&animation.sounds, |it| fingerprint(&it.def))),
            ("object", list(&catalog.objects, |it| it.fingerprint)),
            ("squad", list(&catalog.squads, |it| it.fingerprint)),
            ("attribute", of_library(NameKind::Attribute)),
            ("effect", of_library(NameKind::Effect)),
            ("ability", of_library(NameKind::Ability)),
            ("start-up set", of_library(NameKind::Set)),
            ("sound group", of_library(NameKind::SoundGroup)),
            ("setting", catalog.other_fingerprints.clone()),
        ];
        Self {
            archetypes: list(&catalog.kinds, |kind| kind.fingerprint),
            montages: list(&animation.montages, |montage| montage.fingerprint),
            schemas: list(&catalog.schemas, schema_fingerprint),
            filters: list(&catalog.terrain.filter_names, |print| *print),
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
