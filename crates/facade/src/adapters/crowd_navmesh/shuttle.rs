//! Moves a platform from waypoint to waypoint, and holds it while agents step on and off.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use skirmish_crowd::{PlatformCall, PlatformPose};

use super::platform::Stop;

/// A platform waits at most this many seconds more for someone who is on the way to its edge.
const PATIENCE: f32 = 8.0;

/// What makes a platform move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Service {
    /// Like a lift: it goes along its waypoints to the stops at which it is called, and rests
    /// when there are none.
    #[default]
    OnCall,
    /// Like a ferry: from the first waypoint to the last and back, waiting at every stop.
    BackAndForth,
    /// The same, but on from the last waypoint to the first.
    Loop,
    /// The game moves it. It starts at the first waypoint, and the others are only its stops.
    Game,
}

/// A pose that a platform passes through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct PlatformWaypoint {
    /// The origin of the platform's own frame.
    pub position: Vec3,
    /// How far it is turned to the left.
    pub yaw_degrees: f32,
    /// Whether agents step on and off here. Default true.
    pub stop: bool,
    /// They do so as near to this point as they can. By default in the middle of the widest edge
    /// that meets the ground.
    pub entrance: Option<Vec3>,
}

impl Default for PlatformWaypoint {
    fn default() -> Self {
        Self::stop_at(Vec3::ZERO)
    }
}

impl PlatformWaypoint {
    /// A stop, with a yaw of 0.
    pub fn stop_at(position: Vec3) -> Self {
        Self {
            position,
            yaw_degrees: 0.0,
            stop: true,
            entrance: None,
        }
    }

    /// A waypoint that is no stop.
    pub fn through(position: Vec3) -> Self {
        Self {
            stop: false,
            ..Self::stop_at(position)
        }
    }

    /// Sets the yaw.
    #[must_use]
    pub fn yaw_degrees(self, yaw_degrees: f32) -> Self {
        Self {
            yaw_degrees,
            ..self
        }
    }

    /// The platform's pose here.
    pub fn pose(&self) -> PlatformPose {
        PlatformPose::new(self.position, self.yaw_degrees.to_radians())
    }
}

/// Where a platform goes, and how fast.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct PlatformRoute {
    /// At least one, of which at most 32 are stops. It starts at the first.
    pub waypoints: Vec<PlatformWaypoint>,
    /// What makes it move. Default `OnCall`.
    pub service: Service,
    /// In metres a second, above 0. Default 2.
    pub speed: f32,
    /// The fastest that it turns, in degrees a second, above 0. Default 45.
    pub turn_rate_degrees: f32,
    /// The seconds that it waits at a stop after the last agent has stepped on or off. Default 1.5.
    pub wait: f32,
}

impl Default for PlatformRoute {
    fn default() -> Self {
        Self::new([])
    }
}

impl PlatformRoute {
    /// A lift's route along these waypoints.
    pub fn new(waypoints: impl Into<Vec<PlatformWaypoint>>) -> Self {
        Self {
            waypoints: waypoints.into(),
            service: Service::OnCall,
            speed: 2.0,
            turn_rate_degrees: 45.0,
            wait: 1.5,
        }
    }

    /// The waypoints that are stops.
    pub fn stops(&self) -> Vec<Stop> {
        let stops = self.waypoints.iter().filter(|waypoint| waypoint.stop);
        stops.map(|it| Stop::new(it.pose(), it.entrance)).collect()
    }

    /// The index of a waypoint among the stops.
    fn stop_at(&self, waypoint: usize) -> Option<u16> {
        let before = self.waypoints.iter().take(waypoint).filter(|it| it.stop);
        (self.waypoints.get(waypoint)?.stop).then(|| before.count() as u16)
    }

    /// The move and the turn from one waypoint to another, and the seconds that they take.
    fn leg(&self, from: usize, to: usize) -> Option<(PlatformPose, PlatformPose, f32)> {
        let [start, end] = [self.waypoints.get(from)?, self.waypoints.get(to)?].map(|it| it.pose());
        let turn = (end.yaw - start.yaw + PI).rem_euclid(TAU) - PI;
        let way = end.position - start.position;
        let seconds =
            (way.length() / self.speed).max(turn.abs() / self.turn_rate_degrees.to_radians());
        Some((start, PlatformPose::new(way, turn), seconds))
    }
}

/// How far a platform has got along its [`PlatformRoute`]. The default is at the first waypoint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Shuttle {
    from: usize,
    /// The same as `from` while it stands.
    to: usize,
    /// Since it set off or, while it stands, since anyone stepped on or off.
    seconds: f32,
    is_going_back: bool,
}

impl Shuttle {
    /// Advances by `dt` seconds. `calls` are those of the agents for this platform.
    pub fn step(&mut self, route: &PlatformRoute, calls: &[PlatformCall], dt: f32) {
        self.seconds += dt;
        if let Some(stop) = self.open_stop(route) {
            let mut here = calls.iter().filter(|call| call.stop == stop);
            if here.clone().any(|call| call.is_crossing) {
                self.seconds = 0.0;
                return;
            }
            let patience = f32::from(here.any(|call| call.is_passing)) * PATIENCE;
            if self.seconds < route.wait + patience {
                return;
            }
            // A lift that has stood for long still waits for the next who comes.
            self.seconds = self.seconds.min(route.wait + dt);
        }
        if self.from == self.to {
            self.to = self.next(route, calls);
            if self.from != self.to {
                self.seconds = 0.0;
            }
            return;
        }
        let seconds = route.leg(self.from, self.to).map_or(0.0, |leg| leg.2);
        if self.seconds >= seconds {
            self.from = self.to;
            let is_wanted = |stop| {
                route.service != Service::OnCall || calls.iter().any(|call| call.stop == stop)
            };
            if !route.stop_at(self.from).is_some_and(is_wanted) {
                self.to = self.next(route, calls);
            }
            self.seconds = f32::from(self.from != self.to) * (self.seconds - seconds);
        }
    }

    /// The waypoint to go to from here, which may be this one.
    fn next(&mut self, route: &PlatformRoute, calls: &[PlatformCall]) -> usize {
        let (here, count) = (self.from, route.waypoints.len());
        let is_wanted = |waypoint| match route.service {
            Service::OnCall => (route.stop_at(waypoint))
                .is_some_and(|stop| calls.iter().any(|call| call.stop == stop)),
            _ => true,
        };
        match route.service {
            Service::Game => return here,
            Service::Loop => return (here + 1) % count.max(1),
            Service::OnCall | Service::BackAndForth => {}
        }
        // It serves every call in one direction before it turns round.
        let (back, on) = ((0..here).any(is_wanted), (here + 1..count).any(is_wanted));
        self.is_going_back = back && (self.is_going_back || !on);
        match self.is_going_back {
            true => here - 1,
            false => here + usize::from(on),
        }
    }

    /// Where the platform is.
    pub fn pose(&self, route: &PlatformRoute) -> PlatformPose {
        let Some((start, way, seconds)) = route.leg(self.from, self.to) else {
            return PlatformPose::default();
        };
        let part = (self.seconds / seconds.max(f32::MIN_POSITIVE)).min(1.0);
        PlatformPose::new(
            start.position + way.position * part,
            start.yaw + way.yaw * part,
        )
    }

    /// The stop that it stands at.
    pub fn open_stop(&self, route: &PlatformRoute) -> Option<u16> {
        route.stop_at(self.from).filter(|_| self.from == self.to)
    }
}
