//! Whether an agent is heading through a door, and how it comes to a stop before it.

use glam::{Vec3, Vec3Swizzles};

use crate::crowd::AgentView;
use crate::navmesh::NavMesh;
use crate::terrain::Prism;

/// Below this fraction of its top speed, an agent on its way counts as held up.
const HELD_UP: f32 = 0.1;

/// An agent near a door.
pub(super) struct Approach<'a> {
    agent: AgentView<'a>,
    leaf: &'a Prism,
    /// How far from the door it stands to open it: just clear of the ground that the door blocks.
    standoff: f32,
}

impl<'a> Approach<'a> {
    pub fn new(agent: AgentView<'a>, leaf: &'a Prism, mesh: &NavMesh) -> Self {
        let blocked = mesh.bake_settings().map_or(0.0, |settings| {
            settings.agent_radius + 1.5 * settings.cell_size.unwrap_or_default()
        });
        let standoff = blocked.max(1.5 * agent.settings().radius);
        Self {
            agent,
            leaf,
            standoff,
        }
    }

    fn distance(&self) -> f32 {
        self.leaf.distance_to(self.agent.position().xz())
    }

    fn is_level_with(&self, feet: Vec3) -> bool {
        feet.y + self.agent.settings().height > self.leaf.bottom && feet.y < self.leaf.top
    }

    /// Whether the door would shut on its body.
    pub fn is_in_doorway(&self) -> bool {
        self.is_level_with(self.agent.position()) && self.distance() < self.agent.settings().radius
    }

    /// Whether it is near enough to open the door.
    pub fn is_at_door(&self) -> bool {
        self.distance() <= 1.25 * self.standoff
    }

    /// Whether the next few metres of its route lead through the door.
    pub fn is_heading_through(&self) -> bool {
        let (settings, mut from) = (self.agent.settings(), self.agent.position());
        // A route may also squeeze between the door and its frame, where no body fits.
        let is_held_up = self.agent.velocity().length() < HELD_UP * settings.max_speed;
        let width = if is_held_up {
            0.75 * settings.radius
        } else {
            0.0
        };
        let mut left = 2.0 * self.distance() + 6.0 * self.standoff;
        for waypoint in self.agent.route() {
            let to = from.move_towards(waypoint.position, left);
            if (self.is_level_with(from) || self.is_level_with(to))
                && self.leaf.distance_to_segment([from.xz(), to.xz()]) <= width
            {
                return true;
            }
            left -= from.distance(waypoint.position);
            if left <= 0.0 || waypoint.link.is_some() {
                break;
            }
            from = waypoint.position;
        }
        false
    }

    /// Its move in a step of `dt`, if it must now brake or stand still.
    pub fn braking_step(&self, dt: f32) -> Option<Vec3> {
        let velocity = self.agent.velocity().with_y(0.0);
        let room = (self.distance() - self.standoff).max(0.0);
        let limit = (2.0 * self.agent.settings().acceleration * room).sqrt();
        let step = velocity.clamp_length_max(limit.min(room / dt)) * dt;
        (self.is_at_door() || velocity.length() > limit).then_some(step)
    }
}
