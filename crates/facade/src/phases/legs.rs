//! Starting and ending moves, for brains and the game alike.

use crate::crowd::{MoveRequest, Routing};
use crate::defs::Catalog;
use crate::geometry::ActorId;
use crate::navmesh::Reach;
use crate::state::{EventKind, Hold, Move, MoveOutcome, Outcome, Place, Stores, Ticket, World};

/// Sends an actor somewhere, in place of any earlier move.
pub(crate) fn start(
    catalog: &Catalog,
    stores: &mut Stores,
    id: ActorId,
    ticket: Ticket,
    walk: Move,
) {
    end(catalog, stores, id, MoveOutcome::Aborted);
    if let Some(actor) = stores.actors.get_mut(id) {
        actor.holds.push(ticket, Hold::Move(walk));
        set_off(catalog, stores, id);
    }
}

/// Gives the move of `ticket` another goal.
pub(crate) fn redirect(
    catalog: &Catalog,
    stores: &mut Stores,
    id: ActorId,
    ticket: Ticket,
    goal: Place,
) {
    if let Some(actor) = stores.actors.get_mut(id)
        && let Some(&Hold::Move(walk)) = actor.holds.get(ticket)
    {
        actor
            .holds
            .replace(ticket, Hold::Move(Move { goal, ..walk }));
        set_off(catalog, stores, id);
    }
}

/// Hands an actor's move, if it has one, to the crowd.
pub(crate) fn set_off(catalog: &Catalog, stores: &mut Stores, id: ActorId) {
    let Some(request) = request(
        World {
            catalog,
            stores,
            lent: None,
        },
        id,
    ) else {
        return;
    };
    let Stores { actors, bodies, .. } = &mut *stores;
    let sent = request.and_then(|request| {
        let actor = actors.get(id).ok_or(MoveOutcome::Unable)?;
        let agent = actor.agent.ok_or(MoveOutcome::Unable)?;
        let refitted = bodies.refit(actor, &catalog.kinds[actor.kind]);
        refitted
            .and_then(|()| bodies.crowd.move_to(agent, request))
            .or(Err(MoveOutcome::Unable))
    });
    if let Err(outcome) = sent {
        end(catalog, stores, id, outcome);
    }
}

fn request(world: World<'_>, id: ActorId) -> Option<Result<MoveRequest, MoveOutcome>> {
    let actor = world.actor(id)?;
    let walk = actor.current_move()?;
    let Some(goal) = world.locate(walk.goal) else {
        return Some(Err(MoveOutcome::GoalGone));
    };
    let is_on_mesh = || {
        actor
            .mesh()
            .nearest(goal, Reach::default(), actor.filter(walk.filter))
            .is_some()
    };
    if !(walk.project_goal || walk.straight || is_on_mesh()) {
        return Some(Err(MoveOutcome::NoRoute));
    }
    let routing = match (walk.straight, walk.partial) {
        (true, _) => Routing::Straight,
        (false, true) => Routing::AllowPartial,
        (false, false) => Routing::Complete,
    };
    let mut request = MoveRequest::to(goal)
        .within(actor.acceptance(walk))
        .routing(routing);
    // Next to those who stand at a point is near enough; next to those round a foe is not.
    request.gather = walk.partial && walk.goal.actor().is_none();
    Some(Ok(request))
}

/// Stops an actor's move, if it has one, and tells whoever asked for it.
pub(crate) fn end(catalog: &Catalog, stores: &mut Stores, id: ActorId, outcome: MoveOutcome) {
    let Some(actor) = stores.actors.get_mut(id) else {
        return;
    };
    let Some((ticket, _)) = actor.holds.walk() else {
        return;
    };
    if ticket.is_of_game() {
        actor.holds.take(ticket);
        stores
            .journal
            .record(id, EventKind::MoveEnded { ticket, outcome });
    } else {
        actor.conclude(ticket, Outcome::Moved(outcome));
    }
    if let Some(agent) = actor.agent {
        let stopped = stores.bodies.crowd.stop(agent);
        stores.journal.unless_refused(id, stopped);
    }
    refit(catalog, stores, id);
}

/// Brings an actor's top speed and filter in line with its move and its strafing.
pub(crate) fn refit(catalog: &Catalog, stores: &mut Stores, id: ActorId) {
    if let Some(actor) = stores.actors.get(id) {
        let refitted = stores.bodies.refit(actor, &catalog.kinds[actor.kind]);
        stores.journal.unless_refused(id, refitted);
    }
}
