//! Adding noticeable things, and finding them.

use super::Perception;
use crate::error::{check_amount, check_point};
use crate::grid::Index;
use crate::noticeable::Find;
use crate::sight::SightQuery;
use crate::{
    ActorId, Discovery, Error, Event, LineOfSight, Noticeable, NoticeableId, Ray, SightSettings,
    Tag, Team, Verdict,
};
use glam::Vec3;

/// A listener that has a clear view of a thing that is new to its team.
struct Sighted<Id> {
    distance: f32,
    listener: Id,
    team: Team,
    thing: NoticeableId,
    location: Vec3,
}

impl<Id: ActorId> Perception<Id> {
    /// Adds a thing for listeners to find. Each team finds it once, with [`Event::Noticed`].
    ///
    /// # Errors
    /// If its actor is unknown, its place is not finite, or its height is negative or not finite.
    pub fn add_noticeable(&mut self, what: Noticeable<Id>) -> Result<NoticeableId, Error<Id>> {
        self.check_noticeable(&what)?;
        let id = NoticeableId(self.noticeables.issued);
        self.noticeables.issued = id.0.wrapping_add(1);
        self.noticeables.insert(id, what);
        Ok(id)
    }

    pub(super) fn check_noticeable(&self, what: &Noticeable<Id>) -> Result<(), Error<Id>> {
        what.actor.map(|actor| self.slot(actor)).transpose()?;
        check_point("location", what.location)?;
        check_amount("height", what.height)
    }

    /// Removes a noticeable thing and its discoveries, and says whether it existed.
    pub fn remove_noticeable(&mut self, id: NoticeableId) -> bool {
        self.noticeables.remove(id)
    }

    /// Every noticeable thing with its tag and its place, oldest first.
    pub fn noticeables(&self) -> impl Iterator<Item = (NoticeableId, Tag, Vec3)> {
        let things = self.noticeables.things.iter();
        things.map(|(&id, thing)| (id, thing.what.tag, self.place_of(&thing.what)))
    }

    /// The oldest noticeable thing with this tag that is on an actor.
    pub fn noticeable_on(&self, actor: Id, tag: impl Into<Tag>) -> Option<NoticeableId> {
        let tag = tag.into();
        self.noticeables
            .on(actor)
            .find(|id| self.noticeables.things[id].what.tag == tag)
    }

    /// The things that this listener was the first of its team to find, ordered by id.
    pub fn discoveries(&self, listener: Id) -> impl Iterator<Item = Discovery<Id>> {
        self.noticeables.found_by(listener).filter_map(move |id| {
            let thing = &self.noticeables.things[&id];
            let find = thing
                .finds
                .iter()
                .find(|find| find.listener == Some(listener))?;
            Some(thing.discovery(id, find, self.now))
        })
    }

    fn place_of(&self, what: &Noticeable<Id>) -> Vec3 {
        let actor = what.actor.and_then(|actor| self.actors.find(actor));
        actor.map_or(what.location, |actor| actor.pose.position)
    }

    /// Lets listeners find things, and counts the rays. Of teammates who see one in the same
    /// update, the nearest finds it.
    pub(super) fn notice(
        &mut self,
        index: &mut Index,
        line_of_sight: &(impl LineOfSight<Id> + ?Sized),
        events: &mut Vec<Event<Id>>,
    ) -> usize {
        if self.noticeables.things.is_empty() {
            return 0;
        }
        let (mut sighted, rays) = self.look_for_things(index, line_of_sight);
        sighted.sort_by(|a, b| {
            a.distance
                .total_cmp(&b.distance)
                .then(a.listener.cmp(&b.listener))
        });
        for Sighted {
            listener,
            team,
            thing: id,
            location,
            ..
        } in sighted
        {
            let thing = &self.noticeables.things[&id];
            if !thing.is_known_to(listener, team) {
                let find = Find {
                    team,
                    listener: Some(listener),
                    location,
                    time: self.now,
                };
                let discovery = thing.discovery(id, &find, self.now);
                events.push(Event::Noticed {
                    listener,
                    discovery,
                });
                self.noticeables.record(id, find);
            }
        }
        rays
    }

    /// Each listener casts one ray at most, and takes the things in its cone in turn.
    fn look_for_things(
        &self,
        index: &mut Index,
        line_of_sight: &(impl LineOfSight<Id> + ?Sized),
    ) -> (Vec<Sighted<Id>>, usize) {
        let things = self.noticeables.things.iter();
        let things: Vec<_> = things
            .map(|(&id, it)| (id, it, self.place_of(&it.what)))
            .collect();
        let places = things
            .iter()
            .enumerate()
            .map(|(slot, thing)| (slot, 0, thing.2, 0.0));
        index.rebuild(places, SightSettings::default().radius);
        let aim = |slot: usize| things[slot].2 + Vec3::Y * things[slot].1.what.height;

        let (mut sighted, mut rays, mut in_cone) = (Vec::new(), 0, Vec::new());
        for (me, listener) in self.actors.slots.iter().zip(&self.listeners) {
            let Some(listener) = listener else { continue };
            let tags = &listener.config.senses.0.noticed_tags;
            if tags.is_empty() || !listener.schedule.is_due(self.updates) {
                continue;
            }
            let Some(SightQuery { view, .. }) = SightQuery::new(&self.actors, me, &listener.config)
            else {
                continue;
            };
            let reach = view.sight.radius + 2.0 * view.sight.back_offset;
            in_cone.clear();
            index.grids()[0].search(view.eye, reach, |slot| {
                let thing = things[slot].1;
                if tags.contains(&thing.what.tag)
                    && thing.what.actor != Some(me.id)
                    && !thing.is_known_to(me.id, me.team)
                    && view.test(aim(slot), view.sight.radius) == Verdict::Sensed
                {
                    in_cone.push(slot);
                }
                reach
            });
            let turn = self.updates / u64::from(listener.schedule.interval);
            let Some(turn) = turn.checked_rem(in_cone.len() as u64) else {
                continue;
            };
            let slot = *in_cone.select_nth_unstable(turn as usize).1;
            let (id, thing, location) = things[slot];
            let ray = Ray {
                from: view.eye,
                to: aim(slot),
                listener: me.id,
                target: thing.what.actor.unwrap_or(me.id),
            };
            rays += 1;
            if line_of_sight.is_clear(&ray) {
                sighted.push(Sighted {
                    distance: ray.from.distance(ray.to),
                    listener: me.id,
                    team: me.team,
                    thing: id,
                    location,
                });
            }
        }
        (sighted, rays)
    }
}
