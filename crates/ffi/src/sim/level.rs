//! Changes to the level: fixtures, pieces and chunks.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use skirmish::navmesh::{self, Area};
use skirmish::{Door, Fixture, Opening, Piece};

use super::{HostSim, change, read};
use crate::arguments::{Choice, Def, choice, finite, optional_text};
use crate::handles::{Ground, Object, Scenery, Sim};
use crate::ids::{ChunkId, FixtureId, Id};
use crate::results::{List, Out};
use crate::scenery::{SurfaceDef, copy_of_scenery, triangles};
use crate::status::{Result, Status, call, found, stale};
use crate::threads::on_workers;
use crate::types::{CHANNELS_ALL, Channels, LinkDef, Shape, Vec3, unless_zero};

/// How a door stands.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorState {
    /// It is ground like any other.
    Open,
    /// Those who may open doors do so.
    Shut,
    /// Only those who have its key open it.
    Locked,
}

unsafe impl Choice for DoorState {
    const LAST: u32 = Self::Locked as u32;
}

impl From<DoorState> for navmesh::DoorState {
    fn from(state: DoorState) -> Self {
        match state {
            DoorState::Open => Self::Open,
            DoorState::Shut => Self::Shut,
            DoorState::Locked => Self::Locked,
        }
    }
}

/// The settings of a door.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DoorDef {
    /// The size of this struct, which comes with the defaults.
    pub size: u32,
    /// How it stands at first. By default shut.
    pub state: MaybeUninit<DoorState>,
    /// The channels that it blocks unless it is open. Default: all.
    pub blocks: Channels,
    /// How long an actor takes to open it, unless a montage or the game does. Default 0.5.
    pub opening_seconds: f32,
    /// The seconds after which an opened door goes back to how it was. By default 0, for never.
    pub shuts_after: f32,
    /// Whether an actor waits at it until the game opens it. Default false.
    pub is_opened_by_game: bool,
}

unsafe impl Def for DoorDef {}

impl Default for DoorDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            state: MaybeUninit::new(DoorState::Shut),
            blocks: CHANNELS_ALL,
            opening_seconds: 0.5,
            shuts_after: 0.0,
            is_opened_by_game: false,
        }
    }
}

/// The kind of a fixture.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixtureKind {
    /// It cuts the navmeshes.
    Obstacle,
    /// It gives the ground in it another type.
    Volume,
    /// It joins two points.
    Link,
    /// It opens and shuts.
    Door,
    /// More triangles.
    Scenery,
}

/// A fixture that is in the level.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FixtureState {
    /// Which.
    pub fixture: FixtureId,
    /// Its kind.
    pub kind: FixtureKind,
}

unsafe fn add(sim: &mut HostSim, fixture: Fixture, id: *mut FixtureId) -> Result {
    Out::new(id, "fixture")?.set(sim.add_fixture(fixture)?.to_c())
}

/// Adds an obstacle, which cuts the navmeshes and blocks these channels. As with every fixture,
/// rays meet it from the next step, and the navmeshes are rebuilt within the tile budget.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_obstacle(
    sim: Sim,
    shape: Shape,
    blocks: Channels,
    fixture: *mut FixtureId,
) -> Status {
    let blocks = skirmish::Channels::from_bits_retain(blocks);
    change(sim, |sim| {
        add(sim, Fixture::Obstacle(shape.read()?, blocks), fixture)
    })
}

/// Adds a volume, which gives the ground in it another type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_volume(
    sim: Sim,
    shape: Shape,
    area: u8,
    fixture: *mut FixtureId,
) -> Status {
    change(sim, |sim| {
        add(sim, Fixture::Volume(shape.read()?, Area(area)), fixture)
    })
}

/// Adds an off-mesh link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_link(
    sim: Sim,
    start: Vec3,
    end: Vec3,
    def_or_null: *const LinkDef,
    fixture: *mut FixtureId,
) -> Status {
    change(sim, |sim| {
        add(
            sim,
            Fixture::Link(LinkDef::read(def_or_null)?.link(start, end)?),
            fixture,
        )
    })
}

/// Adds a copy of more triangles, such as a bridge, which can be walked on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_scenery(
    sim: Sim,
    scenery: Scenery,
    fixture: *mut FixtureId,
) -> Status {
    change(sim, |sim| {
        add(
            sim,
            Fixture::Scenery(copy_of_scenery(scenery)?.into()),
            fixture,
        )
    })
}

/// Writes the default settings of a door.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_default_door_def(def: *mut DoorDef, item_size: usize) -> Status {
    call(|| DoorDef::default().write(def, item_size))
}

