//! Everything that is kept about one agent from step to step.

mod course;
mod footing;
mod journey;
mod passage;
mod retreat;
mod ride;
mod route;
mod walls;

use glam::{Vec2, Vec3};

pub(crate) use course::Course;
pub(crate) use footing::Footing;
pub(crate) use journey::{Journey, MoveState, Search};
pub(crate) use passage::{Passage, Stage};
pub(crate) use retreat::Retreat;
pub(crate) use ride::{Anchor, Ride};
pub(crate) use route::{Route, Turn};
pub(crate) use walls::{MAX_WALLS, NearWalls, ON_WALL, WALL_HORIZON};

use crate::plane::flat;
use crate::report::PendingEvents;
use crate::{AgentSettings, Control, Drive, Spot, Status};

#[derive(Clone, Debug)]
pub(crate) struct Agent {
    pub settings: AgentSettings,
    pub position: Vec3,
    pub velocity: Vec3,
    /// The last step's displacement per second, whether or not the crowd applied it.
    pub wanted_velocity: Vec3,
    /// The velocity that steering builds on, which has only part of any push in it.
    pub momentum: Vec2,
    /// The velocity it would have if it were alone.
    pub preferred: Vec2,
    /// With none, it looks round in the next step.
    pub course: Option<Course>,
    pub footing: Footing,
    /// Where it stands on the surface, or will when it has walked back.
    pub spot: Spot,
    /// The surface's revision when `spot` was found.
    pub revision: u64,
    /// The game has changed `position` since `spot` was found.
    pub displaced: bool,
    pub holding: bool,
    pub drive: Option<Drive>,
    pub was_driven: bool,
    pub pending: PendingEvents,
    pub progress: Progress,
    pub retreat: Option<Box<Retreat>>,
    /// The link that it is near or on.
    pub passage: Option<Box<Passage>>,
    pub ride: Option<Box<Ride>>,
    /// Of the fields that allocate it comes last, which lets a clone build it in place.
    pub journey: Option<Journey>,
    /// The tick before which it reports no conflict with another agent.
    pub next_conflict: u64,
    pub walls: NearWalls,
    /// The range in which it expects to find all its neighbours.
    pub neighborhood: f32,
}

/// How long an agent has been held up, which decides what it tries next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    /// Seconds at well under its preferred speed.
    pub slow: f32,
    /// Seconds left of walking on as if lower ranks were not there.
    pub pushing: f32,
    /// Seconds since it was last any distance from `anchor`, less those spent in a live queue.
    pub stuck: f32,
    pub anchor: Vec2,
    pub queueing: bool,
    pub blocked: bool,
    /// Another body was within a step or two.
    pub crowded: bool,
    /// Someone on their way was near.
    pub in_traffic: bool,
    /// It, or someone it was following, had traffic across its way.
    pub contested: bool,
}

impl Agent {
    pub fn new(settings: AgentSettings, position: Vec3) -> Self {
        Self {
            settings,
            position,
            velocity: Vec3::ZERO,
            wanted_velocity: Vec3::ZERO,
            momentum: Vec2::ZERO,
            preferred: Vec2::ZERO,
            course: None,
            footing: Footing::Unknown,
            spot: Spot::at(position),
            revision: 0,
            displaced: false,
            holding: false,
            drive: None,
            was_driven: false,
            pending: PendingEvents::empty(),
            progress: Progress::default(),
            journey: None,
            retreat: None,
            next_conflict: 0,
            passage: None,
            ride: None,
            walls: NearWalls::default(),
            neighborhood: settings.query_range,
        }
    }

    #[inline]
    pub fn is_sidelined(&self) -> bool {
        matches!(self.footing, Footing::Sidelined)
    }

    pub fn sideline(&mut self) {
        if !self.is_sidelined() {
            self.pending |= PendingEvents::SIDELINED;
        }
        self.footing = Footing::Sidelined;
        self.passage = None;
        self.drive = None;
        self.halt();
    }

