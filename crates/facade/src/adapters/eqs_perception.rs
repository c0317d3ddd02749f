//! Environment queries over what listeners perceive.

use skirmish_eqs::{self as eqs, Item, Listening};
use skirmish_perception::{ActorId, Perception, Sense};

/// The senses by the names that queries use. A sense's key is its index.
const SENSES: [(&str, Sense); 6] = [
    ("Sight", Sense::Sight),
    ("Hearing", Sense::Hearing),
    ("Damage", Sense::Damage),
    ("Touch", Sense::Touch),
    ("Team", Sense::Team),
    ("Prediction", Sense::Prediction),
];

/// The names that a query may give a sense.
pub fn sense_names() -> impl Iterator<Item = &'static str> {
    SENSES.into_iter().map(|(name, _)| name)
}

/// The key of a name of [`eqs::Category::Sense`], for [`eqs::Query::bind`].
pub fn sense_key(name: &str) -> Option<u64> {
    sense_names()
        .position(|known| known == name)
        .map(|index| index as u64)
}

/// The [`eqs::Perception`] service, implemented on a perception world.
///
/// Each actor is at its last known location or, for [`Sense::Prediction`], at its predicted one.
/// With any other sense, an actor that is known only by prediction is left out.
///
/// Bind a query's senses with [`sense_key`] to catch a wrong name at load. In an unbound query
/// such a name finds nobody.
#[derive(Clone, Copy)]
pub struct Perceived<'a, Id>(pub &'a Perception<Id>);

impl<Id: ActorId> eqs::Perception<Id> for Perceived<'_, Id> {
    fn perceived(&self, listening: &Listening<'_, Id>, found: &mut dyn FnMut(Item<Id>)) {
        let (Self(world), listener) = (self, listening.listener);
        let sense = match listening.sense.map(sense_of) {
            Some(None) => return,
            sense => sense.flatten(),
        };
        let report = |target| {
            if sense == Some(Sense::Prediction) {
                if let Some(guess) = world.stimulus(listener, target, Sense::Prediction) {
                    found(Item::actor(target, guess.location));
                }
            } else if (world.stimuli(listener, target)).any(|it| it.sense != Sense::Prediction)
                && let Some(last) = world.last_known(listener, target)
            {
                found(Item::actor(target, last.position).facing(last.forward));
            }
        };
        if listening.remembered {
            world.known(listener, sense).for_each(report);
        } else {
            world.currently_perceived(listener, sense).for_each(report);
        }
    }
}

/// An unbound query's keys are its own indices, so a key is used only if its name matches.
fn sense_of(symbol: eqs::Symbol<'_>) -> Option<Sense> {
    let keyed = SENSES.get(symbol.key as usize).into_iter();
    keyed
        .chain(&SENSES)
        .find(|(name, _)| *name == symbol.name)
        .map(|&(_, sense)| sense)
}
