//! Making specs and applying them.

use super::{Slot, library::calculation::finite, state::Active};
use crate::{
    compiled::Effect,
    time::{self, Nanos},
    *,
};
use smallvec::SmallVec;
use std::sync::Arc;

/// The result of applying an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Applied {
    /// It was instant.
    Executed,
    /// It is on the target, as a new effect or as part of this stack.
    Active(ActiveEffectId),
    /// It overflowed its stack, which was dropped.
    Cleared,
}

impl Applied {
    /// The handle of a lasting effect.
    pub fn active(self) -> Option<ActiveEffectId> {
        if let Self::Active(id) = self {
            Some(id)
        } else {
            None
        }
    }
}

/// The numbers of an application that has passed its checks.
pub(super) struct Prepared {
    pub magnitudes: SmallVec<[f32; 4]>,
    pub duration: Option<Nanos>,
}

impl<Id: ActorId> System<Id> {
    /// Makes a spec, capturing the source's tags and attributes.
    ///
    /// # Errors
    /// The source or effect is unknown.
    #[doc(alias = "MakeOutgoingSpec")]
    pub fn spec(&self, effect: EffectId, source: Id, level: f32) -> Result<Spec<Id>, Refusal> {
        self.library
            .effects
            .get(effect.index())
            .ok_or(Refusal::UnknownHandle)?;
        Ok(self.spec_of(self.slot(source)?, effect, level))
    }

    /// Makes a spec with the recipe's set-by-caller numbers.
    ///
    /// # Errors
    /// The source or effect is unknown, or a number cannot be calculated.
    pub fn spec_from(&self, recipe: &Recipe, source: Id, level: f32) -> Result<Spec<Id>, Refusal> {
        let mut spec = self.spec(recipe.effect, source, level)?;
        let slot = self.slot(source)?;
        for (tag, amount) in &recipe.numbers {
            spec.set(*tag, self.standalone_amount(slot, amount, level)?);
        }
        Ok(spec)
    }

    /// Applies a spec.
    ///
    /// # Errors
    /// Why it was not applied. Nothing has changed, except by a full stack's overflow rules.
    #[doc(alias = "ApplyGameplayEffectSpecToTarget")]
    pub fn apply(&mut self, target: Id, spec: &Spec<Id>) -> Result<Applied, Refusal> {
        let slot = self.slot(target)?;
        self.then_drain_queue(|system| system.apply_to(slot, spec))
    }

    /// Applies an effect whose source is the target itself.
    ///
    /// # Errors
    /// As for [`apply`](Self::apply).
    pub fn apply_to_self(
        &mut self,
        actor: Id,
        effect: EffectId,
        level: f32,
    ) -> Result<Applied, Refusal> {
        self.apply(actor, &self.spec(effect, actor, level)?)
    }

    pub(super) fn spec_of(&self, source: Slot, effect: EffectId, level: f32) -> Spec<Id> {
        let actor = &self.actors[source];
        let mut spec = Spec::new(effect, level);
        spec.source = Some(actor.id);
        spec.actors_added.0 = Some(self.actors_added);
        spec.source_tags = actor.tags.to_set();
        if self.library.effects[effect.index()].reads_source {
            spec.source_values = actor.values.clone();
        }
        spec
    }

    /// A magnitude outside any effect, with one actor as both source and target.
    pub(super) fn standalone_amount(
        &self,
        slot: Slot,
        amount: &compiled::Amount,
        level: f32,
    ) -> Result<f32, Refusal> {
        let mut spec = Spec::new(EffectId(u16::MAX), level);
        if matches!(
            amount,
            compiled::Amount::Attribute(_) | compiled::Amount::Custom(_)
        ) {
            let actor = &self.actors[slot];
            (spec.source, spec.source_tags, spec.source_values) =
                (Some(actor.id), actor.tags.to_set(), actor.values.clone());
        }
        self.calculation(slot, &spec).amount(amount)
    }

    /// Applies a spec on the system's own behalf, so a refusal is reported in the outputs.
    pub(super) fn apply_or_report(&mut self, slot: Slot, spec: &Spec<Id>) -> Option<Applied> {
        let result = self.apply_to(slot, spec);
        if let Err(reason) = result
            && !matches!(reason, Refusal::Immune(_))
        {
            self.report_refusal(slot, spec, reason);
        }
        result.ok()
    }

