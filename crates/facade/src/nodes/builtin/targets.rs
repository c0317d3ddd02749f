//! Choosing whom to fight.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::patterns::{describe, release};
use crate::adapters::tree_blackboard::key_signal;
use crate::blackboard::{Key, Object};
use crate::bt_core::Service;
use crate::nodes::{AnyService, Bind, BoundQuery, Call, Mind, TreeBuilder, check_ranges};
use crate::perception::Sense;
use crate::{ActorId, ChangeCounts, Fault, Game, Outcome, TargetRules, Ticket};

/// Which hostile makes the best target.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TargetChoice {
    /// The first, for as long as it lasts. Of several at once, the nearest.
    #[default]
    FirstSeen,
    /// The nearest. The margin is in metres.
    Nearest,
    /// The one that has taken most health from the actor, or else the nearest. The margin is in
    /// health.
    MostDamage,
    /// The one that this query of actors scores highest. The margin is a fraction of its score.
    Query(String),
}

node! {
    /// A service that keeps a key on a hostile that the actor knows of. It drops one that is dead,
    /// forgotten or no longer hostile on the next think.
    SelectTarget {
        /// An Object key.
        into: String,
        /// Which is best. Default `FirstSeen`.
        by: TargetChoice,
        /// It switches only for a rival that is better by more than this. Default 0.
        margin: f32,
        /// Seconds between looks for a better target while it has one. Default 0.25.
        review: f32 = 0.25,
        /// Counts only what this sense knows. By default, what any does.
        sense: Option<Sense>,
        /// Counts those that it only remembers too. Default true.
        remembered: bool = true,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for SelectTarget {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        check_ranges(self)?;
        let query = match &self.by {
            TargetChoice::Query(name) => {
                Some(tree.query(name, &BTreeMap::new(), &BTreeMap::new())?)
            }
            _ => None,
        };
        let service = TargetService {
            def: self.clone(),
            into: tree.key(&self.into).map_err(Fault::in_field("into"))?,
            query,
        };
        let inputs = [Mind::CHANGES, key_signal(service.into)];
        Ok(AnyService::new(service).interval(0.0).wakes_on(inputs))
    }
}

struct TargetService {
    def: SelectTarget,
    into: Key<Object>,
    query: Option<BoundQuery>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Review {
    /// The brain time of the next look.
    due: f64,
    asking: Option<Ticket>,
    /// The target that was last found to be valid, and the actor's change counts then.
    vetted: Option<(ActorId, ChangeCounts)>,
}

impl TargetService {
    fn rules(&self, current: Option<ActorId>) -> TargetRules {
        let mut rules = TargetRules::default();
        (rules.sense, rules.remembered) = (self.def.sense, self.def.remembered);
        (rules.current, rules.margin) = (current, self.def.margin);
        rules
    }

    fn is_valid<G: Game>(&self, call: &Call<'_, '_, G>, other: ActorId) -> bool {
        call.me.can_target(other, &self.rules(None))
    }

    /// Higher is better, by the first number and then by the second.
    fn score<G: Game>(&self, call: &Call<'_, '_, G>, other: ActorId) -> (f32, f32) {
        let place = call.me.locate(other.into());
        let nearness = place.map_or(f32::MIN, |place| -place.distance(call.me.position()));
        match self.def.by {
            TargetChoice::Nearest => (nearness, 0.0),
            TargetChoice::MostDamage => (call.me.damage_from(other), nearness),
            _ => (0.0, nearness),
        }
    }

    fn best_rival<G: Game>(
        &self,
        call: &Call<'_, '_, G>,
        present: Option<ActorId>,
    ) -> Option<ActorId> {
        let known = call.world.perception().known(call.me.id(), self.def.sense);
        let bar = present.map(|present| self.score(call, present).0 + self.def.margin);
        let mut best = None;
        for other in known.filter(|other| Some(*other) != present) {
            // Scoring is the cheaper test, and few rivals pass it.
            let score = self.score(call, other);
            if bar.is_none_or(|bar| score.0 > bar)
                && best.is_none_or(|(best, _)| score > best)
                && self.is_valid(call, other)
            {
                best = Some((score, other));
            }
        }
        best.map(|(_, other)| other)
    }
}

impl<G: Game> Service<Mind<G>> for TargetService {
    type Memory = Review;

    fn describe(&self) -> String {
        describe("SelectTarget", &self.def)
    }

    // A service starts only once a task below it does, and every one of those may need a target.
    fn search_start(&self, call: &mut Call<'_, '_, G>, review: &mut Review) {
        if !call.is_active() {
            self.tick(call, review, 0.0);
        }
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, review: &mut Review, _: f32) {
        // The counts change when the senses learn or forget anything, and they forget the dead. So
        // while the counts stay the same, the target stays valid.
        let changes = call.me.changes();
        let is_vetted =
            |target| review.vetted == Some((target, changes)) && call.now() < review.due;
        let held = call.board.get(self.into);
        let mut target = held.filter(|target| is_vetted(*target) || self.is_valid(call, *target));
        if let Some(outcome) = review.asking.and_then(|ticket| call.outcome(ticket)) {
            release(call, &mut review.asking);
            if let Outcome::Found(winner) = outcome {
                target = winner
                    .actor()
                    .filter(|winner| self.is_valid(call, *winner))
                    .or(target);
            }
        }
        // Comparing is cheap enough for every think without a target; a query is not.
        if call.now() >= review.due || (target.is_none() && self.query.is_none()) {
            review.due = call.now() + f64::from(self.def.review);
            match &self.query {
                None if target.is_some() && self.def.by == TargetChoice::FirstSeen => {}
                None => target = self.best_rival(call, target).or(target),
                Some(query) if review.asking.is_none() => {
                    let query = query.clone().picking_target(self.rules(target));
                    review.asking = Some(super::queries::start(call, &query));
                }
                Some(_) => {}
            }
        }
        review.vetted = target.map(|target| (target, changes));
        if target != held {
            call.board.set_or_clear(self.into, target);
        }
        // It sleeps until the next review.
        let is_waiting = review.asking.is_some() || (target.is_none() && self.query.is_none());
        call.wake_at(if is_waiting { 0.0 } else { review.due });
    }

    fn deactivate(&self, call: &mut Call<'_, '_, G>, review: &mut Review) {
        release(call, &mut review.asking);
    }
}
