//! The game's side of declared tasks and conditions.

use super::{Sim, SimError};
use crate::base::{ActorId, Arguments, Fault, Outcome, Ticket};
use crate::blackboard::{KeyInfo, KeyType, Value};
use crate::brain::Game;

impl<G: Game> Sim<G> {
    /// Ends a declared task in success or failure, and returns whether it was still running. Its
    /// tree goes on in the next step.
    pub fn finish_task(&mut self, ticket: Ticket, succeeded: bool) -> bool {
        let outcome = if succeeded {
            Outcome::Completed
        } else {
            Outcome::Failed
        };
        let stores = &mut self.stores;
        stores
            .declared
            .finish(ticket, outcome, &mut stores.actors)
            .is_some()
    }

    /// Sets a declared condition for one actor, or with `None` for all who have no value of their
    /// own. The value holds wherever a tree gives these `arguments`; a parameter that is left out
    /// may have any.
    ///
    /// # Errors
    /// If the actor is gone, a name is unknown, or an argument is of the wrong kind.
    pub fn set_condition(
        &mut self,
        actor: impl Into<Option<ActorId>>,
        name: &str,
        arguments: &[(&str, Value<ActorId>)],
        value: bool,
    ) -> Result<(), SimError> {
        let (actor, condition) = (
            actor.into(),
            self.definitions.declared_condition(name)?.clone(),
        );
        let arguments = check_arguments(condition.params(), arguments)?;
        if let Some(actor) = actor {
            self.actor_mut(actor)?;
        }
        self.stores
            .declared
            .set_condition(actor, &condition, arguments, value);
        Ok(())
    }
}

fn check_arguments(
    params: &[KeyInfo],
    given: &[(&str, Value<ActorId>)],
) -> Result<Arguments, Fault> {
    let check = |(name, value): &(&str, Value<ActorId>)| {
        let unknown = || Fault::unknown("parameter", name, params.iter().map(KeyInfo::name));
        let param = params
            .iter()
            .find(|it| it.name() == *name)
            .ok_or_else(unknown)?;
        let kind = match param.kind() {
            KeyType::Enum | KeyType::Class | KeyType::Tag => KeyType::Name,
            kind => kind,
        };
        let fits = value
            .key_type()
            .map_or(param.kind().is_optional(), |given| given == kind);
        let misfit = || Fault::about(name, format!("`{name}` takes a {kind}, not {value}"));
        fits.then(|| ((*name).into(), value.clone()))
            .ok_or_else(misfit)
    };
    given.iter().map(check).collect()
}
