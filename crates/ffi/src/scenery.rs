//! The triangles of a level.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;

use skirmish::import::{ImportSettings, Mesh, Up, limits};
use skirmish::navmesh::{Area, Level};
use skirmish::{Surface, glam};

use crate::arguments::{Choice, Def, choice, finite, slice, text};
use crate::files::read_from;
use crate::handles::{Files, Object, Scenery};
use crate::results::{List, Out};
use crate::status::{Result, Status, call};
use crate::types::{CHANNELS_ALL, Channels, Vec3, finite_points};

#[derive(Default)]
pub(crate) struct SceneryData {
    faces: Vec<([glam::Vec3; 3], Surface)>,
    warnings: Vec<String>,
}

impl Object for SceneryData {
    const KIND: &str = "scenery";
}

pub(crate) fn copy_of_scenery(scenery: Scenery) -> Result<skirmish::Scenery> {
    SceneryData::read(scenery, |scenery| {
        Ok(scenery.faces.iter().copied().collect())
    })
}

fn add(
    scenery: Scenery,
    triangles: impl IntoIterator<Item = [glam::Vec3; 3]>,
    surface: Surface,
    warnings: impl IntoIterator<Item = String>,
) -> Result {
    SceneryData::change(scenery, |scenery| {
        let faces = triangles.into_iter().map(|corners| (corners, surface));
        scenery.faces.extend(faces);
        scenery.warnings.extend(warnings);
        Ok(())
    })
}

pub(crate) unsafe fn triangles(
    vertices: *const Vec3,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
) -> Result<Vec<[glam::Vec3; 3]>> {
    let vertices = finite_points(vertices, vertex_count, "vertices")?;
    let (triangles, []) = slice(indices, index_count, "indices")?.as_chunks::<3>() else {
        let message = format!("there are {index_count} indices, but each triangle has three");
        return Err(Status::Invalid.because(message));
    };
    let corner = |index: u32| {
        let past = || format!("an index is {index}, but there are {vertex_count} vertices");
        let vertex = vertices.get(index as usize).copied();
        vertex.ok_or_else(|| Status::Invalid.because(past()))
    };
    let corners = |&[a, b, c]: &[u32; 3]| Ok([corner(a)?, corner(b)?, corner(c)?]);
    triangles.iter().map(corners).collect()
}

/// What triangles are made of.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SurfaceDef {
    /// The size of this struct, which comes with the defaults.
    pub size: u32,
    /// The channels that they block. Default: all.
    pub blocks: Channels,
    /// Their type of ground. Default 0, for plain ground.
    pub area: u8,
    /// Whether anyone may stand on them. Default true.
    pub is_walkable: bool,
}

unsafe impl Def for SurfaceDef {}

impl Default for SurfaceDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            blocks: CHANNELS_ALL,
            area: 0,
            is_walkable: true,
        }
    }
}

impl From<SurfaceDef> for Surface {
    fn from(def: SurfaceDef) -> Self {
        let blocks = skirmish::Channels::from_bits_retain(def.blocks);
        Self::new(def.is_walkable.then_some(Area(def.area)), blocks)
    }
}

/// The axis that points up in a file.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpAxis {
    /// As in glTF and most OBJ exports.
    Y,
    /// As in CAD tools.
    Z,
}

unsafe impl Choice for UpAxis {
    const LAST: u32 = Self::Z as u32;
}

/// Writes the default surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_default_surface_def(
    def: *mut SurfaceDef,
    item_size: usize,
) -> Status {
    call(|| SurfaceDef::default().write(def, item_size))
}

/// Makes scenery with no triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_scenery_create(scenery: *mut Scenery) -> Status {
    call(|| Out::new(scenery, "scenery")?.set(SceneryData::default().into_handle()))
}

/// Adds triangles, of three indices each, that are anticlockwise seen from outside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_scenery_add_triangles(
    scenery: Scenery,
    vertices: *const Vec3,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
    surface_or_null: *const SurfaceDef,
) -> Status {
    call(|| {
        let triangles = triangles(vertices, vertex_count, indices, index_count)?;
        add(
            scenery,
            triangles,
            SurfaceDef::read(surface_or_null)?.into(),
            [],
        )
    })
}

/// Adds a closed box between two opposite corners.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_scenery_add_box(
    scenery: Scenery,
    corner: Vec3,
    opposite: Vec3,
    surface_or_null: *const SurfaceDef,
) -> Status {
    call(|| {
        let cuboid = Level::cuboid(corner.finite("corner")?, opposite.finite("opposite")?);
        let cuboid = skirmish::Scenery::from(cuboid);
        let triangles = cuboid.faces().iter().map(|(corners, _)| *corners);
        add(
            scenery,
            triangles,
            SurfaceDef::read(surface_or_null)?.into(),
            [],
        )
    })
}

/// Adds the triangles of an `.obj`, `.gltf` or `.glb` file, from memory or else from the disk.
/// `scale` is the metres in one of its units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_scenery_add_file(
    scenery: Scenery,
    path: *const c_char,
    up: MaybeUninit<UpAxis>,
    scale: f32,
    files_or_none: Files,
    surface_or_null: *const SurfaceDef,
) -> Status {
    call(|| {
        let (path, surface) = (text(path, "path")?, SurfaceDef::read(surface_or_null)?);
        let up = match choice(up, "up")? {
            UpAxis::Y => Up::Y,
            UpAxis::Z => Up::Z,
        };
        let settings = ImportSettings::new(up, finite(scale, "scale")?);
        let mesh = read_from(files_or_none, |files| {
            let read = |path: &Path| files.read(path, limits::FILE_BYTES);
            let unreadable =
                |error| Status::BadFile.because(format_args!("cannot read {path}: {error}"));
            let bytes = read(path.as_ref()).map_err(unreadable)?;
            Ok(Mesh::from_files(path, &bytes, &settings, |path| {
                Ok(read(path)?.into())
            })?)
        })?;
        let warnings = mesh
            .skipped()
            .iter()
            .map(|skipped| format!("{path}: {skipped}"));
        add(scenery, mesh.triangle_positions(), surface.into(), warnings)
    })
}

/// What its files held that could not be used, one to a line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_scenery_warnings(
    scenery: Scenery,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    call(|| {
        let list = List::new(text, capacity, count)?;
        SceneryData::read(scenery, |scenery| list.fill_lines(&scenery.warnings))
    })
}
