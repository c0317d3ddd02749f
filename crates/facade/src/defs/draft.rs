//! Unchecked definitions, and the checking that makes a catalog of them.
//!
//! A definition with a fault is replaced by a harmless one of the same name, so that checking
//! goes on, finds every fault and reports each once.

use std::sync::Arc;

use super::catalog::MESH_LIMIT;
use super::combat::Combat;
use super::montage::MontageNames;
use super::sizes;
use super::sound::Sound;
use super::{
    Archetype, Catalog, Clip, CombatDef, DefinitionError, DefinitionErrors, Fault, FilterDef,
    MontageDef, Section, SoundDef, Table, fingerprint,
};
use crate::blackboard::{Schema, SchemaDef, SchemaError};
use crate::gas_lite::{
    self, AttributeDef, BuildError, CurveTable, Library, NameKind, Problem, Step,
};
use crate::geometry::{ActorId, Channels};
use crate::import::Rig;
use crate::navmesh::{Area, BakeError, BakeSettings, NavMesh};
use crate::perception::Attitudes;

#[derive(Clone)]
pub(crate) struct Draft {
    pub abilities: gas_lite::Definitions,
    pub ability_code: gas_lite::Registry<ActorId>,
    pub tag_queries: Table<gas_lite::QueryDef>,
    pub combat: CombatDef,
    pub attitudes: Attitudes,
    pub channels: Table<()>,
    pub areas: Table<()>,
    pub meshes: Table<BakeSettings>,
    pub filters: Table<FilterDef>,
    pub sounds: Table<SoundDef>,
    pub rigs: Table<Arc<Rig>>,
    pub montages: Table<(MontageDef, Option<Clip>)>,
    pub schemas: Table<SchemaDef>,
    /// The name of each tree's schema.
    pub trees: Table<Option<String>>,
    /// Each with the index of the one that it extends, which comes before it.
    pub archetypes: Table<(Archetype, Option<u32>)>,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            abilities: gas_lite::Definitions::default(),
            ability_code: gas_lite::Registry::new(),
            tag_queries: Table::new("tag query"),
            combat: CombatDef::default(),
            attitudes: Attitudes::default(),
            channels: Table::new("channel"),
            areas: Table::new("area").with("Ground", ()),
            meshes: Table::new("mesh"),
            filters: Table::new("filter").with("Default", FilterDef::default()),
            sounds: Table::new("sound"),
            rigs: Table::new("rig"),
            montages: Table::new("montage"),
            schemas: Table::new("schema"),
            trees: Table::new("tree"),
            archetypes: Table::new("archetype"),
        }
    }
}

impl Draft {
    /// The catalog is only good for finding further faults unless `errors` stays empty. There is
    /// none if not even the tags and attributes are sound.
    pub fn check(&self, errors: &mut DefinitionErrors) -> Option<Catalog> {
        let library = self.check_abilities(errors)?;
        let names = |kind| library.names(kind).iter().map(String::as_str);
        let areas = self.check_areas(errors);
        let sounds = self.sounds.map(|name, def| {
            errors
                .attempt(Section::Sound, name, || Sound::new(def, &library))
                .unwrap_or_default()
        });
        let filter_defs = self.sorted_filters();
        let filters = filter_defs.iter().map(|(name, def)| {
            errors
                .attempt(Section::Filter, name, || def.check(&areas))
                .unwrap_or_default()
        });
        let mut catalog = Catalog {
            filters: filters.collect(),
            filter_names: filter_defs.map(|_, def| fingerprint(def)),
            tags: names(NameKind::Tag)
                .filter_map(|name| Some((library.tag(name)?, name.into())))
                .collect(),
            ability_names: names(NameKind::Ability).map(Arc::from).collect(),
            tag_queries: self.tag_queries.map(|name, def| {
                let query = || library.query(def).map_err(first_ability_fault);
                errors
                    .attempt(Section::TagQuery, name, query)
                    .unwrap_or(gas_lite::Query::Any(Vec::new()))
            }),
            combat: errors
                .note(
                    Section::Combat,
                    "combat",
                    Combat::new(&self.combat, &library),
                )
                .unwrap_or_default(),
            attitudes: self.attitudes.clone(),
            channels: self.check_channels(errors),
            meshes: self.check_meshes(errors),
            names_its_meshes: self.meshes.len() > 0,
            montages: self.check_montages(&library, &sounds, errors)?,
            ability_montages: self.check_ability_montages(&library, errors),
            schemas: Table::new("schema"),
            bare_schema: SchemaDef::new("Bare").build().ok()?,
            trees: Table::new("tree"),
            classes: self.archetypes.map(|_, _| ()),
            kinds: Table::new("archetype"),
            other_fingerprints: self.other_fingerprints(),
            is_whole: errors.0.is_empty(),
            areas,
            sounds,
            library,
        };
        catalog.schemas = self.check_schemas(&catalog, errors)?;
        catalog.trees = self.trees.map(|name, schema| {
            let schema = schema.as_deref().and_then(|schema| {
                errors.attempt(Section::Tree, name, || catalog.schemas.named(schema))
            });
            schema.unwrap_or(&catalog.bare_schema).clone()
        });
        let harmless = Archetype::default().check(None, &catalog).ok()?;
        catalog.kinds = self.archetypes.map(|name, (def, parent)| {
            let kind = errors.attempt(Section::Archetype, name, || def.check(*parent, &catalog));
            kind.unwrap_or_else(|| harmless.clone())
        });
        Some(catalog)
    }

