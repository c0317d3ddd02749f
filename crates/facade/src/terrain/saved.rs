//! The fixtures. They are put into whatever ground the simulation has now.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Channels, Door, FixtureId, Opening, Surface, Terrain, TerrainDefs};
use crate::base::{FreeIds, Losses, SnapshotError};
use crate::navmesh::{Area, DoorState, Link, Shape};

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub names: Names,
    /// How many were loaded. Their ids are hashes of a bake, and so do not last.
    pub chunks: u64,
    pub fixtures: Vec<(FixtureId, Fixture)>,
    pub free_ids: FreeIds,
    #[serde(default)]
    pub platforms: super::platforms::saved::Section,
}

/// The names behind the numbers of areas and the bits of channels.
#[derive(Serialize, Deserialize)]
pub(crate) struct Names {
    areas: Vec<(String, u8)>,
    channels: Vec<(String, u32)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Fixture {
    Obstacle {
        shape: Shape,
        blocks: u32,
    },
    Volume {
        shape: Shape,
        area: u8,
    },
    Link(Link),
    /// The corners, the area and the blocked channels of each triangle.
    Scenery(Vec<([Vec3; 3], Option<u8>, u32)>),
    Door {
        shape: Shape,
        state: DoorState,
        key: Option<String>,
        opening: Opening,
        shuts_after: Option<f32>,
        blocks: u32,
    },
}

impl Names {
    pub fn of(defs: &TerrainDefs) -> Self {
        let (areas, channels) = (defs.areas.iter(), defs.channels.iter());
        Self {
            areas: areas.map(|(name, area)| (name.into(), area.0)).collect(),
            channels: channels
                .map(|(name, bit)| (name.into(), bit.bits()))
                .collect(),
        }
    }

    fn area(&self, saved: u8, defs: &TerrainDefs, losses: &mut Losses) -> Area {
        let Some((name, _)) = self.areas.iter().find(|(_, number)| *number == saved) else {
            return Area(saved);
        };
        defs.areas.named(name).copied().unwrap_or_else(|_| {
            let what =
                format!("a fixture's area `{name}` is gone, and plain ground took its place");
            // Scenery would say so for each triangle.
            let last = losses.migration.losses.last();
            if last.is_none_or(|last| last.what != what) {
                losses.add(None, ("area", name), what);
            }
            Area::default()
        })
    }

    fn channels(&self, saved: u32, defs: &TerrainDefs) -> Channels {
        let mut channels = Channels::from_bits_retain(saved);
        for (name, &channel) in defs.channels.iter() {
            let before = self.channels.iter().find(|(held, _)| held == name);
            // A new channel is blocked by what blocked everything.
            channels.set(
                channel,
                before.map_or(saved == u32::MAX, |(_, bit)| saved & bit != 0),
            );
        }
        channels
    }
}

impl Fixture {
    fn of(fixture: &super::Fixture) -> Self {
        match fixture {
            super::Fixture::Obstacle(shape, channels) => Self::Obstacle {
                shape: shape.clone(),
                blocks: channels.bits(),
            },
            super::Fixture::Volume(shape, area) => Self::Volume {
                shape: shape.clone(),
                area: area.0,
            },
            super::Fixture::Link(link) => Self::Link(*link),
            super::Fixture::Door(door) => Self::Door {
                shape: door.shape.clone(),
                state: door.state,
                key: door.key.clone(),
                opening: door.opening.clone(),
                shuts_after: door.shuts_after,
                blocks: door.blocks.bits(),
            },
            super::Fixture::Scenery(scenery) => {
                let faces = scenery.faces().iter().map(|(corners, surface)| {
                    (
                        *corners,
                        surface.area.map(|area| area.0),
                        surface.blocks.bits(),
                    )
                });
                Self::Scenery(faces.collect())
            }
        }
    }

    fn restore(self, names: &Names, defs: &TerrainDefs, losses: &mut Losses) -> super::Fixture {
        match self {
            Self::Obstacle { shape, blocks } => {
                super::Fixture::Obstacle(shape, names.channels(blocks, defs))
            }
            Self::Volume { shape, area } => {
                super::Fixture::Volume(shape, names.area(area, defs, losses))
            }
            Self::Link(link) => super::Fixture::Link(link),
            Self::Door {
                shape,
                state,
                key,
                opening,
                shuts_after,
                blocks,
            } => super::Fixture::Door(Door {
                shape,
                state,
                key,
                opening,
                shuts_after,
                blocks: names.channels(blocks, defs),
            }),
            Self::Scenery(faces) => {
                let faces = faces.into_iter().map(|(corners, area, blocks)| {
                    let area = area.map(|area| names.area(area, defs, losses));
                    (corners, Surface::new(area, names.channels(blocks, defs)))
                });
                super::Fixture::Scenery(Arc::new(faces.collect()))
            }
        }
    }
}

impl Section {
    pub fn of(defs: &TerrainDefs, terrain: &Terrain) -> Self {
        let fixtures = terrain.save_fixtures();
        Self {
            names: Names::of(defs),
            chunks: terrain.chunk_count() as u64,
            fixtures: fixtures
                .iter()
                .map(|(id, fixture)| (id, Fixture::of(fixture)))
                .collect(),
            free_ids: FreeIds::of(&fixtures),
            platforms: super::platforms::saved::Section::of(terrain.platforms()),
        }
    }

    /// The `terrain` with these fixtures in place of its own.
    pub fn restore(
        self,
        defs: &TerrainDefs,
        terrain: &Terrain,
        losses: &mut Losses,
    ) -> Result<Terrain, SnapshotError> {
        let (saved, loaded) = (self.chunks, terrain.chunk_count() as u64);
        if loaded < saved {
            let what =
                format!("only {loaded} of the {saved} chunks that it was saved with are loaded");
            losses.add_ground(what);
        }
        let fixtures = self.fixtures.into_iter();
        let fixtures =
            fixtures.map(|(id, fixture)| (id, fixture.restore(&self.names, defs, losses)));
        let fixtures = self.free_ids.with(fixtures.collect())?;
        let mut terrain = terrain.clone();
        let surface = |area: Option<u8>, blocks, losses: &mut Losses| {
            let area = area.map(|area| self.names.area(area, defs, losses));
            Surface::new(area, self.names.channels(blocks, defs))
        };
        self.platforms.restore(&mut terrain, surface, losses);
        let (terrain, refused) = terrain.with_fixtures(&fixtures);
        for error in refused {
            losses.add_ground(format!("a fixture was dropped: {error}"));
        }
        Ok(terrain)
    }
}
