//! The frozen layout of versions 1 and 2. Version 2 only says that there was an attitude function.
//!
//! Never change these types. Poses, tags, senses, attitudes, affiliations and the ray budget are
//! today's, since their layouts are public.

use super::form::{self, LastingState, PerceptionState, Setup};
use crate::stimulus::SenseSet;
use crate::{
    Affiliation, Attitude, Attitudes, Pose, RayBudget, STATE_VERSION, Sense, Tag, Team, settings,
};
use glam::Vec3;
use serde::Deserialize;

/// With its settings already in today's types.
pub(super) struct State<Id> {
    pub version: u32,
    pub now: f64,
    pub updates: u64,
    pub next_phase: u32,
    pub ray_budget: RayBudget,
    pub attitudes: Attitudes,
    pub senses: Vec<settings::ListenerSettings>,
    pub sources: Vec<settings::SourceSettings>,
    pub actors: Vec<SavedActor<Id>>,
    pub reports: Vec<Report<Id>>,
    pub latest_noise: Option<Sound<Id>>,
}

#[derive(Deserialize)]
pub(super) struct ListenerSettings {
    eye_offset: Vec3,
    sight: Option<SightSettings>,
    hearing: Option<HearingSettings>,
    damage: Option<ReportSettings>,
    touch: Option<TouchSettings>,
    team: Option<ReportSettings>,
    prediction: Option<ReportSettings>,
    dominant: Option<Sense>,
    forget_stale: bool,
    attitudes: Option<Attitudes>,
}

#[derive(Deserialize)]
struct SightSettings {
    radius: f32,
    lose_radius: f32,
    half_angle_degrees: f32,
    auto_success_range: Option<f32>,
    back_offset: f32,
    near_clip: f32,
    awareness: Option<AwarenessSettings>,
    max_tracked: Option<u32>,
    detects: Affiliation,
    max_age: f32,
    enabled: bool,
}

#[derive(Deserialize)]
struct AwarenessSettings {
    near_seconds: f32,
    far_seconds: f32,
    drain_seconds: f32,
    suspect_at: f32,
}

#[derive(Deserialize)]
struct HearingSettings {
    range: f32,
    falloff: bool,
    tags: Option<Vec<String>>,
    detects: Affiliation,
    max_age: f32,
    enabled: bool,
}

#[derive(Deserialize)]
struct TouchSettings {
    detects: Affiliation,
    max_age: f32,
    enabled: bool,
}

#[derive(Deserialize)]
struct ReportSettings {
    max_age: f32,
    enabled: bool,
}

#[derive(Deserialize)]
pub(super) struct SourceSettings {
    points: Vec<Vec3>,
}

#[derive(Deserialize)]
pub(super) struct SavedActor<Id> {
    id: Id,
    team: Team,
    pose: Pose,
    visibility: f32,
    source: Option<u32>,
    listener: Option<SavedListener<Id>>,
}

#[derive(Deserialize)]
struct SavedListener<Id> {
    senses: u32,
    enabled: u8,
    schedule: Schedule,
    personal: Vec<(Id, Attitude)>,
    watches: Vec<(Id, Progress)>,
    records: Vec<SavedRecord<Id>>,
}

#[derive(Deserialize)]
struct Schedule {
    interval: u32,
    phase: u32,
    forced: bool,
    last_check: f64,
}

#[derive(Deserialize, PartialEq)]
enum Line {
    Untested,
    Blocked,
    Clear,
}

#[derive(Deserialize)]
struct Progress {
    seen: bool,
    line: Line,
    waited: u32,
    awareness: f32,
    anchor: Vec3,
}

#[derive(Deserialize)]
struct SavedRecord<Id> {
    target: Id,
    forgotten: bool,
    trace: Trace,
}

#[derive(Deserialize)]
struct Trace {
    sense: Sense,
    sensed: bool,
    expired: bool,
    strength: f32,
    location: Vec3,
    receiver_location: Vec3,
    tag: Tag,
    born: f64,
}

#[derive(Deserialize)]
pub(super) struct Sound<Id> {
    instigator: Option<Id>,
    location: Vec3,
    loudness: f32,
    max_range: f32,
    tag: Tag,
}

#[derive(Deserialize)]
pub(super) struct Broadcast<Id> {
    sender: Id,
    enemy: Id,
    location: Vec3,
    range: f32,
    age: f32,
    strength: f32,
}

#[derive(Deserialize)]
pub(super) enum Report<Id> {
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
}

