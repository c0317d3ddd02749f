//! Attribute values: modifiers, bounds, hooks and dependent modifiers.

use super::{Slot, library::calculation::finite, signals::Signal, state::Actor};
use crate::{
    compiled::{AfterExecute, Effect},
    *,
};
use smallvec::SmallVec;

/// The effect that is changing attributes, its source and the ability that made it.
pub(super) type Cause<Id> = Option<(EffectId, Option<Id>, Option<AbilityId>)>;

impl<Id: Copy> Spec<Id> {
    pub(super) fn cause(&self) -> (EffectId, Option<Id>, Option<AbilityId>) {
        (self.effect, self.source, self.ability)
    }
}

impl Op {
    /// The magnitude of `stacks` stacks together.
    pub(crate) fn stacked(self, magnitude: f32, stacks: u32) -> f32 {
        match self {
            _ if stacks == 1 => magnitude,
            Self::AddBase | Self::AddFinal => magnitude * stacks as f32,
            Self::Multiply | Self::Divide => 1.0 + (magnitude - 1.0) * stacks as f32,
            Self::Compound => libm::powf(magnitude, stacks as f32),
            Self::Override => magnitude,
        }
    }

    fn on_base(self, base: f32, magnitude: f32) -> f32 {
        match self {
            Self::AddBase | Self::AddFinal => base + magnitude,
            Self::Multiply | Self::Compound => base * magnitude,
            Self::Divide if magnitude == 0.0 => base,
            Self::Divide => base / magnitude,
            Self::Override => magnitude,
        }
    }
}

impl<Id: ActorId> Actor<Id> {
    /// The modifiers now acting on an attribute, in order of application.
    pub(super) fn contributions<'a>(
        &'a self,
        library: &'a Library<Id>,
        attribute: Attribute,
    ) -> impl Iterator<Item = Contribution> + 'a {
        self.effects
            .iter()
            .filter(|active| active.on)
            .flat_map(move |active| {
                let modifiers = library.effects[active.spec.effect.index()].continuous_modifiers();
                let modifiers = modifiers.iter().zip(&active.magnitudes);
                modifiers
                    .filter(move |pair| pair.0.attribute == attribute)
                    .map(|(modifier, &magnitude)| Contribution {
                        effect: active.spec.effect,
                        active: active.id,
                        op: modifier.op,
                        magnitude: modifier.op.stacked(magnitude, active.stacks),
                    })
            })
    }

    /// The base with its modifiers, before bounds.
    pub(super) fn unclamped(&self, library: &Library<Id>, attribute: Attribute, base: f32) -> f32 {
        let (mut add_base, mut add_final, mut last_override) = (0.0, 0.0, None);
        let (mut multiply, mut divide, mut compound) = (1.0, 1.0, 1.0);
        for Contribution { op, magnitude, .. } in self.contributions(library, attribute) {
            match op {
                Op::AddBase => add_base += magnitude,
                Op::Multiply => multiply += magnitude - 1.0,
                Op::Divide => divide += magnitude - 1.0,
                Op::Compound => compound *= magnitude,
                Op::AddFinal => add_final += magnitude,
                Op::Override => last_override = Some(magnitude),
            }
        }
        let divide = if divide == 0.0 { 1.0 } else { divide };
        last_override.unwrap_or((base + add_base) * multiply / divide * compound + add_final)
    }
}

impl<Id: ActorId> System<Id> {
    /// Sets an attribute's base, within its bounds. No hook runs.
    ///
    /// # Errors
    /// The actor or attribute is unknown, or the value is not finite.
    pub fn set_base(&mut self, actor: Id, attribute: Attribute, base: f32) -> Result<(), Refusal> {
        let (slot, base) = (self.slot(actor)?, finite(base)?);
        self.library
            .attributes
            .get(attribute.index())
            .ok_or(Refusal::UnknownHandle)?;
        self.then_drain_queue(|system| system.write_base(slot, attribute, base));
        Ok(())
    }

    pub(super) fn caused_by<T>(&mut self, spec: &Spec<Id>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.cause.replace(spec.cause());
        let result = work(self);
        self.cause = outer;
        result
    }

    pub(crate) fn recompute(&mut self, slot: Slot, attribute: Attribute) {
        self.write_base(
            slot,
            attribute,
            self.actors[slot].values[attribute.index()].base,
        );
    }

    pub(super) fn recompute_modified(&mut self, slot: Slot, effect: &Effect) {
        for modifier in effect.continuous_modifiers() {
            self.recompute(slot, modifier.attribute);
        }
    }

    pub(super) fn write_base(&mut self, slot: Slot, attribute: Attribute, base: f32) {
        let (rules, actor) = (
            &self.library.attributes[attribute.index()],
            &mut self.actors[slot],
        );
        let base = rules.clamp(base, &actor.values);
        let new = rules.clamp(
            actor.unclamped(&self.library, attribute, base),
            &actor.values,
        );
        let before = std::mem::replace(
            &mut actor.values[attribute.index()],
            spec::Value { base, current: new },
        );
        let old = before.current;
        if new != old {
            let depleted = rules.depleted_tag.filter(|_| old > 0.0 && new <= 0.0);
            let bounded = rules.bounds.len();
            let waits = |run: &super::state::Running<Id>| {
                run.tasks
                    .iter()
                    .any(|task| matches!(task.wait, Wait::Attribute { .. }))
            };
            if actor.runs.iter().any(waits) {
                self.raise(slot, Signal::Attribute(attribute, new));
            }
            self.emit(
                slot,
                OutputKind::AttributeChanged {
                    attribute,
                    old,
                    new,
                    instigator: self.cause.and_then(|(_, source, _)| source),
                    effect: self.cause.map(|(effect, ..)| effect),
                    ability: self.cause.and_then(|(.., ability)| ability),
                },
            );
            if let Some(tag) = depleted.filter(|&tag| !self.has_loose_tag(slot, tag)) {
                self.add_loose(slot, tag);
            }
            for index in 0..bounded {
                self.recompute(
                    slot,
                    self.library.attributes[attribute.index()].bounds[index],
                );
            }
        }
        if new != old || base != before.base {
            self.update_dependents(slot, attribute);
        }
    }

