//! Compiled start-up sets.

use super::{Amount, Effect, Resolver};
use crate::{AbilityId, Attribute, EffectId, SetDef, Tag};
use std::collections::BTreeMap;

pub(crate) struct Set {
    pub attributes: Vec<(Attribute, Amount)>,
    pub tags: Vec<Tag>,
    pub effects: Vec<EffectId>,
    pub abilities: Vec<AbilityId>,
}

/// `ranks` orders each attribute after its bounds.
pub(crate) fn compile_set(
    def: &SetDef,
    ranks: &BTreeMap<Attribute, u32>,
    effects: &[Effect],
    names: &mut Resolver,
) -> Set {
    let mut attributes: Vec<_> = def
        .attributes
        .iter()
        .map(|(name, def)| (names.attribute(name), names.standalone_amount(def)))
        .collect();
    attributes.sort_by_key(|entry| ranks.get(&entry.0));
    Set {
        attributes,
        tags: names.tags(&def.tags),
        effects: def
            .effects
            .iter()
            .map(|name| names.effect_with_numbers(name, effects, &[]))
            .collect(),
        abilities: def
            .abilities
            .iter()
            .map(|name| names.ability(name))
            .collect(),
    }
}
