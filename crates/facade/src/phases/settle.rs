//! Carries out and reports what the ability system has done: montages, hits, cues and deaths.

use super::stage::{Showing, Stage};
use super::{legs, roster};
use crate::defs::{Catalog, Game};
use crate::gas_lite::{Cue, CuePhase, HasTags, MontageRequest, Output, OutputKind, PlayId, RunId};
use crate::geometry::ActorId;
use crate::motion_warp::Play;
use crate::nodes::Minds;
use crate::perception::Damage;
use crate::state::{Asker, EventKind, Hold, MoveOutcome, Outcome, Stores};

/// Reporting a montage's end can start another. Past this many rounds, they go on for ever.
const MOST_ROUNDS: usize = 64;

/// Leaves the ability system with no outputs, which a snapshot would not hold.
pub(crate) fn run<G: Game>(catalog: &Catalog, stores: &mut Stores, minds: &mut Minds<G>) {
    let mut outputs = std::mem::take(&mut minds.spare_outputs);
    for _ in 0..MOST_ROUNDS {
        stores.abilities.drain_into(&mut outputs);
        if outputs.is_empty() {
            break;
        }
        for Output { actor, kind, .. } in outputs.drain(..) {
            let is_of_life = matches!(kind, OutputKind::TagChanged { tag, .. } if Some(tag) == catalog.combat.dead_tag);
            act_on(catalog, stores, actor, kind);
            if is_of_life {
                update_life(catalog, stores, minds, actor);
            }
        }
    }
    if let Some(output) = stores.abilities.drain().next() {
        stores.journal.warn(
            output.actor,
            "its abilities keep interrupting each other's montages",
        );
    }
    minds.spare_outputs = outputs;
}

fn act_on(catalog: &Catalog, stores: &mut Stores, id: ActorId, kind: OutputKind<ActorId>) {
    let Stores {
        actors, journal, ..
    } = &mut *stores;
    let Some(actor) = actors.get_mut(id) else {
        return;
    };
    match kind {
        OutputKind::PlayMontage { play, run, request } => {
            start_montage(catalog, stores, id, (play, run), &request)
        }
        OutputKind::StopMontage { play } => {
            Stage::new(catalog, stores).stop(id, Asker::Ability(play))
        }
        OutputKind::AbilityStarted { ability, .. } => {
            let name = catalog.ability_names[ability.index()].clone();
            journal.record(id, EventKind::Ability { name });
        }
        OutputKind::AbilityEnded {
            ability,
            run,
            cancelled,
        } => {
            if let Some(ticket) = actor.holds.ticket_where(|hold| *hold == Hold::Ability(run)) {
                actor.conclude(
                    ticket,
                    if cancelled {
                        Outcome::Interrupted
                    } else {
                        Outcome::Completed
                    },
                );
            }
            let name = catalog.ability_names[ability.index()].clone();
            journal.record(id, EventKind::AbilityEnded { name, cancelled });
        }
        OutputKind::TagChanged { .. } => actor.news.tags.raise(),
        OutputKind::AttributeChanged {
            attribute,
            old,
            new,
            instigator,
            effect,
        } => {
            actor.news.attributes.raise();
            if Some(attribute) == catalog.combat.health && new < old && effect.is_some() {
                wound(
                    stores,
                    id,
                    instigator.filter(|attacker| *attacker != id),
                    old - new,
                );
            }
        }
        OutputKind::Cue(cue) => show_cue(catalog, stores, id, &cue),
        OutputKind::EndlessChain => {
            journal.warn(id, "an endless chain of events or effects was stopped")
        }
        _ => {}
    }
}

fn start_montage(
    catalog: &Catalog,
    stores: &mut Stores,
    id: ActorId,
    (play, run): (PlayId, RunId),
    request: &MontageRequest,
) {
    let mut runs = stores
        .abilities
        .actor(id)
        .into_iter()
        .flat_map(|owner| owner.runs());
    let showing = Showing {
        montage: catalog.ability_montages[request.montage.index()],
        asker: Asker::Ability(play),
        level: runs
            .find(|running| running.id == run)
            .map_or(1.0, |running| running.level),
        looping: false,
    };
    drop(runs);
    let play = Play::default()
        .rate(request.rate)
        .translation_scale(request.root_motion_scale);
    let play = match &request.section {
        Some(section) => play.from_section(section),
        None => play.from_time(request.start_time),
    };
    Stage::new(catalog, stores).play(id, showing, play);
}

fn wound(stores: &mut Stores, target: ActorId, attacker: Option<ActorId>, damage: f32) {
    let Stores {
        actors,
        journal,
        perception,
        ..
    } = stores;
    let Some(attacker) = attacker else {
        return journal.record(target, EventKind::Hurt { damage });
    };
    journal.record(attacker, EventKind::Hit { target, damage });
    // An attacker that has been removed since it shot cannot be sensed or remembered.
    if perception
        .report_damage(Damage::new(target, attacker, damage))
        .is_ok()
        && let Some(victim) = actors.get_mut(target)
    {
        let ledger = &mut victim.damage_taken;
        ledger.retain(|(earlier, _)| perception.contains(*earlier));
        match ledger.iter_mut().find(|(earlier, _)| *earlier == attacker) {
            Some((_, total)) => *total += damage,
            None => ledger.push((attacker, damage)),
        }
    }
}

fn show_cue(catalog: &Catalog, stores: &mut Stores, id: ActorId, cue: &Cue<ActorId>) {
    let middle = stores.actors.get(id).map(|actor| actor.middle());
    let shown = EventKind::Cue {
        tag: catalog.tags[cue.tag.index()].1.clone(),
        phase: cue.phase,
        instigator: cue.instigator,
        location: cue.location.or(middle).unwrap_or_default(),
        magnitude: cue.magnitude,
    };
    stores.journal.record(id, shown);
    let handler = |tag| {
        catalog
            .sounds
            .iter()
            .position(|(_, sound)| sound.cues.contains(&tag))
    };
    if cue.phase != CuePhase::Removed
        && let Some(sound) = catalog.library.tags().lineage(cue.tag).find_map(handler)
    {
        Stage::new(catalog, stores).sound(id, sound as u32);
    }
}

/// Takes an actor out of the crowd and the senses if it has died, and back in if it has risen.
pub(crate) fn update_life<G: Game>(
    catalog: &Catalog,
    stores: &mut Stores,
    minds: &mut Minds<G>,
    id: ActorId,
) {
    // An actor that is being removed loses its tags, which is no return to life.
    let Some(owner) = stores.abilities.actor(id) else {
        return;
    };
    let is_dead = catalog
        .combat
        .dead_tag
        .is_some_and(|tag| owner.tags().has(tag));
    match (stores.actors.get(id).map(|actor| actor.is_alive()), is_dead) {
        (Some(true), true) => {
            stores.journal.record(id, EventKind::Died);
            legs::end(catalog, stores, id, MoveOutcome::Unable);
            roster::leave(catalog, stores, minds, id);
        }
        (Some(false), false) => {
            let entered = roster::enter(catalog, stores, minds, id);
            if stores.journal.unless_refused(id, entered).is_some() {
                stores.journal.record(id, EventKind::Revived);
            }
        }
        _ => {}
    }
}
