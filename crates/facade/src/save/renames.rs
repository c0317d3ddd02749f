//! Replaces former names in a lasting save with the current ones.

use std::collections::BTreeMap;

use super::Lasting;
use crate::base::ActorId;
use crate::blackboard::{SavedKeys, SavedValue, Schema};
use crate::catalog::Catalog;

impl Lasting {
    /// Returns whether the save had any of them.
    pub(super) fn rename_archetypes(&mut self, catalog: &Catalog) -> bool {
        let actors = self.actors.actors.iter_mut().map(|it| &mut it.archetype);
        let controllers = self.brains.controllers.iter_mut();
        let controllers = controllers.map(|it| &mut it.archetype);
        let summons = (self.combat.summons.iter_mut()).map(|it| &mut it.def.archetype);
        let mut has_renamed = false;
        for name in (actors.chain(controllers).chain(summons)).chain(&mut self.brains.archetypes) {
            let current = catalog.renames.archetype(name).to_owned();
            has_renamed |= current != *name;
            *name = current;
        }
        has_renamed
    }

    /// Returns whether the save had any of them.
    pub(super) fn rename_attributes(&mut self, catalog: &Catalog) -> bool {
        let renames = catalog.renames.attributes();
        let found =
            renames.filter(|(former, current)| self.combat.rename_attribute(former, current));
        found.count() > 0
    }

    /// After the archetypes, which give the schemas.
    pub(super) fn rename_keys(&mut self, catalog: &Catalog) {
        let mut schemas = BTreeMap::new();
        for controller in &mut self.brains.controllers {
            if let Some(kind) = catalog.kinds.index(&controller.archetype) {
                let schema = &catalog.kinds[kind].schema;
                rename_keys(&mut controller.keys, catalog, |_| Some(schema));
                schemas.extend(controller.actor.map(|actor| (actor, schema)));
            }
        }
        rename_keys(&mut self.brains.synced, catalog, |value| {
            catalog.schema(value.declared_by()?).ok()
        });
        for held in &mut self.queries.runs {
            if let (Some(key), Some(schema)) = (&mut held.what.into, schemas.get(&held.actor))
                && let Some(current) = catalog.renamed_key(schema, key)
            {
                *key = current.into();
            }
        }
    }
}

/// A key whose current name is saved too is left, and so is listed as dropped.
fn rename_keys<'a>(
    keys: &mut SavedKeys<ActorId>,
    catalog: &Catalog,
    schema_of: impl Fn(&SavedValue<ActorId>) -> Option<&'a Schema>,
) {
    let values = keys.values_mut();
    for index in 0..values.len() {
        let value = &values[index];
        let current = schema_of(value).and_then(|schema| catalog.renamed_key(schema, &value.key));
        let is_free = |name: &&str| {
            (values.iter()).all(|it| (&*it.key, it.declared_by()) != (*name, value.declared_by()))
        };
        if let Some(current) = current.filter(is_free) {
            values[index].key = current.into();
        }
    }
}
