//! The fixtures. They are put into whatever ground the simulation has now.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{FreeIds, Target};
use crate::defs::Catalog;
use crate::geometry::{Channels, Surface};
use crate::navmesh::{Area, Link, Shape};
use crate::snapshot::SnapshotError;
use crate::state::{self, FixtureId, Stores};

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub names: Names,
    /// How many were loaded. Their ids are hashes of a bake, and so do not last.
    pub chunks: u64,
    pub fixtures: Vec<(FixtureId, Fixture)>,
    pub free_ids: FreeIds,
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
}

impl Names {
    pub fn of(catalog: &Catalog) -> Self {
        let channels = catalog.channels.iter();
        Self {
            areas: catalog
                .areas()
                .map(|(name, area)| (name.into(), area.0))
                .collect(),
            channels: channels
                .map(|(name, bit)| (name.into(), bit.bits()))
                .collect(),
        }
    }

    fn area(&self, saved: u8, target: &mut Target<'_>) -> Area {
        let Some((name, _)) = self.areas.iter().find(|(_, number)| *number == saved) else {
            return Area(saved);
        };
        target.catalog.area(name).unwrap_or_else(|_| {
            let what =
                format!("a fixture's area `{name}` is gone, and plain ground took its place");
            // Scenery would say so for each triangle.
            if target
                .losses
                .migration
                .losses
                .last()
                .is_none_or(|last| last.what != what)
            {
                target.losses.add(None, ("area", name), what);
            }
            Area::default()
        })
    }

    fn channels(&self, saved: u32, catalog: &Catalog) -> Channels {
        let mut channels = Channels::from_bits_retain(saved);
        for (name, &channel) in catalog.channels.iter() {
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
    fn of(fixture: &state::Fixture) -> Self {
        match fixture {
            state::Fixture::Obstacle(shape, channels) => Self::Obstacle {
                shape: shape.clone(),
                blocks: channels.bits(),
            },
            state::Fixture::Volume(shape, area) => Self::Volume {
                shape: shape.clone(),
                area: area.0,
            },
            state::Fixture::Link(link) => Self::Link(*link),
            state::Fixture::Scenery(scenery) => {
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

    fn restore(self, names: &Names, target: &mut Target<'_>) -> state::Fixture {
        let catalog = target.catalog;
        match self {
            Self::Obstacle { shape, blocks } => {
                state::Fixture::Obstacle(shape, names.channels(blocks, catalog))
            }
            Self::Volume { shape, area } => state::Fixture::Volume(shape, names.area(area, target)),
            Self::Link(link) => state::Fixture::Link(link),
            Self::Scenery(faces) => {
                let faces = faces.into_iter().map(|(corners, area, blocks)| {
                    let area = area.map(|area| names.area(area, target));
                    (corners, Surface::new(area, names.channels(blocks, catalog)))
                });
                state::Fixture::Scenery(Arc::new(faces.collect()))
            }
        }
    }
}

impl Section {
    pub(super) fn of(catalog: &Catalog, stores: &Stores) -> Self {
        let fixtures = stores.terrain.save_fixtures();
        Self {
            names: Names::of(catalog),
            chunks: stores.terrain.chunk_count() as u64,
            fixtures: fixtures
                .iter()
                .map(|(id, fixture)| (id, Fixture::of(fixture)))
                .collect(),
            free_ids: FreeIds::of(&fixtures),
        }
    }

    pub(super) fn restore(self, target: &mut Target<'_>) -> Result<(), SnapshotError> {
        // On the very ground that it was saved on, no tile needs to be built again.
        if let Some((exact, _)) = target.exact
            && !target.has_changed("setting", "areas")
            && !target.has_changed("setting", "channels")
            && let Ok(terrain) = target.stores.terrain.restored(&exact.terrain)
        {
            target.stores.terrain = terrain;
            return Ok(());
        }
        let (saved, loaded) = (self.chunks, target.stores.terrain.chunk_count() as u64);
        if loaded < saved {
            let what =
                format!("only {loaded} of the {saved} chunks that it was saved with are loaded");
            target.losses.add_ground(what);
        }
        let fixtures = self.fixtures.into_iter();
        let fixtures = fixtures.map(|(id, fixture)| (id, fixture.restore(&self.names, target)));
        let fixtures = self.free_ids.with(fixtures.collect())?;
        let (terrain, refused) = target.stores.terrain.refitted(&fixtures);
        target.stores.terrain = terrain;
        for error in refused {
            target
                .losses
                .add_ground(format!("a fixture was dropped: {error}"));
        }
        Ok(())
    }
}
