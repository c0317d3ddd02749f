//! Checking a saved form, and making it a world again.

use super::form::{self, PerceptionState, Setup};
use crate::actor::{BloomFilter, Handle};
use crate::config::ListenerConfig;
use crate::error::is_amount;
use crate::knowledge::LastPlace;
use crate::listener::{Listener, Schedule};
use crate::memory::{Memory, Record, Trace};
use crate::noticeable::Find;
use crate::report::Report;
use crate::watch::{Line, Progress, Watch};
use crate::{
    ActorId, Noticeable, Perception, Pose, RestoreError, STATE_VERSION, Sense, Senses, Source,
};

type Result<T> = std::result::Result<T, RestoreError>;

fn require(holds: bool, what: &'static str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(RestoreError::Damaged(what))
    }
}

impl<Id: ActorId> Perception<Id> {
    /// Rebuilds a world that goes on exactly as the saved one would have. If that had an
    /// [attitude function](Self::set_attitude_function), set it again: until then,
    /// [`update`](Self::update) is refused. [`restore_in_place`](Self::restore_in_place) keeps it.
    ///
    /// # Errors
    /// If the state is damaged or from a later release.
    pub fn restore(state: PerceptionState<Id>) -> Result<Self> {
        if state.version != STATE_VERSION {
            return Err(RestoreError::Version(state.version));
        }
        let saved = state.lasting;
        require(saved.now.is_finite() && saved.now >= 0.0, "clock")?;
        let mut world = Self {
            now: saved.now,
            updates: saved.updates,
            next_phase: saved.next_phase,
            ray_budget: state.ray_budget,
            reports: saved.reports.iter().map(form::Report::restore).collect(),
            latest_noise: saved.latest_noise.as_ref().map(form::Noise::restore),
            awaits_attitudes: state.had_attitude_function,
            stale_slots: BloomFilter::ALL,
            ..Self::new()
        };
        let noise = world.latest_noise.map(Report::Noise);
        let mut reports = world.reports.iter().chain(&noise);
        require(
            reports.all(|report| report.check().is_ok()),
            "queue of reports",
        )?;
        world.actors.attitudes = state.attitudes;

        let senses = state.senses.into_iter().map(|it| Ok(Senses::new(it)?));
        let senses: Vec<_> = senses.collect::<Result<_>>()?;
        let sources = state.sources.into_iter().map(|it| Ok(Source::new(it)?));
        let sources: Vec<_> = sources.collect::<Result<_>>()?;
        require(saved.actors.len() == state.setups.len(), "list of actors")?;
        for (actor, setup) in saved.actors.iter().zip(&state.setups) {
            world.restore_actor(actor, setup, &sources)?;
        }
        for (slot, (actor, setup)) in saved.actors.iter().zip(&state.setups).enumerate() {
            if let Some(listener) = &actor.listener {
                let senses = setup.senses.and_then(|index| senses.get(index as usize));
                let senses = senses.ok_or(RestoreError::Damaged("listener"))?;
                world.listeners[slot] = Some(world.restore_listener(listener, senses)?);
                world.listener_count += 1;
            }
        }
        world.restore_noticeables(&saved.noticeables, saved.noticeables_issued)?;
        Ok(world)
    }

    /// Goes back to a saved state. If the saved world had an
    /// [attitude function](Self::set_attitude_function), this world's takes its place.
    ///
    /// # Errors
    /// As [`restore`](Self::restore). Nothing has changed then.
    pub fn restore_in_place(&mut self, state: PerceptionState<Id>) -> Result<()> {
        let mut world = Self::restore(state)?;
        if world.awaits_attitudes {
            world.actors.attitude_function = self.actors.attitude_function.take();
            world.awaits_attitudes = world.actors.attitude_function.is_none();
        }
        *self = world;
        Ok(())
    }

    fn restore_actor(
        &mut self,
        saved: &form::Actor<Id>,
        setup: &Setup,
        sources: &[Source],
    ) -> Result<()> {
        let id = saved.id;
        require(
            self.add(id, setup.team, setup.pose).is_ok(),
            "list of actors",
        )?;
        let appearance = self
            .set_visibility(id, saved.visibility)
            .and(self.set_light(id, saved.light))
            .and(self.set_camouflage(id, saved.camouflage))
            .and(self.set_crouched(id, saved.crouched));
        require(appearance.is_ok(), "visibility")?;
        setup.source.map_or(Ok(()), |index| {
            let source = sources.get(index as usize);
            require(
                source.is_some_and(|it| self.set_source(id, it).is_ok()),
                "source",
            )
        })
    }

    fn handle_of(&self, id: Id) -> Result<Handle> {
        self.actors
            .handle(id)
            .ok_or(RestoreError::Damaged("reference to an actor"))
    }

