//! Definitions written in Rust. The loader fills the same type from data files.

use std::sync::Arc;

use super::query_world::resolve;
use super::tree_builder::{TreeRecipe, TreeSet};
use super::{Behaviors, Definitions, Game, Node, Queries, TreeBuilder};
use crate::animation::{Clip, MontageDef, SoundDef};
use crate::base::{ActorId, Archetype, DefinitionError, DefinitionErrors, Fault, Section, Table};
use crate::blackboard::SchemaDef;
use crate::catalog::{Catalog, Draft, Rename, Renamed};
use crate::combat::CombatDef;
use crate::declared::{ConditionDef, TaskDef};
use crate::eqs::{self, Category, Location, Problem, Query, QueryBuilder};
use crate::gas_lite;
use crate::import::Rig;
use crate::navmesh::{BakeSettings, JumpLimits};
use crate::objects::ObjectDef;
use crate::perception::Attitudes;
use crate::squads::SquadDef;
use crate::terrain::FilterDef;

/// Unchecked definitions. They may be added in any order, and one replaces an earlier one of the
/// same kind and name. [`build`](Self::build) checks them all.
pub struct Blueprint<G: Game = ()> {
    pub(crate) draft: Draft,
    /// In the order of the draft's trees.
    trees: Vec<Option<TreeRecipe<G>>>,
    queries: Table<QueryBuilder<Queries<G>>>,
    errors: DefinitionErrors,
}

impl<G: Game> Default for Blueprint<G> {
    fn default() -> Self {
        Self {
            draft: Draft::default(),
            trees: Vec::new(),
            queries: Table::new("query"),
            errors: DefinitionErrors::default(),
        }
    }
}

impl<G: Game> Blueprint<G> {
    /// No definitions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an archetype, which `describe` changes from the defaults.
    pub fn archetype(&mut self, name: &str, describe: impl FnOnce(&mut Archetype)) -> &mut Self {
        self.add_archetype(name, None, describe)
    }

    /// Adds an archetype that extends `parent`, which must have been added before it.
    pub fn extend(
        &mut self,
        name: &str,
        parent: &str,
        describe: impl FnOnce(&mut Archetype),
    ) -> &mut Self {
        let archetypes = &self.draft.archetypes;
        let parent = archetypes
            .resolve(parent)
            .and_then(|index| match archetypes.index(name) {
                Some(own) if own <= index => Err(Fault::about(
                    parent,
                    "it may only extend an earlier archetype",
                )),
                _ => Ok(index),
            });
        let parent = self.errors.note(Section::Archetype, name, parent);
        self.add_archetype(name, parent, describe)
    }

    fn add_archetype(
        &mut self,
        name: &str,
        parent: Option<u32>,
        describe: impl FnOnce(&mut Archetype),
    ) -> &mut Self {
        let inherited = parent.map(|parent| self.draft.archetypes[parent].0.clone());
        let mut archetype = inherited.unwrap_or_default();
        describe(&mut archetype);
        self.draft.archetypes.insert(name, (archetype, parent));
        self
    }

    /// Adds a blackboard schema.
    pub fn schema(&mut self, schema: SchemaDef) -> &mut Self {
        self.draft.schemas.insert(&schema.name.clone(), schema);
        self
    }

    /// Adds a behaviour tree on the keys of `schema`; with `None` it has only `SelfActor`.
    /// `top` is called by [`build`](Self::build), once every name is known.
    pub fn tree<'s>(
        &mut self,
        name: &str,
        schema: impl Into<Option<&'s str>>,
        top: impl FnOnce(&mut TreeBuilder<'_, G>) -> Node<G> + 'static,
    ) -> &mut Self {
        let index = self
            .draft
            .trees
            .insert(name, schema.into().map(str::to_owned)) as usize;
        self.trees.resize_with(self.draft.trees.len(), || None);
        self.trees[index] = Some(Box::new(top));
        self
    }

    /// Declares a task that the game carries out between steps. Trees use it through
    /// [`Declared`](crate::nodes::Declared).
    pub fn declare_task(&mut self, name: &str, task: TaskDef) -> &mut Self {
        self.draft.declared.tasks.insert(name, task);
        self
    }

