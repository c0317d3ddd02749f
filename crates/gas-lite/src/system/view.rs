//! Read-only access to an actor.

use super::{Slot, state::Actor};
use crate::*;

/// One actor, for reading.
#[derive(Clone, Copy, Debug)]
pub struct ActorView<'a, Id> {
    system: &'a System<Id>,
    actor: &'a Actor<Id>,
    slot: Slot,
}

/// A lasting effect on an actor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveEffect<'a, Id> {
    /// Its handle.
    pub id: ActiveEffectId,
    /// Its effect, source and level.
    pub spec: &'a Spec<Id>,
    /// Its stack count.
    pub stacks: u32,
    /// False while its ongoing requirements fail.
    pub on: bool,
    /// Its whole duration in seconds; `None` if infinite.
    pub duration: Option<f32>,
    /// Seconds until it expires; `None` if it does not.
    pub time_left: Option<f32>,
}

/// What gives an actor a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagSource {
    /// A lasting effect grants it.
    Effect(EffectId),
    /// A running ability owns it.
    Ability(AbilityId),
}

/// What makes up an attribute's value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breakdown {
    /// The base.
    pub base: f32,
    /// The modifiers acting on it, in order of application.
    pub modifiers: Vec<Contribution>,
    /// The value with those modifiers, before bounds.
    pub unclamped: f32,
    /// The current value.
    pub current: f32,
}

/// One modifier acting on an attribute.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contribution {
    /// The effect that it belongs to.
    pub effect: EffectId,
    /// That effect's handle.
    pub active: ActiveEffectId,
    /// How it is combined with the value.
    pub op: Op,
    /// Its magnitude, with all stacks.
    pub magnitude: f32,
}

impl<Id: ActorId> System<Id> {
    /// An actor, for reading.
    pub fn actor(&self, id: Id) -> Option<ActorView<'_, Id>> {
        let slot = self.slot(id).ok()?;
        Some(ActorView {
            system: self,
            actor: &self.actors[slot],
            slot,
        })
    }

    /// Whether the actor exists and holds the tag or a descendant.
    pub fn has_tag(&self, actor: Id, tag: Tag) -> bool {
        self.actor(actor).is_some_and(|actor| actor.tags().has(tag))
    }

    /// An attribute's current value.
    pub fn value(&self, actor: Id, attribute: Attribute) -> Option<f32> {
        self.actor(actor)?.value(attribute)
    }

    /// Whether a run is still going.
    pub fn is_running(&self, actor: Id, run: RunId) -> bool {
        self.actor(actor)
            .is_some_and(|view| view.actor.run(run).is_some())
    }
}