    fn restore_listener(
        &self,
        saved: &form::Listener<Id>,
        senses: &Senses,
    ) -> Result<Listener<Id>> {
        saved.check(self.now)?;
        let mut enabled = senses.0.enabled_at_start;
        for &(sense, is_on) in &saved.switched {
            enabled.set(sense.into(), is_on);
        }
        let personal = saved.attitudes.iter();
        let personal = personal.map(|&(id, attitude)| Ok((id, self.handle_of(id)?, attitude)));
        let watches = saved.watches.iter().map(|watch| {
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
            Ok(Watch::new(
                watch.target,
                self.handle_of(watch.target)?,
                progress,
            ))
        });
        Ok(Listener {
            config: ListenerConfig {
                senses: senses.clone(),
                // A lasting state can name a sense that the settings no longer have.
                enabled: enabled & senses.0.configured,
                personal: personal.collect::<Result<_>>()?,
            },
            schedule: Schedule {
                interval: saved.interval,
                phase: saved.phase,
                forced: saved.check_now,
                last_check: saved.last_check,
            },
            watches: watches.collect::<Result<_>>()?,
            memory: self.restore_memory(saved)?,
        })
    }

    fn restore_memory(&self, saved: &form::Listener<Id>) -> Result<Memory<Id>> {
        let records = saved.stimuli.iter().map(|it| {
            Ok(Record {
                target: it.target,
                handle: if it.forgotten {
                    Handle::STALE
                } else {
                    self.handle_of(it.target)?
                },
                trace: Trace {
                    sense: it.sense,
                    sensed: it.sensed,
                    expired: it.expired,
                    strength: it.strength,
                    location: it.location,
                    velocity: it.velocity,
                    forward: it.forward,
                    receiver_location: it.receiver_location,
                    tag: it.tag,
                    born: it.time,
                },
            })
        });
        let places = saved.last_places.iter().map(|it| {
            let pose = Pose {
                position: it.location,
                forward: it.forward,
                velocity: it.velocity,
            };
            require(
                pose.is_valid() && is_past(it.time, self.now),
                "last known position",
            )?;
            Ok(LastPlace {
                target: it.target,
                handle: self.handle_of(it.target)?,
                pose,
                sense: it.sense,
                time: it.time,
            })
        });
        let mut memory = Memory::new(records.collect::<Result<_>>()?);
        memory.last_places.0 = places.collect::<Result<_>>()?;
        Ok(memory)
    }

    fn restore_noticeables(&mut self, things: &[form::Thing<Id>], issued: u64) -> Result<()> {
        require(
            things.is_sorted_by(|a, b| a.id < b.id),
            "order of noticeable things",
        )?;
        self.noticeables.issued = issued;
        for thing in things {
            let form::Thing {
                id,
                tag,
                actor,
                location,
                height,
                ..
            } = *thing;
            let what = Noticeable {
                tag,
                actor,
                location,
                height,
            };
            require(
                id.0 < issued && self.check_noticeable(&what).is_ok(),
                "noticeable thing",
            )?;
            self.noticeables.insert(id, what);
            for &form::Find {
                team,
                listener,
                location,
                time,
            } in &thing.finds
            {
                let is_listener = listener.is_none_or(|id| self.listener(id).is_some());
                require(
                    is_listener && location.is_finite() && is_past(time, self.now),
                    "discovery",
                )?;
                self.noticeables.record(
                    id,
                    Find {
                        team,
                        listener,
                        location,
                        time,
                    },
                );
            }
        }
        Ok(())
    }
}

fn is_past(time: f64, now: f64) -> bool {
    time.is_finite() && time <= now
}

impl<Id: ActorId> form::Listener<Id> {
    fn check(&self, now: f64) -> Result<()> {
        let Self {
            attitudes,
            watches,
            stimuli,
            last_places,
            ..
        } = self;
        require(
            self.interval > 0 && is_past(self.last_check, now),
            "sight schedule",
        )?;
        require(
            attitudes.is_sorted_by(|a, b| a.0 < b.0),
            "order of attitudes",
        )?;
        require(
            watches.is_sorted_by(|a, b| a.target < b.target),
            "order of watched targets",
        )?;
        require(
            last_places.is_sorted_by(|a, b| a.target < b.target),
            "order of last known positions",
        )?;
        let is_sound =
            |it: &form::Watch<Id>| (0.0..=1.0).contains(&it.awareness) && it.anchor.is_finite();
        require(watches.iter().all(is_sound), "awareness")?;
        let in_order = stimuli.is_sorted_by(|a, b| {
            a.target < b.target
                || a.target == b.target && a.sense < b.sense && a.forgotten == b.forgotten
        });
        require(in_order, "order of stimuli")?;
        for it in stimuli {
            let pose = Pose {
                position: it.location,
                forward: it.forward,
                velocity: it.velocity,
            };
            let is_placed = pose.is_valid() && it.receiver_location.is_finite();
            let is_coherent = is_amount(it.strength) && !(it.sensed && it.expired);
            require(
                is_placed && is_coherent && is_past(it.time, now),
                "stimulus",
            )?;
        }
        let seen = watches.iter().filter(|it| it.seen).map(|it| it.target);
        let in_sight = stimuli
            .iter()
            .filter(|it| it.sense == Sense::Sight && it.sensed && !it.forgotten);
        require(
            seen.eq(in_sight.map(|it| it.target)),
            "list of seen targets",
        )
    }
}