/// Adds a door that fills `shape` when it is shut. It may name the key that unlocks it, and a
/// montage that an actor plays to open it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_add_door(
    sim: Sim,
    shape: Shape,
    def_or_null: *const DoorDef,
    key_or_null: *const c_char,
    montage_or_null: *const c_char,
    fixture: *mut FixtureId,
) -> Status {
    change(sim, |sim| {
        let def = DoorDef::read(def_or_null)?;
        let mut door = Door::new(shape.read()?, choice(def.state, "state")?.into());
        door.blocks = skirmish::Channels::from_bits_retain(def.blocks);
        door.shuts_after = unless_zero(def.shuts_after, "shuts_after")?;
        door.key = optional_text(key_or_null, "key")?.map(str::to_owned);
        let seconds = finite(def.opening_seconds, "opening_seconds")?;
        door.opening = match (
            optional_text(montage_or_null, "montage")?,
            def.is_opened_by_game,
        ) {
            (None, false) => Opening::Time(seconds),
            (None, true) => Opening::Game,
            (Some(montage), false) => Opening::Montage(montage.to_owned()),
            (Some(_), true) => {
                return Err(Status::Invalid.because("a door that the game opens has no montage"));
            }
        };
        add(sim, Fixture::Door(door), fixture)
    })
}

/// Opens, shuts or locks a door, and says whether it did so at once. With a body in the doorway,
/// the door takes this state when that is clear.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_door(
    sim: Sim,
    door: FixtureId,
    state: MaybeUninit<DoorState>,
    is_done: *mut bool,
) -> Status {
    change(sim, |sim| {
        let (out, state) = (Out::new(is_done, "is_done")?, choice(state, "state")?);
        out.set(sim.set_door(Id::from_c(door), state.into())?)
    })
}

/// How a door stands now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_door(
    sim: Sim,
    door: FixtureId,
    state: *mut DoorState,
) -> Status {
    read(sim, |sim| {
        let door = sim
            .world()
            .door(Id::from_c(door))
            .ok_or_else(|| stale("door"))?;
        Out::new(state, "state")?.set(match door.state {
            navmesh::DoorState::Open => DoorState::Open,
            navmesh::DoorState::Locked => DoorState::Locked,
            _ => DoorState::Shut,
        })
    })
}

/// Switches a link on or off.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_set_link_enabled(
    sim: Sim,
    link: FixtureId,
    is_enabled: bool,
) -> Status {
    change(sim, |sim| {
        Ok(sim.set_link_enabled(Id::from_c(link), is_enabled)?)
    })
}

/// Gives an obstacle or a volume another place or shape. The same shape again costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_move_fixture(
    sim: Sim,
    fixture: FixtureId,
    shape: Shape,
) -> Status {
    change(sim, |sim| {
        Ok(sim.move_fixture(Id::from_c(fixture), shape.read()?)?)
    })
}

/// Takes a fixture out of the level.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_remove_fixture(sim: Sim, fixture: FixtureId) -> Status {
    change(sim, |sim| {
        found(sim.remove_fixture(Id::from_c(fixture)).is_some(), "fixture")
    })
}

/// Every fixture, with those that a scenario placed or a save brought back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_fixtures(
    sim: Sim,
    fixtures: *mut FixtureState,
    capacity: usize,
    item_size: usize,
    count: *mut usize,
) -> Status {
    read(sim, |sim| {
        let list = List::sized(fixtures, capacity, item_size, count)?;
        list.fill(sim.world().fixtures().map(|(id, fixture)| FixtureState {
            fixture: id.to_c(),
            kind: match fixture {
                Fixture::Obstacle(..) => FixtureKind::Obstacle,
                Fixture::Volume(..) => FixtureKind::Volume,
                Fixture::Link(_) => FixtureKind::Link,
                Fixture::Door(_) => FixtureKind::Door,
                _ => FixtureKind::Scenery,
            },
        }))
    })
}

/// Rebuilds every changed tile now, outside the budget, as when a level is being set up.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_finish_changes(sim: Sim) -> Status {
    change(sim, |sim| {
        on_workers(|| sim.finish_changes());
        Ok(())
    })
}

/// Adds a piece to a level that began empty, in place of any with the same key. Only the tiles
/// whose triangles change are baked again. A save holds no pieces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_piece(
    sim: Sim,
    key: u64,
    vertices: *const Vec3,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
    surface_or_null: *const SurfaceDef,
) -> Status {
    change(sim, |sim| {
        let mut piece = Piece::new(triangles(vertices, vertex_count, indices, index_count)?);
        piece.surface = SurfaceDef::read(surface_or_null)?.into();
        Ok(sim.set_piece(key, piece)?)
    })
}

/// Takes a piece out of the level.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_remove_piece(sim: Sim, key: u64) -> Status {
    change(sim, |sim| found(sim.remove_piece(key), "piece"))
}

/// Fails, and says what to change, if the baked pieces leave no room to stand.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_check_pieces(sim: Sim) -> Status {
    read(sim, |sim| Ok(sim.check_pieces()?))
}

/// Adds a chunk of a streamed world, which joins its neighbours at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_load_chunk(
    sim: Sim,
    ground: Ground,
    chunk: *mut ChunkId,
) -> Status {
    change(sim, |sim| {
        let out = Out::new(chunk, "chunk")?;
        skirmish::Ground::read(ground, |ground| {
            out.set(on_workers(|| sim.load_chunk(ground))?.to_c())
        })
    })
}

/// Removes a chunk. Whoever stands on it waits for its return.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_sim_unload_chunk(sim: Sim, chunk: ChunkId) -> Status {
    change(sim, |sim| {
        found(on_workers(|| sim.unload_chunk(Id::from_c(chunk))), "chunk")
    })
}
