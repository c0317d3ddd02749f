//! Actors coming into the crowd and the senses and leaving them, and controllers taking them over.

use super::apply::release_where;
use super::settle;
use super::stage::Stage;
use crate::blackboard::Key;
use crate::bt_core::Brain;
use crate::crowd::CrowdError;
use crate::defs::{Catalog, Game, fingerprint};
use crate::gas_lite::MontageOutcome;
use crate::geometry::ActorId;
use crate::nodes::{Behaviors, Mind, Minds};
use crate::state::{ControllerId, EventKind, Hold, Stores};

/// Gives an actor a body and lets it sense and be sensed.
pub(crate) fn enter<G: Game>(
    catalog: &Catalog,
    stores: &mut Stores,
    minds: &Minds<G>,
    id: ActorId,
) -> Result<(), CrowdError> {
    if let Some(actor) = stores.actors.get_mut(id) {
        stores.bodies.add(id, actor, &catalog.kinds[actor.kind])?;
        fit_senses(catalog, stores, minds, id);
    }
    Ok(())
}

/// Undoes [`enter`], and gives back what others could use.
pub(crate) fn leave<G: Game>(
    catalog: &Catalog,
    stores: &mut Stores,
    minds: &mut Minds<G>,
    id: ActorId,
) {
    release_where(catalog, stores, minds, id, |_, hold| {
        matches!(hold, Hold::Token(..))
    });
    stores.tokens.withdraw(id);
    minds.queries.remove_querier(id);
    if let Some(actor) = stores.actors.get_mut(id) {
        if let Some(agent) = actor.agent.take() {
            stores.bodies.crowd.remove(agent);
        }
        (actor.velocity, actor.acceleration, actor.knock_back) = Default::default();
        actor.touching.clear();
    }
    fit_senses(catalog, stores, minds, id);
}

/// Removes an actor for good. Its controller stays, with nobody to possess.
pub(crate) fn remove<G: Game>(
    catalog: &Catalog,
    stores: &mut Stores,
    minds: &mut Minds<G>,
    id: ActorId,
) {
    dispossess(catalog, stores, minds, id);
    release_where(catalog, stores, minds, id, |_, _| true);
    leave(catalog, stores, minds, id);
    Stage::new(catalog, stores).end(id, MontageOutcome::Interrupted);
    if stores.abilities.remove_actor(id).is_ok() {
        settle::run(catalog, stores, minds);
    }
    stores.perception.remove(id);
    minds.synced.forget(id);
    if stores.actors.remove(id).is_some() {
        stores.clock.removals = stores.clock.removals.wrapping_add(1);
        stores.journal.record(id, EventKind::Removed);
    }
}

/// Gives a living actor its own outline and its controller's senses, and a dead one neither.
pub(crate) fn fit_senses<G: Game>(
    catalog: &Catalog,
    stores: &mut Stores,
    minds: &Minds<G>,
    id: ActorId,
) {
    let perception = &mut stores.perception;
    let Some(actor) = stores.actors.get(id).filter(|actor| actor.is_alive()) else {
        perception.remove_source(id);
        perception.remove_listener(id);
        return;
    };
    let controller = actor
        .controller
        .and_then(|controller| minds.controllers.get(controller));
    let senses =
        controller.and_then(|controller| catalog.kinds[controller.record.kind].senses.as_ref());
    let fitted = perception
        .set_source(id, &catalog.kinds[actor.kind].source)
        .and_then(|()| {
            let Some(senses) = senses else {
                perception.remove_listener(id);
                return Ok(());
            };
            perception.set_listener(id, senses)?;
            perception.set_sight_interval(id, actor.interval)
        });
    stores.journal.unless_refused(id, fitted);
}

/// A brain at its start, with a random stream that no other has had.
pub(crate) fn new_brain<G: Game>(
    catalog: &Catalog,
    behaviors: &Behaviors<G>,
    stores: &mut Stores,
    kind: u32,
) -> Option<Brain<Mind<G>>> {
    let tree = &behaviors.trees[catalog.kinds[kind].tree? as usize];
    stores.clock.brains += 1;
    Some(Brain::new(
        tree,
        fingerprint(&(stores.settings.seed, stores.clock.brains)),
    ))
}

/// Has a controller take over an actor. Both must exist and be free.
pub(crate) fn possess<G: Game>(
    catalog: &Catalog,
    behaviors: &Behaviors<G>,
    stores: &mut Stores,
    minds: &mut Minds<G>,
    (controller_id, id): (ControllerId, ActorId),
) {
    let (Some(controller), Some(actor)) = (
        minds.controllers.get_mut(controller_id),
        stores.actors.get_mut(id),
    ) else {
        return;
    };
    actor.controller = Some(controller_id);
    let record = &mut controller.record;
    (record.actor, record.seen, record.waited, record.waypoints) = (Some(id), actor.news, 0.0, 0);
    controller.board.set(Key::SELF_ACTOR, id);
    controller.brain = new_brain(catalog, behaviors, stores, record.kind);
    fit_senses(catalog, stores, minds, id);
}

/// Parts an actor from its controller, undoing all that the brain had asked of it.
pub(crate) fn dispossess<G: Game>(
    catalog: &Catalog,
    stores: &mut Stores,
    minds: &mut Minds<G>,
    id: ActorId,
) -> Option<ControllerId> {
    let controller_id = stores.actors.get_mut(id)?.controller.take()?;
    release_brain(catalog, stores, minds, id);
    let controller = minds.controllers.get_mut(controller_id)?;
    (controller.record.actor, controller.brain) = (None, None);
    controller.board.clear(Key::SELF_ACTOR);
    fit_senses(catalog, stores, minds, id);
    Some(controller_id)
}

/// Undoes all that an actor's brain has asked for, since that brain will not run again.
pub(crate) fn release_brain<G: Game>(
    catalog: &Catalog,
    stores: &mut Stores,
    minds: &mut Minds<G>,
    id: ActorId,
) {
    release_where(catalog, stores, minds, id, |ticket, _| !ticket.is_of_game());
    stores.tokens.withdraw(id);
    minds.queries.remove_querier(id);
}
