//! What scripts ask of an agent.

use godot::prelude::*;
use skirmish::ActorId;
use skirmish::blackboard::Blackboard;

use super::SkirmishAgent;
use crate::convert::{to_vector, variant_name};
use crate::report::Cause;
use crate::session::Sim;
use crate::values;

pub(super) fn board(sim: &Sim, id: ActorId) -> Result<&Blackboard<ActorId>, Cause> {
    let controller = sim
        .controller_of(id)
        .ok_or("its archetype has no blackboard")?;
    Ok(controller.board)
}

#[godot_api(secondary)]
impl SkirmishAgent {
    /// Its parent.
    #[func]
    pub fn get_body(&self) -> Option<Gd<Node3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    /// Whether it has joined a world. Until then, each read gives zero, false or nothing.
    #[func]
    fn is_spawned(&self) -> bool {
        self.actor().is_some()
    }

    /// Whether it is neither dead nor disabled.
    #[func]
    fn is_alive(&self) -> bool {
        self.read(|actor| actor.is_alive())
    }

    /// Its health, or 0 if the data files have no such attribute.
    #[func]
    fn get_health(&self) -> f32 {
        self.read(|actor| actor.health().unwrap_or(0.0))
    }

    /// The current value of an attribute.
    #[func]
    fn get_attribute(&self, attribute: String) -> f32 {
        self.ask(|session, id| {
            let attribute = session.sim.definitions().attribute(&attribute)?;
            let value = session.sim.actor(id).and_then(|it| it.attribute(attribute));
            Ok(value.unwrap_or(0.0))
        })
    }

    /// Whether it has a gameplay tag, or one of that tag's descendants.
    #[func]
    fn has_tag(&self, tag: String) -> bool {
        self.ask(|session, id| {
            let tag = session.sim.definitions().tag(&tag)?;
            Ok(session.sim.actor(id).is_some_and(|it| it.has_tag(tag)))
        })
    }

    /// A key of its blackboard. An `Object` is a `SkirmishAgent`, and one that is unset is `null`.
    #[func]
    fn get_key(&self, key: String) -> Variant {
        self.ask(|session, id| {
            let board = board(&session.sim, id)?;
            let key = board.schema().find(&key)?;
            Ok(values::to_variant(
                session,
                board.value(key.id()),
                key.variants(),
            ))
        })
    }

    /// What its navigation is doing, or why it does not move: `Moving`, `NoRoute` and so on.
    #[func]
    fn get_status(&self) -> GString {
        self.read(|actor| actor.status().map(variant_name).unwrap_or_default())
    }

    /// Its velocity, in metres a second.
    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.read(|actor| to_vector(actor.velocity()))
    }

    /// The velocity that Skirmish wants for a body that a script moves.
    #[func]
    fn get_wanted_velocity(&self) -> Vector3 {
        self.read(|actor| to_vector(actor.wanted().velocity))
    }

    /// The `global_rotation.y` that Skirmish wants.
    #[func]
    fn get_wanted_yaw(&self) -> f32 {
        self.read(|actor| actor.wanted().yaw)
    }

    /// Whether root motion or a knock-back decides what is wanted. A player should then obey it.
    #[func]
    fn is_driven(&self) -> bool {
        self.read(|actor| actor.wanted().is_driven)
    }

    /// Whether it crouches.
    #[func]
    fn is_crouched(&self) -> bool {
        self.read(|actor| actor.is_crouched())
    }

    /// The name of the montage that it plays, or an empty string.
    #[func]
    fn get_montage(&self) -> GString {
        self.read(|actor| actor.animation().montage.map_or("", |it| it.name).into())
    }

    /// How many seconds into its montage it is.
    #[func]
    fn get_montage_time(&self) -> f32 {
        self.read(|actor| actor.animation().montage.map_or(0.0, |it| it.time))
    }

    /// How far it is through the wind-up of an attack, from 0 to 1.
    #[func]
    fn get_wind_up(&self) -> f32 {
        self.read(|actor| actor.wind_up().unwrap_or(0.0))
    }

    /// The weight of each clip of its archetype's blend space, by name.
    #[func]
    fn get_clips(&self) -> VarDictionary {
        self.read(|actor| {
            let mut weights = VarDictionary::new();
            for (clip, weight) in actor.animation().clips {
                let earlier = weights.get(clip).map_or(0.0, |it| it.to::<f32>());
                weights.set(clip, earlier + weight);
            }
            weights
        })
    }
}
