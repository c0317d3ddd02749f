//! What scripts tell an agent to do.

use godot::prelude::*;
use skirmish::gas_lite::RunId;
use skirmish::motion_warp::Target;
use skirmish::perception::Noise;
use skirmish::{Move, SimError};

use super::SkirmishAgent;
use super::reads::board;
use crate::convert::to_vec3;
use crate::report::Cause;
use crate::values;

/// A cooldown or a blocking tag is an ordinary answer, where an unknown name is an error.
fn has_started(outcome: Result<RunId, SimError>) -> Result<bool, Cause> {
    match outcome {
        Ok(_) => Ok(true),
        Err(SimError::CannotActivate(_)) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

#[godot_api(secondary)]
impl SkirmishAgent {
    /// Walks to within `radius` of a `Vector3`, or of another agent or its body. `move_ended` tells
    /// how it went. It replaces any other move, and a tree's next move replaces it.
    #[func]
    fn move_to(&mut self, goal: Variant, #[opt(default = 0.05)] radius: f64) {
        self.order(move |session, id| {
            let walk = Move::to(values::to_place(session, &goal)?).within(radius as f32);
            session.sim.order_move(id, walk)?;
            Ok(())
        });
    }

    /// Ends its move, whoever asked for it.
    #[func]
    fn stop_move(&mut self) {
        self.order(|session, id| {
            session.sim.stop_move(id);
            Ok(())
        });
    }

    /// Writes a key of its blackboard. `null` clears it.
    #[func]
    fn set_key(&mut self, key: String, value: Variant) {
        self.order(move |session, id| {
            let info = board(&session.sim, id)?.schema().find(&key)?;
            let value = values::to_value(session, info, &value)?;
            Ok(session.sim.set_key(id, &key, value)?)
        });
    }

    /// Sets a declared condition for this agent, whatever its arguments.
    #[func]
    fn set_condition(&mut self, condition: String, value: bool) {
        self.set_condition_for(condition, VarDictionary::new(), value);
    }

    /// Sets a declared condition for this agent, wherever a tree gives it these arguments.
    #[func]
    fn set_condition_for(&mut self, condition: String, arguments: VarDictionary, value: bool) {
        self.order(move |session, id| {
            values::set_condition(session, Some(id), &condition, &arguments, value)
        });
    }

    /// Starts one of its abilities, and returns whether it could.
    #[func]
    fn activate(&self, ability: String) -> bool {
        self.ask(|session, id| has_started(session.sim.activate(id, &ability)))
    }

    /// As `activate`, on an agent or its body.
    #[func]
    fn activate_on(&self, ability: String, target: Variant) -> bool {
        self.ask(|session, id| {
            let target = session.nodes.actor(&target)?;
            has_started(session.sim.activate_on(id, &ability, target))
        })
    }

    /// Applies an effect to it. `source` is an agent, its body or `null`, and `magnitudes` has a
    /// number for each `SetByCaller` tag of the effect.
    #[func]
    fn apply_effect(&mut self, effect: String, source: Variant, magnitudes: VarDictionary) {
        self.order(move |session, id| {
            let source = (!source.is_nil()).then(|| session.nodes.actor(&source));
            let mut spec = session.sim.effect(&effect, source.transpose()?, 1.0)?;
            for (tag, number) in magnitudes.iter_shared() {
                let tag = session.sim.definitions().tag(&tag.to_string())?;
                spec.set(tag, number.try_to_relaxed()?);
            }
            session.sim.apply_effect(id, &spec)?;
            Ok(())
        });
    }

    /// Adds one to the count of a gameplay tag.
    #[func]
    fn add_tag(&mut self, tag: String) {
        self.order(move |session, id| Ok(session.sim.add_tag(id, &tag)?));
    }

    /// Takes one from the count of a tag that `add_tag` gave it.
    #[func]
    fn remove_tag(&mut self, tag: String) {
        self.order(move |session, id| Ok(session.sim.remove_tag(id, &tag).map(drop)?));
    }

    /// Makes a noise at its feet. `loudness` multiplies the range of each listener.
    #[func]
    fn make_noise(&mut self, #[opt(default = 1.0)] loudness: f64) {
        self.order(move |session, id| {
            Ok(session
                .sim
                .make_noise(Noise::by(id).loudness(loudness as f32))?)
        });
    }

    /// Makes it crouch until further notice, or lets it stand.
    #[func]
    fn set_crouched(&mut self, is_crouched: bool) {
        self.order(move |session, id| Ok(session.sim.set_crouched(id, is_crouched)?));
    }

    /// Sets the light on it: 0 in the dark, and 1 as usual.
    #[func]
    fn set_light(&mut self, light: f32) {
        self.order(move |session, id| Ok(session.sim.set_light(id, Some(light))?));
    }

    /// Pushes it by `displacement` over `seconds`, along its navmesh.
    #[func]
    fn knock_back(&mut self, displacement: Vector3, seconds: f32) {
        self.order(move |session, id| {
            Ok(session.sim.knock_back(id, to_vec3(displacement), seconds)?)
        });
    }

    /// Gives its present montage a point to warp to.
    #[func]
    fn set_warp_target(&mut self, warp: String, position: Vector3) {
        self.order(move |session, id| {
            let warp = session.sim.definitions().warp_target(&warp)?;
            let player = session.sim.player_mut(id)?;
            player.set_target_until_end(warp, Target::Location(to_vec3(position)))?;
            Ok(())
        });
    }

    /// Says where its weapon is in the world, for a `Supplied` grip. Call it in each physics tick.
    #[func]
    fn set_weapon(&self, hilt: Vector3, tip: Vector3) {
        self.ask(|session, id| Ok(session.sim.set_weapon(id, Some([hilt, tip].map(to_vec3)))?));
    }

    /// Says that its weapon touches an agent or its body, as an `Area3D` may find. Returns whether
    /// its montage has a weapon window open.
    #[func]
    fn report_hit(&self, victim: Variant) -> bool {
        self.ask(|session, id| Ok(session.sim.report_hit(id, session.nodes.actor(&victim)?)))
    }
}
