//! A save: the simulation's own, and the path of each agent that the game has added.

use std::collections::BTreeSet;

use godot::prelude::*;
use skirmish::{ActorId, Migration};

use super::{Options, Runtime};
use crate::nodes::SkirmishAgent;
use crate::report::Cause;
use crate::session::Emission;

// Players' saves hold these keys.
const STATE: &str = "state";
const AGENTS: &str = "agents";

impl Runtime {
    pub fn save(&mut self) -> Result<VarDictionary, Cause> {
        self.agents.remove_gone(&self.session);
        let mut agents = VarDictionary::new();
        for binding in self.agents.bindings.iter().filter(|it| it.made.is_none()) {
            let path = self.world.get_path_to(&binding.agent).to_string();
            agents.set(path, binding.id.to_bits().cast_signed());
        }
        let state = PackedByteArray::from(self.session.borrow().sim.save()?);
        Ok(vdict! { STATE => &state, AGENTS => &agents })
    }

    /// Returns what was lost, and the actors whose agents are not in the tree. On an error nothing
    /// has changed.
    pub fn restore(
        &mut self,
        save: &VarDictionary,
        options: Options,
        signals: &mut Vec<Emission>,
    ) -> Result<(Migration, Vec<ActorId>), Cause> {
        let (state, agents) = parse(save).ok_or("this is not what `save` returned")?;
        self.update_level(options);
        let migration = {
            let sim = &mut self.session.borrow_mut().sim;
            let migration = sim.restore_migrating(state.as_slice())?;
            self.fixtures.match_restored(sim);
            self.objects.match_restored(sim);
            migration
        };
        self.tasks.abort_all_but(&BTreeSet::new(), signals);
        self.agents.unbind_all(&self.session);
        let mut bare: BTreeSet<_> = {
            let sim = &self.session.borrow().sim;
            sim.world().actors().map(|actor| actor.id()).collect()
        };
        for (path, id) in agents {
            if let Some(agent) = self.world.try_get_node_as::<SkirmishAgent>(&path)
                && bare.contains(&id)
                && self.agents.adopt(&self.session, agent, id).is_ok()
            {
                bare.remove(&id);
            }
        }
        self.agents.give_waiting_orders(0);
        Ok((migration, bare.into_iter().collect()))
    }
}

fn parse(save: &VarDictionary) -> Option<(PackedByteArray, Vec<(String, ActorId)>)> {
    let agents: VarDictionary = save.get(AGENTS)?.try_to().ok()?;
    let agents = agents.iter_shared().map(|(path, bits)| {
        let bits: i64 = bits.try_to().ok()?;
        Some((path.to_string(), ActorId::from_bits(bits.cast_unsigned())))
    });
    Some((
        save.get(STATE)?.try_to().ok()?,
        agents.collect::<Option<_>>()?,
    ))
}
