//! The crowd, and the orders that a game gives between steps.

use glam::Vec3;

use crate::agent::{Agent, Journey};
use crate::error::check_vector;
use crate::index::Index;
use crate::plane::flat;
use crate::schedule::Sleep;
use crate::state::State;
use crate::step::{Scratch, Step};
use crate::{
    AgentId, AgentSettings, AgentView, Control, CrowdError, CrowdSettings, Drive, Event,
    MoveRequest, Surface,
};

/// Agents that walk over a [`Surface`] and keep out of each other's way.
///
/// A clone, or a copy restored with serde, goes on exactly as the original does.
#[derive(Debug)]
pub struct Crowd {
    pub(crate) state: State,
    pub(crate) index: Index,
    pub(crate) scratch: Scratch,
    /// The indices of the agents that a debugger watches, sorted.
    pub(crate) watched: Vec<u32>,
}

impl Default for Crowd {
    fn default() -> Self {
        Self::from_state(State::new(CrowdSettings::default()))
    }
}

impl Clone for Crowd {
    fn clone(&self) -> Self {
        Self {
            state: self.state.clone(),
            index: self.index.clone(),
            scratch: Scratch::default(),
            watched: self.watched.clone(),
        }
    }
}

impl Crowd {
    /// An empty crowd.
    ///
    /// # Errors
    /// A setting is outside its range.
    pub fn new(settings: CrowdSettings) -> Result<Self, CrowdError> {
        settings.validate()?;
        Ok(Self::from_state(State::new(settings)))
    }

    pub(crate) fn from_state(state: State) -> Self {
        let mut index = Index::default();
        index.rebuild(&state);
        Self {
            state,
            index,
            scratch: Scratch::default(),
            watched: Vec::new(),
        }
    }

    /// Advances everyone by `dt` seconds, and returns what happened.
    ///
    /// A `dt` that is under 10 µs or not a number does nothing, and one over a second is taken as
    /// a second. With the `rayon` feature the work is shared over the caller's pool.
    pub fn step<S: Surface + ?Sized>(&mut self, surface: &S, dt: f32) -> &[Event] {
        let step = Step {
            state: &mut self.state,
            index: &mut self.index,
            scratch: &mut self.scratch,
            watched: &self.watched,
        };
        step.run(surface, dt);
        self.events()
    }

    /// What the last [`step`](Self::step) returned. A clone or a restored crowd has none.
    pub fn events(&self) -> &[Event] {
        &self.scratch.events
    }

    /// The settings that all agents share.
    pub fn settings(&self) -> &CrowdSettings {
        &self.state.settings
    }

