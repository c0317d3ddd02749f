//! Squads: who is in which, what they tell each other, and their formations, roles and searches.

mod definitions;
mod formation;
mod knowledge;
mod roles;
pub(crate) mod saved;
mod search;

pub(crate) use self::definitions::SquadKind;
pub use self::definitions::{Role, SquadDef};
pub use self::formation::FormationSlot;
pub use self::search::SearchPlan;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use self::search::{Party, SearchRun, Searcher};
use crate::adapters::squad_navmesh::MeshGround;
use crate::base::{
    ActorId, Actors, Column, EventKind, EventQueue, Fault, Holds, Kind, Outcome, Table, Ticket,
};
use crate::motion_warp::forward;
use crate::navmesh::NavMesh;
use crate::perception::Perception;
use crate::squad::{self, Formation, Member, Removal, Roles, Shape, Squad};
use crate::terrain::{Geometry, TerrainDefs};

/// Seconds between the updates of one squad or search. Squads take turns over the steps between.
const UPDATE_INTERVAL: f32 = 0.1;

/// One squad of a [`Sim`](crate::Sim). It goes stale when the last member leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SquadId(u32);

impl SquadId {
    /// The id as one integer, for code that stores it without knowing its type.
    pub fn to_bits(self) -> u64 {
        self.0.into()
    }

    /// The id that [`to_bits`](Self::to_bits) was called on.
    pub fn from_bits(bits: u64) -> Self {
        // Wider bits are no id, and must not be cut down to one that is in use.
        Self(bits.try_into().unwrap_or(u32::MAX))
    }
}

impl fmt::Display for SquadId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum SquadRequest {
    Formation(Ticket, Option<Shape>),
    Bid(Ticket, Role, f32),
    Search(Ticket, Box<SearchPlan>),
}

#[derive(Clone, Debug)]
pub(crate) struct SquadRecord {
    pub kind: u32,
    pub squad: Squad<ActorId>,
    formation: Formation<ActorId>,
    pub roles: Roles<ActorId, Role>,
    /// Those of the members who keep formation, the leader's too.
    pub slots: Vec<(ActorId, FormationSlot)>,
    /// Seconds since its last update.
    waited: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SquadState {
    pub squads: BTreeMap<SquadId, SquadRecord>,
    issued: u32,
    pub membership: Column<ActorId, SquadId>,
    /// Who keeps formation, and in which shape if not in the squad's own.
    marchers: Holds<Option<Shape>>,
    bids: Holds<(Role, f32)>,
    searchers: Holds<Searcher>,
    searches: BTreeMap<Party, SearchRun>,
}

pub(crate) struct SquadSystem<'a> {
    pub defs: &'a Table<SquadKind>,
    pub kinds: &'a Table<Kind>,
    pub terrain: &'a TerrainDefs,
    pub meshes: &'a [NavMesh],
    pub geometry: &'a dyn Geometry,
    pub actors: &'a mut Actors,
    pub perception: &'a mut Perception<ActorId>,
    pub state: &'a mut SquadState,
    pub events: &'a mut EventQueue,
}

/// Adds `dt` to the time since an update, and returns that time if the next one is due.
fn take_if_due(waited: &mut f32, dt: f32) -> Option<f32> {
    *waited += dt;
    // A sum of steps may fall short by its rounding.
    (*waited >= 0.99 * UPDATE_INTERVAL).then(|| std::mem::take(waited))
}

impl<'a> SquadSystem<'a> {
    pub fn apply(&mut self, id: ActorId, request: SquadRequest) {
        match request {
            SquadRequest::Formation(ticket, shape) => self.state.marchers.set(id, ticket, shape),
            SquadRequest::Bid(ticket, role, score) => {
                self.state.bids.set(id, ticket, (role, score))
            }
            SquadRequest::Search(ticket, plan) => self.start_search(id, ticket, &plan),
        }
    }

    pub fn release(&mut self, id: ActorId, ticket: Ticket) {
        self.state.marchers.take(id, ticket);
        self.state.bids.take(id, ticket);
        self.state.searchers.take(id, ticket);
    }

    /// Takes an actor that leaves play out of its squad and its searches.
    pub fn withdraw(&mut self, id: ActorId) {
        self.leave(id);
        while let Some((ticket, _)) = self.state.searchers.take_where(id, |_, _| true) {
            self.actors[id].conclude(ticket, Outcome::Interrupted);
        }
    }

    pub fn step(&mut self, dt: f32) {
        let mut squads = std::mem::take(&mut self.state.squads);
        for record in squads.values_mut() {
            if let Some(dt) = take_if_due(&mut record.waited, dt) {
                self.update(record, dt);
            }
        }
        self.state.squads = squads;
        self.step_searches(dt);
    }

