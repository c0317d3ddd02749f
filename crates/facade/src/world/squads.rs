//! Squads, for reading.

use super::{ActorView, World};
use crate::adapters::squad_navmesh::MeshGround;
use crate::base::ActorId;
use crate::squad::{Member, Search};
use crate::squads::{FormationSlot, Role, SquadId, SquadRecord};

/// One squad, as it is now.
#[derive(Clone, Copy)]
pub struct SquadView<'a> {
    world: World<'a>,
    id: SquadId,
    record: &'a SquadRecord,
}

impl<'a> SquadView<'a> {
    /// Its id.
    pub fn id(self) -> SquadId {
        self.id
    }

    /// The name of its definition.
    pub fn name(self) -> &'a str {
        self.world.catalog.squads.name(self.record.kind)
    }

    /// Its members, who are all alive, in order of rank.
    pub fn members(self) -> impl ExactSizeIterator<Item = ActorId> + 'a {
        self.record.squad.members().iter().map(Member::id)
    }

    /// Its first member.
    pub fn leader(self) -> Option<ActorView<'a>> {
        self.world.actor(self.record.squad.leader()?)
    }
}

impl<'a> World<'a> {
    /// One squad, unless its last member has left.
    pub fn squad(self, id: SquadId) -> Option<SquadView<'a>> {
        let (world, record) = (self, self.stores.squads.squads.get(&id)?);
        Some(SquadView { world, id, record })
    }

    /// Every squad, oldest first.
    pub fn squads(self) -> impl Iterator<Item = SquadView<'a>> {
        let (world, squads) = (self, self.stores.squads.squads.iter());
        squads.map(move |(&id, record)| SquadView { world, id, record })
    }
}

impl<'a> ActorView<'a> {
    /// The squad that it is in.
    pub fn squad(self) -> Option<SquadView<'a>> {
        (self.world).squad(*self.world.stores.squads.membership.get(self.id())?)
    }

    /// Its role in its squad.
    pub fn role(self) -> Option<Role> {
        self.squad()?.record.roles.role(self.id())
    }

    /// The name of that role.
    pub fn role_name(self) -> Option<&'a str> {
        let kind = &self.world.catalog.squads[self.squad()?.record.kind];
        Some(kind.role_name(self.role()?)?)
    }

    /// Its place in its squad's formation, while it [keeps one](crate::nodes::Think::keep_formation)
    /// or leads others who do.
    pub fn formation_slot(self) -> Option<FormationSlot> {
        let mut slots = self.squad()?.record.slots.iter();
        slots.find_map(|(member, slot)| (*member == self.id()).then_some(*slot))
    }

    /// The search that it takes part in, which has a goal for it and a map of the likely places.
    pub fn search(self) -> Option<&'a Search<ActorId>> {
        self.world.stores.squads.search_of(self.id())
    }

    /// The ground that it walks on, as the `squad` crate asks for it.
    pub fn ground(self) -> MeshGround<'a> {
        MeshGround::new(self.mesh(), self.filter(None))
    }
}
