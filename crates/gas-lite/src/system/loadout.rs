//! Brings living actors in line with start-up sets that have changed.

use super::Slot;
use crate::*;
use std::{collections::BTreeMap, sync::Arc};

/// What a new actor starts with, by name. Keep it with a save, so that
/// [`System::change_loadout`] can tell what a patch has added and removed.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Loadout {
    /// The base value of each attribute.
    #[cfg_attr(feature = "serde", serde(with = "pairs"))]
    pub bases: BTreeMap<String, f32>,
    /// The count of each loose tag.
    #[cfg_attr(feature = "serde", serde(with = "pairs"))]
    pub tags: BTreeMap<String, u32>,
    /// The level of each lasting effect that no ability applied.
    #[cfg_attr(feature = "serde", serde(with = "pairs"))]
    pub effects: BTreeMap<String, f32>,
    /// The level of each ability that no effect granted.
    #[cfg_attr(feature = "serde", serde(with = "pairs"))]
    pub abilities: BTreeMap<String, f32>,
}

/// Writes a map as a list of pairs, so that in a lasting save every map is a struct.
#[cfg(feature = "serde")]
mod pairs {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use std::collections::BTreeMap;

    pub fn serialize<T: Serialize, S: Serializer>(
        map: &BTreeMap<String, T>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<BTreeMap<String, T>, D::Error> {
        Vec::deserialize(from).map(BTreeMap::from_iter)
    }
}

impl<Id: ActorId> System<Id> {
    /// What an actor has now. Call it on one that has just been given its sets.
    pub fn loadout(&self, actor: Id) -> Option<Loadout> {
        let (actor, library) = (&self.actors[self.slot(actor).ok()?], &self.library);
        let attributes = library.names(NameKind::Attribute).iter().cloned();
        let effects = actor.effects.iter().map(|active| &active.spec);
        let grants = actor.grants.iter();
        Some(Loadout {
            bases: (attributes.zip(actor.values.iter().map(|value| value.base))).collect(),
            tags: (actor.loose.iter())
                .map(|&(tag, count)| (library.tag_name(tag).into(), count))
                .collect(),
            effects: (effects.filter(|spec| spec.ability.is_none()))
                .map(|spec| (library.effect_name(spec.effect).into(), spec.level))
                .collect(),
            abilities: (grants.filter(|grant| grant.from_effect.is_none()))
                .map(|grant| (library.ability_name(grant.ability).into(), grant.level))
                .collect(),
        })
    }

    /// Gives an actor what only `new` has, and takes away and lists what only `old` has.
    ///
    /// What play has changed stays: a base value or a level takes its new number only if it still
    /// has the old one, and an ability that was revoked or an effect that ran out does not return.
    ///
    /// # Errors
    /// The actor is unknown.
    pub fn change_loadout(
        &mut self,
        actor: Id,
        old: &Loadout,
        new: &Loadout,
    ) -> Result<Vec<Dropped<Id>>, Refusal> {
        let (slot, library) = (self.slot(actor)?, Arc::clone(&self.library));
        // Read first, since the other changes can move the bounds.
        let bases = self.new_bases(slot, old, new);
        let tags = self.change_tags(actor, &old.tags, &new.tags);
        let effects = self.change_effects(slot, &old.effects, &new.effects);
        let abilities = self.change_grants(slot, &old.abilities, &new.abilities)?;
        for attribute in &library.bound_order {
            if let Some(&base) = bases.get(attribute) {
                self.set_base(actor, *attribute, base)?;
            }
        }
        let withdrawn = [
            (NameKind::Tag, tags),
            (NameKind::Effect, effects),
            (NameKind::Ability, abilities),
        ];
        let dropped = withdrawn.into_iter().flat_map(|(kind, names)| {
            names.into_iter().map(move |name| Dropped {
                actor,
                kind,
                name,
                run: None,
                reason: DropReason::Withdrawn,
            })
        });
        Ok(dropped.collect())
    }