    /// Declares a condition whose value the game sets between steps.
    pub fn declare_condition(&mut self, name: &str, condition: ConditionDef) -> &mut Self {
        self.draft.declared.conditions.insert(name, condition);
        self
    }

    /// Adds a kind of smart object.
    pub fn object(&mut self, name: &str, object: ObjectDef) -> &mut Self {
        self.draft.objects.insert(name, object);
        self
    }

    /// Adds a kind of squad.
    pub fn squad(&mut self, name: &str, squad: SquadDef) -> &mut Self {
        self.draft.squads.insert(name, squad);
        self
    }

    /// Adds an environment query, to which `describe` gives its options.
    pub fn query(
        &mut self,
        name: &str,
        describe: impl FnOnce(QueryBuilder<Queries<G>>) -> QueryBuilder<Queries<G>>,
    ) -> &mut Self {
        self.queries.insert(name, describe(Query::builder(name)));
        self
    }

    /// The tags, attributes, curves, effects, abilities, start-up sets and sound groups.
    pub fn abilities(&mut self) -> &mut gas_lite::Definitions {
        &mut self.draft.abilities
    }

    /// The game's executions, magnitudes, hooks and custom abilities.
    pub fn ability_code(&mut self) -> &mut gas_lite::Registry<ActorId> {
        &mut self.draft.ability_code
    }

    /// Which attribute and tags mean health, death and blocking.
    pub fn combat(&mut self) -> &mut CombatDef {
        &mut self.draft.combat
    }

    /// What teams think of each other.
    pub fn attitudes(&mut self) -> &mut Attitudes {
        &mut self.draft.attitudes
    }

    /// Names a tag query, for the `Tags` test of environment queries.
    pub fn tag_query(&mut self, name: &str, query: gas_lite::QueryDef) -> &mut Self {
        self.draft.tag_queries.insert(name, query);
        self
    }

    /// Adds a montage. A `clip` gives it its length, its root motion and its bones.
    pub fn montage(&mut self, name: &str, timeline: MontageDef, clip: Option<Clip>) -> &mut Self {
        self.draft.montages.insert(name, (timeline, clip));
        self
    }

    /// Adds a rig, for montages to take clips from.
    pub fn rig(&mut self, name: &str, rig: Rig) -> &mut Self {
        self.draft.rigs.insert(name, Arc::new(rig));
        self
    }

    /// Adds a sound.
    pub fn sound(&mut self, name: &str, sound: SoundDef) -> &mut Self {
        self.draft.sounds.insert(name, sound);
        self
    }

    /// Adds a navmesh, for archetypes of about one size.
    pub fn mesh(&mut self, name: &str, settings: BakeSettings) -> &mut Self {
        self.draft.terrain.meshes.insert(name, settings);
        self
    }

    /// Has jumps, drops, vaults and climbs generated on every mesh that gives no limits of its own.
    pub fn jumps(&mut self, limits: JumpLimits) -> &mut Self {
        self.draft.terrain.jumps = Some(limits);
        self
    }

    /// Adds a navigation filter.
    pub fn filter(&mut self, name: &str, filter: FilterDef) -> &mut Self {
        self.draft.terrain.filters.insert(name, filter);
        self
    }

    /// Names a type of ground. They are numbered in order from 1, after `Ground`.
    pub fn area(&mut self, name: &str) -> &mut Self {
        self.draft.terrain.areas.insert(name, ());
        self
    }

    /// Names one of the game's channels. They are numbered in order, as by
    /// [`Channels::game`](crate::Channels::game).
    pub fn channel(&mut self, name: &str) -> &mut Self {
        self.draft.terrain.channels.insert(name, ());
        self
    }

    /// Gives an archetype a former name, so that its actors carry over a reload or an older save.
    #[doc(alias = "CoreRedirects", alias = "rename")]
    pub fn archetype_was(&mut self, name: &str, former: &str) -> &mut Self {
        self.rename(Renamed::Archetype, name, former)
    }