    /// Changes a base as an execution does, then runs the attribute's hooks.
    pub(super) fn execute_change(
        &mut self,
        library: &Library<Id>,
        slot: Slot,
        spec: &Spec<Id>,
        (attribute, op, magnitude): (Attribute, Op, f32),
    ) {
        let rules = &library.attributes[attribute.index()];
        let base = self.actors[slot].values[attribute.index()].base;
        // A meta attribute is not 0 here only if a hook of its own led to this change. That amount
        // belongs to the outer change, so it is set aside.
        let start = if rules.meta { 0.0 } else { base };
        self.write_base(slot, attribute, op.on_base(start, magnitude));

        for hook in &rules.hooks {
            let value = self.actors[slot].values[attribute.index()].current;
            self.nested(slot, |system| match *hook {
                AfterExecute::Transfer(to, sign) => {
                    system.execute_change(library, slot, spec, (to, Op::AddBase, sign * value))
                }
                AfterExecute::Custom(index) => {
                    let target = system.actors[slot].id;
                    library.hooks[usize::from(index)](
                        system,
                        &Executed {
                            target,
                            attribute,
                            value,
                            spec,
                        },
                    );
                }
            });
        }
        if rules.meta {
            self.write_base(slot, attribute, base);
        }
    }

    /// The live modifiers that read an attribute: their effect's slot and id, and their index.
    fn readers(
        &self,
        slot: Slot,
        attribute: Attribute,
    ) -> SmallVec<[(Slot, ActiveEffectId, usize); 4]> {
        let read = self.actors[slot].id;
        let mut readers = SmallVec::new();
        for (&id, &owner) in &self.actors[slot].dependents {
            let Ok(target) = self.slot(owner) else {
                continue;
            };
            let Some(active) = self.actors[target].effect(id) else {
                continue;
            };
            let source = active.spec.source.filter(|_| active.departed.is_none());
            for (index, modifier) in self.library.effects[active.spec.effect.index()]
                .continuous_modifiers()
                .iter()
                .enumerate()
            {
                if let Some(live) = modifier
                    .amount
                    .live()
                    .filter(|live| live.attribute == attribute)
                    && Some(read)
                        == if live.of == Side::Source {
                            source
                        } else {
                            Some(owner)
                        }
                {
                    readers.push((target, id, index));
                }
            }
        }
        readers
    }

    fn update_dependents(&mut self, slot: Slot, attribute: Attribute) {
        for (target, id, index) in self.readers(slot, attribute) {
            self.clear_reused_ids(target);
            let Some(active) = self.actors[target].effect(id) else {
                continue;
            };
            let modifier = &self.library.effects[active.spec.effect.index()].modifiers[index];
            let (modified, amount) = (
                modifier.attribute,
                self.recalculation(target, active).amount(&modifier.amount),
            );
            // A magnitude that overflows keeps its last value.
            if let Ok(magnitude) = amount
                && let Some(active) = self.actors[target].effect_mut(id)
                && std::mem::replace(&mut active.magnitudes[index], magnitude) != magnitude
            {
                let outer = self.cause.replace(active.spec.cause());
                self.nested(target, |system| system.recompute(target, modified));
                self.cause = outer;
            }
        }
    }

    /// Refuses an effect whose live modifiers would, through any others, read what they write.
    pub(super) fn check_cycles(
        &self,
        slot: Slot,
        effect: &Effect,
        spec: &Spec<Id>,
    ) -> Result<(), Refusal> {
        /// An actor's attribute, and whether its base moves as well as its current value.
        type Node = (Slot, Attribute, bool);
        let source = spec.source.and_then(|id| self.slot(id).ok());
        let reads = |modifier: &compiled::Modifier, (at, attribute, base_moves): Node| {
            modifier.amount.live().is_some_and(|live| {
                live.attribute == attribute
                    && (base_moves || live.read != Reading::Base)
                    && Some(at)
                        == if live.of == Side::Source {
                            source
                        } else {
                            Some(slot)
                        }
            })
        };
        let modifiers = effect.continuous_modifiers();
        for start in modifiers
            .iter()
            .filter(|modifier| modifier.amount.live().is_some())
        {
            let mut reached: SmallVec<[Node; 8]> =
                smallvec::smallvec![(slot, start.attribute, false)];
            let mut next = 0;
            while let Some(&node @ (at, attribute, base_moves)) = reached.get(next) {
                next += 1;
                if reads(start, node) {
                    return Err(Refusal::Cycle(start.attribute));
                }
                let bounded = self.library.attributes[attribute.index()]
                    .bounds
                    .iter()
                    .map(|&bounded| (at, bounded, true));
                let own = modifiers
                    .iter()
                    .filter(|modifier| reads(modifier, node))
                    .map(|modifier| (slot, modifier.attribute, false));
                let others =
                    self.readers(at, attribute)
                        .into_iter()
                        .filter_map(|(target, id, index)| {
                            let modifier = &self.library.effects
                                [self.actors[target].effect(id)?.spec.effect.index()]
                            .modifiers[index];
                            (base_moves || modifier.amount.live()?.read != Reading::Base)
                                .then_some((target, modifier.attribute, false))
                        });
                for found in bounded.chain(own).chain(others) {
                    if !reached.contains(&found) {
                        reached.push(found);
                    }
                }
            }
        }
        Ok(())
    }
}
