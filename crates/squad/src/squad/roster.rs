//! Who is in a squad, and what each of them knows.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;

use crate::error::{Error, check_point, check_range, check_seconds};
use crate::member::{Member, check_members};
use crate::setters::setters;

/// Keeps the rounding in a sum of time steps from holding a report back for one more step.
const TIME_SLACK: f64 = 1e-5;

/// How word spreads in a squad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct SquadSettings {
    /// Seconds from a sighting until the others learn of it: 0 to a day. Default 0.5.
    pub delay: f32,
    /// How far a member is heard, in metres: 0 or more, and infinite for a radio. Default 30.
    pub range: f32,
    /// Seconds for which a sighting is kept: at least the delay, and infinite for ever. Default 60.
    pub max_age: f32,
}

impl Default for SquadSettings {
    fn default() -> Self {
        Self {
            delay: 0.5,
            range: 30.0,
            max_age: 60.0,
        }
    }
}

impl SquadSettings {
    setters! { delay: f32, range: f32, max_age: f32 }
}

/// Where a target was, when, and who says so.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting<Id> {
    /// Who was sensed.
    pub target: Id,
    /// Where.
    pub position: Vec3,
    /// The [`Squad::time`] at which it was reported.
    pub time: f64,
    /// The member who sensed it.
    pub witness: Id,
}

/// A member was told of a target that it knew nothing of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Learned<Id> {
    /// Who was told.
    pub member: Id,
    /// What it was told.
    pub sighting: Sighting<Id>,
}

/// What came of removing a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal<Id> {
    /// The leader is the same.
    Follower,
    /// It was the leader, and this member takes over.
    NewLeader(Id),
    /// It was the last.
    Empty,
}

#[derive(Clone, Debug)]
pub(super) struct Knowledge<Id> {
    /// The latest of each target, from any witness.
    pub known: BTreeMap<Id, Sighting<Id>>,
    /// Its own that are still waiting out the delay, oldest first.
    pub pending: VecDeque<Sighting<Id>>,
    /// Its own latest of each target that it tells whoever is in range.
    pub shared: BTreeMap<Id, Sighting<Id>>,
}

/// Members in order of rank, and what each knows of the squad's targets.
#[derive(Clone, Debug)]
pub struct Squad<Id> {
    settings: SquadSettings,
    pub(super) time: f64,
    pub(super) members: Vec<Member<Id>>,
    /// One for each member.
    pub(super) knowledge: Vec<Knowledge<Id>>,
}

