//! Reading what listeners know. An unknown id gives an empty answer.

use super::Perception;
use crate::listener::Listener;
use crate::memory::Record;
use crate::watch::{Progress, position};
use crate::{ActorId, Attitude, Pose, RayBudget, Sense, Senses, Stimulus, Team};

impl<Id: ActorId> Perception<Id> {
    /// The number of actors.
    pub fn len(&self) -> usize {
        self.actors.by_id.len()
    }

    /// Whether there are no actors.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether an actor has this id.
    pub fn contains(&self, id: Id) -> bool {
        self.actors.slot(id).is_some()
    }

    /// An actor's pose.
    pub fn pose(&self, id: Id) -> Option<Pose> {
        self.actors.find(id).map(|actor| actor.pose)
    }

    /// An actor's team.
    pub fn team(&self, id: Id) -> Option<Team> {
        self.actors.find(id).map(|actor| actor.team)
    }

    /// A listener's senses.
    pub fn senses(&self, id: Id) -> Option<&Senses> {
        self.listener(id)
            .map(|(_, listener)| &listener.config.senses)
    }

    /// Whether a listener has this sense switched on.
    pub fn is_enabled(&self, id: Id, sense: Sense) -> bool {
        self.listener(id)
            .is_some_and(|(_, listener)| listener.config.has(sense))
    }

    /// How many rays each update may cast.
    pub fn ray_budget(&self) -> RayBudget {
        self.ray_budget
    }

    /// What `actor` thinks of `other`; Neutral if either is unknown. Every sense goes by this.
    ///
    /// A personal attitude comes first, then the attitudes in the listener's settings, then the
    /// world's function or attitudes.
    pub fn attitude(&self, actor: Id, other: Id) -> Attitude {
        let (Some(slot), Some(other)) = (self.actors.slot(actor), self.actors.find(other)) else {
            return Attitude::Neutral;
        };
        let me = &self.actors.slots[slot];
        match &self.listeners[slot] {
            Some(listener) => listener.config.attitude(&self.actors, me, other),
            None => self.actors.common_attitude(me, other.team),
        }
    }

    /// Whether `actor` finds `other` Hostile.
    pub fn is_hostile(&self, actor: Id, other: Id) -> bool {
        self.attitude(actor, other) == Attitude::Hostile
    }

    fn targets_where(
        &self,
        listener: Id,
        chosen: impl Fn(&Record<Id>) -> bool,
    ) -> impl Iterator<Item = Id> {
        let records = self
            .listener(listener)
            .map_or(&[][..], |(_, listener)| &listener.memory.records);
        let groups = records.chunk_by(|a, b| a.target == b.target);
        groups
            .filter(move |group| {
                group.iter().any(&chosen) && self.actors.resolve(group[0].handle).is_some()
            })
            .map(|group| group[0].target)
    }

    /// The targets with an active stimulus, of one sense or of any, ordered by id.
    pub fn currently_perceived(
        &self,
        listener: Id,
        sense: Option<Sense>,
    ) -> impl Iterator<Item = Id> {
        self.targets_where(listener, move |record| {
            record.trace.sensed && sense.is_none_or(|sense| sense == record.trace.sense)
        })
    }

    /// The targets not yet forgotten, known by one sense or by any, ordered by id.
    pub fn known(&self, listener: Id, sense: Option<Sense>) -> impl Iterator<Item = Id> {
        self.targets_where(listener, move |record| {
            sense.is_none_or(|sense| sense == record.trace.sense)
        })
    }

    /// The known targets that the listener finds Hostile, ordered by id.
    pub fn hostiles(&self, listener: Id) -> impl Iterator<Item = Id> {
        let owner = self.listener(listener);
        self.targets_where(listener, move |record| {
            owner
                .zip(self.actors.resolve(record.handle))
                .is_some_and(|((me, listener), other)| {
                    listener.config.attitude(&self.actors, me, other) == Attitude::Hostile
                })
        })
    }

    fn read<'a>(
        &'a self,
        listener: &'a Listener<Id>,
        records: &'a [Record<Id>],
    ) -> impl Iterator<Item = (Id, Stimulus)> {
        let live = records
            .iter()
            .filter(|record| self.actors.resolve(record.handle).is_some());
        let profile = &listener.config.senses.0;
        live.map(|record| {
            (
                record.target,
                listener.trace(record).stimulus(profile, self.now),
            )
        })
    }

    /// Every stimulus that a listener holds, with its target, ordered by target and then sense.
    pub fn memory(&self, listener: Id) -> impl Iterator<Item = (Id, Stimulus)> {
        let owner = self.listener(listener).into_iter();
        owner.flat_map(|(_, listener)| self.read(listener, &listener.memory.records))
    }

    /// A listener's stimuli about one target, ordered by sense.
    pub fn stimuli(&self, listener: Id, target: Id) -> impl Iterator<Item = Stimulus> {
        let owner = self.listener(listener).into_iter();
        owner
            .flat_map(move |(_, listener)| self.read(listener, listener.memory.about(target)))
            .map(|(_, stimulus)| stimulus)
    }

    /// The latest stimulus of one sense about one target.
    pub fn stimulus(&self, listener: Id, target: Id, sense: Sense) -> Option<Stimulus> {
        self.stimuli(listener, target)
            .find(|stimulus| stimulus.sense == sense)
    }

    /// The youngest unexpired stimulus of one sense about any target; ties go to the lowest id.
    pub fn latest(&self, listener: Id, sense: Sense) -> Option<(Id, Stimulus)> {
        let of_sense = self
            .memory(listener)
            .filter(|(_, it)| it.sense == sense && !it.expired);
        of_sense.min_by(|(_, a), (_, b)| a.age.total_cmp(&b.age).then(b.sensed.cmp(&a.sensed)))
    }

    /// Whether the listener sees the target.
    #[doc(alias = "can_see", alias = "is_visible")]
    pub fn sees(&self, listener: Id, target: Id) -> bool {
        self.progress(listener, target)
            .is_some_and(|progress| progress.seen)
    }

    /// The awareness meter for a target, from 0 to 1. It is 1 while the target is seen.
    pub fn awareness(&self, listener: Id, target: Id) -> f32 {
        self.progress(listener, target)
            .map_or(0.0, |progress| progress.awareness)
    }

    pub(super) fn progress(&self, listener: Id, target: Id) -> Option<&Progress> {
        let watches = &self.listener(listener)?.1.watches;
        let watch = &watches[position(watches, target).ok()?];
        self.actors.resolve(watch.handle).map(|_| &watch.progress)
    }
}
