//! Phase 4: carries out the brains' commands in order of actor, and serves the queries.

use super::legs;
use super::stage::{Showing, Stage};
use crate::blackboard::{TagId, Value};
use crate::commands::{Command, QueryOrder, Request};
use crate::defs::{Catalog, Game};
use crate::eqs::{self, Status};
use crate::geometry::ActorId;
use crate::motion_warp::{Play, Pose, Target};
use crate::nodes::{Behaviors, Minds, QueryWorld};
use crate::state::{Asker, EventKind, Hold, MoveOutcome, Outcome, Place, Stores, Ticket, World};

pub(crate) struct Apply<'a, G: Game> {
    pub catalog: &'a Catalog,
    pub behaviors: &'a Behaviors<G>,
    pub stores: &'a mut Stores,
    pub minds: &'a mut Minds<G>,
}

impl<G: Game> Apply<'_, G> {
    pub fn command(&mut self, id: ActorId, command: Command) {
        let Stores {
            perception,
            abilities,
            journal,
            tokens,
            clock,
            ..
        } = &mut *self.stores;
        match command {
            Command::Request(ticket, request) => self.request(id, ticket, request),
            Command::Release(ticket) => release(self.catalog, self.stores, self.minds, id, ticket),
            Command::Redirect(ticket, goal) => {
                legs::redirect(self.catalog, self.stores, id, ticket, goal)
            }
            Command::AskForToken { pool, count } => tokens.ask(pool, id, count, clock.tick),
            Command::Montage { montage, looping } => self.play(id, montage, looping, Asker::Nobody),
            Command::Sound(sound) => Stage::new(self.catalog, self.stores).sound(id, sound),
            Command::Noise(noise) => {
                journal.unless_refused(id, perception.report_noise(noise));
            }
            Command::Tell(news) => {
                journal.unless_refused(id, perception.broadcast(news));
            }
            Command::Predict { target, seconds } => {
                journal.unless_refused(id, perception.request_prediction(id, target, seconds));
            }
            Command::Send { to, event } => {
                journal.unless_refused(id, abilities.send_event(to, *event));
            }
            Command::Report(kind) => journal.record(id, kind),
        }
    }

    fn play(&mut self, id: ActorId, montage: u32, looping: bool, asker: Asker) {
        let showing = Showing {
            montage,
            asker,
            level: 1.0,
            looping,
        };
        Stage::new(self.catalog, self.stores).play(id, showing, Play::default());
    }

    fn request(&mut self, id: ActorId, ticket: Ticket, request: Request) {
        let Stores {
            actors,
            abilities,
            journal,
            tokens,
            ..
        } = &mut *self.stores;
        let Some(actor) = actors.get_mut(id) else {
            return;
        };
        let hold = match request {
            Request::Move(walk) => return legs::start(self.catalog, self.stores, id, ticket, walk),
            Request::Montage { montage, looping } => {
                actor.holds.push(ticket, Hold::Montage);
                return self.play(id, montage, looping, Asker::Ticket(ticket));
            }
            Request::Query(order) => {
                let QueryOrder {
                    query,
                    request,
                    delivery,
                } = *order;
                let run = self
                    .minds
                    .queries
                    .submit(&self.behaviors.queries[query], &request);
                journal
                    .unless_refused(id, run)
                    .map(|run| Hold::Query(run, delivery))
            }
            Request::Ability {
                tags,
                pick,
                random,
                target,
            } => {
                let started = match target {
                    Some(target) => abilities.activate_by_tags_on(id, &tags, pick, random, target),
                    None => abilities.activate_by_tags(id, &tags, pick, random),
                };
                started.ok().map(Hold::Ability)
            }
            Request::Focus(focus) => Some(Hold::Focus(focus)),
            Request::Strafe { tag } => {
                let tag = tag.filter(|tag| abilities.add_tag(id, *tag).is_ok());
                Some(Hold::Strafe {
                    tag: tag.map(|tag| tag.index() as u32),
                })
            }
            Request::Claim { spot, radius } => {
                let claimed = self.minds.queries.claims_mut().claim(id, spot, radius);
                journal.unless_refused(id, claimed).map(|()| Hold::Claim)
            }
            Request::WarpTarget(name, place) => {
                let target = match place {
                    Place::Point(point) => Target::Location(point),
                    Place::Actor(object) => Target::Follow {
                        object,
                        offset: Pose::default(),
                    },
                };
                let set = actor.player.set_target(name, target);
                journal
                    .unless_refused(id, set)
                    .map(|()| Hold::WarpTarget(name))
            }
            Request::Token(pool, name) => tokens.take(pool, id).then(|| {
                journal.record(
                    id,
                    EventKind::TokenTaken {
                        pool: name.clone(),
                        target: pool.target,
                    },
                );
                Hold::Token(pool, name)
            }),
        };
        let is_strafe = matches!(hold, Some(Hold::Strafe { .. }));
        actor
            .holds
            .push(ticket, hold.unwrap_or(Hold::Done(Outcome::Failed)));
        if is_strafe {
            legs::refit(self.catalog, self.stores, id);
        }
    }

    /// Shares out the writes to synced keys. Of several in one tick, the highest actor's wins.
    pub fn sync_keys(&mut self) {
        if self
            .catalog
            .schemas
            .iter()
            .all(|(_, schema)| schema.synced_keys().is_empty())
        {
            return;
        }
        let Minds {
            controllers,
            synced,
            ..
        } = &mut *self.minds;
        let mut controllers: Vec<_> = controllers
            .iter_mut()
            .map(|(_, controller)| controller)
            .collect();
        controllers.sort_by_key(|controller| controller.record.actor);
        let writes = controllers
            .iter_mut()
            .map(|controller| synced.commit(&mut controller.board));
        if writes.filter(|wrote| *wrote).count() > 0 {
            controllers
                .into_iter()
                .for_each(|controller| synced.publish(&mut controller.board));
        }
    }

    pub fn grant_tokens(&mut self) {
        let Stores {
            tokens,
            actors,
            clock,
            ..
        } = &mut *self.stores;
        tokens.settle(clock.tick, |id| {
            let controller = actors
                .get(id)
                .and_then(|actor| self.minds.controllers.get(actor.controller?));
            controller.is_none_or(|controller| controller.record.thought == clock.tick)
        });
    }

    pub fn serve_queries<'w>(&mut self, game: &'w G::View<'w>) {
        let settings = &self.stores.settings;
        let more = settings.query_budget_per_agent * self.minds.controllers.len() as f32;
        self.minds
            .queries
            .set_budget(settings.query_budget.saturating_add(more as u32));
        let world = World {
            catalog: self.catalog,
            stores: self.stores,
            lent: G::geometry(game),
        };
        let world = QueryWorld::<G>::new(world, G::shorten(game));
        let finished: Vec<_> = self.minds.queries.update_parallel(&world).collect();
        for eqs::Finished {
            ticket,
            querier,
            outcome,
            ..
        } in finished
        {
            if let Some(id) = querier {
                self.answer(id, ticket, &outcome);
            }
        }
    }

    fn answer(
        &mut self,
        id: ActorId,
        finished: eqs::Ticket,
        outcome: &eqs::Outcome<ActorId>,
    ) -> Option<()> {
        if let Status::Error(error) = &outcome.status {
            self.stores.journal.warn(id, error);
        }
        let actor = self.stores.actors.get_mut(id)?;
        let (ticket, delivery) = actor.holds.iter().find_map(|(ticket, hold)| match *hold {
            Hold::Query(run, delivery) if run == finished => Some((*ticket, delivery)),
            _ => None,
        })?;
        if let Some(contest) = delivery.contest {
            let world = World {
                catalog: self.catalog,
                stores: self.stores,
                lent: None,
            };
            let winner = contest.winner(world, id, outcome).map(Place::Actor);
            let actor = self.stores.actors.get_mut(id)?;
            actor.conclude(ticket, winner.map_or(Outcome::Failed, Outcome::Found));
            return Some(());
        }
        let mut found = outcome.picked.as_ref();
        let board = &mut self.minds.controllers.get_mut(actor.controller?)?.board;
        if let Some(key) = delivery
            .into
            .and_then(|index| Some(board.schema().keys().get(usize::from(index))?.id()))
        {
            // An Object key takes the actor, and a Vector key its position.
            found = found.filter(|item| {
                item.actor
                    .is_some_and(|actor| board.set_value(key, Value::Object(actor)))
                    || board.set_value(key, Value::Vector(item.position))
            });
            if found.is_none() && delivery.clear_on_fail {
                board.clear(key);
            }
        }
        let place = found.map(|item| item.actor.map_or(Place::Point(item.position), Place::Actor));
        actor.conclude(ticket, place.map_or(Outcome::Failed, Outcome::Found));
        Some(())
    }
}

