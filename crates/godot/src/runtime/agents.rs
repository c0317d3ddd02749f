//! Spawns and removes actors to match the agents in the tree.

use std::collections::BTreeSet;
use std::rc::Rc;

use godot::prelude::*;
use skirmish::glam::Vec3;
use skirmish::{ActorId, Spawn};

use super::binding::{Binding, BodyNode};
use crate::convert::to_vec3;
use crate::dynamic::{Dynamic, is_present, subtree};
use crate::nodes::SkirmishAgent;
use crate::physics::Queries;
use crate::report::{self, Cause};
use crate::session::Shared;

#[derive(Default)]
pub struct Agents {
    pub bindings: Vec<Binding>,
    /// Those yet to spawn, in the order of their arrival.
    waiting: Vec<Gd<SkirmishAgent>>,
    /// Those that failed to spawn. They are tried again when the data files change.
    refused: Vec<Gd<SkirmishAgent>>,
    /// The parents of all three kinds, which are no part of the level.
    pub bodies: BTreeSet<InstanceId>,
    /// Made anew when an agent comes or goes.
    queries: Option<Queries>,
}

impl Agents {
    pub fn add(&mut self, agent: Gd<SkirmishAgent>) {
        self.bodies
            .extend(agent.get_parent().map(|body| body.instance_id()));
        self.waiting.push(agent);
    }

    pub fn is_anyone_waiting(&self) -> bool {
        self.waiting.iter().any(is_present)
    }

    pub fn retry_refused(&mut self) {
        self.waiting.append(&mut self.refused);
    }

    /// Removes the actors of the agents that have left the tree or their body.
    pub fn remove_gone(&mut self, shared: &Shared) {
        let is_gone = |it: &mut Binding| {
            !it.is_present()
                || it.agent.get_parent().as_ref() != Some(&it.body.node.clone().upcast())
        };
        let mut session = shared.borrow_mut();
        for mut binding in self.bindings.extract_if(.., is_gone) {
            session.sim.despawn(binding.id);
            session.nodes.remove(binding.id);
            if !binding.body.node.is_instance_valid() {
                self.bodies
                    .remove(&binding.body.node.instance_id_unchecked());
            }
            if binding.agent.is_instance_valid() {
                binding.agent.bind_mut().set_actor(None);
            }
            self.queries = None;
        }
    }

    /// Spawns those that wait. Their early orders come after that, since they may name each other.
    pub fn spawn_waiting(&mut self, shared: &Shared) {
        let first_new = self.bindings.len();
        let mut seen = BTreeSet::new();
        for agent in std::mem::take(&mut self.waiting) {
            // One that has an actor has only moved within the tree.
            if !is_present(&agent)
                || agent.bind().actor().is_some()
                || !seen.insert(agent.instance_id())
            {
                continue;
            }
            if report::unless_refused(&agent, self.spawn(shared, &agent)).is_none() {
                self.refused.retain(is_present);
                self.refused.push(agent);
            }
        }
        self.give_waiting_orders(first_new);
    }

    pub fn give_waiting_orders(&mut self, first: usize) {
        for binding in &mut self.bindings[first..] {
            binding.agent.bind_mut().give_waiting_orders();
        }
    }

    fn spawn(&mut self, shared: &Shared, node: &Gd<SkirmishAgent>) -> Result<(), Cause> {
        let agent = node.bind();
        let body = BodyNode::of(&agent)?;
        let pose = body.pose();
        let mut spawn = Spawn::new(agent.archetype.to_string(), pose.position).yaw(pose.yaw);
        spawn.patrol = agent
            .patrol
            .clone()
            .filter(is_present)
            .map_or(Vec::new(), waypoints);
        spawn.team = (agent.team >= 0)
            .then(|| agent.team.try_into())
            .transpose()?;
        drop(agent);
        let id = shared.borrow_mut().sim.spawn(spawn)?;
        self.bind(shared, node.clone(), body, id);
        Ok(())
    }

    /// Gives an agent an actor that exists already, and moves its body there.
    pub fn adopt(
        &mut self,
        shared: &Shared,
        agent: Gd<SkirmishAgent>,
        id: ActorId,
    ) -> Result<&mut Binding, Cause> {
        let body = BodyNode::of(&agent.bind())?;
        let binding = self.bind(shared, agent, body, id);
        binding.jump_to_actor(&shared.borrow().sim);
        Ok(binding)
    }

    /// Makes the game's agents wait again, and frees the world's own. The actors stay as they are.
    pub fn unbind_all(&mut self, shared: &Shared) {
        shared.borrow_mut().nodes = Default::default();
        let bindings = self.bindings.drain(..);
        for mut binding in bindings.filter(|it| it.agent.is_instance_valid()) {
            binding.agent.bind_mut().set_actor(None);
            match binding.made.filter(Gd::is_instance_valid) {
                Some(mut scene) => scene.queue_free(),
                None => self.waiting.push(binding.agent),
            }
        }
    }

    fn bind(
        &mut self,
        shared: &Shared,
        mut agent: Gd<SkirmishAgent>,
        body: BodyNode,
        id: ActorId,
    ) -> &mut Binding {
        agent
            .bind_mut()
            .set_actor(Some((Rc::downgrade(shared), id)));
        let nodes = &mut shared.borrow_mut().nodes;
        nodes.insert(id, agent.instance_id(), body.node.instance_id());
        self.queries = None;
        self.bindings.push_mut(Binding::new(agent, body, id))
    }

    /// Physics queries that pass through every agent's colliders.
    pub fn queries(&mut self) -> &mut Queries {
        self.queries.get_or_insert_with(|| {
            let nodes =
                (self.bindings.iter()).flat_map(|it| subtree(&it.body.node.clone().upcast()));
            let colliders = nodes.filter(|node| node.is_class("CollisionObject3D"));
            Queries::excluding(
                &colliders
                    .map(|it| it.invoke::<Rid>("get_rid", &[]))
                    .collect(),
            )
        })
    }
}

fn waypoints(route: Gd<Node>) -> Vec<Vec3> {
    let curve = route
        .is_class("Path3D")
        .then(|| route.property::<Option<Gd<Resource>>>("curve"));
    if let Some(curve) = curve.flatten() {
        let transform: Transform3D = route.property("global_transform");
        let point = |index| curve.invoke::<Vector3>("get_point_position", vslice![index]);
        let indices = 0..curve.property::<i32>("point_count");
        return indices
            .map(|index| to_vec3(transform * point(index)))
            .collect();
    }
    let children = route.get_children();
    let markers = children
        .iter_shared()
        .filter_map(|it| it.try_cast::<Node3D>().ok());
    markers
        .map(|it| to_vec3(it.get_global_position()))
        .collect()
}