    /// Changes the settings that all agents share.
    ///
    /// # Errors
    /// A setting is outside its range.
    pub fn set_settings(&mut self, settings: CrowdSettings) -> Result<(), CrowdError> {
        settings.validate()?;
        self.state.settings = settings;
        Ok(())
    }

    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.state.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One agent, unless it has been removed.
    pub fn agent(&self, id: AgentId) -> Option<AgentView<'_>> {
        self.state
            .agent(id)
            .map(|agent| AgentView::new((id, agent)))
    }

    /// Every agent, by [`AgentId::index`].
    pub fn agents(&self) -> impl Iterator<Item = AgentView<'_>> {
        self.state.iter().map(AgentView::new)
    }

    /// Adds an idle agent with its feet at `position`. The next step puts it on the ground there,
    /// or starts it walking to the nearest.
    ///
    /// # Errors
    /// A setting is outside its range, the position is not finite, or the crowd is full.
    pub fn add(&mut self, position: Vec3, settings: AgentSettings) -> Result<AgentId, CrowdError> {
        settings.validate()?;
        check_vector("position", position)?;
        let id = self.state.insert(Agent::new(settings, position))?;
        self.index.update(&self.state, id);
        Ok(id)
    }

    /// Removes an agent and returns its settings, unless it was removed before.
    pub fn remove(&mut self, id: AgentId) -> Option<AgentSettings> {
        self.state.remove(id).map(|agent| agent.settings)
    }

    /// Changes an agent's body and steering. On another layer it plans again.
    ///
    /// # Errors
    /// The id is stale, or a setting is outside its range.
    pub fn set_agent_settings(
        &mut self,
        id: AgentId,
        settings: AgentSettings,
    ) -> Result<(), CrowdError> {
        settings.validate()?;
        let agent = self.state.agent_mut(id)?;
        let old = std::mem::replace(&mut agent.settings, settings);
        if settings.control == Control::Game {
            agent.set_journey(None);
            agent.drive = None;
        }
        if (old.layer, old.control) != (settings.layer, settings.control) && !agent.is_sidelined() {
            match (agent.footing.crossing(), &mut agent.journey) {
                _ if settings.control == Control::Game => agent.reset_footing(),
                // It finds its footing when it lands.
                (Some(_), journey) => journey.iter_mut().for_each(Journey::start_over),
                (None, _) => agent.reset_footing(),
            }
        }
        self.index.update(&self.state, id);
        Ok(())
    }

    /// Changes an agent's top speed, in m/s.
    ///
    /// # Errors
    /// The id is stale, or the speed is outside the range of [`AgentSettings::max_speed`].
    pub fn set_max_speed(&mut self, id: AgentId, max_speed: f32) -> Result<(), CrowdError> {
        let settings = &mut self.state.agent_mut(id)?.settings;
        AgentSettings {
            max_speed,
            ..*settings
        }
        .validate()?;
        settings.max_speed = max_speed;
        Ok(())
    }

    /// Sends an agent somewhere, in place of any earlier request. One that is on a link finishes
    /// the link first.
    ///
    /// # Errors
    /// The id is stale, the game moves this body, or the request holds a bad number.
    pub fn move_to(
        &mut self,
        id: AgentId,
        request: impl Into<MoveRequest>,
    ) -> Result<(), CrowdError> {
        let request = request.into();
        request.validate()?;
        let agent = self.steered(id)?;
        let journey = Journey::new(request, agent.journey.take());
        agent.set_journey(Some(journey));
        Ok(())
    }

    /// Moves the goal of the current request. This is cheap enough for every tick: the end of the
    /// route follows, and a search is made only when it cannot. An agent that had arrived sets
    /// off again once the goal is out of reach, and reports arriving again.
    ///
    /// # Errors
    /// The id is stale, the agent has no request, or the goal is not finite.
    pub fn update_goal(&mut self, id: AgentId, goal: Vec3) -> Result<(), CrowdError> {
        check_vector("goal", goal)?;
        let (agent, schedule) = self.state.agent_and_schedule(id)?;
        let journey = agent.journey.as_mut().filter(|journey| !journey.is_home);
        let request = &mut journey.ok_or(CrowdError::NoRequest(id))?.request;
        if std::mem::replace(&mut request.goal, goal) != goal && schedule.is_full_rate() {
            schedule.sleep = Sleep::Awake;
        }
        Ok(())
    }

    /// Drops an agent's request, so that it brakes and idles. An idle agent steps aside for others,
    /// and then goes back.
    ///
    /// # Errors
    /// The id is stale.
    pub fn stop(&mut self, id: AgentId) -> Result<(), CrowdError> {
        self.state.agent_mut(id)?.set_journey(None);
        Ok(())
    }

    /// Until [`release`](Self::release), the agent neither gives way nor is pushed, even by the player,
    /// whenever it is not on its way somewhere. It still obeys requests and drives.
    ///
    /// # Errors
    /// The id is stale.
    pub fn hold(&mut self, id: AgentId) -> Result<(), CrowdError> {
        self.state.agent_mut(id)?.holding = true;
        Ok(())
    }

    /// Undoes [`hold`](Self::hold).
    ///
    /// # Errors
    /// The id is stale.
    pub fn release(&mut self, id: AgentId) -> Result<(), CrowdError> {
        self.state.agent_mut(id)?.holding = false;
        Ok(())
    }

    /// Moves an agent by a displacement in the next step, in place of steering and of any earlier
    /// drive. It keeps its request, and goes on with it afterwards.
    ///
    /// # Errors
    /// The id is stale, the game moves this body, or the displacement is not finite, which also
    /// sidelines the agent.
    pub fn drive(&mut self, id: AgentId, drive: Drive) -> Result<(), CrowdError> {
        let agent = self.steered(id)?;
        check_vector("displacement", drive.displacement()).inspect_err(|_| agent.sideline())?;
        agent.drive = Some(drive);
        agent.forget_home();
        Ok(())
    }

    /// Says where the game has moved a body, and how fast it is going. It keeps its route.
    ///
    /// On a platform, the game carries the bodies that it moves, and their velocity includes the
    /// platform's.
    ///
    /// # Errors
    /// The id is stale, or a vector is not finite, which also sidelines the agent until it is
    /// given a good pose.
    pub fn set_pose(
        &mut self,
        id: AgentId,
        position: Vec3,
        velocity: Vec3,
    ) -> Result<(), CrowdError> {
        let agent = self.state.agent_mut(id)?;
        check_vector("position", position)
            .and(check_vector("velocity", velocity))
            .inspect_err(|_| agent.sideline())?;
        if agent.is_sidelined() {
            agent.reset_footing();
        }
        // The game has put an idle body here, unless it only applied the crowd's own move.
        if position != agent.position
            && (agent.settings.control != Control::Steered || agent.wanted_velocity == Vec3::ZERO)
        {
            agent.forget_home();
        }
        agent.displaced |= position != agent.position;
        agent.position = position;
        let velocity = match agent.settings.control {
            Control::Crowd => velocity,
            Control::Steered | Control::Game => velocity - agent.platform_velocity(),
        };
        agent.velocity = velocity;
        // A body that went roughly as wanted keeps the crowd's own momentum. Otherwise what a
        // slope or mud takes from each step would compound, and bring it to a crawl.
        let wanted = flat(agent.wanted_velocity);
        let leeway = (0.75 * wanted.length()).max(0.01);
        if agent.settings.control == Control::Game || flat(velocity).distance(wanted) > leeway {
            agent.momentum = flat(velocity);
        }
        self.index.update(&self.state, id);
        Ok(())
    }

    /// Puts an agent somewhere else, at rest and off any link. It keeps its request and plans
    /// again.
    ///
    /// # Errors
    /// The id is stale, or the position is not finite, which also sidelines the agent.
    pub fn teleport(&mut self, id: AgentId, position: Vec3) -> Result<(), CrowdError> {
        self.set_pose(id, position, Vec3::ZERO)?;
        let agent = self.state.agent_mut(id)?;
        agent.halt();
        agent.forget_home();
        agent.ride.iter_mut().for_each(|ride| ride.body = None);
        agent.reset_footing();
        Ok(())
    }

    fn steered(&mut self, id: AgentId) -> Result<&mut Agent, CrowdError> {
        let agent = self.state.agent_mut(id)?;
        match agent.settings.control {
            Control::Game => Err(CrowdError::NotSteered(id)),
            Control::Crowd | Control::Steered => Ok(agent),
        }
    }
}
