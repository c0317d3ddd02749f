//! Giving today's actors what they knew in a save of any release.

use super::form::{Actor, LastingState, Listener};
use crate::{ActorId, Perception, RestoreError};

impl<Id: ActorId> Perception<Id> {
    /// Gives this world's listeners what they knew in a state that any earlier release may have
    /// saved, and replaces its noticeable things. Add the actors first, with today's settings.
    /// Those who are left out are forgotten.
    ///
    /// # Errors
    /// If the state is damaged. Nothing has changed then.
    pub fn restore_lasting(&mut self, saved: &LastingState<Id>) -> Result<(), RestoreError> {
        let mut state = self.save();
        let actors = state.lasting.actors.into_iter();
        let mut noticeables = saved.noticeables.clone();
        noticeables.retain(|thing| thing.actor.is_none_or(|actor| self.contains(actor)));
        for find in noticeables.iter_mut().flat_map(|thing| &mut thing.finds) {
            find.listener.take_if(|id| self.listener(*id).is_none());
        }
        state.lasting = LastingState {
            actors: actors.map(|today| self.with_past(today, saved)).collect(),
            reports: saved.reports.clone(),
            latest_noise: saved.latest_noise.clone(),
            noticeables,
            ..*saved
        };
        self.restore_in_place(state)
    }

    /// An actor as it was saved, but a listener only if it is one today.
    fn with_past(&self, mut today: Actor<Id>, saved: &LastingState<Id>) -> Actor<Id> {
        let found = saved
            .actors
            .binary_search_by_key(&today.id, |actor| actor.id);
        let before = found.ok().map(|index| &saved.actors[index]);
        let listener = today.listener.take().map(|listener| {
            match before.and_then(|before| before.listener.clone()) {
                Some(before) => self.without_absent(before),
                None => Listener {
                    last_check: saved.now,
                    watches: Vec::new(),
                    stimuli: Vec::new(),
                    last_places: Vec::new(),
                    ..listener
                },
            }
        });
        Actor {
            listener,
            ..*before.unwrap_or(&today)
        }
    }

    fn without_absent(&self, mut listener: Listener<Id>) -> Listener<Id> {
        listener.attitudes.retain(|entry| self.contains(entry.0));
        listener.watches.retain(|watch| self.contains(watch.target));
        listener
            .last_places
            .retain(|place| self.contains(place.target));
        for stimulus in &mut listener.stimuli {
            stimulus.forgotten |= !self.contains(stimulus.target);
        }
        listener
    }
}
