//! Things that each team finds once, such as a body or an open door.

use crate::{ActorId, NO_TEAM, Tag, Team};
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// One noticeable thing. No two get the same, so it goes stale when the thing is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NoticeableId(pub(crate) u64);

impl NoticeableId {
    /// The id as one integer, for code that stores it without knowing its type.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) was called on.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// Something that listeners can find by sight, if their `notices` has its tag.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[doc(alias = "corpse", alias = "clue", alias = "evidence")]
pub struct Noticeable<Id> {
    pub(crate) tag: Tag,
    pub(crate) actor: Option<Id>,
    /// Unused if it has an actor.
    pub(crate) location: Vec3,
    pub(crate) height: f32,
}

impl<Id> Noticeable<Id> {
    /// A thing at a place, such as a dropped weapon.
    pub fn at(location: Vec3, tag: impl Into<Tag>) -> Self {
        Self {
            tag: tag.into(),
            actor: None,
            location,
            height: 0.3,
        }
    }

    /// A thing that moves with an actor and is removed with it, such as its body. The actor need
    /// not be a source.
    pub fn on(actor: Id, tag: impl Into<Tag>) -> Self {
        Self {
            actor: Some(actor),
            ..Self::at(Vec3::ZERO, tag)
        }
    }

    /// How far above its place rays aim. Default 0.3, which suits what lies on the floor.
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }
}

/// A noticeable thing, as a listener found it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Discovery<Id> {
    /// Which thing.
    pub id: NoticeableId,
    /// Its tag.
    pub tag: Tag,
    /// The actor that it is on, if any.
    pub actor: Option<Id>,
    /// Where it was found.
    pub location: Vec3,
    /// Seconds since then.
    pub age: f32,
}

/// That a team has found a thing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Find<Id> {
    pub team: Team,
    /// Unless it has since lost its senses.
    pub listener: Option<Id>,
    pub location: Vec3,
    pub time: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Thing<Id> {
    pub what: Noticeable<Id>,
    pub finds: Vec<Find<Id>>,
}

impl<Id: ActorId> Thing<Id> {
    /// A listener without a team has no teammates, and so finds everything for itself.
    pub fn is_known_to(&self, listener: Id, team: Team) -> bool {
        let tells = |find: &Find<Id>| {
            find.listener == Some(listener) || team != NO_TEAM && find.team == team
        };
        self.finds.iter().any(tells)
    }

    pub fn discovery(&self, id: NoticeableId, find: &Find<Id>, now: f64) -> Discovery<Id> {
        Discovery {
            id,
            tag: self.what.tag,
            actor: self.what.actor,
            location: find.location,
            age: (now - find.time) as f32,
        }
    }
}

/// All noticeable things, indexed so that removing an actor visits only its own.
#[derive(Clone, Debug)]
pub(crate) struct Noticeables<Id> {
    pub issued: u64,
    pub things: BTreeMap<NoticeableId, Thing<Id>>,
    by_actor: BTreeSet<(Id, NoticeableId)>,
    by_finder: BTreeSet<(Id, NoticeableId)>,
}

impl<Id> Default for Noticeables<Id> {
    fn default() -> Self {
        Self {
            issued: 0,
            things: BTreeMap::new(),
            by_actor: BTreeSet::new(),
            by_finder: BTreeSet::new(),
        }
    }
}

fn all_of<Id: Copy>(actor: Id) -> RangeInclusive<(Id, NoticeableId)> {
    (actor, NoticeableId(0))..=(actor, NoticeableId(u64::MAX))
}

impl<Id: ActorId> Noticeables<Id> {
    pub fn insert(&mut self, id: NoticeableId, what: Noticeable<Id>) {
        self.by_actor.extend(what.actor.map(|actor| (actor, id)));
        self.things.insert(
            id,
            Thing {
                what,
                finds: Vec::new(),
            },
        );
    }

    pub fn record(&mut self, id: NoticeableId, find: Find<Id>) {
        if let Some(thing) = self.things.get_mut(&id) {
            self.by_finder
                .extend(find.listener.map(|listener| (listener, id)));
            thing.finds.push(find);
        }
    }

    pub fn remove(&mut self, id: NoticeableId) -> bool {
        let Some(thing) = self.things.remove(&id) else {
            return false;
        };
        if let Some(actor) = thing.what.actor {
            self.by_actor.remove(&(actor, id));
        }
        for listener in thing.finds.iter().filter_map(|find| find.listener) {
            self.by_finder.remove(&(listener, id));
        }
        true
    }

    pub fn on(&self, actor: Id) -> impl Iterator<Item = NoticeableId> {
        self.by_actor.range(all_of(actor)).map(|entry| entry.1)
    }

    pub fn found_by(&self, listener: Id) -> impl Iterator<Item = NoticeableId> {
        self.by_finder.range(all_of(listener)).map(|entry| entry.1)
    }

    pub fn remove_actor(&mut self, actor: Id) {
        for id in self.on(actor).collect::<Vec<_>>() {
            self.remove(id);
        }
    }

    /// Its team still knows what it found.
    pub fn remove_listener(&mut self, listener: Id) {
        for id in self.found_by(listener).collect::<Vec<_>>() {
            self.by_finder.remove(&(listener, id));
            let finds = self
                .things
                .get_mut(&id)
                .into_iter()
                .flat_map(|thing| &mut thing.finds);
            for find in finds {
                find.listener.take_if(|finder| *finder == listener);
            }
        }
    }
}
