//! Reading one agent.

use glam::Vec3;
use parry3d::math::Pose;
use parry3d::query::details::closest_points_segment_segment_with_locations;
use parry3d::shape::{Capsule, Segment};

use crate::agent::{Agent, MoveState};
use crate::plane::{flat, lift};
use crate::{AgentId, AgentSettings, Crossing, MoveRequest, Status, Waypoint};

/// One agent, as it is now.
#[derive(Clone, Copy, Debug)]
pub struct AgentView<'a> {
    id: AgentId,
    pub(crate) agent: &'a Agent,
}

impl<'a> AgentView<'a> {
    #[inline]
    pub(crate) fn new((id, agent): (AgentId, &'a Agent)) -> Self {
        Self { id, agent }
    }

    /// Its id.
    pub fn id(self) -> AgentId {
        self.id
    }

    /// Its body and steering.
    pub fn settings(self) -> &'a AgentSettings {
        &self.agent.settings
    }

    /// Where its feet are.
    pub fn position(self) -> Vec3 {
        self.agent.position
    }

    /// How it moved in the last step, or what [`set_pose`](crate::Crowd::set_pose) said since.
    pub fn velocity(self) -> Vec3 {
        self.agent.velocity
    }

    /// What the game should apply for the length of the last step, under
    /// [`Control::Steered`](crate::Control::Steered). It includes any drive, push or link.
    pub fn wanted_velocity(self) -> Vec3 {
        self.agent.wanted_velocity
    }

    /// The velocity it would head for if it were alone: steady, and so good for facing.
    pub fn preferred_velocity(self) -> Vec3 {
        lift(self.agent.preferred)
    }

    /// What it is doing, or why it is not moving.
    pub fn status(self) -> Status {
        self.agent.status()
    }

    /// Whether it has been told to hold its ground.
    pub fn is_holding(self) -> bool {
        self.agent.holding
    }

    /// Its request, which it keeps after arriving, until it is stopped or given another.
    pub fn request(self) -> Option<&'a MoveRequest> {
        self.agent.requested().map(|journey| &journey.request)
    }

    /// The link that it is on.
    pub fn crossing(self) -> Option<Crossing> {
        self.agent.footing.crossing()
    }

    /// The turns ahead of it and the end of its route; nothing unless it is on its way.
    pub fn route(self) -> impl Iterator<Item = Waypoint> + 'a {
        let walking = self
            .agent
            .requested()
            .into_iter()
            .filter(|journey| journey.state == MoveState::Walking);
        walking.flat_map(|journey| journey.route.ahead())
    }

    /// The length of [`route`](Self::route) seen from above, if it is on its way.
    pub fn remaining_distance(self) -> Option<f32> {
        let journey = self
            .agent
            .requested()
            .filter(|journey| journey.state == MoveState::Walking)?;
        Some(journey.route.remaining(self.agent.position))
    }

    /// Its body, in world space.
    pub fn capsule(self) -> Capsule {
        let capsule = self.local_capsule();
        let feet = self.agent.position;
        Capsule::new(
            capsule.segment.a + feet,
            capsule.segment.b + feet,
            capsule.radius,
        )
    }

    /// Whether its body overlaps the capsule round a segment.
    pub fn overlaps_capsule(self, start: Vec3, end: Vec3, radius: f32) -> bool {
        let (axis, body) = (Segment::new(Vec3::ZERO, end - start), self.local_capsule());
        let place = Pose::from_translation(self.position() - start);
        let reach = flat(axis.b).length() / 2.0 + radius + body.radius;
        flat(self.position()).distance(flat(start.midpoint(end))) <= reach && {
            // Two capsules meet if their axes come near enough, which is far quicker to find than
            // by the search that serves any shape.
            let (on_axis, on_body) =
                closest_points_segment_segment_with_locations(&place, &axis, &body.segment);
            let nearest = body.segment.point_at(&on_body) + place.translation;
            axis.point_at(&on_axis).distance(nearest) <= radius + body.radius
        }
    }

    /// Its body, with the feet at the origin.
    pub(crate) fn local_capsule(self) -> Capsule {
        let (radius, height) = (
            self.agent.settings.radius,
            self.agent.settings.capsule_height(),
        );
        Capsule::new(Vec3::Y * radius, Vec3::Y * (height - radius), radius)
    }
}
