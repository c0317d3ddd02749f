//! What one actor believes of another. Everything that an agent does about an actor goes by this.

use glam::Vec3;

use crate::base::{Actor, ActorId, Actors, InSight, Place};
use crate::motion_warp::{Pose, look_at_yaw};
use crate::perception::{Attitude, Cause, Event, LastKnown, Perception, Sense};

/// What one actor believes of another.
///
/// It is the truth about an actor that it sees, a friend, and one that it has never sensed. So it
/// is for a believer with no senses, or an [omniscient](crate::Archetype::omniscient) one. Any
/// other actor stays as it was last sensed, even once it has been forgotten.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "last_known_position", alias = "knowledge")]
pub struct Belief {
    /// Its feet.
    pub position: Vec3,
    /// In radians.
    pub yaw: f32,
    /// In metres a second. Of the senses, only sight tells it.
    pub velocity: Vec3,
    /// The height of its capsule. One that is out of sight is taken to stand.
    pub height: f32,
    /// Whether all that is the present truth, rather than the last that was known.
    pub is_exact: bool,
    /// Whether it is seen, or another sense told of it in this step.
    pub is_sensed: bool,
    /// Seconds since it was last sensed or glimpsed; infinite if it never was.
    pub age: f32,
}

impl Belief {
    /// Its feet and its yaw.
    pub fn pose(&self) -> Pose {
        Pose::new(self.position, self.yaw)
    }

    /// The middle of its capsule.
    pub fn middle(&self) -> Vec3 {
        self.position + Vec3::Y * (self.height / 2.0)
    }
}

/// What one actor knows of the others.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge<'a> {
    perception: &'a Perception<ActorId>,
    me: ActorId,
    is_omniscient: bool,
    in_sight: InSight,
}

impl<'a> Knowledge<'a> {
    /// `me` must exist.
    pub fn of(me: ActorId, perception: &'a Perception<ActorId>, actors: &Actors) -> Self {
        Self::new(me, perception, &actors[me])
    }

    /// For a parallel pass, which cannot borrow all the actors.
    #[inline(always)]
    pub fn new(me: ActorId, perception: &'a Perception<ActorId>, actor: &Actor) -> Self {
        Self {
            perception,
            me,
            is_omniscient: actor.is_omniscient,
            in_sight: actor.in_sight,
        }
    }

    fn sees(self, other: ActorId) -> bool {
        self.in_sight.contains(other) || self.perception.sees(self.me, other)
    }

    /// The memory that it has to go by, unless it knows the truth.
    ///
    /// Most calls are about a target in sight, so that answer is inlined and the rest is not.
    #[inline(always)]
    pub fn memory_of(self, other: ActorId) -> Option<LastKnown> {
        if self.in_sight.contains(other) || self.is_omniscient {
            return None;
        }
        look_up_memory(self.perception, self.me, other)
    }

    /// `None` if `other` has been removed.
    pub fn belief(self, actors: &Actors, other: ActorId) -> Option<Belief> {
        let actor = actors.get(other)?;
        let mut belief = Belief {
            position: actor.pose.position,
            yaw: actor.pose.yaw,
            velocity: actor.velocity,
            height: actor.height,
            is_exact: true,
            is_sensed: true,
            age: 0.0,
        };
        if self.sees(other) {
            return Some(belief);
        }
        let latest = latest(self.perception, self.me, other);
        // Sight has an age of 0 on a glimpse too, and in the step in which it is lost.
        belief.is_sensed = latest.is_some_and(|it| it.age == 0.0 && it.sense != Sense::Sight);
        belief.age = latest.map_or(f32::INFINITY, |it| it.age);
        if let Some(memory) = latest.and_then(|_| self.memory_of(other)) {
            (belief.position, belief.yaw) = (memory.position, yaw_of(&memory));
            (belief.velocity, belief.height) = (memory.velocity, actor.standing_height);
            belief.is_exact = false;
        }
        Some(belief)
    }

    /// Where it takes a place to be, unless that is an actor that has been removed.
    #[inline(always)]
    pub fn locate(self, actors: &Actors, place: Place) -> Option<Vec3> {
        self.recall(place).or_else(|| actors.locate(place))
    }

    /// The last known position of a place that is an actor whom it has lost.
    #[inline(always)]
    pub fn recall(self, place: Place) -> Option<Vec3> {
        Some(self.memory_of(place.actor()?)?.position)
    }

    /// The pose of [`belief`](Self::belief).
    pub fn pose(self, actors: &Actors, other: ActorId) -> Option<Pose> {
        match self.memory_of(other) {
            Some(memory) => Some(Pose::new(memory.position, yaw_of(&memory))),
            None => Some(actors.get(other)?.pose),
        }
    }
}

#[inline(never)]
fn look_up_memory(
    perception: &Perception<ActorId>,
    me: ActorId,
    other: ActorId,
) -> Option<LastKnown> {
    if perception.sees(me, other) {
        return None;
    }
    let memory = latest(perception, me, other)?;
    (perception.attitude(me, other) != Attitude::Friendly).then_some(memory)
}

/// Whoever finds an actor's body knows where that actor is, wherever it was last seen alive.
fn latest(perception: &Perception<ActorId>, me: ActorId, other: ActorId) -> Option<LastKnown> {
    let mut latest = perception.last_known(me, other)?;
    for found in perception.discoveries(me) {
        if found.actor == Some(other) && found.age < latest.age {
            (latest.position, latest.velocity) = (found.location, Vec3::ZERO);
            (latest.sense, latest.age) = (Sense::Sight, found.age);
        }
    }
    Some(latest)
}

/// Keeps a listener's `in_sight` true to its events.
pub(super) fn update_in_sight(listener: &mut Actor, event: &Event<ActorId>) {
    let Event::TargetUpdated {
        target: Some(target),
        cause,
        ..
    } = *event
    else {
        return;
    };
    match cause {
        Cause::Gained => listener.in_sight.insert(target),
        Cause::Lost => listener.in_sight.remove(target),
        _ => {}
    }
}

fn yaw_of(memory: &LastKnown) -> f32 {
    look_at_yaw(Vec3::ZERO, memory.forward).unwrap_or_default()
}
