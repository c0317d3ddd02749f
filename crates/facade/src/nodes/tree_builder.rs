//! Resolves the names in nodes, and grows trees that may run one another.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{BoundQuery, Mind, PlaceKey, Queries};
use crate::adapters::eqs_blackboard::{BindError, QueryKeys};
use crate::adapters::tree_blackboard::{Binder, BoundParam, Param, ParamValue};
use crate::blackboard::{Key, KeyError, KeyKind, KeyType, Schema};
use crate::bt_core::{self, Attachment, BuildError, Builder, Idle, Status, Tree};
use crate::defs::{Catalog, DefinitionError, DefinitionErrors, Fault, Game, Section, Table};
use crate::eqs::Query;
use crate::state::Delivery;

/// A node of a game's tree, with its attachments and children.
pub type Node<G = ()> = bt_core::Node<Mind<G>>;
/// A test, which can guard a node or be combined with others.
pub type AnyCondition<G = ()> = bt_core::AnyCondition<Mind<G>>;
/// A guard or modifier of a node.
pub type AnyDecorator<G = ()> = bt_core::AnyDecorator<Mind<G>>;
/// Periodic work while a node is active.
pub type AnyService<G = ()> = bt_core::AnyService<Mind<G>>;
/// What a node's callbacks are given. It dereferences to [`Think`](super::Think).
pub type Call<'r, 'c, G = ()> = bt_core::Call<'r, 'c, Mind<G>>;

/// Plain data that becomes a `Part` of a tree once its names are resolved: a [`Node`] for a task,
/// an [`AnyCondition`], an [`AnyDecorator`] or an [`AnyService`].
pub trait Bind<G: Game, Part> {
    /// Resolves the names and makes the part.
    ///
    /// # Errors
    /// If a name is unknown or a value is out of range.
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Part, Fault>;
}

pub(super) type Sketch<G> = Box<dyn FnOnce(&mut TreeBuilder<'_, G>) -> Node<G>>;

/// A tree's top node, and its checked form.
type Grown<G> = (Node<G>, Tree<Mind<G>>);

/// The most trees that may run one inside another.
const SUBTREE_LIMIT: usize = 32;

/// The most nodes that trees may take from others, all told. A tree holds a copy of each one that
/// it runs, so a short file could otherwise ask for any amount of memory.
const COPIED_NODE_LIMIT: usize = 1_000_000;

/// All the trees of some definitions, each grown when it is first needed.
pub(super) struct Forest<G: Game> {
    sketches: Vec<Option<Sketch<G>>>,
    grown: Vec<Option<Grown<G>>>,
    depth: usize,
    copied_nodes: usize,
    errors: Vec<DefinitionError>,
}

type Checked<G> = Table<Option<Arc<Query<Queries<G>>>>>;

impl<G: Game> Forest<G> {
    pub fn grow(
        catalog: &Catalog,
        queries: &Checked<G>,
        sketches: Vec<Option<Sketch<G>>>,
        errors: &mut DefinitionErrors,
    ) -> Vec<Tree<Mind<G>>> {
        let grown = sketches.iter().map(|_| None).collect();
        let mut forest = Self {
            sketches,
            grown,
            depth: 0,
            copied_nodes: 0,
            errors: Vec::new(),
        };
        for index in 0..forest.sketches.len() {
            forest.grow_one(catalog, queries, index as u32);
        }
        errors.0.append(&mut forest.errors);
        forest
            .grown
            .into_iter()
            .flatten()
            .map(|(_, tree)| tree)
            .collect()
    }

    fn grow_one(&mut self, catalog: &Catalog, queries: &Checked<G>, index: u32) {
        let Some(sketch) = self.sketches[index as usize].take() else {
            return;
        };
        self.depth += 1;
        let top = sketch(&mut TreeBuilder {
            catalog,
            queries,
            forest: self,
            index,
        });
        self.depth -= 1;
        let grown = Tree::new(&top).map(|tree| (top, tree)).or_else(|error| {
            self.errors.push(locate(catalog.trees.name(index), &error));
            let harmless = Node::selector([]);
            Tree::new(&harmless).map(|tree| (harmless, tree))
        });
        self.grown[index as usize] = grown.ok();
    }
}

fn locate(tree: &str, error: &BuildError) -> DefinitionError {
    let attachment = error.attachment.map(|attachment| match attachment {
        Attachment::Decorator(index) => ("when", index),
        Attachment::Service(index) => ("services", index),
    });
    DefinitionError {
        path: error
            .indices
            .iter()
            .map(|index| ("children", *index))
            .chain(attachment)
            .collect(),
        ..DefinitionError::new(Section::Tree, tree, Fault::new(error))
    }
}

/// Knows every name that the nodes of one tree may use.
///
/// [`task`](Self::task) and its three fellows note a fault and go on with a stand-in, so a tree
/// is written without `?` and [`Blueprint::build`](super::Blueprint::build) reports them all.
pub struct TreeBuilder<'a, G: Game = ()> {
    catalog: &'a Catalog,
    queries: &'a Checked<G>,
    forest: &'a mut Forest<G>,
    index: u32,
}

