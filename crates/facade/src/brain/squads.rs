//! What a node can ask of its squad.

use super::{Game, Request, Think};
use crate::base::Ticket;
use crate::squad::Shape;
use crate::squads::{Role, SearchPlan, SquadRequest};

impl<G: Game> Think<'_, G> {
    /// Gives the actor a [place](crate::ActorView::formation_slot) in its squad's formation until
    /// released. Of the members who keep formation, the highest in rank says which shape, and with
    /// `None` it is the squad's own.
    pub fn keep_formation(&mut self, shape: Option<Shape>) -> Ticket {
        self.begin(|ticket| Request::Squads(SquadRequest::Formation(ticket, shape)))
    }

    /// Offers the actor for a [role](crate::ActorView::role) until released, with a score that must
    /// be above 0. It can be [renewed](Self::renew).
    pub fn offer_role(&mut self, role: Role, score: f32) -> Ticket {
        self.begin(|ticket| Request::Squads(SquadRequest::Bid(ticket, role, score)))
    }

    /// Takes part in its squad's [search](crate::ActorView::search) until released, starting one if
    /// there is none or the plan's news is fresher. The request fails when the search is given up.
    pub fn join_search(&mut self, plan: SearchPlan) -> Ticket {
        self.begin(|ticket| Request::Squads(SquadRequest::Search(ticket, Box::new(plan))))
    }
}