impl<Id: Copy + Ord> Squad<Id> {
    /// A squad with no members.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(settings: SquadSettings) -> Result<Self, Error> {
        check_seconds("delay", settings.delay)?;
        check_range("range", settings.range, 0.0, f32::INFINITY)?;
        check_range("max_age", settings.max_age, settings.delay, f32::INFINITY)?;
        Ok(Self {
            settings,
            time: 0.0,
            members: Vec::new(),
            knowledge: Vec::new(),
        })
    }

    /// Adds a member at the lowest rank. The first is the leader.
    ///
    /// # Errors
    /// If it is a member already, or the squad is full.
    pub fn add(&mut self, member: Member<Id>) -> Result<(), Error> {
        check_members(&[&self.members[..], &[member]].concat())?;
        self.members.push(member);
        self.knowledge.push(Knowledge {
            known: BTreeMap::new(),
            pending: VecDeque::new(),
            shared: BTreeMap::new(),
        });
        Ok(())
    }

    /// Removes a member who has died or left. What it had yet to tell is lost with it. `None` if it
    /// was no member.
    pub fn remove(&mut self, id: Id) -> Option<Removal<Id>> {
        let rank = self.rank(id).ok()?;
        self.members.remove(rank);
        self.knowledge.remove(rank);
        Some(match self.leader() {
            None => Removal::Empty,
            Some(leader) if rank == 0 => Removal::NewLeader(leader),
            Some(_) => Removal::Follower,
        })
    }

    /// Makes a member the leader. The rest keep their order.
    ///
    /// # Errors
    /// If it is no member.
    pub fn promote(&mut self, id: Id) -> Result<(), Error> {
        let rank = self.rank(id)?;
        self.members[..=rank].rotate_right(1);
        self.knowledge[..=rank].rotate_right(1);
        Ok(())
    }

    /// Tells the squad where a member is and which way it looks.
    ///
    /// # Errors
    /// If it is no member, or the pose is not valid.
    pub fn set_pose(&mut self, id: Id, position: Vec3, facing: Vec3) -> Result<(), Error> {
        let rank = self.rank(id)?;
        self.members[rank] = Member::new(id, position, facing)?;
        Ok(())
    }

    /// The members in order of rank, with the leader first.
    pub fn members(&self) -> &[Member<Id>] {
        &self.members
    }

    /// The member of the highest rank.
    pub fn leader(&self) -> Option<Id> {
        self.members.first().map(Member::id)
    }

    /// The sum of the time steps so far, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Notes that a member senses a target. It knows at once, and the others after the delay.
    ///
    /// # Errors
    /// If the witness is no member, or the position is not valid.
    pub fn report(&mut self, witness: Id, target: Id, position: Vec3) -> Result<(), Error> {
        let (rank, position) = (self.rank(witness)?, check_point("position", position)?);
        let sighting = Sighting {
            target,
            position,
            time: self.time,
            witness,
        };
        self.knowledge[rank].known.insert(target, sighting);
        self.knowledge[rank].pending.push_back(sighting);
        Ok(())
    }

    /// Makes everyone forget a target, as when it has died.
    pub fn forget(&mut self, target: Id) {
        for knowledge in &mut self.knowledge {
            knowledge.known.remove(&target);
            knowledge.shared.remove(&target);
            knowledge
                .pending
                .retain(|sighting| sighting.target != target);
        }
    }

    /// The latest that a member knows of a target.
    pub fn sighting(&self, member: Id, target: Id) -> Option<Sighting<Id>> {
        self.knowledge[self.rank(member).ok()?]
            .known
            .get(&target)
            .copied()
    }

    /// The latest that a member knows of each target, in order of target.
    pub fn sightings(&self, member: Id) -> impl Iterator<Item = Sighting<Id>> {
        let ranks = self.rank(member).into_iter();
        ranks.flat_map(|rank| self.knowledge[rank].known.values().copied())
    }

    /// Lets `dt` seconds pass and word spread, and returns who learned of a new target, by rank.
    ///
    /// A member who comes into range of a witness later is told then. Hearsay is not passed on.
    ///
    /// # Errors
    /// If `dt` is out of range.
    pub fn update(&mut self, dt: f32) -> Result<Vec<Learned<Id>>, Error> {
        self.update_with(dt, |_, _| {})
    }

    /// As [`update`](Self::update), and calls `told` with each member and each sighting that is
    /// later than what it knew, of a new target or not.
    ///
    /// # Errors
    /// If `dt` is out of range.
    pub fn update_with(
        &mut self,
        dt: f32,
        mut told: impl FnMut(Id, &Sighting<Id>),
    ) -> Result<Vec<Learned<Id>>, Error> {
        check_seconds("dt", dt)?;
        self.time += f64::from(dt);
        let due = self.time - f64::from(self.settings.delay) + TIME_SLACK;
        let oldest = self.time - f64::from(self.settings.max_age);
        for Knowledge {
            known,
            pending,
            shared,
        } in &mut self.knowledge
        {
            while let Some(sighting) = pending.pop_front_if(|sighting| sighting.time <= due) {
                shared.insert(sighting.target, sighting);
            }
            known.retain(|_, sighting| sighting.time >= oldest);
            shared.retain(|_, sighting| sighting.time >= oldest);
        }
        let mut learned = Vec::new();
        for rank in 0..self.members.len() {
            let member = self.members[rank].id;
            self.listen(rank, |sighting, is_new| {
                told(member, &sighting);
                learned.extend(is_new.then_some(Learned { member, sighting }));
            });
        }
        Ok(learned)
    }

    /// Calls `told` for each target of which a member hears news, with whether the target is new.
    fn listen(&mut self, rank: usize, mut told: impl FnMut(Sighting<Id>, bool)) {
        let position = self.members[rank].position;
        let mut known = std::mem::take(&mut self.knowledge[rank].known);
        let mut news: Vec<(Id, bool)> = Vec::new();
        let in_range = (self.members.iter().zip(&self.knowledge))
            .filter(|(other, _)| other.position.distance(position) <= self.settings.range);
        for sighting in in_range.flat_map(|(_, knowledge)| knowledge.shared.values()) {
            let (target, latest) = (sighting.target, known.get(&sighting.target));
            if latest.is_none_or(|latest| sighting.time > latest.time) {
                if news.iter().all(|it| it.0 != target) {
                    news.push((target, latest.is_none()));
                }
                known.insert(target, *sighting);
            }
        }
        for (target, is_new) in news {
            told(known[&target], is_new);
        }
        self.knowledge[rank].known = known;
    }

    fn rank(&self, id: Id) -> Result<usize, Error> {
        self.members
            .iter()
            .position(|member| member.id == id)
            .ok_or(Error::UnknownMember)
    }
}
