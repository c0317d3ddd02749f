//! Unchecked definitions, and the checking that makes a catalog of them.
//!
//! A definition with a fault is replaced by a placeholder of the same name, so that checking
//! goes on, finds every fault and reports each once.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Catalog, Rename, Renames};
use crate::animation::{AnimationDefs, Clip, Montage, MontageDef, MontageNames, Sound, SoundDef};
use crate::base::{
    ActorId, Archetype, DefinitionError, DefinitionErrors, Fault, Section, Table, ability_faults,
    fingerprint, first_ability_fault, range_faults,
};
use crate::blackboard::{Schema, SchemaDef, SchemaError};
use crate::combat::{CombatDef, CombatRules};
use crate::declared::{DeclaredDefs, DeclaredDraft};
use crate::gas_lite::{self, AttributeDef, CurveTable, Library, NameKind, Step};
use crate::import::Rig;
use crate::objects::ObjectDef;
use crate::perception::Attitudes;
use crate::squads::SquadDef;
use crate::terrain::TerrainDraft;
use crate::traversal::fit_to_links;

#[derive(Clone)]
pub(crate) struct Draft {
    pub abilities: gas_lite::Definitions,
    pub ability_code: gas_lite::Registry<ActorId>,
    pub tag_queries: Table<gas_lite::QueryDef>,
    pub combat: CombatDef,
    pub attitudes: Attitudes,
    pub terrain: TerrainDraft,
    pub sounds: Table<SoundDef>,
    pub rigs: Table<Arc<Rig>>,
    pub montages: Table<(MontageDef, Option<Clip>)>,
    pub declared: DeclaredDraft,
    pub objects: Table<ObjectDef>,
    pub squads: Table<SquadDef>,
    pub schemas: Table<SchemaDef>,
    /// The name of each tree's schema.
    pub trees: Table<Option<String>>,
    /// Each with the index of the one that it extends, which comes before it.
    pub archetypes: Table<(Archetype, Option<u32>)>,
    pub renames: Vec<Rename>,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            abilities: gas_lite::Definitions::default(),
            ability_code: gas_lite::Registry::new(),
            tag_queries: Table::new("tag query"),
            combat: CombatDef::default(),
            attitudes: Attitudes::default(),
            terrain: TerrainDraft::default(),
            sounds: Table::new("sound"),
            rigs: Table::new("rig"),
            montages: Table::new("montage"),
            declared: DeclaredDraft::default(),
            objects: Table::new("object"),
            squads: Table::new("squad"),
            schemas: Table::new("schema"),
            trees: Table::new("tree"),
            archetypes: Table::new("archetype"),
            renames: Vec::new(),
        }
    }
}

