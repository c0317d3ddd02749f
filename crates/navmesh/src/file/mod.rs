//! The `.nav` format.
//!
//! A file is the magic number, the version (4 bytes), the body's length (8), its CRC-32 (4), and
//! the body: the ground, the obstacles and volumes, the links, the flags of the area types, and
//! the doors.

mod facets;
mod items;
mod tiles;

use thiserror::Error;
use xxhash_rust::xxh3::Xxh3;

use crate::bake::{BakedTile, Chunk, PackedHeightfield, Plan, Rectangle};
use crate::bytes::{Reader, Writer};
use crate::flags::Flags;
use crate::mesh::NavMesh;
use crate::tile::Area;

/// The line ends reveal a file that was damaged by a transfer in text mode.
const MAGIC: [u8; 8] = *b"SKNAV\r\n\0";
/// Version 2 appended corner shifts to packed heightfields. Version 3 added doors, the limits of
/// jumps, and the triangles from which their links are generated.
const VERSION: u32 = 3;
const HEADER_BYTES: u64 = 24;

const READY_MADE: u8 = 0;
const BAKED: u8 = 1;

/// Why bytes could not be read as a `.nav` file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum FileError {
    /// They do not start with the format's magic number.
    #[error("this is not a .nav file")]
    NotNav,
    /// They are from a later release.
    #[error(
        "the file has format version {0}, but this release reads up to version {VERSION}; update, or bake it again"
    )]
    Version(u32),
    /// They end early.
    #[error(
        "the file is cut short: it has {found} bytes of at least {expected}; copy or bake it again"
    )]
    Truncated {
        /// How many bytes there are.
        found: u64,
        /// How many the header calls for.
        expected: u64,
    },
    /// Their checksum does not match.
    #[error("the file is damaged: its checksum does not match; copy or bake it again")]
    Damaged,
    /// They are whole, but do not describe a mesh.
    #[error("the file's contents are not a valid mesh; bake it again")]
    Invalid,
}

impl NavMesh {
    /// The mesh as a `.nav` file, with its links, obstacles, volumes, doors and area flags.
    ///
    /// Pending changes count as finished, and added geometry and loaded chunks become part of the
    /// ground. Ids are not kept: to save a game in progress, use [`Self::save_state`].
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Writer::default();
        match self.merged_chunk() {
            Some(chunk) => {
                body.byte(BAKED);
                write_chunk(&mut body, &chunk);
            }
            None => {
                body.byte(READY_MADE);
                body.float(self.tiles.climb);
                body.option(self.tile_meshes().next(), |body, tile| {
                    tiles::write(body, tile)
                });
            }
        }
        body.list(self.obstacles().collect::<Vec<_>>(), |body, (_, shape)| {
            items::write_shape(body, shape)
        });
        body.list(
            self.volumes().collect::<Vec<_>>(),
            |body, (_, shape, area)| {
                items::write_shape(body, shape);
                body.byte(area.0);
            },
        );
        self.write_links_and_flags(&mut body);
        body.list(self.doors().collect::<Vec<_>>(), |body, (_, door)| {
            items::write_door(body, door)
        });

        let length = (body.0.len() as u64).to_le_bytes();
        let checksum = crc32fast::hash(&body.0).to_le_bytes();
        [
            &MAGIC[..],
            &VERSION.to_le_bytes(),
            &length,
            &checksum,
            &body.0,
        ]
        .concat()
    }

    /// Reads a `.nav` file. The mesh takes obstacles and volumes without its level.
    ///
    /// # Errors
    /// If the bytes are not a whole, undamaged file of a version that this release knows.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let (version, body) = open(bytes)?;
        read_body(&mut Reader(body), version).ok_or(FileError::Invalid)
    }

    /// A hash of the current polygons, heights, links, doors and area flags. It does not depend on the
    /// order of the changes that led to them.
    #[doc(alias("hash"))]
    pub fn digest(&self) -> u64 {
        let mut hash = Xxh3::new();
        let mut writer = Writer::default();
        for tile in self.tile_meshes() {
            tiles::write(&mut writer, tile);
            hash.update(&writer.0);
            writer.0.clear();
        }
        let mut links: Vec<Vec<u8>> = Vec::new();
        for status in self.links() {
            items::write_link(&mut writer, &status.link);
            if let Some(generated) = &status.generated {
                (generated.starts.into_iter().chain(generated.ends))
                    .for_each(|it| writer.point(it));
                writer.float(generated.rise);
            }
            links.push(std::mem::take(&mut writer.0));
        }
        links.sort_unstable();
        writer.list(&links, |writer, link| writer.blob(link));
        self.write_flags(&mut writer);
        hash.update(&writer.0);
        let doors = self.doors().map(|(_, door)| {
            let mut writer = Writer::default();
            items::write_door(&mut writer, door);
            writer.0
        });
        let mut doors: Vec<Vec<u8>> = doors.collect();
        doors.sort_unstable();
        doors.dedup();
        doors.iter().for_each(|door| hash.update(door));
        hash.digest()
    }

    fn write_links_and_flags(&self, body: &mut Writer) {
        body.list(self.links.added().collect::<Vec<_>>(), |body, status| {
            items::write_link(body, &status.link)
        });
        self.write_flags(body);
    }

    fn write_flags(&self, body: &mut Writer) {
        let changed: Vec<Area> = (0..=u8::MAX)
            .map(Area)
            .filter(|&area| self.area_flags(area) != Flags::WALK)
            .collect();
        body.list(changed, |body, area| {
            body.byte(area.0);
            body.unsigned(self.area_flags(area).bits());
        });
    }
}

