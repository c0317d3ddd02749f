//! Compiled effects.

use super::{Amount, Resolver};
use crate::{
    time::{self, Nanos},
    *,
};

/// The shortest period, in seconds. It limits the work in one update.
pub(crate) const MIN_PERIOD: f32 = 0.001;

pub(crate) struct Modifier {
    pub attribute: Attribute,
    pub op: Op,
    pub amount: Amount,
}

pub(crate) enum Execution {
    Damage {
        base: Amount,
        attack: Option<Attribute>,
        defence: Option<Attribute>,
        into: Attribute,
    },
    Custom(u16),
}

pub(crate) struct Immunity {
    pub source: Requirement,
    pub effect: Option<Query>,
}

pub(crate) struct Effect {
    pub lasting: bool,
    pub duration: Option<Amount>,
    pub period: Option<Nanos>,
    pub execute_on_application: bool,
    pub on_resume: OnResume,
    pub modifiers: Vec<Modifier>,
    pub executions: Vec<Execution>,
    /// Asset and granted tags.
    pub tags: TagSet,
    pub granted_tags: Vec<Tag>,
    pub application: Requirement,
    pub ongoing: Requirement,
    pub removal: Requirement,
    pub removes: Vec<Tag>,
    pub immunities: Vec<Immunity>,
    pub chance: f32,
    pub abilities: Vec<AbilityId>,
    pub on_removal: OnRemoval,
    pub stacking: Stacking,
    pub overflow: Vec<EffectId>,
    pub cues: Vec<Tag>,
    pub events: Vec<Tag>,
    pub reads_source: bool,
    /// The set-by-caller tags that its data reads.
    pub numbers_read: Vec<Tag>,
    /// The fingerprint that a version 1 save may hold for it.
    pub v1_fingerprint: u64,
}

impl Effect {
    /// The modifiers that act on current values. Instant and periodic effects have none.
    pub fn continuous_modifiers(&self) -> &[Modifier] {
        if self.lasting && self.period.is_none() {
            &self.modifiers
        } else {
            &[]
        }
    }

    pub fn is_removed_by(&self, tags: &TagCounts) -> bool {
        !self.removal.is_empty() && self.removal.passes(tags)
    }

    pub(crate) fn compile(def: &EffectDef, names: &mut Resolver) -> Self {
        check(def, names);
        let granted_tags = names.tags(&def.granted_tags);
        let asset_tags = names.tags(&def.asset_tags);
        let modifier = |def: &ModifierDef| Modifier {
            attribute: names.attribute(&def.attribute),
            op: def.op,
            amount: names.amount(&def.magnitude),
        };
        Self {
            modifiers: def.modifiers.iter().map(modifier).collect(),
            lasting: def.duration != Duration::Instant,
            duration: match &def.duration {
                Duration::Instant | Duration::Infinite => None,
                Duration::Seconds(seconds) => Some(Amount::Value(*seconds)),
                Duration::Calculated(magnitude) => Some(names.amount(magnitude)),
            },
            period: (def.period > 0.0).then(|| time::span(def.period)),
            execute_on_application: def.execute_on_application,
            on_resume: def.on_resume,
            executions: def
                .executions
                .iter()
                .map(|def| execution(def, names))
                .collect(),
            tags: names
                .names
                .tags
                .set(asset_tags.into_iter().chain(granted_tags.iter().copied())),
            granted_tags,
            application: names.requirement(&def.application_requirements),
            ongoing: names.requirement(&def.ongoing_requirements),
            removal: names.requirement(&def.removal_requirements),
            removes: names.tags(&def.remove_effects_with_tags),
            immunities: def
                .immunities
                .iter()
                .map(|def| immunity(def, names))
                .collect(),
            chance: def.chance,
            abilities: def
                .granted_abilities
                .iter()
                .map(|name| names.ability(name))
                .collect(),
            on_removal: def.on_removal,
            stacking: def.stacking.clone(),
            overflow: def
                .stacking
                .overflow_effects
                .iter()
                .map(|name| names.effect(name))
                .collect(),
            cues: def.cues.iter().map(|name| names.cue(name)).collect(),
            events: names.tags(&def.events),
            v1_fingerprint: 0,
            numbers_read: names.numbers_read.clone(),
            // Overflow effects reuse this spec's captured source attributes.
            reads_source: names.reads_source || !def.stacking.overflow_effects.is_empty(),
        }
    }
}

fn check(def: &EffectDef, names: &mut Resolver) {
    if def.period != 0.0 {
        names.at_least("period", def.period, MIN_PERIOD);
    }
    if let Duration::Seconds(seconds) | Duration::Calculated(Magnitude::Value(seconds)) =
        def.duration
    {
        names.require(
            seconds.is_finite() && seconds > 0.0,
            "duration",
            &format!("must be finite and above 0, not {seconds}"),
        );
    }
    names.require(
        (0.0..=1.0).contains(&def.chance),
        "chance",
        &format!("must be from 0 to 1, not {}", def.chance),
    );
    if def.duration == Duration::Instant {
        for (unused, field) in [
            (def.period == 0.0, "period"),
            (def.granted_tags.is_empty(), "granted_tags"),
            (def.granted_abilities.is_empty(), "granted_abilities"),
            (def.immunities.is_empty(), "immunities"),
            (
                def.ongoing_requirements == RequirementDef::default(),
                "ongoing_requirements",
            ),
            (def.stacking.is_unset(), "stacking"),
        ] {
            names.require(unused, field, "needs an effect with a `duration`");
        }
    } else {
        names.require(
            def.executions.is_empty() || def.period != 0.0,
            "executions",
            "need an instant or periodic effect",
        );
        let stacks = def.stacking.by != StackBy::None;
        names.require(
            stacks || def.stacking.is_unset(),
            "stacking",
            "needs `by: Source` or `by: Target`",
        );
    }
}

fn execution(def: &ExecutionDef, names: &mut Resolver) -> Execution {
    names.reads_source = true;
    match def {
        ExecutionDef::Custom(name) => Execution::Custom(names.index(NameKind::Execution, name)),
        ExecutionDef::Damage(def) => Execution::Damage {
            base: names.amount(&def.base),
            attack: def.attack.as_ref().map(|name| names.attribute(name)),
            defence: def.defence.as_ref().map(|name| names.attribute(name)),
            into: names.attribute(&def.into),
        },
    }
}

fn immunity(def: &ImmunityDef, names: &mut Resolver) -> Immunity {
    names.require(
        *def != ImmunityDef::default(),
        "immunities",
        "each need a `source` or an `effect`",
    );
    Immunity {
        source: names.requirement(&def.source),
        effect: def.effect.as_ref().map(|query| names.query(query, 0)),
    }
}

impl Resolver {
    /// Resolves an effect, and checks that the `given` tags cover the set-by-caller numbers that it
    /// reads.
    pub(crate) fn effect_with_numbers(
        &mut self,
        name: &str,
        effects: &[Effect],
        given: &[Tag],
    ) -> EffectId {
        let effect = self
            .names
            .find(NameKind::Effect, name)
            .and_then(|index| effects.get(usize::from(index)));
        for tag in effect
            .iter()
            .flat_map(|effect| &effect.numbers_read)
            .filter(|tag| !given.contains(tag))
        {
            let reason = format!(
                "has no number for `{}`, which the effect `{name}` reads",
                self.names.tags.names[tag.index()]
            );
            self.require(false, "set_by_caller", &reason);
        }
        self.effect(name)
    }
}
