//! The validated, immutable form of a game's definitions and registered code.
//!
//! It is inside `system` because each needs the other: a system runs on a library, and the
//! library's hooks and custom abilities are called with the system.

mod build;
pub(super) mod calculation;
pub(super) mod registry;

use self::registry::{ExecutionFn, HookFn, MagnitudeFn};
use crate::{
    compiled::{Ability, AttributeRules, Effect, Manifest, Names, Set},
    spec::Values,
    *,
};
use std::{collections::BTreeMap, sync::Arc};

/// Validated definitions, shared by every [`System`] that uses them.
///
/// Look names up once and keep the handles. Tags ignore ASCII case; other names do not.
pub struct Library<Id> {
    pub(crate) names: Arc<Names>,
    pub(crate) manifest: Arc<Manifest>,
    fingerprints: BTreeMap<NameKind, Vec<u64>>,
    pub(crate) curves: Vec<Curve>,
    pub(crate) disabling_tags: Vec<Tag>,
    pub(crate) attributes: Vec<AttributeRules>,
    /// Every attribute, each after its bounds.
    pub(crate) bound_order: Vec<Attribute>,
    pub(crate) default_values: Values,
    pub(crate) effects: Vec<Effect>,
    pub(crate) abilities: Vec<Ability>,
    pub(crate) sets: Vec<Set>,
    pub(crate) sound_groups: Vec<SoundGroupDef>,
    pub(crate) magnitudes: Vec<MagnitudeFn<Id>>,
    pub(crate) executions: Vec<ExecutionFn<Id>>,
    pub(crate) hooks: Vec<HookFn<Id>>,
    pub(crate) custom_abilities: Vec<Box<dyn CustomAbility<Id>>>,
}

impl<Id> std::fmt::Debug for Library<Id> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Library")
            .field("effects", &self.names(NameKind::Effect))
            .field("abilities", &self.names(NameKind::Ability))
            .finish_non_exhaustive()
    }
}

macro_rules! lookups {
    ($($handle:ident, $kind:ident, $find:ident, $name:ident, $noun:literal;)*) => {$(
        #[doc = concat!("The ", $noun, " with this name.")]
        pub fn $find(&self, name: &str) -> Option<$handle> {
            self.names.find(NameKind::$kind, name).map($handle)
        }

        #[doc = concat!("The ", $noun, "'s name; empty if this library has no such handle.")]
        pub fn $name(&self, handle: $handle) -> &str {
            self.names(NameKind::$kind).get(handle.index()).map_or("", String::as_str)
        }
    )*};
}

impl<Id> Library<Id> {
    lookups! {
        Tag, Tag, tag, tag_name, "tag";
        Attribute, Attribute, attribute, attribute_name, "attribute";
        EffectId, Effect, effect, effect_name, "effect";
        AbilityId, Ability, ability, ability_name, "ability";
        SetId, Set, set, set_name, "start-up set";
        CurveId, Curve, curve, curve_name, "curve";
        MontageId, Montage, montage, montage_name, "montage";
        SoundGroupId, SoundGroup, sound_group, sound_group_name, "sound group";
    }

    /// Every name of a kind, in the order of their indices.
    pub fn names(&self, kind: NameKind) -> &[String] {
        self.names.list(kind)
    }

    /// The tag hierarchy.
    pub fn tags(&self) -> &TagTable {
        &self.names.tags
    }

    /// A curve's value at a level.
    pub fn curve_at(&self, curve: CurveId, level: f32) -> Option<f32> {
        Some(self.curves.get(curve.index())?.at(level))
    }

    /// The tags that describe an ability.
    pub fn ability_tags(&self, ability: AbilityId) -> Option<&TagSet> {
        Some(&self.abilities.get(ability.index())?.tags)
    }

    /// An effect's asset and granted tags.
    pub fn effect_tags(&self, effect: EffectId) -> Option<&TagSet> {
        Some(&self.effects.get(effect.index())?.tags)
    }

    /// A hash of an attribute, effect, ability, set or sound group, with the curves that it reads.
    /// An ability's hash includes the disabling tags. It does not depend on other definitions, or
    /// on registered code.
    pub fn fingerprint(&self, kind: NameKind, name: &str) -> Option<u64> {
        self.fingerprints
            .get(&kind)?
            .get(usize::from(self.names.find(kind, name)?))
            .copied()
    }

    /// Whether a definition is unchanged since it had the [`fingerprint`](Self::fingerprint)
    /// `saved`, in this release or an earlier one.
    pub fn is_unchanged(&self, kind: NameKind, name: &str, saved: u64) -> bool {
        let effect = self.effect(name).filter(|_| kind == NameKind::Effect);
        self.fingerprint(kind, name) == Some(saved)
            || effect.is_some_and(|id| self.effects[id.index()].v1_fingerprint == saved)
    }

    /// Resolves a recipe for specs.
    ///
    /// # Errors
    /// Its mistakes, which are reported under its effect's name. Its tags must already be in the
    /// library.
    pub fn recipe(&self, def: &RecipeDef) -> Result<Recipe, BuildError> {
        self.resolve(NameKind::Effect, &def.effect, |names| {
            names.recipe(&def.effect, &def.set_by_caller)
        })
    }

    /// Resolves a tag query.
    ///
    /// # Errors
    /// Each tag that is not in the library.
    pub fn query(&self, def: &QueryDef) -> Result<Query, BuildError> {
        self.resolve(NameKind::Tag, "query", |names| names.query(def, 0))
    }

    fn resolve<T>(
        &self,
        kind: NameKind,
        name: &str,
        compile: impl FnOnce(&mut Resolver) -> T,
    ) -> Result<T, BuildError> {
        let mut names = Resolver::new(self.names.clone());
        names.declared_tags_only = true;
        names.enter(kind, name);
        let compiled = compile(&mut names);
        names.finish().map(|_| compiled)
    }
}