    fn update(&mut self, record: &mut SquadRecord, dt: f32) {
        let ids: Vec<_> = record.squad.members().iter().map(Member::id).collect();
        let Some(&leader) = ids.first() else { return };
        for &id in &ids {
            let pose = self.actors[id].pose;
            // Poses were checked as they came in.
            let _ = record.squad.set_pose(id, pose.position, forward(pose.yaw));
        }
        let updated = (self.share_knowledge(record, &ids, dt))
            .and_then(|()| self.assign_roles(record, dt))
            .and_then(|()| self.place_followers(record, dt));
        self.events.unless_refused(leader, updated);
    }

    fn member(&self, id: ActorId) -> Result<Member<ActorId>, squad::Error> {
        let pose = self.actors[id].pose;
        Member::new(id, pose.position, forward(pose.yaw))
    }

    fn ground_of(&self, id: ActorId) -> MeshGround<'a> {
        let kind = &self.kinds[self.actors[id].kind];
        let mesh = &self.meshes[usize::from(kind.agent.layer.mesh)];
        MeshGround::new(mesh, self.terrain.filter(None, kind))
    }

    /// The kind of squad that lists an actor's archetype, or else the nearest ancestor of it.
    fn kind_for(&self, id: ActorId) -> Option<u32> {
        let parent = |&kind: &u32| self.kinds[kind].parent;
        std::iter::successors(Some(self.actors[id].kind), parent).find_map(|archetype| {
            (0..self.defs.len() as u32).find(|&it| self.defs[it].members.contains(&archetype))
        })
    }

    /// Puts an actor that enters play in a squad, if its archetype belongs in one.
    pub fn enlist(&mut self, id: ActorId) {
        let Some(kind) = self.kind_for(id) else {
            return;
        };
        let (actor, def) = (&self.actors[id], &self.defs[kind].def);
        let open = self.state.squads.iter().filter_map(|(squad, record)| {
            let leader = &self.actors[record.squad.leader()?];
            let distance = leader.pose.position.distance(actor.pose.position);
            let has_room = record.squad.members().len() < def.size as usize;
            let fits = record.kind == kind && leader.team == actor.team && has_room;
            (fits && distance <= def.join_range).then_some((distance, *squad))
        });
        let joined = match open.min_by(|one, other| one.0.total_cmp(&other.0)) {
            Some((_, squad)) => self.join(id, squad),
            None => self.found(kind, id).map(drop),
        };
        self.events.unless_refused(id, joined);
    }

    /// Starts a squad, which a living actor leaves any other to lead.
    pub fn found(&mut self, kind: u32, leader: ActorId) -> Result<SquadId, Fault> {
        let (id, SquadKind { def, roles, .. }) = (SquadId(self.state.issued), &self.defs[kind]);
        let record = SquadRecord {
            kind,
            squad: Squad::new(def.knowledge).map_err(Fault::new)?,
            formation: Formation::new(def.formation.clone()).map_err(Fault::new)?,
            roles: Roles::new(roles.clone()).map_err(Fault::new)?,
            slots: Vec::new(),
            waited: UPDATE_INTERVAL * (id.0 % 6) as f32 / 6.0,
        };
        self.state.issued = id.0.wrapping_add(1);
        self.state.squads.insert(id, record);
        self.join(leader, id).map(|()| id)
    }

    /// Moves a living actor to the lowest rank of a squad, unless it is in that one.
    pub fn join(&mut self, id: ActorId, squad: SquadId) -> Result<(), Fault> {
        if self.state.membership.get(id) == Some(&squad) {
            return Ok(());
        }
        let member = self.member(id).map_err(Fault::new)?;
        let record = self.state.squads.get_mut(&squad);
        let record = record.ok_or_else(|| Fault::new(format!("there is no squad {squad}")))?;
        let size = self.defs[record.kind].def.size;
        if record.squad.members().len() >= size as usize {
            return Err(Fault::new(format!("squad {squad} is full, at {size}")));
        }
        record.squad.add(member).map_err(Fault::new)?;
        self.leave(id);
        self.state.membership.set(id, squad);
        Ok(())
    }

    /// Says whether the actor was in a squad.
    pub fn leave(&mut self, id: ActorId) -> bool {
        let Some(squad) = self.state.membership.take(id) else {
            return false;
        };
        let record = self.state.squads.get_mut(&squad);
        match record.and_then(|record| record.squad.remove(id)) {
            Some(Removal::NewLeader(leader)) => self.events.record(leader, EventKind::Promoted),
            Some(Removal::Empty) => drop(self.state.squads.remove(&squad)),
            _ => {}
        }
        true
    }
}
