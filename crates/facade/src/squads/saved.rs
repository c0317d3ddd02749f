//! The squads and their searches. Both forms of save hold this.

use serde::{Deserialize, Serialize};

use super::search::{Party, SearchRun, Searcher};
use super::{FormationSlot, Role, SquadId, SquadKind, SquadRecord, SquadState, SquadSystem};
use crate::base::{ActorId, Held, Holds, Losses, SnapshotError, Table, damaged, saved_actor};
use crate::squad::{self, FormationState, RolesState, SearchSettings, SearchState, Shape};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Section {
    /// The names of all the kinds of squad that there were.
    kinds: Vec<String>,
    squads: Vec<Squad>,
    issued: u32,
    marchers: Vec<Held<Option<Shape>>>,
    bids: Vec<Held<(Role, f32)>>,
    searchers: Vec<Held<Searcher>>,
    searches: Vec<Search>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Squad {
    id: SquadId,
    kind: String,
    members: squad::SquadState<ActorId>,
    formation: FormationState<ActorId>,
    roles: RolesState<ActorId, Role>,
    slots: Vec<(ActorId, FormationSlot)>,
    waited: f32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Search {
    party: Party,
    map: SearchState<ActorId>,
    settings: SearchSettings,
    lost_at: f64,
    ends_at: f64,
    waited: f32,
}

impl Squad {
    fn restore(self, index: u32, kind: &SquadKind) -> Result<SquadRecord, squad::RestoreError> {
        Ok(SquadRecord {
            kind: index,
            squad: squad::Squad::restore(self.members, kind.def.knowledge)?,
            formation: squad::Formation::restore(self.formation, kind.def.formation.clone())?,
            roles: squad::Roles::restore(self.roles, kind.roles.clone())?,
            slots: self.slots,
            waited: self.waited,
        })
    }
}

impl Section {
    pub fn of(state: &SquadState, defs: &Table<SquadKind>) -> Self {
        let squads = state.squads.iter().map(|(&id, record)| Squad {
            id,
            kind: defs.name(record.kind).to_string(),
            members: record.squad.save(),
            formation: record.formation.save(),
            roles: record.roles.save(),
            slots: record.slots.clone(),
            waited: record.waited,
        });
        let searches = state.searches.iter().map(|(&party, run)| Search {
            party,
            map: run.search.save(),
            settings: run.settings,
            lost_at: run.lost_at,
            ends_at: run.ends_at,
            waited: run.waited,
        });
        Self {
            kinds: defs.names().map(String::from).collect(),
            squads: squads.collect(),
            issued: state.issued,
            marchers: state.marchers.save(|_, shape| shape.clone()),
            bids: state.bids.save(|_, bid| *bid),
            searchers: state.searchers.save(|_, searcher| *searcher),
            searches: searches.collect(),
        }
    }

    /// Under the definitions that it was saved with, in any order.
    pub fn restore_exact(&self, defs: &Table<SquadKind>) -> Result<SquadState, SnapshotError> {
        self.state(defs, &mut Losses::default())
    }

    pub fn restore(
        self,
        mut system: SquadSystem<'_>,
        losses: &mut Losses,
    ) -> Result<(), SnapshotError> {
        Held::reopen_all(&self.marchers, system.actors)?;
        Held::reopen_all(&self.bids, system.actors)?;
        Held::reopen_all(&self.searchers, system.actors)?;
        *system.state = self.state(system.defs, losses)?;
        for (id, _) in system.state.membership.iter() {
            saved_actor(system.actors, id)?;
        }
        // A kind of squad that a patch has added reaches the living.
        let is_new = |kind| !self.kinds.iter().any(|it| **it == **system.defs.name(kind));
        let living = system.actors.iter().filter(|(_, actor)| actor.is_alive());
        let mut recruits: Vec<_> = living.map(|(id, _)| id).collect();
        recruits.retain(|&id| {
            system.state.membership.get(id).is_none() && system.kind_for(id).is_some_and(is_new)
        });
        recruits.into_iter().for_each(|id| system.enlist(id));
        Ok(())
    }

    fn state(
        &self,
        defs: &Table<SquadKind>,
        losses: &mut Losses,
    ) -> Result<SquadState, SnapshotError> {
        let mut state = SquadState {
            issued: self.issued,
            marchers: Holds::from_saved(&self.marchers),
            bids: Holds::from_saved(&self.bids),
            searchers: Holds::from_saved(&self.searchers),
            ..SquadState::default()
        };
        for saved in &self.squads {
            let (id, name) = (saved.id, &saved.kind);
            let Some(index) = defs.index(name) else {
                let what = format!("squad {id} was disbanded, since `{name}` is gone");
                losses.add(None, ("squad", name), what);
                continue;
            };
            let record = (saved.clone().restore(index, &defs[index])).map_err(damaged)?;
            for member in record.squad.members() {
                state.membership.set(member.id(), id);
            }
            state.squads.insert(id, record);
        }
        for saved in &self.searches {
            let search = squad::Search::restore(saved.map.clone(), saved.settings);
            let run = SearchRun {
                search: search.map_err(damaged)?,
                settings: saved.settings,
                lost_at: saved.lost_at,
                ends_at: saved.ends_at,
                waited: saved.waited,
            };
            state.searches.insert(saved.party, run);
        }
        Ok(state)
    }
}
