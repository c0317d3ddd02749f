//! Saving and restoring.

mod lasting;

pub use lasting::LastingState;

use super::Perception;
use crate::actor::Handle;
use crate::error::is_amount;
use crate::listener::{Listener, ListenerConfig, Schedule};
use crate::memory::{Memory, Record, Trace};
use crate::report::{Report, Sound};
use crate::sight::{Progress, Watch};
use crate::stimulus::SenseSet;
use crate::{
    ActorId, Attitude, Attitudes, ListenerSettings, Pose, RayBudget, RestoreError, Senses, Source,
    SourceSettings, Team,
};

/// The latest version of [`PerceptionState`].
pub const STATE_VERSION: u32 = 2;

/// Both versions have one layout. The second says that the world had an attitude function, so a
/// world without one is still saved as the first.
const WITHOUT_FUNCTION: u32 = 1;

/// All of a [`Perception`] but its attitude function, as a plain value. Settings that actors share
/// are stored once.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PerceptionState<Id> {
    version: u32,
    now: f64,
    updates: u64,
    next_phase: u32,
    ray_budget: RayBudget,
    attitudes: Attitudes,
    senses: Vec<ListenerSettings>,
    sources: Vec<SourceSettings>,
    /// Sorted by id.
    actors: Vec<SavedActor<Id>>,
    reports: Vec<Report<Id>>,
    latest_noise: Option<Sound<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedActor<Id> {
    id: Id,
    team: Team,
    pose: Pose,
    visibility: f32,
    source: Option<u32>,
    listener: Option<SavedListener<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedListener<Id> {
    senses: u32,
    enabled: u8,
    schedule: Schedule,
    personal: Vec<(Id, Attitude)>,
    watches: Vec<(Id, Progress)>,
    records: Vec<SavedRecord<Id>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedRecord<Id> {
    target: Id,
    /// The next update is to announce that it is forgotten.
    forgotten: bool,
    trace: Trace,
}

/// Numbers settings by value, so that the bytes do not depend on which actors share an allocation.
fn intern<'a, T: PartialEq>(table: &mut Vec<&'a T>, value: &'a T) -> u32 {
    let known = table.iter().position(|&entry| std::ptr::eq(entry, value));
    let known = known.or_else(|| table.iter().position(|&entry| entry == value));
    known.unwrap_or_else(|| {
        table.push(value);
        table.len() - 1
    }) as u32
}

fn require(holds: bool, what: &'static str) -> Result<(), RestoreError> {
    if holds {
        Ok(())
    } else {
        Err(RestoreError::Damaged(what))
    }
}

impl<Id: ActorId> Perception<Id> {
    /// Everything that can change a later answer, but for the attitude function.
    pub fn save(&self) -> PerceptionState<Id> {
        let mut order: Vec<_> = self
            .actors
            .by_id
            .iter()
            .map(|(&id, &slot)| (id, slot as usize))
            .collect();
        order.sort_unstable();
        let (mut senses, mut sources) = (Vec::new(), Vec::new());
        let actors = order.into_iter().map(|(id, slot)| {
            let actor = &self.actors.slots[slot];
            SavedActor {
                id,
                team: actor.team,
                pose: actor.pose,
                visibility: actor.visibility,
                source: actor
                    .source
                    .as_ref()
                    .map(|source| intern(&mut sources, source.settings())),
                listener: self.listeners[slot].as_ref().map(|listener| {
                    self.save_listener(
                        listener,
                        intern(&mut senses, listener.config.senses.settings()),
                    )
                }),
            }
        });
        PerceptionState {
            version: if self.actors.attitude_function.is_some() || self.awaits_attitudes {
                STATE_VERSION
            } else {
                WITHOUT_FUNCTION
            },
            now: self.now,
            updates: self.updates,
            next_phase: self.next_phase,
            ray_budget: self.ray_budget,
            attitudes: self.actors.attitudes.clone(),
            actors: actors.collect(),
            senses: senses.into_iter().cloned().collect(),
            sources: sources.into_iter().cloned().collect(),
            reports: self.reports.clone(),
            latest_noise: self.latest_noise,
        }
    }

    fn save_listener(&self, listener: &Listener<Id>, senses: u32) -> SavedListener<Id> {
        let Listener {
            config,
            schedule,
            watches,
            memory,
        } = listener;
        let is_live = |handle| self.actors.resolve(handle).is_some();
        let personal = config.personal.iter().filter(|entry| is_live(entry.1));
        let watches = watches.iter().filter(|watch| is_live(watch.handle));
        let records = memory.records.iter().map(|record| SavedRecord {
            target: record.target,
            forgotten: !is_live(record.handle),
            trace: listener.trace(record),
        });
        SavedListener {
            senses,
            enabled: config.enabled.bits(),
            schedule: *schedule,
            personal: personal.map(|entry| (entry.0, entry.2)).collect(),
            watches: watches
                .map(|watch| (watch.target, watch.progress))
                .collect(),
            records: records.collect(),
        }
    }

    /// Rebuilds a world that goes on exactly as the saved one would have. If that had an
    /// [attitude function](Self::set_attitude_function), set it again: until then,
    /// [`update`](Self::update) is refused. [`restore_in_place`](Self::restore_in_place) keeps it.
    ///
    /// # Errors
    /// If the state is damaged or from a later release.
    pub fn restore(state: PerceptionState<Id>) -> Result<Self, RestoreError> {
        let PerceptionState {
            version,
            now,
            updates,
            next_phase,
            ray_budget,
            latest_noise,
            reports,
            ..
        } = state;
        if !(WITHOUT_FUNCTION..=STATE_VERSION).contains(&version) {
            return Err(RestoreError::Version(version));
        }
        require(now.is_finite() && now >= 0.0, "clock")?;
        let noise = latest_noise.map(Report::Noise);
        require(
            reports
                .iter()
                .chain(&noise)
                .all(|report| report.check().is_ok()),
            "queue of reports",
        )?;
        let senses: Vec<_> = state
            .senses
            .into_iter()
            .map(Senses::new)
            .collect::<Result<_, _>>()?;
        let sources: Vec<_> = state
            .sources
            .into_iter()
            .map(Source::new)
            .collect::<Result<_, _>>()?;
        let mut world = Self {
            now,
            updates,
            next_phase,
            ray_budget,
            reports,
            latest_noise,
            awaits_attitudes: version != WITHOUT_FUNCTION,
            stale_slots: crate::actor::BloomFilter::ALL,
            ..Self::new()
        };
        world.actors.attitudes = state.attitudes;
        for saved in &state.actors {
            require(
                world.add(saved.id, saved.team, saved.pose).is_ok(),
                "list of actors",
            )?;
            require(
                world.set_visibility(saved.id, saved.visibility).is_ok(),
                "visibility",
            )?;
            if let Some(source) = saved.source {
                let source = sources.get(source as usize);
                require(
                    source.is_some_and(|it| world.set_source(saved.id, it).is_ok()),
                    "source",
                )?;
            }
        }
        for (slot, saved) in state.actors.into_iter().enumerate() {
            if let Some(listener) = saved.listener {
                world.listeners[slot] = Some(world.restore_listener(listener, &senses)?);
                world.listener_count += 1;
            }
        }
        Ok(world)
    }

    /// Goes back to a saved state. If the saved world had an
    /// [attitude function](Self::set_attitude_function), this world's takes its place.
    ///
    /// # Errors
    /// As [`restore`](Self::restore). Nothing has changed then.
    pub fn restore_in_place(&mut self, state: PerceptionState<Id>) -> Result<(), RestoreError> {
        let mut world = Self::restore(state)?;
        if world.awaits_attitudes {
            world.actors.attitude_function = self.actors.attitude_function.take();
            world.awaits_attitudes = world.actors.attitude_function.is_none();
        }
        *self = world;
        Ok(())
    }

    fn restore_listener(
        &self,
        saved: SavedListener<Id>,
        senses: &[Senses],
    ) -> Result<Listener<Id>, RestoreError> {
        saved.check(self.now)?;
        let senses = senses
            .get(saved.senses as usize)
            .ok_or(RestoreError::Damaged("listener"))?;
        let enabled = SenseSet::from_bits_retain(saved.enabled);
        require(
            senses.0.configured.contains(enabled),
            "set of enabled senses",
        )?;
        let handle = |id| {
            self.actors
                .handle(id)
                .ok_or(RestoreError::Damaged("reference to an actor"))
        };
        let personal = saved
            .personal
            .into_iter()
            .map(|(id, attitude)| Ok((id, handle(id)?, attitude)));
        let watches = saved
            .watches
            .into_iter()
            .map(|(id, progress)| Ok(Watch::new(id, handle(id)?, progress)));
        let records = saved.records.into_iter().map(
            |SavedRecord {
                 target,
                 forgotten,
                 trace,
             }| {
                Ok(Record {
                    target,
                    handle: if forgotten {
                        Handle::STALE
                    } else {
                        handle(target)?
                    },
                    trace,
                })
            },
        );
        let personal = personal.collect::<Result<_, RestoreError>>()?;
        Ok(Listener {
            config: ListenerConfig {
                senses: senses.clone(),
                enabled,
                personal,
            },
            schedule: saved.schedule,
            watches: watches.collect::<Result<_, RestoreError>>()?,
            memory: Memory::new(records.collect::<Result<_, RestoreError>>()?),
        })
    }
}

impl<Id: ActorId> SavedListener<Id> {
    fn check(&self, now: f64) -> Result<(), RestoreError> {
        let Self {
            schedule,
            personal,
            watches,
            records,
            ..
        } = self;
        let is_past = |time: f64| time.is_finite() && time <= now;
        require(
            schedule.interval > 0 && is_past(schedule.last_check),
            "sight schedule",
        )?;
        require(
            personal.is_sorted_by(|a, b| a.0 < b.0),
            "order of attitudes",
        )?;
        require(
            watches.is_sorted_by(|a, b| a.0 < b.0),
            "order of watched targets",
        )?;
        let is_sound = |it: &Progress| (0.0..=1.0).contains(&it.awareness) && it.anchor.is_finite();
        require(watches.iter().all(|watch| is_sound(&watch.1)), "awareness")?;
        let in_order = records.is_sorted_by(|a, b| {
            a.target < b.target
                || a.target == b.target
                    && a.trace.sense < b.trace.sense
                    && a.forgotten == b.forgotten
        });
        require(in_order, "order of stimuli")?;
        for SavedRecord { trace, .. } in records {
            let is_placed = trace.location.is_finite() && trace.receiver_location.is_finite();
            let is_coherent = is_amount(trace.strength) && !(trace.sensed && trace.expired);
            require(is_placed && is_coherent && is_past(trace.born), "stimulus")?;
        }
        let seen = watches
            .iter()
            .filter(|watch| watch.1.seen)
            .map(|watch| watch.0);
        let in_sight = records
            .iter()
            .filter(|it| it.trace.is_in_sight() && !it.forgotten);
        require(
            seen.eq(in_sight.map(|record| record.target)),
            "list of seen targets",
        )
    }
}