    /// The same for an attribute, which keeps its values.
    pub fn attribute_was(&mut self, name: &str, former: &str) -> &mut Self {
        self.rename(Renamed::Attribute, name, former)
    }

    /// The same for a key that `schema` declares.
    pub fn key_was(&mut self, schema: &str, name: &str, former: &str) -> &mut Self {
        self.rename(Renamed::Key(schema.into()), name, former)
    }

    fn rename(&mut self, kind: Renamed, current: &str, former: &str) -> &mut Self {
        self.draft.renames.push(Rename {
            kind,
            former: former.into(),
            current: current.into(),
        });
        self
    }

    /// Checks everything and resolves every name.
    ///
    /// Each number has a range. Unless its field says otherwise, a time, distance or rate is from 0
    /// to 1e9, an angle within 1e9 either way and a coordinate within 1e6, and the value of an
    /// attribute or a key is finite.
    ///
    /// # Errors
    /// Every fault that was found, each with its definition.
    pub fn build(self) -> Result<Definitions<G>, DefinitionErrors> {
        match self.check() {
            (Some(definitions), errors) if errors.0.is_empty() => Ok(definitions),
            (_, errors) => Err(errors),
        }
    }

    /// Where there are errors, the definitions are only good for finding more.
    pub(crate) fn check(self) -> (Option<Definitions<G>>, DefinitionErrors) {
        let Self {
            draft,
            trees,
            queries: unchecked,
            mut errors,
        } = self;
        let catalog = draft.check(&mut errors);
        draft.check_ranges(&mut errors);
        let Some(catalog) = catalog.filter(|_| !errors.is_full()) else {
            errors.0.truncate(DefinitionErrors::LIMIT);
            return (None, errors);
        };
        let mut queries = Table::new("query");
        for (name, query) in unchecked.into_entries() {
            if errors.is_full() {
                return (None, errors);
            }
            let query = check_query(&catalog, &name, query).map_err(|found| errors.0.extend(found));
            queries.insert(&name, query.ok().map(Arc::new));
        }
        let (trees, takes_cover) = TreeSet::build(&catalog, &queries, trees, &mut errors);
        let behaviors = Arc::new(Behaviors {
            trees,
            takes_cover,
            queries: queries.flatten(),
        });
        let catalog = Arc::new(catalog);
        (Some(Definitions { catalog, behaviors }), errors)
    }
}

fn check_query<G: Game>(
    catalog: &Catalog,
    name: &str,
    query: QueryBuilder<Queries<G>>,
) -> Result<Query<Queries<G>>, Vec<DefinitionError>> {
    let error_at = |location: &Location, fault| {
        let steps = [("options", location.option), ("tests", location.test)];
        DefinitionError {
            path: steps
                .iter()
                .filter_map(|(field, index)| Some((*field, (*index)? as usize)))
                .collect(),
            ..DefinitionError::new(Section::Query, name, fault)
        }
    };
    let explain = |error: eqs::Error| vec![error_at(&error.location, query_fault(&error.problem))];
    let query = query.build().map_err(explain)?;
    use Category::{ActorKind, Channel, NavigationFilter, Sense, TagQuery, VolumeKind};
    let mut unknown = Vec::new();
    for category in [
        ActorKind,
        NavigationFilter,
        Channel,
        TagQuery,
        Sense,
        VolumeKind,
    ] {
        for (name, location) in query.names(category).iter().zip(query.first_uses(category)) {
            unknown.extend(
                resolve(catalog, category, name)
                    .err()
                    .map(|fault| error_at(location, fault)),
            );
        }
    }
    if !unknown.is_empty() {
        return Err(unknown);
    }
    query
        .bind(|category, name| resolve(catalog, category, name).ok())
        .map_err(explain)
}

pub(crate) fn query_fault(problem: &Problem) -> Fault {
    match problem {
        Problem::UnknownName {
            category,
            name,
            known,
        } => Fault::unknown(&category.to_string(), name, known),
        Problem::Setting { field: name, .. } | Problem::WrongType { name, .. } => {
            Fault::about(name, problem)
        }
        _ => Fault::new(problem),
    }
}