    pub(super) fn report_refusal(&mut self, slot: Slot, spec: &Spec<Id>, reason: Refusal) {
        self.emit(
            slot,
            OutputKind::EffectRefused {
                effect: spec.effect,
                instigator: spec.source,
                reason,
            },
        );
    }

    fn apply_to(&mut self, slot: Slot, spec: &Spec<Id>) -> Result<Applied, Refusal> {
        if self.is_source_replaced(spec) {
            return self.apply_to(
                slot,
                &Spec {
                    source: None,
                    ..spec.clone()
                },
            );
        }
        self.clear_reused_ids(slot);
        let library = Arc::clone(&self.library);
        let effect = library
            .effects
            .get(spec.effect.index())
            .ok_or(Refusal::UnknownHandle)?;
        self.check_application(slot, effect, spec)?;
        let prepared = self.prepare(slot, effect, spec)?;
        let apply_prepared = |system: &mut Self| {
            system.caused_by(spec, |system| {
                system.apply_prepared(&library, slot, spec, prepared)
            })
        };
        self.nested(slot, apply_prepared)
            .unwrap_or(Err(Refusal::EndlessChain))
    }

    fn check_application(
        &mut self,
        slot: Slot,
        effect: &Effect,
        spec: &Spec<Id>,
    ) -> Result<(), Refusal> {
        let actor = &self.actors[slot];
        let blocks = |active: &&Active<Id>| {
            active.on
                && self.library.effects[active.spec.effect.index()]
                    .immunities
                    .iter()
                    .any(|immunity| {
                        immunity.source.passes(&spec.source_tags)
                            && immunity
                                .effect
                                .as_ref()
                                .is_none_or(|query| query.matches(&effect.tags))
                    })
        };
        if let Some(immunity_effect) = actor.effects.iter().find(blocks) {
            let reason = Refusal::Immune(immunity_effect.id);
            self.report_refusal(slot, spec, reason);
            return Err(reason);
        }
        if !effect.application.passes(&actor.tags) || effect.is_removed_by(&actor.tags) {
            return Err(Refusal::Requirements);
        }
        if effect.chance < 1.0 && self.roll() >= effect.chance {
            return Err(Refusal::Chance);
        }
        Ok(())
    }

    /// A number in `[0, 1)`: the hash of a counter, which is all the state there is to save.
    fn roll(&mut self) -> f32 {
        // An odd stride near 2^64 over the golden ratio keeps neighbouring seeds' streams apart.
        self.random = self.random.wrapping_add(0x9E37_79B9_7F4A_7C15);
        (xxhash_rust::xxh3::xxh3_64(&self.random.to_le_bytes()) >> 40) as f32 / (1 << 24) as f32
    }

    pub(super) fn prepare(
        &self,
        slot: Slot,
        effect: &Effect,
        spec: &Spec<Id>,
    ) -> Result<Prepared, Refusal> {
        finite(spec.level)?;
        let calculation = self.calculation(slot, spec);
        let magnitudes = calculation.magnitudes(effect)?;
        let seconds = effect
            .duration
            .as_ref()
            .map(|amount| calculation.amount(amount))
            .transpose()?;
        if seconds.is_some_and(|seconds| seconds <= 0.0) {
            return Err(Refusal::BadDuration);
        }
        calculation.dry_run(effect)?;
        self.check_cycles(slot, effect, spec)?;
        Ok(Prepared {
            magnitudes,
            duration: seconds.map(time::span),
        })
    }

    fn apply_prepared(
        &mut self,
        library: &Library<Id>,
        slot: Slot,
        spec: &Spec<Id>,
        prepared: Prepared,
    ) -> Result<Applied, Refusal> {
        let effect = &library.effects[spec.effect.index()];
        if !effect.lasting {
            let magnitude = self.execute(library, slot, spec, &prepared.magnitudes, None);
            self.remove_others(slot, effect, None);
            self.send_cues_and_events(slot, effect, spec, magnitude);
            return Ok(Applied::Executed);
        }
        let magnitude = prepared.magnitudes.last().copied().unwrap_or(0.0);
        let shares = |active: &&Active<Id>| {
            active.spec.effect == spec.effect
                && match effect.stacking.by {
                    StackBy::None => false,
                    StackBy::Source => active.spec.source == spec.source,
                    StackBy::Target => true,
                }
        };
        let applied = match self.actors[slot]
            .effects
            .iter()
            .find(shares)
            .map(|active| (active.id, active.stacks))
        {
            None => Applied::Active(self.add_active(library, slot, spec, prepared)),
            Some((id, stacks)) if stacks < effect.stacking.limit || effect.stacking.limit == 0 => {
                self.restack(slot, effect, id, stacks.saturating_add(1), spec, prepared);
                Applied::Active(id)
            }
            Some((id, _)) => self.overflow(slot, effect, id, spec, prepared)?,
        };
        self.remove_others(slot, effect, applied.active());
        if effect.period.is_none() {
            self.send_effect_events(slot, effect, spec, magnitude);
        }
        Ok(applied)
    }

