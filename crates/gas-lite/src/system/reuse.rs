//! Stops references to a removed actor from pointing at a new actor that reuses its id.
//!
//! Actors are numbered as they are added. Whatever holds an id notes how many had been added by
//! then, so an actor with a higher number is not the one that it meant. Holders check when they
//! are next used, which keeps adding and removing an actor at constant cost.

use super::{Slot, state::Actor};
use crate::*;

impl<Id: ActorId> System<Id> {
    /// Whether the actor that now has `id` was added after the first `count`.
    fn is_added_after(&self, id: Option<Id>, count: u64) -> bool {
        count < self.actors_added
            && id
                .and_then(|id| self.slot(id).ok())
                .is_some_and(|slot| self.actors[slot].number > count)
    }

    /// Whether the id of a spec's source has passed to another actor since the spec was made.
    pub(super) fn is_source_replaced(&self, spec: &Spec<Id>) -> bool {
        let count = spec.actors_added.0;
        count.is_some_and(|count| self.is_added_after(spec.source, count))
    }

    /// Clears the reused ids in an actor's effects and waits. Call it before reading or adding one.
    #[inline]
    pub(super) fn clear_reused_ids(&mut self, slot: Slot) {
        let actor = &mut self.actors[slot];
        if actor.ids_checked_at != self.actors_added {
            // Moved aside, so that other actors can be looked up meanwhile.
            let mut holder = Actor::new(actor.id, Default::default());
            std::mem::swap(&mut holder.effects, &mut actor.effects);
            std::mem::swap(&mut holder.runs, &mut actor.runs);
            let count = std::mem::replace(&mut actor.ids_checked_at, self.actors_added);
            self.clear_ids_added_after(&mut holder, count);
            let actor = &mut self.actors[slot];
            (actor.effects, actor.runs) = (holder.effects, holder.runs);
        }
    }

    /// Clears the ids in `holder` whose actors were added after the first `count`.
    pub(crate) fn clear_ids_added_after(&self, holder: &mut Actor<Id>, count: u64) {
        let clear = |id: &mut Option<Id>| *id = id.filter(|_| !self.is_added_after(*id, count));
        for active in &mut holder.effects {
            clear(&mut active.spec.source);
        }
        for run in &mut holder.runs {
            let of_montage = run.montage.iter_mut().map(|playing| &mut playing.payload);
            let of_tasks = run.tasks.iter_mut().map(|task| &mut task.payload);
            for payload in of_montage.chain(of_tasks) {
                clear(&mut payload.instigator);
                clear(&mut payload.target);
            }
        }
    }
}