impl<'a, G: Game> TreeBuilder<'a, G> {
    /// A leaf.
    pub fn task(&mut self, def: impl Bind<G, Node<G>>) -> Node<G> {
        self.bind(&def).unwrap_or_else(|| Node::task(Idle))
    }

    /// A condition.
    pub fn condition(&mut self, def: impl Bind<G, AnyCondition<G>>) -> AnyCondition<G> {
        self.bind(&def).unwrap_or_else(|| AnyCondition::all([]))
    }

    /// A decorator that is more than a condition.
    pub fn decorator(&mut self, def: impl Bind<G, AnyDecorator<G>>) -> AnyDecorator<G> {
        self.bind(&def)
            .unwrap_or_else(|| AnyCondition::all([]).into())
    }

    /// A service.
    pub fn service(&mut self, def: impl Bind<G, AnyService<G>>) -> AnyService<G> {
        self.bind(&def)
            .unwrap_or_else(|| self.every(1.0, "", |_| {}))
    }

    fn bind<Part>(&mut self, def: &impl Bind<G, Part>) -> Option<Part> {
        let (bound, name) = (def.bind(self), self.catalog.trees.name(self.index));
        bound
            .map_err(|fault| {
                self.forest
                    .errors
                    .push(DefinitionError::new(Section::Tree, name, fault))
            })
            .ok()
    }

    /// A task that calls `act` when it starts, and on each later think while it is in progress.
    /// The `description` shows in the debugger, and a save notices when it changes.
    pub fn action(
        &self,
        description: &str,
        act: impl Fn(&mut Call<'_, '_, G>) -> Status + Send + Sync + 'static,
    ) -> Node<G> {
        Builder::default().action(description, act)
    }

    /// A condition that calls `test`, on every think if it has an abort mode.
    pub fn test(
        &self,
        description: &str,
        test: impl Fn(&mut Call<'_, '_, G>) -> bool + Send + Sync + 'static,
    ) -> AnyCondition<G> {
        Builder::default().condition(description, test)
    }

    /// A service that calls `tick` at this interval in seconds; at 0, on every think.
    pub fn every(
        &self,
        seconds: f32,
        description: &str,
        tick: impl Fn(&mut Call<'_, '_, G>) + Send + Sync + 'static,
    ) -> AnyService<G> {
        Builder::default().every(seconds, description, tick)
    }

