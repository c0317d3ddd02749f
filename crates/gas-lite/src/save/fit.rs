//! Tells from a state alone which definitions it no longer fits.
//!
//! A release hashes definitions in its own way and with its own defaults, so fingerprints say
//! nothing about a state that another release saved.

use super::remap::Remap;
use crate::{
    library::{Ability, Action, Amount},
    system::state::{Active, Actor, Running},
    time::Nanos,
    *,
};
use std::sync::Arc;

/// Spoils the fingerprint of each effect and ability that something in `state` does not fit.
pub(super) fn mark_changed<Id: ActorId>(library: &Library<Id>, state: &mut SavedState<Id>) {
    let saved = Arc::clone(&state.manifest);
    let (remap, marked) = (
        Remap::new(library, &saved),
        Arc::make_mut(&mut state.manifest),
    );
    for (actor, _) in &state.actors {
        for active in &actor.effects {
            if effect_fits(&remap, actor, active, state.now) == Some(false) {
                let index = active.spec.effect.index();
                marked.effects[index].1 = !saved.effects[index].1;
            }
        }
        for run in &actor.runs {
            let index = run.ability.index();
            if let Some(new) = remap.abilities.get(index).and_then(|fate| fate.index)
                && !run_fits(&library.abilities[usize::from(new)], run)
            {
                marked.abilities[index].1 = !saved.abilities[index].1;
            }
        }
    }
}

/// `None` if the effect is gone.
fn effect_fits<Id: ActorId>(
    remap: &Remap<'_, Id>,
    actor: &Actor<Id>,
    active: &Active<Id>,
    now: Nanos,
) -> Option<bool> {
    let library = remap.library;
    let effect =
        &library.effects[usize::from(remap.effects.get(active.spec.effect.index())?.index?)];
    // Other amounts were read from the moment at which it landed, and cannot be worked out again.
    let amounts_fit = effect.modifiers.len() == active.magnitudes.len()
        && (effect.modifiers.iter().zip(&active.magnitudes)).all(
            |(modifier, &saved)| match modifier.amount {
                Amount::Value(value) => value == saved,
                Amount::Scaled(factor, curve) => {
                    library
                        .curve_at(curve, active.spec.level)
                        .map(|at| factor * at)
                        == Some(saved)
                }
                _ => true,
            },
        );
    let period_fits = match (effect.period, active.next_tick) {
        (Some(period), Some(tick)) => tick <= now.saturating_add(period),
        (period, tick) => period.is_none() && tick.is_none(),
    };
    let granted = actor
        .grants
        .iter()
        .filter(|grant| grant.from_effect == Some(active.id));
    let granted = granted.map(|grant| remap.abilities.get(grant.ability.index())?.index);
    Some(
        amounts_fit
            && period_fits
            && effect.duration.is_some() == active.duration.is_some()
            && (effect.stacking.limit == 0 || active.stacks <= effect.stacking.limit)
            && granted.eq(effect.abilities.iter().map(|ability| Some(ability.0))),
    )
}

/// Whether each thing that the run waits for is still a step that leads to the same place.
fn run_fits<Id>(ability: &Ability, run: &Running<Id>) -> bool {
    let steps = || ability.script.iter().flatten();
    let montage_fits = run
        .montage
        .as_ref()
        .is_none_or(|playing| match playing.then {
            Some(saved) => steps()
                .any(|step| matches!(step, Action::PlayMontage { then, .. } if *then == saved)),
            None => ability.custom.is_some(),
        });
    montage_fits
        && run.tasks.iter().all(|task| match task.then {
            Some(saved) => steps().any(|step| {
                matches!(step, Action::Wait { wait, then, .. } if *then == saved && kind(wait) == kind(&task.wait))
            }),
            None => ability.custom.is_some(),
        })
}

fn kind<Id>(wait: &Wait<Id>) -> u8 {
    match wait {
        Wait::Delay(_) => 0,
        Wait::Event { .. } => 1,
        Wait::TagAdded(_) => 2,
        Wait::TagRemoved(_) => 3,
        Wait::Attribute { .. } => 4,
    }
}