/// Ends a request, undoes what it holds and forgets its outcome.
pub(crate) fn release<G: Game>(
    catalog: &Catalog,
    stores: &mut Stores,
    minds: &mut Minds<G>,
    id: ActorId,
    ticket: Ticket,
) {
    if let Some(Hold::Move(_)) = stores
        .actors
        .get(id)
        .and_then(|actor| actor.holds.get(ticket))
    {
        legs::end(catalog, stores, id, MoveOutcome::Aborted);
    }
    let Some(actor) = stores.actors.get_mut(id) else {
        return;
    };
    let Some(hold) = actor.holds.take(ticket) else {
        return;
    };
    // Where an inner branch held the same thing, the outer one keeps it.
    let is_last = actor.holds.ticket_where(|other| *other == hold).is_none();
    match hold {
        Hold::Query(run, _) => drop(minds.queries.abort(run)),
        Hold::Ability(run) => drop(stores.abilities.cancel(id, run)),
        Hold::Montage => Stage::new(catalog, stores).stop(id, Asker::Ticket(ticket)),
        Hold::Strafe { tag } => {
            if let Some(tag) = tag.and_then(|tag| catalog.tag_of(TagId(tag))) {
                stores.abilities.remove_tag(id, tag);
            }
            legs::refit(catalog, stores, id);
        }
        Hold::Claim if is_last => drop(minds.queries.claims_mut().release(id)),
        Hold::WarpTarget(name) if is_last => drop(actor.player.remove_target(name)),
        Hold::Token(pool, name) if is_last => {
            stores.tokens.give_back(pool, id);
            stores.journal.record(
                id,
                EventKind::TokenReturned {
                    pool: name,
                    target: pool.target,
                },
            );
        }
        _ => {}
    }
}

/// Releases each of an actor's tickets that is `chosen`, the latest first.
pub(crate) fn release_where<G: Game>(
    catalog: &Catalog,
    stores: &mut Stores,
    minds: &mut Minds<G>,
    id: ActorId,
    chosen: impl Fn(Ticket, &Hold) -> bool,
) {
    while let Some(&(ticket, _)) = (stores.actors.get(id)).and_then(|actor| {
        actor
            .holds
            .iter()
            .rfind(|(ticket, hold)| chosen(*ticket, hold))
    }) {
        release(catalog, stores, minds, id, ticket);
    }
}