    fn overflow(
        &mut self,
        slot: Slot,
        effect: &Effect,
        id: ActiveEffectId,
        spec: &Spec<Id>,
        prepared: Prepared,
    ) -> Result<Applied, Refusal> {
        let rules = &effect.stacking;
        if rules.clear_on_overflow {
            self.remove_active(slot, id, false);
        } else if !rules.deny_overflow {
            self.restack(slot, effect, id, rules.limit, spec, prepared);
        }
        for &extra in &effect.overflow {
            self.apply_or_report(
                slot,
                &Spec {
                    effect: extra,
                    ..spec.clone()
                },
            );
        }
        match (rules.deny_overflow, rules.clear_on_overflow) {
            (true, _) => Err(Refusal::StackFull),
            (false, true) => Ok(Applied::Cleared),
            (false, false) => Ok(Applied::Active(id)),
        }
    }

    fn remove_others(&mut self, slot: Slot, effect: &Effect, own: Option<ActiveEffectId>) {
        if !effect.removes.is_empty() {
            self.remove_effects_where(slot, |active, other| {
                Some(active.id) != own && other.tags.has_any(&effect.removes)
            });
        }
    }

    /// Runs modifiers, then executions, on base values. Returns the last change's magnitude.
    pub(super) fn execute(
        &mut self,
        library: &Library<Id>,
        slot: Slot,
        spec: &Spec<Id>,
        magnitudes: &[f32],
        active: Option<&Active<Id>>,
    ) -> f32 {
        let effect = &library.effects[spec.effect.index()];
        let mut last = 0.0;
        for (modifier, &magnitude) in effect.modifiers.iter().zip(magnitudes) {
            last = modifier
                .op
                .stacked(magnitude, active.map_or(1, |active| active.stacks));
            self.execute_change(library, slot, spec, (modifier.attribute, modifier.op, last));
        }
        for execution in &effect.executions {
            let calculation = active.map_or_else(
                || self.calculation(slot, spec),
                |active| self.recalculation(slot, active),
            );
            match calculation.execute(execution) {
                Ok(changes) => {
                    for change in changes.0 {
                        last = change.2;
                        self.execute_change(library, slot, spec, change);
                    }
                }
                Err(reason) => self.report_refusal(slot, spec, reason),
            }
        }
        last
    }

    /// Sends the cues and events of an execution.
    pub(super) fn send_cues_and_events(
        &mut self,
        slot: Slot,
        effect: &Effect,
        spec: &Spec<Id>,
        magnitude: f32,
    ) {
        self.send_effect_cues(slot, effect, spec, CuePhase::Executed, magnitude);
        self.send_effect_events(slot, effect, spec, magnitude);
    }

    pub(super) fn send_effect_cues(
        &mut self,
        slot: Slot,
        effect: &Effect,
        spec: &Spec<Id>,
        phase: CuePhase,
        magnitude: f32,
    ) {
        for &tag in &effect.cues {
            self.emit(
                slot,
                OutputKind::Cue(Cue {
                    tag,
                    phase,
                    instigator: spec.source,
                    location: spec.location,
                    magnitude,
                }),
            );
        }
    }

    fn send_effect_events(&mut self, slot: Slot, effect: &Effect, spec: &Spec<Id>, magnitude: f32) {
        for &tag in &effect.events {
            let mut event = Event::new(tag)
                .on(self.actors[slot].id)
                .with_magnitude(magnitude);
            (event.instigator, event.location, event.instigator_tags) =
                (spec.source, spec.location, spec.source_tags.clone());
            self.post(slot, event);
        }
    }
}
