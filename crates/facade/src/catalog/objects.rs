//! Resolves the names in the kinds of smart object.

use super::{Catalog, Draft};
use crate::base::{DefinitionErrors, Section};
use crate::objects::{ObjectDef, ObjectNames};

impl Draft {
    pub(super) fn check_objects(
        &self,
        catalog: &mut Catalog,
        errors: &mut DefinitionErrors,
    ) -> Option<()> {
        let names = ObjectNames {
            library: &catalog.library,
            montages: &catalog.animation.montages,
            trees: &catalog.trees,
            archetypes: &catalog.classes,
        };
        let placeholder = names.check(0, &ObjectDef::default()).ok()?;
        catalog.objects = self.objects.map(|name, def| {
            let check = || names.check(self.objects.resolve(name)?, def);
            (errors.attempt(Section::Object, name, check)).unwrap_or_else(|| placeholder.clone())
        });
        let reaches = catalog.objects.iter().map(|(_, kind)| kind.entrance_reach);
        catalog.entrance_reach = reaches.fold(0.0, f32::max);
        Some(())
    }
}
