//! Resolves the names in the kinds of squad.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Catalog, Draft};
use crate::base::{Archetype, DefinitionErrors, Fault, Section};
use crate::squads::{SquadDef, SquadKind};

impl Draft {
    pub(super) fn check_squads(
        &self,
        catalog: &mut Catalog,
        errors: &mut DefinitionErrors,
    ) -> Option<()> {
        let placeholder = SquadKind::new(&SquadDef::default(), &catalog.classes).ok()?;
        let mut listed = BTreeMap::new();
        catalog.squads = self.squads.map(|name, def| {
            let check = || {
                for member in &def.members {
                    let first = listed.entry(member.clone()).or_insert(name.to_owned());
                    if first != name {
                        let cause = format!("`{member}` is already a member of `{first}`");
                        return Err(Fault::about(member, cause));
                    }
                }
                SquadKind::new(def, &catalog.classes)
            };
            (errors.attempt(Section::Squad, name, check)).unwrap_or_else(|| placeholder.clone())
        });
        catalog.is_whole &= errors.0.is_empty();
        Some(())
    }

    /// The archetype of this name, with what it needs as a member of its kind of squad.
    pub(super) fn equipped_for_squad<'a>(
        &self,
        name: &str,
        def: &'a Archetype,
    ) -> Cow<'a, Archetype> {
        // A long line of ancestors costs nothing where there are no squads.
        let own = self
            .archetypes
            .index(name)
            .filter(|_| self.squads.len() > 0);
        let mut line = std::iter::successors(own, |&index| self.archetypes[index].1);
        let squad = line.find_map(|index| {
            let is_listed = |member: &String| **member == **self.archetypes.name(index);
            (self.squads.iter()).find(|(_, squad)| squad.members.iter().any(is_listed))
        });
        let mut def = Cow::Borrowed(def);
        if let Some((_, squad)) = squad {
            squad.equip(def.to_mut());
        }
        def
    }
}
