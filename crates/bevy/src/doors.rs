//! Entities that are doors.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use skirmish::glam::Affine3;
use skirmish::navmesh::DoorState;
use skirmish::{Channels, Fixture, FixtureId, Game, Opening, Sim};

use crate::convert::WorldTransforms;
use crate::level::NotLevelGeometry;
use crate::messages::Problems;
use crate::obstacles::Obstacle;
use crate::runtime::Skirmish;

/// A door that agents open. The entity marks where it stands when shut, so swing a child of it.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, NotLevelGeometry)]
#[non_exhaustive]
pub struct Door {
    /// Write it to open, shut or lock the door; one with a body in it shuts once that has left.
    /// The plugin writes it in the step after the door has changed by itself.
    pub state: DoorState,
    /// The key that opens it when it is locked, from the `keys` of a filter.
    pub key: Option<String>,
    /// How an agent opens it. With [`Opening::Game`], answer the `Door` event by writing `state`.
    pub opening: Opening,
    /// How many seconds after it was opened it goes back to how it was.
    pub shuts_after: Option<f32>,
    /// The channels that it blocks unless it is open.
    pub blocks: Channels,
    size: Vec3,
}

impl Door {
    /// A box of this size, centred on the entity.
    pub fn new(size: Vec3, state: DoorState) -> Self {
        Self {
            state,
            key: None,
            opening: Opening::default(),
            shuts_after: None,
            blocks: Channels::all(),
            size,
        }
    }

    fn fixture(&self, placement: Affine3) -> skirmish::Door {
        let shape = Obstacle::cuboid(self.size).shape(placement);
        let mut door = skirmish::Door::new(shape, self.state);
        (door.key, door.opening) = (self.key.clone(), self.opening.clone());
        (door.shuts_after, door.blocks) = (self.shuts_after, self.blocks);
        door
    }
}

/// An entity's door as of the last step. Either side may change the state, so both are kept.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    id: FixtureId,
    of_entity: DoorState,
    of_fixture: DoorState,
}

/// Gives each entity one proxy, and removes the rest. They are read back in each step, since a
/// restore brings those of the save.
pub(crate) fn sync<G: Game>(
    mut skirmish: ResMut<Skirmish<G>>,
    mut doors: Query<(Entity, &mut Door)>,
    transforms: WorldTransforms,
    mut placed: Local<BTreeMap<Entity, Placed>>,
    mut problems: Problems,
) {
    let Some(sim) = skirmish.sim_mut() else {
        return;
    };
    let (mut free, earlier) = (proxies(sim), std::mem::take(&mut *placed));
    let mut doors: Vec<_> = doors.iter_mut().collect();
    // Ids then do not depend on which other components the entities have.
    doors.sort_by_key(|(entity, _)| entity.index());
    for (entity, mut door) in doors {
        let last = earlier.get(&entity).copied();
        let id = transforms.of(entity).and_then(|placement| {
            let wanted = door.fixture(placement);
            let candidates = last.iter().map(|last| &last.id).chain(free.keys());
            let is_wanted = |id: &FixtureId| free.get(id).is_some_and(|it| is_same(it, &wanted));
            match candidates.copied().find(is_wanted) {
                Some(id) => Ok(id),
                None => Ok(sim.add_proxy(Fixture::Door(wanted))?),
            }
        });
        // If a change is refused, it stays as it was.
        let kept = last.map(|last| last.id).filter(|id| free.contains_key(id));
        let Some(id) = problems.report_once(entity, id).or(kept) else {
            continue;
        };
        free.remove(&id);
        let last = last.filter(|last| last.id == id);
        placed.insert(entity, exchange_state(sim, id, &mut door, last));
    }
    for id in free.into_keys() {
        sim.remove_fixture(id);
    }
}

fn proxies<G: Game>(sim: &Sim<G>) -> BTreeMap<FixtureId, skirmish::Door> {
    let fixtures = sim.world().fixtures().filter(|(id, _)| id.is_proxy());
    let doors = fixtures.filter_map(|(id, fixture)| match fixture {
        Fixture::Door(door) => Some((id, door.clone())),
        _ => None,
    });
    doors.collect()
}

/// Whether they differ at most in their state.
fn is_same(door: &skirmish::Door, other: &skirmish::Door) -> bool {
    let mut door = door.clone();
    door.state = other.state;
    door == *other
}

/// Passes a state that the game has written to the simulation, or else the simulation's to the game.
fn exchange_state<G: Game>(
    sim: &mut Sim<G>,
    id: FixtureId,
    door: &mut Mut<'_, Door>,
    last: Option<Placed>,
) -> Placed {
    let is_written = last.is_some_and(|last| last.of_entity != door.state);
    if is_written {
        // The id is a door's, so this cannot fail.
        _ = sim.set_door(id, door.state);
    }
    let of_fixture = sim.world().door(id).map_or(door.state, |it| it.state);
    let has_changed = last.is_none_or(|last| last.of_fixture != of_fixture);
    if has_changed && !is_written && door.state != of_fixture {
        door.state = of_fixture;
    }
    Placed {
        id,
        of_entity: door.state,
        of_fixture,
    }
}
