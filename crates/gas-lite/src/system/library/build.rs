//! Validates definitions, and compiles them into a library.

use super::registry::Factories;
use crate::{
    compiled::{Ability, AttributeRules, Effect, Manifest, attribute, compile_set, fingerprint},
    *,
};
use std::{collections::BTreeMap, fmt::Debug, sync::Arc};

/// The most disabling tags. Every ability keeps its own list of them.
const MAX_DISABLING_TAGS: usize = 1024;

/// A resolver that also computes the fingerprint of each definition that it compiles.
struct Builder {
    names: Resolver,
    curves: Vec<Curve>,
    fingerprints: BTreeMap<NameKind, Vec<u64>>,
}

impl Builder {
    fn each<D: Debug, T>(
        &mut self,
        kind: NameKind,
        defs: &[D],
        name: fn(&D) -> &str,
        mut compile: impl FnMut(&D, &mut Resolver) -> T,
    ) -> Vec<T> {
        let one = |def| {
            self.names.enter(kind, name(def));
            let compiled = compile(def, &mut self.names);
            let print = self.fingerprint(def);
            self.fingerprints.entry(kind).or_default().push(print);
            compiled
        };
        defs.iter().map(one).collect()
    }

    /// The fingerprint of the definition that was just compiled.
    fn fingerprint(&self, def: &impl Debug) -> u64 {
        let used = self.names.curves_used.iter();
        fingerprint::of(def, used.filter_map(|id| self.curves.get(id.index())))
    }

    fn effect(&mut self, def: &EffectDef) -> Effect {
        self.names.enter(NameKind::Effect, &def.name);
        let mut effect = Effect::compile(def, &mut self.names);
        let mut hashed = def.clone();
        let [print, former] = fingerprint::period_rules(def).map(|rule| {
            hashed.stacking.period = rule;
            self.fingerprint(&hashed)
        });
        self.fingerprints
            .entry(NameKind::Effect)
            .or_default()
            .push(print);
        effect.v1_fingerprint = former;
        effect
    }

    /// Makes shared settings part of every fingerprint of a kind.
    fn mix_in(&mut self, kind: NameKind, settings: &[String]) {
        let text = settings.join(" ");
        for print in self.fingerprints.entry(kind).or_default() {
            *print = xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), *print);
        }
    }

    fn instantiate<T>(&mut self, kind: NameKind, factories: &Factories<T>) -> Vec<T> {
        factories
            .iter()
            .map(|(name, make)| {
                self.names.enter(kind, name);
                make(&mut self.names)
            })
            .collect()
    }

    fn declare<Id>(&mut self, defs: &Definitions, registry: &Registry<Id>) {
        for tag in &defs.tags {
            self.names.enter(NameKind::Tag, tag);
            self.names.tag(tag);
        }
        self.names.declared_tags_only = defs.require_declared_tags;
        let named = (defs
            .attributes
            .iter()
            .map(|def| (NameKind::Attribute, def.name.as_str())))
        .chain(
            defs.effects
                .iter()
                .map(|def| (NameKind::Effect, def.name.as_str())),
        )
        .chain(
            defs.abilities
                .iter()
                .map(|def| (NameKind::Ability, def.name.as_str())),
        )
        .chain(
            defs.sets
                .iter()
                .map(|def| (NameKind::Set, def.name.as_str())),
        )
        .chain(
            defs.sound_groups
                .iter()
                .map(|def| (NameKind::SoundGroup, def.name.as_str())),
        )
        .chain(registry.names());
        for (kind, name) in named {
            self.names.enter(kind, name);
            self.names.declare(kind, name);
        }
    }

    /// Returns whether every table could be read.
    fn read_curves(&mut self, tables: &[CurveTableDef]) -> bool {
        let mut all_read = true;
        for def in tables {
            self.names.enter(NameKind::CurveTable, &def.name);
            match crate::curve_csv::read(&def.csv, def.interpolation) {
                Ok((label, table)) => {
                    self.names.note_table_label(label);
                    for (name, curve) in table.curves {
                        self.names.declare(NameKind::Curve, &name);
                        self.curves.push(curve);
                    }
                }
                Err(error) => {
                    self.names.report(Problem::Csv(error));
                    all_read = false;
                }
            }
        }
        all_read
    }
}