impl<Id> From<State<Id>> for PerceptionState<Id> {
    fn from(old: State<Id>) -> Self {
        let actors = old.actors.into_iter().map(|actor| {
            let setup = Setup {
                team: actor.team,
                pose: actor.pose,
                source: actor.source,
                senses: actor.listener.as_ref().map(|listener| listener.senses),
            };
            let actor = form::Actor {
                id: actor.id,
                visibility: actor.visibility,
                listener: actor.listener.map(|listener| listener.upgrade(&old.senses)),
                light: 1.0,
                camouflage: 0.0,
                crouched: false,
            };
            (setup, actor)
        });
        let (setups, actors) = actors.unzip();
        Self {
            version: STATE_VERSION,
            had_attitude_function: old.version == 2,
            ray_budget: old.ray_budget,
            attitudes: old.attitudes,
            senses: old.senses,
            sources: old.sources,
            setups,
            lasting: LastingState {
                now: old.now,
                updates: old.updates,
                next_phase: old.next_phase,
                actors,
                reports: old.reports.into_iter().map(Into::into).collect(),
                latest_noise: old.latest_noise.map(Into::into),
                noticeables: Vec::new(),
                noticeables_issued: 0,
            },
        }
    }
}

impl<Id> SavedListener<Id> {
    fn upgrade(self, senses: &[settings::ListenerSettings]) -> form::Listener<Id> {
        let enabled = SenseSet::from_bits_retain(self.enabled);
        // A restore refuses an index that is out of range.
        let switched = senses
            .get(self.senses as usize)
            .map(|it| form::switched(it, enabled));
        let watches = self
            .watches
            .into_iter()
            .map(|(target, progress)| form::Watch {
                target,
                seen: progress.seen,
                clear: (progress.line != Line::Untested).then_some(progress.line == Line::Clear),
                waited: progress.waited,
                awareness: progress.awareness,
                anchor: progress.anchor,
            });
        let stimuli = self.records.into_iter().map(|record| form::Stimulus {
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
            velocity: Vec3::ZERO,
            forward: Vec3::NEG_Z,
        });
        form::Listener {
            switched: switched.unwrap_or_default(),
            interval: self.schedule.interval,
            phase: self.schedule.phase,
            check_now: self.schedule.forced,
            last_check: self.schedule.last_check,
            attitudes: self.personal,
            watches: watches.collect(),
            stimuli: stimuli.collect(),
            last_places: Vec::new(),
        }
    }
}

impl From<ListenerSettings> for settings::ListenerSettings {
    fn from(old: ListenerSettings) -> Self {
        let report =
            |ReportSettings { max_age, enabled }| settings::ReportSettings { max_age, enabled };
        Self {
            eye_offset: old.eye_offset,
            sight: old.sight.map(Into::into),
            hearing: old.hearing.map(|old| settings::HearingSettings {
                range: old.range,
                falloff: old.falloff,
                occlusion: None,
                tags: old.tags,
                detects: old.detects,
                max_age: old.max_age,
                enabled: old.enabled,
            }),
            damage: old.damage.map(report),
            touch: old.touch.map(|old| settings::TouchSettings {
                detects: old.detects,
                max_age: old.max_age,
                enabled: old.enabled,
            }),
            team: old.team.map(report),
            prediction: old.prediction.map(report),
            dominant: old.dominant,
            forget_stale: old.forget_stale,
            attitudes: old.attitudes,
            ..Self::default()
        }
    }
}

impl From<SightSettings> for settings::SightSettings {
    fn from(old: SightSettings) -> Self {
        let awareness = old.awareness.map(|old| settings::AwarenessSettings {
            near_seconds: old.near_seconds,
            far_seconds: old.far_seconds,
            drain_seconds: old.drain_seconds,
            suspect_at: old.suspect_at,
        });
        Self::default()
            .radius(old.radius)
            .lose_radius(old.lose_radius)
            .half_angle_degrees(old.half_angle_degrees)
            .auto_success_range(old.auto_success_range)
            .back_offset(old.back_offset)
            .near_clip(old.near_clip)
            .awareness(awareness)
            .max_tracked(old.max_tracked)
            .detects(old.detects)
            .max_age(old.max_age)
            .enabled(old.enabled)
    }
}

impl From<SourceSettings> for settings::SourceSettings {
    fn from(old: SourceSettings) -> Self {
        Self::default().points(old.points)
    }
}

impl<Id> From<Sound<Id>> for form::Noise<Id> {
    fn from(old: Sound<Id>) -> Self {
        Self {
            instigator: old.instigator,
            location: old.location,
            loudness: old.loudness,
            max_range: old.max_range,
            tag: old.tag,
            height: 0.0,
        }
    }
}

impl<Id> From<Report<Id>> for form::Report<Id> {
    fn from(old: Report<Id>) -> Self {
        match old {
            Report::Noise(sound) => Self::Noise(sound.into()),
            Report::Damage {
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
            Report::Touch {
                receiver,
                other,
                point,
            } => Self::Touch {
                receiver,
                other,
                point,
            },
            Report::Team {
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
            Report::Prediction {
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
}
