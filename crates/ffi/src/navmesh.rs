//! A navmesh without a simulation.

use skirmish::navmesh::{BakeSettings, Filter, JumpLimits, Location, NavMesh, Reach, Route};

use crate::arguments::{Def, finite, slice};
use crate::handles::{Navmesh, Object, Scenery};
use crate::ids::{Id, LinkId, ObstacleId};
use crate::results::{List, Out};
use crate::scenery::copy_of_scenery;
use crate::status::{Result, Status, call, found};
use crate::threads::on_workers;
use crate::types::{LinkDef, Shape, Vec3, unless_zero};

impl Object for NavMesh {
    const KIND: &str = "navmesh";
}

static PASS_ALL: Filter = Filter::new();

fn read(navmesh: Navmesh, reader: impl FnOnce(&NavMesh) -> Result) -> Status {
    call(|| NavMesh::read(navmesh, reader))
}

fn change(navmesh: Navmesh, changer: impl FnOnce(&mut NavMesh) -> Result) -> Status {
    call(|| NavMesh::change(navmesh, changer))
}

fn locate(mesh: &NavMesh, from: Vec3) -> Result<Option<Location>> {
    Ok(mesh.nearest(from.finite("from")?, Reach::default(), &PASS_ALL))
}

/// The settings of a bake, in metres.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BakeDef {
    /// The size of this struct, which comes with the defaults.
    pub size: u32,
    /// How far the mesh keeps from walls and drops. Default 0.4.
    pub agent_radius: f32,
    /// The headroom that the agent needs. Default 1.8.
    pub agent_height: f32,
    /// The highest step that it walks up or down. Default 0.4.
    pub max_climb: f32,
    /// The steepest ground that it walks on. Default 45.
    pub max_slope_degrees: f32,
    /// The width of a voxel. By default 0, for one that suits the agent.
    pub cell_size: f32,
    /// The width of a tile. By default 0, for 64 cells.
    pub tile_size: f32,
    /// The widest gap that gets a link. While this and the next two are 0, no links are generated.
    pub jump_distance: f32,
    /// The highest ledge or wall that gets a link.
    pub jump_up: f32,
    /// The longest fall that gets a link.
    pub jump_down: f32,
}

unsafe impl Def for BakeDef {}

impl Default for BakeDef {
    fn default() -> Self {
        let settings = BakeSettings::default();
        Self {
            size: size_of::<Self>() as u32,
            agent_radius: settings.agent_radius,
            agent_height: settings.agent_height,
            max_climb: settings.max_climb,
            max_slope_degrees: settings.max_slope_degrees,
            cell_size: 0.0,
            tile_size: 0.0,
            jump_distance: 0.0,
            jump_up: 0.0,
            jump_down: 0.0,
        }
    }
}

impl BakeDef {
    fn settings(self) -> Result<BakeSettings> {
        let mut settings = BakeSettings::for_agent(self.agent_radius, self.agent_height);
        settings.max_climb = self.max_climb;
        settings.max_slope_degrees = self.max_slope_degrees;
        settings.cell_size = unless_zero(self.cell_size, "cell_size")?;
        settings.tile_size = unless_zero(self.tile_size, "tile_size")?;
        if [self.jump_distance, self.jump_up, self.jump_down] != [0.0; 3] {
            let jumps = settings.jumps.insert(JumpLimits::default());
            (jumps.distance, jumps.up, jumps.down) =
                (self.jump_distance, self.jump_up, self.jump_down);
        }
        Ok(settings)
    }
}

/// How far a path gets.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathEnd {
    /// All the way.
    Goal,
    /// To the nearest point that can be reached.
    Partial,
    /// Nowhere, since there is no mesh near the start. The path has no corners.
    NoPath,
}

/// A corner of a path.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// Where it is, on the ground.
    pub position: Vec3,
    /// The link that leads to the next corner, or 0 if that is a walk.
    pub link: LinkId,
}

/// Writes the default settings of a bake.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_default_bake_def(def: *mut BakeDef, item_size: usize) -> Status {
    call(|| BakeDef::default().write(def, item_size))
}

/// Bakes the surface on which an agent can stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_navmesh_bake(
    scenery: Scenery,
    def_or_null: *const BakeDef,
    navmesh: *mut Navmesh,
) -> Status {
    call(|| {
        let out = Out::new(navmesh, "navmesh")?;
        let settings = BakeDef::read(def_or_null)?.settings()?;
        let level = copy_of_scenery(scenery)?.to_level();
        out.set(on_workers(|| NavMesh::bake(&level, &settings))?.into_handle())
    })
}

/// Reads the bytes of a `.nav` file, such as `skirmish bake` writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_navmesh_load(
    bytes: *const u8,
    byte_count: usize,
    navmesh: *mut Navmesh,
) -> Status {
    call(|| {
        let (bytes, out) = (
            slice(bytes, byte_count, "bytes")?,
            Out::new(navmesh, "navmesh")?,
        );
        out.set(on_workers(|| NavMesh::from_bytes(bytes))?.into_handle())
    })
}

