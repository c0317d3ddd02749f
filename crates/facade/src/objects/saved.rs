//! The objects, and who holds which slot or cover. Both forms of save hold this.

use serde::{Deserialize, Serialize};

use super::slots::{Exit, SlotUse};
use super::{HeldCover, ObjectKind, ObjectState, ObjectSystem};
use crate::base::{ActorId, Held, Holds, Losses, SnapshotError, Table, damaged};
use crate::smart_objects::{EndedClaim, ObjectId, Peek, SmartObjects, SmartObjectsState};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Section {
    /// The names of the kinds that `objects` knows by index.
    kinds: Vec<String>,
    objects: Option<SmartObjectsState<ActorId, u32>>,
    proxies: Vec<ObjectId>,
    uses: Vec<Held<SlotUse>>,
    exits: Vec<(ActorId, Exit)>,
    cover: Vec<Held<HeldCover>>,
    peeks: Vec<Held<Peek>>,
}

impl Section {
    pub fn of(state: &ObjectState, defs: &Table<ObjectKind>) -> Self {
        Self {
            kinds: defs.names().map(String::from).collect(),
            objects: Some(state.objects.save()),
            proxies: state.proxies.iter().copied().collect(),
            uses: state.uses.save(|_, held| *held),
            exits: state.exits.clone().into_iter().collect(),
            cover: state.cover.held.save(|_, held| *held),
            peeks: state.cover.peeks.save(|_, peek| *peek),
        }
    }

    /// Under the definitions that it was saved with, in any order.
    pub fn restore_exact(&self, defs: &Table<ObjectKind>) -> Result<ObjectState, SnapshotError> {
        Ok(self.state(defs, &mut Losses::default())?.0)
    }

    pub fn restore(
        self,
        mut system: ObjectSystem<'_>,
        losses: &mut Losses,
    ) -> Result<(), SnapshotError> {
        Held::reopen_all(&self.uses, system.actors)?;
        Held::reopen_all(&self.cover, system.actors)?;
        Held::reopen_all(&self.peeks, system.actors)?;
        let (state, ended) = self.state(system.defs, losses)?;
        *system.state = state;
        system.end_claims(&ended);
        Ok(())
    }

    /// Gives each object today's definition of its kind. Also returns the claims that this ends.
    fn state(
        &self,
        defs: &Table<ObjectKind>,
        losses: &mut Losses,
    ) -> Result<(ObjectState, Vec<EndedClaim<ActorId>>), SnapshotError> {
        let objects = self.objects.clone().map(SmartObjects::restore).transpose();
        let mut state = ObjectState {
            objects: objects.map_err(damaged)?.unwrap_or_default(),
            proxies: self.proxies.iter().copied().collect(),
            uses: Holds::from_saved(&self.uses),
            exits: self.exits.iter().copied().collect(),
            ..ObjectState::default()
        };
        state.cover.peeks = Holds::from_saved(&self.peeks);
        for held in &self.cover {
            state.cover.insert(held.actor, held.ticket, held.what);
        }
        let firsts = state.objects.slots().filter(|slot| slot.id().index == 0);
        let placed: Vec<_> = firsts.map(|it| (it.id().object, *it.behavior())).collect();
        let mut ended = Vec::new();
        for (id, kind) in placed {
            let name = self.kinds.get(kind as usize);
            let name = name.ok_or_else(|| damaged("an object's kind has no name"))?;
            if let Some(index) = defs.index(name) {
                let redefined = state.objects.redefine(id, &defs[index].definition);
                ended.extend(redefined.map_err(damaged)?);
            } else {
                let what = format!("an object was removed, since `{name}` is gone");
                losses.add(None, ("object", name), what);
                ended.extend(state.objects.remove(id).into_iter().flatten());
                state.proxies.remove(&id);
            }
        }
        Ok((state, ended))
    }
}
