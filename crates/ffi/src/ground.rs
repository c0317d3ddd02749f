//! Baked levels, for a simulation to stand on.

use skirmish::navmesh::NavMesh;

use crate::arguments::slice;
use crate::files::DefinitionsData;
use crate::handles::{Definitions, Ground, Navmesh, Object, Scenery};
use crate::results::Out;
use crate::scenery::copy_of_scenery;
use crate::status::{Result, Status, call};
use crate::threads::on_workers;
use crate::types::Vec3;

impl Object for skirmish::Ground {
    const KIND: &str = "ground";
}

fn bake(
    definitions: Definitions,
    scenery: Scenery,
    bounds: Option<[skirmish::glam::Vec3; 2]>,
) -> Result<Ground> {
    let scenery = copy_of_scenery(scenery)?;
    DefinitionsData::read(definitions, |definitions| {
        let ground =
            on_workers(|| skirmish::Ground::bake_with(definitions, scenery, bounds, |_| {}))?;
        Ok(ground.into_handle())
    })
}

/// Bakes a navmesh for each size of body that the definitions have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_ground_bake(
    definitions: Definitions,
    scenery: Scenery,
    ground: *mut Ground,
) -> Status {
    call(|| Out::new(ground, "ground")?.set(bake(definitions, scenery, None)?))
}

/// Bakes a chunk of a streamed world. Its bounds must lie on tile borders, and its scenery must
/// reach a little past them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_ground_bake_chunk(
    definitions: Definitions,
    scenery: Scenery,
    lowest: Vec3,
    highest: Vec3,
    ground: *mut Ground,
) -> Status {
    call(|| {
        let bounds = [lowest.finite("lowest")?, highest.finite("highest")?];
        Out::new(ground, "ground")?.set(bake(definitions, scenery, Some(bounds))?)
    })
}

/// Makes ground with nothing in it, for a world of chunks or of pieces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_ground_empty(
    definitions: Definitions,
    ground: *mut Ground,
) -> Status {
    call(|| {
        let out = Out::new(ground, "ground")?;
        DefinitionsData::read(definitions, |definitions| {
            out.set(skirmish::Ground::empty(definitions)?.into_handle())
        })
    })
}

/// Makes ground of navmeshes that were baked before, in the order of the definitions' meshes. The
/// scenery only answers rays, so it may be empty where the game's physics does that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_ground_from_navmeshes(
    definitions: Definitions,
    navmeshes: *const Navmesh,
    navmesh_count: usize,
    scenery: Scenery,
    ground: *mut Ground,
) -> Status {
    call(|| {
        let out = Out::new(ground, "ground")?;
        let meshes = slice(navmeshes, navmesh_count, "navmeshes")?.iter();
        let meshes = meshes.map(|&mesh| NavMesh::read(mesh, |mesh| Ok(mesh.clone())));
        let (meshes, scenery) = (meshes.collect::<Result<_>>()?, copy_of_scenery(scenery)?);
        DefinitionsData::read(definitions, |definitions| {
            out.set(skirmish::Ground::from_meshes(definitions, meshes, scenery)?.into_handle())
        })
    })
}

/// How many navmeshes it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_ground_navmesh_count(ground: Ground, count: *mut u32) -> Status {
    call(|| {
        skirmish::Ground::read(ground, |ground| {
            Out::new(count, "count")?.set(ground.meshes().len() as u32)
        })
    })
}

/// Makes a copy of one of its navmeshes, to save or to find paths on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_ground_copy_navmesh(
    ground: Ground,
    index: u32,
    navmesh: *mut Navmesh,
) -> Status {
    call(|| {
        let out = Out::new(navmesh, "navmesh")?;
        skirmish::Ground::read(ground, |ground| {
            let count = ground.meshes().len();
            let past = || {
                Status::Invalid.because(format_args!(
                    "`index` is {index}, but there are {count} navmeshes"
                ))
            };
            let mesh = ground.meshes().get(index as usize).ok_or_else(past)?;
            out.set(mesh.clone().into_handle())
        })
    })
}
