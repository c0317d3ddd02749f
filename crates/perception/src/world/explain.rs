//! Saying why something is not perceived.

use super::Perception;
use crate::sight::SightQuery;
use crate::watch::Line;
use crate::{Acoustics, ActorId, Cone, OpenGround, Verdict};

impl<Id: ActorId> Perception<Id> {
    /// The first check that stops `listener` from seeing `target`, by their present poses and the
    /// latest rays.
    pub fn explain(&self, listener: Id, target: Id) -> Verdict {
        let (Some((me, state)), Some(other)) = (self.listener(listener), self.actors.find(target))
        else {
            return Verdict::Unregistered;
        };
        let Some(points) = other.points() else {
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
        let best = points
            .iter()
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
    /// reported last; `None` if there has been none. It knows of no walls; for those, use
    /// [`explain_noise_with`](Self::explain_noise_with).
    pub fn explain_noise(&self, listener: Id) -> Option<Verdict> {
        self.explain_noise_with(listener, &OpenGround)
    }

    /// As [`explain_noise`](Self::explain_noise), with the game's answer to how sound travels.
    pub fn explain_noise_with(
        &self,
        listener: Id,
        acoustics: &dyn Acoustics<Id>,
    ) -> Option<Verdict> {
        let sound = self.latest_noise.as_ref()?;
        let Some((me, state)) = self.listener(listener) else {
            return Some(Verdict::Unregistered);
        };
        Some(
            sound
                .heard_by(&self.actors, me, &state.config, acoustics)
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