    fn other_fingerprints(&self) -> Vec<(String, u64)> {
        let tables = self.abilities.curve_tables.iter();
        let tables = tables.filter_map(|def| {
            Some((
                CurveTable::parse(&def.csv, def.interpolation).ok()?,
                def.interpolation,
            ))
        });
        let curves: Vec<_> = tables
            .map(|(table, interpolation)| {
                format!("{interpolation:?} {:?}", table.iter().collect::<Vec<_>>())
            })
            .collect();
        let prints = [
            (
                "areas",
                fingerprint(&self.areas.names().collect::<Vec<_>>()),
            ),
            ("attitudes", fingerprint(&self.attitudes)),
            (
                "channels",
                fingerprint(&self.channels.names().collect::<Vec<_>>()),
            ),
            ("combat", fingerprint(&self.combat)),
            ("curves", fingerprint(&curves)),
            (
                "disabling_tags",
                fingerprint(&self.abilities.disabling_tags),
            ),
            (
                "tag_queries",
                fingerprint(&self.tag_queries.iter().collect::<Vec<_>>()),
            ),
        ];
        prints.map(|(name, print)| (name.to_owned(), print)).into()
    }

    fn check_abilities(&self, errors: &mut DefinitionErrors) -> Option<Arc<Library<ActorId>>> {
        let error = match Library::with_registry(&self.abilities, &self.ability_code) {
            Ok(library) => return Some(library),
            Err(error) => error,
        };
        errors
            .0
            .extend(ability_faults(&error).take(DefinitionErrors::LIMIT));
        let mut names = self.abilities.clone();
        names.disabling_tags.clear();
        names.tags = error.valid_names(NameKind::Tag).to_vec();
        names
            .attributes
            .iter_mut()
            .for_each(|def| *def = AttributeDef::new(&def.name, 0.0));
        macro_rules! keep_only_names {
            ($($list:ident: $def:ident),*) => {$(for def in &mut names.$list {
                *def = gas_lite::$def::default().name(&def.name);
            })*};
        }
        keep_only_names!(effects: EffectDef, abilities: AbilityDef, sets: SetDef, sound_groups: SoundGroupDef);
        Library::new(&names).ok()
    }

    fn check_ability_montages(
        &self,
        library: &Library<ActorId>,
        errors: &mut DefinitionErrors,
    ) -> Vec<u32> {
        let resolve = |name: &String| {
            let index = self.montages.index(name);
            if index.is_some() || errors.is_full() {
                return index;
            }
            let player = self
                .abilities
                .abilities
                .iter()
                .find(|ability| plays(&ability.steps, name));
            let ability = player.map_or("(custom)", |ability| &ability.name);
            errors.note(
                Section::Abilities(NameKind::Ability),
                ability,
                self.montages.resolve(name),
            )
        };
        library
            .names(NameKind::Montage)
            .iter()
            .map(resolve)
            .map(Option::unwrap_or_default)
            .collect()
    }

