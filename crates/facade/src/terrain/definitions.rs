//! The names of meshes, filters, areas and channels.

use std::collections::BTreeSet;

use super::{Channels, FilterDef, FilterId, TerrainError, meshes_for};
use crate::base::Section;
use crate::base::{Archetype, DefinitionError, DefinitionErrors, Fault, Kind, Table, fingerprint};
use crate::navmesh::{Area, BakeError, BakeSettings, Filter, JumpLimits, NavMesh};

/// The most meshes, and the most filters, that definitions may name.
const MESH_LIMIT: usize = 255;

#[derive(Clone)]
pub(crate) struct TerrainDefs {
    pub channels: Table<Channels>,
    pub areas: Table<Area>,
    pub meshes: Table<BakeSettings>,
    /// False if the meshes follow from the archetypes' sizes.
    pub names_its_meshes: bool,
    /// The fingerprint of each of `filters`.
    pub filter_names: Table<u64>,
    pub filters: Vec<Filter>,
    /// Every key that some filter has.
    pub keys: BTreeSet<String>,
}

impl TerrainDefs {
    /// Passes a number of meshes that actors can walk on.
    pub fn check_mesh_count(&self, count: usize) -> Result<(), TerrainError> {
        if !self.names_its_meshes && (1..=MESH_LIMIT).contains(&count) {
            return Ok(());
        }
        TerrainError::unless_count(count, self.meshes.len())
    }

    /// One of the filters, or by default the archetype's.
    pub fn filter(&self, filter: Option<FilterId>, kind: &Kind) -> &Filter {
        let named = filter.and_then(|filter| self.filters.get(usize::from(filter.0)));
        named.unwrap_or(&self.filters[usize::from(kind.agent.layer.filter)])
    }
}

/// The same, unchecked.
#[derive(Clone)]
pub(crate) struct TerrainDraft {
    pub channels: Table<()>,
    pub areas: Table<()>,
    pub meshes: Table<BakeSettings>,
    /// For the meshes that give none of their own.
    pub jumps: Option<JumpLimits>,
    pub filters: Table<FilterDef>,
}

impl Default for TerrainDraft {
    fn default() -> Self {
        Self {
            channels: Table::new("channel"),
            areas: Table::new("area").with("Ground", ()),
            meshes: Table::new("mesh"),
            jumps: None,
            filters: Table::new("filter").with("Default", FilterDef::default()),
        }
    }
}

impl TerrainDraft {
    pub fn check<'a>(
        &self,
        archetypes: impl Iterator<Item = &'a Archetype>,
        errors: &mut DefinitionErrors,
    ) -> TerrainDefs {
        let (areas, filter_defs) = (self.check_areas(errors), self.sorted_filters());
        let filters = filter_defs.iter().map(|(name, def)| {
            let filter = errors.attempt(Section::Filter, name, || def.check(&areas));
            filter.unwrap_or_default()
        });
        let filters = filters.collect();
        let meshes = (self.check_meshes(errors)).unwrap_or_else(|| meshes_for(archetypes));
        TerrainDefs {
            filters,
            keys: (filter_defs.iter().flat_map(|(_, def)| def.keys.clone())).collect(),
            filter_names: filter_defs.map(|_, def| fingerprint(def)),
            channels: self.check_channels(errors),
            meshes: self.with_jumps(meshes, errors),
            names_its_meshes: self.meshes.len() > 0,
            areas,
        }
    }

    fn with_jumps(
        &self,
        meshes: Table<BakeSettings>,
        errors: &mut DefinitionErrors,
    ) -> Table<BakeSettings> {
        let jumping = meshes.map(|_, settings| {
            let mut settings = *settings;
            settings.jumps = settings.jumps.or(self.jumps);
            settings
        });
        // A mesh that is faulty by itself has been reported.
        let checked = (meshes.iter().zip(jumping.iter()))
            .filter(|((_, plain), _)| check_settings(plain).is_ok())
            .try_for_each(|(_, (_, settings))| check_settings(settings));
        match errors.note(Section::Jumps, "jumps", checked) {
            Some(()) => jumping,
            None => meshes,
        }
    }

    /// `Default`, then the rest by name. A saved crowd knows filters by index, so their order in a
    /// file must not matter.
    fn sorted_filters(&self) -> Table<FilterDef> {
        let mut filters: Vec<_> = self.filters.iter().collect();
        filters[1..].sort_by_key(|(name, _)| *name);
        let add = |table: Table<_>, (name, def): (&str, &FilterDef)| table.with(name, def.clone());
        filters.into_iter().fold(Table::new("filter"), add)
    }

    fn check_areas(&self, errors: &mut DefinitionErrors) -> Table<Area> {
        let mut areas = (0..=u8::MAX).map(Area);
        self.areas.map(|name, ()| {
            let area = areas
                .next()
                .ok_or(Fault::about(name, "there may be at most 256 areas"));
            errors.note(Section::Area, name, area).unwrap_or_default()
        })
    }

    fn check_channels(&self, errors: &mut DefinitionErrors) -> Table<Channels> {
        let mut channels = Table::new("channel")
            .with("Sight", Channels::SIGHT)
            .with("Weapon", Channels::WEAPON)
            .with("Projectile", Channels::PROJECTILE)
            .with("Body", Channels::BODY);
        for (index, name) in self.channels.names().enumerate() {
            let limit = format!(
                "there may be at most {} more channels",
                Channels::GAME_LIMIT
            );
            let channel = Channels::game(index).ok_or(Fault::about(name, limit));
            if let (Some(channel), None) = (
                errors.note(Section::Channel, name, channel),
                channels.index(name),
            ) {
                channels.insert(name, channel);
            }
        }
        channels
    }

    fn check_meshes(&self, errors: &mut DefinitionErrors) -> Option<Table<BakeSettings>> {
        let past_limit = [
            (Section::Mesh, self.meshes.names().nth(MESH_LIMIT)),
            (Section::Filter, self.filters.names().nth(MESH_LIMIT)),
        ];
        for (section, name) in past_limit
            .into_iter()
            .filter_map(|(section, name)| Some((section, name?)))
        {
            let fault = Fault::new(format!("there may be at most {MESH_LIMIT} of these"));
            errors.0.push(DefinitionError::new(section, name, fault));
        }
        for (name, settings) in self.meshes.iter() {
            errors.note(Section::Mesh, name, check_settings(settings));
        }
        (self.meshes.len() > 0).then(|| self.meshes.clone())
    }
}

fn check_settings(settings: &BakeSettings) -> Result<(), Fault> {
    NavMesh::empty(settings)
        .map(drop)
        .map_err(|error| match error {
            BakeError::BadSetting { setting, .. } => {
                Fault::about(setting.trim_start_matches("jumps."), error)
            }
            _ => Fault::new(error),
        })
}
