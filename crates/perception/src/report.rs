//! What the game tells the senses other than sight, and what each listener makes of it.

use crate::actor::{Actor, Actors};
use crate::config::ListenerConfig;
use crate::error::{check_amount, check_point};
use crate::hearing::Sound;
use crate::memory::Trace;
use crate::{Acoustics, ActorId, Error, Sense, Tag, Team};
use glam::Vec3;

/// A sound.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Noise<Id> {
    pub(crate) origin: Origin<Id>,
    pub(crate) loudness: f32,
    pub(crate) max_range: f32,
    pub(crate) tag: Tag,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin<Id> {
    Actor(Id),
    Place(Vec3, Option<Id>),
}

impl<Id> Noise<Id> {
    fn new(origin: Origin<Id>) -> Self {
        Self {
            origin,
            loudness: 1.0,
            max_range: 0.0,
            tag: Tag::NONE,
        }
    }

    /// A noise at an actor's feet.
    pub fn by(instigator: Id) -> Self {
        Self::new(Origin::Actor(instigator))
    }

    /// A noise that an actor causes somewhere else, such as a thrown bottle.
    pub fn by_at(instigator: Id, location: Vec3) -> Self {
        Self::new(Origin::Place(location, Some(instigator)))
    }

    /// A noise that nobody made. It counts as Neutral, and is not remembered.
    pub fn at(location: Vec3) -> Self {
        Self::new(Origin::Place(location, None))
    }

    /// Multiplies both the listener's range and `max_range`. Default 1; 0 is never heard.
    pub fn loudness(self, loudness: f32) -> Self {
        Self { loudness, ..self }
    }

    /// How far it carries at loudness 1. Default 0, for no limit of its own.
    pub fn max_range(self, max_range: f32) -> Self {
        Self { max_range, ..self }
    }

    /// Labels it.
    pub fn tag(self, tag: impl Into<Tag>) -> Self {
        Self {
            tag: tag.into(),
            ..self
        }
    }
}

/// A hit, which only the victim senses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Damage<Id> {
    pub(crate) victim: Id,
    pub(crate) origin: Origin<Id>,
    pub(crate) amount: f32,
    pub(crate) hit_location: Option<Vec3>,
    pub(crate) tag: Tag,
}

impl<Id> Damage<Id> {
    /// A hit from where the instigator stands.
    pub fn new(victim: Id, instigator: Id, amount: f32) -> Self {
        Self {
            victim,
            origin: Origin::Actor(instigator),
            amount,
            hit_location: None,
            tag: Tag::NONE,
        }
    }

    /// A hit from `location`, by nobody or by an actor that may be elsewhere or gone.
    pub fn from_location(victim: Id, instigator: Option<Id>, amount: f32, location: Vec3) -> Self {
        let origin = Origin::Place(location, instigator);
        Self {
            victim,
            origin,
            amount,
            hit_location: None,
            tag: Tag::NONE,
        }
    }

    /// Where the victim was hit. Default: its position.
    pub fn hit_location(self, point: Vec3) -> Self {
        Self {
            hit_location: Some(point),
            ..self
        }
    }

    /// Labels it.
    pub fn tag(self, tag: impl Into<Tag>) -> Self {
        Self {
            tag: tag.into(),
            ..self
        }
    }
}

/// A report of an enemy's location, for the sender's teammates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Broadcast<Id> {
    pub(crate) sender: Id,
    pub(crate) enemy: Id,
    pub(crate) location: Vec3,
    pub(crate) range: f32,
    pub(crate) age: f32,
    pub(crate) strength: f32,
}

impl<Id> Broadcast<Id> {
    /// Tells teammates within `range` of `sender` that `enemy` is at `location`.
    pub fn new(sender: Id, enemy: Id, location: Vec3, range: f32) -> Self {
        Self {
            sender,
            enemy,
            location,
            range,
            age: 0.0,
            strength: 1.0,
        }
    }

    /// How many seconds old the information is. Default 0.
    pub fn age(self, age: f32) -> Self {
        Self { age, ..self }
    }

    /// The stimulus's strength. Default 1.
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }
}