    /// The tags, attributes, archetypes, filters and channels.
    pub fn catalog(&self) -> &'a Catalog {
        self.catalog
    }

    /// The tree's schema.
    pub fn schema(&self) -> &'a Schema {
        &self.catalog.trees[self.index]
    }

    /// Runs `bind` on the tree's keys.
    ///
    /// # Errors
    /// Its error, with the nearest valid name.
    pub fn with_keys<T>(
        &self,
        bind: impl FnOnce(&Binder<'a>) -> Result<T, KeyError>,
    ) -> Result<T, Fault> {
        bind(&Binder::new(self.schema()).with_names(self.catalog))
            .map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &KeyError) -> Fault {
        let unknown_name = match error {
            KeyError::UnknownKey { key, .. } if key.is_empty() => {
                Some(Fault::new("a field that names a key is missing"))
            }
            KeyError::UnknownKey { key, .. } => Some(Fault::unknown(
                "key",
                key,
                self.schema().keys().iter().map(|key| key.name()),
            )),
            KeyError::UnknownVariant { name, valid, .. } => {
                Some(Fault::unknown("variant", name, valid))
            }
            KeyError::UnknownName {
                name,
                kind: KeyType::Tag,
                ..
            } => self.catalog.tag(name).err(),
            KeyError::UnknownName { name, .. } => self.catalog.class(name).err(),
            _ => None,
        };
        unknown_name.unwrap_or_else(|| Fault::about(error.name(), error))
    }

    /// A key of one type.
    ///
    /// # Errors
    /// If it is unknown or has another type.
    pub fn key<T: KeyKind>(&self, name: &str) -> Result<Key<T>, Fault> {
        self.with_keys(|keys| keys.key(name))
    }

    /// A Vector or Object key.
    ///
    /// # Errors
    /// If it is unknown or has another type.
    pub fn place(&self, name: &str) -> Result<PlaceKey, Fault> {
        self.with_keys(|keys| keys.key_of(name, &[KeyType::Vector, KeyType::Object]))
            .map(PlaceKey)
    }

    /// A parameter that is a constant or a key.
    ///
    /// # Errors
    /// If its key is unknown or has another type.
    pub fn param<T: ParamValue>(&self, param: &Param<T>) -> Result<BoundParam<T>, Fault> {
        self.with_keys(|keys| param.bind(keys))
    }

    /// An environment query. `contexts` and `params` name the keys that feed it; any other
    /// context reads the key of its own name, and any other parameter keeps its default.
    ///
    /// # Errors
    /// If a name is unknown, or a key has the wrong type.
    pub fn query(
        &self,
        name: &str,
        contexts: &BTreeMap<String, String>,
        params: &BTreeMap<String, String>,
    ) -> Result<BoundQuery, Fault> {
        let index = self.queries.resolve(name)?;
        // A faulty query has been reported, and these definitions will not run.
        let keys = self.queries[index]
            .as_ref()
            .map_or(Ok(QueryKeys::default()), |query| {
                let bind = || {
                    let mut keys = QueryKeys::builder(query, self.schema());
                    keys = contexts
                        .iter()
                        .try_fold(keys, |keys, (name, key)| keys.context(name, key))?;
                    params
                        .iter()
                        .try_fold(keys, |keys, (name, key)| keys.param(name, key))?
                        .build()
                };
                bind().map_err(|error| match &error {
                    BindError::UnknownName { category, name, .. } => {
                        Fault::unknown(&category.to_string(), name, query.names(*category))
                    }
                    BindError::Key { error: cause, .. } => Fault {
                        cause: error.to_string(),
                        ..self.explain(cause)
                    },
                })
            })?;
        Ok(BoundQuery {
            query: index,
            keys,
            mode: None,
            claim: None,
            delivery: Delivery::default(),
        })
    }

    /// The top node and the checked form of another tree, which runs on this one's keys.
    pub(super) fn subtree(&mut self, name: &str) -> Result<Grown<G>, Fault> {
        let index = self.catalog.trees.resolve(name)?;
        let needed = &self.catalog.trees[index];
        if !self.catalog.fits(self.schema(), needed) {
            let cause = format!(
                "`{name}` needs the schema `{}`, which this tree's does not extend",
                needed.name()
            );
            return Err(Fault::about(name, cause));
        }
        if self.forest.depth >= SUBTREE_LIMIT {
            return Err(Fault::about(
                name,
                format!("more than {SUBTREE_LIMIT} trees run one inside another"),
            ));
        }
        self.forest.grow_one(self.catalog, self.queries, index);
        let Some(grown) = &self.forest.grown[index as usize] else {
            return Err(Fault::about(
                name,
                format!("`{name}` would come to run itself"),
            ));
        };
        let copied = self.forest.copied_nodes + grown.1.nodes().len();
        if copied > COPIED_NODE_LIMIT {
            let cause = format!("trees run more than {COPIED_NODE_LIMIT} nodes of other trees");
            return Err(Fault::about(name, cause));
        }
        self.forest.copied_nodes = copied;
        Ok(grown.clone())
    }
}