    pub fn halt(&mut self) {
        self.velocity = Vec3::ZERO;
        self.wanted_velocity = Vec3::ZERO;
        self.momentum = Vec2::ZERO;
        self.preferred = Vec2::ZERO;
    }

    /// Forgets where on the surface it is, and so its route.
    pub fn reset_footing(&mut self) {
        self.footing = Footing::Unknown;
        self.course = None;
        self.progress = Progress::default();
        self.retreat = None;
        self.passage = None;
        if let Some(journey) = &mut self.journey {
            journey.start_over();
        }
    }

    /// Ends a link. The route goes on from its far end.
    pub fn land(&mut self) {
        self.footing = Footing::Unknown;
        self.pending |= PendingEvents::LINK_FINISHED;
        let stop = self.passage.take().and_then(|passage| passage.rules.stop);
        match (stop, &mut self.journey) {
            // Its route over the deck was only a guess.
            (Some(stop), journey) if stop.is_boarding => {
                journey.iter_mut().for_each(Journey::start_over_quietly)
            }
            (Some(_), _) => self.ride.iter_mut().for_each(|ride| ride.body = None),
            (None, _) => {}
        }
    }

    /// The platform that it is on.
    #[inline]
    pub fn platform(&self) -> Option<u32> {
        Some(self.ride.as_ref()?.body?.platform)
    }

    pub fn platform_velocity(&self) -> Vec3 {
        let ride = self.ride.as_ref().filter(|ride| ride.body.is_some());
        ride.map_or(Vec3::ZERO, |ride| ride.velocity)
    }

    /// Whether it is its turn at a link.
    #[inline]
    pub fn is_passing(&self) -> bool {
        self.passage.as_ref().is_some_and(|it| it.is_passing())
    }

    /// The seconds until it sets off over a link, if it is its turn and it is walking straight there.
    #[inline]
    pub fn seconds_to_link(&self) -> Option<f32> {
        let journey = self.journey.as_ref().filter(|_| self.is_passing())?;
        journey.route.next_turn()?.waypoint.link?;
        Some(journey.leg_left / self.settings.max_speed.max(f32::MIN_POSITIVE))
    }

    /// Whether it stands in the queue for a link.
    #[inline]
    pub fn is_in_line(&self) -> bool {
        self.passage
            .as_ref()
            .is_some_and(|it| it.stage == Stage::Standing)
    }

    pub fn is_carried_by_game(&self) -> bool {
        self.passage
            .as_ref()
            .is_some_and(|it| it.rules.is_carried_by_game)
    }

    /// Puts an agent that has not yet moved somewhere else.
    pub fn move_before_start(&mut self, spot: Spot) {
        (self.position, self.spot, self.preferred) = (spot.position, spot, Vec2::ZERO);
        if let Some(journey) = &mut self.journey {
            journey.start_over_quietly();
        }
    }

    /// Has an agent without a request come back to where it stands, once it is moved from there.
    pub fn remember_home(&mut self) {
        self.journey.get_or_insert_with(|| Journey::home(self.spot));
    }

    pub fn forget_home(&mut self) {
        self.journey.take_if(|journey| journey.is_home);
    }

    pub fn end_retreat(&mut self) {
        if self.retreat.take().is_some() {
            self.progress = Progress::default();
            if let Some(journey) = &mut self.journey {
                journey.returns = journey.returns.saturating_add(journey.reported.into());
                journey.start_over_quietly();
            }
        }
    }

    /// The journey that the game asked for.
    #[inline]
    pub fn requested(&self) -> Option<&Journey> {
        self.journey.as_ref().filter(|journey| !journey.is_home)
    }

    /// The route that it is walking now.
    #[inline]
    pub fn route(&self) -> Option<&Route> {
        match (&self.retreat, &self.journey) {
            (Some(retreat), _) => Some(&retreat.route),
            (None, Some(journey)) if journey.state == MoveState::Walking => Some(&journey.route),
            _ => None,
        }
    }