/// A report that waits for the next update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Report<Id> {
    Noise(Sound<Id>),
    Damage {
        victim: Id,
        instigator: Option<Id>,
        amount: f32,
        location: Vec3,
        hit: Vec3,
        tag: Tag,
    },
    Touch {
        receiver: Id,
        other: Id,
        point: Vec3,
    },
    Team {
        broadcast: Broadcast<Id>,
        team: Team,
        from: Vec3,
    },
    Prediction {
        requester: Id,
        target: Id,
        seconds: f32,
    },
    /// A prediction that the game has made.
    Predicted {
        requester: Id,
        target: Id,
        location: Vec3,
    },
    /// News for one listener's team sense.
    Told {
        listener: Id,
        target: Id,
        location: Vec3,
        age: f32,
    },
}

impl<Id: ActorId> Report<Id> {
    pub fn check(&self) -> Result<(), Error<Id>> {
        match *self {
            Self::Noise(Sound {
                location,
                loudness,
                max_range,
                height,
                ..
            }) => {
                check_amount("height", height)?;
                check_point("location", location)?;
                check_amount("loudness", loudness)?;
                check_amount("max_range", max_range)
            }
            Self::Damage {
                amount,
                location,
                hit,
                ..
            } => {
                check_point("location", location)?;
                check_point("hit_location", hit)?;
                check_amount("amount", amount)
            }
            Self::Touch { point, .. } => check_point("point", point),
            Self::Team {
                broadcast:
                    Broadcast {
                        location,
                        range,
                        age,
                        strength,
                        ..
                    },
                from,
                ..
            } => {
                check_point("location", location)?;
                check_point("sender's position", from)?;
                check_amount("range", range)?;
                check_amount("age", age)?;
                check_amount("strength", strength)
            }
            Self::Prediction { seconds, .. } => check_amount("seconds", seconds),
            Self::Predicted { location, .. } => check_point("location", location),
            Self::Told { location, age, .. } => {
                check_point("location", location)?;
                check_amount("age", age)
            }
        }
    }

    /// The target and stimulus that a listener gets from it, if any.
    pub fn sensed_by(
        &self,
        actors: &Actors<Id>,
        me: &Actor<Id>,
        config: &ListenerConfig<Id>,
        acoustics: &dyn Acoustics<Id>,
        now: f64,
    ) -> Option<(Option<Id>, Trace)> {
        let profile = &*config.senses.0;
        let trace = |sense, location| Trace::new(sense, location, me.eye(profile), now);
        let (target, trace) = match *self {
            Self::Noise(sound) => {
                let (strength, location) = sound.heard_by(actors, me, config, acoustics).ok()?;
                (
                    sound.instigator,
                    Trace {
                        strength,
                        tag: sound.tag,
                        ..trace(Sense::Hearing, location)
                    },
                )
            }
            Self::Damage {
                instigator,
                amount: strength,
                location,
                hit,
                tag,
                ..
            } => (
                instigator,
                Trace {
                    strength,
                    tag,
                    ..Trace::new(Sense::Damage, location, hit, now)
                },
            ),
            Self::Touch { other, point, .. } => {
                let attitude = config.attitude_to_id(actors, me, Some(other));
                profile
                    .settings
                    .touch
                    .filter(|touch| touch.detects.accepts(attitude))?;
                (Some(other), trace(Sense::Touch, point))
            }
            Self::Team {
                broadcast, from, ..
            } => {
                let Broadcast {
                    sender,
                    enemy,
                    location,
                    range,
                    age,
                    strength,
                } = broadcast;
                let max_age = profile.max_age(Sense::Team);
                let too_old = max_age > 0.0 && age >= max_age;
                if too_old || sender == me.id || me.pose.position.distance(from) > range {
                    return None;
                }
                (
                    Some(enemy),
                    Trace {
                        strength,
                        born: now - f64::from(age),
                        ..trace(Sense::Team, location)
                    },
                )
            }
            Self::Told {
                target,
                location,
                age,
                ..
            } => {
                let max_age = profile.max_age(Sense::Team);
                actors
                    .find(target)
                    .filter(|_| max_age == 0.0 || age < max_age)?;
                let (born, trace) = (now - f64::from(age), trace(Sense::Team, location));
                (Some(target), Trace { born, ..trace })
            }
            Self::Prediction {
                target, seconds, ..
            } => {
                let pose = actors.find(target)?.pose;
                (
                    Some(target),
                    trace(Sense::Prediction, pose.position + pose.velocity * seconds),
                )
            }
            Self::Predicted {
                target, location, ..
            } => {
                actors.find(target)?;
                (Some(target), trace(Sense::Prediction, location))
            }
        };
        let is_valid =
            config.has(trace.sense) && target != Some(me.id) && trace.location.is_finite();
        is_valid.then_some((target, trace))
    }
}
