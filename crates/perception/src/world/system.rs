//! Adding actors and changing their settings.

use super::scratch::Scratch;
use crate::actor::{Actor, Actors, BloomFilter};
use crate::config::ListenerConfig;
use crate::hearing::Sound;
use crate::listener::{Listener, Schedule};
use crate::memory::Memory;
use crate::noticeable::Noticeables;
use crate::report::Report;
use crate::watch::Watches;
use crate::{ActorId, Attitude, Attitudes, Error, Pose, RayBudget, Sense, Senses, Source, Team};
use std::sync::Arc;

/// Every actor's senses and memory. `Id` is the game's name for an actor.
///
/// Add actors, give them [senses](Self::set_listener) or make them [visible](Self::set_source), and
/// each tick [set their poses](Self::set_pose), report noises and hits, and [update](Self::update).
#[derive(Clone, Debug)]
#[doc(alias = "AIPerceptionSystem")]
pub struct Perception<Id> {
    pub(super) actors: Actors<Id>,
    /// By the actor's slot.
    pub(super) listeners: Vec<Option<Listener<Id>>>,
    pub(super) listener_count: usize,
    pub(super) reports: Vec<Report<Id>>,
    pub(super) latest_noise: Option<Sound<Id>>,
    pub(super) noticeables: Noticeables<Id>,
    pub(super) ray_budget: RayBudget,
    pub(super) now: f64,
    pub(super) updates: u64,
    pub(super) next_phase: u32,
    /// The slot after the one whose pose was set last. Only a hint.
    pub(super) next_posed: usize,
    /// The slots that some listener may hold a stale handle to.
    pub(super) stale_slots: BloomFilter,
    /// It was saved with an attitude function, which the game has yet to set again.
    pub(super) awaits_attitudes: bool,
    pub(super) scratch: Scratch<Id>,
}

impl<Id> Default for Perception<Id> {
    fn default() -> Self {
        Self {
            actors: Actors::default(),
            listeners: Vec::new(),
            listener_count: 0,
            reports: Vec::new(),
            latest_noise: None,
            noticeables: Noticeables::default(),
            ray_budget: RayBudget::Auto,
            now: 0.0,
            updates: 0,
            next_phase: 0,
            next_posed: 0,
            stale_slots: BloomFilter::default(),
            awaits_attitudes: false,
            scratch: Scratch::default(),
        }
    }
}

