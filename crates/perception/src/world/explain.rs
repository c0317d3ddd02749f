//! Saying why something is not perceived.

use super::Perception;
use crate::sight::{Line, SightQuery};
use crate::{ActorId, Cone, Verdict};

impl<Id: ActorId> Perception<Id> {
    /// The first check that stops `listener` from seeing `target`, by their present poses and the
    /// latest rays.
    pub fn explain(&self, listener: Id, target: Id) -> Verdict {
        let (Some((me, state)), Some(other)) = (self.listener(listener), self.actors.find(target))
        else {
            return Verdict::Unregistered;
        };
        let Some(source) = &other.source else {
            return Verdict::Unregistered;
        };
        if listener == target {
            return Verdict::Itself;
        }
        let Some(query) = SightQuery::new(&self.actors, me, &state.config) else {
            return Verdict::Disabled;
        };
        if !query.accepts(other) {
            return Verdict::Affiliation;
        }
        let progress = self.progress(listener, target).copied().unwrap_or_default();
        if progress.seen {
            return Verdict::Sensed;
        }
        let sight = query.view.sight;
        let points = source.settings().points.iter();
        let best = points
            .map(|&offset| query.view.test(other.pose.place(offset), sight.radius))
            .max();
        if let Some(verdict) = best.filter(|&verdict| verdict != Verdict::Sensed) {
            return verdict;
        }
        let tracked = state
            .watches
            .iter()
            .map(|watch| &watch.progress)
            .filter(|it| it.is_tracked());
        let is_full = sight
            .max_tracked
            .is_some_and(|limit| tracked.count() >= limit as usize);
        match progress.line {
            Line::Blocked => Verdict::Occluded,
            Line::Clear => Verdict::Noticing,
            Line::Untested if is_full && !progress.is_tracked() => Verdict::Untracked,
            Line::Untested => Verdict::Waiting,
        }
    }

    /// The first check that stops `listener`, where it now stands, from hearing the noise that was
    /// reported last; `None` if there has been none.
    pub fn explain_noise(&self, listener: Id) -> Option<Verdict> {
        let sound = self.latest_noise.as_ref()?;
        let Some((me, state)) = self.listener(listener) else {
            return Some(Verdict::Unregistered);
        };
        Some(
            sound
                .strength(&self.actors, me, &state.config)
                .err()
                .unwrap_or(Verdict::Sensed),
        )
    }

    /// A listener's field of view, if its sight is switched on.
    pub fn cone(&self, listener: Id) -> Option<Cone> {
        let (me, state) = self.listener(listener)?;
        SightQuery::new(&self.actors, me, &state.config).map(|query| query.view.cone())
    }
}
