//! Reports, to and from their saved form.

use super::form::{Noise, Report};
use crate::hearing::Sound;
use crate::report;
use crate::{ActorId, Broadcast};

impl<Id: ActorId> Noise<Id> {
    pub fn of(sound: Sound<Id>) -> Self {
        Self {
            instigator: sound.instigator,
            location: sound.location,
            loudness: sound.loudness,
            max_range: sound.max_range,
            tag: sound.tag,
            height: sound.height,
        }
    }

    pub fn restore(&self) -> Sound<Id> {
        Sound {
            instigator: self.instigator,
            location: self.location,
            loudness: self.loudness,
            max_range: self.max_range,
            tag: self.tag,
            height: self.height,
        }
    }
}

impl<Id: ActorId> Report<Id> {
    pub fn of(report: &report::Report<Id>) -> Self {
        use report::Report as Live;
        match *report {
            Live::Noise(sound) => Self::Noise(Noise::of(sound)),
            Live::Damage {
                victim,
                instigator,
                amount,
                location,
                hit,
                tag,
            } => Self::Damage {
                victim,
                instigator,
                amount,
                location,
                hit,
                tag,
            },
            Live::Touch {
                receiver,
                other,
                point,
            } => Self::Touch {
                receiver,
                other,
                point,
            },
            Live::Team {
                broadcast,
                team,
                from,
            } => Self::Team {
                sender: broadcast.sender,
                enemy: broadcast.enemy,
                location: broadcast.location,
                range: broadcast.range,
                age: broadcast.age,
                strength: broadcast.strength,
                team,
                from,
            },
            Live::Told {
                listener,
                target,
                location,
                age,
            } => Self::Told {
                listener,
                target,
                location,
                age,
            },
            Live::Predicted {
                requester,
                target,
                location,
            } => Self::Predicted {
                requester,
                target,
                location,
            },
            Live::Prediction {
                requester,
                target,
                seconds,
            } => Self::Prediction {
                requester,
                target,
                seconds,
            },
        }
    }

    pub fn restore(&self) -> report::Report<Id> {
        use report::Report as Live;
        match *self {
            Self::Noise(ref noise) => Live::Noise(noise.restore()),
            Self::Damage {
                victim,
                instigator,
                amount,
                location,
                hit,
                tag,
            } => Live::Damage {
                victim,
                instigator,
                amount,
                location,
                hit,
                tag,
            },
            Self::Touch {
                receiver,
                other,
                point,
            } => Live::Touch {
                receiver,
                other,
                point,
            },
            Self::Team {
                sender,
                enemy,
                location,
                range,
                age,
                strength,
                team,
                from,
            } => Live::Team {
                broadcast: Broadcast::new(sender, enemy, location, range)
                    .age(age)
                    .strength(strength),
                team,
                from,
            },
            Self::Told {
                listener,
                target,
                location,
                age,
            } => Live::Told {
                listener,
                target,
                location,
                age,
            },
            Self::Predicted {
                requester,
                target,
                location,
            } => Live::Predicted {
                requester,
                target,
                location,
            },
            Self::Prediction {
                requester,
                target,
                seconds,
            } => Live::Prediction {
                requester,
                target,
                seconds,
            },
        }
    }
}
