//! What an archetype gives a new actor.

use std::sync::Arc;

use crate::base::{Abilities, ActorId, Kind};
use crate::gas_lite::{Library, Loadout, Refusal};

/// Gives a new actor its archetype's sets and attributes, and returns what was refused.
pub(crate) fn equip(abilities: &mut Abilities, id: ActorId, kind: &Kind) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    for set in &kind.sets {
        refusals.extend(abilities.give_set(id, *set, kind.def.level).err());
    }
    // Twice, since one may be the bound of another that comes before it.
    for (attribute, value) in kind.attributes.iter().chain(&kind.attributes) {
        refusals.extend(abilities.set_base(id, *attribute, *value).err());
    }
    refusals
}

/// What an actor of this archetype starts with. Any `id` will do.
pub(crate) fn loadout(library: &Arc<Library<ActorId>>, id: ActorId, kind: &Kind) -> Loadout {
    // Curves, bounds and instant effects all bear on it, so it is found by equipping one.
    let mut scratch = Abilities::new(library.clone());
    if scratch.add_actor(id).is_ok() {
        equip(&mut scratch, id, kind);
    }
    scratch.loadout(id).unwrap_or_default()
}
