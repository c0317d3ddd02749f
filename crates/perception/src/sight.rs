//! The first pass of sight: choosing the pairs that need rays.

use crate::actor::{Actor, Actors};
use crate::budget::{RayRequest, RayRequests, rank};
use crate::config::ListenerConfig;
use crate::grid::Index;
use crate::view::{PointsInCone, View};
use crate::watch::{Progress, Watch, Watches, position};
use crate::{ActorId, Sense};

#[derive(Clone, Copy)]
pub(crate) struct Candidate<Id> {
    target: Id,
    slot: usize,
    in_cone: PointsInCone,
}

impl<Id: Ord> Candidate<Id> {
    fn is_nearer_than(&self, other: &Self) -> bool {
        (self.in_cone.distance, &self.target) < (other.in_cone.distance, &other.target)
    }
}

/// One listener's sight in one update.
pub(crate) struct SightQuery<'a, Id> {
    pub actors: &'a Actors<Id>,
    pub me: &'a Actor<Id>,
    pub config: &'a ListenerConfig<Id>,
    pub view: View<'a>,
}

impl<'a, Id: ActorId> SightQuery<'a, Id> {
    /// `None` if the listener cannot see.
    #[inline(always)]
    pub fn new(
        actors: &'a Actors<Id>,
        me: &'a Actor<Id>,
        config: &'a ListenerConfig<Id>,
    ) -> Option<Self> {
        let view = View::new(&config.senses.0, me).filter(|_| config.has(Sense::Sight))?;
        Some(Self {
            actors,
            me,
            config,
            view,
        })
    }

    #[inline(always)]
    pub fn accepts(&self, other: &Actor<Id>) -> bool {
        self.view
            .sight
            .detects
            .accepts(self.config.attitude(self.actors, self.me, other))
    }

    #[inline(always)]
    fn in_cone(&self, other: &Actor<Id>, seen: bool) -> Option<PointsInCone> {
        let reach = self.view.reach(seen);
        match other.points()? {
            &[offset] => self.view.point_in_cone(other.pose.place(offset), reach),
            offsets => self.view.in_cone(&other.pose, offsets, reach),
        }
    }

    pub fn is_near_anchor(&self, progress: &Progress, other: &Actor<Id>) -> bool {
        let range = self.view.sight.auto_success_range;
        range.is_some_and(|range| other.pose.position.distance(progress.anchor) <= range)
    }

    #[inline]
    pub fn request(&self, watch: &Watch<Id>) -> RayRequest<Id> {
        RayRequest {
            rank: watch.rank,
            listener: self.me.id,
            target: watch.target,
        }
    }

    /// Chooses the targets to track, and requests a ray for each of their points in the cone.
    #[inline]
    pub fn plan(
        &self,
        watches: &mut Watches<Id>,
        index: &Index,
        found: &mut Vec<Candidate<Id>>,
        requests: &mut RayRequests<Id>,
    ) {
        let limit = self
            .view
            .sight
            .max_tracked
            .map_or(usize::MAX, |limit| limit as usize);
        let kept = self.keep_seen(watches);
        if kept < limit {
            found.clear();
            self.search(
                watches,
                index,
                self.view.sight.max_tracked.map(|_| limit - kept),
                found,
            );
            self.track(watches, found);
        } else if kept > limit {
            drop_farthest(watches, kept - limit);
        }
        for watch in watches.iter_mut() {
            if let Some(in_cone) = watch.tracked {
                let Progress { waited, seen, .. } = watch.progress;
                watch.rank = rank(waited, in_cone.distance, self.view.reach(seen));
                let (request, mut points) = (self.request(watch), in_cone.points);
                while points != 0 {
                    requests.push(request);
                    points &= points - 1;
                }
            }
        }
    }

    /// Tracks the seen targets that still qualify, and counts them.
    #[inline]
    fn keep_seen(&self, watches: &mut [Watch<Id>]) -> usize {
        let (mut kept, mut accepted_team) = (0, None);
        // Most targets are of one team, and most listeners have no attitudes to particular actors.
        let mut accepts = |other: &Actor<Id>| {
            let is_accepted = accepted_team == Some(other.team) || self.accepts(other);
            if is_accepted && self.config.personal.is_empty() {
                accepted_team = Some(other.team);
            }
            is_accepted
        };
        for watch in watches {
            let other = &self.actors.slots[watch.handle.slot as usize];
            watch.tracked = None;
            if watch.progress.seen && accepts(other) {
                watch.tracked = self.in_cone(other, true).or_else(|| {
                    let distance = other.pose.position.distance(self.view.eye);
                    self.is_near_anchor(&watch.progress, other)
                        .then_some(PointsInCone {
                            points: 0,
                            distance,
                        })
                });
                kept += usize::from(watch.tracked.is_some());
            }
        }
        kept
    }

