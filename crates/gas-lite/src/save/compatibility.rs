//! Finds the definitions that a saved state no longer matches, without fingerprints.
//!
//! Each release hashes definitions in its own way and with its own defaults, so fingerprints cannot
//! be compared across releases.

use super::remap::Remap;
use crate::{
    compiled::{Ability, Action, Amount},
    system::state::{Active, Actor, Running},
    time::Nanos,
    *,
};
use std::sync::Arc;

/// Marks each effect and ability that `state` does not match as changed, by inverting its saved
/// fingerprint.
pub(super) fn mark_changed<Id: ActorId>(library: &Library<Id>, state: &mut SavedState<Id>) {
    let saved = Arc::clone(&state.manifest);
    let (remap, marked) = (
        Remap::new(library, &saved),
        Arc::make_mut(&mut state.manifest),
    );
    for (actor, _) in &state.actors {
        for active in &actor.effects {
            if effect_matches(&remap, actor, active, state.now) == Some(false) {
                let index = active.spec.effect.index();
                marked.effects[index].1 = !saved.effects[index].1;
            }
        }
        for run in &actor.runs {
            let index = run.ability.index();
            if let Some(new) = remap.abilities.get(index).and_then(|mapping| mapping.index)
                && !run_matches(&library.abilities[usize::from(new)], run)
            {
                marked.abilities[index].1 = !saved.abilities[index].1;
            }
        }
    }
}

/// Whether an active effect matches its definition. `None` if the definition is gone.
fn effect_matches<Id: ActorId>(
    remap: &Remap<'_, Id>,
    actor: &Actor<Id>,
    active: &Active<Id>,
    now: Nanos,
) -> Option<bool> {
    let library = remap.library;
    let effect =
        &library.effects[usize::from(remap.effects.get(active.spec.effect.index())?.index?)];
    // Other amounts were read when the effect was applied, and cannot be recalculated.
    let amounts_match = effect.modifiers.len() == active.magnitudes.len()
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
    let period_matches = match (effect.period, active.next_tick) {
        (Some(period), Some(tick)) => tick <= now.saturating_add(period),
        (period, tick) => period.is_none() && tick.is_none(),
    };
    let granted = actor
        .grants
        .iter()
        .filter(|grant| grant.from_effect == Some(active.id));
    let granted = granted.map(|grant| remap.abilities.get(grant.ability.index())?.index);
    Some(
        amounts_match
            && period_matches
            && effect.duration.is_some() == active.duration.is_some()
            && (effect.stacking.limit == 0 || active.stacks <= effect.stacking.limit)
            && granted.eq(effect.abilities.iter().map(|ability| Some(ability.0))),
    )
}

/// Whether each of the run's waits is still a step that leads to the same block.
fn run_matches<Id>(ability: &Ability, run: &Running<Id>) -> bool {
    let steps = || ability.script.iter().flatten();
    let montage_matches = run
        .montage
        .as_ref()
        .is_none_or(|playing| match playing.then {
            Some(saved) => steps()
                .any(|step| matches!(step, Action::PlayMontage { then, .. } if *then == saved)),
            None => ability.custom.is_some(),
        });
    montage_matches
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
