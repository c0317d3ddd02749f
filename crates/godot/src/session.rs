//! What a world shares with its agents and tasks, which scripts call between steps.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use godot::prelude::*;
use skirmish::ActorId;

use crate::physics::Physics;
use crate::report::Cause;

pub type Sim = skirmish::Sim<Physics>;

/// No script runs while this is borrowed: signals are collected, and emitted afterwards.
pub type Shared = Rc<RefCell<Session>>;
pub type WeakSession = Weak<RefCell<Session>>;

pub struct Session {
    pub sim: Sim,
    pub nodes: ActorNodes,
}

/// Which nodes stand for which actor.
#[derive(Default)]
pub struct ActorNodes {
    /// An actor's agent, and that agent's body.
    nodes: BTreeMap<ActorId, [InstanceId; 2]>,
    actors: BTreeMap<InstanceId, ActorId>,
}

impl ActorNodes {
    pub fn insert(&mut self, id: ActorId, agent: InstanceId, body: InstanceId) {
        self.nodes.insert(id, [agent, body]);
        self.actors.extend([(agent, id), (body, id)]);
    }

    pub fn remove(&mut self, id: ActorId) {
        for node in self.nodes.remove(&id).into_iter().flatten() {
            self.actors.remove(&node);
        }
    }

    pub fn agent(&self, id: impl Into<Option<ActorId>>) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.nodes.get(&id.into()?)?[0]).ok()
    }

    /// The actor of an agent or of its body.
    pub fn actor(&self, node: &Variant) -> Result<ActorId, Cause> {
        let id = node.object_id().and_then(|node| self.actors.get(&node));
        let unknown = || format!("{node} is not a spawned SkirmishAgent or the body of one");
        Ok(*id.ok_or_else(unknown)?)
    }
}

/// A signal that waits until nothing is borrowed, so that its handlers may call any method.
pub struct Emission {
    object: InstanceId,
    signal: &'static str,
    arguments: Vec<Variant>,
    /// Keeps an object alive that nobody else may hold.
    _counted: Option<Gd<RefCounted>>,
}

impl Emission {
    pub fn new(object: InstanceId, signal: &'static str, arguments: &[Variant]) -> Self {
        Self {
            object,
            signal,
            arguments: arguments.to_vec(),
            _counted: None,
        }
    }

    pub fn of_counted(object: Gd<RefCounted>, signal: &'static str) -> Self {
        let emission = Self::new(object.instance_id(), signal, &[]);
        Self {
            _counted: Some(object),
            ..emission
        }
    }

    /// An earlier handler may have freed the object.
    pub fn emit(self) {
        if let Ok(mut object) = Gd::<Object>::try_from_instance_id(self.object) {
            object.emit_signal(self.signal, &self.arguments);
        }
    }
}