    /// Finds the unseen targets in the cone: all of them, or the nearest `wanted`.
    #[inline(never)]
    fn search(
        &self,
        watches: &[Watch<Id>],
        index: &Index,
        wanted: Option<usize>,
        found: &mut Vec<Candidate<Id>>,
    ) {
        let Self {
            actors,
            me,
            config,
            view,
        } = self;
        // A wide cone reaches `back_offset` past the radius from an apex that is as far behind the eye.
        let full_reach = view.sight.radius + 2.0 * view.sight.back_offset;
        let mut offer = |slot: usize, reach: &mut f32| {
            let other = &actors.slots[slot];
            let Some(in_cone) = self.in_cone(other, false) else {
                return;
            };
            let candidate = Candidate {
                target: other.id,
                slot,
                in_cone,
            };
            let Some(wanted) = wanted else {
                return found.push(candidate);
            };
            found.push(candidate);
            let mut place = found.len() - 1;
            while place > 0 && candidate.is_nearer_than(&found[place - 1]) {
                found.swap(place - 1, place);
                place -= 1;
            }
            found.truncate(wanted);
            if let Some(last) = found.get(wanted - 1) {
                *reach = last.in_cone.distance;
            }
        };
        let mut reach = full_reach;
        // Those already watched are likely still the nearest, so they narrow the search at once.
        for watch in watches.iter().filter(|watch| !watch.progress.seen) {
            let slot = watch.handle.slot as usize;
            if self.accepts(&actors.slots[slot]) {
                offer(slot, &mut reach);
            }
        }
        let is_new =
            |slot: usize| !is_watched(watches, actors, slot) && actors.slots[slot].id != me.id;
        for &(_, handle, attitude) in &config.personal {
            if view.sight.detects.accepts(attitude) && is_new(handle.slot as usize) {
                offer(handle.slot as usize, &mut reach);
            }
        }
        for grid in index.grids() {
            if view
                .sight
                .detects
                .accepts(config.team_attitude(actors, me, grid.team))
            {
                grid.search(view.eye, reach, |slot| {
                    if is_new(slot)
                        && config
                            .personal_attitude(actors, actors.slots[slot].id)
                            .is_none()
                    {
                        offer(slot, &mut reach);
                    }
                    reach
                });
            }
        }
    }

    #[inline(never)]
    fn track(&self, watches: &mut Watches<Id>, found: &[Candidate<Id>]) {
        let old = watches.len();
        for &Candidate {
            target,
            slot,
            in_cone,
        } in found
        {
            let at = position(&watches[..old], target).unwrap_or_else(|_| {
                watches.push(Watch::new(
                    target,
                    self.actors.handle_at(slot),
                    Progress::default(),
                ));
                watches.len() - 1
            });
            watches[at].tracked = Some(in_cone);
        }
        if watches.len() > old {
            watches.sort_unstable_by_key(|watch| watch.target);
        }
    }
}

#[inline]
fn is_watched<Id: ActorId>(watches: &[Watch<Id>], actors: &Actors<Id>, slot: usize) -> bool {
    /// Up to this many, a scan with no branches beats a binary search.
    const FEW: usize = 24;
    if watches.len() > FEW {
        return position(watches, actors.slots[slot].id).is_ok();
    }
    watches.iter().fold(false, |any, watch| {
        any | (watch.handle.slot as usize == slot)
    })
}

/// Needed only after `max_tracked` has been lowered.
fn drop_farthest<Id>(watches: &mut [Watch<Id>], count: usize) {
    let distance = |watch: &Watch<Id>| watch.tracked.map_or(-1.0, |in_cone| in_cone.distance);
    for _ in 0..count {
        if let Some(watch) = watches
            .iter_mut()
            .max_by(|a, b| distance(a).total_cmp(&distance(b)))
        {
            watch.tracked = None;
        }
    }
}