impl<Id: ActorId> Library<Id> {
    /// Builds a library that uses no registered code.
    ///
    /// # Errors
    /// Every mistake in the definitions.
    pub fn new(defs: &Definitions) -> Result<Arc<Self>, BuildError> {
        Self::with_registry(defs, &Registry::new())
    }

    /// Builds a library whose definitions may name the game's own code.
    ///
    /// # Errors
    /// Every mistake in the definitions, and in the names that the code looks up.
    pub fn with_registry(
        defs: &Definitions,
        registry: &Registry<Id>,
    ) -> Result<Arc<Self>, BuildError> {
        let mut b = Builder {
            names: Resolver::new(Arc::default()),
            curves: Vec::new(),
            fingerprints: BTreeMap::new(),
        };
        b.declare(defs, registry);
        let curves_read = b.read_curves(&defs.curve_tables);
        b.names.enter(NameKind::Tag, "disabling_tags");
        let mut disabling_tags = b.names.tags(&defs.disabling_tags);
        let are_few = disabling_tags.len() <= MAX_DISABLING_TAGS;
        b.names
            .require(are_few, "disabling_tags", "may be at most 1,024");
        disabling_tags.truncate(MAX_DISABLING_TAGS);
        let mut attributes = b.each(
            NameKind::Attribute,
            &defs.attributes,
            |def| &def.name,
            AttributeRules::compile,
        );
        let bound_order = attribute::link(&mut attributes, &defs.attributes, &mut b.names);
        let effects: Vec<_> = defs.effects.iter().map(|def| b.effect(def)).collect();
        let abilities = b.each(
            NameKind::Ability,
            &defs.abilities,
            |def| &def.name,
            |def, names| Ability::compile(def, &effects, &disabling_tags, names),
        );
        b.mix_in(NameKind::Ability, &defs.disabling_tags);
        let ranks: BTreeMap<_, _> = bound_order.iter().copied().zip(0..).collect();
        let sets = b.each(
            NameKind::Set,
            &defs.sets,
            |def| &def.name,
            |def, names| compile_set(def, &ranks, &effects, names),
        );
        let sound_groups = b.each(
            NameKind::SoundGroup,
            &defs.sound_groups,
            |def| &def.name,
            check_sound_group,
        );
        let magnitudes = b.instantiate(NameKind::Magnitude, &registry.magnitudes);
        let executions = b.instantiate(NameKind::Execution, &registry.executions);
        let hooks = b.instantiate(NameKind::Hook, &registry.hooks);
        let custom_abilities = b.instantiate(NameKind::CustomAbility, &registry.abilities);
        if !curves_read {
            // The unknown curves may well be in the table that could not be read.
            b.names.mistakes.retain(|mistake| {
                !matches!(
                    mistake.problem,
                    Problem::Unknown {
                        kind: NameKind::Curve,
                        ..
                    }
                )
            });
        }
        let names = b.names.finish()?;
        Ok(Arc::new(Self {
            manifest: Arc::new(Manifest::new(&names, &b.fingerprints)),
            default_values: attribute::defaults(&attributes, &bound_order),
            names,
            fingerprints: b.fingerprints,
            curves: b.curves,
            disabling_tags,
            attributes,
            bound_order,
            effects,
            abilities,
            sets,
            sound_groups,
            magnitudes,
            executions,
            hooks,
            custom_abilities,
        }))
    }
}

fn check_sound_group(def: &SoundGroupDef, names: &mut Resolver) -> SoundGroupDef {
    names.require(def.max_count > 0, "max_count", "must be at least 1");
    names.at_least("retrigger_time", def.retrigger_time, 0.0);
    def.clone()
}