    fn check_montages(
        &self,
        library: &Library<ActorId>,
        sounds: &Table<Sound>,
        errors: &mut DefinitionErrors,
    ) -> Option<Table<super::montage::Montage>> {
        let names = MontageNames {
            library,
            sounds,
            rigs: &self.rigs,
        };
        let harmless = names.check("", &MontageDef::default(), None).ok()?;
        Some(self.montages.map(|name, (def, clip)| {
            let montage = errors.attempt(Section::Montage, name, || {
                names.check(name, def, clip.as_ref())
            });
            montage.unwrap_or_else(|| harmless.clone())
        }))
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

    fn check_meshes(&self, errors: &mut DefinitionErrors) -> Table<BakeSettings> {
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
            let checked = NavMesh::empty(settings).map_err(|error| match error {
                BakeError::BadSetting { setting, .. } => Fault::about(setting, error),
                _ => Fault::new(error),
            });
            errors.note(Section::Mesh, name, checked);
        }
        if self.meshes.len() > 0 {
            return self.meshes.clone();
        }
        sizes::meshes_for(self.archetypes.iter().map(|(_, (def, _))| def))
    }

    fn check_schemas(
        &self,
        catalog: &Catalog,
        errors: &mut DefinitionErrors,
    ) -> Option<Table<Schema>> {
        let defs: Vec<_> = self.schemas.iter().map(|(_, def)| def.clone()).collect();
        let error = match Schema::build_all(&defs, catalog) {
            Ok(schemas) => {
                let add =
                    |table: Table<_>, schema: Schema| table.with(schema.name(), schema.clone());
                return Some(schemas.into_iter().fold(Table::new("schema"), add));
            }
            Err(error) => error,
        };
        let (schema, fault) = match &error {
            SchemaError::UnknownParent { schema, parent } => (
                &**schema,
                Fault::unknown("schema", parent, self.schemas.names()),
            ),
            SchemaError::RepeatedKey { schema, .. }
            | SchemaError::BadVariants { schema, .. }
            | SchemaError::BadDefault { schema, .. } => {
                (&**schema, Fault::about(error.name(), &error))
            }
            _ => (error.name(), Fault::new(&error)),
        };
        errors
            .0
            .push(DefinitionError::new(Section::Schema, schema, fault));
        None
    }
}

/// Whether any of the steps, however deeply nested, plays `montage`.
fn plays(steps: &[Step], montage: &str) -> bool {
    steps.iter().any(|step| match step {
        Step::PlayMontage(play) => {
            let later = [&play.on_blend_out, &play.on_completed, &play.on_interrupted];
            play.name == montage || later.iter().any(|steps| plays(steps, montage))
        }
        Step::OnEvent { then, .. }
        | Step::After { then, .. }
        | Step::Every { then, .. }
        | Step::OnTagAdded { then, .. }
        | Step::OnTagRemoved { then, .. }
        | Step::OnAttribute { then, .. } => plays(then, montage),
        _ => false,
    })
}

pub(crate) fn first_ability_fault(error: BuildError) -> Fault {
    let first = ability_faults(&error).next();
    first.map_or_else(|| Fault::new(&error), |first| first.fault)
}

fn ability_faults(error: &BuildError) -> impl Iterator<Item = DefinitionError> {
    error.mistakes.iter().map(|mistake| {
        let fault = match &mistake.problem {
            Problem::Unknown { kind, name } => {
                Fault::unknown(&kind.to_string(), name, error.valid_names(*kind))
            }
            Problem::Field { field, .. } => Fault::about(field, &mistake.problem),
            problem => match problem.name() {
                Some((_, name)) => Fault::about(name, problem),
                None => Fault::new(problem),
            },
        };
        let fault = fault.caused_by(&mistake.problem);
        DefinitionError::new(Section::Abilities(mistake.kind), &mistake.definition, fault)
    })
}