impl Draft {
    /// The catalog is only good for finding further faults unless `errors` stays empty. There is
    /// none if not even the tags and attributes are sound.
    pub fn check(&self, errors: &mut DefinitionErrors) -> Option<Catalog> {
        let library = self.check_abilities(errors)?;
        let names = |kind| library.names(kind).iter().map(String::as_str);
        let sounds = self.sounds.map(|name, def| {
            errors
                .attempt(Section::Sound, name, || Sound::new(def, &library))
                .unwrap_or_default()
        });
        let mut catalog = Catalog {
            terrain: (self.terrain).check(self.archetypes.iter().map(|(_, (def, _))| def), errors),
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
                    CombatRules::new(&self.combat, &library),
                )
                .unwrap_or_default(),
            attitudes: self.attitudes.clone(),
            animation: AnimationDefs {
                montages: self.check_montages(&library, &sounds, errors)?,
                ability_montages: self.check_ability_montages(&library, errors),
                sounds,
            },
            declared: DeclaredDefs::default(),
            objects: Table::new("object"),
            entrance_reach: 0.0,
            squads: Table::new("squad"),
            schemas: Table::new("schema"),
            bare_schema: SchemaDef::new("Bare").build().ok()?,
            trees: Table::new("tree"),
            classes: self.archetypes.map(|_, _| ()),
            kinds: Table::new("archetype"),
            renames: Renames::default(),
            other_fingerprints: self.other_fingerprints(),
            is_whole: errors.0.is_empty(),
            library,
        };
        self.check_summons(errors);
        catalog.declared = self.declared.check(&catalog, errors);
        catalog.schemas = self.check_schemas(&catalog, errors)?;
        catalog.trees = self.trees.map(|name, schema| {
            let schema = schema.as_deref().and_then(|schema| {
                errors.attempt(Section::Tree, name, || catalog.schemas.named(schema))
            });
            schema.unwrap_or(&catalog.bare_schema).clone()
        });
        self.check_objects(&mut catalog, errors)?;
        self.check_squads(&mut catalog, errors)?;
        let placeholder = Archetype::default().check(None, &catalog).ok()?;
        catalog.kinds = self.archetypes.map(|name, (def, parent)| {
            let def = self.equipped_for_squad(name, def);
            let kind = errors.attempt(Section::Archetype, name, || def.check(*parent, &catalog));
            kind.unwrap_or_else(|| placeholder.clone())
        });
        catalog.renames = Renames::check(&self.renames, &catalog, errors);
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
                fingerprint(&self.terrain.areas.names().collect::<Vec<_>>()),
            ),
            ("attitudes", fingerprint(&self.attitudes)),
            (
                "channels",
                fingerprint(&self.terrain.channels.names().collect::<Vec<_>>()),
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

    fn check_summons(&self, errors: &mut DefinitionErrors) {
        let unknown = |step: &Step| match step {
            Step::Summon(summon) => self.archetypes.resolve(&summon.archetype).err(),
            _ => None,
        };
        for ability in &self.abilities.abilities {
            errors.attempt(Section::Abilities(NameKind::Ability), &ability.name, || {
                find_step(&ability.steps, &unknown).map_or(Ok(()), Err)
            });
        }
    }

    fn check_montages(
        &self,
        library: &Library<ActorId>,
        sounds: &Table<Sound>,
        errors: &mut DefinitionErrors,
    ) -> Option<Table<Montage>> {
        let names = MontageNames {
            library,
            sounds,
            rigs: &self.rigs,
            archetypes: &self.archetypes.map(|_, _| ()),
        };
        let placeholder = names.check("", &MontageDef::default(), None).ok()?;
        Some(self.montages.map(|name, (def, clip)| {
            let montage = errors.attempt(Section::Montage, name, || {
                names.check(name, def, clip.as_ref())
            });
            let mut montage = montage.unwrap_or_else(|| placeholder.clone());
            let crossings = self
                .archetypes
                .iter()
                .flat_map(|(_, (def, _))| def.links.values());
            let mut named = crossings.flat_map(|it| it.montage.iter().chain(&it.montage_down));
            if named.any(|named| named == name) {
                fit_to_links(&mut montage);
            }
            montage
        }))
    }

    /// Adds an error for each number that is out of range, in any section. It replaces the other
    /// errors of its definition, which may be the same one in a crate's own words.
    pub fn check_ranges(&self, errors: &mut DefinitionErrors) {
        let (mut found, mut faulty) = (Vec::new(), BTreeSet::new());
        let mut add = |section, name: &str, faults: Vec<Fault>| {
            for fault in faults {
                faulty.insert((section, name.to_owned()));
                found.push(DefinitionError::new(section, name, fault));
            }
        };
        macro_rules! tables {
            ($($($table:ident).+: $section:ident),*) => {$(for (name, def) in self$(.$table)+.iter() {
                add(Section::$section, name, range_faults(def));
            })*};
        }
        macro_rules! abilities {
            ($($list:ident: $kind:ident),*) => {$(for def in &self.abilities.$list {
                add(Section::Abilities(NameKind::$kind), &def.name, range_faults(def));
            })*};
        }
        tables!(schemas: Schema, sounds: Sound, terrain.meshes: Mesh, terrain.filters: Filter);
        tables!(declared.tasks: Task, declared.conditions: Condition);
        tables!(objects: Object, squads: Squad);
        abilities!(attributes: Attribute, effects: Effect, abilities: Ability, sets: Set);
        abilities!(sound_groups: SoundGroup);
        for (name, (def, _)) in self.archetypes.iter() {
            add(Section::Archetype, name, range_faults(def));
        }
        for (name, (def, _)) in self.montages.iter() {
            add(Section::Montage, name, range_faults(def));
        }
        add(Section::Combat, "combat", range_faults(&self.combat));
        let is_replaced =
            |error: &DefinitionError| faulty.contains(&(error.section, error.definition.clone()));
        errors.0.retain(|error| !is_replaced(error));
        errors.0.append(&mut found);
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

/// The first of the steps, however deeply nested, for which `find` has an answer.
fn find_step<T>(steps: &[Step], find: &impl Fn(&Step) -> Option<T>) -> Option<T> {
    steps.iter().find_map(|step| {
        find(step).or_else(|| match step {
            Step::PlayMontage(play) => {
                let later = [&play.on_blend_out, &play.on_completed, &play.on_interrupted];
                later.iter().find_map(|steps| find_step(steps, find))
            }
            Step::OnEvent { then, .. }
            | Step::After { then, .. }
            | Step::Every { then, .. }
            | Step::OnTagAdded { then, .. }
            | Step::OnTagRemoved { then, .. }
            | Step::OnAttribute { then, .. } => find_step(then, find),
            _ => None,
        })
    })
}

fn plays(steps: &[Step], montage: &str) -> bool {
    let is_it = |step: &Step| matches!(step, Step::PlayMontage(play) if play.name == montage);
    find_step(steps, &|step| is_it(step).then_some(())).is_some()
}
