//! Searches for a lost target: one for each squad, and one for each actor that is in none.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{SquadId, SquadState, SquadSystem, take_if_due};
use crate::base::{ActorId, Outcome, Ticket};
use crate::squad::{self, Search, SearchSettings};
use crate::terrain::{Channels, Probe};

/// A member who joins a search starts it afresh if what it knows is newer by this many seconds.
const NEWER: f64 = 1.5;

/// What to search for, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchPlan {
    /// Where the target was last known to be.
    pub last_known: Vec3,
    /// How many seconds ago. Default 0.
    pub age: f32,
    /// Who it is. The searcher forgets it when the search is given up. Default: nobody.
    pub target: Option<ActorId>,
    /// After how many seconds the search is given up. Default 60.
    pub seconds: f32,
    /// How fast and how far the target goes, what a searcher sees, and the work of an update.
    pub settings: SearchSettings,
}

impl SearchPlan {
    /// A search from a point, with the defaults.
    pub fn new(last_known: Vec3) -> Self {
        Self {
            last_known,
            age: 0.0,
            target: None,
            seconds: 60.0,
            settings: SearchSettings::default(),
        }
    }
}

// Saves hold these two types by their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Party {
    Squad(SquadId),
    Alone(ActorId),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Searcher {
    party: Party,
    target: Option<ActorId>,
}

#[derive(Clone, Debug)]
pub(super) struct SearchRun {
    pub search: Search<ActorId>,
    pub settings: SearchSettings,
    /// The times at which the target was last known, and at which the search is given up.
    pub lost_at: f64,
    pub ends_at: f64,
    /// Seconds since its last update.
    pub waited: f32,
}

impl SquadState {
    pub fn search_of(&self, id: ActorId) -> Option<&Search<ActorId>> {
        let (_, searcher) = self.searchers.of(id).last()?;
        Some(&self.searches.get(&searcher.party)?.search)
    }
}

impl SquadSystem<'_> {
    pub(super) fn start_search(&mut self, id: ActorId, ticket: Ticket, plan: &SearchPlan) {
        let squad = self.state.membership.get(id);
        let party = squad.map_or(Party::Alone(id), |squad| Party::Squad(*squad));
        let (now, running) = (self.events.now, self.state.searches.get(&party));
        let lost_at = now - f64::from(plan.age);
        if !self.actors[id].is_alive() {
            return self.actors[id].refuse(ticket);
        }
        if running.is_none_or(|run| lost_at > run.lost_at + NEWER) {
            let (ground, settings) = (self.ground_of(id), plan.settings);
            let search = Search::new(plan.last_known, plan.age, &ground, settings);
            let Some(search) = self.events.unless_refused(id, search) else {
                return self.give_up(id, ticket, plan.target);
            };
            let run = SearchRun {
                search,
                settings,
                lost_at,
                ends_at: now + f64::from(plan.seconds),
                waited: 0.0,
            };
            self.state.searches.insert(party, run);
        }
        let target = plan.target;
        (self.state.searchers).set(id, ticket, Searcher { party, target });
    }

    pub(super) fn step_searches(&mut self, dt: f32) {
        if self.state.searches.is_empty() {
            return;
        }
        let mut parties = BTreeMap::<Party, Vec<_>>::new();
        for (id, ticket, searcher) in self.state.searchers.iter() {
            let party = parties.entry(searcher.party).or_default();
            party.push((id, ticket, searcher.target));
        }
        let mut searches = std::mem::take(&mut self.state.searches);
        searches.retain(|party, run| {
            let Some(searchers) = parties.get(party) else {
                return false;
            };
            let Some(dt) = take_if_due(&mut run.waited, dt) else {
                return true;
            };
            let mut ids: Vec<_> = searchers.iter().map(|searcher| searcher.0).collect();
            ids.dedup();
            let updated = self.update_search(&mut run.search, &ids, dt);
            let goes_on = self.events.unless_refused(ids[0], updated).is_some()
                && !run.search.is_exhausted()
                && self.events.now < run.ends_at;
            for &(id, ticket, target) in searchers.iter().filter(|_| !goes_on) {
                self.give_up(id, ticket, target);
            }
            goes_on
        });
        self.state.searches = searches;
    }

    fn update_search(
        &self,
        search: &mut Search<ActorId>,
        ids: &[ActorId],
        dt: f32,
    ) -> Result<u32, squad::Error> {
        let members: Result<Vec<_>, _> = ids.iter().map(|id| self.member(*id)).collect();
        let probe = Probe::new(Channels::SIGHT, ids);
        let is_clear = |from, to| !self.geometry.is_blocked(from, to, probe);
        search.update(dt, &members?, &self.ground_of(ids[0]), &is_clear)
    }

    /// With the target still in its memory, its tree would start the same search again.
    fn give_up(&mut self, id: ActorId, ticket: Ticket, target: Option<ActorId>) {
        self.state.searchers.take(id, ticket);
        self.actors[id].conclude(ticket, Outcome::Failed);
        if let Some(target) = target.filter(|target| !self.perception.sees(id, *target)) {
            // It is refused only if there is nothing to forget.
            let _ = self.perception.forget(id, target);
        }
    }
}
