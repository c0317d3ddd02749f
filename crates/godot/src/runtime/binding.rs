//! One agent's body: reading where the game has put it, and showing where Skirmish has.

use godot::prelude::*;
use skirmish::glam::Vec3;
use skirmish::motion_warp::{Pose, wrap};
use skirmish::{ActorId, Body};

use super::character;
use crate::convert::{to_pose, to_vector};
use crate::dynamic::{Dynamic, is_present};
use crate::level::shapes;
use crate::nodes::SkirmishAgent;
use crate::report::{Cause, ReportOnce};
use crate::session::Sim;

/// A body that the game moves faster than this many metres a second was teleported.
const TELEPORT_SPEED: f32 = 100.0;

/// An agent's parent.
pub struct BodyNode {
    pub node: Gd<Node3D>,
    origin_height: f32,
    is_character: bool,
    scale: Vector3,
}

impl BodyNode {
    pub fn of(agent: &SkirmishAgent) -> Result<Self, Cause> {
        let node = agent.get_body().ok_or("its parent must be a Node3D")?;
        Ok(Self {
            origin_height: match agent.origin_height {
                height if height < 0.0 => height_above_collision(&node),
                height => height,
            },
            is_character: node.is_class("CharacterBody3D"),
            scale: node.get_global_basis().get_scale(),
            node,
        })
    }

    pub fn pose(&self) -> Pose {
        let origin = to_pose(self.node.get_global_transform());
        Pose::new(origin.position - Vec3::Y * self.origin_height, origin.yaw)
    }

    fn place(&mut self, pose: Pose) {
        let basis = Basis::from_axis_angle(Vector3::UP, pose.yaw);
        let basis = basis * Basis::from_scale(self.scale);
        let origin = to_vector(pose.position + Vec3::Y * self.origin_height);
        (self.node).set_global_transform(Transform3D::new(basis, origin));
    }
}

fn height_above_collision(body: &Gd<Node3D>) -> f32 {
    let children = body.get_children();
    let colliders = children
        .iter_shared()
        .filter(|it| it.is_class("CollisionShape3D"));
    let enabled = colliders.filter(|it| !it.property::<bool>("disabled"));
    let bottoms = enabled.filter_map(|collider| {
        let triangles = shapes::of_shape(collider.property("shape")).ok()?;
        let corners = shapes::placed(&triangles, collider.property("global_transform")).flatten();
        corners.map(|corner| corner.y).reduce(f32::min)
    });
    let bottom = bottoms.reduce(f32::min);
    bottom.map_or(0.0, |bottom| body.get_global_position().y - bottom)
}

pub struct Binding {
    pub agent: Gd<SkirmishAgent>,
    pub body: BodyNode,
    pub id: ActorId,
    pub errors: ReportOnce,
    /// The scene that the world made for it, if the game did not add it.
    pub made: Option<Gd<Node>>,
    kind: Body,
    /// The actor's pose at the start and at the end of the last step.
    step: [Pose; 2],
    /// The last pose that was shown, and the transform that the node then had.
    shown: (Pose, Transform3D),
}

impl Binding {
    pub fn new(agent: Gd<SkirmishAgent>, body: BodyNode, id: ActorId) -> Self {
        let pose = body.pose();
        Self {
            shown: (pose, body.node.get_global_transform()),
            step: [pose; 2],
            kind: Body::External,
            errors: ReportOnce::default(),
            made: None,
            agent,
            body,
            id,
        }
    }

    /// Moves the body to its actor at once, as after a restore.
    pub fn jump_to_actor(&mut self, sim: &Sim) {
        if let Some(actor) = sim.actor(self.id) {
            self.step = [actor.pose(); 2];
            self.place(actor.pose());
            self.body.node.reset_physics_interpolation();
        }
    }

    /// Tells the simulation what the game has done to the nodes in the last `dt` seconds.
    pub fn read(&mut self, sim: &mut Sim, dt: f32) -> Result<(), Cause> {
        let actor = sim.actor(self.id).ok_or("its actor is gone")?;
        let (before, velocity, team) = (actor.position(), actor.velocity(), actor.team());
        self.kind = actor.archetype().body;
        let agent = self.agent.bind();
        let is_enabled = agent.enabled && agent.base().can_process();
        if is_enabled != actor.is_enabled() {
            sim.set_enabled(self.id, is_enabled)?;
        }
        if agent.team >= 0 && agent.team != i32::from(team) {
            sim.set_team(self.id, agent.team.try_into()?)?;
        }
        let transform = self.body.node.get_global_transform();
        if self.kind == Body::Simulated && transform == self.shown.1 {
            return Ok(());
        }
        let mut pose = self.body.pose();
        let moved = (pose.position - before) / dt;
        match self.kind {
            Body::Simulated if transform.origin == self.shown.1.origin => {
                pose.position = before;
                sim.set_pose(self.id, pose, velocity)?;
            }
            Body::Simulated => sim.teleport(self.id, pose)?,
            _ if moved.length() > TELEPORT_SPEED => sim.teleport(self.id, pose)?,
            _ => sim.set_pose(self.id, pose, moved)?,
        }
        if self.kind == Body::Simulated {
            self.body.scale = transform.basis.get_scale();
        }
        let taken = sim.actor(self.id).map_or(pose, |actor| actor.pose());
        (self.shown, self.step[1]) = ((taken, transform), taken);
        Ok(())
    }

    pub fn note_step(&mut self, sim: &Sim) {
        if let Some(actor) = sim.actor(self.id) {
            self.step = [self.step[1], actor.pose()];
        }
    }

    /// Turns a `Steered` body to where it is at `fraction` of the step, and drives it for a tick.
    pub fn steer(&mut self, sim: &Sim, fraction: f32, dt: f32) {
        if self.kind != Body::Steered || !self.is_present() {
            return;
        }
        let Some(actor) = sim.actor(self.id).filter(|actor| actor.is_enabled()) else {
            return;
        };
        if self.step[0].yaw != self.step[1].yaw {
            let yaw = self.pose_at(fraction).yaw;
            (self.body.node).set_global_rotation(Vector3::new(0.0, yaw, 0.0));
        }
        if self.body.is_character && self.agent.bind().drives_body {
            character::drive(&mut self.body.node, actor, dt);
        }
    }

    /// Puts a `Simulated` body where it is at `fraction` of the step. One that is at rest is left
    /// alone, so that the game can tip a corpse over, and so is one that the game has just moved.
    pub fn show(&mut self, fraction: f32) {
        let pose = self.pose_at(fraction);
        if self.kind == Body::Simulated
            && pose != self.shown.0
            && is_present(&self.body.node)
            && self.body.node.get_global_transform() == self.shown.1
        {
            self.place(pose);
        }
    }

    pub fn is_present(&self) -> bool {
        is_present(&self.agent) && is_present(&self.body.node)
    }

    fn place(&mut self, pose: Pose) {
        self.body.place(pose);
        self.shown = (pose, self.body.node.get_global_transform());
    }

    fn pose_at(&self, fraction: f32) -> Pose {
        let [from, to] = self.step;
        if fraction >= 1.0 || from == to {
            return to;
        }
        let yaw = from.yaw + wrap(to.yaw - from.yaw) * fraction;
        Pose::new(from.position.lerp(to.position, fraction), yaw)
    }
}
