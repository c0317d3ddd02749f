//! The ids of things inside a simulation, a navmesh or a crowd.

/// An actor of a simulation.
pub type ActorId = u64;
/// A tree, a blackboard and senses, which can possess an actor.
pub type ControllerId = u64;
/// One move that the game ordered, or one run of a declared task.
pub type TicketId = u64;
/// An obstacle, a volume, a link, a door or added scenery of a simulation.
pub type FixtureId = u64;
/// A lift, a ferry or a ship.
pub type PlatformId = u64;
/// A smart object.
pub type ObjectId = u64;
/// A squad.
pub type SquadId = u64;
/// A loaded chunk of a streamed world.
pub type ChunkId = u64;
/// A shadow, a light or a hiding place.
pub type VisibilityVolumeId = u64;
/// A thing that guards can find.
pub type NoticeableId = u64;
/// A sound that is playing in a group.
pub type SoundId = u64;
/// An obstacle of a navmesh.
pub type ObstacleId = u64;
/// A link of a navmesh.
pub type LinkId = u64;
/// An agent of a crowd.
pub type AgentId = u64;

/// An id as C has it: its bits plus one, so that a zeroed field names nothing.
pub(crate) trait Id: Sized {
    fn to_c(self) -> u64;
    fn from_c(id: u64) -> Self;
}

impl<T: Id> Id for Option<T> {
    fn to_c(self) -> u64 {
        self.map_or(0, T::to_c)
    }

    fn from_c(id: u64) -> Self {
        (id != 0).then(|| T::from_c(id))
    }
}

macro_rules! ids {
    ($($id:ty,)*) => {$(
        impl Id for $id {
            fn to_c(self) -> u64 {
                self.to_bits().wrapping_add(1)
            }

            fn from_c(id: u64) -> Self {
                Self::from_bits(id.wrapping_sub(1))
            }
        }
    )*};
}

ids! {
    skirmish::ActorId,
    skirmish::ControllerId,
    skirmish::Ticket,
    skirmish::FixtureId,
    skirmish::PlatformId,
    skirmish::smart_objects::ObjectId,
    skirmish::SquadId,
    skirmish::ChunkId,
    skirmish::VisibilityVolumeId,
    skirmish::perception::NoticeableId,
    skirmish::gas_lite::SoundId,
    skirmish::navmesh::ObstacleId,
    skirmish::navmesh::LinkId,
    skirmish::crowd::AgentId,
}