impl<Id: ActorId> Perception<Id> {
    /// A world with no actors.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn slot(&self, id: Id) -> Result<usize, Error<Id>> {
        self.actors.slot(id).ok_or(Error::UnknownActor(id))
    }

    pub(super) fn actor(&self, id: Id) -> Result<&Actor<Id>, Error<Id>> {
        self.slot(id).map(|slot| &self.actors.slots[slot])
    }

    pub(super) fn actor_mut(&mut self, id: Id) -> Result<&mut Actor<Id>, Error<Id>> {
        self.slot(id).map(|slot| &mut self.actors.slots[slot])
    }

    pub(super) fn listener(&self, id: Id) -> Option<(&Actor<Id>, &Listener<Id>)> {
        let slot = self.actors.slot(id)?;
        Some((&self.actors.slots[slot], self.listeners[slot].as_ref()?))
    }

    fn listener_mut(&mut self, id: Id) -> Result<&mut Listener<Id>, Error<Id>> {
        let slot = self.slot(id)?;
        self.listeners[slot].as_mut().ok_or(Error::NotListener(id))
    }

    /// Adds an actor that can make noises and be reported, but cannot yet sense or be seen.
    ///
    /// # Errors
    /// If the id is taken or the pose is invalid.
    pub fn add(&mut self, id: Id, team: Team, pose: Pose) -> Result<(), Error<Id>> {
        if self.contains(id) {
            return Err(Error::DuplicateActor(id));
        }
        if !pose.is_valid() {
            return Err(Error::InvalidPose(id));
        }
        if self.actors.insert(id, team, pose) == self.listeners.len() {
            self.listeners.push(None);
        }
        Ok(())
    }

    /// Removes an actor in constant time, and says whether it existed. It leaves all memories at
    /// once, and the next update raises Lost and Forgotten for those who saw and knew it.
    pub fn remove(&mut self, id: Id) -> bool {
        self.remove_listener(id);
        let Some(slot) = self.actors.by_id.remove(&id) else {
            return false;
        };
        self.noticeables.remove_actor(id);
        self.invalidate_handles(slot as usize);
        self.actors.slots[slot as usize].is_removed = true;
        self.actors.free.push(slot);
        true
    }

    fn invalidate_handles(&mut self, slot: usize) {
        let actor = &mut self.actors.slots[slot];
        actor.source = None;
        actor.generation = actor.generation.wrapping_add(1);
        self.stale_slots.insert(slot as u32);
    }

    /// Gives an actor senses, or replaces them. Memory stays; each sense is switched on or off as
    /// the new settings say.
    ///
    /// # Errors
    /// If the actor is unknown.
    pub fn set_listener(&mut self, id: Id, senses: &Senses) -> Result<(), Error<Id>> {
        let slot = self.slot(id)?;
        let (senses, enabled) = (senses.clone(), senses.0.enabled_at_start);
        if let Some(listener) = &mut self.listeners[slot] {
            (listener.config.senses, listener.config.enabled) = (senses, enabled);
            listener.schedule.forced = true;
            listener.memory.next_expiry = f64::NEG_INFINITY;
            return Ok(());
        }
        self.listeners[slot] = Some(Listener {
            config: ListenerConfig {
                senses,
                enabled,
                personal: Vec::new(),
            },
            schedule: Schedule {
                interval: 1,
                phase: self.next_phase,
                forced: false,
                last_check: self.now,
            },
            watches: Watches::new(),
            memory: Memory::new(Vec::new()),
        });
        self.listener_count += 1;
        self.next_phase = self.next_phase.wrapping_add(1);
        Ok(())
    }

    /// Takes away an actor's senses and memory, without events. Says whether it had any.
    pub fn remove_listener(&mut self, id: Id) -> bool {
        let had = self
            .actors
            .slot(id)
            .is_some_and(|slot| self.listeners[slot].take().is_some());
        self.listener_count -= usize::from(had);
        self.noticeables.remove_listener(id);
        had
    }

    /// Lets an actor be seen, or replaces its sample points.
    ///
    /// # Errors
    /// If the actor is unknown.
    pub fn set_source(&mut self, id: Id, source: &Source) -> Result<(), Error<Id>> {
        self.actor_mut(id)?.source = Some(source.clone());
        Ok(())
    }

    /// Stops an actor from being seen. Everyone forgets it, and any personal attitude to it, as if
    /// it had been [removed](Self::remove). Says whether it was a source.
    pub fn remove_source(&mut self, id: Id) -> bool {
        let slot = self
            .actors
            .slot(id)
            .filter(|&slot| self.actors.slots[slot].source.is_some());
        slot.map(|slot| self.invalidate_handles(slot)).is_some()
    }

    /// Moves an actor.
    ///
    /// # Errors
    /// If the actor is unknown or the pose is invalid; it then keeps its last pose.
    pub fn set_pose(&mut self, id: Id, pose: Pose) -> Result<(), Error<Id>> {
        if !pose.is_valid() {
            return Err(Error::InvalidPose(id));
        }
        // Games pose their actors in much the order that they added them, which saves a lookup.
        let slot = match self.actors.slots.get(self.next_posed) {
            Some(actor) if actor.id == id && !actor.is_removed => self.next_posed,
            _ => self.slot(id)?,
        };
        (self.actors.slots[slot].pose, self.next_posed) = (pose, slot + 1);
        Ok(())
    }

    /// Moves every actor for which `pose_of` gives a pose, in parallel under the `rayon` feature.
    ///
    /// # Errors
    /// Names the lowest id whose pose is invalid. Such an actor keeps its last pose, and the rest
    /// are moved.
    pub fn set_poses(
        &mut self,
        pose_of: impl Fn(Id) -> Option<Pose> + Sync,
    ) -> Result<(), Error<Id>> {
        let set = |actors: &mut [Actor<Id>]| {
            let mut refused = None;
            for actor in actors.iter_mut().filter(|actor| !actor.is_removed) {
                match pose_of(actor.id) {
                    Some(pose) if pose.is_valid() => actor.pose = pose,
                    Some(_) => refused = refused.into_iter().chain([actor.id]).min(),
                    None => {}
                }
            }
            refused
        };
        let slots = &mut self.actors.slots;
        #[cfg(feature = "rayon")]
        let refused = {
            use rayon::prelude::*;
            /// Enough to outweigh handing them to a thread.
            const BATCH: usize = 1024;
            match slots.len() > BATCH {
                true => slots.par_chunks_mut(BATCH).filter_map(set).min(),
                false => set(slots),
            }
        };
        #[cfg(not(feature = "rayon"))]
        let refused = set(slots);
        refused.map_or(Ok(()), |id| Err(Error::InvalidPose(id)))
    }

    /// Moves an actor to another team.
    ///
    /// # Errors
    /// If the actor is unknown.
    pub fn set_team(&mut self, id: Id, team: Team) -> Result<(), Error<Id>> {
        self.actor_mut(id)?.team = team;
        Ok(())
    }

    /// Switches a sense on.
    ///
    /// # Errors
    /// If the actor is not a listener, or its settings lack the sense.
    pub fn enable(&mut self, id: Id, sense: Sense) -> Result<(), Error<Id>> {
        self.switch(id, sense, true)
    }

    /// Switches a sense off. Without sight, every seen target is Lost; memory stays.
    ///
    /// # Errors
    /// If the actor is not a listener, or its settings lack the sense.
    pub fn disable(&mut self, id: Id, sense: Sense) -> Result<(), Error<Id>> {
        self.switch(id, sense, false)
    }

    fn switch(&mut self, id: Id, sense: Sense, on: bool) -> Result<(), Error<Id>> {
        let Listener {
            config, schedule, ..
        } = self.listener_mut(id)?;
        if !config.senses.0.configured.contains(sense.into()) {
            return Err(Error::MissingSense(id, sense));
        }
        schedule.forced |= sense == Sense::Sight && config.has(sense) != on;
        config.enabled.set(sense.into(), on);
        Ok(())
    }

    /// Checks a listener's sight only on every `updates`-th update, staggered against other
    /// listeners; 0 and 1 both mean every update. Reports, ageing and expiry are not delayed.
    ///
    /// # Errors
    /// If the actor is not a listener.
    pub fn set_sight_interval(&mut self, id: Id, updates: u32) -> Result<(), Error<Id>> {
        self.listener_mut(id)?.schedule.interval = updates.max(1);
        Ok(())
    }

    /// Gives back the memory that is kept for updates to come, as after a burst of events.
    pub fn shrink_to_fit(&mut self) {
        self.reports.shrink_to_fit();
        self.scratch = Scratch::default();
    }

    /// Sets how many rays each update may cast.
    pub fn set_ray_budget(&mut self, budget: RayBudget) {
        self.ray_budget = budget;
    }

    /// Sets the attitudes between teams, in place of any [function](Self::set_attitude_function).
    pub fn set_attitudes(&mut self, attitudes: Attitudes) {
        self.actors.attitudes = attitudes;
        self.actors.attitude_function = None;
        self.awaits_attitudes = false;
    }

    /// Decides attitudes by `function(listener, its team, the other's team)`, in place of the
    /// world's [`Attitudes`]. It is not asked about [`NO_TEAM`](crate::NO_TEAM). A save cannot hold
    /// it, so a [restored](Self::restore) world asks for it again.
    #[doc(alias = "SetAttitudeSolver")]
    pub fn set_attitude_function(
        &mut self,
        function: impl Fn(Id, Team, Team) -> Attitude + Send + Sync + 'static,
    ) {
        self.actors.attitude_function = Some(Arc::new(function));
        self.awaits_attitudes = false;
    }

    /// Sets what one listener thinks of one actor whatever their teams, such as a grudge; `None`
    /// clears it.
    ///
    /// # Errors
    /// If the first is not a listener or the second is unknown.
    pub fn set_personal_attitude(
        &mut self,
        listener: Id,
        other: Id,
        attitude: Option<Attitude>,
    ) -> Result<(), Error<Id>> {
        let handle = self.actors.handle_at(self.slot(other)?);
        let personal = &mut self.listener_mut(listener)?.config.personal;
        match (
            personal.binary_search_by_key(&other, |entry| entry.0),
            attitude,
        ) {
            (Ok(at), Some(attitude)) => personal[at] = (other, handle, attitude),
            (Err(at), Some(attitude)) => personal.insert(at, (other, handle, attitude)),
            (Ok(at), None) => _ = personal.remove(at),
            (Err(_), None) => {}
        }
        Ok(())
    }

    /// Makes a listener forget a target. The next update raises Lost, if it was seen, and
    /// Forgotten; a target still in view is then gained again.
    ///
    /// # Errors
    /// If the actor is not a listener.
    pub fn forget(&mut self, listener: Id, target: Id) -> Result<(), Error<Id>> {
        self.forget_where(listener, |known| known == target)
    }

    /// [Forgets](Self::forget) every target.
    ///
    /// # Errors
    /// If the actor is not a listener.
    pub fn forget_all(&mut self, listener: Id) -> Result<(), Error<Id>> {
        self.forget_where(listener, |_| true)
    }

    fn forget_where(&mut self, id: Id, chosen: impl Fn(Id) -> bool) -> Result<(), Error<Id>> {
        let slot = self.slot(id)?;
        let listener = self.listeners[slot]
            .as_mut()
            .ok_or(Error::NotListener(id))?;
        listener.forget_where(&self.actors, chosen);
        self.stale_slots = BloomFilter::ALL;
        Ok(())
    }
}