/// Checks the header and returns the version and the body.
fn open(bytes: &[u8]) -> Result<(u32, &[u8]), FileError> {
    if bytes.iter().zip(&MAGIC).any(|(byte, magic)| byte != magic) {
        return Err(FileError::NotNav);
    }
    let found = bytes.len() as u64;
    let mut reader = Reader(bytes);
    let mut header = || {
        reader.array::<8>()?;
        Some((
            u32::from_le_bytes(reader.array()?),
            reader.long()?,
            u32::from_le_bytes(reader.array()?),
        ))
    };
    let (version, length, checksum) = header().ok_or(FileError::Truncated {
        found,
        expected: HEADER_BYTES,
    })?;
    let expected = length.saturating_add(HEADER_BYTES);
    if !(1..=VERSION).contains(&version) {
        Err(FileError::Version(version))
    } else if found < expected {
        Err(FileError::Truncated { found, expected })
    } else if found > expected || crc32fast::hash(reader.0) != checksum {
        Err(FileError::Damaged)
    } else {
        Ok((version, reader.0))
    }
}

fn read_body(body: &mut Reader, version: u32) -> Option<NavMesh> {
    let mut mesh = match body.byte()? {
        BAKED => NavMesh::from_chunk(read_chunk(body, version)?),
        READY_MADE => {
            let climb = body.float()?;
            let tile = body.option(|body| {
                tiles::read(body).filter(|tile| tile.coordinates == glam::IVec2::ZERO)
            })?;
            NavMesh::from_tiles(f32::INFINITY, climb, tile)
        }
        _ => return None,
    };
    body.list(|body| mesh.add_obstacle(items::read_shape(body)?).ok())?;
    body.list(|body| {
        mesh.add_volume(items::read_shape(body)?, Area(body.byte()?))
            .ok()
    })?;
    mesh.finish_changes();
    body.list(|body| mesh.add_link(items::read_link(body)?).ok())?;
    for (area, flags) in body.list(|body| Some((body.byte()?, body.unsigned()?)))? {
        mesh.set_area_flags(Area(area), Flags::from_bits_retain(flags));
    }
    if version >= 3 {
        body.list(|body| mesh.add_door(items::read_door(body)?).ok())?;
        mesh.finish_changes();
    }
    // As after a bake, the first search computes the landmarks.
    mesh.landmark_countdown = 0;
    body.0.is_empty().then_some(mesh)
}

fn write_chunk(body: &mut Writer, chunk: &Chunk) {
    items::write_settings(body, &chunk.plan.settings);
    body.pair(chunk.footprint.min);
    body.pair(chunk.footprint.max);
    body.option(chunk.level_digest, Writer::long);
    body.list(chunk.tiles.values(), |body, tile| {
        tiles::write(body, &tile.mesh);
        body.blob(tile.field.bytes());
    });
    if chunk.plan.settings.jumps.is_some() {
        facets::write(body, chunk.tiles.values());
    }
}

fn read_chunk(body: &mut Reader, version: u32) -> Option<Chunk> {
    let plan = Plan::new(&items::read_settings(body, version)?).ok()?;
    let footprint = Rectangle {
        min: body.pair()?,
        max: body.pair()?,
    }
    .intersection(plan.tiles_over(plan.cells));
    let level_digest = body.option(Reader::long)?;
    let mut tiles = body.list(|body| {
        let mesh = tiles::read(body).filter(|mesh| footprint.contains(mesh.coordinates))?;
        Some(BakedTile {
            mesh: mesh.into(),
            field: PackedHeightfield::from_bytes(body.blob()?, &plan)?,
            facets: Default::default(),
        })
    })?;
    if plan.settings.jumps.is_some() {
        facets::read(body, &mut tiles)?;
    }
    Some(Chunk {
        level_digest,
        ..Chunk::new(plan, footprint, tiles, None)
    })
}
