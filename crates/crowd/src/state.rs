//! The part of a crowd that is saved: its settings, its agents and their ids.

use crate::agent::Agent;
use crate::schedule::{Schedule, Sleep};
use crate::{AgentId, CrowdError, CrowdSettings, MAX_AGENTS};

#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub generation: u32,
    pub agent: Option<Agent>,
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub settings: CrowdSettings,
    pub tick: u64,
    pub slots: Vec<Slot>,
    /// One for each slot.
    pub schedules: Vec<Schedule>,
    /// Empty slots; the last is used next.
    pub free: Vec<u32>,
}

impl State {
    pub fn new(settings: CrowdSettings) -> Self {
        Self {
            settings,
            tick: 0,
            slots: Vec::new(),
            schedules: Vec::new(),
            free: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub fn insert(&mut self, agent: Agent) -> Result<AgentId, CrowdError> {
        if self.len() >= MAX_AGENTS {
            return Err(CrowdError::Full);
        }
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot {
                generation: 0,
                agent: None,
            });
            self.schedules.push(Schedule::new(0));
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[index as usize];
        slot.agent = Some(agent);
        Ok(AgentId {
            index,
            generation: slot.generation,
        })
    }

    pub fn remove(&mut self, id: AgentId) -> Option<Agent> {
        self.agent(id)?;
        let slot = &mut self.slots[id.index()];
        slot.generation = slot.generation.wrapping_add(1);
        self.schedules[id.index()] = Schedule::new(slot.generation);
        self.free.push(id.index);
        slot.agent.take()
    }

    #[inline]
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        let slot = self.slots.get(id.index())?;
        slot.agent
            .as_ref()
            .filter(|_| slot.generation == id.generation)
    }

    /// Wakes the agent, since whatever changes may give it something to do.
    #[inline]
    pub fn agent_mut(&mut self, id: AgentId) -> Result<&mut Agent, CrowdError> {
        let (agent, schedule) = self.agent_and_schedule(id)?;
        schedule.sleep = Sleep::Awake;
        Ok(agent)
    }

    #[inline]
    pub fn agent_and_schedule(
        &mut self,
        id: AgentId,
    ) -> Result<(&mut Agent, &mut Schedule), CrowdError> {
        self.slots
            .get_mut(id.index())
            .filter(|slot| slot.generation == id.generation)
            .and_then(|slot| slot.agent.as_mut())
            .zip(self.schedules.get_mut(id.index()))
            .ok_or(CrowdError::StaleAgent(id))
    }

    #[inline]
    pub fn at(&self, index: u32) -> Option<(AgentId, &Agent)> {
        let slot = self.slots.get(index as usize)?;
        Some((
            AgentId {
                index,
                generation: slot.generation,
            },
            slot.agent.as_ref()?,
        ))
    }

    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &Agent)> {
        (0..self.slots.len() as u32).filter_map(|index| self.at(index))
    }

    /// Checks what a step relies on.
    #[cfg(feature = "serde")]
    pub fn validate(&self) -> Result<(), CrowdError> {
        use crate::error::{check_range, check_vector};
        use crate::plane::lift;

        if self.slots.len() > MAX_AGENTS {
            return Err(CrowdError::Full);
        }
        self.settings.validate()?;
        let mut free = self.free.clone();
        free.sort_unstable();
        let empty = (0..self.slots.len() as u32).filter(|&index| self.at(index).is_none());
        if !empty.eq(free) {
            return Err(CrowdError::BadState("its free ids are not its empty slots"));
        }
        self.iter().try_for_each(|(id, agent)| {
            check_range("lag", self.schedules[id.index()].lag.seconds, 0.0, 2.0)?;
            if let Some(course) = agent.course {
                check_vector("course", lift(course.preferred))?;
                check_vector("course", lift(course.chosen))?;
            }
            agent.settings.validate()?;
            check_vector("position", agent.position)?;
            check_vector("spot", agent.spot.position)?;
            check_vector("velocity", agent.velocity)?;
            check_vector("momentum", lift(agent.momentum))?;
            if let Some(retreat) = &agent.retreat {
                retreat.route.validate()?;
            }
            if let Some(drive) = agent.drive {
                check_vector("displacement", drive.displacement())?;
            }
            agent
                .journey
                .as_ref()
                .map_or(Ok(()), |journey| journey.validate())
        })
    }
}