    fn new_bases(&self, slot: Slot, old: &Loadout, new: &Loadout) -> BTreeMap<Attribute, f32> {
        let changed = new.bases.iter().filter_map(|(name, &base)| {
            let attribute = self.library.attribute(name)?;
            let held = self.actors[slot].values[attribute.index()].base;
            let is_untouched = old.bases.get(name).is_none_or(|&former| former == held);
            (is_untouched && base != held).then_some((attribute, base))
        });
        changed.collect()
    }

    /// This and the next two return the names of what they took away.
    fn change_tags(
        &mut self,
        actor: Id,
        old: &BTreeMap<String, u32>,
        new: &BTreeMap<String, u32>,
    ) -> Vec<String> {
        // By handle, since a tag's name may be written in another case.
        let mut changes = BTreeMap::<Tag, i64>::new();
        for (list, sign) in [(old, -1), (new, 1)] {
            for (name, &count) in list {
                if let Some(tag) = self.library.tag(name) {
                    *changes.entry(tag).or_default() += sign * i64::from(count);
                }
            }
        }
        let mut withdrawn = Vec::new();
        for (tag, change) in changes {
            (0..change).for_each(|_| _ = self.add_tag(actor, tag));
            let removals = (change..0).take_while(|_| self.remove_tag(actor, tag));
            if removals.count() > 0 {
                withdrawn.push(self.library.tag_name(tag).into());
            }
        }
        withdrawn
    }

    fn change_effects(
        &mut self,
        slot: Slot,
        old: &BTreeMap<String, f32>,
        new: &BTreeMap<String, f32>,
    ) -> Vec<String> {
        let (actor, mut withdrawn) = (self.actors[slot].id, Vec::new());
        for (name, before, after) in differences(old, new) {
            let Some(effect) = self.library.effect(name) else {
                continue;
            };
            let given = self.actors[slot].effects.iter().find(|active| {
                let spec = &active.spec;
                (spec.effect, spec.source, spec.ability) == (effect, Some(actor), None)
                    && Some(spec.level) == before
            });
            let had_it = (given.map(|active| active.id))
                .is_some_and(|active| self.remove_stacks(actor, active, 1));
            match after {
                Some(level) if had_it || before.is_none() => self.then_drain_queue(|system| {
                    system.apply_or_report(slot, &system.spec_of(slot, effect, level));
                }),
                None if had_it => withdrawn.push(name.clone()),
                _ => {}
            }
        }
        withdrawn
    }

    fn change_grants(
        &mut self,
        slot: Slot,
        old: &BTreeMap<String, f32>,
        new: &BTreeMap<String, f32>,
    ) -> Result<Vec<String>, Refusal> {
        let (actor, mut withdrawn) = (self.actors[slot].id, Vec::new());
        for (name, before, after) in differences(old, new) {
            let Some(ability) = self.library.ability(name) else {
                continue;
            };
            let mut grants = self.actors[slot].grants.iter().copied();
            let held = grants.find(|grant| grant.ability == ability && grant.from_effect.is_none());
            match (held, after) {
                (None, Some(level)) if before.is_none() => _ = self.grant(actor, ability, level)?,
                (Some(grant), Some(level)) if Some(grant.level) == before => {
                    self.set_level(actor, grant.id, level)?;
                }
                (Some(grant), None) => {
                    self.revoke(actor, grant.id);
                    withdrawn.push(name.clone());
                }
                _ => {}
            }
        }
        Ok(withdrawn)
    }
}

/// Each name whose level differs, with the old level and the new. Those that are gone come first,
/// so that they cannot block their replacements.
fn differences<'a>(
    old: &'a BTreeMap<String, f32>,
    new: &'a BTreeMap<String, f32>,
) -> impl Iterator<Item = (&'a String, Option<f32>, Option<f32>)> {
    let gone = old.keys().filter(|name| !new.contains_key(*name));
    gone.chain(new.keys())
        .map(|name| (name, old.get(name).copied(), new.get(name).copied()))
        .filter(|(_, before, after)| before != after)
}
