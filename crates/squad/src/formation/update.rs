//! A formation from tick to tick.

use glam::Vec3;

use super::matching::match_slots;
use super::placement::{Placer, Slot, extent_of};
use super::settings::{FormationSettings, Shape};
use super::trail::Trail;
use crate::error::{Error, check_seconds};
use crate::member::{Member, check_members};
use crate::plane::direction;
use crate::world::Ground;

/// A leader that would be slowed to less than this fraction of its speed stops.
const CRAWL: f32 = 0.1;

/// Where one follower should be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Order<Id> {
    /// The follower.
    pub member: Id,
    /// Its slot, which is on walkable ground.
    pub position: Vec3,
    /// The way to look once there.
    pub facing: Vec3,
    /// Whether the leader has waited `max_wait` for it, and now goes on until it catches up.
    pub is_left_behind: bool,
}

/// What a formation asks of its members.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Orders<Id> {
    /// One for each follower, in order of id. There are none while the leader is off the ground,
    /// as in a jump: followers should keep to their last orders.
    pub followers: Vec<Order<Id>>,
    /// The fraction of its speed at which the leader should walk, 0 to 1, so that they keep up.
    pub leader_pace: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Follower<Id> {
    pub id: Id,
    pub slot: usize,
    /// Seconds for which the leader has stopped for it since it last kept up.
    pub waited: f32,
}

/// Keeps followers in a shape round a leader, whom the game moves.
#[derive(Clone, Debug)]
pub struct Formation<Id> {
    settings: FormationSettings,
    pub(super) leader: Option<Id>,
    pub(super) trail: Trail,
    /// In order of id.
    pub(super) followers: Vec<Follower<Id>>,
}

impl<Id: Copy + Ord> Formation<Id> {
    /// A formation that will face the way that its leader does at the first update.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(settings: FormationSettings) -> Result<Self, Error> {
        settings.validate()?;
        Ok(Self {
            settings,
            leader: None,
            trail: Trail::default(),
            followers: Vec::new(),
        })
    }

    /// Changes the shape or the other settings, on the march.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn set_settings(&mut self, settings: FormationSettings) -> Result<(), Error> {
        settings.validate()?;
        self.settings = settings;
        Ok(())
    }

    /// Makes it form up the way that the leader faces at the next update. Otherwise it faces the
    /// way that the leader last walked.
    pub fn realign(&mut self) {
        self.trail = Trail::default();
    }

    /// Lets `dt` seconds pass, and gives each follower a slot. The first of `members` leads. They
    /// may come and go between updates.
    ///
    /// # Errors
    /// If `dt` is out of range, or the members are too many or repeat an id.
    pub fn update(
        &mut self,
        dt: f32,
        members: &[Member<Id>],
        ground: &(impl Ground + ?Sized),
    ) -> Result<Orders<Id>, Error> {
        check_seconds("dt", dt)?;
        check_members(members)?;
        let mut orders = Orders {
            followers: Vec::new(),
            leader_pace: 1.0,
        };
        let Some((leader, followers)) = members.split_first() else {
            return Ok(orders);
        };
        let Some(lead) = ground.locate(leader.position, self.settings.spacing) else {
            return Ok(orders);
        };
        if self.leader.replace(leader.id) != Some(leader.id) {
            self.realign();
        }
        let offsets = self.settings.offsets(followers.len());
        let extent = extent_of(&offsets, self.settings.spacing);
        self.trail.follow(lead, leader.facing, extent, ground);
        let slots = Placer::new(&self.trail, lead, extent, ground).place(&offsets);

        let mut followers = followers.to_vec();
        followers.sort_by_key(Member::id);
        self.assign(&followers, &slots);
        for (follower, member) in self.followers.iter_mut().zip(followers) {
            let Slot { position, forward } = slots[follower.slot];
            // One who is in front of its slot needs no waiting for, however far from it.
            let lag = member.position.distance(lead) - position.distance(lead);
            let pace = follower.pace(lag, dt, &self.settings);
            orders.leader_pace = orders.leader_pace.min(pace.unwrap_or(1.0));
            let outward = direction(position - lead).filter(|_| self.settings.shape == Shape::Ring);
            orders.followers.push(Order {
                member: member.id,
                position,
                facing: outward.unwrap_or(forward),
                is_left_behind: pace.is_none(),
            });
        }
        Ok(orders)
    }

    fn assign(&mut self, members: &[Member<Id>], slots: &[Slot]) {
        let old = std::mem::take(&mut self.followers);
        let is_same = old
            .iter()
            .map(|follower| follower.id)
            .eq(members.iter().map(Member::id));
        let current = is_same.then(|| old.iter().map(|follower| follower.slot).collect());
        let positions: Vec<_> = members.iter().map(Member::position).collect();
        let slots: Vec<_> = slots.iter().map(|slot| slot.position).collect();
        let chosen = match_slots(&positions, &slots, current, self.settings.spacing);
        for (&Member { id, .. }, slot) in members.iter().zip(chosen) {
            let waited = old
                .iter()
                .find(|follower| follower.id == id)
                .map_or(0.0, |follower| follower.waited);
            self.followers.push(Follower { id, slot, waited });
        }
    }
}

impl<Id> Follower<Id> {
    /// The leader's pace that it needs, or `None` if it has been left behind.
    fn pace(&mut self, lag: f32, dt: f32, settings: &FormationSettings) -> Option<f32> {
        let pace = (2.0 - 2.0 * lag / (settings.max_lag * settings.spacing)).min(1.0);
        if pace == 1.0 {
            self.waited = 0.0;
        } else if pace < CRAWL {
            self.waited += dt;
        }
        (self.waited <= settings.max_wait).then_some(if pace < CRAWL { 0.0 } else { pace })
    }
}