    #[inline]
    pub fn is_on_surface(&self) -> bool {
        matches!(self.footing, Footing::On)
    }

    /// Replaces the request, along with any outcome of the old one that is not yet reported.
    pub fn set_journey(&mut self, journey: Option<Journey>) {
        self.pending &= PendingEvents::SIDELINED | PendingEvents::LINK_FINISHED;
        self.progress = Progress::default();
        self.journey = journey;
        self.ride.iter_mut().for_each(|ride| ride.goal = None);
    }

    #[inline]
    pub fn state(&self) -> Option<MoveState> {
        self.journey.as_ref().map(|journey| journey.state)
    }

    #[inline]
    pub fn is_walking(&self) -> bool {
        match &self.retreat {
            Some(retreat) => !retreat.parked,
            None => self.state() == Some(MoveState::Walking) && !self.is_in_line(),
        }
    }

    /// Whether nothing needs it in every step, as a link, a platform or a drive does.
    #[inline]
    pub fn is_unattached(&self) -> bool {
        self.drive.is_none()
            && self.passage.is_none()
            && self.ride.is_none()
            && self.retreat.is_none()
    }

    /// Whether it can make up several steps in one.
    #[inline]
    pub fn can_be_deferred(&self) -> bool {
        self.settings.control == Control::Crowd && self.is_on_surface() && self.is_unattached()
    }

    /// Whether it stands, and would go on standing if it were alone.
    #[inline]
    pub fn can_rest(&self) -> bool {
        let is_busy = |journey: &Journey| {
            journey.search.is_some()
                || matches!(
                    journey.state,
                    MoveState::New | MoveState::Waiting | MoveState::Walking
                )
        };
        self.momentum == Vec2::ZERO
            && self.preferred == Vec2::ZERO
            && self.wanted_velocity == Vec3::ZERO
            && !self.was_driven
            && !self.journey.as_ref().is_some_and(is_busy)
            && self.is_unattached()
            && match self.settings.control {
                Control::Game => !self.is_sidelined(),
                _ => self.is_on_surface() && flat(self.position) == flat(self.spot.position),
            }
    }

    /// Where a step starts from. A body that the game moves may be a little off the surface.
    #[inline]
    pub fn origin(&self) -> Vec3 {
        match self.footing {
            Footing::On => self.spot.position,
            _ => self.position,
        }
    }

    pub fn status(&self) -> Status {
        match self.footing {
            Footing::Sidelined => return Status::Sidelined,
            _ if self.settings.control == Control::Game => return Status::Idle,
            Footing::Link { .. } => return Status::OnLink,
            Footing::Unloaded => return Status::GroundUnloaded,
            _ if self.was_driven => return Status::Driven,
            Footing::Returning | Footing::Lost => return Status::OffSurface,
            Footing::On | Footing::Unknown => {}
        }
        let journey = self.requested();
        match journey.map(|journey| journey.state) {
            Some(MoveState::New | MoveState::Waiting | MoveState::Walking)
                if self.retreat.is_some() =>
            {
                Status::Queueing
            }
            Some(MoveState::New | MoveState::Waiting) => Status::WaitingForRoute,
            Some(MoveState::Walking) if self.progress.blocked => Status::Blocked,
            Some(MoveState::Walking) if self.progress.queueing => Status::Queueing,
            Some(MoveState::Walking) if self.passage.as_ref().is_some_and(|it| it.is_queued()) => {
                Status::Queueing
            }
            Some(MoveState::Walking) => Status::Moving,
            _ if self.holding => Status::Holding,
            Some(MoveState::Arrived) => Status::Arrived,
            Some(MoveState::Gathered) if journey.is_some_and(|journey| journey.route.partial) => {
                Status::PartialRouteEnded
            }
            Some(MoveState::Gathered) => Status::Gathered,
            Some(MoveState::PartialEnd) => Status::PartialRouteEnded,
            Some(MoveState::NoRoute) => Status::NoRoute,
            None => Status::Idle,
        }
    }
}