/// The mesh as the bytes of a `.nav` file, with its links and obstacles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_navmesh_save(
    navmesh: Navmesh,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> Status {
    read(navmesh, |mesh| {
        List::new(bytes, capacity, count)?.fill_bytes(&on_workers(|| mesh.to_bytes()))
    })
}

/// The place on the mesh that is nearest to a point, if there is one within `reach` metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_navmesh_nearest(
    navmesh: Navmesh,
    point: Vec3,
    reach: f32,
    is_found: *mut bool,
    nearest: *mut Vec3,
) -> Status {
    read(navmesh, |mesh| {
        let (is_found, out) = (
            Out::new(is_found, "is_found")?,
            Out::new(nearest, "nearest")?,
        );
        let (point, reach) = (point.finite("point")?, finite(reach, "reach")?);
        let nearest = mesh.nearest(point, Reach::new(reach, reach), &PASS_ALL);
        is_found.set(nearest.is_some())?;
        out.set(nearest.map_or(point, |nearest| nearest.position).into())
    })
}

/// The path to a point, or as near to it as can be reached: the start, the turns and the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_navmesh_find_path(
    navmesh: Navmesh,
    from: Vec3,
    to: Vec3,
    end: *mut PathEnd,
    corners: *mut Corner,
    capacity: usize,
    item_size: usize,
    count: *mut usize,
) -> Status {
    read(navmesh, |mesh| {
        let (end, list) = (
            Out::new(end, "end")?,
            List::sized(corners, capacity, item_size, count)?,
        );
        let (from, to) = (locate(mesh, from)?, to.finite("to")?);
        let route = from.map(|from| mesh.path_towards(from, to, Reach::default(), &PASS_ALL));
        end.set(match route {
            Some(Route::Complete(_)) => PathEnd::Goal,
            Some(Route::Partial { .. }) => PathEnd::Partial,
            _ => PathEnd::NoPath,
        })?;
        let path = route.as_ref().and_then(Route::path);
        let waypoints = path.into_iter().flat_map(|path| path.waypoints());
        list.fill(waypoints.map(|waypoint| Corner {
            position: waypoint.position.into(),
            link: waypoint.link.map(|link| link.id).to_c(),
        }))
    })
}

/// Walks straight towards a point until it gets there or meets a wall. A walk that starts off the
/// mesh is blocked where it starts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_navmesh_raycast(
    navmesh: Navmesh,
    from: Vec3,
    to: Vec3,
    is_blocked: *mut bool,
    end: *mut Vec3,
) -> Status {
    read(navmesh, |mesh| {
        let (is_blocked, end) = (Out::new(is_blocked, "is_blocked")?, Out::new(end, "end")?);
        let (start, to) = (locate(mesh, from)?, to.finite("to")?);
        let ray = start.and_then(|start| mesh.ray(start, to, &PASS_ALL));
        is_blocked.set(ray.as_ref().is_none_or(|ray| ray.wall.is_some()))?;
        end.set(ray.map_or(from, |ray| ray.end.position.into()))
    })
}

/// Adds an obstacle, which shows once the mesh has been updated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_navmesh_add_obstacle(
    navmesh: Navmesh,
    shape: Shape,
    obstacle: *mut ObstacleId,
) -> Status {
    change(navmesh, |mesh| {
        Out::new(obstacle, "obstacle")?.set(mesh.add_obstacle(shape.read()?)?.to_c())
    })
}

/// Gives an obstacle another place or shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_navmesh_move_obstacle(
    navmesh: Navmesh,
    obstacle: ObstacleId,
    shape: Shape,
) -> Status {
    change(navmesh, |mesh| {
        Ok(mesh.move_obstacle(Id::from_c(obstacle), shape.read()?)?)
    })
}

/// Removes an obstacle.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_navmesh_remove_obstacle(
    navmesh: Navmesh,
    obstacle: ObstacleId,
) -> Status {
    change(navmesh, |mesh| {
        found(
            mesh.remove_obstacle(Id::from_c(obstacle)).is_some(),
            "obstacle",
        )
    })
}

/// Adds an off-mesh link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_navmesh_add_link(
    navmesh: Navmesh,
    start: Vec3,
    end: Vec3,
    def_or_null: *const LinkDef,
    link: *mut LinkId,
) -> Status {
    change(navmesh, |mesh| {
        let out = Out::new(link, "link")?;
        out.set(
            mesh.add_link(LinkDef::read(def_or_null)?.link(start, end)?)?
                .to_c(),
        )
    })
}

/// Removes a link that was added.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_navmesh_remove_link(navmesh: Navmesh, link: LinkId) -> Status {
    change(navmesh, |mesh| {
        found(mesh.remove_link(Id::from_c(link)).is_some(), "added link")
    })
}

/// Rebuilds up to `tile_budget` of the tiles that changes have touched, and says how many still
/// wait. Call it once a tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_navmesh_update(
    navmesh: Navmesh,
    tile_budget: u32,
    waiting: *mut u32,
) -> Status {
    change(navmesh, |mesh| {
        let out = Out::new(waiting, "waiting")?;
        on_workers(|| mesh.update(tile_budget as usize));
        out.set(mesh.pending_tiles() as u32)
    })
}
