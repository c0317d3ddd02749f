//! Who may be an actor's target, and which of a query's actors wins.

use serde::{Deserialize, Serialize};

use crate::base::{Actor, ActorId, Actors};
use crate::eqs::Outcome;
use crate::perception::{Perception, Sense, Stimulus};

/// Which of the hostiles that an actor knows of may be its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TargetRules {
    /// Counts only what this sense knows.
    pub sense: Option<Sense>,
    /// Counts those who are only remembered too.
    pub remembered: bool,
    /// The present target, which stays if its score is within `margin` of the best.
    pub current: Option<ActorId>,
    /// A fraction of the best score.
    pub margin: f32,
}

impl TargetRules {
    /// Whether `other` is a living hostile that `me` knows of.
    pub(crate) fn admits(
        &self,
        actors: &Actors,
        perception: &Perception<ActorId>,
        me: ActorId,
        other: ActorId,
    ) -> bool {
        let counts = |stimulus: Stimulus| {
            self.sense.is_none_or(|sense| sense == stimulus.sense)
                && stimulus.sense != Sense::Prediction
                && (self.remembered || stimulus.is_active())
        };
        let is_seen = self.sense.is_none_or(|sense| sense == Sense::Sight)
            && actors.get(me).is_some_and(|me| me.in_sight.contains(other));
        actors.get(other).is_some_and(Actor::is_alive)
            && (is_seen || perception.stimuli(me, other).any(counts))
            && perception.is_hostile(me, other)
    }

    /// The winner among the admitted actors of a query that returned all its items.
    pub(crate) fn winner(
        &self,
        actors: &Actors,
        perception: &Perception<ActorId>,
        me: ActorId,
        outcome: &Outcome<ActorId>,
    ) -> Option<ActorId> {
        let scored = outcome
            .all
            .iter()
            .filter_map(|item| Some((item.actor?, item.score)));
        let mut rivals = scored.filter(|(actor, _)| self.admits(actors, perception, me, *actor));
        let (best, top_score) = rivals.next()?;
        let stays = rivals.find(|(actor, score)| {
            Some(*actor) == self.current && *score >= top_score * (1.0 - self.margin)
        });
        Some(stays.map_or(best, |(current, _)| current))
    }
}
