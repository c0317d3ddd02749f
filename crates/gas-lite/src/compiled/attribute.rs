//! Compiled attributes.

use super::Resolver;
use crate::{
    spec::{Value, Values},
    *,
};

#[derive(Clone, Copy)]
enum Limit {
    Value(f32),
    Attribute(Attribute),
}

pub(crate) enum AfterExecute {
    /// Adds the value, times this sign, to another attribute.
    Transfer(Attribute, f32),
    Custom(u16),
}

pub(crate) struct AttributeRules {
    pub default: f32,
    min: Limit,
    max: Limit,
    pub meta: bool,
    pub hooks: Vec<AfterExecute>,
    pub depleted_tag: Option<Tag>,
    /// The attributes that this one is a bound of.
    pub bounds: Vec<Attribute>,
}

impl AttributeRules {
    pub fn clamp(&self, value: f32, values: &[Value]) -> f32 {
        let read = |limit| match limit {
            Limit::Value(value) => value,
            Limit::Attribute(attribute) => values[attribute.index()].current,
        };
        value.max(read(self.min)).min(read(self.max))
    }

    pub(crate) fn compile(def: &AttributeDef, names: &mut Resolver) -> Self {
        // A missing bound is the largest float, so that modifiers can never make a value infinite.
        let mut limit = |field, bound: &Option<Bound>, absent| match bound {
            None => Limit::Value(absent),
            Some(Bound::Value(value)) => Limit::Value(names.finite(field, *value)),
            Some(Bound::Attribute(name)) => match names.names.find(NameKind::Attribute, name) {
                Some(index) => Limit::Attribute(Attribute(index)),
                None => {
                    names.attribute(name);
                    Limit::Value(absent)
                }
            },
        };
        let (min, max) = (
            limit("min", &def.min, f32::MIN),
            limit("max", &def.max, f32::MAX),
        );
        if let (Limit::Value(min), Limit::Value(max)) = (min, max) {
            names.require(
                min <= max,
                "min",
                &format!("is {min}, above the `max` of {max}"),
            );
        }
        names.require(
            !def.meta || def.default == 0.0,
            "default",
            "must be 0 for a meta attribute",
        );
        let hook = |hook: &Hook| {
            names.require(
                def.meta || matches!(hook, Hook::Custom(_)),
                "meta",
                "must be true to use `SubtractFrom` or `AddTo`",
            );
            match hook {
                Hook::SubtractFrom(name) => AfterExecute::Transfer(names.attribute(name), -1.0),
                Hook::AddTo(name) => AfterExecute::Transfer(names.attribute(name), 1.0),
                Hook::Custom(name) => AfterExecute::Custom(names.index(NameKind::Hook, name)),
            }
        };
        Self {
            hooks: def.hooks.iter().map(hook).collect(),
            default: names.finite("default", def.default),
            min,
            max,
            meta: def.meta,
            depleted_tag: def.depleted_tag.as_ref().map(|name| names.tag(name)),
            bounds: Vec::new(),
        }
    }
}

/// Fills in `bounds`, and sorts the attributes so that each comes after its bounds.
pub(crate) fn link(
    rules: &mut [AttributeRules],
    defs: &[AttributeDef],
    names: &mut Resolver,
) -> Vec<Attribute> {
    let all = || (0..=u16::MAX).take(defs.len()).map(Attribute);
    let mut waiting_for = vec![0; rules.len()];
    for attribute in all() {
        for limit in [rules[attribute.index()].min, rules[attribute.index()].max] {
            if let Limit::Attribute(bound) = limit {
                rules[bound.index()].bounds.push(attribute);
                waiting_for[attribute.index()] += 1;
            }
        }
    }
    let mut order: Vec<Attribute> = all()
        .filter(|attribute| waiting_for[attribute.index()] == 0)
        .collect();
    let mut next = 0;
    while let Some(&ready) = order.get(next) {
        next += 1;
        for &bounded in &rules[ready.index()].bounds {
            waiting_for[bounded.index()] -= 1;
            if waiting_for[bounded.index()] == 0 {
                order.push(bounded);
            }
        }
    }
    for (def, _) in defs.iter().zip(waiting_for).filter(|entry| entry.1 > 0) {
        names.enter(NameKind::Attribute, &def.name);
        names.unsuitable(
            NameKind::Attribute,
            &def.name,
            "has bounds that lead round in a circle",
        );
    }
    order
}

/// The values of a new actor.
pub(crate) fn defaults(rules: &[AttributeRules], order: &[Attribute]) -> Values {
    let mut values = Values::from_elem(Value::default(), rules.len());
    for attribute in order {
        let rules = &rules[attribute.index()];
        let base = rules.clamp(rules.default, &values);
        values[attribute.index()] = Value {
            base,
            current: base,
        };
    }
    values
}