impl<'a, Id: ActorId> ActorView<'a, Id> {
    /// Its tags, from all sources.
    pub fn tags(self) -> &'a TagCounts {
        &self.actor.tags
    }

    /// An attribute's current value.
    pub fn value(self, attribute: Attribute) -> Option<f32> {
        Some(self.actor.values.get(attribute.index())?.current)
    }

    /// An attribute's base value.
    pub fn base(self, attribute: Attribute) -> Option<f32> {
        Some(self.actor.values.get(attribute.index())?.base)
    }

    /// Every attribute with its current value.
    pub fn values(self) -> impl Iterator<Item = (Attribute, f32)> + 'a {
        (0..=u16::MAX)
            .map(Attribute)
            .zip(self.actor.values.iter().map(|value| value.current))
    }

    /// What makes up an attribute's value.
    pub fn breakdown(self, attribute: Attribute) -> Option<Breakdown> {
        let (base, library) = (self.base(attribute)?, &*self.system.library);
        Some(Breakdown {
            base,
            modifiers: self.actor.contributions(library, attribute).collect(),
            unclamped: self.actor.unclamped(library, attribute, base),
            current: self.value(attribute)?,
        })
    }

    /// Its lasting effects, in order of application.
    pub fn effects(self) -> impl Iterator<Item = ActiveEffect<'a, Id>> {
        let seconds = |nanos| time::seconds(nanos) as f32;
        self.actor.effects.iter().map(move |active| ActiveEffect {
            id: active.id,
            spec: &active.spec,
            stacks: active.stacks,
            on: active.on,
            duration: active.duration.map(seconds),
            time_left: active
                .ends
                .map(|end| seconds(end.saturating_sub(self.system.now))),
        })
    }

    /// Its granted abilities, in order of granting.
    pub fn grants(self) -> &'a [Grant] {
        &self.actor.grants
    }

    /// Its running abilities, in order of activation.
    pub fn runs(self) -> impl Iterator<Item = Run<Id>> + 'a {
        self.actor.runs.iter().map(|run| run.handle(self.actor.id))
    }

    /// The effects and abilities that give it a tag or a descendant. A loose tag has none.
    pub fn sources_of(self, tag: Tag) -> impl Iterator<Item = TagSource> {
        let library = &*self.system.library;
        let gives = move |tags: &[Tag]| tags.iter().any(|&it| library.tags().matches(it, tag));
        let effects = self.effects().filter(|active| active.on);
        let effects = (effects.map(|active| active.spec.effect))
            .filter(move |effect| gives(&library.effects[effect.index()].granted_tags));
        let abilities = (self.runs().map(|run| run.ability))
            .filter(move |ability| gives(&library.abilities[ability.index()].owned_tags));
        (effects.map(TagSource::Effect)).chain(abilities.map(TagSource::Ability))
    }

    /// The first running ability that blocks those with this tag.
    pub fn blocker_of(self, tag: Tag) -> Option<AbilityId> {
        let abilities = &self.system.library.abilities;
        let mut running = self.runs().map(|run| run.ability);
        running.find(|ability| abilities[ability.index()].blocks.contains(&tag))
    }

    /// The montage that an ability is waiting on, and that ability's run.
    pub fn montage(self) -> Option<(PlayId, Run<Id>)> {
        self.actor.runs.iter().find_map(|run| {
            Some((
                run.montage.filter(|playing| !playing.replaced)?.id,
                run.handle(self.actor.id),
            ))
        })
    }

    /// The `EventTarget` of the step that plays that [montage](Self::montage).
    pub fn montage_target(self) -> Option<Id> {
        let mut playing = self.actor.runs.iter().filter_map(|run| run.montage);
        playing.find(|playing| !playing.replaced)?.payload.target
    }

    /// Whether an ability could start now.
    ///
    /// # Errors
    /// Why not.
    pub fn can_activate(self, which: impl Into<Which>) -> Result<(), CannotActivate> {
        let grant = self
            .actor
            .grant(which.into())
            .ok_or(CannotActivate::NotGranted)?;
        self.system.check(self.slot, grant, None)
    }

    /// Whether some ability with all these tags could start now.
    ///
    /// # Errors
    /// Why the first candidate cannot, or `NotGranted` if there is none.
    pub fn can_activate_by_tags(self, tags: &[Tag]) -> Result<(), CannotActivate> {
        let mut first = None;
        for &grant in self.grants() {
            if self.system.library.abilities[grant.ability.index()]
                .tags
                .has_all(tags)
            {
                let Err(reason) = self.system.check(self.slot, grant, None) else {
                    return Ok(());
                };
                first.get_or_insert(reason);
            }
        }
        Err(first.unwrap_or(CannotActivate::NotGranted))
    }

    /// Seconds until an ability's cooldown is over: 0 if it is not running, and infinite if
    /// something with no end holds its tag.
    pub fn cooldown_left(self, ability: AbilityId) -> f32 {
        let library = &*self.system.library;
        let Some(cooldown) = library
            .abilities
            .get(ability.index())
            .and_then(|ability| ability.cooldown)
        else {
            return 0.0;
        };
        let mut longest = 0.0_f32;
        for &tag in &library.effects[cooldown.index()].granted_tags {
            let mut unaccounted = self.actor.tags.count(tag);
            for active in self.effects().filter(|active| active.on) {
                let granted = &library.effects[active.spec.effect.index()].granted_tags;
                for _ in granted
                    .iter()
                    .filter(|&&held| library.tags().matches(held, tag))
                {
                    unaccounted = unaccounted.saturating_sub(1);
                    longest = longest.max(active.time_left.unwrap_or(f32::INFINITY));
                }
            }
            if unaccounted > 0 {
                return f32::INFINITY;
            }
        }
        longest
    }
}
