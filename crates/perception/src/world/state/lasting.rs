//! What listeners know, in a form that outlasts this release and changes to their settings.

use super::{PerceptionState, SavedListener, SavedRecord};
use crate::listener::Schedule;
use crate::memory::Trace;
use crate::report::{self, Sound};
use crate::sight::{Line, Progress};
use crate::stimulus::SenseSet;
use crate::{
    ActorId, Attitude, Broadcast, ListenerSettings, Perception, RestoreError, Sense, Tag, Team,
};
use glam::Vec3;

/// What every listener knows, for players' saves. Write it in a format that names its fields, such
/// as MessagePack, and every later release reads it. It holds no settings, teams or poses, which
/// are the game's to give. Make one from [`Perception::save`] with `into`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LastingState<Id> {
    now: f64,
    updates: u64,
    next_phase: u32,
    /// Sorted by id.
    actors: Vec<Actor<Id>>,
    reports: Vec<Report<Id>>,
    latest_noise: Option<Noise<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Actor<Id> {
    id: Id,
    visibility: f32,
    listener: Option<Listener<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Listener<Id> {
    /// The senses that are not on or off as their settings say.
    switched: Vec<(Sense, bool)>,
    interval: u32,
    phase: u32,
    check_now: bool,
    last_check: f64,
    attitudes: Vec<(Id, Attitude)>,
    watches: Vec<Watch<Id>>,
    stimuli: Vec<Stimulus<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Watch<Id> {
    target: Id,
    seen: bool,
    /// Whether the latest ray was clear, if there was one.
    clear: Option<bool>,
    waited: u32,
    awareness: f32,
    anchor: Vec3,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Stimulus<Id> {
    target: Id,
    sense: Sense,
    sensed: bool,
    expired: bool,
    forgotten: bool,
    strength: f32,
    location: Vec3,
    receiver_location: Vec3,
    tag: Tag,
    time: f64,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Noise<Id> {
    instigator: Option<Id>,
    location: Vec3,
    loudness: f32,
    max_range: f32,
    tag: Tag,
}

/// One that the next update delivers.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Report<Id> {
    Noise(Noise<Id>),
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
        sender: Id,
        enemy: Id,
        location: Vec3,
        range: f32,
        age: f32,
        strength: f32,
        team: Team,
        from: Vec3,
    },
    Prediction {
        requester: Id,
        target: Id,
        seconds: f32,
    },
}

impl<Id: ActorId> From<PerceptionState<Id>> for LastingState<Id> {
    fn from(state: PerceptionState<Id>) -> Self {
        let actors = state.actors.iter().map(|actor| Actor {
            id: actor.id,
            visibility: actor.visibility,
            listener: actor.listener.as_ref().and_then(|listener| {
                Some(Listener::of(
                    listener,
                    state.senses.get(listener.senses as usize)?,
                ))
            }),
        });
        Self {
            now: state.now,
            updates: state.updates,
            next_phase: state.next_phase,
            actors: actors.collect(),
            reports: state.reports.iter().map(Report::of).collect(),
            latest_noise: state.latest_noise.map(Noise::of),
        }
    }
}

impl<Id: ActorId> Perception<Id> {
    /// Gives this world's listeners what they knew in a state that any earlier release may have
    /// saved. Add the actors first, with today's settings. Those who are left out are forgotten.
    ///
    /// # Errors
    /// If the state is damaged. Nothing has changed then.
    pub fn restore_lasting(&mut self, saved: &LastingState<Id>) -> Result<(), RestoreError> {
        let mut state = self.save();
        (state.now, state.updates, state.next_phase) = (saved.now, saved.updates, saved.next_phase);
        state.reports = saved.reports.iter().map(Report::restore).collect();
        state.latest_noise = saved.latest_noise.as_ref().map(Noise::restore);
        for actor in &mut state.actors {
            let found = saved
                .actors
                .binary_search_by_key(&actor.id, |saved| saved.id);
            let before = found.ok().map(|index| &saved.actors[index]);
            actor.visibility = before.map_or(actor.visibility, |before| before.visibility);
            let Some(listener) = &mut actor.listener else {
                continue;
            };
            match before.and_then(|before| before.listener.as_ref()) {
                Some(before) => {
                    let settings = &state.senses[listener.senses as usize];
                    before.restore(listener, settings, |id| self.contains(id));
                }
                None => {
                    listener.schedule.last_check = saved.now;
                    (listener.watches, listener.records) = Default::default();
                }
            }
        }
        self.restore_in_place(state)
    }
}

/// Each sense that the settings have, and whether it starts on.
fn configured(settings: &ListenerSettings) -> impl Iterator<Item = (Sense, bool)> {
    let senses = [
        (Sense::Sight, settings.sight.as_ref().map(|it| it.enabled)),
        (
            Sense::Hearing,
            settings.hearing.as_ref().map(|it| it.enabled),
        ),
        (Sense::Damage, settings.damage.as_ref().map(|it| it.enabled)),
        (Sense::Touch, settings.touch.as_ref().map(|it| it.enabled)),
        (Sense::Team, settings.team.as_ref().map(|it| it.enabled)),
        (
            Sense::Prediction,
            settings.prediction.as_ref().map(|it| it.enabled),
        ),
    ];
    senses
        .into_iter()
        .filter_map(|(sense, on)| Some((sense, on?)))
}

impl<Id: ActorId> Listener<Id> {
    fn of(listener: &SavedListener<Id>, settings: &ListenerSettings) -> Self {
        let enabled = SenseSet::from_bits_retain(listener.enabled);
        let switched =
            configured(settings).filter(|&(sense, on)| on != enabled.contains(sense.into()));
        let watches = listener.watches.iter().map(|&(target, progress)| Watch {
            target,
            seen: progress.seen,
            clear: (progress.line != Line::Untested).then_some(progress.line == Line::Clear),
            waited: progress.waited,
            awareness: progress.awareness,
            anchor: progress.anchor,
        });
        let stimuli = listener.records.iter().map(|record| Stimulus {
            target: record.target,
            sense: record.trace.sense,
            sensed: record.trace.sensed,
            expired: record.trace.expired,
            forgotten: record.forgotten,
            strength: record.trace.strength,
            location: record.trace.location,
            receiver_location: record.trace.receiver_location,
            tag: record.trace.tag,
            time: record.trace.born,
        });
        Self {
            switched: switched.map(|(sense, on)| (sense, !on)).collect(),
            interval: listener.schedule.interval,
            phase: listener.schedule.phase,
            check_now: listener.schedule.forced,
            last_check: listener.schedule.last_check,
            attitudes: listener.personal.clone(),
            watches: watches.collect(),
            stimuli: stimuli.collect(),
        }
    }

    fn restore(
        &self,
        into: &mut SavedListener<Id>,
        settings: &ListenerSettings,
        exists: impl Fn(Id) -> bool,
    ) {
        let mut enabled = SenseSet::empty();
        for (sense, at_start) in configured(settings) {
            let switched = self.switched.iter().find(|switched| switched.0 == sense);
            enabled.set(
                sense.into(),
                switched.map_or(at_start, |switched| switched.1),
            );
        }
        let watches = self
            .watches
            .iter()
            .filter(|watch| exists(watch.target))
            .map(|watch| {
                let progress = Progress {
                    seen: watch.seen,
                    line: match watch.clear {
                        None => Line::Untested,
                        Some(false) => Line::Blocked,
                        Some(true) => Line::Clear,
                    },
                    waited: watch.waited,
                    awareness: watch.awareness,
                    anchor: watch.anchor,
                };
                (watch.target, progress)
            });
        let records = self.stimuli.iter().map(|stimulus| SavedRecord {
            target: stimulus.target,
            forgotten: stimulus.forgotten || !exists(stimulus.target),
            trace: Trace {
                sense: stimulus.sense,
                sensed: stimulus.sensed,
                expired: stimulus.expired,
                strength: stimulus.strength,
                location: stimulus.location,
                receiver_location: stimulus.receiver_location,
                tag: stimulus.tag,
                born: stimulus.time,
            },
        });
        *into = SavedListener {
            senses: into.senses,
            enabled: enabled.bits(),
            schedule: Schedule {
                interval: self.interval,
                phase: self.phase,
                forced: self.check_now,
                last_check: self.last_check,
            },
            personal: self
                .attitudes
                .iter()
                .copied()
                .filter(|entry| exists(entry.0))
                .collect(),
            watches: watches.collect(),
            records: records.collect(),
        };
    }
}

impl<Id: ActorId> Noise<Id> {
    fn of(sound: Sound<Id>) -> Self {
        Self {
            instigator: sound.instigator,
            location: sound.location,
            loudness: sound.loudness,
            max_range: sound.max_range,
            tag: sound.tag,
        }
    }

    fn restore(&self) -> Sound<Id> {
        Sound {
            instigator: self.instigator,
            location: self.location,
            loudness: self.loudness,
            max_range: self.max_range,
            tag: self.tag,
        }
    }
}

impl<Id: ActorId> Report<Id> {
    fn of(report: &report::Report<Id>) -> Self {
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

    fn restore(&self) -> report::Report<Id> {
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
